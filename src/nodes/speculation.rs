//! The identity of a guard. Once it has failed, the same guess is not made again.

use crate::host::Position;

/// A guess made for one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Speculation {
    pub position: Position,
    pub reason: Reason,
    /// Whether the guard is bolder than the instruction's own, as one that was moved out of a loop is. Its failure
    /// then forbids only that.
    pub hoisted: bool,
}

impl Speculation {
    pub fn new(position: Position, reason: Reason) -> Self {
        Speculation { position, reason, hoisted: false }
    }
}

/// What has happened when compiled code gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    NullPointer,
    OutOfBounds,
    DivisionByZero,
    NegativeArraySize,
    ClassCast,
    ArrayStore,
    NoIdentity,
    UnbalancedLock,
    /// A branch went where the profile says it never goes.
    Unreached,
    /// The instruction was not linked, or its class not initialized.
    Unresolved,
    /// An operand had a class that the profile lacks.
    UnexpectedClass,
    UnexpectedNull,
    /// A call threw for the first time.
    Exception,
    /// This slot was null when the loop was compiled, but not on a later entry.
    EntryNotNull(u16),
    /// This slot had another class when the loop was compiled.
    EntryClass(u16),
    OutOfMemory,
    /// An assumption broke during a call.
    Invalidated,
    /// Nothing: the code was compiled to give up now and then.
    Stress,
}

impl Reason {
    pub const ALL: [Reason; 18] = {
        use Reason::*;
        [
            NullPointer,
            OutOfBounds,
            DivisionByZero,
            NegativeArraySize,
            ClassCast,
            ArrayStore,
            NoIdentity,
            UnbalancedLock,
            Unreached,
            Unresolved,
            UnexpectedClass,
            UnexpectedNull,
            Exception,
            EntryNotNull(0),
            EntryClass(0),
            OutOfMemory,
            Invalidated,
            Stress,
        ]
    };

    pub fn name(self) -> &'static str {
        match self {
            Reason::NullPointer => "null_pointer",
            Reason::OutOfBounds => "out_of_bounds",
            Reason::DivisionByZero => "division_by_zero",
            Reason::NegativeArraySize => "negative_array_size",
            Reason::ClassCast => "class_cast",
            Reason::ArrayStore => "array_store",
            Reason::NoIdentity => "no_identity",
            Reason::UnbalancedLock => "unbalanced_lock",
            Reason::Unreached => "unreached",
            Reason::Unresolved => "unresolved",
            Reason::UnexpectedClass => "unexpected_class",
            Reason::UnexpectedNull => "unexpected_null",
            Reason::Exception => "exception",
            Reason::EntryNotNull(_) => "entry_not_null",
            Reason::EntryClass(_) => "entry_class",
            Reason::OutOfMemory => "out_of_memory",
            Reason::Invalidated => "invalidated",
            Reason::Stress => "stress",
        }
    }
}
