//! Values as tuples: taking them apart, and putting them together.

use super::Builder;
use crate::graph::Inputs;
use crate::host::{ClassId, Constant, FieldId, NULL_READ_LIMIT, Storage};
use crate::nodes::{Leaf, NodeId, ObjectStamp, Op, Stamp};

impl Builder<'_> {
    /// What the fields are projected from, for null or an initialized object that has this class here.
    pub fn scalarize(&mut self, value: NodeId, class: ClassId) -> NodeId {
        if let Some(parts) = self.parts(value) {
            // The classes of an `Either` inherit no fields.
            return self.scalarize(parts.of_class(class).unwrap_or(parts.other), class);
        }
        let stamp = self.object(value);
        if stamp.is_null() || stamp.excludes(self.host, ObjectStamp::of(self.host, class)) {
            // In the second case a test that is about to be folded guards this code.
            return self.null();
        }
        if matches!(self.graph[value].op, Op::Assemble(_) | Op::Constant(_) | Op::Virtual(_)) {
            return value;
        }
        // One node serves the fields of all its superclasses.
        let class = stamp.exact_class().unwrap_or(class);
        self.assume(value, Stamp::Object(ObjectStamp::of(self.host, class)));
        let anchor = self.scalarization_proof(value, class).unwrap_or(self.here());
        self.floating(Op::Scalarize(class), &[value, anchor], self.graph[value].stamp)
    }

    /// The anchor below which the fields of this class are known to be readable.
    pub fn scalarization_proof(&self, value: NodeId, class: ClassId) -> Option<NodeId> {
        let is_safe_on_null = self.host.class(class).size <= NULL_READ_LIMIT;
        self.proof(value, |stamp| {
            let is_instance = |object: ObjectStamp| !object.is_null() && object.is_a(self.host, class);
            stamp.object().is_some_and(|object| is_instance(object) && (is_safe_on_null || object.is_non_null()))
        })
    }

    pub fn project(&mut self, scalarized: NodeId, leaf: Leaf) -> NodeId {
        let op = self.graph[scalarized].op;
        match (op, leaf.storage, leaf.field) {
            (Op::Constant(Constant::Null), ..) => self.zero(leaf.storage.kind()),
            (Op::Assemble(_), _, Some(field)) => self.graph[scalarized].inputs[2 + field.index as usize],
            (_, Storage::Flat(class), _) if self.expands_flat_fields || matches!(op, Op::Constant(_)) => {
                self.read_flat(class, leaf.offset, &mut |builder, leaf| builder.project(scalarized, leaf))
            }
            (Op::Constant(Constant::Object(handle, _)), ..) => {
                self.constant(self.host.read_object(handle, leaf.offset, leaf.storage))
            }
            _ => self.floating(Op::Project(leaf), &[scalarized], Stamp::of_leaf(self.host, leaf)),
        }
    }

    /// A field that a value class declares.
    pub fn value_field(&mut self, value: NodeId, field: FieldId) -> NodeId {
        let scalarized = self.scalarize(value, field.holder);
        self.project(scalarized, Leaf::field(self.host, field))
    }

    /// All fields of something that is null or a value of this class here.
    pub fn value_fields(&mut self, value: NodeId, class: ClassId) -> Inputs {
        let (scalarized, info) = (self.scalarize(value, class), self.host.class(class));
        (0..info.fields.len())
            .map(|index| self.project(scalarized, Leaf::field(self.host, info.field_id(index))))
            .collect()
    }

    pub fn assemble(&mut self, class: ClassId, tag: NodeId, pointer: NodeId, fields: &[NodeId]) -> NodeId {
        let stamp = ObjectStamp::exactly(self.host, class);
        let stamp = match self.graph.integer(tag) {
            Some(0) => return self.null(),
            Some(_) => stamp.non_null(),
            None => stamp,
        };
        let inputs: Inputs = [tag, pointer].iter().chain(fields).copied().collect();
        self.floating(Op::Assemble(class), &inputs, Stamp::Object(stamp))
    }

    /// Null or a value of one class, as one of another class that has its structure. No pointer is kept, since a header
    /// names its class.
    pub fn reshape(&mut self, value: NodeId, from: ClassId, to: ClassId) -> NodeId {
        let (host, tag) = (self.host, self.is_not_null(value));
        let fields = self.value_fields(value, from).into_iter().enumerate().map(|(index, field)| {
            match [from, to].map(|class| host.field_class(host.class(class).field_id(index))) {
                [Some(from), Some(to)] if from != to => self.reshape(field, from, to),
                _ => field,
            }
        });
        let (fields, pointer): (Inputs, _) = (fields.collect(), self.null());
        self.assemble(to, tag, pointer, &fields)
    }

    /// The value in a flat slot at `offset`, from leaves that `read` supplies.
    pub fn read_flat(
        &mut self,
        class: ClassId,
        offset: u32,
        read: &mut dyn FnMut(&mut Self, Leaf) -> NodeId,
    ) -> NodeId {
        let tag = read(self, Leaf::marker(self.host, class, offset));
        let fields: Inputs = Leaf::flat_fields(self.host, class, offset)
            .map(|leaf| match leaf.storage {
                Storage::Flat(inner) => self.read_flat(inner, leaf.offset, read),
                _ => read(self, leaf),
            })
            .collect();
        let pointer = self.null();
        self.assemble(class, tag, pointer, &fields)
    }

    /// The leaves that a flat slot at `offset` takes from a value.
    pub fn flat_leaves(&mut self, value: NodeId, class: ClassId, offset: u32, leaves: &mut Vec<(Leaf, NodeId)>) {
        leaves.push((Leaf::marker(self.host, class, offset), self.is_not_null(value)));
        for (leaf, field) in Leaf::flat_fields(self.host, class, offset).zip(self.value_fields(value, class)) {
            match leaf.storage {
                Storage::Flat(inner) => self.flat_leaves(field, inner, leaf.offset, leaves),
                _ => leaves.push((leaf, field)),
            }
        }
    }
}
