//! Checks that the variants print the same on cases without an answer.

use std::path::Path;

use anyhow::{Context, Result};

use super::SolverSummary;
use crate::diff::{self, DiffResult};
use crate::judge::kept_output;
use crate::model::{Finding, Problem, TestRun, Verdict};
use crate::text::{counted, listed};

/// A case on which a variant's output differs from another's.
struct Disagreement<'a> {
    other: &'a str,
    case: &'a str,
    message: String,
}

/// Compares the unchecked outputs of each case, kept under `kept`, with that of the `reference`, or else the first.
pub fn disagreements(
    problem: &Problem,
    summaries: &[SolverSummary],
    reference: Option<&str>,
    kept: &Path,
) -> Result<Vec<Finding>> {
    let solvers = &problem.solvers;
    let mut reference_first = Vec::from_iter(0..solvers.len());
    reference_first.sort_by_key(|&solver| Some(solvers[solver].name.as_str()) != reference);
    let mut by_solver = Vec::from_iter(solvers.iter().map(|_| Vec::new()));
    for (index, case) in problem.cases.iter().enumerate() {
        let output =
            |solver: usize| kept_output(kept, TestRun::new(problem, &solvers[solver], case));
        let is_unchecked =
            |&solver: &usize| summaries[solver].results[index].verdict == Verdict::Unchecked;
        let mut unchecked = reference_first.iter().copied().filter(is_unchecked);
        let Some(first) = unchecked.next() else { continue };
        for solver in unchecked {
            let comparison = TestRun::new(problem, &solvers[solver], case).comparison();
            let result = diff::compare_files(&output(first), &output(solver), comparison)
                .context("cannot compare the variants' outputs")?;
            if let DiffResult::Different(difference) = result {
                let other = &solvers[first].name;
                by_solver[solver].push(Disagreement {
                    other,
                    case: &case.name,
                    message: difference.message,
                });
            }
        }
    }

    let mut findings = Vec::new();
    for (solver, found) in solvers.iter().zip(by_solver) {
        let Some(Disagreement { other, case, message }) = found.first() else { continue };
        let text = format!(
            "{} disagrees with {other} on {} ({}); on {case}, {message}",
            solver.name,
            counted(found.len(), "case"),
            listed(found.iter().map(|disagreement| disagreement.case))
        );
        findings.push(Finding::new(&problem.name, &solver.name, text).failing_if(true));
    }
    Ok(findings)
}
