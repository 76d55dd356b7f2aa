//! Basic blocks, liveness, slot kinds and larval aliases.

use fixedbitset::FixedBitSet;

use super::{BytecodeError, Code, Instruction};
use crate::host::Kind;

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
pub struct Flow {}

impl Flow {
    /// The blocks, by ascending offset. Block 0 is the entry; unreachable ones have no successors.
    pub fn blocks(&self) -> &[BasicBlock] {
        &[]
    }

    /// The index of the block that holds the instruction at `bci`.
    pub fn block_at(&self, _bci: u32) -> usize {
        0
    }

    /// The instruction at `bci`, and the offset of the next.
    pub fn instruction(&self, _bci: u32) -> (&Instruction, u32) {
        (&Instruction::Nop, 0)
    }

    /// The locals that may be read from `bci` on, also by a handler. A `long` or `double` counts at its first slot.
    pub fn live_locals(&self, _bci: u32) -> FixedBitSet {
        FixedBitSet::new()
    }

    /// What each slot holds before the reachable instruction at `bci`.
    pub fn slot_types(&self, _bci: u32) -> SlotTypes {
        SlotTypes { locals: Vec::new(), stack: Vec::new() }
    }

    /// Analyzes a method whose first locals hold `parameters`, one entry per slot.
    pub fn analyze(_code: &Code, _parameters: &[SlotType], _pool: &dyn Descriptors) -> Result<Flow, BytecodeError> {
        Ok(Flow {})
    }
}
