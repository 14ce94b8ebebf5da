//! The regression gate, which compares a run with a `--baseline` or with the revisions of `--against`.
//!
//! Each revision is judged first, with its own cases, answers, checker and settings. That shows which
//! of today's failures are known. Then each solver that has changed is timed against its old version.

mod old_side;
mod pair;
mod scores;
mod timing;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::options::{GateOptions, RunOptions};
use super::revision::Revision;
use crate::analysis::baseline::Baseline;
use crate::analysis::paired_scores::ScoreCriteria;
use crate::analysis::speed::Criteria;
use crate::analysis::{SolverSummary, gate};
use crate::cache::Fingerprint;
use crate::discover::{Request, Scope};
use crate::exec::host_name;
use crate::fs::shown;
use crate::model::{
    Change, Diagnostic, Finding, Metric, Problem, Report, Solver, TestResult, TestRun,
};
use crate::report::stored;
use crate::runner::{BuiltPrograms, Plan, Prepared, RunContext};
use old_side::OldSide;
use scores::Scores;

/// What a run is compared with. Without a baseline or a revision, its methods do nothing.
#[derive(Default)]
pub struct Gate {
    options: GateOptions,
    request: Request,
    baseline: Option<Baseline>,
    /// The regressions for the baseline's cases that no longer exist.
    vanished: Vec<Finding>,
    revisions: Vec<Revision>,
    /// The solvers of all shards, if there is a revision.
    all_solvers: Vec<Solver>,
    /// The revisions, once they have been judged.
    old_sides: Vec<OldSide>,
}

impl Gate {
    /// Reads the baseline or finds the revisions, so that an error shows before anything is built.
    pub fn load(options: &RunOptions, problems: &[Problem], scope: &Scope) -> Result<Self> {
        let mut baseline = None;
        if let Some(path) = &options.gate.baseline {
            let joined = Baseline::join(stored::read(path)?.results.to_vec(), problems);
            baseline = Some(joined.with_context(|| format!("cannot use {}", shown(path)))?);
        }
        let vanished =
            baseline.iter().flat_map(|baseline| baseline.vanished(|key| scope.covers(key)));
        let solvers = problems.iter().flat_map(|problem| &problem.solvers);
        Ok(Self {
            all_solvers: solvers.filter(|_| !options.gate.against.is_empty()).cloned().collect(),
            options: options.gate.clone(),
            request: options.request.clone(),
            vanished: vanished.collect(),
            baseline,
            revisions: Revision::find_all(&options.gate.against, problems)?,
            old_sides: Vec::new(),
        })
    }

    /// The fingerprint of the comparison, on which all shards must agree.
    pub fn fingerprint(&self) -> Fingerprint {
        let verdicts = self.baseline.as_ref().map(|baseline| baseline.verdicts);
        let commits = BTreeSet::from_iter(self.revisions.iter().map(|revision| &revision.commit));
        Fingerprint::of((
            verdicts,
            commits,
            self.options.max_slowdown,
            self.options.max_memory_growth,
        ))
    }

    pub fn baseline_results(&self) -> impl Iterator<Item = &TestResult> {
        self.baseline.iter().flat_map(Baseline::results)
    }

    pub fn judge_revisions(&mut self, context: &RunContext, today: &Prepared) -> Result<()> {
        for revision in &self.revisions {
            match OldSide::judge(
                context,
                &today.problems,
                &self.all_solvers,
                &self.request,
                revision,
            ) {
                Ok(old_side) => self.old_sides.push(old_side),
                // After an interrupt, the run continues to its report, in which every result is SKIP.
                Err(_) if context.is_cancelled() => break,
                Err(error) => return Err(error.context(format!("cannot judge {}", revision.name))),
            }
        }
        Ok(())
    }

    /// How a result compares with the earlier one. Of several revisions, the worst change counts.
    pub fn change_of(
        &self,
        programs: &BuiltPrograms,
        test: TestRun,
        result: &TestResult,
    ) -> Option<Change> {
        match &self.baseline {
            Some(baseline) => Some(Change::of(result, baseline.known_result(result))),
            None => self.old_sides.iter().map(|old| old.change_of(programs, test, result)).min(),
        }
    }

