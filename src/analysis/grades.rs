//! What each solver has earned on each problem.

use std::collections::HashMap;

use super::SolverSummary;
use crate::model::RunId;
use crate::model::{Coverage, Results, TestResult, Verdict};
use crate::text::natural;

#[derive(Clone, Copy, PartialEq)]
pub enum Grade {
    /// There is no solver of that name for the problem.
    Absent,
    /// Some row that it rests on has no verdict, or is not in the report.
    Open,
    Points(f64),
}

pub struct Grades {
    pub problems: Vec<String>,
    /// Sorted, each with a grade for each problem.
    pub solvers: Vec<(String, Vec<Grade>)>,
    /// Whether whole problems may be missing.
    is_incomplete: bool,
}

impl Grades {
    pub fn of(results: &Results) -> Self {
        let problems: Vec<String> = results.by_problem().map(|it| it.0.into()).collect();
        let mut by_solver: HashMap<String, Vec<Grade>> = HashMap::new();
        // With rows missing, nobody can be said to be absent, or to have passed some share.
        let jobs = jobs_in(results);
        let is_short = jobs.iter().any(|(job, rows)| *rows < job.rows);
        let unknown = if is_short { Grade::Open } else { Grade::Absent };
        for (at, (_, rows)) in results.by_problem().enumerate() {
            for standing in SolverSummary::all(&rows) {
                let grades = by_solver.entry(standing.first().solver.clone());
                grades.or_insert_with(|| vec![unknown; problems.len()])[at] =
                    Grade::of(&standing.rows, is_short);
            }
        }
        let mut solvers = Vec::from_iter(by_solver);
        solvers.sort_by(|a, b| natural(&a.0, &b.0));
        Self {
            problems,
            solvers,
            is_incomplete: is_short || jobs.iter().any(|(job, _)| job.is_incomplete),
        }
    }

    pub fn total(&self, grades: &[Grade]) -> Grade {
        let points = |grade: &Grade| if let Grade::Points(points) = grade { *points } else { 0.0 };
        if self.is_incomplete || grades.contains(&Grade::Open) {
            Grade::Open
        } else {
            Grade::Points(grades.iter().map(points).sum())
        }
    }
}

/// Each with the number of its rows that are here.
fn jobs_in(results: &Results) -> Vec<(RunId, usize)> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for standing in SolverSummary::all(results) {
        for run in standing.rows.chunk_by(|a, b| a.origin == b.origin) {
            run[0]
                .origin
                .iter()
                .for_each(|it| *counts.entry(it.job.clone()).or_default() += run.len());
        }
    }
    counts.into_iter().filter_map(|(job, rows)| Some((RunId::parse(&job)?, rows))).collect()
}

impl Grade {
    /// The problem's own score where it has one, or else the percentage of cases that passed.
    fn of(rows: &[TestResult], may_lack_some: bool) -> Self {
        if let Some(points) = rows.iter().find_map(|row| row.points.as_deref()) {
            return points.total_score.map_or(Self::Open, Self::Points);
        }
        if may_lack_some
            || rows.iter().any(|row| !row.verdict.is_decided() || row.coverage != Coverage::All)
        {
            return Self::Open;
        }
        let passed = rows.iter().filter(|row| row.verdict == Verdict::Accepted).count();
        // Rounded down, so that only a solver that passes every case gets 100.
        Self::Points((passed * 10_000 / rows.len()) as f64 / 100.0)
    }
}
