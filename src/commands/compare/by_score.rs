//! Ranks one problem's variants by their scores.

use crate::analysis::SolverSummary;
use crate::analysis::paired_scores::ScoreCriteria;
use crate::analysis::relative_score::{Attempt, ScoreRanking};
use crate::commands::terminal::Terminal;
use crate::model::{Case, CaseScore, Diagnostic, Finding, Objective, Problem, Report, Verdict};
use crate::report::scores;
use crate::runner::RunContext;
use crate::text::problem_prefix;

/// Whether a higher or a lower score is better, if the variants compete by score.
pub fn objective(
    context: &RunContext,
    problem: &Problem,
    summaries: &[SolverSummary],
) -> Option<Objective> {
    if let Some(scoring) = &problem.scoring {
        return scoring.objective;
    }
    let mut results = summaries.iter().flat_map(|summary| summary.results.iter());
    let has_points =
        results.any(|result| result.verdict == Verdict::Partial && result.score.is_some());
    if !has_points || problem.cases.iter().any(|case| case.answer.is_some()) {
        return None;
    }
    let text = "the checker gives points, and higher is assumed to be better; set `--objective max` or `min`, which also makes those results AC";
    context.diagnostics.add(Diagnostic::warning(problem_prefix(&problem.name) + text));
    Some(Objective::Max)
}

/// Whether a case's score counts, as a sample's may not.
pub fn is_scored(case: &Case) -> bool {
    case.settings.score != Some(CaseScore::Nothing)
}

pub fn ranking<'a>(
    problem: &Problem,
    summaries: &'a [SolverSummary],
    objective: Objective,
) -> ScoreRanking<'a> {
    let mut solvers = Vec::new();
    for summary in summaries {
        let results = problem.cases.iter().zip(summary.results.iter());
        let attempts =
            results.filter(|(case, _)| is_scored(case)).map(|(_, result)| Attempt::of(result));
        solvers.push((summary.first().solver.as_str(), attempts.collect()));
    }
    ScoreRanking::new(&solvers, objective)
}

/// Shows the table, and adds the ratios and the ranks to the report. Returns the sentence on the winner.
pub fn present(
    problem: &Problem,
    ranking: &ScoreRanking,
    reference: Option<&str>,
    criteria: ScoreCriteria,
    terminal: &Terminal,
    report: &mut Report,
) -> Option<Finding> {
    let ratios =
        ranking.ratios(&problem.name, reference.unwrap_or(&problem.solvers[0].name), criteria);
    report.objectives.insert(problem.name.clone(), ranking.objective);
    terminal.print(&scores::ranking(&problem.title(), ranking, &ratios));
    report.ratios.extend(ratios);
    report.findings.extend(ranking.places(&problem.name));
    ranking.conclusion(&problem.name, criteria)
}
