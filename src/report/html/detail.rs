//! What the page shows of one result: its input, its output and the rest.

use serde::Serialize;

use crate::model::{Detail, DiffLine};
use crate::report::shareable::Shareable;

/// A title, and the lines under it.
#[derive(Serialize)]
pub struct Section(&'static str, Vec<Line>);

#[derive(Serialize)]
#[serde(untagged)]
enum Line {
    Plain(String),
    /// Whose line it is, its number if it has one, and its text.
    Labelled(&'static str, Option<u64>, String),
}

/// The sections that have lines. `has_run` says that the solver was built and started.
pub fn sections(detail: &Detail, has_run: bool, shareable: &Shareable) -> Vec<Section> {
    let as_they_are = |lines: &[String]| lines.iter().cloned().map(Line::Plain).collect();
    let shared = |line: &String| Line::Plain(shareable.text(line));
    let mut sections = vec![
        Section("input", as_they_are(&detail.input)),
        Section("difference", detail.diff.iter().map(diff_line).collect()),
        Section("expected", as_they_are(&detail.answer)),
        Section("output", as_they_are(&detail.output)),
        Section("interaction", detail.transcript.iter().map(|line| said(line)).collect()),
        Section(if has_run { "stderr" } else { "log" }, detail.stderr.iter().map(shared).collect()),
        Section("hint", detail.hint.iter().map(shared).collect()),
        Section("repeat", detail.repeat.iter().map(shared).collect()),
    ];
    sections.retain(|Section(_, lines)| !lines.is_empty());
    sections
}

fn diff_line(line: &DiffLine) -> Line {
    let label = match line.sign {
        '-' => "expected",
        '+' => "output",
        _ => "",
    };
    Line::Labelled(label, Some(line.number), line.text.clone())
}

fn said(line: &str) -> Line {
    let (label, text) = match line.split_at_checked(1) {
        Some(("<", text)) => ("interactor", text),
        Some((">", text)) => ("solver", text),
        _ => ("", line),
    };
    Line::Labelled(label, None, text.into())
}
