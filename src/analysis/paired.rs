//! The measurements of one solver against its earlier version, and what they show.

use std::time::Duration;

use super::gate::{Allowance, Peaks};
use super::sampling::{CaseCost, Pick};
use super::speed::{Criteria, in_words, percent, show_cost};
use crate::model::{Metric, Usage};
use crate::stats::{Estimate, median};
use crate::units::show_duration;

/// Idle time is sampled at this interval, so growth by less than that always passes.
const FREE_IDLE_GROWTH: f64 = 0.01;
/// How many runs of each version decide a case's peak memory.
const RUNS_FOR_MEMORY: usize = 5;

/// A run of the new version and one of the old, on the same case.
pub struct RunPair {
    pub new: Usage,
    pub old: Usage,
}

/// The timings of both versions so far. Each round runs both on the same cases.
pub struct PairedTiming<'a> {
    pub criteria: Criteria,
    pub allowance: Allowance,
    cases: Vec<CaseRuns<'a>>,
    rounds: Vec<RoundTotals>,
}

struct CaseRuns<'a> {
    name: &'a str,
    /// Sums over all its runs.
    total: CaseCost,
    runs: usize,
    /// The sum of how much more the new version has cost than the old.
    cost_increase: f64,
    /// The new version's latest count.
    instructions: Option<u64>,
    /// The peaks of its first few runs.
    new_memory: Vec<f64>,
    old_memory: Vec<f64>,
}

/// What all cases together took in one round. Times are in seconds.
#[derive(Default)]
struct RoundTotals {
    /// The CPU time or the instructions, whichever the metric is.
    new_cost: f64,
    old_cost: f64,
    old_cpu: f64,
    new_idle: f64,
    old_idle: f64,
}

/// Whether a measurement is within the allowance, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    Passed,
    Unclear,
    Failed,
}

