//! Calls, and the frames that they show.

use super::{Builder, Edge, RARELY};
use crate::graph::{Inputs, frames};
use crate::nodes::{FrameShape, NodeId, ObjectStamp, OnThrow, Op, Resume, Routine, Stamp, Target};

impl Builder<'_> {
    /// Makes a call and goes on where it has returned. Gives its result unless the stamp is void, and if the graph
    /// catches its exception, that with the path that has it.
    pub fn invoke(
        &mut self,
        target: Target,
        on_throw: OnThrow,
        state: NodeId,
        arguments: &[NodeId],
        result: Stamp,
    ) -> (Option<NodeId>, Option<(Edge, NodeId)>) {
        let inputs: Inputs = [state].iter().chain(arguments).copied().collect();
        let (invoke, mut thrown) = (self.emit(Op::Invoke(target, on_throw), &inputs), None);
        if on_throw == OnThrow::Catch {
            let always_throws = matches!(target, Target::Routine(Routine::Raise(_)));
            let threw = if always_throws { self.int(1) } else { self.fixed(Op::Status, &[invoke], Stamp::BOOLEAN) };
            let (throws, returns) = self.branch(threw, RARELY);
            self.resume(throws);
            let exception = self.fixed(Op::Catch, &[], Stamp::Object(ObjectStamp::ANY.non_null()));
            thrown = self.suspend().map(|edge| (edge, exception));
            self.resume(returns);
        }
        ((result != Stamp::Void).then(|| self.fixed(Op::Returned, &[invoke], result)), thrown)
    }

    /// The frames of a state during a call, without their slots. That is all that a stack trace needs.
    pub fn without_slots(&mut self, state: NodeId) -> NodeId {
        let shapes: Vec<_> = frames(&self.graph, state).map(|(shape, _)| shape).collect();
        let innermost = shapes.into_iter().rev().fold(None, |caller: Option<NodeId>, shape| {
            let shape = FrameShape { resume: Resume::AfterCall, locals: 0, stack: 0, locks: 0, ..shape };
            Some(self.floating(Op::Frame(shape), caller.as_slice(), Stamp::Void))
        });
        innermost.expect("a frame")
    }
}
