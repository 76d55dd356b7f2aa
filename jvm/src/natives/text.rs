//! Natives for decimal numbers and Unicode.

use std::fmt::LowerExp;
use std::str::FromStr;

use unicode_general_category::get_general_category;

use crate::exceptions::{Exception, Java};

/// What `Double.toString` or `Float.toString` returns.
pub fn decimal<T: ryu::Float + LowerExp + Into<f64>>(value: T) -> String {
    let wide: f64 = value.into();
    let sign = if wide.is_sign_negative() { "-" } else { "" };
    match wide.abs() {
        f64::INFINITY => return format!("{sign}Infinity"),
        0.0 => return format!("{sign}0.0"),
        _ if wide.is_nan() => return "NaN".into(),
        _ => {}
    }
    let (mut digits, mut exponent) = significant_digits(ryu::Buffer::new().format_finite(value));
    // Java prints at least two digits, and picks the closest two.
    if digits.len() == 1 {
        (digits, exponent) = significant_digits(&format!("{value:.1e}"));
    }
    let with_point = |whole: usize| {
        let padded = format!("{digits:0<width$}", width = whole + 1);
        format!("{sign}{}.{}", &padded[..whole], &padded[whole..])
    };
    match exponent {
        -3..0 => format!("{sign}0.{}{digits}", "0".repeat(!exponent as usize)),
        0..7 => with_point(exponent as usize + 1),
        _ => format!("{}E{exponent}", with_point(1)),
    }
}

/// The digits of a decimal that is not zero, without zeroes at either end, and the power of ten of the first.
fn significant_digits(decimal: &str) -> (String, i32) {
    let (mantissa, exponent) =
        decimal.trim_start_matches('-').split_once('e').unwrap_or((decimal.trim_start_matches('-'), "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [whole, fraction].concat();
    let leading_zeroes = all.len() - all.trim_start_matches('0').len();
    let exponent: i32 = exponent.parse().expect("the exponent is a number");
    (all.trim_matches('0').into(), exponent + whole.len() as i32 - 1 - leading_zeroes as i32)
}

pub fn parse<T: FromStr>(decimal: String) -> Java<T> {
    decimal.parse().map_err(|_| Exception::NumberFormatException.with(decimal))
}

/// What `Character.getType` returns.
pub fn general_category(point: u32) -> u32 {
    // In the order of Java's numbers, which skip 17.
    const CATEGORIES: &str =
        "Cn Lu Ll Lt Lm Lo Mn Me Mc Nd Nl No Zs Zl Zp Cc Cf - Co Cs Pd Ps Pe Pc Po Sm Sc Sk So Pi Pf";
    let category = char::from_u32(point).map_or("Cs", |character| get_general_category(character).abbreviation());
    CATEGORIES.split(' ').position(|other| other == category).unwrap_or(0) as u32
}

/// Maps the text between lone surrogates, and keeps those.
pub fn map_case(units: &[u16], map: fn(&str) -> String) -> Vec<u16> {
    let (mut mapped, mut run) = (Vec::new(), String::new());
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok(character) => run.push(character),
            Err(lone) => {
                mapped.extend(map(&std::mem::take(&mut run)).encode_utf16().chain([lone.unpaired_surrogate()]))
            }
        }
    }
    mapped.extend(map(&run).encode_utf16());
    mapped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_written_as_in_java() {
        let doubles = [1.0, -0.0, 0.001, 9.9e-4, 1234567.0, 1e7, 123.456, 5e-324, 2e23, f64::NEG_INFINITY];
        let expected = "1.0 -0.0 0.001 9.9E-4 1234567.0 1.0E7 123.456 4.9E-324 2.0E23 -Infinity";
        assert_eq!(doubles.map(decimal).join(" "), expected);
        assert_eq!([0.1f32, 1e-45, f32::NAN].map(decimal), ["0.1", "1.4E-45", "NaN"]);
    }
}
