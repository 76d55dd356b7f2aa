//! A sea-of-nodes JIT compiler for JVM bytecode that makes value objects free.
//!
//! There are three ways in, and `docs/embedding.md` walks through them:
//!
//! - A language with no VM builds its functions with [`ir::FunctionBuilder`], and runs them in a [`module::Module`].
//! - A VM describes itself through [`host::Host`] and [`Runtime`]. It makes one [`Jit`], which compiles on any
//!   thread, and one [`Thread`], which installs and runs the code. It gives the `Jit` graphs that it has built, or a
//!   [`Task`] if its methods are JVM bytecode.
//! - A test of the compiler writes its graphs as [`text`].

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
compile_error!("exuvia generates code for x86-64 Linux only");

pub mod allocations;
mod backend;
mod builder;
pub mod bytecode;
mod error;
mod explain;
pub mod export;
mod foreign;
mod graph;
pub mod host;
pub mod ir;
mod jit;
mod lowering;
pub mod module;
mod nodes;
mod opt;
mod options;
mod osr;
mod parse;
mod pea;
mod pipeline;
mod report;
mod runtime;
mod scalarize;
mod speculation;
mod target;
mod task;
#[cfg(test)]
mod testing;
pub mod text;
mod vocabulary;

pub use backend::Backend;
pub use error::Bailout;
pub use jit::Jit;
pub use nodes::OverlapError;
pub use options::Options;
pub use osr::LoopEntry;
pub use pipeline::phases;
pub use report::{Inlining, PhaseReport, Report};
pub use runtime::{Buffer, Code, Compiled, Deoptimization, LoopExit, Runtime, Thread};
pub use task::{EntryId, Task, TaskEntry};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct Embedding;
