//! Merges the states of several paths.
//!
//! Each *slot* (a phi, a field of a virtual object, a field of a value in a slot) has one value on each path:
//!
//! - the same value everywhere is kept, and the virtual objects in it are merged in turn;
//! - values of one class, virtual, on the heap or null, are split into a tag, a pointer and a slot for each field;
//! - values of a few classes are sorted into such a slot for each class, and one for other objects;
//! - distinct virtual objects of one class fuse into a new one, unless one of them is also reached some other way;
//! - an object that has escaped only on rare paths becomes undecided: its pointer is one more slot, null elsewhere;
//! - anything else escapes at the end of its path, and gets a phi.
//!
//! An escape changes the states, so the merge starts again. That ends, since no object becomes virtual again.
//!
//! A loop is opened by merging its entry alone, under a [`Plan`] that says which slots vary. It is closed by merging
//! the entry with the back edges. If that gives the same state, the phis get their inputs. If not, the plan has
//! grown or an object has escaped at the entry, and the body is copied again.

mod values;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::values::Split;
use super::state::{Contents, Heap, Nesting, Object, placeholder};
use crate::builder::{Arrival, Builder};
use crate::graph::{BlockId, Inputs};
use crate::host::ClassId;
use crate::nodes::{Location, NodeId, ObjectStamp, Op, Stamp};
use crate::scalarize::Sources;

/// An object stays off the heap where it has escaped on less than this share of the paths that merge.
const RARE_SHARE: f64 = 0.35;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SlotName {
    /// A phi or an allocation of the old graph.
    Node(NodeId),
    /// The old node at which paths merge, and a virtual object that passes there.
    Object(NodeId, NodeId),
    /// The parts of another slot.
    Entry(u32, usize),
    Tag(u32),
    Pointer(u32),
    OfClass(u32, ClassId),
    Other(u32),
}

/// Numbers slots, the same way in every attempt at a loop. A virtual object takes the number of the slot that made it.
#[derive(Default)]
pub struct Slots(FxHashMap<SlotName, u32>);

impl Slots {
    fn number(&mut self, name: SlotName) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(name).or_insert(next)
    }

    pub fn of_node(&mut self, old: NodeId) -> u32 {
        self.number(SlotName::Node(old))
    }
}

/// What is known of a loop. All but `phis` only grows.
#[derive(Default)]
pub struct Plan {
    stored: FxHashSet<Location>,
    varying: FxHashSet<u32>,
    stale: FxHashSet<u32>,
    split: FxHashMap<u32, Split>,
    /// The objects that escape before the loop is entered, each with its pointer in an earlier attempt.
    pub escaping: BTreeMap<NodeId, Option<NodeId>>,
    /// The phi of each slot in the current attempt.
    pub phis: FxHashMap<u32, NodeId>,
}

impl Plan {
    pub fn new(stored: FxHashSet<Location>) -> Self {
        Plan { stored, ..Plan::default() }
    }
}

/// A path into a merge, with how often it runs.
pub struct Path {
    pub arrival: Arrival<Heap>,
    pub frequency: f64,
}

pub struct OpenLoop {
    pub new_header: BlockId,
    pub entry: Path,
    pub assumed: Merged,
}

#[derive(Default)]
pub struct Merged {
    pub heap: Heap,
    /// The value of each old phi.
    pub values: Vec<NodeId>,
    /// The phis of a loop, with their values on each path.
    pub loop_phis: Vec<(NodeId, Inputs)>,
}

#[derive(Clone, Copy)]
struct Slot {
    number: u32,
    /// Holds for all values that it may have.
    stamp: Stamp,
    /// Whether a loop probably changes it. Guessing so saves an attempt, and the next phase drops a needless phi.
    likely_varies: bool,
    /// Whether it is flat in a value that has been split, which has counted its leaves.
    is_flat: bool,
}

/// An object whose entries have yet to be merged.
struct Pending {
    object: NodeId,
    slot: u32,
    contents: Vec<Rc<Contents>>,
    pointers: Inputs,
}

