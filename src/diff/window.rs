//! A buffer that slides over a stream and always shows a whole token.

use std::io::{self, Read};

use super::whitespace::{is_blank, squeeze, token_length};

/// The longest token that is seen whole. Longer ones are compared piece by piece, as text.
pub const LONGEST_TOKEN: usize = 4096;
/// The most that is read at once. Two buffers of this size stay in the processor's cache.
const LARGEST_READ: u64 = 96 << 10;

pub struct Window<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Bytes that have left the buffer.
    discarded: u64,
    exhausted: bool,
    /// `Some` once white space is being squeezed, with whether line ends are kept.
    squeezing: Option<bool>,
}

impl<'a> Window<'a> {
    pub fn new(source: Box<dyn Read + 'a>, length: u64) -> Self {
        let buffer = vec![0; LONGEST_TOKEN + length.clamp(1, LARGEST_READ) as usize];
        Self { source, buffer, start: 0, end: 0, discarded: 0, exhausted: false, squeezing: None }
    }

    #[inline]
    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Skips `count` bytes. Afterwards `rest` holds `LONGEST_TOKEN` bytes, or all that is left.
    #[inline]
    pub fn advance(&mut self, count: usize) -> io::Result<()> {
        self.start += count;
        if self.end - self.start < LONGEST_TOKEN && !self.exhausted {
            self.refill()?;
        }
        Ok(())
    }

    /// Skips to an offset, or to the end if the stream is shorter.
    pub fn skip_to(&mut self, offset: u64) -> io::Result<()> {
        self.advance(0)?;
        while let count @ 1.. = (offset - self.offset()).min(self.rest().len() as u64) {
            self.advance(count as usize)?;
        }
        Ok(())
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.discarded += self.start as u64;
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < LONGEST_TOKEN && !self.exhausted {
            let count = self.source.read(&mut self.buffer[self.end..])?;
            self.exhausted = count == 0;
            self.end += match self.squeezing {
                Some(keep_lines) => squeeze(&mut self.buffer[self.end..][..count], keep_lines),
                None => count,
            };
        }
        Ok(())
    }

    /// Skips white space, and counts the line ends in it.
    #[inline]
    pub fn skip_blanks(&mut self) -> io::Result<u64> {
        let mut line_ends = 0;
        while let Some(&byte) = self.rest().first().filter(|&&byte| is_blank(byte)) {
            line_ends += u64::from(byte == b'\n');
            self.advance(1)?;
        }
        Ok(line_ends)
    }

    /// The token here, or the first piece of a longer one. Empty if none starts here.
    #[inline]
    pub fn token(&self) -> &[u8] {
        let rest = self.rest();
        &rest[..token_length(&rest[..rest.len().min(LONGEST_TOKEN)])]
    }

    /// Squeezes what is read from now on, after which `offset` means nothing.
    pub fn start_squeezing(&mut self, keep_lines: bool) {
        self.squeezing = Some(keep_lines);
    }

    #[inline]
    pub fn offset(&self) -> u64 {
        self.discarded + self.start as u64
    }
}
