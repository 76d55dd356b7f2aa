//! Checks what every phase may rely on:
//!
//! - edges agree at both ends, none is critical, and the recorded dominators are right;
//! - each input is defined before its use, and each phi has one input of its kind for each predecessor;
//! - operands have the kinds that their operation takes;
//! - nothing scalarizes a larval object, and virtual objects appear only in states;
//! - whatever can deoptimize has a checkpoint that no effect has passed.

use cranelift_entity::SecondaryMap;

use super::{BlockId, Graph, Schedule};
use crate::host::Kind;
use crate::nodes::{NodeId, Op, Placement};

/// Gives the first fault that it finds.
pub fn verify(graph: &Graph) -> Result<(), String> {
    let schedule = Schedule::early(graph).map_err(|bailout| bailout.to_string())?;
    let mut verifier =
        Verifier { graph, schedule: &schedule, defined: SecondaryMap::new(), checkpoint: SecondaryMap::new() };
    for &block in &schedule.cfg.blocks {
        verifier.edges(block).map_err(|fault| format!("{block} {fault}"))?;
        verifier.nodes(block)?;
    }
    schedule.cfg.blocks.iter().try_for_each(|&block| verifier.phis(block))
}

struct Verifier<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    defined: SecondaryMap<NodeId, bool>,
    /// The checkpoint that reaches the end of each block.
    checkpoint: SecondaryMap<BlockId, Option<NodeId>>,
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

impl Verifier<'_> {
    fn blame(&self, node: NodeId) -> impl Fn(&str) -> String {
        let mnemonic = self.graph[node].op.mnemonic();
        move |fault| format!("{node} ({mnemonic}) {fault}")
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

    fn nodes(&mut self, block: BlockId) -> Result<(), String> {
        let mut incoming = self.graph[block].predecessors.iter().map(|&from| self.checkpoint[from]);
        let mut checkpoint = incoming.next().flatten().filter(|&first| incoming.all(|other| other == Some(first)));
        self.schedule.phis[block].iter().for_each(|&phi| self.defined[phi] = true);
        for &node in &self.schedule.nodes[block] {
            self.node(node, block, checkpoint.is_some()).map_err(self.blame(node))?;
            self.defined[node] = true;
            match self.graph[node].op {
                Op::Checkpoint => checkpoint = Some(node),
                op if op.placement() == Placement::Effect => checkpoint = None,
                _ => {}
            }
        }
        self.checkpoint[block] = checkpoint;
        Ok(())
    }

    fn is_available(&self, value: NodeId, block: BlockId) -> bool {
        self.defined[value] && self.graph.dominators.dominates(self.schedule.block_of[value], block)
    }

    fn node(&self, id: NodeId, block: BlockId, has_checkpoint: bool) -> Result<(), &'static str> {
        let (graph, node) = (self.graph, &self.graph[id]);
        require(node.inputs.iter().all(|&input| self.is_available(input, block)), "uses a value before it is defined")?;
        let kind = |index: usize| graph[node.inputs[index]].stamp.kind();
        let is_larval = |&input: &NodeId| graph[input].stamp.object().is_some_and(|object| object.larval);
        let is_virtual = |&input: &NodeId| matches!(graph[input].op, Op::Virtual(_));
        let describes = node.op.is_state() || node.op.is_tuple();
        require(describes || !node.inputs.iter().any(is_virtual), "uses a virtual object")?;
        let fits = match node.op {
            Op::Binary(op) if op.is_shift() => kind(1) == Some(Kind::Int),
            Op::Binary(_) | Op::Divide(_) | Op::Compare(_) => kind(0).is_some() && kind(0) == kind(1),
            Op::Select => kind(0) == Some(Kind::Int) && kind(1) == kind(2),
            Op::Guard(..) | Op::Branch | Op::Switch(_) | Op::NewArray(_) | Op::Assemble(_) => {
                kind(0) == Some(Kind::Int)
            }
            Op::Store(access) | Op::Initialize(access) => kind(0) == Some(access.storage.kind()),
            Op::IsNull | Op::ClassOf | Op::TypeTest(_) | Op::ArrayLength | Op::Scalarize(_) | Op::Lock | Op::Throw => {
                kind(0) == Some(Kind::Reference)
            }
            Op::Project(_) => matches!(graph[node.inputs[0]].op, Op::Scalarize(_)),
            _ => true,
        };
        require(fits, "has an operand of the wrong kind")?;
        match node.op {
            Op::Scalarize(_) => require(!is_larval(&node.inputs[0]), "scalarizes a larval object"),
            Op::Guard(..) | Op::Deoptimize(_) | Op::New(_) | Op::NewArray(_) => {
                require(has_checkpoint, "has no checkpoint")
            }
            _ => Ok(()),
        }
    }

    fn phis(&self, block: BlockId) -> Result<(), String> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builder::Builder;
    use crate::host::{ClassId, MethodId, Position};
    use crate::nodes::{Binary, ObjectStamp, Reason, Speculation, Stamp};
    use crate::testing::NoClasses;

    /// What the verifier says of a graph that returns what `build` gives.
    fn verdict(build: impl FnOnce(&mut Builder) -> NodeId) -> Result<(), String> {
        let mut builder = Builder::new(&NoClasses);
        let result = build(&mut builder);
        builder.emit(Op::Return, &[result]);
        verify(&builder.graph).map_err(|fault| fault.split_once(' ').unwrap().1.into())
    }

    fn parameter(builder: &mut Builder, stamp: Stamp) -> NodeId {
        builder.fixed(Op::Parameter(0), &[], stamp)
    }

    #[test]
    fn a_larval_object_is_scalarized_only_once_it_is_initialized() {
        let scalarizing = |initialize: bool| {
            verdict(|builder| {
                let larva = parameter(builder, Stamp::Object(ObjectStamp { larval: true, ..ObjectStamp::ANY }));
                let (object, anchor) = (
                    if initialize { builder.initialized(larva) } else { larva },
                    builder.graph[BlockId::ENTRY].nodes[0],
                );
                builder.floating(Op::Scalarize(ClassId(1)), &[object, anchor], Stamp::any(Kind::Reference))
            })
        };
        assert_eq!(scalarizing(true), Ok(()));
        assert_eq!(scalarizing(false), Err("(scalarize) scalarizes a larval object".into()));
    }

    #[test]
    fn a_guard_needs_a_checkpoint() {
        let fault = verdict(|builder| {
            let condition = parameter(builder, Stamp::BOOLEAN);
            builder.guard(
                condition,
                true,
                Speculation::new(Position { method: MethodId(0), bci: 0 }, Reason::Unreached),
            );
            condition
        });
        assert_eq!(fault, Err("(guard) has no checkpoint".into()));
    }

    #[test]
    fn a_value_of_one_arm_cannot_be_used_after_the_merge() {
        let fault = verdict(|builder| {
            let condition = parameter(builder, Stamp::BOOLEAN);
            let (holds, fails) = builder.branch(condition, 0.5);
            builder.resume(holds);
            let value = parameter(builder, Stamp::any(Kind::Int));
            builder.merge(&[holds.unwrap(), fails.unwrap()]);
            value
        });
        assert_eq!(fault, Err("(return) uses a value before it is defined".into()));
    }

    #[test]
    fn operands_must_have_one_kind() {
        let fault = verdict(|builder| {
            let operands = [Kind::Int, Kind::Long].map(|kind| parameter(builder, Stamp::any(kind)));
            builder.floating(Op::Binary(Binary::Add), &operands, Stamp::any(Kind::Int))
        });
        assert_eq!(fault, Err("(binary) has an operand of the wrong kind".into()));
    }
}
