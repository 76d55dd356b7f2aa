//! The interpreter's frame, with nodes for values.

use fixedbitset::FixedBitSet;

use crate::builder::Builder;
use crate::bytecode::Code;
use crate::host::{Kind, Position};
use crate::nodes::{FrameShape, NodeId, Op, Resume, Stamp};

/// The bytecode analysis has checked the depth and the kinds of the slots.
#[derive(Clone)]
pub struct Frame {
    pub locals: Vec<NodeId>,
    pub stack: Vec<NodeId>,
    pub locks: Vec<NodeId>,
    /// What a slot without a value holds.
    dead: NodeId,
}

impl Frame {
    pub fn new(dead: NodeId, code: &Code) -> Self {
        Frame { locals: vec![dead; code.max_locals.into()], stack: Vec::new(), locks: Vec::new(), dead }
    }

    pub fn push(&mut self, kind: Kind, value: NodeId) {
        self.stack.extend(&[value, self.dead][..kind.slots()]);
    }

    pub fn pop(&mut self, kind: Kind) -> NodeId {
        let bottom = self.stack.len() - kind.slots();
        let value = self.stack[bottom];
        self.stack.truncate(bottom);
        value
    }

    pub fn store(&mut self, local: usize, kind: Kind, value: NodeId) {
        self.locals[local..local + kind.slots()].copy_from_slice(&[value, self.dead][..kind.slots()]);
    }

    pub fn slots(&self) -> impl Iterator<Item = NodeId> {
        self.locals.iter().chain(&self.stack).chain(&self.locks).copied()
    }

    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut NodeId> {
        self.locals.iter_mut().chain(&mut self.stack).chain(&mut self.locks)
    }

    pub fn slot(&self, index: usize) -> NodeId {
        self.slots().nth(index).expect("a slot")
    }

    pub fn forget_all_but(&mut self, live: &FixedBitSet) {
        self.locals.iter_mut().enumerate().filter(|&(index, _)| !live[index]).for_each(|(_, local)| *local = self.dead);
    }

    pub fn state(
        &self,
        builder: &mut Builder,
        position: Position,
        resume: Resume,
        live: &FixedBitSet,
        caller: Option<NodeId>,
    ) -> NodeId {
        let locals = self.locals.iter().enumerate().map(|(index, &local)| if live[index] { local } else { self.dead });
        let inputs: Vec<_> = locals.chain(self.slots().skip(self.locals.len())).chain(caller).collect();
        let [locals, stack, locks] = [&self.locals, &self.stack, &self.locks].map(|slots| slots.len() as u16);
        builder.floating(Op::Frame(FrameShape { position, resume, locals, stack, locks }), &inputs, Stamp::Void)
    }
}
