//! A plain run: did every solver do as expected?

use std::cmp::Reverse;

use anstream::adapter::strip_str;

use super::{catches, scores};
use crate::analysis::{SolverOutcome, SolverSummary};
use crate::model::{Metric, Report};
use crate::report::html::block::{Block, Colour, Note};
use crate::report::html::link::Link;
use crate::report::html::problem::ProblemReport;
use crate::report::html::tone::{Badge, Tone};
use crate::report::html::{findings, sizes, solvers};
use crate::report::summary;

/// The terminal's conclusion or, where all is well and solvers compete by score, the winner.
pub fn answer(report: &Report, problems: &[ProblemReport]) -> String {
    let is_as_expected = |solver: &SolverSummary| solver.outcome() == SolverOutcome::AsExpected;
    if let [only] = problems
        && only.solvers.iter().all(is_as_expected)
        && report.regressions().next().is_none()
        && let Some(winner) = scores::answer(only)
    {
        return winner;
    }
    conclusion(report)
}

pub fn conclusion(report: &Report) -> String {
    strip_str(&summary::conclusion(report)).to_string()
}

pub fn blocks(problem: &ProblemReport) -> Vec<Option<Block>> {
    let mut blocks = vec![shortfalls(problem), first_failure(problem), scores::ranking(problem)];
    let wrong_solvers = catches::by_solver(problem);
    // For a setter, the findings are part of the answer.
    let notes = findings::of_problem("Findings", problem.findings.iter().copied());
    if wrong_solvers.is_some() {
        blocks.extend([wrong_solvers, notes, catches::by_case(problem), solvers::table(problem)]);
        blocks.push(scores::by_group(problem));
    } else {
        blocks.extend([scores::by_group(problem), solvers::table(problem), notes]);
    }
    blocks.extend([grid(problem), time_chart(problem)]);
    blocks
}

/// Why solvers failed that have no failing case to show it.
pub fn shortfalls(problem: &ProblemReport) -> Option<Block> {
    let mut notes = Vec::new();
    for solver in &problem.solvers {
        if let Some(text) = solver.failing_shortfall() {
            let badge = Some(Badge::new(summary::outcome_word(solver.outcome()), Tone::Bad));
            notes.push(Note { badge, subject: None, text: text + "." });
        }
    }
    Block::notes("Not as expected", notes)
}

pub fn first_failure(problem: &ProblemReport) -> Option<Block> {
    let link = Link::to_row(solvers::first_failure(problem)?);
    Some(Block::Detail { title: "First failure".into(), link })
}

pub fn grid(problem: &ProblemReport) -> Option<Block> {
    let competes = problem.objective.is_some() && problem.solvers.len() > 1;
    let colour = if competes { Colour::Score } else { Colour::Verdict };
    (problem.results.len() > 1).then(|| Block::Grid { title: "Solvers and cases".into(), colour })
}

/// The chart of the slowest solvers.
pub fn time_chart(problem: &ProblemReport) -> Option<Block> {
    let mut slowest_first = Vec::from_iter(&problem.solvers);
    slowest_first.sort_by_cached_key(|solver| Reverse(solver.totals().map(|totals| totals.cpu)));
    // Two points would always make a straight line.
    sizes::by_size(problem, &slowest_first, Metric::Cpu).filter(|_| problem.case_count() > 2)
}
