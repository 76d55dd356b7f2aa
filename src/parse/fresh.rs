//! What the parser knows of the objects that the compilation itself makes.
//!
//! Reading a field back here, ahead of escape analysis, tells which lambda, iterator or stage a call will get, whatever
//! other callers have put in the profile. So calls are inlined in one pass that would otherwise need another.
//!
//! Code is parsed in an order in which every path runs forwards, loops aside. A store therefore holds at a load if it
//! dominates the load and nothing that could change the field has been parsed between them.

use rustc_hash::FxHashMap;

use super::Method;
use crate::graph::BlockId;
use crate::host::{ClassId, FieldId};
use crate::nodes::{Access, NodeId, Op};

#[derive(Default)]
pub struct FreshObjects {
    births: FxHashMap<NodeId, Birth>,
    stores: FxHashMap<(NodeId, FieldId), Store>,
    /// Counts births, stores and whatever makes them stale.
    clock: u32,
    /// When any field may last have changed, and when each was last stored to in an object that may be any.
    disturbed: u32,
    aliased: FxHashMap<FieldId, u32>,
    /// For a load that may not give what was last stored, the class of that.
    likely_classes: FxHashMap<NodeId, ClassId>,
}

#[derive(Clone, Copy)]
struct Birth {
    time: u32,
    bytes: u32,
    /// How often it is allocated, or zero once a call has it, after which inlining cannot save it.
    frequency: f64,
}

#[derive(Clone, Copy)]
struct Store {
    time: u32,
    block: BlockId,
    value: NodeId,
    is_first: bool,
}

impl FreshObjects {
    fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    pub fn add(&mut self, object: NodeId, bytes: u32, frequency: f64) {
        let time = self.tick();
        self.births.insert(object, Birth { time, bytes, frequency });
    }

    /// Notes that any field may have changed: in a call, or on an earlier trip of a loop.
    pub fn disturb(&mut self) {
        self.disturbed = self.tick();
    }

    pub fn give_away(&mut self, object: NodeId) {
        self.births.entry(object).and_modify(|birth| birth.frequency = 0.0);
    }

    /// The bytes that are allocated for each run of a call, if that is the first to need this object on the heap.
    /// An object that is made less often than `cold` does not count.
    pub fn bytes_at_stake(&self, object: NodeId, frequency: f64, cold: f64) -> f64 {
        self.births
            .get(&object)
            .filter(|birth| birth.frequency >= cold)
            .map_or(0.0, |birth| f64::from(birth.bytes) * (birth.frequency / frequency).min(1.0))
    }

    pub fn likely_class(&self, load: NodeId) -> Option<ClassId> {
        self.likely_classes.get(&load).copied()
    }
}

impl Method<'_, '_> {
    pub(super) fn remember_store(&mut self, object: NodeId, field: FieldId, value: NodeId) {
        let (fresh, key) = (&mut self.parser.fresh, (self.builder.graph.underlying(object), field));
        let time = fresh.tick();
        if fresh.births.contains_key(&key.0) {
            let is_first = !fresh.stores.contains_key(&key);
            fresh.stores.insert(key, Store { time, block: self.builder.block(), value, is_first });
        } else {
            fresh.aliased.insert(field, time);
        }
    }

    /// What a field of a new object is known to hold.
    pub(super) fn recall(&mut self, object: NodeId, field: FieldId) -> Option<NodeId> {
        let (fresh, object) = (&self.parser.fresh, self.builder.graph.underlying(object));
        let (birth, access) = (fresh.births.get(&object)?, Access::field(self.host, field));
        // Only later phases know of these ways in which a field can change.
        let class = self.host.class(field.holder);
        if self.host.holds_trace(field)
            || self.host.threads().is_some()
            || class.fields[field.index as usize].is_aliased(class)
        {
            return None;
        }
        let changed = fresh.disturbed.max(fresh.aliased.get(&field).copied().unwrap_or(0));
        let Some(store) = fresh.stores.get(&(object, field)) else {
            return (birth.time > changed).then(|| self.builder.zero(access.storage.kind()));
        };
        // A constructor that is still running might store a final field again.
        let is_final = || {
            let mut active = self.parser.active.iter().map(|&method| self.host.method(method));
            access.location.is_final(self.host)
                && !active.any(|info| info.holder == field.holder && info.is_constructor())
        };
        (self.builder.is_below(store.block) && (store.time > changed || (store.is_first && is_final())))
            .then_some(store.value)
    }

    /// Notes that a load which could not be recalled probably still gives an object of the class that was stored.
    pub(super) fn guess_loaded_class(&mut self, load: NodeId, object: NodeId, field: FieldId) {
        let (fresh, graph) = (&mut self.parser.fresh, &self.builder.graph);
        let store = fresh.stores.get(&(graph.underlying(object), field)).filter(|store| store.is_first);
        let class = store.and_then(|store| graph[store.value].stamp.object()?.exact_class());
        fresh.likely_classes.extend(class.map(|class| (load, class)));
    }

    /// Whether a slot holds an identity object that the compilation has made.
    pub(super) fn is_fresh_identity(&self, value: NodeId) -> bool {
        matches!(self.builder.graph[value].op, Op::New(class) if !self.host.class(class).is_concrete_value())
    }
}
