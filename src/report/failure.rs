//! One result as text: a headline, and the details that help to understand a failure.

use anstream::adapter::strip_str;

use super::style::{self, BAD, FAINT, GOOD, HINT, STRONG, paint};
use crate::model::{Change, Detail, DiffLine, TestResult, Verdict};

/// One line with the verdict, the names and the message.
pub fn headline(result: &TestResult) -> String {
    let solver = paint(STRONG, &result.solver);
    let mut line = format!("{}  {}{solver}", verdict(result), problem_label(result));
    // What keeps a solver from running has nothing to do with the case.
    if !matches!(result.verdict, Verdict::CompileError | Verdict::Skipped) {
        line += &format!("  case {}", result.case);
    }
    if !result.message.is_empty() {
        line += &format!(": {}", result.message);
    }
    if result.verdict.is_failure() && !result.is_unexpected() {
        let is_known = result.change == Some(Change::KnownFailure);
        line += &paint(FAINT, if is_known { "  (known)" } else { "  (expected)" });
    }
    line + "\n"
}

/// The line for a case that failed in the previous run, and has been judged again.
pub fn rejudged(result: &TestResult) -> String {
    let word = if result.is_unexpected() { "still" } else { "now" };
    let TestResult { solver, case, .. } = result;
    format!("{word} {}  {}{solver}  case {case}\n", verdict(result), problem_label(result))
}

fn verdict(result: &TestResult) -> String {
    paint(style::of_verdict(result.verdict).bold(), result.verdict)
}

/// The problem's name as a prefix. It is left out for the root folder's own problem.
pub fn problem_label(result: &TestResult) -> String {
    if result.problem == "." { String::new() } else { format!("{}  ", result.problem) }
}

/// The details that follow the headline, if there are any.
pub fn body(result: &TestResult) -> String {
    let Some(detail) = &result.detail else { return String::new() };
    sections(detail, if result.usage.is_some() { "stderr" } else { "log" })
}

/// The headline and the details, without colours.
pub fn plain(result: &TestResult) -> String {
    strip_str(&(headline(result) + &body(result))).to_string().trim_end().into()
}

/// Whether it is an unexpected failure or a judge error.
pub fn needs_attention(result: &TestResult) -> bool {
    result.is_unexpected() || result.verdict == Verdict::JudgeError
}

pub fn sections(detail: &Detail, log_label: &str) -> String {
    let number_width =
        detail.diff.iter().map(|line| line.number.to_string().len()).max().unwrap_or(0);
    let diff = detail.diff.iter().map(|line| diff_line(line, number_width)).collect();
    let sections: [(&str, Vec<String>); 7] = [
        ("input", detail.input.clone()),
        ("diff", diff),
        ("output", detail.output.clone()),
        ("talk", detail.transcript.iter().map(|line| transcript_line(line)).collect()),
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

fn transcript_line(line: &str) -> String {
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
