//! The part of a report that is about one problem.

use std::collections::{BTreeSet, HashMap};

use crate::analysis::SolverSummary;
use crate::analysis::relative_score::{Attempt, ScoreRanking};
use crate::model::{Finding, HistoryRow, Objective, Ratio, Report, Results, TestResult, Timing};
use crate::report::outcome::{Regressed, ShownOutcome};
use crate::report::summary;
use crate::text::sort_naturally;

pub struct ProblemReport<'a> {
    /// Its key in reports.
    pub name: &'a str,
    pub title: &'a str,
    pub results: Results,
    pub solvers: Vec<SolverSummary>,
    /// The outcome of each of `solvers`.
    pub outcomes: Vec<ShownOutcome>,
    pub objective: Option<Objective>,
    pub findings: Vec<&'a Finding>,
    pub ratios: Vec<&'a Ratio>,
    pub timings: Vec<&'a Timing>,
    pub history: Vec<&'a HistoryRow>,
}

impl<'a> ProblemReport<'a> {
    /// The problems that have results, in order.
    pub fn all(report: &'a Report) -> Vec<Self> {
        let mut findings = by_problem(&report.findings, |finding| &finding.problem);
        let mut ratios = by_problem(&report.ratios, |ratio| &ratio.problem);
        let mut timings = by_problem(&report.timings, |timing| &timing.problem);
        let mut history = by_problem(&report.history, |row| &row.problem);
        let regressed = Regressed::of(report);
        let mut problems = Vec::new();
        for (name, results) in report.results.by_problem() {
            let solvers = Vec::from_iter(SolverSummary::all(&results));
            problems.push(Self {
                name,
                title: report.title_of(name),
                outcomes: solvers.iter().map(|solver| regressed.outcome(solver)).collect(),
                solvers,
                results,
                objective: report.objectives.get(name).copied(),
                findings: findings.remove(name).unwrap_or_default(),
                ratios: ratios.remove(name).unwrap_or_default(),
                timings: timings.remove(name).unwrap_or_default(),
                history: history.remove(name).unwrap_or_default(),
            });
        }
        problems
    }

    pub fn rows(&self) -> impl Iterator<Item = &TestResult> {
        self.solvers.iter().flat_map(|solver| solver.results.iter())
    }

    pub fn solver(&self, name: &str) -> Option<&SolverSummary> {
        self.solvers.iter().find(|solver| solver.first().solver == name)
    }

    pub fn timing(&self, solver: &str) -> Option<&'a Timing> {
        self.timings.iter().copied().find(|timing| timing.solver == solver)
    }

    pub fn case_count(&self) -> usize {
        self.solvers.iter().map(|solver| solver.results.len()).max().unwrap_or(0)
    }

    /// Such as `3 cases, time limit 2 s`.
    pub fn facts(&self) -> String {
        summary::facts(&self.results)
    }

    /// The cases whose score counts, as a sample's may not.
    pub fn scored_cases(&self) -> Vec<&str> {
        let counts = |result: &&TestResult| {
            result.points.as_ref().is_none_or(|points| points.score_max != Some(0.0))
        };
        let names = BTreeSet::from_iter(self.rows().filter(counts).map(|result| &*result.case));
        let mut names = Vec::from_iter(names);
        sort_naturally(&mut names, |name| name);
        names
    }

    /// The ranking on `scored_cases`, if the solvers compete by score.
    pub fn score_ranking(&self) -> Option<ScoreRanking<'_>> {
        let objective = self.objective?;
        let cases = self.scored_cases();
        let mut solvers = Vec::new();
        for solver in &self.solvers {
            let own = solver.results.iter().map(|result| (&*result.case, Attempt::of(result)));
            let own: HashMap<&str, Attempt> = own.collect();
            let attempts =
                cases.iter().map(|case| own.get(case).copied().unwrap_or(Attempt::NotRun));
            solvers.push((solver.first().solver.as_str(), attempts.collect()));
        }
        Some(ScoreRanking::new(&solvers, objective))
    }
}

fn by_problem<T>(items: &[T], problem_of: impl Fn(&T) -> &str) -> HashMap<&str, Vec<&T>> {
    let mut groups: HashMap<&str, Vec<&T>> = HashMap::new();
    for item in items {
        groups.entry(problem_of(item)).or_default().push(item);
    }
    groups
}
