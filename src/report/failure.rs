//! One row that did not pass, in a line or in full.

use super::style::{self, BAD, FAINT, GOOD, HINT, STRONG, paint};
use crate::model::{Change, Detail, DiffLine, TestResult, Verdict};

pub fn headline(record: &TestResult) -> String {
    let verdict = paint(style::of_verdict(record.verdict).bold(), record.verdict);
    // What keeps a solver from running has nothing to do with the case.
    let has_run = !matches!(record.verdict, Verdict::CompileError | Verdict::Skipped);
    let case = if has_run { format!("  case {}", record.case) } else { String::new() };
    let is_foreseen = record.verdict.is_failure() && !record.is_unexpected();
    let foreseen = if is_foreseen {
        paint(
            FAINT,
            if record.change == Some(Change::KnownFailure) { "  (known)" } else { "  (expected)" },
        )
    } else {
        String::new()
    };
    let message =
        if record.message.is_empty() { String::new() } else { format!(": {}", record.message) };
    format!(
        "{verdict}  {}{}{case}{message}{foreseen}\n",
        problem_label(record),
        paint(STRONG, &record.solver)
    )
}

/// A row that failed in the last run.
pub fn again(record: &TestResult) -> String {
    let (word, verdict) = (
        if record.is_unexpected() { "still" } else { "now" },
        paint(style::of_verdict(record.verdict).bold(), record.verdict),
    );
    format!("{word} {verdict}  {}{}  case {}\n", problem_label(record), record.solver, record.case)
}

/// The root's own problem goes without saying.
pub fn problem_label(record: &TestResult) -> String {
    if record.problem == "." { String::new() } else { format!("{}  ", record.problem) }
}

/// Empty where there is no detail.
pub fn body(record: &TestResult) -> String {
    let log_label = if record.usage.is_some() { "stderr" } else { "log" };
    record.detail.as_deref().map(|it| sections(it, log_label)).unwrap_or_default()
}

pub fn sections(detail: &Detail, log_label: &str) -> String {
    let number_width =
        detail.diff.iter().map(|line| line.number.to_string().len()).max().unwrap_or(0);
    let diff = detail.diff.iter().map(|line| diff_line(line, number_width)).collect();
    let sections: [(&str, Vec<String>); 6] = [
        ("input", detail.input.clone()),
        ("diff", diff),
        ("talk", detail.dialogue.iter().map(|line| dialogue_line(line)).collect()),
        (log_label, detail.stderr.clone()),
        ("hint", detail.hint.iter().map(|hint| paint(HINT, hint)).collect()),
        ("repeat", Vec::from_iter(detail.repeat.clone())),
    ];
    let mut text = String::new();
    for (label, lines) in sections {
        for (index, line) in lines.iter().enumerate() {
            let label = format!("{:<7}", if index == 0 { label } else { "" });
            text += &format!("    {} {line}\n", paint(FAINT, label));
        }
    }
    text + "\n"
}

fn dialogue_line(line: &str) -> String {
    match line.split_at_checked(1) {
        Some(("<", said)) => format!("{} {said}", paint(FAINT, "interactor")),
        Some((">", said)) => format!("{} {said}", paint(FAINT, "solver    ")),
        _ => line.into(),
    }
}

fn diff_line(line: &DiffLine, number_width: usize) -> String {
    let (label, text) = match line.sign {
        '-' => ("answer -", paint(GOOD, &line.text)),
        '+' => ("output +", paint(BAD, &line.text)),
        _ => ("", line.text.clone()),
    };
    format!("{} {text}", paint(FAINT, format!("{:>number_width$} {label:8}", line.number)))
}
