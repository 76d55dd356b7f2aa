//! JVM bytecode: its instructions, and the one analysis that the parser and a host's interpreter share.

mod decode;
mod flow;
mod instruction;

pub use decode::decode;
pub use flow::{BasicBlock, CallKinds, Descriptors, Flow, Origin, SlotType, SlotTypes};
pub use instruction::{Arithmetic, Comparison, ElementKind, Instruction, Invoke, Operands, Shuffle};

/// The `Code` attribute of a method.
#[derive(Clone, Debug)]
pub struct Code {
    /// The instructions.
    pub bytes: Box<[u8]>,
    /// The number of local slots.
    pub max_locals: u16,
    /// The greatest depth of the operand stack, in slots.
    pub max_stack: u16,
    /// The exception table, in the order in which it is searched.
    pub handlers: Vec<Handler>,
}

/// An entry of the exception table.
#[derive(Clone, Copy, Debug)]
pub struct Handler {
    /// The first offset that it covers.
    pub start: u32,
    /// The offset after the last that it covers.
    pub end: u32,
    /// Where the handler starts.
    pub target: u32,
    /// The constant pool index of the class that it catches; `None` catches everything.
    pub catch_type: Option<u16>,
}

impl Handler {
    /// Whether it covers the instruction at `bci`.
    pub fn covers(&self, bci: u32) -> bool {
        (self.start..self.end).contains(&bci)
    }
}

/// Bytecode that is malformed, or that uses `jsr` or `ret`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem} at offset {bci}")]
pub struct BytecodeError {
    /// The offset of the instruction.
    pub bci: u32,
    /// What is wrong.
    pub problem: &'static str,
}

impl BytecodeError {
    /// Whether the bytecode may be well formed, and only uses `jsr` or `ret`.
    pub fn is_subroutine(&self) -> bool {
        self.problem == decode::SUBROUTINE
    }
}
