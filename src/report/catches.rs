//! What a problem's setter is shown: which cases catch which wrong solver, and which limits would do.

use super::style::{BAD, FAINT, ODD, paint};
use super::table::Table;
use crate::analysis::catches::{Catches, WrongSolver};
use crate::analysis::limit_range::{LimitRange, SlowestRun};
use crate::model::Results;
use crate::text::{counted, listed};
use crate::units::show_duration;

/// The most wrong solvers that are listed, unless all are asked for.
const MOST_SOLVERS: usize = 30;

pub const STOPPED_EARLY: &str =
    "Solvers stop at their first failure; `--all-cases` finds every catch.";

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
        text += &format!("  {}\n", limits(&range));
    }
    if text.is_empty() { text } else { format!("\n{text}") }
}

/// The line on time limits, but only if none is known to separate the solvers or the limit is not one.
pub fn missing_limit(results: &Results) -> String {
    match LimitRange::of(results) {
        Some(range) if !range.has_the_limit => format!("  {}\n", limits(&range)),
        _ => String::new(),
    }
}

fn table(catches: &Catches, in_full: bool) -> String {
    let mut solvers = Vec::from_iter(&catches.wrong_solvers);
    let mut footer = String::new();
    if solvers.len() > MOST_SOLVERS && !in_full {
        solvers.sort_by_key(|solver| solver.caught_by.len());
        let more = solvers.split_off(MOST_SOLVERS).len();
        footer =
            format!("  {}\n", paint(FAINT, format!("… and {more} more; `--verbose` shows all")));
    }
    let mut table = Table::new(&[]);
    table.titles(["wrong solver", "caught by"]);
    for solver in solvers {
        table.row([solver.name.clone(), caught_by(catches, solver, in_full)]);
    }
    format!("{table}{footer}")
}

fn caught_by(catches: &Catches, solver: &WrongSolver, in_full: bool) -> String {
    let cases = names(catches, solver.caught_by.iter().map(|&(case, _)| case), in_full);
    match (solver.caught_by.len(), solver.ran_all_cases) {
        _ if solver.only_case().is_some() => paint(ODD, format!("only {cases}")),
        (0, true) => paint(BAD, "no case"),
        (0, false) => "no case that it ran".into(),
        (count, true) => format!("{}: {cases}", counted(count, "case")),
        (_, false) => format!("at least {cases}"),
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
    let keep = if kept == 1 { "keeps" } else { "keep" };
    let cases = names(catches, catches.small_set.iter().copied(), in_full);
    Some(format!("{kept} of the {} {keep} every catch: {cases}.", counted(all, "case")))
}

fn unfinished(catches: &Catches) -> Option<String> {
    catches.has_stopped_early.then(|| paint(FAINT, STOPPED_EARLY))
}

/// The sentence on the time limits that separate the right solvers from the slow ones.
pub fn limits(range: &LimitRange) -> String {
    let end = |run: &SlowestRun| {
        let at_least = if run.is_lower_bound { "at least " } else { "" };
        format!("{at_least}{} ({} on {})", show_duration(run.cpu), run.solver, run.case)
    };
    let (right, slow) = (end(&range.right), end(&range.slow));
    if range.exists() {
        format!("Time limits from {right} to {slow} separate the right solvers from the slow ones.")
    } else if range.slow.is_lower_bound {
        format!(
            "A right solver takes {right}, and a slow one {slow}. A higher `-t` shows whether a time limit separates them."
        )
    } else {
        format!(
            "No time limit separates a right solver that takes {right} from a slow one that takes {slow}."
        )
    }
}
