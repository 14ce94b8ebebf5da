//! `--keep-outputs` and `--keep-dialogues`: saves what each solver printed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files::write_all;
use crate::discover::FOLDER_TAGS;
use crate::exec::Finished;
use crate::fs::shown;
use crate::model::{Problem, Program, Solver, TestRun};
use crate::text::ReadFrom;

/// Where a solver's outputs are kept: `PROBLEM/SOLVER` under `root`.
pub fn solver_folder(root: &Path, problem: &Problem, solver: &Solver) -> PathBuf {
    let name = match solver.program {
        Program::Command { .. } => flattened(&solver.name),
        _ => solver.name.clone(),
    };
    root.join(&problem.name).join(name)
}

/// Where a job's output is kept: `CASE.out` in its solver's folder.
pub fn kept_output(root: &Path, job: TestRun) -> PathBuf {
    solver_folder(root, job.problem, job.solver).join(format!("{}.out", job.case.name))
}

/// Standard error goes beside the output, if there is any.
pub fn keep_outputs(root: &Path, job: TestRun, finished: &Finished) -> Result<()> {
    let save = || -> io::Result<()> {
        write_all(ReadFrom::new(&finished.output, 0), &create(root, job, "out")?)?;
        if finished.execution.error_bytes > 0 {
            write_all(ReadFrom::new(&finished.errors, 0), &create(root, job, "err")?)?;
        } else {
            let _ = fs::remove_file(kept_output(root, job).with_extension("err"));
        }
        Ok(())
    };
    save().with_context(|| format!("cannot keep outputs in {}", shown(root)))
}

pub fn dialogue_file(root: &Path, job: TestRun) -> Result<File> {
    create(root, job, "interaction")
        .with_context(|| format!("cannot keep dialogues in {}", shown(root)))
}

/// Creates a job's file with this extension, in a folder that is tagged as ojrun's own.
fn create(root: &Path, job: TestRun, extension: &str) -> io::Result<File> {
    let path = kept_output(root, job).with_extension(extension);
    fs::create_dir_all(path.with_file_name(""))?;
    if !root.join(FOLDER_TAGS[0]).exists() {
        File::create(solver_folder(root, job.problem, job.solver).join(FOLDER_TAGS[0]))?;
    }
    // Writing through a link would change the file at its other end.
    let _ = fs::remove_file(&path);
    File::create(path)
}

/// A command line as one folder's name, with a hash to keep different commands apart.
fn flattened(command: &str) -> String {
    let plain =
        command.chars().take(50).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' });
    format!("{}-{}", String::from_iter(plain), &blake3::hash(command.as_bytes()).to_hex()[..6])
}
