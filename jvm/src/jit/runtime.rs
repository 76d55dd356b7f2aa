//! What compiled code asks of the VM.

use exuvia::allocations::Allocator;
use exuvia::host::{ClassId, Fault, Frame, MethodId, Outcome, Position, Ref};
use exuvia::{Deoptimization, Runtime, Task};

use crate::classes::Content;
use crate::exceptions::Java;
use crate::heap::Object;
use crate::interpreter::Bits;
use crate::objects::ArrayCopy;
use crate::vm::Vm;

impl Runtime for Vm {
    fn interpret(&self, method: MethodId, arguments: &[u64]) -> Outcome {
        self.install_finished();
        self.invoke(self.universe.method(method), arguments).map_err(|exception| exception.0)
    }

    fn resume(&self, frames: Vec<Frame>, exception: Option<Ref>) -> Outcome {
        self.resume_frames(frames, exception).map_err(|exception| exception.0)
    }

    fn exception_for(&self, fault: Fault) -> Ref {
        self.materialize(fault.into()).0
    }

    fn refill(&self, bytes: usize, beyond_limit: bool) -> bool {
        self.heap.refill(bytes, beyond_limit, &|visit| self.visit_roots(visit))
    }

    fn new_array(&self, class: ClassId, length: u32) -> Option<Ref> {
        self.uncounted(|| self.new_array_of(self.universe.class(class), length as i32)).ok().map(|array| array.0)
    }

    fn new_multi_array(&self, class: ClassId, lengths: &[i32]) -> Outcome {
        self.outcome(self.new_nested_arrays(self.universe.class(class), lengths))
    }

    fn load_flat_element(&self, array: Ref, index: u32) -> Outcome {
        let (array, elements) = (Object(array), self.class_of(Object(array)).elements());
        self.outcome(
            self.load_element(elements, array, array.element(index as usize, elements.stride)).map_err(Into::into),
        )
    }

    fn store_flat_element(&self, array: Ref, index: u32, value: Ref) {
        let (array, elements) = (Object(array), self.class_of(Object(array)).elements());
        let Content::Flat(class, _) = elements.content else { unreachable!("the array is flat") };
        self.store_flat(class, array.element(index as usize, elements.stride), Object(value));
    }

    fn try_copy_array(&self, from: Ref, from_index: i32, to: Ref, to_index: i32, length: i32) -> bool {
        self.try_copy(ArrayCopy { from: Object(from), from_index, to: Object(to), to_index, length })
    }

    fn record_trace(&self, exception: Ref, innermost: &[Position]) {
        // A full heap costs the exception its trace.
        let record = || self.without_collecting(|| self.fill_in_stack_trace(Object(exception), innermost));
        let _ = self.counted_in(innermost, record);
    }

    fn drain_remembered(&self) {
        self.heap.drain_remembered();
    }

    fn lock(&self, object: Ref) {
        self.lock_object(Object(object));
    }

    fn unlock(&self, object: Ref) {
        self.unlock_object(Object(object));
    }

    fn substitutable(&self, left: Ref, right: Ref) -> bool {
        self.have_same_state(Object(left), Object(right))
    }

    fn identity_hash(&self, object: Ref) -> i32 {
        self.hash_of(Object(object))
    }

    fn request(&self, task: Task) {
        self.requested(task);
    }

    fn invalidated(&self, task: &Task) {
        self.log_task(task, format_args!("invalidated"));
        self.drop_code(task);
    }

    fn deoptimized(&self, event: &Deoptimization) {
        self.report_deoptimization(event);
    }

    fn allocated(&self, object: Ref, allocator: Allocator) {
        self.count_compiled(Object(object), allocator);
    }
}

impl Vm {
    fn outcome(&self, result: Java<Object>) -> Outcome {
        result.map(Bits::to_bits).map_err(|throw| self.materialize(throw).0)
    }
}
