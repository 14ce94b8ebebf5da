//! An earlier report, joined to the rows of this run.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use super::gate::{self, Allowance, Peaks};
use super::respelling::is_respelling;
use super::speed::percent;
use super::{SolverSummary, score_change};
use crate::model::{Finding, Problem, Results, TestResult, TestRun};
use crate::runner::Plan;
use crate::text::{counted, listed};
use crate::units::show_duration;

/// Without `--max-slowdown`, stored timings are mentioned from this change on.
const NOTABLE_CHANGE: f64 = 0.25;
/// Totals below this are mostly noise, and are not mentioned unasked.
const NOTABLE_TIME: Duration = Duration::from_millis(50);

pub struct Baseline {
    /// For each job of the plan, its earlier row.
    before: Vec<Option<TestResult>>,
    /// The earlier rows that the plan does not have.
    others: Vec<TestResult>,
}

impl Baseline {
    pub fn join(rows: Vec<TestResult>, plan: &Plan) -> Self {
        let index_of: HashMap<[&str; 3], usize> = plan.jobs().map(key).zip(0..).collect();
        let mut baseline = Self { before: vec![None; plan.len()], others: Vec::new() };
        // A spreadsheet can turn both `01` and `1` into `1`. Their sizes still tell them apart.
        let mut counts: HashMap<[String; 3], usize> = HashMap::new();
        rows.iter().for_each(|row| *counts.entry(row.names().map(String::from)).or_default() += 1);
        let mut unplaced = Vec::new();
        for row in rows {
            match index_of.get(&row.names()).filter(|_| counts[&row.names().map(String::from)] == 1)
            {
                Some(&index) => baseline.before[index] = Some(row),
                None => unplaced.push(row),
            }
        }
        let mut open: HashMap<&str, Vec<(usize, TestRun)>> = HashMap::new();
        for (index, job) in
            plan.jobs().enumerate().filter(|&(index, _)| baseline.before[index].is_none())
        {
            open.entry(&job.solver.name).or_default().push((index, job));
        }
        for row in unplaced {
            let candidates = open.get_mut(row.solver.as_str());
            match candidates.and_then(|jobs| {
                Some(jobs.remove(jobs.iter().position(|(_, job)| is_its_row(&row, *job))?))
            }) {
                Some((index, _)) => baseline.before[index] = Some(row),
                None => baseline.others.push(row),
            }
        }
        baseline
    }

    /// Keeps the rows of those jobs of `plan` that pass the test, for a plan of only those.
    pub fn narrow(&mut self, plan: &Plan, keep: impl Fn(TestRun) -> bool) {
        let mut jobs = plan.jobs();
        self.before.retain(|_| jobs.next().is_some_and(&keep));
    }

    /// What only a debug build failed on is no known failure of the real one.
    pub fn earlier_row(&self, index: usize, now: &TestResult) -> Option<&TestResult> {
        self.before[index]
            .as_ref()
            .filter(|row| now.is_debug || !row.is_debug || !row.verdict.is_failure())
    }

    /// The rows that this run would have had, by `covers`, and does not have.
    pub fn vanished(&self, covers: impl Fn([&str; 3]) -> bool) -> Vec<Finding> {
        let mut cases: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
        for row in self.others.iter().filter(|row| covers(row.names())) {
            cases.entry((&row.problem, &row.solver)).or_default().push(&row.case);
        }
        let finding = |((problem, solver), cases): ((&str, &str), Vec<&str>)| {
            let text = format!(
                "{solver} has {}, which the baseline still has: {}",
                counted(cases.len(), "vanished case"),
                listed(cases)
            );
            Finding::new(problem, solver, text).failing_if(true)
        };
        cases.into_iter().map(finding).collect()
    }

