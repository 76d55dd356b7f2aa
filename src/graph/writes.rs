//! What nodes and loops write. The graph has no memory edges, so this is all that orders a read.

use rustc_hash::FxHashSet;

use super::{BlockId, Graph, Schedule};
use crate::host::Host;
use crate::nodes::{Fence, Location, Op};

impl Op {
    /// Whether it may change a slot of this location in an object that existed before.
    pub fn writes(self, host: &dyn Host, location: Location) -> bool {
        match self {
            Op::Store(access) => access.location == location,
            Op::Trace => matches!(location, Location::Field(field) if host.holds_trace(field)),
            Op::Native(helper) => helper.writes_elements() && matches!(location, Location::Element(_)),
            Op::Invoke(..) | Op::Fence(Fence::Acquire | Fence::Full) => !location.is_final(host),
            _ => false,
        }
    }
}

/// The locations that a loop stores to by itself, calls aside.
pub fn stored_in_loop(graph: &Graph, schedule: &Schedule, header: BlockId) -> FxHashSet<Location> {
    let nodes = schedule.cfg.loop_blocks(header).iter().flat_map(|&block| &graph[block].nodes);
    nodes
        .filter_map(|&node| if let Op::Store(access) = graph[node].op { Some(access.location) } else { None })
        .collect()
}
