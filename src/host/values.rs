//! What passes between compiled code and the VM while it runs.

use super::{ClassId, MethodId};

/// The address of an object, or 0 for null. It is stale after anything that can collect.
pub type Ref = usize;

/// How a method ended: with its result in a slot, or with an exception.
///
/// A slot holds a reference, or the bits of a number in its low end. The rest of an `int` or `float` slot is undefined.
pub type Outcome = Result<u64, Ref>;

/// An interpreter frame, on its way into compiled code or back.
///
/// Dead locals hold zero on the way back.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The method.
    pub method: MethodId,
    /// The instruction to run next. In any frame but the innermost it is the call in progress, and its arguments
    /// are off the stack.
    pub bci: u32,
    /// All the local slots.
    pub locals: Vec<u64>,
    /// The operand stack, bottom first.
    pub stack: Vec<u64>,
    /// The locks that the frame holds and must release, oldest first. That of a synchronized method is among them
    /// unless it has been released already.
    pub locks: Vec<Ref>,
}

/// A reason for the VM to throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Null was used as an object.
    NullPointer,
    /// An integer was divided by zero.
    DivisionByZero,
    /// An index was outside its array.
    OutOfBounds {
        /// The index.
        index: i32,
        /// The array's length.
        length: i32,
    },
    /// An array of this length was asked for.
    NegativeArraySize(i32),
    /// A cast failed.
    ClassCast {
        /// The object's class.
        class: ClassId,
        /// The class that it was cast to.
        target: ClassId,
    },
    /// An object of this class was stored in an array that cannot hold it.
    ArrayStore(ClassId),
    /// A value object of this class was locked.
    NoIdentity(ClassId),
    /// [`Host::select`](super::Host::select) found no method for a call.
    NoSuchTarget {
        /// The receiver's class.
        class: ClassId,
        /// The resolved method.
        method: MethodId,
    },
    /// The native stack reached its limit.
    StackOverflow,
    /// The heap is full.
    OutOfMemory,
}

/// The identity hash of a value object, which the compiler expands inline and the host must match.
///
/// It starts from the class and takes each field in order: a 32-bit or narrower primitive as its bits widened to
/// `int`, a 64-bit one as the xor of its halves, and a reference or flat value as its identity hash, 0 for null.
#[derive(Clone, Copy, Debug)]
pub struct ValueHash(pub i32);

impl ValueHash {
    pub(crate) const MULTIPLIER: i32 = 0x2F0B_4C47;

    /// The hash before any field.
    pub fn of_class(class: ClassId) -> Self {
        ValueHash((class.0 as i32).wrapping_mul(Self::MULTIPLIER))
    }

    /// The hash after one more field.
    #[must_use]
    pub fn with(self, field: i32) -> Self {
        ValueHash(self.0.wrapping_add(field).wrapping_mul(Self::MULTIPLIER))
    }
}
