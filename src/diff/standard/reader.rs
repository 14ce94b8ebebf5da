//! Reads the answer or the output as testlib does, in bytes or tokens.

use std::io::{ErrorKind, Read};

use super::result::{EarlyExit, StandardResult, Step};
use super::token_kind::TokenKind;
use crate::text::quoted;

/// testlib's own limit, which also bounds the buffer.
const LONGEST_TOKEN: usize = 32 << 20;

pub struct TokenReader<'a> {
    source: &'a mut dyn Read,
    /// Makes the result for an error in this file.
    to_result: fn(String) -> StandardResult,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    /// The length of the last token, which lies just before `start`, until the next read.
    token_length: usize,
    pub line: u64,
}

impl<'a> TokenReader<'a> {
    pub fn new(source: &'a mut dyn Read, to_result: fn(String) -> StandardResult) -> Self {
        let buffer = vec![0; 32 << 10];
        Self {
            source,
            to_result,
            buffer,
            start: 0,
            end: 0,
            exhausted: false,
            token_length: 0,
            line: 1,
        }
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
            Err(error) => return Err(EarlyExit::ReadError(error)),
        }
        Ok(())
    }

    /// Skips `bytes` if they come next.
    pub fn skip(&mut self, bytes: &[u8]) -> Step<bool> {
        let found = self.ahead(bytes.len())?.starts_with(bytes);
        if found {
            self.start += bytes.len();
        }
        Ok(found)
    }

    #[inline]
    pub fn byte(&mut self) -> Step<Option<u8>> {
        let Some(&byte) = self.ahead(1)?.first() else { return Ok(None) };
        self.start += 1;
        Ok(Some(byte))
    }

    /// Skips white space, and returns whether a token follows.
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
                return Err(self.error(format!("line {}: a token is over 32 MiB long", self.line)));
            } else if blank.is_some() {
                break;
            }
        }
        self.start += length;
        self.token_length = length;
        Ok(self.token())
    }

    pub fn token(&self) -> &[u8] {
        &self.buffer[self.start - self.token_length..self.start]
    }

    /// Reads a token that must pass `test`.
    pub fn expect(&mut self, wanted: &str, test: impl Fn(&[u8]) -> bool) -> Step {
        if test(self.advance()?) { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    pub fn read(&mut self, kind: TokenKind) -> Step {
        self.expect(kind.noun(), |token| kind.is_valid(token))
    }

    pub fn unexpected(&self, wanted: &str) -> EarlyExit {
        self.expected(wanted, &describe(self.token()))
    }

    /// Quotes two texts from near their first difference, which a long one would otherwise hide.
    pub fn mismatch(&self, expected: &[u8], actual: &[u8]) -> EarlyExit {
        let shared = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
        if shared < 32 {
            return self.expected(&describe(expected), &describe(actual));
        }
        let starts_character = |&at: &usize| expected[at] & 0xc0 != 0x80;
        let from = (shared - 16..shared).find(starts_character).unwrap_or(shared);
        let tail = |text: &[u8]| quoted(&["…".as_bytes(), &text[from..]].concat());
        self.expected(&tail(expected), &tail(actual))
    }

    fn expected(&self, wanted: &str, got: &str) -> EarlyExit {
        self.error(format!("line {}: expected {wanted}, got {got}", self.line))
    }

    pub fn error(&self, message: String) -> EarlyExit {
        EarlyExit::Verdict((self.to_result)(message))
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// The quoted text, or a word that suits both a missing token and an empty line.
fn describe(text: &[u8]) -> String {
    if text.is_empty() { "nothing".into() } else { quoted(text) }
}
