//! Reads and writes the slots of objects from Rust, as compiled code would.
//!
//! Every address here is one that compiled code or the host has vouched for, and no collection runs while it is held.

use super::objects::Words;
use super::{Runtime, Thread};
use crate::host::{ClassId, HEADER_SIZE, Host, Kind, Primitive, Ref, Storage};
use crate::nodes::Leaf;

/// An unsigned byte.
pub const BYTE: Storage = Storage::Primitive(Primitive::Boolean);
pub const INT: Storage = Storage::Primitive(Primitive::Int);
pub const WORD: Storage = Storage::Primitive(Primitive::Long);

/// The class of an object, unless it is null.
pub fn class_of(host: &dyn Host, object: Ref) -> Option<ClassId> {
    let offset = host.heap_layout().class_offset as usize;
    (object != 0).then(|| ClassId(read(object + offset, INT) as u32))
}

/// Reads a slot that is not flat, and widens it as a load would.
pub fn read(address: usize, storage: Storage) -> u64 {
    fn at<T>(address: usize) -> T {
        // SAFETY: see the module's comment.
        unsafe { (address as *const T).read_unaligned() }
    }
    match storage {
        Storage::Primitive(Primitive::Boolean) => at::<u8>(address).into(),
        Storage::Primitive(Primitive::Byte) => at::<i8>(address) as u64,
        Storage::Primitive(Primitive::Char) => at::<u16>(address).into(),
        Storage::Primitive(Primitive::Short) => at::<i16>(address) as u64,
        Storage::Primitive(Primitive::Int | Primitive::Float) => at::<u32>(address).into(),
        _ => at(address),
    }
}

/// Writes a slot that is not flat, with no barrier.
pub fn write(address: usize, storage: Storage, bits: u64) {
    fn at<T>(address: usize, value: T) {
        // SAFETY: see the module's comment.
        unsafe { (address as *mut T).write_unaligned(value) }
    }
    match storage.size() {
        1 => at(address, bits as u8),
        2 => at(address, bits as u16),
        4 => at(address, bits as u32),
        _ => at(address, bits),
    }
}

/// Where a slot's fields would be if it were an object, or `None` if it holds null.
pub fn fields_of(host: &dyn Host, slot: usize, storage: Storage) -> Option<usize> {
    let Storage::Flat(class) = storage else { return Some(read(slot, storage) as Ref).filter(|&object| object != 0) };
    let marker = Leaf::marker(host, class, 0);
    (read(slot + marker.offset as usize, marker.storage) != 0).then(|| slot - HEADER_SIZE as usize)
}

/// Copies the fields of a value into a zeroed flat slot.
pub fn copy_flat(host: &dyn Host, class: ClassId, from: usize, to: usize) {
    let marker = Leaf::marker(host, class, 0);
    write(to + marker.offset as usize, marker.storage, 1);
    copy_fields(host, class, from, to);
}

fn copy_fields(host: &dyn Host, class: ClassId, from: usize, to: usize) {
    for Leaf { offset, storage, .. } in Leaf::flat_fields(host, class, 0) {
        let (from, to) = (from + offset as usize, to + offset as usize);
        match storage {
            Storage::Flat(inner) if fields_of(host, from, storage).is_some() => copy_flat(host, inner, from, to),
            Storage::Flat(_) => {}
            _ => write(to, storage, read(from, storage)),
        }
    }
}

impl Thread {
    /// Takes an object from the allocation buffer, which has room for it.
    pub(crate) fn bump(&self, class: ClassId, size: usize) -> Ref {
        let object = self.allocation.next.replace(self.allocation.next.get() + size);
        assert!(self.allocation.next.get() <= self.allocation.end.get());
        write(object, WORD, self.linker.host.class(class).header);
        object
    }

    /// A new instance or array, unless the heap is full. *Collects.*
    pub(crate) fn allocate(
        &self,
        runtime: &dyn Runtime,
        class: ClassId,
        length: u32,
        beyond_limit: bool,
    ) -> Option<Ref> {
        let info = self.linker.host.class(class);
        if info.array().is_some() {
            return runtime.new_array(class, length);
        }
        let size = info.size as usize;
        let has_room = self.allocation.end.get() - self.allocation.next.get() >= size;
        (has_room || runtime.refill(size, beyond_limit)).then(|| self.bump(class, size))
    }

    /// Reads a slot of `holder`. A flat value is copied to the heap, unless that is full. *Collects.*
    pub(crate) fn load(
        &self,
        runtime: &dyn Runtime,
        holder: Ref,
        slot: usize,
        storage: Storage,
        beyond_limit: bool,
    ) -> Option<u64> {
        let (host, Storage::Flat(class)) = (&*self.linker.host, storage) else { return Some(read(slot, storage)) };
        if fields_of(host, slot, storage).is_none() {
            return Some(0);
        }
        self.rooted.replace(Words { bits: vec![holder as u64], kinds: vec![Kind::Reference] });
        let copy = self.allocate(runtime, class, 0, beyond_limit);
        let moved = self.rooted.take().bits[0] as usize + (slot - holder);
        copy_fields(host, class, moved, copy? + HEADER_SIZE as usize);
        copy.map(|copy| copy as u64)
    }

    /// Writes a slot of an object, with its barrier.
    pub(crate) fn store(&self, runtime: &dyn Runtime, slot: usize, storage: Storage, bits: u64) {
        let (host, whole) = (&*self.linker.host, Leaf { field: None, storage, offset: 0 });
        if let Storage::Flat(class) = storage {
            whole.for_each_word(host, &mut |word| write(slot + word.offset as usize, word.storage, 0));
            if bits != 0 {
                copy_flat(host, class, (bits + u64::from(HEADER_SIZE)) as usize, slot);
            }
        } else {
            write(slot, storage, bits);
        }
        let young = &host.heap_layout().young;
        whole.for_each_word(host, &mut |Leaf { storage, offset, .. }| {
            let (slot, entries) = (slot + offset as usize, &self.remembered);
            if storage == Storage::Reference && !young.contains(&slot) && young.contains(&(read(slot, storage) as Ref))
            {
                write(entries.next.replace(entries.next.get() + size_of::<usize>()), WORD, slot as u64);
                if entries.next.get() >= entries.end.get() {
                    runtime.drain_remembered();
                }
            }
        });
    }
}
