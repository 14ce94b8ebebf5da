//! How a command ended, which follows from its report alone.

use super::SolverSummary;
use crate::model::{Diagnostic, Report, Severity, SkipCause, TestResult, Verdict};
use crate::text::counted;

/// The exit status. A later variant takes precedence over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Every solver did what is expected of it.
    Success,
    Failure,
    /// Part of the run could not be done.
    Incomplete,
    Interrupted {
        signal: u8,
    },
}

/// The kinds of incomplete run that the user has accepted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowed {
    pub unchecked: bool,
    pub skipped: bool,
    pub unclear: bool,
}

impl Allowed {
    /// Whether this result makes the run incomplete.
    pub fn makes_incomplete(self, result: &TestResult) -> bool {
        match (result.verdict, result.skip_cause) {
            (Verdict::JudgeError, _) => true,
            (Verdict::Unchecked, _) => !self.unchecked,
            (Verdict::Skipped, Some(SkipCause::Toolchain)) => !self.skipped,
            (Verdict::Skipped, cause) => !matches!(
                cause,
                Some(SkipCause::FailFast | SkipCause::EarlierFailure | SkipCause::Dropped)
            ),
            _ => false,
        }
    }

    /// The diagnostics that make the run incomplete.
    pub fn incomplete_among(self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        diagnostics.retain(|diagnostic| match diagnostic.severity {
            Severity::Info | Severity::Warning => false,
            Severity::Skipped => !self.skipped,
            Severity::Unclear => !self.unclear,
            Severity::Error => true,
        });
        diagnostics
    }
}

impl Status {
    pub fn of(report: &Report, allowed: Allowed) -> Self {
        if !reasons_incomplete(report, allowed).is_empty() {
            return Self::Incomplete;
        }
        let has_failed =
            SolverSummary::all(&report.results).any(|solver| solver.outcome().is_failure());
        let has_regressed = report.findings.iter().any(|finding| finding.is_regression);
        if has_failed || has_regressed { Self::Failure } else { Self::Success }
    }
}

/// What makes the run incomplete, in words, each with the flag that accepts it if there is one.
pub fn reasons_incomplete(report: &Report, allowed: Allowed) -> Vec<String> {
    let (mut errors, mut unchecked, mut without_toolchain, mut not_run) = (0, 0, 0, 0);
    report.results.for_each(|result| {
        if allowed.makes_incomplete(result) {
            match (result.verdict, result.skip_cause) {
                (Verdict::JudgeError, _) => errors += 1,
                (Verdict::Unchecked, _) => unchecked += 1,
                (_, Some(SkipCause::Toolchain)) => without_toolchain += 1,
                _ => not_run += 1,
            }
        }
    });
    let diagnostics = |severity| {
        report.incomplete.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    };
    let was = |count: usize| if count == 1 { "was" } else { "were" };
    let mut reasons = Vec::new();
    let mut add = |count: usize, noun: &str, text: &str| {
        if count > 0 {
            reasons.push(format!("{} {text}", counted(count, noun)));
        }
    };
    add(diagnostics(Severity::Error), "error", "above");
    add(errors, "test run", "could not be judged");
    add(unchecked, "test run", "had no answer (`--allow-unchecked` accepts that)");
    add(not_run, "test run", "did not finish");
    let skipped = |count| format!("{} skipped (`--allow-skip` accepts that)", was(count));
    add(without_toolchain, "test run", &skipped(without_toolchain));
    let items = diagnostics(Severity::Skipped);
    add(items, "item", &format!("marked \"not judged\" above {}", skipped(items)));
    let timings = diagnostics(Severity::Unclear);
    add(
        timings,
        "comparison",
        &format!("{} unclear (`--allow-unclear` accepts that)", was(timings)),
    );
    reasons
}
