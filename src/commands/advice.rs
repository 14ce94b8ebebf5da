//! The findings for a problem's setter that take more than the rows of the report.

use std::path::Path;

use super::repeat;
use crate::analysis::duplicates::duplicates;
use crate::analysis::margin::margins;
use crate::analysis::{SolverOutcome, SolverSummary};
use crate::cache::Cache;
use crate::model::{Finding, Problem, Results};

pub fn findings(
    problems: &[Problem],
    results: &Results,
    rule_flags: &[String],
    cache: &Cache,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (problem, (_, results)) in problems.iter().zip(results.by_problem()) {
        if problem.shard_coverage.is_some() {
            continue;
        }
        findings.extend(margins(problem, &results));
        // Somebody with one solver and no package is solving the problem, and cannot change its cases.
        let is_being_set = problem.solvers.len() > 1 || problem.limit_rule.is_some();
        if is_being_set {
            let contents_of = |path: &Path| cache.digests.of_file(path).ok();
            findings.extend(duplicates(problem, &results, contents_of));
        }
        for (solver, summary) in problem.solvers.iter().zip(SolverSummary::all(&results)) {
            if summary.outcome() == SolverOutcome::UnexpectedPass {
                let command =
                    repeat::stress_command(problem, solver, summary.must_be_slow(), rule_flags);
                let text = format!(
                    "to find a case that catches {} with a generator, try `{command}`",
                    solver.name
                );
                findings.push(Finding::new(&problem.name, &solver.name, text));
            }
        }
    }
    findings
}