pub struct Merge<'m> {
    sources: Sources<'m>,
    nesting: &'m mut Nesting,
    slots: &'m mut Slots,
    site: NodeId,
    paths: &'m mut [Path],
    plan: Option<&'m mut Plan>,
    follows_effect: bool,
    round: Round,
}

/// What one try at the merge has done.
#[derive(Default)]
struct Round {
    merged: Merged,
    /// What the object on each path has become.
    claims: FxHashMap<(usize, NodeId), NodeId>,
    kept: FxHashSet<NodeId>,
    pending: Vec<Pending>,
    /// What escaped objects last held, which has yet to be kept.
    inside: Vec<NodeId>,
    has_escapes: bool,
    /// The classes of the values being split, and the leaves that may still be added to the outermost.
    enclosing: Vec<ClassId>,
    spare_leaves: usize,
}

impl<'m> Merge<'m> {
    /// `site` is the old node at which the paths merge.
    pub fn new(
        sources: Sources<'m>,
        nesting: &'m mut Nesting,
        slots: &'m mut Slots,
        site: NodeId,
        paths: &'m mut [Path],
        plan: Option<&'m mut Plan>,
    ) -> Self {
        Merge { sources, nesting, slots, site, paths, plan, follows_effect: false, round: Round::default() }
    }

    /// Says whether the paths end in an effect. If so, stale objects stay stale: a later phase could replace a load
    /// by a value that is not on the heap, and there is no checkpoint at which to allocate it for a phi.
    pub fn following_effect(self, follows_effect: bool) -> Self {
        Merge { follows_effect, ..self }
    }

    /// Merges into the builder's current block. The paths bring values for these old nodes, and `live` are the other
    /// values that pass.
    pub fn run(mut self, builder: &mut Builder, phis: &[(NodeId, Stamp)], live: &[NodeId]) -> Merged {
        loop {
            self.keep(builder, live);
            for (index, &(phi, stamp)) in phis.iter().enumerate() {
                let slot = Slot { number: self.slots.of_node(phi), stamp, likely_varies: true, is_flat: false };
                let values = self.paths.iter().map(|path| path.arrival.values[index]).collect();
                let value = self.value(builder, slot, values);
                self.round.merged.values.push(value);
            }
            while !self.round.pending.is_empty() || !self.round.inside.is_empty() {
                let inside = std::mem::take(&mut self.round.inside);
                self.keep(builder, &inside);
                self.round.pending.pop().into_iter().for_each(|pending| self.entries(builder, pending));
            }
            let round = std::mem::take(&mut self.round);
            if !round.has_escapes {
                return round.merged;
            }
        }
    }

    /// Runs `build` at the end of each path, with that path's value.
    fn on_each_path<T>(
        &mut self,
        builder: &mut Builder,
        values: &[NodeId],
        mut build: impl FnMut(&mut Builder, &mut Heap, &mut Nesting, NodeId) -> T,
    ) -> Vec<T> {
        let results = self.paths.iter_mut().zip(values).map(|(Path { arrival, .. }, &value)| {
            builder.extend(&mut arrival.edge, |builder| build(builder, &mut arrival.state, self.nesting, value))
        });
        results.collect()
    }

    fn value(&mut self, builder: &mut Builder, slot: Slot, mut values: Inputs) -> NodeId {
        let differ = |values: &[NodeId]| values.iter().any(|&value| value != values[0]);
        // A loop's entry decides whether a slot holds a pointer or an object that may yet stay virtual.
        let is_pointer = |value| self.paths[0].arrival.state.get(value).is_some_and(Object::has_escaped);
        if differ(&values) || (self.plan.is_some() && is_pointer(values[0])) {
            for (value, path) in values.iter_mut().zip(&*self.paths) {
                *value = path.arrival.state.resolve(builder, self.nesting, *value);
            }
        }
        let is_virtual = |value: NodeId| matches!(builder.graph[value].op, Op::Virtual(_));
        let mut varies = differ(&values);
        if let Some(plan) = &mut self.plan {
            if varies || (slot.likely_varies && !is_virtual(values[0])) {
                plan.varying.insert(slot.number);
            }
            varies = plan.varying.contains(&slot.number);
        }
        if !varies {
            self.keep(builder, &values[..1]);
            return values[0];
        }
        self.split(builder, slot, &values).or_else(|| self.fuse(builder, slot, &values)).unwrap_or_else(|| {
            let pointers = self.escape(builder, &values);
            self.phi(builder, slot, pointers)
        })
    }

