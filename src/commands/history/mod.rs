//! `ojrun history`: judges and times the versions that the solvers had over a range of commits.
//!
//! Every version runs on today's cases, with today's checker and limits.

mod snapshot;
mod timing;
mod walk;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::destinations::{CommandInputs, Destinations};
use super::options::RunOptions;
use super::revision::Revision;
use super::terminal::Terminal;
use super::{conclusion, origin, stages};
use crate::analysis::Status;
use crate::analysis::history::most_comparisons;
use crate::analysis::speed::Criteria;
use crate::model::{Diagnostic, Expectation, Origin, Results};
use crate::report::{Verbosity, history, summary};
use crate::runner::{self, Meter};
use crate::text::problem_prefix;
use snapshot::CommitRange;
use walk::Timeline;

pub struct HistoryOptions {
    /// The commits, as in `A..B`.
    pub range: String,
    /// The most time for timing each commit of a solver.
    pub budget: Duration,
    /// The fraction by which two versions may differ and still count as the same.
    pub margin: Option<f64>,
}

pub fn history(options: &RunOptions, history: &HistoryOptions) -> Result<Status> {
    ensure!(
        !options.request.is_debug,
        "--debug builds are slow, so their timings are not compared"
    );
    let terminal = Terminal::new(&options.reports);
    let (problems, _) = stages::discover(options, &terminal)?;
    let destinations =
        Destinations::new(&options.reports, CommandInputs { problems: &problems, reports: &[] })?;
    let commits = Revision::find_range(&history.range, &problems)?;
    let meter = Meter::new(options.metric, options.profiles)?;
    let mut context =
        terminal.start_workers(&problems, stages::count_tasks(&problems), options.workers)?;
    context.meter = meter;

    let programs = runner::build_all(&context, &problems);
    let today = runner::prepare(&context, problems, programs);
    let range =
        CommitRange { context: &context, today: &today, request: &options.request, commits };
    let mut timelines = walk::judge_all(&range)?;
    for Timeline { problem, solver, .. } in
        timelines.extract_if(.., |timeline| timeline.versions.is_empty())
    {
        let text = format!(
            "{}{} is in no commit of the range",
            problem_prefix(&problem.name),
            solver.name
        );
        context.diagnostics.add(Diagnostic::warning(text));
    }
    ensure!(
        !timelines.is_empty() || context.is_cancelled(),
        "no commit of the range has any of the solvers"
    );

    for Timeline { problem, solver, versions, .. } in &timelines {
        if versions.iter().all(|version| version.outcomes.is_err()) {
            let name = problem_prefix(&problem.name) + &solver.name;
            context
                .diagnostics
                .add(Diagnostic::skipped(format!("{name} builds at no commit of the range")));
        }
    }

    let pairs = timelines.iter().map(|timeline| most_comparisons(timeline.versions.len())).sum();
    let criteria = Criteria::new(pairs, options.metric, history.margin);
    let mut report = origin::new_report(&today.problems);
    for timeline in &mut timelines {
        timing::time(&range, timeline, criteria, history.budget, &mut report);
    }
    report.results = rows_of(timelines);
    stages::check_files(&context);

    terminal.live.finish();
    terminal.print(&summary::findings_of(&report, terminal.live.verbosity == Verbosity::Verbose));
    let signal = context.host.cancel.signal();
    let written = destinations.write(&mut report, &terminal.diagnostics, signal.is_some());
    terminal.print(&history::closing_line(
        &report.history,
        range.commits.len() - 1,
        terminal.started.elapsed(),
        &written,
    ));
    Ok(conclusion::conclude(&report, &[], options.reports.allowed, &terminal, signal))
}

/// The results of every version, in which a solver has a name such as `main.c #12 3fa2c1d`.
fn rows_of(timelines: Vec<Timeline>) -> Results {
    let now = origin::now(None, None);
    let mut all = Results::default();
    for timeline in timelines {
        for (version, mut results) in timeline.versions.iter().zip(timeline.results) {
            let commit = &version.commit;
            let origin = Arc::new(Origin { commit: commit.hash.clone(), ..Origin::clone(&now) });
            for result in &mut results {
                result.solver = commit.version_name(&result.solver);
                result.origin = Some(origin.clone());
                // Failures of the past are what a history is for, and do not fail it.
                result.expected = Expectation::anything();
                result.unmet = None;
            }
            all.push(results);
        }
    }
    all
}
