//! `ojrun report`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::args::ToleranceArgs;
use super::outputs::{Inputs, OutputArgs, Outputs};
use super::status::{Status, conclude};
use crate::analysis::Tolerated;
use crate::model::{Diagnostic, Diagnostics, Report};
use crate::report::stored::Merger;
use crate::report::{Console, show_diagnostic, summary};
use crate::text::counted;

#[derive(Args, Debug)]
pub struct ReportArgs {
    /// CSV or JSON reports
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Show every solver, however many there are
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    tolerance: ToleranceArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

pub fn report(ReportArgs { files, verbose, tolerance, outputs }: ReportArgs) -> Result<Status> {
    let (console, mut merger) = (Console::new(outputs.uses_stdout()), Merger::default());
    files.iter().try_for_each(|file| merger.add_file(file))?;
    let merged = merger.finish()?;
    let diagnostics = Diagnostics::new(show_diagnostic);
    let outputs = outputs
        .prepare(Inputs { problems: &[], reports: &files, has_default: false }, &diagnostics)?;
    Ok(present(merged, &outputs, tolerance.tolerated(), verbose, &console, &diagnostics))
}

/// Writes and sums up a report that has been merged.
pub fn present(
    (mut report, notes): (Report, Vec<Diagnostic>),
    outputs: &Outputs,
    tolerated: Tolerated,
    in_full: bool,
    console: &Console,
    diagnostics: &Diagnostics,
) -> Status {
    diagnostics.extend(notes);
    report.incomplete = tolerated.gaps_among(diagnostics.incomplete());
    let written = outputs.write(&report, tolerated, diagnostics);
    // A report that could not be written is an error too.
    report.incomplete = tolerated.gaps_among(diagnostics.incomplete());
    console.print(
        &(summary::tables(&report.results, in_full) + &summary::findings(&report.findings) + "\n"),
    );
    console.print(&summary::last_words(
        &report,
        &format!("{} read", counted(report.results.len(), "row")),
        &written,
    ));
    conclude(&report, &[], tolerated, console, None)
}
