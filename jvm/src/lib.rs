//! A small JVM with value classes, which embeds the `exuvia` compiler as its second tier.
//!
//! It has one Java thread, and runs on a small class library of its own or on that of a JDK 28. It is no sandbox.
//!
//! ```
//! use exuvia_jvm::{Jvm, Options, Value};
//!
//! let jvm = Jvm::new(Options::default())?;
//! assert_eq!(jvm.call("java.lang.Integer", "bitCount", &[255])?, Value::Int(8));
//! # Ok::<(), exuvia_jvm::Error>(())
//! ```

mod classes;
mod classfile;
mod console;
mod dynamic;
mod entry;
mod exceptions;
mod explain;
mod heap;
mod interpreter;
mod jit;
mod launch;
mod library;
mod natives;
mod objects;
mod options;
mod source;
mod stats;
mod traces;
mod verifier;
mod vm;

use std::io;
use std::path::{Path, PathBuf};

pub use crate::console::Output;
pub use crate::explain::{AllocationSite, Detail, Line, Reason, explanation};
pub use crate::library::Library;
pub use crate::options::{Log, Mode, Options, Stress};
pub use crate::source::{Compiled, compile_source};
pub use crate::stats::Stats;
use crate::vm::Vm;

/// The release of Java whose class files and preview features this VM runs.
pub const JAVA_VERSION: &str = "28";

/// Why a call into the VM gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The VM could not start, or what was named cannot be run. This is a whole message for the user.
    #[error("{0}")]
    Launch(String),
    /// Java threw an exception, whose `toString` this is.
    #[error("{0}")]
    Exception(String),
    /// The program called `System.exit`, now or earlier.
    #[error("the program exited with status {0}")]
    Exited(i32),
    /// The compiler gave up, for this reason.
    #[error("the compiler bailed out: {0}")]
    Bailout(String),
}

impl Error {
    /// The error for a file that could not be written.
    pub fn unwritable(path: &Path, error: io::Error) -> Error {
        Error::Launch(format!("Could not write {}: {error}", path.display()))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::Launch(error.to_string())
    }
}

/// What a method returned.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Nothing.
    Void,
    /// An `int`, or a narrower type widened to it.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// Null.
    Null,
    /// An object, as its `toString` gives it.
    Object(String),
}

/// A virtual machine. Any number can live in a process, and each frees its memory when it is dropped.
///
/// Classes are named as `Class.getName` names them.
pub struct Jvm(Box<Vm>);

impl Jvm {
    /// Starts a VM.
    pub fn new(options: Options) -> Result<Jvm, Error> {
        if options.max_heap < Options::MIN_HEAP {
            return Err(Error::Launch(format!("Too small maximum heap: the least is {}m", Options::MIN_HEAP >> 20)));
        }
        if !Options::STACK_SIZES.contains(&options.stack_size) {
            let (least, most) = Options::STACK_SIZES.into_inner();
            return Err(Error::Launch(format!("The stack size must be from {}k to {}m", least >> 10, most >> 20)));
        }
        let jvm = Jvm(Box::new(Vm::new(options)?));
        jvm.enter(|vm| vm.boot().map_err(|throw| vm.uncaught(throw)))?;
        Ok(jvm)
    }

    /// Runs a program as `java` does, reporting an uncaught exception, and gives its exit status.
    pub fn run_main(&self, class: &str, arguments: &[String]) -> Result<i32, Error> {
        match self.enter(|vm| vm.run_main(class, arguments)) {
            Err(Error::Exited(status)) => Ok(status),
            outcome => outcome,
        }
    }

    /// Calls the static method of this name that takes as many integers, of any width.
    pub fn call(&self, class: &str, method: &str, arguments: &[i64]) -> Result<Value, Error> {
        self.enter(|vm| vm.call_static(class, method, arguments))
    }

    /// Compiles a method now, and installs its code. An overloaded name needs its descriptor, as in `max(II)I`.
    ///
    /// With [`Mode::Manual`] nothing else is compiled, and code that is invalidated is not replaced.
    pub fn compile(&self, class: &str, method: &str, options: exuvia::Options) -> Result<exuvia::Report, Error> {
        self.enter(|vm| {
            let method = vm.find_method(class, method, |method| method.info.code.is_some())?;
            vm.compile_now(method, options).map_err(Error::Bailout)
        })
    }

    /// What the VM has done so far.
    pub fn stats(&self) -> Stats {
        self.0.stats()
    }

    /// What `--report` writes of the run so far, if [`Options::report`] is set. Sources are looked for in these
    /// folders, and then near the class path.
    pub fn report(&self, title: &str, source_path: &[PathBuf]) -> Option<String> {
        self.0.census.as_ref().filter(|_| self.0.options.report).map(|census| self.0.page(census, title, source_path))
    }

    /// What the program has written since this was last called, if [`Options::capture_output`] is set.
    pub fn take_output(&self) -> Output {
        self.0.console.take()
    }

    fn enter<T>(&self, function: impl FnOnce(&Vm) -> Result<T, Error>) -> Result<T, Error> {
        let outcome = self.0.native_stack.run(|| {
            let outcome = function(&self.0);
            self.0.install_finished();
            outcome
        });
        self.0.console.flush();
        outcome.map_err(Error::Exited)?
    }
}

/// The `Main-Class` in a jar's manifest.
pub fn main_class_of(jar: &Path) -> Result<String, Error> {
    let unreadable = |error| Error::Launch(format!("Unable to read jarfile {}: {error}", jar.display()));
    let main = classfile::Jar::open(jar).and_then(|jar| jar.manifest_attribute("Main-Class")).map_err(unreadable)?;
    main.ok_or_else(|| Error::Launch(format!("no main manifest attribute, in {}", jar.display())))
}
