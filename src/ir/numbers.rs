//! Numbers and raw pointers.

use super::builder::Local;
use super::{Binary, Comparison, Error, FunctionBuilder, Unary, Value, fail};
use crate::foreign::CType;
use crate::host::{Constant, Kind, Primitive, Type};
use crate::nodes::{Condition, Division, FaultKind, Op, Stamp};

impl FunctionBuilder<'_> {
    fn literal(&mut self, ty: Type, constant: Constant) -> Value {
        self.checked(|this| Ok(this.step(ty, [], move |it, _| it.builder.constant(constant))))
    }

    /// A number, an object of the host's, or null of no particular class.
    pub fn constant(&mut self, constant: Constant) -> Value {
        let ty = if let Constant::Object(_, class) = constant {
            Type::NonNull(class)
        } else {
            Type::of_kind(constant.kind())
        };
        self.literal(ty, constant)
    }

    /// A `boolean`.
    pub fn boolean(&mut self, value: bool) -> Value {
        self.literal(Type::BOOLEAN, Constant::Int(value.into()))
    }

    /// An `int`.
    pub fn int(&mut self, value: i32) -> Value {
        self.constant(Constant::Int(value))
    }

    /// A `long`.
    pub fn long(&mut self, value: i64) -> Value {
        self.constant(Constant::Long(value))
    }

    /// A `double`.
    pub fn double(&mut self, value: f64) -> Value {
        self.constant(Constant::Double(value.to_bits()))
    }

    /// Zero, false or null, of a type that admits it.
    pub fn zero(&mut self, ty: Type) -> Value {
        self.attempt(
            |this| if let Type::NonNull(_) = ty { fail!("{} cannot be null", ty.name(this.host)) } else { Ok(()) },
        );
        self.literal(ty, Constant::zero(ty.kind()))
    }

    /// A number, and its kind. Narrow integers count as `int`s.
    fn number(&self, value: Value, operation: &str) -> Result<(Local, Kind), Error> {
        match self.operand(value)? {
            (local, ty @ Type::Primitive(_)) if ty != Type::BOOLEAN => Ok((local, ty.kind())),
            (_, ty) => fail!("`{operation}` takes numbers, but this is {}", ty.name(self.host)),
        }
    }

    fn mismatch<T>(&self, operation: &str, operands: &[Local]) -> Result<T, Error> {
        let types: Vec<_> = operands.iter().map(|&local| self.ty(local).name(self.host)).collect();
        fail!("`{operation}` cannot take {}", types.join(" and "))
    }

    /// An operation on one number.
    pub fn unary(&mut self, op: Unary, x: Value) -> Value {
        if let Unary::Convert(to) = op {
            return self.convert(x, Type::Primitive(to));
        }
        self.checked(|this| {
            let (name, (x, kind)) = (Op::Unary(op).keyword(), this.number(x, Op::Unary(op).keyword())?);
            let Some(result) = op.stamp(Stamp::any(kind)).kind().filter(|_| op.takes(kind)) else {
                return this.mismatch(name, &[x]);
            };
            Ok(this.step(Type::of_kind(result), [x], move |it, operands| it.builder.unary(op, operands[0])))
        })
    }

    /// An operation on two numbers of one type, with Java's meaning, or `And`, `Or` or `Xor` on `boolean`s. `Div` and
    /// `Rem` also take integers, and throw on zero.
    pub fn binary(&mut self, op: Binary, x: Value, y: Value) -> Value {
        self.checked(|this| {
            let (name, [(left, from), (right, to)]) = (Op::Binary(op).keyword(), [this.operand(x)?, this.operand(y)?]);
            if [from, to] == [Type::BOOLEAN; 2] && matches!(op, Binary::And | Binary::Or | Binary::Xor) {
                return Ok(this.step(Type::BOOLEAN, [left, right], move |it, operands| {
                    it.builder.binary(op, operands[0], operands[1])
                }));
            }
            let (kind, other) = (this.number(x, name)?.1, this.number(y, name)?.1);
            let ty = if let Binary::Order(_) = op { Type::INT } else { Type::of_kind(kind) };
            match op {
                _ if op.takes(kind, other) => {
                    Ok(this
                        .step(ty, [left, right], move |it, operands| it.builder.binary(op, operands[0], operands[1])))
                }
                Binary::Div | Binary::Rem if kind == other => {
                    Ok(this.throwing(ty, [left, right], move |it, operands| {
                        let is_zero = it.builder.equals(operands[1], 0);
                        it.throw_if(is_zero, FaultKind::DivisionByZero, |_| None);
                        it.builder.divide(
                            if op == Binary::Div { Division::Quotient } else { Division::Remainder },
                            operands[0],
                            operands[1],
                        )
                    }))
                }
                _ => this.mismatch(name, &[left, right]),
            }
        })
    }

    /// The opposite of a `boolean`.
    pub fn not(&mut self, condition: Value) -> Value {
        self.checked(|this| {
            this.condition(condition)
                .map(|it| this.step(Type::BOOLEAN, [it], |it, operands| it.builder.not(operands[0])))
        })
    }

    /// Compares two numbers of one type. Only `Ne` holds for NaN. `Eq` and `Ne` also take `boolean`s, pointers and
    /// references: values are equal if their classes and fields are, and other objects only to themselves.
    pub fn compare(&mut self, comparison: Comparison, x: Value, y: Value) -> Value {
        self.checked(|this| {
            let [(x, left), (y, right)] = [this.operand(x)?, this.operand(y)?];
            let is_number = |ty| matches!(ty, Type::Primitive(_)) && ty != Type::BOOLEAN;
            let (kind, are_numbers) = (left.kind(), is_number(left) && is_number(right));
            let are_alike =
                matches!(comparison, Comparison::Eq | Comparison::Ne) && (left == right || kind == Kind::Reference);
            if kind != right.kind() || !(are_numbers || are_alike) {
                return this.mismatch("compare", &[x, y]);
            }
            Ok(this.step(Type::BOOLEAN, [x, y], move |it, operands| {
                let (builder, x, y) = (&mut it.builder, operands[0], operands[1]);
                let (condition, is_negated) = match comparison {
                    Comparison::Eq | Comparison::Ne if kind == Kind::Reference => {
                        it.need_checkpoint();
                        (it.builder.substitutable(x, y), comparison == Comparison::Ne)
                    }
                    Comparison::Eq | Comparison::Ne => (builder.equal(x, y), comparison == Comparison::Ne),
                    Comparison::Lt => (builder.compare(Condition::Less, x, y), false),
                    Comparison::Gt => (builder.compare(Condition::Less, y, x), false),
                    Comparison::Le if kind.is_floating() => (builder.compare(Condition::LessOrEqual, x, y), false),
                    Comparison::Ge if kind.is_floating() => (builder.compare(Condition::LessOrEqual, y, x), false),
                    Comparison::Le => (builder.compare(Condition::Less, y, x), true),
                    Comparison::Ge => (builder.compare(Condition::Less, x, y), true),
                };
                if is_negated { it.builder.not(condition) } else { condition }
            }))
        })
    }

    /// A number as another, as by Java's casts; a `boolean` as a number; a pointer as a `long` or the reverse; or a
    /// reference as any type that it fits. Between value classes with one structure this costs nothing.
    pub fn convert(&mut self, value: Value, to: Type) -> Value {
        self.checked(|this| match (this.operand(value)?, to) {
            ((local, Type::Primitive(_)), Type::Primitive(primitive)) if to != Type::BOOLEAN => {
                Ok(this.step(to, [local], move |it, operands| {
                    let wide = if primitive.size() < 4 {
                        it.builder.convert(operands[0], Primitive::Int)
                    } else {
                        operands[0]
                    };
                    it.builder.convert(wide, primitive)
                }))
            }
            ((local, Type::Pointer), Type::LONG) | ((local, Type::LONG), Type::Pointer) => Ok(this.copy(local, to)),
            _ => this.fitted(value, to, || "the conversion".into()).map(|local| this.copy(local, to)),
        })
    }

    /// A pointer that is a `long` number of bytes further.
    pub fn offset(&mut self, pointer: Value, bytes: Value) -> Value {
        self.checked(|this| {
            let operands = [
                this.fitted(pointer, Type::Pointer, || "`offset`".into())?,
                this.fitted(bytes, Type::LONG, || "a distance".into())?,
            ];
            Ok(this
                .step(Type::Pointer, operands, |it, operands| it.builder.binary(Binary::Add, operands[0], operands[1])))
        })
    }

    /// Reads a number, a pointer or a value class, as C lays it out, from where a pointer points.
    ///
    /// # Safety
    /// Whenever this runs, that memory can be read.
    pub unsafe fn read(&mut self, pointer: Value, ty: Type) -> Value {
        self.checked(|this| {
            let (layout, pointer) =
                (CType::of(this.host, ty)?, this.fitted(pointer, Type::Pointer, || "`read`".into())?);
            Ok(this.step(ty, [pointer], move |it, operands| layout.load(&mut it.builder, operands[0])))
        })
    }

    /// The reverse of [`read`](Self::read), for the value's own type. Null is written as zeroes.
    ///
    /// # Safety
    /// Whenever this runs, that memory can be written, and is outside the heap.
    pub unsafe fn write(&mut self, pointer: Value, value: Value) {
        self.attempt(|this| {
            let ((value, ty), pointer) =
                (this.operand(value)?, this.fitted(pointer, Type::Pointer, || "`write`".into())?);
            let layout = CType::of(this.host, ty)?;
            this.effect([pointer, value], move |it, operands| layout.store(&mut it.builder, operands[0], operands[1]));
            Ok(())
        });
    }
}
