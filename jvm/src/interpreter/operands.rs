//! The operand stack at translation time.
//!
//! Pushing a local or a number emits nothing: the op that consumes it reads it where it is. Whatever is still pending
//! moves to its own slot before its source changes, before a call takes it, and at the end of a block.

use exuvia::bytecode::Shuffle;
use exuvia::host::Kind;

use super::ops::{Op, Slot, Unary};

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    In(Slot),
    Number(u64),
    /// The second half of a `long` or `double`.
    Unused,
}

pub struct OperandStack {
    entries: Vec<Operand>,
    /// The slot of the bottom entry.
    first: Slot,
}

impl OperandStack {
    pub fn new(first: Slot, depth: usize) -> OperandStack {
        OperandStack { entries: (first..).take(depth).map(Operand::In).collect(), first }
    }

    pub fn depth(&self) -> usize {
        self.entries.len()
    }

    pub fn own_slot(&self, depth: usize) -> Slot {
        self.first + depth as Slot
    }

    pub fn push(&mut self, kind: Kind, operand: Operand) {
        self.entries.extend(&[operand, Operand::Unused][..kind.slots()]);
    }

    pub fn top(&self, kind: Kind) -> Operand {
        self.entries[self.depth() - kind.slots()]
    }

    pub fn truncate(&mut self, depth: usize) {
        self.entries.truncate(depth);
    }

    /// Pops the top value if it is a number.
    pub fn pop_number(&mut self, kind: Kind) -> Option<u64> {
        let Operand::Number(bits) = self.top(kind) else { return None };
        self.truncate(self.depth() - kind.slots());
        Some(bits)
    }

    pub fn reads(&self, slot: Slot) -> bool {
        self.entries.contains(&Operand::In(slot))
    }

    /// The own slot and the home of each entry that is elsewhere.
    pub fn aliases(&self) -> impl Iterator<Item = (Slot, Slot)> {
        (self.first..).zip(&self.entries).filter_map(|(own, entry)| match *entry {
            Operand::In(home) if home != own => Some((own, home)),
            _ => None,
        })
    }

    /// A slot that holds the entry at `depth`.
    pub fn slot(&mut self, depth: usize, ops: &mut Vec<Op>) -> Slot {
        if let Operand::In(slot) = self.entries[depth] {
            return slot;
        }
        self.settle(depth..depth + 1, ops);
        self.own_slot(depth)
    }

    /// Prepares for a change to a local.
    pub fn settle_readers(&mut self, local: Slot, below: usize, ops: &mut Vec<Op>) {
        for depth in 0..below {
            if self.entries[depth] == Operand::In(local) {
                self.settle(depth..depth + 1, ops);
            }
        }
    }

    /// Moves entries to their own slots.
    pub fn settle(&mut self, depths: std::ops::Range<usize>, ops: &mut Vec<Op>) {
        let start = ops.len();
        for depth in depths {
            let to = self.own_slot(depth);
            match (std::mem::replace(&mut self.entries[depth], Operand::In(to)), &mut ops[start..]) {
                (Operand::Unused, _) => self.entries[depth] = Operand::Unused,
                (Operand::Number(bits), _) => ops.push(Op::Constant { to, bits }),
                (Operand::In(from), _) if from == to => {}
                (Operand::In(from), &mut [.., ref mut last @ Op::Move(first)]) => {
                    *last = Op::MoveTwo(first, Unary { to, from });
                }
                (Operand::In(from), _) => ops.push(Op::Move(Unary { to, from })),
            }
        }
    }

    /// Whether a shuffle leaves every alias above the entry that it names, and so needs no op.
    pub fn is_free(shuffle: Shuffle) -> bool {
        matches!(shuffle, Shuffle::Pop(_) | Shuffle::Duplicate { under: 0, .. })
    }

    /// Unless the shuffle is free, the stack must be settled.
    pub fn shuffle(&mut self, shuffle: Shuffle, ops: &mut Vec<Op>) {
        let (top, bottom) = (self.own_slot(self.depth()), self.own_slot(self.depth() - shuffle.depth()));
        let mut copy = |to, from| ops.push(Op::Move(Unary { to, from }));
        match shuffle {
            _ if Self::is_free(shuffle) => return shuffle.apply(&mut self.entries),
            Shuffle::Duplicate { count, .. } => {
                (bottom..top).rev().for_each(|slot| copy(slot + Slot::from(count), slot));
                (0..count.into()).for_each(|index| copy(bottom + index, top + index));
            }
            // Every frame has a spare slot above its stack.
            _ => [(top, bottom), (bottom, bottom + 1), (bottom + 1, top)]
                .into_iter()
                .for_each(|(to, from)| copy(to, from)),
        }
        shuffle.apply(&mut self.entries);
        *self = OperandStack::new(self.first, self.depth());
    }
}
