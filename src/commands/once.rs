//! `ojrun SOLVER -`: runs one solver on standard input, and prints what it prints.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::options::RunOptions;
use super::standard_input;
use crate::analysis::Status;
use crate::discover::problem_of_solver;
use crate::judge::{KeepFolders, kept_output};
use crate::model::{Case, Detail, Diagnostics, Metric, Problem, TestResult, TestRun, Verdict};
use crate::report::style::{self, FAINT, paint};
use crate::report::{Console, Verbosity, detail, failure, show_diagnostic, width};
use crate::runner::{self, BuiltPrograms, Event, Progress, RunContext, Schedule, WorkerOptions};
use crate::units::{show_duration, show_size};

/// The progress of this command, which shows nothing.
struct Silent;

impl Progress for Silent {
    fn show(&self, _: Event) {}
}

pub fn run_once(options: &RunOptions) -> Result<Status> {
    check_flags(options)?;
    let diagnostics = Arc::new(Diagnostics::new(show_diagnostic));
    let (mut problem, warnings) = problem_of_solver(&options.request)?;
    diagnostics.extend(warnings);
    let workers = WorkerOptions { reruns: 0, ..options.workers };
    let problems = std::slice::from_ref(&problem);
    let context = RunContext::new(problems, 1, workers, diagnostics, Arc::new(Silent))?;
    let programs = runner::build_all(&context, problems);

    let inputs = context.host.folder()?;
    let input = inputs.path().join("input");
    let mut file = File::create(&input).context("cannot save standard input")?;
    // Nobody should have to type an input in order to see a compiler's errors.
    if programs.get(&problem.solvers[0].program).is_ok() {
        let prompt = "Type the input, and end it with Ctrl-D:";
        standard_input::copy(prompt, &mut file, || context.is_cancelled())?;
    }
    problem.cases = Arc::new(vec![Case { name: "-".into(), input, ..Case::default() }]);

    let result = run_and_print(&context, problem, programs)?;
    if let Some(signal) = context.host.cancel.signal() {
        return Ok(Status::Interrupted { signal });
    }
    let result = result.context("the solver was not run")?;
    if !result.verdict.is_clean() || options.reports.verbosity != Verbosity::Quiet {
        Console::default().print_to_stderr(&describe(&result));
    }
    Ok(if result.verdict.is_failure() {
        Status::Failure
    } else if result.verdict.is_clean() && context.diagnostics.incomplete().is_empty() {
        Status::Success
    } else {
        Status::Incomplete
    })
}

/// Refuses the flags that need cases or a report.
fn check_flags(options: &RunOptions) -> Result<()> {
    let RunOptions { gate, request, .. } = options;
    for (flag, is_set) in [
        ("a report", !options.reports.files.is_empty()),
        ("--against or --baseline", gate.baseline.is_some() || !gate.against.is_empty()),
        ("--metric", options.metric != Metric::Cpu),
        ("--resume", options.resume),
        ("--shard", options.shard.is_some()),
        ("a --keep flag", options.kept_folders().next().is_some()),
        ("--case", !request.filters.cases.is_empty()),
        ("--problem", !request.filters.problems.is_empty()),
        ("--interactor", request.overrides.interactor.is_some()),
        ("--validate", request.validate),
    ] {
        ensure!(!is_set, "`-` only runs a solver and prints its output, so it cannot have {flag}");
    }
    Ok(())
}

/// Runs the problem's one solver on its one case as any run does, and prints what it printed.
fn run_and_print(
    context: &RunContext,
    problem: Problem,
    programs: BuiltPrograms,
) -> Result<Option<TestResult>> {
    if context.is_cancelled() {
        return Ok(None);
    }
    let outputs = context.host.folder()?;
    let prepared = runner::prepare(context, vec![problem], programs);
    let keep = KeepFolders { outputs: Some(outputs.path()), transcripts: None };
    let schedule = Schedule { keep, ..Schedule::default() };
    let mut result = None;
    runner::run(context, &prepared, schedule).for_each(|only| result = Some(only.clone()));

    let problem = &prepared.problems[0];
    let test = TestRun::new(problem, &problem.solvers[0], &problem.cases[0]);
    let output = kept_output(outputs.path(), test);
    let is_output_in_line = print_file(&output, io::stdout())? && io::stdout().is_terminal();
    if is_output_in_line {
        Console::default().print_to_stderr("\n");
    }
    if print_file(&output.with_extension("err"), io::stderr())? {
        Console::default().print_to_stderr("\n");
    }
    Ok(result)
}

/// Prints a file's bytes, if it exists. Returns whether it ends in the middle of a line.
fn print_file(path: &Path, mut stream: impl Write) -> Result<bool> {
    let Ok(mut file) = File::open(path) else { return Ok(false) };
    let length = match io::copy(&mut file, &mut stream).and_then(|length| {
        stream.flush()?;
        Ok(length)
    }) {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(false),
        copied => copied.context("cannot print the solver's output")?,
    };
    let mut last = [b'\n'];
    file.read_at(&mut last, length.saturating_sub(1))?;
    Ok(last != [b'\n'])
}

/// How the solver ended, with its measurements and any hint.
fn describe(result: &TestResult) -> String {
    let measurements = result.usage.as_ref().map_or(String::new(), |usage| {
        format!(" ({}, {})", show_duration(usage.cpu), show_size(usage.memory))
    });
    let solver = &result.solver;
    if result.verdict.is_clean() {
        return paint(FAINT, format!("{solver} finished{measurements}")) + "\n";
    }
    let verdict = paint(style::of_verdict(result.verdict).bold(), result.verdict);
    let mut text = format!("{verdict}  {solver}: {}{measurements}\n", result.message);
    let columns = width::of_stream(io::stderr());
    if result.verdict == Verdict::CompileError {
        text += &failure::body(result, columns);
    } else if let Some(hint) = result.detail.as_ref().and_then(|detail| detail.hint.clone()) {
        // The user has seen the input, the output and standard error.
        text += &detail::sections(&Detail { hint: Some(hint), ..Detail::default() }, "", columns);
    }
    text
}
