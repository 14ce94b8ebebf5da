//! The stages that `run`, `compare`, `watch` and `cluster` share, in the order of a run.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::conclusion;
use super::destinations::{CommandInputs, Destinations};
use super::gate::Gate;
use super::options::RunOptions;
use super::terminal::Terminal;
use super::{advice, keep, origin, repeat};
use crate::analysis::Status;
use crate::cache::Fingerprint;
use crate::cache::journal::Journal;
use crate::discover::{self, Candidates, Discovery, Scope};
use crate::exec::missing_features;
use crate::judge::KeepFolders;
use crate::model::{
    Diagnostic, Metric, Problem, Report, Results, RunId, Sandbox, TestKey, TestResult, TestRun,
    WarmRuns,
};
use crate::report::{Verbosity, outcome, stored, summary};
use crate::runner::shard::{self, Split};
use crate::runner::{self, Meter, Plan, Prepared, RunContext, Schedule, WorkerOptions};
use crate::text::{counted, problem_prefix};
use crate::units::show_duration;

/// How long sources are tried on cases without a solver, if there is nothing else to judge.
const TRIAL_TIME: Duration = Duration::from_secs(60);
/// The same, if other problems are waiting.
const TRIAL_TIME_BEFORE_JUDGING: Duration = Duration::from_secs(10);

/// Finds the problems, and the part of the disk that the run covers. Fails if there is no problem.
pub fn discover(options: &RunOptions, terminal: &Terminal) -> Result<(Vec<Problem>, Scope)> {
    problems_to_judge(discover::discover(&options.request)?, options, terminal)
}

/// The same, but the message for cases without a solver names a source that was seen to pass them.
pub fn discover_and_try(
    options: &RunOptions,
    terminal: &Terminal,
) -> Result<(Vec<Problem>, Scope)> {
    // All shards must give the same messages.
    let may_try = options.workers.sandbox != Sandbox::Off
        && options.shard.is_none()
        && !options.reports.allowed.skipped
        && missing_features(Sandbox::Strict).is_empty();
    if !may_try {
        return discover(options, terminal);
    }
    problems_to_judge(discover::discover_with_candidates(&options.request)?, options, terminal)
}

fn problems_to_judge(
    found: Discovery,
    options: &RunOptions,
    terminal: &Terminal,
) -> Result<(Vec<Problem>, Scope)> {
    terminal.diagnostics.extend(found.diagnostics);
    let time = if found.problems.is_empty() { TRIAL_TIME } else { TRIAL_TIME_BEFORE_JUDGING };
    try_candidates(&found.candidates, time, options.workers, terminal)?;
    ensure!(
        !found.problems.is_empty(),
        "there is nothing to judge; `ojrun list` shows what was found and what was ignored"
    );
    Ok((split_problems(found.problems, options.workers, terminal)?, found.scope))
}

/// Splits the folders in which only running the solvers can show that they have several problems.
pub fn split_problems(
    mut problems: Vec<Problem>,
    workers: WorkerOptions,
    terminal: &Terminal,
) -> Result<Vec<Problem>> {
    let tasks = problems.iter().map(|problem| problem.solvers_that_may_split.len()).sum();
    if tasks > 0 {
        let context = terminal.start_workers(&problems, tasks, workers)?;
        runner::split_problems(&context, &mut problems);
        exit_if_interrupted(context, terminal)?;
    }
    Ok(problems)
}

/// Reports each problem that has no solver, after trying its candidates. They all share the `time`.
fn try_candidates(
    all: &[Candidates],
    time: Duration,
    workers: WorkerOptions,
    terminal: &Terminal,
) -> Result<()> {
    if all.is_empty() {
        return Ok(());
    }
    let problems = Vec::from_iter(all.iter().map(|candidates| candidates.problem.clone()));
    let tasks = problems.iter().map(|problem| problem.solvers.len()).sum();
    // Nobody has asked for these sources to run, so they get neither the network nor the user's files.
    let workers = WorkerOptions { sandbox: Sandbox::Strict, ..workers };
    let context = terminal.start_workers(&problems, tasks, workers)?;
    let deadline = Instant::now() + time;
    for candidates in all {
        let trial = runner::try_candidates(&context, &candidates.problem, deadline);
        if !context.is_cancelled() {
            terminal.diagnostics.add(candidates.diagnostic(&trial));
        }
    }
    exit_if_interrupted(context, terminal)
}

