//! The native stack on which Java runs.
//!
//! It is the VM's own, so its size is known whichever thread calls in, and `System.exit` can leave it behind with
//! compiled frames on it, which nothing could unwind.

use std::cell::{Cell, RefCell};
use std::io;

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult, Yielder};

/// Below the limit there is room for the VM's own code, and for the compiler when it runs in the foreground.
pub const SLACK: usize = 16 << 20;

pub struct NativeStack {
    stack: RefCell<DefaultStack>,
    /// The way out, while something runs.
    exit: Cell<*const Yielder<(), i32>>,
    status: Cell<Option<i32>>,
}

impl NativeStack {
    pub fn new(bytes: usize) -> io::Result<NativeStack> {
        let stack = RefCell::new(DefaultStack::new(bytes + SLACK)?);
        Ok(NativeStack { stack, exit: Cell::new(std::ptr::null()), status: Cell::new(None) })
    }

    /// The lowest stack pointer at which a Java method may start.
    pub fn limit(&self) -> usize {
        self.stack.borrow().limit().get() + SLACK
    }

    /// Runs a function on this stack. Gives the exit status instead if the program halts, or did so earlier.
    pub fn run<T>(&self, function: impl FnOnce() -> T) -> Result<T, i32> {
        if let Some(status) = self.status.get() {
            return Err(status);
        }
        let body = |exit: &Yielder<(), i32>, ()| {
            self.exit.set(exit);
            function()
        };
        let mut stack = self.stack.borrow_mut();
        // SAFETY: the coroutine ends within this call, so what it borrows outlives it.
        let mut coroutine = unsafe { Coroutine::with_stack_unchecked(&mut *stack, body) };
        let outcome = coroutine.resume(());
        self.exit.set(std::ptr::null());
        match outcome {
            CoroutineResult::Return(value) => Ok(value),
            CoroutineResult::Yield(status) => {
                self.status.set(Some(status));
                // SAFETY: the abandoned frames only leak what they own, and no Java runs on this VM again.
                unsafe { coroutine.force_reset() };
                Err(status)
            }
        }
    }

    /// Abandons the function that is running.
    pub fn halt(&self, status: i32) -> ! {
        // SAFETY: the pointer is null except while `run` keeps its target alive.
        unsafe { self.exit.get().as_ref() }.expect("Java is running").suspend(status);
        unreachable!("a halted program is never resumed")
    }
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}
