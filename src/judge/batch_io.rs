//! A pass in which the solver reads an input and writes an output, which is judged afterwards.

use anyhow::Result;

use super::files::{open_left_behind, write};
use super::pass::{Pass, PassResult};
use super::protocol::CheckResult;
use super::run_dir::RunDir;
use super::worker::Worker;
use super::{checker, compare, keep};
use crate::exec::{Finished, Launch};
use crate::model::{Detail, Diagnostic, Verdict};
use crate::text::{ReadFrom, escape};

pub fn run(worker: &mut Worker, pass: Pass) -> Result<PassResult> {
    let (dir, launch) = RunDir::prepare(&mut worker.solver_runner, pass)?;
    let mut finished = run_solver(worker, pass, &dir, launch)?;
    let mut detail = Detail::default();
    let output_file = pass.test.problem.settings.output_file.as_deref();
    let mut missing_file = None;
    if let Some(name) = output_file
        && !take_output_file(&mut finished, &dir, name)
    {
        missing_file = Some(name);
        if finished.execution.output_bytes > 0 {
            let hint = "it printed to standard output, which this problem does not read";
            detail.hint = Some(hint.into());
        }
    }
    if let Some(root) = worker.context.keep.outputs
        && let Err(error) = keep::keep_outputs(root, pass.test, &finished)
    {
        worker.context.diagnostics.add(Diagnostic::error(&error));
    }

    let mut stderr = finished.error_text()?;
    let check = if let Some(failure) = dir.failure(pass, &finished.execution, &stderr) {
        let mut check = CheckResult::new(failure.verdict, failure.message);
        if check.verdict != Verdict::OutputLimit && missing_file.is_none() {
            check.score = compare::score_after_failure(pass, &finished.output)?;
        }
        check
    } else if let Some(name) = missing_file {
        CheckResult::new(Verdict::WrongAnswer, format!("it wrote no file {}", escape(name)))
    } else if let Some(checked) = checker::run(worker, pass, ReadFrom::new(&finished.output, 0))? {
        if checked.result.verdict == Verdict::JudgeError {
            stderr = checked.stderr;
        }
        checked.result
    } else {
        // The faster reader needs a file that cannot shrink, and only standard output is one.
        let fast_reader = if output_file.is_none() { finished.fast_output() } else { None };
        let output = fast_reader.as_deref().unwrap_or(&finished.output);
        let length = finished.execution.output_bytes;
        compare::with_answer(worker.context, pass, output, length, &mut detail)?
    };
    let usage = (&finished.execution).into();
    Ok(PassResult {
        usage,
        check,
        stderr,
        detail,
        folder: dir.folder,
        output: Some(finished.output),
    })
}

fn run_solver(
    worker: &mut Worker,
    pass: Pass,
    dir: &RunDir,
    mut launch: Launch,
) -> Result<Finished> {
    let converted = pass.input.converted_copy(worker.context.cache)?;
    let mut input = &pass.input.file;
    if let Some((copy, conversion)) = &converted {
        input = copy;
        if let (Some(conversions), Some(conversion)) = (worker.context.conversions, conversion) {
            conversions.add_input(pass.input.path, *conversion);
        }
    }
    if let Some(name) = &pass.test.problem.settings.input_file {
        write(&dir.folder.join(name), ReadFrom::new(input, 0))?;
        return worker.solver_runner.run(&launch, None);
    }
    // Some runtimes open `/dev/stdin`, which counts as opening the file.
    launch.access.allow_reading(pass.input.path);
    worker.solver_runner.run(&launch, Some(input))
}

/// Puts the named file in the place of standard output. Returns whether the solver wrote that file.
fn take_output_file(finished: &mut Finished, dir: &RunDir, name: &str) -> bool {
    let Some(file) = open_left_behind(&dir.folder.join(name)) else { return false };
    // Too much standard output still exceeds the limit.
    if finished.execution.output_bytes <= dir.limits.output {
        finished.execution.output_bytes = file.metadata().map_or(0, |metadata| metadata.len());
    }
    finished.output = file;
    true
}
