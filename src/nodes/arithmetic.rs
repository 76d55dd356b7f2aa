//! Java's operations on numbers: their results on constants, and on ranges.

use std::cmp::Ordering;

use super::{Range, Stamp};
use crate::host::{Constant, Kind, Primitive};

impl Constant {
    pub(crate) fn zero(kind: Kind) -> Self {
        match kind {
            Kind::Int | Kind::Long => Constant::integer(kind, 0),
            Kind::Float => Constant::Float(0),
            Kind::Double => Constant::Double(0),
            Kind::Reference => Constant::Null,
        }
    }

    /// A `long`, or its low half as an `int`.
    pub(crate) fn integer(kind: Kind, value: i64) -> Self {
        if kind == Kind::Int { Constant::Int(value as i32) } else { Constant::Long(value) }
    }

    /// A `double`, or the nearest `float`.
    pub(crate) fn floating(kind: Kind, value: f64) -> Self {
        if kind == Kind::Float { Constant::Float((value as f32).to_bits()) } else { Constant::Double(value.to_bits()) }
    }

    /// A number with the bits of a slot, or null.
    pub(crate) fn from_bits(kind: Kind, bits: u64) -> Self {
        match kind {
            Kind::Int | Kind::Long => Constant::integer(kind, bits as i64),
            Kind::Float => Constant::Float(bits as u32),
            Kind::Double => Constant::Double(bits),
            Kind::Reference => Constant::Null,
        }
    }

    /// The reverse. An `int` is widened with its sign.
    pub(crate) fn bits(self) -> u64 {
        match self {
            Constant::Int(value) => value as u64,
            Constant::Long(value) => value as u64,
            Constant::Float(bits) => bits.into(),
            Constant::Double(bits) => bits,
            Constant::Null | Constant::Object(..) => 0,
        }
    }

    pub(crate) fn kind(self) -> Kind {
        match self {
            Constant::Int(_) => Kind::Int,
            Constant::Long(_) => Kind::Long,
            Constant::Float(_) => Kind::Float,
            Constant::Double(_) => Kind::Double,
            Constant::Null | Constant::Object(..) => Kind::Reference,
        }
    }

