//! The tables at the end of a run.

use std::collections::BTreeMap;

use super::style::{self, BAD, FAINT, GOOD, ODD, STRONG, paint};
use super::table::Table;
use crate::analysis::{Outcome, Standing};
use crate::model::{Record, Verdict};
use crate::text::counted;
use crate::units::{show_duration, show_limit, show_size};

/// One table for each problem, with a row for each variant.
pub fn tables(records: &[Record]) -> String {
    let mut text = String::new();
    for rows in records.chunk_by(|a, b| a.problem == b.problem) {
        let mut table = Table::new(&[2, 3, 5]);
        let titles =
            ["solver", "verdicts", "total", "slowest", "on case", "memory", "expected", "result"];
        table.row(titles.map(|title| paint(FAINT, title)));
        let mut cases = 0;
        for standing in Standing::all(rows) {
            cases = standing.rows.len().max(cases);
            table.row(cells(&standing));
        }
        let facts =
            format!("{}, time limit {}", counted(cases, "case"), show_limit(rows[0].time_limit));
        text += &format!("\n{}  {}\n{table}", paint(STRONG, &rows[0].problem), paint(FAINT, facts));
    }
    text
}

fn cells(standing: &Standing) -> Vec<String> {
    let figures = standing.totals().map_or_else(Default::default, |totals| {
        let (row, usage) = totals.slowest;
        [
            show_duration(totals.cpu),
            show_duration(usage.cpu),
            row.case.clone(),
            show_size(totals.peak_memory),
        ]
    });
    let result = match standing.outcome() {
        Outcome::AsExpected => paint(GOOD, "ok"),
        Outcome::Failed => paint(BAD.bold(), "FAILED"),
        Outcome::Passed => paint(BAD.bold(), "DID NOT FAIL"),
        Outcome::Open => paint(ODD, "undecided"),
    };
    let first = standing.first();
    let start = [first.solver.clone(), verdict_counts(&standing.counts())];
    start.into_iter().chain(figures).chain([first.expected.to_string(), result]).collect()
}

/// `11 AC, 2 WA`.
pub fn verdict_counts(counts: &BTreeMap<Verdict, usize>) -> String {
    let painted = counts
        .iter()
        .map(|(&verdict, count)| paint(style::of_verdict(verdict), format!("{count} {verdict}")));
    painted.collect::<Vec<_>>().join(", ")
}

/// How the solvers did, in one sentence.
pub fn conclusion(records: &[Record]) -> String {
    let outcomes: Vec<Outcome> =
        Standing::all(records).map(|standing| standing.outcome()).collect();
    let count =
        |wanted: &[Outcome]| outcomes.iter().filter(|outcome| wanted.contains(outcome)).count();
    let (good, bad) = (count(&[Outcome::AsExpected]), count(&[Outcome::Failed, Outcome::Passed]));
    let solvers = counted(outcomes.len(), "solver");
    match bad {
        0 if good == outcomes.len() => {
            paint(GOOD.bold(), format!("{good} of {solvers} did as expected."))
        }
        0 => paint(
            ODD.bold(),
            format!(
                "{good} of {solvers} did as expected, and {} undecided.",
                outcomes.len() - good
            ),
        ),
        _ => paint(BAD.bold(), format!("{bad} of {solvers} did not do as expected.")),
    }
}
