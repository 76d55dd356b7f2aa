//! Linking an op when it first runs.

use exuvia::bytecode::{Instruction, Invoke};
use exuvia::host::{Call, ClassId, Constant, Dispatch, FieldInfo, Link, Primitive, StaticField, Storage, Type};

use super::Interpreter;
use super::frames::Frame;
use super::ops::{Field, Op, Slot, TypeTest, VirtualCall};
use super::profile::{InlineCache, Types};
use crate::classes::{ClassRef, Loaded, MethodRef, Resolver, State};
use crate::classfile::number;
use crate::exceptions::Java;
use crate::heap::{Address, Object};
use crate::vm::Vm;

impl Vm {
    /// Replaces the frame's op by a linked one, or else does its work and steps over it.
    #[cold]
    pub(super) fn quicken(&self, frame: &Frame, to: Slot, operands: [Slot; 2]) -> Java<()> {
        let (cursor, method, body) = (frame.cursor.get(), frame.routine.method, frame.routine.body());
        let bci = body.point_at(cursor).bci;
        let (instruction, _) = body.flow.instruction(bci);
        let types = || method.profile.get().expect("translation made the profile").types(bci);
        let step_over = || {
            frame.cursor.set(cursor.advance(1));
            Ok(())
        };

        let is_test = matches!(instruction, Instruction::CheckCast(_) | Instruction::InstanceOf(_));
        let link = match self.link(method, instruction) {
            // Testing null needs no class. Both null and false are zero.
            Err(_) if is_test && frame.slots.get::<Object>(operands[0]).is_null() => {
                types().record_null();
                frame.slots.set(to, Object::NULL);
                return step_over();
            }
            link => link?.expect("the instruction refers to something"),
        };
        if let Some(class) = self.class_to_initialize(instruction, &link) {
            self.initialize(class)?;
            if class.state() == State::Initializing {
                if self.access_strict_static(frame, instruction, &link, to, operands[0])? {
                    return step_over();
                }
                self.interpreter.provisional.borrow_mut().push((class, cursor, Op::Unlinked { to, operands }));
            }
        }

        let [first, second] = operands;
        cursor.replace(match (link, instruction) {
            (Link::Constant(Constant::Object(handle, _)), _) => Op::GetStatic { to, address: Address(handle.0) },
            (Link::Constant(constant), _) => Op::Constant { to, bits: number(constant).1 },
            (Link::Static(field), Instruction::GetStatic(_)) => get_static(&field, to),
            (Link::Static(field), _) => put_static(&field, first),
            (Link::Field(id), _) => {
                let field = &self.universe.class(id.holder).info.fields[id.index as usize];
                match instruction {
                    Instruction::GetField(_) => self.get_field(field, first, to),
                    _ => self.put_field(field, first, second),
                }
            }
            (Link::Call(call), _) => self.call_op(instruction, call, to, first, types),
            (Link::Class(class), _) => self.class_op(instruction, class, to, first, types),
        });
        Ok(())
    }

    fn class_to_initialize(&self, instruction: &Instruction, link: &Link) -> Option<ClassRef> {
        match (instruction, link) {
            (Instruction::New(_), &Link::Class(class)) | (_, &Link::Static(StaticField { holder: class, .. })) => {
                Some(self.universe.class(class))
            }
            (_, Link::Call(Call { method, dispatch: Dispatch::Static })) => Some(self.universe.method(*method).holder),
            _ => None,
        }
    }

    /// Does an access to a strict static field that is being initialized, and says whether it was one.
    fn access_strict_static(
        &self,
        frame: &Frame,
        instruction: &Instruction,
        link: &Link,
        to: Slot,
        value: Slot,
    ) -> Java<bool> {
        let Link::Static(field) = link else { return Ok(false) };
        let (address, is_write) = (Address(field.address), matches!(instruction, Instruction::PutStatic(_)));
        let is_strict = self.strict_statics.check(address, is_write)?;
        let width = narrow(field).unwrap_or(Primitive::Long);
        match (is_strict, is_write) {
            (true, true) => address.store(width, frame.slots.get(value)),
            (true, false) => frame.slots.set(to, address.load(width)),
            (false, _) => {}
        }
        Ok(is_strict)
    }

    fn get_field(&self, info: &FieldInfo, object: Slot, value: Slot) -> Op {
        let field = Field { value, object, offset: info.offset };
        match info.storage {
            Storage::Primitive(Primitive::Int | Primitive::Float) => Op::Get32(field),
            Storage::Primitive(Primitive::Long | Primitive::Double) | Storage::Reference => Op::Get64(field),
            Storage::Primitive(primitive) => Op::GetNarrow(field, primitive),
            Storage::Flat(class) => Op::GetFlat(field, self.universe.class(class)),
        }
    }

