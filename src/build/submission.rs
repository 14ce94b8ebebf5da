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
use crate::fs::{absolute, extension, file_name, read_text, shown};
use crate::model::{Language, Submission};
use crate::text;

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

/// What an IDE or `python -m` would have on the path, as templates: `{dir}/..` for `src/main.py`, if
/// the submission imports `src.ops`.
pub fn folders_above_packages(submission: &Submission, entry: &Path) -> Vec<String> {
    let packages =
        entry.ancestors().skip(1).take_while(|above| above.starts_with(&submission.path));
    let sources = submission.files.iter().filter(|file| extension(file) == "py");
    let mut folders = Vec::new();
    for (level, package) in packages.enumerate().filter(|_| extension(entry) == "py") {
        let name = regex::escape(&file_name(package));
        let import = text::regex(&format!(r"(?m)^\s*(from\s+{name}[. ]|import\s.*\b{name}\.)"));
        if sources.clone().flat_map(|file| read_text(file)).any(|text| import.is_match(&text)) {
            folders.push(format!("{{dir}}{}", "/..".repeat(level + 1)));
        }
    }
    folders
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
