//! The judging stage of `ojrun eval`. A worker takes a whole sample, runs it on one case after
//! another until it fails, and gives one result for it.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;

use super::context::RunContext;
use super::programs::{BuiltPrograms, BuiltSolver};
use super::rerun::Reruns;
use super::reuse::is_worth_storing;
use super::scheduler::not_built;
use crate::cache::journal::StoredResult;
use crate::cache::{Fingerprint, Inputs};
use crate::exec::host_name;
use crate::judge::{self, Worker};
use crate::model::{Origin, Problem, SkipCause, Solver, TestResult, TestRun, Verdict};

/// The `case` of a result that is not about one case, as that of a sample that passed.
pub const ALL_CASES: &str = "all";

/// A sample whose files exist.
#[derive(Clone, Copy)]
pub struct SampleRun<'a> {
    pub problem: &'a Problem,
    pub solver: &'a Solver,
    /// Its position among all the samples of the run.
    pub index: usize,
    pub fingerprint: Fingerprint,
}

/// What lasts from one batch of samples to the next.
pub struct SampleJudge<'a> {
    context: &'a RunContext,
    reruns: Reruns<'a>,
    /// Whether each stored set of files is unchanged.
    checked: Mutex<HashMap<Fingerprint, bool>>,
    host: String,
}

impl<'a> SampleJudge<'a> {
    pub fn new(context: &'a RunContext, samples: usize) -> Self {
        let reruns = Reruns::new(context, samples);
        Self { context, reruns, checked: Mutex::default(), host: host_name() }
    }

    /// A sample's result from the journal, if none of the files that it used has changed.
    pub fn earlier_result(&self, fingerprint: Fingerprint) -> Option<TestResult> {
        let journal = self.context.journal.as_ref()?;
        let StoredResult { mut result, input_sets } = journal.get(fingerprint)?;
        let cache = self.context.cache();
        let is_current = |&set: &Fingerprint| {
            let check =
                || cache.facts.get(set).is_some_and(|files: Inputs| files.are_current(cache));
            *self.checked.lock().entry(set).or_insert_with(check)
        };
        if !input_sets.iter().all(is_current) {
            return None;
        }
        result.is_reused = true;
        journal.put(fingerprint, &result, &input_sets);
        Some(result)
    }

    /// Judges a sample, has `annotate` complete its result, and stores that in the journal.
    pub fn judge(
        &self,
        worker: &mut Worker,
        programs: &BuiltPrograms,
        sample: SampleRun,
        annotate: impl Fn(&mut TestResult),
    ) -> TestResult {
        let first = TestRun::new(sample.problem, sample.solver, &sample.problem.cases[0]);
        let (mut result, input_sets) = match programs.solver(sample.problem, sample.solver) {
            Ok(built) => self.run_cases(worker, built, sample.index),
            Err(cause) => {
                (TestResult { case: ALL_CASES.into(), ..not_built(first, true, cause) }, None)
            }
        };
        // Cancelling stops the running programs, which is no error of theirs.
        if result.verdict == Verdict::JudgeError && self.context.is_cancelled() {
            result = TestResult::skipped(first, SkipCause::Interrupt, "the run was interrupted");
        }
        result.origin = Some(Arc::new(Origin { host: self.host.clone(), ..Origin::default() }));
        annotate(&mut result);
        if let (Some(journal), Some(sets)) = (&self.context.journal, input_sets)
            && is_worth_storing(&result)
        {
            journal.put(sample.fingerprint, &result, &Vec::from_iter(sets));
        }
        result
    }

    /// The set of files that a sample's build used, such as headers. Those in the scratch folder
    /// are made of the sample, which its fingerprint covers.
    fn set_of_build(&self, built: BuiltSolver) -> Option<Fingerprint> {
        let inputs = built.programs.solver.build_inputs()?.without(self.context.host.scratch());
        Some(inputs.store(self.context.cache()))
    }

    /// The first failure, or else the slowest case's result with the peak memory of all. It comes
    /// with the sets of files that the build and the runs used, if those are known.
    fn run_cases(
        &self,
        worker: &mut Worker,
        built: BuiltSolver,
        index: usize,
    ) -> (TestResult, Option<BTreeSet<Fingerprint>>) {
        let cpu = |result: &TestResult| result.usage.as_ref().map(|usage| usage.cpu);
        let mut all_sets = self.set_of_build(built).map(|set| BTreeSet::from([set]));
        let mut slowest =
            TestResult::new(built.on(&built.problem.cases[0]), Verdict::JudgeError, "");
        let mut peak_memory = 0;
        for case in built.problem.cases.iter() {
            if self.context.is_cancelled() {
                return (TestResult::new(built.on(case), Verdict::JudgeError, ""), None);
            }
            let mut input_sets = Vec::new();
            let run = || {
                let result;
                (result, input_sets) =
                    judge::run_test_observed(worker, built.on(case), built.programs);
                result
            };
            let result = self.reruns.run(index, run, |_| false);
            match &mut all_sets {
                Some(sets) if !input_sets.is_empty() => sets.extend(input_sets),
                _ => all_sets = None,
            }
            if result.verdict != Verdict::Accepted {
                return (result, all_sets);
            }
            peak_memory = peak_memory.max(result.usage.as_ref().map_or(0, |usage| usage.memory));
            if cpu(&result) >= cpu(&slowest) {
                slowest = result;
            }
        }
        slowest.case = ALL_CASES.into();
        if let Some(usage) = &mut slowest.usage {
            usage.memory = peak_memory;
        }
        (slowest, all_sets)
    }
}
