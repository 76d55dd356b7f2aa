//! Ranges of signed integers.

use crate::host::{Kind, Primitive};

/// The integers from `low` to `high`, both included. It is empty only in code that cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const BOOLEAN: Range = Range::new(0, 1);
    pub const LENGTH: Range = Range::new(0, i32::MAX as i64);

    pub const fn new(low: i64, high: i64) -> Self {
        Range { low, high }
    }

    pub fn exactly(value: i64) -> Self {
        Range::new(value, value)
    }

    /// Every `int`, or every `long`.
    pub fn all(kind: Kind) -> Self {
        Range::of(if kind == Kind::Int { Primitive::Int } else { Primitive::Long })
    }

    pub fn of(primitive: Primitive) -> Self {
        match primitive {
            Primitive::Boolean => Range::BOOLEAN,
            Primitive::Byte => Range::new(i8::MIN.into(), i8::MAX.into()),
            Primitive::Char => Range::new(0, u16::MAX.into()),
            Primitive::Short => Range::new(i16::MIN.into(), i16::MAX.into()),
            Primitive::Int => Range::new(i32::MIN.into(), i32::MAX.into()),
            _ => Range::new(i64::MIN, i64::MAX),
        }
    }

    /// The least range that holds these exact results, or all of the kind if one of them would wrap.
    pub fn spanning<const N: usize>(kind: Kind, results: [i128; N]) -> Self {
        let all = Range::all(kind);
        let (low, high) = results.into_iter().fold((i128::MAX, i128::MIN), |(low, high), x| (low.min(x), high.max(x)));
        if low < all.low.into() || high > all.high.into() { all } else { Range::new(low as i64, high as i64) }
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_within(self, other: Range) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_natural(self) -> bool {
        self.low >= 0
    }

    pub fn union(self, other: Range) -> Self {
        Range::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn intersection(self, other: Range) -> Self {
        Range::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// The range without one value, as far as a range can say that.
    pub fn without(self, value: i64) -> Self {
        if self.constant().is_some() {
            return self;
        }
        Range::new(self.low + i64::from(self.low == value), self.high - i64::from(self.high == value))
    }
}
