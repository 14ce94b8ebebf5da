//! Judges while recording the files that the programs use.

use std::path::Path;

use super::{Judge, Programs};
use crate::cache::{Fingerprint, Inputs, LookUps};
use crate::exec::Observation;
use crate::model::{TestResult, TestRun};

/// What was seen of the solver, and of the problem's own programs.
struct Observations {
    solver: Observation,
    helpers: Observation,
}

impl Judge<'_> {
    /// Judges a job, and returns with its row the keys of its stored inputs, if those are known.
    pub fn judge_observed(
        &mut self,
        job: TestRun,
        programs: Programs,
    ) -> (TestResult, Option<Vec<Fingerprint>>) {
        let (record, seen) =
            self.observe(|judge| judge.judge(job, programs), |record| record.verdict.is_clean());
        let (cache, known) =
            (self.court.cache, Vec::from_iter(programs.own_folders().chain(job.case.files())));
        let inputs = |observation| Inputs::record(cache, observation, &known, LookUps::UseContents);
        let mut keys = programs.solver.run_inputs.add(cache, inputs(seen.solver));
        if let Some(helper) = programs.checker.or(programs.interactor) {
            let more = helper.run_inputs.add(cache, inputs(seen.helpers));
            keys = keys.zip(more).map(|(keys, more)| [keys, more].concat());
        }
        (record, keys)
    }

    /// Does some work whose result is to be cached, and returns its inputs beyond the `known` paths.
    pub fn with_inputs<T>(
        &mut self,
        known: &[&Path],
        work: impl FnMut(&mut Self) -> T,
    ) -> (T, Option<Inputs>) {
        // Nothing here can tell whether an output is right.
        let (result, Observations { mut solver, helpers }) = self.observe(work, |_| false);
        solver.merge(helpers);
        (result, Inputs::record(self.court.cache, solver, known, LookUps::UseContents))
    }

    /// Where being observed may have changed the result, the work is done again without that.
    fn observe<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> T,
        is_success: impl Fn(&T) -> bool,
    ) -> (T, Observations) {
        self.solvers.start_observing();
        self.helpers.start_observing();
        let mut result = work(self);
        let mut solver = self.solvers.stop_observing();
        let helpers = self.helpers.stop_observing();
        let may_have_failed_a_call =
            solver.may_have_failed_a_call || helpers.may_have_failed_a_call;
        if solver.was_slowed || (may_have_failed_a_call && !is_success(&result)) {
            result = work(self);
            solver.is_partial = true;
        }
        (result, Observations { solver, helpers })
    }
}

impl<'a> Programs<'a> {
    /// The folders in the cache that they were built into.
    pub fn own_folders(self) -> impl Iterator<Item = &'a Path> {
        let programs = [Some(self.solver), self.checker, self.interactor];
        programs.into_iter().flatten().flat_map(|program| program.own_folders())
    }
}
