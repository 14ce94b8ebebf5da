//! A pass in which the solver talks to an interactor. The side that fails first decides the verdict.

use std::ffi::OsString;
use std::fs::File;

use anyhow::{Context, Result};

use super::files::{open_left_behind, write};
use super::pass::{CheckerDir, Pass, PassResult};
use super::protocol::{self, CheckResult, Role};
use super::run_dir::RunDir;
use super::unbuffered::unbuffer;
use super::worker::Worker;
use super::{checker, compare, keep, tester};
use crate::build::Runnable;
use crate::cache::Cache;
use crate::exec::{Fifos, InteractiveProgram, Launch, Transcript, anonymous_file, run_interactive};
use crate::model::{
    Checker, Detail, Diagnostic, Execution, Exit, Protocol, SiteProtocol, Stop, Verdict,
};

/// The redirections for a CMS manager, which reads the case on standard input, reports on standard
/// output, and gets the solver's two streams as paths.
const CMS_REDIRECTIONS: &str = r#"exec 3<&0 4>&1 <"$1" >"$2"; shift 2; exec "$@""#;

pub fn run(
    worker: &mut Worker,
    pass: Pass,
    runnable: &Runnable,
    transcript: Option<&Transcript>,
) -> Result<PassResult> {
    let interactor = pass.test.problem.interactor.as_ref().context("there is no interactor")?;
    let checker_dir = pass.checker_dir.context("the interactor has no folder")?;
    let (run_dir, mut solver_launch) = RunDir::prepare(worker, pass)?;
    let mut launch = prepare(worker.context.cache, pass, checker_dir, interactor, runnable)?;
    if pass.test.case.settings.unbuffers_solver {
        unbuffer(&mut solver_launch)?;
    }
    if pass.test.case.settings.unbuffers_interactor {
        unbuffer(&mut launch)?;
    }
    let fifos = interactor.uses_fifos.then(|| Fifos::create(&checker_dir.folder)).transpose()?;
    if let Some(Fifos([up, down])) = &fifos {
        launch.words.extend([up, down].map(Into::into));
        solver_launch.words.extend([down, up].map(Into::into));
        solver_launch.access.allow_writing(up);
        solver_launch.access.allow_writing(down);
    }

    let has_failed = |run: &Execution| run_dir.failure(pass, run, &[]).is_some();
    let has_rejected = |run: &Execution| match (run.exit, interactor.protocol) {
        (_, Protocol::Score) => tester::has_rejected(interactor, checker_dir, run),
        (Exit::Code(code), Protocol::Kattis) => code != 42,
        // Other codes may come with a part of the points.
        (Exit::Code(code), Protocol::Site(SiteProtocol::HydroTestlib)) => matches!(code, 1..=4 | 8),
        (Exit::Code(code), _) => !matches!(code, 0 | 7),
        (Exit::Signal(_), _) => true,
    };
    let programs = [
        InteractiveProgram {
            runner: &mut worker.solver_runner,
            launch: solver_launch,
            is_decisive: &has_failed,
        },
        InteractiveProgram {
            runner: &mut worker.helper_runner,
            launch,
            is_decisive: &has_rejected,
        },
    ];
    let [mut solver, mut finished] = run_interactive(programs, transcript, fifos.as_ref())?;
    if interactor.protocol == Protocol::Cms
        && let Some(report) = open_left_behind(&checker_dir.output())
    {
        finished.output = report;
    }
    if interactor.protocol == Protocol::Score {
        tester::take_errors(checker_dir, &mut finished)?;
        // What a tester prints is the output that the contest's visualiser takes.
        solver.output = open_left_behind(&checker_dir.output()).map_or_else(anonymous_file, Ok)?;
        if let (Some(root), None) = (worker.context.keep.outputs, transcript)
            && let Err(error) = keep::keep_outputs(root, pass.test, &solver)
        {
            worker.context.diagnostics.add(Diagnostic::error(&error));
        }
    }

    let mut stderr = solver.error_text()?;
    let mut detail = Detail::default();
    let mut check =
        checker::read_reply(checker_dir, pass.test, interactor, Role::Interactor, &finished)?;
    // A named pipe closes before the exit that closed it is seen, so CMS does not ask who was first.
    let ended_first = fifos.is_none() && finished.execution.ended_at < solver.execution.ended_at;
    let rejected_first =
        ended_first && matches!(check.verdict, Verdict::WrongAnswer | Verdict::JudgeError);
    let was_stopped_for_it = solver.execution.stopped == Some(Stop::PeerEnded);
    if let Some(failure) = run_dir.failure(pass, &solver.execution, &stderr)
        && !rejected_first
        && !was_stopped_for_it
    {
        check = CheckResult::new(failure.verdict, failure.message);
    } else if check.verdict == Verdict::JudgeError {
        stderr = finished.error_text()?;
    } else if check.verdict == Verdict::Accepted && interactor.protocol == Protocol::Testlib {
        check = check_written_file(worker, pass, checker_dir, &mut detail)?.unwrap_or(check);
    } else if check.verdict == Verdict::Accepted && interactor.protocol == Protocol::Score {
        check = checker::run(worker, pass, &solver.output)?.map_or(check, |checked| checked.result);
    }
    let usage = (&solver.execution).into();
    let output = open_left_behind(&checker_dir.output());
    Ok(PassResult { usage, check, stderr, detail, folder: run_dir.folder, output })
}

