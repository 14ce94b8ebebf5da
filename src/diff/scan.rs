//! Finds the first difference.
//!
//! Equal bytes are skipped in bulk, and tokens are examined only where the bytes differ. Once white
//! space alone has differed, it probably will again, so runs of it are squeezed from there on.

use std::io::{self, Read};

use super::numbers::is_tolerated;
use super::offsets::{Offsets, ScanResult};
use super::pair::FilePair;
use super::whitespace::{common_prefix, is_blank, through_last_blank};
use super::window::{LONGEST_TOKEN, Window};
use super::{line_rules, numbers, numbers_only, tail};
use crate::model::{Comparison, LineRule, Match};

#[derive(Clone, Copy, PartialEq)]
pub enum ScanGoal {
    /// Only decide whether the files match, with shortcuts that make the offsets meaningless.
    Decide,
    /// Find the exact offsets of the difference.
    Locate,
}

/// The answer and the output from their starts, decoded only if the comparison needs that.
pub fn open(
    pair: FilePair<'_>,
    mode: Match,
    goal: ScanGoal,
) -> io::Result<[Box<dyn Read + '_>; 2]> {
    match mode {
        Match::Exact | Match::Spaces => Ok(pair.open_raw()),
        // The kind of line end cannot change this result.
        Match::Tokens if goal == ScanGoal::Decide && pair.bom.is_none() => Ok(pair.open_raw()),
        Match::Site(rule) => {
            // Only DMOJ takes a lone CR for a line end.
            let is_decoded = rule == LineRule::DmojFloats || pair.bom.is_some();
            let texts = if is_decoded { pair.open_decoded()? } else { pair.open_raw() };
            Ok(texts.map(|text| Box::new(line_rules::apply(rule, text)) as _))
        }
        _ => pair.open_decoded(),
    }
}

pub fn scan(pair: FilePair, comparison: Comparison, goal: ScanGoal) -> io::Result<ScanResult> {
    let [answer, mut output] =
        open(pair, comparison.mode, goal)?.map(|text| Window::new(text, pair.length));
    if comparison.mode == Match::Numbers {
        return match numbers_only::scan(answer, output, comparison)? {
            Some(result) => Ok(result),
            // Otherwise every output without a number would match.
            None => scan(pair, Comparison { mode: Match::Tokens, ..comparison }, goal),
        };
    }
    if comparison.mode == Match::Tail {
        output.skip_to(tail::start(pair)?)?;
    }
    let mut scanner =
        TokenScanner { answer, output, comparison, goal, note: None, starts_line: true };
    scanner.advance(0)?;
    match comparison.mode {
        Match::Exact => scanner.bytes(),
        Match::Spaces | Match::Site(_) => scanner.tokens_and_spaces(),
        _ => scanner.tokens(),
    }
}

struct TokenScanner<'a> {
    answer: Window<'a>,
    output: Window<'a>,
    comparison: Comparison,
    goal: ScanGoal,
    note: Option<String>,
    /// Whether no token has been read since the last line end.
    starts_line: bool,
}

impl TokenScanner<'_> {
    fn bytes(mut self) -> io::Result<ScanResult> {
        while let count @ 1.. = common_prefix(self.answer.rest(), self.output.rest()) {
            self.advance(count)?;
        }
        Ok(self.finish())
    }

    fn tokens(mut self) -> io::Result<ScanResult> {
        let by_line = matches!(self.comparison.mode, Match::Lines | Match::NonblankLines);
        let places = self.comparison.tolerance.and_then(numbers::places_for);
        self.skip_equal_tokens()?;
        loop {
            let before_gap = self.offsets();
            let line_ends = (self.answer.skip_blanks()?, self.output.skip_blanks()?);
            let breaks_differ = by_line && !self.line_breaks_match(line_ends);
            let (expected, actual) = (self.answer.token(), self.output.token());
            let lengths @ [expected_length, actual_length] = [expected.len(), actual.len()];
            if expected_length == 0 || actual_length == 0 {
                return Ok(self.finish());
            }
            if breaks_differ {
                return Ok(ScanResult::Different(before_gap));
            }
            if expected_length.max(actual_length) == LONGEST_TOKEN {
                if !self.skip_long_token()? {
                    return Ok(ScanResult::Different(self.offsets()));
                }
            } else if expected == actual {
                if self.goal == ScanGoal::Decide {
                    self.answer.start_squeezing(by_line);
                    self.output.start_squeezing(by_line);
                }
                self.advance(expected_length)?;
                self.skip_equal_tokens()?;
            } else if places.is_some_and(|places| {
                numbers::agree_to(places, [self.answer.rest(), self.output.rest()], lengths)
            }) || is_tolerated(expected, actual, self.comparison, &mut self.note)
            {
                self.answer.advance(expected_length)?;
                self.output.advance(actual_length)?;
            } else {
                return Ok(ScanResult::Different(self.offsets()));
            }
        }
    }

    fn tokens_and_spaces(mut self) -> io::Result<ScanResult> {
        loop {
            self.skip_equal_tokens()?;
            let (expected, actual) = (self.answer.token(), self.output.token());
            let [expected_length, actual_length] = [expected.len(), actual.len()];
            if expected_length == 0 || actual_length == 0 {
                // Equal white space has been skipped, so this is the end or a difference.
                return Ok(self.finish());
            } else if expected_length.max(actual_length) == LONGEST_TOKEN {
                if !self.skip_long_token()? {
                    return Ok(ScanResult::Different(self.offsets()));
                }
            } else if expected == actual
                || is_tolerated(expected, actual, self.comparison, &mut self.note)
            {
                self.answer.advance(expected_length)?;
                self.output.advance(actual_length)?;
            } else {
                return Ok(ScanResult::Different(self.offsets()));
            }
        }
    }

    /// Whether these numbers of line ends before the next two tokens count as equal.
    fn line_breaks_match(&mut self, (answer, output): (u64, u64)) -> bool {
        let starts_line = std::mem::take(&mut self.starts_line);
        answer == output
            || (self.comparison.mode == Match::NonblankLines
                && (starts_line || (answer > 0 && output > 0)))
    }

    /// Skips what the two have in common, up to the start of the first token that differs.
    fn skip_equal_tokens(&mut self) -> io::Result<()> {
        loop {
            let rest = self.answer.rest();
            let equal =
                &rest[..through_last_blank(&rest[..common_prefix(rest, self.output.rest())])];
            if equal.is_empty() {
                return Ok(());
            }
            if self.comparison.mode == Match::NonblankLines {
                let last = equal.iter().rfind(|&&byte| byte == b'\n' || !is_blank(byte));
                self.starts_line = last.map_or(self.starts_line, |&byte| byte == b'\n');
            }
            self.advance(equal.len())?;
        }
    }

    /// Skips a token that is too long to be a number. If it differs, stops there and returns false.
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

    fn offsets(&self) -> Offsets {
        Offsets { answer: self.answer.offset(), output: self.output.offset() }
    }

    fn finish(self) -> ScanResult {
        if self.answer.rest().is_empty() && self.output.rest().is_empty() {
            ScanResult::Same { note: self.note }
        } else {
            ScanResult::Different(self.offsets())
        }
    }
}
