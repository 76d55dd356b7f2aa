//! The functions behind [`Helper`]. Those on a slow path take two words and the stub's frame, which is null
//! when the evaluator calls them.

use super::{Runtime, Thread};
use crate::host::{ClassId, Ref};
use crate::nodes::Helper;
use crate::target::FrameLink;

pub fn helper_address(helper: Helper) -> usize {
    let function = match helper {
        Helper::Allocate => allocate as *const (),
        Helper::DrainRemembered => drain_remembered as _,
        Helper::Trace => trace as _,
        Helper::Lock => lock as _,
        Helper::Unlock => unlock as _,
        Helper::Substitutable => substitutable as _,
        Helper::IdentityHash => identity_hash as _,
        Helper::CanStore => can_store as _,
        Helper::StoreFlatElement => store_flat_element as _,
        Helper::TryCopyArray => try_copy_array as _,
        Helper::Safepoint => safepoint as _,
        Helper::Monitor => monitor as _,
    };
    function as usize
}

impl Thread {
    fn runtime(&self) -> &dyn Runtime {
        // SAFETY: only compiled code calls helpers, and its activation outlives the call.
        unsafe { self.activation.get().expect("compiled code is running").as_ref().runtime }
    }
}

unsafe extern "C" fn allocate(thread: *const (), class: u32, length: u32, frame: *mut FrameLink) -> Ref {
    // SAFETY: these come from the stub.
    let (thread, activation) = unsafe { Thread::called(thread, frame) };
    let (class, info) = (ClassId(class), thread.linker.host.class(ClassId(class)));
    let object = match info.array() {
        Some(_) => activation.runtime.new_array(class, length),
        None => activation.runtime.refill(info.size as usize, false).then(|| thread.bump(class, info.size as usize)),
    };
    if let Some(object) = object.filter(|_| thread.counts_allocations.get() && !frame.is_null()) {
        // SAFETY: as above.
        thread.count_in_code(activation.runtime, unsafe { (*frame).return_address }, object);
    }
    object.unwrap_or(0)
}

unsafe extern "C" fn safepoint(thread: *const (), _: u64, _: u64, frame: *mut FrameLink) {
    // SAFETY: these come from the stub.
    unsafe { Thread::called(thread, frame) }.1.runtime.safepoint();
}

unsafe extern "C" fn monitor(thread: *const (), object: Ref, _: u64, frame: *mut FrameLink) {
    // SAFETY: these come from the stub.
    unsafe { Thread::called(thread, frame) }.1.runtime.lock(object);
}

unsafe extern "C" fn trace(thread: *const (), exception: Ref, index: u32, frame: *mut FrameLink) {
    // SAFETY: these come from the stub.
    let ((thread, activation), address) = unsafe { (Thread::called(thread, frame), (*frame).return_address) };
    let code = thread.code_at(address).expect("running code");
    activation.runtime.record_trace(exception, &code.metadata.traces[index as usize]);
}

extern "C" fn drain_remembered(thread: &Thread) {
    thread.runtime().drain_remembered();
}

extern "C" fn lock(thread: &Thread, object: Ref) {
    thread.runtime().lock(object);
}

extern "C" fn unlock(thread: &Thread, object: Ref) {
    thread.runtime().unlock(object);
}

extern "C" fn substitutable(thread: &Thread, left: Ref, right: Ref) -> u32 {
    (left == right || thread.runtime().substitutable(left, right)).into()
}

extern "C" fn identity_hash(thread: &Thread, object: Ref) -> i32 {
    if object == 0 { 0 } else { thread.runtime().identity_hash(object) }
}

extern "C" fn can_store(thread: &Thread, array: u32, class: u32) -> u32 {
    thread.linker.can_store(ClassId(array), ClassId(class)).into()
}

extern "C" fn store_flat_element(thread: &Thread, array: Ref, index: u32, value: Ref) {
    thread.runtime().store_flat_element(array, index, value);
}

extern "C" fn try_copy_array(thread: &Thread, from: Ref, from_index: i32, to: Ref, to_index: i32, length: i32) -> u32 {
    (from != 0 && to != 0 && thread.runtime().try_copy_array(from, from_index, to, to_index, length)).into()
}
