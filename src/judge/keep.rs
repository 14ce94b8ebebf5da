//! `--keep-outputs` and `--keep-dialogues`: saves what each solver printed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files::write_all;
use crate::discover::OUTPUTS_TAG;
use crate::exec::Finished;
use crate::fs::shown;
use crate::model::{Problem, Program, Solver, TestRun};
use crate::text::ReadFrom;

/// The folders in which outputs and transcripts are saved, if they are.
#[derive(Clone, Copy, Default)]
pub struct KeepFolders<'a> {
    pub outputs: Option<&'a Path>,
    pub transcripts: Option<&'a Path>,
}

/// The folder for a solver's outputs: `PROBLEM/SOLVER` under `root`.
pub fn solver_folder(root: &Path, problem: &Problem, solver: &Solver) -> PathBuf {
    let name = match solver.program {
        Program::Command { .. } => folder_name(&solver.name),
        _ => solver.name.clone(),
    };
    root.join(&problem.name).join(name)
}

/// The file for a test run's output: `CASE.out` in its solver's folder.
pub fn kept_output(root: &Path, test: TestRun) -> PathBuf {
    solver_folder(root, test.problem, test.solver).join(format!("{}.out", test.case.name))
}

/// Saves the output, and next to it standard error if there is any.
pub fn keep_outputs(root: &Path, test: TestRun, finished: &Finished) -> Result<()> {
    let save = || -> io::Result<()> {
        write_all(ReadFrom::new(&finished.output, 0), &create(root, test, "out")?)?;
        if finished.execution.error_bytes > 0 {
            write_all(ReadFrom::new(&finished.errors, 0), &create(root, test, "err")?)?;
        } else {
            let _ = fs::remove_file(kept_output(root, test).with_extension("err"));
        }
        Ok(())
    };
    save().with_context(|| format!("cannot keep outputs in {}", shown(root)))
}

pub fn transcript_file(root: &Path, test: TestRun) -> Result<File> {
    create(root, test, "interaction")
        .with_context(|| format!("cannot keep transcripts in {}", shown(root)))
}

/// Creates a test run's file with this extension, in a folder that is tagged as ojrun's own.
fn create(root: &Path, test: TestRun, extension: &str) -> io::Result<File> {
    let path = kept_output(root, test).with_extension(extension);
    fs::create_dir_all(path.with_file_name(""))?;
    if !root.join(OUTPUTS_TAG).exists() {
        File::create(solver_folder(root, test.problem, test.solver).join(OUTPUTS_TAG))?;
    }
    // Writing through a link would change the file at its other end.
    let _ = fs::remove_file(&path);
    File::create(path)
}

/// A command line as one folder's name, with a hash to keep different commands apart.
fn folder_name(command: &str) -> String {
    let plain =
        command.chars().take(50).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' });
    format!("{}-{}", String::from_iter(plain), &blake3::hash(command.as_bytes()).to_hex()[..6])
}
