//! Phases that look at one node at a time.

use super::{Arrival, Pass, Rewriter, Source, rewrite};
use crate::Bailout;
use crate::graph::{BlockId, Graph};
use crate::nodes::NodeId;

/// Copies a graph. `replace` may build something else for an old node, given the new values of its operands.
pub fn map_nodes(
    source: &Source,
    replace: impl FnMut(&mut Rewriter, NodeId, &[NodeId]) -> Option<NodeId>,
) -> Result<Graph, Bailout> {
    rewrite(source, &mut Local(replace), ())
}

struct Local<F>(F);

impl<F: FnMut(&mut Rewriter, NodeId, &[NodeId]) -> Option<NodeId>> Pass for Local<F> {
    type State = ();
    type Loop = BlockId;

    fn node(&mut self, cx: &mut Rewriter, (): &mut (), old: NodeId) -> NodeId {
        let operands = cx.operands(old);
        self.0(cx, old, &operands).unwrap_or_else(|| cx.copy_with(old, &operands))
    }

    fn merge(&mut self, cx: &mut Rewriter, block: BlockId, arrivals: Vec<Arrival<()>>) {
        cx.merge(block, &arrivals);
    }

    fn open_loop(&mut self, cx: &mut Rewriter, header: BlockId, entry: Arrival<()>) -> ((), BlockId) {
        ((), cx.open_loop(header, &entry))
    }

    fn close_loop(
        &mut self,
        cx: &mut Rewriter,
        header: BlockId,
        new: BlockId,
        edges: Vec<Arrival<()>>,
    ) -> Option<Arrival<()>> {
        edges.iter().for_each(|arrival| cx.continue_loop((header, new), arrival, []));
        None
    }
}
