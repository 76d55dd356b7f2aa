//! Arrays. One whose type is `Object[]` or an interface array may be flat, so its access depends on its class.

use super::Method;
use crate::builder::RARELY;
use crate::bytecode::ElementKind;
use crate::host::{ClassId, Kind, Primitive, Storage};
use crate::nodes::{
    Access, ClassFlag, Condition, FaultKind, Helper, NodeId, ObjectStamp, Op, Reason, Routine, Stamp, Target, TypeTest,
};

use crate::pea::MAX_ARRAY_LENGTH;

impl Method<'_, '_> {
    pub(super) fn new_array(&mut self) {
        let Some(class) = self.linked_class() else { return self.unresolved() };
        let (length, zero) = (self.frame.pop(Kind::Int), self.builder.int(0));
        let is_negative = self.builder.compare(Condition::Less, length, zero);
        self.check(is_negative, false, FaultKind::NegativeArraySize, |_| Some([length; 2]));
        let array = self.builder.new_array(class, length);
        if let Some(length) =
            self.builder.graph.integer(length).filter(|length| (0..=MAX_ARRAY_LENGTH).contains(length))
        {
            let Access { offset, stride, .. } = Access::element_of(self.host, class);
            self.parser.fresh.add(array, offset + length as u32 * stride, self.frequency);
        }
        self.frame.push(Kind::Reference, array);
    }

    pub(super) fn new_multi_array(&mut self, dimensions: u8) {
        let Some(class) = self.linked_class() else { return self.unresolved() };
        let lengths = self.frame.stack.split_off(self.frame.stack.len() - usize::from(dimensions));
        let stamp = Stamp::Object(ObjectStamp::exactly(self.host, class).non_null());
        let array = self.call(Target::Routine(Routine::NewMultiArray(class, dimensions)), &lengths, stamp);
        self.complete(array);
    }

    /// Pops an array and an index within it.
    fn pop_element(&mut self) -> [NodeId; 2] {
        let index = self.frame.pop(Kind::Int);
        let array = self.pop_object();
        let length = self.builder.array_length(array);
        let is_within = self.builder.compare(Condition::Below, index, length);
        self.check(is_within, true, FaultKind::OutOfBounds, |_| Some([index, length]));
        [array, index]
    }

    pub(super) fn load_element(&mut self, element: ElementKind) {
        let address = self.pop_element();
        let ElementKind::Primitive(primitive) = element else {
            return self.for_each_layout(address[0], |method, access| {
                let value = match access {
                    Some(access) => {
                        let stored = method.load_from(access, address);
                        Some(method.unpack(access.storage, stored))
                    }
                    None => {
                        method.call(Target::Routine(Routine::LoadFlatElement), &address, Stamp::any(Kind::Reference))
                    }
                };
                method.complete(value);
            });
        };
        let value = self.load_from(Access::element(self.host, Storage::Primitive(primitive)), address);
        self.push(value);
    }

    pub(super) fn load_from(&mut self, access: Access, address: [NodeId; 2]) -> NodeId {
        // Store checks make an array's element type hold, even if it is an interface.
        let stamp = match self.element_class(address[0]) {
            Some(class) if access.storage == Storage::Reference => Stamp::Object(ObjectStamp::of(self.host, class)),
            _ => Stamp::stored(self.host, access.storage, || None),
        };
        self.builder.load(access, &address, stamp)
    }

    pub(super) fn store_element(&mut self, element: ElementKind) {
        let ElementKind::Primitive(primitive) = element else { return self.store_reference() };
        let value = self.frame.pop(primitive.kind());
        let [array, index] = self.pop_element();
        // `bastore` narrows to a bit for a `boolean[]`.
        let declared = self.builder.object(array).class.and_then(|class| self.host.class(class).array());
        let is_boolean = declared.is_some_and(|array| array.storage == Storage::Primitive(Primitive::Boolean));
        let value = self
            .builder
            .convert(value, if is_boolean && primitive == Primitive::Byte { Primitive::Boolean } else { primitive });
        self.builder.store(Access::element(self.host, Storage::Primitive(primitive)), value, &[array, index]);
    }

    fn store_reference(&mut self) {
        let value = self.frame.pop(Kind::Reference);
        let [array, index] = self.pop_element();
        if !self.builder.object(array).exact && !self.builder.object(value).is_null() {
            self.guard_only_class(array, false);
        }
        self.for_each_layout(array, |method, access| {
            let fits = method.builder.can_store(array, value);
            method.check(fits, true, FaultKind::ArrayStore, |builder| Some([builder.class_of(value); 2]));
            match access {
                Some(access) => {
                    let stored = method.pack(access.storage, value);
                    method.builder.store(access, stored, &[array, index]);
                }
                None => _ = method.builder.emit(Op::Native(Helper::StoreFlatElement), &[array, index, value]),
            }
            method.complete(None);
        });
    }

    fn element_class(&self, array: NodeId) -> Option<ClassId> {
        self.host.class(self.builder.object(array).class?).array()?.element
    }

    /// Runs `arm` on a path for each layout that an array of references may have. The flat ones that the profile
    /// lacks share a path without an access.
    fn for_each_layout(&mut self, array: NodeId, arm: impl Fn(&mut Self, Option<Access>)) {
        let host = self.host;
        let pointers = Access::element(host, Storage::Reference);
        if !ObjectStamp::elements_may_be_flat(host, self.element_class(array)) {
            return arm(self, Some(pointers));
        }
        if let Some(class) = self.builder.object(array).exact_class().or_else(|| self.guard_only_class(array, false)) {
            let is_array = host.class(class).array().is_some_and(|array| array.element.is_some());
            return arm(self, Some(if is_array { Access::element_of(host, class) } else { pointers }));
        }

        let seen = self.seen_types(array).unwrap_or_default();
        let mut remaining = seen.classes.iter().map(|&(_, count)| count as f32).sum::<f32>() + seen.others as f32 + 1.0;
        for &(class, count) in
            seen.classes.iter().filter(|&&(class, _)| ClassFlag::FlatArray.is_set_for(host.class(class)))
        {
            let has_class = self.builder.type_test(array, TypeTest::exactly(class));
            let (matches, differs) = self.builder.branch(has_class, count as f32 / remaining);
            self.builder.resume(matches);
            arm(self, Some(Access::element_of(host, class)));
            self.builder.resume(differs);
            remaining -= count as f32;
        }
        let class = self.builder.class_of(array);
        let is_flat = self.builder.has_flag(class, ClassFlag::FlatArray);
        match self.guess(Reason::UnexpectedClass).filter(|_| seen.others == 0 && !seen.classes.is_empty()) {
            Some(guess) => {
                self.builder.guard(is_flat, false, guess);
            }
            None => {
                let (flat, not_flat) = self.builder.branch(is_flat, (seen.others as f32 / remaining / 2.0).max(RARELY));
                self.builder.resume(flat);
                arm(self, None);
                self.builder.resume(not_flat);
            }
        }
        arm(self, Some(pointers));
    }
}
