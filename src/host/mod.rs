//! What an embedding VM supplies.
//!
//! [`Host`] answers the compiler's questions and may be asked from any thread. [`Runtime`](crate::Runtime) does what compiled code
//! cannot do alone, and is called on the thread that runs it.

mod classes;
mod methods;
mod profile;
mod values;

pub(crate) use classes::NULL_READ_LIMIT;
pub use classes::{
    ArrayInfo, ClassInfo, ClassKind, FieldInfo, FlatLayout, HEADER_SIZE, HeapLayout, Initialization, LOCK_COUNT_LIMIT,
    MAX_CLASSES, MAX_LEAVES, Storage,
};
pub use methods::{Call, Dispatch, Intrinsic, Link, MethodInfo, Signature, StaticField, Type};
pub use profile::{Profile, SiteProfile, TypeProfile};
pub use values::{Fault, Frame, Outcome, Ref, ValueHash};

use crate::bytecode::{BytecodeError, Flow};
pub use crate::vocabulary::{ClassId, Constant, FieldId, Handle, Kind, MethodId, Position, Primitive};

/// The compiler's view of a VM's classes, methods and constants.
///
/// Metadata is append-only: an answer of `Some` never changes, and one of `None` may later become `Some`.
/// No query runs the program or moves an object.
pub trait Host: Send + Sync {
    /// Where objects keep their class, length and lock count.
    fn heap_layout(&self) -> &HeapLayout;

    /// The description of a class.
    fn class(&self, class: ClassId) -> &ClassInfo;

    /// Whether [`Runtime::record_trace`](crate::Runtime::record_trace) writes this field.
    fn holds_trace(&self, _field: FieldId) -> bool {
        false
    }

    /// The description of a method.
    fn method(&self, method: MethodId) -> &MethodInfo;

    /// The method's types. Value classes that are loaded when this is first asked travel as fields.
    fn signature(&self, method: MethodId) -> Signature;

    /// Whether an instance of `class` passes a cast to `target`. By default only superclasses count.
    fn is_subtype(&self, class: ClassId, target: ClassId) -> bool {
        std::iter::successors(Some(class), |&class| self.class(class).super_class).any(|class| class == target)
    }

    /// The type that a field is declared with. By default it is all that its storage can hold.
    fn field_type(&self, field: FieldId) -> Type {
        Type::stored(self.class(field.holder).fields[field.index as usize].storage)
    }

    /// The method that a virtual or interface call of `method` runs on an instance of `class`. By default nothing is
    /// overridden.
    ///
    /// `None` if that call throws a linkage error.
    fn select(&self, class: ClassId, method: MethodId) -> Option<MethodId> {
        self.is_subtype(class, self.method(method).holder).then_some(method)
    }

    /// Reads immutable memory at `offset` in a constant object. `storage` is never flat. Only a host that gives the
    /// compiler a [`Constant::Object`] is asked.
    fn read_object(&self, object: Handle, offset: u32, storage: Storage) -> Constant {
        panic!("the host gave the constant {object:?}, but cannot read its {storage:?} at {offset}")
    }

    /// Whether no constant of this class can be one whose constructor is still running. A final field that is zero is
    /// then known to stay so.
    fn is_never_seen_unfinished(&self, _class: ClassId) -> bool {
        false
    }

    /// Whether [`Runtime::resume`](crate::Runtime::resume) can finish a frame. If not, no guard is moved to where it might fail needlessly, and
    /// code stays installed when one fails.
    fn has_interpreter(&self) -> bool {
        true
    }

    /// What the bytecode parser needs, if the host's methods are JVM bytecode.
    fn bytecode(&self) -> Option<&dyn BytecodeHost> {
        None
    }

    /// What compiled code must do for the host's other threads, if it has any.
    fn threads(&self) -> Option<&dyn Threads> {
        None
    }
}

impl dyn Host + '_ {
    /// How many slots of a frame or an argument list a value takes: as in the JVM for bytecode, and otherwise one.
    pub(crate) fn slots(&self, kind: Kind) -> usize {
        if kind.slots() > 1 && self.bytecode().is_some() { kind.slots() } else { 1 }
    }

    /// The class that a reference field is declared with, if it is loaded.
    pub(crate) fn field_class(&self, field: FieldId) -> Option<ClassId> {
        self.field_type(field).class()
    }
}

/// A host whose methods are JVM bytecode. In its frames and argument lists, a `long` or `double` takes two slots and
/// is in the first.
pub trait BytecodeHost: Host {
    /// How far the class's initializer has run.
    fn initialization(&self, class: ClassId) -> Initialization;

    /// The class's `java.lang.Class` object, if that exists yet.
    fn mirror(&self, class: ClassId) -> Option<Constant>;

    /// The analysis of a method that has bytecode. The host keeps it, since its interpreter needs it too.
    fn flow(&self, method: MethodId) -> Result<&Flow, BytecodeError>;

    /// A copy of what the interpreter has seen in the method.
    fn profile(&self, method: MethodId) -> Profile;

    /// What the instruction's constant pool entry, or `newarray`'s type code, stands for.
    ///
    /// `None` if it is not resolved yet or linking it fails; the instruction is then left to the interpreter.
    fn link(&self, position: Position) -> Option<Link>;

    /// The members of a union, or none for any other class. An array of a sealed type may store its elements flat as
    /// one. Its first field is a `byte` that counts the members from 1, and the others are `long`s that hold the bytes
    /// of that member's fields, which are its own and primitive. There are at most four members.
    fn union_members(&self, _class: ClassId) -> Vec<ClassId> {
        Vec::new()
    }

    /// The class that a handler of the method catches, by its constant pool index, if it is loaded.
    fn catch_class(&self, method: MethodId, index: u16) -> Option<ClassId>;

    /// Reads a final static field of an initialized class.
    fn read_static(&self, field: &StaticField) -> Constant;
}

/// A host in which other threads see the heap.
///
/// Its code polls for safepoints in loops, fences new objects before it publishes them, keeps volatile accesses in
/// order, and leaves every lock to the [`Runtime`](crate::Runtime). A mutable flat slot is read and written as one word, so the host
/// must flatten only classes that [`FlatLayout::atomic_size`] gives a size, and align their slots to it.
pub trait Threads {
    /// Whether accesses to an instance field are volatile.
    fn is_volatile(&self, field: FieldId) -> bool;

    /// The same for the static field at this address.
    fn is_volatile_static(&self, address: usize) -> bool;
}
