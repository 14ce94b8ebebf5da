//! Decides whether a solver's scores have got worse, also if they are random.

use crate::analysis::paired_scores::ScoreCriteria;
use crate::analysis::relative_score::score;
use crate::analysis::score_change;
use crate::model::{Diagnostic, Finding, Objective, TestResult};
use crate::runner::{BuiltSolver, Prepared, RunContext};
use crate::text::problem_prefix;
use crate::units::is_same_score;

/// How many of the cases with another score are run again, to see whether a solver is random.
const REPEATED_CASES: usize = 8;

/// One solver's results, and the earlier result of each of its cases.
pub struct Scores<'a> {
    pub results: &'a [TestResult],
    pub before: &'a [Option<&'a TestResult>],
    pub new: Option<BuiltSolver<'a>>,
    /// The earlier version, if it can be run.
    pub old: Option<BuiltSolver<'a>>,
}

/// How the scores have changed, if they have. Any loss is a regression, unless the solver is random.
pub fn finding(
    context: &RunContext,
    today: &Prepared,
    scores: Scores,
    criteria: ScoreCriteria,
) -> Option<Finding> {
    let Scores { results, before, new, old } = scores;
    let exact = score_change::finding(&today.problems, results, before)?;
    let mut cases = score_change::changed_cases(results, before);
    cases.truncate(REPEATED_CASES);
    let Some(new) = new.filter(|_| !cases.is_empty()) else { return Some(exact) };

    let run = |built: BuiltSolver| {
        context.show_activity(&format!("checking whether {} is random", built.solver.name));
        context.map(&cases, |worker, &case| score(&built.run(worker, &built.problem.cases[case])))
    };
    let first = Vec::from_iter(cases.iter().map(|&case| score(&results[case])));
    let is_random =
        differ(&first, &run(new)) || old.is_some_and(|old| differ(&run(old), &run(old)));
    if !is_random {
        return Some(exact);
    }
    let objective = new.problem.scoring.as_ref().and_then(|scoring| scoring.objective);
    let paired = score_change::finding_if_random(
        objective.unwrap_or(Objective::Max),
        results,
        before,
        criteria,
    );
    if paired.is_none() && exact.is_regression {
        context.diagnostics.add(Diagnostic::unclear(format!(
            "{}{}; it is random, and the gate needs at least three cases to rule out chance",
            problem_prefix(&exact.problem),
            exact.message
        )));
    }
    paired
}

/// Whether two runs gave a case different scores. A run that failed has none.
fn differ(first: &[Option<f64>], second: &[Option<f64>]) -> bool {
    first
        .iter()
        .zip(second)
        .any(|pair| matches!(pair, (Some(a), Some(b)) if !is_same_score(*a, *b)))
}
