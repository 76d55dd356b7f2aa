//! Tier 2: everything that embeds the `exuvia` compiler.

mod counter;
mod graphs;
mod host;
mod perf;
mod queue;
mod report;
mod runtime;
mod tiering;

pub use self::counter::Counter;
pub use self::graphs::GraphFile;
pub use self::perf::PerfMap;
pub use self::tiering::Tiering;
