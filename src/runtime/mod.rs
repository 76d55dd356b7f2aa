//! What compiled code needs while it runs: its thread, the tables that it calls and tests through, adapters to and
//! from the interpreter, and the walking and deoptimization of its frames.

mod adapters;
mod code;
mod counting;
mod deoptimize;
mod frames;
mod guest;
mod helpers;
mod linker;
mod memory;
mod objects;
mod services;
pub mod slots;
mod stress;
mod thread;

pub use code::{Code, CodeBody, Compiled, Exit, FrameRecipe, Metadata, Site};
pub use deoptimize::Deoptimization;
pub use guest::GuestFrame;
pub use helpers::helper_address;
pub use linker::{Entry, Linker, NULL_IN_TYPE_TABLE};
pub use memory::{CodeBlock, CodeMemory};
pub use services::Runtime;
pub use thread::{Buffer, LoopExit, Thread, offsets};
