//! How far a problem's solvers stay from its time limit, on either side.

use std::time::Duration;

use super::SolverSummary;
use crate::model::{Finding, Problem, Results, TestResult, Verdict};
use crate::units::{show_duration, show_limit};

/// The margins of a problem that has a rule for its limit, or that runs with `--overrun`.
pub fn margins(problem: &Problem, results: &Results) -> Vec<Finding> {
    let mut findings = Vec::new();
    if problem.limit_rule.is_some() || problem.settings.overrun.is_some() {
        findings.extend(headroom(problem, results));
        findings
            .extend(SolverSummary::all(results).filter_map(|summary| excess(problem, &summary)));
    }
    findings
}

/// The time limit of the solver with this name.
fn limit_of(problem: &Problem, name: &str) -> Duration {
    let solver = problem.solvers.iter().find(|solver| solver.name == name);
    solver.and_then(|solver| solver.test_rules?.time_limit).unwrap_or(problem.settings.time_limit)
}

/// How far the slowest accepted solver stays below the limit.
fn headroom(problem: &Problem, results: &Results) -> Option<Finding> {
    let is_accepted = |summary: &SolverSummary| {
        let passes =
            |result: &TestResult| matches!(result.verdict, Verdict::Accepted | Verdict::Partial);
        !summary.expected().allows_failure() && summary.results.iter().all(passes)
    };
    let slowest_runs = SolverSummary::all(results).filter(is_accepted).filter_map(|summary| {
        let (result, usage) = summary.totals()?.slowest;
        Some((result.clone(), usage.cpu))
    });
    let (TestResult { solver, case, .. }, cpu) = slowest_runs.max_by_key(|&(_, cpu)| cpu)?;
    let limit = limit_of(problem, &solver);
    let factor = limit.div_duration_f64(cpu.max(Duration::from_micros(1)));
    let short = short_of(factor, problem.limit_rule.as_ref().map(|rule| rule.ac_to_time_limit));
    let text = format!(
        "the time limit of {} is {} times the slowest accepted run ({solver}, {} on case {case}){short}",
        show_limit(limit),
        rounded_down(factor),
        show_duration(cpu)
    );
    Some(Finding::new(&problem.name, &solver, text).routine_if(short.is_empty()))
}

/// How far a solver exceeds the limit, with `--overrun`.
fn excess(problem: &Problem, summary: &SolverSummary) -> Option<Finding> {
    let overrun = problem.settings.overrun?;
    let (TestResult { solver, case, .. }, usage) = summary.totals()?.slowest;
    let factor = usage.cpu.div_duration_f64(limit_of(problem, solver));
    if factor <= 1.0 {
        return None;
    }
    let rule = problem.limit_rule.as_ref().filter(|_| summary.must_be_slow() && factor < overrun);
    let short = short_of(factor, rule.map(|rule| rule.time_limit_to_tle));
    let times = if factor >= overrun {
        format!("more than {overrun}")
    } else {
        rounded_down(factor).to_string()
    };
    let text = format!("{solver} takes {times} times the time limit on case {case}{short}");
    Some(Finding::new(&problem.name, solver, text).routine_if(short.is_empty()))
}

fn short_of(factor: f64, wanted: Option<f64>) -> String {
    match wanted {
        Some(wanted) if factor < wanted => {
            format!(", short of the {wanted} times that the package's rule asks for")
        }
        _ => String::new(),
    }
}

/// Rounds down, so that a margin that falls short never looks as if it were enough.
fn rounded_down(factor: f64) -> f64 {
    let scale = if factor < 10.0 { 100.0 } else { 1.0 };
    (factor * scale).floor() / scale
}
