//! Copies a graph through a builder, which is how every phase works.
//!
//! Blocks are visited in order, with a pass's own state flowing along the edges. A floating node is copied at its
//! earliest place, so what was folded into it holds at all its uses. The copy by itself canonicalizes, eliminates
//! conditions, drops what is dead or redundant, and joins straight-line blocks.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::blame::Demand;
use super::phis::Phis;
use super::{Builder, Edge};
use crate::Bailout;
use crate::graph::{BlockId, Graph, Inputs, Level, Schedule, Step};
use crate::host::Host;
use crate::nodes::{NodeId, Op, Stamp};

/// The graph that a phase reads.
pub struct Source<'a> {
    pub graph: &'a Graph,
    pub schedule: Schedule,
    pub host: &'a dyn Host,
    analysis: Phis,
}

impl<'a> Source<'a> {
    pub fn new(graph: &'a Graph, host: &'a dyn Host) -> Result<Self, Bailout> {
        Ok(Source::scheduled(graph, host, Schedule::early(graph)?))
    }

    pub fn scheduled(graph: &'a Graph, host: &'a dyn Host, schedule: Schedule) -> Self {
        Source { graph, host, analysis: Phis::new(graph, &schedule, host), schedule }
    }

    /// The phis of a block that a pass must merge.
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = NodeId> {
        self.schedule.phis[block].iter().copied().filter(|&phi| !self.analysis.is_redundant(phi))
    }

    /// A stamp that holds for a phi on all its edges.
    pub fn phi_stamp(&self, phi: NodeId) -> Stamp {
        self.analysis.stamp(self.graph, self.host, phi)
    }

    /// Whether a block does nothing but lead to a merge, so that paths can go straight there. Until values are
    /// lowered, the place of each merge decides what is allocated.
    fn only_leads_on(&self, block: BlockId) -> bool {
        let (graph, schedule) = (self.graph, &self.schedule);
        let [next] = graph[block].successors[..] else { return false };
        let emits_nothing = |&node: &NodeId| matches!(graph[node].op, Op::Begin | Op::Checkpoint);
        graph.level >= Level::Words
            && graph.dominators.parent(next.block) != block
            && schedule.cfg.innermost_loop(next.block) != Some(next.block)
            && schedule.nodes[block].iter().all(emits_nothing)
    }

    /// The node, or the value that it has if it is a redundant phi.
    pub fn resolve(&self, node: NodeId) -> NodeId {
        self.analysis.resolve(node)
    }
}

/// A path of the new graph that has come to a block of the old.
#[derive(Clone)]
pub struct Arrival<S> {
    pub edge: Edge,
    pub state: S,
    /// What it brings for each of [`Source::phis`].
    pub values: Inputs,
    /// The old block that it came from.
    pub from: BlockId,
}

/// What a phase does beyond copying.
pub trait Pass {
    /// What it knows at a point.
    type State: Clone;
    /// What it keeps while a loop is open.
    type Loop;

    /// Whether values are lowered by now, so that a flat field of one must be read as its leaves.
    const EXPANDS_FLAT_FIELDS: bool = false;

    /// Translates any node but a phi or a branch, and gives its new value.
    fn node(&mut self, cx: &mut Rewriter, state: &mut Self::State, node: NodeId) -> NodeId;

    /// Merges two or more paths and defines the block's phis.
    fn merge(&mut self, cx: &mut Rewriter, block: BlockId, arrivals: Vec<Arrival<Self::State>>) -> Self::State;

    /// Opens a loop and defines its header's phis.
    fn open_loop(
        &mut self,
        cx: &mut Rewriter,
        header: BlockId,
        entry: Arrival<Self::State>,
    ) -> (Self::State, Self::Loop);

    /// Leads the back edges to the header, or gives the entry from which the loop must be copied again.
    fn close_loop(
        &mut self,
        cx: &mut Rewriter,
        header: BlockId,
        open: Self::Loop,
        back_edges: Vec<Arrival<Self::State>>,
    ) -> Option<Arrival<Self::State>>;

    /// Sees a branch before it is copied. It may copy the branch and its arms in some other way, and then gives the
    /// old block where they meet, with the values for its phis.
    fn branch(&mut self, _cx: &mut Rewriter, _state: &mut Self::State, _block: BlockId) -> Option<(BlockId, Inputs)> {
        None
    }

    /// Whether one of several paths gets its own copy of a block. The pass must then merge that block's values itself.
    fn goes_alone(&mut self, _cx: &mut Rewriter, _block: BlockId, _arrival: &Arrival<Self::State>) -> bool {
        false
    }

    /// The probability that the condition holds at the end of an old block.
    fn probability(&self, old: &Source, block: BlockId) -> f32 {
        old.graph[block].successors[0].probability
    }

