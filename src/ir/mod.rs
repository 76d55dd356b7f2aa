//! Graphs from a language of the client's own: building them with types, walking them, and adding phases.
//!
//! A [`FunctionBuilder`] checks and records a function, and gives a [`Function`]. Nothing is lowered until that is
//! compiled, by [`Module::compile`](crate::module::Module::compile) or by
//! [`Jit::compile_function`](crate::Jit::compile_function). `docs/embedding.md` has examples.

mod builder;
mod calls;
mod control;
mod emit;
mod function;
mod liveness;
mod numbers;
mod objects;
mod structured;
mod view;

pub use builder::{Block, FunctionBuilder, Value, Variable};
pub use calls::Frame;
pub(crate) use function::FIRST_PHASE;
pub use function::Function;
pub use structured::Loop;
pub use view::{Built, Editor, NodeMap, Phase, View};

pub use crate::bytecode::Comparison;
pub(crate) use crate::error::fail;
pub use crate::error::{Error, SourcePosition};
pub use crate::graph::BlockId;
pub use crate::nodes::{Binary, NodeId, Order, Unary};
