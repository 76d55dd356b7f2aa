//! Bytecode to ops, a block at a time.

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;

use exuvia::bytecode::{Arithmetic, Comparison, Descriptors, ElementKind, Flow, Instruction, Invoke, Operands};
use exuvia::host::{Constant, Kind, Primitive};

use super::body::{Alias, Body, Point};
use super::operands::{Operand, OperandStack};
use super::ops::{ArrayCache, Binary, Condition, Element, Op, Slot, Unary, WithConstant};
use super::profile::{Branch, InlineCache, MethodProfile, Site};
use super::{Loop, Routine};
use crate::classes::MethodRef;
use crate::classfile::{Entry, number};
use crate::exceptions::{Exception, Java};
use crate::vm::Vm;

pub fn translate(vm: &Vm, routine: &Routine) -> Java<Body> {
    let method = routine.method;
    let flow = method.flow()?;
    if routine.frame_size >= Slot::MAX.into() {
        return Err(Exception::unsupported(&format!("frames of {} slots, as in {method}", routine.frame_size)));
    }
    let mut translator = Translator {
        vm,
        method,
        flow,
        profile: method.profile.get_or_init(|| Box::new(MethodProfile::new(flow))),
        ops: Vec::new(),
        points: Vec::new(),
        aliases: Vec::new(),
        stack: OperandStack::new(0, 0),
        bci: 0,
        headers: vec![None; flow.blocks().len()],
        starts: Vec::new(),
        jumps: Vec::new(),
    };
    translator.find_loops();
    (0..flow.blocks().len()).for_each(|block| translator.block(block));
    Ok(translator.finish())
}

struct Translator<'a> {
    vm: &'a Vm,
    method: MethodRef,
    flow: &'static Flow,
    profile: &'static MethodProfile,
    ops: Vec<Op>,
    points: Vec<Point>,
    aliases: Vec<Alias>,
    stack: OperandStack,
    bci: u32,
    /// For each block, the loop that it heads. Its first op then counts the trip.
    headers: Vec<Option<&'static Loop>>,
    /// The first op of each block.
    starts: Vec<usize>,
    /// The ops that jump, with their target blocks.
    jumps: Vec<(usize, usize)>,
}

