//! Times a solver against its old version, in rounds, until the result is clear.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::pair::Pair;
use crate::analysis::paired::{Check, PairedTiming, RunPair};
use crate::analysis::sampling;
use crate::analysis::speed::{Criteria, FEWEST_ROUNDS};
use crate::commands::options::GateOptions;
use crate::commands::profile::{self, Side};
use crate::judge::Worker;
use crate::model::{
    Case, Conclusion, Diagnostic, Finding, Metric, Ratio, Report, TestResult, Verdict, WarmRuns,
};
use crate::runner::benchmark::{Starts, reload_executables};
use crate::runner::{BuiltSolver, Counts, Event, RunContext};
use crate::text::{counted, listed, natural, problem_prefix};

const DEFAULT_BUDGET: Duration = Duration::from_secs(600);
/// A round takes only a sample of the cases if the budget would not last for this many whole ones.
const ROUNDS_IN_BUDGET: f64 = 60.0;
/// The seconds that a round may always take.
const LONGEST_UNSAMPLED_ROUND: f64 = 1.0;
/// After this long, a clear result is accepted even from fewer than `FEWEST_ROUNDS`.
const LONG_TIMING: Duration = Duration::from_secs(20);

/// A failure that ends a timing.
enum TimingFailure {
    MixedStarts,
    OfNew(TestResult),
    OfOld(TestResult),
}

/// Adds the solver's ratio and findings to the report.
pub fn time(
    context: &RunContext,
    options: &GateOptions,
    pair: &Pair,
    revision: &str,
    criteria: Criteria,
    report: &mut Report,
) -> Result<()> {
    let BuiltSolver { problem, solver, .. } = pair.new;
    let finding =
        |text: String| Finding::new(&problem.name, &solver.name, format!("{} {text}", solver.name));
    let report_unclear = |cause: String| {
        context.diagnostics.add(Diagnostic::unclear(format!(
            "{}the gate could not tell whether {} has become too slow since {revision}: {cause}",
            problem_prefix(&problem.name),
            solver.name
        )));
    };
    // A solver that has failed the gate already must not turn exit 1 into exit 2 by being unclear.
    let is_its_regression = |other: &Finding| {
        other.is_regression && other.problem == problem.name && other.solver == solver.name
    };
    if report.findings.iter().any(is_its_regression) {
        return Ok(());
    }
    let mut old_results = pair.old_results.iter().flatten();
    if let Some(result) = old_results.find(|result| result.verdict == Verdict::JudgeError) {
        report_unclear(format!(
            "the old version got JE on case {}: {}",
            result.case, result.message
        ));
        return Ok(());
    }

    let mut cases = Vec::new();
    let mut first_runs = Vec::new();
    let mut untimed = Vec::new();
    for (index, case) in problem.cases.iter().enumerate() {
        let old = pair.old_results[index].as_ref().filter(|result| result.has_finished());
        match (
            pair.summary.results[index].usage.clone(),
            old.and_then(|result| result.usage.clone()),
        ) {
            (Some(new), Some(old)) => {
                cases.push(case);
                first_runs.push((case.name.as_str(), RunPair { new, old }));
            }
            _ => untimed.push(case.name.as_str()),
        }
    }
    if cases.is_empty() {
        let text = format!("was not timed against {revision}, as no case passes on both sides");
        report.findings.push(finding(text));
        return Ok(());
    }

    let budget = options.budget.unwrap_or(DEFAULT_BUDGET);
    let mut timing = PairedTiming::new(criteria, options.allowance(), &first_runs);
    let is_sampled =
        !sampling::fits_whole(&timing.costs(), round_seconds(budget, context.meter.metric()));
    let started = Instant::now();
    let describe = |result: &TestResult| {
        format!("{} on case {} while it was being timed", result.verdict, result.case)
    };
    let mut worker = context.worker();
    reload_executables(&[pair.new, pair.old]);
    let mut failure = run_rounds(context, &mut worker, pair, &cases, budget, &mut timing)?;
    if let Some(TimingFailure::MixedStarts) = failure {
        timing = PairedTiming::new(criteria, options.allowance(), &first_runs);
        let run =
            |worker: &mut Worker| run_rounds(context, worker, pair, &cases, budget, &mut timing);
        failure = worker.with_warm_runs(WarmRuns::Helpers, run)?;
    }
    match failure {
        Some(TimingFailure::OfNew(result)) => {
            let text = format!("got {}: {}", describe(&result), result.message);
            report.findings.push(finding(text).failing_if(true));
            return Ok(());
        }
        Some(TimingFailure::OfOld(result)) => {
            report_unclear(format!("the old version got {}", describe(&result)))
        }
        _ if timing.overall() == Check::Unclear => report_unclear("the budget ran out".into()),
        _ => {}
    }

    // If memory or idle time has failed, the timing has stopped before the speed was clear.
    let stopped_early = timing.speed() == Check::Unclear && timing.overall() == Check::Failed;
    let timed_cases = describe_cases(cases.len(), &untimed, is_sampled, &timing.typical_cost());
    if !stopped_early
        && let Some(text) = timing.describe_speed(revision, &timed_cases, started.elapsed())
    {
        report.findings.push(finding(text).failing_if(timing.speed() == Check::Failed));
    }
    for text in timing.describe_other_failures(revision) {
        report.findings.push(finding(text).failing_if(true));
    }
    report.ratios.push(Ratio {
        problem: problem.name.clone(),
        solver: solver.name.clone(),
        reference: format!("{} at {revision}", solver.name),
        metric: criteria.metric,
        estimate: timing.ratio(),
        conclusion: criteria.conclusion(timing.ratio()),
    });
    if criteria.metric == Metric::Instructions {
        report.results.set_instructions(&problem.name, &solver.name, |case| {
            let name = &problem.cases[case].name;
            let position = cases.binary_search_by(|timed| natural(&timed.name, name)).ok()?;
            Some(timing.instructions_on(position)? as f64)
        });
    }
    report.findings.extend(explain(context, pair, revision, &cases, &timing));
    Ok(())
}

