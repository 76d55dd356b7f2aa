//! Value objects: flat storage, `==` and the identity hash. Values nest without bound, so nothing here recurses.

use exuvia::host::{Fault, FieldInfo, HEADER_SIZE, Storage, ValueHash};

use crate::classes::ClassRef;
use crate::heap::{Address, HASH_BITS, Object};
use crate::vm::Vm;

/// The tag of a union, whose words come first, where a member has its fields.
fn tag_of(union: ClassRef, place: Address) -> Address {
    place + (union.info.fields[0].offset - HEADER_SIZE) as usize
}

impl Vm {
    /// Copies the flat value at `place` in `holder` to a new object.
    #[inline]
    pub fn load_flat(&self, class: ClassRef, holder: Object, place: Address) -> Result<Object, Fault> {
        if is_null(class, place) {
            return Ok(Object::NULL);
        }
        let class =
            class.members.get().map_or(class, |members| members[usize::from(tag_of(class, place).read::<u8>()) - 1]);
        let (value, place) = match self.try_allocate(class.id, class.info.size as usize) {
            Some(value) => (value, place),
            None => {
                let (offset, holder) = (place.0 - holder.0, self.heap.hold(holder));
                (self.new_instance(class)?, holder.get().at(offset))
            }
        };
        place.copy_to(value.payload(), class.layout.payload);
        Ok(value)
    }

    #[inline]
    pub fn store_flat(&self, class: ClassRef, place: Address, value: Object) {
        let flat = class.layout.flat.expect("the class is stored flat");
        if value.is_null() {
            return place.fill(0, flat.size);
        }
        let own = self.class_of(value);
        self.copy_fields(own, value.payload(), place);
        if let Some(members) = class.members.get() {
            let index = members.iter().position(|&member| member == own).expect("a class that the type permits");
            tag_of(class, place).write(index as u8 + 1);
        }
        (place + flat.marker).write(true);
    }

    #[inline]
    pub(super) fn copy_fields(&self, class: ClassRef, from: Address, to: Address) {
        from.copy_to(to, class.layout.payload);
        self.heap.copied(to, 1, 0, &class.layout.references);
    }

    /// Java's `==` on references.
    #[inline(always)]
    pub fn same(&self, left: Object, right: Object) -> bool {
        left == right || (have_one_class(left, right) && self.have_same_state(left, right))
    }

    /// `==` on distinct objects of one class. Padding may hold anything, so it goes field by field.
    pub fn have_same_state(&self, left: Object, right: Object) -> bool {
        let (mut next, mut pending) = (Some((left, right)), Vec::new());
        while let Some((left, right)) = next.take().or_else(|| pending.pop()) {
            let (class, left, right) = (self.class_of(left), left.payload(), right.payload());
            let differs = |&(offset, primitive)| (left + offset).load(primitive) != (right + offset).load(primitive);
            if !class.is_value() || class.layout.primitives.iter().any(differs) {
                return false;
            }
            for &offset in &class.layout.references {
                match ((left + offset).read::<Object>(), (right + offset).read::<Object>()) {
                    (left, right) if left == right => {}
                    (left, right) if have_one_class(left, right) => pending.extend(next.replace((left, right))),
                    _ => return false,
                }
            }
        }
        true
    }

    /// Does `System.identityHashCode`.
    pub fn hash_of(&self, object: Object) -> i32 {
        let mut current = match self.hash_or_fields(object) {
            Part::Hash(hash) => return hash,
            Part::Fields(class, start) => Hashing::new(class, start),
        };
        let mut enclosing = Vec::new();
        loop {
            match current.fields.next().map(|field| self.hash_part(field, current.start)) {
                Some(Part::Hash(hash)) => current.hash = current.hash.with(hash),
                Some(Part::Fields(class, start)) => {
                    enclosing.push(std::mem::replace(&mut current, Hashing::new(class, start)));
                }
                None => match enclosing.pop() {
                    Some(outer) => current = Hashing { hash: outer.hash.with(current.hash.0), ..outer },
                    None => return current.hash.0,
                },
            }
        }
    }

    fn hash_part(&self, field: &FieldInfo, start: Address) -> Part {
        let place = start + (field.offset - HEADER_SIZE) as usize;
        match field.storage {
            Storage::Primitive(primitive) if primitive.size() == 8 => {
                Part::Hash(place.read::<i32>() ^ (place + 4).read::<i32>())
            }
            Storage::Primitive(primitive) => Part::Hash(place.load(primitive) as i32),
            Storage::Reference => self.hash_or_fields(place.read()),
            Storage::Flat(class) => match self.universe.class(class) {
                class if is_null(class, place) => Part::Hash(0),
                class => Part::Fields(class, place),
            },
        }
    }

    fn hash_or_fields(&self, object: Object) -> Part {
        if object.is_null() {
            return Part::Hash(0);
        }
        let class = self.class_of(object);
        if class.is_value() {
            return Part::Fields(class, object.payload());
        }
        if object.hash() == 0 {
            object.set_hash(self.hashes.borrow_mut().u32(1..1 << HASH_BITS));
        }
        Part::Hash(object.hash() as i32)
    }
}

/// What a field adds to a hash: a number, or a value whose fields start at an address.
enum Part {
    Hash(i32),
    Fields(ClassRef, Address),
}

/// A value whose hash is partly computed.
struct Hashing {
    hash: ValueHash,
    fields: std::slice::Iter<'static, FieldInfo>,
    start: Address,
}

impl Hashing {
    fn new(class: ClassRef, start: Address) -> Hashing {
        Hashing { hash: ValueHash::of_class(class.id), fields: class.info.fields.iter(), start }
    }
}

#[inline(always)]
fn is_null(class: ClassRef, place: Address) -> bool {
    (place + class.layout.flat.expect("the class is stored flat").marker).read::<u8>() == 0
}

#[inline(always)]
fn have_one_class(left: Object, right: Object) -> bool {
    !left.is_null() && !right.is_null() && left.class() == right.class()
}
