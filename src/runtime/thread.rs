//! The Java thread: how it enters compiled code, and how code is installed and invalidated under it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::objects::Words;
use super::stress::Stress;
use super::{Code, CodeBody, Compiled, GuestFrame, Linker, Runtime, frames};
use crate::OverlapError;
use crate::TaskEntry;
use crate::host::{ClassId, Frame, NULL_READ_LIMIT, Outcome, Ref};
use crate::scalarize::OVERFLOW_WORDS;
use crate::speculation::Assumption;
use crate::target::{self, FrameLink, Registers};

/// Memory that is filled from `next` up to `end`.
#[derive(Debug, Default)]
#[repr(C)]
pub struct Buffer {
    /// The first free byte.
    pub next: Cell<usize>,
    /// The end of the memory.
    pub end: Cell<usize>,
}

/// How code that was entered at a loop ended.
#[derive(Debug)]
pub enum LoopExit {
    /// It finished the method and released the frame's locks.
    Finished(Outcome),
    /// It gave up. The outermost frame replaces the one that entered; see [`Runtime::resume`].
    Deoptimized(Vec<Frame>, Option<Ref>),
}

/// The Java thread, as compiled code knows it.
#[repr(C)]
pub struct Thread {
    /// What a read through null finds. It comes first, so that its address is the thread's.
    zeroes: [u8; NULL_READ_LIMIT as usize],
    slow_result: Cell<u64>,
    /// The slow path of [`target::invalidated_return`].
    original_return_address: usize,
    slow_request: [Cell<u64>; 3],
    /// Zeroed young memory, from which compiled code and the host both allocate.
    pub allocation: Buffer,
    /// The addresses of slots outside the young range that were given a young reference. It always has room for one
    /// more: whoever fills it calls [`Runtime::drain_remembered`].
    pub remembered: Buffer,
    /// Compiled code throws `StackOverflowError` when the stack pointer is below this.
    pub stack_limit: Cell<usize>,
    /// Another thread sets this to anything but 0 to have [`Runtime::safepoint`] called. Only code for a host with
    /// [`Threads`](crate::host::Threads) looks.
    pub stop_request: AtomicUsize,
    /// The exception that a call's status announces.
    pub(crate) exception: Cell<Ref>,
    pub(super) overflow: [Cell<u64>; OVERFLOW_WORDS],
    pub(super) stress: Stress,
    pub(super) counts_allocations: Cell<bool>,
    pub(crate) linker: Arc<Linker>,
    pub(super) activation: Cell<Option<NonNull<Activation<'static>>>>,
    /// All code that may have a frame, by address.
    pub(super) code: RefCell<BTreeMap<usize, Arc<CodeBody>>>,
    /// The addresses of that which is not entered any more.
    retired: RefCell<Vec<usize>>,
    /// The return addresses that were replaced, each with the frame that holds it, innermost last.
    pub(super) patched: RefCell<Vec<(*mut FrameLink, usize)>>,
    /// Words from which objects are about to be made.
    pub(super) rooted: RefCell<Words>,
}

/// Where compiled code finds the thread's fields.
pub mod offsets {
    use std::mem::offset_of;

    use super::Thread;

    pub const ALLOCATION_NEXT: usize = offset_of!(Thread, allocation.next);
    pub const ALLOCATION_END: usize = offset_of!(Thread, allocation.end);
    pub const REMEMBERED_NEXT: usize = offset_of!(Thread, remembered.next);
    pub const REMEMBERED_END: usize = offset_of!(Thread, remembered.end);
    pub const STACK_LIMIT: usize = offset_of!(Thread, stack_limit);
    pub const STOP_REQUEST: usize = offset_of!(Thread, stop_request);
    pub const EXCEPTION: usize = offset_of!(Thread, exception);
    pub const OVERFLOW: usize = offset_of!(Thread, overflow);
    pub const STRESS_COUNTDOWN: usize = offset_of!(Thread, stress.countdown);

    const _: () = assert!(offset_of!(Thread, slow_result) == crate::target::SLOW_RESULT_OFFSET);
    const _: () = assert!(offset_of!(Thread, slow_request) == crate::target::SLOW_REQUEST_OFFSET);
}

/// One entry into compiled code, and the compiled frames that it has led to.
pub struct Activation<'a> {
    pub runtime: &'a dyn Runtime,
    pub outer: Option<NonNull<Activation<'static>>>,
    /// If it has one, it only goes on with the outer activation, and its compiled frames are those that the guest calls.
    pub guest: Option<&'a GuestFrame<'a>>,
    /// The frame of the stub through which its code last called the runtime.
    pub exit: Cell<*mut FrameLink>,
    /// What its loop code has left for the interpreter.
    pub deoptimized: Cell<Option<LoopExit>>,
}

/// Retired code is freed once there is this much of it.
const SWEEP_THRESHOLD: usize = 32;

impl Thread {
    pub(crate) fn with_linker(linker: Arc<Linker>) -> Box<Thread> {
        Box::new(Thread {
            zeroes: [0; _],
            slow_request: Default::default(),
            slow_result: Cell::default(),
            original_return_address: frames::original_return_address as *const () as usize,
            allocation: Buffer::default(),
            remembered: Buffer::default(),
            stack_limit: Cell::default(),
            stop_request: AtomicUsize::default(),
            exception: Cell::default(),
            overflow: [const { Cell::new(0) }; _],
            stress: Stress::default(),
            counts_allocations: Cell::default(),
            linker,
            activation: Cell::default(),
            code: RefCell::default(),
            retired: RefCell::default(),
            patched: RefCell::default(),
            rooted: RefCell::default(),
        })
    }

