//! The young space, which is handed to the thread a little at a time and emptied by every collection.

use std::io;
use std::ops::Range;

use exuvia::Buffer;

use super::POISON;
use super::memory::{Address, Region};

/// Small enough to stay in cache, large enough for most objects to die in it.
const PREFERRED_SIZE: usize = 4 << 20;
/// It starts at this size, which is enough for a program that allocates only while it warms up, and doubles after this
/// many collections.
const FIRST_SIZE: usize = 1 << 20;
const EARLY_COLLECTIONS: u32 = 8;
const GREATEST_SIZE: usize = 32 << 20;
/// After this many collections in a row that keep almost nothing, a grown nursery shrinks.
const QUIET_COLLECTIONS: u32 = 16;

pub struct Nursery {
    region: Region,
    /// The bytes of the region that are used before a collection.
    pub size: usize,
    /// Where allocation began after the last collection.
    first: usize,
    early_collections: u32,
    quiet_collections: u32,
}

impl Nursery {
    pub fn new(max_heap: usize) -> io::Result<Nursery> {
        let capacity = (max_heap / 8).min(GREATEST_SIZE).next_multiple_of(4096);
        let region = Region::new(capacity)?.with_huge_pages(FIRST_SIZE);
        Ok(Nursery {
            first: region.start.0,
            region,
            size: capacity.min(FIRST_SIZE),
            early_collections: 0,
            quiet_collections: 0,
        })
    }

    pub fn range(&self) -> Range<usize> {
        self.region.range()
    }

    pub fn used(&self, buffer: &Buffer) -> usize {
        buffer.next.get() - self.first
    }

    pub fn available(&self, buffer: &Buffer) -> usize {
        self.region.start.0 + self.size - buffer.next.get()
    }

    /// Makes the buffer hold `bytes` of zeroed memory, or all that is available.
    pub fn extend(&self, buffer: &Buffer, bytes: usize) {
        let end = buffer.next.get() + bytes.min(self.available(buffer));
        let old_end = buffer.end.replace(end);
        Address(old_end).fill(0, end - old_end);
    }

    /// Starts again after a collection, larger if much survived.
    pub fn reset(&mut self, buffer: &Buffer, survived: usize) {
        self.quiet_collections = if survived < self.size / 128 { self.quiet_collections + 1 } else { 0 };
        if self.size < PREFERRED_SIZE {
            self.early_collections += 1;
        }
        if survived > self.size / 8 || (self.size < PREFERRED_SIZE && self.early_collections > EARLY_COLLECTIONS) {
            self.size = self.range().len().min(2 * self.size);
        } else if self.quiet_collections >= QUIET_COLLECTIONS && self.size > PREFERRED_SIZE {
            self.quiet_collections = 0;
            self.size = PREFERRED_SIZE.max(self.region.release_from(self.size / 2));
        }
        self.start_at(buffer, self.region.start.0);
    }

    /// Starts again past the memory just used, and spoils that, so that a stale reference fails at once.
    pub fn reset_with_poison(&mut self, buffer: &Buffer) {
        Address(self.first).fill(POISON, self.used(buffer));
        let has_room = self.available(buffer) > self.size / 2;
        self.start_at(buffer, if has_room { buffer.next.get() } else { self.region.start.0 });
    }

    fn start_at(&mut self, buffer: &Buffer, first: usize) {
        self.first = first;
        buffer.next.set(first);
        buffer.end.set(first);
    }
}
