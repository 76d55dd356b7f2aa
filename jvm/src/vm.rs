//! The state of one VM's Java thread. Each part of the VM adds its own methods to it.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use exuvia::{Jit, Thread};

use crate::Error;
use crate::classes::{ClassRef, Loader, StrictStatics, Universe};
use crate::classfile::ClassPath;
use crate::classfile::descriptor::PRIMITIVES;
use crate::console::Console;
use crate::entry::NativeStack;
use crate::exceptions::{Java, Throw};
use crate::explain::Census;
use crate::heap::{self, Address, Globals, Heap, Nursery, Object, Visitor};
use crate::interpreter::Interpreter;
use crate::jit::{GraphFile, PerfMap, Tiering};
use crate::library::LibraryFiles;
use crate::natives::ZipStreams;
use crate::options::Options;

/// The sizes of the two stacks, as multiples of `-Xss`. A call from compiled to interpreted code is costly natively.
const INTERPRETER_STACK_SCALE: usize = 2;
const NATIVE_STACK_SCALE: usize = 8;

pub struct Vm {
    /// First, so that the compiler's thread has stopped before the heap is dropped.
    pub tiering: Tiering,
    pub interpreter: Interpreter,
    pub heap: Heap,
    pub loader: Loader,
    pub strict_statics: StrictStatics,
    pub console: Console,
    pub zip_streams: ZipStreams,
    pub native_stack: NativeStack,
    pub options: Options,
    /// Present if allocations are explained.
    pub census: Option<Census>,
    pub graph_file: Option<GraphFile>,
    pub perf_map: Option<PerfMap>,
    /// One entry for each lock that did not fit its object's header.
    pub excess_locks: RefCell<Vec<Object>>,
    pub hashes: RefCell<fastrand::Rng>,
    /// Whether allocation may go past the heap's limit.
    pub uses_reserve: Cell<bool>,
    known: OnceCell<Known>,
    pub universe: Arc<Universe>,
}

/// The classes and global slots that the VM itself uses.
pub struct Known {
    pub string: ClassRef,
    pub class: ClassRef,
    pub booleans: ClassRef,
    pub bytes: ClassRef,
    pub longs: ClassRef,
    /// In the order of [`PRIMITIVES`], and then `void`.
    pub primitive_mirrors: [Address; PRIMITIVES.len() + 1],
    /// Thrown again when not even the reserve has room for another.
    pub last_out_of_memory: Address,
}

impl Vm {
    /// Maps the VM's memory. Nothing works until [`Vm::boot`] has run.
    pub fn new(mut options: Options) -> Result<Vm, Error> {
        options.explain |= options.report;
        let (nursery, globals) = (Nursery::new(options.max_heap)?, Arc::new(Globals::new()?));
        let universe = Arc::new(Universe::new(heap::layout(&nursery, &globals), globals.clone()));
        let jit = if options.perf_map { Jit::for_perf(universe.clone()) } else { Jit::new(universe.clone()) }?;
        options.code_cache.inspect(|&bytes| jit.limit_code_cache(bytes));
        let thread = Thread::new(jit.clone());
        thread.stress(options.stress.seed);
        if options.explain {
            thread.count_allocations();
        }
        let native_stack = NativeStack::new(options.stack_size * NATIVE_STACK_SCALE)?;
        thread.stack_limit.set(native_stack.limit());
        Ok(Vm {
            tiering: Tiering::new(jit, &options),
            interpreter: Interpreter::new(options.stack_size * INTERPRETER_STACK_SCALE)?,
            heap: Heap::new(&options, nursery, globals, thread)?,
            loader: Loader::new(LibraryFiles::open(&options.library)?, ClassPath::open(&options.class_path)?),
            strict_statics: StrictStatics::default(),
            console: Console::new(options.capture_output),
            zip_streams: ZipStreams::default(),
            native_stack,
            census: options.explain.then(Census::new),
            graph_file: options.graphs.as_deref().map(GraphFile::create).transpose()?,
            perf_map: options.perf_map.then(PerfMap::create).transpose()?,
            options,
            excess_locks: RefCell::default(),
            hashes: RefCell::new(fastrand::Rng::with_seed(0)),
            uses_reserve: Cell::new(false),
            known: OnceCell::new(),
            universe,
        })
    }

    pub fn boot(&self) -> Java<()> {
        // The compiler can link `newarray` only if its class exists.
        PRIMITIVES.iter().try_for_each(|primitive| self.load(&format!("[{}", primitive.descriptor)).map(drop))?;
        let new_slot = || self.universe.globals.lock().add_reference(Object::NULL);
        let known = Known {
            string: self.load("java/lang/String")?,
            class: self.load("java/lang/Class")?,
            booleans: self.load("[Z")?,
            bytes: self.load("[B")?,
            longs: self.load("[J")?,
            primitive_mirrors: std::array::from_fn(|_| new_slot()),
            last_out_of_memory: new_slot(),
        };
        let known = self.known.get_or_init(|| known);
        self.initialize(known.string)?;
        self.initialize(known.class)?;
        self.tell_jdk("start", "()V", &[]).map(drop)
    }

    /// Calls a method of the support class that starts and ends a program on a JDK. Gives false on the core.
    pub fn tell_jdk(&self, name: &str, descriptor: &str, arguments: &[u64]) -> Java<bool> {
        if self.loader.library.jdk().is_none() {
            return Ok(false);
        }
        let method = self.load("java/lang/Lifecycle")?.declared_method(name, descriptor).expect("the method exists");
        self.invoke(method, arguments).map(|_| true).map_err(Throw::Object)
    }

    #[inline(always)]
    pub fn known(&self) -> &Known {
        self.known.get().expect("the VM has booted")
    }

    #[inline(always)]
    pub fn thread(&self) -> &Thread {
        &self.heap.thread
    }

    /// The roots that the heap does not know itself.
    pub fn visit_roots(&self, visit: Visitor) {
        self.interpreter.visit_roots(visit);
        self.excess_locks.borrow_mut().iter_mut().for_each(visit);
    }
}
