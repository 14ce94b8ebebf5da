//! `--against`: compares the work tree with earlier revisions.
//!
//! Each revision is judged first, with its own cases, answers, checker and settings. That says which
//! of today's failures are known. Then each solver that has changed is timed against its old version.

mod old_side;
mod pair;
mod timing;

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::analysis::gate::{self, Allowance};
use crate::analysis::speed::{Criteria, DEFAULT_MARGIN};
use crate::analysis::{SolverSummary, score_change};
use crate::commands::revision::Revision;
use crate::discover::Request;
use crate::model::{Change, Diagnostics, Report, Results, TestResult};
use crate::runner::{Batch, Prepared};
use old_side::OldSide;
use pair::Pair;

pub struct Gate<'a> {
    pub batch: &'a Batch<'a>,
    /// Today's problems.
    pub prepared: &'a Prepared<'a>,
    pub request: &'a Request,
    pub allowance: Allowance,
    /// The most time for timing one solver, if the user has set that.
    pub budget: Option<Duration>,
}

impl Gate<'_> {
    /// Fills the report. `judge` judges today's solvers, given how each row stands to the revisions.
    pub fn run(
        &self,
        revisions: &[Revision],
        judge: impl FnOnce(&(dyn Fn(&TestResult) -> Change + Sync)) -> Results,
        report: &mut Report,
    ) -> Result<()> {
        // The warnings and errors of a revision's own run are not shown.
        let unshown = Diagnostics::new(|_| {});
        let mut old_sides = Vec::new();
        for revision in revisions {
            let old_side = OldSide::judge(self, revision, &unshown);
            old_sides.push(old_side.with_context(|| format!("cannot judge {}", revision.name))?);
        }
        let mut entrants = HashMap::new();
        for entrant in self.prepared.entrants().flatten() {
            entrants.insert([&*entrant.problem.name, &entrant.solver.name], entrant);
        }
        report.results = judge(&|row| {
            let today = entrants.get(&[&*row.problem, &row.solver]).copied();
            // The worst change sorts first.
            old_sides.iter().map(|old| old.change_of(row, today)).min().unwrap_or(Change::New)
        });

        report.findings = gate::changes(&report.results);
        for old in &old_sides {
            for standing in SolverSummary::all(&report.results) {
                let before = Vec::from_iter(standing.rows.iter().map(|row| old.earlier_row(row)));
                report.findings.extend(score_change::finding(
                    self.prepared.problems,
                    &standing.rows,
                    &before,
                ));
                let earlier = old.standing_of(standing.first());
                report.findings.extend(gate::new_shortfall(
                    &standing,
                    &earlier,
                    &old.revision.name,
                ));
            }
        }
        for old in &old_sides {
            if !self.batch.host.cancel.is_requested() {
                self.time_changed_solvers(old, revisions.len(), report)?;
            }
        }
        Ok(())
    }

    fn time_changed_solvers(
        &self,
        old: &OldSide,
        revisions: usize,
        report: &mut Report,
    ) -> Result<()> {
        let problems = old.solvers_on_todays_cases(self.prepared.problems);
        let old_prepared = old.batch.build_programs(&problems);
        let pairs = Pair::all(self, old, &old_prepared, &report.results);
        let criteria = Criteria::new(pairs.len() * revisions, DEFAULT_MARGIN);
        for pair in &pairs {
            if self.batch.host.cancel.is_requested() {
                break;
            }
            report.findings.extend(pair.changed_answers(self, old));
            timing::time(self, pair, &old.revision.name, criteria, report)?;
        }
        Ok(())
    }
}
