//! The operations of the graph, their stamps and their constant evaluation.

mod arithmetic;
mod erased;
mod memory;
mod op;
mod overlap;
mod range;
mod speculation;
mod stamp;

pub use arithmetic::{Binary, Condition, Division, Order, Unary};
pub use erased::{Erased, ErasedSlot};
pub use memory::{Access, Leaf, Location};
pub use op::{
    ClassFlag, Classes, FaultKind, Fence, FrameShape, Helper, OnThrow, Op, Placement, Resume, Routine, Specialized,
    Symbol, Target, TypeTest, Virtual,
};
pub use overlap::OverlapError;
pub use range::Range;
pub use speculation::{Reason, Speculation};
pub use stamp::{Nullness, ObjectStamp, Stamp};

/// A node of one graph. A floating node's id is greater than those of its inputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);
cranelift_entity::entity_impl!(NodeId, "n");

impl Default for NodeId {
    /// An id that no node has, for side tables.
    fn default() -> Self {
        NodeId(u32::MAX)
    }
}
