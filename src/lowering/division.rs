//! Division by a constant, as multiplication (Granlund and Montgomery, 1994).

use crate::builder::Builder;
use crate::host::{Kind, Primitive};
use crate::nodes::{Binary, Division, NodeId, Unary};

pub fn divide(builder: &mut Builder, division: Division, x: NodeId, y: NodeId) -> NodeId {
    let Some(divisor) = builder.graph.integer(y).filter(|divisor| divisor.unsigned_abs() > 1) else {
        return builder.divide(division, x, y);
    };
    let magnitude = quotient(builder, x, divisor.unsigned_abs());
    let quotient = if divisor < 0 { builder.unary(Unary::Negate, magnitude) } else { magnitude };
    match division {
        Division::Quotient => quotient,
        Division::Remainder => {
            let multiple = builder.binary(Binary::Mul, quotient, y);
            builder.binary(Binary::Sub, x, multiple)
        }
    }
}

fn quotient(builder: &mut Builder, x: NodeId, divisor: u64) -> NodeId {
    let kind = builder.graph.kind(x);
    let (bits, log) = (i64::from(kind.bits()), i64::from((divisor - 1).ilog2() + 1));
    // -1 for a negative dividend, whose quotient rounds up.
    let sign = if builder.range(x).is_natural() { builder.zero(kind) } else { builder.with(Binary::Shr, x, bits - 1) };
    if divisor.is_power_of_two() {
        let bias = builder.with(Binary::Ushr, sign, bits - log);
        let biased = builder.binary(Binary::Add, x, bias);
        return builder.with(Binary::Shr, biased, log);
    }
    let multiplier = ((1u128 << (bits - 1 + log)) / u128::from(divisor) + 1) as i64;
    let floor = if kind == Kind::Int {
        let wide = builder.convert(x, Primitive::Long);
        let product = builder.with(Binary::Mul, wide, multiplier);
        let shifted = builder.with(Binary::Shr, product, bits - 1 + log);
        builder.convert(shifted, Primitive::Int)
    } else {
        // The multiplier has its top bit set, so as a signed number it falls 2^64 short.
        let high = builder.with(Binary::MulHigh, x, multiplier);
        let corrected = builder.binary(Binary::Add, high, x);
        builder.with(Binary::Shr, corrected, log - 1)
    };
    builder.binary(Binary::Sub, floor, sign)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::host::Constant;
    use crate::testing::{NoClasses, seeded};

    fn number() -> impl Strategy<Value = i64> {
        let near_power = (0..64u32, -2i64..3, any::<bool>())
            .prop_map(|(log, by, negated)| (1i64 << log).wrapping_add(by).wrapping_mul(if negated { -1 } else { 1 }));
        prop_oneof![any::<i64>(), -1000i64..1000, near_power]
    }

    proptest! {
        #![proptest_config(seeded(5000))]

        /// The builder folds each step, so the sequence is evaluated as it is made.
        #[test]
        fn the_sequence_gives_what_division_does(x in number(), y in number(), is_long: bool) {
            let kind = if is_long { Kind::Long } else { Kind::Int };
            let (x, y) = (Constant::integer(kind, x), Constant::integer(kind, y));
            prop_assume!(y != Constant::zero(kind));
            let mut builder = Builder::new(&NoClasses);
            let (dividend, divisor) = (builder.constant(x), builder.constant(y));
            for division in [Division::Quotient, Division::Remainder] {
                let result = divide(&mut builder, division, dividend, divisor);
                prop_assert_eq!(builder.graph.constant(result), division.fold(x, y));
            }
        }
    }
}
