//! Reads values into words, and makes objects from words by a recipe.
//!
//! Every reference here is one that compiled code or the host has vouched for, and no collection runs while it is held.

use smallvec::SmallVec;

use super::slots::{class_of, copy_flat, fields_of, read, write};
use super::{Runtime, Thread};
use crate::allocations::Allocator;
use crate::host::{Constant, HEADER_SIZE, Host, Kind, Primitive, Ref, Storage};
use crate::nodes::{Access, Leaf};
use crate::scalarize::{Ingredient, ObjectRecipe, Recipe};

pub type Bits = SmallVec<[u64; 16]>;

/// Words, of which the collector must see the references.
#[derive(Default)]
pub struct Words {
    pub bits: Vec<u64>,
    pub kinds: Vec<Kind>,
}

/// Takes the value in a slot apart, into words that start out zero.
pub fn take_apart(
    host: &dyn Host,
    recipe: &Recipe,
    value: Ingredient,
    (slot, storage): (usize, Storage),
    words: &mut [u64],
) {
    match value {
        Ingredient::Word(word) => words[word as usize] = read(slot, storage),
        Ingredient::Object(index) => {
            let (object, Some(base)) = (&recipe.objects[index as usize], fields_of(host, slot, storage)) else {
                return;
            };
            if let Ingredient::Bit(word, bit) = object.tag {
                words[word as usize] |= 1 << bit;
            }
            take_apart(host, recipe, object.pointer, (slot, storage), words);
            for (&value, field) in object.fields.iter().zip(&host.class(object.class).fields) {
                take_apart(host, recipe, value, (base + field.offset as usize, field.storage), words);
            }
        }
        Ingredient::Choice(index) => {
            let choice = &recipe.choices[index as usize];
            let class = class_of(host, read(slot, storage) as Ref);
            let part =
                choice.values.iter().find(|&&(own, _)| Some(own) == class).map_or(choice.other, |&(_, part)| part);
            take_apart(host, recipe, part, (slot, storage), words);
        }
        _ => {}
    }
}

/// The bits of an ingredient, unless an object may have to be made for it.
pub fn existing(value: Ingredient, words: &[u64]) -> Option<u64> {
    match value {
        Ingredient::Bits(bits) => Some(bits),
        Ingredient::Constant(Constant::Object(handle, _)) => Some(read(handle.0, Storage::Reference)),
        Ingredient::Constant(constant) => Some(constant.bits()),
        Ingredient::Word(word) => Some(words[word as usize]),
        Ingredient::Bit(word, bit) => Some(words[word as usize] >> bit & 1),
        Ingredient::Object(_) | Ingredient::Choice(_) => None,
    }
}

/// Follows a recipe. Room for all its objects is reserved first, so nothing moves while they are made.
pub struct Assembly<'a> {
    thread: &'a Thread,
    host: &'a dyn Host,
    recipe: &'a Recipe,
    words: &'a [u64],
    made: SmallVec<[Ref; 8]>,
    /// Where its own objects start.
    first: Ref,
}

impl<'a> Assembly<'a> {
    /// Makes the objects that have identity, and locks them. `None` if the heap is full. A collection may change
    /// the words.
    pub fn open(
        thread: &'a Thread,
        runtime: &dyn Runtime,
        recipe: &'a Recipe,
        words: &'a mut [u64],
        allocator: Allocator,
    ) -> Option<Self> {
        let host = &*thread.linker.host;
        let bytes = recipe.objects.iter().map(|object| size_of(host, object)).sum();
        if thread.allocation.end.get() - thread.allocation.next.get() < bytes {
            thread.rooted.replace(Words { bits: words.to_vec(), kinds: recipe.words.clone() });
            let has_room = runtime.refill(bytes, matches!(allocator, Allocator::Deoptimization(_)));
            words.copy_from_slice(&thread.rooted.take().bits);
            if !has_room {
                return None;
            }
        }
        let mut assembly =
            Assembly { thread, host, recipe, words, made: SmallVec::new(), first: thread.allocation.next.get() };
        assembly.made.resize(recipe.objects.len(), 0);
        let mut fresh = Vec::new();
        for (index, object) in recipe.objects[..recipe.with_identity].iter().enumerate() {
            assembly.made[index] = assembly.value(object.pointer) as Ref;
            if assembly.made[index] == 0 {
                assembly.allocate(index);
                fresh.push((assembly.made[index], object));
            }
        }
        for (address, object) in fresh {
            assembly.fill(address, object);
            (0..object.locks).for_each(|_| runtime.lock(address));
        }
        Some(assembly)
    }

