//! Byte-order marks, UTF-16 and line ends, as Windows and editors leave them.

use std::fmt;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter};

/// Reads a file without moving its cursor, which a solver may share.
pub struct ReadFrom<'a> {
    file: &'a dyn FileExt,
    offset: u64,
}

impl<'a> ReadFrom<'a> {
    pub fn new(file: &'a dyn FileExt, offset: u64) -> Self {
        Self { file, offset }
    }
}

impl Read for ReadFrom<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

pub fn read_up_to(reader: impl Read, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(most);
    reader.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The encoding that a file's byte-order mark names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bom {
    Utf8,
    Utf16,
}

impl Bom {
    pub fn of(file: &dyn FileExt) -> io::Result<Option<Self>> {
        let start = read_up_to(ReadFrom::new(file, 0), 3)?;
        let encoding = Encoding::for_bom(&start).map(|(encoding, _)| encoding);
        Ok(encoding.map(|encoding| if encoding == UTF_8 { Self::Utf8 } else { Self::Utf16 }))
    }
}

/// The file with `\n` line ends. One that starts with a BOM is decoded to UTF-8.
pub fn clean_text(file: &dyn FileExt) -> impl Read {
    let mut decoder = DecodeReaderBytesBuilder::new();
    unix_lines(decoder.utf8_passthru(true).strip_bom(true).build(ReadFrom::new(file, 0)))
}

pub fn unix_lines(source: impl Read) -> impl Read {
    UnixLines { source, after_cr: false }
}

/// Turns CRLF and lone CR into LF.
struct UnixLines<R> {
    source: R,
    after_cr: bool,
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.source.read(buffer)?;
            if count == 0 {
                return Ok(0);
            }
            let mut from = usize::from(self.after_cr && buffer[0] == b'\n');
            self.after_cr = buffer[count - 1] == b'\r';
            let mut kept = 0;
            while let Some(cr) = memchr(b'\r', &buffer[from..count]).map(|at| from + at) {
                buffer[cr] = b'\n';
                buffer.copy_within(from..=cr, kept);
                kept += cr + 1 - from;
                from = cr + 1 + usize::from(buffer[cr + 1..count].starts_with(b"\n"));
            }
            if from != kept {
                buffer.copy_within(from..count, kept);
            }
            kept += count - from;
            // Returning 0 for the lone second half of a CRLF would pass for the end.
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

/// How a text file departs from plain UTF-8 with `\n` line ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion {
    pub bom: Option<Bom>,
}

impl Conversion {
    /// `None` for plain text and for binary data, both of which stay as they are.
    pub fn of(file: &dyn FileExt, length: u64) -> io::Result<Option<Self>> {
        let bom = Bom::of(file)?;
        let has_cr = |chunk: &[u8]| memchr(b'\r', chunk).is_some();
        if bom.is_none() && !any_chunk(ReadFrom::new(file, 0), length, has_cr)? {
            return Ok(None);
        }
        let is_binary = |chunk: &[u8]| {
            let is_control = |byte| matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f);
            let is_replacement = |at| chunk[at..].starts_with("\u{fffd}".as_bytes());
            chunk.iter().fold(false, |found, &byte| found | is_control(byte))
                || (bom == Some(Bom::Utf16) && memchr_iter(0xef, chunk).any(is_replacement))
        };
        Ok((!any_chunk(clean_text(file), length, is_binary)?).then_some(Self { bom }))
    }
}

impl fmt::Display for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.bom {
            Some(Bom::Utf16) => "is saved as UTF-16",
            Some(Bom::Utf8) => "starts with a byte-order mark",
            None => "has CRLF or CR line ends",
        })
    }
}

fn any_chunk(mut reader: impl Read, length: u64, test: impl Fn(&[u8]) -> bool) -> io::Result<bool> {
    let mut buffer = vec![0; length.clamp(256, 64 << 10) as usize];
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok(false),
            count if test(&buffer[..count]) => return Ok(true),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{Trickle, seeded};

    fn cleaned(bytes: &[u8], step: usize) -> Option<Vec<u8>> {
        let file = Trickle::new(bytes, step);
        Conversion::of(&file, bytes.len() as u64).unwrap()?;
        Some(read_up_to(clean_text(&file), 1000).unwrap())
    }

    #[test]
    fn marks_and_utf16_are_decoded() {
        for bytes in [&b"\xef\xbb\xbf1\r\n"[..], b"\xff\xfe1\0\r\0\n\0", b"\xfe\xff\x001\0\n"] {
            assert_eq!(cleaned(bytes, 1).unwrap(), b"1\n");
        }
        assert_eq!(cleaned(b"caf\xe9\r", 9).unwrap(), b"caf\xe9\n");
    }

    #[test]
    fn plain_and_binary_files_stay_raw() {
        for bytes in [&b""[..], b"1\n", b"\r\n\0", b"\x02\r", b"\xff\xfe\0\xd8A\0"] {
            assert_eq!(cleaned(bytes, 9), None, "{bytes:?}");
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn line_ends_convert_across_any_boundary(text in "[a\r\n]{0,30}\r[a\n]{0,3}", step in 1..9usize) {
            let expected = text.replace("\r\n", "\n").replace('\r', "\n");
            prop_assert_eq!(cleaned(text.as_bytes(), step).unwrap(), expected.as_bytes());
        }
    }
}
