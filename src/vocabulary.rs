//! The ids, kinds and constants that both bytecode and hosts speak of. [`host`](crate::host) exports them.

/// A loaded class, interface or array class. Ids are dense and start at 1; object headers hold them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(pub u32);

/// An instance field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId {
    /// The class that declares it.
    pub holder: ClassId,
    /// Its index in [`ClassInfo::fields`](crate::host::ClassInfo::fields) of that class, and so of every subclass.
    pub index: u32,
}

/// The type of a value on the operand stack or in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `int`, and the narrower types widened to it.
    Int,
    /// `long`.
    Long,
    /// `float`.
    Float,
    /// `double`.
    Double,
    /// A reference or null.
    Reference,
}

impl Kind {
    /// How many local or stack slots a value takes. The value is in the first.
    pub fn slots(self) -> usize {
        if matches!(self, Kind::Long | Kind::Double) { 2 } else { 1 }
    }

    /// Whether this is `float` or `double`.
    pub fn is_floating(self) -> bool {
        matches!(self, Kind::Float | Kind::Double)
    }
}

/// A primitive type of Java.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names are Java's")]
pub enum Primitive {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    /// The kind that a load of this type yields.
    pub fn kind(self) -> Kind {
        match self {
            Primitive::Long => Kind::Long,
            Primitive::Float => Kind::Float,
            Primitive::Double => Kind::Double,
            _ => Kind::Int,
        }
    }

    /// The bytes that it takes in memory.
    pub fn size(self) -> u32 {
        match self {
            Primitive::Boolean | Primitive::Byte => 1,
            Primitive::Char | Primitive::Short => 2,
            Primitive::Int | Primitive::Float => 4,
            Primitive::Long | Primitive::Double => 8,
        }
    }
}

/// A method. Ids are dense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId(pub u32);

/// An instruction of a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The method.
    pub method: MethodId,
    /// The instruction's offset in its bytecode.
    pub bci: u32,
}

/// The address of a slot that holds a reference for as long as the VM lives, and that the collector updates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(pub usize);

/// A value known at compile time. Floating-point numbers are kept as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// An `int`, or a narrower type widened to it.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// The bits of a `float`.
    Float(u32),
    /// The bits of a `double`.
    Double(u64),
    /// The null reference.
    Null,
    /// An object and its class. One object may have several handles.
    Object(Handle, ClassId),
}
