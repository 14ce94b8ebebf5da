//! The tables at the end of a run.

use std::collections::BTreeMap;

use super::scores;
use super::style::{self, BAD, FAINT, GOOD, ODD, STRONG, paint};
use super::table::Table;
use crate::analysis::{Outcome, Standing};
use crate::model::{Finding, Record, Report, Verdict};
use crate::text::{about, counted};
use crate::units::{show_duration, show_limit, show_size};

pub const TITLES: [&str; 8] =
    ["solver", "verdicts", "total", "slowest", "on case", "memory", "expected", "result"];

/// One table for each problem, with a row for each variant.
pub fn tables(records: &[Record]) -> String {
    let mut text = String::new();
    for rows in records.chunk_by(|a, b| a.problem == b.problem) {
        let mut table = Table::new(&[2, 3, 5]);
        table.row(TITLES.map(|title| paint(FAINT, title)));
        let mut cases = 0;
        for standing in Standing::all(rows) {
            cases = standing.rows.len().max(cases);
            table.row(cells(&standing));
        }
        let limit = rows[0].time_limit.map(|limit| format!(", time limit {}", show_limit(limit)));
        let facts = counted(cases, "case") + &limit.unwrap_or_default();
        text += &format!("\n{}  {}\n{table}", paint(STRONG, &rows[0].problem), paint(FAINT, facts));
        text += &scores::group_table(rows);
        for standing in
            Standing::all(rows).filter(|it| it.rows.iter().any(|row| row.unmet.is_some()))
        {
            text += &format!(
                "  {}{}.\n",
                paint(BAD.bold(), "FAILED  "),
                standing.shortfall().unwrap_or_default()
            );
        }
    }
    text
}

pub fn cells(standing: &Standing) -> Vec<String> {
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
        Outcome::Known => paint(ODD, "known failure"),
        Outcome::Open => paint(ODD, "undecided"),
    };
    let first = standing.first();
    let start = [first.solver.clone(), verdict_counts(&standing.counts())];
    start.into_iter().chain(figures).chain([standing.expected().in_brief(), result]).collect()
}

/// `11 AC, 2 WA`.
pub fn verdict_counts(counts: &BTreeMap<Verdict, usize>) -> String {
    let painted = counts
        .iter()
        .map(|(&verdict, count)| paint(style::of_verdict(verdict), format!("{count} {verdict}")));
    painted.collect::<Vec<_>>().join(", ")
}

/// One sentence to a line, under the name of its problem where there are several.
pub fn findings(findings: &[Finding]) -> String {
    let line = |finding: &Finding| {
        let mark =
            if finding.is_regression { paint(BAD.bold(), "FAILED  ") } else { String::new() };
        let problem = paint(FAINT, about(&finding.problem));
        format!("{mark}{problem}{}.\n", finding.message)
    };
    findings.iter().take(1).map(|_| "\n".into()).chain(findings.iter().map(line)).collect()
}

/// The line that ends a command.
pub fn last_words(report: &Report, effort: &str, written: &[String]) -> String {
    let files =
        if written.is_empty() { String::new() } else { format!("; see {}", written.join(", ")) };
    format!("{} {effort}{files}\n", conclusion(report))
}

/// How the solvers did, in a sentence or two.
pub fn conclusion(report: &Report) -> String {
    let outcomes: Vec<Outcome> = Standing::all(&report.records).map(|it| it.outcome()).collect();
    let count = |wanted: Outcome| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
    let failed = outcomes.iter().filter(|outcome| outcome.is_failure()).count();
    let (good, solvers) = (count(Outcome::AsExpected), counted(outcomes.len(), "solver"));
    let rest = [(Outcome::Known, "with known failures"), (Outcome::Open, "undecided")];
    let rest = rest
        .into_iter()
        .filter(|it| count(it.0) > 0)
        .map(|(outcome, words)| format!(", {} {words}", count(outcome)));
    let regressions = report.findings.iter().filter(|finding| finding.is_regression).count();
    match (failed, regressions) {
        (0, 0) if !report.undone.is_empty() => paint(
            ODD.bold(),
            format!("{good} of {solvers} did as expected, but the job is not done in full."),
        ),
        (0, 0) => paint(
            if good == outcomes.len() { GOOD } else { ODD }.bold(),
            format!("{good} of {solvers} did as expected{}.", String::from_iter(rest)),
        ),
        (0, _) => {
            paint(BAD.bold(), format!("{} above did not pass.", counted(regressions, "check")))
        }
        _ => paint(BAD.bold(), format!("{failed} of {solvers} did not do as expected.")),
    }
}
