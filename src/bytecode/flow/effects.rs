//! What each instruction does to the kinds in a frame.

use super::{CallKinds, Descriptors, Origin, SlotType, SlotTypes, Step};
use crate::bytecode::{Arithmetic, ElementKind, Instruction, Invoke, Operands};
use crate::vocabulary::{Constant, Kind};

type Checked<T = ()> = Result<T, &'static str>;

/// What the constant pool says about an instruction.
#[derive(Debug)]
pub(super) enum Operand {
    None,
    Kind(Kind),
    Call(CallKinds),
}

impl Operand {
    /// `None` if the instruction names the wrong sort of entry.
    pub(super) fn of(instruction: &Instruction, pool: &dyn Descriptors) -> Option<Operand> {
        use Instruction::*;
        match *instruction {
            LoadConstant(index) => pool.constant(index).map(Operand::Kind),
            GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => {
                pool.field(index).map(Operand::Kind)
            }
            Invoke(_, index) => pool.call(index).map(Operand::Call),
            _ => Some(Operand::None),
        }
    }

    fn kind(&self) -> Kind {
        let Operand::Kind(kind) = self else { unreachable!("the instruction names a constant or a field") };
        *kind
    }
}

/// Merges a predecessor's slots into a block's entry, and says whether that changed.
pub(super) fn merge(entry: &mut Option<SlotTypes>, locals: &[SlotType], stack: &[SlotType]) -> Checked<bool> {
    let Some(entry) = entry else {
        *entry = Some(SlotTypes { locals: locals.to_vec(), stack: stack.to_vec() });
        return Ok(true);
    };
    if entry.stack.len() != stack.len() {
        return Err("operand stacks of different depths meet");
    }
    let mut changed = false;
    for (slot, incoming) in entry.locals.iter_mut().zip(locals).chain(entry.stack.iter_mut().zip(stack)) {
        if slot != incoming && *slot != SlotType::Dead {
            *slot = SlotType::Dead;
            changed = true;
        }
    }
    Ok(changed)
}

impl SlotType {
    fn kind(self) -> Option<Kind> {
        match self {
            SlotType::Dead => None,
            SlotType::Value(kind) => Some(kind),
            SlotType::Larval(_) => Some(Kind::Reference),
        }
    }
}

impl ElementKind {
    /// The kind of an element on the operand stack.
    pub fn kind(self) -> Kind {
        match self {
            ElementKind::Primitive(primitive) => primitive.kind(),
            ElementKind::Reference => Kind::Reference,
        }
    }
}

impl SlotTypes {
    pub(super) fn execute(&mut self, step: &Step) -> Checked {
        use Kind::{Int, Reference};
        match step.instruction {
            Instruction::Nop | Instruction::Goto(_) => Ok(()),
            Instruction::Push(constant) => self.apply(&[], Some(kind_of(constant))),
            Instruction::LoadConstant(_) | Instruction::GetStatic(_) => self.apply(&[], Some(step.operand.kind())),
            Instruction::Load(kind, local) => self.local(kind, local).map(|slot| self.push(slot)),
            Instruction::Store(kind, local) => self.store(kind, local.into()),
            Instruction::Increment(local, _) => self.local(Int, local).map(drop),
            Instruction::LoadElement(element) => self.apply(&[Reference, Int], Some(element.kind())),
            Instruction::StoreElement(element) => self.apply(&[Reference, Int, element.kind()], None),
            Instruction::Shuffle(shuffle) if shuffle.depth() > self.stack.len() => Err(UNDERFLOW),
            Instruction::Shuffle(shuffle) => {
                shuffle.apply(&mut self.stack);
                Ok(())
            }
            Instruction::Arithmetic(kind, Arithmetic::Shl | Arithmetic::Shr | Arithmetic::Ushr) => {
                self.apply(&[kind, Int], Some(kind))
            }
            Instruction::Arithmetic(kind, _) => self.apply(&[kind, kind], Some(kind)),
            Instruction::Negate(kind) => self.apply(&[kind], Some(kind)),
            Instruction::Convert(from, to) => self.apply(&[from], Some(to.kind())),
            Instruction::Compare(kind, _) => self.apply(&[kind, kind], Some(Int)),
            Instruction::If(Operands::IntAndZero, ..) | Instruction::Switch { .. } => self.apply(&[Int], None),
            Instruction::If(Operands::Ints, ..) => self.apply(&[Int, Int], None),
            Instruction::If(Operands::References, ..) => self.apply(&[Reference, Reference], None),
            Instruction::If(Operands::ReferenceAndNull, ..)
            | Instruction::Throw
            | Instruction::MonitorEnter
            | Instruction::MonitorExit => self.apply(&[Reference], None),
            Instruction::Return(kind) => self.apply(kind.as_slice(), None),
            Instruction::PutStatic(_) => self.apply(&[step.operand.kind()], None),
            Instruction::GetField(_) => self.apply(&[Reference], Some(step.operand.kind())),
            Instruction::PutField(_) => self.apply(&[Reference, step.operand.kind()], None),
            Instruction::Invoke(invoke, _) => {
                let Operand::Call(call) = &step.operand else { unreachable!("the instruction names a call") };
                self.call(invoke, call)
            }
            Instruction::New(_) => {
                self.push(SlotType::Larval(Origin::New(step.bci)));
                Ok(())
            }
            Instruction::NewPrimitiveArray(_) | Instruction::NewArray(_) => self.apply(&[Int], Some(Reference)),
            Instruction::NewMultiArray(_, lengths) => self.apply(&vec![Int; lengths.into()], Some(Reference)),
            Instruction::ArrayLength | Instruction::InstanceOf(_) => self.apply(&[Reference], Some(Int)),
            Instruction::CheckCast(_) => self.apply(&[Reference], Some(Reference)),
        }
    }

