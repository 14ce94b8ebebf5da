//! Where there is no answer, whether the variants at least print the same.

use std::path::Path;

use anyhow::{Context, Result};

use super::SolverSummary;
use crate::diff::{self, DiffResult};
use crate::judge::kept_output;
use crate::model::{Finding, Problem, TestRun, Verdict};
use crate::text::{counted, listed};

/// Holds each variant's unchecked outputs, kept under `kept`, against those of the first that has one.
pub fn disagreements(
    problem: &Problem,
    standings: &[SolverSummary],
    kept: &Path,
) -> Result<Vec<Finding>> {
    let mut order: Vec<usize> = (0..standings.len()).collect();
    order.sort_by_key(|&index| Some(&problem.solvers[index].name) != problem.reference.as_ref());
    let mut differences = vec![Vec::new(); standings.len()];
    for (at, case) in problem.cases.iter().enumerate() {
        let path = |index: usize| {
            kept_output(kept, TestRun { problem, solver: &problem.solvers[index], case })
        };
        let mut unchecked = order
            .iter()
            .copied()
            .filter(|&index| standings[index].rows[at].verdict == Verdict::Unchecked);
        let Some(first) = unchecked.next() else { continue };
        for other in unchecked {
            let outcome =
                diff::compare_files(&path(first), &path(other), problem.settings.comparison)
                    .context("cannot compare the variants' outputs")?;
            if let DiffResult::Different(difference) = outcome {
                differences[other].push((first, &case.name, difference.message));
            }
        }
    }
    let finding = |(index, found): (usize, &Vec<(usize, &String, String)>)| {
        let (first, case, message) = found.first()?;
        let (name, other) = (&problem.solvers[index].name, &problem.solvers[*first].name);
        let (count, cases) = (counted(found.len(), "case"), listed(found.iter().map(|it| it.1)));
        let text =
            format!("{name} disagrees with {other} on {count} ({cases}); on {case}, {message}");
        Some(Finding::new(&problem.name, name, text).failing_if(true))
    };
    Ok(differences.iter().enumerate().filter_map(finding).collect())
}
