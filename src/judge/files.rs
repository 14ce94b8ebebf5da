//! A case's files, opened and cleaned for one run. The user's own are never changed.

use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cache::Cache;
use crate::exec::anonymous_file;
use crate::fs::shown;
use crate::model::Diagnostic;
use crate::text::{Bom, Conversion, clean_text, counted};
use crate::units::MIB;

/// Looking through a file of this size costs more than asking the cache.
const WORTH_REMEMBERING: u64 = MIB;

pub struct CaseFile<'a> {
    pub path: &'a Path,
    pub file: File,
    pub length: u64,
}

impl<'a> CaseFile<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        // Without the flag, opening a named pipe would wait for a writer.
        let opened = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path);
        let (metadata, file) = opened
            .and_then(|file| Ok((file.metadata()?, file)))
            .with_context(|| unreadable(path))?;
        ensure!(metadata.is_file(), "{} is not a regular file", shown(path));
        Ok(Self { path, file, length: metadata.len() })
    }

    pub fn quirks(&self, cache: &Cache) -> Result<Option<Conversion>> {
        let look =
            || Conversion::of(&self.file, self.length).with_context(|| unreadable(self.path));
        if self.length < WORTH_REMEMBERING {
            return look();
        }
        let mut quirks = None;
        let is_plain = cache.facts.about_file(self.path, "is plain", || {
            quirks = look()?;
            anyhow::Ok(quirks.is_none())
        })?;
        if is_plain || quirks.is_some() { Ok(quirks) } else { look() }
    }

    pub fn bom(&self) -> Result<Option<Bom>> {
        Bom::of(&self.file).with_context(|| unreadable(self.path))
    }

    /// A private copy as plain text, ready to be read from its start.
    pub fn cleaned(&self, _: Conversion) -> Result<File> {
        let mut copy = anonymous_file()?;
        let written = write_all(clean_text(&self.file), &copy).and_then(|()| copy.rewind());
        written.with_context(|| format!("cannot make a clean copy of {}", shown(self.path)))?;
        Ok(copy)
    }
}

/// A plain file that a sandboxed program has left. A link could lead to what it may not read.
pub fn open_left_behind(path: &Path) -> Option<File> {
    let is_real = |it: &Path| it.symlink_metadata().is_ok_and(|it| it.is_dir());
    let flags = libc::O_NONBLOCK | libc::O_NOFOLLOW;
    let file = File::options().read(true).custom_flags(flags).open(path).ok()?;
    (is_real(path.parent()?) && file.metadata().ok()?.is_file()).then_some(file)
}

pub fn write_all(mut source: impl Read, file: &File) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(64 << 10, file);
    io::copy(&mut source, &mut writer)?;
    writer.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
}

pub fn unreadable(path: &Path) -> String {
    format!("cannot read {}", shown(path))
}

/// The files that were read as something other than their bytes, to be mentioned once.
#[derive(Default)]
pub struct Conversions {
    inputs: Mutex<BTreeMap<PathBuf, Conversion>>,
    utf16_answers: Mutex<BTreeSet<PathBuf>>,
}

impl Conversions {
    pub(super) fn add_input(&self, path: &Path, quirks: Conversion) {
        self.inputs.lock().insert(path.into(), quirks);
    }

    pub(super) fn add_utf16_answer(&self, path: &Path) {
        self.utf16_answers.lock().insert(path.into());
    }

    pub fn into_notes(self) -> Vec<Diagnostic> {
        let inputs = self.inputs.into_inner();
        let answers = self.utf16_answers.into_inner();
        let others = |count: usize, noun: &str| match count - 1 {
            0 => String::new(),
            more => format!(" for it and {}", counted(more, noun)),
        };
        let about_inputs = inputs.first_key_value().map(|(path, quirks)| {
            let others = others(inputs.len(), "other input");
            Diagnostic::info(format!(
                "{} {quirks}; solvers got clean text{others} (`--raw-input` gives them the bytes)",
                shown(path)
            ))
        });
        let about_answers = answers.first().map(|path| {
            let others = others(answers.len(), "other answer");
            Diagnostic::warning(format!(
                "{} is saved as UTF-16; the decoded text was used{others}",
                shown(path)
            ))
        });
        about_inputs.into_iter().chain(about_answers).collect()
    }
}
