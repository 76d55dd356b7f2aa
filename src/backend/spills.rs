//! Which values are in registers at each point. The others are in their frame slots.
//!
//! Cranelift's allocator does not know how often a block runs, and would spill a loop's values for the sake of a rare
//! call, or keep in a register what only an exit reads. So it is never given more live values than it has registers,
//! and none across a call. The collector moves objects, so references also go to their slots at each safepoint.
//!
//! Inside a block, the value that is needed last makes room. A merge keeps what its frequent edges bring. Those of a
//! loop are known only afterwards, so the walk is repeated.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::slots::Webs;
use super::uses::{Step, Time, Uses, clobbers_registers};
use crate::graph::BlockId;
use crate::host::Kind;
use crate::nodes::{NodeId, Op, Placement};

/// How many values may be in integer and in floating-point registers. The rest are left for results and temporaries.
const BUDGETS: [usize; 2] = [11, 14];

/// The other integer registers would have to be saved at each entry, which pays only in a loop.
const BUDGETS_WITHOUT_LOOPS: [usize; 2] = [7, 14];

/// A loop does not hold a value that is used this far from its header, and changes on less than this share of its trips.
const IDLE_DISTANCE: Time = 128;
const IDLE_SHARE: f64 = 0.06;

/// What a store costs beside a load, and the distance at which a load counts half.
const STORE_COST: f64 = 0.7;
const NEAR: f64 = 16.0;

/// Any walk gives a correct plan. Two settle a loop, and a third the loop around it.
const MAX_WALKS: usize = 3;

/// A value that is in a register.
#[derive(Clone, Copy)]
pub struct Held {
    pub value: NodeId,
    /// Whether its slot has it too.
    pub is_stored: bool,
    next_use: Time,
}

#[derive(Default)]
pub struct Spills {
    /// What is held at the start of each block, phis included.
    pub entry: SecondaryMap<BlockId, Vec<Held>>,
    /// What gives up its register before a node, or before a call once that has read its operands.
    pub evicted: FxHashMap<NodeId, SmallVec<[Held; 2]>>,
    /// What is stored on the edge from a block to a merge, each with the value or phi whose slot gets it.
    pub edge_stores: SecondaryMap<BlockId, Vec<(NodeId, NodeId)>>,
    /// The values that are stored once where they are made, since that is rarer than their evictions.
    pub stored_at_once: EntitySet<NodeId>,
    /// The values that are in a slot at some point.
    pub spilled: EntitySet<NodeId>,
}

struct Planner<'a> {
    uses: &'a Uses<'a>,
    webs: &'a Webs,
    budgets: [usize; 2],
    spills: Spills,
    /// What is held at the end of each block. For a back edge it is from the walk before.
    exit: SecondaryMap<BlockId, Option<Vec<Held>>>,
    /// How often each value would be stored if that were left until it is evicted.
    stores: SecondaryMap<NodeId, f64>,
}

fn find(held: &[Held], value: NodeId) -> Option<&Held> {
    held.iter().find(|it| it.value == value)
}

impl Spills {
    pub fn new(uses: &Uses, webs: &Webs) -> Self {
        let (cfg, block_of) = (&uses.schedule.cfg, &uses.schedule.block_of);
        let (spills, exit, stores) = Default::default();
        let budgets = if cfg.frequency.values().any(|&often| often > 2.0) { BUDGETS } else { BUDGETS_WITHOUT_LOOPS };
        let mut planner = Planner { uses, webs, budgets, spills, exit, stores };
        let headers = || cfg.blocks.iter().copied().filter(|&block| cfg.innermost_loop(block) == Some(block));
        for _ in 0..MAX_WALKS {
            (planner.spills, planner.stores) = Default::default();
            cfg.blocks.iter().for_each(|&block| planner.walk(block));
            let values = |held: &[Held]| held.iter().map(|it| it.value).collect::<Vec<_>>();
            if headers().all(|header| values(&planner.merge(header)) == values(&planner.spills.entry[header])) {
                break;
            }
        }
        cfg.blocks.iter().for_each(|&block| planner.store_on_edge(block));
        let Planner { mut spills, stores, .. } = planner;
        let is_rarer = |&(value, &often): &(NodeId, &f64)| often > cfg.frequency[block_of[value]] * 1.01;
        spills.stored_at_once.extend(stores.iter().filter(is_rarer).map(|(value, _)| value).chain(uses.distant.iter()));
        spills.spilled.extend(uses.distant.iter());
        spills
    }
}