    /// Runs after the last block.
    fn finish(&mut self, _cx: &mut Rewriter) {}
}

/// The two graphs, and the new value of each old node.
pub struct Rewriter<'a> {
    pub old: &'a Source<'a>,
    pub builder: Builder<'a>,
    values: SecondaryMap<NodeId, NodeId>,
}

impl Rewriter<'_> {
    pub fn value(&self, old: NodeId) -> NodeId {
        self.values[self.old.resolve(old)]
    }

    pub fn define(&mut self, old: NodeId, new: NodeId) {
        self.values[old] = new;
    }

    /// The new values of an old node's operands.
    pub fn operands(&self, old: NodeId) -> Inputs {
        self.old.graph[old].operands().iter().map(|&operand| self.value(operand)).collect()
    }

    pub fn copy_with(&mut self, old: NodeId, operands: &[NodeId]) -> NodeId {
        self.builder.build(self.old.graph[old].op, operands, self.old.graph[old].stamp)
    }

    /// Lets what is built next take its note from an old node.
    #[inline]
    fn visit(&mut self, old: NodeId) {
        if let Some(note) = self.old.graph.notes.of(old) {
            self.builder.graph.notes.current = Some(note.clone());
            self.builder.demand = Demand::new(self.old.graph[old].op, self.operands(old));
        }
    }

    /// What the edge between two old blocks gives to the phis of the second.
    pub fn phi_values(&self, from: BlockId, to: BlockId) -> Inputs {
        let mut phis = self.old.phis(to).peekable();
        let index = phis.peek().map_or(0, |_| self.old.graph.predecessor_index(from, to));
        phis.map(|phi| self.value(self.old.graph[phi].inputs[index])).collect()
    }

    /// Merges paths with one phi for each old one.
    pub fn merge<S>(&mut self, block: BlockId, arrivals: &[Arrival<S>]) {
        self.builder.merge(&arrivals.iter().map(|arrival| arrival.edge).collect::<Vec<_>>());
        for (index, phi) in self.old.phis(block).enumerate() {
            let values: Inputs = arrivals.iter().map(|arrival| arrival.values[index]).collect();
            self.values[phi] = self.builder.phi(&values);
        }
    }

    /// Opens a loop with one phi for each old one.
    pub fn open_loop<S>(&mut self, header: BlockId, entry: &Arrival<S>) -> BlockId {
        self.builder.resume(entry.edge);
        let new_header = self.builder.open_loop();
        for (phi, &value) in self.old.phis(header).zip(&entry.values) {
            let stamp = self.old.phi_stamp(phi);
            self.values[phi] = match stamp.constant() {
                Some(constant) => self.builder.constant(constant),
                None => self.builder.new_phi(&[value], stamp),
            };
        }
        new_header
    }

    /// Leads a path back into such a loop, with values for any phis that the pass has added.
    pub fn continue_loop<S>(
        &mut self,
        (header, new_header): (BlockId, BlockId),
        arrival: &Arrival<S>,
        added: impl IntoIterator<Item = (NodeId, NodeId)>,
    ) {
        let copied = self.old.phis(header).map(|phi| self.values[phi]).zip(arrival.values.iter().copied());
        let copied: Vec<_> = copied.filter(|&(phi, _)| self.builder.graph[phi].op == Op::Phi).collect();
        self.builder.continue_loop(new_header, arrival.edge, copied.into_iter().chain(added));
    }
}

/// Copies a graph through a pass that starts in `state`.
pub fn rewrite<P: Pass>(old: &Source, pass: &mut P, state: P::State) -> Result<Graph, Bailout> {
    let mut cx =
        Rewriter { old, builder: Builder::new(old.host), values: SecondaryMap::with_capacity(old.graph.nodes.len()) };
    cx.builder.expands_flat_fields = P::EXPANDS_FLAT_FIELDS;
    cx.builder.reserve(old.graph.nodes.len());
    cx.builder.graph.level = old.graph.level;
    cx.builder.graph.static_names.clone_from(&old.graph.static_names);
    let mut walk = Walk { cx, pass, waiting: SecondaryMap::new() };
    walk.arrive(BlockId::ENTRY, BlockId::ENTRY, state, Inputs::new());
    walk.region(0..old.schedule.cfg.blocks.len())?;
    walk.pass.finish(&mut walk.cx);
    walk.cx.builder.settle_notes();
    Ok(walk.cx.builder.graph)
}

/// A pass learns something with each attempt at a loop, so only a fault in it gets this far.
const MAX_ATTEMPTS: usize = 1000;

/// More paths than this merge even in an empty block, or a long chain of such blocks would take quadratic time.
const MAX_PASSING_PATHS: usize = 64;

