//! Gives frame slots to the values that are spilled.
//!
//! The phis of one variable share a slot, so that a variable which a loop seldom touches is not copied on each trip.
//! Other values share one if their lives do not overlap, which keeps frames small.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::uses::Uses;
use crate::graph::BlockId;
use crate::nodes::{NodeId, Op};

/// Joining two webs compares each phi of one with each of the other.
const MAX_WEB: usize = 32;

/// Sets of phis that feed each other, and of which no two are live at once.
#[derive(Default)]
pub struct Webs {
    names: FxHashMap<NodeId, NodeId>,
    /// How often a value from outside comes into each web.
    changes: FxHashMap<NodeId, f64>,
}

impl Webs {
    pub fn new(uses: &Uses) -> Self {
        let Uses { graph, schedule, .. } = *uses;
        let (mut webs, mut members) = (Webs::default(), FxHashMap::<NodeId, Vec<NodeId>>::default());
        let is_live_at = |x: NodeId, y: NodeId| uses.entries[schedule.block_of[y]].first_use(x).is_some();
        let can_join = |&value: &NodeId| graph[value].op == Op::Phi && !uses.distant.contains(value);
        // Later blocks first, so that an inner loop's phis are joined before those around them.
        let phis = || schedule.cfg.blocks.iter().rev().flat_map(|&block| &schedule.phis[block]).copied();
        for phi in phis().filter(can_join) {
            for input in graph[phi].inputs.iter().map(|&input| graph.underlying(input)).filter(can_join) {
                let names = [webs.of(phi), webs.of(input)];
                let [xs, ys] =
                    names.each_ref().map(|it| members.get(it).map_or(std::slice::from_ref(it), Vec::as_slice));
                let overlap = || xs.iter().any(|&x| ys.iter().any(|&y| is_live_at(x, y) || is_live_at(y, x)));
                if names[0] != names[1] && xs.len() + ys.len() <= MAX_WEB && !overlap() {
                    let all = [xs, ys].concat();
                    webs.names.extend(all.iter().map(|&member| (member, names[0])));
                    members.insert(names[0], all);
                }
            }
        }
        for phi in phis() {
            let edges = graph[phi].inputs.iter().zip(&graph[schedule.block_of[phi]].predecessors);
            let foreign = edges.filter(|&(&input, _)| webs.of(graph.underlying(input)) != webs.of(phi));
            let changes: f64 = foreign.map(|(_, &from)| schedule.cfg.frequency[from]).sum();
            *webs.changes.entry(webs.of(phi)).or_default() += changes;
        }
        webs
    }

    /// The member that names a value's web. Any other value is a web by itself.
    pub fn of(&self, value: NodeId) -> NodeId {
        self.names.get(&value).copied().unwrap_or(value)
    }

    /// How often a value's slot must be written for it to be always up to date.
    pub fn changes(&self, uses: &Uses, value: NodeId) -> f64 {
        let made = uses.schedule.cfg.frequency[uses.schedule.block_of[value]];
        self.changes.get(&self.of(value)).copied().unwrap_or(made)
    }
}

pub struct Slots {
    pub of: SecondaryMap<NodeId, Option<u32>>,
    /// The first slot that is not taken.
    pub end: u32,
}

/// For each web, the first and the last place at which it needs its slot. Places count nodes in the order of blocks.
fn lives(uses: &Uses, webs: &Webs, spilled: &EntitySet<NodeId>) -> FxHashMap<NodeId, (usize, usize)> {
    let Uses { graph, schedule, .. } = *uses;
    let (mut lives, mut place) = (FxHashMap::default(), 0);
    let mut touch = |value: NodeId, place: usize| {
        if spilled.contains(value) {
            lives.entry(webs.of(value)).or_insert((place, place)).1 = place;
        }
    };
    let live_into = |block: BlockId| uses.entries[block].first_uses.iter().map(|&(value, _)| value);
    uses.distant.iter().for_each(|value| touch(value, place));
    for &block in &schedule.cfg.blocks {
        live_into(block).for_each(|value| touch(value, place));
        for step in &uses.steps[&block] {
            place += 1;
            step.operands.iter().map(|&(value, _)| value).chain([step.node]).for_each(|value| touch(value, place));
        }
        place += 1;
        for next in &graph[block].successors {
            let input = |&phi: &NodeId| uses.input(phi, graph.predecessor_index(block, next.block));
            let inputs = schedule.phis[next.block].iter().filter_map(input);
            live_into(next.block).chain(inputs).for_each(|value| touch(value, place));
        }
    }
    uses.distant.iter().for_each(|value| touch(value, place));
    lives
}

impl Slots {
    /// Gives out slots from `first` on.
    pub fn new(uses: &Uses, webs: &Webs, spilled: &EntitySet<NodeId>, first: u32) -> Self {
        let mut lives: Vec<_> = lives(uses, webs, spilled).into_iter().map(|(web, life)| (life, web)).collect();
        lives.sort_unstable();
        let (mut slots, mut taken) = (Slots { of: SecondaryMap::new(), end: first }, BinaryHeap::new());
        for ((start, end), web) in lives {
            let is_free = taken.peek().is_some_and(|&Reverse((until, _))| until < start);
            let slot = match is_free.then(|| taken.pop()).flatten() {
                Some(Reverse((_, slot))) => slot,
                None => std::mem::replace(&mut slots.end, first + taken.len() as u32 + 1),
            };
            taken.push(Reverse((end, slot)));
            slots.of[web] = Some(slot);
        }
        spilled.iter().for_each(|value| slots.of[value] = slots.of[webs.of(value)]);
        slots
    }
}
