//! A pass in which the solver reads an input and writes an output, which is judged afterwards.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::case_file::CaseFile;
use super::files::{open_left_behind, write};
use super::opened::{OUTPUT_NAME, OUTPUT_VARIABLE, Opened};
use super::pass::{Pass, PassResult};
use super::protocol::CheckResult;
use super::run_dir::RunDir;
use super::worker::Worker;
use super::{arguments, checker, compare, keep};
use crate::exec::Finished;
use crate::fs::shown;
use crate::model::{Detail, Diagnostic, Exit, Match, NamedFiles, Stdin, Verdict};
use crate::text::{ReadFrom, escape, sha256};

/// A solver that has ended.
struct SolverRun {
    dir: RunDir,
    /// Its `output` is what is judged: standard output, or a file.
    finished: Finished,
    opened: Opened,
    /// Whether it was to write the problem's `output_file`, and did not.
    lacks_output_file: bool,
}

/// Runs the solver with these files in place, and judges it. Also returns what it opened.
pub fn run(worker: &mut Worker, pass: Pass, files: &NamedFiles) -> Result<(PassResult, Opened)> {
    let run = run_solver(worker, pass, files)?;
    let SolverRun { dir, finished, .. } = &run;
    if let Some(root) = worker.context.keep.outputs
        && let Err(error) = keep::keep_outputs(root, pass.test, finished)
    {
        worker.context.diagnostics.add(Diagnostic::error(&error));
    }

    let mut detail = Detail::default();
    if run.lacks_output_file && run.opened.has_printed {
        let hint = "it printed to standard output, which this problem does not read";
        detail.hint = Some(hint.into());
    }
    let mut stderr = pass.programs.solver.with_original_paths(finished.error_text()?);
    let check = if let Some(failure) = dir.failure(pass, &finished.execution, &stderr) {
        let mut check = CheckResult::new(failure.verdict, failure.message);
        if check.verdict != Verdict::OutputLimit && !run.lacks_output_file {
            check.score = compare::score_after_failure(pass, &finished.output)?;
        }
        if check.verdict == Verdict::RuntimeError && only_exit_code_is_wrong(worker, pass, &run) {
            detail.hint = Some("the output matches; `--ignore-exit-code` would accept it".into());
        }
        check
    } else if pass.test.solver.program.call().is_some() && !run.opened.has_printed {
        CheckResult::new(Verdict::RuntimeError, "it exited before the function returned")
    } else {
        let check = check_output(worker, pass, &run, &mut detail, &mut stderr)?;
        // The JVM exits with code 0 if the heap fills up in a thread other than the main one.
        if check.verdict == Verdict::WrongAnswer && pass.programs.solver.reports_full_heap(&stderr)
        {
            CheckResult::new(Verdict::MemoryLimit, "a thread ran out of heap")
        } else {
            check
        }
    };
    let SolverRun { dir, finished, opened, .. } = run;
    let usage = (&finished.execution).into();
    let output = Some(finished.output);
    Ok((PassResult { usage, check, stderr, detail, folder: dir.folder, output }, opened))
}

/// Judges the output. If the checker fails, `stderr` becomes the checker's.
fn check_output(
    worker: &mut Worker,
    pass: Pass,
    SolverRun { finished, opened, lacks_output_file, .. }: &SolverRun,
    detail: &mut Detail,
    stderr: &mut Vec<u8>,
) -> Result<CheckResult> {
    if *lacks_output_file {
        let name = escape(pass.test.problem.settings.output_file.as_deref().unwrap_or_default());
        return Ok(CheckResult::new(Verdict::WrongAnswer, format!("it wrote no file {name}")));
    }
    let path;
    let answer;
    let mut pass = pass;
    if let (None, Some(hash)) = (pass.answer, &pass.test.case.settings.answer_hash) {
        if sha256(ReadFrom::new(&finished.output, 0))?.eq_ignore_ascii_case(hash) {
            return Ok(CheckResult::new(Verdict::Accepted, ""));
        }
        path = worker.context.deferred_answers.make(pass.test.problem, pass.test.case)?;
        answer = CaseFile::answer_at(&path, pass.test)?;
        pass.answer = Some(&answer);
    }
    if let Some(checked) = checker::run(worker, pass, ReadFrom::new(&finished.output, 0))? {
        if checked.result.verdict == Verdict::JudgeError {
            *stderr = checked.stderr;
        }
        return Ok(checked.result);
    }
    // The faster reader needs a file that cannot shrink, and only standard output is one.
    let fast_reader = if opened.judged_file.is_none() { finished.fast_output() } else { None };
    let output = fast_reader.as_deref().unwrap_or(&finished.output);
    compare::with_answer(worker.context, pass, output, finished.execution.output_bytes, detail)
}

