//! Library methods that become operations. Where one leaves the path reachable, the method is called after all.

use super::Method;
use crate::builder::RARELY;
use crate::foreign::CSignature;
use crate::host::{ClassId, FieldId, FieldInfo, Intrinsic, Kind, MethodId, Primitive, Storage, Type};
use crate::nodes::{Access, Binary, Condition, Helper, Leaf, NodeId, Op, Order, Reason, Stamp, Symbol, Unary};

/// Copies of up to this many elements become loads and stores, which escape analysis sees through.
const UNROLLED_COPY: i64 = 16;

impl Method<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, method: MethodId, arguments: &[NodeId]) {
        let builder = &mut *self.builder;
        let mut unary = |op| builder.unary(op, arguments[0]);
        let result = match intrinsic {
            Intrinsic::Sqrt => unary(Unary::Sqrt),
            Intrinsic::Floor => unary(Unary::Floor),
            Intrinsic::Ceil => unary(Unary::Ceil),
            Intrinsic::Rint => unary(Unary::Rint),
            Intrinsic::Abs => unary(Unary::Abs),
            Intrinsic::Reinterpret => unary(Unary::Reinterpret),
            Intrinsic::ReverseBytes => unary(Unary::ReverseBytes),
            Intrinsic::LeadingZeros => self.count(Unary::LeadingZeros, arguments[0]),
            Intrinsic::TrailingZeros => self.count(Unary::TrailingZeros, arguments[0]),
            Intrinsic::BitCount => self.count(Unary::BitCount, arguments[0]),
            Intrinsic::Min => self.combine(Binary::Min, arguments),
            Intrinsic::Max => self.combine(Binary::Max, arguments),
            Intrinsic::MultiplyHigh => self.combine(Binary::MulHigh, arguments),
            Intrinsic::UnsignedMultiplyHigh => self.combine(Binary::UnsignedMulHigh, arguments),
            Intrinsic::RotateLeft => self.combine(Binary::RotateLeft, arguments),
            Intrinsic::Compare => self.combine(Binary::Order(Order::Signed), arguments),
            Intrinsic::CompareUnsigned => self.combine(Binary::Order(Order::Unsigned), arguments),
            Intrinsic::IdentityHash => builder.fixed(Op::IdentityHash, arguments, Stamp::any(Kind::Int)),
            Intrinsic::HasIdentity => {
                let (exists, is_value) = (builder.is_not_null(arguments[0]), builder.is_value(arguments[0]));
                builder.binary(Binary::Xor, exists, is_value)
            }
            Intrinsic::Leaf(_) => {
                let Ok(foreign) = CSignature::of(self.host, &self.host.signature(method)) else { return };
                let result = foreign.call(builder, method, arguments);
                return self.complete(result);
            }
            Intrinsic::LoadAtOffset => return self.load_at_offset(method, arguments),
            Intrinsic::StoreAtOffset => return self.store_at_offset(method, arguments),
            Intrinsic::StackTrace => return self.trace(arguments[0]),
            Intrinsic::GetClass => return self.get_class(method, arguments[0]),
            Intrinsic::Clone => return self.clone_array(arguments[0]),
            Intrinsic::ArrayCopy => return self.copy_array(arguments),
        };
        self.complete(Some(result));
    }

    fn count(&mut self, op: Unary, x: NodeId) -> NodeId {
        let count = self.builder.unary(op, x);
        self.builder.convert(count, Primitive::Int)
    }

    fn combine(&mut self, op: Binary, arguments: &[NodeId]) -> NodeId {
        self.builder.binary(op, arguments[0], arguments[1])
    }

    /// Only a new exception can be kept off the heap, and nothing else can be an alias of it.
    fn trace(&mut self, exception: NodeId) {
        if self.is_fresh_identity(exception) {
            let state = self.as_caller().state;
            let bare = self.builder.without_slots(state);
            self.builder.emit(Op::Trace, &[exception, bare]);
            self.complete(Some(exception));
        }
    }

    /// The field that an object of a known class has at a constant offset, if that is mutable and stored as such a type.
    fn field_at(&self, object: NodeId, offset: NodeId, ty: Type) -> Option<FieldId> {
        let stamp = self.builder.object(object);
        let (class, offset) = (self.host.class(stamp.class?), self.builder.graph.integer(offset)?);
        let storage =
            if let Type::Primitive(primitive) = ty { Storage::Primitive(primitive) } else { Storage::Reference };
        let fits = |field: &FieldInfo| i64::from(field.offset) == offset && field.storage == storage && !field.is_final;
        class.fields.iter().position(fits).filter(|_| stamp.is_non_null()).map(|index| class.field_id(index))
    }

    fn load_at_offset(&mut self, method: MethodId, arguments: &[NodeId]) {
        let ty = self.host.signature(method).result.expect("a load has a result");
        if let Some(field) = self.field_at(arguments[0], arguments[1], ty) {
            let stamp = Stamp::of_leaf(self.host, Leaf::field(self.host, field));
            let value = self.builder.load(Access::field(self.host, field), &arguments[..1], stamp);
            self.complete(Some(value));
        }
    }

    fn store_at_offset(&mut self, method: MethodId, arguments: &[NodeId]) {
        if let Some(field) = self.field_at(arguments[0], arguments[1], self.host.signature(method).parameters[2]) {
            self.builder.store(Access::field(self.host, field), arguments[2], &arguments[..1]);
            self.remember_store(arguments[0], field, arguments[2]);
            self.complete(None);
        }
    }

    fn get_class(&mut self, method: MethodId, object: NodeId) {
        let mirror = match self.builder.object(object).exact_class().and_then(|class| self.host.mirror(class)) {
            Some(mirror) => self.builder.constant(mirror),
            None => {
                let table = self.builder.address(Symbol::Mirrors);
                let address = [table, self.builder.class_of(object)];
                let stamp = Stamp::of_result(self.host, method);
                self.builder.load(Access { stride: 8, ..Access::raw(Storage::Reference, 0) }, &address, stamp)
            }
        };
        let is_missing = self.builder.is_null(mirror);
        let (missing, present) = self.builder.branch(is_missing, RARELY);
        self.builder.resume(present);
        self.complete(Some(mirror));
        self.builder.resume(missing);
    }

    fn array_class(&self, array: NodeId) -> Option<ClassId> {
        self.builder.object(array).exact_class().filter(|&class| self.host.class(class).array().is_some())
    }

    /// The elements of a range that is short enough to unroll.
    fn load_range(&mut self, access: Access, array: NodeId, start: NodeId, length: i64) -> Vec<NodeId> {
        let load = |step| {
            let index = self.builder.with(Binary::Add, start, step);
            self.load_from(access, [array, index])
        };
        (0..length).map(load).collect()
    }

    fn clone_array(&mut self, array: NodeId) {
        let Some(class) = self.array_class(array) else { return };
        let (length, zero) = (self.builder.array_length(array), self.builder.int(0));
        let access = Access::element_of(self.host, class);
        let short = self.builder.graph.integer(length).filter(|&length| length <= UNROLLED_COPY);
        let elements = short.map(|length| self.load_range(access, array, zero, length));
        let copy = self.builder.new_array(class, length);
        for (index, &element) in (0..).zip(elements.iter().flatten()) {
            let index = self.builder.int(index);
            self.builder.initialize(access, element, &[copy, index]);
        }
        if elements.is_none() {
            self.builder.fixed(Op::Native(Helper::TryCopyArray), &[array, zero, copy, zero, length], Stamp::BOOLEAN);
        }
        self.complete(Some(copy));
    }

    fn copy_array(&mut self, arguments: &[NodeId]) {
        if self.unroll_copy(arguments).is_some() {
            return self.complete(None);
        }
        let before = self.builder.state().unwrap_or_else(|| self.builder.dead());
        let copied = self.builder.fixed(Op::Native(Helper::TryCopyArray), arguments, Stamp::BOOLEAN);
        let (done, refused) = self.builder.branch(copied, 1.0 - RARELY);
        self.builder.resume(done);
        self.complete(None);
        self.builder.resume(refused);
        // A refused copy has changed nothing.
        self.builder.checkpoint(before);
    }

    /// Primitives only: storing a reference may have to allocate it, and there is no checkpoint between the stores.
    fn unroll_copy(&mut self, arguments: &[NodeId]) -> Option<()> {
        let &[from, from_index, to, to_index, length] = arguments else { return None };
        let count = self.builder.graph.integer(length).filter(|count| (0..=UNROLLED_COPY).contains(count))?;
        let class = self.array_class(from).filter(|&class| self.array_class(to) == Some(class))?;
        let access =
            Some(Access::element_of(self.host, class)).filter(|access| access.storage.kind() != Kind::Reference)?;
        let guess = self.guess_no_exception(Reason::OutOfBounds)?;
        for (array, start) in [(from, from_index), (to, to_index)] {
            let is_null = self.builder.is_null(array);
            self.builder.guard(is_null, false, guess);
            let (size, zero) = (self.builder.array_length(array), self.builder.int(0));
            let last_start = self.builder.with(Binary::Sub, size, count);
            for (small, large) in [(start, zero), (last_start, start)] {
                let is_outside = self.builder.compare(Condition::Less, small, large);
                self.builder.guard(is_outside, false, guess);
            }
        }
        for (step, element) in (0..).zip(self.load_range(access, from, from_index, count)) {
            let index = self.builder.with(Binary::Add, to_index, step);
            self.builder.store(access, element, &[to, index]);
        }
        Some(())
    }
}
