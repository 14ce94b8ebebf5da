//! What a token must look like, and when two of them agree.

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    YesNo,
    Int32,
    Int64,
    /// A 64-bit integer that ends at a NUL byte, since casencmp reads it as a C string.
    Int64BeforeNul,
    /// An integer of any length.
    BigInt,
    /// A real with this absolute error.
    Absolute(f64),
    /// A real with this absolute or relative error.
    Relative(f64),
}

impl TokenKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Word => "a token",
            Self::YesNo => "YES or NO",
            Self::Int32 => "a 32-bit integer",
            Self::Int64 | Self::Int64BeforeNul => "a 64-bit integer",
            Self::BigInt => "an integer",
            Self::Absolute(_) | Self::Relative(_) => "a number",
        }
    }

    pub fn is_valid(self, token: &[u8]) -> bool {
        match self {
            Self::Word => !token.is_empty(),
            Self::YesNo => token.eq_ignore_ascii_case(b"yes") || token.eq_ignore_ascii_case(b"no"),
            Self::Int32 => integer(token).is_some_and(|value| i32::try_from(value).is_ok()),
            Self::Int64 => integer(token).is_some(),
            Self::Int64BeforeNul => integer(before_nul(token)).is_some(),
            Self::BigInt => is_canonical(token),
            Self::Absolute(_) | Self::Relative(_) => real(token).is_some(),
        }
    }

    /// Whether `actual` matches the valid token `expected`. A valid integer has only one form.
    pub fn agree(self, expected: &[u8], actual: &[u8]) -> bool {
        const SLACK: f64 = 1e-15;
        match self {
            _ if expected == actual => true,
            Self::Word | Self::Int32 | Self::Int64 | Self::BigInt => false,
            Self::Int64BeforeNul => before_nul(expected) == before_nul(actual),
            Self::YesNo => expected.eq_ignore_ascii_case(actual),
            Self::Absolute(error) | Self::Relative(error) => {
                let (Some(wanted), Some(got)) = (real(expected), real(actual)) else {
                    return false;
                };
                match self {
                    Self::Relative(_) => is_near(wanted, got, error + SLACK),
                    _ => wanted == got || (wanted - got).abs() <= error + SLACK,
                }
            }
        }
    }
}

fn is_near(wanted: f64, got: f64, error: f64) -> bool {
    const AS_GOOD_AS_INFINITE: f64 = 1e300;
    if wanted.abs().max(got.abs()) > AS_GOOD_AS_INFINITE {
        return wanted.abs().min(got.abs()) > AS_GOOD_AS_INFINITE && (wanted > 0.0) == (got > 0.0);
    }
    // `error * wanted` would round differently at the very edge.
    let (inner, outer) = (wanted * (1.0 - error), wanted * (1.0 + error));
    (got - wanted).abs() <= error || (inner.min(outer)..=inner.max(outer)).contains(&got)
}

fn before_nul(token: &[u8]) -> &[u8] {
    token.split(|&byte| byte == 0).next().unwrap_or(token)
}

/// Whether a token is an integer without `+`, leading zeros or `-0`.
fn is_canonical(token: &[u8]) -> bool {
    match token.strip_prefix(b"-").unwrap_or(token) {
        [b'1'..=b'9', rest @ ..] => rest.iter().all(u8::is_ascii_digit),
        _ => token == b"0",
    }
}

pub fn integer(token: &[u8]) -> Option<i64> {
    if is_canonical(token) { str::from_utf8(token).ok()?.parse().ok() } else { None }
}

/// The value of a decimal number. It may overflow to infinity, but `inf` is not a number.
fn real(token: &[u8]) -> Option<f64> {
    let (number, length) = fast_float2::parse_partial(token).ok()?;
    let (digits, rest) = token.split_at(length);
    // testlib leaves this to `scanf`, and glibc's swallows an exponent that has no digits.
    let is_bare_exponent = matches!(rest, [b'e' | b'E'] | [b'e' | b'E', b'+' | b'-'])
        && !digits.iter().any(u8::is_ascii_alphabetic);
    let is_decimal = matches!(digits, [.., b'0'..=b'9' | b'.']);
    (is_decimal && (rest.is_empty() || is_bare_exponent)).then_some(number)
}
