//! Basic blocks, liveness, slot kinds and larval aliases.

mod effects;
#[cfg(test)]
mod tests;

use fixedbitset::{Block, FixedBitSet};

use self::effects::Operand;
use super::{BytecodeError, Code, Instruction, decode};
use crate::vocabulary::Kind;

/// The kinds in a method's constant pool, which need no resolution. `None` means that the entry is of another sort.
pub trait Descriptors {
    /// What `ldc` pushes.
    fn constant(&self, index: u16) -> Option<Kind>;
    /// The kind of a field.
    fn field(&self, index: u16) -> Option<Kind>;
    /// The kinds of a method or a dynamic call site.
    fn call(&self, index: u16) -> Option<CallKinds>;
}

/// What a call pops and pushes.
#[derive(Clone, Debug)]
pub struct CallKinds {
    /// The parameters, without the receiver.
    pub parameters: Vec<Kind>,
    /// The result, unless it is `void`.
    pub result: Option<Kind>,
    /// Whether it calls `<init>`.
    pub is_constructor: bool,
}

/// Where a larval object came from. Slots with one origin hold one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// It is the receiver of this constructor.
    Receiver,
    /// The `new` at this offset made it.
    New(u32),
}

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotType {
    /// Nothing that is read again, or the second half of a `long` or `double`.
    Dead,
    /// A number, null or an initialized object.
    Value(Kind),
    /// An object whose `<init>` has not returned in this frame.
    Larval(Origin),
}

/// The slots of a frame before an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotTypes {
    /// The locals. One that is not live is `Dead`.
    pub locals: Vec<SlotType>,
    /// The operand stack, bottom first.
    pub stack: Vec<SlotType>,
}

/// Instructions that are entered only at the first. Each exception handler covers all of a block or none of it.
#[derive(Clone, Debug)]
pub struct BasicBlock {
    /// The offset of its first instruction.
    pub start: u32,
    /// The offset after its last.
    pub end: u32,
    /// The indices of the blocks that it jumps or falls to.
    pub successors: Vec<u32>,
    /// The indices of the blocks of the handlers that cover it.
    pub handlers: Vec<u32>,
}

/// The analysis of one method.
#[derive(Debug)]
pub struct Flow {
    steps: Vec<Step>,
    /// For each byte of the code, the index of the step that holds it.
    step_at: Vec<u32>,
    blocks: Vec<BasicBlock>,
    /// The slots at the start of each reachable block, before liveness is applied.
    entries: Vec<Option<SlotTypes>>,
    max_locals: usize,
    /// The live locals before each step, as rows of one length.
    live: Vec<Block>,
}

/// An instruction, and what is known of it.
#[derive(Debug)]
struct Step {
    instruction: Instruction,
    operand: Operand,
    bci: u32,
    next: u32,
    block: u32,
}

impl Flow {
    /// The blocks, by ascending offset. Block 0 is the entry; unreachable ones have no successors.
    pub fn blocks(&self) -> &[BasicBlock] {
        &self.blocks
    }

    /// The index of the block that holds the instruction at `bci`.
    pub fn block_at(&self, bci: u32) -> usize {
        self.steps[self.index(bci)].block as usize
    }

    /// The depth of the operand stack at the start of a block, unless it is unreachable.
    pub fn entry_depth(&self, block: usize) -> Option<usize> {
        self.entries[block].as_ref().map(|slots| slots.stack.len())
    }

    /// The instruction at `bci`, and the offset of the next.
    pub fn instruction(&self, bci: u32) -> (&Instruction, u32) {
        let step = &self.steps[self.index(bci)];
        (&step.instruction, step.next)
    }

    /// The instructions of a block, each with its offset.
    pub fn instructions(&self, block: usize) -> impl Iterator<Item = (u32, &Instruction)> {
        self.steps[self.span(block)].iter().map(|step| (step.bci, &step.instruction))
    }

    /// The locals that may be read from `bci` on, also by a handler. A `long` or `double` counts at its first slot.
    pub fn live_locals(&self, bci: u32) -> FixedBitSet {
        FixedBitSet::with_capacity_and_blocks(self.max_locals, self.live[self.row(self.index(bci))].iter().copied())
    }

