//! Merges values field by field, so that none is allocated for the sake of a phi.

use super::{Merge, Slot, SlotName};
use crate::builder::Builder;
use crate::graph::Inputs;
use crate::host::{ClassId, MAX_LEAVES, Storage};
use crate::nodes::{Classes, Leaf, NodeId, ObjectStamp, Op, Stamp};
use crate::scalarize::{alternatives, least_leaves};

/// Sorting references by class costs tests on the paths that bring a pointer, so those that bring fields must have
/// this share.
const WORTHWHILE_SHARE: f64 = 0.25;

/// How a slot is merged. In a loop it only ever moves down this list.
#[derive(Clone, Copy)]
pub enum Split {
    /// Null or a value of one class: a tag, a pointer and the fields.
    One(ClassId),
    /// A slot of that kind for each class, and one for other objects.
    Several(Classes),
    /// As a pointer.
    Never,
}

impl Merge<'_> {
    /// The merged value, unless it is best merged as a pointer.
    pub(super) fn split(&mut self, builder: &mut Builder, slot: Slot, values: &[NodeId]) -> Option<NodeId> {
        let split = self.choose_split(builder, slot, values)?;
        if let Some(plan) = &mut self.plan {
            plan.split.insert(slot.number, split);
        }
        match split {
            Split::One(class) => Some(self.split_fields(builder, slot, class, values)),
            Split::Several(classes) => Some(self.split_classes(builder, slot, classes, values)),
            Split::Never => None,
        }
    }

    /// `None` as long as every path brings a pointer.
    fn choose_split(&mut self, builder: &Builder, slot: Slot, values: &[NodeId]) -> Option<Split> {
        let (host, graph, declared) = (builder.host, &builder.graph, slot.stamp.object()?);
        let planned = self.plan.as_ref().and_then(|plan| plan.split.get(&slot.number).copied());
        let mut classes: Vec<_> = match planned {
            None => Vec::new(),
            Some(Split::One(class)) => vec![class],
            Some(Split::Several(classes)) => classes.iter().collect(),
            Some(Split::Never) => return planned,
        };
        let stamps: Vec<_> = values
            .iter()
            .zip(&*self.paths)
            .filter_map(|(&value, path)| graph.stamp_at(value, path.arrival.edge.0).object())
            .collect();
        let (mut as_fields, mut total) = (0.0, 0.0);
        for ((&value, stamp), path) in values.iter().zip(&stamps).zip(&*self.paths) {
            let own = self
                .sources
                .classes(graph, value)
                .iter()
                .filter(|&class| !stamp.excludes(host, ObjectStamp::exactly(host, class)));
            let before = classes.len();
            classes.extend(own);
            as_fields += if classes.len() > before || stamp.is_null() { path.frequency } else { 0.0 };
            total += path.frequency;
        }
        classes.sort_unstable();
        classes.dedup();
        let &first = classes.first()?;

        if self.round.enclosing.is_empty() {
            self.round.spare_leaves = 2 * MAX_LEAVES;
        }
        let is_virtual = |value: NodeId| matches!(graph[value].op, Op::Virtual(_));
        if stamps.iter().any(|stamp| stamp.larval)
            || (!slot.is_flat && classes.iter().any(|class| self.round.enclosing.contains(class)))
        {
            return Some(Split::Never);
        }
        let is_one = classes.len() == 1
            && !matches!(planned, Some(Split::Several(_)))
            && values
                .iter()
                .zip(&stamps)
                .all(|(&value, stamp)| !is_virtual(value) && (stamp.is_a(host, first) || declared.is_a(host, first)));
        if is_one {
            // A flat field was counted with the value that holds it.
            let cost = if slot.is_flat { Some(0) } else { least_leaves(host, first) };
            let Some(spare) = cost.and_then(|cost| self.round.spare_leaves.checked_sub(cost)) else {
                return Some(Split::Never);
            };
            self.round.spare_leaves = spare;
            return Some(Split::One(first));
        }
        let is_worthwhile = planned.is_some() || as_fields >= total * WORTHWHILE_SHARE;
        Some(alternatives(host, classes).filter(|_| is_worthwhile).map_or(Split::Never, Split::Several))
    }

    fn part(&mut self, whole: Slot, name: impl FnOnce(u32) -> SlotName, stamp: Stamp) -> Slot {
        Slot { number: self.slots.number(name(whole.number)), stamp, likely_varies: true, is_flat: false }
    }

    fn split_fields(&mut self, builder: &mut Builder, slot: Slot, class: ClassId, values: &[NodeId]) -> NodeId {
        let (host, info, sources) = (builder.host, builder.host.class(class), self.sources);
        let pointer_stamp = Stamp::Object(ObjectStamp::exactly(host, class));
        let parts = self.on_each_path(builder, values, |builder, _, nesting, value| {
            let pointer = match builder.graph[value].op {
                // What holds a virtual object has never been on the heap.
                _ if nesting.of(&builder.graph, value).has_virtual => builder.null(),
                _ if sources.classes(&builder.graph, value).is_empty() => value,
                _ => builder.fixed(Op::CachedPointer, &[value], pointer_stamp),
            };
            let head = [builder.is_not_null(value), pointer];
            head.into_iter().chain(builder.value_fields(value, class)).collect::<Inputs>()
        });
        let column = |index: usize| parts.iter().map(|parts| parts[index]).collect();

        let tag = Slot { likely_varies: false, ..self.part(slot, SlotName::Tag, Stamp::BOOLEAN) };
        let pointer = self.part(slot, SlotName::Pointer, pointer_stamp);
        let (tag, pointer) = (self.value(builder, tag, column(0)), self.phi(builder, pointer, column(1)));
        self.round.enclosing.push(class);
        let fields = (0..info.fields.len()).map(|index| {
            let leaf = Leaf::field(host, info.field_id(index));
            let field = self.part(slot, |whole| SlotName::Entry(whole, index), Stamp::of_leaf(host, leaf));
            self.value(builder, Slot { is_flat: matches!(leaf.storage, Storage::Flat(_)), ..field }, column(2 + index))
        });
        let fields: Inputs = fields.collect();
        self.round.enclosing.pop();
        let merged = builder.assemble(class, tag, pointer, &fields);
        if builder.graph.notes.is_on() {
            let unboxed = values.iter().copied().filter(|&value| !sources.classes(&builder.graph, value).is_empty());
            let unboxed: Inputs = unboxed.collect();
            builder.graph.notes.derive(merged, unboxed);
        }
        merged
    }

    fn split_classes(&mut self, builder: &mut Builder, slot: Slot, classes: Classes, values: &[NodeId]) -> NodeId {
        let (host, declared) = (builder.host, slot.stamp.object().expect("a reference"));
        // A loop is merged several times, and would keep the branches of each.
        let (sources, is_loop) = (self.sources, self.plan.is_some());
        let values = &self.on_each_path(builder, values, |builder, _, _, value| {
            if !is_loop && (sources.classes(&builder.graph, value).is_empty() || builder.is_union(value)) {
                builder.sort_by_class(value, classes)
            } else {
                value
            }
        });
        let others = self.on_each_path(builder, values, |builder, _, _, value| builder.except(value, classes));
        let (others, other) =
            (self.escape(builder, &others), self.part(slot, SlotName::Other, Stamp::Object(declared.or_null())));
        let other = self.phi(builder, other, others);
        let parts = classes.iter().map(|class| {
            let casts = self.on_each_path(builder, values, |builder, _, _, value| builder.cast_or_null(value, class));
            let part = self.part(
                slot,
                |whole| SlotName::OfClass(whole, class),
                Stamp::Object(ObjectStamp::exactly(host, class)),
            );
            self.value(builder, part, casts.into())
        });
        let parts: Inputs = parts.collect();
        // A loop must close with the value that it opened with, whatever the guards in its header have shown since.
        let block = if is_loop { builder.graph.dominators.parent(builder.block()) } else { builder.block() };
        let merged = builder.either_in(block, other, classes, &parts);
        if declared.is_non_null() {
            let is_null = builder.is_null(merged);
            builder.learn(is_null, false);
        }
        merged
    }
}
