//! Checks what every phase may rely on:
//!
//! - edges agree at both ends, none is critical, and the recorded dominators are right;
//! - each input is defined before its use, and each phi has one input of its kind for each predecessor;
//! - each operation may stand at the graph's level, and has operands and a stamp of the right kinds;
//! - a larval value is only stored to, and an initialized one never; virtual objects appear only in states;
//! - whatever can deoptimize has a checkpoint that no effect has passed;
//! - parameters and results are taken before another call can overwrite them.

use cranelift_entity::SecondaryMap;

use super::{BlockId, Graph, Level, Schedule};
use crate::Bailout;
use crate::host::{ClassKind, Host};
use crate::nodes::{Location, NodeId, Op, Placement};

/// Walks over states and tuples recurse, so their nesting is bounded.
const MAX_NESTING: u32 = 256;

/// What is wrong with a graph.
#[derive(Debug)]
pub struct Flaw {
    pub node: Option<NodeId>,
    pub message: String,
}

impl Flaw {
    pub fn of(graph: &Graph, node: NodeId, fault: &str) -> Self {
        let name = graph.nodes.get(node).map_or("the entry".into(), |node| format!("`{}`", node.op.keyword()));
        Flaw { node: Some(node), message: format!("{name} {fault}") }
    }
}

impl From<Bailout> for Flaw {
    fn from(bailout: Bailout) -> Self {
        Flaw { node: None, message: bailout.to_string() }
    }
}

/// Gives the first flaw that it finds.
pub fn verify(graph: &Graph, host: &dyn Host) -> Result<(), Flaw> {
    let schedule = Schedule::early(graph)?;
    let (defined, nesting, ends) = Default::default();
    let mut verifier = Verifier { graph, host, schedule: &schedule, defined, nesting, ends };
    for &block in &schedule.cfg.blocks {
        verifier.edges(block).map_err(|fault| Flaw { node: None, message: format!("{block} {fault}") })?;
        verifier.nodes(block)?;
    }
    schedule.cfg.blocks.iter().try_for_each(|&block| verifier.phis(block))
}

/// What reaches a point on all paths.
#[derive(Clone, Copy, Default)]
struct Point {
    checkpoint: Option<NodeId>,
    /// The latest call, or the entry's `Begin`.
    call: Option<NodeId>,
}

struct Verifier<'a> {
    graph: &'a Graph,
    host: &'a dyn Host,
    schedule: &'a Schedule,
    defined: SecondaryMap<NodeId, bool>,
    nesting: SecondaryMap<NodeId, u32>,
    ends: SecondaryMap<BlockId, Point>,
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

