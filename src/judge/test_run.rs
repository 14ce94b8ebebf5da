//! Judges one test run, and fills in its result.

use anyhow::{Context, Result, anyhow, bail};

use super::arguments::Misfit;
use super::case_file::CaseFile;
use super::detail::{self, Written};
use super::pass::{Pass, PassResult, TestPrograms};
use super::worker::Worker;
use super::{crash, hint, keep, passes, score, warm};
use crate::exec::{Transcript, is_disk_full, lacks_broker, ulimit_in_errors};
use crate::fs::shown;
use crate::model::{Diagnostic, Sandbox, TestResult, TestRun, Verdict};
use crate::text::escape_lines;

/// How often a test is tried if the sandbox may have made one of its system calls fail.
const MOST_TRIES: usize = 10;
const TRANSCRIPT_LINES: usize = 10;

/// Runs the solver and judges it. An error of ojrun's own or of a helper program is the verdict `JE`.
pub fn run_test(worker: &mut Worker, test: TestRun, programs: TestPrograms) -> TestResult {
    warm::judge(worker, test, |worker| run_past_failed_calls(worker, test, programs))
}

fn run_past_failed_calls(worker: &mut Worker, test: TestRun, programs: TestPrograms) -> TestResult {
    let mut tries = 1;
    loop {
        let mut result = TestResult::new(test, Verdict::Unchecked, "");
        worker.solver_runner.start_timing();
        worker.helper_runner.take_broker_report();
        if let Err(error) = fill_result(worker, test, programs, &mut result) {
            // A submission must take the arguments that the problem gives.
            let is_its_own = error.is::<Misfit>() && test.solver.program.submission().is_some();
            result.verdict = if is_its_own { Verdict::RuntimeError } else { Verdict::JudgeError };
            result.message = format!("{error:#}");
        }
        let mut sandbox = worker.solver_runner.take_broker_report();
        sandbox.merge(worker.helper_runner.take_broker_report());
        if let Some(cause) = sandbox.unsupported {
            blame_sandbox(&mut result, cause);
        }
        let solver_call_failed = worker.solver_runner.take_call_failure();
        let helper_call_failed = worker.helper_runner.take_call_failure();
        let may_be_unfair = (solver_call_failed || helper_call_failed)
            && matches!(
                result.verdict,
                Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::JudgeError
            );
        if !may_be_unfair && !sandbox.needs_lookups {
            return result;
        }
        if tries == MOST_TRIES {
            if mentions_interrupted_call(&result) {
                let cause = "a signal interrupted a call that was waiting for the sandbox; \
                             install the signal's handler with SA_RESTART";
                blame_sandbox(&mut result, cause.into());
            }
            return result;
        }
        tries += 1;
    }
}

/// Makes a failure a `JE`, since the sandbox has refused one of the programs something harmless.
fn blame_sandbox(result: &mut TestResult, cause: String) {
    if !result.verdict.is_clean() {
        result.verdict = Verdict::JudgeError;
        result.score = None;
        result.message = cause;
        if let Some(detail) = &mut result.detail {
            detail.hint = None;
        }
    }
}

fn mentions_interrupted_call(result: &TestResult) -> bool {
    let mut lines = result.detail.iter().flat_map(|detail| &detail.stderr);
    lines.any(|line| line.to_lowercase().contains("interrupted system call"))
}

