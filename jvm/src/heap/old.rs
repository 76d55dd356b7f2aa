//! The old space: promotion into it, its remembered slots, and its sliding compaction.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::check::Checker;
use super::memory::{Address, Region, WORD};
use super::object::{Object, Shapes, Strength};
use super::{POISON, Roots};

const BITS: usize = usize::BITS as usize;

/// Marking asks for an object this many objects before it reads it, so that the misses of the cache overlap.
const IN_FLIGHT: usize = 16;

/// Promotion likewise asks for what an object refers to when it is this many bytes ahead of the scan.
const SCAN_AHEAD: usize = 512;

pub struct OldSpace {
    region: Region,
    /// The bytes in use, which are at the start.
    pub used: usize,
    /// Memory past both this offset and `used` is zero.
    dirty: usize,
    /// A bit for each word that may hold a young reference.
    remembered: Vec<usize>,
    /// The indices in `remembered` that are not zero.
    remembered_groups: Vec<usize>,
    /// The references that were cleared, until Java takes them or they become unreachable themselves.
    pub cleared: Vec<Object>,
    checker: Checker,
}

impl OldSpace {
    pub fn new(capacity: usize) -> io::Result<OldSpace> {
        let region = Region::new(capacity)?.with_huge_pages(512 << 10);
        Ok(OldSpace {
            region,
            used: 0,
            dirty: 0,
            remembered: Vec::new(),
            remembered_groups: Vec::new(),
            cleared: Vec::new(),
            checker: Checker::default(),
        })
    }

    pub fn allocate_zeroed(&mut self, bytes: usize) -> Object {
        self.top().fill(0, bytes.min(self.dirty.saturating_sub(self.used)));
        self.allocate(bytes)
    }

    /// Notes a slot that was given a young reference. One outside this space is a root anyway.
    pub fn remember(&mut self, slot: Address) {
        if !(self.region.start..self.top()).contains(&slot) {
            return;
        }
        let word = self.word_of(slot.0);
        let group = word / BITS;
        if group >= self.remembered.len() {
            self.remembered.resize(group + 1, 0);
        }
        if self.remembered[group] == 0 {
            self.remembered_groups.push(group);
        }
        self.remembered[group] |= 1 << (word % BITS);
    }

    /// Moves every reachable young object here, breadth first, with the copies as the queue.
    pub fn promote(&mut self, young: &Range<usize>, shapes: &Shapes, roots: Roots) {
        let mut unscanned = self.top();
        roots(&mut |root| {
            if young.contains(&root.0) {
                *root = self.evacuate(*root, shapes);
            }
        });
        while let Some(group) = self.remembered_groups.pop() {
            let mut bits = std::mem::take(&mut self.remembered[group]);
            while bits != 0 {
                let word = group * BITS + bits.trailing_zeros() as usize;
                self.evacuate_slot(self.region.start + word * WORD, young, shapes);
                bits &= bits - 1;
            }
        }
        let mut ahead = unscanned;
        while unscanned < self.top() {
            // Any word may be a reference, and a wrong guess costs next to nothing.
            ahead = ahead.max(unscanned);
            while ahead < self.top().min(unscanned + SCAN_AHEAD) {
                let word: usize = ahead.read();
                if young.contains(&word) {
                    Address(word).prefetch();
                }
                ahead = ahead + WORD;
            }
            let object = Object(unscanned.0);
            shapes.for_each_slot(object, |slot| self.evacuate_slot(slot, young, shapes));
            unscanned = unscanned + shapes.size_of(object);
        }
    }

