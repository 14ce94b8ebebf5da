//! `ojrun eval`: judges the samples of a data set, and reports pass@k.

mod batch;
mod judging;
mod options;
mod plan;
mod programs;
mod syntax;

use anyhow::Result;

use super::conclusion::conclude;
use super::destinations::{CommandInputs, Destinations};
use super::terminal::Terminal;
use super::{origin, stages};
use crate::analysis::Status;
use crate::analysis::pass_at_k::Evaluation;
use crate::cache::journal::Journal;
use crate::model::Report;
use crate::report::evaluation;
use crate::text::counted;
use crate::units::show_duration;
pub use options::EvalOptions;
use plan::EvalPlan;

pub fn eval(options: &EvalOptions) -> Result<Status> {
    let terminal = Terminal::new(&options.reports);
    let (plan, destinations) = prepare(options, &terminal)?;
    let mut context = terminal.start_workers(&[], plan.data.samples.len(), options.workers)?;
    // Samples have no names, so the whole set of them stands for one solver.
    let solvers = [plan.id.keys.clone()].into();
    context.journal =
        Journal::open(&plan.id, &solvers, options.resume, options.cluster_job.as_deref());
    let results = judging::judge_all(&plan, &context, &terminal);
    terminal.live.finish();
    stages::close_journal(&mut context);
    let mut report = Report { results: results?, ..origin::new_report(&[]) };

    let signal = context.host.cancel.signal();
    let written = destinations.write(&mut report, &terminal.diagnostics, signal.is_some());
    if let Some(evaluation) = Evaluation::of(&report.results) {
        terminal.print(&evaluation::table(&evaluation));
    }
    terminal.print(&evaluation::closing_line(&describe_work(&report, &terminal), &written));
    Ok(conclude(&report, &[], options.reports.allowed, &terminal, signal))
}

/// Checks the two files and the reports' paths, and returns the number of samples.
pub(super) fn count_samples(options: &EvalOptions, terminal: &Terminal) -> Result<usize> {
    Ok(prepare(options, terminal)?.0.data.samples.len())
}

fn prepare(options: &EvalOptions, terminal: &Terminal) -> Result<(EvalPlan, Destinations)> {
    let files = [options.problems.clone(), options.samples.clone()];
    let inputs = CommandInputs { problems: &[], reports: &files };
    let destinations = Destinations::with_default(&options.reports, inputs, &terminal.diagnostics)?;
    Ok((EvalPlan::new(options, &terminal.diagnostics)?, destinations))
}

fn describe_work(report: &Report, terminal: &Terminal) -> String {
    let mut judged = 0;
    let mut reused = 0;
    report.results.for_each(|result| {
        if result.is_reused {
            reused += 1;
        } else if result.verdict.is_decided() {
            judged += 1;
        }
    });
    let reused = if reused > 0 { format!(" and {reused} reused") } else { String::new() };
    let time = show_duration(terminal.started.elapsed());
    format!("{} judged{reused} in {time}", counted(judged, "sample"))
}
