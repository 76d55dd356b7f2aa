//! Bytes to instructions.

use super::{BytecodeError, Instruction};

/// Decodes the instruction at `bci`, and gives the offset of the next.
pub fn decode(_code: &[u8], bci: u32) -> Result<(Instruction, u32), BytecodeError> {
    Err(BytecodeError { bci, problem: "unknown opcode" })
}
