//! Each solver's score on each problem, for `--grades`.

use std::collections::HashMap;

use super::SolverSummary;
use crate::model::{Coverage, Results, RunId, TestResult, Verdict};
use crate::text::natural;

#[derive(Clone, Copy, PartialEq)]
pub enum Grade {
    /// The problem has no solver of that name.
    Absent,
    /// A result that it depends on has no verdict, or is not in the report.
    Unknown,
    Points(f64),
}

pub struct Grades {
    pub problems: Vec<String>,
    /// The solvers' names, sorted, each with a grade for each problem.
    pub solvers: Vec<(String, Vec<Grade>)>,
    /// Whether whole problems may be missing.
    is_incomplete: bool,
}

impl Grades {
    pub fn of(results: &Results) -> Self {
        let problems: Vec<String> = results.by_problem().map(|(name, _)| name.into()).collect();
        let runs = count_by_run(results);
        let lacks_results = runs.iter().any(|(run, count)| *count < run.rows);
        // If results are missing, a solver that seems absent may be among them.
        let default = if lacks_results { Grade::Unknown } else { Grade::Absent };
        let mut by_solver: HashMap<String, Vec<Grade>> = HashMap::new();
        for (index, (_, results)) in results.by_problem().enumerate() {
            for summary in SolverSummary::all(&results) {
                let entry = by_solver.entry(summary.first().solver.clone());
                let grades = entry.or_insert_with(|| vec![default; problems.len()]);
                grades[index] = grade(&summary.results, lacks_results);
            }
        }
        let mut solvers = Vec::from_iter(by_solver);
        solvers.sort_by(|(a, _), (b, _)| natural(a, b));
        let is_incomplete = lacks_results || runs.iter().any(|(run, _)| run.is_incomplete);
        Self { problems, solvers, is_incomplete }
    }

    pub fn total(&self, grades: &[Grade]) -> Grade {
        if self.is_incomplete { Grade::Unknown } else { Grade::sum(grades) }
    }
}

impl Grade {
    pub fn sum(grades: &[Self]) -> Self {
        if grades.contains(&Self::Unknown) {
            return Self::Unknown;
        }
        let points = |grade: &Self| if let Self::Points(points) = grade { *points } else { 0.0 };
        Self::Points(grades.iter().map(points).sum())
    }
}

/// The runs that the results came from, each with its number of results.
fn count_by_run(results: &Results) -> Vec<(RunId, usize)> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for summary in SolverSummary::all(results) {
        for chunk in summary.results.chunk_by(|a, b| a.origin == b.origin) {
            if let Some(origin) = &chunk[0].origin {
                *counts.entry(origin.job.clone()).or_default() += chunk.len();
            }
        }
    }
    counts.into_iter().filter_map(|(id, count)| Some((RunId::parse(&id)?, count))).collect()
}

/// A solver's score, unless that is a percentage of only some of the problem's cases.
fn grade(results: &[TestResult], may_lack_some: bool) -> Grade {
    let has_all = !may_lack_some && results.iter().all(|result| result.coverage == Coverage::All);
    let has_points = results.iter().any(|result| result.points.is_some());
    if has_all || has_points { score(results) } else { Grade::Unknown }
}

/// A solver's total in a problem with scores, or else the percentage of these cases that it passed.
pub fn score(results: &[TestResult]) -> Grade {
    if let Some(points) = results.iter().find_map(|result| result.points.as_deref()) {
        return points.total_score.map_or(Grade::Unknown, Grade::Points);
    }
    if !results.iter().all(|result| result.verdict.is_decided()) {
        return Grade::Unknown;
    }
    let passed = results.iter().filter(|result| result.verdict == Verdict::Accepted).count();
    // Rounded down, so that only a solver that passes every case gets 100.
    Grade::Points((passed * 10_000 / results.len()) as f64 / 100.0)
}
