//! Removes the white space that another judge ignores, so that what is left can be compared.

use std::io::{self, BufRead, BufReader, Read};

use super::whitespace::is_blank;
use crate::model::LineRule;

/// The text without what the rule ignores, and with LF after each line. It keeps one line in memory.
pub fn apply(rule: LineRule, source: impl Read) -> impl Read {
    RuleReader {
        rule,
        source: BufReader::new(source),
        line: Vec::new(),
        sent: 0,
        empty_lines: 0,
        has_started: false,
    }
}

struct RuleReader<R> {
    rule: LineRule,
    source: BufReader<R>,
    /// The current line with the rule applied, and how many of its bytes have been returned.
    line: Vec<u8>,
    sent: usize,
    /// The empty lines that are still to be returned before the current line.
    empty_lines: u64,
    has_started: bool,
}

impl<R: Read> Read for RuleReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() && (self.sent < self.line.len() || self.next_line()?) {
            if self.empty_lines > 0 {
                self.empty_lines -= 1;
                buffer[filled] = b'\n';
                filled += 1;
            } else {
                let count = (&self.line[self.sent..]).read(&mut buffer[filled..])?;
                self.sent += count;
                filled += count;
            }
        }
        Ok(filled)
    }
}

impl<R: Read> RuleReader<R> {
    /// Reads the next line that is certain to count. Returns false at the end of the text.
    fn next_line(&mut self) -> io::Result<bool> {
        let line = &mut self.line;
        self.sent = 0;
        loop {
            line.clear();
            if self.source.read_until(b'\n', line)? == 0 {
                return Ok(false);
            }
            let has_line_end = line.pop_if(|byte| *byte == b'\n').is_some();
            match self.rule {
                LineRule::HydroDefault => {
                    trim_end(line, b"\r");
                    if line.is_empty() {
                        self.empty_lines += 1;
                        continue;
                    }
                    // A line of only spaces becomes empty, but counts even at the end of the text.
                    trim_end(line, b" \t\r");
                }
                LineRule::HydroStrict => trim_end(line, b"\r"),
                LineRule::Cph => {
                    *line = trim_as_javascript(line).to_vec();
                    if line.is_empty() {
                        self.empty_lines += u64::from(self.has_started);
                        continue;
                    }
                }
                LineRule::CargoCompeteLines => {
                    line.pop_if(|byte| has_line_end && *byte == b'\r');
                }
                LineRule::DmojFloats if line.is_empty() => continue,
                LineRule::DmojFloats | LineRule::CargoCompeteFloat => space_evenly(line),
            }
            line.push(b'\n');
            self.has_started = true;
            return Ok(true);
        }
    }
}

fn trim_end(line: &mut Vec<u8>, ignored: &[u8]) {
    while line.pop_if(|byte| ignored.contains(byte)).is_some() {}
}

/// Trims Unicode's white space too, such as the no-break spaces in samples from web pages.
fn trim_as_javascript(line: &[u8]) -> &[u8] {
    let is_space = |character: char| {
        character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
    };
    match str::from_utf8(line) {
        Ok(text) => text.trim_matches(is_space).as_bytes(),
        Err(_) => line.trim_ascii(),
    }
}

/// Leaves one space between tokens, and none around them.
fn space_evenly(line: &mut Vec<u8>) {
    let mut is_after_blank = true;
    line.retain_mut(|byte| {
        let was_after_blank = std::mem::replace(&mut is_after_blank, is_blank(*byte));
        if is_after_blank {
            *byte = b' ';
        }
        !(was_after_blank && is_after_blank)
    });
    trim_end(line, b" ");
}
