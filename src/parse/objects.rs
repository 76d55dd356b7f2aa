//! Fields, allocation, type tests and locks.

use super::Method;
use crate::Bailout;
use crate::host::{ClassId, ClassKind, FieldId, Initialization, Kind, Link, StaticField, Storage};
use crate::nodes::{Access, FaultKind, Leaf, NodeId, ObjectStamp, Op, Reason, Speculation, Stamp, TypeTest};

impl Method<'_, '_> {
    pub(super) fn new_instance(&mut self) {
        match self.linked_class().filter(|&class| self.is_initialized(class)) {
            Some(class) => {
                let object = self.builder.new_instance(class);
                self.parser.fresh.add(object, self.host.class(class).size, self.frequency);
                self.frame.push(Kind::Reference, object);
            }
            None => self.unresolved(),
        }
    }

    fn linked_static(&mut self) -> Option<(StaticField, Access)> {
        let Link::Static(field) = self.link()? else { return None };
        let access = self.builder.static_access(&field);
        self.is_initialized(field.holder).then_some((field, access))
    }

    pub(super) fn get_static(&mut self) {
        let Some((field, access)) = self.linked_static() else { return self.unresolved() };
        let value = if field.is_final && self.host.initialization(field.holder) == Initialization::Done {
            self.builder.constant(self.host.read_static(&field))
        } else {
            self.builder.fixed(Op::Load(access), &[], Stamp::declared(self.host, field.ty))
        };
        self.push(value);
    }

    pub(super) fn put_static(&mut self) {
        let Some((_, access)) = self.linked_static() else { return self.unresolved() };
        let value = self.pop_for(access.storage);
        self.builder.store(access, value, &[]);
    }

    /// Pops a value as a slot would hold it.
    fn pop_for(&mut self, storage: Storage) -> NodeId {
        let value = self.frame.pop(storage.kind());
        if let Storage::Primitive(primitive) = storage { self.builder.convert(value, primitive) } else { value }
    }

    /// Pops the object whose field is accessed.
    fn pop_holder(&mut self, field: FieldId) -> NodeId {
        let object = self.pop_object();
        self.builder.assume(object, Stamp::Object(ObjectStamp::of(self.host, field.holder)));
        object
    }

    pub(super) fn get_field(&mut self) {
        let Some(Link::Field(field)) = self.link() else { return self.unresolved() };
        let object = self.pop_holder(field);
        let stamp = Stamp::of_leaf(self.host, Leaf::field(self.host, field));
        let value = if let Some(value) = self.recall(object, field) {
            self.builder.assume(value, stamp);
            value
        } else if matches!(self.host.class(field.holder).kind, ClassKind::Value) {
            self.builder.value_field(object, field)
        } else {
            let load = self.builder.load(Access::field(self.host, field), &[object], stamp);
            self.guess_loaded_class(load, object, field);
            load
        };
        self.push(value);
    }

    pub(super) fn put_field(&mut self) {
        let Some(Link::Field(field)) = self.link() else { return self.unresolved() };
        let access = Access::field(self.host, field);
        let value = self.pop_for(access.storage);
        let object = self.pop_holder(field);
        self.builder.store(access, value, &[object]);
        self.remember_store(object, field, value);
    }

    /// Tests the class of an operand. The profile may sharpen what is known of it first, and so make this free.
    fn profiled_type_test(&mut self, object: NodeId, test: TypeTest) -> NodeId {
        // A test for a value class may come down to a tag, and a test for null would then cost more than it saves.
        let is_worth_guessing = self.builder.object(object).passes(self.host, test).is_none()
            && !self.host.class(test.class).is_concrete_value();
        if let Some(types) = self.seen_types(object).filter(|types| is_worth_guessing && !types.classes.is_empty()) {
            if let Some(guess) = self.guess(Reason::UnexpectedNull).filter(|_| !types.saw_null) {
                let is_null = self.builder.is_null(object);
                self.builder.guard(is_null, false, guess);
            }
            if !self.host.class(test.class).is_final {
                self.guard_only_class(object, true);
            }
        }
        self.builder.type_test(object, test)
    }

    /// If the operand has only ever had one class, guards that it has it now.
    pub(super) fn guard_only_class(&mut self, object: NodeId, accepts_null: bool) -> Option<ClassId> {
        let types = self.seen_types(object).filter(|types| types.others == 0)?;
        let [(class, _)] = types.classes[..] else { return None };
        let guess = self.guess(Reason::UnexpectedClass)?;
        let is_as_seen = self.builder.type_test(object, TypeTest { accepts_null, ..TypeTest::exactly(class) });
        self.builder.guard(is_as_seen, true, guess);
        Some(class)
    }

    /// The class that an instruction tests. Null needs none, so the path goes on for null if it is not resolved.
    fn tested_class(&mut self, object: NodeId) -> Option<ClassId> {
        let class = self.linked_class();
        if class.is_none() {
            let is_null = self.builder.is_null(object);
            self.builder.guard(is_null, true, Speculation::new(self.position(), Reason::Unresolved));
        }
        class
    }

    pub(super) fn check_cast(&mut self) {
        let object = self.frame.pop(Kind::Reference);
        if let Some(class) = self.tested_class(object) {
            let passes = self.profiled_type_test(object, TypeTest::instance_of(class).or_null());
            self.check(passes, true, FaultKind::ClassCast, |builder| {
                Some([builder.class_of(object), builder.int(class.0 as i32)])
            });
        }
        self.push(object);
    }

    pub(super) fn instance_of(&mut self) {
        let object = self.frame.pop(Kind::Reference);
        let passes = match self.tested_class(object) {
            Some(class) => self.profiled_type_test(object, TypeTest::instance_of(class)),
            None => self.builder.int(0),
        };
        self.push(passes);
    }

    pub(super) fn lock(&mut self, object: NodeId) {
        self.builder.emit(Op::Lock, &[object]);
        self.frame.locks.push(object);
    }

    pub(super) fn monitor_enter(&mut self) {
        let object = self.pop_object();
        let is_value = self.builder.is_value(object);
        self.check(is_value, false, FaultKind::NoIdentity, |builder| Some([builder.class_of(object); 2]));
        self.lock(object);
    }

    pub(super) fn monitor_exit(&mut self) -> Result<(), Bailout> {
        let object = self.frame.pop(Kind::Reference);
        let (Some(locked), Some(guess)) = (self.frame.locks.pop(), self.guess(Reason::UnbalancedLock)) else {
            return Err(Bailout::Unsupported("locks that are not properly nested"));
        };
        let is_innermost = self.builder.equal(object, locked);
        self.builder.guard(is_innermost, true, guess);
        self.builder.emit(Op::Unlock, &[locked]);
        Ok(())
    }

    /// Releases what the frame still holds as it exits: the lock of a synchronized method.
    pub(super) fn release_locks(&mut self) {
        while let Some(locked) = self.frame.locks.pop() {
            self.builder.emit(Op::Unlock, &[locked]);
        }
    }
}
