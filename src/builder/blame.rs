//! Notes on each allocation that a phase makes which operation it is for. All of it is idle in a graph without notes.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Builder;
use crate::graph::{Inputs, Need, Note};
use crate::nodes::{Location, NodeId, Op};

/// The operation that is being translated.
#[derive(Default)]
pub struct Demand {
    op: Option<Op>,
    operands: Inputs,
    /// What takes the blame in its place.
    earlier: Option<Need>,
}

impl Demand {
    pub fn new(op: Op, operands: Inputs) -> Self {
        Demand { op: Some(op), operands, earlier: None }
    }
}

impl Builder<'_> {
    /// Runs `build`, which allocates these objects only because one of the `pointers` is on the heap already, or
    /// else because they merge.
    pub fn on_account_of<T>(
        &mut self,
        objects: &[NodeId],
        pointers: impl IntoIterator<Item = NodeId>,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.graph.notes.is_on().then(|| {
            let demand = Demand { earlier: self.need_behind(pointers), ..Demand::new(Op::Begin, objects.into()) };
            std::mem::replace(&mut self.demand, demand)
        });
        let result = build(self);
        outer.into_iter().for_each(|outer| self.demand = outer);
        result
    }

    /// Notes that `allocation` puts a virtual object or an assembled value on the heap. `slots` gives what a virtual
    /// object holds.
    pub fn blame(&mut self, allocation: NodeId, object: NodeId, slots: impl Fn(NodeId) -> Vec<(Location, NodeId)>) {
        let (Some(at), Some(op)) = (self.graph.notes.current.clone(), self.demand.op) else { return };
        let (operand, mut through) = self.way_to(object, slots).unzip();
        let mut earlier = self.demand.earlier.clone();
        if let Op::Initialize(access) = op {
            // The holder's allocation knows what it is for.
            earlier = self.need_behind([self.demand.operands[1]]);
            through = Some(through.flatten().or(earlier.as_ref().map(|_| access.location)));
        }
        let need = match (earlier, through.flatten()) {
            (Some(earlier), through) => Need { through: through.or(earlier.through), ..earlier },
            (None, through) => Need { op, at: at.clone(), operand, through, merge: None },
        };
        self.graph.notes.set(allocation, Note { need: Some(need), ..Note::at(at.trace.clone()) });
        self.graph.notes.derive(allocation, [object]);
    }

    /// The operand from which the object is nearest, and the last slot on the way.
    fn way_to(
        &self,
        object: NodeId,
        slots: impl Fn(NodeId) -> Vec<(Location, NodeId)>,
    ) -> Option<(usize, Option<Location>)> {
        let operands = self.demand.operands.iter().enumerate();
        let mut work: VecDeque<_> = operands.map(|(index, &operand)| (operand, index, None)).collect();
        let mut seen = FxHashSet::default();
        while let Some((node, index, through)) = work.pop_front() {
            let inputs = &self.graph[node].inputs;
            match self.graph[node].op {
                _ if node == object => return Some((index, through)),
                _ if !seen.insert(node) => {}
                Op::Either(_) => work.extend(inputs.iter().map(|&part| (part, index, through))),
                Op::Assemble(class) => work.extend(inputs[2..].iter().enumerate().map(|(field, &inner)| {
                    (inner, index, Some(Location::Field(self.host.class(class).field_id(field))))
                })),
                _ => work.extend(slots(node).into_iter().map(|(location, inner)| (inner, index, Some(location)))),
            }
        }
        None
    }

    /// What the allocation behind one of these pointers was for.
    fn need_behind(&self, pointers: impl IntoIterator<Item = NodeId>) -> Option<Need> {
        let (mut work, mut seen) = (Vec::from_iter(pointers), FxHashSet::default());
        while let Some(node) = work.pop() {
            match self.graph[node].op {
                Op::New(_) | Op::NewArray(_) => return self.graph.notes.of(node)?.need.clone(),
                Op::Phi | Op::Initialized if seen.insert(node) => work.extend(&self.graph[node].inputs),
                _ => {}
            }
        }
        None
    }
}
