//! Findings, as lists of sentences.

use super::block::{Block, Note};
use super::cell::Cell;
use super::link::Link;
use super::problem::ProblemReport;
use super::tone::{Badge, Tone};
use crate::model::{Finding, Report};
use crate::text::as_sentence;

/// Findings about the problem that is shown.
pub fn of_problem<'a>(
    title: &str,
    findings: impl IntoIterator<Item = &'a Finding>,
) -> Option<Block> {
    Block::notes(title, notes(findings))
}

/// A note for each finding, the regressions first.
pub fn notes<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Note> {
    let mut findings = Vec::from_iter(findings);
    findings.sort_by_key(|finding| !finding.is_regression);
    findings.into_iter().map(|finding| note(finding, None)).collect()
}

/// Findings about any problems, the regressions first. Each names its problem, unless that is the only one.
pub fn of_run<'a>(
    title: &str,
    findings: impl IntoIterator<Item = &'a Finding>,
    report: &Report,
    problems: &[ProblemReport],
) -> Option<Block> {
    let mut findings = Vec::from_iter(findings);
    findings.sort_by_key(|finding| !finding.is_regression);
    let mut notes = Vec::new();
    for finding in findings {
        let title = report.title_of(&finding.problem);
        let subject = match problems {
            [only] if only.name == finding.problem => None,
            _ if has_results(finding, problems) => {
                Some(Cell::link(title, Link::to_problem(&finding.problem)))
            }
            _ => Some(Cell::text(title)),
        };
        notes.push(note(finding, subject));
    }
    Block::notes(title, notes)
}

/// Whether its problem has results, which one that has vanished since a baseline has not.
pub fn has_results(finding: &Finding, problems: &[ProblemReport]) -> bool {
    problems.iter().any(|problem| problem.name == finding.problem)
}

fn note(finding: &Finding, subject: Option<Cell>) -> Note {
    let badge = finding.is_regression.then(|| Badge::new("FAILED", Tone::Bad));
    let message = &finding.message;
    let text = if subject.is_none() { as_sentence(message) } else { format!("{message}.") };
    Note { badge, subject, text }
}
