//! Tokens as numbers, for comparing under a tolerance.

use wide::u8x32;

use crate::model::{Comparison, Tolerance, ToleranceRule};
use crate::text::quoted;

/// Whether two unequal tokens match anyway. If a package lets integers differ, the first that does
/// gets a note, since counts and indices are rarely meant to.
#[inline]
pub fn is_tolerated(
    expected: &[u8],
    actual: &[u8],
    rules: Comparison,
    note: &mut Option<String>,
) -> bool {
    if let Some(tolerance) = rules.tolerance {
        if tolerance.rule == ToleranceRule::WrittenIntegers && is_integer(expected) {
            let decimals = actual.strip_prefix(expected).and_then(|rest| rest.strip_prefix(b"."));
            return expected == actual
                || decimals.is_some_and(|digits| digits.iter().all(|&digit| digit == b'0'));
        }
        if is_integer(expected) && is_integer(actual) {
            let are_equal = are_equal_integers(expected, actual);
            if matches!(tolerance.rule, ToleranceRule::EqualIntegers | ToleranceRule::EqualDecimals)
            {
                // An answer such as `00101` is a string of digits, whose zeros matter.
                let is_string = tolerance.rule == ToleranceRule::EqualIntegers
                    && matches!(expected, [b'0', _, ..]);
                return if is_string { expected == actual } else { are_equal };
            }
            if !are_equal && note.is_none() {
                let (expected, actual) = (quoted(expected), quoted(actual));
                *note = Some(format!(
                    "an integer differed within the tolerance: expected {expected}, got {actual}"
                ));
            }
        }
        if let (Some(wanted), Some(got)) = (parse(expected), parse(actual)) {
            if tolerance.rule == ToleranceRule::EqualDecimals {
                return are_equal_decimals(expected, actual);
            }
            return within(wanted, got, tolerance);
        }
    }
    rules.ignore_case && expected.eq_ignore_ascii_case(actual)
}

/// A finite decimal number. `nan`, `inf` and hexadecimal forms are only text.
#[inline]
pub fn parse(token: &[u8]) -> Option<f64> {
    fast_float2::parse::<f64, _>(token).ok().filter(|number| number.is_finite())
}

#[inline]
pub fn within(expected: f64, actual: f64, tolerance: Tolerance) -> bool {
    let Tolerance { absolute, relative, rule } = tolerance;
    let error = (actual - expected).abs();
    match rule {
        ToleranceRule::EqualIntegers | ToleranceRule::WrittenIntegers => {
            let bound = absolute.max(relative * expected.abs());
            // An error of exactly the bound in decimal can round to slightly more in binary.
            let rounding = 2.0 * f64::EPSILON * expected.abs().max(bound);
            error <= bound + rounding.min(bound / 1000.0)
        }
        ToleranceRule::EqualDecimals => error == 0.0,
        ToleranceRule::Kattis => error <= absolute.max(relative * expected.abs()),
        ToleranceRule::Dmoj if relative == 0.0 => error <= absolute,
        ToleranceRule::Dmoj if absolute == 0.0 => {
            let (inner, outer) = (expected * (1.0 - relative), expected * (1.0 + relative));
            (inner.min(outer)..=inner.max(outer)).contains(&actual)
        }
        ToleranceRule::Dmoj => {
            error <= absolute
                || (expected.abs() >= relative && (1.0 - actual / expected).abs() <= relative)
        }
        ToleranceRule::CargoCompete => error <= absolute || error / actual.abs() <= relative,
    }
}

/// How many equal decimal places put two numbers within the tolerance, whatever digits follow.
pub fn places_for(tolerance: Tolerance) -> Option<u32> {
    (1..20).find(|&places| 10f64.powi(-(places as i32)) <= tolerance.absolute)
}

/// Whether two texts start with plain decimals of these lengths that are equal to `places` places.
/// Most close numbers are, and this is much faster than parsing them.
#[inline]
pub fn agree_to(places: u32, texts: [&[u8]; 2], [left_length, right_length]: [usize; 2]) -> bool {
    let (Some(&left), Some(&right)) = (texts[0].first_chunk(), texts[1].first_chunk()) else {
        return false;
    };
    if left_length.max(right_length) >= left.len() {
        return false;
    }
    let (left_lanes, right_lanes) = (u8x32::from_array(left), u8x32::from_array(right));
    let non_digit_bits = |lanes: u8x32, length: usize| {
        let values = lanes - u8x32::splat(b'0');
        !values.min(u8x32::splat(9)).simd_eq(values).to_bitmask() & ((1 << length) - 1)
    };
    let non_digits = non_digit_bits(left_lanes, left_length);
    // Apart from a minus sign, the decimal point must be the only byte that is not a digit.
    let point = non_digits ^ u32::from(left[0] == b'-');
    let equal_bytes = left_lanes.simd_eq(right_lanes).to_bitmask().trailing_ones();
    non_digits == non_digit_bits(right_lanes, right_length)
        && point.is_power_of_two()
        && left[point.ilog2() as usize] == b'.'
        && equal_bytes.min(left_length.min(right_length) as u32) > point.ilog2() + places
}

/// Whether a token is digits, with or without a sign.
#[inline]
pub fn is_integer(token: &[u8]) -> bool {
    let digits = without_sign(token);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

/// Whether two integers of any length have the same value, as `+07` and `7` do.
pub fn are_equal_integers(left: &[u8], right: &[u8]) -> bool {
    let digits = significant_digits(left);
    let have_same_sign = left.starts_with(b"-") == right.starts_with(b"-");
    digits == significant_digits(right) && (have_same_sign || digits.is_empty())
}

/// Whether two decimal numbers have exactly the same value, as `1.50` and `15e-1` do.
pub fn are_equal_decimals(left: &[u8], right: &[u8]) -> bool {
    normal_form(left).is_some_and(|left| Some(left) == normal_form(right))
}

/// Whether a decimal number is negative, its digits without the zeros at either end, and the power
/// of ten that they are multiplied by. `None` if the exponent is too large.
fn normal_form(number: &[u8]) -> Option<(bool, String, i64)> {
    let text = str::from_utf8(without_sign(number)).ok()?;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some((false, String::new(), 0));
    }
    let zeros = digits.len() - digits.trim_end_matches('0').len();
    let power = exponent.parse::<i64>().ok()?.checked_add(zeros as i64 - fraction.len() as i64)?;
    Some((number.starts_with(b"-"), significant.into(), power))
}

fn significant_digits(integer: &[u8]) -> &[u8] {
    let digits = without_sign(integer);
    let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
    &digits[zeros..]
}

#[inline]
fn without_sign(token: &[u8]) -> &[u8] {
    match token {
        [b'+' | b'-', rest @ ..] => rest,
        _ => token,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_integer_matches_only_itself() {
        let tolerance =
            Tolerance { rule: ToleranceRule::WrittenIntegers, ..Tolerance::either(1e-5) };
        let rules = Comparison { tolerance: Some(tolerance), ..Comparison::default() };
        let matches = |answer: &str, output: &str| {
            is_tolerated(answer.as_bytes(), output.as_bytes(), rules, &mut None)
        };
        assert!(matches("2", "2.00") && matches("2.0", "2") && matches("0.5", "0.500001"));
        assert!(!matches("998244352", "998240000.0") && !matches("0011", "11"));
    }
}
