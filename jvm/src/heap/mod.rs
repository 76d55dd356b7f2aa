//! A precise, generational, moving heap.
//!
//! Objects are born in the nursery and promoted when they first survive. Large arrays are born old. The old space is
//! compacted when it has doubled. This module holds the policy, the write barrier and the roots of Rust code.

mod check;
mod globals;
mod memory;
mod nursery;
mod object;
mod old;

use std::cell::{Cell, RefCell};
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use exuvia::Thread;
use exuvia::host::{ClassId, HeapLayout};

pub use self::globals::Globals;
pub use self::memory::{Address, Arena, Region, WORD};
pub use self::nursery::Nursery;
use self::object::Shapes;
pub use self::object::{HASH_BITS, LENGTH_OFFSET, Object, Referent, Shape, Strength, array_size, header};
use self::old::OldSpace;
use crate::console::log;
use crate::options::Options;

/// How much of the nursery is zeroed ahead of allocation: little enough to be in cache when it is used.
const ZEROED_AHEAD: usize = 32 << 10;
/// From this size up, an array is not worth copying out of the nursery.
const LARGE_ARRAY: usize = 512 << 10;
/// The old space is not compacted before it holds this much.
const FIRST_COMPACTION: usize = 16 << 20;
/// What deoptimization and `OutOfMemoryError` itself may use of a full heap.
const RESERVE: usize = 1 << 20;
const REMEMBERED_SLOTS: usize = 4096;
const POISON: u8 = 0xDB;

/// Sees one root, which may be null, and may change it.
pub type Visitor<'a> = &'a mut dyn FnMut(&mut Object);
/// Shows a visitor some roots, in the same order each time.
pub type Roots<'a> = &'a dyn Fn(Visitor);

pub struct Heap {
    /// Holds the allocation buffer and the remembered slots, which compiled code shares.
    pub thread: Box<Thread>,
    globals: Arc<Globals>,
    young: Range<usize>,
    remembered: Region,
    /// The objects that Rust code holds, innermost last.
    held: RefCell<Vec<Object>>,
    spaces: RefCell<Spaces>,
    /// Whether a collection must wait. What the nursery has no room for is then born old.
    pub is_pinned: Cell<bool>,
    logs: bool,
    /// Whether the buffer gets no more than is asked for, so that each allocation can be counted on its slow path.
    is_counted: bool,
}

struct Spaces {
    nursery: Nursery,
    old: OldSpace,
    shapes: Shapes,
    /// The heap is full when the old space holds more than this after compaction.
    limit: usize,
    /// The old space is compacted when it holds more than this.
    threshold: usize,
    /// Leaves out what is in the nursery now.
    allocated: u64,
    collections: u64,
    stress: Option<fastrand::Rng>,
}

/// The heap's figures, in bytes but for the count.
pub struct Usage {
    pub allocated: u64,
    pub collections: u64,
    pub used: usize,
    pub committed: usize,
}

/// What the compiler needs to know of the heap.
pub fn layout(nursery: &Nursery, globals: &Globals) -> HeapLayout {
    HeapLayout {
        class_offset: object::CLASS_OFFSET as u32,
        lock_count_offset: object::LOCK_COUNT_OFFSET as u32,
        length_offset: object::LENGTH_OFFSET as u32,
        elements_offset: object::ELEMENTS_OFFSET as u32,
        young: nursery.range(),
        mirrors: globals.mirror_slot(ClassId(0)).0,
    }
}

impl Heap {
    pub fn new(
        options: &Options,
        mut nursery: Nursery,
        globals: Arc<Globals>,
        thread: Box<Thread>,
    ) -> io::Result<Heap> {
        let young = nursery.range();
        let limit = options.max_heap - young.len();
        // The limit is noticed one promotion late, and so is the end of the reserve.
        let old = OldSpace::new(limit.saturating_add(2 * young.len() + RESERVE))?;
        let remembered = Region::new(REMEMBERED_SLOTS * WORD)?;
        thread.remembered.next.set(remembered.range().start);
        thread.remembered.end.set(remembered.range().end);
        nursery.reset(&thread.allocation, 0);
        let spaces = RefCell::new(Spaces {
            nursery,
            old,
            shapes: Shapes::default(),
            limit,
            threshold: limit.min(FIRST_COMPACTION),
            allocated: 0,
            collections: 0,
            stress: options.stress.gc.then(|| fastrand::Rng::with_seed(options.stress.seed)),
        });
        Ok(Heap {
            thread,
            globals,
            young,
            remembered,
            held: RefCell::default(),
            spaces,
            logs: options.log.gc,
            is_counted: options.explain,
            is_pinned: Cell::new(false),
        })
    }

