//! A compiled module.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use super::data::Slots;
use super::exports::Export;
use super::heap::Heap;
use super::tables::Tables;
use super::{Data, Import, Module};
use crate::host::{Host, Kind, MethodId, Outcome, Position, Ref, StaticField};
use crate::ir::{Error, Function, fail};
use crate::runtime::Runtime;
use crate::runtime::slots;
use crate::{Bailout, Code, Deoptimization, Jit, Options, Report, TaskEntry, Thread, target};

/// What is left of the stack when compiled code throws `StackOverflow`: room for a frame and for the runtime.
const STACK_SLACK: usize = 256 << 10;

/// How a call ended without a result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Trap {
    /// It threw this object.
    #[error("an exception was not caught")]
    Threw(Data),
    /// A guard failed. These are the frames that an interpreter would have gone on with, outermost first, each with
    /// its locals and then its stack.
    #[error("a guard failed")]
    Deoptimized(Vec<(Position, Vec<Data>)>),
    /// The call, an import or the graph broke a rule.
    #[error(transparent)]
    Invalid(#[from] Error),
}

/// The code and the heap of a [`Module`]. It stays on the thread that made it, and runs on that thread's own stack.
pub struct Instance {
    pub(super) machine: Box<Machine>,
    reports: BTreeMap<MethodId, Report>,
}

/// Exports point to it, so it does not move.
pub(super) struct Machine {
    pub tables: Arc<Tables>,
    pub heap: Heap,
    pub jit: Arc<Jit>,
    pub thread: Box<Thread>,
    pub options: Options,
    pub functions: BTreeMap<MethodId, Function>,
    pub imports: BTreeMap<MethodId, Option<Import>>,
    pub code: Vec<Option<Code>>,
    pub exports: RefCell<BTreeMap<MethodId, Box<Export>>>,
    /// What has gone wrong beyond an exception. The call ends with it, whatever catches the stand-in that is thrown.
    pub failure: RefCell<Option<Trap>>,
    pub export_trap: RefCell<Option<Trap>>,
    /// The deoptimization that is under way.
    pub deoptimization: Cell<Option<Deoptimization>>,
    /// One entry for each lock beyond what a header can count.
    pub deep_locks: RefCell<Vec<Ref>>,
    pub hashes: Cell<u32>,
    /// An `OutOfMemory` outside the heap, for when not even a fault fits.
    pub last_resort: Cell<u64>,
}

impl Module {
    /// Initializes the globals, and compiles every function.
    pub fn compile(self, options: Options) -> Result<Instance, Error> {
        let (Module { tables, heap, .. }, parts) = (&self, self.parts.take());
        if let Some(class) = tables.class_ids().find(|&class| tables.defined(class).is_none()) {
            fail!("the class `{}` is declared, but not defined", tables.class(class).name);
        }
        let is_defined = |method| parts.functions.contains_key(&method) || parts.imports.contains_key(&method);
        for method in tables.method_ids().filter(|&method| !is_defined(method)) {
            let info = tables.method(method);
            if info.is_static && info.intrinsic.is_none() {
                fail!("the function `{}` is declared, but not defined", info.name);
            }
        }
        let jit = Jit::with_phases(tables.clone(), parts.phases).map_err(Error::new)?;
        let last_resort = tables.class(tables.class_named("OutOfMemory").expect("a built-in class")).header.into();
        let thread = Thread::new(jit.clone());
        heap.attach(&thread.allocation);
        thread.stack_limit.set(target::stack_end() + STACK_SLACK);
        let (code, exports, failure, export_trap, deoptimization, deep_locks, hashes) = Default::default();
        let (Module { tables, heap, .. }, functions, imports) = (self, parts.functions, parts.imports);
        let mut machine = Box::new(Machine {
            tables,
            heap,
            jit,
            thread,
            options,
            functions,
            imports,
            code,
            exports,
            failure,
            export_trap,
            deoptimization,
            deep_locks,
            hashes,
            last_resort,
        });
        for class in machine.tables.class_ids() {
            machine.thread.class_defined(&*machine, class).map_err(Error::new)?;
        }
        for (global, initial) in &parts.initializers {
            let named = |error| Error::new(format_args!("in the initializer of `{}`: {error}", global.name));
            slots::write(global.address, global.ty.storage(), machine.import(initial, global.ty).map_err(named)?);
        }
        let (mut code, mut reports) = (vec![None; machine.tables.method_ids().count()], BTreeMap::new());
        for (&method, function) in &machine.functions {
            let (installed, report) = machine.compile(function, TaskEntry::Method)?;
            code[method.0 as usize] = Some(installed);
            reports.insert(method, report);
        }
        machine.code = code;
        Ok(Instance { machine, reports })
    }
}

