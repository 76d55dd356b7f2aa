//! What a VM asks the compiler for.

use crate::LoopEntry;
use crate::host::MethodId;

/// What to compile.
#[derive(Clone, Debug)]
pub struct Task {
    /// The method.
    pub method: MethodId,
    /// Where its code is entered.
    pub entry: TaskEntry,
}

/// Where compiled code is entered.
#[derive(Clone, Debug)]
pub enum TaskEntry {
    /// At the start of the method, by [`Thread::call`](crate::Thread::call) and by other compiled code.
    Method,
    /// At the start of the method, by compiled callers that use another convention. The host only installs it.
    Alternate(EntryId),
    /// At a loop header, by [`Thread::enter_loop`](crate::Thread::enter_loop).
    /// [`Jit::loop_task`](crate::Jit::loop_task) makes it.
    Loop(LoopEntry),
}

/// A method together with one calling convention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryId(pub(crate) usize);
