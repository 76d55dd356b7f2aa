//! The exceptions that the VM itself throws.

use exuvia::host::{Fault, Position};

use crate::classes::{ClassRef, Place};
use crate::heap::Object;
use crate::vm::Vm;

pub type Java<T> = Result<T, Throw>;

/// An exception on its way up. Until a frame must handle it, it can be a description, which needs no heap.
pub enum Throw {
    Object(Object),
    Fault(Fault),
    Described(Box<(Exception, Option<String>)>),
}

impl From<Fault> for Throw {
    #[inline(always)]
    fn from(fault: Fault) -> Throw {
        Throw::Fault(fault)
    }
}

/// The classes of `java.lang` that the VM throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "the names are Java's")]
pub enum Exception {
    AbstractMethodError,
    ArithmeticException,
    ArrayIndexOutOfBoundsException,
    ArrayStoreException,
    BootstrapMethodError,
    ClassCastException,
    ClassCircularityError,
    ClassFormatError,
    ClassNotFoundException,
    CloneNotSupportedException,
    ExceptionInInitializerError,
    IdentityException,
    IllegalAccessError,
    IllegalArgumentException,
    IllegalMonitorStateException,
    IllegalStateException,
    IncompatibleClassChangeError,
    InstantiationError,
    LinkageError,
    NegativeArraySizeException,
    NoClassDefFoundError,
    NoSuchFieldError,
    NoSuchMethodError,
    NullPointerException,
    NumberFormatException,
    OutOfMemoryError,
    StackOverflowError,
    UnsatisfiedLinkError,
    UnsupportedClassVersionError,
    VerifyError,
}

impl Exception {
    #[cold]
    pub fn with(self, message: impl Into<String>) -> Throw {
        Throw::Described(Box::new((self, Some(message.into()))))
    }

    #[cold]
    pub fn bare(self) -> Throw {
        Throw::Described(Box::new((self, None)))
    }

    pub fn unsupported(feature: &str) -> Throw {
        Exception::LinkageError.with(format!("this VM does not support {feature}"))
    }

    pub fn unreadable(class: &str, error: std::io::Error) -> Throw {
        Exception::NoClassDefFoundError.with(format!("{class} ({error})"))
    }

    pub fn not_owner() -> Throw {
        Exception::IllegalMonitorStateException.with("current thread is not owner")
    }
}

impl Throw {
    /// The message, if this is a description of such an exception.
    pub fn message_of(&self, exception: Exception) -> Option<&str> {
        let Throw::Described(described) = self else { return None };
        described.1.as_deref().filter(|_| described.0 == exception)
    }
}

impl Vm {
    /// Makes the exception object, with the trace of the present stack. No constructor runs, so this works at the
    /// limit of the stack, and the heap's reserve makes it work in a full heap.
    pub fn materialize(&self, throw: Throw) -> Object {
        let (exception, message) = match throw {
            Throw::Object(object) => return object,
            Throw::Fault(fault) => return self.materialize(self.describe_fault(fault)),
            Throw::Described(described) => *described,
        };
        let make = || self.new_exception(exception, message.as_deref());
        if exception != Exception::OutOfMemoryError {
            return make().unwrap_or_else(|fault| self.materialize(fault.into()));
        }
        let latest = self.known().last_out_of_memory;
        if let Ok(object) = self.with_reserve(make) {
            latest.write(object);
        }
        latest.read()
    }

    /// Makes an exception that has a cause.
    pub fn wrap(&self, exception: Throw, cause: Object) -> Object {
        let cause = self.heap.hold(cause);
        let wrapper = self.materialize(exception);
        self.set_field(wrapper, "cause", cause.get());
        wrapper
    }

    fn new_exception(&self, exception: Exception, message: Option<&str>) -> Result<Object, Fault> {
        let Ok(class) = self.load(&format!("java/lang/{exception:?}")) else {
            panic!("the class library is too broken to throw {exception:?}: {message:?}")
        };
        let message = self.heap.hold(self.new_optional_string(message)?);
        let object = self.new_instance(class)?;
        self.set_field(object, "detailMessage", message.get());
        self.set_field(object, "cause", object);
        if self.loader.library.jdk().is_some() {
            self.finish_jdk_exception(object);
        }
        self.attach_trace(object, self.positions())
    }

    /// Does what the JDK's constructors would. Null in these fields would make the exception immutable.
    fn finish_jdk_exception(&self, exception: Object) {
        let class = self.class_of(exception);
        for (field, constant) in [("stackTrace", "UNASSIGNED_STACK"), ("suppressedExceptions", "SUPPRESSED_SENTINEL")] {
            let found = class.ancestry().flat_map(|class| &class.fields).find(|field| &*field.file.name == constant);
            if let Some(Place::Static(slot)) = found.map(|field| field.place) {
                self.set_field(exception, field, slot.read());
            }
        }
        // The trace leaves out a hidden frame, so the message would blame its caller.
        let is_shown = |position: Position| !self.universe.method(position.method).is_hidden();
        if &*class.name == "java/lang/NullPointerException" && self.positions().next().is_some_and(is_shown) {
            const MESSAGE_IS_DUE: i32 = 1;
            self.field(exception, "extendedMessageState").write(MESSAGE_IS_DUE);
        }
    }

    fn describe_fault(&self, fault: Fault) -> Throw {
        let class = |id| self.universe.class(id);
        match fault {
            Fault::NullPointer => Exception::NullPointerException.bare(),
            Fault::DivisionByZero => Exception::ArithmeticException.with("/ by zero"),
            Fault::OutOfBounds { index, length } => Exception::ArrayIndexOutOfBoundsException
                .with(format!("Index {index} out of bounds for length {length}")),
            Fault::NegativeArraySize(length) => Exception::NegativeArraySizeException.with(length.to_string()),
            Fault::ClassCast { class: id, target } => {
                Exception::ClassCastException.with(bad_cast(class(id), class(target)))
            }
            Fault::ArrayStore(id) => Exception::ArrayStoreException.with(&*class(id).info.name),
            Fault::NoIdentity(id) => Exception::IdentityException
                .with(format!("Cannot synchronize on an instance of value class {}", class(id).info.name)),
            Fault::NoSuchTarget { class: id, method } => {
                let method = self.universe.method(method);
                class(id).select(method).err().unwrap_or_else(|| class(id).lacks(method))
            }
            Fault::StackOverflow => Exception::StackOverflowError.bare(),
            Fault::OutOfMemory => Exception::OutOfMemoryError.with("Java heap space"),
        }
    }
}

fn bad_cast(class: ClassRef, target: ClassRef) -> String {
    let home = |class: ClassRef| match class.innermost().attributes.module.as_deref().unwrap_or("java.base") {
        module if class.is_library => format!("module {module} of loader 'bootstrap'"),
        _ => "unnamed module of loader 'app'".into(),
    };
    let (from, to) = (&class.info.name, &target.info.name);
    let homes = match (home(class), home(target)) {
        (own, other) if own == other => format!("{from} and {to} are in {own}"),
        (own, other) => format!("{from} is in {own}; {to} is in {other}"),
    };
    format!("class {from} cannot be cast to class {to} ({homes})")
}