/// Ends a stage that comes before any judging, where an interrupt leaves nothing to report.
fn exit_if_interrupted(context: RunContext, terminal: &Terminal) -> Result<()> {
    if let Some(signal) = context.host.cancel.signal() {
        drop(context);
        terminal.live.finish();
        signal_hook::low_level::emulate_default_handler(signal.into())?;
    }
    Ok(())
}

/// Makes sure, before anything runs, that the run's output will replace none of the user's files.
pub fn check_destinations(
    options: &RunOptions,
    problems: &[Problem],
    terminal: &Terminal,
) -> Result<Destinations> {
    for folder in options.kept_folders() {
        keep::prepare_folder(folder, problems)?;
    }
    let inputs = CommandInputs { problems, reports: &options.input_reports() };
    Destinations::with_default(&options.reports, inputs, &terminal.diagnostics)
}

/// Starts the workers, leaves only this shard's part in `problems`, and opens the journal.
pub fn start(
    options: &RunOptions,
    problems: &mut Vec<Problem>,
    gate: &Gate,
    terminal: &Terminal,
) -> Result<(RunContext, RunId)> {
    check_objectives(options, problems)?;
    let timings = match &options.balance {
        Some(path) => stored::read(path)?.results,
        None => Results::default(),
    };
    let plan = Plan::new(problems);
    let incomplete = options.reports.allowed.incomplete_among(terminal.diagnostics.incomplete());
    let mut id = RunId {
        keys: plan.hash_of_keys(),
        rows: plan.len(),
        shard: None,
        ks: Vec::new(),
        is_incomplete: !incomplete.is_empty(),
    };

    let mut workers = options.workers;
    // A function's times can be compared with the baseline's only if it starts in the same way.
    let mut earlier = gate.baseline_results().peekable();
    if workers.warm == WarmRuns::Functions
        && earlier.peek().is_some()
        && !earlier.any(TestResult::is_warm)
    {
        workers.warm = WarmRuns::Helpers;
    }
    let meter = Meter::new(options.metric, options.profiles)?;
    let mut context = terminal.start_workers(problems, count_tasks(problems), workers)?;
    context.meter = meter;
    context.host.start_first_spawner();
    context.builder.cache.digests.reports.add(options.written_paths()?);
    if let Some(shard) = options.shard {
        let split = Split {
            timings: &timings,
            keeps_problems_whole: options.times_solvers,
            options: Fingerprint::of((
                workers.sandbox,
                workers.reruns,
                workers.warm,
                options.times_solvers,
                options.metric,
                gate.fingerprint(),
            )),
        };
        id.shard = Some(shard::select(&context, problems, shard, split));
    }

    let solvers = problems.iter().flat_map(|problem| &problem.solvers);
    let names = solvers.map(|solver| solver.name.clone()).collect();
    context.journal = Journal::open(&id, &names, options.resume, options.cluster_job.as_deref());
    if let Some(journal) = &context.journal {
        timings.for_each(|result| journal.record_timing(result));
        for result in gate.baseline_results() {
            journal.record_timing(result);
        }
    }
    Ok((context, id))
}

/// Refuses a regression gate where an assumed objective would decide whether a new score passes.
fn check_objectives(options: &RunOptions, problems: &[Problem]) -> Result<()> {
    let has_gate = options.gate.baseline.is_some() || !options.gate.against.is_empty();
    for problem in problems {
        ensure!(
            !has_gate || !problem.settings.assumes_objective,
            "{}the regression gate must know which scores are better; give `--objective max` or `min`",
            problem_prefix(&problem.name)
        );
    }
    Ok(())
}