    pub(crate) fn as_integer(self) -> Option<i64> {
        match self {
            Constant::Int(value) => Some(value.into()),
            Constant::Long(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_floating(self) -> Option<f64> {
        match self {
            Constant::Float(bits) => Some(f32::from_bits(bits).into()),
            Constant::Double(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
}

impl Kind {
    pub(crate) fn bits(self) -> u32 {
        if matches!(self, Kind::Int | Kind::Float) { 32 } else { 64 }
    }

    /// The bits of an integer of this kind, without its sign extension.
    pub(crate) fn unsigned(self, value: i64) -> u64 {
        value as u64 & (u64::MAX >> (64 - self.bits()))
    }
}

/// An operation on one number. Its result has the operand's kind, unless it converts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are those of Java's operators and methods")]
pub enum Unary {
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Rint,
    LeadingZeros,
    TrailingZeros,
    BitCount,
    ReverseBytes,
    /// A cast of Java's. To `boolean`, it keeps the lowest bit.
    Convert(Primitive),
    /// The same bits as the other kind of that width.
    Reinterpret,
}

impl Unary {
    pub(crate) fn takes(self, kind: Kind) -> bool {
        match self {
            _ if kind == Kind::Reference => false,
            Unary::Convert(to) => to.size() >= 4 || kind == Kind::Int,
            Unary::Negate | Unary::Abs | Unary::Reinterpret => true,
            Unary::Sqrt | Unary::Floor | Unary::Ceil | Unary::Rint => kind.is_floating(),
            Unary::LeadingZeros | Unary::TrailingZeros | Unary::BitCount | Unary::ReverseBytes => !kind.is_floating(),
        }
    }

    pub(crate) fn fold(self, x: Constant) -> Option<Constant> {
        let kind = x.kind();
        match (self, x) {
            (Unary::Reinterpret, Constant::Int(bits)) => Some(Constant::Float(bits as u32)),
            (Unary::Reinterpret, Constant::Long(bits)) => Some(Constant::Double(bits as u64)),
            (Unary::Reinterpret, Constant::Float(bits)) => Some(Constant::Int(bits as i32)),
            (Unary::Reinterpret, Constant::Double(bits)) => Some(Constant::Long(bits as i64)),
            _ if kind.is_floating() => self.fold_floating(kind, x.as_floating()?),
            _ => self.fold_integer(kind, x.as_integer()?),
        }
    }

    fn fold_floating(self, kind: Kind, x: f64) -> Option<Constant> {
        let result = match self {
            Unary::Convert(Primitive::Int) => return Some(Constant::Int(x as i32)),
            Unary::Convert(Primitive::Long) => return Some(Constant::Long(x as i64)),
            // The machine decides which NaN results, and `==` on values can tell them apart.
            _ if x.is_nan() => return None,
            Unary::Convert(to) => return Some(Constant::floating(to.kind(), x)),
            Unary::Negate => -x,
            Unary::Abs => x.abs(),
            Unary::Sqrt if x >= 0.0 => x.sqrt(),
            Unary::Floor => x.floor(),
            Unary::Ceil => x.ceil(),
            Unary::Rint => x.round_ties_even(),
            _ => return None,
        };
        Some(Constant::floating(kind, result))
    }

    fn fold_integer(self, kind: Kind, x: i64) -> Option<Constant> {
        let unused_bits = 64 - kind.bits();
        let result = match self {
            Unary::Convert(Primitive::Float) => return Some(Constant::Float((x as f32).to_bits())),
            Unary::Convert(Primitive::Double) => return Some(Constant::Double((x as f64).to_bits())),
            Unary::Convert(Primitive::Boolean) => return Some(Constant::Int(x as i32 & 1)),
            Unary::Convert(Primitive::Byte) => return Some(Constant::Int((x as i8).into())),
            Unary::Convert(Primitive::Char) => return Some(Constant::Int((x as u16).into())),
            Unary::Convert(Primitive::Short) => return Some(Constant::Int((x as i16).into())),
            Unary::Convert(to) => return Some(Constant::integer(to.kind(), x)),
            Unary::Negate => x.wrapping_neg(),
            Unary::Abs => x.wrapping_abs(),
            Unary::LeadingZeros => (kind.unsigned(x).leading_zeros() - unused_bits).into(),
            Unary::TrailingZeros => x.trailing_zeros().min(kind.bits()).into(),
            Unary::BitCount => kind.unsigned(x).count_ones().into(),
            Unary::ReverseBytes => x.swap_bytes() >> unused_bits,
            _ => return None,
        };
        Some(Constant::integer(kind, result))
    }

    pub(crate) fn stamp(self, x: Stamp) -> Stamp {
        let Some(kind) = x.kind() else { return Stamp::Void };
        match (self, x.range()) {
            (Unary::Convert(to), Some(range)) if !to.kind().is_floating() && range.is_within(Range::of(to)) => {
                Stamp::integer(to.kind(), range)
            }
            (Unary::Convert(to), _) => Stamp::of_primitive(to),
            (Unary::Reinterpret, _) => Stamp::any(match kind {
                Kind::Int => Kind::Float,
                Kind::Float => Kind::Int,
                Kind::Long => Kind::Double,
                _ => Kind::Long,
            }),
            (Unary::Negate, Some(Range { low, high })) => {
                Stamp::integer(kind, Range::spanning(kind, [-i128::from(low), -i128::from(high)]))
            }
            (Unary::Abs, Some(Range { low, high })) => {
                Stamp::integer(kind, Range::spanning(kind, [0, i128::from(low).abs(), i128::from(high).abs()]))
            }
            (Unary::LeadingZeros | Unary::TrailingZeros | Unary::BitCount, _) => {
                Stamp::integer(kind, Range::new(0, kind.bits().into()))
            }
            _ => Stamp::any(kind),
        }
    }
}

/// How a three-way comparison orders its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// Integers.
    Signed,
    /// Integers, taken as unsigned.
    Unsigned,
    /// Floating-point, with -1 for NaN.
    NanLow,
    /// Floating-point, with 1 for NaN.
    NanHigh,
}

/// An operation on two numbers of one kind. The distance of a shift is an `int`, of which the low bits count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are those of Java's operators and methods")]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// Floating-point only, as is `Rem`.
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
    RotateLeft,
    Min,
    Max,
    MulHigh,
    UnsignedMulHigh,
    /// -1, 0 or 1.
    Order(Order),
}

impl Binary {
    pub(crate) fn takes(self, x: Kind, y: Kind) -> bool {
        let is_integer = matches!(x, Kind::Int | Kind::Long);
        match self {
            _ if self.is_shift() => is_integer && y == Kind::Int,
            _ if x != y || x == Kind::Reference => false,
            Binary::Add | Binary::Sub | Binary::Mul | Binary::Min | Binary::Max => true,
            Binary::Div | Binary::Rem | Binary::Order(Order::NanLow | Order::NanHigh) => !is_integer,
            _ => is_integer,
        }
    }

    pub(crate) fn is_associative_on_integers(self) -> bool {
        matches!(self, Binary::Add | Binary::Mul | Binary::And | Binary::Or | Binary::Xor | Binary::Min | Binary::Max)
    }

    pub(crate) fn is_shift(self) -> bool {
        matches!(self, Binary::Shl | Binary::Shr | Binary::Ushr | Binary::RotateLeft)
    }

    pub(crate) fn fold(self, x: Constant, y: Constant) -> Option<Constant> {
        let kind = x.kind();
        if kind.is_floating() {
            self.fold_floating(kind, x.as_floating()?, y.as_floating()?)
        } else {
            self.fold_integer(kind, x.as_integer()?, y.as_integer()?)
        }
    }

    /// Rounding a `double` result to `float` gives what the `float` operation would, for all of these.
    fn fold_floating(self, kind: Kind, x: f64, y: f64) -> Option<Constant> {
        let result = match self {
            Binary::Order(order) => {
                let unordered = if order == Order::NanLow { Ordering::Less } else { Ordering::Greater };
                return Some(Constant::Int(x.partial_cmp(&y).unwrap_or(unordered) as i32));
            }
            _ if x.is_nan() || y.is_nan() => return None,
            Binary::Add => x + y,
            Binary::Sub => x - y,
            Binary::Mul => x * y,
            Binary::Div => x / y,
            Binary::Rem => x % y,
            Binary::Min => std::cmp::min_by(x, y, f64::total_cmp),
            Binary::Max => std::cmp::max_by(x, y, f64::total_cmp),
            _ => return None,
        };
        (!result.is_nan()).then(|| Constant::floating(kind, result))
    }

    fn fold_integer(self, kind: Kind, x: i64, y: i64) -> Option<Constant> {
        let (bits, distance) = (kind.bits(), y as u32 % kind.bits());
        let result = match self {
            Binary::Order(Order::Unsigned) => return Some(Constant::Int((x as u64).cmp(&(y as u64)) as i32)),
            Binary::Order(_) => return Some(Constant::Int(x.cmp(&y) as i32)),
            Binary::Div | Binary::Rem => return None,
            Binary::Add => x.wrapping_add(y),
            Binary::Sub => x.wrapping_sub(y),
            Binary::Mul => x.wrapping_mul(y),
            Binary::And => x & y,
            Binary::Or => x | y,
            Binary::Xor => x ^ y,
            Binary::Shl => x << distance,
            Binary::Shr => x >> distance,
            Binary::Ushr => (kind.unsigned(x) >> distance) as i64,
            Binary::RotateLeft => x << distance | (kind.unsigned(x) >> ((bits - distance) % bits)) as i64,
            Binary::Min => x.min(y),
            Binary::Max => x.max(y),
            Binary::MulHigh => ((i128::from(x) * i128::from(y)) >> bits) as i64,
            Binary::UnsignedMulHigh => ((u128::from(kind.unsigned(x)) * u128::from(kind.unsigned(y))) >> bits) as i64,
        };
        Some(Constant::integer(kind, result))
    }

    pub(crate) fn stamp(self, x: Stamp, y: Stamp) -> Stamp {
        match (self, x.kind(), x.range().zip(y.range())) {
            (Binary::Order(_), ..) => Stamp::Int(Range::new(-1, 1)),
            (_, Some(kind), Some((x, y))) => Stamp::integer(kind, self.range(kind, x, y)),
            _ => x,
        }
    }

    pub(crate) fn range(self, kind: Kind, x: Range, y: Range) -> Range {
        let constants = [x, y].map(|range| range.constant().map(|value| Constant::integer(kind, value)));
        if let [Some(x), Some(y)] = constants
            && let Some(result) = self.fold(x, y).and_then(Constant::as_integer)
        {
            return Range::exactly(result);
        }
        let [a, b, c, d] = [x.low, x.high, y.low, y.high].map(i128::from);
        let distance = y.constant().map(|distance| distance as u32 % kind.bits());
        match (self, distance) {
            (Binary::Add, _) => Range::spanning(kind, [a + c, b + d]),
            (Binary::Sub, _) => Range::spanning(kind, [a - d, b - c]),
            (Binary::Mul, _) => Range::spanning(kind, [a * c, a * d, b * c, b * d]),
            (Binary::Min, _) => Range::new(x.low.min(y.low), x.high.min(y.high)),
            (Binary::Max, _) => Range::new(x.low.max(y.low), x.high.max(y.high)),
            (Binary::And, _) => match [x, y].into_iter().filter(|range| range.is_natural()).map(|r| r.high).min() {
                Some(high) => Range::new(0, high),
                None => Range::all(kind),
            },
            (Binary::Or | Binary::Xor, _) if x.is_natural() && y.is_natural() => {
                let low = if self == Binary::Or { x.low.max(y.low) } else { 0 };
                Range::new(low, i64::MAX >> ((x.high | y.high).leading_zeros() - 1))
            }
            (Binary::Shl, Some(distance)) => Range::spanning(kind, [a << distance, b << distance]),
            (Binary::Ushr, Some(distance @ 1..)) if !x.is_natural() => {
                Range::new(0, (kind.unsigned(-1) >> distance) as i64)
            }
            (Binary::Ushr, _) if !x.is_natural() => Range::all(kind),
            (Binary::Shr | Binary::Ushr, Some(distance)) => Range::new(x.low >> distance, x.high >> distance),
            (Binary::Shr | Binary::Ushr, None) => x.union(Range::exactly(0)),
            _ => Range::all(kind),
        }
    }
}

/// Integer division, which rounds towards zero and wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Division {
    Quotient,
    Remainder,
}

impl Division {
    pub fn fold(self, x: Constant, y: Constant) -> Option<Constant> {
        let (dividend, divisor) = (x.as_integer()?, y.as_integer().filter(|&y| y != 0)?);
        let result = match self {
            Division::Quotient => dividend.wrapping_div(divisor),
            Division::Remainder => dividend.wrapping_rem(divisor),
        };
        Some(Constant::integer(x.kind(), result))
    }

    pub fn range(self, kind: Kind, x: Range, y: Range) -> Range {
        let towards_zero = x.union(Range::exactly(0));
        match self {
            Division::Quotient if y.low > 0 => Range::new(towards_zero.low / y.low, towards_zero.high / y.low),
            Division::Quotient => Range::all(kind),
            Division::Remainder => {
                let bound = y.low.unsigned_abs().max(y.high.unsigned_abs()).saturating_sub(1) as i64;
                towards_zero.intersection(Range::new(-bound, bound))
            }
        }
    }
}

/// A comparison. The others are these, negated or with their operands swapped. All are false for NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    Less,
    /// Floating-point only, where it is not the negation of a `Less`.
    LessOrEqual,
    /// `Less` on unsigned integers.
    Below,
}

impl Condition {
    pub fn fold_floating(self, x: f64, y: f64) -> bool {
        match self {
            Condition::Equal => x == y,
            Condition::Less | Condition::Below => x < y,
            Condition::LessOrEqual => x <= y,
        }
    }

    /// The outcome, if it is the same for all integers in the ranges.
    pub fn decide(self, x: Range, y: Range) -> Option<bool> {
        let has_one_sign = |range: Range| range.low >= 0 || range.high < 0;
        match self {
            Condition::Equal if x.intersection(y).is_empty() => Some(false),
            Condition::Equal => x.constant().and(y.constant()).map(|_| true),
            Condition::Less if x.high < y.low => Some(true),
            Condition::Less if x.low >= y.high => Some(false),
            Condition::Below if y.constant() == Some(0) => Some(false),
            Condition::Below if has_one_sign(x) && has_one_sign(y) => match (x.is_natural(), y.is_natural()) {
                (true, false) => Some(true),
                (false, true) => Some(false),
                _ => Condition::Less.decide(x, y),
            },
            _ => None,
        }
    }

    /// The ranges of two integers for which the comparison came out as `holds`.
    pub fn refine(self, holds: bool, x: Range, y: Range) -> (Range, Range) {
        let ordered = |small: Range, large: Range, gap: i64| {
            let below = Range::new(small.low, small.high.min(large.high.saturating_sub(gap)));
            (below, Range::new(large.low.max(small.low.saturating_add(gap)), large.high))
        };
        match (self, holds) {
            (Condition::Equal, true) => (x.intersection(y), x.intersection(y)),
            (Condition::Equal, false) => {
                (y.constant().map_or(x, |value| x.without(value)), x.constant().map_or(y, |value| y.without(value)))
            }
            (Condition::Less, true) => ordered(x, y, 1),
            (Condition::Less, false) => {
                let (y, x) = ordered(y, x, 0);
                (x, y)
            }
            (Condition::Below, true) if y.is_natural() => ordered(Range::new(x.low.max(0), x.high), y, 1),
            _ => (x, y),
        }
    }
}

#[cfg(test)]
mod tests;
