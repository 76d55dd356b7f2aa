//! Finds short loops of a known length. Unrolling one makes its indices constant, so that a new array can be virtual.
//! A walk along a chain of new objects is unrolled too, so that each trip knows its object.

use fixedbitset::FixedBitSet;

use super::Method;
use crate::bytecode::{Instruction, Operands};
use crate::nodes::{NodeId, Op};

const MAX_TRIPS: i64 = 8;

/// The most bytes of bytecode that all trips may have together.
const MAX_SIZE: i64 = 400;

/// Nothing is unrolled into a graph of this size, which keeps nested loops from multiplying.
const MAX_NODES: usize = 10_000;

impl Method<'_, '_> {
    /// How often to parse a loop of these blocks as straight code, given the frame at its entry. This is a guess
    /// from the header's test: whatever is left after that many trips becomes a loop as usual.
    pub(super) fn trips_to_unroll(&self, blocks: &[u32]) -> Option<i64> {
        let graph = &self.builder.graph;
        let fixed_length = |array: NodeId| {
            matches!(graph[array].op, Op::NewArray(_)).then(|| graph.integer(graph[array].inputs[0]))?
        };
        self.builder.is_reachable().then_some(())?;
        let header = &self.flow.blocks()[blocks[0] as usize];
        let local = |index: u16| self.frame.locals[usize::from(index)];
        let (counter, limit) = match self.instructions(header.start..header.end).collect::<Vec<_>>()[..] {
            [&Instruction::Load(_, counter), ref limit @ .., Instruction::If(Operands::Ints, ..)] => match *limit {
                [Instruction::Push(limit)] => (counter, limit.as_integer()?),
                [&Instruction::Load(_, limit)] => (counter, graph.integer(local(limit))?),
                [&Instruction::Load(_, array), Instruction::ArrayLength] => (counter, fixed_length(local(array))?),
                _ => return None,
            },
            _ => return None,
        };
        let trips = (limit - graph.integer(local(counter))?).abs();

        let has_new_array = self.frame.locals.iter().any(|&local| fixed_length(local).is_some());
        let is_worthwhile = has_new_array || (!self.has_call(blocks) && self.has_room_for(blocks, 2 * trips));
        // One more finds that the loop has ended, and another that it includes its limit.
        (is_worthwhile && self.has_room_for(blocks, trips)).then_some(trips + 2)
    }

    /// Whether the next trip starts by testing a new object, in a local that the loop moves on.
    pub(super) fn walks_fresh_chain(&self, blocks: &[u32], stored: &FixedBitSet, trips: i64) -> bool {
        let header = &self.flow.blocks()[blocks[0] as usize];
        let mut instructions = self.instructions(header.start..header.end);
        let (Some(&Instruction::Load(_, local)), Some(Instruction::GetField(_) | Instruction::If(..))) =
            (instructions.next(), instructions.next())
        else {
            return false;
        };
        let local = usize::from(local);
        self.builder.is_reachable()
            && stored[local]
            && self.is_fresh_identity(self.frame.locals[local])
            && self.has_room_for(blocks, trips)
    }

    /// Each trip would inline a callee again, at the cost of the other calls.
    fn has_call(&self, blocks: &[u32]) -> bool {
        let blocks = blocks.iter().map(|&block| &self.flow.blocks()[block as usize]);
        blocks
            .flat_map(|block| self.instructions(block.start..block.end))
            .any(|it| matches!(it, Instruction::Invoke(..)))
    }

    fn has_room_for(&self, blocks: &[u32], trips: i64) -> bool {
        let blocks = blocks.iter().map(|&block| &self.flow.blocks()[block as usize]);
        let size: i64 = blocks.map(|block| i64::from(block.end - block.start)).sum();
        trips <= MAX_TRIPS && trips.max(1) * size <= MAX_SIZE && self.builder.graph.nodes.len() < MAX_NODES
    }
}
