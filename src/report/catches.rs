//! The table of the cases that catch each wrong solver.

use super::style::{BAD, FAINT, ODD, paint};
use super::table::Table;
use crate::analysis::catches::{Catches, WrongSolver};
use crate::model::Results;
use crate::text::{counted, listed};

pub const STOPPED_EARLY: &str =
    "Solvers stopped at their first failure; `--all-cases` finds every catch.";

/// It is empty for a problem without wrong solvers.
pub fn describe(results: &Results, in_full: bool) -> String {
    let Some(catches) = Catches::of(results) else { return String::new() };
    let mut text = table(&catches, in_full);
    if let Some(sentence) = small_set(&catches, in_full) {
        text += &format!("  {sentence}\n");
    }
    if catches.has_stopped_early {
        text += &format!("  {}\n", paint(FAINT, STOPPED_EARLY));
    }
    text
}

fn table(catches: &Catches, in_full: bool) -> String {
    let mut table = Table::new(&[]);
    table.titles(["wrong solver", "caught by"]);
    for solver in &catches.wrong_solvers {
        table.row([solver.name.clone(), caught_by(catches, solver, in_full)]);
    }
    table.to_string()
}

fn caught_by(catches: &Catches, solver: &WrongSolver, in_full: bool) -> String {
    let cases = names(catches, solver.caught_by.iter().map(|&(case, _)| case), in_full);
    match (solver.caught_by.len(), solver.ran_all_cases) {
        _ if solver.only_case().is_some() => paint(ODD, format!("only case {cases}")),
        (0, true) => paint(BAD, "no case"),
        (0, false) => "no case that it ran".into(),
        (count, true) => format!("{}: {cases}", counted(count, "case")),
        (1, false) => format!("case {cases}"),
        (_, false) => format!("cases {cases}"),
    }
}

fn names(catches: &Catches, cases: impl Iterator<Item = usize>, in_full: bool) -> String {
    let names = Vec::from_iter(cases.map(|case| catches.cases[case].as_str()));
    if in_full { names.join(", ") } else { listed(names) }
}

/// With one wrong solver, any of its cases would do, so nothing is said.
pub fn small_set(catches: &Catches, in_full: bool) -> Option<String> {
    let caught = catches.wrong_solvers.iter().filter(|solver| !solver.caught_by.is_empty());
    if caught.count() < 2 {
        return None;
    }
    let (kept, all) = (catches.small_set.len(), catches.cases.len());
    if kept == all {
        return Some("Every case is needed to keep every catch.".into());
    }
    let keep = if kept == 1 { "keeps" } else { "keep" };
    let cases = names(catches, catches.small_set.iter().copied(), in_full);
    Some(format!("{kept} of the {} {keep} every catch: {cases}.", counted(all, "case")))
}