    /// Describes the class with the next id.
    pub fn add_shape(&self, shape: Shape) {
        self.spaces.borrow_mut().shapes.0.push(shape);
    }

    /// Takes zeroed memory from the thread's buffer, if it has enough.
    #[inline(always)]
    pub fn bump(&self, bytes: usize) -> Option<Object> {
        let buffer = &self.thread.allocation;
        let start = buffer.next.get();
        (start + bytes <= buffer.end.get()).then(|| {
            buffer.next.set(start + bytes);
            Object(start)
        })
    }

    /// Finds zeroed memory that the thread's buffer lacks, unless the heap is full.
    pub fn allocate(&self, bytes: usize, beyond_limit: bool, roots: Roots) -> Option<Object> {
        if bytes < LARGE_ARRAY.min(self.young.len() / 8) {
            let object = self.refill(bytes, beyond_limit, roots).then(|| self.bump(bytes)).flatten();
            if object.is_some() || !self.is_pinned.get() {
                return object;
            }
        }
        let spaces = &mut *self.spaces.borrow_mut();
        if spaces.old.used + bytes > spaces.threshold {
            self.collect(spaces, Some(bytes), roots);
        }
        (spaces.old.used + bytes <= spaces.limit).then(|| {
            spaces.allocated += bytes as u64;
            spaces.old.allocate_zeroed(bytes)
        })
    }

    /// Makes the thread's buffer hold at least `bytes`, unless the heap is full.
    pub fn refill(&self, bytes: usize, beyond_limit: bool, roots: Roots) -> bool {
        let buffer = &self.thread.allocation;
        if buffer.next.get() + bytes <= buffer.end.get() {
            return true;
        }
        let spaces = &mut *self.spaces.borrow_mut();
        let allowed = spaces.limit + if beyond_limit { self.young.len() + RESERVE } else { 0 };
        // Collections under stress thin out, so that their number grows as the square root of what a program allocates.
        let period = 8 + spaces.collections as usize / 2;
        let is_due = spaces.stress.as_mut().is_some_and(|random| !self.is_counted || random.usize(..period) == 0);
        if is_due || spaces.nursery.available(buffer) < bytes || spaces.old.used > allowed {
            self.collect(spaces, None, roots);
        }
        if spaces.old.used > allowed || spaces.nursery.available(buffer) < bytes {
            return false;
        }
        let extra = match &mut spaces.stress {
            _ if self.is_counted || spaces.old.used > spaces.limit => 0,
            Some(random) => random.usize(..period) * WORD,
            None => ZEROED_AHEAD,
        };
        spaces.nursery.extend(buffer, bytes + extra);
        true
    }

    pub fn collect_all(&self, roots: Roots) {
        self.collect(&mut self.spaces.borrow_mut(), Some(0), roots);
    }

    /// A reference that a collection has cleared, or null when there are no more.
    pub fn take_cleared(&self) -> Object {
        self.spaces.borrow_mut().old.cleared.pop().unwrap_or(Object::NULL)
    }

