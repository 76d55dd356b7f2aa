//! Turns a branch whose arms only compute a few integers into conditional moves, where it is hard to predict.

use crate::builder::Rewriter;
use crate::graph::{BlockId, Inputs};
use crate::nodes::{Binary, NodeId, Op, Placement};

/// A branch that goes one way more often than this is left to the predictor.
const PREDICTABLE: f32 = 0.9;

/// The most operations, selects included, that may run needlessly.
const MAX_COST: usize = 8;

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
    // Cranelift selects between floating-point numbers with a branch.
    let is_predictable = holds.probability.max(fails.probability) > PREDICTABLE;
    if work.iter().any(|&value| graph[value].stamp.range().is_none()) || (is_predictable && !is_constant_choice) {
        return None;
    }
    let mut cost = work.len() / 2;
    while let Some(value) = work.pop().filter(|_| cost <= MAX_COST) {
        let op = graph[value].op;
        if op.placement() == Placement::Floating && schedule.usage.count(value) == 1 && graph.constant(value).is_none()
        {
            cost += if matches!(op, Op::Divide(_) | Op::Binary(Binary::Div | Binary::Rem)) { MAX_COST } else { 1 };
            work.extend(graph[value].operands());
        }
    }
    (cost <= MAX_COST).then(|| {
        let condition = cx.operands(*graph[block].nodes.last().expect("a branch"))[0];
        let pairs = cx.phi_values(holds.block, merge).into_iter().zip(cx.phi_values(fails.block, merge));
        (merge, pairs.map(|(x, y)| cx.builder.select(condition, x, y)).collect())
    })
}
