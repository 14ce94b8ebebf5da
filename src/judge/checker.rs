//! Starts a checker or an interactor, and reads its reply.

use std::fs::{self, File};
use std::io::{self, Read};

use anyhow::{Context, Result};

use super::files::{open_left_behind, write};
use super::pass::{CheckerDir, Pass};
use super::protocol::{self, CheckResult, CheckerPaths, Reply, Role};
use super::worker::Worker;
use super::{score_protocol, site_protocol, verdict};
use crate::build::Runnable;
use crate::cache::Cache;
use crate::exec::{Finished, Launch};
use crate::model::{
    CaseScore, Checker, Condition, Exit, Limits, Program, Protocol, SiteProtocol, Solver, TestRun,
    Verdict,
};
use crate::text::{ReadFrom, escape, escape_lines, into_string, read_up_to};
use crate::units::MIB;

/// What a checker said about one output.
pub struct Checked {
    pub result: CheckResult,
    pub stderr: Vec<u8>,
}

/// Runs the problem's checker on an output. Returns `None` if there is no checker.
pub fn run(worker: &mut Worker, pass: Pass, output: impl Read) -> Result<Option<Checked>> {
    let (Some(checker), Some(runnable), Some(dir)) =
        (&pass.test.problem.checker, pass.programs.checker, pass.checker_dir)
    else {
        return Ok(None);
    };
    write(&dir.output(), output)?;
    if checker.protocol == Protocol::Site(SiteProtocol::HydroTestlib) {
        copy_source(pass.test.solver, dir)
            .context("cannot give the checker the solver's source")?;
    }
    let (mut launch, paths) = prepare(worker.context.cache, pass, dir, checker, runnable)?;
    launch.words.extend(protocol::arguments(checker, Role::Checker, &paths, pass.test.case));
    let stdin = match checker.protocol {
        Protocol::Score => checker.scorer_call.stdin.map(|kind| paths.of(kind)),
        other => other.is_like_kattis().then_some(&paths.output),
    };
    let stdin = stdin.map(File::open).transpose()?;
    let finished = worker.helper_runner.run(&launch, stdin.as_ref())?;

    let mut result = read_reply(dir, pass.test, checker, Role::Checker, &finished)?;
    let lacks_answer = pass.answer.is_none() && checker.protocol != Protocol::Score;
    if lacks_answer && result.verdict != Verdict::Accepted && result.score.is_none() {
        if !result.message.is_empty() {
            result.message += "; ";
        }
        result.message += "the case has no answer, so the checker got an empty one";
    }
    Ok(Some(Checked { result, stderr: finished.error_text()? }))
}

/// Copies a solver's main source to where Hydro's checkers look for it, if it has one.
fn copy_source(solver: &Solver, dir: &CheckerDir) -> Result<()> {
    let entry = match &solver.program {
        Program::Source(source) => &source.entry,
        Program::Cargo(binary) => &binary.entry,
        _ => return Ok(()),
    };
    write(&dir.folder.join("user_code"), File::open(entry)?)?;
    Ok(())
}

/// Puts the case's files in place. Returns how to start the program, as yet without arguments.
pub fn prepare(
    cache: &Cache,
    pass: Pass,
    dir: &CheckerDir,
    checker: &Checker,
    runnable: &Runnable,
) -> Result<(Launch, CheckerPaths)> {
    let input = pass.input.path_for_program(cache, &dir.folder.join("input"))?;
    let answer = match pass.answer {
        Some(answer) => answer.path_for_program(cache, &dir.folder.join("answer"))?,
        None => write(&dir.folder.join("answer"), io::empty())?,
    };
    if checker.protocol.is_like_kattis() {
        fs::create_dir_all(dir.feedback())?;
    }
    runnable.copy_data_files(&dir.folder).context("cannot copy the checker's files")?;
    let mut launch = runnable.launch(limits(checker), &dir.folder);
    for (name, value) in &pass.test.case.settings.checker_variables {
        launch.env.push((name.to_string(), value.into()));
    }
    launch.access.allow_reading(&input);
    launch.access.allow_reading(&answer);
    Ok((launch, CheckerPaths { input, answer, output: dir.output(), feedback: dir.feedback() }))
}

