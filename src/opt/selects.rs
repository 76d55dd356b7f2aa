//! Turns a branch that is hard to predict into conditional moves, where its arms only compute a few values.
//!
//! An arm may pass through merges with other paths on its way, and may hold loads that cannot fail and guards that
//! are decided already. Both arms are copied in front of the branch, and their results are selected.

use super::safety::{can_evaluate, can_load};
use crate::builder::{Builder, Pass, Rewriter, Source};
use crate::graph::{BlockId, Inputs};
use crate::nodes::{Binary, Condition, NodeId, ObjectStamp, Op, Placement, Unary};

/// How many operations may run needlessly to save a misprediction. The rarer way's share stands for how often one
/// happens.
const MISPREDICTION_COST: f32 = 64.0;

/// A branch whose rarer way has less than this share is left to the predictor.
const PREDICTABLE: f32 = 0.1;

/// A floating-point number is selected in an integer register, which takes moves there and back.
const FLOATING_SELECT_COST: usize = 4;

const MAX_ARM_BLOCKS: usize = 4;

/// The blocks from a branch to where its arms meet, that one included.
type Arm = Vec<BlockId>;

/// For the branch that ends an old block, gives the block where its arms meet and the values of that block's phis.
pub fn convert_to_selects<P: Pass>(
    pass: &mut P,
    cx: &mut Rewriter,
    state: &mut P::State,
    block: BlockId,
) -> Option<(BlockId, Inputs)> {
    let (old, graph) = (cx.old, cx.old.graph);
    let condition = cx.operands(*graph[block].nodes.last()?)[0];
    let arms = arms(old, block).filter(|arms| is_worthwhile(old, block, arms))?;
    if cx.builder.outcome(condition).is_some() {
        return None;
    }
    let merge = *arms[0].last()?;
    let (holds, fails) = (speculate(pass, cx, state, &arms[0])?, speculate(pass, cx, state, &arms[1])?);
    let builder = &mut cx.builder;
    if !holds
        .iter()
        .zip(&fails)
        .all(|(&x, &y)| x == y || (is_in_register::<P>(builder, x) && is_in_register::<P>(builder, y)))
    {
        return None;
    }
    let values = old.phis(merge).zip(holds.into_iter().zip(fails)).map(|(phi, (x, y))| {
        let value = select(builder, condition, x, y);
        builder.assume(value, old.phi_stamp(phi));
        value
    });
    Some((merge, values.collect()))
}

fn arms(old: &Source, block: BlockId) -> Option<[Arm; 2]> {
    let onwards = |&block: &BlockId| match old.graph[block].successors[..] {
        [next] if old.schedule.cfg.innermost_loop(block) != Some(block) => Some(next.block),
        _ => None,
    };
    let [holds, fails] = old.graph[block].successors[..] else { return None };
    let mut arms =
        [holds, fails].map(|arm| std::iter::successors(Some(arm.block), onwards).take(MAX_ARM_BLOCKS).collect::<Arm>());
    let merge = *arms[0].iter().find(|block| arms[1].contains(block))?;
    for arm in &mut arms {
        arm.truncate(1 + arm.iter().position(|&block| block == merge)?);
    }
    Some(arms)
}

