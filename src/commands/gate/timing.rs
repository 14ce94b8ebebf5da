//! Times a solver against its old version, in rounds, until the result is clear.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use fastrand::Rng;

use super::Gate;
use super::pair::{Pair, has_finished};
use crate::analysis::paired::{Check, PairedTiming, RunPair};
use crate::analysis::sampling::{self, Pick};
use crate::analysis::speed::{Criteria, FEWEST_ROUNDS};
use crate::judge::Judge;
use crate::model::{Case, Diagnostic, Finding, Ratio, Report, TestResult, TestRun, Verdict};
use crate::runner::{BuiltSolver, Event};
use crate::text::{counted, listed, problem_prefix};
use crate::units::show_duration;

const USUAL_BUDGET: Duration = Duration::from_secs(600);
/// A round takes only a sample of the cases if the budget would not last for this many whole ones.
const ROUNDS_IN_BUDGET: f64 = 60.0;
const LONGEST_UNSAMPLED_ROUND: f64 = 1.0;
/// After this long, a result that has bounds is taken even from fewer than `FEWEST_ROUNDS`.
const PATIENCE: Duration = Duration::from_secs(20);

/// Why a timing ended before it was settled or out of time.
enum Interruption {
    NewFailed(TestResult),
    OldFailed(TestResult),
}

/// Adds the solver's ratio and findings to the report.
pub fn time(
    gate: &Gate,
    pair: &Pair,
    revision: &str,
    criteria: Criteria,
    report: &mut Report,
) -> Result<()> {
    let BuiltSolver { problem, solver, .. } = pair.new;
    let finding =
        |text: String| Finding::new(&problem.name, &solver.name, format!("{} {text}", solver.name));
    let unclear = |cause: String| {
        let name = format!(
            "{}the gate could not tell whether {}",
            problem_prefix(&problem.name),
            solver.name
        );
        gate.batch.diagnostics.add(Diagnostic::unclear(format!(
            "{name} has become too slow since {revision}: {cause}"
        )));
    };
    // A solver that has failed the gate already must not turn exit 1 into exit 2 by being unclear.
    let is_its_regression = |other: &Finding| {
        other.is_regression && other.problem == problem.name && other.solver == solver.name
    };
    if report.findings.iter().any(is_its_regression) {
        return Ok(());
    }
    let (mut cases, mut judged, mut untimed) = (Vec::new(), Vec::new(), Vec::new());
    for ((case, new), old) in
        problem.cases.iter().zip(pair.standing.rows.iter()).zip(&pair.old_rows)
    {
        let old = old.as_ref().filter(|row| has_finished(row));
        match (&new.usage, old.and_then(|row| row.usage.clone())) {
            (Some(new), Some(old)) => {
                cases.push(case);
                judged.push((case.name.as_str(), RunPair { new: new.clone(), old }));
            }
            _ => untimed.push(case.name.as_str()),
        }
    }
    if let Some(row) = pair.old_rows.iter().flatten().find(|row| row.verdict == Verdict::JudgeError)
    {
        unclear(format!("the old version got JE on case {}: {}", row.case, row.message));
        return Ok(());
    }
    if cases.is_empty() {
        report.findings.push(finding(format!(
            "was not timed against {revision}, as no case passes on both sides"
        )));
        return Ok(());
    }

    let mut timing = PairedTiming::new(criteria, gate.allowance, &judged);
    let is_sampled = !sampling::fits_whole(&timing.costs(), round_seconds(gate));
    let started = Instant::now();
    let failed =
        |row: &TestResult| format!("{} on case {} while it was being timed", row.verdict, row.case);
    match run_rounds(gate, pair, &cases, &mut timing)? {
        Some(Interruption::NewFailed(row)) => {
            report
                .findings
                .push(finding(format!("got {}: {}", failed(&row), row.message)).failing_if(true));
            return Ok(());
        }
        Some(Interruption::OldFailed(row)) => {
            unclear(format!("the old version got {}", failed(&row)))
        }
        None if timing.overall() == Check::Unclear => unclear("the budget ran out".into()),
        None => {}
    }

    let coverage = coverage(cases.len(), &untimed, is_sampled, timing.typical_cpu());
    // Where something else has failed, the timing has stopped before the CPU time was settled.
    if timing.cpu() != Check::Unclear || timing.overall() != Check::Failed {
        let sentence = timing.describe_cpu(revision, &coverage, started.elapsed());
        report
            .findings
            .extend(sentence.map(|text| finding(text).failing_if(timing.cpu() == Check::Failed)));
    }
    for sentence in timing.describe_other_failures(revision) {
        report.findings.push(finding(sentence).failing_if(true));
    }
    report.ratios.push(Ratio {
        problem: problem.name.clone(),
        solver: solver.name.clone(),
        reference: format!("{} at {revision}", solver.name),
        estimate: timing.cpu_ratio(),
        conclusion: criteria.conclusion(timing.cpu_ratio()),
    });
    Ok(())
}