fn only_exit_code_is_wrong(worker: &mut Worker, pass: Pass, run: &SolverRun) -> bool {
    let execution = &run.finished.execution;
    // A runtime's crash gives 1 or 2, and its empty output matches an empty answer only by chance.
    let is_deliberate = |code| execution.output_bytes > 0 || code > 2;
    let is_worth_checking = matches!(execution.exit, Exit::Code(code) if is_deliberate(code))
        && execution.stopped.is_none()
        && pass.test.problem.settings.passes <= 1
        && pass.test.comparison().mode != Match::Anything;
    is_worth_checking
        && check_output(worker, pass, run, &mut Detail::default(), &mut Vec::new())
            .is_ok_and(|check| check.verdict == Verdict::Accepted)
}

fn run_solver(worker: &mut Worker, pass: Pass, files: &NamedFiles) -> Result<SolverRun> {
    let settings = &pass.test.problem.settings;
    let (dir, mut launch) = RunDir::prepare(worker, pass)?;
    let converted = converted_input(worker, pass)?;
    let mut input = converted.as_ref().unwrap_or(&pass.input.file);
    for (name, original) in &files.data {
        let copy = dir.place(name, &mut launch)?;
        // The case's own file of that name comes first.
        if !copy.exists() {
            fs::copy(original, copy).with_context(|| format!("cannot copy {}", shown(original)))?;
        }
    }
    if let Some(name) = settings.input_file.as_deref().map(Path::new).or(files.input.as_deref()) {
        write(&dir.place(name, &mut launch)?, ReadFrom::new(input, 0))?;
    }
    let output_name = settings.output_file.as_deref().map(Path::new).or(files.output.as_deref());
    let output_path = output_name.map(|name| dir.place(name, &mut launch)).transpose()?;
    if let Some(path) = output_path.as_ref().filter(|_| files.needs_empty_output) {
        write(path, io::empty())?;
    }
    if settings.supplies.output && launch.env.iter().all(|(name, _)| name != OUTPUT_VARIABLE) {
        launch.env.push((OUTPUT_VARIABLE.into(), dir.folder.join(OUTPUT_NAME).into()));
    }

    let has_stdin = settings.input_file.is_none() && !pass.test.case.settings.has_only_arguments;
    if has_stdin {
        // Some runtimes open `/dev/stdin`, which counts as opening the file.
        launch.access.allow_reading(pass.input.path);
    }
    let typed = match (&files.input, files.stdin) {
        (Some(name), Stdin::InputName) => {
            Some(pass.input.with_text(&format!("{}\n", name.display()))?)
        }
        (Some(_), Stdin::EmptyLine) => Some(pass.input.with_text("\n")?),
        _ => None,
    };
    if let Some(typed) = &typed {
        input = &typed.file;
    }
    input.rewind()?;
    let mut finished = worker.solver_runner.run(&launch, has_stdin.then_some(input))?;
    let has_read_stdin = input.stream_position()? > 0;
    let mut opened = Opened::new(&worker.solver_runner, &dir.folder, &finished, has_read_stdin)?;

    let prefers_file =
        settings.output_file.is_some() || opened.prefers_file(pass, files, output_name);
    if prefers_file && take_output_file(&mut finished, &dir, output_path) {
        opened.judged_file = output_name.map(Path::to_owned);
    }
    let lacks_output_file = settings.output_file.is_some() && opened.judged_file.is_none();
    Ok(SolverRun { dir, finished, opened, lacks_output_file })
}

/// The copy of the input that the solver gets, if its text has to be converted.
fn converted_input(worker: &Worker, pass: Pass) -> Result<Option<File>> {
    if let Some(call) = pass.test.solver.program.call() {
        return arguments::for_driver(pass.test, pass.input, call).map(Some);
    }
    let Some((copy, conversion)) = pass.input.converted_copy(worker.context.cache)? else {
        return Ok(None);
    };
    if let (Some(notes), Some(conversion)) = (worker.context.notes, conversion)
        // A case that is not stored has its file in the cache.
        && pass.test.case.recipe.is_none()
    {
        notes.add_input(pass.input.path, conversion);
    }
    Ok(Some(copy))
}

/// Puts a file in the place of standard output. Returns whether the solver wrote that file.
fn take_output_file(finished: &mut Finished, dir: &RunDir, path: Option<PathBuf>) -> bool {
    // The solver may have made one of the folders on the way a link.
    let is_private = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real == *path);
    let Some(file) = path.filter(is_private).and_then(|path| open_left_behind(&path)) else {
        return false;
    };
    // Too much standard output still exceeds the limit.
    if finished.execution.output_bytes <= dir.limits.output {
        finished.execution.output_bytes = file.metadata().map_or(0, |metadata| metadata.len());
    }
    finished.output = file;
    true
}
