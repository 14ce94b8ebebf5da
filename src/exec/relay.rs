//! Passes on what two programs say to each other, and writes it down.

use parking_lot::Mutex;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, PipeReader, PipeWriter, Read, Write};

use crate::units::MIB;

/// What a line starts with, for each speaker. Kattis's `.interaction` files have the same marks.
const MARKS: [u8; 2] = *b"><";
const TAIL_BYTES: usize = 16 << 10;
/// A dialogue need not end, so only this much of it is saved.
const MOST_SAVED: u64 = 256 * MIB;

pub struct Transcript(Mutex<Pages>);

struct Pages {
    /// Who has started a line and not ended it.
    speaking: Option<usize>,
    tail: VecDeque<u8>,
    length: u64,
    file: Option<BufWriter<File>>,
    fault: Option<io::Error>,
}

impl Transcript {
    /// It keeps its end, and saves the whole in `file`.
    pub fn new(file: Option<File>) -> Self {
        let file = file.map(BufWriter::new);
        Self(Mutex::new(Pages {
            speaking: None,
            tail: VecDeque::new(),
            length: 0,
            file,
            fault: None,
        }))
    }

    pub(super) fn relay(&self, speaker: usize, mut source: PipeReader, mut sink: PipeWriter) {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let said = match source.read(&mut buffer) {
                Ok(count @ 1..) => &buffer[..count],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                _ => return,
            };
            self.0.lock().add(speaker, said);
            if sink.write_all(said).is_err() {
                return;
            }
        }
    }

    /// The last lines, once all is saved.
    pub fn finish(self) -> io::Result<Vec<u8>> {
        let mut pages = self.0.into_inner();
        if pages.speaking.is_some() {
            pages.write(b"\n");
        }
        if let Some(file) = &mut pages.file {
            if pages.length > MOST_SAVED {
                file.write_all(b"\n(the rest is not saved)\n")?;
            }
            file.flush()?;
        }
        pages.fault.map_or(Ok(pages.tail.into()), Err)
    }
}

impl Pages {
    fn add(&mut self, speaker: usize, said: &[u8]) {
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            match self.speaking {
                Some(other) if other != speaker => self.write(&[b'\n', MARKS[speaker]]),
                Some(_) => {}
                None => self.write(&[MARKS[speaker]]),
            }
            self.write(line);
            self.speaking = (!line.ends_with(b"\n")).then_some(speaker);
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        self.tail.extend(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        self.length += bytes.len() as u64;
        if let Some(file) = self.file.as_mut().filter(|_| self.length <= MOST_SAVED) {
            self.fault = self.fault.take().or_else(|| file.write_all(bytes).err());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_is_marked_however_it_was_cut_up() {
        let transcript = Transcript::new(None);
        for (speaker, said) in [(1, "5\n6"), (1, "7\n"), (0, "? 1"), (1, "no\n"), (0, "\n! 2")] {
            transcript.0.lock().add(speaker, said.as_bytes());
        }
        assert_eq!(transcript.finish().unwrap(), b"<5\n<67\n>? 1\n<no\n>\n>! 2\n");
    }
}
