//! Decides whether a solver's scores have got worse, also if they are random.

use crate::analysis::paired_scores::ScoreCriteria;
use crate::analysis::relative_score::score;
use crate::analysis::score_change;
use crate::analysis::speed::in_words;
use crate::model::{Conclusion, Diagnostic, Finding, Metric, Objective, TestResult};
use crate::runner::{BuiltSolver, Prepared, RunContext};
use crate::text::{counted, problem_prefix};
use crate::units::is_same_score;

/// How many runs, on the cases with another score, are to show whether a solver is random.
const REPEATS: usize = 8;
/// A loss of this fraction does not pass just because it is not sure.
const LARGE_LOSS: f64 = 0.05;
const USUAL_RISK: f64 = 0.03;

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
    let changed = score_change::changed_cases(results, before);
    let cases = Vec::from_iter(changed.into_iter().cycle().take(REPEATS));
    let Some(new) = new.filter(|_| !cases.is_empty()) else { return Some(exact) };

    let run = |built: BuiltSolver| {
        context.show_activity(&format!("checking whether {} is random", built.solver.name));
        context.map(&cases, |worker, &case| score(&built.run(worker, &built.problem.cases[case])))
    };
    let first = Vec::from_iter(cases.iter().map(|&case| score(&results[case])));
    let mut noise = largest_change(&first, &run(new));
    if let Some(old) = old {
        noise = noise.max(largest_change(&run(old), &run(old)));
    }
    if noise == 0.0 {
        return Some(exact);
    }
    let objective = new.problem.scoring.as_ref().and_then(|scoring| scoring.objective);
    let objective = objective.unwrap_or(Objective::Max);
    let paired = score_change::paired_scores(results, before, objective);
    // The bounds are wide if only some cases are ruined, but the solver's own noise cannot do that.
    let is_beyond_noise = paired.loss() >= LARGE_LOSS.max(2.0 * noise);
    let conclusion = if is_beyond_noise { Conclusion::Worse } else { paired.conclusion(criteria) };
    let has_bounds = paired.gain(criteria.risk).is_some();
    let is_likely_worse = paired.gain(USUAL_RISK).is_some_and(|(_, high)| high < 0.0);
    let may_be_worse = if has_bounds {
        is_likely_worse && paired.loss() >= LARGE_LOSS
    } else {
        exact.is_regression
    };
    let rating = match conclusion {
        Conclusion::Worse => "that is worse than chance explains",
        Conclusion::Better => "that is better than chance explains",
        Conclusion::Same => "that counts as the same",
        _ if !has_bounds => "it takes at least three cases to rule out chance",
        _ if may_be_worse => "it takes more cases to rule out chance",
        _ => "chance may explain that",
    };
    let ratio = paired.ratio(objective, criteria.risk);
    let amount = ratio.map_or("other scores".into(), |ratio| in_words(ratio, Metric::Score));
    let cases = counted(paired.cases(), "case");
    let text =
        format!("{} is random, and gets {amount} than before, on {cases}; {rating}", exact.solver);
    if conclusion == Conclusion::Unclear && may_be_worse {
        context.diagnostics.add(Diagnostic::unclear(problem_prefix(&exact.problem) + &text));
        return None;
    }
    Some(
        Finding::new(&exact.problem, &exact.solver, text)
            .failing_if(conclusion == Conclusion::Worse),
    )
}

/// The largest fraction by which two runs' scores differ on a case. A run that failed has no score.
fn largest_change(first: &[Option<f64>], second: &[Option<f64>]) -> f64 {
    let pairs = first.iter().zip(second).filter_map(|(a, b)| a.zip(*b));
    let changes = pairs.filter(|&(a, b)| !is_same_score(a, b));
    changes.map(|(a, b)| (a - b).abs() / a.abs().max(b.abs())).fold(0.0, f64::max)
}