/// The functions that account for a sure difference, if `--profile` asks for them.
fn explain(
    context: &RunContext,
    pair: &Pair,
    revision: &str,
    cases: &[&Case],
    timing: &PairedTiming,
) -> Option<Finding> {
    let name = &pair.new.solver.name;
    let new = Side { built: pair.new, name: name.clone() };
    let old = Side { built: pair.old, name: format!("{name} at {revision}") };
    let (case, ratio) = (cases[timing.most_changed_case()?], timing.ratio()?);
    match timing.criteria.conclusion(Some(ratio)) {
        Conclusion::Slower => profile::explain(context, old, new, case, ratio.median),
        Conclusion::Faster => profile::explain(context, new, old, case, ratio.median.recip()),
        _ => None,
    }
}

/// Adds rounds to the timing until it is clear, the budget is spent, or one side fails.
fn run_rounds(
    context: &RunContext,
    worker: &mut Worker,
    pair: &Pair,
    cases: &[&Case],
    budget: Duration,
    timing: &mut PairedTiming,
) -> Result<Option<TimingFailure>> {
    let mut starts = Starts::default();
    let mut counts = Counts::default();
    let mut rng = Rng::new();
    let started = Instant::now();
    let mut next_check = 0;
    for round in 0u32.. {
        let problem = &pair.new.problem.name;
        context.progress.show(Event::Timing { problem, round, spent: started.elapsed(), budget });
        let mut picks = sampling::pick(
            &timing.costs(),
            round_seconds(budget, context.meter.metric()),
            &mut rng,
        );
        rng.shuffle(&mut picks);
        let mut runs = Vec::new();
        for pick in picks {
            let case = cases[pick.case];
            let [mut new, mut old] = run_both(worker, pair, case, rng.bool())?;
            context.meter.add_count(
                worker,
                pair.new.on(case),
                pair.new.programs,
                &mut new,
                counts.of(0, pick.case),
            )?;
            context.meter.add_count(
                worker,
                pair.old.on(case),
                pair.old.programs,
                &mut old,
                counts.of(1, pick.case),
            )?;
            // A case near the time limit may exceed it now and then. That run has a time, but no count.
            let is_slow = |result: &TestResult| {
                result.verdict == Verdict::TimeLimit && context.meter.metric() == Metric::Cpu
            };
            let may_be_slow = !new.expected.is_violated_by(Verdict::TimeLimit);
            let new = match new.usage.clone() {
                Some(usage) if new.has_finished() || (is_slow(&new) && may_be_slow) => usage,
                _ => return Ok(Some(TimingFailure::OfNew(new))),
            };
            let old = match old.usage.clone() {
                Some(usage) if old.has_finished() || is_slow(&old) => usage,
                _ => return Ok(Some(TimingFailure::OfOld(old))),
            };
            starts.add(&new);
            starts.add(&old);
            if starts.are_mixed() {
                return Ok(Some(TimingFailure::MixedStarts));
            }
            runs.push((pick, RunPair { new, old }));
        }
        timing.add_round(&runs);

        let elapsed = started.elapsed();
        let is_out_of_time = elapsed + elapsed / (round + 1) > budget;
        // A check sorts all rounds so far, so checks become rarer.
        if round < next_check && !is_out_of_time {
            continue;
        }
        next_check = round + round / 32;
        let is_over = match timing.overall() {
            // The worse a regression is, the fewer rounds fit in the budget, so it may exceed that.
            Check::Unclear => is_out_of_time && !timing.is_failing_so_far(),
            _ => timing.rounds() >= FEWEST_ROUNDS || elapsed > LONG_TIMING || is_out_of_time,
        };
        if is_over {
            break;
        }
    }
    Ok(None)
}

/// Runs the two versions one right after the other, so that a change in the machine affects them
/// alike. Returns the new one's result first.
fn run_both(
    worker: &mut Worker,
    pair: &Pair,
    case: &Case,
    is_new_first: bool,
) -> Result<[TestResult; 2]> {
    let results = if is_new_first {
        [pair.new.run(worker, case), pair.old.run(worker, case)]
    } else {
        let old = pair.old.run(worker, case);
        [pair.new.run(worker, case), old]
    };
    for result in &results {
        ensure!(
            result.verdict != Verdict::JudgeError,
            "cannot time {}: {}",
            result.solver,
            result.message
        );
    }
    Ok(results)
}

fn round_seconds(budget: Duration, metric: Metric) -> f64 {
    // A few whole rounds settle a count.
    if metric == Metric::Instructions {
        return f64::INFINITY;
    }
    (budget.as_secs_f64() / ROUNDS_IN_BUDGET).max(LONGEST_UNSAMPLED_ROUND)
}

/// Which cases were timed, in words.
fn describe_cases(timed: usize, untimed: &[&str], is_sampled: bool, cost: &str) -> String {
    let samples = if is_sampled { "random subsets of " } else { "" };
    match (timed, untimed.len()) {
        (1, 0) => format!("its only case ({cost})"),
        (_, 0) => format!("{samples}all {timed} cases ({cost})"),
        (_, others) => format!(
            "{samples}only {timed} of {} ({cost}; these are not timed because the old or the new solver fails them: {})",
            counted(timed + others, "case"),
            listed(untimed)
        ),
    }
}
