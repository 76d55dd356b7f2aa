//! What compiled code needs while it runs: its thread, the tables that it calls and tests through, adapters to and
//! from the interpreter, and the walking and deoptimization of its frames.

mod adapters;
mod code;
mod counting;
mod deoptimize;
mod frames;
mod helpers;
mod linker;
mod memory;
mod objects;
mod stress;
mod thread;

pub use code::{Code, CodeBody, Compiled, Exit, FrameRecipe, Metadata, Site};
pub use deoptimize::Deoptimization;
pub use helpers::helper_address;
pub use linker::{EntryId, Linker, NULL_IN_TYPE_TABLE};
pub use memory::{CodeBlock, CodeMemory};
pub use objects::class_of;
pub use thread::{Buffer, LoopExit, Thread, offsets};
