//! The compiler, as a VM holds it.

use std::sync::Arc;

use crate::host::{Frame, Host};
use crate::runtime::{Linker, class_of};
use crate::{Bailout, Compiled, LoopEntry, Options, Task, TaskEntry, Thread, pipeline};

/// The compiler and its code cache, shared by the Java thread and the compiler threads.
pub struct Jit {
    linker: Arc<Linker>,
}

impl Jit {
    /// Makes a compiler for a host. Fails if the code cache cannot be mapped.
    pub fn new(host: Arc<dyn Host>) -> std::io::Result<Arc<Jit>> {
        Ok(Arc::new(Jit { linker: Arc::new(Linker::new(host)?) }))
    }

    /// Keeps the code cache within this many bytes, if that is less than its 256 MB. Call it before compiling.
    pub fn limit_code_cache(&self, bytes: usize) {
        self.linker.memory.truncate(bytes);
    }

    /// Compiles, on any thread.
    pub fn compile(&self, task: Task, options: Options) -> Result<Compiled, Bailout> {
        pipeline::compile(&self.linker, task, options)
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
        // SAFETY: passed on from the caller.
        let entry = LoopEntry::observe(host, frame, |object| unsafe { class_of(host, object) });
        Task { method: frame.method, entry: TaskEntry::Loop(entry) }
    }
}

impl Thread {
    /// Makes the one Java thread of a compiler.
    pub fn new(jit: Arc<Jit>) -> Box<Thread> {
        Thread::with_linker(jit.linker.clone())
    }
}
