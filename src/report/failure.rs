//! One result as text: a headline, and the details that help to understand a failure.

use anstream::adapter::strip_str;

use super::shareable::without_variables;
use super::style::{self, FAINT, STRONG, paint};
use super::{detail, width};
use crate::model::{Change, TestResult, Verdict};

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
fn problem_label(result: &TestResult) -> String {
    if result.problem == "." { String::new() } else { format!("{}  ", result.problem) }
}

/// The headline and the details, for the terminal.
pub fn in_full(result: &TestResult) -> String {
    headline(result) + &body(result, width::screen())
}

/// The details that follow the headline, if there are any, in this many columns.
pub fn body(result: &TestResult, columns: usize) -> String {
    let Some(detail) = &result.detail else { return String::new() };
    detail::sections(detail, if result.usage.is_some() { "stderr" } else { "log" }, columns)
}

/// The headline and the details, for a report.
pub fn plain(result: &TestResult) -> String {
    (strip_str(&headline(result)).to_string() + &plain_body(result)).trim_end().into()
}

/// The details, without colours and without the values of `--env`.
pub fn plain_body(result: &TestResult) -> String {
    without_variables(&strip_str(&body(result, width::UNLIMITED)).to_string())
}

/// Whether it is an unexpected failure or a judge error.
pub fn needs_attention(result: &TestResult) -> bool {
    result.is_unexpected() || result.verdict == Verdict::JudgeError
}
