//! Tier 2: everything that embeds the `exuvia` compiler.

mod counter;
mod host;
mod queue;
mod report;
mod runtime;
mod tiering;

pub use self::counter::Counter;
pub use self::tiering::Tiering;