impl Translator<'_> {
    fn find_loops(&mut self) {
        let blocks = self.flow.blocks();
        for (index, block) in blocks.iter().enumerate() {
            for header in block.successors.iter().map(|&successor| successor as usize).filter(|&it| it <= index) {
                let depth = self.flow.entry_depth(header).expect("a successor is reachable");
                let new = || Loop::new(blocks[header].start, depth, self.vm.tiering.loop_counter());
                self.headers[header].get_or_insert_with(|| self.vm.interpreter.loops.push(new()));
            }
        }
    }

    fn finish(mut self) -> Body {
        for (op, block) in self.jumps {
            let counts_itself = matches!(self.ops[op], Op::Loop { .. });
            self.ops[op].set_jump((self.starts[block] + usize::from(counts_itself)) as isize - op as isize);
        }
        Body {
            flow: self.flow,
            ops: self.ops.into_iter().map(Cell::new).collect(),
            points: self.points,
            aliases: self.aliases,
            loops: self.headers.into_iter().flatten().collect(),
        }
    }

    fn block(&mut self, block: usize) {
        self.starts.push(self.ops.len());
        let Some(depth) = self.flow.entry_depth(block) else { return };
        self.stack = OperandStack::new(self.method.code().max_locals, depth);
        if self.headers[block].is_some() {
            self.goto(self.flow.blocks()[block].start);
        }
        for (bci, instruction) in self.flow.instructions(block) {
            self.bci = bci;
            self.instruction(instruction);
        }
        self.settle_under(0);
    }

    /// Every arm marks the instruction's point once, after any moves that prepare for it.
    fn instruction(&mut self, instruction: &Instruction) {
        use Kind::{Int, Reference};
        let pool = &*self.method.pool;
        let field = |index| pool.field(index).expect("the analysis has checked it");
        match *instruction {
            Instruction::Nop => self.mark(),
            Instruction::Push(constant) => self.push_constant(constant),
            Instruction::LoadConstant(index) => match pool.get(index) {
                Entry::Number(constant) => self.push_constant(*constant),
                _ => self.unlinked([], pool.constant(index)),
            },
            Instruction::Load(kind, local) => {
                self.mark();
                self.stack.push(kind, Operand::In(local));
            }
            Instruction::Store(kind, local) => self.store(kind, local),
            Instruction::Increment(local, amount) => {
                self.stack.settle_readers(local, self.stack.depth(), &mut self.ops);
                self.mark();
                self.ops.push(Op::AddConstant(WithConstant { to: local, left: local, right: amount as u64 }));
            }
            Instruction::LoadElement(element) => self.load_element(element),
            Instruction::StoreElement(element) => self.store_element(element),
            Instruction::Shuffle(shuffle) => {
                if !OperandStack::is_free(shuffle) {
                    self.settle_under(0);
                }
                self.mark();
                self.stack.shuffle(shuffle, &mut self.ops);
            }
            Instruction::Arithmetic(kind, operation) => self.arithmetic(kind, operation),
            Instruction::Negate(Kind::Float) => self.with_constant(Kind::Float, Op::XorConstant, 1 << 31),
            Instruction::Negate(Kind::Double) => self.with_constant(Kind::Double, Op::XorConstant, 1 << 63),
            Instruction::Negate(kind) => self.with_constant(kind, Op::MulConstant, u64::MAX),
            Instruction::Convert(Int, Primitive::Char) => self.with_constant(Int, Op::AndConstant, 0xFFFF),
            Instruction::Convert(from, to) => self.unary(from, to.kind(), conversion(from, to)),
            Instruction::Compare(kind, if_nan) => self.compare(kind, if_nan.cmp(&0)),
            Instruction::If(operands, comparison, target) => self.branch(operands, comparison, target),
            Instruction::Goto(target) => {
                self.settle_under(0);
                self.mark();
                self.goto(target);
            }
            Instruction::Switch { ref cases, default } => {
                let Site::Switch(site) = self.profile.site(self.bci) else { unreachable!("it is a switch") };
                self.settle_under(1);
                self.consume(Int, |key| Op::Switch { key, site });
                cases.iter().map(|&(_, target)| target).chain([default]).for_each(|target| self.goto(target));
            }
            Instruction::Return(Some(kind)) => self.consume(kind, |value| Op::Return { value }),
            Instruction::Return(None) => {
                self.mark();
                self.ops.push(Op::Return { value: 0 });
            }
            Instruction::GetStatic(index) => self.unlinked([], Some(field(index))),
            Instruction::PutStatic(index) => self.unlinked([field(index)], None),
            Instruction::GetField(index) => self.unlinked([Reference], Some(field(index))),
            Instruction::PutField(index) => self.unlinked([Reference, field(index)], None),
            Instruction::Invoke(invoke, index) => {
                let call = pool.call(index).expect("the analysis has checked it");
                let receiver = usize::from(!matches!(invoke, Invoke::Static | Invoke::Dynamic));
                self.call(receiver + call.parameters.iter().map(|kind| kind.slots()).sum::<usize>(), call.result);
            }
            Instruction::New(_) => self.unlinked([], Some(Reference)),
            Instruction::NewPrimitiveArray(_) | Instruction::NewArray(_) => self.unlinked([Int], Some(Reference)),
            Instruction::NewMultiArray(_, lengths) => self.call(lengths.into(), Some(Reference)),
            Instruction::ArrayLength => self.unary(Reference, Int, Op::ArrayLength),
            Instruction::Throw => self.consume(Reference, |exception| Op::Throw { exception }),
            Instruction::CheckCast(_) => {
                let [object] = self.take([Reference]);
                self.stack.push(Reference, Operand::In(object));
                self.ops.push(Op::Unlinked { to: object, operands: [object, 0] });
            }
            Instruction::InstanceOf(_) => self.unlinked([Reference], Some(Int)),
            Instruction::MonitorEnter => self.consume(Reference, |object| Op::Lock { object }),
            Instruction::MonitorExit => self.consume(Reference, |object| Op::Unlock { object }),
        }
    }

    fn push_constant(&mut self, constant: Constant) {
        self.mark();
        match number(constant) {
            // The collector must find every reference in some slot.
            (Kind::Reference, bits) => {
                let to = self.result(Kind::Reference);
                self.ops.push(Op::Constant { to, bits });
            }
            (kind, bits) => self.stack.push(kind, Operand::Number(bits)),
        }
    }

    fn store(&mut self, kind: Kind, to: Slot) {
        let rest = self.stack.depth() - kind.slots();
        self.stack.settle_readers(to, rest, &mut self.ops);
        self.mark();
        match self.stack.top(kind) {
            Operand::In(from) if from != to => self.ops.push(Op::Move(Unary { to, from })),
            Operand::Number(bits) => self.ops.push(Op::Constant { to, bits }),
            _ => {}
        }
        self.stack.truncate(rest);
    }

    fn load_element(&mut self, element: ElementKind) {
        let [array, index] = self.take([Kind::Reference, Kind::Int]);
        let access = Element { value: self.result(element.kind()), array, index };
        self.ops.push(match element {
            ElementKind::Primitive(Primitive::Boolean | Primitive::Byte) => Op::LoadByte(access),
            ElementKind::Primitive(Primitive::Char) => Op::LoadChar(access),
            ElementKind::Primitive(Primitive::Short) => Op::LoadShort(access),
            ElementKind::Primitive(Primitive::Int | Primitive::Float) => Op::Load32(access),
            ElementKind::Primitive(Primitive::Long | Primitive::Double) => Op::Load64(access),
            ElementKind::Reference => Op::LoadReference(access, self.array_cache()),
        });
    }

    fn store_element(&mut self, element: ElementKind) {
        let [array, index, value] = self.take([Kind::Reference, Kind::Int, element.kind()]);
        let access = Element { value, array, index };
        self.ops.push(match element {
            ElementKind::Primitive(Primitive::Boolean | Primitive::Byte) => Op::Store8(access),
            ElementKind::Primitive(Primitive::Char | Primitive::Short) => Op::Store16(access),
            ElementKind::Primitive(Primitive::Int | Primitive::Float) => Op::Store32(access),
            ElementKind::Primitive(Primitive::Long | Primitive::Double) => Op::Store64(access),
            ElementKind::Reference => Op::StoreReference(access, self.array_cache()),
        });
    }

    fn array_cache(&self) -> &'static ArrayCache {
        self.vm.interpreter.array_caches.push(InlineCache::new(self.profile.types(self.bci)))
    }

    fn arithmetic(&mut self, kind: Kind, operation: Arithmetic) {
        let is_shift = matches!(operation, Arithmetic::Shl | Arithmetic::Shr | Arithmetic::Ushr);
        let right_kind = if is_shift { Kind::Int } else { kind };
        if let Operand::Number(bits) = self.stack.top(right_kind)
            && let Some((op, constant)) = constant_form(kind, operation, bits)
        {
            self.stack.pop_number(right_kind);
            return self.with_constant(kind, op, constant);
        }
        let [left, right] = self.take([kind, right_kind]);
        let to = self.result(kind);
        self.ops.push(binary_form(kind, operation)(Binary { to, left, right }));
    }

    fn compare(&mut self, kind: Kind, if_nan: Ordering) {
        if let Some((bci, &Instruction::If(Operands::IntAndZero, comparison, target))) = self.next_in_block()
            && kind != Kind::Float
        {
            self.settle_under(2 * kind.slots());
            let [left, right] = self.take([kind, kind]);
            let (when, jump, counts) = (Condition::of(comparison), 0, self.branch_counts(bci));
            self.result(Kind::Int);
            let fused = match kind {
                Kind::Long => Op::IfLongs { when, left, right, jump, counts },
                _ => Op::IfDoubles { when, left, right, if_nan, jump, counts },
            };
            return self.jump(fused, target);
        }
        let [left, right] = self.take([kind, kind]);
        let slots = Binary { to: self.result(Kind::Int), left, right };
        self.ops.push(match kind {
            Kind::Long => Op::CompareLongs(slots),
            Kind::Float => Op::CompareFloats(slots, if_nan),
            _ => Op::CompareDoubles(slots, if_nan),
        });
    }

    fn branch(&mut self, operands: Operands, comparison: Comparison, target: u32) {
        let (when, jump, counts) = (Condition::of(comparison), 0, self.branch_counts(self.bci));
        self.settle_under(if matches!(operands, Operands::Ints | Operands::References) { 2 } else { 1 });
        let constant = match operands {
            Operands::IntAndZero => Some(0),
            Operands::Ints => self.stack.pop_number(Kind::Int),
            _ => None,
        };
        let op = match (operands, constant, self.profile.site(self.bci)) {
            (_, Some(right), _) => {
                Op::IfInt { when, left: self.take([Kind::Int])[0], right: right as i32, jump, counts }
            }
            (Operands::ReferenceAndNull, ..) => {
                Op::IfNull { when, object: self.take([Kind::Reference])[0], jump, counts }
            }
            (.., Site::Sameness(site)) => {
                let [left, right] = self.take([Kind::Reference; 2]);
                Op::IfSame { when, left, right, jump, site }
            }
            _ => {
                let [left, right] = self.take([Kind::Int; 2]);
                Op::IfInts { when, left, right, jump, counts }
            }
        };
        self.jump(op, target);
    }

    fn branch_counts(&self, bci: u32) -> &'static Branch {
        match self.profile.site(bci) {
            Site::Branch(counts) => counts,
            Site::Sameness(site) => &site.branch,
            _ => unreachable!("it is a branch"),
        }
    }

    fn goto(&mut self, target: u32) {
        let header = self.headers[self.flow.block_at(target)];
        self.jump(header.map_or(Op::Jump { jump: 0 }, |site| Op::Loop { jump: 0, site }), target);
    }

    fn jump(&mut self, op: Op, target: u32) {
        self.jumps.push((self.ops.len(), self.flow.block_at(target)));
        self.ops.push(op);
    }

    /// The operands go to their own slots, where a callee's frame will start.
    fn call(&mut self, slots: usize, result: Option<Kind>) {
        let rest = self.stack.depth() - slots;
        self.stack.settle(rest..rest + slots, &mut self.ops);
        self.mark();
        self.stack.truncate(rest);
        self.push_unlinked([self.stack.own_slot(rest), 0], result);
    }

    fn unlinked<const N: usize>(&mut self, kinds: [Kind; N], result: Option<Kind>) {
        let mut operands = [0; 2];
        operands[..N].copy_from_slice(&self.take(kinds));
        self.push_unlinked(operands, result);
    }

    fn push_unlinked(&mut self, operands: [Slot; 2], result: Option<Kind>) {
        let unread = self.stack.own_slot(self.stack.depth());
        let to = result.map_or(unread, |kind| self.result(kind));
        self.points.last_mut().expect("the instruction is marked").result = to;
        self.ops.push(Op::Unlinked { to, operands });
    }

    fn consume(&mut self, kind: Kind, op: impl FnOnce(Slot) -> Op) {
        let [slot] = self.take([kind]);
        self.ops.push(op(slot));
    }

    fn unary(&mut self, operand: Kind, result: Kind, op: fn(Unary) -> Op) {
        let [from] = self.take([operand]);
        let to = self.result(result);
        self.ops.push(op(Unary { to, from }));
    }

    fn with_constant(&mut self, kind: Kind, op: fn(WithConstant) -> Op, right: u64) {
        let [left] = self.take([kind]);
        let to = self.result(kind);
        self.ops.push(op(WithConstant { to, left, right }));
    }

    /// Marks the instruction, and pops its operands.
    fn take<const N: usize>(&mut self, kinds: [Kind; N]) -> [Slot; N] {
        let rest = self.stack.depth() - kinds.iter().map(|kind| kind.slots()).sum::<usize>();
        let mut depth = rest;
        let slots = kinds.map(|kind| {
            depth += kind.slots();
            self.stack.slot(depth - kind.slots(), &mut self.ops)
        });
        self.mark();
        self.stack.truncate(rest);
        slots
    }

    /// Pushes the instruction's result. If it is about to be stored, it goes straight to that local.
    fn result(&mut self, kind: Kind) -> Slot {
        let slot = match self.next_in_block() {
            Some((_, &Instruction::Store(_, local))) if !self.stack.reads(local) => local,
            _ => self.stack.own_slot(self.stack.depth()),
        };
        self.stack.push(kind, Operand::In(slot));
        slot
    }

    fn next_in_block(&self) -> Option<(u32, &'static Instruction)> {
        let (_, next) = self.flow.instruction(self.bci);
        (next < self.flow.blocks()[self.flow.block_at(self.bci)].end).then(|| (next, self.flow.instruction(next).0))
    }

    /// Settles all but the top `slots` of the stack.
    fn settle_under(&mut self, slots: usize) {
        self.stack.settle(0..self.stack.depth() - slots, &mut self.ops);
    }

    fn mark(&mut self) {
        let start = self.aliases.len() as u32;
        self.aliases.extend(self.stack.aliases().map(|(own, home)| Alias { own, home }));
        let aliases = start..self.aliases.len() as u32;
        self.points.push(Point {
            bci: self.bci,
            op: self.ops.len() as u32,
            result: 0,
            aliases,
            roots: OnceCell::new(),
        });
    }
}

