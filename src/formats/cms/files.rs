//! Finds the programs and inputs of a task.

use std::path::PathBuf;

use anyhow::Result;

use crate::formats::shared::executable::is_executable;
use crate::formats::shared::package_dir::PackageDir;
use crate::fs::file_stem;

/// The files in a subfolder that may be missing, sorted.
pub fn files_in(dir: PackageDir, folder: &str) -> Result<Vec<PathBuf>> {
    let folder = dir.folder.join(folder);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut files: Vec<PathBuf> = dir.tree.list(&folder)?.files().cloned().collect();
    files.sort();
    Ok(files)
}

/// A source with one of these stems, or else an executable.
pub fn find_program(dir: PackageDir, folders: &[&str], stems: &[&str]) -> Result<Option<PathBuf>> {
    let mut files = Vec::new();
    for folder in folders {
        files.extend(files_in(dir, folder)?);
    }
    files.retain(|file| stems.contains(&file_stem(file).as_str()));
    let source = files.iter().find(|file| dir.languages.of_program(file).is_some());
    Ok(source.or_else(|| files.iter().find(|file| is_executable(file))).cloned())
}

pub fn stored_input(dir: PackageDir, index: usize) -> PathBuf {
    dir.folder.join(format!("input/input{index}.txt"))
}
