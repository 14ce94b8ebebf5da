//! A folder such as `tests/a.py`, whose cases belong to the source `a.py` only. `ojrun add` uses
//! it for a source whose other cases are in an editor's file.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::shared::cargo;
use super::shared::format::ProblemFormat;
use super::shared::listed::paired_files;
use super::shared::package_dir::PackageDir;
use super::shared::samples::spec_of_sources;
use super::shared::spec::ProblemSpec;
use crate::fs::{extension, slashed};
use crate::model::Case;

pub const FORMAT: ProblemFormat = ProblemFormat::SampleFiles(read_folders);

/// The folder for a problem's cases, unless it has another.
pub const TESTS_FOLDER: &str = "tests";

fn read_folders(dir: PackageDir) -> Result<Vec<ProblemSpec>> {
    let Some(tests) = dir.tree.child(dir.folder, TESTS_FOLDER)? else { return Ok(Vec::new()) };
    let mut specs = Vec::new();
    for folder in &dir.tree.list(&tests)?.folders {
        if dir.languages.by_extension(folder).is_some()
            && let Some(source) = namesake(dir, folder)?
        {
            let read = read_cases(dir, folder);
            specs.extend(spec_of_sources(dir, folder, dir.folder, &[source], read)?);
        }
    }
    Ok(specs)
}

/// The only source or Cargo binary in `dir` that has the same name as a folder.
fn namesake(dir: PackageDir, folder: &Path) -> Result<Option<PathBuf>> {
    let mut sources = dir.tree.list(dir.folder)?.sources.clone();
    for binary in cargo::binaries(dir.tree, dir.folder)?.into_iter().flatten() {
        sources.push(binary.entry);
    }
    sources.retain(|source| source.file_name() == folder.file_name());
    sources.dedup();
    Ok(if sources.len() == 1 { sources.pop() } else { None })
}

fn read_cases(dir: PackageDir, folder: &Path) -> Result<ProblemSpec> {
    let mut spec = ProblemSpec::default();
    for (input, answer) in paired_files(PackageDir { folder, ..dir })? {
        let path = input.strip_prefix(dir.folder)?;
        let name = if extension(path) == "in" { path.with_extension("") } else { path.into() };
        spec.cases_mut().push(Case { name: slashed(&name), input, answer, ..Case::default() });
    }
    Ok(spec)
}
