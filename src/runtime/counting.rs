//! Telling the host of each object that compiled code or an adapter makes.
//!
//! The allocation buffer is kept empty, so that the same machine code takes its slow path every time. The address
//! that it would return to then names the place.

use super::{Runtime, Thread};
use crate::allocations::Allocator;
use crate::host::Ref;

impl Thread {
    /// From now on calls [`Runtime::allocated`] for each object that the library makes. That holds only as long as
    /// the host leaves no more in the allocation buffer than it is asked for.
    pub fn count_allocations(&self) {
        self.counts_allocations.set(true);
    }

    /// Reports an object from the slow path that returns to `address`.
    pub(super) fn count_in_code(&self, runtime: &dyn Runtime, address: usize, object: Ref) {
        let code = self.code_at(address).expect("running code");
        let record = code.site_at(address).and_then(|site| site.allocation.as_ref());
        runtime.allocated(object, Allocator::Code(record));
    }
}
