//! The outline of the compiler's public interface. Until the compiler is behind it, every compilation bails out.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use crate::host::{ClassId, Frame, Host, MethodId, Outcome, Position, Ref, Runtime};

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
    /// At the start of the method, by [`Thread::call`] and by other compiled code.
    Method,
    /// At the start of the method, by compiled callers that use another convention. The host only installs it.
    Alternate(EntryId),
    /// At a loop header, by [`Thread::enter_loop`]. [`Jit::loop_task`] makes it.
    Loop(LoopEntry),
}

/// A method together with one calling convention.
#[derive(Clone, Copy, Debug)]
pub struct EntryId;

/// The loop that a task enters.
#[derive(Clone, Debug)]
pub struct LoopEntry {
    /// The offset of the loop header.
    pub bci: u32,
}

/// How to compile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Skips partial escape analysis.
    pub economy: bool,
    /// Checks the graph after each phase, and Cranelift's input.
    pub verify: bool,
    /// Fills [`Report::dumps`].
    pub dump: bool,
}

/// Why a method stays interpreted.
#[derive(Clone, Debug, thiserror::Error)]
#[error("no compiler")]
pub struct Bailout;

/// What a compilation did.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The bytes of bytecode that were parsed, inlined methods included.
    pub bytecodes: usize,
    /// The bytes of machine code.
    pub code_size: usize,
    /// The phases, in order.
    pub phases: Vec<PhaseReport>,
    /// What became of each call.
    pub inlining: Vec<Inlining>,
    /// The graph after each phase and last the machine code, each under its name.
    pub dumps: Vec<(&'static str, String)>,
}

/// What a phase cost.
#[derive(Clone, Debug)]
pub struct PhaseReport {
    /// Its name. A phase may run more than once.
    pub name: &'static str,
    /// How long it took.
    pub time: Duration,
}

/// What became of a call.
#[derive(Clone, Debug)]
pub struct Inlining {
    /// The call.
    pub site: Position,
    /// The method that it runs.
    pub callee: MethodId,
    /// How many inlined calls enclose it.
    pub depth: usize,
    /// Why it was not inlined, if it was not.
    pub refusal: Option<&'static str>,
}

/// A compiled frame's return to the interpreter.
#[derive(Clone, Debug)]
pub struct Deoptimization {
    /// The method that was compiled.
    pub method: MethodId,
    /// The instruction that caused it, in that method or an inlined one.
    pub position: Position,
    /// What happened there.
    pub reason: &'static str,
}

/// Machine code that is not installed yet.
pub struct Compiled {
    /// What it was compiled for.
    pub task: Task,
    /// What the compilation did.
    pub report: Report,
}

/// Installed code. A clone is cheap, and keeps the code's memory alive.
#[derive(Clone)]
pub struct Code;

/// The compiler and its code cache, shared by the Java thread and the compiler threads.
pub struct Jit;

impl Jit {
    /// Makes a compiler for a host. Fails if the code cache cannot be mapped.
    pub fn new(_host: Arc<dyn Host>) -> std::io::Result<Arc<Jit>> {
        Ok(Arc::new(Jit))
    }

    /// Compiles, on any thread.
    pub fn compile(&self, _task: Task, _options: Options) -> Result<Compiled, Bailout> {
        Err(Bailout)
    }

    /// The task that compiles the loop at whose header the frame stands.
    pub fn loop_task(&self, frame: &Frame) -> Task {
        Task { method: frame.method, entry: TaskEntry::Loop(LoopEntry { bci: frame.bci }) }
    }
}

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
#[derive(Default)]
#[repr(C)]
pub struct Thread {
    /// Zeroed young memory, from which compiled code and the host both allocate.
    pub allocation: Buffer,
    /// The addresses of slots outside the young range that were given a young reference. It always has room for one
    /// more: whoever fills it calls [`Runtime::drain_remembered`].
    pub remembered: Buffer,
    /// Compiled code throws `StackOverflowError` when the stack pointer is below this.
    pub stack_limit: Cell<usize>,
}

impl Thread {
    /// Makes the one Java thread of a compiler.
    pub fn new(_jit: Arc<Jit>) -> Box<Thread> {
        Box::default()
    }

    /// Tells the compiler of a new class, before it has an instance. This may invalidate running code.
    pub fn class_defined(&self, _runtime: &dyn Runtime, _class: ClassId) {}

    /// Tells the compiler that a class's initializer threw.
    pub fn initialization_failed(&self, _runtime: &dyn Runtime, _class: ClassId) {}

    /// Makes code callable, unless something that it assumes has changed since it was compiled.
    pub fn install(&self, _compiled: Compiled) -> Option<Code> {
        None
    }

    /// Runs the code of a [`TaskEntry::Method`] task, with one argument per local slot.
    ///
    /// # Safety
    /// The arguments fit the method's signature, and the runtime's heap is as its [`Host`] describes it.
    pub unsafe fn call(&self, _runtime: &dyn Runtime, _code: &Code, _arguments: &[u64]) -> Outcome {
        unreachable!("no code is ever installed")
    }

    /// Continues a frame in the code of a [`TaskEntry::Loop`] task. The frame's slots and locks pass to that code.
    ///
    /// # Safety
    /// The frame stands at that loop's header, and the runtime's heap is as its [`Host`] describes it.
    pub unsafe fn enter_loop(&self, _runtime: &dyn Runtime, _code: &Code, _frame: &Frame) -> LoopExit {
        unreachable!("no code is ever installed")
    }

    /// Shows the collector each reference that compiled code holds. Some may be null.
    pub fn visit_roots(&self, _visit: &mut dyn FnMut(&mut Ref)) {}

    /// The Java frames of each [`call`](Self::call) or [`enter_loop`](Self::enter_loop) in progress. Both the
    /// activations and their frames, inlined ones included, come innermost first. An activation may have none.
    pub fn activations(&self) -> Vec<Vec<Position>> {
        Vec::new()
    }
}
