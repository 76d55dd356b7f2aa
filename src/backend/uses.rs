//! Where each value is used next, which decides what gives up its register.
//!
//! Time counts nodes, and is 0 at the end of each block. A use seems further away the less likely the path to it is,
//! and much further beyond a call or the end of a loop (Braun and Hack, 2009).

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::recompute::Recomputed;
use crate::graph::{BlockId, Graph, Liveness, Schedule};
use crate::host::Kind;
use crate::nodes::{NodeId, Op};

pub type Time = i32;

/// Later than any use that matters.
pub const FAR: Time = 1 << 24;
const CALL: Time = 1000;
const LOOP_EXIT: Time = 200;
/// What a path that is half as likely as another adds.
const HALVING: f32 = 16.0;

/// A method with this many numbers that each live across this many blocks keeps them all in slots.
const MANY_DISTANT: usize = 64;
const DISTANT: usize = 128;

/// A node that emits code, and the next use after it of its result and of each operand, unless there is none.
pub struct Step {
    pub node: NodeId,
    pub time: Time,
    pub result: Option<Time>,
    pub operands: SmallVec<[(NodeId, Option<Time>); 2]>,
}

#[derive(Clone, Default)]
pub struct Entry {
    pub time: Time,
    /// The first use of each live value and each phi, in the order of the values.
    pub first_uses: Vec<(NodeId, Time)>,
}

impl Entry {
    pub fn first_use(&self, value: NodeId) -> Option<Time> {
        self.first_uses.binary_search_by_key(&value, |&(value, _)| value).ok().map(|index| self.first_uses[index].1)
    }
}

pub struct Uses<'a> {
    pub graph: &'a Graph,
    pub schedule: &'a Schedule,
    pub recomputed: &'a Recomputed,
    pub entries: SecondaryMap<BlockId, Entry>,
    pub steps: FxHashMap<BlockId, Vec<Step>>,
    /// The references that are live across each safepoint.
    pub roots: FxHashMap<NodeId, Vec<NodeId>>,
    /// Liveness and register allocation cost live values times blocks. These numbers would make that quadratic, so
    /// they count as live only inside the blocks that use them, and are stored where they are made.
    pub distant: EntitySet<NodeId>,
}

pub fn clobbers_registers(op: Op) -> bool {
    matches!(op, Op::Call(_) | Op::Native(_) | Op::Foreign(_))
}

fn distant_numbers(graph: &Graph, schedule: &Schedule, recomputed: &Recomputed) -> EntitySet<NodeId> {
    let (cfg, mut distant) = (&schedule.cfg, EntitySet::new());
    for (index, &block) in cfg.blocks.iter().enumerate().skip(DISTANT) {
        let operands = schedule.nodes[block].iter().flat_map(|&node| graph[node].operands());
        distant.extend(operands.filter_map(|&operand| recomputed.tracked(graph, operand)).filter(|&value| {
            graph.kind(value) != Kind::Reference && cfg.position(schedule.block_of[value]) + DISTANT < index
        }));
    }
    if distant.iter().count() < MANY_DISTANT { EntitySet::new() } else { distant }
}

/// The values that are live at a point of a walk backwards through a block.
#[derive(Default)]
struct Live {
    next_use: SecondaryMap<NodeId, Option<Time>>,
    /// These may have been passed by their definitions since.
    seen: Vec<NodeId>,
}

impl Live {
    /// Notes a use, and gives the one after it.
    fn add(&mut self, value: NodeId, time: Time) -> Option<Time> {
        let later = self.next_use[value];
        self.next_use[value] = Some(later.map_or(time, |later| later.min(time)));
        self.seen.extend(later.is_none().then_some(value));
        later
    }

    fn references(&mut self, graph: &Graph) -> Vec<NodeId> {
        self.seen.retain(|&value| self.next_use[value].is_some());
        self.seen.iter().copied().filter(|&value| graph.kind(value) == Kind::Reference).collect()
    }
}

