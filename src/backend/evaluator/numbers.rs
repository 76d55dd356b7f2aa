//! Arithmetic. Constant folding defines it, except that it leaves each NaN to the machine.

use crate::host::{Constant, Primitive};
use crate::nodes::{Binary, Condition, Unary};

macro_rules! on_floats {
    (|$($x:ident),*| $body:expr) => {
        match ($($x,)*) {
            ($(Constant::Float($x),)*) => {
                $(let $x = f32::from_bits($x);)*
                Constant::Float($body.to_bits())
            }
            ($($x,)*) => {
                $(let $x = f64::from_bits($x.bits());)*
                Constant::Double($body.to_bits())
            }
        }
    };
}

pub fn unary(op: Unary, x: Constant) -> Constant {
    op.fold(x).unwrap_or_else(|| match (op, x) {
        (Unary::Convert(Primitive::Double), Constant::Float(bits)) => {
            Constant::Double(f64::from(f32::from_bits(bits)).to_bits())
        }
        (Unary::Convert(Primitive::Float), Constant::Double(bits)) => {
            Constant::Float((f64::from_bits(bits) as f32).to_bits())
        }
        (Unary::Convert(_), _) => x,
        _ => on_floats!(|x| match op {
            Unary::Negate => -x,
            Unary::Abs => x.abs(),
            Unary::Sqrt => x.sqrt(),
            // Rounding only makes a NaN quiet.
            _ => x + x,
        }),
    })
}

pub fn binary(op: Binary, x: Constant, y: Constant) -> Constant {
    op.fold(x, y).unwrap_or_else(|| {
        on_floats!(|x, y| match op {
            Binary::Rem => x % y,
            // Of two NaNs the machine keeps the first, but Rust may swap operands.
            _ if x.is_nan() => x + x,
            Binary::Sub => x - y,
            Binary::Mul => x * y,
            Binary::Div => x / y,
            _ => x + y,
        })
    })
}

pub fn compare(condition: Condition, x: Constant, y: Constant) -> bool {
    if let Some((x, y)) = x.as_floating().zip(y.as_floating()) {
        return condition.fold_floating(x, y);
    }
    let (x, y) = (x.bits(), y.bits());
    match condition {
        Condition::Equal => x == y,
        Condition::Less => (x as i64) < y as i64,
        Condition::LessOrEqual => x as i64 <= y as i64,
        Condition::Below => x < y,
    }
}
