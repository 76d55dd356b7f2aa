//! Flat elements of a sealed type, which are stored as a union: see [`BytecodeHost::union_members`].
//!
//! A load gives an `Either` of the members, and a store takes one apart, so later phases see only ordinary values.
//!
//! [`BytecodeHost::union_members`]: crate::host::BytecodeHost::union_members

use super::Method;
use crate::builder::Builder;
use crate::graph::Inputs;
use crate::host::{ClassId, FieldInfo, HEADER_SIZE, Kind, Primitive, Storage};
use crate::nodes::{Binary, Classes, NodeId};

impl Method<'_, '_> {
    fn union(&self, storage: Storage) -> Option<(ClassId, Classes)> {
        let Storage::Flat(union) = storage else { return None };
        Some((union, Classes::new(self.host.union_members(union)).filter(|members| !members.is_empty())?))
    }

    /// The element that a slot's contents stand for.
    pub(super) fn unpack(&mut self, storage: Storage, stored: NodeId) -> NodeId {
        let Some((union, members)) = self.union(storage) else { return stored };
        let builder = &mut *self.builder;
        let (words, null, zero) = (builder.value_fields(stored, union), builder.null(), builder.zero(Kind::Long));
        let parts = members.iter().zip(1..).map(|(class, tag)| {
            let is_member = builder.equals(words[0], tag);
            let fields = builder.host.class(class).fields.iter().map(|field| {
                let (word, offset, primitive) = place(field);
                let own = builder.select(is_member, words[word], zero);
                builder.extract_bits(own, primitive, offset)
            });
            let fields: Inputs = fields.collect();
            builder.assemble(class, is_member, null, &fields)
        });
        let parts: Inputs = parts.collect();
        builder.either(null, members, &parts)
    }

    /// What a slot holds for an element that fits it. The fields of the members that it is not read as zero.
    pub(super) fn pack(&mut self, storage: Storage, element: NodeId) -> NodeId {
        let Some((union, members)) = self.union(storage) else { return element };
        let builder = &mut *self.builder;
        let mut words: Inputs =
            builder.host.class(union).fields.iter().map(|word| builder.zero(word.storage.kind())).collect();
        let mut add =
            |builder: &mut Builder, word: usize, bits| words[word] = builder.binary(Binary::Or, words[word], bits);
        for (class, tag) in members.iter().zip(1..) {
            let part = builder.cast_or_null(element, class);
            let is_member = builder.is_not_null(part);
            let tag = builder.with(Binary::Mul, is_member, tag);
            add(builder, 0, tag);
            for (field, value) in builder.host.class(class).fields.iter().zip(builder.value_fields(part, class)) {
                let (word, offset, primitive) = place(field);
                let bits = builder.place_bits(value, primitive, offset.into());
                add(builder, word, bits);
            }
        }
        let (exists, null) = (builder.is_not_null(element), builder.null());
        builder.assemble(union, exists, null, &words)
    }
}

/// Which field of the union holds a member's field, from which byte on, and as what.
fn place(field: &FieldInfo) -> (usize, u32, Primitive) {
    let Storage::Primitive(primitive) = field.storage else { unreachable!("a member has only primitive fields") };
    let offset = field.offset - HEADER_SIZE;
    (1 + offset as usize / 8, offset % 8, primitive)
}