    fn put_field(&self, info: &FieldInfo, object: Slot, value: Slot) -> Op {
        let field = Field { value, object, offset: info.offset };
        match info.storage {
            Storage::Primitive(Primitive::Int | Primitive::Float) => Op::Put32(field),
            Storage::Primitive(Primitive::Long | Primitive::Double) => Op::Put64(field),
            Storage::Primitive(primitive) => Op::PutNarrow(field, primitive),
            Storage::Reference => Op::PutReference(field),
            Storage::Flat(class) => Op::PutFlat(field, self.universe.class(class)),
        }
    }

    fn call_op(
        &self,
        instruction: &Instruction,
        call: Call,
        to: Slot,
        arguments: Slot,
        types: impl Fn() -> &'static Types,
    ) -> Op {
        let method = self.universe.method(call.method);
        match instruction {
            // These are profiled even if only one method can run.
            Instruction::Invoke(Invoke::Virtual | Invoke::Interface, _) => {
                let site = VirtualCall { resolved: method, cache: InlineCache::new(types()) };
                Op::CallVirtual { to, arguments, site: self.interpreter.virtual_calls.push(site) }
            }
            _ if call.dispatch == Dispatch::Static => {
                Op::CallStatic { to, arguments, callee: self.routine(call.method) }
            }
            _ if self.is_empty_constructor(method) => Op::SkipCall { callee: method },
            _ => Op::CallDirect { to, arguments, callee: self.routine(call.method) },
        }
    }

    /// Whether it only calls its superclass's constructor, and so on up to `Object`'s, which only returns.
    fn is_empty_constructor(&self, method: MethodRef) -> bool {
        const ALOAD_0: u8 = 42;
        const INVOKESPECIAL: u8 = 183;
        const RETURN: u8 = 177;
        let calls_empty = |index| {
            let link = Loaded(&self.universe).link(method, &Instruction::Invoke(Invoke::Special, index));
            let Ok(Some(Link::Call(call))) = link else { return false };
            let callee = self.universe.method(call.method);
            method.holder.super_class == Some(callee.holder) && self.is_empty_constructor(callee)
        };
        method.info.is_constructor()
            && match method.info.code.as_ref().map(|code| &*code.bytes) {
                Some([RETURN]) => true,
                Some(&[ALOAD_0, INVOKESPECIAL, high, low, RETURN]) => calls_empty(u16::from_be_bytes([high, low])),
                _ => false,
            }
    }

    fn class_op(
        &self,
        instruction: &Instruction,
        id: ClassId,
        to: Slot,
        operand: Slot,
        types: impl Fn() -> &'static Types,
    ) -> Op {
        let class = self.universe.class(id);
        let test = || self.interpreter.type_tests.push(TypeTest { target: class, cache: InlineCache::new(types()) });
        match *instruction {
            Instruction::New(_) => Op::New { to, class: id, size: class.info.size },
            Instruction::NewMultiArray(_, count) => Op::NewMultiArray { count, to, lengths: operand, class },
            Instruction::CheckCast(_) => Op::CheckCast { object: operand, test: test() },
            Instruction::InstanceOf(_) => Op::InstanceOf { to, object: operand, test: test() },
            _ => Op::NewArray { to, length: operand, class },
        }
    }
}

impl Interpreter {
    /// If the class failed, the ops that were linked meanwhile must find that out.
    pub fn initialization_ended(&self, class: ClassRef) {
        for (_, cursor, unlinked) in self.provisional.borrow_mut().extract_if(.., |(other, ..)| *other == class) {
            if class.state() == State::Failed {
                cursor.replace(unlinked);
            }
        }
    }
}

/// Each static has a word to itself, so only a type narrower than `int` needs care.
fn narrow(field: &StaticField) -> Option<Primitive> {
    match field.ty {
        Type::Primitive(primitive) if primitive.size() < 4 => Some(primitive),
        _ => None,
    }
}

fn get_static(field: &StaticField, to: Slot) -> Op {
    let address = Address(field.address);
    narrow(field).map_or(Op::GetStatic { to, address }, |primitive| Op::GetNarrowStatic { primitive, to, address })
}

fn put_static(field: &StaticField, value: Slot) -> Op {
    let address = Address(field.address);
    narrow(field).map_or(Op::PutStatic { value, address }, |primitive| Op::PutNarrowStatic {
        primitive,
        value,
        address,
    })
}