    /// What has got worse about each solver as a whole: its score, its expected failure or its memory.
    pub fn regressions(
        &self,
        problems: &[Problem],
        results: &Results,
        allowance: Allowance,
    ) -> Vec<Finding> {
        let mut earlier_rows = self.before.iter().map(Option::as_ref);
        let mut findings = Vec::new();
        for standing in SolverSummary::all(results) {
            let before = Vec::from_iter(earlier_rows.by_ref().take(standing.rows.len()));
            findings.extend(score_change::finding(problems, &standing.rows, &before));
            let earlier =
                SolverSummary { rows: before.iter().flatten().copied().cloned().collect() };
            findings.extend(gate::new_shortfall(&standing, &earlier, "the baseline"));

            let memory = |row: &TestResult| {
                Some(row.usage.as_ref()?.memory).filter(|_| row.verdict.is_clean() && !row.is_debug)
            };
            let peaks = standing.rows.iter().zip(&before).filter_map(|(now, then)| {
                Some(Peaks { case: &now.case, new: memory(now)?, old: memory((*then)?)? })
            });
            if let Some(text) = allowance.memory_regression(peaks, "the baseline") {
                let TestResult { problem, solver, .. } = standing.first();
                findings.push(
                    Finding::new(problem, solver, format!("{solver} {text}")).failing_if(true),
                );
            }
        }
        findings
    }

    /// Compares each solver's total on the cases that it passed both times.
    pub fn timings(&self, results: &Results, max_slowdown: Option<f64>) -> Vec<Finding> {
        let cpu = |row: &TestResult| {
            row.usage
                .as_ref()
                .filter(|_| !row.verdict.is_failure() && !row.is_debug)
                .map(|it| it.cpu)
        };
        let mut before = self.before.iter();
        let finding = |standing: SolverSummary| {
            let pairs = standing
                .rows
                .iter()
                .zip(before.by_ref())
                .filter_map(|(now, then)| Some((cpu(now)?, cpu(then.as_ref()?)?)));
            let (now, then) = pairs.fold((Duration::ZERO, Duration::ZERO), |sum, pair| {
                (sum.0 + pair.0, sum.1 + pair.1)
            });
            let change = (!then.is_zero()).then(|| now.div_duration_f64(then) - 1.0)?;
            let is_regression = max_slowdown.is_some_and(|most| change > most);
            let is_notable = change.abs() >= NOTABLE_CHANGE && now.max(then) >= NOTABLE_TIME;
            let (first, now, then) = (standing.first(), show_duration(now), show_duration(then));
            let rating = match max_slowdown.filter(|_| is_regression) {
                Some(most) => format!("more than the {} allowed", percent(most)),
                None => "only a hint".into(),
            };
            let text = format!(
                "{} took {now} against the baseline's {then} ({:+.0}%, {rating})",
                first.solver,
                change * 100.0
            );
            (is_regression || is_notable).then(|| {
                Finding::new(&first.problem, &first.solver, text).failing_if(is_regression)
            })
        };
        SolverSummary::all(results).filter_map(finding).collect()
    }

    pub fn has_timings(&self) -> bool {
        self.before.iter().flatten().any(|row| row.usage.is_some() && !row.is_debug)
    }

    /// How far its timings can be trusted here.
    pub fn caveat(&self, host: &str) -> String {
        let mut hosts =
            self.before.iter().flatten().filter_map(|row| Some(row.origin.as_ref()?.host.as_str()));
        let elsewhere = hosts.find(|other| *other != host && !other.is_empty());
        let source =
            elsewhere.map_or_else(String::new, |other| format!(" on another host ({other})"));
        format!(
            "stored timings are weak evidence: each is a single run from another time{source}, and \
             noise alone can move it by a tenth or more; `--against` times old and new side by side"
        )
    }
}

fn key(job: TestRun<'_>) -> [&str; 3] {
    [&job.problem.name, &job.solver.name, &job.case.name]
}

/// A name gains or loses its folder when an equal name comes or goes.
fn has_other_depth(one: &str, other: &str) -> bool {
    let ends = |long: &str, short| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
    ends(one, other) || ends(other, one)
}

fn is_its_row(row: &TestResult, job: TestRun) -> bool {
    let is_alike = |(stored, name): (&str, &str)| stored == name || is_respelling(stored, name);
    let has_its_size = |stored| job.case.input.metadata().is_ok_and(|it| it.len() == stored);
    let is_mere_padding = row.case.trim_start_matches('0') == job.case.name.trim_start_matches('0')
        && row.case != job.case.name;
    let [problem, solver, case] = key(job);
    is_alike((&row.problem, problem))
        && row.solver == solver
        && (is_alike((&row.case, case)) || has_other_depth(&row.case, case))
        && (is_mere_padding || row.input_bytes.is_none_or(has_its_size))
}
