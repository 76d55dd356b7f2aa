//! What each instruction takes from a frame, and what it leaves there.

use exuvia::bytecode::{Arithmetic, ElementKind, Instruction, Operands, Shuffle};
use exuvia::host::{Constant, Kind, Primitive};

use super::frame::Frame;
use super::types::{OBJECT, THROWABLE, Type};
use super::{Check, Verifier, invalid, require};
use crate::classfile::{self, Entry, descriptor};

const INT: Type = Type::Number(Kind::Int);
const LDC2_W: u8 = 20;

impl Verifier<'_> {
    /// Says whether control can pass to the next instruction.
    pub(super) fn execute(&mut self, instruction: &Instruction, frame: &mut Frame) -> Check<bool> {
        use Instruction::*;
        let (number, object) = (Type::Number, || Type::object(OBJECT));
        match *instruction {
            Nop => {}
            Push(Constant::Null) => frame.push(Type::Null),
            Push(constant) => frame.push(number(classfile::number(constant).0)),
            LoadConstant(index) => frame.push(self.constant(index)?),
            Load(kind, local) => frame.push(of_kind(frame.local(local.into()).clone(), kind)?),
            Store(kind, local) => {
                let value = of_kind(frame.pop()?, kind)?;
                require(usize::from(local) + kind.slots() <= self.method.code().max_locals.into(), "no such local")?;
                frame.store(local.into(), value);
            }
            Increment(local, _) => self.require_assignable(frame.local(local.into()), &INT)?,
            LoadElement(element) => {
                let value = self.pop_element(frame, element)?;
                frame.push(value);
            }
            StoreElement(element) => {
                self.pop(frame, &if let ElementKind::Primitive(it) = element { number(it.kind()) } else { object() })?;
                self.pop_element(frame, element)?;
            }
            Shuffle(shuffle) => rearrange(shuffle, &mut frame.stack)?,
            Arithmetic(kind, self::Arithmetic::Shl | self::Arithmetic::Shr | self::Arithmetic::Ushr) => {
                self.apply(frame, &[number(kind), INT], number(kind))?;
            }
            Arithmetic(kind, _) => self.apply(frame, &[number(kind), number(kind)], number(kind))?,
            Negate(kind) => self.apply(frame, &[number(kind)], number(kind))?,
            Convert(kind, to) => self.apply(frame, &[number(kind)], number(to.kind()))?,
            Compare(kind, _) => self.apply(frame, &[number(kind), number(kind)], INT)?,
            If(operands, _, target) => {
                let operand = if matches!(operands, Operands::IntAndZero | Operands::Ints) { INT } else { object() };
                let count = if matches!(operands, Operands::Ints | Operands::References) { 2 } else { 1 };
                (0..count).try_for_each(|_| self.pop(frame, &operand).map(drop))?;
                self.flow_to(target, frame)?;
            }
            Goto(target) => self.flow_to(target, frame)?,
            Switch { ref cases, default } => {
                self.pop(frame, &INT)?;
                cases.iter().map(|case| case.1).chain([default]).try_for_each(|target| self.flow_to(target, frame))?;
            }
            Return(kind) => {
                let result = descriptor::result(&self.method.descriptor);
                require(kind == result.map(descriptor::kind), "wrong sort of return")?;
                require(frame.unset.is_none(), "a constructor returns before it has called another")?;
                result.map(|result| self.pop(frame, &Type::of(result))).transpose()?;
            }
            Throw => drop(self.pop(frame, &Type::object(THROWABLE))?),
            GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => {
                self.access_field(instruction, index, frame)?;
            }
            Invoke(invoke, index) => self.invoke(invoke, index, frame)?,
            New(index) => {
                require(!self.class_name(index)?.starts_with('['), "new of an array class")?;
                // The object of an earlier trip round a loop must not be initialized along with this one.
                frame.replace(&Type::Larval(self.bci), &Type::Top);
                frame.push(Type::Larval(self.bci));
            }
            NewPrimitiveArray(element) => {
                self.new_array(frame, &format!("[{}", descriptor::names_of(element).descriptor), 1)?
            }
            NewArray(index) => {
                self.new_array(frame, &format!("[{}", descriptor::of_class(self.class_name(index)?)), 1)?
            }
            NewMultiArray(index, lengths) => self.new_array(frame, self.class_name(index)?, lengths.into())?,
            ArrayLength => {
                let array = frame.pop()?;
                require(array == Type::Null || array.element().is_some(), "the length of what is not an array")?;
                frame.push(INT);
            }
            CheckCast(index) => self.apply(frame, &[object()], Type::object(self.class_name(index)?))?,
            InstanceOf(index) => self.class_name(index).and_then(|_| self.apply(frame, &[object()], INT))?,
            MonitorEnter | MonitorExit => drop(of_kind(frame.pop()?, Kind::Reference)?),
        }
        Ok(!matches!(instruction, Goto(_) | Switch { .. } | Return(_) | Throw))
    }

    pub(super) fn pop(&self, frame: &mut Frame, expected: &Type) -> Check<Type> {
        let value = frame.pop()?;
        self.require_assignable(&value, expected).map(|()| value)
    }

    fn apply(&self, frame: &mut Frame, operands: &[Type], result: Type) -> Check {
        operands.iter().rev().try_for_each(|operand| self.pop(frame, operand).map(drop))?;
        frame.push(result);
        Ok(())
    }

    fn constant(&self, index: u16) -> Check<Type> {
        let constant = match self.method.pool.get(index) {
            Entry::Number(constant) => Type::Number(classfile::number(*constant).0),
            Entry::String(_) => Type::of(descriptor::STRING),
            Entry::Class(_) => self.class_name(index).map(|_| Type::object("java/lang/Class"))?,
            Entry::MethodHandle(..) => Type::object("java/lang/invoke/MethodHandle"),
            Entry::MethodType(_) => Type::object("java/lang/invoke/MethodType"),
            Entry::DynamicConstant(constant) => Type::of(&constant.descriptor),
            _ => return invalid("the constant cannot be loaded"),
        };
        let wants_wide = self.method.code().bytes[self.bci as usize] == LDC2_W;
        require(constant.is_wide() == wants_wide, "the constant has the wrong size").map(|()| constant)
    }

    fn new_array(&self, frame: &mut Frame, class: &str, lengths: usize) -> Check {
        require(descriptor::is_field(class) && class.starts_with(&"[".repeat(lengths)), "wrong number of dimensions")?;
        self.apply(frame, &vec![INT; lengths], Type::object(class))
    }

    /// Pops an index and an array, and gives the type of the element.
    fn pop_element(&self, frame: &mut Frame, expected: ElementKind) -> Check<Type> {
        self.pop(frame, &INT)?;
        let array = frame.pop()?;
        let kind_of = |element| match descriptor::primitive(element) {
            Some(Primitive::Boolean) => ElementKind::Primitive(Primitive::Byte),
            primitive => primitive.map_or(ElementKind::Reference, ElementKind::Primitive),
        };
        match (array.element(), expected) {
            (Some(element), _) if kind_of(element) == expected => Ok(Type::of(element)),
            (None, ElementKind::Reference) if array == Type::Null => Ok(Type::Null),
            (None, ElementKind::Primitive(primitive)) if array == Type::Null => Ok(Type::Number(primitive.kind())),
            _ => invalid(format!("wrong sort of element access on {array}")),
        }
    }
}

fn of_kind(value: Type, kind: Kind) -> Check<Type> {
    match kind {
        Kind::Reference if value.is_reference() => Ok(value),
        _ if value == Type::Number(kind) => Ok(value),
        _ => invalid(format!("expected {}, but found {value}", Type::Number(kind))),
    }
}

/// The untyped instructions may move a `long` or a `double` only as a whole.
fn rearrange(shuffle: Shuffle, stack: &mut Vec<Type>) -> Check {
    let Some(bottom) = stack.len().checked_sub(shuffle.depth()) else { return invalid("operand stack underflow") };
    let cut = match shuffle {
        Shuffle::Pop(_) => bottom,
        Shuffle::Duplicate { count, .. } => stack.len() - usize::from(count),
        Shuffle::Swap => bottom + 1,
    };
    require(stack[bottom] != Type::Half && stack[cut] != Type::Half, "a number is split in two")?;
    require(!stack[bottom..].contains(&Type::Top), "an unusable value is moved")?;
    shuffle.apply(stack);
    Ok(())
}
