//! Numbers. Cranelift's shifts, conversions and minimum already mean what Java's do.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::{InstBuilder, InstructionData, MemFlagsData, Opcode, Value, types};

use super::translate::{POINTER, Translator, type_of};
use crate::host::{Constant, Kind, Primitive};
use crate::nodes::{Binary, Condition, Division, NodeId, Op, Order, Stamp, Unary};

extern "C" fn float_remainder(x: f32, y: f32) -> f32 {
    x % y
}

extern "C" fn double_remainder(x: f64, y: f64) -> f64 {
    x % y
}

impl Translator<'_> {
    pub(super) fn constant(&mut self, constant: Constant) -> Value {
        let ins = self.function.ins();
        match constant {
            Constant::Int(value) => ins.iconst(types::I32, i64::from(value as u32)),
            Constant::Long(value) => ins.iconst(types::I64, value),
            Constant::Float(bits) => ins.f32const(Ieee32::with_bits(bits)),
            Constant::Double(bits) => ins.f64const(Ieee64::with_bits(bits)),
            Constant::Null => ins.iconst(POINTER, 0),
            Constant::Object(handle, _) => {
                let slot = self.address(handle.0);
                self.function.ins().load(POINTER, MemFlagsData::trusted(), slot, 0)
            }
        }
    }

    pub(super) fn unary(&mut self, op: Unary, operand: NodeId) -> Value {
        let (kind, x) = (self.graph.kind(operand), self.value(operand));
        // Zero-extending is free where the operation has cleared the upper half already.
        if op == Unary::Convert(Primitive::Long)
            && self.graph[operand].stamp.range().is_some_and(|range| range.is_natural())
        {
            let narrow = self.narrowest(x);
            return self.function.ins().uextend(types::I64, narrow);
        }
        self.apply(op, kind, x)
    }

    /// A condition before it was widened, or else the value itself.
    fn narrowest(&self, x: Value) -> Value {
        let dfg = &self.function.func.dfg;
        match dfg.value_def(x).inst().map(|inst| dfg.insts[inst]) {
            Some(InstructionData::Unary { opcode: Opcode::Uextend, arg }) => arg,
            _ => x,
        }
    }

    /// An operation on a number, or on each lane of a vector.
    pub(super) fn apply(&mut self, op: Unary, kind: Kind, x: Value) -> Value {
        let ins = self.function.ins();
        match op {
            Unary::Negate if kind.is_floating() => ins.fneg(x),
            Unary::Negate => ins.ineg(x),
            Unary::Abs if kind.is_floating() => ins.fabs(x),
            Unary::Abs => ins.iabs(x),
            Unary::Sqrt => ins.sqrt(x),
            Unary::Floor => ins.floor(x),
            Unary::Ceil => ins.ceil(x),
            Unary::Rint => ins.nearest(x),
            Unary::LeadingZeros => ins.clz(x),
            Unary::TrailingZeros => ins.ctz(x),
            Unary::BitCount => ins.popcnt(x),
            Unary::ReverseBytes => ins.bswap(x),
            Unary::Reinterpret => {
                let to = op.stamp(Stamp::any(kind)).kind().expect("a number");
                ins.bitcast(type_of(to), MemFlagsData::new(), x)
            }

            Unary::Convert(to) => self.convert(x, kind, to),
        }
    }

    fn convert(&mut self, x: Value, from: Kind, to: Primitive) -> Value {
        let (ins, ty) = (self.function.ins(), type_of(to.kind()));
        match (from, to) {
            (Kind::Float, Primitive::Double) => ins.fpromote(ty, x),
            (Kind::Double, Primitive::Float) => ins.fdemote(ty, x),
            (Kind::Float | Kind::Double, _) => ins.fcvt_to_sint_sat(ty, x),
            (_, Primitive::Float | Primitive::Double) => ins.fcvt_from_sint(ty, x),
            (_, Primitive::Long) => ins.sextend(ty, x),
            (_, Primitive::Int) => ins.ireduce(ty, x),
            (_, Primitive::Boolean) => ins.band_imm_u(x, 1),
            (_, Primitive::Char) => ins.band_imm_u(x, 0xFFFF),
            (_, Primitive::Byte | Primitive::Short) => {
                let narrow = ins.ireduce(if to == Primitive::Byte { types::I8 } else { types::I16 }, x);
                self.function.ins().sextend(ty, narrow)
            }
        }
    }

    pub(super) fn binary(&mut self, op: Binary, left: NodeId, right: NodeId) -> Value {
        let (kind, x, y) = (self.graph.kind(left), self.value(left), self.value(right));
        if let (Binary::Mul, Some(factor @ (3 | 5 | 9))) = (op, self.graph.integer(right)) {
            return self.multiply(x, factor);
        }
        // Cranelift would make a double shift of this, which is slower than its three parts on AMD processors.
        let shifts = |node: NodeId, op| {
            self.graph[node].op == Op::Binary(op) && self.graph.integer(self.graph[node].inputs[1]).is_some()
        };
        let is_funnel = |high: NodeId, low: NodeId| {
            shifts(high, Binary::Shl)
                && shifts(low, Binary::Ushr)
                && self.graph[high].inputs[0] != self.graph[low].inputs[0]
                && [high, low].iter().filter_map(|&shift| self.graph.integer(self.graph[shift].inputs[1])).sum::<i64>()
                    == kind.bits().into()
        };
        let op = if op == Binary::Or && (is_funnel(left, right) || is_funnel(right, left)) { Binary::Xor } else { op };
        self.combine(op, kind, x, y)
    }

    /// An operation on two numbers, or on the lanes of two vectors.
    pub(super) fn combine(&mut self, op: Binary, kind: Kind, x: Value, y: Value) -> Value {
        let (ins, is_floating) = (self.function.ins(), kind.is_floating());
        match op {
            Binary::Add if is_floating => ins.fadd(x, y),
            Binary::Sub if is_floating => ins.fsub(x, y),
            Binary::Mul if is_floating => ins.fmul(x, y),
            Binary::Min if is_floating => ins.fmin(x, y),
            Binary::Max if is_floating => ins.fmax(x, y),
            Binary::Div => ins.fdiv(x, y),
            Binary::Rem => {
                let function = if kind == Kind::Float { float_remainder as *const () } else { double_remainder as _ };
                self.call_c(function as usize, &[x, y], Some(kind)).expect("a remainder")
            }
            Binary::Add => ins.iadd(x, y),
            Binary::Sub => ins.isub(x, y),
            Binary::Mul => ins.imul(x, y),
            Binary::Min => ins.smin(x, y),
            Binary::Max => ins.smax(x, y),
            Binary::And => ins.band(x, y),
            Binary::Or => ins.bor(x, y),
            Binary::Xor => ins.bxor(x, y),
            Binary::Shl => ins.ishl(x, y),
            Binary::Shr => ins.sshr(x, y),
            Binary::Ushr => ins.ushr(x, y),
            Binary::RotateLeft => ins.rotl(x, y),
            Binary::MulHigh => ins.smulhi(x, y),
            Binary::UnsignedMulHigh => ins.umulhi(x, y),
            Binary::Order(order) => self.order(order, x, y),
        }
    }

    /// Where the factor is a scale of an address, or one more, this takes one cycle and not three.
    pub(super) fn multiply(&mut self, x: Value, factor: i64) -> Value {
        if !matches!(factor, 2..=5 | 8 | 9) {
            return self.function.ins().imul_imm_u(x, factor);
        }
        let distance = self.constant(Constant::Int(factor.ilog2() as i32));
        let shifted = self.function.ins().ishl(x, distance);
        if factor % 2 == 0 { shifted } else { self.function.ins().iadd(x, shifted) }
    }

    fn order(&mut self, order: Order, x: Value, y: Value) -> Value {
        let function = &mut self.function;
        let [above, below] = match order {
            Order::Signed => {
                [IntCC::SignedGreaterThan, IntCC::SignedLessThan].map(|code| function.ins().icmp(code, x, y))
            }
            Order::Unsigned => {
                [IntCC::UnsignedGreaterThan, IntCC::UnsignedLessThan].map(|code| function.ins().icmp(code, x, y))
            }
            Order::NanLow => {
                [FloatCC::GreaterThan, FloatCC::UnorderedOrLessThan].map(|code| function.ins().fcmp(code, x, y))
            }
            Order::NanHigh => {
                [FloatCC::UnorderedOrGreaterThan, FloatCC::LessThan].map(|code| function.ins().fcmp(code, x, y))
            }
        };
        let difference = function.ins().isub(above, below);
        function.ins().sextend(types::I32, difference)
    }

    pub(super) fn divide(&mut self, op: Division, dividend: NodeId, divisor: NodeId) -> Value {
        let (kind, x, y) = (self.graph.kind(dividend), self.value(dividend), self.value(divisor));
        let range = |node| self.graph.stamp_at(node, self.block).range().expect("an integer");
        let can_overflow = range(divisor).contains(-1) && range(dividend).contains(i64::MIN >> (64 - kind.bits()));
        match op {
            Division::Remainder => self.function.ins().srem(x, y),
            Division::Quotient if !can_overflow => self.function.ins().sdiv(x, y),
            // The machine traps on the least number over -1, where Java wraps. So divide the negation by 1.
            Division::Quotient => {
                let [minus_one, one] = [-1, 1].map(|value| self.constant(Constant::integer(kind, value)));
                let (is_minus_one, negated) =
                    (self.function.ins().icmp(IntCC::Equal, y, minus_one), self.function.ins().ineg(x));
                let [x, y] = [(negated, x), (one, y)]
                    .map(|(special, usual)| self.function.ins().select(is_minus_one, special, usual));
                self.function.ins().sdiv(x, y)
            }
        }
    }

    pub(super) fn compare(&mut self, condition: Condition, left: NodeId, right: NodeId) -> Value {
        let (x, y) = (self.value(left), self.value(right));
        self.relate(condition, self.graph.kind(left), x, y)
    }

    /// A comparison of two numbers, or a mask from the lanes of two vectors.
    pub(super) fn relate(&mut self, condition: Condition, kind: Kind, x: Value, y: Value) -> Value {
        let (integers, floats) = match condition {
            Condition::Equal => (IntCC::Equal, FloatCC::Equal),
            Condition::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Condition::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Condition::Below => (IntCC::UnsignedLessThan, FloatCC::LessThan),
        };
        if kind.is_floating() {
            self.function.ins().fcmp(floats, x, y)
        } else {
            self.function.ins().icmp(integers, x, y)
        }
    }
}
