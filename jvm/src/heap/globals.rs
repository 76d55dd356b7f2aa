//! Slots at fixed addresses: static fields, class mirrors, and the constants of compiled code.

use std::io;

use exuvia::host::{ClassId, MAX_CLASSES};
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::memory::{Address, Region, WORD};
use super::{Object, Visitor};

/// Far more than the greatest number of classes can use.
const CAPACITY: usize = 1 << 24;

/// The global slots. The collector holds their lock, so whoever else holds it sees no object move.
pub struct Globals {
    mirrors: Region,
    table: Mutex<Table>,
}

pub struct Table {
    primitives: Slots,
    references: Slots,
    /// The slots that [`Table::intern`] made.
    constants: Vec<Address>,
    /// The same by what they hold, or empty if objects have moved since.
    constant_of: FxHashMap<Object, Address>,
}

struct Slots {
    region: Region,
    count: usize,
}

impl Slots {
    fn new() -> io::Result<Slots> {
        Ok(Slots { region: Region::new(CAPACITY * WORD)?, count: 0 })
    }

    fn add(&mut self) -> Address {
        assert!(self.count < CAPACITY, "too many static fields and constants");
        self.count += 1;
        self.region.start + (self.count - 1) * WORD
    }
}

impl Globals {
    pub fn new() -> io::Result<Globals> {
        let (primitives, references) = (Slots::new()?, Slots::new()?);
        let table = Table { primitives, references, constants: Vec::new(), constant_of: FxHashMap::default() };
        Ok(Globals { mirrors: Region::new(MAX_CLASSES as usize * WORD)?, table: Mutex::new(table) })
    }

    pub fn lock(&self) -> MutexGuard<'_, Table> {
        self.table.lock()
    }

    pub fn mirror_slot(&self, class: ClassId) -> Address {
        self.mirrors.start + class.0 as usize * WORD
    }
}

impl Table {
    pub fn add_primitive(&mut self) -> Address {
        self.primitives.add()
    }

    pub fn add_reference(&mut self, object: Object) -> Address {
        let slot = self.references.add();
        slot.write(object);
        slot
    }

    /// A slot that holds the object for ever. Asking again gives the same one, so recompiling adds none.
    pub fn intern(&mut self, object: Object) -> Address {
        if self.constant_of.is_empty() {
            self.constant_of.extend(self.constants.iter().map(|&slot| (slot.read::<Object>(), slot)));
        }
        if let Some(&slot) = self.constant_of.get(&object) {
            return slot;
        }
        let slot = self.add_reference(object);
        self.constants.push(slot);
        self.constant_of.insert(object, slot);
        slot
    }

    pub(super) fn objects_will_move(&mut self) {
        self.constant_of.clear();
    }

    pub(super) fn visit_roots(&self, visit: Visitor) {
        (0..self.references.count).for_each(|index| (self.references.region.start + index * WORD).update(&mut *visit));
    }
}
