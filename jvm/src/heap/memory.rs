//! Raw memory: addresses, mapped regions, and arenas for metadata.
//!
//! Like any VM, this one cannot prove to Rust that an address is good. It keeps a discipline instead: an address is
//! made only from a region and a layout, and an object's address is not used after anything that can collect.

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
use std::io;
use std::ops::{Add, Range};

use memmap2::{Advice, MmapMut, MmapOptions, UncheckedAdvice};

pub const WORD: usize = 8;
const PAGE: usize = 4096;

/// A place in one of the VM's regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address(pub usize);

impl Address {
    #[inline(always)]
    pub fn read<T: Copy>(self) -> T {
        // SAFETY: by the module's discipline the address is mapped, and holds a `T` at its natural alignment.
        unsafe { *(self.0 as *const T) }
    }

    #[inline(always)]
    pub fn write<T: Copy>(self, value: T) {
        // SAFETY: as for `read`.
        unsafe { *(self.0 as *mut T) = value }
    }

    /// Reads, changes and writes back.
    #[inline(always)]
    pub fn update<T: Copy>(self, change: impl FnOnce(&mut T)) {
        let mut value = self.read();
        change(&mut value);
        self.write(value);
    }

    /// Starts to bring the memory into the cache. Any address will do.
    #[inline(always)]
    pub fn prefetch(self) {
        // SAFETY: every x86-64 processor has this instruction, and it never faults.
        unsafe { _mm_prefetch(self.0 as *const i8, _MM_HINT_T0) }
    }

    /// The ranges may overlap.
    #[inline(always)]
    pub fn copy_to(self, target: Address, bytes: usize) {
        // SAFETY: by the module's discipline both ranges are mapped.
        unsafe { std::ptr::copy(self.0 as *const u8, target.0 as *mut u8, bytes) }
    }

    /// The same for whole words. Most objects are too small to be worth a call.
    #[inline(always)]
    pub fn copy_words(self, target: Address, bytes: usize) {
        const PAIR: usize = 2 * WORD;
        if !(PAIR..=2 * PAIR).contains(&bytes) {
            return self.copy_to(target, bytes);
        }
        let ends: [[usize; 2]; 2] = [self.read(), (self + (bytes - PAIR)).read()];
        target.write(ends[0]);
        (target + (bytes - PAIR)).write(ends[1]);
    }

    #[inline(always)]
    pub fn fill(self, byte: u8, bytes: usize) {
        // SAFETY: by the module's discipline the range is mapped.
        unsafe { std::ptr::write_bytes(self.0 as *mut u8, byte, bytes) }
    }

    /// The slice is good until the memory is next written or moved.
    #[inline(always)]
    pub fn slice<'a, T>(self, length: usize) -> &'a [T] {
        // SAFETY: by the module's discipline the range is mapped, and holds aligned `T`s.
        unsafe { std::slice::from_raw_parts(self.0 as *const T, length) }
    }

    /// The slice is good until the memory is next moved, and nothing else may use the memory meanwhile.
    pub fn bytes_mut<'a>(self, length: usize) -> &'a mut [u8] {
        // SAFETY: by the module's discipline the range is mapped.
        unsafe { std::slice::from_raw_parts_mut(self.0 as *mut u8, length) }
    }

    pub fn write_slice<T: Copy>(self, values: &[T]) {
        Address(values.as_ptr() as usize).copy_to(self, size_of_val(values));
    }
}

impl Add<usize> for Address {
    type Output = Address;

    #[inline(always)]
    fn add(self, bytes: usize) -> Address {
        Address(self.0.wrapping_add(bytes))
    }
}

/// Zeroed memory that costs nothing until it is touched.
pub struct Region {
    map: MmapMut,
    pub start: Address,
}

impl Region {
    pub fn new(bytes: usize) -> io::Result<Region> {
        let mut map = MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?;
        Ok(Region { start: Address(map.as_mut_ptr() as usize), map })
    }

    /// Asks for huge pages, except in the first bytes, which are all that a small program touches.
    pub fn with_huge_pages(self, small: usize) -> Region {
        if let Some(rest) = self.map.len().checked_sub(small) {
            // It is only advice.
            let _ = self.map.advise_range(Advice::HugePage, small, rest);
        }
        self
    }

    pub fn range(&self) -> Range<usize> {
        self.start.0..self.start.0 + self.map.len()
    }

    /// Returns the whole pages past `offset` to the system, and gives the offset from which all is zero.
    pub fn release_from(&self, offset: usize) -> usize {
        let offset = offset.next_multiple_of(PAGE).min(self.map.len());
        // SAFETY: the caller keeps nothing there, and no Rust reference points into a region.
        let released =
            unsafe { self.map.unchecked_advise_range(UncheckedAdvice::DontNeed, offset, self.map.len() - offset) };
        if released.is_ok() { offset } else { self.map.len() }
    }
}

/// Append-only storage for metadata that refers to itself freely.
///
/// Its references say `'static` but mean "as long as the VM": the VM owns every arena, no destructor follows such a
/// reference, and none leaves the crate.
pub struct Arena<T>(boxcar::Vec<T>);

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Arena(boxcar::Vec::new())
    }
}

impl<T> Arena<T> {
    pub fn push(&self, value: T) -> &'static T {
        self.push_with(|_| value)
    }

    /// Adds a value that knows its index.
    pub fn push_with(&self, make: impl FnOnce(usize) -> T) -> &'static T {
        self.get(self.0.push_with(make))
    }

    #[inline]
    pub fn get(&self, index: usize) -> &'static T {
        // SAFETY: elements never move, and the type's comment says why none is used after the arena is dropped.
        unsafe { &*std::ptr::from_ref(&self.0[index]) }
    }

    pub fn len(&self) -> usize {
        self.0.count()
    }
}
