//! An open input or answer. This is the one place that decides whether a program gets its bytes or
//! its converted text. The user's own file is never changed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::files::{write, write_all};
use crate::cache::Cache;
use crate::exec::anonymous_file;
use crate::fs::{open_without_waiting, shown};
use crate::model::{Case, Match, Problem, TestRun};
use crate::text::{Bom, Conversion, ReadFrom, clean_text, read_up_to};
use crate::units::MIB;

/// From this size on, scanning a file costs more than asking the cache about it.
const CACHED_SCAN_BYTES: u64 = MIB;

pub struct CaseFile<'a> {
    pub path: &'a Path,
    pub file: File,
    pub length: u64,
    /// Whether programs get its bytes as they are.
    pub is_raw: bool,
    /// Whether the conversion also ends the last line, and applies even to what looks binary.
    ends_every_line: bool,
}

impl<'a> CaseFile<'a> {
    pub fn input(problem: &Problem, case: &'a Case) -> Result<Self> {
        Self::open(&case.input, problem.settings.raw_input, case.settings.ends_every_line)
    }

    pub fn answer(test: TestRun<'a>) -> Result<Option<Self>> {
        test.case.answer.as_deref().map(|path| Self::answer_at(path, test)).transpose()
    }

    pub fn answer_at(path: &'a Path, test: TestRun) -> Result<Self> {
        let is_raw = matches!(test.comparison().mode, Match::Exact | Match::Spaces);
        Self::open(path, is_raw, test.case.settings.ends_every_line)
    }

    /// An input that a checker has written for a later pass.
    pub fn next_input(path: &'a Path) -> Result<Self> {
        Self::open(path, true, false)
    }

    /// A file that is read in the same way, but contains this text.
    pub fn with_text(&self, text: &str) -> Result<Self> {
        let file = anonymous_file()?;
        write_all(text.as_bytes(), &file).context("cannot write a temporary file")?;
        Ok(Self { file, length: text.len() as u64, ..*self })
    }

    fn open(path: &'a Path, is_raw: bool, ends_every_line: bool) -> Result<Self> {
        let file = open_without_waiting(path).with_context(|| unreadable(path))?;
        let metadata = file.metadata().with_context(|| unreadable(path))?;
        ensure!(metadata.is_file(), "{} is not a regular file", shown(path));
        Ok(Self { path, file, length: metadata.len(), is_raw, ends_every_line })
    }

    /// Whether programs get converted text in place of its bytes.
    fn needs_conversion(&self, cache: &Cache) -> Result<bool> {
        if self.is_raw {
            return Ok(false);
        }
        let is_plain = || self.is_plain().with_context(|| unreadable(self.path));
        if self.length < CACHED_SCAN_BYTES {
            return Ok(!is_plain()?);
        }
        let fact = if self.ends_every_line { "has only whole lines" } else { "is plain" };
        Ok(!cache.facts.about_file(self.path, fact, is_plain)?)
    }

    fn is_plain(&self) -> io::Result<bool> {
        if !self.ends_every_line {
            return Ok(Conversion::of(&self.file, self.length)?.is_none());
        }
        let Some(last) = self.length.checked_sub(1) else { return Ok(true) };
        let up_to_cr = BufReader::new(ReadFrom::new(&self.file, 0)).skip_until(b'\r')?;
        Ok(up_to_cr as u64 == self.length
            && read_up_to(ReadFrom::new(&self.file, last), 1)? == b"\n"
            && Bom::of(&self.file)?.is_none())
    }

    fn converted_text(&self) -> impl Read {
        EndLastLine {
            source: clean_text(&self.file),
            is_on: self.ends_every_line,
            is_in_line: false,
        }
    }

    /// A converted private copy, if one is needed, positioned at its start. It comes with the
    /// conversion to tell the user of, which an added line end is not.
    pub fn converted_copy(&self, cache: &Cache) -> Result<Option<(File, Option<Conversion>)>> {
        if !self.needs_conversion(cache)? {
            return Ok(None);
        }
        let conversion =
            Conversion::of(&self.file, self.length).with_context(|| unreadable(self.path))?;
        let mut copy = anonymous_file()?;
        write_all(self.converted_text(), &copy)
            .and_then(|()| copy.rewind())
            .with_context(|| format!("cannot make a converted copy of {}", shown(self.path)))?;
        Ok(Some((copy, conversion)))
    }

    /// The path to give to a program: the file's own, or `copy` if it has to be converted.
    pub fn path_for_program(&self, cache: &Cache, copy: &Path) -> Result<PathBuf> {
        if self.needs_conversion(cache)? {
            return write(copy, self.converted_text());
        }
        Ok(self.path.into())
    }

    /// The first bytes that a program gets.
    pub fn head(&self, cache: &Cache, most: usize) -> Result<Vec<u8>> {
        if self.needs_conversion(cache)? {
            return Ok(read_up_to(self.converted_text(), most)?);
        }
        Ok(read_up_to(ReadFrom::new(&self.file, 0), most)?)
    }
}

/// A reader that adds LF to a last line without one, if it is on.
struct EndLastLine<R> {
    source: R,
    is_on: bool,
    is_in_line: bool,
}

impl<R: Read> Read for EndLastLine<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = self.source.read(buffer)?;
        if count == 0 && self.is_on && self.is_in_line {
            count = (&b"\n"[..]).read(buffer)?;
        }
        if let Some(&last) = buffer[..count].last() {
            self.is_in_line = last != b'\n';
        }
        Ok(count)
    }
}

pub fn unreadable(path: &Path) -> String {
    format!("cannot read {}", shown(path))
}
