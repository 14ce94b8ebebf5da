//! Times the versions of one solver that the search asks for, and adds its history to the report.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::snapshot::{CommitRange, Snapshot};
use super::walk::Timeline;
use crate::analysis::history::{Comparison, Pair, SolverHistory, Timings, search};
use crate::analysis::per_case::most_changed_case;
use crate::analysis::speed::{Criteria, FEWEST_ROUNDS};
use crate::commands::profile::{self, Side};
use crate::judge;
use crate::model::{Diagnostic, Finding, Metric, Program, Report, Series};
use crate::runner::{self, BuiltPrograms, BuiltSolver, benchmark};
use crate::text::problem_prefix;

/// A version that has been checked out and built again.
struct Loaded {
    program: Program,
    built: BuiltPrograms,
    snapshot: Snapshot,
}

struct Timer<'a> {
    range: &'a CommitRange<'a>,
    timeline: &'a Timeline<'a>,
    criteria: Criteria,
    budget: Duration,
    loaded: BTreeMap<usize, Loaded>,
    /// The instructions of each version on each case, where they were counted.
    counts: BTreeMap<(usize, usize), u64>,
}

pub fn time(
    range: &CommitRange,
    timeline: &mut Timeline,
    criteria: Criteria,
    budget: Duration,
    report: &mut Report,
) {
    let Timeline { problem, solver, versions, .. } = &*timeline;
    let mut timer = Timer {
        range,
        timeline,
        criteria,
        budget,
        loaded: BTreeMap::new(),
        counts: BTreeMap::new(),
    };
    // What has been judged is reported even if the timing ends early.
    let mut has_failed = false;
    let timings = search(versions, criteria, |pairs| {
        let compared = if has_failed { Ok(Vec::new()) } else { timer.compare(pairs) };
        compared.unwrap_or_else(|error| {
            range.context.add_error(&error);
            has_failed = true;
            Vec::new()
        })
    });

    let history = SolverHistory {
        problem: &problem.name,
        solver: &solver.name,
        cases: &problem.cases,
        versions,
        timings: &timings,
    };
    let finding = |text| Finding::new(&problem.name, &solver.name, text);
    for index in 0..versions.len() {
        report.findings.extend(history.sentences_on(index).into_iter().map(finding));
        if let Some(pair) = history.pair_ending_at(index) {
            report.findings.extend(timer.profile(&timings, pair));
        }
    }
    report.findings.extend(history.conclusions().into_iter().map(finding));
    report.findings.push(finding(history.summary()).routine_if(true));
    report.history.extend(history.rows());
    let unsettled = if has_failed { Vec::new() } else { history.unsettled() };
    for (old, new) in unsettled {
        range.context.diagnostics.add(Diagnostic::unclear(format!(
            "{}it is unclear whether the speed of {} changes between {} and {}; give a larger `--budget`",
            problem_prefix(&problem.name),
            solver.name,
            versions[old].commit.short_hash(),
            versions[new].commit.short_hash()
        )));
    }
    for ((version, case), count) in timer.counts {
        if let Some(usage) = &mut timeline.results[version][case].usage {
            usage.instructions = Some(count);
        }
    }
}

