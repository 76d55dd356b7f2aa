//! Allocation, barriers, locks and the tests that read headers, as the host's [`HeapLayout`] describes them.
//!
//! [`HeapLayout`]: crate::host::HeapLayout

use super::{Lowering, Point, WORD, load_word_from_thread, store_in_thread};
use crate::builder::{Builder, Join, RARELY};
use crate::graph::position_of;
use crate::host::{ClassId, Constant, HEADER_SIZE, Kind, LOCK_COUNT_LIMIT, Primitive, Storage};
use crate::nodes::{
    Access, Binary, ClassFlag, Condition, Helper, Location, NodeId, Op, Reason, Speculation, Stamp, Symbol,
};
use crate::runtime::offsets;
use crate::runtime::slots::BYTE;

/// The host allocates arrays under this size young, also on the slow path.
const ALWAYS_YOUNG: i64 = 4096;

impl Lowering<'_> {
    /// Bumps the allocation pointer. If the heap is full the interpreter takes over, and throws where Java would.
    pub(super) fn allocate(
        &mut self,
        builder: &mut Builder,
        point: &mut Point,
        class: ClassId,
        length: Option<NodeId>,
        stamp: Stamp,
    ) -> NodeId {
        let (layout, info) = (builder.host.heap_layout(), builder.host.class(class));
        let size = match length.zip(info.array()) {
            Some((length, array)) => {
                let length = builder.convert(length, Primitive::Long);
                let elements = builder.with(Binary::Mul, length, array.stride.into());
                let padded = builder.with(Binary::Add, elements, (layout.elements_offset + HEADER_SIZE - 1).into());
                builder.with(Binary::And, padded, -i64::from(HEADER_SIZE))
            }
            None => builder.integer(Kind::Long, info.size.into()),
        };
        let start = load_word_from_thread(builder, offsets::ALLOCATION_NEXT);
        let (next, end) =
            (builder.binary(Binary::Add, start, size), load_word_from_thread(builder, offsets::ALLOCATION_END));
        let is_full = builder.compare(Condition::Below, end, next);

        let mut join = Join::default();
        builder.leave_if(&mut join, is_full, RARELY, |builder| {
            let request = [builder.int(class.0 as i32), length.unwrap_or_else(|| builder.int(0))];
            let address = builder.fixed(Op::SlowPath(Helper::Allocate), &request, Stamp::any(Kind::Long));
            let position = position_of(&builder.graph, point.state.expect("a checkpoint reaches each allocation"));
            let failed = builder.equals(address, 0);
            self.exit_if(builder, point, failed, Speculation::new(position, Reason::OutOfMemory));
            address
        });
        store_in_thread(builder, offsets::ALLOCATION_NEXT, next);
        let header = builder.integer(Kind::Long, info.header as i64);
        builder.store(Access::raw(WORD, 0), header, &[start]);
        if let Some(length) = length {
            builder.store(
                Access::raw(Storage::Primitive(Primitive::Int), layout.length_offset as usize),
                length,
                &[start],
            );
        }
        let address = builder.join(join, start);
        let object = builder.fixed(Op::ObjectAt, &[address], stamp);
        point.fresh = (length.is_none() || builder.range(size).high < ALWAYS_YOUNG).then_some(object);
        object
    }
}