impl Machine {
    pub fn compile(&self, function: &Function, entry: TaskEntry) -> Result<(Code, Report), Error> {
        let mut compiled =
            self.jit.compile_function(function, entry, self.options).map_err(|bailout| match bailout {
                Bailout::Invalid(error) => error.at(function.position.clone()),
                _ => Error::new(format_args!("in `{}`: {bailout}", self.tables.method(function.method()).name))
                    .at(function.position.clone()),
            })?;
        let report = std::mem::take(&mut compiled.report);
        Ok((self.thread.install(compiled).expect("a module's code assumes nothing"), report))
    }

    /// Runs code from outside.
    pub fn enter(&self, result: Option<Kind>, run: impl FnOnce() -> Outcome) -> Result<Data, Trap> {
        let outcome = run();
        match (self.failure.take(), outcome) {
            (Some(failure), _) => Err(failure),
            (None, Ok(bits)) => Ok(result.map_or(Ok(Data::Void), |kind| self.export(bits, kind))?),
            (None, Err(exception)) => Err(Trap::Threw(self.export(exception as u64, Kind::Reference)?)),
        }
    }
}

impl Instance {
    /// Calls a function with copies of the arguments, and gives a copy of its result.
    pub fn call(&self, function: MethodId, arguments: &[Data]) -> Result<Data, Trap> {
        self.prepare(function, arguments).map_err(Trap::Invalid).and_then(|slots| self.start(function, &slots))
    }

    /// Also gives the bytes that the call has allocated, without its arguments.
    pub(crate) fn call_measured(&self, function: MethodId, arguments: &[Data]) -> (Result<Data, Trap>, u64) {
        let (slots, before) = (self.prepare(function, arguments), self.bytes_allocated());
        (slots.map_err(Trap::Invalid).and_then(|slots| self.start(function, &slots)), self.bytes_allocated() - before)
    }

    fn prepare(&self, function: MethodId, arguments: &[Data]) -> Result<Slots, Error> {
        if function.0 as usize >= self.machine.code.len() {
            fail!("the function belongs to another module");
        }
        let named = |error| Error::new(format_args!("in a call of `{}`: {error}", self.host().method(function).name));
        self.machine.import_all(arguments, &self.machine.tables.signature_of(function).parameters).map_err(named)
    }

    fn start(&self, function: MethodId, slots: &[u64]) -> Result<Data, Trap> {
        let result = self.machine.tables.signature_of(function).result;
        self.machine.enter(result.map(|ty| ty.kind()), || self.machine.interpret(function, slots))
    }

    /// A copy of what a global holds.
    pub fn global(&self, global: &StaticField) -> Result<Data, Error> {
        if !self.machine.tables.has_global(global) {
            fail!("the global `{}` belongs to another module", global.name);
        }
        self.machine.export(slots::read(global.address, global.ty.storage()), global.ty.kind())
    }

    /// What the compiler knows of the module.
    pub fn host(&self) -> &dyn Host {
        &*self.machine.tables
    }

    /// What the compilation of a function did.
    pub fn report(&self, function: MethodId) -> Option<&Report> {
        self.reports.get(&function)
    }

    /// The bytes of all objects that were ever allocated, the copies of arguments included.
    pub fn bytes_allocated(&self) -> u64 {
        self.machine.heap.bytes_allocated(&self.machine.thread.allocation)
    }
}
