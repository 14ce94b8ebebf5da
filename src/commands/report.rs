//! `ojrun report`: merges stored reports and writes them in other formats.

use std::path::PathBuf;

use anyhow::Result;

use super::conclusion::conclude;
use super::destinations::{CommandInputs, Destinations};
use super::options::ReportOptions;
use super::terminal::Terminal;
use crate::analysis::Status;
use crate::analysis::pass_at_k::Evaluation;
use crate::model::Report;
use crate::report::stored::Merger;
use crate::report::{Verbosity, evaluation, outcome, summary};
use crate::text::counted;

pub fn report(files: &[PathBuf], options: &ReportOptions) -> Result<Status> {
    let terminal = Terminal::new(options);
    let mut merger = Merger::default();
    for file in files {
        merger.add_file(file)?;
    }
    let (report, diagnostics) = merger.finish()?;
    let destinations = Destinations::new(options, CommandInputs { problems: &[], reports: files })?;
    terminal.diagnostics.extend(diagnostics);
    Ok(present(report, options, &destinations, &terminal))
}

/// Writes a merged report, and shows its summary.
pub(super) fn present(
    mut report: Report,
    options: &ReportOptions,
    destinations: &Destinations,
    terminal: &Terminal,
) -> Status {
    let written = destinations.write(&mut report, &terminal.diagnostics, false);
    let work = format!("{} read", counted(report.results.len(), "row"));
    if let Some(evaluated) = Evaluation::of(&report.results) {
        terminal.print(&evaluation::table(&evaluated));
        terminal.print(&evaluation::closing_line(&work, &written));
    } else {
        let in_full = options.verbosity == Verbosity::Verbose;
        terminal.print(&summary::tables(&report, in_full));
        terminal.print(&summary::findings_of(&report, in_full));
        terminal.print(&outcome::closing_line(&report, &work, &written));
    }
    conclude(&report, &[], options.allowed, terminal, None)
}
