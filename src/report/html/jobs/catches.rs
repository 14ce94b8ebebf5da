//! A setter's problem: which cases catch which wrong solver?

use std::cmp::Reverse;

use crate::analysis::catches::{Catches, WrongSolver};
use crate::analysis::limit_range::LimitRange;
use crate::report::catches as terminal;
use crate::report::html::block::{Block, Note, Role, Table};
use crate::report::html::cell::Cell;
use crate::report::html::link::Link;
use crate::report::html::problem::ProblemReport;
use crate::report::html::tone::Tone;
use crate::report::limit_range;
use crate::text::counted;

/// The most names in one cell. The grid has them all.
const MOST_NAMES: usize = 8;

/// A row for each wrong solver, those that the fewest cases catch first.
pub fn by_solver(problem: &ProblemReport, catches: &Catches) -> Option<Block> {
    let mut table = Table::new(
        "Which cases catch which wrong solver",
        [
            ("wrong solver", Role::Name),
            ("caught by", Role::Result),
            ("expected", Role::Text),
            ("cases", Role::Text),
        ],
    );
    let mut wrong_solvers = Vec::from_iter(&catches.wrong_solvers);
    wrong_solvers.sort_by_key(|solver| (!solver.ran_all_cases, solver.caught_by.len()));
    for solver in &wrong_solvers {
        let link = Link::to_solver(problem.name, &solver.name);
        let names = solver.caught_by.iter().map(|&(case, _)| &catches.cases[case]);
        let cases = names.map(|case| Cell::link(case, link.clone().with("case", case))).collect();
        let expected = problem.solver(&solver.name).map(|summary| summary.expected().in_brief());
        let name = Cell::link(&solver.name, link);
        table.row([name, caught_by(solver), Cell::optional(expected), first_few(cases)]);
    }
    table.finish(if catches.has_stopped_early { terminal::STOPPED_EARLY } else { "" })
}

fn caught_by(solver: &WrongSolver) -> Cell {
    match solver.caught_by.len() {
        0 if solver.ran_all_cases => Cell::badge("no case", Tone::Bad),
        0 => Cell::badge("no case that it ran", Tone::Warn),
        _ if solver.only_case().is_some() => Cell::badge("only 1 case", Tone::Warn),
        count if solver.ran_all_cases => Cell::badge(counted(count, "case"), Tone::Plain),
        count => Cell::badge(format!("at least {}", counted(count, "case")), Tone::Plain),
    }
}

/// A row for each case of a small set that keeps every catch.
pub fn small_set(problem: &ProblemReport, catches: &Catches) -> Option<Block> {
    let sentence = terminal::small_set(catches, false)?;
    let mut rows = Vec::new();
    for &index in &catches.small_set {
        let case = &catches.cases[index];
        let mut caught = Vec::new();
        for solver in &catches.wrong_solvers {
            if solver.caught_by.iter().any(|&(own, _)| own == index) {
                let link = Link::to_solver(problem.name, &solver.name).with("case", case);
                caught.push(Cell::link(&solver.name, link));
            }
        }
        rows.push((case, caught));
    }
    rows.sort_by_key(|(_, caught)| Reverse(caught.len()));
    let mut table = Table::new(
        "A small set of cases that keeps every catch",
        [("case", Role::Name), ("catches", Role::Text)],
    );
    for (case, caught) in rows {
        let link = Link::to_problem(problem.name).with("case", case);
        table.row([Cell::link(case, link), first_few(caught)]);
    }
    table.finish(sentence)
}

/// The time limits that separate the right solvers from the slow ones.
pub fn time_limits(problem: &ProblemReport) -> Option<Note> {
    let text = limit_range::lines(&LimitRange::of(&problem.results)?).join("\n");
    Some(Note { badge: None, subject: None, text })
}

fn first_few(mut cells: Vec<Cell>) -> Cell {
    if cells.len() > MOST_NAMES {
        let others = cells.len() - MOST_NAMES;
        cells.truncate(MOST_NAMES);
        cells.push(Cell::Text(format!("and {others} more")));
    }
    Cell::List { cells }
}
