//! What became of each object that a compilation makes, and why.
//!
//! [`Options::explain`](crate::Options::explain) fills [`Report::allocations`](crate::Report::allocations), and
//! [`Thread::count_allocations`](crate::Thread::count_allocations) tells a VM which record each object is due to.
//! Neither changes the machine code.

use std::sync::Arc;

use crate::host::{ClassId, FieldId, MethodId, Position};

/// An instruction, and then the inlined calls that lead to it, innermost first. It is never empty.
pub type Trace = Arc<[Position]>;

/// A place where machine code allocates, or a `new` that needs none.
#[derive(Clone, Debug)]
pub struct Allocation {
    /// The object's class.
    pub class: ClassId,
    /// Where the object comes from. If it has passed a merge there are several, the most frequent first.
    pub origins: Vec<Origin>,
    /// What became of it.
    pub verdict: Verdict,
    /// The share of the origins' objects that the profile expects to be allocated here, from 0 to 1.
    pub share: f32,
    /// Why it is allocated, unless it is removed.
    pub escape: Option<Escape>,
}

/// Where a compilation gets an object from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The instruction. That of a parameter is the method's first.
    pub trace: Trace,
    /// What the instruction does.
    pub source: Source,
}

/// How a compilation gets an object. All but the first bring a value as its fields, which may have to be boxed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    /// It makes the object.
    New,
    /// It is given the value by its caller.
    Parameter,
    /// A call that is not inlined returns the value.
    Result,
    /// It reads the value from a field or an element.
    Read,
}

/// What became of an object, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Verdict {
    /// No compiled path allocates it.
    Removed,
    /// By the profile, less than a quarter of these objects are allocated here.
    Rare,
    /// It is allocated more often.
    Kept,
}

/// Why an object is allocated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Escape {
    /// What needs the object on the heap.
    pub cause: Cause,
    /// Where that is.
    pub trace: Trace,
    /// The slot that holds the object, if the cause is about an object that leads to it.
    pub through: Option<Slot>,
    /// Where it is allocated ahead of the cause, because paths meet of which others bring other objects.
    pub merge: Option<Trace>,
    /// Why a value cannot stay as its fields there, if that can be told.
    pub obstacle: Option<Obstacle>,
}

/// What needs an object on the heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// It is stored in a slot on the heap.
    Stored(Slot),
    /// It is passed to a call that was not inlined.
    Passed {
        /// What the call names.
        callee: MethodId,
        /// Why it was not inlined, as in [`Inlining::refusal`](crate::Inlining::refusal).
        refusal: &'static str,
    },
    /// The compiled method returns it.
    Returned,
    /// The compiled method throws it.
    Thrown,
    /// Paths meet, of which others bring other objects, and nothing else needs it on the heap.
    Merged,
    /// It is an array whose length is not a constant.
    VariableLength,
    /// It is an array with more elements than escape analysis follows.
    TooLong,
    /// It is an array that is accessed at an index that is not a constant.
    VariableIndex,
    /// It is an array that the runtime copies from or to.
    Copied,
    /// The runtime computes its identity hash.
    Hashed,
    /// The runtime compares it with `==`.
    Compared,
    /// It is an exception whose stack trace is read.
    TraceRead,
    /// It is a value in which others nest too deeply.
    TooDeep,
    /// Escape analysis did not run.
    NotAnalysed,
    /// It is an operand of the operation with this mnemonic.
    Operand(&'static str),
}

/// Where a reference is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// A field of an object.
    Field(FieldId),
    /// The static field of this name.
    Static(String),
    /// An element of an array.
    Element,
}

/// Why a value needs a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Obstacle {
    /// The slot, parameter or result is declared with a supertype of its class.
    Erased,
    /// It has too many fields.
    TooWide,
    /// Its class has a field that leads back to the class.
    Recursive,
    /// It is the receiver of a dispatched call, or of a constructor.
    Receiver,
}

/// What has made an object, for [`Runtime::allocated`](crate::Runtime::allocated).
#[derive(Clone, Copy, Debug)]
pub enum Allocator<'a> {
    /// Compiled code, with the record of the place if it was compiled with one.
    Code(Option<&'a Arc<Allocation>>),
    /// An adapter, for an argument that came as fields on its way to the host's interpreter.
    Argument(MethodId),
    /// An adapter, for the result that this method's code has returned as fields to the host.
    Result(MethodId),
    /// A deoptimization at this instruction, which has rebuilt a removed object.
    Deoptimization(Position),
}
