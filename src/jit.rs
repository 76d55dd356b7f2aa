//! The compiler, as a VM holds it.

use std::sync::Arc;

use crate::host::{Frame, Host};
use crate::ir::{Function, Phase};
use crate::pipeline::Compilation;
use crate::runtime::{Linker, slots};
use crate::{Bailout, Compiled, LoopEntry, Options, Task, TaskEntry, Thread};

/// The compiler and its code cache, shared by the Java thread and the compiler threads.
pub struct Jit {
    linker: Arc<Linker>,
    phases: Vec<Arc<dyn Phase>>,
}

impl Jit {
    /// Makes a compiler for a host. Fails if the code cache cannot be mapped.
    pub fn new(host: Arc<dyn Host>) -> std::io::Result<Arc<Jit>> {
        Jit::with_phases(host, Vec::new())
    }

    /// The same with phases of the client's own. Those that follow one phase run in this order.
    pub fn with_phases(host: Arc<dyn Host>, phases: Vec<Arc<dyn Phase>>) -> std::io::Result<Arc<Jit>> {
        Ok(Arc::new(Jit { linker: Arc::new(Linker::new(host)?), phases }))
    }

    /// Keeps the code cache within this many bytes, if that is less than its 256 MB. Call it before compiling.
    pub fn limit_code_cache(&self, bytes: usize) {
        self.linker.memory.truncate(bytes);
    }

    /// Compiles bytecode, on any thread.
    pub fn compile(&self, task: Task, options: Options) -> Result<Compiled, Bailout> {
        Compilation::new(&self.linker, &self.phases, task, options)?.of_bytecode()
    }

    /// Compiles a graph, on any thread. The entry is [`TaskEntry::Method`], or one that the runtime has requested.
    pub fn compile_function(
        &self,
        function: &Function,
        entry: TaskEntry,
        options: Options,
    ) -> Result<Compiled, Bailout> {
        let (task, options) = (Task { method: function.method(), entry }, Options { stress: false, ..options });
        Compilation::new(&self.linker, &self.phases, task, options)?.of_function(function)
    }

    /// Makes a compiler whose code Linux's `perf` can name. The host lists each
    /// [`Report::code_address`](crate::Report::code_address) in `/tmp/perf-PID.map`.
    pub fn for_perf(host: Arc<dyn Host>) -> std::io::Result<Arc<Jit>> {
        let jit = Jit::new(host)?;
        // SAFETY: nothing else has it yet.
        unsafe { jit.linker.memory.make_anonymous() }.map(|()| jit)
    }

    /// The task that compiles the loop at whose header the frame stands.
    ///
    /// # Safety
    /// The frame's live references are null or objects of the host's heap.
    pub unsafe fn loop_task(&self, frame: &Frame) -> Task {
        let host = self.linker.host.bytecode().expect("only a host of bytecode has tasks");
        let entry = LoopEntry::observe(host, frame, |object| slots::class_of(host, object));
        Task { method: frame.method, entry: TaskEntry::Loop(entry) }
    }
}

impl Thread {
    /// Makes the one Java thread of a compiler.
    pub fn new(jit: Arc<Jit>) -> Box<Thread> {
        Thread::with_linker(jit.linker.clone())
    }
}
