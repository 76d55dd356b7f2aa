//! A ready-made host, for languages that bring no VM of their own.
//!
//! A [`Module`] collects classes, globals, imports and functions, in any order. [`Module::compile`] turns it into an
//! [`Instance`], which has a copying collector and runs on the calling thread. It has no interpreter, so a guard that
//! fails ends the call.

mod data;
mod exports;
mod heap;
mod instance;
mod layout;
mod runtime;
mod tables;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

pub use data::Data;
use heap::Heap;
pub use instance::{Instance, Trap};
pub use layout::{Class, Field};
pub(crate) use tables::BUILT_IN;
use tables::Tables;

use crate::host::{ClassId, Constant, Host, Intrinsic, Kind, MethodId, Signature, StaticField, Type};
use crate::ir::{Error, Function, FunctionBuilder, Phase, fail};

/// A function of the embedding program. What it gives as an error is thrown.
type Import = Box<dyn Fn(&[Data]) -> Result<Data, Data>>;

/// What a module can pretend to have, so that a test sees the code of such a host.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pose {
    pub has_threads: bool,
    pub has_interpreter: bool,
}

/// A program that is being put together.
pub struct Module {
    tables: Arc<Tables>,
    heap: Heap,
    parts: RefCell<Parts>,
}

#[derive(Default)]
struct Parts {
    functions: BTreeMap<MethodId, Function>,
    /// One that is `None` fails when it is called.
    imports: BTreeMap<MethodId, Option<Import>>,
    initializers: Vec<(StaticField, Data)>,
    phases: Vec<Arc<dyn Phase>>,
}

impl Module {
    /// The class that all others extend.
    pub const OBJECT: ClassId = ClassId(1);

    /// An empty module, whose live objects may take up to 512 MB. Fails if the address space cannot be reserved.
    pub fn new() -> Result<Module, Error> {
        Module::posing_as(Pose::default())
    }

    pub(crate) fn posing_as(pose: Pose) -> Result<Module, Error> {
        let heap = Heap::new().map_err(|error| Error::new(format_args!("cannot reserve a heap: {error}")))?;
        Ok(Module { tables: Arc::new(Tables::new(heap.layout(), pose)), heap, parts: RefCell::default() })
    }

    /// What the compiler knows of it.
    pub fn host(&self) -> &dyn Host {
        &*self.tables
    }

    /// Names a class ahead of [`add_class`](Self::add_class), so that types can refer to each other.
    pub fn declare_class(&self, name: &str) -> Result<ClassId, Error> {
        self.tables.declare_class(name)
    }

    /// Lays out a class. Its supertypes must have been added.
    pub fn add_class(&self, class: Class) -> Result<ClassId, Error> {
        self.tables.define_class(class)
    }

    /// The class with this name. The faults that compiled code throws are `NullPointer`, `DivisionByZero`,
    /// `OutOfBounds`, `NegativeArraySize`, `ClassCast`, `ArrayStore`, `NoIdentity`, `NoSuchTarget`, `StackOverflow` and
    /// `OutOfMemory`.
    pub fn class_named(&self, name: &str) -> Option<ClassId> {
        self.tables.class_named(name)
    }

    /// The class of arrays of a type. Elements start as zero or null, and those of a value class are flat.
    pub fn array_of(&self, element: Type) -> Result<ClassId, Error> {
        self.tables.array_of(element)
    }

    /// Adds a variable that all functions share.
    pub fn add_global(&self, name: &str, ty: Type, initial: Data) -> StaticField {
        let global = self.tables.add_global(name, ty);
        self.parts.borrow_mut().initializers.push((global.clone(), initial));
        global
    }

    /// Makes a global volatile, which matters only to a host with threads.
    pub(crate) fn make_volatile(&self, global: &StaticField) {
        self.tables.volatile_globals.lock().insert(global.address);
    }

    /// An object that exists before any code is compiled.
    pub(crate) fn add_constant(&self, name: &str, class: ClassId, initial: Data) -> Constant {
        Constant::Object(crate::host::Handle(self.add_global(name, Type::NonNull(class), initial).address), class)
    }

    /// Adds a final global that points to memory of the embedding program.
    pub fn import_data<T>(&self, name: &str, data: *mut T) -> StaticField {
        StaticField { is_final: true, ..self.add_global(name, Type::Pointer, Data::Long(data as i64)) }
    }

    /// Names a function, which can then be called before it is defined.
    pub fn declare_function(&self, name: &str, parameters: &[Type], result: Option<Type>) -> MethodId {
        self.tables.add_method(None, name, Signature { parameters: parameters.into(), result }, None)
    }

    /// Names a method, whose first parameter is an instance of `holder` and comes before `parameters`. It overrides
    /// those with its name in the supertypes. One that is never defined is abstract.
    pub fn declare_method(&self, holder: ClassId, name: &str, parameters: &[Type], result: Option<Type>) -> MethodId {
        let parameters = [&[Type::NonNull(holder)], parameters].concat();
        self.tables.add_method(Some(holder), name, Signature { parameters, result }, None)
    }

    /// Imports a Rust function. It gets copies of its arguments, and throws by giving an object as its error.
    pub fn import(
        &self,
        name: &str,
        parameters: &[Type],
        result: Option<Type>,
        function: impl Fn(&[Data]) -> Result<Data, Data> + 'static,
    ) -> MethodId {
        let method = self.declare_function(name, parameters, result);
        self.bind(method, Some(Box::new(function)));
        method
    }

    pub(crate) fn bind(&self, method: MethodId, function: Option<Import>) {
        self.parts.borrow_mut().imports.insert(method, function);
    }

    /// Imports a C function, which is called directly. A value class stands for a struct, passed by value.
    ///
    /// # Safety
    /// The function has this signature, is safe to call with any arguments that the module gives it, and does not
    /// call back into the module.
    pub unsafe fn import_c(&self, name: &str, parameters: &[Type], result: Option<Type>, code: *const ()) -> MethodId {
        let signature = Signature { parameters: parameters.into(), result };
        self.tables.add_method(None, name, signature, Some(Intrinsic::Leaf(code as usize)))
    }

    /// Starts the body of a declared function or method.
    pub fn build(&self, method: MethodId) -> FunctionBuilder<'_> {
        FunctionBuilder::new(self.host(), method)
    }

    /// Adds a body that [`build`](Self::build) has started.
    pub fn define(&self, function: Function) -> Result<(), Error> {
        let (mut parts, method) = (self.parts.borrow_mut(), function.method());
        if !function.is_of(self.host()) {
            fail!("the function was built for another module");
        }
        let info = self.tables.method(method);
        if parts.imports.contains_key(&method) || info.intrinsic.is_some() || parts.functions.contains_key(&method) {
            fail!("`{}` is defined twice", info.name);
        }
        parts.functions.insert(method, function);
        Ok(())
    }

    /// Adds a phase to the pipeline of each function.
    pub fn add_phase(&self, phase: Arc<dyn Phase>) {
        self.parts.borrow_mut().phases.push(phase);
    }
}

fn is_reference(ty: Type) -> bool {
    ty.kind() == Kind::Reference
}
