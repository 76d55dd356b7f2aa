//! Where each value lives while a call runs.
//!
//! The collector moves objects, so a reference that is live across a safepoint must be in a known slot then, and be
//! read back afterwards. Cranelift's allocator also does not know which blocks are cold, and would spill a loop's
//! values for the sake of a rare call. Both are solved here, by saving values round the call.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::graph::{Graph, Liveness, Schedule};
use crate::host::{Constant, Kind};
use crate::nodes::{NodeId, Op};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Home {
    /// Wherever Cranelift puts it.
    #[default]
    Anywhere,
    /// The same, except that it is saved in this slot round each call.
    Saved(u32),
    /// In this slot from its definition on. This suits a reference that crosses more calls than it has uses.
    Slot(u32),
}

pub struct Homes {
    pub of: SecondaryMap<NodeId, Home>,
    /// For each call, the values that must be in their slots.
    pub across: FxHashMap<NodeId, Vec<NodeId>>,
    /// The first slot that is not taken.
    pub end: u32,
}

/// Whether a node is computed afresh at each use. A reference constant must be, since its object can move.
pub fn is_rematerialized(op: Op) -> bool {
    matches!(
        op,
        Op::Thread | Op::Constant(Constant::Int(_) | Constant::Long(_) | Constant::Null | Constant::Object(..))
    )
}

impl Homes {
    /// Gives out slots from `first` on.
    pub fn new(graph: &Graph, schedule: &Schedule, first: u32) -> Self {
        let mut homes = Homes { of: SecondaryMap::new(), across: FxHashMap::default(), end: first };
        let clobbers = |op| matches!(op, Op::Call(_) | Op::Native(_));
        let is_call = |&node: &NodeId| graph[node].op.is_safepoint() || clobbers(graph[node].op);
        let blocks = &schedule.cfg.blocks;
        if !blocks.iter().any(|&block| schedule.nodes[block].iter().any(is_call)) {
            return homes;
        }
        let tracked = |node| {
            Some(graph.underlying(node))
                .filter(|&node| graph[node].stamp.kind().is_some() && !is_rematerialized(graph[node].op))
        };
        let liveness = Liveness::new(graph, schedule, tracked);

        // How often each value is defined or used, and how often a call passes while it is live.
        let (mut accesses, mut crossings) = (SecondaryMap::<NodeId, f64>::new(), SecondaryMap::<NodeId, f64>::new());
        for &block in blocks {
            let (frequency, nodes) = (schedule.cfg.frequency[block], &schedule.nodes[block]);
            let leaving =
                graph[block].successors.iter().filter(|next| !schedule.phis[next.block].is_empty()).flat_map(|next| {
                    let index = graph.predecessor_index(block, next.block);
                    schedule.phis[next.block].iter().filter_map(move |&phi| tracked(graph[phi].inputs[index]))
                });
            let operands = |node: NodeId| {
                let passes_on = graph.underlying(node) != node;
                graph[node].operands().iter().filter(move |_| !passes_on).filter_map(|&operand| tracked(operand))
            };
            let defined = schedule.phis[block].iter().chain(nodes).copied();
            for value in leaving.clone().chain(nodes.iter().flat_map(|&node| operands(node))).chain(defined) {
                accesses[value] += frequency;
            }

            let Some(first_call) = nodes.iter().position(is_call) else { continue };
            let through = graph[block].successors.iter().flat_map(|next| &liveness.live_in[next.block]).copied();
            let mut live: std::collections::BTreeSet<_> = through.chain(leaving).collect();
            for &node in nodes[first_call..].iter().rev() {
                live.remove(&node);
                if is_call(&node) {
                    let op = graph[node].op;
                    let at_risk = |&value: &NodeId| {
                        if graph.kind(value) == Kind::Reference { op.is_safepoint() } else { clobbers(op) }
                    };
                    let values: Vec<_> = live.iter().copied().filter(at_risk).collect();
                    values.iter().for_each(|&value| crossings[value] += frequency.max(f64::MIN_POSITIVE));
                    homes.across.insert(node, values);
                }
                live.extend(operands(node));
            }
        }

        for (value, &crossings) in crossings.iter().filter(|&(_, &crossings)| crossings > 0.0) {
            homes.of[value] = match graph.kind(value) {
                Kind::Reference if 4.0 * crossings >= accesses[value] => Home::Slot(homes.end),
                Kind::Reference => Home::Saved(homes.end),
                _ if 10.0 * crossings < accesses[value] => Home::Saved(homes.end),
                _ => continue,
            };
            homes.end += 1;
        }
        homes.across.values_mut().for_each(|values| values.retain(|&value| homes.of[value] != Home::Anywhere));
        homes
    }
}
