//! What each instruction does.

use super::{Completion, Method};
use crate::Bailout;
use crate::bytecode::{Arithmetic, Instruction};
use crate::host::{Kind, Link, Type};
use crate::nodes::{Binary, Division, FaultKind, Order, Resume, Unary};

impl Method<'_, '_> {
    /// Parses an instruction that is followed by the one at `next`.
    pub(super) fn execute(&mut self, instruction: &Instruction, next: u32) -> Result<(), Bailout> {
        match *instruction {
            Instruction::Nop => {}
            Instruction::Push(constant) => self.frame.push(constant.kind(), self.builder.constant(constant)),
            Instruction::LoadConstant(_) => match self.link() {
                Some(Link::Constant(constant)) => self.frame.push(constant.kind(), self.builder.constant(constant)),
                _ => self.unresolved(),
            },
            Instruction::Load(kind, local) => self.frame.push(kind, self.frame.locals[usize::from(local)]),
            Instruction::Store(kind, local) => {
                let value = self.frame.pop(kind);
                self.frame.store(local.into(), kind, value);
            }
            Instruction::Increment(local, amount) => {
                let local = &mut self.frame.locals[usize::from(local)];
                *local = self.builder.with(Binary::Add, *local, amount.into());
            }
            Instruction::Shuffle(shuffle) => shuffle.apply(&mut self.frame.stack),
            Instruction::Arithmetic(kind, op) => self.arithmetic(kind, op),
            Instruction::Negate(kind) => self.unary(kind, Unary::Negate),
            Instruction::Convert(kind, to) => self.unary(kind, Unary::Convert(to)),
            Instruction::Compare(kind, for_nan) => {
                let order = [Order::NanLow, Order::Signed, Order::NanHigh][(for_nan + 1) as usize];
                self.binary(kind, Binary::Order(order));
            }
            Instruction::If(operands, comparison, target) => self.branch(operands, comparison, target),
            Instruction::Goto(target) => self.jump(target),
            Instruction::Switch { ref cases, default } => self.switch(cases, default),
            Instruction::Return(kind) => self.finish(kind),
            Instruction::GetStatic(_) => self.get_static(),
            Instruction::PutStatic(_) => self.put_static(),
            Instruction::GetField(_) => self.get_field(),
            Instruction::PutField(_) => self.put_field(),
            Instruction::Invoke(..) => self.invoke(next)?,
            Instruction::New(_) => self.new_instance(),
            Instruction::NewPrimitiveArray(_) | Instruction::NewArray(_) => self.new_array(),
            Instruction::NewMultiArray(_, dimensions) => self.new_multi_array(dimensions),
            Instruction::ArrayLength => {
                let array = self.pop_object();
                self.frame.push(Kind::Int, self.builder.array_length(array));
            }
            Instruction::LoadElement(element) => self.load_element(element),
            Instruction::StoreElement(element) => self.store_element(element),
            Instruction::Throw => {
                let exception = self.pop_object();
                self.throw(exception);
            }
            Instruction::CheckCast(_) => self.check_cast(),
            Instruction::InstanceOf(_) => self.instance_of(),
            Instruction::MonitorEnter => self.monitor_enter(),
            Instruction::MonitorExit => self.monitor_exit()?,
        }
        Ok(())
    }

    fn unary(&mut self, kind: Kind, op: Unary) {
        let x = self.frame.pop(kind);
        let result = self.builder.unary(op, x);
        self.push(result);
    }

    fn binary(&mut self, kind: Kind, op: Binary) {
        let y = self.frame.pop(if op.is_shift() { Kind::Int } else { kind });
        let x = self.frame.pop(kind);
        let result = self.builder.binary(op, x, y);
        self.push(result);
    }

    fn arithmetic(&mut self, kind: Kind, op: Arithmetic) {
        let op = match op {
            Arithmetic::Div if !kind.is_floating() => return self.divide(kind, Division::Quotient),
            Arithmetic::Rem if !kind.is_floating() => return self.divide(kind, Division::Remainder),
            Arithmetic::Add => Binary::Add,
            Arithmetic::Sub => Binary::Sub,
            Arithmetic::Mul => Binary::Mul,
            Arithmetic::Div => Binary::Div,
            Arithmetic::Rem => Binary::Rem,
            Arithmetic::Shl => Binary::Shl,
            Arithmetic::Shr => Binary::Shr,
            Arithmetic::Ushr => Binary::Ushr,
            Arithmetic::And => Binary::And,
            Arithmetic::Or => Binary::Or,
            Arithmetic::Xor => Binary::Xor,
        };
        self.binary(kind, op);
    }

    fn divide(&mut self, kind: Kind, op: Division) {
        let (y, x) = (self.frame.pop(kind), self.frame.pop(kind));
        let is_zero = self.builder.equals(y, 0);
        self.check(is_zero, false, FaultKind::DivisionByZero, |_| None);
        self.frame.push(kind, self.builder.divide(op, x, y));
    }

    fn finish(&mut self, kind: Option<Kind>) {
        self.release_locks();
        self.checkpoint(self.bci, Resume::Execute);
        let mut value = kind.map(|kind| self.frame.pop(kind));
        if kind == Some(Kind::Int)
            && let Some(Type::Primitive(declared)) = self.host.signature(self.id).result
        {
            value = value.map(|value| self.builder.convert(value, declared));
        }
        self.note_exit();
        let frequency = self.frequency;
        self.exits.returns.extend(self.builder.suspend().map(|edge| Completion { edge, value, frequency }));
    }
}
