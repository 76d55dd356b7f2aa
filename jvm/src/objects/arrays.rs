//! Arrays of references or flat values, and `System.arraycopy`.

use exuvia::host::Fault;

use crate::classes::{Content, Elements};
use crate::classfile::descriptor;
use crate::exceptions::{Exception, Java};
use crate::heap::{Address, Object};
use crate::vm::Vm;

/// The arguments of `System.arraycopy`.
#[derive(Clone, Copy)]
pub struct ArrayCopy {
    pub from: Object,
    pub from_index: i32,
    pub to: Object,
    pub to_index: i32,
    pub length: i32,
}

impl Vm {
    /// Loads the element at `place`, as a new object if it is flat.
    #[inline(always)]
    pub fn load_element(&self, elements: &Elements, array: Object, place: Address) -> Result<Object, Fault> {
        match elements.content {
            Content::Flat(class, _) => self.load_flat(class, array, place),
            _ => Ok(place.read()),
        }
    }

    #[inline(always)]
    pub fn store_element(&self, elements: &Elements, place: Address, value: Object) -> Result<(), Fault> {
        let class = elements.class.expect("the elements are objects");
        let plainly_fits = value.is_null() || value.class() == class.id || class.super_class.is_none();
        if !plainly_fits && !self.class_of(value).is_subtype_of(class) {
            return Err(Fault::ArrayStore(value.class()));
        }
        match elements.content {
            Content::Flat(stored, _) => self.store_flat(stored, place, value),
            _ => self.heap.store(place, value),
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn copy_elements(&self, elements: &Elements, from: Address, to: Address, count: usize) {
        from.copy_to(to, count * elements.stride);
        self.heap.copied(to, count, elements.stride, elements.content.references());
    }

    /// Copies if that cannot fail and is a plain move of bytes, and says whether it did.
    #[inline(always)]
    pub fn try_copy(&self, copy: ArrayCopy) -> bool {
        let ArrayCopy { from, from_index, to, to_index, length } = copy;
        if from.is_null() || to.is_null() {
            return false;
        }
        // Strings make most copies, and short ones, beside which looking a class up is slow.
        let class_of = |array: Object| {
            Some(self.known().bytes).filter(|bytes| bytes.id == array.class()).unwrap_or_else(|| self.class_of(array))
        };
        let (source, target) = (class_of(from), class_of(to));
        let (Some(elements), Some(wanted)) = (&source.array, &target.array) else { return false };
        let place = |array: Object, index| array.element(index as usize, elements.stride);
        let admits = |value: &Object| {
            value.is_null() || wanted.class.is_some_and(|class| self.class_of(*value).is_subtype_of(class))
        };
        let references_fit = || {
            matches!((elements.content, wanted.content), (Content::Reference, Content::Reference))
                && (source.is_subtype_of(target) || place(from, from_index).slice(length as usize).iter().all(admits))
        };
        let copies =
            covers(from, from_index, length) && covers(to, to_index, length) && (source == target || references_fit());
        if copies {
            self.copy_elements(elements, place(from, from_index), place(to, to_index), length as usize);
        }
        copies
    }

    pub fn copy_array(&self, copy: ArrayCopy) -> Java<()> {
        if self.try_copy(copy) {
            return Ok(());
        }
        let (source, target) = self.check_copy(copy)?;
        // The arrays have different classes, so they do not overlap.
        let (from, to) = (self.heap.hold(copy.from), self.heap.hold(copy.to));
        for index in 0..copy.length as usize {
            let place = from.get().element(copy.from_index as usize + index, source.stride);
            let value = self.load_element(source, from.get(), place)?;
            let place = to.get().element(copy.to_index as usize + index, target.stride);
            self.store_element(target, place, value).map_err(|_| {
                let (Some(source), Some(target)) = (source.class, target.class) else {
                    unreachable!("they hold objects")
                };
                let (from, to) = (&source.info.name, &target.info.name);
                Exception::ArrayStoreException.with(if target.is_subtype_of(source) {
                    format!(
                        "arraycopy: element type mismatch: can not cast one of the elements of {from}[] \
                         to the type of the destination array, {to}"
                    )
                } else {
                    format!("arraycopy: type mismatch: can not copy {from}[] into {to}[]")
                })
            })?;
        }
        Ok(())
    }

    /// Finds what is wrong with a copy before it starts.
    fn check_copy(&self, copy: ArrayCopy) -> Java<(&'static Elements, &'static Elements)> {
        let ArrayCopy { from, from_index, to, to_index, length } = copy;
        let mismatch = |problem: String| Exception::ArrayStoreException.with(format!("arraycopy: {problem}"));
        let elements = |array, role: &str| {
            let class = self.class_of(array);
            class.array.as_ref().ok_or_else(|| mismatch(format!("{role} type {} is not an array", class.info.name)))
        };
        let (from, to) = (from.non_null()?, to.non_null()?);
        let (source, target) = (elements(from, "source")?, elements(to, "destination")?);
        let (source_type, target_type) = (element_type(source), element_type(target));
        if source_type != target_type {
            return Err(mismatch(format!("type mismatch: can not copy {source_type}[] into {target_type}[]")));
        }

        let outside = |role: &str, index: i64, array: Object| {
            format!("{role} index {index} out of bounds for {source_type}[{}]", array.length())
        };
        let end = |index| i64::from(index) + i64::from(length);
        let problem = match () {
            _ if from_index < 0 => outside("source", from_index.into(), from),
            _ if to_index < 0 => outside("destination", to_index.into(), to),
            _ if length < 0 => format!("length {length} is negative"),
            _ if !covers(from, from_index, length) => outside("last source", end(from_index), from),
            _ if !covers(to, to_index, length) => outside("last destination", end(to_index), to),
            _ => return Ok((source, target)),
        };
        Err(Exception::ArrayIndexOutOfBoundsException.with(format!("arraycopy: {problem}")))
    }
}

fn covers(array: Object, index: i32, length: i32) -> bool {
    index >= 0 && length >= 0 && index as usize + length as usize <= array.length()
}

fn element_type(elements: &Elements) -> &'static str {
    match elements.content {
        Content::Primitive(primitive) => descriptor::names_of(primitive).keyword,
        _ => "object array",
    }
}