    fn phi(&mut self, builder: &mut Builder, slot: Slot, values: Inputs) -> NodeId {
        let Some(plan) = &mut self.plan else { return builder.phi(&values) };
        let phi = *plan.phis.entry(slot.number).or_insert_with(|| builder.new_phi(&values[..1], slot.stamp));
        // An earlier round may have made it for a value that held an object which has escaped since.
        builder.graph.nodes[phi].inputs[0] = values[0];
        self.round.merged.loop_phis.push((phi, values));
        phi
    }

    fn escape(&mut self, builder: &mut Builder, values: &[NodeId]) -> Inputs {
        if !values.iter().any(|&value| self.nesting.of(&builder.graph, value).has_virtual) {
            return values.into();
        }
        let is_one_object = values.iter().all(|&value| value == values[0]);
        let pointers = self.paths.iter().filter_map(|path| path.arrival.state.get(values[0])?.pointer());
        let pointers: Inputs = pointers.filter(|_| is_one_object).collect();
        let escapes = self.on_each_path(builder, values, |builder, heap, nesting, value| {
            let before = heap.resolve(builder, nesting, value);
            let after = builder
                .on_account_of(&[value], pointers.iter().copied(), |builder| heap.escape(builder, nesting, value));
            (after, after != before)
        });
        self.round.has_escapes |= escapes.iter().any(|&(_, is_new)| is_new);
        escapes.into_iter().map(|(value, _)| value).collect()
    }

    /// Merges the objects inside values that are the same on all paths.
    fn keep(&mut self, builder: &mut Builder, values: &[NodeId]) {
        for object in self.nesting.placeholders(&builder.graph, values.iter().copied()) {
            if !self.round.kept.insert(object) {
                continue;
            }
            let (number, everywhere) =
                (self.slots.number(SlotName::Object(self.site, object)), vec![object; self.paths.len()]);
            if self.claim(builder, &everywhere, object, number) {
                continue;
            }
            let pointers = self.escape(builder, &everywhere);
            let last = |path: &Path| path.arrival.state.get(object)?.last_contents().cloned();
            let state = match self.plan {
                // In a loop, an object that escapes does so at the entry, and the next attempt finds one pointer.
                Some(_) => Object::Escaped(None, pointers[0]),
                None => {
                    let contents = last(&self.paths[0])
                        .filter(|first| self.paths.iter().all(|path| last(path).as_ref() == Some(first)));
                    self.round.inside.extend(contents.iter().flat_map(|contents| contents.entries.iter().flatten()));
                    Object::Escaped(contents, builder.phi(&pointers))
                }
            };
            self.round.merged.heap.insert(object, state);
        }
    }

    fn fuse(&mut self, builder: &mut Builder, slot: Slot, objects: &[NodeId]) -> Option<NodeId> {
        let Op::Virtual(first) = builder.graph[objects[0]].op else { return None };
        let claimed = |path: usize| self.round.claims.get(&(path, objects[path])).copied();
        if let Some(fused) = claimed(0) {
            // Aliases stay aliases if they are so on every path.
            let is_alias =
                !self.round.kept.contains(&fused) && (1..objects.len()).all(|path| claimed(path) == Some(fused));
            return is_alias.then_some(fused);
        }
        let fused = placeholder(builder, slot.number, first.class, first.length);
        self.claim(builder, objects, fused, slot.number).then(|| {
            builder.graph.notes.derive(fused, objects.iter().copied());
            fused
        })
    }

