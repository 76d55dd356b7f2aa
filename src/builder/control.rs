//! Branches, merges, loops, guards and checkpoints.

use smallvec::SmallVec;

use super::Builder;
use crate::graph::{BlockId, Inputs, Successor};
use crate::nodes::{NodeId, Op, Speculation, Stamp};

/// The probability of a path that is compiled but hardly ever taken.
pub const RARELY: f32 = 0.0005;

/// Control that has not been led anywhere yet: the open end of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge(pub BlockId);

/// Paths on their way to one merge, each with a value.
#[derive(Default)]
pub struct Join {
    edges: SmallVec<[Edge; 4]>,
    values: Inputs,
}

impl Join {
    pub fn push(&mut self, edge: Edge, value: NodeId) {
        self.edges.push(edge);
        self.values.push(value);
    }

    pub fn paths(self) -> impl Iterator<Item = (Edge, NodeId)> {
        self.edges.into_iter().zip(self.values)
    }
}

impl Builder<'_> {
    pub fn is_reachable(&self) -> bool {
        self.current != self.nowhere
    }

    pub fn block(&self) -> BlockId {
        self.current
    }

    /// Whether every path to this point has been through the block.
    pub fn is_below(&self, block: BlockId) -> bool {
        self.graph.dominators.dominates(block, self.current)
    }

    /// Sets the current path aside, if there is one.
    pub fn suspend(&mut self) -> Option<Edge> {
        let edge = self.is_reachable().then_some(Edge(self.current));
        self.current = self.nowhere;
        edge
    }

    /// Continues a path, or none.
    pub fn resume(&mut self, edge: impl Into<Option<Edge>>) {
        self.current = edge.into().map_or(self.nowhere, |edge| edge.0);
    }

    /// Adds code to the end of a path, also one that has been merged already, and comes back to the current point.
    pub fn extend<T>(&mut self, edge: &mut Edge, build: impl FnOnce(&mut Self) -> T) -> T {
        let (here, successors) = (self.current, std::mem::take(&mut self.graph[edge.0].successors));
        self.current = edge.0;
        let result = build(self);
        let end = std::mem::replace(&mut self.current, here);
        for next in successors.iter().filter(|_| end != edge.0) {
            let index = self.graph.predecessor_index(edge.0, next.block);
            self.graph[next.block].predecessors[index] = end;
            if self.graph[next.block].predecessors.len() == 1 {
                self.graph.dominators.reparent(next.block, end);
            }
        }
        (self.graph[end].successors, edge.0) = (successors, end);
        result
    }

    /// Says whether the next branch repeats a short pattern.
    pub fn note_pattern(&mut self, repeats: bool) {
        self.graph[self.current].repeats_pattern = repeats;
    }

    /// Ends the current path, and gives those on which the condition holds and fails.
    pub fn branch(&mut self, condition: NodeId, probability: f32) -> (Option<Edge>, Option<Edge>) {
        let (condition, positive) = self.simplify_condition(condition);
        let (holds, fails) = match self.decide(condition) {
            Some(true) => (self.suspend(), None),
            Some(false) => (None, self.suspend()),
            None if !self.is_reachable() => (None, None),
            None => {
                let from = self.current;
                self.emit(Op::Branch, &[condition]);
                let (likely, unlikely) = (probability, 1.0 - probability);
                let mut arm = |holds| {
                    self.fork(from, if holds == positive { likely } else { unlikely });
                    self.learn(condition, holds);
                    self.suspend()
                };
                (arm(true), arm(false))
            }
        };
        if positive { (holds, fails) } else { (fails, holds) }
    }

    /// Ends the current path, and gives one for each probability. Cases index those, and the last is the default.
    pub fn switch(&mut self, key: NodeId, cases: &[(i32, usize)], probabilities: &[f32]) -> Vec<Option<Edge>> {
        let (range, default) = (self.range(key), probabilities.len() - 1);
        let mut cases: Vec<_> = cases.iter().copied().filter(|&(key, _)| range.contains(key.into())).collect();
        let mut possible = vec![false; probabilities.len()];
        possible[default] = range.high - range.low >= cases.len() as i64;
        cases.iter().for_each(|&(_, arm)| possible[arm] = true);
        let arms: Vec<usize> = (0..probabilities.len()).filter(|&arm| possible[arm]).collect();

        let mut edges = vec![None; probabilities.len()];
        if arms.len() == 1 || !self.is_reachable() {
            edges[arms[0]] = self.suspend();
            return edges;
        }
        let from = self.current;
        self.emit(Op::Switch(self.graph.cases.len() as u32), &[key]);
        for &arm in &arms {
            self.fork(from, probabilities[arm]);
            edges[arm] = self.suspend();
        }
        // Where the default is impossible, the last arm takes its place.
        cases.iter_mut().for_each(|(_, arm)| *arm = arms.partition_point(|other| other < arm));
        cases.retain(|&(_, arm)| arm != arms.len() - 1);
        self.graph.cases.push(cases);
        edges
    }

    pub(super) fn fork(&mut self, from: BlockId, probability: f32) {
        self.current = self.new_block(from, self.cursors[from].checkpoint);
        self.link(from, self.current, probability);
    }

    fn link(&mut self, from: BlockId, to: BlockId, probability: f32) {
        self.graph[from].successors.push(Successor { block: to, probability });
        self.graph[to].predecessors.push(from);
    }

    /// Continues all these paths as one.
    pub fn merge(&mut self, edges: &[Edge]) {
        let [first, rest @ ..] = edges else { return self.resume(None) };
        if rest.is_empty() {
            return self.resume(*first);
        }
        let dominator = rest.iter().fold(first.0, |block, edge| self.graph.dominators.common(block, edge.0));
        let shared = |&node: &NodeId| rest.iter().all(|edge| self.cursors[edge.0].checkpoint == Some(node));
        self.current = self.new_block(dominator, self.cursors[first.0].checkpoint.filter(shared));
        edges.iter().for_each(|edge| self.link(edge.0, self.current, 1.0));
    }

    /// The value that is each of these on the corresponding edge of the merge just made.
    pub fn phi(&mut self, values: &[NodeId]) -> NodeId {
        let block = &self.graph[self.current];
        // A value also stands for a constant on an edge where it has been tested to be that.
        let first = values.iter().copied().find(|&value| self.graph.constant(value).is_none()).unwrap_or(values[0]);
        let is_first = |(index, &value): (usize, &NodeId)| {
            let known = || self.graph.facts_at(first, block.predecessors[index]).next()?.stamp.constant();
            value == first || self.graph.constant(value).is_some_and(|constant| known() == Some(constant))
        };
        if values.iter().enumerate().all(is_first) {
            return first;
        }
        // Twins, such as aliases of one object, are made close together, so a short search finds them.
        let mut recent = block.phis.iter().rev().take(256);
        if let Some(&twin) = recent.find(|&&phi| self.graph[phi].inputs[..] == *values) {
            return twin;
        }
        let stamps = values.iter().zip(&block.predecessors).map(|(&value, &from)| self.graph.stamp_at(value, from));
        match stamps.reduce(|a, b| a.union(self.host, b)).unwrap_or_default() {
            Stamp::Void => self.dead(),
            stamp => match stamp.constant() {
                Some(constant) => self.constant(constant),
                None => self.new_phi(values, stamp),
            },
        }
    }

    /// A phi of the current block. That of an open loop has only its entry value so far.
    pub fn new_phi(&mut self, values: &[NodeId], stamp: Stamp) -> NodeId {
        let phi = self.new_node(Op::Phi, values, stamp);
        self.graph[self.current].phis.push(phi);
        phi
    }

    /// Leads the current path into a new loop header, and gives that.
    pub fn open_loop(&mut self) -> BlockId {
        let entry = self.current;
        // An abandoned attempt at the loop may have started here.
        self.graph[entry].successors.clear();
        self.fork(entry, 1.0);
        self.cursors[self.current].checkpoint = None;
        self.current
    }

    /// Leads a path back to its loop's header. Each phi that is used must be given a value.
    pub fn continue_loop(&mut self, header: BlockId, edge: Edge, values: impl IntoIterator<Item = (NodeId, NodeId)>) {
        self.link(edge.0, header, 1.0);
        for (phi, value) in values {
            self.graph.nodes[phi].inputs.push(value);
        }
    }

    /// Sends the current path to a join.
    pub fn leave(&mut self, join: &mut Join, value: NodeId) {
        if let Some(edge) = self.suspend() {
            join.push(edge, value);
        }
    }

    /// Where the condition holds, runs `arm` and sends its value to a join. Goes on where it does not.
    pub fn leave_if(
        &mut self,
        join: &mut Join,
        condition: NodeId,
        probability: f32,
        arm: impl FnOnce(&mut Self) -> NodeId,
    ) {
        let (holds, fails) = self.branch(condition, probability);
        if holds.is_some() {
            self.resume(holds);
            let value = arm(self);
            self.leave(join, value);
        }
        self.resume(fails);
    }

    /// Merges the current path, which has this value, with those of a join.
    pub fn join(&mut self, mut join: Join, value: NodeId) -> NodeId {
        self.leave(&mut join, value);
        self.merge(&join.edges);
        if join.values.is_empty() { value } else { self.phi(&join.values) }
    }

    /// The state that a guard would go back to, unless an effect has happened since.
    pub fn state(&self) -> Option<NodeId> {
        self.cursors[self.current].checkpoint.map(|checkpoint| self.graph[checkpoint].inputs[0])
    }

    pub fn needs_checkpoint(&self) -> bool {
        self.is_reachable() && self.state().is_none()
    }

    /// Offers a state for the guards that follow. An earlier one is kept while it is valid, so that they share exits.
    pub fn checkpoint(&mut self, state: NodeId) -> NodeId {
        if self.needs_checkpoint() {
            self.cursors[self.current].checkpoint = Some(self.emit(Op::Checkpoint, &[state]));
        }
        state
    }

    /// What a branch or guard on the condition would find, if that is known here.
    pub fn outcome(&mut self, condition: NodeId) -> Option<bool> {
        let (condition, positive) = self.simplify_condition(condition);
        self.decide(condition).map(|holds| holds == positive)
    }

    /// Deoptimizes unless the condition is as expected, and gives an anchor below that.
    pub fn guard(&mut self, condition: NodeId, expected: bool, guess: Speculation) -> NodeId {
        let (condition, positive) = self.simplify_condition(condition);
        let expected = expected == positive;
        match self.decide(condition) {
            Some(outcome) if outcome == expected => {}
            Some(_) => self.deoptimize(guess),
            None if !self.is_reachable() => {}
            None => {
                self.cursors[self.current].anchor = self.emit(Op::Guard(expected, guess), &[condition]);
                self.learn(condition, expected);
            }
        }
        self.here()
    }

    pub fn deoptimize(&mut self, guess: Speculation) {
        self.emit(Op::Deoptimize(guess), &[]);
    }
}
