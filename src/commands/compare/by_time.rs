//! Ranks one problem's variants by CPU time or by instructions, and says why they differ.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::analysis::ranking::Ranking;
use crate::analysis::speed::{Criteria, RISK, in_words};
use crate::analysis::{SolverSummary, per_case};
use crate::commands::profile::{self, Side};
use crate::commands::terminal::Terminal;
use crate::model::{
    Conclusion, Diagnostic, Finding, Metric, Problem, Ratio, Report, Series, SkipCause, TestResult,
    Verdict,
};
use crate::report::{Verbosity, by_case, ranking};
use crate::runner::{BuiltPrograms, BuiltSolver, RunContext, benchmark};
use crate::text::problem_prefix;

/// One problem's variants, once they have been judged.
pub struct Variants<'a> {
    pub context: &'a RunContext,
    pub terminal: &'a Terminal,
    pub problem: &'a Problem,
    /// The results of each of the problem's solvers.
    pub summaries: &'a [SolverSummary],
    /// The variants whose outputs differ from another's, on cases without an answer.
    pub disagreeing: Vec<String>,
    pub reference: Option<&'a str>,
    pub criteria: Criteria,
}

/// A variant that passes some cases, and exceeds the time or memory limit on the others.
struct OverLimit<'a> {
    built: BuiltSolver<'a>,
    summary: &'a SolverSummary,
}

impl<'a> Variants<'a> {
    /// Shows the tables, adds the ratios to the report, and returns the findings.
    pub fn rank(
        &self,
        programs: &'a BuiltPrograms,
        budget: Duration,
        report: &mut Report,
    ) -> Result<Vec<Finding>> {
        let problem = self.problem;
        let mut findings = Vec::new();
        let mut passing = Vec::new();
        let mut over_limit = Vec::new();
        for (solver, summary) in problem.solvers.iter().zip(self.summaries) {
            let built = programs.solver(problem, solver).ok();
            match summary.results.iter().find(|result| !result.verdict.is_clean()) {
                Some(failure) => findings.push(not_ranked(failure, "")),
                None if self.disagreeing.contains(&solver.name) => {}
                None => passing.extend(built),
            }
            if let Some(built) = built.filter(|_| is_only_over_limit(summary)) {
                over_limit.push(OverLimit { built, summary });
            }
        }
        let timings = over_limit.len() + usize::from(passing.len() > 1);
        let budget = budget / timings.max(1) as u32;

        let mut all_series = self.time_passing(&passing, budget, &mut findings)?;
        let conclusions =
            self.ranking(&all_series).map(|ranking| ranking.against_previous()).unwrap_or_default();
        let ranked = self.ranking(&all_series).map(|ranking| ranking.reference.name.clone());
        let mut reference =
            passing.iter().copied().find(|built| Some(&built.solver.name) == ranked.as_ref());
        if reference.is_none() {
            // Every variant is over a limit, so the one that passes most takes the reference's place.
            over_limit.sort_by_key(|variant| passed_cases(variant.summary).len());
            reference = over_limit.pop().map(|variant| variant.built);
        }
        let mut ratios =
            self.ratios(&all_series, reference.map(|built| built.solver.name.as_str()));
        if let Some(reference) = reference {
            for variant in &over_limit {
                let pair =
                    self.time_over_limit(variant, reference, budget, &mut ratios, &mut findings)?;
                add_new_series(&mut all_series, pair);
            }
        }
        if let [only] = passing[..]
            && over_limit.is_empty()
        {
            let text =
                format!("{} has no other passing variant to be timed against", only.solver.name);
            findings.push(Finding::new(&problem.name, &only.solver.name, text));
        }

        let in_full = self.terminal.live.verbosity == Verbosity::Verbose;
        self.terminal.live.print_unless_quiet(&by_case::table(
            &all_series,
            self.summaries,
            in_full,
        ));
        for series in all_series.iter().filter(|series| series.metric == Metric::Instructions) {
            report
                .results
                .set_instructions(&problem.name, &series.name, |case| series.typical_on(case));
        }
        let sizes = self.sizes();
        for series in all_series.iter().filter(|series| !series.rounds.is_empty()) {
            let conclusion = conclusions.get(&series.name).copied();
            report.timings.push(per_case::timing(problem, series, &sizes, conclusion));
        }
        report.ratios.extend(ratios);
        Ok(findings)
    }

