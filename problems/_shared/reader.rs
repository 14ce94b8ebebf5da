//! A strict reader for input files.
//!
//! Every line ends with one LF. Numbers have no sign or leading zero and are
//! separated by single spaces. Nothing follows the last instance.

// Each program uses only some of the functions.
#![allow(dead_code)]

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::str;

/// The error names the line and the cause.
pub type Result<T> = std::result::Result<T, String>;

pub struct Reader<'a> {
    rest: &'a [u8],
    line_number: usize,
}

impl<'a> Reader<'a> {
    /// Runs `read` over `text` and demands that it consumes all of it.
    pub fn parse<T>(text: &'a [u8], read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut reader = Self { rest: text, line_number: 0 };
        let value = read(&mut reader)?;
        if reader.rest.is_empty() {
            return Ok(value);
        }
        reader.line_number += 1;
        reader.fail("expected the end of the input")
    }

    /// An error about the line that was read last.
    pub fn fail<T>(&self, cause: impl Display) -> Result<T> {
        Err(format!("line {}: {cause}", self.line_number))
    }

    pub fn line(&mut self) -> Result<&'a [u8]> {
        self.line_number += 1;
        if self.rest.is_empty() {
            return self.fail("the input ends too early");
        }
        let Some(end) = self.rest.iter().position(|&byte| byte == b'\n') else {
            return self.fail("the line break is missing");
        };
        let line = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        Ok(line)
    }

    /// A line that holds one number.
    pub fn number(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize> {
        Ok(self.numbers(1, name, range)?[0])
    }

    /// A line that holds exactly `count` numbers.
    pub fn numbers(
        &mut self,
        count: usize,
        name: &str,
        range: RangeInclusive<usize>,
    ) -> Result<Vec<usize>> {
        let words = self.line()?.split(|&byte| byte == b' ');
        let numbers = words.map(|word| self.number_in(word, name, &range));
        let numbers = numbers.collect::<Result<Vec<_>>>()?;
        match numbers.len() {
            found if found == count => Ok(numbers),
            found => self.fail(format!("found {found} numbers, expected {count}")),
        }
    }

    fn number_in(&self, word: &[u8], name: &str, range: &RangeInclusive<usize>) -> Result<usize> {
        match plain_integer(word).and_then(|number| usize::try_from(number).ok()) {
            Some(number) if range.contains(&number) => Ok(number),
            _ => {
                let (least, most, found) = (range.start(), range.end(), quoted(word));
                self.fail(format!("{name} must be {least} to {most}, found {found}"))
            }
        }
    }
}

/// Parses an integer that has no plus sign, no leading zero and is not `-0`.
pub fn plain_integer(word: &[u8]) -> Option<i64> {
    match word {
        b"0" | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => {
            str::from_utf8(word).ok()?.parse().ok()
        }
        _ => None,
    }
}

/// Shows any bytes as a short piece of one printable line.
pub fn quoted(bytes: &[u8]) -> String {
    const MAX_SHOWN: usize = 24;
    let (shown, hidden) = bytes.split_at(bytes.len().min(MAX_SHOWN));
    let ellipsis = if hidden.is_empty() { "" } else { "..." };
    format!("\"{}{ellipsis}\"", shown.escape_ascii())
}

/// The body of a validator: exits 0 if `read` accepts standard input, else 1.
pub fn validate(read: impl FnOnce(&mut Reader) -> Result<()>) -> ExitCode {
    let mut text = Vec::new();
    let outcome = match io::stdin().read_to_end(&mut text) {
        Ok(_) => Reader::parse(&text, read),
        Err(error) => Err(format!("cannot read the input: {error}")),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
