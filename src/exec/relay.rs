//! Forwards what two programs write to each other, and records it as a transcript.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, PipeReader, PipeWriter, Read, Write};

use parking_lot::Mutex;

use crate::units::MIB;

/// The prefix of each side's lines, as in Kattis's `.interaction` files.
const PREFIXES: [u8; 2] = *b"><";
const TAIL_BYTES: usize = 16 << 10;
/// The most that is saved, since an interaction need not end.
const MAX_SAVED_BYTES: u64 = 256 * MIB;

pub struct Transcript(Mutex<Recording>);

#[derive(Default)]
struct Recording {
    /// The side that has started a line and not ended it.
    open_line: Option<usize>,
    tail: VecDeque<u8>,
    length: u64,
    file: Option<BufWriter<File>>,
    error: Option<io::Error>,
}

impl Transcript {
    /// A transcript that keeps its last lines in memory, and saves all of them in `file`.
    pub fn new(file: Option<File>) -> Self {
        Self(Mutex::new(Recording { file: file.map(BufWriter::new), ..Recording::default() }))
    }

    pub(super) fn relay(&self, side: usize, mut source: PipeReader, mut sink: PipeWriter) {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let bytes = match source.read(&mut buffer) {
                Ok(count @ 1..) => &buffer[..count],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                _ => return,
            };
            self.0.lock().add(side, bytes);
            if sink.write_all(bytes).is_err() {
                return;
            }
        }
    }

    /// Finishes the file, and returns the last lines.
    pub fn finish(self) -> io::Result<Vec<u8>> {
        let mut recording = self.0.into_inner();
        if recording.open_line.is_some() {
            recording.write(b"\n");
        }
        if let Some(file) = &mut recording.file {
            if recording.length > MAX_SAVED_BYTES {
                file.write_all(b"\n(the rest is not saved)\n")?;
            }
            file.flush()?;
        }
        match recording.error {
            Some(error) => Err(error),
            None => Ok(recording.tail.into()),
        }
    }
}

impl Recording {
    fn add(&mut self, side: usize, bytes: &[u8]) {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            match self.open_line {
                Some(other) if other != side => self.write(&[b'\n', PREFIXES[side]]),
                Some(_) => {}
                None => self.write(&[PREFIXES[side]]),
            }
            self.write(line);
            self.open_line = (!line.ends_with(b"\n")).then_some(side);
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        self.tail.extend(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        self.length += bytes.len() as u64;
        let can_save = self.length <= MAX_SAVED_BYTES && self.error.is_none();
        if can_save && let Some(file) = &mut self.file {
            self.error = file.write_all(bytes).err();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_has_a_prefix_however_it_was_split() {
        let transcript = Transcript::new(None);
        for (side, bytes) in [(1, "5\n6"), (1, "7\n"), (0, "? 1"), (1, "no\n"), (0, "\n! 2")] {
            transcript.0.lock().add(side, bytes.as_bytes());
        }
        assert_eq!(transcript.finish().unwrap(), b"<5\n<67\n>? 1\n<no\n>\n>! 2\n");
    }
}