    /// Slides the reachable objects to the start. The nursery must be empty.
    ///
    /// Every word of a live object is marked, so its new place is the number of marks before it, and one pass both
    /// moves objects and corrects their references.
    pub fn compact(&mut self, shapes: &Shapes, roots: Roots, clears: Strength, poison: bool) {
        // Moving an address twice would be wrong, so a root that is visited twice gets the same answer twice.
        let mut rooted = Vec::new();
        roots(&mut |root| rooted.push(*root));
        let (marks, mut cleared) = self.mark(&rooted, shapes, clears);
        cleared.extend(self.cleared.iter().filter(|reference| marks.contains(self.word_of(reference.0))));
        let marks = marks.as_slice();

        let mut live_words = 0;
        let count = |group: &usize| {
            live_words += group.count_ones() as usize;
            live_words - group.count_ones() as usize
        };
        let marks_before: Vec<usize> = marks.iter().map(count).collect();
        // What lies below the first gap stays, which null does too. Long-lived objects gather there.
        let first_gap =
            self.region.start.0 + marks.iter().take_while(|&&group| group == usize::MAX).count() * BITS * WORD;
        let moved = |object: Object| {
            if object.0 < first_gap {
                return object;
            }
            let word = self.word_of(object.0);
            let below = marks[word / BITS] & ((1 << (word % BITS)) - 1);
            Object(self.region.start.0 + (marks_before[word / BITS] + below.count_ones() as usize) * WORD)
        };

        let mut rooted = rooted.into_iter();
        roots(&mut |root| *root = moved(rooted.next().expect("the roots are the same")));
        let mut word = 0;
        while let Some(first) = next_mark(marks, word) {
            let object = Object(self.region.start.0 + first * WORD);
            let (size, target) = (shapes.size_of(object), moved(object));
            shapes.for_each_slot(object, |slot| slot.write(moved(slot.read())));
            if target != object {
                object.at(0).copy_words(target.at(0), size);
            }
            word = first + size / WORD;
        }

        self.cleared = cleared.into_iter().map(moved).collect();

        let freed = self.used - live_words * WORD;
        self.dirty = self.dirty.max(self.used);
        self.used -= freed;
        if poison {
            self.top().fill(POISON, freed);
        }
    }

    /// The nursery must be empty.
    pub fn check(&mut self, whole: bool, shapes: &Shapes, roots: Roots) {
        self.checker.check(self.region.start..self.top(), whole, shapes, roots);
    }

    /// Gives back to the system what lies past `offset`, which is not in use.
    pub fn release_from(&mut self, offset: usize) {
        if self.dirty > offset {
            self.dirty = self.dirty.min(self.region.release_from(offset));
        }
    }

    /// Also clears the references whose referents are not marked, and gives those.
    fn mark(&self, rooted: &[Object], shapes: &Shapes, clears: Strength) -> (FixedBitSet, Vec<Object>) {
        let mut marks = FixedBitSet::with_capacity(self.used / WORD);
        let (mut pending, mut arriving, mut weak) = (rooted.to_vec(), VecDeque::with_capacity(IN_FLIGHT), Vec::new());
        pending.retain(|root| !root.is_null() && !marks.put(self.word_of(root.0)));
        loop {
            while arriving.len() < IN_FLIGHT
                && let Some(object) = pending.pop()
            {
                object.at(0).prefetch();
                arriving.push_back(object);
            }
            let Some(object) = arriving.pop_front() else { break };
            let (first, weak_slot) = (self.word_of(object.0), shapes.weak_slot(object, clears));
            marks.insert_range(first..first + shapes.size_of(object) / WORD);
            weak.extend(weak_slot.map(|slot| (object, slot)));
            shapes.for_each_slot(object, |slot| {
                let next: Object = slot.read();
                if !next.is_null() && Some(slot) != weak_slot && !marks.put(self.word_of(next.0)) {
                    pending.push(next);
                }
            });
        }
        let is_dead = |referent: Object| !referent.is_null() && !marks.contains(self.word_of(referent.0));
        weak.retain(|(_, slot)| is_dead(slot.read()));
        weak.iter().for_each(|(_, slot)| slot.write(Object::NULL));
        (marks, weak.into_iter().map(|(reference, _)| reference).collect())
    }

    #[inline(always)]
    fn evacuate_slot(&mut self, slot: Address, young: &Range<usize>, shapes: &Shapes) {
        let object: Object = slot.read();
        if young.contains(&object.0) {
            slot.write(self.evacuate(object, shapes));
        }
    }

    #[inline(always)]
    fn evacuate(&mut self, object: Object, shapes: &Shapes) -> Object {
        object.forwarded().unwrap_or_else(|| {
            let size = shapes.size_of(object);
            let copy = self.allocate(size);
            object.at(0).copy_words(copy.at(0), size);
            object.forward_to(copy);
            copy
        })
    }

    /// The heap's limits keep this within the region.
    #[inline(always)]
    fn allocate(&mut self, bytes: usize) -> Object {
        let object = Object(self.top().0);
        self.used += bytes;
        object
    }

    #[inline(always)]
    fn top(&self) -> Address {
        self.region.start + self.used
    }

    #[inline(always)]
    fn word_of(&self, address: usize) -> usize {
        (address - self.region.start.0) / WORD
    }
}

fn next_mark(marks: &[usize], from: usize) -> Option<usize> {
    let mut group = from / BITS;
    let mut bits = marks.get(group)? & (usize::MAX << (from % BITS));
    while bits == 0 {
        group += 1;
        bits = *marks.get(group)?;
    }
    Some(group * BITS + bits.trailing_zeros() as usize)
}
