//! Which nodes are computed afresh at each use rather than kept in a register.
//!
//! A reference constant must be, since its object can move. So is a comparison with a constant, which then fuses with
//! its branch. And value numbering makes one node of `i + 1` on several paths, which would otherwise be computed where
//! they part, also for the paths that do not need it.

use cranelift_entity::SecondaryMap;

use crate::graph::{Graph, Schedule};
use crate::host::Constant;
use crate::nodes::{Binary, NodeId, Op};

pub struct Recomputed(SecondaryMap<NodeId, bool>);

/// Whether a node takes one instruction and at most one register.
fn is_cheap(graph: &Graph, node: NodeId) -> bool {
    match (graph[node].op, &graph[node].inputs[..]) {
        (Op::Binary(Binary::Add | Binary::And | Binary::Xor | Binary::Ushr) | Op::Compare(_), &[_, y]) => {
            graph.integer(y).is_some()
        }
        (Op::TypeTest(test), _) => test.exact && !test.accepts_null,
        (op, _) => matches!(op, Op::IsNull | Op::ClassOf),
    }
}

impl Recomputed {
    pub fn new(graph: &Graph, schedule: &Schedule) -> Self {
        let (cfg, mut chosen) = (&schedule.cfg, SecondaryMap::with_capacity(graph.nodes.len()));
        // How often each node would be computed at its uses, and how deeply such nodes nest above it.
        let mut demand = SecondaryMap::<NodeId, (f64, u32)>::with_capacity(graph.nodes.len());
        for &block in &cfg.blocks {
            for &phi in &schedule.phis[block] {
                graph[phi]
                    .inputs
                    .iter()
                    .zip(&graph[block].predecessors)
                    .for_each(|(&input, &from)| demand[input].0 += cfg.frequency[from]);
            }
        }
        for (block, &node) in
            cfg.blocks.iter().rev().flat_map(|&block| schedule.nodes[block].iter().rev().map(move |node| (block, node)))
        {
            let ((wanted, depth), once) = (demand[node], cfg.frequency[block]);
            chosen[node] = match graph[node].op {
                Op::Constant(Constant::Float(_) | Constant::Double(_)) => false,
                Op::Constant(_) | Op::Thread | Op::Address(_) => true,
                _ if depth >= 3 || !is_cheap(graph, node) => false,
                Op::IsNull | Op::Compare(_) | Op::TypeTest(_) => true,
                _ => wanted < once * 0.99,
            };
            let (runs, depth) = if chosen[node] { (wanted, depth + 1) } else { (once, 0) };
            for &operand in graph[node].operands() {
                demand[operand] = (demand[operand].0 + runs, demand[operand].1.max(depth));
            }
        }
        Recomputed(chosen)
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.0[node]
    }

    /// The value that needs a register if this operand is used.
    pub fn tracked(&self, graph: &Graph, operand: NodeId) -> Option<NodeId> {
        let node = graph.underlying(operand);
        if self.contains(node) {
            // A type test reads only the class.
            self.tracked(graph, *graph[node].inputs.get(usize::from(matches!(graph[node].op, Op::TypeTest(_))))?)
        } else {
            graph[node].stamp.kind().map(|_| node)
        }
    }
}
