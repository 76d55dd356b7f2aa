//! What an embedding VM supplies.
//!
//! [`Host`] answers the compiler's questions and may be asked from any thread. [`Runtime`] does what compiled code
//! cannot do alone, and is called on the Java thread only.

mod classes;
mod methods;
mod profile;
mod runtime;

pub(crate) use classes::NULL_READ_LIMIT;
pub use classes::{
    ArrayInfo, ClassId, ClassInfo, ClassKind, FieldId, FieldInfo, FlatLayout, HEADER_SIZE, HeapLayout, Initialization,
    Kind, LOCK_COUNT_LIMIT, MAX_CLASSES, MAX_LEAVES, Primitive, Storage,
};
pub use methods::{
    Call, Constant, Dispatch, Handle, Intrinsic, Link, MethodId, MethodInfo, Position, Signature, StaticField, Type,
};
pub use profile::{Profile, SiteProfile, TypeProfile};
pub use runtime::{Fault, Frame, Outcome, Ref, Runtime, ValueHash};

use crate::bytecode::{BytecodeError, Flow};

/// The compiler's view of a VM's classes, methods and constants.
///
/// Metadata is append-only: an answer of `Some` never changes, and one of `None` may later become `Some`.
/// No query runs Java code or moves an object.
pub trait Host: Send + Sync {
    /// Where objects keep their class, length and lock count.
    fn heap_layout(&self) -> &HeapLayout;

    /// The description of a class.
    fn class(&self, class: ClassId) -> &ClassInfo;

    /// Whether an instance of `class` passes a `checkcast` to `target`.
    fn is_subtype(&self, class: ClassId, target: ClassId) -> bool;

    /// How far the class's initializer has run.
    fn initialization(&self, class: ClassId) -> Initialization;

    /// The class that a reference field is declared with, if it is loaded.
    fn field_class(&self, field: FieldId) -> Option<ClassId>;

    /// The class's `java.lang.Class` object, if that exists yet.
    fn mirror(&self, class: ClassId) -> Option<Constant>;

    /// The description of a method.
    fn method(&self, method: MethodId) -> &MethodInfo;

    /// The method's types. Value classes that are loaded when this is first asked travel as fields.
    fn signature(&self, method: MethodId) -> Signature;

    /// The analysis of a method that has bytecode. The host keeps it, since its interpreter needs it too.
    fn flow(&self, method: MethodId) -> Result<&Flow, BytecodeError>;

    /// A copy of what the interpreter has seen in the method.
    fn profile(&self, method: MethodId) -> Profile;

    /// What the instruction's constant pool entry, or `newarray`'s type code, stands for.
    ///
    /// `None` if it is not resolved yet or linking it fails; the instruction is then left to the interpreter.
    fn link(&self, position: Position) -> Option<Link>;

    /// The class that a handler of the method catches, by its constant pool index, if it is loaded.
    fn catch_class(&self, method: MethodId, index: u16) -> Option<ClassId>;

    /// The method that a virtual or interface call of `method` runs on an instance of `class`.
    ///
    /// `None` if that call throws a linkage error.
    fn select(&self, class: ClassId, method: MethodId) -> Option<MethodId>;

    /// Reads immutable memory at `offset` in a constant object. `storage` is never flat.
    fn read_object(&self, object: Handle, offset: u32, storage: Storage) -> Constant;

    /// Reads a final static field of an initialized class.
    fn read_static(&self, field: &StaticField) -> Constant;
}
