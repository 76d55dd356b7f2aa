//! What `Unsafe` is built on. A place is an offset in an object, or an address if the object is null.

use exuvia::host::{Fault, Storage};

use crate::classes::{ClassRef, Place};
use crate::heap::{Address, Object};
use crate::vm::Vm;

/// What `Unsafe` takes for a field that does not exist.
const NO_FIELD: u64 = u64::MAX;
/// Marks the address of a static field, which the compiler must not take for memory outside the heap.
const STATIC: u64 = 1 << 63;

pub fn place(base: Object, offset: u64) -> Address {
    base.at((offset & !STATIC) as usize)
}

pub extern "C" fn peek(address: u64, size: u32) -> u64 {
    load(Address(address as usize), size)
}

pub extern "C" fn poke(address: u64, size: u32, bits: u64) {
    store(Address(address as usize), size, bits);
}

/// The place need not be aligned.
pub fn load(place: Address, size: u32) -> u64 {
    let mut bytes = [0; 8];
    bytes[..size as usize].copy_from_slice(place.slice(size as usize));
    u64::from_le_bytes(bytes)
}

pub fn store(place: Address, size: u32, bits: u64) {
    place.write_slice(&bits.to_le_bytes()[..size as usize]);
}

pub fn load_reference(vm: &Vm, base: Object, offset: u64) -> Result<Object, Fault> {
    let place = place(base, offset);
    flat_class(vm, base, offset).map_or_else(|| Ok(place.read()), |class| vm.load_flat(class, base, place))
}

pub fn store_reference(vm: &Vm, base: Object, offset: u64, value: Object) -> Result<(), Fault> {
    match flat_class(vm, base, offset) {
        Some(class) if !value.is_null() && value.class() != class.id => {
            return Err(Fault::ClassCast { class: value.class(), target: class.id });
        }
        Some(class) => vm.store_flat(class, place(base, offset), value),
        None => vm.heap.store(place(base, offset), value),
    }
    Ok(())
}

fn flat_class(vm: &Vm, base: Object, offset: u64) -> Option<ClassRef> {
    let fields = &vm.class_of(base.non_null().ok()?).info.fields;
    let Storage::Flat(class) = fields.iter().find(|field| u64::from(field.offset) == offset)?.storage else {
        return None;
    };
    Some(vm.universe.class(class))
}

/// The offset of an instance field, or the address of a static one.
pub fn field_offset(class: ClassRef, name: &str) -> u64 {
    match class.fields.iter().find(|field| &*field.file.name == name).map(|field| field.place) {
        Some(Place::Instance(index)) => class.info.fields[index].offset.into(),
        Some(Place::Static(address)) => address.0 as u64 | STATIC,
        None => NO_FIELD,
    }
}

/// The index of the first byte that differs, or -1.
pub fn mismatch(left: &[u8], right: &[u8]) -> i64 {
    const BLOCK: usize = 64;
    let same = BLOCK * left.chunks(BLOCK).zip(right.chunks(BLOCK)).take_while(|(left, right)| left == right).count();
    (same..left.len()).find(|&index| left[index] != right[index]).map_or(-1, |index| index as i64)
}

/// Allocates if the address is zero, and frees if the size is.
pub fn reallocate(address: u64, bytes: u64) -> u64 {
    // SAFETY: the address is null or came from here, as `Unsafe` demands of its callers.
    unsafe { libc::realloc(address as *mut libc::c_void, bytes as usize) as u64 }
}