    /// Tells the compiler of a new class, before it has an instance or any code uses it. This may invalidate running
    /// code. Fails if fields overlap that may not.
    pub fn class_defined(&self, runtime: &dyn Runtime, class: ClassId) -> Result<(), OverlapError> {
        self.linker.define(class)?;
        self.invalidate(runtime, |assumption| !assumption.admits(&*self.linker.host, class));
        Ok(())
    }

    /// Tells the compiler that a class's initializer threw.
    pub fn initialization_failed(&self, runtime: &dyn Runtime, class: ClassId) {
        self.invalidate(runtime, |assumption| assumption == Assumption::Initializes(class));
    }

    fn invalidate(&self, runtime: &dyn Runtime, is_broken: impl Fn(Assumption) -> bool) {
        let depends = |code: &&Arc<CodeBody>| code.assumptions.iter().copied().any(&is_broken);
        let broken: Vec<_> = self.code.borrow().values().filter(depends).cloned().collect();
        if !broken.is_empty() {
            self.patch_frames(&broken);
            broken.iter().for_each(|code| self.retire(runtime, code));
        }
    }

    /// Stops code from being entered. Its frames run on.
    pub(super) fn retire(&self, runtime: &dyn Runtime, code: &CodeBody) {
        let address = code.block.address();
        if self.retired.borrow().contains(&address) {
            return;
        }
        self.retired.borrow_mut().push(address);
        if let Some(entry) = code.entry.as_ref().filter(|entry| entry.leads_to(address)) {
            entry.redirect(None);
        }
        runtime.invalidated(&code.task);
    }

    /// Makes code callable, unless something that it assumes has changed since it was compiled.
    pub fn install(&self, compiled: Compiled) -> Option<Code> {
        let (code, linker) = (Arc::new(compiled.body), &self.linker);
        let holds = code.assumptions.iter().all(|&assumption| linker.hierarchy.holds(&*linker.host, assumption));
        if let Some(entry) = code.entry.as_ref().filter(|entry| holds || !entry.is_compiled()) {
            entry.redirect(holds.then(|| code.block.address()));
        }
        self.sweep();
        holds.then(|| {
            self.code.borrow_mut().insert(code.block.address(), code.clone());
            Code(code)
        })
    }

    /// Frees the retired code that has no frame, and that the host has let go of.
    fn sweep(&self) {
        if self.retired.borrow().len() >= SWEEP_THRESHOLD {
            let running = self.running_code();
            let mut code = self.code.borrow_mut();
            self.retired.borrow_mut().retain(|address| {
                running.contains(address) || Arc::strong_count(&code[address]) > 1 || code.remove(address).is_none()
            });
        }
    }

    /// Runs the code of a [`TaskEntry::Method`] task, with one argument per local slot.
    ///
    /// # Safety
    /// The arguments fit the method's signature, and the runtime's heap is as its [`Host`](crate::host::Host)
    /// describes it.
    pub unsafe fn call(&self, runtime: &dyn Runtime, code: &Code, arguments: &[u64]) -> Outcome {
        let mut slots = arguments.iter();
        let arguments = code.0.convention.parameters.kinds().map(|kind| {
            let first = slots.as_slice()[0];
            slots.nth(self.linker.host.slots(kind) - 1);
            first
        });
        // SAFETY: passed on from the caller.
        match unsafe { self.enter(runtime, &code.0, arguments) } {
            LoopExit::Finished(outcome) => outcome,
            LoopExit::Deoptimized(..) => unreachable!("a method's code finishes its frames itself"),
        }
    }

    /// Continues a frame in the code of a [`TaskEntry::Loop`] task. The frame's slots and locks pass to that code.
    ///
    /// # Safety
    /// The frame stands at that loop's header, and the runtime's heap is as its [`Host`](crate::host::Host)
    /// describes it.
    pub unsafe fn enter_loop(&self, runtime: &dyn Runtime, code: &Code, frame: &Frame) -> LoopExit {
        let TaskEntry::Loop(entry) = &code.0.task.entry else { panic!("this code does not start at a loop") };
        // SAFETY: passed on from the caller.
        unsafe { self.enter(runtime, &code.0, entry.arguments(frame)) }
    }

    unsafe fn enter(&self, runtime: &dyn Runtime, code: &CodeBody, arguments: impl Iterator<Item = u64>) -> LoopExit {
        let (address, convention) = (code.block.address(), &*code.convention);
        let mut registers = Registers::default();
        self.send(&convention.parameters, arguments, &mut registers);
        let activation = Activation {
            runtime,
            outer: self.activation.get(),
            guest: None,
            exit: Cell::default(),
            deoptimized: Cell::default(),
        };
        self.activation.set(Some(NonNull::from(&activation).cast()));
        // SAFETY: the code is installed on this thread, and the registers follow its convention.
        unsafe { target::enter(std::ptr::from_ref(self).cast(), address, &raw mut registers) };
        self.activation.set(activation.outer);
        activation.deoptimized.take().unwrap_or_else(|| LoopExit::Finished(self.outcome(runtime, code, &registers)))
    }

    /// The thread and the activation whose code has called the runtime through the stub with this frame.
    ///
    /// # Safety
    /// Only a stub's handler calls this, with what the stub gave it, and uses the result until it returns.
    pub(crate) unsafe fn called<'a>(thread: *const (), frame: *mut FrameLink) -> (&'a Thread, &'a Activation<'a>) {
        // SAFETY: compiled code runs only inside `enter`, which keeps both alive.
        let (thread, activation) = unsafe {
            let thread = &*thread.cast::<Thread>();
            (thread, thread.activation.get().expect("compiled code is running").cast::<Activation>().as_ref())
        };
        activation.exit.set(frame);
        (thread, activation)
    }
}