/// Fills `result` as far as it gets, so that an error still has the measurements.
fn fill_result(
    worker: &mut Worker,
    test: TestRun,
    programs: TestPrograms,
    result: &mut TestResult,
) -> Result<()> {
    let cache = worker.context.cache;
    let input = CaseFile::input(test.problem, test.case)?;
    result.input_bytes = Some(input.length);
    let answer = CaseFile::answer(test)?;
    let pass = Pass { test, programs, input: &input, answer: answer.as_ref(), checker_dir: None };
    let mut last_pass = passes::run(worker, pass, None);
    // The default output limit grows with the answer, whose size a hash does not show.
    if test.case.settings.answer_hash.is_some()
        && test.limits.output.is_none()
        && last_pass.as_ref().is_ok_and(|last| last.check.verdict == Verdict::OutputLimit)
    {
        let path = worker.context.deferred_answers.make(test.problem, test.case)?;
        let answer = CaseFile::answer_at(&path, test)?;
        last_pass = passes::run(worker, Pass { answer: Some(&answer), ..pass }, None);
    }
    if let Some(file) = test.case.files().find(|file| cache.tracker.has_changed(file)) {
        bail!("{} changed during the run", shown(file));
    }
    let last_pass = last_pass?;
    result.usage = Some(last_pass.usage.clone());
    ensure_machine_is_not_the_cause(&last_pass, worker.context.host.sandbox)?;

    let PassResult { mut check, stderr, mut detail, output, .. } = last_pass;
    result.message = check.message.clone();
    if test.problem.settings.is_debug {
        add_debug_message(result, test, check.verdict, &stderr);
    }
    if let Some(scale) = test.case.settings.points_scale {
        check.score = check.score.map(|score| score.out_of(scale));
    }
    (result.verdict, result.score) = score::verdict_and_score(&check, test.case.settings.score)
        .map_err(|error| anyhow!("the checker {error}"))?;
    if programs.interactor.is_some() {
        match record_transcript(worker, pass, check.verdict, result) {
            Ok(lines) => detail.transcript = lines,
            Err(error) => worker.context.diagnostics.add(Diagnostic::error(&error)),
        }
    }
    if result.verdict == Verdict::Accepted && !worker.context.shows_all_outputs {
        return Ok(());
    }
    let written = Written { output: output.as_ref(), stderr: &stderr };
    detail::complete(&mut detail, worker.context, pass, result, written)?;
    result.detail = Some(Box::new(detail));
    Ok(())
}

/// Fails if a low `ulimit`, a full disk or an incomplete sandbox may be why the solver failed.
fn ensure_machine_is_not_the_cause(pass: &PassResult, sandbox: Sandbox) -> Result<()> {
    let verdict = pass.check.verdict;
    if !verdict.is_clean() && lacks_broker(sandbox) && hint::mentions_refusal(&pass.stderr) {
        bail!(
            "the sandbox refused a call that may be harmless. On this system it cannot let a \
             program write to /tmp, or change a file's mode or times; `ojrun doctor` says why"
        );
    }
    if verdict == Verdict::RuntimeError
        && let Some(cause) = ulimit_in_errors(&pass.stderr)
    {
        bail!(cause);
    }
    if matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) && is_disk_full(&pass.folder)
    {
        let folder = shown(&pass.folder);
        bail!("the disk that contains {folder} is full, which may be why the solver failed");
    }
    Ok(())
}

fn add_debug_message(result: &mut TestResult, test: TestRun, verdict: Verdict, stderr: &[u8]) {
    if matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
        result.append_message("in a debug build, which needs more time and memory");
    } else if verdict == Verdict::RuntimeError {
        // A sanitizer ends the program with an exit code of its own, which says nothing.
        if let Some(message) = crash::sanitizer_message(stderr) {
            result.message = message;
        }
        if let Some(line) = crash::place(stderr, &test.solver.program) {
            result.append_message(&format!("at {line}"));
        }
    }
}

/// Runs an interaction a second time to record it, if it failed or is to be kept, and returns its
/// last lines. Recording slows both sides down, so the first run's verdict is the one that counts.
fn record_transcript(
    worker: &mut Worker,
    pass: Pass,
    first_verdict: Verdict,
    result: &mut TestResult,
) -> Result<Vec<String>> {
    let root = worker.context.keep.transcripts;
    let is_wanted =
        root.is_some() || (worker.context.wants_transcripts && !result.verdict.is_clean());
    let uses_fifos = pass.test.problem.interactor.iter().any(|interactor| interactor.uses_fifos);
    if !is_wanted || uses_fifos {
        return Ok(Vec::new());
    }
    let file = root.map(|root| keep::transcript_file(root, pass.test)).transpose()?;
    let transcript = Transcript::new(file);
    let second_verdict = passes::run(worker, pass, Some(&transcript))
        .map_or(Verdict::JudgeError, |second| second.check.verdict);
    let tail = transcript.finish().context("cannot save a transcript")?;
    if second_verdict != first_verdict && !worker.context.host.cancel.is_requested() {
        result.append_message(&format!(
            "the transcript is from a second run, which got {second_verdict}"
        ));
    }
    let mut lines = escape_lines(&tail, usize::MAX);
    if lines.is_empty() {
        lines.push("(neither side printed anything)".into());
    } else if lines.len() > TRANSCRIPT_LINES {
        lines.splice(..lines.len() - TRANSCRIPT_LINES, ["…".into()]);
    }
    Ok(lines)
}
