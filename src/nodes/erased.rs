//! What a call knows of the value classes behind erased types, such as `Object` or `T`.

use super::Classes;
use crate::host::{ClassId, FieldId, MAX_CLASSES};

/// A place in a call whose declared type does not tell its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ErasedSlot {
    /// A parameter that is null or has the class.
    Parameter(u8),
    /// A parameter that may have the class, or any other.
    OpenParameter(u8),
    /// The result, which may have any other class too.
    Result,
    /// A field, by its class and index, of any value that the call passes. It may have any other class too.
    Field(u16, u8),
}

impl ErasedSlot {
    pub fn field(field: FieldId) -> Option<Self> {
        Some(ErasedSlot::Field(field.holder.0.try_into().ok()?, field.index.try_into().ok()?))
    }
}

/// A few slots, each with a class that travels as fields there. It is small enough to be part of an operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Erased([Option<(ErasedSlot, u16)>; 4]);

const _: () = assert!(MAX_CLASSES <= 1 << u16::BITS);

impl Erased {
    pub fn iter(self) -> impl Iterator<Item = (ErasedSlot, ClassId)> {
        self.0.into_iter().flatten().map(|(slot, class)| (slot, ClassId(class.into())))
    }

    pub fn is_empty(self) -> bool {
        self == Erased::default()
    }

    pub fn classes(self, slot: ErasedSlot) -> Classes {
        let classes = self.iter().filter(|&(other, _)| other == slot).map(|(_, class)| class);
        Classes::new(classes.collect()).expect("no more classes than slots")
    }
}

/// Keeps the first few, in an order of its own, so that equal sets name one entry of a method.
impl FromIterator<(ErasedSlot, ClassId)> for Erased {
    fn from_iter<I: IntoIterator<Item = (ErasedSlot, ClassId)>>(all: I) -> Self {
        let mut erased = Erased::default();
        for pair in all.into_iter().map(|(slot, class)| Some((slot, class.0 as u16))) {
            if let Some(free) = erased.0.iter().position(|&other| other.is_none() || other == pair) {
                erased.0[free] = pair;
            }
        }
        erased.0.sort_unstable();
        erased
    }
}