    /// Empties the nursery. Compacts too if that is due, or to find `wanted` bytes in the old space.
    fn collect(&self, spaces: &mut Spaces, wanted: Option<usize>, frames: Roots) {
        if self.is_pinned.get() {
            return;
        }
        let started = Instant::now();
        let mut globals = self.globals.lock();
        globals.objects_will_move();
        let classes = spaces.shapes.0.len() as u32;
        let roots = |visit: Visitor| {
            frames(visit);
            globals.visit_roots(visit);
            (1..=classes).for_each(|id| self.globals.mirror_slot(ClassId(id)).update(&mut *visit));
            self.held.borrow_mut().iter_mut().for_each(&mut *visit);
            self.thread.visit_roots(&mut |root| {
                let mut object = Object(*root);
                visit(&mut object);
                *root = object.0;
            });
        };

        let buffer = &self.thread.allocation;
        let (young, old) = (spaces.nursery.used(buffer), spaces.old.used);
        spaces.allocated += young as u64;
        spaces.collections += 1;
        self.drain_into(&mut spaces.old);
        spaces.old.promote(&self.young, &spaces.shapes, &roots);
        let mut compacts = wanted.is_some() || spaces.old.used > spaces.threshold;
        if let Some(random) = &mut spaces.stress {
            compacts |= random.usize(..4 + spaces.old.used / 4096) == 0;
            spaces.nursery.reset_with_poison(buffer);
            spaces.old.check(compacts, &spaces.shapes, &roots);
        } else {
            spaces.nursery.reset(buffer, spaces.old.used - old);
        }

        if compacts {
            spaces.old.compact(&spaces.shapes, &roots, Strength::Weak, spaces.stress.is_some());
            if spaces.old.used + wanted.unwrap_or(0) > spaces.limit {
                spaces.old.compact(&spaces.shapes, &roots, Strength::Soft, spaces.stress.is_some());
            }
            if spaces.stress.is_some() {
                spaces.old.check(true, &spaces.shapes, &roots);
            }
            let needed = spaces.old.used + wanted.unwrap_or(0);
            spaces.threshold = (2 * needed).max(FIRST_COMPACTION).min(spaces.limit);
            spaces.old.release_from(spaces.threshold.max(spaces.old.used));
        }
        if self.logs {
            let (sort, before, after) = (if compacts { "full" } else { "young" }, young + old, spaces.old.used);
            log!("[gc] {sort}: {} KB -> {} KB in {:.1?}", before >> 10, after >> 10, started.elapsed());
        }
    }

    /// Writes a reference into an object.
    #[inline(always)]
    pub fn store(&self, slot: Address, value: Object) {
        slot.write(value);
        if self.is_young(value.0) && !self.is_young(slot.0) {
            let buffer = &self.thread.remembered;
            Address(buffer.next.replace(buffer.next.get() + WORD)).write(slot);
            if buffer.next == buffer.end {
                self.drain_remembered();
            }
        }
    }

    /// Applies the barrier to `count` runs of `stride` bytes that were copied to `start`.
    #[inline(always)]
    pub fn copied(&self, start: Address, count: usize, stride: usize, references: &[usize]) {
        if !references.is_empty() && !self.is_young(start.0) {
            for run in (0..count).map(|index| start + index * stride) {
                references.iter().for_each(|&offset| self.store(run + offset, (run + offset).read()));
            }
        }
    }

    #[cold]
    pub fn drain_remembered(&self) {
        self.drain_into(&mut self.spaces.borrow_mut().old);
    }

    fn drain_into(&self, old: &mut OldSpace) {
        let start = self.remembered.start;
        let count = (self.thread.remembered.next.replace(start.0) - start.0) / WORD;
        start.slice(count).iter().for_each(|&slot| old.remember(slot));
    }

    #[inline(always)]
    fn is_young(&self, address: usize) -> bool {
        self.young.start <= address && address < self.young.end
    }

    /// Keeps track of an object across collections.
    pub fn hold(&self, object: Object) -> Held<'_> {
        let mut held = self.held.borrow_mut();
        held.push(object);
        Held { heap: self, index: held.len() - 1 }
    }

    pub fn usage(&self) -> Usage {
        let spaces = self.spaces.borrow();
        let young = spaces.nursery.used(&self.thread.allocation);
        Usage {
            allocated: spaces.allocated + young as u64,
            collections: spaces.collections,
            used: spaces.old.used + young,
            committed: spaces.threshold.max(spaces.old.used) + spaces.nursery.size,
        }
    }
}

/// An object that the collector keeps alive and follows. These are dropped in the reverse of the order of making.
pub struct Held<'a> {
    heap: &'a Heap,
    index: usize,
}

impl Held<'_> {
    pub fn get(&self) -> Object {
        self.heap.held.borrow()[self.index]
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.heap.held.borrow_mut().truncate(self.index);
    }
}
