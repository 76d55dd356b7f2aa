//! Checks the heap after each collection under stress. A missed barrier or root leaves a reference to the nursery, or to
//! the middle of an object.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::Roots;
use super::memory::{Address, WORD};
use super::object::{Object, Shapes};

/// A heap of this many bytes is checked whole every time.
const SMALL: usize = 32 << 10;

#[derive(Default)]
pub struct Checker {
    /// A bit for each word that has been checked, which is set where an object starts.
    starts: FixedBitSet,
}

impl Checker {
    /// Panics unless `space` is a row of whole objects, and each root and each of their references is null or one of them.
    /// Unless `whole` is set, it may skip the objects that it has seen, which must not have moved.
    pub fn check(&mut self, space: Range<Address>, whole: bool, shapes: &Shapes, roots: Roots) {
        let word = |address: usize| address.wrapping_sub(space.start.0) / WORD;
        if whole || space.end < space.start + SMALL {
            self.starts = FixedBitSet::new();
        }
        let (mut next, mut objects) = (space.start + self.starts.len() * WORD, Vec::new());
        self.starts.grow(word(space.end.0));
        while next < space.end {
            let object = *objects.push_mut(Object(next.0));
            assert!((1..=shapes.0.len()).contains(&(object.class().0 as usize)), "{:#x} has no class", object.0);
            self.starts.insert(word(object.0));
            next = next + shapes.size_of(object);
        }
        assert!(next == space.end, "the last object ends past the heap");

        let is_valid = |it: Object| it.is_null() || (it.0.is_multiple_of(WORD) && self.starts.contains(word(it.0)));
        roots(&mut |root| assert!(is_valid(*root), "a root holds {:#x}, which is no object", root.0));
        for object in objects {
            shapes.for_each_slot(object, |slot| {
                let (held, offset, class) = (slot.read::<Object>(), slot.0 - object.0, object.class());
                assert!(is_valid(held), "offset {offset} of a {class:?} holds {:#x}, which is no object", held.0);
            });
        }
    }
}
