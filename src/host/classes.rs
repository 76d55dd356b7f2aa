//! Classes, fields and the layout of objects.

use std::ops::Range;

use super::{ClassId, FieldId, Kind, Primitive};

/// Every object starts with a header of this many bytes, and its size is a multiple of it.
pub const HEADER_SIZE: u32 = 8;

/// Class ids are below this, since they index dispatch and subtype tables.
pub const MAX_CLASSES: u32 = 1 << 16;

/// The most fields and null markers, those of flat fields included, that a value class can have and still be kept
/// off the heap at merges and calls.
pub const MAX_LEAVES: usize = 64;

/// Reads through a pointer that may be null go to this many bytes of zeroes when it is.
pub(crate) const NULL_READ_LIMIT: u32 = 1024;

/// Compiled code changes a lock count only while it stays below this. From here up the byte is the host's own.
pub const LOCK_COUNT_LIMIT: u8 = 0xF0;

/// How a field or an array element is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Storage {
    /// A primitive, at its natural size.
    Primitive(Primitive),
    /// A 64-bit pointer; null is zero.
    Reference,
    /// The fields of this value class in place, as its [`FlatLayout`] says.
    Flat(ClassId),
}

impl Storage {
    /// The kind that a load yields.
    pub fn kind(self) -> Kind {
        match self {
            Storage::Primitive(primitive) => primitive.kind(),
            Storage::Reference | Storage::Flat(_) => Kind::Reference,
        }
    }
}

/// A value class stored in place.
///
/// A field at `offset` in an object is at `offset - HEADER_SIZE` in the slot. Null is all zeroes. Compiled code moves
/// such a slot field by field, unless the host has [`Threads`](super::Threads).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlatLayout {
    /// Where the byte is that holds 1 for a value and 0 for null.
    pub marker_offset: u32,
}

impl FlatLayout {
    /// The bytes of a slot of this class, if one aligned access can move it: at most 8, all of them primitives.
    pub fn atomic_size(self, class: &ClassInfo) -> Option<u32> {
        let end = |field: &FieldInfo| match field.storage {
            Storage::Primitive(primitive) => Some(field.offset - HEADER_SIZE + primitive.size()),
            Storage::Reference | Storage::Flat(_) => None,
        };
        let size = class.fields.iter().try_fold(self.marker_offset + 1, |size, field| Some(size.max(end(field)?)))?;
        Some(size.next_power_of_two()).filter(|&size| size <= 8)
    }
}

/// An instance field's name and place.
#[derive(Clone, Debug)]
pub struct FieldInfo {
    /// The name, for dumps.
    pub name: String,
    /// The class that declares it.
    pub holder: ClassId,
    /// Its distance from the start of the object.
    pub offset: u32,
    /// How it is stored.
    pub storage: Storage,
    /// Whether nothing writes it once the object's constructor has returned.
    pub is_final: bool,
}

/// The elements of an array class. All arrays of one class have one layout.
#[derive(Clone, Copy, Debug)]
pub struct ArrayInfo {
    /// How an element is stored.
    pub storage: Storage,
    /// The element class, unless it is primitive.
    pub element: Option<ClassId>,
    /// The distance between elements.
    pub stride: u32,
}

/// What sort of class this is.
#[derive(Clone, Copy, Debug)]
pub enum ClassKind {
    /// A class whose instances have identity. `Object` is one, though value classes extend it.
    Identity,
    /// A value class: final, or abstract and then open to identity subclasses too.
    Value,
    /// An interface.
    Interface,
    /// An array class.
    Array(ArrayInfo),
}

/// What never changes about a class.
#[derive(Clone, Debug)]
pub struct ClassInfo {
    /// The name, as `Class.getName` gives it.
    pub name: String,
    /// What sort of class it is.
    pub kind: ClassKind,
    /// `None` for `Object` alone. Interfaces and arrays name `Object`.
    pub super_class: Option<ClassId>,
    /// Whether it can have no subtype. An array class is final if its element type is final or primitive.
    pub is_final: bool,
    /// Whether it has no instances of its own, as an interface or an abstract class.
    pub is_abstract: bool,
    /// The header of a new instance.
    pub header: u64,
    /// The bytes of an instance, header included. Unused for arrays.
    pub size: u32,
    /// The instance fields, inherited ones first.
    pub fields: Vec<FieldInfo>,
    /// Its layout as [`Storage::Flat`], if the host ever stores it so.
    pub flat: Option<FlatLayout>,
}

impl ClassInfo {
    /// Whether its instances are value objects.
    pub fn is_concrete_value(&self) -> bool {
        matches!(self.kind, ClassKind::Value) && !self.is_abstract
    }

    /// Its elements, if it is an array class.
    pub fn array(&self) -> Option<&ArrayInfo> {
        if let ClassKind::Array(array) = &self.kind { Some(array) } else { None }
    }

    /// The id of the field at `index`.
    pub fn field_id(&self, index: usize) -> FieldId {
        FieldId { holder: self.fields[index].holder, index: index as u32 }
    }
}

/// How far a class's initializer has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Initialization {
    /// It has not started, or it failed.
    Pending,
    /// It is running. If it fails, the host calls [`initialization_failed`](crate::Thread::initialization_failed).
    Running,
    /// It has completed.
    Done,
}

/// What all objects have in common.
#[derive(Clone, Debug)]
pub struct HeapLayout {
    /// Where the header holds the [`ClassId`], as 32 bits.
    pub class_offset: u32,
    /// Where the header counts how often the object is locked, as one byte. See [`LOCK_COUNT_LIMIT`].
    pub lock_count_offset: u32,
    /// Where an array holds its length, as 32 bits.
    pub length_offset: u32,
    /// Where an array's first element is.
    pub elements_offset: u32,
    /// The addresses of young objects, under 2 GB in all. A store of one into any other object is remembered.
    pub young: Range<usize>,
    /// The address of a table of `java.lang.Class` references by class id, null where there is none yet. Only
    /// [`Intrinsic::GetClass`](super::Intrinsic::GetClass) reads it.
    pub mirrors: usize,
}