impl<'a> Verifier<'a> {
    fn blame(&self, node: NodeId) -> impl Fn(&str) -> Flaw + use<'a> {
        let graph = self.graph;
        move |fault| Flaw::of(graph, node, fault)
    }

    fn edges(&self, id: BlockId) -> Result<(), &'static str> {
        let (graph, block) = (self.graph, &self.graph[id]);
        let last = graph[*block.nodes.last().ok_or("is empty")?].op;
        let successors = match last {
            Op::Branch => 2,
            Op::Switch(_) => block.successors.len().max(1),
            _ => usize::from(last.placement() != Placement::Terminator),
        };
        require(block.successors.len() == successors, "has the wrong number of successors")?;
        for next in block.successors.iter().map(|successor| &graph[successor.block]) {
            require(next.predecessors.contains(&id), "is unknown to a successor")?;
            require(successors == 1 || next.predecessors.len() == 1, "starts a critical edge")?;
        }
        let leads_here = |&from: &BlockId| graph[from].successors.iter().any(|successor| successor.block == id);
        require(block.predecessors.iter().all(leads_here), "is unknown to a predecessor")?;
        let dominator = block.predecessors.iter().copied().reduce(|a, b| graph.dominators.common(a, b));
        require(dominator.unwrap_or(BlockId::ENTRY) == graph.dominators.parent(id), "has the wrong dominator")
    }

    fn nodes(&mut self, block: BlockId) -> Result<(), Flaw> {
        let agreed = |field: fn(Point) -> Option<NodeId>| {
            let mut incoming = self.graph[block].predecessors.iter().map(|&from| field(self.ends[from]));
            incoming.next().flatten().filter(|&first| incoming.all(|other| other == Some(first)))
        };
        let entry = (block == BlockId::ENTRY).then(|| self.graph[block].nodes[0]);
        let mut point =
            Point { checkpoint: agreed(|point| point.checkpoint), call: agreed(|point| point.call).or(entry) };
        self.schedule.phis[block].iter().for_each(|&phi| self.defined[phi] = true);
        for &id in &self.schedule.nodes[block] {
            let node = &self.graph[id];
            if node.op.is_state() || node.op.is_tuple() {
                self.nesting[id] = 1 + node.inputs.iter().map(|&input| self.nesting[input]).max().unwrap_or(0);
            }
            self.node(id, block, point).map_err(self.blame(id))?;
            self.defined[id] = true;
            match node.op {
                Op::Checkpoint => point.checkpoint = Some(id),
                Op::Invoke(..) | Op::Call(_) => point = Point { checkpoint: None, call: Some(id) },
                op if op.placement() == Placement::Effect => point.checkpoint = None,
                _ => {}
            }
        }
        self.ends[block] = point;
        Ok(())
    }

    fn is_available(&self, value: NodeId, block: BlockId) -> bool {
        self.defined[value] && self.graph.dominators.dominates(self.schedule.block_of[value], block)
    }

    fn node(&self, id: NodeId, block: BlockId, point: Point) -> Result<(), &'static str> {
        let (graph, host, node) = (self.graph, self.host, &self.graph[id]);
        require(node.inputs.iter().all(|&input| self.is_available(input, block)), "uses a value before it is defined")?;
        require(graph.level.admits(node.op), "cannot stand in a graph at this stage")?;
        require(graph.operands_fit(host, node.op, node.operands()), "has an operand of the wrong kind")?;
        let natural = graph.natural_stamp(host, node.op, node.operands());
        require(natural.is_none_or(|natural| natural.kind() == node.stamp.kind()), "has a stamp of the wrong kind")?;
        require(self.nesting[id] <= MAX_NESTING, "nests too deeply")?;

        let is_larval = |&input: &NodeId| graph[input].stamp.object().is_some_and(|object| object.larval);
        let is_virtual = |&input: &NodeId| matches!(graph[input].op, Op::Virtual(_));
        let describes = node.op.is_state() || node.op.is_tuple();
        require(describes || !node.inputs.iter().any(is_virtual), "uses a virtual object")?;
        let has_tuple = node.inputs.iter().any(|&input| graph[input].op.is_tuple());
        require(describes || graph.level < Level::Words || !has_tuple, "uses a value that has no pointer")?;
        let is_built = graph.level == Level::Objects;
        match node.op {
            Op::Scalarize(_) => require(!is_larval(&node.inputs[0]), "scalarizes a larval object"),
            Op::Store(access) | Op::Initialize(access) if is_built => {
                let is_of_value = matches!(access.location, Location::Field(field) if matches!(host.class(field.holder).kind, ClassKind::Value));
                require(!is_larval(&node.inputs[0]), "uses a larval value")?;
                require(!is_of_value || is_larval(&node.inputs[1]), "stores to an initialized value")
            }
            Op::Return | Op::Throw | Op::Substitutable | Op::IdentityHash | Op::Assemble(_) if is_built => {
                require(!node.inputs.iter().any(is_larval), "uses a larval value")
            }
            // Escape analysis merges references only at phis.
            Op::Select if is_built => {
                require(node.stamp.object().is_none(), "chooses between references, which needs a branch")
            }
            Op::Guard(..) | Op::Deoptimize(_) | Op::New(_) | Op::NewArray(_) => {
                require(point.checkpoint.is_some(), "has no checkpoint")
            }
            Op::Parameter(_) | Op::Argument(_) => {
                require(point.call == Some(graph[BlockId::ENTRY].nodes[0]), "comes after a call or in a loop")
            }
            Op::Returned | Op::ResultWord(_) if !matches!(graph[node.inputs[0]].op, Op::Foreign(_)) => {
                require(point.call == Some(node.inputs[0]), "comes after another call or in a loop")
            }
            _ => Ok(()),
        }
    }

    fn phis(&self, block: BlockId) -> Result<(), Flaw> {
        let predecessors = &self.graph[block].predecessors;
        self.schedule.phis[block].iter().try_for_each(|&id| {
            let phi = &self.graph[id];
            let check = |(&input, &from): (&NodeId, &BlockId)| {
                require(self.is_available(input, from), "uses a value before it is defined")?;
                require(!matches!(self.graph[input].op, Op::Virtual(_)), "uses a virtual object")?;
                require(self.graph[input].stamp.kind() == phi.stamp.kind(), "has an input of another kind")
            };
            require(phi.inputs.len() == predecessors.len(), "has the wrong number of inputs")
                .and_then(|()| phi.inputs.iter().zip(predecessors).try_for_each(check))
                .map_err(self.blame(id))
        })
    }
}
