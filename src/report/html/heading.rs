//! The top of the page: what was run, when, and how it ended.

use std::collections::BTreeSet;

use serde::Serialize;

use super::problem::ProblemReport;
use super::tone::Badge;
use crate::analysis::{Allowed, reasons_incomplete};
use crate::model::Report;
use crate::text::{counted, listed};

const MOST_COMMANDS: usize = 3;

#[derive(Serialize)]
pub struct Heading {
    /// The kind of job, and what it was done on.
    pub title: String,
    pub status: Option<Badge>,
    /// The answer to the job's question, in a sentence.
    pub answer: String,
    /// The sentence that explains the status, where the answer does not.
    pub outcome: Option<String>,
    /// Why the run is incomplete.
    pub incomplete: Vec<String>,
    /// Each is a label and a value.
    pub facts: Vec<(&'static str, String)>,
    pub commands: Vec<String>,
}

/// The diagnostics that make the run incomplete, and the terminal's last line about them.
pub fn incomplete(report: &Report, allowed: Allowed) -> Vec<String> {
    let mut lines = Vec::new();
    for cause in &report.incomplete {
        lines.push(format!("{}: {}", cause.severity.code(), cause.text));
    }
    let reasons = reasons_incomplete(report, allowed);
    if !reasons.is_empty() {
        lines.push(format!("Incomplete: {}.", reasons.join("; ")));
    }
    lines
}

/// The date, the commit and the machine, where the rows have them.
pub fn facts(report: &Report, problems: &[ProblemReport]) -> Vec<(&'static str, String)> {
    let mut dates = BTreeSet::new();
    let mut commits = BTreeSet::new();
    let mut hosts = BTreeSet::new();
    for origin in problems.iter().flat_map(ProblemReport::rows).flat_map(|result| &result.origin) {
        dates.insert(origin.date.as_str());
        commits.insert(origin.commit.get(..7).unwrap_or(&origin.commit));
        hosts.insert(origin.host.as_str());
    }
    for values in [&mut dates, &mut commits, &mut hosts] {
        values.remove("");
    }
    let mut facts = Vec::new();
    facts.extend(dates.first().map(|date| ("date", show_date(date))));
    let numbered = report.history.iter().map(|row| (row.commit.number, row.commit.short_hash()));
    if let (Some((_, first)), Some((_, last))) = (numbered.clone().min(), numbered.max()) {
        facts.push(("commits", format!("{first} to {last}")));
    } else if !commits.is_empty() {
        facts.push(("commit", listed(commits)));
    }
    if !hosts.is_empty() {
        facts.push(("host", listed(hosts)));
    }
    facts
}

/// Turns `2026-01-31T09:30:00Z` into `2026-01-31 09:30 UTC`.
fn show_date(date: &str) -> String {
    match (date.get(..10), date.get(11..16)) {
        (Some(day), Some(time)) if date.ends_with('Z') => format!("{day} {time} UTC"),
        _ => date.into(),
    }
}

/// The first few commands. A merged report has one for each shard.
pub fn commands(report: &Report) -> Vec<String> {
    let mut commands = Vec::from_iter(report.commands.iter().take(MOST_COMMANDS).cloned());
    if report.commands.len() > MOST_COMMANDS {
        let others = counted(report.commands.len() - MOST_COMMANDS, "more command");
        commands.push(format!("… and {others}"));
    }
    commands
}