/// Puts the case's files in place, and returns how to start the interactor.
fn prepare(
    cache: &Cache,
    pass: Pass,
    dir: &CheckerDir,
    interactor: &Checker,
    runnable: &Runnable,
) -> Result<Launch> {
    let (mut launch, paths) = checker::prepare(cache, pass, dir, interactor, runnable)?;
    if interactor.protocol == Protocol::Score {
        return tester::launch(launch, interactor, dir, &paths);
    }
    if interactor.protocol != Protocol::Cms {
        launch.words.extend(protocol::arguments(
            interactor,
            Role::Interactor,
            &paths,
            pass.test.case,
        ));
        return Ok(launch);
    }
    // Older managers open the case by this name.
    write(&dir.folder.join("input.txt"), File::open(&paths.input)?)?;
    let mut words = Vec::from(["/bin/sh", "-c", CMS_REDIRECTIONS, "sh"].map(OsString::from));
    words.extend([paths.input.into(), paths.output.into()]);
    words.append(&mut launch.words);
    if !interactor.uses_fifos {
        words.extend(["/dev/fd/3".into(), "/dev/fd/4".into()]);
    }
    Ok(Launch { words, ..launch })
}

/// Judges the file that a testlib interactor writes in place of the solver's output.
/// Returns `None` if the interactor's own verdict is enough.
fn check_written_file(
    worker: &mut Worker,
    pass: Pass,
    dir: &CheckerDir,
    detail: &mut Detail,
) -> Result<Option<CheckResult>> {
    let file = open_left_behind(&dir.output()).map_or_else(anonymous_file, Ok)?;
    let length = file.metadata()?.len();
    let settings = &pass.test.problem.settings;
    if let Some(checked) = checker::run(worker, pass, &file)? {
        return Ok(Some(checked.result));
    }
    if pass.answer.is_some() && (length > 0 || settings.standard_checker.is_some()) {
        let mut result = compare::with_answer(worker.context, pass, &file, length, detail)?;
        if result.verdict != Verdict::Accepted {
            result.message.insert_str(0, "in the file that the interactor wrote, ");
        }
        return Ok(Some(result));
    }
    if length > 0 && !settings.declines_checker {
        let text = "the interactor wrote a file, and there is no checker and no answer for it; \
                    to use the interactor's verdict alone, give `--no-checker`";
        return Ok(Some(CheckResult::new(Verdict::Unchecked, text)));
    }
    Ok(None)
}
