//! References that may be a value of one of several classes.
//!
//! An `Either` has one part for each class and one for any other object, and at most one part is not null. A test of
//! it is the same test of each part, so it comes down to the parts' tags.

use super::Builder;
use crate::graph::{BlockId, Inputs};
use crate::host::{ClassId, Storage};
use crate::nodes::{Binary, Classes, Condition, NodeId, ObjectStamp, Op, Stamp, TypeTest};

/// The inputs of an `Either`.
pub struct Parts {
    pub other: NodeId,
    pub classes: Classes,
    pub values: Inputs,
}

impl Parts {
    pub fn of_class(&self, class: ClassId) -> Option<NodeId> {
        self.classes.iter().position(|own| own == class).map(|index| self.values[index])
    }
}

impl Builder<'_> {
    pub fn parts(&self, node: NodeId) -> Option<Parts> {
        let Op::Either(classes) = self.graph[node].op else { return None };
        let inputs = &self.graph[node].inputs;
        Some(Parts { other: inputs[0], classes, values: inputs[1..].into() })
    }

    /// The part that is not null, of these for each class and one for other objects.
    pub fn either(&mut self, other: NodeId, classes: Classes, values: &[NodeId]) -> NodeId {
        self.either_in(self.block(), other, classes, values)
    }

    /// The same, folded with only what is known at the end of a block that dominates this point.
    pub fn either_in(&mut self, block: BlockId, other: NodeId, classes: Classes, values: &[NodeId]) -> NodeId {
        let known = |part| self.graph.stamp_at(part, block).object().expect("a reference");
        let possible = classes.iter().zip(values.iter().copied()).filter(|&(_, value)| !known(value).is_null());
        let (classes, values): (Vec<_>, Inputs) = possible.unzip();
        let inputs: Inputs = [other].into_iter().chain(values).collect();
        if let Some(&certain) = inputs.iter().find(|&&part| known(part).is_non_null()) {
            return certain;
        }
        match inputs[..] {
            [only] => only,
            [other, only] if known(other).is_null() => only,
            _ => {
                let stamp = inputs
                    .iter()
                    .fold(Stamp::Object(ObjectStamp::NULL), |all, &part| all.union(self.host, self.graph[part].stamp));
                self.floating(Op::Either(Classes::new(classes).expect("no more than there were")), &inputs, stamp)
            }
        }
    }

    /// The object, or null if it has one of these classes.
    pub fn except(&mut self, object: NodeId, classes: Classes) -> NodeId {
        if let Some(parts) = self.parts(object) {
            let unsorted = Classes::new(classes.iter().filter(|&class| !parts.classes.contains(class)).collect());
            let (other, null) = (self.except(parts.other, unsorted.expect("no more than there were")), self.null());
            let kept = parts
                .classes
                .iter()
                .zip(parts.values)
                .map(|(class, value)| if classes.contains(class) { null } else { value });
            return self.either(other, parts.classes, &kept.collect::<Inputs>());
        }
        let stamp = self.object(object);
        let outcomes: Vec<_> = classes.iter().map(|class| self.has_exact_class(object, class)).collect();
        if stamp.is_null() || outcomes.contains(&Some(true)) {
            return self.null();
        }
        if outcomes.iter().all(|&outcome| outcome == Some(false)) {
            return object;
        }
        let own = self.graph[object].stamp.object().expect("a reference");
        self.floating(Op::Except(classes), &[object], Stamp::Object(own.or_null()))
    }

    /// Whether the object, if there is one, is known to have this class or known not to.
    pub(super) fn has_exact_class(&self, object: NodeId, class: ClassId) -> Option<bool> {
        match self.graph[object].op {
            Op::Except(classes) if classes.contains(class) => Some(false),
            _ => self.object(object).passes(self.host, TypeTest::exactly(class)),
        }
    }

    /// Combines what `test` gives for each part.
    pub(super) fn over_parts(
        &mut self,
        parts: &Parts,
        combine: Binary,
        test: impl Fn(&mut Self, NodeId) -> NodeId,
    ) -> NodeId {
        let first = test(self, parts.other);
        parts.values.iter().fold(first, |all, &value| {
            let one = test(self, value);
            self.binary(combine, all, one)
        })
    }

    pub(super) fn test_parts(&mut self, mut parts: Parts, test: TypeTest) -> NodeId {
        let is_null = test.accepts_null.then(|| self.over_parts(&parts, Binary::And, Self::is_null));
        if test.exact && parts.classes.contains(test.class) {
            parts.other = self.null();
        }
        let passes = self.over_parts(&parts, Binary::Or, |builder, part| {
            builder.type_test(part, TypeTest { accepts_null: false, ..test })
        });
        is_null.map_or(passes, |is_null| self.binary(Binary::Or, passes, is_null))
    }

    /// Whether it is an `Either` of numbers that were cut from one payload by one tag, as from a flat slot of a sealed type.
    pub fn is_union(&self, object: NodeId) -> bool {
        let key = |part: NodeId| {
            let (Op::Assemble(_), &[tag, _, ref fields @ ..]) = (self.graph[part].op, &self.graph[part].inputs[..])
            else {
                return None;
            };
            fields.iter().all(|&field| self.graph[field].stamp.object().is_none()).then_some(())?;
            self.graph.operands_of(tag, Op::Compare(Condition::Equal)).map(|[key, _]| key)
        };
        self.parts(object).is_some_and(|parts| {
            key(parts.values[0]).is_some_and(|first| parts.values.iter().all(|&part| key(part) == Some(first)))
                && self.object(parts.other).is_null()
        })
    }

    /// A field of a union's member, without the selection that zeroes it for the others if that is decided here.
    fn member_field(&mut self, field: NodeId) -> NodeId {
        match (self.graph[field].op, &self.graph[field].inputs[..]) {
            (Op::Select, &[is_member, bits, _]) if self.decide(is_member) == Some(true) => bits,
            (Op::Unary(op), &[x]) => {
                let x = self.member_field(x);
                self.unary(op, x)
            }
            _ => field,
        }
    }

    /// Sorts a pointer or a union into an `Either` by branching on its class, which runs far fewer instructions than
    /// casting it to each. Anything else is left as it is, and so are classes with flat fields, which a phi would
    /// allocate.
    pub fn sort_by_class(&mut self, object: NodeId, classes: Classes) -> NodeId {
        let (host, stamp) = (self.host, self.object(object));
        let has_flat_field =
            |class| host.class(class).fields.iter().any(|field| matches!(field.storage, Storage::Flat(_)));
        let is_covered = |parts: Parts| parts.classes.iter().all(|class| classes.contains(class));
        let pointer = match self.graph[object].op.is_tuple() {
            true if self.is_union(object) && self.parts(object).is_some_and(is_covered) => self.null(),
            false if !(stamp.exact || stamp.is_null() || classes.iter().any(has_flat_field)) => object,
            _ => return object,
        };
        // Each arm is an edge, its class, and the tag, pointer and fields of that class.
        let mut arms = Vec::new();
        for class in classes.iter() {
            let has_class = self.type_test(object, TypeTest::exactly(class));
            // Whatever uses the value branches on its class too, so conditional moves would save no misprediction.
            self.note_pattern(true);
            let (matches, differs) = self.branch(has_class, 0.6);
            self.resume(matches);
            let mut row = Inputs::from_slice(&[self.int(1), pointer]);
            row.extend(self.value_fields(object, class).into_iter().map(|field| self.member_field(field)));
            arms.extend(self.suspend().map(|edge| (edge, Some(class), row)));
            self.resume(differs);
        }
        arms.extend(self.suspend().map(|edge| (edge, None, Inputs::from_slice(&[pointer]))));
        self.merge(&arms.iter().map(|&(edge, ..)| edge).collect::<Vec<_>>());

        let merged = |builder: &mut Self, class: Option<ClassId>| -> Option<Inputs> {
            let (.., row) = arms.iter().find(|&&(_, own, _)| own == class)?;
            let column = |&value: &NodeId| {
                let zero = builder.zero(builder.graph.kind(value));
                builder
                    .phi(&arms.iter().map(|&(_, own, _)| if own == class { value } else { zero }).collect::<Inputs>())
            };
            Some(row.iter().map(column).collect())
        };
        let null = self.null();
        let other = merged(self, None).map_or(null, |row| row[0]);
        let values = classes
            .iter()
            .map(|class| merged(self, Some(class)).map_or(null, |row| self.assemble(class, row[0], row[1], &row[2..])));
        let values: Inputs = values.collect();
        self.either(other, classes, &values)
    }

    /// The part of a reference that is known here not to be a value object.
    pub fn identity_part(&self, object: NodeId) -> NodeId {
        self.parts(object).map_or(object, |parts| parts.other)
    }

    /// The first of these pointers that is not null.
    pub fn first_pointer(&mut self, pointers: &[NodeId]) -> NodeId {
        let null = self.null();
        pointers.iter().rev().fold(null, |later, &pointer| {
            let is_null = self.is_null(pointer);
            if later == null { pointer } else { self.select(is_null, later, pointer) }
        })
    }
}
