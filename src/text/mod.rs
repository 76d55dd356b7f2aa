//! Graphs as text, which parses back to the same graph after any phase. `docs/ir.md` gives the syntax.

mod body;
mod checks;
mod declarations;
mod file;
mod harness;
mod keywords;
mod lexer;
mod names;
mod operations;
mod print;
mod slots;
mod states;
mod values;

pub(crate) use declarations::dump;
pub use file::{File, Symbols};
pub use harness::{Checked, Harness};
pub(crate) use print::Printer;

/// Every word that an operation can start with, as [`View::operation`](crate::ir::View::operation) gives them.
pub fn operations() -> impl Iterator<Item = &'static str> {
    crate::nodes::Op::keywords()
}