    /// Adds to the report what has changed, and which of it fails the run.
    pub fn find_regressions(&self, context: &RunContext, today: &Prepared, report: &mut Report) {
        let result = match &self.baseline {
            Some(baseline) => self.check_baseline(context, baseline, today, report),
            None if self.old_sides.is_empty() => Ok(()),
            None => self.check_revisions(context, today, report),
        };
        if let Err(error) = result {
            context.add_error(&error);
        }
    }

    fn check_baseline(
        &self,
        context: &RunContext,
        baseline: &Baseline,
        today: &Prepared,
        report: &mut Report,
    ) -> Result<()> {
        let results = &report.results;
        let max_slowdown = self.options.max_slowdown;
        let metric = context.meter.metric();
        let timings = baseline.timings(results, metric, max_slowdown);
        if metric == Metric::Cpu && max_slowdown.is_some() {
            context.diagnostics.add(Diagnostic::warning(baseline.caveat(&host_name())));
        } else if metric == Metric::Cpu && !timings.is_empty() {
            context.diagnostics.add(Diagnostic::info(baseline.caveat(&host_name())));
        }
        report.findings.extend(gate::changes(results));
        let plan = Plan::new(&today.problems);
        let criteria = ScoreCriteria::new(plan.solver_count(), None);
        for ((problem, solver), summary) in plan.solvers().zip(SolverSummary::all(results)) {
            let before =
                Vec::from_iter(summary.results.iter().map(|result| baseline.earlier(result)));
            let new = today.programs.solver(problem, solver).ok();
            let scores = Scores { results: &summary.results, before: &before, new, old: None };
            report.findings.extend(scores::finding(context, today, scores, criteria));
        }
        report.findings.extend(baseline.regressions(results, self.options.allowance()));
        report.findings.extend_from_slice(&self.vanished);
        report.findings.extend(timings);
        if max_slowdown.is_none() || results.is_empty() {
            return Ok(());
        }
        let has_timings = baseline.has_timings(results, metric);
        if metric == Metric::Instructions {
            ensure!(
                has_timings,
                "the baseline has no instruction counts; write it with `--metric instructions`"
            );
            return Ok(());
        }
        ensure!(has_timings, "the baseline has no timings of these cases for --max-slowdown");
        baseline.ensure_same_starts(results)
    }

    fn check_revisions(
        &self,
        context: &RunContext,
        today: &Prepared,
        report: &mut Report,
    ) -> Result<()> {
        report.findings.extend(gate::changes(&report.results));
        let all_old_programs = Vec::from_iter(self.old_sides.iter().map(OldSide::build_solvers));
        let plan = Plan::new(&today.problems);
        let criteria = ScoreCriteria::new(plan.solver_count() * self.old_sides.len(), None);
        for (old, old_programs) in self.old_sides.iter().zip(&all_old_programs) {
            for ((problem, solver), summary) in
                plan.solvers().zip(SolverSummary::all(&report.results))
            {
                let before =
                    Vec::from_iter(summary.results.iter().map(|result| old.earlier_result(result)));
                let new = today.programs.solver(problem, solver).ok();
                let old_runnable = old
                    .old_program(summary.first())
                    .and_then(|program| old_programs.get(program).ok());
                let old_version =
                    new.zip(old_runnable).map(|(new, runnable)| new.with_program(runnable));
                let scores =
                    Scores { results: &summary.results, before: &before, new, old: old_version };
                report.findings.extend(scores::finding(context, today, scores, criteria));
                let earlier = old.earlier_summary(summary.first());
                report.findings.extend(gate::new_shortfall(&summary, &earlier, &old.name));
            }
        }
        for (old, old_programs) in self.old_sides.iter().zip(&all_old_programs) {
            if context.is_cancelled() {
                break;
            }
            let pairs = pair::changed_solvers(context, today, &report.results, old, old_programs);
            let criteria =
                Criteria::new(pairs.len() * self.old_sides.len(), context.meter.metric(), None);
            for pair in pairs.iter().take_while(|_| !context.is_cancelled()) {
                report.findings.extend(pair.changed_answers(context, old));
                timing::time(context, &self.options, pair, &old.name, criteria, report)?;
            }
        }
        Ok(())
    }
}
