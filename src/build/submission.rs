//! The parts of a submission's copy that differ from an ordinary bundle's.
//!
//! The copy repeats the submission's absolute path. Its neighbours and the settings files around it
//! are missing there, so no tool can find them. The libraries that the user names appear as links,
//! so relative paths to them still work.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::error::BuildError;
use super::sandbox_policy::libraries;
use crate::fs::{absolute, shown};
use crate::model::{Language, Submission};

/// Rejects a program whose main file is not one of the submission's own.
pub fn check_entry(submission: &Submission, entry: &Path) -> Result<()> {
    if !submission.has(entry) {
        let message =
            format!("{} is a symbolic link to a file outside the submission", shown(entry));
        bail!(BuildError::Rejected { message, log: Vec::new() });
    }
    Ok(())
}

/// The libraries of a submission's language that lie outside the folder of submissions, sorted.
pub fn outside_libraries(
    submission: &Submission,
    language: &Language,
    entry: &Path,
) -> Vec<PathBuf> {
    let submissions = submission.path.with_file_name("");
    let source_folder = entry.with_file_name("");
    let named = libraries(language, entry, language.folder.as_ref().unwrap_or(&source_folder));
    let mut paths: Vec<PathBuf> = named.iter().flat_map(|path| absolute(path)).collect();
    paths.retain(|path| path.exists() && !path.starts_with(&submissions));
    paths.sort();
    paths.dedup();
    paths
}

/// Adds a link to each library to the copy in `folder`.
pub fn link_libraries(libraries: &[PathBuf], folder: &Path) -> Result<()> {
    for library in libraries {
        let link = folder.join(Submission::in_copy(library));
        // It contains the submission, or lies in a library that is linked already.
        if link.exists() {
            continue;
        }
        fs::create_dir_all(link.with_file_name(""))
            .and_then(|()| symlink(library, &link))
            .with_context(|| format!("cannot write {}", shown(&link)))?;
    }
    Ok(())
}