fn is_worthwhile(old: &Source, block: BlockId, arms: &[Arm; 2]) -> bool {
    let (graph, schedule) = (old.graph, &old.schedule);
    let inside = arms.iter().flat_map(|arm| &arm[..arm.len() - 1]).flat_map(|&block| &schedule.nodes[block]);
    if inside.map(|&node| graph[node].op).any(|op| op.placement() == Placement::Effect) {
        return false;
    }
    let brought = |arm: &Arm, value| {
        arm.windows(2).rev().fold(value, |value: NodeId, edge| match graph[value].op {
            Op::Phi if schedule.block_of[value] == edge[1] => {
                graph[value].inputs[graph.predecessor_index(edge[0], edge[1])]
            }
            _ => value,
        })
    };
    let pairs = old.phis(arms[0][arms[0].len() - 1]).map(|phi| arms.each_ref().map(|arm| brought(arm, phi)));
    let mut work: Vec<NodeId> = pairs.filter(|[x, y]| x != y).flatten().collect();
    // A choice of constants, a minimum and a maximum cost no more than a branch that is predicted.
    let compared = graph[block]
        .nodes
        .last()
        .and_then(|&branch| graph.operands_of::<2>(graph[branch].inputs[0], Op::Compare(Condition::Less)));
    let is_compared =
        |&value: &NodeId| graph[value].stamp.range().is_some() && compared.is_some_and(|both| both.contains(&value));
    let is_free =
        work.len() <= 2 && (work.iter().all(|&value| graph.integer(value).is_some()) || work.iter().all(is_compared));
    let rarer = graph[block].successors.iter().map(|arm| arm.probability).fold(1.0, f32::min);
    if is_free || rarer < PREDICTABLE || graph[block].repeats_pattern {
        return is_free;
    }

    let select_cost = |&value: &NodeId| if graph.kind(value).is_floating() { FLOATING_SELECT_COST } else { 1 };
    let (mut cost, budget) =
        (work.iter().step_by(2).map(select_cost).sum::<usize>(), (rarer * MISPREDICTION_COST) as usize);
    while let Some(value) = work.pop().filter(|_| cost <= budget) {
        let op = graph[value].op;
        let is_movable = op.placement() == Placement::Floating || matches!(op, Op::Load(_));
        if is_movable && schedule.usage.count(value) == 1 && graph.constant(value).is_none() {
            let is_slow = matches!(op, Op::Divide(_) | Op::Binary(Binary::Div | Binary::Rem) | Op::Unary(Unary::Sqrt));
            cost += if is_slow { budget } else { 1 };
            work.extend(graph[value].operands());
        }
    }
    cost <= budget
}

/// Copies an arm to the builder's current point if that is safe, and gives what it brings to the merge.
fn speculate<P: Pass>(pass: &mut P, cx: &mut Rewriter, state: &mut P::State, arm: &Arm) -> Option<Inputs> {
    let (old, mut values) = (cx.old, Inputs::new());
    for edge in arm.windows(2) {
        old.phis(edge[0]).zip(values).for_each(|(phi, value)| cx.define(phi, value));
        for &node in &old.schedule.nodes[edge[0]] {
            let op = old.graph[node].op;
            if op.is_state() || matches!(op, Op::Begin | Op::Checkpoint) {
                continue;
            }
            let operands = cx.operands(node);
            let value = match op {
                Op::Guard(expected, _) if cx.builder.outcome(operands[0]) == Some(expected) => continue,
                Op::Load(access) if can_load(&mut cx.builder, access, &operands) => pass.node(cx, state, node),
                _ if op == Op::CachedPointer || can_evaluate(&cx.builder, op, &operands) => pass.node(cx, state, node),
                _ => return None,
            };
            cx.define(node, value);
        }
        values = cx.phi_values(edge[0], edge[1]);
    }
    Some(values)
}

/// Whether a node is a number or a pointer. Until values are lowered, whatever may be one may turn out to be fields.
fn is_in_register<P: Pass>(builder: &Builder, node: NodeId) -> bool {
    let node = &builder.graph[node];
    let is_pointer =
        |object: ObjectStamp| !object.larval && (P::EXPANDS_FLAT_FIELDS || !object.may_be_value(builder.host));
    match node.op {
        Op::Assemble(_) | Op::Either(_) | Op::Virtual(_) => false,
        op => op == Op::CachedPointer || node.stamp.object().is_none_or(is_pointer),
    }
}

/// Cranelift would select between floating-point numbers with a branch.
fn select(builder: &mut Builder, condition: NodeId, x: NodeId, y: NodeId) -> NodeId {
    if !builder.graph.kind(x).is_floating() {
        return builder.select(condition, x, y);
    }
    let [x, y] = [x, y].map(|number| builder.unary(Unary::Reinterpret, number));
    let bits = builder.select(condition, x, y);
    builder.unary(Unary::Reinterpret, bits)
}