impl<'a> PairedTiming<'a> {
    /// Starts from each case's name and the runs in which the two versions were judged.
    pub fn new(criteria: Criteria, allowance: Allowance, judged: &[(&'a str, RunPair)]) -> Self {
        let mut cases = Vec::new();
        for (name, runs) in judged {
            let total = CaseCost { duration: 0.0, increase: 0.0 };
            let mut case = CaseRuns {
                name,
                total,
                runs: 0,
                cost_increase: 0.0,
                instructions: None,
                new_memory: Vec::new(),
                old_memory: Vec::new(),
            };
            case.add(runs);
            cases.push(case);
        }
        Self { criteria, allowance, cases, rounds: Vec::new() }
    }

    pub fn add_round(&mut self, runs: &[(Pick, RunPair)]) {
        let mut round = RoundTotals::default();
        for (Pick { case, weight }, pair) in runs {
            self.cases[*case].add(pair);
            let [new, old] = [&pair.new, &pair.old]
                .map(|usage| self.criteria.metric.of(usage).unwrap_or_default());
            self.cases[*case].cost_increase += new - old;
            round.new_cost += weight * new;
            round.old_cost += weight * old;
            round.old_cpu += weight * pair.old.cpu.as_secs_f64();
            round.new_idle += weight * pair.new.idle.as_secs_f64();
            round.old_idle += weight * pair.old.idle.as_secs_f64();
        }
        self.rounds.push(round);
    }

    pub fn rounds(&self) -> usize {
        self.rounds.len()
    }

    /// What each case has cost so far. One whose memory seems to have grown comes before all others.
    pub fn costs(&self) -> Vec<CaseCost> {
        let mut costs = Vec::new();
        for case in &self.cases {
            let runs = case.runs as f64;
            let is_suspect = case.runs < RUNS_FOR_MEMORY && self.has_grown(case);
            let increase = if is_suspect { f64::INFINITY } else { case.total.increase / runs };
            costs.push(CaseCost { duration: case.total.duration / runs, increase });
        }
        costs
    }

    /// The new version's CPU time or instructions divided by the old one's.
    pub fn ratio(&self) -> Option<Estimate> {
        let ratios = self.rounds.iter().map(|round| round.new_cost / round.old_cost);
        Estimate::of(ratios, self.criteria.risk)
    }

    /// The CPU time or the instructions of the new version on all the cases, in words.
    pub fn typical_cost(&self) -> String {
        let metric = self.criteria.metric;
        let cost = median(self.rounds.iter().map(|round| round.new_cost)).unwrap_or(0.0);
        let unit = if metric == Metric::Instructions { " instructions" } else { "" };
        show_cost(cost, metric) + unit
    }

    pub fn instructions_on(&self, case: usize) -> Option<u64> {
        self.cases[case].instructions
    }

    /// The case on which the two versions differ most, in the direction of the whole.
    pub fn most_changed_case(&self) -> Option<usize> {
        let sign = if self.ratio()?.median < 1.0 { -1.0 } else { 1.0 };
        let change =
            |case: usize| sign * self.cases[case].cost_increase / self.cases[case].runs as f64;
        (0..self.cases.len()).max_by(|&a, &b| change(a).total_cmp(&change(b)))
    }

    pub fn speed(&self) -> Check {
        check(self.ratio(), 1.0 + self.allowance.slowdown)
    }

    pub fn idle(&self) -> Check {
        check(self.idle_growth(), self.allowed_idle_growth())
    }

    pub fn memory(&self) -> Check {
        let mut result = Check::Passed;
        for case in self.cases.iter().filter(|case| self.has_grown(case)) {
            if case.runs >= RUNS_FOR_MEMORY {
                return Check::Failed;
            }
            result = Check::Unclear;
        }
        result
    }

    /// The worst of the checks on speed, idle time and memory.
    pub fn overall(&self) -> Check {
        self.speed().max(self.idle()).max(self.memory())
    }

    /// Whether there are too few rounds for a result, and every one of them shows a regression.
    pub fn is_failing_so_far(&self) -> bool {
        let most_ratio = 1.0 + self.allowance.slowdown;
        let most_idle = self.allowed_idle_growth();
        self.rounds.iter().all(|round| round.new_cost > round.old_cost * most_ratio)
            || self.rounds.iter().all(|round| round.new_idle - round.old_idle > most_idle)
            || self.memory() == Check::Unclear
    }

    /// The sentence on speed, after the solver's name. `coverage` says which cases were timed.
    pub fn describe_speed(
        &self,
        revision: &str,
        coverage: &str,
        elapsed: Duration,
    ) -> Option<String> {
        let ratio = self.ratio()?;
        let allowed = percent(self.allowance.slowdown);
        let rating = match self.speed() {
            Check::Failed => format!("that is more than the {allowed} allowed"),
            Check::Passed => format!("that is within the {allowed} allowed"),
            Check::Unclear => {
                let gap = (ratio.median / (1.0 + self.allowance.slowdown)).ln().abs();
                let budget = self.criteria.budget_for(gap, Some(ratio), self.rounds(), elapsed);
                format!("it is unclear whether that is within the {allowed} allowed; try {budget}")
            }
        };
        Some(format!(
            "takes {} against {revision}, on {coverage}; {rating}",
            in_words(ratio, self.criteria.metric)
        ))
    }

    /// The sentences on idle time and memory that have failed, after the solver's name.
    pub fn describe_other_failures(&self, revision: &str) -> Vec<String> {
        let mut sentences = Vec::new();
        if let Some(growth) = self.idle_growth()
            && self.idle() == Check::Failed
        {
            let growth = show_duration(Duration::from_secs_f64(growth.median));
            let allowed = show_duration(Duration::from_secs_f64(self.allowed_idle_growth()));
            sentences.push(format!(
                "is idle for {growth} longer than at {revision}, sleeping or waiting; that is more than the {allowed} allowed"
            ));
        }
        let confirmed = self.cases.iter().filter(|case| case.runs >= RUNS_FOR_MEMORY);
        if let Some(text) =
            self.allowance.memory_regression(confirmed.map(CaseRuns::peaks), revision)
        {
            sentences.push(text);
        }
        sentences
    }

    fn idle_growth(&self) -> Option<Estimate> {
        let increases = self.rounds.iter().map(|round| round.new_idle - round.old_idle);
        Estimate::of(increases, self.criteria.risk)
    }

    /// The allowed slowdown in seconds, based on the old version's CPU and idle time together.
    fn allowed_idle_growth(&self) -> f64 {
        let old = median(self.rounds.iter().map(|round| round.old_cpu + round.old_idle));
        (old.unwrap_or(0.0) * self.allowance.slowdown).max(FREE_IDLE_GROWTH)
    }

    fn has_grown(&self, case: &CaseRuns) -> bool {
        let Peaks { new, old, .. } = case.peaks();
        self.allowance.is_memory_exceeded(new, old)
    }
}

impl CaseRuns<'_> {
    fn add(&mut self, RunPair { new, old }: &RunPair) {
        let time = |usage: &Usage| (usage.cpu + usage.idle).as_secs_f64();
        self.total.duration += (new.wall + old.wall).as_secs_f64().max(1e-6);
        self.total.increase += time(new) - time(old);
        self.runs += 1;
        self.instructions = new.instructions;
        if self.runs <= RUNS_FOR_MEMORY {
            self.new_memory.push(new.memory as f64);
            self.old_memory.push(old.memory as f64);
        }
    }

    fn peaks(&self) -> Peaks<'_> {
        let typical = |peaks: &[f64]| median(peaks.iter().copied()).unwrap_or(0.0) as u64;
        Peaks { case: self.name, new: typical(&self.new_memory), old: typical(&self.old_memory) }
    }
}

