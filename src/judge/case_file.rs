//! An open input or answer. This is the one place that decides whether a program gets its bytes or
//! its converted text. The user's own file is never changed.

use std::fs::File;
use std::io::Seek;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::files::{write, write_all};
use crate::cache::Cache;
use crate::exec::anonymous_file;
use crate::fs::{open_without_waiting, shown};
use crate::model::{Case, Match, Problem, TestRun};
use crate::text::{Conversion, ReadFrom, clean_text, read_up_to};
use crate::units::MIB;

/// From this size on, scanning a file costs more than asking the cache about it.
const CACHED_SCAN_BYTES: u64 = MIB;

pub struct CaseFile<'a> {
    pub path: &'a Path,
    pub file: File,
    pub length: u64,
    /// Whether programs get its bytes as they are.
    pub is_raw: bool,
}

impl<'a> CaseFile<'a> {
    pub fn input(problem: &Problem, case: &'a Case) -> Result<Self> {
        Self::open(&case.input, problem.settings.raw_input)
    }

    pub fn answer(test: TestRun<'a>) -> Result<Option<Self>> {
        let is_raw = matches!(test.comparison().mode, Match::Exact | Match::Spaces);
        test.case.answer.as_deref().map(|path| Self::open(path, is_raw)).transpose()
    }

    /// An input that a checker has written for a later pass.
    pub fn next_input(path: &'a Path) -> Result<Self> {
        Self::open(path, true)
    }

    fn open(path: &'a Path, is_raw: bool) -> Result<Self> {
        let file = open_without_waiting(path).with_context(|| unreadable(path))?;
        let metadata = file.metadata().with_context(|| unreadable(path))?;
        ensure!(metadata.is_file(), "{} is not a regular file", shown(path));
        Ok(Self { path, file, length: metadata.len(), is_raw })
    }

    /// The conversion that programs need, if any.
    fn conversion(&self, cache: &Cache) -> Result<Option<Conversion>> {
        if self.is_raw {
            return Ok(None);
        }
        let scan =
            || Conversion::of(&self.file, self.length).with_context(|| unreadable(self.path));
        let is_plain = || scan().map(|conversion| conversion.is_none());
        if self.length >= CACHED_SCAN_BYTES
            && cache.facts.about_file(self.path, "is plain", is_plain)?
        {
            return Ok(None);
        }
        scan()
    }

    /// A converted private copy, if one is needed, positioned at its start.
    pub fn converted_copy(&self, cache: &Cache) -> Result<Option<(File, Conversion)>> {
        let Some(conversion) = self.conversion(cache)? else { return Ok(None) };
        let mut copy = anonymous_file()?;
        write_all(clean_text(&self.file), &copy)
            .and_then(|()| copy.rewind())
            .with_context(|| format!("cannot make a converted copy of {}", shown(self.path)))?;
        Ok(Some((copy, conversion)))
    }

    /// The path to give to a program: the file's own, or `copy` if it has to be converted.
    pub fn path_for_program(&self, cache: &Cache, copy: &Path) -> Result<PathBuf> {
        match self.conversion(cache)? {
            Some(_) => write(copy, clean_text(&self.file)),
            None => Ok(self.path.into()),
        }
    }

    /// The first bytes that a program gets.
    pub fn head(&self, cache: &Cache, most: usize) -> Result<Vec<u8>> {
        Ok(match self.conversion(cache)? {
            Some(_) => read_up_to(clean_text(&self.file), most)?,
            None => read_up_to(ReadFrom::new(&self.file, 0), most)?,
        })
    }
}

pub fn unreadable(path: &Path) -> String {
    format!("cannot read {}", shown(path))
}
