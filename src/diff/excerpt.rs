//! The few lines around one offset of a stream.

use std::io::{self, Read};

use memchr::{memchr_iter, memrchr};

use super::whitespace::{is_blank, token_length};
use crate::model::DiffLine;
use crate::text::{escape, read_up_to};

/// Bytes kept on each side of the offset.
const KEPT: usize = 2048;
/// Bytes shown of a line, before and after the offset.
const SHOWN_BEFORE: usize = 30;
const SHOWN_AFTER: usize = 50;
const SHOWN: usize = SHOWN_BEFORE + SHOWN_AFTER;
/// Bytes quoted of a long token, on each side of the offset.
const QUOTED: usize = 10;

pub struct Excerpt {
    /// The offset's line and column, counted from 1. The column is in characters.
    pub line: u64,
    pub column: u64,
    before: Vec<u8>,
    pub after: Vec<u8>,
}

impl Excerpt {
    pub fn read(mut text: impl Read, offset: u64) -> io::Result<Self> {
        let mut line = 1;
        let mut column = 1;
        let mut before = Vec::new();
        let mut up_to_offset = text.by_ref().take(offset);
        loop {
            let chunk = read_up_to(&mut up_to_offset, 64 << 10)?;
            if chunk.is_empty() {
                break;
            }
            line += memchr_iter(b'\n', &chunk).count() as u64;
            let last_line = after_last_line_end(&chunk);
            if last_line.len() < chunk.len() {
                column = 1;
            }
            column += last_line.iter().filter(|&&byte| starts_character(byte)).count() as u64;
            before.extend_from_slice(&chunk[chunk.len().saturating_sub(KEPT)..]);
            before.drain(..before.len().saturating_sub(KEPT));
        }
        Ok(Self { line, column, before, after: read_up_to(text, KEPT)? })
    }

    /// The token that comes next on this line: empty at the line's end.
    pub fn token(&self) -> &[u8] {
        let gap = self.after.iter().take_while(|&&byte| is_blank(byte) && byte != b'\n').count();
        &self.after[gap..][..token_length(&self.after[gap..])]
    }

    /// Whether the whole stream is white space.
    pub fn is_all_blank(&self) -> bool {
        self.before.len() < KEPT
            && self.before.iter().chain(&self.after).all(|&byte| is_blank(byte))
            && self.after.len() < KEPT
    }

    /// The line before this one, if all of it was kept.
    pub fn previous_line(&self) -> Option<DiffLine> {
        let earlier = &self.before[..memrchr(b'\n', &self.before)?];
        let text = after_last_line_end(earlier);
        let is_whole = text.len() < earlier.len() || self.before.len() < KEPT;
        let text = head(text, SHOWN);
        is_whole.then(|| DiffLine { sign: ' ', number: self.line - 1, text, at: None })
    }

    /// This line, cut to the part around the offset, and the lines after it.
    pub fn lines(&self, sign: char) -> impl Iterator<Item = DiffLine> {
        let lead = after_last_line_end(&self.before);
        let mut lines = self.after.split_inclusive(|&byte| byte == b'\n');
        let rest = lines.next();
        let first = (rest.is_some() || !lead.is_empty())
            .then(|| tail(lead, SHOWN_BEFORE) + &head(rest.unwrap_or_default(), SHOWN_AFTER));
        let texts = first.into_iter().chain(lines.map(|line| head(line, SHOWN)));
        let mut at = Some(tail(lead, SHOWN_BEFORE).chars().count());
        texts.zip(self.line..).map(move |(text, number)| DiffLine {
            sign,
            number,
            text,
            at: at.take(),
        })
    }

    /// A quotation of the token that the offset lies deep within.
    pub fn quote_within_token(&self) -> String {
        let rest = &self.after[..token_length(&self.after)];
        format!("\"{}{}\"", tail(&self.before, QUOTED), head(rest, QUOTED))
    }
}

fn after_last_line_end(bytes: &[u8]) -> &[u8] {
    &bytes[memrchr(b'\n', bytes).map_or(0, |at| at + 1)..]
}

pub fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

fn head(line: &[u8], limit: usize) -> String {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    if line.len() <= limit {
        return escape(line);
    }
    let end = (limit - 3..=limit).rfind(|&at| starts_character(line[at])).unwrap_or(limit);
    escape(&line[..end]) + "…"
}

fn tail(line: &[u8], limit: usize) -> String {
    let Some(cut @ 1..) = line.len().checked_sub(limit) else { return escape(line) };
    let start = (cut..cut + 4).find(|&at| starts_character(line[at])).unwrap_or(cut);
    format!("…{}", escape(&line[start..]))
}
