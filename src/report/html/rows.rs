//! All the results, as the columns that the page's list and grid are drawn from.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use serde::Serialize;

use super::column::{Column, ColumnBuilder};
use super::detail::{self, Section};
use super::problem::ProblemReport;
use super::scale::rounded;
use super::tone::Tone;
use crate::model::{Change, TestResult, Verdict};
use crate::report::shareable::Shareable;
use crate::units::{show_count, show_duration, show_limit, show_score, show_size};

#[derive(Serialize)]
pub struct Rows {
    count: usize,
    /// The columns that have any text, by their names.
    columns: BTreeMap<&'static str, Column>,
    /// The details of the rows that have one, by their indexes.
    details: BTreeMap<usize, Vec<Section>>,
}

impl Rows {
    /// `has_expectations` says that failures may be expected, so that it matters which ones are.
    pub fn of(problems: &[ProblemReport], has_expectations: bool, shareable: &Shareable) -> Self {
        let mut texts = TEXTS.map(|_| ColumnBuilder::default());
        let mut numbers = NUMBERS.map(|_| ColumnBuilder::default());
        let mut details = BTreeMap::new();
        let mut count = 0;
        for problem in problems {
            let relative_scores = relative_scores(problem);
            for result in problem.rows() {
                let cells = text_cells(result, has_expectations, shareable);
                for (column, text) in texts.iter_mut().zip(cells) {
                    column.push_text(&text);
                }
                let relative = relative_scores.get(&(&*result.solver, &*result.case)).copied();
                for (column, cell) in numbers.iter_mut().zip(number_cells(result, relative)) {
                    column.push_number(cell);
                }
                if let Some(own) = &result.detail {
                    details.insert(count, detail::sections(own, result.usage.is_some(), shareable));
                }
                count += 1;
            }
        }
        let mut columns = BTreeMap::new();
        for (name, column) in TEXTS.into_iter().zip(texts).chain(NUMBERS.into_iter().zip(numbers)) {
            columns.extend(column.finish().map(|column| (name, column)));
        }
        Self { count, columns, details }
    }
}

const TEXTS: [&str; 10] = [
    "problem", "solver", "case", "verdict", "tone", "failure", "change", "message", "group", "exit",
];

/// A cell for each of `TEXTS`.
fn text_cells(
    result: &TestResult,
    has_expectations: bool,
    shareable: &Shareable,
) -> [String; TEXTS.len()] {
    let is_known = result.change == Some(Change::KnownFailure);
    let (failure, tone) = match Tone::of_verdict(result.verdict) {
        tone if result.verdict == Verdict::JudgeError => ("unexpected", tone),
        tone if !result.verdict.is_failure() => ("", tone),
        _ if is_known => ("known", Tone::Warn),
        _ if has_expectations && !result.is_unexpected() => ("expected", Tone::Expected),
        tone => ("unexpected", tone),
    };
    // An unchanged verdict says nothing of the speed, so it gets no word.
    let change = match result.change {
        Some(Change::NewFailure) => "new failure",
        Some(Change::KnownFailure) => "known failure",
        Some(Change::Fixed) => "fixed",
        Some(Change::New) => "new case",
        Some(Change::Same) | None => "",
    };
    [
        result.problem.clone(),
        result.solver.clone(),
        result.case.clone(),
        result.verdict.code().into(),
        tone.code().into(),
        failure.into(),
        change.into(),
        shareable.text(&result.message),
        result.points.as_ref().map(|points| points.group.clone()).unwrap_or_default(),
        result.usage.as_ref().map(|usage| usage.exit.clone()).unwrap_or_default(),
    ]
}

const NUMBERS: [&str; 8] =
    ["cpu", "wall", "limit", "memory", "input", "instructions", "score", "relative"];

/// A cell for each of `NUMBERS`.
fn number_cells(
    result: &TestResult,
    relative: Option<f64>,
) -> [Option<(f64, String)>; NUMBERS.len()] {
    let time = |time: Duration| (time.as_micros() as f64, show_duration(time));
    let size = |bytes: u64| (bytes as f64, show_size(bytes));
    let usage = result.usage.as_ref();
    [
        usage.map(|usage| time(usage.cpu)),
        usage.map(|usage| time(usage.wall)),
        result.time_limit.map(|limit| (limit.as_micros() as f64, show_limit(limit))),
        usage.map(|usage| size(usage.memory)),
        result.input_bytes.map(size),
        usage
            .and_then(|usage| usage.instructions)
            .map(|count| (count as f64, show_count(count as f64))),
        result.score.map(|score| (rounded(score), show_score(score))),
        relative.map(|fraction| (rounded(fraction), format!("{:.1}%", fraction * 100.0))),
    ]
}

/// Each score as a fraction of the best on its case, or else of the case's maximum, by solver and case.
fn relative_scores<'a>(problem: &'a ProblemReport) -> HashMap<(&'a str, &'a str), f64> {
    let mut fractions = HashMap::new();
    if let Some(ranking) = problem.score_ranking() {
        let cases = problem.scored_cases();
        for entry in &ranking.order {
            for (&case, fraction) in cases.iter().zip(&entry.fractions) {
                fractions.extend(fraction.map(|fraction| ((entry.solver, case), fraction)));
            }
        }
        return fractions;
    }
    for result in problem.rows() {
        let most = result.points.as_ref().and_then(|points| points.score_max);
        if let (Some(score), Some(most)) = (result.score, most)
            && most > 0.0
        {
            fractions.insert((&*result.solver, &*result.case), score / most);
        }
    }
    fractions
}
