//! Locks. With one thread, a lock is only a count.

use exuvia::host::LOCK_COUNT_LIMIT;

use crate::heap::Object;
use crate::vm::Vm;

impl Vm {
    /// The header's count stops at the limit, and each lock past that is an entry in a list.
    pub fn lock_object(&self, object: Object) {
        match object.lock_count().read::<u8>() {
            LOCK_COUNT_LIMIT => self.excess_locks.borrow_mut().push(object),
            count => object.lock_count().write(count + 1),
        }
    }

    pub fn unlock_object(&self, object: Object) {
        let count: u8 = object.lock_count().read();
        let mut excess = self.excess_locks.borrow_mut();
        if count == LOCK_COUNT_LIMIT
            && let Some(index) = excess.iter().rposition(|&other| other == object)
        {
            excess.remove(index);
        } else {
            object.lock_count().write(count - 1);
        }
    }
}

impl Object {
    pub fn is_locked(self) -> bool {
        self.lock_count().read::<u8>() != 0
    }
}
