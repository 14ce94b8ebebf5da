//! An earlier report, matched with the test runs of this run.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail, ensure};

use super::SolverSummary;
use super::gate::{self, Allowance, Peaks};
use super::respelling::is_respelling;
use super::speed::{percent, show_cost};
use crate::cache::Fingerprint;
use crate::model::{Finding, Metric, Problem, Results, TestKey, TestResult, TestRun};
use crate::runner::Plan;
use crate::text::{counted, listed, problem_prefix};

/// Without `--max-slowdown`, a change in time is mentioned from this fraction on.
const NOTABLE_CHANGE: f64 = 0.25;
/// Totals below this are mostly noise, and are mentioned only with `--max-slowdown`.
const NOTABLE_SECONDS: f64 = 0.05;

pub struct Baseline {
    /// The fingerprint of all its verdicts.
    pub verdicts: Fingerprint,
    /// The earlier results, by the keys that they have in this run.
    matched: HashMap<TestKey, TestResult>,
    /// The earlier results that match no test run of this run.
    unmatched: Vec<TestResult>,
}

impl Baseline {
    /// Matches results by their keys, or else by names that have changed in a known way.
    pub fn join(results: Vec<TestResult>, problems: &[Problem]) -> Result<Self> {
        let plan = Plan::new(problems);
        let verdicts = Fingerprint::of(Vec::from_iter(results.iter().map(|result| result.verdict)));
        let mut baseline = Self { verdicts, matched: HashMap::new(), unmatched: Vec::new() };
        // A spreadsheet turns both `01` and `1` into `1`, so a repeated key is no exact match.
        let mut counts: HashMap<TestKey, usize> = HashMap::new();
        for result in &results {
            *counts.entry(result.key().owned()).or_default() += 1;
        }
        let mut renamed = Vec::new();
        for result in results {
            let key = result.key().owned();
            if counts[&key] == 1 && plan.index_of(result.key()).is_some() {
                baseline.matched.insert(key, result);
            } else {
                renamed.push(result);
            }
        }

        let mut free_by_solver: HashMap<&str, Vec<TestRun>> = HashMap::new();
        for test in plan.tests() {
            if !renamed.is_empty() && !baseline.matched.contains_key(&test.key().owned()) {
                free_by_solver.entry(&test.solver.name).or_default().push(test);
            }
        }
        for result in renamed {
            if let Some(free) = free_by_solver.get_mut(result.solver.as_str())
                && let Some(index) = find_renamed(&result, free)?
            {
                baseline.matched.insert(free.remove(index).key().owned(), result);
            } else {
                baseline.unmatched.push(result);
            }
        }
        Ok(baseline)
    }

    /// The earlier results that match a test run of this run.
    pub fn results(&self) -> impl Iterator<Item = &TestResult> {
        self.matched.values()
    }

    /// The earlier result to compare with. A failure of a debug build says nothing about a normal one.
    pub fn known_result(&self, now: &TestResult) -> Option<&TestResult> {
        self.earlier(now)
            .filter(|earlier| now.is_debug || !earlier.is_debug || !earlier.verdict.is_failure())
    }

    /// A regression for each solver with earlier results that this run `covers` but does not have.
    pub fn vanished(&self, covers: impl Fn(TestKey<&str>) -> bool) -> Vec<Finding> {
        let mut cases_by_solver: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for result in self.unmatched.iter().filter(|result| covers(result.key())) {
            cases_by_solver
                .entry((&result.problem, &result.solver))
                .or_default()
                .push(&result.case);
        }
        let mut findings = Vec::new();
        for ((problem, solver), cases) in cases_by_solver {
            let count = counted(cases.len(), "vanished case");
            let text =
                format!("{solver} has {count}, which the baseline still has: {}", listed(cases));
            findings.push(Finding::new(problem, solver, text).failing_if(true));
        }
        findings
    }

    /// What has become worse about each solver as a whole: its expected failure or its memory.
    pub fn regressions(&self, results: &Results, allowance: Allowance) -> Vec<Finding> {
        let memory = |result: &TestResult| {
            let usage = result.usage.as_ref()?;
            (result.verdict.is_clean() && !result.is_debug).then_some(usage.memory)
        };
        let mut findings = Vec::new();
        for summary in SolverSummary::all(results) {
            let before = Vec::from_iter(summary.results.iter().map(|result| self.earlier(result)));
            let earlier =
                SolverSummary { results: before.iter().flatten().copied().cloned().collect() };
            findings.extend(gate::new_shortfall(&summary, &earlier, "the baseline"));

            let peaks = summary.results.iter().zip(before).filter_map(|(now, then)| {
                Some(Peaks { case: &now.case, new: memory(now)?, old: memory(then?)? })
            });
            if let Some(text) = allowance.memory_regression(peaks, "the baseline") {
                let TestResult { problem, solver, .. } = summary.first();
                findings.push(
                    Finding::new(problem, solver, format!("{solver} {text}")).failing_if(true),
                );
            }
        }
        findings
    }