fn run_rounds(
    gate: &Gate,
    pair: &Pair,
    cases: &[&Case],
    timing: &mut PairedTiming,
) -> Result<Option<Interruption>> {
    let court = gate.batch.quiet_court();
    let (mut judge, mut rng) = (Judge::new(&court), Rng::new());
    let (budget, started) = (gate.budget.unwrap_or(USUAL_BUDGET), Instant::now());
    let mut next_look = 0;
    for round in 0u32.. {
        let problem = &pair.new.problem.name;
        (gate.batch.observe)(Event::Timing { problem, round, spent: started.elapsed(), budget });
        let mut picks = sampling::pick(&timing.costs(), round_seconds(gate), &mut rng);
        rng.shuffle(&mut picks);
        let mut runs: Vec<(Pick, RunPair)> = Vec::new();
        for pick in picks {
            let (new_row, old_row) = run_both(&mut judge, pair, cases[pick.case], rng.bool())?;
            // A case near the time limit may now and then pass it. That run still has a time.
            let is_slow = |row: &TestResult| row.verdict == Verdict::TimeLimit;
            let may_be_slow = !new_row.expected.is_violated_by(Verdict::TimeLimit);
            let new_counts = has_finished(&new_row) || (is_slow(&new_row) && may_be_slow);
            let old_counts = has_finished(&old_row) || is_slow(&old_row);
            let Some(new) = new_row.usage.clone().filter(|_| new_counts) else {
                return Ok(Some(Interruption::NewFailed(new_row)));
            };
            let Some(old) = old_row.usage.clone().filter(|_| old_counts) else {
                return Ok(Some(Interruption::OldFailed(old_row)));
            };
            runs.push((pick, RunPair { new, old }));
        }
        timing.add_round(&runs);

        let elapsed = started.elapsed();
        let is_out_of_time = elapsed + elapsed / (round + 1) > budget;
        // Looking sorts all rounds so far, so it is done ever less often.
        if round < next_look && !is_out_of_time {
            continue;
        }
        next_look = round + round / 32;
        let is_over = match timing.overall() {
            // The worse a regression, the fewer rounds fit in the budget, so it is followed past that.
            Check::Unclear => is_out_of_time && !timing.is_failing_so_far(),
            _ => timing.rounds() >= FEWEST_ROUNDS || elapsed > PATIENCE || is_out_of_time,
        };
        if is_over {
            break;
        }
    }
    Ok(None)
}

/// Runs the two versions one right after the other, so that a change in the machine hits them alike.
/// Returns the new one's row first.
fn run_both(
    judge: &mut Judge,
    pair: &Pair,
    case: &Case,
    is_new_first: bool,
) -> Result<(TestResult, TestResult)> {
    let mut run = |BuiltSolver { problem, solver, programs }| {
        judge.judge(TestRun { problem, solver, case }, programs)
    };
    let (new, old) = if is_new_first {
        let new = run(pair.new);
        (new, run(pair.old))
    } else {
        let old = run(pair.old);
        (run(pair.new), old)
    };
    if let Some(row) = [&new, &old].into_iter().find(|row| row.verdict == Verdict::JudgeError) {
        bail!("cannot time {}: {}", row.solver, row.message);
    }
    Ok((new, old))
}

fn round_seconds(gate: &Gate) -> f64 {
    (gate.budget.unwrap_or(USUAL_BUDGET).as_secs_f64() / ROUNDS_IN_BUDGET)
        .max(LONGEST_UNSAMPLED_ROUND)
}

/// Which cases were timed, in words.
fn coverage(timed: usize, untimed: &[&str], is_sampled: bool, cpu: Duration) -> String {
    let (samples, cpu) = (if is_sampled { "samples of " } else { "" }, show_duration(cpu));
    match (timed, untimed.len()) {
        (1, 0) => format!("its only case ({cpu})"),
        (_, 0) => format!("{samples}all {timed} cases ({cpu})"),
        (_, others) => format!(
            "{samples}only {timed} of {} ({cpu}; not timed, as one side fails: {})",
            counted(timed + others, "case"),
            listed(untimed)
        ),
    }
}
