//! How far a problem's solvers stay from its time limit, on either side.

use std::time::Duration;

use super::SolverSummary;
use crate::model::{Finding, Problem, Results, Verdict};
use crate::units::{show_duration, show_limit};

/// For the problems that have a rule for their limit, and those whose solvers may run past it.
pub fn margins(problems: &[Problem], results: &Results) -> Vec<Finding> {
    let has_margins = |it: &Problem| {
        it.shared.is_none() && (it.limit_rule.is_some() || it.settings.overrun.is_some())
    };
    let mut findings = Vec::new();
    for (problem, (_, rows)) in
        problems.iter().zip(results.by_problem()).filter(|it| has_margins(it.0))
    {
        findings.extend(headroom(problem, &rows));
        findings
            .extend(SolverSummary::all(&rows).filter_map(|standing| excess(problem, &standing)));
    }
    findings
}

fn headroom(problem: &Problem, rows: &Results) -> Option<Finding> {
    let is_accepted = |it: &SolverSummary| {
        !it.expected().allows_failure()
            && it.rows.iter().all(|row| matches!(row.verdict, Verdict::Accepted | Verdict::Partial))
    };
    let slowest = SolverSummary::all(rows)
        .filter(is_accepted)
        .filter_map(|it| it.totals().map(|it| (it.slowest.0.clone(), it.slowest.1.clone())));
    let (row, usage) = slowest.max_by_key(|(_, usage)| usage.cpu)?;
    let limit = problem.time_limit();
    let factor = limit.div_duration_f64(usage.cpu.max(Duration::from_micros(1)));
    let text = format!(
        "the time limit of {} is {} times the slowest accepted run ({}, {} on {}){}",
        show_limit(limit),
        rounded_down(factor),
        row.solver,
        show_duration(usage.cpu),
        row.case,
        short_of(factor, problem.limit_rule.as_ref().map(|rule| rule.headroom))
    );
    Some(Finding::new(&problem.name, &row.solver, text))
}

fn excess(problem: &Problem, standing: &SolverSummary) -> Option<Finding> {
    let (overrun, limit) = (problem.settings.overrun?, problem.time_limit());
    let (row, usage) = standing.totals()?.slowest;
    let factor = usage.cpu.div_duration_f64(limit);
    let amount = match factor {
        ..=1.0 => return None,
        _ if factor >= overrun => {
            format!("more than {overrun} times the time limit on {}", row.case)
        }
        _ => {
            let must_be_slow = standing.expected().required().eq([Verdict::TimeLimit]);
            let wanted =
                problem.limit_rule.as_ref().filter(|_| must_be_slow).map(|rule| rule.excess);
            format!(
                "{} times the time limit on {}{}",
                rounded_down(factor),
                row.case,
                short_of(factor, wanted)
            )
        }
    };
    Some(Finding::new(&problem.name, &row.solver, format!("{} takes {amount}", row.solver)))
}

fn short_of(factor: f64, wanted: Option<f64>) -> String {
    wanted
        .filter(|&it| factor < it)
        .map_or_else(String::new, |it| format!(", short of the {it} that the problem asks for"))
}

/// Down, so that a margin that falls short never looks as if it were enough.
fn rounded_down(factor: f64) -> f64 {
    let scale = if factor < 10.0 { 100.0 } else { 1.0 };
    (factor * scale).floor() / scale
}
