//! Machine code as text.

use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter};

use crate::Report;

impl Report {
    /// How many instructions the machine code has. Jump tables and constants count as what they decode to.
    pub fn instructions(&self) -> usize {
        Decoder::new(64, &self.machine_code, DecoderOptions::NONE).into_iter().count()
    }
}

pub fn disassemble(code: &[u8]) -> String {
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_space_after_operand_separator(true);
    options.set_branch_leading_zeros(false);
    options.set_show_branch_size(false);
    options.set_uppercase_hex(false);
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    let mut text = String::new();
    for instruction in Decoder::new(64, code, DecoderOptions::NONE) {
        text += &format!("{:#6x}  ", instruction.ip());
        formatter.format(&instruction, &mut text);
        text.push('\n');
    }
    text
}
