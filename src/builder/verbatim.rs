//! Building without folding, for graphs that must stay as they are written, and the frames of code that keeps none.

use super::{Builder, Edge};
use crate::graph::Inputs;
use crate::host::{MethodId, Position};
use crate::nodes::{FrameShape, NodeId, Op, Placement, Resume, Stamp};

impl Builder<'_> {
    /// Makes a node of any operation that ends in no fork. By default it is anchored here, and has its natural stamp.
    pub fn verbatim(&mut self, op: Op, operands: &[NodeId], anchor: Option<NodeId>, stamp: Option<Stamp>) -> NodeId {
        let stamp = stamp.or_else(|| self.graph.natural_stamp(self.host, op, operands)).expect("a stamp");
        if op.placement() == Placement::Floating {
            let anchor = op.is_anchored().then(|| anchor.unwrap_or(self.here()));
            return self.floating(op, &operands.iter().copied().chain(anchor).collect::<Inputs>(), stamp);
        }
        let (block, node) = (self.current, self.fixed(op, operands, stamp));
        match op {
            Op::Checkpoint => self.cursors[block].checkpoint = Some(node),
            Op::Guard(expected, _) => {
                self.cursors[block].anchor = node;
                self.learn(operands[0], expected);
            }
            _ => {}
        }
        node
    }

    /// Ends the current path in a switch with these cases, or else in a branch.
    pub fn fork_verbatim(&mut self, key: NodeId, cases: Option<Vec<(i32, usize)>>, probabilities: &[f32]) -> Vec<Edge> {
        let (from, op) =
            (self.current, cases.as_ref().map_or(Op::Branch, |_| Op::Switch(self.graph.cases.len() as u32)));
        self.graph.cases.extend(cases);
        self.emit(op, &[key]);
        let arms = probabilities.iter().enumerate().map(|(index, &probability)| {
            self.fork(from, probability);
            if op == Op::Branch {
                self.learn(key, index == 0);
            }
            self.suspend().expect("a new block")
        });
        arms.collect()
    }

    /// A frame with no slots, at the start of a method.
    pub fn blank_frame(&mut self, method: MethodId, resume: Resume) -> NodeId {
        let shape = FrameShape { position: Position { method, bci: 0 }, resume, locals: 0, stack: 0, locks: 0 };
        self.floating(Op::Frame(shape), &[], Stamp::Void)
    }

    /// Lets code that has no interpreter give up here, as it must when the heap is full.
    pub fn blank_checkpoint(&mut self, method: MethodId) {
        if self.needs_checkpoint() {
            let frame = self.blank_frame(method, Resume::Execute);
            self.checkpoint(frame);
        }
    }
}
