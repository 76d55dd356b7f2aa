//! What Java code does with objects, for the interpreter, the natives and compiled code alike.

mod allocation;
mod arrays;
mod mirrors;
mod monitors;
mod strings;
mod values;

use exuvia::host::Fault;

pub use self::arrays::ArrayCopy;
pub use self::mirrors::{Mirrored, inject_fields};
use crate::classes::ClassRef;
use crate::heap::{Address, Object};
use crate::vm::Vm;

impl Object {
    #[inline(always)]
    pub fn non_null(self) -> Result<Object, Fault> {
        if self.is_null() { Err(Fault::NullPointer) } else { Ok(self) }
    }
}

impl Vm {
    #[inline]
    pub fn class_of(&self, object: Object) -> ClassRef {
        self.universe.class(object.class())
    }

    /// A field that the VM and the class library both know. A subclass cannot hide it.
    pub fn field(&self, object: Object, name: &str) -> Address {
        let class = &self.class_of(object).info;
        let field = class.fields.iter().find(|field| field.name == name);
        object.at(field.unwrap_or_else(|| panic!("{} has no field {name}", class.name)).offset as usize)
    }

    pub fn set_field(&self, object: Object, name: &str, value: Object) {
        self.heap.store(self.field(object, name), value);
    }
}
