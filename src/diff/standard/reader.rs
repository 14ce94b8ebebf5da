//! One of the two files, as bytes or tokens, with whom to blame for a fault in it.

use std::io::{ErrorKind, Read};

use super::kind::Kind;
use super::{StandardResult, Step, Stop};
use crate::text::quoted;

/// testlib's own limit, which also bounds the buffer.
const LONGEST_TOKEN: usize = 32 << 20;

pub struct Reader<'a> {
    source: &'a mut dyn Read,
    blame: fn(String) -> StandardResult,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    /// The last token stands just before `start`, until the next read.
    token_length: usize,
    pub line: u64,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a mut dyn Read, blame: fn(String) -> StandardResult) -> Self {
        let buffer = vec![0; 32 << 10];
        Self { source, blame, buffer, start: 0, end: 0, exhausted: false, token_length: 0, line: 1 }
    }

    /// At least `count` unread bytes, or all that are left.
    #[inline]
    pub fn ahead(&mut self, count: usize) -> Step<&[u8]> {
        while self.end - self.start < count && !self.exhausted {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[cold]
    fn refill(&mut self) -> Step {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        } else if self.end == self.buffer.len() {
            self.buffer.resize((self.end * 2).min(LONGEST_TOKEN + 1), 0);
        }
        match self.source.read(&mut self.buffer[self.end..]) {
            Ok(count) => (self.end, self.exhausted) = (self.end + count, count == 0),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(Stop::Failed(error)),
        }
        Ok(())
    }

    /// Passes `bytes` if they come next.
    pub fn skip(&mut self, bytes: &[u8]) -> Step<bool> {
        let found = self.ahead(bytes.len())?.starts_with(bytes);
        self.start += if found { bytes.len() } else { 0 };
        Ok(found)
    }

    #[inline]
    pub fn byte(&mut self) -> Step<Option<u8>> {
        let byte = self.ahead(1)?.first().copied();
        self.start += usize::from(byte.is_some());
        Ok(byte)
    }

    /// Passes white space.
    #[inline]
    pub fn has_token(&mut self) -> Step<bool> {
        while let Some(&byte) = self.ahead(1)?.first() {
            if !is_blank(byte) {
                return Ok(true);
            }
            self.line += u64::from(byte == b'\n');
            self.start += 1;
        }
        Ok(false)
    }

    /// Reads a token, which is empty at the end of the file.
    pub fn advance(&mut self) -> Step<&[u8]> {
        self.has_token()?;
        let mut length = 0;
        while let rest @ [_, ..] = &self.ahead(length + 1)?[length..] {
            let blank = rest.iter().position(|&byte| is_blank(byte));
            length += blank.unwrap_or(rest.len());
            if length > LONGEST_TOKEN {
                return Err(self.fault(format!("line {}: a token is over 32 MiB long", self.line)));
            } else if blank.is_some() {
                break;
            }
        }
        (self.start, self.token_length) = (self.start + length, length);
        Ok(self.token())
    }

    pub fn token(&self) -> &[u8] {
        &self.buffer[self.start - self.token_length..self.start]
    }

    /// Reads a token that must pass `test`.
    pub fn demand(&mut self, wanted: &str, test: impl Fn(&[u8]) -> bool) -> Step {
        if test(self.advance()?) { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    pub fn read(&mut self, kind: Kind) -> Step {
        self.demand(kind.noun(), |token| kind.admits(token))
    }

    pub fn unexpected(&self, wanted: &str) -> Stop {
        self.expected(wanted, &describe(self.token()))
    }

    /// Quotes two texts from near their first difference, which a long one would otherwise hide.
    pub fn mismatch(&self, expected: &[u8], actual: &[u8]) -> Stop {
        let shared = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
        if shared < 32 {
            return self.expected(&describe(expected), &describe(actual));
        }
        let starts_character = |&at: &usize| expected[at] & 0xc0 != 0x80;
        let from = (shared - 16..shared).find(starts_character).unwrap_or(shared);
        let tail = |text: &[u8]| quoted(&["…".as_bytes(), &text[from..]].concat());
        self.expected(&tail(expected), &tail(actual))
    }

    fn expected(&self, wanted: &str, got: &str) -> Stop {
        self.fault(format!("line {}: expected {wanted}, got {got}", self.line))
    }

    pub fn fault(&self, message: String) -> Stop {
        Stop::Found((self.blame)(message))
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// Words that suit a missing token and an empty line, in either file.
fn describe(text: &[u8]) -> String {
    if text.is_empty() { "nothing".into() } else { quoted(text) }
}
