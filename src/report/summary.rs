//! The tables at the end of a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::scores;
use super::style::{self, BAD, FAINT, GOOD, ODD, STRONG, paint};
use super::table::Table;
use crate::analysis::{SolverOutcome, SolverSummary};
use crate::model::{Finding, Report, Results, Verdict};
use crate::text::{counted, listed, problem_prefix};
use crate::units::{show_duration, show_limit, show_size};

pub const TITLES: [&str; 8] =
    ["solver", "verdicts", "total", "slowest", "on case", "memory", "expected", "result"];

/// A problem with more solvers is a crowd, of which only some are shown.
pub const CROWD: usize = 30;
const SHOWN_OF_CROWD: usize = 15;
const MOST_FINDINGS: usize = 60;

/// One table for each problem, with a row for each variant.
pub fn tables(results: &Results, in_full: bool) -> String {
    results.by_problem().map(|(problem, rows)| table(problem, &rows, in_full)).collect()
}

fn table(problem: &str, rows: &Results, in_full: bool) -> String {
    let (shown, rest) = if in_full || rows.parts().len() <= CROWD {
        (Vec::from_iter(0..rows.parts().len()), String::new())
    } else {
        notable(rows)
    };
    let standings = || shown.iter().map(|&at| SolverSummary { rows: rows.parts()[at].load() });
    let (mut table, mut cases, mut limit, mut shortfalls) =
        (Table::new(&[2, 3, 5]), 0, None, String::new());
    table.row(TITLES.map(|title| paint(FAINT, title)));
    for standing in standings() {
        (cases, limit) = (standing.rows.len().max(cases), limit.or(standing.first().time_limit));
        table.row(cells(&standing));
        if standing.rows.iter().any(|row| row.unmet.is_some()) {
            shortfalls += &format!(
                "  {}{}.\n",
                paint(BAD.bold(), "FAILED  "),
                standing.shortfall().unwrap_or_default()
            );
        }
    }
    let limit =
        limit.map(|limit| format!(", time limit {}", show_limit(limit))).unwrap_or_default();
    let build =
        if standings().take(1).any(|it| it.first().is_debug) { ", debug builds" } else { "" };
    let facts = paint(FAINT, counted(cases, "case") + &limit + build);
    format!(
        "\n{}  {facts}\n{table}{rest}{}{shortfalls}",
        paint(STRONG, problem),
        scores::group_table(standings())
    )
}

/// The numbers of the solvers that did worst or else are slowest, and a line on the others.
fn notable(rows: &Results) -> (Vec<usize>, String) {
    let weigh = |(standing, at): (SolverSummary, usize)| {
        let failures = standing.rows.iter().filter(|it| it.is_unexpected()).count();
        (standing.outcome(), failures, standing.totals().map(|it| it.cpu), at)
    };
    let mut all: Vec<_> = SolverSummary::all(rows).zip(0..).map(weigh).collect();
    all.sort_by_key(|&(outcome, failures, cpu, _)| {
        (outcome == SolverOutcome::AsExpected, Reverse((failures, cpu)))
    });
    let rest = all.split_off(SHOWN_OF_CROWD);
    let count = |test: fn(SolverOutcome) -> bool| rest.iter().filter(|it| test(it.0)).count();
    let (good, failed) =
        (count(|it| it == SolverOutcome::AsExpected), count(SolverOutcome::is_failure));
    let kinds = [(good, "ok"), (failed, "failed"), (rest.len() - good - failed, "other")];
    let kinds =
        listed(kinds.iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}")));
    let line = format!(
        "  … and {} ({kinds}); `--verbose` shows all, and `--grades FILE` sums each up",
        counted(rest.len(), "more solver")
    );
    let mut shown: Vec<usize> = all.iter().map(|it| it.3).collect();
    shown.sort_unstable();
    (shown, paint(FAINT, line) + "\n")
}

pub fn cells(standing: &SolverSummary) -> Vec<String> {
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
        SolverOutcome::AsExpected => paint(GOOD, "ok"),
        SolverOutcome::Failed => paint(BAD.bold(), "FAILED"),
        SolverOutcome::UnexpectedPass => paint(BAD.bold(), "DID NOT FAIL"),
        SolverOutcome::Known => paint(ODD, "known failure"),
        SolverOutcome::Undecided => paint(ODD, "undecided"),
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
        let problem = paint(FAINT, problem_prefix(&finding.problem));
        format!("{mark}{problem}{}.\n", finding.message)
    };
    let mut shown = Vec::from_iter(findings);
    if shown.len() > MOST_FINDINGS {
        shown.sort_by_key(|it| !it.is_regression);
        shown.truncate(MOST_FINDINGS);
    }
    let more = (shown.len() < findings.len())
        .then(|| format!("… and {} more; `--json FILE` has all.\n", findings.len() - shown.len()));
    findings
        .iter()
        .take(1)
        .map(|_| "\n".into())
        .chain(shown.into_iter().map(line))
        .chain(more)
        .collect()
}

/// What parts one run from the next.
pub fn rule(title: &str) -> String {
    format!("\n{}\n", paint(STRONG, format!("──── {title} ────")))
}

/// The line that ends a command.
pub fn last_words(report: &Report, effort: &str, written: &[String]) -> String {
    let files =
        if written.is_empty() { String::new() } else { format!("; see {}", written.join(", ")) };
    format!("{} {effort}{files}\n", conclusion(report))
}

/// How the solvers did, in a sentence or two.
pub fn conclusion(report: &Report) -> String {
    let outcomes: Vec<SolverOutcome> =
        SolverSummary::all(&report.results).map(|it| it.outcome()).collect();
    let count =
        |wanted: SolverOutcome| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
    let failed = outcomes.iter().filter(|outcome| outcome.is_failure()).count();
    let (good, solvers) = (count(SolverOutcome::AsExpected), counted(outcomes.len(), "solver"));
    let rest =
        [(SolverOutcome::Known, "with known failures"), (SolverOutcome::Undecided, "undecided")];
    let rest = rest
        .into_iter()
        .filter(|it| count(it.0) > 0)
        .map(|(outcome, words)| format!(", {} {words}", count(outcome)));
    let regressions = report.findings.iter().filter(|finding| finding.is_regression).count();
    match (failed, regressions) {
        (0, 0) if !report.incomplete.is_empty() => paint(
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
