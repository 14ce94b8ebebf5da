//! Takes the results of earlier runs where they are proved to be current.

use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::Batch;
use super::plan::{Place, Plan};
use crate::build::Runnable;
use crate::cache::test_fingerprint::{self, Test};
use crate::cache::{Fingerprint, Inputs};
use crate::judge::Programs;
use crate::model::{TestResult, TestRun, Verdict};

/// Where results are kept for later runs.
pub trait ResultCache: Sync {
    fn get(&self, test: Fingerprint) -> Option<StoredResult>;
    fn put(&self, test: Fingerprint, record: &TestResult, input_sets: &[Fingerprint]);
}

pub struct StoredResult {
    pub record: TestResult,
    /// The keys of its stored inputs. A result without any cannot be proved current.
    pub input_sets: Vec<Fingerprint>,
}

/// The fingerprints of a plan's tests. Each part is worked out once, by the first worker that needs it.
pub struct Reuse<'a> {
    batch: &'a Batch<'a>,
    rules: Vec<OnceLock<Fingerprint>>,
    solvers: Vec<OnceLock<Fingerprint>>,
    cases: Vec<Vec<OnceLock<Option<Fingerprint>>>>,
    /// By a solver's number and a set's key, whether those inputs are current.
    checked: Mutex<HashMap<(usize, Fingerprint), SharedAnswer>>,
}

/// One worker finds it out, and the others wait for that.
type SharedAnswer = Arc<OnceLock<bool>>;

impl<'a> Reuse<'a> {
    pub fn new(batch: &'a Batch<'a>, plan: &Plan) -> Self {
        Self {
            batch,
            rules: vec![OnceLock::new(); plan.problems.len()],
            solvers: vec![OnceLock::new(); plan.solver_count()],
            cases: plan
                .problems
                .iter()
                .map(|problem| vec![OnceLock::new(); problem.cases.len()])
                .collect(),
            checked: Mutex::default(),
        }
    }

    /// `None` where the case cannot be read.
    pub fn fingerprint(
        &self,
        job: TestRun,
        place: Place,
        programs: Programs,
    ) -> Option<Fingerprint> {
        let rules = *self.rules[place.problem].get_or_init(|| {
            let [checker, interactor] = [programs.checker, programs.interactor]
                .map(|program| program.map(Runnable::fingerprint));
            let rules = test_fingerprint::of_rules(job.problem, checker, interactor);
            Fingerprint::of((&job.problem.name, rules, self.batch.options.reruns))
        });
        let solver = *self.solvers[place.solver]
            .get_or_init(|| test_fingerprint::of_solver(job.solver, programs.solver.fingerprint()));
        let case = (*self.cases[place.problem][place.case].get_or_init(|| {
            let files = test_fingerprint::of_case(self.batch.cache(), job.case).ok()?;
            Some(Fingerprint::of((&job.case.name, files)))
        }))?;
        Some(Test { rules, solver, case }.fingerprint())
    }

    /// The result of an earlier run of this test, if the files that it used are unchanged.
    pub fn earlier_result(
        &self,
        test: Fingerprint,
        job: TestRun,
        place: Place,
        programs: Programs,
    ) -> Option<StoredResult> {
        let StoredResult { record, input_sets } = self.batch.results?.get(test)?;
        if input_sets.is_empty()
            || !input_sets.iter().all(|&key| self.is_current(key, place, programs))
        {
            return None;
        }
        let TestResult { verdict, usage, score, message, input_bytes, origin, detail, .. } = record;
        let fresh = TestResult::new(job, verdict, message);
        let record =
            TestResult { usage, score, input_bytes, origin, detail, is_reused: true, ..fresh };
        Some(StoredResult { record, input_sets })
    }

    fn is_current(&self, key: Fingerprint, place: Place, programs: Programs) -> bool {
        let answer = {
            let mut checked = self.checked.lock();
            checked.entry((place.solver, key)).or_default().clone()
        };
        *answer.get_or_init(|| {
            let cache = self.batch.cache();
            let inputs = cache.facts.get::<Inputs>(key).filter(|inputs| inputs.are_current(cache));
            if let Some(inputs) = &inputs {
                programs.solver.run_inputs.add_reused(inputs);
            }
            inputs.is_some()
        })
    }
}

/// Whether a result says something about its test, and not only about the machine at that moment.
pub fn is_worth_keeping(record: &TestResult) -> bool {
    let Some(usage) = &record.usage else { return false };
    // A shutdown or a scheduler signals every process, and may reach the solver first.
    let was_ended = record.verdict == Verdict::RuntimeError
        && ["SIGTERM", "SIGKILL", "SIGHUP", "SIGINT"].contains(&usage.exit.as_str());
    record.verdict != Verdict::JudgeError && !was_ended
}