    /// What each slot holds before the reachable instruction at `bci`.
    pub fn slot_types(&self, bci: u32) -> SlotTypes {
        let block = self.block_at(bci);
        let mut slots = self.entries[block].clone().expect("the instruction is reachable");
        for step in &self.steps[self.span(block).start..self.index(bci)] {
            slots.execute(step).expect("the analysis has run this block");
        }
        self.live_locals(bci).zeroes().for_each(|local| slots.locals[local] = SlotType::Dead);
        slots
    }

    /// Analyzes a method whose first locals hold `parameters`, one entry per slot.
    pub fn analyze(code: &Code, parameters: &[SlotType], pool: &dyn Descriptors) -> Result<Flow, BytecodeError> {
        let max_locals = code.max_locals.into();
        let mut flow =
            Flow { steps: vec![], step_at: vec![], blocks: vec![], entries: vec![], max_locals, live: vec![] };
        flow.decode(code, pool)?;
        flow.split_blocks(code)?;
        flow.infer_types(code, parameters)?;
        flow.infer_liveness();
        Ok(flow)
    }

    fn index(&self, bci: u32) -> usize {
        self.step_at[bci as usize] as usize
    }

    /// The indices of a block's steps.
    fn span(&self, block: usize) -> std::ops::Range<usize> {
        let block = &self.blocks[block];
        self.index(block.start)..self.index(block.end - 1) + 1
    }

    /// Where `live` holds the locals of a step.
    fn row(&self, step: usize) -> std::ops::Range<usize> {
        let width = self.max_locals.div_ceil(Block::BITS as usize);
        step * width..(step + 1) * width
    }

    fn decode(&mut self, code: &Code, pool: &dyn Descriptors) -> Result<(), BytecodeError> {
        let mut bci = 0;
        // An empty method fails here as a truncated instruction.
        while bci == 0 || (bci as usize) < code.bytes.len() {
            let (instruction, next) = decode(&code.bytes, bci)?;
            let operand =
                Operand::of(&instruction, pool).ok_or(BytecodeError { bci, problem: "wrong sort of constant" })?;
            self.step_at.resize(next as usize, self.steps.len() as u32);
            self.steps.push(Step { instruction, operand, bci, next, block: 0 });
            bci = next;
        }
        Ok(())
    }

    /// Finds the blocks. Their edges are added as they are found reachable.
    fn split_blocks(&mut self, code: &Code) -> Result<(), BytecodeError> {
        let length = code.bytes.len() as u32;
        let mut starts = FixedBitSet::with_capacity(code.bytes.len() + 1);
        let mut start_at = |bci: u32| {
            if bci > length || (bci < length && self.steps[self.index(bci)].bci != bci) {
                return Err(BytecodeError { bci, problem: "target is not an instruction" });
            }
            starts.insert(bci as usize);
            Ok(())
        };
        start_at(0)?;
        for step in &self.steps {
            if let Some(targets) = step.jumps() {
                targets.into_iter().chain([step.next]).try_for_each(&mut start_at)?;
            }
        }
        for handler in &code.handlers {
            if handler.start >= handler.end || handler.target >= length {
                return Err(BytecodeError { bci: handler.start, problem: "malformed exception handler" });
            }
            [handler.start, handler.end, handler.target].into_iter().try_for_each(&mut start_at)?;
        }
        for step in &mut self.steps {
            if starts.contains(step.bci as usize) {
                self.blocks.push(BasicBlock { start: step.bci, end: 0, successors: vec![], handlers: vec![] });
            }
            step.block = self.blocks.len() as u32 - 1;
            self.blocks[step.block as usize].end = step.next;
        }
        Ok(())
    }

    fn add_edges(&mut self, block: usize, code: &Code) -> Result<(), BytecodeError> {
        let last = &self.steps[self.span(block).end - 1];
        let targets = last.jumps().unwrap_or_else(|| vec![last.next]);
        if targets.contains(&(code.bytes.len() as u32)) {
            return Err(BytecodeError { bci: last.bci, problem: "control falls off the end" });
        }
        let handlers = code.handlers.iter().filter(|handler| handler.covers(last.bci)).map(|handler| handler.target);
        let edges = (self.distinct_blocks(targets), self.distinct_blocks(handlers));
        (self.blocks[block].successors, self.blocks[block].handlers) = edges;
        Ok(())
    }

