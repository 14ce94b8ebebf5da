//! Turns the bytes of files into text. `encoding_rs` handles BOMs and UTF-16; this file adds the
//! conversion of line ends, and the check that keeps binary data from being converted.

use std::borrow::Cow;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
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

/// Bytes as a string, with U+FFFD for any that are not UTF-8. For a file, use `clean_text` first.
pub fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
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
        let Some((encoding, _)) = Encoding::for_bom(&start) else { return Ok(None) };
        Ok(Some(if encoding == UTF_8 { Self::Utf8 } else { Self::Utf16 }))
    }
}

/// The file with `\n` line ends. One that starts with a BOM is decoded to UTF-8.
pub fn clean_text(file: &dyn FileExt) -> impl Read {
    let mut decoder = DecodeReaderBytesBuilder::new();
    unix_lines(decoder.utf8_passthru(true).strip_bom(true).build(ReadFrom::new(file, 0)))
}

/// The text of a file that a spreadsheet may have saved. Without a BOM, Excel uses Windows-1252.
pub fn decode_spreadsheet(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, ..) = encoding.decode(bytes);
    text
}

/// Turns CRLF and lone CR into LF.
pub fn unix_lines(source: impl Read) -> impl Read {
    UnixLines { source, after_cr: false }
}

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
            // Converts in place: `buffer[..kept]` is done, and `buffer[from..count]` is still to do.
            let mut kept = 0;
            let mut from = if self.after_cr && buffer[0] == b'\n' { 1 } else { 0 };
            self.after_cr = buffer[count - 1] == b'\r';
            while let Some(cr) = memchr(b'\r', &buffer[from..count]).map(|at| from + at) {
                buffer[cr] = b'\n';
                buffer.copy_within(from..=cr, kept);
                kept += cr + 1 - from;
                from = if buffer[cr + 1..count].starts_with(b"\n") { cr + 2 } else { cr + 1 };
            }
            if from != kept {
                buffer.copy_within(from..count, kept);
            }
            kept += count - from;
            // If only the LF of a CRLF was read, returning 0 would signal the end of the file.
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

/// Why a text file needs converting. It is displayed as the rest of a sentence about the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Conversion {
    #[strum(to_string = "is saved as UTF-16")]
    Utf16,
    #[strum(to_string = "starts with a byte-order mark")]
    Utf8Bom,
    #[strum(to_string = "has CRLF or CR line ends")]
    LineEnds,
}

impl Conversion {
    /// Examines a file. Returns `None` for plain text and binary data, which stay as they are.
    pub fn of(file: &dyn FileExt, length: u64) -> io::Result<Option<Self>> {
        let bom = Bom::of(file)?;
        let has_cr = |chunk: &[u8]| memchr(b'\r', chunk).is_some();
        if bom.is_none() && !any_chunk(ReadFrom::new(file, 0), length, has_cr)? {
            return Ok(None);
        }
        let is_binary = |chunk: &[u8]| {
            let is_control = |byte| matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f);
            let is_replacement = |at| chunk[at..].starts_with("\u{fffd}".as_bytes());
            // Unlike `any`, this `fold` is vectorised.
            chunk.iter().fold(false, |found, &byte| found | is_control(byte))
                || (bom == Some(Bom::Utf16) && memchr_iter(0xef, chunk).any(is_replacement))
        };
        if any_chunk(clean_text(file), length, is_binary)? {
            return Ok(None);
        }
        Ok(Some(match bom {
            Some(Bom::Utf16) => Self::Utf16,
            Some(Bom::Utf8) => Self::Utf8Bom,
            None => Self::LineEnds,
        }))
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
    fn boms_and_utf16_are_decoded() {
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
