//! `--keep-outputs` and `--keep-dialogues`: saves what each solver printed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files::write_all;
use crate::exec::Finished;
use crate::model::{Job, Program};
use crate::text::{ReadFrom, shown};

/// Where a job's output is kept: `PROBLEM/SOLVER/CASE.out` under `root`.
pub fn kept_output(root: &Path, job: Job) -> PathBuf {
    let solver = match job.solver.program {
        Program::Command { .. } => flattened(&job.solver.name),
        _ => job.solver.name.clone(),
    };
    root.join(&job.problem.name).join(solver).join(format!("{}.out", job.case.name))
}

/// Standard error goes beside the output, if there is any.
pub fn keep_outputs(root: &Path, job: Job, finished: &Finished) -> Result<()> {
    let save = |path: &Path, file: &File| -> io::Result<()> {
        fs::create_dir_all(path.with_file_name(""))?;
        write_all(ReadFrom::new(file, 0), &File::create(path)?)
    };
    let out = kept_output(root, job);
    let err = out.with_extension("err");
    let _ = fs::remove_file(&err);
    let has_errors = finished.execution.error_bytes > 0;
    let saved = save(&out, &finished.output)
        .and_then(|()| if has_errors { save(&err, &finished.errors) } else { Ok(()) });
    saved.with_context(|| format!("cannot keep outputs in {}", shown(root)))
}

pub fn dialogue_file(root: &Path, job: Job) -> Result<File> {
    let path = kept_output(root, job).with_extension("interaction");
    let created = fs::create_dir_all(path.with_file_name("")).and_then(|()| File::create(&path));
    created.with_context(|| format!("cannot keep dialogues in {}", shown(root)))
}

/// A command line as one folder's name, with a hash to keep different commands apart.
fn flattened(command: &str) -> String {
    let plain =
        command.chars().take(50).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' });
    format!("{}-{}", String::from_iter(plain), &blake3::hash(command.as_bytes()).to_hex()[..6])
}