    /// Makes one object of those on the paths, if they are alike, seldom on the heap and not part of another.
    fn claim(&mut self, builder: &mut Builder, objects: &[NodeId], object: NodeId, slot: u32) -> bool {
        let unclaimed = objects.iter().zip(&*self.paths).enumerate().map(|(index, (&own, path))| {
            let state = path.arrival.state.get(own).filter(|_| !self.round.claims.contains_key(&(index, own)))?;
            Some((state, state.last_contents()?))
        });
        let Some(states) = unclaimed.collect::<Option<Vec<_>>>() else { return false };
        let (host, first) = (builder.host, states[0].1);
        let outline = |contents: &Contents| {
            (contents.class, contents.entries.len(), contents.locks, contents.trace, contents.is_larval)
        };
        if states.iter().any(|(_, contents)| outline(contents) != outline(first)) {
            return false;
        }
        if states.iter().any(|(state, _)| state.pointer().is_some()) {
            // A loop's entry runs less often than its trips, but an object that has escaped there stays so.
            let frequency = |escaped| {
                let paths = self.paths.iter().zip(&states).filter(|(_, (state, _))| state.has_escaped() == escaped);
                paths.map(|(path, _)| path.frequency).sum::<f64>()
            };
            let is_rare = frequency(true) < (frequency(true) + frequency(false)) * RARE_SHARE;
            // A final field that is not set yet may be set by a constructor that is not inlined.
            let is_built = |contents: &Contents| {
                (0..contents.entries.len()).all(|index| {
                    contents.is_settled(host, index) || !contents.access(host, index).location.is_final(host)
                })
            };

            if !is_rare
                || ObjectStamp::starts_larval(host, first.class)
                || first.trace.is_some()
                || (self.plan.is_some() && states[0].0.has_escaped())
                || !states.iter().all(|(_, contents)| is_built(contents))
            {
                return false;
            }
        }
        let may_load = !self.follows_effect;
        let (pointers, contents) = self
            .on_each_path(builder, objects, |builder, heap, _, own| {
                if may_load {
                    heap.refresh(builder, own);
                }
                let state = heap.get(own).expect("an object with contents");
                (state.pointer().unwrap_or_else(|| builder.null()), state.last_contents().cloned().expect("contents"))
            })
            .into_iter()
            .unzip();
        self.round.claims.extend(objects.iter().enumerate().map(|(path, &own)| ((path, own), object)));
        self.round.pending.push(Pending { object, slot, contents, pointers });
        true
    }

    fn entries(&mut self, builder: &mut Builder, Pending { object, slot, contents, pointers }: Pending) {
        let mut merged = contents[0].clone();
        let mut is_stale = contents.iter().any(|contents| contents.is_stale);
        if let Some(plan) = &mut self.plan {
            plan.stale.extend(is_stale.then_some(slot));
            is_stale = plan.stale.contains(&slot);
        }
        for index in 0..merged.entries.len() {
            let location = merged.access(builder.host, index).location;
            let slot = Slot {
                number: self.slots.number(SlotName::Entry(slot, index)),
                stamp: merged.stamp(builder.host, index),
                likely_varies: self.plan.as_ref().is_some_and(|plan| plan.stored.contains(&location)),
                is_flat: false,
            };
            let values = contents.iter().map(|contents| contents.value(builder, index)).collect();
            let value = self.value(builder, slot, values);
            if value != merged.value(builder, index) {
                Rc::make_mut(&mut merged).entries[index] = Some(value);
            }
        }
        let slot = Slot {
            number: self.slots.number(SlotName::Pointer(slot)),
            stamp: Stamp::Object(ObjectStamp::exactly(builder.host, merged.class)),
            likely_varies: false,
            is_flat: false,
        };
        let pointer = self.value(builder, slot, pointers);
        let is_stale = is_stale && pointer != builder.null();
        if merged.is_stale != is_stale {
            Rc::make_mut(&mut merged).is_stale = is_stale;
        }
        let state =
            if pointer == builder.null() { Object::Virtual(merged) } else { Object::Undecided(merged, pointer) };
        self.round.merged.heap.insert(object, state);
    }
}
