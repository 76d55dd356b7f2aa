//! Finds the loops whose trips can run side by side.
//!
//! Such a loop counts up by one to an invariant limit, and has no other branch: its range checks have been hoisted.
//! It reads and writes primitive arrays at its counter plus something invariant, and may fold integers into a phi.

use rustc_hash::FxHashSet;

use super::BATCH;
use crate::graph::{BlockId, Graph, Inputs, Schedule};
use crate::host::{Kind, Primitive, Storage};
use crate::nodes::{Access, Binary, Condition, Location, NodeId, Op, Placement, Unary};

/// Larger loops would spill more vectors than they save instructions.
const MAX_NODES: usize = 32;

pub struct Plan {
    pub counter: NodeId,
    pub limit: NodeId,
    pub reductions: Vec<Reduction>,
    /// What is computed in vectors, in order.
    pub nodes: Vec<NodeId>,
    /// The values from outside the loop that fill vectors.
    pub invariants: Vec<NodeId>,

    /// What each load and store touches.
    pub elements: Vec<(NodeId, Element)>,
    /// The arrays that must differ, since one trip would otherwise see another's store.
    pub distinct: Vec<[NodeId; 2]>,
}

/// A phi into which each trip folds an operand, in any order.
pub struct Reduction {
    pub phi: NodeId,
    pub op: Binary,
    pub operand: NodeId,
}

pub struct Element {
    pub array: NodeId,
    /// What is added to the counter.
    pub terms: Inputs,
    access: Access,
    is_written: bool,
}

struct Loop<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    header: BlockId,
    counter: NodeId,
}

impl Plan {
    pub fn new(graph: &Graph, schedule: &Schedule, header: BlockId) -> Option<Plan> {
        let &[_, body] = schedule.cfg.loop_blocks(header) else { return None };
        let (&branch, head) = schedule.nodes[header].split_last()?;
        let [condition] = graph.operands_of(branch, Op::Branch)?;
        let [counter, limit] = graph.operands_of(condition, Op::Compare(Condition::Less))?;
        let trips = Loop { graph, schedule, header, counter };
        let stays = graph[header].successors[0];
        let is_long = stays.block == body && stays.probability >= 1.0 - 1.0 / BATCH as f32;
        if !is_long
            || !schedule.phis[header].contains(&counter)
            || graph.kind(counter) != Kind::Int
            || !trips.is_invariant(limit)
        {
            return None;
        }
        let [_, step] =
            graph.operands_of(graph[counter].inputs[1], Op::Binary(Binary::Add)).filter(|&[x, _]| x == counter)?;
        let others = schedule.phis[header].iter().filter(|&&phi| phi != counter);
        let reductions: Vec<_> = others.map(|&phi| trips.reduction(phi)).collect::<Option<_>>()?;
        let is_fixed =
            |&node: &NodeId| graph[node].op != Op::Begin && graph[node].op.placement() != Placement::Floating;
        if graph.integer(step) != Some(1) || head.iter().any(is_fixed) {
            return None;
        }
        let accesses = schedule.nodes[body].iter().copied().filter(is_fixed);
        let elements: Vec<_> = accesses.map(|node| Some((node, trips.element(node)?))).collect::<Option<_>>()?;

        let (mut needed, mut invariants) = (FxHashSet::default(), Vec::new());
        let mut work: Vec<_> =
            elements.iter().map(|&(node, _)| node).chain(reductions.iter().map(|it| it.operand)).collect();
        while let Some(node) = work.pop() {
            match node {
                _ if !needed.insert(node) || node == counter => {}
                _ if trips.is_invariant(node) => invariants.push(node),
                _ => work.extend(trips.operands_in_lanes(node)?),
            }
        }
        let in_order = [counter].into_iter().chain(head.iter().chain(&schedule.nodes[body]).copied());
        let nodes: Vec<_> = in_order.filter(|node| needed.contains(node) && !invariants.contains(node)).collect();
        let distinct = distinct_arrays(&elements).filter(|_| !elements.is_empty() && nodes.len() <= MAX_NODES)?;
        Some(Plan { counter, limit, reductions, nodes, invariants, elements, distinct })
    }
}

/// `None` if one trip is certain to depend on another.
fn distinct_arrays(elements: &[(NodeId, Element)]) -> Option<Vec<[NodeId; 2]>> {
    let pairs =
        elements.iter().enumerate().flat_map(|(index, (_, x))| elements[..index].iter().map(move |(_, y)| (x, y)));
    pairs
        .filter(|(x, y)| (x.is_written || y.is_written) && x.access.location == y.access.location && x.terms != y.terms)
        .map(|(x, y)| (x.array != y.array).then_some([x.array, y.array]))
        .collect()
}

impl Loop<'_> {
    fn is_invariant(&self, node: NodeId) -> bool {
        self.graph.integer(node).is_some()
            || !self.schedule.cfg.loop_contains(self.header, self.schedule.block_of[node])
    }

    /// Any other use of the phi in the loop ends the plan, since a phi has no lanes.
    fn reduction(&self, phi: NodeId) -> Option<Reduction> {
        let next = &self.graph[self.graph[phi].inputs[1]];
        let (Op::Binary(op), &[x, y]) = (next.op, &next.inputs[..]) else { return None };
        let folds = op.is_associative_on_integers() && op != Binary::Mul && next.stamp.range().is_some();
        (folds && (x == phi || y == phi)).then_some(Reduction { phi, op, operand: if x == phi { y } else { x } })
    }

    fn element(&self, node: NodeId) -> Option<Element> {
        let (op @ (Op::Load(access) | Op::Store(access)), &[.., array, mut index]) =
            (self.graph[node].op, &self.graph[node].inputs[..])
        else {
            return None;
        };
        let Location::Element(Storage::Primitive(_)) = access.location else { return None };
        let mut terms = Inputs::new();
        while index != self.counter {
            let [x, y] = self.graph.operands_of(index, Op::Binary(Binary::Add))?;
            let (term, rest) = [(y, x), (x, y)].into_iter().find(|&(term, _)| self.is_invariant(term))?;
            terms.push(term);
            index = rest;
        }
        self.is_invariant(array).then_some(Element { array, terms, access, is_written: matches!(op, Op::Store(_)) })
    }

    /// The operands that a node takes as vectors, if the machine can do it so.
    fn operands_in_lanes(&self, node: NodeId) -> Option<&[NodeId]> {
        let (graph, inputs) = (self.graph, &self.graph[node].inputs);
        let kind = |index: usize| graph.kind(inputs[index]);
        let count = match graph[node].op {
            Op::Load(_) => 0,
            Op::Store(_) | Op::Unary(Unary::Negate | Unary::Abs | Unary::Sqrt) => 1,
            Op::Unary(Unary::Convert(Primitive::Int)) if kind(0) == Kind::Long => 1,
            Op::Unary(Unary::Convert(to))
                if kind(0) == Kind::Int && !matches!(to, Primitive::Boolean | Primitive::Double) =>
            {
                1
            }
            Op::Binary(Binary::Shl | Binary::Shr | Binary::Ushr) if self.is_invariant(inputs[1]) => 1,
            Op::Binary(
                Binary::Add | Binary::Sub | Binary::Mul | Binary::Div | Binary::And | Binary::Or | Binary::Xor,
            ) => 2,
            // The vector instructions give another NaN.
            Op::Binary(Binary::Min | Binary::Max) if !kind(0).is_floating() => 2,
            Op::Compare(_) if kind(0).bits() == 32 => 2,
            Op::Select if kind(1) == Kind::Int => 3,
            _ => return None,
        };
        Some(&inputs[..count])
    }
}
