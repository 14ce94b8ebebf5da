//! The folders of `--keep-outputs`, `--keep-dialogues` and `--keep-cases`.
//!
//! A folder that ojrun found new or empty gets a tag file. Files are replaced only in a tagged
//! folder, and later runs do not search it for cases.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::options::RunOptions;
use crate::diff::{DiffResult, compare_files};
use crate::discover::OUTPUTS_TAG;
use crate::fs::shown;
use crate::judge::solver_folder;
use crate::model::{Comparison, Match, Problem};

/// Creates the folder, and fails if keeping outputs there could replace a user's file.
pub fn prepare_folder(folder: &Path, problems: &[Problem]) -> Result<()> {
    prepare(folder, problems).with_context(|| format!("cannot keep outputs in {}", shown(folder)))
}

fn prepare(folder: &Path, problems: &[Problem]) -> Result<()> {
    fs::create_dir_all(folder)?;
    let real_folder = folder.canonicalize()?;
    for file in problems.iter().flat_map(Problem::files) {
        if file.canonicalize().is_ok_and(|real_file| real_file.starts_with(&real_folder)) {
            bail!("it contains {}, which this run reads", shown(file));
        }
    }
    if is_empty(folder) {
        File::create(folder.join(OUTPUTS_TAG))?;
    }
    if is_tagged(folder) {
        return Ok(());
    }
    for problem in problems {
        for solver in &problem.solvers {
            let target = solver_folder(folder, problem, solver);
            ensure!(
                !target.exists() || is_empty(&target) || is_tagged(&target),
                "{} already exists, and ojrun did not create it; name a new or empty folder",
                shown(&target)
            );
        }
    }
    Ok(())
}

/// With `--keep-cases`, copies the cases that have no files of their own to `PROBLEM/CASE.in` and `.ans`.
pub fn keep_cases(options: &RunOptions, problems: &[Problem]) -> Result<()> {
    let Some(folder) = &options.keep_cases else { return Ok(()) };
    let may_replace = is_tagged(folder);
    for problem in problems {
        for case in problem.cases.iter() {
            if case.recipe.is_none() || case.error.is_some() {
                continue;
            }
            let mut copies = Vec::new();
            for (file, extension) in case.files().zip(["in", "ans"]) {
                let copy = folder.join(&problem.name).join(format!("{}.{extension}", case.name));
                if may_replace || copy.symlink_metadata().is_err() {
                    copies.push((file, copy));
                } else if !are_equal(file, &copy) {
                    bail!(
                        "--keep-cases would overwrite {}; name a new or empty folder",
                        shown(&copy)
                    );
                }
            }
            for (file, copy) in copies {
                // Writing through a link would change the file at its other end.
                let _ = fs::remove_file(&copy);
                fs::create_dir_all(copy.with_file_name(""))
                    .and_then(|()| fs::copy(file, &copy))
                    .with_context(|| format!("cannot write {}", shown(&copy)))?;
            }
        }
    }
    Ok(())
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}

fn is_tagged(folder: &Path) -> bool {
    folder.join(OUTPUTS_TAG).exists()
}

fn are_equal(file: &Path, copy: &Path) -> bool {
    let exactly = Comparison { mode: Match::Exact, ..Comparison::default() };
    copy.is_file() && matches!(compare_files(file, copy, exactly), Ok(DiffResult::Same { .. }))
}