type Form<Operands> = fn(Operands) -> Op;

fn constant_form(kind: Kind, operation: Arithmetic, bits: u64) -> Option<(Form<WithConstant>, u64)> {
    Some(match (kind, operation) {
        (Kind::Float | Kind::Double, _) | (_, Arithmetic::Div | Arithmetic::Rem | Arithmetic::Or) => return None,
        (_, Arithmetic::Add) => (Op::AddConstant, bits),
        (_, Arithmetic::Sub) => (Op::AddConstant, bits.wrapping_neg()),
        (_, Arithmetic::Mul) => (Op::MulConstant, bits),
        (_, Arithmetic::And) => (Op::AndConstant, bits),
        (_, Arithmetic::Xor) => (Op::XorConstant, bits),
        (Kind::Int, Arithmetic::Shl) => (Op::ShlConstant, bits & 31),
        (Kind::Int, Arithmetic::Shr) => (Op::ShrIntConstant, bits),
        (Kind::Int, Arithmetic::Ushr) => (Op::UshrIntConstant, bits),
        (_, Arithmetic::Shl) => (Op::ShlConstant, bits),
        (_, Arithmetic::Shr) => (Op::ShrLongConstant, bits),
        (_, Arithmetic::Ushr) => (Op::UshrLongConstant, bits),
    })
}

