//! What a problem's setter is shown: which cases catch which wrong solver, and which limits would do.

use super::style::{BAD, FAINT, ODD, paint};
use super::table::Table;
use crate::analysis::catches::{Catches, WrongSolver};
use crate::analysis::limit_range::{LimitRange, SlowestRun};
use crate::model::Results;
use crate::text::{counted, listed};
use crate::units::show_duration;

pub const STOPPED_EARLY: &str =
    "Solvers stopped at their first failure; `--all-cases` finds every catch.";

/// It is empty for a problem without wrong or slow solvers.
pub fn describe(results: &Results, in_full: bool) -> String {
    let mut text = String::new();
    if let Some(catches) = Catches::of(results) {
        text += &table(&catches, in_full);
        for sentence in [small_set(&catches, in_full), unfinished(&catches)].into_iter().flatten() {
            text += &format!("  {sentence}\n");
        }
    }
    if let Some(range) = LimitRange::of(results) {
        text += &limits_with_runs(&range);
    }
    if text.is_empty() { text } else { format!("\n{text}") }
}

/// The line on time limits, but only if the run's own limit does not separate the solvers.
pub fn missing_limit(results: &Results) -> String {
    match LimitRange::of(results) {
        Some(range) if !range.has_the_limit => limits_with_runs(&range),
        _ => String::new(),
    }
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

fn unfinished(catches: &Catches) -> Option<String> {
    catches.has_stopped_early.then(|| paint(FAINT, STOPPED_EARLY))
}

/// The sentence on the time limits that separate the right solvers from the slow ones.
pub fn limits(range: &LimitRange) -> String {
    let (low, high) = (time(&range.right), time(&range.slow));
    if range.exists() {
        format!("Time limits from {low} to {high} separate the right solvers from the slow ones.")
    } else if range.slow.is_lower_bound {
        "A run with a higher `-t` shows whether a time limit separates the right solvers from the slow ones.".into()
    } else {
        "No time limit separates the right solvers from the slow ones.".into()
    }
}

/// That sentence, and the two runs that it follows from.
pub fn limits_with_runs(range: &LimitRange) -> String {
    let mut text = format!("  {}\n", limits(range));
    for (label, run) in
        [("slowest right solver", &range.right), ("fastest slow solver", &range.slow)]
    {
        let line = format!("{label}: {}, {} on case {}", run.solver, time(run), run.case);
        text += &format!("    {}\n", paint(FAINT, line));
    }
    text
}

fn time(run: &SlowestRun) -> String {
    let at_least = if run.is_lower_bound { "at least " } else { "" };
    format!("{at_least}{}", show_duration(run.cpu))
}
