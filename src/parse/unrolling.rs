//! Finds short loops over a new array. Unrolling one makes its indices constant, so that the array can be virtual.

use super::Method;
use crate::bytecode::{BasicBlock, Instruction, Operands};
use crate::nodes::{NodeId, Op};

const MAX_TRIPS: i64 = 8;

/// The most bytes of bytecode that all trips may have together.
const MAX_SIZE: i64 = 400;

/// Nothing is unrolled into a graph of this size, which keeps nested loops from multiplying.
const MAX_NODES: usize = 5_000;

impl Method<'_, '_> {
    /// How often to parse a loop of these blocks as straight code, given the frame at its entry. This is a guess
    /// from the header's test: whatever is left after that many trips becomes a loop as usual.
    pub(super) fn trips_to_unroll(&self, blocks: &[u32]) -> Option<i64> {
        let graph = &self.builder.graph;
        let fixed_length = |array: NodeId| {
            matches!(graph[array].op, Op::NewArray(_)).then(|| graph.integer(graph[array].inputs[0]))?
        };
        self.frame.locals.iter().find_map(|&local| fixed_length(local)).filter(|_| self.builder.is_reachable())?;

        let blocks: Vec<&BasicBlock> = blocks.iter().map(|&block| &self.flow.blocks()[block as usize]).collect();
        let local = |index: u16| self.frame.locals[usize::from(index)];
        let (counter, limit) = match self.instructions(blocks[0].start..blocks[0].end).collect::<Vec<_>>()[..] {
            [&Instruction::Load(_, counter), ref limit @ .., Instruction::If(Operands::Ints, ..)] => match *limit {
                [Instruction::Push(limit)] => (counter, limit.as_integer()?),
                [&Instruction::Load(_, limit)] => (counter, graph.integer(local(limit))?),
                [&Instruction::Load(_, array), Instruction::ArrayLength] => (counter, fixed_length(local(array))?),
                _ => return None,
            },
            _ => return None,
        };
        let trips = (limit - graph.integer(local(counter))?).abs();
        let size: i64 = blocks.iter().map(|block| i64::from(block.end - block.start)).sum();
        // One more finds that the loop has ended, and another that it includes its limit.
        (trips <= MAX_TRIPS && trips * size <= MAX_SIZE && self.builder.graph.nodes.len() < MAX_NODES)
            .then_some(trips + 2)
    }
}
