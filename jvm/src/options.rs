//! How a VM is set up.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::Library;

/// The settings of a VM. The defaults are those of the command with `--core`.
#[derive(Clone, Debug)]
pub struct Options {
    /// The class library.
    pub library: Library,
    /// The folders and jars that hold the application's classes.
    pub class_path: Vec<PathBuf>,
    /// System properties, which add to and override the VM's own.
    pub properties: BTreeMap<String, String>,
    /// Where `assert` statements run in the application's classes. A key is a class, a package and those below it as
    /// in `com.example...`, the unnamed package as `...`, or empty for all. The narrowest that applies decides.
    pub assertions: BTreeMap<String, bool>,
    /// The most bytes that the heap may hold.
    pub max_heap: usize,
    /// Scales the stacks as `-Xss` does: at least as many calls fit as in a HotSpot stack of this many bytes.
    pub stack_size: usize,
    /// When methods are compiled.
    pub mode: Mode,
    /// How many calls make a method hot, if not the usual number. Loops grow hot in proportion.
    pub compile_threshold: Option<u16>,
    /// The most bytes of machine code, if fewer than the compiler's own limit.
    pub code_cache: Option<usize>,
    /// How they are compiled.
    pub compiler: exuvia::Options,
    /// The methods, as `Class.method`, whose graphs and machine code go to standard error.
    pub dump: Vec<String>,
    /// Counts each object, for [`Stats::allocation_sites`](crate::Stats::allocation_sites). That slows allocation
    /// down, but the machine code is the same.
    pub explain: bool,
    /// Does that, and keeps the graphs of compilations for [`Jvm::report`](crate::Jvm::report).
    pub report: bool,
    /// A `.dot` or `.bgv` file for the graphs of the methods to [`dump`](Self::dump), or else of all.
    pub graphs: Option<PathBuf>,
    /// Names compiled code for `perf`, in `/tmp/perf-PID.map`.
    pub perf_map: bool,
    /// Which events go to standard error.
    pub log: Log,
    /// Which rare events are made common.
    pub stress: Stress,
    /// Keeps what the program writes for [`Jvm::take_output`](crate::Jvm::take_output).
    pub capture_output: bool,
}

impl Options {
    /// The least [`max_heap`](Self::max_heap).
    pub const MIN_HEAP: usize = 2 << 20;
    /// The least and greatest [`stack_size`](Self::stack_size).
    pub const STACK_SIZES: std::ops::RangeInclusive<usize> = 64 << 10..=1 << 30;
}

impl Default for Options {
    fn default() -> Self {
        let system = rustix::system::sysinfo();
        Options {
            library: Library::Core,
            class_path: vec![".".into()],
            properties: BTreeMap::new(),
            assertions: BTreeMap::new(),
            max_heap: system.totalram as usize * system.mem_unit as usize / 4,
            stack_size: 1 << 20,
            mode: Mode::default(),
            compile_threshold: None,
            code_cache: None,
            compiler: exuvia::Options::default(),
            dump: Vec::new(),
            explain: false,
            report: false,
            graphs: None,
            perf_map: false,
            log: Log::default(),
            stress: Stress::default(),
            capture_output: false,
        }
    }
}

/// When methods are compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// When they are hot, on another thread.
    #[default]
    Background,
    /// When they are hot, while the program waits.
    Batch,
    /// At their first call.
    Eager,
    /// Only when [`Jvm::compile`](crate::Jvm::compile) asks.
    Manual,
}

/// Which events go to standard error, a line each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Log {
    /// Compilations, bailouts and invalidations.
    pub compile: bool,
    /// What became of each call in a compilation.
    pub inline: bool,
    /// Deoptimizations.
    pub deopt: bool,
    /// Classes that are loaded.
    pub class: bool,
    /// Collections.
    pub gc: bool,
}

/// Which rare events are made common. Each turns on the compiler's verifiers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stress {
    /// Collects at many allocations, and poisons the memory that is freed.
    pub gc: bool,
    /// Enters every loop in compiled code after a few trips.
    pub osr: bool,
    /// Deoptimizes at many guards, allocations and calls, and keeps the code.
    pub deopt: bool,
    /// Decides which allocations collect, and where code deoptimizes.
    pub seed: u64,
}

impl Stress {
    /// Whether any event is made common.
    pub fn is_on(self) -> bool {
        self.gc || self.deopt || self.osr
    }
}
