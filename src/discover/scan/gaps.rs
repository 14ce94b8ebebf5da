//! Gaps in a search: paths that may contain cases, solvers or settings, and cannot be read.

use std::path::{Path, PathBuf};

use anyhow::{Error, anyhow};

use crate::discover::conventions::{is_generic, is_solver_folder, may_be_data};
use crate::fs::{extension, file_name, read_text_within, shown};
use crate::limits;

/// Words in the names of folders that contain other people's code, or documents.
#[rustfmt::skip]
const DEPENDENCY_WORDS: [&str; 15] = [
    "lib", "libs", "library", "include", "vendor", "third", "thirdparty", "3rdparty", "extern",
    "external", "deps", "testlib", "doc", "docs", "themes",
];

/// Files that projects often link to, and that have nothing to do with judging.
const UNRELATED_NAMES: [&str; 6] =
    ["compile_commands.json", "Makefile", "LICENSE", "README", "venv", "target"];
const UNRELATED_EXTENSIONS: [&str; 6] = ["log", "so", "lock", "sty", "cls", "bib"];

pub struct Gap {
    pub path: PathBuf,
    /// Why it cannot be read, as in "it is a symbolic link to nothing".
    pub cause: String,
}

impl Gap {
    pub fn message(&self) -> String {
        format!("cannot search {}: {}", shown(&self.path), self.cause)
    }
}

/// Adds the first gap in the searched folders to the error of a search, since it may be the cause.
pub fn with_first_gap(error: Error, gaps: Vec<Gap>, searched: &[PathBuf]) -> Error {
    let is_searched =
        |gap: &&Gap| searched.is_empty() || searched.iter().any(|top| gap.path.starts_with(top));
    match gaps.iter().find(is_searched) {
        Some(gap) => anyhow!("{error:#}; {}", gap.message()),
        None => error,
    }
}

pub fn is_settings_file(path: &Path) -> bool {
    matches!(extension(path), "toml" | "yaml" | "yml" | "xml" | "ini")
}

/// Whether a missing file or folder of this name could have been a part of a problem.
pub fn may_matter(path: &Path) -> bool {
    let name = file_name(path);
    let is_unrelated = UNRELATED_NAMES.contains(&name.as_str())
        || name.starts_with("bazel-")
        || UNRELATED_EXTENSIONS.contains(&extension(path));
    if is_unrelated || !(may_be_data(path) || is_settings_file(path)) {
        return false;
    }
    let folder = path.parent().unwrap_or(path);
    let is_among_problems =
        is_generic(folder) || is_solver_folder(folder) || folder.ends_with("problems");
    is_generic(path)
        || is_settings_file(path)
        || is_among_problems
        || !(is_dependency(path) || is_dependency(folder))
}

/// Whether a folder is named like one with other people's code, or with documents.
pub fn is_dependency(path: &Path) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let words = || name.split(['-', '_']);
    words().any(|word| DEPENDENCY_WORDS.contains(&word))
        && !words().any(|word| is_generic(word.as_ref()))
}

/// Whether a `.gitmodules` above the folder lists it.
pub fn is_submodule(folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    for root in folder.ancestors().skip(1) {
        let Ok(text) = read_text_within(&root.join(".gitmodules"), limits::SETTINGS_BYTES) else {
            continue;
        };
        for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
            if key.trim() == "path" && root.join(value.trim().trim_matches('"')) == folder {
                return true;
            }
        }
    }
    false
}
