//! `ojrun report`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::args::ToleranceArgs;
use super::outputs::{Inputs, OutputArgs};
use super::status::{Status, conclude};
use crate::batch::Plan;
use crate::model::{Note, Record, Report};
use crate::report::{Console, stored, summary};
use crate::text::{counted, listed, natural, shown};

#[derive(Args, Debug)]
pub struct ReportArgs {
    /// CSV or JSON reports
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    tolerance: ToleranceArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

pub fn report(ReportArgs { files, tolerance, outputs }: ReportArgs) -> Result<Status> {
    let console = Console::new(outputs.take_stdout());
    let mut report = merged(&files)?;
    let outputs = outputs.prepare(Inputs { problems: &[], reports: &files }, &console)?;
    remark_on_origins(&report.records, &console);
    report.undone.iter().for_each(|text| console.note(&Note::skipped(text)));
    report.undone = console.undone(tolerance.tolerated().skipped);
    let written = outputs.write(&report, tolerance.tolerated(), &console);
    console
        .print(&(summary::tables(&report.records) + &summary::findings(&report.findings) + "\n"));
    console.print(&summary::last_words(
        &report,
        &format!("{} read", counted(report.records.len(), "row")),
        &written,
    ));
    Ok(conclude(&report, &[], tolerance.tolerated(), &console, None))
}

fn merged(files: &[PathBuf]) -> Result<Report> {
    let (mut merged, mut source_of) = (Report::default(), HashMap::new());
    for file in files {
        let report = stored::read(file)?;
        for row in &report.records {
            if let Some(other) = source_of.insert(row.key().map(String::from), file) {
                let [problem, solver, case] = row.key();
                bail!(
                    "{} repeats a row of {}: problem {problem}, solver {solver}, case {case}",
                    shown(file),
                    shown(other)
                );
            }
        }
        merged.records.extend(report.records);
        merged.ratios.extend(report.ratios);
        merged.findings.extend(report.findings);
        merged.undone.extend(report.undone);
    }
    let order = |a: &Record, b: &Record| {
        a.key().into_iter().zip(b.key()).map(|(a, b)| natural(a, b)).find(|it| it.is_ne())
    };
    merged.records.sort_by(|a, b| order(a, b).unwrap_or(std::cmp::Ordering::Equal));
    Ok(merged)
}

/// A report that has lost rows must not pass for a whole one.
fn remark_on_origins(records: &[Record], console: &Console) {
    let (mut jobs, mut hosts) = (BTreeMap::<&str, usize>::new(), std::collections::BTreeSet::new());
    for origin in records.iter().filter_map(|row| row.origin.as_deref()) {
        *jobs.entry(&origin.job).or_default() += 1;
        hosts.extend((!origin.host.is_empty()).then_some(&origin.host));
    }
    for (job, rows) in jobs {
        if let Some(planned) = Plan::rows_in_id(job).filter(|&planned| rows < planned) {
            console.note(&Note::skipped(format!(
                "only {rows} of the {planned} rows of job {job} are here"
            )));
        }
    }
    if hosts.len() > 1 {
        console
            .note(&Note::info(format!("the timings come from different hosts: {}", listed(hosts))));
    }
}