    fn call(&mut self, invoke: Invoke, call: &CallKinds) -> Checked {
        self.apply(&call.parameters, None)?;
        if !matches!(invoke, Invoke::Static | Invoke::Dynamic) {
            let receiver = self.pop(Kind::Reference)?;
            match (receiver, call.is_constructor) {
                (SlotType::Larval(_), true) => {
                    let aliases = self.locals.iter_mut().chain(&mut self.stack).filter(|slot| **slot == receiver);
                    aliases.for_each(|alias| *alias = SlotType::Value(Kind::Reference));
                }
                (SlotType::Larval(_), false) => return Err("call on an uninitialized object"),
                (_, true) => return Err("constructor call on an initialized object"),
                (_, false) => {}
            }
        }
        self.apply(&[], call.result)
    }

    fn apply(&mut self, operands: &[Kind], result: Option<Kind>) -> Checked {
        operands.iter().rev().try_for_each(|&kind| self.pop(kind).map(drop))?;
        result.into_iter().for_each(|kind| self.push(SlotType::Value(kind)));
        Ok(())
    }

    fn push(&mut self, slot: SlotType) {
        self.stack.push(slot);
        if slot.kind().is_some_and(|kind| kind.slots() == 2) {
            self.stack.push(SlotType::Dead);
        }
    }

    fn pop(&mut self, kind: Kind) -> Checked<SlotType> {
        let depth = self.stack.len().checked_sub(kind.slots()).ok_or(UNDERFLOW)?;
        let slot = self.stack[depth];
        self.stack.truncate(depth);
        if slot.kind() == Some(kind) { Ok(slot) } else { Err("operand of the wrong kind") }
    }

    fn local(&self, kind: Kind, local: u16) -> Checked<SlotType> {
        let slot = *self.locals.get(usize::from(local)).ok_or(NO_SUCH_LOCAL)?;
        if slot.kind() == Some(kind) { Ok(slot) } else { Err("local of the wrong kind") }
    }

    fn store(&mut self, kind: Kind, local: usize) -> Checked {
        let value = self.pop(kind)?;
        self.locals.get_mut(local..local + kind.slots()).ok_or(NO_SUCH_LOCAL)?.fill(SlotType::Dead);
        self.locals[local] = value;
        if local > 0 && self.locals[local - 1].kind().is_some_and(|kind| kind.slots() == 2) {
            self.locals[local - 1] = SlotType::Dead;
        }
        Ok(())
    }
}

const UNDERFLOW: &str = "operand stack underflow";
const NO_SUCH_LOCAL: &str = "no such local";

fn kind_of(constant: Constant) -> Kind {
    match constant {
        Constant::Int(_) => Kind::Int,
        Constant::Long(_) => Kind::Long,
        Constant::Float(_) => Kind::Float,
        Constant::Double(_) => Kind::Double,
        Constant::Null | Constant::Object(..) => Kind::Reference,
    }
}