impl Timer<'_> {
    /// Times each pair on the cases that both pass. Pairs with the same cases share their rounds.
    fn compare(&mut self, pairs: &[Pair]) -> Result<Vec<(Pair, Comparison)>> {
        let versions = &self.timeline.versions;
        let mut by_cases: BTreeMap<Vec<usize>, Vec<Pair>> = BTreeMap::new();
        for &(old, new) in pairs {
            by_cases
                .entry(versions[old].cases_in_common(&versions[new]))
                .or_default()
                .push((old, new));
        }
        let mut comparisons = Vec::new();
        for (cases, pairs) in by_cases.into_iter().filter(|(cases, _)| !cases.is_empty()) {
            comparisons.extend(self.compare_on(&cases, &pairs)?);
        }
        Ok(comparisons)
    }

    fn compare_on(&mut self, cases: &[usize], pairs: &[Pair]) -> Result<Vec<(Pair, Comparison)>> {
        let indexes =
            Vec::from_iter(BTreeSet::from_iter(pairs.iter().flat_map(|&(old, new)| [old, new])));
        let loaded_before = self.loaded.len();
        for &index in &indexes {
            self.load(index)?;
        }
        let solvers: Vec<BuiltSolver> =
            indexes.iter().map(|&index| self.solver(index)).collect::<Result<_>>()?;
        let position = |version: usize| indexes.partition_point(|&other| other < version);
        let criteria = self.criteria;
        let ratio = |all: &[Series], (old, new): Pair| {
            all[position(new)].over(&all[position(old)], criteria.risk)
        };
        let budget = self.budget * (self.loaded.len() - loaded_before).max(1) as u32;
        let all_series = benchmark::time(self.range.context, &solvers, cases, budget, |all| {
            let has_failed = |version| all[position(version)].failure.is_some();
            pairs.iter().all(|&(old, new)| {
                let has_rounds = all[position(old)].rounds.len() >= FEWEST_ROUNDS;
                has_failed(old)
                    || has_failed(new)
                    || (has_rounds && criteria.is_tight(ratio(all, (old, new))))
            })
        })?;

        for (&index, series) in indexes.iter().zip(&all_series) {
            if let Some(failure) = &series.failure {
                self.range.context.diagnostics.add(Diagnostic::warning(format!(
                    "{}{} got {} on case {} while it was being timed",
                    problem_prefix(&failure.problem),
                    self.name(index),
                    failure.verdict,
                    failure.case
                )));
            }
            if series.metric != Metric::Instructions {
                continue;
            }
            for &case in cases {
                self.counts
                    .extend(series.typical_on(case).map(|count| ((index, case), count as u64)));
            }
        }
        let comparison = |&pair: &Pair| {
            let ratio = ratio(&all_series, pair);
            let mut sides = [&all_series[position(pair.0)], &all_series[position(pair.1)]];
            if ratio.is_some_and(|ratio| ratio.median < 1.0) {
                sides.reverse();
            }
            (pair, Comparison { ratio, case: most_changed_case(sides[0], sides[1]) })
        };
        Ok(pairs.iter().map(comparison).collect())
    }

    fn load(&mut self, index: usize) -> Result<()> {
        if self.loaded.contains_key(&index) {
            return Ok(());
        }
        let Timeline { problem, solver, versions, .. } = self.timeline;
        let context = self.range.context;
        ensure!(!context.is_cancelled(), "the run was stopped");
        context.show_activity(&format!(
            "{}building {}",
            problem_prefix(&problem.name),
            self.name(index)
        ));
        let snapshot = self.range.snapshot(versions[index].commit.number)?;
        let program = snapshot.program(problem, solver).ok().flatten().cloned();
        let program =
            program.with_context(|| format!("{} is no longer found", self.name(index)))?;
        let built = runner::build(&snapshot.context, [&program]);
        self.loaded.insert(index, Loaded { program, built, snapshot });

        // Only an observed run finds the files that a solver wants in place of the standard streams.
        let built = self.solver(index)?;
        let cases = versions[index].finished_cases();
        self.loaded[&index].snapshot.context.map(&cases, |worker, &case| {
            judge::run_test_observed(worker, built.on(&problem.cases[case]), built.programs);
        });
        Ok(())
    }

    /// A version that has been loaded, with today's problem and checker.
    fn solver(&self, index: usize) -> Result<BuiltSolver<'_>> {
        let Loaded { program, built, .. } = &self.loaded[&index];
        let Timeline { problem, solver, .. } = self.timeline;
        let programs = self.range.today.programs.with_helpers(problem, built.require(program)?);
        Ok(BuiltSolver { problem, solver, programs: programs.map_err(|cause| anyhow!("{cause}"))? })
    }

    fn name(&self, index: usize) -> String {
        format!(
            "{} at {}",
            self.timeline.solver.name,
            self.timeline.versions[index].commit.short_hash()
        )
    }

    fn profile(&self, timings: &Timings, pair: Pair) -> Option<Finding> {
        let ratio = timings.step(pair)?.median;
        let case = &self.timeline.problem.cases[timings.comparisons[&pair].case?];
        let side = |index| Some(Side { built: self.solver(index).ok()?, name: self.name(index) });
        let (fast, slow) = if ratio > 1.0 { pair } else { (pair.1, pair.0) };
        profile::explain(
            self.range.context,
            side(fast)?,
            side(slow)?,
            case,
            ratio.max(ratio.recip()),
        )
    }
}
