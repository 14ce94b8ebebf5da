//! A plain run: did every solver do as expected?

use std::cmp::Reverse;

use anstream::adapter::strip_str;

use super::{catches, scores};
use crate::analysis::catches::Catches;
use crate::analysis::{SolverOutcome, SolverSummary};
use crate::model::{Metric, Report};
use crate::report::html::block::{Block, Colour, Note};
use crate::report::html::link::Link;
use crate::report::html::problem::ProblemReport;
use crate::report::html::tone::{Badge, Tone};
use crate::report::html::{findings, sizes, solvers};
use crate::report::outcome;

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
    strip_str(&outcome::conclusion(report)).to_string()
}

pub fn blocks(problem: &ProblemReport) -> Vec<Option<Block>> {
    let mut blocks = vec![shortfalls(problem), first_failure(problem), scores::ranking(problem)];
    let notes = findings::of_problem("Findings", problem.findings.iter().copied());
    let limits = Block::notes("Time limit", Vec::from_iter(catches::time_limits(problem)));
    if let Some(found) = Catches::of(&problem.results) {
        blocks.extend([catches::by_solver(problem, &found), limits, notes, grid(problem)]);
        blocks.extend([catches::small_set(problem, &found), scores::by_group(problem)]);
        blocks.push(solvers::table_without_expected(problem));
    } else {
        blocks.extend([
            scores::by_group(problem),
            solvers::table(problem),
            limits,
            notes,
            grid(problem),
        ]);
    }
    blocks.push(time_chart(problem));
    blocks
}

/// Why solvers failed that have no failing case to show it.
pub fn shortfalls(problem: &ProblemReport) -> Option<Block> {
    let mut notes = Vec::new();
    for (solver, outcome) in problem.solvers.iter().zip(&problem.outcomes) {
        if let Some(text) = solver.failing_shortfall() {
            let badge = Some(Badge::new(outcome.word(), Tone::Bad));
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

/// The chart of the slowest solvers, unless it would show only noise.
pub fn time_chart(problem: &ProblemReport) -> Option<Block> {
    // Two points always make a straight line.
    if problem.case_count() <= 2 || !problem.solvers.iter().any(has_varied_times) {
        return None;
    }
    let mut slowest_first = Vec::from_iter(&problem.solvers);
    slowest_first.sort_by_cached_key(|solver| Reverse(solver.totals().map(|totals| totals.cpu)));
    sizes::by_size(problem, &slowest_first, Metric::Cpu)
}

/// Whether its slowest run takes at least twice as long as its fastest.
fn has_varied_times(solver: &SolverSummary) -> bool {
    let times = solver.results.iter().filter_map(|result| Some(result.usage.as_ref()?.cpu));
    times.clone().min().zip(times.max()).is_some_and(|(least, most)| most / 2 >= least)
}
