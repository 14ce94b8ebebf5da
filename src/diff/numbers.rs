//! Tokens as numbers, for comparing under a tolerance.

/// A finite decimal number. `nan`, `inf` and hexadecimal forms are only text.
#[inline]
pub fn parse(token: &[u8]) -> Option<f64> {
    fast_float2::parse::<f64, _>(token).ok().filter(|number| number.is_finite())
}

/// Whether the error is at most `tolerance`, absolutely or relative to `expected`.
#[inline]
pub fn within(expected: f64, actual: f64, tolerance: f64) -> bool {
    let bound = tolerance * expected.abs().max(1.0);
    // An error of exactly the bound in decimal can round to a hair more in binary.
    let rounding = 2.0 * f64::EPSILON * expected.abs().max(bound);
    (actual - expected).abs() <= bound + rounding.min(bound / 1000.0)
}

pub fn is_integer(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    digits.iter().all(u8::is_ascii_digit)
}
