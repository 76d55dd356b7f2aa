//! Making objects. These can collect, unless they say otherwise.

use exuvia::host::{ClassId, Fault};

use crate::classes::ClassRef;
use crate::exceptions::{Exception, Java};
use crate::heap::{self, LENGTH_OFFSET, Object};
use crate::vm::Vm;

impl Vm {
    #[inline(always)]
    pub fn allocate(&self, class: ClassId, bytes: usize) -> Result<Object, Fault> {
        self.try_allocate(class, bytes).or_else(|| self.allocate_slowly(class, bytes)).ok_or(Fault::OutOfMemory)
    }

    /// Allocates only if that needs no collection.
    #[inline(always)]
    pub fn try_allocate(&self, class: ClassId, bytes: usize) -> Option<Object> {
        self.heap.bump(bytes).inspect(|object| object.at(0).write(heap::header(class)))
    }

    #[cold]
    fn allocate_slowly(&self, class: ClassId, bytes: usize) -> Option<Object> {
        let object = self.heap.allocate(bytes, self.uses_reserve.get(), &|visit| self.visit_roots(visit));
        object.inspect(|object| object.at(0).write(heap::header(class))).inspect(|_| self.count_own(class, bytes))
    }

    /// Lets a function allocate a little past the heap's limit.
    pub fn with_reserve<T>(&self, function: impl FnOnce() -> T) -> T {
        let before = self.uses_reserve.replace(true);
        let result = function();
        self.uses_reserve.set(before);
        result
    }

    /// Lets a function allocate a little where no object may move.
    pub fn without_collecting<T>(&self, function: impl FnOnce() -> T) -> T {
        self.heap.is_pinned.set(true);
        let result = function();
        self.heap.is_pinned.set(false);
        result
    }

    /// An object whose fields are all zero.
    pub fn new_instance(&self, class: ClassRef) -> Result<Object, Fault> {
        self.allocate(class.id, class.info.size as usize)
    }

    #[inline]
    pub fn new_array_of(&self, class: ClassRef, length: i32) -> Result<Object, Fault> {
        let count = usize::try_from(length).map_err(|_| Fault::NegativeArraySize(length))?;
        let array = self.allocate(class.id, heap::array_size(count, class.elements().stride))?;
        array.at(LENGTH_OFFSET).write(length);
        Ok(array)
    }

    /// An array of primitives.
    pub fn new_array_from<T: Copy>(&self, class: ClassRef, values: &[T]) -> Result<Object, Fault> {
        let array = self.new_array_of(class, values.len().try_into().map_err(|_| Fault::OutOfMemory)?)?;
        array.element(0, 0).write_slice(values);
        Ok(array)
    }

    pub fn new_optional_bytes(&self, bytes: Option<&[u8]>) -> Result<Object, Fault> {
        bytes.map_or(Ok(Object::NULL), |bytes| self.new_array_from(self.known().bytes, bytes))
    }

    /// An array whose elements are made one by one.
    pub fn new_array_with(
        &self,
        class: ClassRef,
        length: usize,
        element: impl Fn(usize) -> Java<Object>,
    ) -> Java<Object> {
        let (array, elements) = (self.heap.hold(self.new_array_of(class, length as i32)?), class.elements());
        for index in 0..length {
            let value = element(index)?;
            self.store_element(elements, array.get().element(index, elements.stride), value)?;
        }
        Ok(array.get())
    }

    /// Does `multianewarray`.
    pub fn new_nested_arrays(&self, class: ClassRef, lengths: &[i32]) -> Java<Object> {
        if let Some(&length) = lengths.iter().find(|&&length| length < 0) {
            return Err(Fault::NegativeArraySize(length).into());
        }
        match (class.elements().class, &lengths[1..]) {
            (Some(element), rest @ [_, ..]) => {
                self.new_array_with(class, lengths[0] as usize, |_| self.new_nested_arrays(element, rest))
            }
            _ => Ok(self.new_array_of(class, lengths[0])?),
        }
    }

    /// Does `Object.clone`.
    pub fn clone_object(&self, object: Object) -> Java<Object> {
        let class = self.class_of(object);
        if !class.all_interfaces.iter().any(|interface| &*interface.name == "java/lang/Cloneable") {
            return Err(Exception::CloneNotSupportedException.with(&*class.info.name));
        }
        if class.is_value() {
            return Ok(object);
        }
        let original = self.heap.hold(object);
        let Some(elements) = &class.array else {
            let copy = self.new_instance(class)?;
            self.copy_fields(class, original.get().payload(), copy.payload());
            return Ok(copy);
        };
        let copy = self.new_array_of(class, object.length() as i32)?;
        self.copy_elements(elements, original.get().element(0, 0), copy.element(0, 0), copy.length());
        Ok(copy)
    }
}
