//! What compiled code asks of the VM while it runs.

use super::Deoptimization;
use crate::Task;
use crate::allocations::Allocator;
use crate::host::{ClassId, Fault, Frame, MethodId, Outcome, Position, Ref};

/// The services of the thread that runs compiled code.
///
/// Those marked *collects* may run the collector, which finds the roots of compiled code through
/// [`Thread::visit_roots`](crate::Thread::visit_roots). References passed to them are not among those roots.
/// Those marked *runs the program* may also load classes and call compiled code. The others do neither.
///
/// The first four are always needed. A later one is called only for graphs that have its operation, and unless it is
/// a notice, ends the process if the host has left it out.
pub trait Runtime {
    /// Runs a method that has no code, with its arguments in slots. *Runs the program.*
    fn interpret(&self, method: MethodId, arguments: &[u64]) -> Outcome;

    /// Finishes deoptimized frames, outermost first, and gives the outcome of the outermost. If there is an
    /// exception, the innermost frame throws it at its instruction. *Runs the program.*
    fn resume(&self, frames: Vec<Frame>, exception: Option<Ref>) -> Outcome;

    /// Makes the exception for a fault. *Runs the program.*
    fn exception_for(&self, fault: Fault) -> Ref;

    /// Makes the thread's allocation buffer hold at least `bytes` of zeroed young memory, or says that the heap is
    /// full. `beyond_limit` asks for the few objects of a deoptimization, which should succeed even then. *Collects.*
    fn refill(&self, bytes: usize, beyond_limit: bool) -> bool;

    /// Allocates an array that did not fit the allocation buffer, unless the heap is full. It must be young if it
    /// is under 4 KB. *Collects.*
    fn new_array(&self, _class: ClassId, _length: u32) -> Option<Ref> {
        lacks("new_array")
    }

    /// Does `multianewarray`. *Runs the program.*
    fn new_multi_array(&self, _class: ClassId, _lengths: &[i32]) -> Outcome {
        lacks("new_multi_array")
    }

    /// Loads an element within the bounds of a flat array whose class is not known, as a new object. *Runs the
    /// program* to report a full heap.
    fn load_flat_element(&self, _array: Ref, _index: u32) -> Outcome {
        lacks("load_flat_element")
    }

    /// Stores null or an object of the element class within the bounds of such an array.
    fn store_flat_element(&self, _array: Ref, _index: u32, _value: Ref) {
        lacks("store_flat_element")
    }

    /// Does `System.arraycopy` if it cannot fail and needs no allocation. Otherwise it changes nothing and says so.
    fn try_copy_array(&self, _from: Ref, _from_index: i32, _to: Ref, _to_index: i32, _length: i32) -> bool {
        lacks("try_copy_array")
    }

    /// Makes room in the thread's full buffer of remembered slots. A heap that is all young never needs that.
    fn drain_remembered(&self) {
        lacks("drain_remembered")
    }

    /// Locks an identity object. It *collects* if the host has [`Threads`](crate::host::Threads) and another holds the lock.
    fn lock(&self, _object: Ref) {
        lacks("lock")
    }

    /// Releases one lock on an object.
    fn unlock(&self, _object: Ref) {
        lacks("unlock")
    }

    /// `==` on two distinct value objects of one class.
    fn substitutable(&self, _left: Ref, _right: Ref) -> bool {
        lacks("substitutable")
    }

    /// `System.identityHashCode`, which for a value object follows [`ValueHash`](crate::host::ValueHash).
    fn identity_hash(&self, _object: Ref) -> i32 {
        lacks("identity_hash")
    }

    /// Answers [`Thread::stop_request`](crate::Thread::stop_request), and clears it. *Collects.*
    fn safepoint(&self) {
        lacks("safepoint")
    }

    /// Makes the exception for a graph that the evaluator has found to break the rules of an operation, where machine
    /// code might have done anything. *Runs the program.*
    fn undefined(&self, fault: &str) -> Ref {
        panic!("{fault}")
    }

    /// A notice: asks for a compilation that the VM's own counters cannot know of, such as a second entry of a method.
    /// The VM may do and install it at once.
    fn request(&self, _task: Task) {}

    /// A notice: the code installed for a task must not be entered again.
    fn invalidated(&self, _task: &Task) {}

    /// A notice: a compiled frame is going back to the interpreter.
    fn deoptimized(&self, _event: &Deoptimization) {}

    /// Does [`Intrinsic::StackTrace`](crate::host::Intrinsic::StackTrace), for these frames, innermost first, and then those
    /// of [`Thread::activations`](crate::Thread::activations). It may allocate, but must not collect.
    fn record_trace(&self, _exception: Ref, _innermost: &[Position]) {}

    /// A notice of a new object, after [`Thread::count_allocations`](crate::Thread::count_allocations). Only its header
    /// and length may be read. An array from [`new_array`](Self::new_array) is reported too.
    fn allocated(&self, _object: Ref, _allocator: Allocator) {}
}

fn lacks(service: &str) -> ! {
    panic!("compiled code needs Runtime::{service}, which the host has left out")
}
