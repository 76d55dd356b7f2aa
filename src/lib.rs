//! A sea-of-nodes JIT compiler for JVM bytecode that makes value objects free.
//!
//! A VM describes itself through [`host::Host`] and [`host::Runtime`]. It makes one [`Jit`], which compiles a [`Task`]
//! on any thread, and one [`Thread`], which installs and runs the code. `docs/architecture.md` describes the phases.

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
compile_error!("exuvia generates code for x86-64 Linux only");

pub mod allocations;
mod backend;
mod builder;
pub mod bytecode;
mod explain;
pub mod export;
mod graph;
pub mod host;
mod jit;
mod lowering;
mod nodes;
mod opt;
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

pub use jit::Jit;
pub use osr::LoopEntry;
pub use report::{Bailout, Inlining, PhaseReport, Report};
pub use runtime::{Buffer, Code, Compiled, Deoptimization, EntryId, LoopExit, Thread};
pub use task::{Options, Task, TaskEntry};