impl<'a> Uses<'a> {
    pub fn new(graph: &'a Graph, schedule: &'a Schedule, recomputed: &'a Recomputed) -> Self {
        let (cfg, distant) = (&schedule.cfg, distant_numbers(graph, schedule, recomputed));
        let tracked = |operand| recomputed.tracked(graph, operand).filter(|&value| !distant.contains(value));
        let liveness = Liveness::new(graph, schedule, tracked);
        let (entries, steps, roots) = Default::default();
        let mut uses = Uses { graph, schedule, recomputed, entries, steps, roots, distant };
        for &block in &cfg.blocks {
            let values = liveness.live_in[block].iter().chain(&schedule.phis[block]);
            uses.entries[block].first_uses = values.map(|&value| (value, FAR)).collect();
            uses.entries[block].first_uses.sort_unstable();
        }
        // The second round brings the uses at the top of each loop to its bottom.
        let (mut live, in_loops) = (Live::default(), cfg.blocks.iter().filter(|&&it| cfg.innermost_loop(it).is_some()));
        cfg.blocks.iter().rev().chain(in_loops.rev()).for_each(|&block| uses.walk_back(block, &mut live));
        uses
    }

    /// The value that the edge from a block gives a phi, unless it is computed afresh there.
    pub fn input(&self, phi: NodeId, edge: usize) -> Option<NodeId> {
        self.recomputed.tracked(self.graph, self.graph[phi].inputs[edge])
    }

    fn enter_from_successors(&self, block: BlockId, live: &mut Live) {
        let (graph, schedule) = (self.graph, self.schedule);
        let likeliest = graph[block].successors.iter().map(|next| next.probability).fold(f32::MIN_POSITIVE, f32::max);
        for next in &graph[block].successors {
            let leaves = |header| !schedule.cfg.loop_contains(header, next.block);
            let delay = ((likeliest / next.probability.max(1e-9)).log2() * HALVING) as Time
                + if schedule.cfg.innermost_loop(block).is_some_and(leaves) { LOOP_EXIT } else { 0 };
            let (entry, has_phis) = (&self.entries[next.block], !schedule.phis[next.block].is_empty());
            let edge = has_phis.then(|| graph.predecessor_index(block, next.block));
            for &(value, time) in &entry.first_uses {
                let own = edge.filter(|_| schedule.block_of[value] == next.block);
                if let Some(source) = own.map_or(Some(value), |edge| self.input(value, edge)) {
                    live.add(source, (time - entry.time + delay).clamp(1, FAR));
                }
            }
        }
    }

    fn walk_back(&mut self, block: BlockId, live: &mut Live) {
        let (graph, recomputed) = (self.graph, self.recomputed);
        self.enter_from_successors(block, live);
        let emits = |&node: &NodeId| {
            graph[node].op != Op::Begin && graph.underlying(node) == node && !recomputed.contains(node)
        };
        let (mut time, mut steps) = (0, Vec::new());
        for node in self.schedule.nodes[block].iter().copied().rev().filter(emits) {
            time -= if clobbers_registers(graph[node].op) { CALL } else { 1 };
            let result = live.next_use[node].take();
            if graph[node].op.is_safepoint() {
                self.roots.insert(node, live.references(graph));
            }
            let operands = graph[node].operands().iter().filter_map(|&operand| recomputed.tracked(graph, operand));
            let operands = operands.map(|value| (value, live.add(value, time))).filter(|&(_, next)| next != Some(time));
            steps.push(Step { node, time, result, operands: operands.collect() });
        }
        steps.reverse();
        self.steps.insert(block, steps);
        self.entries[block].time = time - 1;
        for (value, first_use) in &mut self.entries[block].first_uses {
            *first_use = live.next_use[*value].unwrap_or(FAR);
        }
        live.seen.drain(..).for_each(|value| live.next_use[value] = None);
    }
}
