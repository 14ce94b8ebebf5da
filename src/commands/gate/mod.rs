//! The regression gate, which compares a run with a `--baseline` or with the revisions of `--against`.
//!
//! Each revision is judged first, with its own cases, answers, checker and settings. That shows which
//! of today's failures are known. Then each solver that has changed is timed against its old version.

mod old_side;
mod pair;
mod timing;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::options::{GateOptions, RunOptions};
use super::revision::Revision;
use crate::analysis::baseline::Baseline;
use crate::analysis::speed::{Criteria, DEFAULT_MARGIN};
use crate::analysis::{SolverSummary, gate, score_change};
use crate::cache::Fingerprint;
use crate::discover::{Request, Scope};
use crate::exec::host_name;
use crate::fs::shown;
use crate::model::{Change, Diagnostic, Finding, Problem, Report, TestResult, TestRun};
use crate::report::stored;
use crate::runner::{BuiltPrograms, Prepared, RunContext};
use old_side::OldSide;

/// What a run is compared with. Without a baseline or a revision, its methods do nothing.
#[derive(Default)]
pub struct Gate {
    options: GateOptions,
    request: Request,
    baseline: Option<Baseline>,
    /// The regressions for the baseline's cases that no longer exist.
    vanished: Vec<Finding>,
    revisions: Vec<Revision>,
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
        Ok(Self {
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
            match OldSide::judge(context, &today.problems, &self.request, revision) {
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
            Some(baseline) => self.check_baseline(context, baseline, &today.problems, report),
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
        problems: &[Problem],
        report: &mut Report,
    ) -> Result<()> {
        let results = &report.results;
        let max_slowdown = self.options.max_slowdown;
        let timings = baseline.timings(results, max_slowdown);
        if max_slowdown.is_some() {
            context.diagnostics.add(Diagnostic::warning(baseline.caveat(&host_name())));
        } else if !timings.is_empty() {
            context.diagnostics.add(Diagnostic::info(baseline.caveat(&host_name())));
        }
        report.findings.extend(gate::changes(results));
        report.findings.extend(baseline.regressions(problems, results, self.options.allowance()));
        report.findings.extend_from_slice(&self.vanished);
        report.findings.extend(timings);
        ensure!(
            max_slowdown.is_none() || results.is_empty() || baseline.has_timings(results),
            "the baseline has no timings of these cases for --max-slowdown"
        );
        if max_slowdown.is_some() {
            baseline.ensure_same_starts(results)?;
        }
        Ok(())
    }

    fn check_revisions(
        &self,
        context: &RunContext,
        today: &Prepared,
        report: &mut Report,
    ) -> Result<()> {
        report.findings.extend(gate::changes(&report.results));
        for old in &self.old_sides {
            for summary in SolverSummary::all(&report.results) {
                let before =
                    Vec::from_iter(summary.results.iter().map(|result| old.earlier_result(result)));
                report.findings.extend(score_change::finding(
                    &today.problems,
                    &summary.results,
                    &before,
                ));
                let earlier = old.earlier_summary(summary.first());
                report.findings.extend(gate::new_shortfall(&summary, &earlier, &old.name));
            }
        }
        for old in &self.old_sides {
            if context.is_cancelled() {
                break;
            }
            let old_programs = old.build_solvers();
            let pairs = pair::changed_solvers(context, today, &report.results, old, &old_programs);
            let criteria = Criteria::new(pairs.len() * self.old_sides.len(), DEFAULT_MARGIN);
            for pair in pairs.iter().take_while(|_| !context.is_cancelled()) {
                report.findings.extend(pair.changed_answers(context, old));
                timing::time(context, &self.options, pair, &old.name, criteria, report)?;
            }
        }
        Ok(())
    }
}
