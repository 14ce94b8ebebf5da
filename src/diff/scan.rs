//! Finds the first difference.
//!
//! Equal bytes are passed in bulk, and tokens are looked at only where the bytes differ. Once white
//! space alone has differed, it probably will again, so both streams are squeezed from there on.

use std::io;

use super::blanks::{common_prefix, is_blank, through_last_blank};
use super::window::{LONGEST_TOKEN, Window};
use super::{FilePair, numbers};
use crate::model::{Comparison, Match};
use crate::text::quoted;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Takes shortcuts that make a difference's offsets meaningless.
    Decide,
    Locate,
}

pub enum Scan {
    Same { note: Option<String> },
    Different(Spot),
}

/// Offsets into the answer and the output.
#[derive(Clone, Copy)]
pub struct Spot {
    pub answer: u64,
    pub output: u64,
}

pub fn scan(pair: FilePair, comparison: Comparison, goal: Goal) -> io::Result<Scan> {
    let [answer, output] =
        pair.open(comparison.mode, goal)?.map(|text| Window::new(text, pair.length));
    let mut scanner = Scanner { answer, output, comparison, goal, note: None, starts_line: true };
    scanner.advance(0)?;
    match comparison.mode {
        Match::Exact => scanner.bytes(),
        Match::Spaces => scanner.tokens_and_spaces(),
        Match::Tokens | Match::Lines | Match::NonblankLines => scanner.tokens(),
    }
}

struct Scanner<'a> {
    answer: Window<'a>,
    output: Window<'a>,
    comparison: Comparison,
    goal: Goal,
    note: Option<String>,
    /// Whether no token has been passed since the last line end.
    starts_line: bool,
}

impl Scanner<'_> {
    fn bytes(mut self) -> io::Result<Scan> {
        while let count @ 1.. = common_prefix(self.answer.rest(), self.output.rest()) {
            self.advance(count)?;
        }
        Ok(self.finish())
    }

    fn tokens(mut self) -> io::Result<Scan> {
        let by_line = self.comparison.mode != Match::Tokens;
        let places = self.comparison.tolerance.and_then(numbers::places_for);
        self.skip_equal_tokens()?;
        loop {
            let before_gap = self.spot();
            let line_ends = (self.answer.skip_blanks()?, self.output.skip_blanks()?);
            let breaks_differ = by_line && !self.break_alike(line_ends);
            let (expected, actual) = (self.answer.token(), self.output.token());
            let lengths = (expected.len(), actual.len());
            if lengths.0 == 0 || lengths.1 == 0 {
                return Ok(self.finish());
            }
            if breaks_differ {
                return Ok(Scan::Different(before_gap));
            }
            if lengths.0.max(lengths.1) == LONGEST_TOKEN {
                if !self.skip_long_token()? {
                    return Ok(Scan::Different(self.spot()));
                }
            } else if expected == actual {
                if self.goal == Goal::Decide {
                    self.answer.start_squeezing(by_line);
                    self.output.start_squeezing(by_line);
                }
                self.advance(lengths.0)?;
                self.skip_equal_tokens()?;
            } else if places.is_some_and(|it| {
                numbers::agree_to(it, (self.answer.rest(), self.output.rest()), lengths)
            }) || is_tolerated(expected, actual, self.comparison, &mut self.note)
            {
                self.answer.advance(lengths.0)?;
                self.output.advance(lengths.1)?;
            } else {
                return Ok(Scan::Different(self.spot()));
            }
        }
    }

    fn tokens_and_spaces(mut self) -> io::Result<Scan> {
        loop {
            self.skip_equal_tokens()?;
            let (expected, actual) = (self.answer.token(), self.output.token());
            let lengths = (expected.len(), actual.len());
            if lengths.0 == 0 || lengths.1 == 0 {
                // Equal white space has been passed, so this is the end or a difference.
                return Ok(self.finish());
            } else if lengths.0.max(lengths.1) == LONGEST_TOKEN {
                if !self.skip_long_token()? {
                    return Ok(Scan::Different(self.spot()));
                }
            } else if expected == actual
                || is_tolerated(expected, actual, self.comparison, &mut self.note)
            {
                self.answer.advance(lengths.0)?;
                self.output.advance(lengths.1)?;
            } else {
                return Ok(Scan::Different(self.spot()));
            }
        }
    }

    /// Whether these numbers of line ends before the next two tokens come to the same.
    fn break_alike(&mut self, (answer, output): (u64, u64)) -> bool {
        let has_broken = std::mem::take(&mut self.starts_line);
        answer == output
            || (self.comparison.mode == Match::NonblankLines
                && (has_broken || (answer > 0 && output > 0)))
    }

    /// Passes what the two have in common, up to the start of the token in which they part.
    fn skip_equal_tokens(&mut self) -> io::Result<()> {
        loop {
            let rest = self.answer.rest();
            let passed =
                &rest[..through_last_blank(&rest[..common_prefix(rest, self.output.rest())])];
            if passed.is_empty() {
                return Ok(());
            }
            if self.comparison.mode == Match::NonblankLines {
                let last_mark = passed.iter().rfind(|&&byte| byte == b'\n' || !is_blank(byte));
                self.starts_line = last_mark.map_or(self.starts_line, |&byte| byte == b'\n');
            }
            self.advance(passed.len())?;
        }
    }

    /// Passes a token that is too long to be a number. Stops where it differs, if it does.
    fn skip_long_token(&mut self) -> io::Result<bool> {
        loop {
            let (expected, actual) = (self.answer.token(), self.output.token());
            let length = expected.len();
            if expected != actual
                && !(self.comparison.ignore_case && expected.eq_ignore_ascii_case(actual))
            {
                self.advance(common_prefix(expected, actual))?;
                return Ok(false);
            }
            self.advance(length)?;
            if length < LONGEST_TOKEN {
                return Ok(true);
            }
        }
    }

    fn advance(&mut self, count: usize) -> io::Result<()> {
        self.answer.advance(count)?;
        self.output.advance(count)
    }

    fn spot(&self) -> Spot {
        Spot { answer: self.answer.offset(), output: self.output.offset() }
    }

    fn finish(self) -> Scan {
        if self.answer.rest().is_empty() && self.output.rest().is_empty() {
            Scan::Same { note: self.note }
        } else {
            Scan::Different(self.spot())
        }
    }
}

/// Whether unequal tokens pass anyway. Where a package lets integers differ, this notes the first
/// that does: counts and indices are rarely meant to.
#[inline]
fn is_tolerated(
    expected: &[u8],
    actual: &[u8],
    rules: Comparison,
    note: &mut Option<String>,
) -> bool {
    if let Some(tolerance) = rules.tolerance {
        if numbers::is_integer(expected) && numbers::is_integer(actual) {
            let are_equal = numbers::are_equal_integers(expected, actual);
            if !tolerance.covers_integers {
                return are_equal;
            }
            if !are_equal && note.is_none() {
                let (expected, actual) = (quoted(expected), quoted(actual));
                *note = Some(format!(
                    "an integer differed within the tolerance: expected {expected}, got {actual}"
                ));
            }
        }
        if let (Some(wanted), Some(got)) = (numbers::parse(expected), numbers::parse(actual)) {
            return numbers::within(wanted, got, tolerance);
        }
    }
    rules.ignore_case && expected.eq_ignore_ascii_case(actual)
}
