//! `ojrun run`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{ArgGroup, Args};

use super::against::Against;
use super::args::{Running, Subject};
use super::outputs::OutputArgs;
use super::session::Session;
use super::status::Status;
use crate::analysis::baseline::Baseline;
use crate::analysis::gate;
use crate::analysis::margin::margins;
use crate::batch::Plan;
use crate::exec::host_name;
use crate::model::{Change, Note, Record, Report};
use crate::report::{stored, summary};
use crate::revision::Revision;
use crate::units::{parse_duration, parse_percent};

#[derive(Args, Debug)]
pub struct RunArgs {
    #[command(flatten)]
    pub subject: Subject,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Regression gate", group = ArgGroup::new("earlier"))]
struct GateArgs {
    /// Fail only over what is worse than in this earlier report
    #[arg(long, value_name = "CSV", group = "earlier")]
    baseline: Option<PathBuf>,
    /// Fail only over what is worse than at this revision, timing old and new side by side
    #[arg(long, value_name = "GIT_REV", group = "earlier", conflicts_with = "debug")]
    against: Option<String>,
    /// The slowdown to allow, in percent [default: 5 with --against, any with --baseline]
    #[arg(long, value_name = "PCT", value_parser = parse_percent, requires = "earlier", conflicts_with = "debug")]
    max_slowdown: Option<f64>,
    /// The most time that --against spends timing each changed solver
    #[arg(long, value_name = "T", value_parser = parse_duration, default_value = "30s")]
    budget: Duration,
}

pub fn run(RunArgs { mut subject, running, gate, outputs }: RunArgs) -> Result<Status> {
    // A row that is skipped now could hide a change.
    subject.all_cases |= gate.baseline.is_some() || gate.against.is_some();
    let mut session = Session::open(&subject, &running, &outputs, gate.baseline.as_slice())?;
    let earlier = gate.baseline.as_deref().map(stored::read).transpose()?;
    let baseline =
        earlier.map(|report| Baseline::join(report.records, &Plan::new(&session.problems)));
    let revision =
        gate.against.as_deref().map(|name| Revision::find(name, &session.problems)).transpose()?;
    session.conduct(|session, batch, live, report| {
        let prepared = batch.build(&session.problems);
        let result = if let Some(revision) = &revision {
            let against = Against {
                revision,
                max_slowdown: gate.max_slowdown.unwrap_or(0.05),
                budget: gate.budget,
            };
            against.judge(session, batch, &prepared, report)
        } else {
            let change_of = |index, row: &Record| {
                baseline.as_ref().map(|it| Change::of(row, it.verdict(index, row)))
            };
            report.records = session.judge(batch, &prepared, None, &change_of);
            baseline
                .iter()
                .try_for_each(|baseline| weigh(baseline, session, gate.max_slowdown, report))
        };
        report.findings.splice(..0, margins(&session.problems, &report.records));
        live.show(&summary::tables(&report.records));
        live.conclude(&summary::findings(&report.findings));
        result
    })
}

fn weigh(
    baseline: &Baseline,
    session: &Session,
    max_slowdown: Option<f64>,
    report: &mut Report,
) -> Result<()> {
    let timings = baseline.timings(&report.records, max_slowdown);
    if max_slowdown.is_some() {
        session.console.note(&Note::warning(baseline.caveat(&host_name())));
    } else if !timings.is_empty() {
        session.console.note(&Note::info(baseline.caveat(&host_name())));
    }
    report.findings = [
        gate::changes(&report.records),
        baseline.vanished(|key| session.scope.covers(key)),
        timings,
    ]
    .concat();
    anyhow::ensure!(
        max_slowdown.is_none() || baseline.has_timings(),
        "the baseline has no timings of these cases for --max-slowdown"
    );
    Ok(())
}
