//! A sea-of-nodes JIT compiler for JVM bytecode that makes value objects free.

pub mod bytecode;
pub mod host;
mod outline;

pub use outline::*;