    /// Compares each solver's total time or instructions on the cases that it passed in both runs.
    pub fn timings(
        &self,
        results: &Results,
        metric: Metric,
        max_slowdown: Option<f64>,
    ) -> Vec<Finding> {
        let cost = |result: &TestResult| {
            metric
                .of(result.usage.as_ref()?)
                .filter(|_| !result.verdict.is_failure() && !result.is_debug)
        };
        let is_count = metric == Metric::Instructions;
        let mut findings = Vec::new();
        for summary in SolverSummary::all(results) {
            let mut now = 0.0;
            let mut then = 0.0;
            for result in summary.results.iter() {
                let earlier = self.earlier(result);
                let earlier =
                    earlier.filter(|earlier| is_count || earlier.is_warm() == result.is_warm());
                if let (Some(new), Some(old)) = (cost(result), earlier.and_then(cost)) {
                    now += new;
                    then += old;
                }
            }
            if then == 0.0 {
                continue;
            }
            let change: f64 = now / then - 1.0;
            let exceeded = max_slowdown.filter(|&most| change > most);
            let rating = match exceeded {
                Some(most) => format!("more than the {} allowed", percent(most)),
                None if is_count && change.abs() > metric.default_margin() => "only a hint".into(),
                None if change.abs() >= NOTABLE_CHANGE && now.max(then) >= NOTABLE_SECONDS => {
                    "only a hint".into()
                }
                None => continue,
            };
            let TestResult { problem, solver, .. } = summary.first();
            let (unit, places) = if is_count { (" instructions", 2) } else { ("", 0) };
            let text = format!(
                "{solver} took {}{unit} against the baseline's {} ({:+.places$}%, {rating})",
                show_cost(now, metric),
                show_cost(then, metric),
                change * 100.0
            );
            findings.push(Finding::new(problem, solver, text).failing_if(exceeded.is_some()));
        }
        findings
    }

    /// Whether it has a time or a count for any of these results.
    pub fn has_timings(&self, results: &Results, metric: Metric) -> bool {
        let is_timed = |earlier: &TestResult| {
            earlier.usage.as_ref().and_then(|usage| metric.of(usage)).is_some() && !earlier.is_debug
        };
        results.map(|result| self.earlier(result).is_some_and(is_timed)).any(|has_time| has_time)
    }

    /// Fails if a passing result started warm and the earlier one cold, or the other way round.
    pub fn ensure_same_starts(&self, results: &Results) -> Result<()> {
        let is_timed = |result: &TestResult| result.usage.is_some() && !result.verdict.is_failure();
        let mut differences = results.map(|now| {
            let then = self.earlier(now).filter(|then| is_timed(then) && is_timed(now))?;
            (then.is_warm() != now.is_warm()).then(|| now.clone())
        });
        let Some(now) = differences.find_map(|difference| difference) else { return Ok(()) };
        let (start, earlier) = if now.is_warm() { ("warm", "cold") } else { ("cold", "warm") };
        bail!(
            "{}{} started {start} on case {} and {earlier} in the baseline, so --max-slowdown cannot \
             compare the times; give `--{earlier}`, or make the baseline again with `--cold`",
            problem_prefix(&now.problem),
            now.solver,
            now.case
        )
    }

    /// The warning about how far its timings can be trusted on this host.
    pub fn caveat(&self, host: &str) -> String {
        let hosts = self.results().filter_map(|result| Some(result.origin.as_ref()?.host.as_str()));
        let source = match hosts.filter(|other| *other != host && !other.is_empty()).min() {
            Some(other) => format!(" on another host ({other})"),
            None => String::new(),
        };
        format!(
            "stored timings are unreliable: each is a single run from another time{source}, and \
             noise alone can move it by a tenth or more; `--against` times old and new side by side"
        )
    }

    pub fn earlier(&self, now: &TestResult) -> Option<&TestResult> {
        self.matched.get(&now.key().owned())
    }
}

/// The position of the test run that an earlier result belongs to, although its key differs.
fn find_renamed(result: &TestResult, tests: &[TestRun]) -> Result<Option<usize>> {
    let is_alike = |stored: &str, name: &str| stored == name || is_respelling(stored, name);
    let has_same_size = |test: &TestRun| {
        let size = test.case.input.metadata().map(|metadata| metadata.len());
        result.input_bytes.is_none_or(|stored| size.is_ok_and(|size| size == stored))
    };
    let mut respelled = Vec::new();
    let mut moved = None;
    for (index, test) in tests.iter().enumerate() {
        if !is_alike(&result.problem, &test.problem.name) {
            continue;
        }
        if is_alike(&result.case, &test.case.name) {
            respelled.push(index);
        } else if moved.is_none()
            && differs_in_folders(&result.case, &test.case.name)
            && has_same_size(test)
        {
            moved = Some(index);
        }
    }
    ensure!(
        respelled.len() < 2,
        "its case `{}` could be any of {}, since a spreadsheet has saved their names as numbers or \
         dates; use the report as ojrun wrote it, or import its columns as text",
        result.case,
        listed(
            respelled
                .iter()
                .map(|&index| problem_prefix(&tests[index].problem.name) + &tests[index].case.name)
        )
    );
    let Some(index) = respelled.pop() else { return Ok(moved) };
    // A different case may have a similar name, so more than leading zeros needs the same input size.
    let name = &tests[index].case.name;
    let lost_zeros =
        result.case != *name && result.case.trim_start_matches('0') == name.trim_start_matches('0');
    Ok(if lost_zeros || has_same_size(&tests[index]) { Some(index) } else { moved })
}

/// Whether one name is the other with folders before it, which a name gains when another equals it.
fn differs_in_folders(one: &str, other: &str) -> bool {
    let ends_with =
        |long: &str, short| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
    ends_with(one, other) || ends_with(other, one)
}
