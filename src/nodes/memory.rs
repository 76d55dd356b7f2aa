//! What loads and stores touch. An address is never a node: it is worked out from these, at the access.

use crate::host::{ClassId, FieldId, HEADER_SIZE, Host, Primitive, Storage};

/// A set of slots. Accesses to different locations never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Location {
    /// This field of any object.
    Field(FieldId),
    /// The static field at this address.
    Static(usize),
    /// The elements of all arrays that are stored so.
    Element(Storage),
    /// Memory of the runtime, at a `long` address or in a header.
    Raw,
}

impl Location {
    /// Whether only constructors write it.
    pub fn is_final(self, host: &dyn Host) -> bool {
        matches!(self, Location::Field(field) if host.class(field.holder).fields[field.index as usize].is_final)
    }
}

/// A slot at `base + index * stride + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Access {
    pub location: Location,
    pub storage: Storage,
    pub offset: u32,
    pub stride: u32,
}

impl Access {
    pub fn field(host: &dyn Host, field: FieldId) -> Self {
        let Leaf { offset, storage, .. } = Leaf::field(host, field);
        Access { location: Location::Field(field), storage, offset, stride: 0 }
    }

    /// The elements of an array that is not flat.
    pub fn element(host: &dyn Host, storage: Storage) -> Self {
        let stride = storage.size();
        // `baload` and `bastore` serve both, so they are one location.
        let storage = match storage {
            Storage::Primitive(Primitive::Boolean) => Storage::Primitive(Primitive::Byte),
            other => other,
        };
        Access { location: Location::Element(storage), storage, offset: host.heap_layout().elements_offset, stride }
    }

    /// The elements of arrays of one class.
    pub fn element_of(host: &dyn Host, class: ClassId) -> Self {
        let array = host.class(class).array().expect("an array class");
        Access { stride: array.stride, ..Access::element(host, array.storage) }
    }

    pub fn raw(storage: Storage, offset: usize) -> Self {
        Access { location: Location::Raw, storage, offset: offset as u32, stride: 0 }
    }

    /// The part of a flat slot that a leaf takes.
    pub fn narrowed(self, leaf: Leaf) -> Self {
        Access { storage: leaf.storage, offset: leaf.offset, ..self }
    }
}

/// A field of a value, or a field or null marker nested flat inside one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Leaf {
    /// The innermost field, which a null marker lacks.
    pub field: Option<FieldId>,
    pub storage: Storage,
    /// The distance from the start of the object that holds it.
    pub offset: u32,
}

impl Leaf {
    pub fn field(host: &dyn Host, field: FieldId) -> Self {
        let info = &host.class(field.holder).fields[field.index as usize];
        Leaf { field: Some(field), storage: info.storage, offset: info.offset }
    }

    /// The null marker of a flat slot at `offset`.
    pub fn marker(host: &dyn Host, class: ClassId, offset: u32) -> Self {
        let layout = host.class(class).flat.expect("a class that is stored flat has a flat layout");
        Leaf { field: None, storage: Storage::Primitive(Primitive::Boolean), offset: offset + layout.marker_offset }
    }

    /// Visits the slot, or if it is flat, each number, pointer and null marker in it.
    pub fn for_each_word(self, host: &dyn Host, visit: &mut dyn FnMut(Leaf)) {
        let Storage::Flat(class) = self.storage else { return visit(self) };
        visit(Leaf::marker(host, class, self.offset));
        Leaf::flat_fields(host, class, self.offset).for_each(|field| field.for_each_word(host, visit));
    }

    /// The fields of a flat slot at `offset`.
    pub fn flat_fields(host: &dyn Host, class: ClassId, offset: u32) -> impl Iterator<Item = Leaf> {
        let info = host.class(class);
        info.fields.iter().enumerate().map(move |(index, field)| Leaf {
            field: Some(info.field_id(index)),
            storage: field.storage,
            offset: offset + field.offset - HEADER_SIZE,
        })
    }
}