fn binary_form(kind: Kind, operation: Arithmetic) -> Form<Binary> {
    use Op::*;
    let forms: &[Form<Binary>] = match operation {
        Arithmetic::Add => &[Add, Add, AddFloat, AddDouble],
        Arithmetic::Sub => &[Sub, Sub, SubFloat, SubDouble],
        Arithmetic::Mul => &[Mul, Mul, MulFloat, MulDouble],
        Arithmetic::Div => &[DivInt, DivLong, DivFloat, DivDouble],
        Arithmetic::Rem => &[RemInt, RemLong, RemFloat, RemDouble],
        Arithmetic::Shl => &[ShlInt, ShlLong],
        Arithmetic::Shr => &[ShrInt, ShrLong],
        Arithmetic::Ushr => &[UshrInt, UshrLong],
        Arithmetic::And => &[And, And],
        Arithmetic::Or => &[Or, Or],
        Arithmetic::Xor => &[Xor, Xor],
    };
    forms[kind as usize]
}

fn conversion(from: Kind, to: Primitive) -> Form<Unary> {
    match (from, to) {
        (Kind::Int, Primitive::Long) => Op::IntToLong,
        (Kind::Int, Primitive::Float) => Op::IntToFloat,
        (Kind::Int, Primitive::Double) => Op::IntToDouble,
        (Kind::Int, Primitive::Byte) => Op::IntToByte,
        (Kind::Int, Primitive::Short) => Op::IntToShort,
        (Kind::Long, Primitive::Int) => Op::Move,
        (Kind::Long, Primitive::Float) => Op::LongToFloat,
        (Kind::Long, Primitive::Double) => Op::LongToDouble,
        (Kind::Float, Primitive::Int) => Op::FloatToInt,
        (Kind::Float, Primitive::Long) => Op::FloatToLong,
        (Kind::Float, Primitive::Double) => Op::FloatToDouble,
        (Kind::Double, Primitive::Int) => Op::DoubleToInt,
        (Kind::Double, Primitive::Long) => Op::DoubleToLong,
        (Kind::Double, Primitive::Float) => Op::DoubleToFloat,
        _ => unreachable!("no instruction converts {from:?} to {to:?}"),
    }
}
