//! Finds the stores that a later one in their block overwrites before anything could see them.

use rustc_hash::FxHashSet;

use crate::builder::Source;
use crate::nodes::{Access, Location, NodeId, Op, Placement};

/// How many later stores one is compared with.
const WINDOW: usize = 32;

pub fn overwritten_stores(source: &Source) -> FxHashSet<NodeId> {
    let (graph, mut overwritten) = (source.graph, FxHashSet::default());
    let mut later: Vec<(Access, &[NodeId])> = Vec::new();
    for &block in &source.schedule.cfg.blocks {
        later.clear();
        for &node in source.schedule.nodes[block].iter().rev() {
            match graph[node].op {
                // The fields of a value are read by nodes that float.
                Op::Store(access) if access.location != Location::Raw && !access.location.is_final(source.host) => {
                    let cell = (access, &graph[node].inputs[1..]);
                    if later.iter().rev().take(WINDOW).any(|&other| other == cell) {
                        overwritten.insert(node);
                    } else {
                        later.push(cell);
                    }
                }
                Op::Load(access) if later.len() <= WINDOW => {
                    later.retain(|(other, _)| other.location != access.location)
                }
                op if op == Op::Checkpoint || op.placement() == Placement::Floating => {}
                _ => later.clear(),
            }
        }
    }
    overwritten
}
