//! What has changed since a baseline or a revision, and whether that fails the run.

use super::speed::percent;
use super::{SolverOutcome, SolverSummary};
use crate::model::{Change, Finding, Results, TestResult};
use crate::text::{counted, listed};
use crate::units::{MIB, show_size};

/// Memory that grows by less than this always passes.
const FREE_MEMORY_GROWTH: u64 = 16 * MIB;

/// Lists each solver's new failures, known failures, fixed cases and new cases.
pub fn changes(results: &Results) -> Vec<Finding> {
    let mut findings = Vec::new();
    for summary in SolverSummary::all(results) {
        let TestResult { problem, solver, .. } = summary.first();
        for (change, noun) in [
            (Change::NewFailure, "new failure"),
            (Change::KnownFailure, "known failure"),
            (Change::Fixed, "fixed case"),
            (Change::New, "new case"),
        ] {
            let changed = summary.results.iter().filter(|result| result.change == Some(change));
            let cases: Vec<&String> = changed.map(|result| &result.case).collect();
            if !cases.is_empty() {
                let label = match (change, cases.len()) {
                    (Change::Fixed | Change::New, _) => "",
                    (_, 1) => "case ",
                    _ => "cases ",
                };
                let count = counted(cases.len(), noun);
                let text = format!("{solver} has {count}: {label}{}", listed(cases));
                let is_regression = change == Change::NewFailure;
                findings.push(Finding::new(problem, solver, text).failing_if(is_regression));
            }
        }
    }
    findings
}

/// The regression of a solver that must fail and does not, unless it did not fail `earlier` either.
pub fn new_shortfall(
    now: &SolverSummary,
    earlier: &SolverSummary,
    earlier_name: &str,
) -> Option<Finding> {
    let shortfall = now.shortfall()?;
    let is_old = !earlier.results.is_empty() && earlier.shortfall().is_some();
    if is_old || now.outcome() != SolverOutcome::Known {
        return None;
    }
    let TestResult { problem, solver, .. } = now.first();
    let text = format!("{shortfall}, which is new since {earlier_name}");
    Some(Finding::new(problem, solver, text).failing_if(true))
}

/// How much worse than before a solver may be, as fractions.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub slowdown: f64,
    pub memory_growth: f64,
}

/// A solver's peak memory on one case, now and before.
pub struct Peaks<'a> {
    pub case: &'a str,
    pub new: u64,
    pub old: u64,
}

impl Allowance {
    pub fn is_memory_exceeded(self, new: u64, old: u64) -> bool {
        let growth = new.saturating_sub(old);
        growth >= FREE_MEMORY_GROWTH && growth as f64 > old as f64 * self.memory_growth
    }

    /// Describes the largest growth that is not allowed. The text follows the solver's name.
    pub fn memory_regression<'a>(
        self,
        cases: impl Iterator<Item = Peaks<'a>>,
        earlier_name: &str,
    ) -> Option<String> {
        let exceeded = cases.filter(|peaks| self.is_memory_exceeded(peaks.new, peaks.old));
        let Peaks { case, new, old } = exceeded.max_by_key(|peaks| peaks.new - peaks.old)?;
        Some(format!(
            "uses {} of memory on case {case}, against {} for {earlier_name}; that is more than the {} growth allowed",
            show_size(new),
            show_size(old),
            percent(self.memory_growth)
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_must_grow_by_both_the_fraction_and_the_minimum() {
        let allowance = Allowance { slowdown: 0.05, memory_growth: 0.25 };
        let fails = |(old, new): (u64, u64)| allowance.is_memory_exceeded(new * MIB, old * MIB);
        assert_eq!(
            [(1, 16), (1, 17), (100, 125), (100, 126), (50, 1)].map(fails),
            [false, true, false, true, false]
        );
    }
}
