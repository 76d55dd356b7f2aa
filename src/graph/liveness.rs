//! The values that are live into each block of a schedule.
//!
//! Each value is followed from its uses back to its definition, so the work is the size of the answer.

use cranelift_entity::SecondaryMap;

use super::{BlockId, Graph, Schedule};
use crate::nodes::NodeId;

pub struct Liveness {
    /// In ascending order, without the block's own phis.
    pub live_in: SecondaryMap<BlockId, Vec<NodeId>>,
}

impl Liveness {
    /// `tracked` gives the value that an operand keeps alive, if it is of interest.
    pub fn new(graph: &Graph, schedule: &Schedule, tracked: impl Fn(NodeId) -> Option<NodeId>) -> Self {
        let mut uses = Vec::new();
        let mut used_in = |operand, block| {
            uses.extend(
                tracked(operand).filter(|&value| schedule.block_of[value] != block).map(|value| (value, block)),
            );
        };
        for &block in &schedule.cfg.blocks {
            for &phi in &schedule.phis[block] {
                graph[phi]
                    .inputs
                    .iter()
                    .zip(&graph[block].predecessors)
                    .for_each(|(&input, &from)| used_in(input, from));
            }
            for &node in &schedule.nodes[block] {
                graph[node].operands().iter().for_each(|&operand| used_in(operand, block));
            }
        }
        uses.sort_unstable();

        let mut live_in = SecondaryMap::<BlockId, Vec<NodeId>>::new();
        let mut work = Vec::new();
        for (value, block) in uses {
            work.push(block);
            while let Some(block) = work.pop() {
                if block != schedule.block_of[value] && live_in[block].last() != Some(&value) {
                    live_in[block].push(value);
                    work.extend(&graph[block].predecessors);
                }
            }
        }
        Liveness { live_in }
    }
}