    /// Times the variants that passed every case, and shows their table.
    fn time_passing(
        &self,
        passing: &[BuiltSolver],
        budget: Duration,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<Series>> {
        let problem = self.problem;
        if passing.len() < 2 {
            let untimed = |built: &BuiltSolver| Series {
                name: built.solver.name.clone(),
                ..Series::default()
            };
            return Ok(passing.iter().map(untimed).collect());
        }
        let started = Instant::now();
        let all_series =
            self.time(passing, &Vec::from_iter(0..problem.cases.len()), budget, findings)?;
        let elapsed = started.elapsed();
        let Some(ranking) = self.ranking(&all_series).filter(|ranking| ranking.rounds() > 0) else {
            return Ok(all_series);
        };
        let sizes = self.sizes();
        let counter = self.context.meter.counter_name();
        self.terminal.live.print_unless_quiet(&ranking::table(
            &problem.title(),
            &ranking,
            &sizes,
            elapsed,
            counter,
        ));
        findings.extend(ranking.findings(problem, &sizes, elapsed));
        for (fast, slow) in
            ranking.neighbours().filter(|(fast, slow)| ranking.is_slower(fast, slow))
        {
            findings.extend(self.profile(passing, fast, slow));
        }
        for (&built, series) in passing.iter().zip(&all_series) {
            if !series.is_warm && series.metric == Metric::Cpu {
                self.warn_of_start_up(built, series)?;
            }
        }
        Ok(all_series)
    }

    /// Times a variant against the reference, on the cases that both pass.
    fn time_over_limit(
        &self,
        variant: &OverLimit,
        reference: BuiltSolver,
        budget: Duration,
        ratios: &mut [Ratio],
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<Series>> {
        let problem = self.problem;
        let of_reference =
            self.summaries.iter().find(|summary| summary.first().solver == reference.solver.name);
        let (cases, others): (Vec<usize>, Vec<usize>) =
            (of_reference.into_iter().flat_map(passed_cases))
                .partition(|&case| variant.summary.results[case].verdict.is_clean());
        if cases.is_empty() {
            return Ok(Vec::new());
        }
        let solvers = [reference, variant.built];
        let pair = self.time(&solvers, &cases, budget, findings)?;
        let [theirs, own] = &pair[..] else { return Ok(pair) };
        let Some(estimate) = own.over(theirs, self.criteria.risk) else { return Ok(pair) };
        for ratio in ratios.iter_mut().filter(|ratio| ratio.solver == own.name) {
            ratio.estimate = Some(estimate);
        }
        let mut texts = vec![format!(
            "on the {} of {} cases that it passes, {} takes {} against {}",
            cases.len(),
            problem.cases.len(),
            own.name,
            in_words(estimate, own.metric),
            theirs.name
        )];
        let has_failed = |case: &usize| variant.summary.results[*case].verdict.is_failure();
        let over_limit_cases = Vec::from_iter(others.into_iter().filter(has_failed));
        texts.extend(per_case::crossover(theirs, own, &over_limit_cases, &self.sizes(), RISK));
        findings.extend(texts.into_iter().map(|text| Finding::new(&problem.name, &own.name, text)));
        if self.criteria.conclusion(Some(estimate)) == Conclusion::Slower {
            findings.extend(self.profile(&solvers, theirs, own));
        }
        Ok(pair)
    }

    fn time(
        &self,
        solvers: &[BuiltSolver],
        cases: &[usize],
        budget: Duration,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<Series>> {
        let all_series = benchmark::time(self.context, solvers, cases, budget, |series| {
            self.ranking(series).is_none_or(|ranking| ranking.is_settled())
        })?;
        for failure in all_series.iter().filter_map(|series| series.failure.as_ref()) {
            let finding = not_ranked(failure, " while it was being timed");
            findings.push(finding.failing_if(failure.is_unexpected()));
        }
        Ok(all_series)
    }

    fn ranking<'s>(&self, series: &'s [Series]) -> Option<Ranking<'s>> {
        Ranking::new(series, self.reference, self.criteria)
    }

    /// The size of each case's input.
    fn sizes(&self) -> Vec<u64> {
        let size = |case: usize| {
            self.summaries.iter().find_map(|summary| summary.results[case].input_bytes)
        };
        (0..self.problem.cases.len()).map(|case| size(case).unwrap_or(0)).collect()
    }

    fn profile(&self, solvers: &[BuiltSolver], fast: &Series, slow: &Series) -> Option<Finding> {
        let side = |series: &Series| {
            let built = *solvers.iter().find(|built| built.solver.name == series.name)?;
            Some(Side { built, name: series.name.clone() })
        };
        let case = &self.problem.cases[per_case::most_changed_case(fast, slow)?];
        let ratio = slow.over(fast, self.criteria.risk)?.median;
        profile::explain(self.context, side(fast)?, side(slow)?, case, ratio)
    }

    fn warn_of_start_up(&self, built: BuiltSolver, series: &Series) -> Result<()> {
        let start_up = benchmark::start_up_time(self.context, built)?;
        if let Some(fraction) = per_case::start_up_fraction(series, start_up) {
            self.context.diagnostics.add(Diagnostic::warning(format!(
                "{}start-up is about {:.0}% of the time of {}, measured with an empty input; larger cases would give a better comparison",
                problem_prefix(&self.problem.name),
                fraction * 100.0,
                series.name
            )));
        }
        Ok(())
    }

    /// A ratio for each variant but the reference.
    fn ratios(&self, series: &[Series], reference_name: Option<&str>) -> Vec<Ratio> {
        let reference = series.iter().find(|series| Some(series.name.as_str()) == reference_name);
        let reference_name =
            reference_name.or(self.reference).unwrap_or(&self.problem.solvers[0].name);
        let mut ratios = Vec::new();
        for summary in self.summaries {
            let solver = &summary.first().solver;
            if solver == reference_name {
                continue;
            }
            let own = series.iter().find(|series| series.name == *solver);
            if let (Some(own), Some(reference)) = (own, reference) {
                ratios.push(self.criteria.ratio(&self.problem.name, own, reference));
                continue;
            }
            // With a series and no reference, every variant has failed while it was being timed.
            let fails = own.is_some()
                || self.disagreeing.contains(solver)
                || summary.results.iter().any(|result| result.verdict.is_failure());
            ratios.push(Ratio {
                problem: self.problem.name.clone(),
                solver: solver.clone(),
                reference: reference_name.into(),
                metric: self.criteria.metric,
                estimate: None,
                conclusion: if fails { Conclusion::Fails } else { Conclusion::Unclear },
            });
        }
        ratios
    }
}

fn not_ranked(
    TestResult { problem, solver, case, verdict, .. }: &TestResult,
    when: &str,
) -> Finding {
    Finding::new(
        problem,
        solver,
        format!("{solver} is not ranked: it got {verdict} on case {case}{when}"),
    )
}

/// Adds the series of the variants that have none with rounds yet.
fn add_new_series(all_series: &mut Vec<Series>, more: Vec<Series>) {
    all_series.retain(|series| !series.rounds.is_empty());
    for series in more {
        if all_series.iter().all(|other| other.name != series.name) {
            all_series.push(series);
        }
    }
}

fn passed_cases(summary: &SolverSummary) -> Vec<usize> {
    (0..summary.results.len()).filter(|&case| summary.results[case].verdict.is_clean()).collect()
}

fn is_only_over_limit(summary: &SolverSummary) -> bool {
    let is_over = |result: &TestResult| {
        matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
            || result.skip_cause == Some(SkipCause::EarlierFailure)
    };
    let over = summary.results.iter().filter(|result| is_over(result)).count();
    let passed = passed_cases(summary).len();
    over > 0 && passed > 0 && over + passed == summary.results.len()
}