fn check(estimate: Option<Estimate>, most: f64) -> Check {
    match estimate.and_then(|estimate| estimate.bounds) {
        Some((low, _)) if low > most => Check::Failed,
        Some((_, high)) if high <= most => Check::Passed,
        _ => Check::Unclear,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::MIB;

    /// Twenty rounds against an old version of 1 s and 10 MiB, which take the two usages in turn.
    fn timing(new: [(f64, f64, u64); 2]) -> PairedTiming<'static> {
        let usage = |(cpu, idle, mib): (f64, f64, u64)| {
            let [cpu, idle] = [cpu, idle].map(Duration::from_secs_f64);
            Usage { cpu, idle, wall: cpu + idle, memory: mib * MIB, ..Usage::default() }
        };
        let pair =
            |round: usize| RunPair { new: usage(new[round % 2]), old: usage((1.0, 0.0, 10)) };
        let allowance = Allowance { slowdown: 0.05, memory_growth: 0.25 };
        let mut timing =
            PairedTiming::new(Criteria::new(1, Metric::Cpu, None), allowance, &[("1", pair(0))]);
        for round in 1..=20 {
            timing.add_round(&[(Pick { case: 0, weight: 1.0 }, pair(round))]);
        }
        timing
    }

    #[test]
    fn only_a_sure_slowdown_beyond_the_allowance_fails() {
        for (times, expected, words) in [
            ([1.08, 1.12], Check::Failed, "more than the 5%"),
            ([1.02, 1.04], Check::Passed, "is within"),
            ([1.0, 1.3], Check::Unclear, "unclear"),
        ] {
            let timing = timing(times.map(|cpu| (cpu, 0.0, 10)));
            assert_eq!(timing.overall(), expected);
            let sentence = timing.describe_speed("HEAD", "1 case", Duration::from_secs(1));
            assert!(sentence.unwrap().contains(words));
        }
    }

    #[test]
    fn idle_time_and_memory_fail_even_while_the_cpu_time_is_unclear() {
        assert_eq!(timing([(1.0, 0.04, 25); 2]).overall(), Check::Passed);
        for (idle, mib, words) in
            [(0.06, 10, "is idle for 60.0 ms longer"), (0.0, 26, "uses 26 MiB")]
        {
            let timing = timing([(1.0, idle, mib), (1.3, idle, mib)]);
            assert_eq!(timing.overall(), Check::Failed);
            assert!(timing.describe_other_failures("HEAD")[0].contains(words));
        }
    }
}