struct Walk<'a, 'p, P: Pass> {
    cx: Rewriter<'a>,
    pass: &'p mut P,
    waiting: SecondaryMap<BlockId, Vec<Arrival<P::State>>>,
}

impl<P: Pass> Walk<'_, '_, P> {
    fn region(&mut self, positions: Range<usize>) -> Result<(), Bailout> {
        let cfg = &self.cx.old.schedule.cfg;
        for step in cfg.order.steps(positions) {
            match step {
                Step::Block(position) => self.enter(cfg.blocks[position]),
                Step::Loop(body) => self.repeat(body)?,
            }
            self.cx.builder.check_size()?;
        }
        Ok(())
    }

    fn enter(&mut self, block: BlockId) {
        let mut arrivals = std::mem::take(&mut self.waiting[block]);
        if arrivals.len() > 1 && !(arrivals.len() <= MAX_PASSING_PATHS && self.cx.old.only_leads_on(block)) {
            let may_split = arrivals.len() <= MAX_PASSING_PATHS;
            let joins = |arrival: &mut _| !(may_split && self.pass.goes_alone(&mut self.cx, block, arrival));
            let together: Vec<_> = arrivals.extract_if(.., joins).collect();
            if together.len() > 1 {
                self.cx.visit(self.cx.old.graph[block].nodes[0]);
                let state = self.pass.merge(&mut self.cx, block, together);
                self.block(block, state);
            } else {
                arrivals.extend(together);
            }
        }
        for arrival in arrivals {
            self.cx.merge(block, std::slice::from_ref(&arrival));
            self.block(block, arrival.state);
        }
    }

    fn repeat(&mut self, body: Range<usize>) -> Result<(), Bailout> {
        let old = self.cx.old;
        let header = old.schedule.cfg.blocks[body.start];
        let mut entry = self.waiting[header].pop();
        for attempt in 0..MAX_ATTEMPTS {
            let Some(arrival) = entry else { return Ok(()) };
            if attempt > 0 {
                for successor in
                    old.schedule.cfg.loop_blocks(header).iter().flat_map(|&block| &old.graph[block].successors)
                {
                    self.waiting[successor.block].retain(|exit| !old.schedule.cfg.loop_contains(header, exit.from));
                }
            }
            self.cx.visit(old.graph[header].nodes[0]);
            let (state, open) = self.pass.open_loop(&mut self.cx, header, arrival);
            self.block(header, state);
            self.region(body.start + 1..body.end)?;
            let back_edges = std::mem::take(&mut self.waiting[header]);
            self.cx.visit(old.graph[header].nodes[0]);
            entry = self.pass.close_loop(&mut self.cx, header, open, back_edges);
        }
        Err(Bailout::TooLarge("the analysis of a loop does not settle"))
    }

    fn block(&mut self, block: BlockId, mut state: P::State) {
        let old = self.cx.old;
        let successors = &old.graph[block].successors;
        for &node in &old.schedule.nodes[block] {
            if !self.cx.builder.is_reachable() {
                return;
            }
            self.cx.visit(node);
            match old.graph[node].op {
                Op::Branch => {
                    if let Some((merge, values)) = self.pass.branch(&mut self.cx, &mut state, block) {
                        return self.arrive(block, merge, state, values);
                    }
                    let condition = self.cx.operands(node)[0];
                    self.cx.builder.note_pattern(old.graph[block].repeats_pattern);
                    let (holds, fails) = self.cx.builder.branch(condition, self.pass.probability(old, block));
                    return self.fork(block, &[holds, fails], state);
                }
                Op::Switch(table) => {
                    let probabilities: Vec<_> = successors.iter().map(|successor| successor.probability).collect();
                    let key = self.cx.operands(node)[0];
                    let arms = self.cx.builder.switch(key, &old.graph.cases[table as usize], &probabilities);
                    return self.fork(block, &arms, state);
                }
                _ => self.cx.values[node] = self.pass.node(&mut self.cx, &mut state, node),
            }
        }
        if let [next] = successors[..]
            && self.cx.builder.is_reachable()
        {
            let values = self.cx.phi_values(block, next.block);
            self.arrive(block, next.block, state, values);
        }
    }

    fn fork(&mut self, from: BlockId, arms: &[Option<Edge>], state: P::State) {
        let successors = &self.cx.old.graph[from].successors;
        for ((&arm, successor), state) in arms.iter().zip(successors).zip(std::iter::repeat_n(state, arms.len())) {
            self.cx.builder.resume(arm);
            self.arrive(from, successor.block, state, Inputs::new());
        }
    }

    fn arrive(&mut self, from: BlockId, to: BlockId, state: P::State, values: Inputs) {
        if let Some(edge) = self.cx.builder.suspend() {
            self.waiting[to].push(Arrival { edge, state, values, from });
        }
    }
}
