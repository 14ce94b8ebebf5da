//! `ojrun run`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{ArgGroup, Args};

use super::args::{ProblemArgs, Running};
use super::outputs::OutputArgs;
use super::session::{Needs, Session};
use super::status::Status;
use crate::analysis::baseline::Baseline;
use crate::analysis::gate::{self, Allowance};
use crate::analysis::margin::margins;
use crate::cache::Fingerprint;
use crate::commands::gate::Gate;
use crate::commands::revision::Revision;
use crate::exec::host_name;
use crate::model::{Change, Diagnostic, Report, Results, TestResult};
use crate::report::{stored, summary};
use crate::runner::Plan;
use crate::units::{parse_duration, parse_percent};

#[derive(Args, Debug)]
pub struct RunArgs {
    #[command(flatten)]
    pub subject: ProblemArgs,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub gate: GateArgs,
    #[command(flatten)]
    pub outputs: OutputArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Regression gate", group = ArgGroup::new("earlier"))]
pub struct GateArgs {
    /// Fail only over what is worse than in this earlier report
    #[arg(long, value_name = "CSV", group = "earlier")]
    pub baseline: Option<PathBuf>,
    /// Fail only over what is worse than at this revision, timing old and new side by side; may be repeated
    #[arg(long, value_name = "GIT_REV", group = "earlier", conflicts_with = "debug")]
    against: Vec<String>,
    /// The slowdown to allow, in percent [default: 5 with --against, any with --baseline]
    #[arg(long, value_name = "PCT", value_parser = parse_percent, requires = "earlier", conflicts_with = "debug")]
    max_slowdown: Option<f64>,
    /// The growth of peak memory to allow, in percent; under 16 MiB always passes [default: 25]
    #[arg(long, value_name = "PCT", value_parser = parse_percent, requires = "earlier")]
    max_memory_growth: Option<f64>,
    /// The most time that --against spends timing each changed solver [default: what it takes, up to 10min]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    budget: Option<Duration>,
}

pub fn run(mut args: RunArgs) -> Result<Status> {
    args.subject.all_cases |= args.gate.has_revision();
    judge(&mut args.open(false)?, &args.gate, |_| {})
}

impl GateArgs {
    pub fn has_revision(&self) -> bool {
        !self.against.is_empty()
    }

    fn allowance(&self) -> Allowance {
        Allowance {
            slowdown: self.max_slowdown.unwrap_or(0.05),
            memory_growth: self.max_memory_growth.unwrap_or(0.25),
        }
    }
}

impl RunArgs {
    pub fn open(&self, resumes: bool) -> Result<Session<'_>> {
        let needs = Needs {
            baseline: self.gate.baseline.as_ref(),
            whole_problems: self.gate.has_revision(),
            resumes,
            judges_elsewhere: false,
        };
        Session::open(&self.subject, &self.running, &self.outputs, needs)
    }
}

/// `inspect` sees the rows, even those of a run that has gone stale.
pub fn judge(
    session: &mut Session,
    gate: &GateArgs,
    inspect: impl FnOnce(&Results),
) -> Result<Status> {
    let baseline = gate.baseline.as_deref().map(stored::read).transpose()?.map(|report| {
        let mut verdicts = Fingerprint::of(());
        report.results.for_each(|row| verdicts = Fingerprint::of((verdicts, row.verdict)));
        session.add_to_job(verdicts);
        let plan = Plan::new(&session.problems);
        session.foresee(&report.results);
        let mut baseline = Baseline::join(report.results.to_vec(), &plan);
        if let Some(share) = &session.share {
            baseline.narrow(&plan, |job| share.has(job));
        }
        baseline
    });
    let revisions = Revision::find_all(&gate.against, &session.problems)?;
    let commits = BTreeSet::from_iter(revisions.iter().map(|revision| &revision.commit));
    session.add_to_job((commits, gate.max_slowdown, gate.max_memory_growth));
    session.conduct(|session, batch, live, report| {
        let prepared = batch.build(&session.problems);
        if let Some(watcher) = session.watcher {
            watcher.add_inputs(batch.cache());
        }
        let result = if gate.has_revision() {
            let (request, allowance, budget) = (&session.request, gate.allowance(), gate.budget);
            let judge = |change_of: &(dyn Fn(&TestResult) -> Change + Sync)| {
                session.judge(batch, &prepared, None, &|_, row| Some(change_of(row)))
            };
            Gate { batch, prepared: &prepared, request, allowance, budget }
                .run(&revisions, judge, report)
        } else {
            let change_of = |index, row: &TestResult| {
                baseline.as_ref().map(|baseline| Change::of(row, baseline.earlier_row(index, row)))
            };
            report.results = session.judge(batch, &prepared, None, &change_of);
            match &baseline {
                Some(baseline) => check_baseline(baseline, session, gate, report),
                None => Ok(()),
            }
        };
        inspect(&report.results);
        if !session.is_stale() {
            report.findings.splice(..0, margins(&session.problems, &report.results));
            live.show(&summary::tables(&report.results, session.running.verbose));
            live.conclude(&summary::findings(&report.findings));
        }
        result
    })
}

fn check_baseline(
    baseline: &Baseline,
    session: &Session,
    gate: &GateArgs,
    report: &mut Report,
) -> Result<()> {
    let max_slowdown = gate.max_slowdown;
    let timings = baseline.timings(&report.results, max_slowdown);
    if max_slowdown.is_some() {
        session.diagnostics.add(Diagnostic::warning(baseline.caveat(&host_name())));
    } else if !timings.is_empty() {
        session.diagnostics.add(Diagnostic::info(baseline.caveat(&host_name())));
    }
    report.findings = [
        gate::changes(&report.results),
        baseline.regressions(&session.problems, &report.results, gate.allowance()),
        baseline.vanished(|[problem, solver, case]| {
            session.scope.covers(crate::model::TestKey { problem, solver, case })
        }),
        timings,
    ]
    .concat();
    anyhow::ensure!(
        max_slowdown.is_none() || baseline.has_timings() || report.results.is_empty(),
        "the baseline has no timings of these cases for --max-slowdown"
    );
    Ok(())
}
