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
pub struct Tolerated {
    pub unchecked: bool,
    pub skipped: bool,
    pub unclear: bool,
}

impl Tolerated {
    /// Whether this result makes the run incomplete.
    pub fn makes_incomplete(self, result: &TestResult) -> bool {
        match (result.verdict, result.skip_cause) {
            (Verdict::JudgeError, _) => true,
            (Verdict::Unchecked, _) => !self.unchecked,
            (Verdict::Skipped, Some(SkipCause::Toolchain)) => !self.skipped,
            (Verdict::Skipped, cause) => {
                !matches!(cause, Some(SkipCause::FailFast | SkipCause::EarlierFailure))
            }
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
    pub fn of(report: &Report, tolerated: Tolerated) -> Self {
        if !reasons_incomplete(report, tolerated).is_empty() {
            return Self::Incomplete;
        }
        let has_failed =
            SolverSummary::all(&report.results).any(|solver| solver.outcome().is_failure());
        let has_regressed = report.findings.iter().any(|finding| finding.is_regression);
        if has_failed || has_regressed { Self::Failure } else { Self::Success }
    }
}

/// What makes the run incomplete, in words, each with the flag that accepts it if there is one.
pub fn reasons_incomplete(report: &Report, tolerated: Tolerated) -> Vec<String> {
    let mut counts = [0; Verdict::ALL.len()];
    report.results.for_each(|result| {
        if tolerated.makes_incomplete(result) {
            counts[result.verdict as usize] += 1;
        }
    });
    let results = |verdict| counts[verdict as usize];
    let diagnostics = |severity| {
        report.incomplete.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    };
    let mut gaps = Vec::new();
    let mut add = |count: usize, noun: &str, text: &str| {
        if count > 0 {
            // The texts below are in the singular.
            let text = if count == 1 { text.into() } else { text.replace("was ", "were ") };
            gaps.push(format!("{} {text}", counted(count, noun)));
        }
    };
    add(diagnostics(Severity::Error), "error", "above");
    add(results(Verdict::JudgeError), "test run", "could not be judged");
    let text = "had no answer (`--allow-unchecked` accepts that)";
    add(results(Verdict::Unchecked), "test run", text);
    add(results(Verdict::Skipped), "test run", "was skipped (`--allow-skip` accepts that)");
    let text = "marked \"not judged\" above was skipped (`--allow-skip` accepts that)";
    add(diagnostics(Severity::Skipped), "item", text);
    add(diagnostics(Severity::Unclear), "timing", "was unclear (`--allow-unclear` accepts that)");
    gaps
}
