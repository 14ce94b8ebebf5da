//! `--match numbers`: finds the numbers in a text, and compares only those.

use std::io;

use super::numbers::{are_equal_decimals, is_integer, is_tolerated};
use super::offsets::{Offsets, ScanResult};
use super::window::{LONGEST_TOKEN, Window};
use crate::model::Comparison;

/// The most of a number that is compared at once. The window shows enough after it to find its end.
const LONGEST_PIECE: usize = LONGEST_TOKEN - 8;
const UNICODE_MINUS: &[u8] = "\u{2212}".as_bytes();
/// What may stand between a sign and its digits, as in `-$5.00`.
const CURRENCIES: [&str; 3] = ["$", "€", "£"];

/// Compares the numbers of two texts. Returns `None` if the answer has no number.
pub fn scan(
    answer: Window,
    output: Window,
    comparison: Comparison,
) -> io::Result<Option<ScanResult>> {
    let (mut answer, mut output) = (Numbers::new(answer)?, Numbers::new(output)?);
    if answer.piece().is_empty() {
        return Ok(None);
    }
    let mut note = None;
    let mut is_long = false;
    loop {
        let (expected, actual) = (answer.piece(), output.piece());
        let continues = expected.len().max(actual.len()) == LONGEST_PIECE;
        if expected.is_empty() && actual.is_empty() && !is_long {
            return Ok(Some(ScanResult::Same { note }));
        }
        let is_whole = !is_long && !continues;
        let are_alike =
            expected == actual || (is_whole && are_close(expected, actual, comparison, &mut note));
        if !are_alike || (is_whole && answer.contradicts(&output)) {
            let offsets = Offsets { answer: answer.text.offset(), output: output.text.offset() };
            return Ok(Some(ScanResult::Different(offsets)));
        }
        let lengths = [expected.len(), actual.len()];
        for (numbers, length) in [&mut answer, &mut output].into_iter().zip(lengths) {
            numbers.text.advance(length)?;
            if !continues {
                numbers.skip_to_number(b'0')?;
            }
        }
        is_long = continues;
    }
}

pub fn has_number(text: Window) -> io::Result<bool> {
    Ok(!Numbers::new(text)?.piece().is_empty())
}

/// The number that a text starts with. It is empty if there is none.
pub fn leading_number(text: &[u8]) -> &[u8] {
    let digits_at =
        |at: usize| text.iter().skip(at).take_while(|byte| byte.is_ascii_digit()).count();
    let sign = match text {
        [b'+' | b'-', ..] => 1,
        _ if text.starts_with(UNICODE_MINUS) => UNICODE_MINUS.len(),
        _ => 0,
    };
    let currency = CURRENCIES.iter().find(|symbol| text[sign..].starts_with(symbol.as_bytes()));
    let sign = sign + currency.filter(|_| sign > 0).map_or(0, |symbol| symbol.len());
    let mut end = sign + digits_at(sign);
    if text.get(end) == Some(&b'.') && digits_at(end + 1) > 0 {
        end += 1 + digits_at(end + 1);
    }
    if end == sign {
        return &[];
    }
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        if digits_at(exponent) > 0 {
            end = exponent + digits_at(exponent);
        }
    }
    &text[..end]
}

/// Whether two numbers have the same value, or differ within the tolerance.
fn are_close(expected: &[u8], actual: &[u8], rules: Comparison, note: &mut Option<String>) -> bool {
    if expected.is_empty() || actual.is_empty() {
        return false;
    }
    let in_ascii = |number: &[u8]| {
        let is_negative = number.starts_with(b"-") || number.starts_with(UNICODE_MINUS);
        let digits = number.iter().skip_while(|byte| !matches!(byte, b'0'..=b'9' | b'.'));
        Vec::from_iter(is_negative.then_some(b'-').into_iter().chain(digits.copied()))
    };
    let (expected, actual) = (in_ascii(expected), in_ascii(actual));
    are_equal_decimals(&expected, &actual) || is_tolerated(&expected, &actual, rules, note)
}

/// A text that is at a number, or at its end.
struct Numbers<'a> {
    text: Window<'a>,
    /// The last byte before the number that is not a space.
    before: u8,
    /// Whether a comma comes directly before the number.
    follows_comma: bool,
}

impl<'a> Numbers<'a> {
    fn new(mut text: Window<'a>) -> io::Result<Self> {
        text.advance(0)?;
        let mut numbers = Self { text, before: b' ', follows_comma: false };
        numbers.skip_to_number(b' ')?;
        Ok(numbers)
    }

    /// The number here, or the next piece of a long one.
    fn piece(&self) -> &[u8] {
        let rest = self.text.rest();
        let number = leading_number(&rest[..rest.len().min(LONGEST_TOKEN)]);
        &number[..number.len().min(LONGEST_PIECE)]
    }

    /// Whether two equal numbers are parts of different values: `3-4i` and `3+4i`, `3,05` and `3,5`,
    /// or `-0,5` and `0,5`.
    fn contradicts(&self, other: &Self) -> bool {
        let (own, others) = (self.piece(), other.piece());
        if matches!([self.sign(), other.sign()], [b'+', b'-'] | [b'-', b'+']) {
            return !own.is_empty();
        }
        if self.follows_comma && other.follows_comma && is_integer(own) && is_integer(others) {
            return own.len() != others.len() && own.iter().any(|&digit| digit != b'0');
        }
        let has_fraction = matches!(self.text.rest()[own.len()..], [b',', b'0'..=b'9', ..]);
        has_fraction && is_integer(own) && own.starts_with(b"-") != others.starts_with(b"-")
    }

    /// What may join the number to the term before it, as `+` does in `3 +4i` and in `3 + 4i`.
    fn sign(&self) -> u8 {
        if self.piece().starts_with(b"+") && self.before != b'-' { b'+' } else { self.before }
    }

    /// Skips to the next number. `previous` is the byte before the current one.
    fn skip_to_number(&mut self, mut previous: u8) -> io::Result<()> {
        // A name starts with a letter, as `num1` does and `3x4` does not.
        let mut is_in_name = false;
        let mut is_after_number = previous.is_ascii_digit();
        self.before = previous;
        while let Some(&byte) = self.text.rest().first() {
            let may_start = match byte {
                b'0'..=b'9' => !is_in_name,
                // It is a full stop in `done.5` and in `...5`.
                b'.' => !previous.is_ascii_alphanumeric() && previous != b'.',
                // It is a dash in `1-5`.
                b'+' | b'-' => !previous.is_ascii_digit(),
                _ => byte == UNICODE_MINUS[0],
            };
            if may_start && !self.piece().is_empty() {
                break;
            }
            let is_in_word = byte.is_ascii_alphanumeric() || byte == b'_';
            is_after_number &= is_in_word;
            is_in_name = is_in_word && (is_in_name || (byte != b'_' && !is_after_number));
            previous = byte;
            if byte != b' ' {
                self.before = byte;
            }
            self.text.advance(1)?;
        }
        self.follows_comma = previous == b',';
        Ok(())
    }
}