    /// Reports the objects that were made, if they are counted, and gives back the room of those that were not.
    #[inline]
    pub fn close(self, runtime: &dyn Runtime, allocator: Allocator) {
        if self.thread.counts_allocations.get() {
            let buffer = &self.thread.allocation;
            buffer.end.set(buffer.next.get());
            let fresh = self.made.iter().filter(|object| (self.first..buffer.next.get()).contains(object));
            fresh.for_each(|&object| runtime.allocated(object, allocator));
        }
    }

    pub fn value(&mut self, value: Ingredient) -> u64 {
        let index = match value {
            Ingredient::Object(index) => index as usize,
            Ingredient::Choice(index) => {
                let choice = &self.recipe.choices[index as usize];
                let parts = choice.values.iter().map(|&(_, part)| part).chain([choice.other]);
                return parts.map(|part| self.value(part)).find(|&object| object != 0).unwrap_or(0);
            }
            _ => return existing(value, self.words).expect("a word or a constant"),
        };
        let object = &self.recipe.objects[index];
        if self.made[index] == 0 && self.value(object.tag) as u32 != 0 {
            self.made[index] = self.value(object.pointer) as Ref;
            if self.made[index] == 0 {
                self.allocate(index);
                self.fill(self.made[index], object);
            }
        }
        self.made[index] as u64
    }

    fn allocate(&mut self, index: usize) {
        let object = &self.recipe.objects[index];
        let address = self.thread.bump(object.class, size_of(self.host, object));
        if self.host.class(object.class).array().is_some() {
            let offset = self.host.heap_layout().length_offset as usize;
            write(address + offset, Storage::Primitive(Primitive::Int), object.fields.len() as u64);
        }
        self.made[index] = address;
    }

    fn fill(&mut self, base: usize, object: &ObjectRecipe) {
        let info = self.host.class(object.class);
        let elements = info.array().map(|_| Access::element_of(self.host, object.class));
        for (index, &value) in object.fields.iter().enumerate() {
            let (offset, storage) = match elements {
                Some(access) => (access.offset + index as u32 * access.stride, access.storage),
                None => (info.fields[index].offset, info.fields[index].storage),
            };
            self.store(base + offset as usize, storage, value);
        }
    }

    fn store(&mut self, slot: usize, storage: Storage, value: Ingredient) {
        let Storage::Flat(class) = storage else { return write(slot, storage, self.value(value)) };
        if let Ingredient::Object(index) = value {
            let object = &self.recipe.objects[index as usize];
            // Null passes any cast, so its recipe may name another class. The slot is zero already.
            if self.value(object.tag) as u32 != 0 {
                let marker = Leaf::marker(self.host, class, 0);
                write(slot + marker.offset as usize, marker.storage, 1);
                self.fill(slot - HEADER_SIZE as usize, object);
            }
        } else if let source @ 1.. = self.value(value) as Ref {
            copy_flat(self.host, class, source + HEADER_SIZE as usize, slot);
        }
    }
}

fn size_of(host: &dyn Host, object: &ObjectRecipe) -> usize {
    let info = host.class(object.class);
    let size = info
        .array()
        .map_or(info.size, |array| host.heap_layout().elements_offset + object.fields.len() as u32 * array.stride);
    size.next_multiple_of(HEADER_SIZE) as usize
}
