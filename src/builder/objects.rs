//! Tests on references, allocation, and reads of what never changes.

use super::Builder;
use crate::host::{ClassId, ClassInfo, Constant, Primitive, StaticField, Storage};
use crate::nodes::{Access, Binary, ClassFlag, Leaf, Location, NodeId, ObjectStamp, Op, Range, Stamp, TypeTest};

impl ClassFlag {
    pub fn is_set_for(self, class: &ClassInfo) -> bool {
        match self {
            ClassFlag::Value => class.is_concrete_value(),
            ClassFlag::FlatArray => class.array().is_some_and(|array| matches!(array.storage, Storage::Flat(_))),
        }
    }
}

impl Builder<'_> {
    pub fn is_null(&mut self, object: NodeId) -> NodeId {
        if let Some(parts) = self.parts(object) {
            return self.over_parts(&parts, Binary::And, Self::is_null);
        }
        match self.graph[object].op {
            Op::Assemble(_) => self.not(self.graph[object].inputs[0]),
            Op::CastOrNull(_) => self.not(self.graph[object].inputs[1]),
            _ => self.test(Op::IsNull, &[object]),
        }
    }

    pub fn is_not_null(&mut self, object: NodeId) -> NodeId {
        let is_null = self.is_null(object);
        self.not(is_null)
    }

    pub fn class_of(&mut self, object: NodeId) -> NodeId {
        if let Some(parts) = self.parts(object) {
            return self.over_parts(&parts, Binary::Or, Self::class_of);
        }
        let stamp = self.object(object);
        if stamp.is_null() {
            return self.int(0);
        }
        let Some(class) = stamp.exact_class() else {
            return self.floating(Op::ClassOf, &[object], Stamp::Int(Range::LENGTH));
        };
        let (is_null, none, id) = (self.is_null(object), self.int(0), self.int(class.0 as i32));
        self.select(is_null, none, id)
    }

    pub fn type_test(&mut self, object: NodeId, test: TypeTest) -> NodeId {
        let stamp = self.object(object);
        let test = TypeTest {
            exact: test.exact || self.host.class(test.class).is_final,
            accepts_null: test.accepts_null && !stamp.is_non_null(),
            ..test
        };
        if let Some(parts) = self.parts(object) {
            return self.test_parts(parts, test);
        }
        let passes = if test.exact { self.has_exact_class(object, test.class) } else { stamp.passes(self.host, test) };
        let Some(passes) = passes.or(stamp.is_null().then_some(false)) else {
            let class = self.class_of(object);
            return self.test(Op::TypeTest(test), &[object, class]);
        };
        let (is_null, if_null, otherwise) =
            (self.is_null(object), self.int(test.accepts_null.into()), self.int(passes.into()));
        self.select(is_null, if_null, otherwise)
    }

    pub fn has_flag(&mut self, class: NodeId, flag: ClassFlag) -> NodeId {
        match self.graph.integer(class) {
            Some(id) => self.int((id != 0 && flag.is_set_for(self.host.class(ClassId(id as u32)))).into()),
            None => self.test(Op::HasFlag(flag), &[class]),
        }
    }

    /// Whether it is a value object, which null is not.
    pub fn is_value(&mut self, object: NodeId) -> NodeId {
        let stamp = self.object(object);
        if !stamp.may_be_value(self.host) {
            return self.int(0);
        }
        if stamp.value_class(self.host).is_some() {
            return self.is_not_null(object);
        }
        let class = self.class_of(object);
        self.has_flag(class, ClassFlag::Value)
    }

    pub fn cast_or_null(&mut self, object: NodeId, class: ClassId) -> NodeId {
        if let Some(parts) = self.parts(object) {
            return parts.of_class(class).unwrap_or_else(|| self.cast_or_null(parts.other, class));
        }
        match self.has_exact_class(object, class) {
            Some(true) => object,
            None if !self.object(object).is_null() => {
                let passes = self.type_test(object, TypeTest::exactly(class));
                self.floating(
                    Op::CastOrNull(class),
                    &[object, passes],
                    Stamp::Object(ObjectStamp::exactly(self.host, class)),
                )
            }
            _ => self.null(),
        }
    }

    /// Java's `==`. What is left of it here is expanded when values are scalarized.
    pub fn substitutable(&mut self, x: NodeId, y: NodeId) -> NodeId {
        if self.is_pointer_comparison(x, y) {
            self.equal(x, y)
        } else {
            self.fixed(Op::Substitutable, &[x, y], Stamp::BOOLEAN)
        }
    }

    /// Whether `==` on these references cannot meet two distinct value objects of one class.
    pub fn is_pointer_comparison(&self, x: NodeId, y: NodeId) -> bool {
        let (a, b) = (self.object(x), self.object(y));
        x == y || !a.may_be_value(self.host) || !b.may_be_value(self.host) || a.excludes(self.host, b)
    }

    /// Whether an array of references, which is not null, can hold the value.
    pub fn can_store(&mut self, array: NodeId, value: NodeId) -> NodeId {
        match self.object(array).exact_class().and_then(|class| self.host.class(class).array()?.element) {
            Some(element) => self.type_test(value, TypeTest::instance_of(element).or_null()),
            None if self.object(value).is_null() => self.int(1),
            None => self.fixed(Op::CanStore, &[array, value], Stamp::BOOLEAN),
        }
    }

    pub fn new_instance(&mut self, class: ClassId) -> NodeId {
        let stamp = ObjectStamp::exactly(self.host, class).uninitialized(self.host, class);
        self.fixed(Op::New(class), &[], Stamp::Object(stamp))
    }

    pub fn new_array(&mut self, class: ClassId, length: NodeId) -> NodeId {
        self.fixed(Op::NewArray(class), &[length], Stamp::Object(ObjectStamp::exactly(self.host, class).non_null()))
    }

    /// The object once its constructor has returned.
    pub fn initialized(&mut self, object: NodeId) -> NodeId {
        match self.object(object) {
            stamp if stamp.larval => {
                self.fixed(Op::Initialized, &[object], Stamp::Object(ObjectStamp { larval: false, ..stamp }))
            }
            _ => object,
        }
    }

    pub fn static_access(&mut self, field: &StaticField) -> Access {
        self.graph.static_names.entry(field.address).or_insert_with(|| field.name.clone());
        Access { location: Location::Static(field.address), storage: field.ty.storage(), offset: 0, stride: 0 }
    }

    /// Reads a slot. A final field of a constant is a constant, once its constructor has stored something.
    pub fn load(&mut self, access: Access, address: &[NodeId], stamp: Stamp) -> NodeId {
        if access.location.is_final(self.host)
            && let Some(Constant::Object(handle, class)) = self.graph.constant(address[0])
            && matches!(access.location, Location::Field(field) if self.host.is_subtype(class, field.holder))
        {
            let mut read = |builder: &mut Self, Leaf { offset, storage, .. }| {
                builder.constant(builder.host.read_object(handle, offset, storage))
            };
            let value = match access.storage {
                Storage::Flat(class) => self.read_flat(class, access.offset, &mut read),
                storage => read(self, Leaf { field: None, storage, offset: access.offset }),
            };
            if value != self.zero(access.storage.kind()) || self.host.is_never_seen_unfinished(class) {
                return value;
            }
        }
        self.fixed(Op::Load(access), address, stamp)
    }

    pub fn store(&mut self, access: Access, value: NodeId, address: &[NodeId]) {
        self.emit(Op::Store(access), &[&[value], address].concat());
    }

    /// Stores into a slot of a fresh object, unless it holds that already.
    pub fn initialize(&mut self, access: Access, value: NodeId, address: &[NodeId]) {
        if value != self.zero(access.storage.kind()) {
            self.emit(Op::Initialize(access), &[&[value], address].concat());
        }
    }

    /// The length of something that is an array here.
    pub fn array_length(&mut self, array: NodeId) -> NodeId {
        let array = self.identity_part(array);
        match self.graph[array].op {
            Op::NewArray(_) => self.graph[array].inputs[0],
            Op::Virtual(object) => self.int(object.length as i32),
            Op::Constant(Constant::Object(handle, class)) if self.host.class(class).array().is_some() => {
                let offset = self.host.heap_layout().length_offset;
                self.constant(self.host.read_object(handle, offset, Storage::Primitive(Primitive::Int)))
            }
            Op::Assemble(_) => self.int(0),
            _ => {
                self.assume(array, Stamp::Object(ObjectStamp { array: true, ..ObjectStamp::ANY }));
                let anchor = self.array_proof(array).unwrap_or(self.here());
                self.floating(Op::ArrayLength, &[array, anchor], Stamp::Int(Range::LENGTH))
            }
        }
    }

    /// The anchor below which the reference is known to be an array.
    pub fn array_proof(&self, array: NodeId) -> Option<NodeId> {
        self.proof(array, |stamp| stamp.object().is_some_and(|object| object.array && object.is_non_null()))
    }
}
