//! Which values live in the frame.
//!
//! The collector moves objects, so a reference that is live across a safepoint must be in a known slot then, and be
//! read back afterwards. Cranelift's allocator also does not know which blocks are cold, and would spill a loop's
//! values for the sake of a rare call, or keep in a register what only an exit reads. So values are saved round calls
//! here, and a loop that is short of registers has its spills chosen by the profile.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::recompute::Recomputed;
use crate::graph::{BlockId, Graph, Liveness, Schedule};
use crate::host::Kind;
use crate::nodes::{NodeId, Op};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Home {
    /// Wherever Cranelift puts it.
    #[default]
    Anywhere,
    /// The same, except that it is saved in this slot round each call.
    Saved(u32),
    /// In this slot from its definition on. This suits a value that crosses more calls than it has uses.
    Slot(u32),
}

pub struct Homes {
    pub of: SecondaryMap<NodeId, Home>,
    /// For each call, the values that must be in their slots.
    pub across: FxHashMap<NodeId, Vec<NodeId>>,
    /// The first slot that is not taken.
    pub end: u32,
}

/// How many values may be in integer and in floating-point registers at the start of a block of a loop. The rest of
/// the registers are left for temporaries.
const INTEGER_BUDGET: usize = 12;
const FLOAT_BUDGET: usize = 13;

/// A method with this many numbers that each live across this many blocks keeps them all in slots.
const MANY_DISTANT: usize = 64;
const DISTANT: usize = 128;

struct Planner<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    cheap: &'a Recomputed,
    liveness: Liveness,
    /// How often each value is defined or used, and how often a call passes while it is live.
    accesses: SecondaryMap<NodeId, f64>,
    crossings: SecondaryMap<NodeId, f64>,
    homes: Homes,
}

fn clobbers_registers(op: Op) -> bool {
    matches!(op, Op::Call(_) | Op::Native(_) | Op::Foreign(_))
}

/// Liveness and register allocation cost live values times blocks, so they had better not see these.
fn distant_numbers(graph: &Graph, schedule: &Schedule, cheap: &Recomputed) -> BTreeSet<NodeId> {
    let (mut place, mut distant) = (SecondaryMap::<BlockId, usize>::new(), BTreeSet::new());
    for (index, &block) in schedule.cfg.blocks.iter().enumerate().filter(|_| schedule.cfg.blocks.len() > DISTANT) {
        place[block] = index;
        let operands = schedule.nodes[block].iter().flat_map(|&node| graph[node].operands());
        distant.extend(operands.filter_map(|&operand| cheap.tracked(graph, operand)).filter(|&value| {
            graph.kind(value) != Kind::Reference && place[schedule.block_of[value]] + DISTANT < index
        }));
    }
    if distant.len() < MANY_DISTANT { BTreeSet::new() } else { distant }
}

impl Homes {
    /// Gives out slots from `first` on.
    pub fn new(graph: &Graph, schedule: &Schedule, cheap: &Recomputed, first: u32) -> Self {
        let distant = distant_numbers(graph, schedule, cheap);
        let tracked = |operand| cheap.tracked(graph, operand).filter(|value| !distant.contains(value));
        let mut planner = Planner {
            graph,
            schedule,
            cheap,
            liveness: Liveness::new(graph, schedule, tracked),
            accesses: SecondaryMap::with_capacity(graph.nodes.len()),
            crossings: SecondaryMap::new(),
            homes: Homes { of: SecondaryMap::new(), across: FxHashMap::default(), end: first },
        };
        schedule.cfg.blocks.iter().for_each(|&block| planner.count(block));
        planner.save_round_calls();
        planner.relieve_loops();
        for value in distant {
            planner.homes.of[value] = Home::Slot(planner.homes.slot_for(value));
        }
        let Homes { of, across, .. } = &mut planner.homes;
        across.values_mut().for_each(|values| values.retain(|&value| of[value] != Home::Anywhere));
        planner.homes
    }

    fn slot_for(&mut self, value: NodeId) -> u32 {
        let (Home::Saved(slot) | Home::Slot(slot)) = self.of[value] else {
            self.end += 1;
            return self.end - 1;
        };
        slot
    }
}

