//! The folder in which `ojrun grade` lays out a class, with a subfolder for each student.

use std::borrow::Cow;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use memchr::memmem;
use regex::bytes::{Regex, RegexBuilder};

use super::builds::lock_folder;
use super::fingerprint::Fingerprint;
use super::store::Cache;
use crate::exec::remove_folder;
use crate::fs::{cache_folder, shown};

const STUDENTS: &str = "students";

/// A class's folder in the cache. Its path is the same in every run, so that builds are reused.
pub struct ClassFolder {
    pub path: PathBuf,
    /// Keeps another run from filling the folder meanwhile.
    _lock: File,
}

impl ClassFolder {
    /// The empty folder for the class that is read from `submissions`.
    pub fn create(submissions: &Path) -> Result<Self> {
        let key = Fingerprint::of(("class", submissions));
        let parent = Cache::open_usual()?.tool_folder("archives", key)?;
        let _lock = lock_folder(&parent, None)?;
        let path = parent.join(STUDENTS);
        remove_folder(&path);
        fs::create_dir(&path).with_context(|| format!("cannot make {}", shown(&path)))?;
        Ok(Self { path, _lock })
    }

    /// The folder of the student with this name.
    pub fn of_student(&self, name: &str) -> PathBuf {
        self.path.join(Fingerprint::of(name).to_string())
    }
}

/// A program's or a compiler's messages, with each student's file named as the student knows it.
pub fn without_class_folder(text: &[u8]) -> Cow<'_, [u8]> {
    static STUDENT_FOLDER: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let cache = regex::escape(cache_folder()?.canonicalize().ok()?.to_str()?);
        // A build's copy of a submission repeats the submission's whole path.
        let pattern =
            format!(r"(?:{cache}/builds/\w+/out-\w+)?{cache}/archives/\w+/{STUDENTS}/\w+/?");
        RegexBuilder::new(&pattern).unicode(false).build().ok()
    });
    if memmem::find(text, STUDENTS.as_bytes()).is_some()
        && let Some(folder) = &*STUDENT_FOLDER
    {
        return folder.replace_all(text, b"");
    }
    text.into()
}
