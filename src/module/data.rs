//! Copies of a module's values, which Rust can hold while objects move.

use super::heap;
use super::instance::Machine;
use crate::host::{ClassId, Constant, HEADER_SIZE, Host, Kind, Ref, Storage, Type};
use crate::ir::{Error, fail};
use crate::nodes::{Leaf, Range};
use crate::runtime::Runtime;
use crate::runtime::slots;

/// How deeply the objects of one copy may nest, and how many it may have. Sharing is not kept, so that can grow fast.
const MAX_DEPTH: usize = 256;
const MAX_OBJECTS: usize = 1 << 24;

pub type Slots = smallvec::SmallVec<[u64; 8]>;

/// A copy of a value, with all that it leads to.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// What a function without a result gives.
    Void,
    /// An `int` or a narrower type.
    Int(i32),
    /// A `long` or a pointer.
    Long(i64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// The null reference.
    Null,
    /// An object with its fields, or an array with its elements. Fields that are left out at the end are zero.
    Object(ClassId, Vec<Data>),
    /// The object that encloses this place so many levels up, from 1. Only copies that are read have it.
    Cycle(u32),
}

impl Data {
    /// The number or null that a constant is.
    pub(crate) fn of_constant(constant: Constant) -> Data {
        match constant {
            Constant::Int(value) => Data::Int(value),
            Constant::Long(value) => Data::Long(value),
            Constant::Float(bits) => Data::Float(f32::from_bits(bits)),
            Constant::Double(bits) => Data::Double(f64::from_bits(bits)),
            Constant::Null | Constant::Object(..) => Data::Null,
        }
    }

    /// The reverse.
    pub(crate) fn as_constant(&self) -> Option<Constant> {
        Some(match *self {
            Data::Int(value) => Constant::Int(value),
            Data::Long(value) => Constant::Long(value),
            Data::Float(value) => Constant::Float(value.to_bits()),
            Data::Double(value) => Constant::Double(value.to_bits()),
            Data::Null => Constant::Null,
            Data::Void | Data::Object(..) | Data::Cycle(_) => return None,
        })
    }
}

impl Machine {
    /// The class of what a slot holds, and where that would start as an object, unless it is null.
    pub(super) fn object_in(&self, slot: usize, storage: Storage) -> Option<(ClassId, usize)> {
        let base = slots::fields_of(&*self.tables, slot, storage)?;
        Some((if let Storage::Flat(class) = storage { class } else { heap::class_at(base) }, base))
    }

    /// The places of an object's fields or of so many elements, each with its type.
    fn members(&self, class: ClassId, length: usize) -> impl Iterator<Item = (usize, Storage, Type)> {
        let layout = self.tables.layout(class);
        let fields = layout.info.fields.iter().zip(&layout.fields);
        let elements = layout.info.array().into_iter().flat_map(move |array| {
            let ty = array.element.map_or(Type::stored(array.storage), |class| Type::Reference(Some(class)));
            (0..length).map(move |index| (heap::element(0, index, array.stride), array.storage, ty))
        });
        fields.map(|(info, field)| (info.offset as usize, info.storage, field.ty)).chain(elements)
    }

    /// Checks that data has a type, and gives the most bytes that it takes on the heap.
    fn measure(&self, data: &Data, ty: Type, depth: usize) -> Result<usize, Error> {
        let host: &dyn Host = &*self.tables;
        let fits = match (data, ty) {
            (Data::Object(class, _), _) if self.tables.defined(*class).is_none_or(|it| it.info.is_abstract) => {
                fail!("the class with id {} has no instances", class.0)
            }
            (&Data::Object(class, _), Type::Reference(_) | Type::NonNull(_)) => {
                // Typed code takes an array's class for granted.
                let fits = |declared| {
                    declared == class || (host.class(declared).array().is_none() && host.is_subtype(class, declared))
                };
                ty.class().is_none_or(fits)
            }
            (&Data::Int(value), Type::Primitive(primitive)) if ty.kind() == Kind::Int => {
                Range::of(primitive).contains(value.into())
            }
            (_, Type::NonNull(_)) => false,
            _ => data.as_constant().is_some_and(|constant| constant.kind() == ty.kind()),
        };
        if !fits {
            fail!("expected {}, but found {}", ty.name(host), data.display(host));
        }
        let &Data::Object(class, ref parts) = data else { return Ok(0) };
        let (info, mut bytes) = (host.class(class), heap::size_for(&self.tables, class, parts.len()));
        if depth == MAX_DEPTH {
            fail!("objects nest more than {MAX_DEPTH} deep");
        } else if info.array().is_none() && parts.len() > info.fields.len() {
            fail!("`{}` has {} fields, not {}", info.name, info.fields.len(), parts.len());
        }
        for (index, (.., ty)) in self.members(class, parts.len()).enumerate() {
            bytes +=
                self.measure(parts.get(index).unwrap_or(&Data::of_constant(Constant::zero(ty.kind()))), ty, depth + 1)?;
        }
        Ok(bytes)
    }

