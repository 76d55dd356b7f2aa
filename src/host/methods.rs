//! Methods, and what their instructions link to.

use super::{ClassId, Constant, FieldId, Kind, MethodId, Primitive, Storage};
use crate::bytecode::Code;

/// The declared type of a parameter, a result or a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A primitive.
    Primitive(Primitive),
    /// An address outside the heap, which the collector ignores.
    Pointer,
    /// Null or a reference, with its class if that is loaded.
    Reference(Option<ClassId>),
    /// A reference to an instance of the class.
    NonNull(ClassId),
}

impl Type {
    /// `boolean`.
    pub const BOOLEAN: Type = Type::Primitive(Primitive::Boolean);
    /// `int`.
    pub const INT: Type = Type::Primitive(Primitive::Int);
    /// `long`.
    pub const LONG: Type = Type::Primitive(Primitive::Long);
    /// `float`.
    pub const FLOAT: Type = Type::Primitive(Primitive::Float);
    /// `double`.
    pub const DOUBLE: Type = Type::Primitive(Primitive::Double);

    /// All that a register of this kind can hold.
    pub(crate) fn of_kind(kind: Kind) -> Type {
        match kind {
            Kind::Int => Type::INT,
            Kind::Long => Type::LONG,
            Kind::Float => Type::FLOAT,
            Kind::Double => Type::DOUBLE,
            Kind::Reference => Type::Reference(None),
        }
    }

    /// All that a slot can hold.
    pub(crate) fn stored(storage: Storage) -> Type {
        match storage {
            Storage::Primitive(primitive) => Type::Primitive(primitive),
            Storage::Reference => Type::Reference(None),
            Storage::Flat(class) => Type::Reference(Some(class)),
        }
    }

    /// Its kind in a register.
    pub fn kind(self) -> Kind {
        self.storage().kind()
    }

    /// The class of a reference, if it has one.
    pub fn class(self) -> Option<ClassId> {
        match self {
            Type::Reference(class) => class,
            Type::NonNull(class) => Some(class),
            Type::Primitive(_) | Type::Pointer => None,
        }
    }

    /// How a static field of this type is stored.
    pub fn storage(self) -> Storage {
        match self {
            Type::Primitive(primitive) => Storage::Primitive(primitive),
            Type::Pointer => Storage::Primitive(Primitive::Long),
            Type::Reference(_) | Type::NonNull(_) => Storage::Reference,
        }
    }
}

/// The types of a method.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The parameters. The receiver is the first, and has the method's class.
    pub parameters: Vec<Type>,
    /// The result, unless it is `void`.
    pub result: Option<Type>,
}

/// What never changes about a method.
#[derive(Clone, Debug)]
pub struct MethodInfo {
    /// The name, such as `toString` or `<init>`.
    pub name: String,
    /// The class that declares it.
    pub holder: ClassId,
    /// Whether it has no receiver.
    pub is_static: bool,
    /// Whether it holds the lock of its receiver or class while it runs.
    pub is_synchronized: bool,
    /// The bytecode, unless it is native or abstract.
    pub code: Option<Code>,
    /// What it does, if the compiler knows that without its code.
    pub intrinsic: Option<Intrinsic>,
}

impl MethodInfo {
    /// A static method that has no bytecode.
    pub fn new(name: &str, holder: ClassId) -> Self {
        MethodInfo { name: name.into(), holder, is_static: true, is_synchronized: false, code: None, intrinsic: None }
    }

    /// Whether it is a constructor, whose receiver is larval.
    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }
}

/// A library method that the compiler replaces. Operand types come from the method's signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// `Math.sqrt`.
    Sqrt,
    /// `Math.floor`.
    Floor,
    /// `Math.ceil`.
    Ceil,
    /// `Math.rint`.
    Rint,
    /// `Math.abs`, of any type.
    Abs,
    /// `Math.min`, of any type.
    Min,
    /// `Math.max`, of any type.
    Max,
    /// `Math.multiplyHigh`.
    MultiplyHigh,
    /// `Math.unsignedMultiplyHigh`.
    UnsignedMultiplyHigh,
    /// `floatToRawIntBits`, `doubleToRawLongBits` and their inverses.
    Reinterpret,
    /// `numberOfLeadingZeros` of `Integer` and `Long`.
    LeadingZeros,
    /// `numberOfTrailingZeros` of `Integer` and `Long`.
    TrailingZeros,
    /// `bitCount` of `Integer` and `Long`.
    BitCount,
    /// `reverseBytes` of `Integer` and `Long`.
    ReverseBytes,
    /// `rotateLeft` of `Integer` and `Long`.
    RotateLeft,
    /// `compare` of `Integer` and `Long`.
    Compare,
    /// `compareUnsigned` of `Integer` and `Long`.
    CompareUnsigned,
    /// `System.identityHashCode`, and `Object.hashCode` itself.
    IdentityHash,
    /// `Objects.hasIdentity`.
    HasIdentity,
    /// `Object.getClass`.
    GetClass,
    /// `Object.clone` itself.
    Clone,
    /// The native part of `Throwable.fillInStackTrace`, which returns its receiver.
    StackTrace,
    /// `System.arraycopy`.
    ArrayCopy,
    /// A static method that reads the `int`, `long` or reference at an offset in an object, as `Unsafe` does.
    LoadAtOffset,
    /// One that takes an object, an offset and such a value, and writes that.
    StoreAtOffset,
    /// A static method that is the `extern "C"` function at this address, which neither throws, calls back nor
    /// touches the heap. It takes and returns primitives, pointers, and value classes of those as C structs.
    Leaf(usize),
}

/// How a call finds its method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    /// There is no receiver. A host links `invokedynamic` as such a call of a method that it makes.
    Static,
    /// The method is known: `invokespecial`, or a private or final method.
    Direct,
    /// The receiver's class selects it.
    Virtual,
}

/// A linked call.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// The resolved method.
    pub method: MethodId,
    /// How the call finds what it runs.
    pub dispatch: Dispatch,
}

/// A linked static field.
#[derive(Clone, Debug)]
pub struct StaticField {
    /// The name, for dumps.
    pub name: String,
    /// The class that declares it, which an access initializes.
    pub holder: ClassId,
    /// Where it is stored, at its natural size. The collector treats a reference there as a root.
    pub address: usize,
    /// Its type. Statics are never flat.
    pub ty: Type,
    /// Whether only the class's initializer writes it.
    pub is_final: bool,
}

/// What an instruction refers to.
#[derive(Clone, Debug)]
pub enum Link {
    /// What `ldc` pushes.
    Constant(Constant),
    /// The class that `new` or an array instruction makes, or that `checkcast` or `instanceof` tests.
    Class(ClassId),
    /// The field of `getfield` or `putfield`.
    Field(FieldId),
    /// The field of `getstatic` or `putstatic`.
    Static(StaticField),
    /// The target of any of the five invoke instructions.
    Call(Call),
}
