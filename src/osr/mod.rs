//! Entry in the middle of a loop.
//!
//! The live slots of the interpreter's frame become the parameters of a graph, and its locks follow them. Bytecode
//! does not say what class a slot has, so the entry guards that each still has the class that it had when the loop
//! grew hot. A value can then be scalarized once, above the loop. A larval object is one parameter for all its
//! aliases; it keeps its identity, takes its stores, and is scalarized only below its `Initialized`.

use crate::builder::Builder;
use crate::bytecode::{Origin, SlotType};
use crate::host::{BytecodeHost, ClassId, Frame, Kind, Link, MethodId, Position, Ref};
use crate::nodes::{NodeId, ObjectStamp, Op, Reason, Speculation, Stamp, TypeTest};
use crate::speculation::FailureLog;

/// The loop that a task enters.
#[derive(Clone, Debug)]
pub struct LoopEntry {
    /// The offset of the loop header.
    pub bci: u32,
    /// The locals and then the stack.
    slots: Vec<SlotType>,
    parameters: Vec<Parameter>,
    locks: usize,
}

#[derive(Clone, Copy, Debug)]
struct Parameter {
    slot: usize,
    /// The class of the object that the slot held.
    class: Option<ClassId>,
}

/// The values of a frame at the entry.
pub struct EntryValues {
    pub slots: Vec<NodeId>,
    pub locks: Vec<NodeId>,
}

impl LoopEntry {
    pub(crate) fn observe(host: &dyn BytecodeHost, frame: &Frame, class_of: impl Fn(Ref) -> Option<ClassId>) -> Self {
        // A method that fails the analysis gets no parameters here, and its compilation gives the reason.
        let types = host.flow(frame.method).map(|flow| flow.slot_types(frame.bci));
        let slots = types.map_or(Vec::new(), |types| [types.locals, types.stack].concat());
        let parameters = slots.iter().zip(frame.locals.iter().chain(&frame.stack)).enumerate();
        let parameters = parameters.filter_map(|(slot, (ty, &bits))| match ty {
            SlotType::Dead => None,
            SlotType::Larval(_) if slots[..slot].contains(ty) => None,
            SlotType::Value(Kind::Reference) => Some(Parameter { slot, class: class_of(bits as Ref) }),
            _ => Some(Parameter { slot, class: None }),
        });
        LoopEntry { bci: frame.bci, parameters: parameters.collect(), slots, locks: frame.locks.len() }
    }

    /// The kinds of the graph's parameters.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = Kind> {
        let slots = self.parameters.iter().map(|parameter| match self.slots[parameter.slot] {
            SlotType::Value(kind) => kind,
            _ => Kind::Reference,
        });
        slots.chain(std::iter::repeat_n(Kind::Reference, self.locks))
    }

    /// What a frame passes for them.
    pub(crate) fn arguments(&self, frame: &Frame) -> impl Iterator<Item = u64> {
        let slot = |index: usize| *frame.locals.get(index).unwrap_or_else(|| &frame.stack[index - frame.locals.len()]);
        self.parameters
            .iter()
            .map(move |parameter| slot(parameter.slot))
            .chain(frame.locks.iter().map(|&lock| lock as u64))
    }

    pub(crate) fn build_parameters(
        &self,
        host: &dyn BytecodeHost,
        builder: &mut Builder,
        method: MethodId,
    ) -> EntryValues {
        let mut slots = vec![builder.dead(); self.slots.len()];
        let mut locks = Vec::new();
        for (index, kind) in self.kinds().enumerate() {
            let slot = self.parameters.get(index).map(|parameter| parameter.slot);
            let stamp = match slot.map(|slot| self.slots[slot]) {
                Some(SlotType::Larval(origin)) => Stamp::Object(larval_stamp(host, method, origin)),
                Some(_) => Stamp::any(kind),
                None => Stamp::Object(ObjectStamp::ANY.non_null()),
            };
            let value = builder.fixed(Op::Parameter(index as u16), &[], stamp);
            match slot.map(|slot| (slot, self.slots[slot])) {
                Some((_, ty @ SlotType::Larval(_))) => {
                    slots
                        .iter_mut()
                        .zip(&self.slots)
                        .filter(|&(_, &other)| other == ty)
                        .for_each(|(alias, _)| *alias = value);
                }
                Some((slot, _)) => slots[slot] = value,
                None => locks.push(value),
            }
        }
        EntryValues { slots, locks }
    }

    /// Guards the class of each initialized reference. The builder has a checkpoint at the loop header.
    pub(crate) fn guard_classes(&self, builder: &mut Builder, log: &FailureLog, method: MethodId, slots: &[NodeId]) {
        let position = Position { method, bci: self.bci };
        for &Parameter { slot, class } in &self.parameters {
            let reason = class.map_or(Reason::EntryNotNull(slot as u16), |_| Reason::EntryClass(slot as u16));
            let guess = Speculation::new(position, reason);
            if self.slots[slot] == SlotType::Value(Kind::Reference) && log.allows(guess) {
                let is_as_seen = match class {
                    Some(class) => builder.type_test(slots[slot], TypeTest::exactly(class).or_null()),
                    None => builder.is_null(slots[slot]),
                };
                builder.guard(is_as_seen, true, guess);
            }
        }
    }
}

fn larval_stamp(host: &dyn BytecodeHost, method: MethodId, origin: Origin) -> ObjectStamp {
    match origin {
        Origin::Receiver => {
            let class = host.method(method).holder;
            ObjectStamp::of(host, class).uninitialized(host, class)
        }
        Origin::New(bci) => match host.link(Position { method, bci }) {
            Some(Link::Class(class)) => ObjectStamp::exactly(host, class).uninitialized(host, class),
            _ => ObjectStamp { larval: true, ..ObjectStamp::ANY.non_null() },
        },
    }
}