    /// Makes values in slots. *Collects*, but only before the first.
    pub(super) fn import_all(&self, values: &[Data], types: &[Type]) -> Result<Slots, Error> {
        if values.len() != types.len() {
            fail!("expected {} values, but found {}", types.len(), values.len());
        }
        let bytes = values.iter().zip(types).map(|(data, &ty)| self.measure(data, ty, 0)).sum::<Result<usize, _>>()?;
        if bytes > 0 && !self.refill(bytes, false) {
            fail!("the heap is full");
        }
        Ok(values.iter().map(|data| self.make(data)).collect())
    }

    pub(super) fn import(&self, data: &Data, ty: Type) -> Result<u64, Error> {
        self.import_all(std::slice::from_ref(data), &[ty]).map(|slots| slots[0])
    }

    /// The allocation buffer has room.
    pub(super) fn make(&self, data: &Data) -> u64 {
        let &Data::Object(class, ref parts) = data else { return data.as_constant().map_or(0, Constant::bits) };
        let object = self.bump(class, parts.len());
        self.fill(object, class, parts);
        object as u64
    }

    fn fill(&self, base: usize, class: ClassId, parts: &[Data]) {
        for ((offset, storage, _), part) in self.members(class, parts.len()).zip(parts) {
            match (storage, part) {
                (Storage::Flat(class), Data::Object(_, parts)) => {
                    let marker = Leaf::marker(&*self.tables, class, 0);
                    slots::write(base + offset + marker.offset as usize, marker.storage, 1);
                    self.fill(base + offset - HEADER_SIZE as usize, class, parts);
                }
                (Storage::Flat(_), _) => {}
                _ => slots::write(base + offset, storage, self.make(part)),
            }
        }
    }

    /// Copies the value in a slot of a frame.
    pub(super) fn export(&self, bits: u64, kind: Kind) -> Result<Data, Error> {
        if kind != Kind::Reference {
            return Ok(Data::of_constant(Constant::from_bits(kind, bits)));
        }
        Reader { machine: self, enclosing: Vec::new(), spare: MAX_OBJECTS }
            .read(&raw const bits as usize, Storage::Reference)
    }
}

struct Reader<'a> {
    machine: &'a Machine,
    /// The objects being read.
    enclosing: Vec<Ref>,
    spare: usize,
}

impl Reader<'_> {
    fn read(&mut self, slot: usize, storage: Storage) -> Result<Data, Error> {
        if let Storage::Primitive(primitive) = storage {
            return self.machine.export(slots::read(slot, storage), primitive.kind());
        }
        let host = &*self.machine.tables;
        let Some((class, base)) = self.machine.object_in(slot, storage) else { return Ok(Data::Null) };
        // A value is copied again, so that the copy does not depend on where it is stored.
        let is_this = |&other: &Ref| other == base && !host.class(class).is_concrete_value();
        if let Some(level) = self.enclosing.iter().rev().position(is_this) {
            return Ok(Data::Cycle(level as u32 + 1));
        }
        if self.enclosing.len() == MAX_DEPTH || self.spare == 0 {
            fail!(
                "a value nests more than {MAX_DEPTH} deep or has more than {MAX_OBJECTS} objects, so it cannot be copied"
            );
        }
        self.spare -= 1;
        self.enclosing.push(base);
        let members = self.machine.members(class, host.class(class).array().map_or(0, |_| heap::length(base)));
        let parts = members.map(|(offset, storage, _)| self.read(base + offset, storage)).collect::<Result<_, _>>()?;
        self.enclosing.pop();
        Ok(Data::Object(class, parts))
    }
}
