//! Finds the programs and inputs of a task.

use std::path::PathBuf;

use anyhow::Result;

use crate::formats::shared::executable::is_executable;
use crate::formats::shared::package_dir::PackageDir;
use crate::fs::file_stem;

pub fn files_in(dir: PackageDir, folder: &str) -> Result<Vec<PathBuf>> {
    let folder = dir.folder.join(folder);
    let mut files: Vec<PathBuf> = if folder.is_dir() {
        dir.tree.list(&folder)?.files().cloned().collect()
    } else {
        Vec::new()
    };
    files.sort();
    Ok(files)
}

/// A source with one of these stems, or else an executable.
pub fn find(dir: PackageDir, folders: &[&str], stems: &[&str]) -> Result<Option<PathBuf>> {
    let mut files =
        folders.iter().map(|it| files_in(dir, it)).collect::<Result<Vec<_>>>()?.concat();
    files.retain(|it| stems.contains(&file_stem(it).as_str()));
    let source = files.iter().find(|it| dir.languages.of_program(it).is_some());
    Ok(source.or(files.iter().find(|it| is_executable(it))).cloned())
}

pub fn stored_input(dir: PackageDir, index: usize) -> PathBuf {
    dir.folder.join(format!("input/input{index}.txt"))
}