impl Planner<'_> {
    fn count(&mut self, block: BlockId) {
        let (graph, schedule, cheap) = (self.graph, self.schedule, self.cheap);
        let (frequency, nodes) = (schedule.cfg.frequency[block], &schedule.nodes[block]);
        let leaving =
            graph[block].successors.iter().filter(|next| !schedule.phis[next.block].is_empty()).flat_map(|next| {
                let index = graph.predecessor_index(block, next.block);
                schedule.phis[next.block].iter().filter_map(move |&phi| cheap.tracked(graph, graph[phi].inputs[index]))
            });
        let operands = |node: NodeId| {
            let passes_on = cheap.tracked(graph, node) != Some(node) && graph[node].stamp.kind().is_some();
            graph[node]
                .operands()
                .iter()
                .filter(move |_| !passes_on)
                .filter_map(|&operand| cheap.tracked(graph, operand))
        };
        let defined = schedule.phis[block].iter().chain(nodes).copied();
        for value in leaving.clone().chain(nodes.iter().flat_map(|&node| operands(node))).chain(defined) {
            self.accesses[value] += frequency;
        }

        let is_call = |&node: &NodeId| graph[node].op.is_safepoint() || clobbers_registers(graph[node].op);
        let Some(first_call) = nodes.iter().position(is_call) else { return };
        let through = graph[block].successors.iter().flat_map(|next| &self.liveness.live_in[next.block]).copied();
        let mut live: BTreeSet<_> = through.chain(leaving).collect();
        for &node in nodes[first_call..].iter().rev() {
            live.remove(&node);
            if is_call(&node) {
                let op = graph[node].op;
                let at_risk = |&value: &NodeId| {
                    if graph.kind(value) == Kind::Reference { op.is_safepoint() } else { clobbers_registers(op) }
                };
                let values: Vec<_> = live.iter().copied().filter(at_risk).collect();
                values.iter().for_each(|&value| self.crossings[value] += frequency.max(f64::MIN_POSITIVE));
                self.homes.across.insert(node, values);
            }
            live.extend(operands(node));
        }
    }

    fn save_round_calls(&mut self) {
        for (value, &crossings) in self.crossings.iter().filter(|&(_, &crossings)| crossings > 0.0) {
            let home = match self.graph.kind(value) {
                Kind::Reference if 4.0 * crossings >= self.accesses[value] => Home::Slot,
                Kind::Reference => Home::Saved,
                _ if 10.0 * crossings < self.accesses[value] => Home::Saved,
                // A call preserves no floating-point register.
                Kind::Float | Kind::Double => Home::Slot,
                Kind::Int | Kind::Long => continue,
            };
            self.homes.of[value] = home(self.homes.slot_for(value));
        }
    }

    /// Where a loop has more values than registers, moves the least used ones to slots, hottest blocks first.
    fn relieve_loops(&mut self) {
        let (graph, cfg) = (self.graph, &self.schedule.cfg);
        let is_hot = |&block: &BlockId| {
            cfg.innermost_loop(block).is_some_and(|header| cfg.frequency[block] * 4.0 > cfg.frequency[header])
        };
        let mut blocks: Vec<_> = cfg.blocks.iter().copied().filter(is_hot).collect();
        blocks.sort_by(|&a, &b| cfg.frequency[b].total_cmp(&cfg.frequency[a]));
        for (block, (is_floating, budget)) in blocks.into_iter().flat_map(|block| {
            [false, true].into_iter().zip([INTEGER_BUDGET, FLOAT_BUDGET]).map(move |class| (block, class))
        }) {
            let live = self.liveness.live_in[block].iter().chain(&self.schedule.phis[block]).copied();
            let in_register = |&value: &NodeId| {
                graph.kind(value).is_floating() == is_floating && !matches!(self.homes.of[value], Home::Slot(_))
            };
            let mut live: Vec<_> = live.filter(in_register).collect();
            if live.len() > budget {
                live.select_nth_unstable_by(budget, |&a, &b| self.accesses[b].total_cmp(&self.accesses[a]));
                for &value in &live[budget..] {
                    self.homes.of[value] = Home::Slot(self.homes.slot_for(value));
                }
            }
        }
    }
}
