//! What each solver has earned on each problem.

use std::collections::HashMap;

use super::Standing;
use crate::model::{Coverage, Record, Rows, Verdict};
use crate::text::natural;

#[derive(Clone, Copy, PartialEq)]
pub enum Grade {
    /// There is no solver of that name for the problem.
    Absent,
    /// Some row that it rests on has no verdict, or is in another shard.
    Open,
    Points(f64),
}

pub struct Grades {
    pub problems: Vec<String>,
    /// Sorted, each with a grade for each problem.
    pub solvers: Vec<(String, Vec<Grade>)>,
}

impl Grades {
    pub fn of(records: &Rows) -> Self {
        let problems: Vec<String> = records.by_problem().map(|it| it.0.into()).collect();
        let mut by_solver: HashMap<String, Vec<Grade>> = HashMap::new();
        for (at, (_, rows)) in records.by_problem().enumerate() {
            for standing in Standing::all(&rows) {
                let grades = by_solver.entry(standing.first().solver.clone());
                grades.or_insert_with(|| vec![Grade::Absent; problems.len()])[at] =
                    Grade::of(&standing.rows);
            }
        }
        let mut solvers = Vec::from_iter(by_solver);
        solvers.sort_by(|a, b| natural(&a.0, &b.0));
        Self { problems, solvers }
    }
}

impl Grade {
    /// The problem's own score where it has one, or else the percentage of cases that passed.
    fn of(rows: &[Record]) -> Self {
        if let Some(points) = rows.iter().find_map(|row| row.points.as_deref()) {
            return points.total_score.map_or(Self::Open, Self::Points);
        }
        if rows.iter().any(|row| !row.verdict.is_decided() || row.coverage == Coverage::Shard) {
            return Self::Open;
        }
        let passed = rows.iter().filter(|row| row.verdict == Verdict::Accepted).count();
        // Rounded down, so that only a solver that passes every case gets 100.
        Self::Points((passed * 10_000 / rows.len()) as f64 / 100.0)
    }

    pub fn total(grades: &[Self]) -> Self {
        let points = |grade: &Self| if let Self::Points(points) = grade { *points } else { 0.0 };
        if grades.contains(&Self::Open) {
            Self::Open
        } else {
            Self::Points(grades.iter().map(points).sum())
        }
    }
}
