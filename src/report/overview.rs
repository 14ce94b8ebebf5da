//! The table of a run with several problems, which has one line for each.

use std::collections::BTreeMap;

use super::outcome::{self, Regressed, ShownOutcome};
use super::style::{paint, verdict_counts};
use super::table::Table;
use crate::analysis::SolverSummary;
use crate::model::{Report, Results};
use crate::units::{show_duration, show_limit, show_score};

pub fn table(report: &Report, regressed: &Regressed) -> String {
    let mut rows = Vec::new();
    for (name, results) in report.results.by_problem() {
        rows.push(Row::new(report.title_of(name), &results, regressed));
    }
    let score = if rows.iter().any(|row| !row.score.is_empty()) { "score" } else { "" };
    let mut table = Table::new(&[3, 4, 5, 6]).with_optional(&[3, 6, 5]);
    table.titles(["result", "problem", "solvers", "cases", score, "slowest", "limit"]);
    for Row { worst, title, solvers, cases, score, slowest, limit } in rows {
        table.row([
            outcome::painted(worst),
            title,
            solvers,
            cases.to_string(),
            score,
            slowest,
            limit,
        ]);
    }
    format!("\n{table}")
}

struct Row {
    worst: ShownOutcome,
    title: String,
    /// The only solver with its verdicts, or how many had each outcome.
    solvers: String,
    cases: usize,
    /// The score of the only solver.
    score: String,
    /// The longest run of the solvers that did not fail by design, and the limit that it had.
    slowest: String,
    limit: String,
}

impl Row {
    fn new(title: &str, results: &Results, regressed: &Regressed) -> Self {
        let mut outcomes: BTreeMap<ShownOutcome, usize> = BTreeMap::new();
        let mut cases = 0;
        let mut slowest = None;
        let mut only = None;
        for summary in SolverSummary::all(results) {
            *outcomes.entry(regressed.outcome(&summary)).or_default() += 1;
            cases = cases.max(summary.results.len());
            if let Some(totals) = summary.totals() {
                let (result, usage) = totals.slowest;
                let must_pass = !summary.expected().allows_failure();
                slowest = slowest.max(Some((must_pass, usage.cpu, result.time_limit)));
            }
            only = (results.parts().len() == 1).then_some(summary);
        }
        let solvers = match &only {
            Some(only) => format!("{}: {}", only.first().solver, verdict_counts(&only.counts())),
            None => outcome_counts(&outcomes),
        };
        Self {
            worst: outcomes.into_keys().next().unwrap_or(ShownOutcome::AsExpected),
            title: title.into(),
            solvers,
            cases,
            score: only.as_ref().and_then(score).unwrap_or_default(),
            slowest: slowest.map(|(_, cpu, _)| show_duration(cpu)).unwrap_or_default(),
            limit: slowest.and_then(|(.., limit)| limit).map(show_limit).unwrap_or_default(),
        }
    }
}

/// Such as `1 failed, 5 ok`.
fn outcome_counts(outcomes: &BTreeMap<ShownOutcome, usize>) -> String {
    let mut counts = Vec::new();
    for (outcome, count) in outcomes {
        counts.push(paint(outcome.style(), format!("{count} {}", outcome.word().to_lowercase())));
    }
    counts.join(", ")
}

fn score(summary: &SolverSummary) -> Option<String> {
    let points = summary.first().points.as_ref()?;
    let score = points.total_score.map_or("?".into(), show_score);
    Some(match points.total_max {
        Some(most) => format!("{score} of {}", show_score(most)),
        None => score,
    })
}
