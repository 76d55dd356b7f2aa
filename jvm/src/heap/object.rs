//! The format of objects.
//!
//! A header holds the class id in 32 bits, a lock count in 8, and the identity hash in 24.
//! An array's length follows it.

use exuvia::host::{ClassId, HEADER_SIZE, Primitive};

use super::memory::{Address, WORD};

pub const CLASS_OFFSET: usize = 0;
pub const LOCK_COUNT_OFFSET: usize = 4;
pub const LENGTH_OFFSET: usize = HEADER_SIZE as usize;
pub const ELEMENTS_OFFSET: usize = 16;

const HASH_SHIFT: u32 = 40;
pub const HASH_BITS: u32 = 64 - HASH_SHIFT;
/// A class id fits these bits and is never zero, so a forwarding address goes above them.
const FORWARDING_SHIFT: u32 = 16;

/// A reference or null. It is stale after anything that can collect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Object(pub usize);

impl Object {
    pub const NULL: Object = Object(0);

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn at(self, offset: usize) -> Address {
        Address(self.0) + offset
    }

    /// Where the fields start.
    #[inline(always)]
    pub fn payload(self) -> Address {
        self.at(HEADER_SIZE as usize)
    }

    #[inline(always)]
    pub fn class(self) -> ClassId {
        ClassId(self.at(CLASS_OFFSET).read())
    }

    #[inline(always)]
    pub fn length(self) -> usize {
        self.at(LENGTH_OFFSET).read::<u32>() as usize
    }

    #[inline(always)]
    pub fn element(self, index: usize, stride: usize) -> Address {
        self.at(ELEMENTS_OFFSET) + index.wrapping_mul(stride)
    }

    /// The elements of an array of `T`s.
    pub fn elements<'a, T>(self) -> &'a [T] {
        self.at(ELEMENTS_OFFSET).slice(self.length())
    }

    pub fn lock_count(self) -> Address {
        self.at(LOCK_COUNT_OFFSET)
    }

    /// The identity hash, or zero if it has none yet.
    pub fn hash(self) -> u32 {
        (self.at(0).read::<u64>() >> HASH_SHIFT) as u32
    }

    pub fn set_hash(self, hash: u32) {
        self.at(0).update(|header: &mut u64| *header |= u64::from(hash) << HASH_SHIFT);
    }

    #[inline(always)]
    pub(super) fn forwarded(self) -> Option<Object> {
        let header: usize = self.at(0).read();
        (header.trailing_zeros() >= FORWARDING_SHIFT).then_some(Object(header >> FORWARDING_SHIFT))
    }

    #[inline(always)]
    pub(super) fn forward_to(self, copy: Object) {
        self.at(0).write(copy.0 << FORWARDING_SHIFT);
    }
}

/// The header of a new object.
#[inline(always)]
pub fn header(class: ClassId) -> u64 {
    class.0.into()
}

#[inline(always)]
pub fn array_size(length: usize, stride: usize) -> usize {
    (ELEMENTS_OFFSET + length * stride + WORD - 1) & !(WORD - 1)
}

impl Address {
    /// Reads a primitive as a frame's slot holds it.
    #[inline(always)]
    pub fn load(self, primitive: Primitive) -> u64 {
        match primitive {
            Primitive::Boolean | Primitive::Byte => self.read::<i8>() as u64,
            Primitive::Char => self.read::<u16>().into(),
            Primitive::Short => self.read::<i16>() as u64,
            Primitive::Int | Primitive::Float => self.read::<u32>().into(),
            Primitive::Long | Primitive::Double => self.read(),
        }
    }

    /// Writes a primitive from a frame's slot.
    #[inline(always)]
    pub fn store(self, primitive: Primitive, bits: u64) {
        match primitive {
            Primitive::Boolean => self.write(bits as u8 & 1),
            Primitive::Byte => self.write(bits as u8),
            Primitive::Char | Primitive::Short => self.write(bits as u16),
            Primitive::Int | Primitive::Float => self.write(bits as u32),
            Primitive::Long | Primitive::Double => self.write(bits),
        }
    }
}

/// All that the collector knows of a class.
pub enum Shape {
    /// The references are offsets from the start of the object.
    Instance { size: usize, references: Box<[usize]>, referent: Option<Referent> },
    /// The references are offsets from the start of each element.
    Array { stride: usize, references: Box<[usize]> },
}

/// The one reference of a `java.lang.ref.Reference` that does not keep its object alive.
#[derive(Clone, Copy)]
pub struct Referent {
    pub offset: usize,
    pub strength: Strength,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Phantom references are as weak, since nothing is finalized.
    Weak,
    Soft,
}

/// The shapes of all classes, in the order of their ids.
#[derive(Default)]
pub struct Shapes(pub Vec<Shape>);

impl Shapes {
    #[inline(always)]
    pub fn size_of(&self, object: Object) -> usize {
        match *self.of(object) {
            Shape::Instance { size, .. } => size,
            Shape::Array { stride, .. } => array_size(object.length(), stride),
        }
    }

    /// Visits the address of each reference in an object.
    #[inline(always)]
    pub fn for_each_slot(&self, object: Object, mut visit: impl FnMut(Address)) {
        match self.of(object) {
            Shape::Instance { references, .. } => references.iter().for_each(|&offset| visit(object.at(offset))),
            Shape::Array { references, .. } if references.is_empty() => {}
            Shape::Array { stride, references } => {
                for index in 0..object.length() {
                    references.iter().for_each(|&offset| visit(object.element(index, *stride) + offset));
                }
            }
        }
    }

    /// The slot of an object's referent, if it has one that is no stronger than `clears`.
    #[inline(always)]
    pub fn weak_slot(&self, object: Object, clears: Strength) -> Option<Address> {
        let Shape::Instance { referent: Some(referent), .. } = self.of(object) else { return None };
        (referent.strength <= clears).then(|| object.at(referent.offset))
    }

    #[inline(always)]
    fn of(&self, object: Object) -> &Shape {
        &self.0[object.class().0 as usize - 1]
    }
}
