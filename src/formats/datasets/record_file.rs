//! A file of JSON objects, which is read once in full, and afterwards one object at a time.
//!
//! It is JSON Lines or one JSON list, and may be gzipped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use rustix::fs::{OFlags, fcntl_setfl};

use super::record::{Record, with_finite_numbers};
use crate::cache::Fingerprint;
use crate::fs::{open_without_waiting, shown, too_large};
use crate::limits::{DATA_SET_LINE_BYTES, UNPACKED_DATA_SET_BYTES};

/// After this many invalid objects, the rest of a file is not read.
const MOST_ERRORS: usize = 10;
const BUFFER_BYTES: usize = 1 << 16;

pub struct RecordFile {
    pub path: PathBuf,
    /// The file itself, or a nameless copy of its objects if it cannot be read at an offset.
    file: File,
}

/// Where an object is in its file.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub line: u64,
    /// The hash of its text.
    pub contents: Fingerprint,
    start: u64,
    length: usize,
}

impl RecordFile {
    /// Gives each object to `visit`. Invalid objects, and those that `visit` refuses, are added to
    /// `errors` with their lines.
    pub fn scan(
        path: &Path,
        errors: &mut Vec<Error>,
        mut visit: impl FnMut(&Record, Place) -> Result<()>,
    ) -> Result<Self> {
        let unreadable = || format!("cannot read {}", shown(path));
        let (original, text, is_direct) = open(path).with_context(unreadable)?;
        let file = if is_direct { original } else { tempfile::tempfile().context(NO_COPY)? };
        let mut splitter = Splitter { text, offset: 0, line: 1, is_list: None };
        let mut json = Vec::new();
        let mut copied = 0;
        while errors.len() < MOST_ERRORS {
            let next = splitter.next(&mut json);
            let at_line = || format!("{}, at line {}", unreadable(), splitter.line);
            let Some((line, mut start)) = next.with_context(at_line)? else { break };
            if !is_direct {
                start = copied;
                file.write_all_at(&json, start).context(NO_COPY)?;
                copied += json.len() as u64;
            }
            let contents = Fingerprint::of_bytes(&json);
            let place = Place { line, contents, start, length: json.len() };
            let json = with_finite_numbers(&json);
            if let Err(error) = Record::parse(&json).and_then(|record| visit(&record, place)) {
                errors.push(error.context(at(path, line)));
            }
        }
        Ok(Self { path: path.into(), file })
    }

    /// Reads an object again, and gives it to `visit`.
    pub fn read<T>(&self, place: Place, visit: impl FnOnce(&Record) -> Result<T>) -> Result<T> {
        let read = || {
            let mut json = vec![0; place.length];
            let is_read = self.file.read_exact_at(&mut json, place.start).is_ok();
            ensure!(
                is_read && Fingerprint::of_bytes(&json) == place.contents,
                "it changed during the run"
            );
            visit(&Record::parse(&with_finite_numbers(&json))?)
        };
        read().with_context(|| self.at(place))
    }

    /// How messages name the place of an object.
    pub fn at(&self, place: Place) -> String {
        at(&self.path, place.line)
    }
}

const NO_COPY: &str = "cannot unpack a data set into the temporary folder (set TMPDIR)";

fn at(path: &Path, line: u64) -> String {
    format!("{}, line {line}", shown(path))
}

/// The file, its text, and whether that text is just the bytes of a regular file.
fn open(path: &Path) -> Result<(File, Box<dyn BufRead>, bool)> {
    let file = open_without_waiting(path)?;
    fcntl_setfl(&file, OFlags::empty())?;
    let mut is_direct = file.metadata()?.is_file();
    let mut text = buffered(file.try_clone()?);
    if text.fill_buf()?.starts_with(b"\x1f\x8b") {
        text = buffered(MultiGzDecoder::new(text));
        is_direct = false;
    }
    let start = text.fill_buf()?;
    ensure!(!start.starts_with(b"PAR1"), "it is a Parquet file; export it as JSON Lines");
    ensure!(!start.starts_with(b"version https://git-lfs"), "it is only a Git LFS pointer");
    if encoding_rs::Encoding::for_bom(start).is_some() {
        text = buffered(
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(text),
        );
        is_direct = false;
    }
    Ok((file, text, is_direct))
}

fn buffered(source: impl Read + 'static) -> Box<dyn BufRead> {
    Box::new(BufReader::with_capacity(BUFFER_BYTES, source))
}

/// Finds where each object starts and ends.
struct Splitter {
    text: Box<dyn BufRead>,
    offset: u64,
    line: u64,
    /// Whether the objects are in a list that is still open. `None` before the first object.
    is_list: Option<bool>,
}

impl Splitter {
    /// Puts the next object's text into `json`, and returns its line and its offset.
    fn next(&mut self, json: &mut Vec<u8>) -> Result<Option<(u64, u64)>> {
        json.clear();
        loop {
            ensure!(self.offset <= UNPACKED_DATA_SET_BYTES, too_large(UNPACKED_DATA_SET_BYTES));
            match (self.text.fill_buf()?.first(), self.is_list) {
                (None, Some(true)) => bail!("the file ends within a list"),
                (None, _) => return Ok(None),
                (Some(b'\n'), _) => self.line += 1,
                (Some(b' ' | b'\t' | b'\r'), _) | (Some(b','), Some(true)) => {}
                (Some(b'['), None) => self.is_list = Some(true),
                (Some(b']'), Some(true)) => self.is_list = Some(false),
                (Some(_), _) => break,
            }
            self.text.consume(1);
            self.offset += 1;
        }
        let place = (self.line, self.offset);
        if *self.is_list.get_or_insert(false) {
            self.read_item(json)?;
        } else {
            self.text.by_ref().take(DATA_SET_LINE_BYTES + 1).read_until(b'\n', json)?;
        }
        ensure!(json.len() as u64 <= DATA_SET_LINE_BYTES, too_large(DATA_SET_LINE_BYTES));
        self.offset += json.len() as u64;
        self.line += memchr::memchr_iter(b'\n', json).count() as u64;
        // A line's ending must not change its hash.
        json.truncate(json.trim_ascii_end().len());
        Ok(Some(place))
    }

    /// Reads up to the comma or the bracket that ends an item of the list.
    fn read_item(&mut self, json: &mut Vec<u8>) -> io::Result<()> {
        let mut depth = 0_usize;
        let mut is_in_string = false;
        let mut is_escaped = false;
        let mut is_end = |byte: &u8| {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = is_in_string,
                b'"' => is_in_string = !is_in_string,
                _ if is_in_string => {}
                b',' | b']' if depth == 0 => return true,
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            false
        };
        while json.len() as u64 <= DATA_SET_LINE_BYTES {
            let buffer = self.text.fill_buf()?;
            let end = buffer.iter().position(&mut is_end);
            let length = end.unwrap_or(buffer.len());
            json.extend(&buffer[..length]);
            self.text.consume(length);
            if end.is_some() || length == 0 {
                break;
            }
        }
        Ok(())
    }
}