/// The number of tasks that could be done at once, which limits the number of workers.
pub fn count_tasks(problems: &[Problem]) -> usize {
    let mut tasks = 0;
    for problem in problems {
        tasks += problem.solvers.len() * problem.cases.len();
        tasks += problem.helpers().count() + problem.generation.iter().count();
        tasks += problem.inference().map_or(0, |inference| inference.cases.len());
    }
    tasks
}

/// Judges every solver on every case, the `urgent` tests first, and shows the results as they come.
pub fn judge(
    options: &RunOptions,
    context: &RunContext,
    prepared: &Prepared,
    id: &RunId,
    gate: &Gate,
    urgent: &[TestKey],
) -> Report {
    let origin = origin::now(Some(id), Some(&context.cache().root.path));
    let annotate = |test: TestRun, result: &mut TestResult| {
        origin::set(result, &origin);
        result.change = gate.change_of(&prepared.programs, test, result);
        if let Some(detail) = &mut result.detail {
            detail.repeat = Some(repeat::command(test, &options.rule_flags));
        }
    };
    let schedule = Schedule {
        urgent,
        annotate: Some(&annotate),
        // Where solvers are timed, their rounds give the counts.
        counts_instructions: options.metric == Metric::Instructions && !options.times_solvers,
        ..schedule(options)
    };
    let results = runner::run(context, prepared, schedule);
    Report { results, ..origin::new_report(&prepared.problems) }
}

/// How tests are run when their results are not yet shown.
pub fn schedule(options: &RunOptions) -> Schedule<'_> {
    Schedule {
        fail_fast: options.fail_fast,
        keep: KeepFolders {
            outputs: options.keep_outputs.as_deref(),
            transcripts: options.keep_transcripts.as_deref(),
        },
        shows_all_outputs: options.reports.verbosity == Verbosity::Verbose,
        ..Schedule::default()
    }
}

/// Adds the findings for problem setters, and shows the tables and all findings.
pub fn summarise(
    options: &RunOptions,
    context: &RunContext,
    problems: &[Problem],
    report: &mut Report,
    terminal: &Terminal,
) {
    let advice = advice::findings(problems, &report.results, &options.rule_flags, context.cache());
    report.findings.splice(..0, advice);
    terminal.live.finish();
    let in_full = terminal.live.verbosity == Verbosity::Verbose;
    terminal.live.print_unless_quiet(&summary::tables(report, in_full));
    terminal.print(&summary::findings_of(report, in_full));
}

/// Makes the run incomplete if a file that it read has changed meanwhile.
pub fn check_files(context: &RunContext) {
    if let Err(error) = context.ensure_files_are_unchanged() {
        context.diagnostics.add(Diagnostic::error(&error));
    }
}

pub fn close_journal(context: &mut RunContext) {
    if let Some(journal) = context.journal.take() {
        context.diagnostics.extend(journal.close(!context.is_cancelled()));
    }
}

/// Closes the journal, writes the reports, prints the last line, and returns how the run ended.
pub fn finish(
    options: &RunOptions,
    mut context: RunContext,
    problems: &[Problem],
    mut report: Report,
    destinations: &Destinations,
    terminal: &Terminal,
) -> Status {
    terminal.live.finish();
    close_journal(&mut context);
    if options.shard.is_some() {
        report.files_read = context.cache().project_files();
        report.files_read.extend(shard::generated_inputs(&context, problems));
    }
    let signal = context.host.cancel.signal();
    let written = destinations.write(&mut report, &terminal.diagnostics, signal.is_some());
    let work = describe_work(options, &report.results, terminal);
    terminal.print(&outcome::closing_line(&report, &work, &written));
    conclusion::conclude(&report, problems, options.reports.allowed, terminal, signal)
}

fn describe_work(options: &RunOptions, results: &Results, terminal: &Terminal) -> String {
    let mut judged = 0;
    let mut reused = 0;
    results.for_each(|result| match result.usage {
        Some(_) if result.is_reused => reused += 1,
        Some(_) => judged += 1,
        None => {}
    });
    let reused =
        if reused > 0 || options.resume { format!(" and {reused} reused") } else { String::new() };
    let time = show_duration(terminal.started.elapsed());
    format!("{} judged{reused} in {time}", counted(judged, "run"))
}