impl Planner<'_> {
    fn class(&self, value: NodeId) -> usize {
        usize::from(self.uses.graph.kind(value).is_floating())
    }

    fn walk(&mut self, block: BlockId) {
        let mut held = self.merge(block);
        self.spills.entry[block] = held.clone();
        for step in &self.uses.steps[&block] {
            let op = self.uses.graph[step.node].op;
            for &(value, _) in &step.operands {
                match held.iter_mut().find(|it| it.value == value) {
                    Some(it) => it.next_use = step.time,
                    None => held.push(Held { value, is_stored: true, next_use: step.time }),
                }
            }
            if op.placement() != Placement::Terminator && !clobbers_registers(op) {
                self.make_room(block, step, &mut held);
            }
            held.retain_mut(|it| match step.operands.iter().find(|&&(value, _)| value == it.value) {
                Some(&(_, next_use)) => next_use.inspect(|&time| it.next_use = time).is_some(),
                None => true,
            });
            if clobbers_registers(op) || op.is_safepoint() {
                let graph = self.uses.graph;
                let is_lost = |it: &mut Held| clobbers_registers(op) || graph.kind(it.value) == Kind::Reference;
                held.extract_if(.., is_lost).for_each(|lost| self.evict(block, step.node, lost));
            }
            let is_stored = matches!(op, Op::Constant(_)) || self.uses.distant.contains(step.node);
            held.extend(step.result.map(|next_use| Held { value: step.node, is_stored, next_use }));
        }
        self.exit[block] = Some(held);
    }

    fn make_room(&mut self, block: BlockId, step: &Step, held: &mut Vec<Held>) {
        let frequency = self.uses.schedule.cfg.frequency[block];
        // A load that is far off may never run, and a value that is made seldom can be stored there.
        let cost = |it: &Held| {
            let stores = if it.is_stored { 0.0 } else { (self.webs.changes(self.uses, it.value) / frequency).min(1.0) };
            stores * STORE_COST + NEAR / (NEAR + f64::from(it.next_use - step.time))
        };
        for (class, budget) in self.budgets.into_iter().enumerate() {
            while held.len() > budget && held.iter().filter(|it| self.class(it.value) == class).count() > budget {
                let is_free = |(_, it): &(usize, &Held)| self.class(it.value) == class && it.next_use > step.time;
                let costs = held.iter().enumerate().filter(is_free).map(|(index, it)| (index, cost(it)));
                let Some((index, _)) = costs.min_by(|a, b| a.1.total_cmp(&b.1)) else {
                    break;
                };
                self.evict(block, step.node, held.remove(index));
            }
        }
    }

    fn evict(&mut self, block: BlockId, node: NodeId, held: Held) {
        self.spills.evicted.entry(node).or_default().push(held);
        self.spills.spilled.insert(held.value);
        if !held.is_stored {
            self.stores[held.value] += self.uses.schedule.cfg.frequency[block];
        }
    }

    /// What a block starts with.
    fn merge(&self, block: BlockId) -> Vec<Held> {
        let Uses { graph, schedule, .. } = *self.uses;
        let (entry, predecessors) = (&self.uses.entries[block], &graph[block].predecessors);
        if let ([only], []) = (&predecessors[..], &schedule.phis[block][..]) {
            let inherited = self.exit[*only].iter().flatten();
            return inherited.filter_map(|it| Some(Held { next_use: entry.first_use(it.value)?, ..*it })).collect();
        }
        let edges = || {
            predecessors.iter().enumerate().filter_map(|(index, &from)| Some((index, from, self.exit[from].as_ref()?)))
        };
        let is_usual = |is_held: &dyn Fn(usize, &[Held]) -> bool| {
            let vote = |(index, from, held): (_, _, &Vec<Held>)| {
                schedule.cfg.frequency[from] * if is_held(index, held) { 1.0 } else { -1.0 }
            };
            edges().map(vote).sum::<f64>() >= 0.0
        };
        let mut values: Vec<_> = edges().flat_map(|(.., held)| held).map(|it| it.value).collect();
        values.extend(&schedule.phis[block]);
        values.sort_unstable();
        values.dedup();
        let held = values.into_iter().filter_map(|value| {
            let next_use = entry.first_use(value)?;
            if schedule.block_of[value] == block {
                // A phi can stay in its slot for nothing where its input is in the same one.
                let is_in_place = |index, held: &[Held]| {
                    self.uses
                        .input(value, index)
                        .is_some_and(|it| self.shares_slot(it, value, index) && find(held, it).is_none())
                };
                let is_stored = self.uses.distant.contains(value);
                let is_held = is_usual(&|index, held| !is_in_place(index, held));
                return is_held.then_some(Held { value, is_stored, next_use });
            }
            // What the slot holds on the way into a loop, it holds all the way round.
            let mut forward =
                edges().filter(|&(_, from, _)| schedule.cfg.position(from) < schedule.cfg.position(block));
            let is_stored = forward.all(|(.., held)| find(held, value).is_none_or(|it| it.is_stored));
            is_usual(&|_, held| find(held, value).is_some()).then_some(Held { value, is_stored, next_use })
        });
        let mut held: Vec<_> = held.collect();
        if schedule.cfg.innermost_loop(block) == Some(block) {
            let seldom = schedule.cfg.frequency[block] * IDLE_SHARE;
            held.retain(|it| {
                it.next_use - entry.time < IDLE_DISTANCE || self.webs.changes(self.uses, it.value) > seldom
            });
        }
        let mut room = self.budgets;
        held.sort_by_key(|it| it.next_use);
        held.retain(|it| {
            let room = &mut room[self.class(it.value)];
            room.checked_sub(1).inspect(|&less| *room = less).is_some()
        });
        held
    }

    /// Whether a value is itself a phi's input on an edge, and not only what that is computed from, and has its slot.
    fn shares_slot(&self, value: NodeId, phi: NodeId, edge: usize) -> bool {
        let graph = self.uses.graph;
        graph.underlying(graph[phi].inputs[edge]) == value && self.webs.of(value) == self.webs.of(phi)
    }

    /// Stores what the merge after a block expects in slots.
    fn store_on_edge(&mut self, block: BlockId) {
        let Uses { graph, schedule, .. } = *self.uses;
        let ([next], Some(held)) = (&graph[block].successors[..], &self.exit[block]) else { return };
        let (kept, entry) = (&self.spills.entry[next.block], &self.uses.entries[next.block]);
        let mut stores = Vec::new();
        for it in held.iter().filter(|it| schedule.block_of[it.value] != next.block) {
            if entry.first_use(it.value).is_some() && find(kept, it.value).is_none() {
                self.spills.spilled.insert(it.value);
                if !it.is_stored {
                    self.stores[it.value] += schedule.cfg.frequency[block];
                    stores.push((it.value, it.value));
                }
            }
        }
        for &phi in schedule.phis[next.block].iter().filter(|&&phi| find(kept, phi).is_none()) {
            let edge = graph.predecessor_index(block, next.block);
            let input = graph.underlying(graph[phi].inputs[edge]);
            self.spills.spilled.insert(phi);
            if !(self.shares_slot(input, phi, edge) && find(held, input).is_none_or(|it| it.is_stored)) {
                stores.push((input, phi));
            }
        }
        self.spills.edge_stores[block] = stores;
    }
}
