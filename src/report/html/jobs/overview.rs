//! A run of many problems: which of them need a look?

use std::cmp::Reverse;

use super::scores;
use crate::analysis::SolverSummary;
use crate::model::TestResult;
use crate::report::html::block::{Block, Role, Table};
use crate::report::html::cell::Cell;
use crate::report::html::link::Link;
use crate::report::html::problem::ProblemReport;
use crate::report::html::solvers;
use crate::report::html::tone::Tone;
use crate::units::show_duration;

/// A row for each problem, the worst first.
pub fn table(problems: &[ProblemReport]) -> Option<Block> {
    let mut table = Table::new(
        "Problems, worst first",
        [
            ("problem", Role::Name),
            ("result", Role::Result),
            ("solvers ok", Role::Number),
            ("verdicts", Role::Text),
            ("what is wrong", Role::Text),
            ("best score", Role::Text),
            ("slowest pass", Role::Number),
            ("against the limit", Role::Bar),
        ],
    );
    let mut rows = Vec::new();
    for problem in problems {
        let ranked = solvers::worst_first(problem);
        let good = ranked.iter().filter(|(_, result)| result.tone == Tone::Good).count();
        let (worst, result) = &ranked[0];
        let slowest = slowest_pass(problem);
        let usage = slowest.and_then(|result| result.usage.as_ref());
        let cells = [
            Cell::link(problem.title, Link::to_problem(problem.name)),
            Cell::Badges { badges: vec![result.clone()] },
            Cell::Text(format!("{good} of {}", ranked.len())),
            solvers::verdicts(problem.rows()),
            if good < ranked.len() { what_is_wrong(problem, worst) } else { Cell::EMPTY },
            Cell::optional(scores::best_in_brief(problem)),
            Cell::optional(usage.map(|usage| show_duration(usage.cpu))),
            slowest.map_or(Cell::EMPTY, solvers::limit_bar),
        ];
        rows.push(((result.tone, Reverse(ranked.len() - good)), cells));
    }
    rows.sort_by_key(|&(order, _)| order);
    for (_, cells) in rows {
        table.row(cells);
    }
    table.finish("")
}

/// Of the test runs that finished and had to, the one nearest to its time limit.
fn slowest_pass<'a>(problem: &'a ProblemReport) -> Option<&'a TestResult> {
    let right = problem.solvers.iter().filter(|solver| !solver.expected().allows_failure());
    let results = right.flat_map(|solver| solver.results.iter());
    let timed = results.filter(|result| result.has_finished());
    let timed = timed.filter_map(|result| Some((result, solvers::used_fraction(result)?)));
    timed.max_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(result, _)| result)
}

fn what_is_wrong(problem: &ProblemReport, worst: &SolverSummary) -> Cell {
    let is_unsettled = |result: &&TestResult| !result.is_settled();
    let is_failure = |result: &&TestResult| result.expected.is_violated_by(result.verdict);
    let result = solvers::first_failure(problem)
        .or_else(|| worst.results.iter().find(is_unsettled))
        .or_else(|| worst.results.iter().find(is_failure));
    match result {
        Some(result @ TestResult { solver, verdict, case, .. }) => {
            Cell::link(&format!("{solver}: {verdict} on case {case}"), Link::to_row(result))
        }
        None => {
            let solver = &worst.first().solver;
            let own = problem.findings.iter().filter(|finding| finding.solver == *solver);
            let finding = own.min_by_key(|finding| !finding.is_regression);
            Cell::optional(worst.shortfall().or(finding.map(|finding| finding.message.clone())))
        }
    }
}
