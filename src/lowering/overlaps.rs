//! Makes a store to a field also store each field that it overlaps. Every field then holds what memory does, and no
//! later phase needs to know that they alias.

use crate::Bailout;
use crate::builder::{Source, map_nodes};
use crate::graph::Graph;
use crate::host::{Host, Storage};
use crate::nodes::{Access, Binary, Location, Op, Stamp};

pub fn spread_stores(graph: &Graph, host: &dyn Host) -> Result<Graph, Bailout> {
    map_nodes(&Source::new(graph, host)?, |cx, old, operands| {
        let (Op::Store(access) | Op::Initialize(access), &[value, object]) = (graph[old].op, operands) else {
            return None;
        };
        let (Location::Field(field), Storage::Primitive(stored)) = (access.location, access.storage) else {
            return None;
        };
        let (builder, info) = (&mut cx.builder, host.class(field.holder));
        let (bytes, mut updates) = (access.offset..access.offset + stored.size(), Vec::new());
        for (index, other) in info.fields.iter().enumerate().filter(|&(index, _)| index != field.index as usize) {
            let Storage::Primitive(primitive) = other.storage else { continue };
            let shared = bytes.start.max(other.offset)..bytes.end.min(other.bytes().end);
            if shared.is_empty() {
                continue;
            }
            let access = Access::field(host, info.field_id(index));
            let before = builder.load(access, &[object], Stamp::of_primitive(primitive));
            let before = builder.place_bits(before, primitive, 0);
            let mask = u64::MAX >> (64 - 8 * shared.len()) << (8 * (shared.start - other.offset));
            let kept = builder.with(Binary::And, before, !mask as i64);
            let placed = builder.place_bits(value, stored, i64::from(bytes.start) - i64::from(other.offset));
            let after = builder.binary(Binary::Or, kept, placed);
            updates.push((access, builder.extract_bits(after, primitive, 0)));
        }
        (!updates.is_empty()).then(|| {
            updates
                .into_iter()
                .chain([(access, value)])
                .for_each(|(access, value)| builder.store(access, value, &[object]));
            value
        })
    })
}
