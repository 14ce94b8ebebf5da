//! What the page shows of one result: its input, its output and the rest.

use serde::Serialize;

use crate::model::{Detail, DiffLine};
use crate::report::shareable::Shareable;

/// The sign of each side of a diff, and its label.
const SIDES: [(char, &str); 2] = [('-', "expected"), ('+', "output")];
const NOTHING: &str = "(nothing)";

/// A title, and the lines under it.
#[derive(Serialize)]
pub struct Section(&'static str, Vec<Line>);

#[derive(Serialize)]
#[serde(untagged)]
enum Line {
    Plain(String),
    /// Whose line it is, its number if it has one, and its text. If that has three parts, the
    /// middle one is where the difference starts.
    Labelled(&'static str, Option<u64>, Vec<String>),
}

/// The sections that have lines. `has_run` says that the solver was built and started.
pub fn sections(detail: &Detail, has_run: bool, shareable: &Shareable) -> Vec<Section> {
    let as_they_are = |lines: &[String]| lines.iter().cloned().map(Line::Plain).collect();
    let shared = |line: &String| Line::Plain(shareable.text(line));
    let mut sections = vec![Section("input", as_they_are(&detail.input))];
    if detail.diff.is_empty() {
        let mut output: Vec<Line> = as_they_are(&detail.output);
        if output.is_empty() && !detail.answer.is_empty() {
            output.push(Line::Plain(NOTHING.into()));
        }
        sections
            .extend([Section("expected", as_they_are(&detail.answer)), Section("output", output)]);
    } else {
        sections.push(Section("difference", difference(&detail.diff)));
        if detail.output.len() > detail.diff.iter().filter(|line| line.sign != '-').count() {
            sections.push(Section("printed", as_they_are(&detail.output)));
        }
    }
    let said = |(speaker, text): (_, &str)| Line::Labelled(speaker, None, vec![text.into()]);
    sections.extend([
        Section("dialogue", detail.dialogue().map(said).collect()),
        Section(if has_run { "stderr" } else { "log" }, detail.stderr.iter().map(shared).collect()),
        Section("hint", detail.hint.iter().map(shared).collect()),
        Section("repeat", detail.repeat.iter().map(shared).collect()),
    ]);
    sections.retain(|Section(_, lines)| !lines.is_empty());
    sections
}

/// The lines of a diff, and one more for a side that has ended.
fn difference(diff: &[DiffLine]) -> Vec<Line> {
    let mut lines = Vec::new();
    for line in diff {
        let side = SIDES.into_iter().find(|(sign, _)| *sign == line.sign);
        lines.push(Line::Labelled(
            side.map_or("", |(_, label)| label),
            Some(line.number),
            parts(line),
        ));
    }
    for (sign, label) in SIDES {
        if diff.iter().all(|line| line.sign != sign) {
            let is_empty = diff.iter().any(|line| line.sign != ' ' && line.number == 1);
            let end = if is_empty { NOTHING } else { "(the end)" };
            // What was expected comes before the output.
            let first_output = diff.iter().position(|line| line.sign == '+');
            let index = first_output.unwrap_or(lines.len());
            lines.insert(index, Line::Labelled(label, None, vec![end.into()]));
        }
    }
    lines
}

fn parts(line: &DiffLine) -> Vec<String> {
    line.parts().map_or_else(|| vec![line.text.clone()], |parts| parts.map(String::from).into())
}
