//! Jump threading: a path for which the test after a merge is decided goes straight to that test's arm.
//!
//! Inlining leaves many such merges: a method that answers `true`, null or the index of a label, and its caller's test.
//! The path gets its own copy of the few values that the merge's block computes, and they are merged further down.
//! A path that brings constants to a return gets its own too, so that the tags of a value are packed beforehand.
//! Frame states cannot be merged like that, so this runs on the lowered graph.

use cranelift_entity::SecondaryMap;

use crate::Bailout;
use crate::builder::{Arrival, Pass, Rewriter, Source, rewrite};
use crate::graph::{BlockId, Graph, Inputs, Liveness, Schedule};
use crate::host::Host;
use crate::nodes::{NodeId, Op, Placement};

/// The most nodes that are copied for one path.
const MAX_COPIED: usize = 12;

/// An arm keeps this share of its frequency however many paths have gone past the test, since those are estimates.
const LEAST_SHARE: f64 = 0.1;

pub fn thread_jumps(graph: Graph, host: &dyn Host) -> Result<Graph, Bailout> {
    let may_be_passed = |block: BlockId| graph[block].predecessors.len() > 1 && has_no_effect(&graph, block);
    if !graph.blocks.keys().any(may_be_passed) {
        return Ok(graph);
    }
    // The late schedule leaves in a block only what all its arms need.
    let source = Source::scheduled(&graph, host, Schedule::late(&graph)?);
    let schedule = &source.schedule;
    let can_copy = |&node: &NodeId| !matches!(graph[node].op, Op::Scalarize(_));
    let mut is_short = SecondaryMap::new();
    for &block in &schedule.cfg.blocks {
        is_short[block] = has_no_effect(&graph, block)
            && schedule.cfg.innermost_loop(block) != Some(block)
            && schedule.nodes[block].len() <= MAX_COPIED
            && schedule.nodes[block].iter().all(can_copy);
    }
    let copied = |node| Some(source.resolve(node)).filter(|&node| is_short[schedule.block_of[node]]);
    let liveness = Liveness::new(&graph, schedule, copied);
    rewrite(&source, &mut Threading { is_short: &is_short, liveness, passed: SecondaryMap::new() }, Copies::new())
}

fn has_no_effect(graph: &Graph, block: BlockId) -> bool {
    matches!(graph[block].nodes[..], [_, last] if matches!(graph[last].op, Op::Branch | Op::Switch(_) | Op::Return))
}

/// What a path has for the values of the blocks that may have been copied more than once, by old node.
type Copies = Vec<(NodeId, NodeId)>;

struct Threading<'a> {
    is_short: &'a SecondaryMap<BlockId, bool>,
    liveness: Liveness,
    /// How often paths come to each arm without its test.
    passed: SecondaryMap<BlockId, f64>,
}

impl Threading<'_> {
    fn is_live(&self, block: BlockId, old: NodeId) -> bool {
        self.liveness.live_in[block].binary_search(&old).is_ok()
    }
}

impl Pass for Threading<'_> {
    type State = Copies;
    type Loop = BlockId;

    const EXPANDS_FLAT_FIELDS: bool = true;

    fn node(&mut self, cx: &mut Rewriter, copies: &mut Copies, old: NodeId) -> NodeId {
        let block = cx.old.schedule.block_of[old];
        if cx.old.graph[old].op == Op::Begin {
            copies.retain(|&(old, _)| self.is_live(block, old));
            copies.iter().for_each(|&(old, new)| cx.define(old, new));
            copies.extend(cx.old.phis(block).filter(|_| self.is_short[block]).map(|phi| (phi, cx.value(phi))));
        }
        let new = cx.copy_with(old, &cx.operands(old));
        copies.extend(self.is_short[block].then_some((old, new)));
        new
    }

    fn goes_alone(&mut self, cx: &mut Rewriter, block: BlockId, arrival: &Arrival<Copies>) -> bool {
        let (graph, schedule) = (cx.old.graph, &cx.old.schedule);
        let Some((&test, nodes)) = schedule.nodes[block].split_last().filter(|_| self.is_short[block]) else {
            return false;
        };
        if graph[test].op == Op::Return {
            return arrival.values.iter().filter(|&&value| cx.builder.graph.constant(value).is_some()).count() > 1;
        }
        cx.merge(block, std::slice::from_ref(arrival));
        arrival.state.iter().for_each(|&(old, new)| cx.define(old, new));
        for &node in nodes.iter().filter(|&&node| graph[node].op.placement() == Placement::Floating) {
            let new = cx.copy_with(node, &cx.operands(node));
            cx.define(node, new);
        }
        let tested = cx.operands(test)[0];
        let arm = match graph[test].op {
            Op::Switch(table) => cx.builder.range(tested).constant().map(|key| {
                let case = graph.cases[table as usize].iter().find(|&&(case, _)| i64::from(case) == key);
                case.map_or(graph[block].successors.len() - 1, |&(_, arm)| arm)
            }),
            _ => cx.builder.outcome(tested).map(|holds| usize::from(!holds)),
        };
        let Some(arm) = arm.map(|arm| graph[block].successors[arm].block) else { return false };
        self.passed[arm] += schedule.cfg.frequency[arrival.from].min(schedule.cfg.frequency[block]);
        true
    }

    fn probability(&self, old: &Source, block: BlockId) -> f32 {
        let [holds, fails] = [0, 1].map(|arm| old.graph[block].successors[arm]);
        let left = |arm: BlockId| {
            let all = old.schedule.cfg.frequency[arm];
            (all - self.passed[arm]).max(all * LEAST_SHARE)
        };
        let is_unchanged = self.passed[holds.block] + self.passed[fails.block] == 0.0;
        if is_unchanged {
            holds.probability
        } else {
            (left(holds.block) / (left(holds.block) + left(fails.block))) as f32
        }
    }

    fn merge(&mut self, cx: &mut Rewriter, block: BlockId, arrivals: Vec<Arrival<Copies>>) -> Copies {
        cx.merge(block, &arrivals);
        let merged = self.liveness.live_in[block].iter().map(|&old| {
            let own = |arrival: &Arrival<Copies>| arrival.state.iter().find(|&&(other, _)| other == old).map(|it| it.1);
            let values: Option<Inputs> = arrivals.iter().map(own).collect();
            (old, cx.builder.phi(&values.expect("a live value on every path")))
        });
        merged.collect()
    }

    fn open_loop(&mut self, cx: &mut Rewriter, header: BlockId, entry: Arrival<Copies>) -> (Copies, BlockId) {
        let new_header = cx.open_loop(header, &entry);
        (entry.state, new_header)
    }

    fn close_loop(
        &mut self,
        cx: &mut Rewriter,
        header: BlockId,
        new_header: BlockId,
        back_edges: Vec<Arrival<Copies>>,
    ) -> Option<Arrival<Copies>> {
        back_edges.iter().for_each(|arrival| cx.continue_loop((header, new_header), arrival, []));
        None
    }
}