/// Reads the reply of a checker or an interactor that has ended.
pub fn read_reply(
    dir: &CheckerDir,
    test: TestRun,
    checker: &Checker,
    role: Role,
    finished: &Finished,
) -> Result<CheckResult> {
    let failure = verdict::failure(&finished.execution, &limits(checker), false);
    // Any exit code is a reply. A signal or a broken limit is not.
    let broke_a_limit =
        failure.as_ref().is_some_and(|failure| failure.verdict != Verdict::RuntimeError);
    let code = match finished.execution.exit {
        Exit::Code(code) if !broke_a_limit => code,
        _ => {
            let cause = failure.map(|failure| failure.message).unwrap_or_default();
            return Ok(CheckResult::new(
                Verdict::JudgeError,
                format!("the {role} failed: {cause}"),
            ));
        }
    };
    let feedback =
        |name| if checker.protocol.is_like_kattis() { read_feedback(dir, name) } else { None };
    let judge_message =
        feedback("judgemessage.txt").or_else(|| feedback("teammessage.txt")).unwrap_or_default();
    let score = feedback("score.txt");
    let multiplier = feedback("score_multiplier.txt");
    let stdout = read_up_to(ReadFrom::new(&finished.output, 0), 4096)?;
    let stderr = finished.error_text()?;
    let reply = Reply {
        code,
        stdout: &String::from_utf8_lossy(&stdout),
        stderr: &String::from_utf8_lossy(&stderr),
        judge_message: &judge_message,
        score: score.as_deref(),
        multiplier: multiplier.as_deref(),
    };
    let meaning = match checker.protocol {
        Protocol::Site(site) => {
            let full = test.case.settings.score.and_then(CaseScore::most).unwrap_or(100.0);
            site_protocol::interpret(site, role, &reply, full)
        }
        Protocol::Score => {
            let streams = [&finished.output, &finished.errors];
            score_protocol::read(&checker.scorer_call, role, code, streams)?
        }
        _ => protocol::interpret(checker, &reply),
    };
    let mut result = meaning.unwrap_or_else(|error| {
        CheckResult::new(Verdict::JudgeError, format!("the {role} {error}"))
    });
    result.message = one_line_message(&result, &judge_message, test.solver);
    Ok(result)
}

/// The first line of the result's message, with the parts of `judge_message` that matter.
fn one_line_message(result: &CheckResult, judge_message: &str, solver: &Solver) -> String {
    let mut message =
        escape_lines(result.message.as_bytes(), 1).into_iter().next().unwrap_or_default();
    // The file is often a log, whose last line has the cause.
    if let [_, .., last] = &escape_lines(judge_message.trim().as_bytes(), usize::MAX)[..]
        && result.verdict != Verdict::Accepted
    {
        message += &format!(" … {last}");
    }
    // Requirements are checked against this one line, so it must have the words that they ask for.
    for requirement in &solver.requirements {
        if let Condition::Says(words) = &requirement.condition
            && judge_message.contains(words)
            && !message.contains(&escape(words))
        {
            message += &format!(" … {}", escape(words));
        }
    }
    message
}

/// The start of a file in the feedback folder.
fn read_feedback(dir: &CheckerDir, name: &str) -> Option<String> {
    let bytes = read_up_to(open_left_behind(&dir.feedback().join(name))?, 64 << 10).ok()?;
    Some(into_string(bytes))
}

fn limits(checker: &Checker) -> Limits {
    let time = checker.time_limit;
    Limits { wall: time, ..Limits::new(time, checker.memory_limit, 64 * MIB) }
}
