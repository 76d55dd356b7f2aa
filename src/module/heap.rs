//! A copying collector with two halves (Cheney, 1970). Both count as young, so no barrier ever remembers a slot.
//!
//! A header holds the class id, the lock count and 24 bits of hash. An array's length follows it.

use std::cell::Cell;
use std::io;

use memmap2::{MmapOptions, MmapRaw};

use super::tables::Tables;
use crate::Buffer;
use crate::host::{ClassId, HEADER_SIZE, HeapLayout, Ref, Storage};
use crate::runtime::slots::{self, INT, WORD};

const HALF: usize = 512 << 20;

/// Kept back for the objects of deoptimizations and faults.
const RESERVE: usize = 1 << 20;

/// How much is allocated between collections at least, and how much is zeroed at a time.
const LEAST_PERIOD: usize = 1 << 20;
const CHUNK: usize = 32 << 10;

pub const LOCK_COUNT: usize = 4;
pub const LENGTH: usize = 8;
const ELEMENTS: usize = 16;

/// The class id in the header of an object that has moved. The other half is where to.
const FORWARDED: u32 = u32::MAX;

pub struct Heap {
    memory: MmapRaw,
    /// The start of the half in use, and where in it the next collection is due.
    start: Cell<usize>,
    due: Cell<usize>,
    /// The bytes that were allocated before the latest collection, less those that it kept.
    collected: Cell<u64>,
}

impl Heap {
    pub fn new() -> io::Result<Heap> {
        let memory: MmapRaw = MmapOptions::new().len(2 * HALF).no_reserve_swap().map_anon()?.into();
        let start = memory.as_ptr() as usize;
        Ok(Heap { memory, start: start.into(), due: (start + LEAST_PERIOD).into(), collected: 0.into() })
    }

    fn base(&self) -> usize {
        self.memory.as_ptr() as usize
    }

    pub fn layout(&self) -> HeapLayout {
        HeapLayout {
            class_offset: 0,
            lock_count_offset: LOCK_COUNT as u32,
            length_offset: LENGTH as u32,
            elements_offset: ELEMENTS as u32,
            young: self.base()..self.base() + 2 * HALF,
            mirrors: 0,
        }
    }

    pub fn attach(&self, buffer: &Buffer) {
        buffer.next.set(self.start.get());
        buffer.end.set(self.start.get());
    }

    pub fn bytes_allocated(&self, buffer: &Buffer) -> u64 {
        self.collected.get() + (buffer.next.get() - self.start.get()) as u64
    }

    /// Makes the buffer hold this many zeroed bytes, unless they do not fit even after `collect`.
    pub fn refill(&self, buffer: &Buffer, bytes: usize, beyond_limit: bool, collect: impl FnOnce()) -> bool {
        let capacity = if beyond_limit { HALF } else { HALF - RESERVE };
        if bytes <= capacity && buffer.next.get() + bytes > self.due.get() {
            collect();
        }
        let (needed, limit) = (buffer.next.get().saturating_add(bytes), self.start.get() + capacity);
        if needed > limit {
            return false;
        }
        let end = (buffer.next.get() + CHUNK).min(limit).max(needed).max(buffer.end.get());
        // SAFETY: it is the unused part of the half in use.
        unsafe { (buffer.end.get() as *mut u8).write_bytes(0, end - buffer.end.get()) };
        buffer.end.set(end);
        true
    }

    /// Moves what the roots lead to into the other half.
    pub fn collect(&self, tables: &Tables, buffer: &Buffer, roots: impl FnOnce(&mut dyn FnMut(&mut Ref))) {
        let allocated = self.bytes_allocated(buffer);
        let start = if self.start.get() == self.base() { self.base() + HALF } else { self.base() };
        let (mut scanned, end) = (start, Cell::new(start));
        let mut forward = |object: &mut Ref| {
            if !(self.start.get()..buffer.next.get()).contains(object) {
                return;
            }
            if slots::read(*object, INT) as u32 != FORWARDED {
                let size = size_of(tables, *object);
                let copy = end.replace(end.get() + size);
                // SAFETY: each object is copied once, into a half as large as its own.
                unsafe { (copy as *mut u8).copy_from_nonoverlapping(*object as *const u8, size) };
                slots::write(*object, WORD, ((copy - start) as u64) << 32 | u64::from(FORWARDED));
            }
            *object = start + (slots::read(*object, WORD) >> 32) as usize;
        };
        roots(&mut forward);
        while scanned < end.get() {
            let layout = tables.layout(class_at(scanned));
            let (first, count, stride) = match layout.info.array() {
                Some(array) => (scanned + ELEMENTS, length(scanned), array.stride as usize),
                None => (scanned, 1, 0),
            };
            for &offset in &layout.references {
                for slot in (0..count).map(|index| first + index * stride + offset as usize) {
                    let mut object = slots::read(slot, Storage::Reference) as Ref;
                    forward(&mut object);
                    slots::write(slot, Storage::Reference, object as u64);
                }
            }
            scanned += size_of(tables, scanned);
        }
        let live = scanned - start;
        self.start.set(start);
        self.due.set((scanned + live.max(LEAST_PERIOD)).min(start + HALF - RESERVE));
        self.collected.set(allocated - live as u64);
        buffer.next.set(scanned);
        buffer.end.set(scanned);
    }
}

pub fn class_at(object: Ref) -> ClassId {
    ClassId(slots::read(object, INT) as u32)
}

pub fn length(array: Ref) -> usize {
    slots::read(array + LENGTH, INT) as usize
}

pub fn element(array: Ref, index: usize, stride: u32) -> usize {
    array + ELEMENTS + index * stride as usize
}

/// The bytes of an instance, or of an array of this length.
pub fn size_for(tables: &Tables, class: ClassId, length: usize) -> usize {
    let info = &tables.layout(class).info;
    info.array()
        .map_or(info.size as usize, |array| element(0, length, array.stride).next_multiple_of(HEADER_SIZE as usize))
}

fn size_of(tables: &Tables, object: Ref) -> usize {
    let class = class_at(object);
    size_for(tables, class, tables.layout(class).info.array().map_or(0, |_| length(object)))
}
