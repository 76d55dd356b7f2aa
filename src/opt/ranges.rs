//! Range checks on a loop's counter, as one test in front of the loop.
//!
//! The test is made in 64 bits, where nothing wraps. An index that is in range there is the same in 32.

use super::invariants::Invariants;
use crate::builder::{Builder, Rewriter};
use crate::graph::BlockId;
use crate::host::{Kind, Primitive};
use crate::nodes::{Binary, Condition, NodeId, Op};

/// A phi that moves by an invariant step, and that a test on every trip keeps on one side of an invariant limit.
struct Counter {
    first: NodeId,
    step: NodeId,
    limit: NodeId,
    counts_up: bool,
    /// Whether the counter can equal the limit.
    is_inclusive: bool,
}

/// For an old guard that an index is below a length, a condition that holds in front of the loop if the guard could
/// fail on some trip.
pub fn out_of_range(
    cx: &mut Rewriter,
    invariants: &Invariants,
    entry_values: &[NodeId],
    guard: NodeId,
) -> Option<NodeId> {
    let graph = cx.old.graph;
    let [index, length] = graph.operands_of(graph[guard].inputs[0], Op::Compare(Condition::Below))?;
    let length = invariants.value(cx, length).filter(|_| graph.kind(index) == Kind::Int)?;
    let (mut phi, mut terms) = (cx.old.resolve(index), Vec::new());
    while let (Op::Binary(op @ (Binary::Add | Binary::Sub)), &[x, y]) = (graph[phi].op, &graph[phi].inputs[..]) {
        let swapped = || invariants.value(cx, x).filter(|_| op == Binary::Add).zip(Some(y));
        let (term, rest) = invariants.value(cx, y).zip(Some(x)).or_else(swapped)?;
        terms.push((op, term));
        phi = cx.old.resolve(rest);
    }
    let mut scale = cx.builder.int(1);
    if let (Op::Binary(op @ (Binary::Mul | Binary::Shl)), &[x, y]) = (graph[phi].op, &graph[phi].inputs[..]) {
        let swapped = || invariants.value(cx, x).filter(|_| op == Binary::Mul).zip(Some(y));
        let (factor, rest) = invariants.value(cx, y).zip(Some(x)).or_else(swapped)?;
        (scale, phi) = (cx.builder.binary(op, scale, factor), cx.old.resolve(rest));
    }
    let first = entry_values[cx.old.phis(invariants.header).position(|other| other == phi)?];
    let counter = Counter::of(cx, invariants, phi, first, cx.old.schedule.block_of[guard])?;
    Some(counter.leaves_range(&mut cx.builder, scale, &terms, length))
}

impl Counter {
    /// The counter, if its test comes before both `block` and the step.
    fn of(cx: &Rewriter, invariants: &Invariants, phi: NodeId, first: NodeId, block: BlockId) -> Option<Counter> {
        let (graph, header) = (cx.old.graph, invariants.header);
        let (&[_, next], &[_, latch]) = (&graph[phi].inputs[..], &graph[header].predecessors[..]) else { return None };
        let [x, y] =
            graph.operands_of(cx.old.resolve(next), Op::Binary(Binary::Add))?.map(|operand| cx.old.resolve(operand));
        let step = invariants.value(cx, if x == phi { y } else { x }).filter(|_| x == phi || y == phi)?;
        let counts_up = cx.builder.range(step).high > 0;

        let tested = graph.dominators.common(block, latch);
        let bodies = std::iter::successors(Some(tested), |&block| Some(graph.dominators.parent(block)));
        bodies.take_while(|&body| body != header).find_map(|body| {
            let [from] = graph[body].predecessors[..] else { return None };
            let [condition] = graph.operands_of(*graph[from].nodes.last()?, Op::Branch)?;
            let holds = graph[from].successors[0].block == body;
            let [x, y] =
                graph.operands_of(condition, Op::Compare(Condition::Less))?.map(|operand| cx.old.resolve(operand));
            let (counter, limit) = if holds == counts_up { (x, y) } else { (y, x) };
            // A test inside the loop, such as `if (i < n)`, need not be what ends it.
            let leaves =
                graph[from].successors.iter().any(|next| !cx.old.schedule.cfg.loop_contains(header, next.block));
            let limit = invariants.value(cx, limit).filter(|_| counter == phi && leaves)?;
            Some(Counter { first, step, limit, counts_up, is_inclusive: !holds })
        })
    }

    fn leaves_range(&self, builder: &mut Builder, scale: NodeId, terms: &[(Binary, NodeId)], length: NodeId) -> NodeId {
        let [first, step, limit, scale, length] =
            [self.first, self.step, self.limit, scale, length].map(|x| builder.convert(x, Primitive::Long));
        let direction = if self.counts_up { 1 } else { -1 };
        let last = builder.with(Binary::Sub, limit, if self.is_inclusive { 0 } else { direction });
        let (least, greatest) = if self.counts_up { (first, last) } else { (last, first) };
        let [lowest, highest] = [least, greatest].map(|counter| {
            let start = builder.binary(Binary::Mul, counter, scale);
            terms.iter().fold(start, |sum, &(op, term)| {
                let term = builder.convert(term, Primitive::Long);
                builder.binary(op, sum, term)
            })
        });
        let (beyond, last_index) = (builder.binary(Binary::Add, last, step), builder.with(Binary::Sub, length, 1));
        let [zero, min, max] = [0, i32::MIN, i32::MAX].map(|bound| builder.integer(Kind::Long, bound.into()));
        // The counter must also move the way that its test expects, and not wrap.
        let [backwards, wraps] =
            if self.counts_up { [(step, zero), (max, beyond)] } else { [(zero, step), (beyond, min)] };
        let mut fails = builder.int(0);
        for (small, large) in [(lowest, zero), (last_index, highest), (scale, zero), backwards, wraps] {
            let holds = builder.compare(Condition::Less, small, large);
            fails = builder.binary(Binary::Or, fails, holds);
        }
        let is_empty = builder.compare(Condition::Less, greatest, least);
        let runs = builder.not(is_empty);
        builder.and(runs, fails)
    }
}
