//! Turns a branch whose arms only compute a few integers into conditional moves, where it is hard to predict.

use crate::builder::Rewriter;
use crate::graph::{BlockId, Inputs};
use crate::nodes::{Binary, NodeId, Op, Placement};

/// How many operations may run needlessly to save a misprediction. The rarer way's share stands for how often one
/// happens.
const MISPREDICTION_COST: f32 = 48.0;

/// A branch whose rarer way has less than this share is left to the predictor.
const PREDICTABLE: f32 = 0.1;

/// For the branch that ends an old block, gives the block where its arms meet and the values of that block's phis.
pub fn convert_to_selects(cx: &mut Rewriter, block: BlockId) -> Option<(BlockId, Inputs)> {
    let (graph, schedule) = (cx.old.graph, &cx.old.schedule);
    let [holds, fails] = graph[block].successors[..] else { return None };
    let target = |arm: BlockId| match (&schedule.nodes[arm][..], &graph[arm].successors[..]) {
        ([_begin], [next]) => Some(next.block),
        _ => None,
    };
    let merge = target(holds.block).filter(|&merge| Some(merge) == target(fails.block))?;

    let [first, second] = [holds, fails].map(|arm| graph.predecessor_index(arm.block, merge));
    let pairs = cx.old.phis(merge).map(|phi| [graph[phi].inputs[first], graph[phi].inputs[second]]);
    let mut work: Vec<NodeId> = pairs.filter(|[x, y]| x != y).flatten().collect();
    let is_constant_choice = work.len() <= 2 && work.iter().all(|&value| graph.constant(value).is_some());
    let rarer = holds.probability.min(fails.probability);
    // Cranelift selects between floating-point numbers with a branch.
    if work.iter().any(|&value| graph[value].stamp.range().is_none()) || (rarer < PREDICTABLE && !is_constant_choice) {
        return None;
    }
    let (mut cost, budget) = (work.len() / 2, (rarer.max(PREDICTABLE) * MISPREDICTION_COST) as usize);
    while let Some(value) = work.pop().filter(|_| cost <= budget) {
        let op = graph[value].op;
        if op.placement() == Placement::Floating && schedule.usage.count(value) == 1 && graph.constant(value).is_none()
        {
            cost += if matches!(op, Op::Divide(_) | Op::Binary(Binary::Div | Binary::Rem)) { budget } else { 1 };
            work.extend(graph[value].operands());
        }
    }
    (cost <= budget).then(|| {
        let condition = cx.operands(*graph[block].nodes.last().expect("a branch"))[0];
        let pairs = cx.phi_values(holds.block, merge).into_iter().zip(cx.phi_values(fails.block, merge));
        (merge, pairs.map(|(x, y)| cx.builder.select(condition, x, y)).collect())
    })
}
