//! Follows an object that is allocated for a merge to a later use that needs it on the heap anyway.
//!
//! A programmer gains little by removing such a merge, so the note names that use.

use std::collections::VecDeque;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::Builder;
use crate::graph::{Need, Note};
use crate::nodes::{Helper, Location, NodeId, Op};

/// For each node, its users and which input of each it is.
type Users = SecondaryMap<NodeId, Vec<(NodeId, usize)>>;

impl Builder<'_> {
    /// Completes the notes of a graph that has been built.
    pub(super) fn settle_notes(&mut self) {
        if !self.graph.notes.is_on() {
            return;
        }
        let graph = &self.graph;
        let allocations = graph.nodes.keys().filter(|&node| matches!(graph[node].op, Op::New(_) | Op::NewArray(_)));
        let merged = allocations.filter_map(|node| Some((node, graph.notes.of(node)?.need.clone()?)));
        let merged: Vec<_> = merged.filter(|(_, need)| need.op == Op::Begin).collect();
        let mut users = Users::new();
        for (user, node) in graph.nodes.iter().filter(|_| !merged.is_empty()) {
            node.inputs.iter().enumerate().for_each(|(index, &input)| users[input].push((user, index)));
        }
        for (allocation, merge) in merged {
            if let Some((need, note)) = self.later_need(allocation, merge, &users).zip(self.graph.notes.of(allocation))
            {
                self.graph.notes.set(allocation, Note { need: Some(need), ..Note::clone(note) });
            }
        }
        self.graph.notes.settle();
    }

    fn later_need(&self, allocation: NodeId, merge: Need, users: &Users) -> Option<Need> {
        let (mut work, mut seen) = (VecDeque::from([(allocation, merge.through)]), FxHashSet::default());
        while let Some((object, through)) = work.pop_front() {
            for &(user, operand) in &users[object] {
                match (self.graph[user].op, &self.graph[user].inputs[..]) {
                    (Op::Phi | Op::Initialized, _) => work.extend(seen.insert(user).then_some((user, through))),
                    (Op::Initialize(access), &[_, holder, ..]) if operand == 0 => {
                        work.extend(seen.insert(holder).then_some((holder, through.or(Some(access.location)))));
                    }
                    (op, _) if self.needs_heap(user, operand) => {
                        let at = self.graph.notes.of(user)?.clone();
                        return Some(Need { op, at, operand: Some(operand), through, merge: Some(merge.at) });
                    }
                    _ => {}
                }
            }
        }
        None
    }

    fn needs_heap(&self, user: NodeId, operand: usize) -> bool {
        let (op, inputs) = (self.graph[user].op, &self.graph[user].inputs);
        // A value may go as fields, and once it does its pointer is only passed along.
        let has_identity = || !self.graph[inputs[operand]].stamp.object().is_some_and(|it| it.may_be_value(self.host));
        match op {
            Op::Store(_) if operand == 0 => true,
            Op::Load(access) | Op::Store(access) if matches!(access.location, Location::Element(_)) => {
                self.graph.constant(inputs[operand + 1]).is_none()
            }
            Op::Invoke(..) | Op::Return => !self.expands_flat_fields || has_identity(),
            _ => matches!(op, Op::Throw | Op::IdentityHash | Op::Native(Helper::TryCopyArray)),
        }
    }
}
