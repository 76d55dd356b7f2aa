//! Optimizations beyond those that the builder makes on every copy.

mod invariants;
mod jumps;
mod ranges;
mod reads;
mod safety;
mod selects;
mod stores;

pub use jumps::thread_jumps;
pub use reads::eliminate_reads;
pub use selects::convert_to_selects;
pub use stores::overwritten_stores;
