//! Frames of code that runs in Rust but must pass for compiled code: to the collector, in stack traces, and when it is
//! invalidated.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;
use std::sync::Arc;

use super::thread::Activation;
use super::{CodeBody, Thread};
use crate::host::Position;

pub struct GuestFrame<'a> {
    pub code: &'a Arc<CodeBody>,
    pub words: Box<[Cell<u64>]>,
    /// Which words are references.
    pub references: &'a [usize],
    /// The frames that make its call in progress, innermost first.
    pub trace: RefCell<Vec<Position>>,
    pub is_invalidated: Cell<bool>,
}

impl<'a> GuestFrame<'a> {
    pub fn new(code: &'a Arc<CodeBody>, words: usize, references: &'a [usize]) -> Self {
        let (trace, is_invalidated) = Default::default();
        GuestFrame { code, words: vec![Cell::new(0); words].into(), references, trace, is_invalidated }
    }
}

impl Thread {
    /// Makes a frame the innermost one of an activation while `run` runs.
    pub(crate) fn with_guest<T>(&self, outer: &Activation, frame: &GuestFrame, run: impl FnOnce() -> T) -> T {
        let (exit, deoptimized) = Default::default();
        let inner =
            Activation { runtime: outer.runtime, outer: self.activation.get(), guest: Some(frame), exit, deoptimized };
        self.activation.set(Some(NonNull::from(&inner).cast()));
        let result = run();
        self.activation.set(inner.outer);
        result
    }

    /// Notes that the code which the innermost guest has called is gone from the stack.
    pub(crate) fn resume_guest(&self) {
        // SAFETY: the guest's activation outlives its `run`.
        unsafe { self.activation.get().expect("a guest is running").as_ref() }.exit.take();
    }
}