    fn distinct_blocks(&self, targets: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut seen = FixedBitSet::with_capacity(self.blocks.len());
        let blocks = targets.into_iter().map(|bci| self.block_at(bci));
        blocks.filter(|&block| !seen.put(block)).map(|block| block as u32).collect()
    }

    /// A merge only ever makes slots dead, so each block is visited a bounded number of times.
    fn infer_types(&mut self, code: &Code, parameters: &[SlotType]) -> Result<(), BytecodeError> {
        if parameters.len() > self.max_locals {
            return Err(BytecodeError { bci: 0, problem: "parameters do not fit the locals" });
        }
        let mut entry = SlotTypes { locals: parameters.to_vec(), stack: vec![] };
        entry.locals.resize(self.max_locals, SlotType::Dead);
        let mut entries = vec![None; self.blocks.len()];
        entries[0] = Some(entry);
        let mut pending = FixedBitSet::with_capacity(self.blocks.len());
        pending.insert(0);

        while let Some(block) = pending.minimum() {
            pending.remove(block);
            self.add_edges(block, code)?;
            let mut slots = entries[block].clone().expect("a pending block has been reached");
            let mut reach = |targets: &[u32], locals: &[SlotType], stack: &[SlotType]| {
                if stack.len() > code.max_stack.into() {
                    return Err("operand stack overflow");
                }
                for &target in targets {
                    if effects::merge(&mut entries[target as usize], locals, stack)? {
                        pending.insert(target as usize);
                    }
                }
                Ok(())
            };
            let BasicBlock { successors, handlers, end, .. } = &self.blocks[block];
            for step in &self.steps[self.span(block)] {
                let here = |problem| BytecodeError { bci: step.bci, problem };
                if !handlers.is_empty() {
                    reach(handlers, &slots.locals, &[SlotType::Value(Kind::Reference)]).map_err(here)?;
                }
                slots.execute(step).map_err(here)?;
                reach(if step.next == *end { successors } else { &[] }, &slots.locals, &slots.stack).map_err(here)?;
            }
        }
        self.entries = entries;
        Ok(())
    }

    /// The sets only grow, so the sweeps end.
    fn infer_liveness(&mut self) {
        self.live = vec![0; self.row(self.steps.len()).start];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in (0..self.blocks.len()).rev().filter(|&block| self.entries[block].is_some()) {
                let mut live = self.live_into(&self.blocks[block].successors);
                let caught = self.live_into(&self.blocks[block].handlers);
                for index in self.span(block).rev() {
                    match self.steps[index].instruction {
                        Instruction::Load(_, local) | Instruction::Increment(local, _) => live.insert(local.into()),
                        Instruction::Store(kind, local) => {
                            live.remove_range(local.into()..local as usize + kind.slots())
                        }
                        _ => {}
                    }
                    live.union_with(&caught);
                    let row = self.row(index);
                    changed |= self.live[row.clone()] != *live.as_slice();
                    self.live[row].copy_from_slice(live.as_slice());
                }
            }
        }
    }

    fn live_into(&self, blocks: &[u32]) -> FixedBitSet {
        let mut live = FixedBitSet::with_capacity(self.max_locals);
        blocks.iter().for_each(|&block| live.union_with(&self.live_locals(self.blocks[block as usize].start)));
        live
    }
}

impl Step {
    /// Where control can go next, if the instruction ends its block.
    fn jumps(&self) -> Option<Vec<u32>> {
        match &self.instruction {
            Instruction::If(_, _, target) => Some(vec![*target, self.next]),
            Instruction::Goto(target) => Some(vec![*target]),
            Instruction::Switch { cases, default } => Some(cases.iter().map(|case| case.1).chain([*default]).collect()),
            Instruction::Return(_) | Instruction::Throw => Some(vec![]),
            _ => None,
        }
    }
}
