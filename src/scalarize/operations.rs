//! `==` and the identity hash, field by field.
//!
//! Null has zeroed fields, so neither needs a branch. What has no known class, is cyclic or is too wide goes to a
//! fallback, which emits the general operation.

use crate::builder::Builder;
use crate::host::{ClassId, Kind, MAX_LEAVES, NULL_READ_LIMIT, Primitive, ValueHash};
use crate::nodes::{Binary, NodeId, Op, Unary};

pub fn expand_equality(
    builder: &mut Builder,
    x: NodeId,
    y: NodeId,
    fallback: &mut dyn FnMut(&mut Builder, &[NodeId]) -> NodeId,
) -> NodeId {
    Expansion { fallback, spare: 2 * MAX_LEAVES, enclosing: Vec::new() }.equality(builder, x, y)
}

pub fn expand_hash(
    builder: &mut Builder,
    x: NodeId,
    fallback: &mut dyn FnMut(&mut Builder, &[NodeId]) -> NodeId,
) -> NodeId {
    Expansion { fallback, spare: 2 * MAX_LEAVES, enclosing: Vec::new() }.hash(builder, x)
}

struct Expansion<'f> {
    fallback: &'f mut dyn FnMut(&mut Builder, &[NodeId]) -> NodeId,
    spare: usize,
    enclosing: Vec<ClassId>,
}

fn bits(builder: &mut Builder, number: NodeId) -> NodeId {
    if builder.graph.kind(number).is_floating() { builder.unary(Unary::Reinterpret, number) } else { number }
}

impl Expansion<'_> {
    /// Starts on the class that one of the operands is known to have, if it is worth it.
    fn enter(&mut self, builder: &Builder, operands: &[NodeId]) -> Option<ClassId> {
        let class = operands.iter().find_map(|&operand| builder.object(operand).value_class(builder.host))?;
        let is_off_heap = operands.iter().any(|&operand| matches!(builder.graph[operand].op, Op::Assemble(_)));
        let info = builder.host.class(class);
        if info.size > NULL_READ_LIMIT || (self.enclosing.contains(&class) && !is_off_heap) {
            return None;
        }
        self.spare = self.spare.checked_sub(1 + info.fields.len())?;
        self.enclosing.push(class);
        Some(class)
    }

    fn equality(&mut self, builder: &mut Builder, x: NodeId, y: NodeId) -> NodeId {
        if builder.graph.kind(x) != Kind::Reference || builder.is_pointer_comparison(x, y) {
            let (x, y) = (bits(builder, x), bits(builder, y));
            return builder.equal(x, y);
        }
        if let Some((parts, other)) = builder.parts(x).zip(Some(y)).or_else(|| builder.parts(y).zip(Some(x))) {
            let mut same = self.equality(builder, parts.other, other);
            for &value in &parts.values {
                let (is_present, same_value) = (builder.is_not_null(value), self.equality(builder, value, other));
                same = builder.select(is_present, same_value, same);
            }
            return same;
        }
        let Some(class) = self.enter(builder, &[x, y]) else { return (self.fallback)(builder, &[x, y]) };
        let (a, b) = (builder.cast_or_null(x, class), builder.cast_or_null(y, class));
        let mut same = builder.int(1);
        let nulls = [(x, y), (a, b)].map(|(x, y)| (builder.is_not_null(x), builder.is_not_null(y)));
        let fields = builder.value_fields(a, class).into_iter().zip(builder.value_fields(b, class));
        for (x, y) in nulls.into_iter().chain(fields) {
            let part = self.equality(builder, x, y);
            same = builder.and(same, part);
        }
        self.enclosing.pop();
        same
    }

    fn hash(&mut self, builder: &mut Builder, x: NodeId) -> NodeId {
        let x = bits(builder, x);
        match builder.graph.kind(x) {
            Kind::Reference if builder.object(x).is_null() => return builder.int(0),
            Kind::Reference => {}
            Kind::Long => {
                let high = builder.with(Binary::Ushr, x, 32);
                let folded = builder.binary(Binary::Xor, x, high);
                return builder.convert(folded, Primitive::Int);
            }
            _ => return x,
        }
        if let Some(parts) = builder.parts(x) {
            let other = self.hash(builder, parts.other);
            return parts.values.iter().fold(other, |all, &value| {
                let hash = self.hash(builder, value);
                builder.binary(Binary::Or, all, hash)
            });
        }
        let Some(class) = self.enter(builder, &[x]) else { return (self.fallback)(builder, &[x]) };
        let mut hash = builder.int(ValueHash::of_class(class).0);
        for field in builder.value_fields(x, class) {
            let field = self.hash(builder, field);
            let sum = builder.binary(Binary::Add, hash, field);
            hash = builder.with(Binary::Mul, sum, ValueHash::MULTIPLIER.into());
        }
        self.enclosing.pop();
        let (is_null, zero) = (builder.is_null(x), builder.int(0));
        builder.select(is_null, zero, hash)
    }
}
