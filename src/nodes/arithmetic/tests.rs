use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

/// A kind, and two of its integers, each inside a range.
fn operands() -> impl Strategy<Value = (Kind, [(i64, Range); 2])> {
    let edges = prop::sample::select(vec![i64::MIN, i32::MIN.into(), i32::MAX.into(), i64::MAX]);
    let number = prop_oneof![-70i64..70, any::<i64>(), (edges, -2i64..3).prop_map(|(x, by)| x.wrapping_add(by))];
    let operand = (prop::array::uniform3(number), prop::bool::weighted(0.3));
    (prop::sample::select(vec![Kind::Int, Kind::Long]), prop::array::uniform2(operand)).prop_map(|(kind, operands)| {
        let inside = operands.map(|(numbers, is_constant)| {
            let mut numbers = numbers.map(|x| Constant::integer(kind, x).as_integer().unwrap());
            numbers.sort_unstable();
            (numbers[1], if is_constant { Range::exactly(numbers[1]) } else { Range::new(numbers[0], numbers[2]) })
        });
        (kind, inside)
    })
}

fn admits(stamp: Stamp, result: Constant) -> bool {
    stamp.kind() == Some(result.kind())
        && stamp.range().is_none_or(|range| range.contains(result.as_integer().unwrap()))
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_stamp_admits_every_result((kind, [(x, xs), (y, ys)]) in operands()) {
        use Binary::*;
        let (a, b) = (Constant::integer(kind, x), Constant::integer(kind, y));
        for op in [Add, Sub, Mul, And, Or, Xor, Shl, Shr, Ushr, RotateLeft, Min, Max, MulHigh, UnsignedMulHigh] {
            let stamp = op.stamp(Stamp::integer(kind, xs), Stamp::integer(kind, ys));
            prop_assert!(admits(stamp, op.fold(a, b).unwrap()), "{op:?} gave {stamp:?}");
        }
        let casts = [Primitive::Boolean, Primitive::Byte, Primitive::Char, Primitive::Int, Primitive::Long];
        let counts = [Unary::Negate, Unary::Abs, Unary::LeadingZeros, Unary::TrailingZeros, Unary::BitCount];
        for op in casts.map(Unary::Convert).into_iter().chain(counts) {
            prop_assert!(admits(op.stamp(Stamp::integer(kind, xs)), op.fold(a).unwrap()), "{op:?}");
        }
        for op in [Division::Quotient, Division::Remainder] {
            let stamp = Stamp::integer(kind, op.range(kind, xs, ys));
            prop_assert!(op.fold(a, b).is_none_or(|result| admits(stamp, result)), "{op:?}");
        }
    }

    #[test]
    fn conditions_on_ranges_agree_with_their_members((_, [(x, xs), (y, ys)]) in operands()) {
        let is_below = (x as u64) < y as u64;
        let outcomes = [(Condition::Equal, x == y), (Condition::Less, x < y), (Condition::Below, is_below)];
        for (condition, holds) in outcomes {
            prop_assert!(condition.decide(xs, ys).is_none_or(|decided| decided == holds), "{condition:?}");
            let (xs, ys) = condition.refine(holds, xs, ys);
            prop_assert!(xs.contains(x) && ys.contains(y), "{condition:?}");
        }
    }
}

#[test]
fn minimum_orders_signed_zeroes_and_leaves_nan_to_the_machine() {
    let double = |x| Constant::floating(Kind::Double, x);
    assert_eq!(Binary::Min.fold(double(0.0), double(-0.0)), Some(double(-0.0)));
    assert_eq!(Binary::Max.fold(double(-0.0), double(0.0)), Some(double(0.0)));
    assert_eq!(Binary::Min.fold(double(1.0), double(f64::NAN)), None);
}