/// Stores, and remembers the slot if that makes an old object point to a young one.
pub fn store(builder: &mut Builder, point: &Point, access: Access, value: NodeId, address: &[NodeId]) {
    builder.store(access, value, address);
    let is_in_object = matches!(access.location, Location::Field(_) | Location::Element(_));
    if access.storage != Storage::Reference
        || !is_in_object
        || builder.graph.constant(value) == Some(Constant::Null)
        || point.fresh == Some(builder.graph.underlying(address[0]))
    {
        return;
    }
    let young = &builder.host.heap_layout().young;
    let is_young = |builder: &mut Builder, object| {
        let address = builder.fixed(Op::AddressOf, &[object], Stamp::any(Kind::Long));
        let (start, size) = (builder.address(Symbol::Young), builder.integer(Kind::Long, young.len() as i64));
        let distance = builder.binary(Binary::Sub, address, start);
        (address, builder.compare(Condition::Below, distance, size))
    };
    let (mut done, nothing) = (Join::default(), builder.int(0));
    let (mut slot, holder_is_young) = is_young(builder, address[0]);
    builder.leave_if(&mut done, holder_is_young, 0.6, |_| nothing);
    let (_, value_is_young) = is_young(builder, value);
    let value_is_old = builder.not(value_is_young);
    builder.leave_if(&mut done, value_is_old, 0.7, |_| nothing);

    if let Some(&index) = address.get(1) {
        let index = builder.convert(index, Primitive::Long);
        let distance = builder.with(Binary::Mul, index, access.stride.into());
        slot = builder.binary(Binary::Add, slot, distance);
    }
    let (slot, entry) = (
        builder.with(Binary::Add, slot, access.offset.into()),
        load_word_from_thread(builder, offsets::REMEMBERED_NEXT),
    );
    builder.store(Access::raw(WORD, 0), slot, &[entry]);
    let next = builder.with(Binary::Add, entry, size_of::<usize>() as i64);
    store_in_thread(builder, offsets::REMEMBERED_NEXT, next);
    let end = load_word_from_thread(builder, offsets::REMEMBERED_END);
    let has_room = builder.compare(Condition::Below, next, end);
    builder.leave_if(&mut done, has_room, 1.0 - RARELY, |_| nothing);
    builder.emit(Op::SlowPath(Helper::DrainRemembered), &[nothing, nothing]);
    builder.join(done, nothing);
}

/// Calls the runtime if the host has asked the thread to stop.
pub fn poll(builder: &mut Builder) {
    let (mut done, nothing) = (Join::default(), builder.int(0));
    let request = load_word_from_thread(builder, offsets::STOP_REQUEST);
    let goes_on = builder.equals(request, 0);
    builder.leave_if(&mut done, goes_on, 1.0 - RARELY, |_| nothing);
    builder.emit(Op::SlowPath(Helper::Safepoint), &[nothing, nothing]);
    builder.join(done, nothing);
}

/// Counts a lock up or down in the header, unless the count leaves the range that compiled code may touch.
pub fn count_lock(builder: &mut Builder, object: NodeId, helper: Helper) {
    let access = Access::raw(BYTE, builder.host.heap_layout().lock_count_offset as usize);
    let before = builder.load(access, &[object], Stamp::any(Kind::Int));
    let after = builder.with(Binary::Add, before, if helper == Helper::Lock { 1 } else { -1 });
    let (lower, limit) =
        (if helper == Helper::Lock { before } else { after }, builder.int(i32::from(LOCK_COUNT_LIMIT) - 1));
    let (mut done, is_simple) = (Join::default(), builder.compare(Condition::Below, lower, limit));
    builder.leave_if(&mut done, is_simple, 1.0 - RARELY, |builder| {
        builder.store(access, after, &[object]);
        object
    });
    builder.emit(Op::SlowPath(helper), &[object, object]);
    builder.join(done, object);
}

/// `==` on references of unknown classes. Only two values of one class need the runtime.
pub fn substitutable(builder: &mut Builder, x: NodeId, y: NodeId) -> NodeId {
    let (mut done, no, yes) = (Join::default(), builder.int(0), builder.int(1));
    let same_pointer = builder.equal(x, y);
    builder.leave_if(&mut done, same_pointer, 0.3, |_| yes);
    let (class, other) = (builder.class_of(x), builder.class_of(y));
    let (is_value, same_class) = (builder.has_flag(class, ClassFlag::Value), builder.equal(class, other));
    for needed in [is_value, same_class] {
        let fails = builder.not(needed);
        builder.leave_if(&mut done, fails, 0.7, |_| no);
    }
    let same_fields = builder.fixed(Op::SlowPath(Helper::Substitutable), &[x, y], Stamp::BOOLEAN);
    builder.join(done, same_fields)
}

pub fn can_store(builder: &mut Builder, array: NodeId, value: NodeId) -> NodeId {
    let (tables, array, class) =
        (builder.address(Symbol::ElementTables), builder.class_of(array), builder.class_of(value));
    let table = builder.load(Access { stride: 8, ..Access::raw(WORD, 0) }, &[tables, array], Stamp::any(Kind::Long));
    let entry = builder.load(Access { stride: 1, ..Access::raw(BYTE, 0) }, &[table, class], Stamp::any(Kind::Int));
    let (mut done, is_unknown, yes) = (Join::default(), builder.equals(entry, 0), builder.int(1));
    builder.leave_if(&mut done, is_unknown, RARELY, |builder| {
        builder.fixed(Op::SlowPath(Helper::CanStore), &[array, class], Stamp::BOOLEAN)
    });
    builder.join(done, yes)
}
