//! Stores results in the journal, and takes those of earlier runs that are proved to be current.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::context::RunContext;
use super::plan::{Plan, Position};
use crate::build::Runnable;
use crate::cache::journal::StoredResult;
use crate::cache::{Cache, Fingerprint, Inputs, test_fingerprint};
use crate::judge::TestPrograms;
use crate::model::{TestResult, TestRun, Verdict, WarmRuns};

/// Access to the journal, which checks each stored set of files only once for each solver.
pub struct Reuse<'a> {
    context: &'a RunContext,
    /// Whether a set is current, by the fingerprints of the solver and of the set.
    checked: Mutex<HashMap<[Fingerprint; 2], Arc<OnceLock<bool>>>>,
}

impl<'a> Reuse<'a> {
    pub fn new(context: &'a RunContext) -> Self {
        Self { context, checked: Mutex::default() }
    }

    /// An earlier result of this test with the keys of its sets of files, if none of those changed.
    pub fn earlier_result(
        &self,
        fingerprint: Option<Fingerprint>,
        test: TestRun,
        programs: TestPrograms,
    ) -> Option<(TestResult, Vec<Fingerprint>)> {
        let StoredResult { result, input_sets } =
            self.context.journal.as_ref()?.get(fingerprint?)?;
        // Without any set, nothing is known about the files that the result depends on.
        if input_sets.is_empty()
            || !input_sets.iter().all(|&set| self.is_current(set, programs.solver))
        {
            return None;
        }
        Some((TestResult { is_reused: true, ..adopt(result, test) }, input_sets))
    }

    pub fn store(
        &self,
        fingerprint: Option<Fingerprint>,
        result: &TestResult,
        input_sets: &[Fingerprint],
    ) {
        if let (Some(journal), Some(fingerprint)) = (&self.context.journal, fingerprint)
            && is_worth_storing(result)
        {
            journal.put(fingerprint, result, input_sets);
        }
    }

    fn is_current(&self, set: Fingerprint, solver: &Runnable) -> bool {
        let checked = self.checked.lock().entry([solver.fingerprint(), set]).or_default().clone();
        *checked.get_or_init(|| {
            let cache = self.context.cache();
            match cache.facts.get::<Inputs>(set) {
                Some(inputs) if inputs.are_current(cache) => {
                    solver.run_inputs.add_reused(&inputs);
                    true
                }
                _ => false,
            }
        })
    }
}

/// A result for `test` with the verdict and the measurements of an earlier one.
pub fn adopt(earlier: TestResult, test: TestRun) -> TestResult {
    let TestResult {
        verdict, usage, score, message, input_bytes, origin, detail, is_reused, ..
    } = earlier;
    let fresh = TestResult::new(test, verdict, message);
    TestResult { usage, score, input_bytes, origin, detail, is_reused, ..fresh }
}

/// Whether a result says something about its test, and not only about the machine at that moment.
pub fn is_worth_storing(result: &TestResult) -> bool {
    let Some(usage) = &result.usage else { return false };
    // A shutdown or a scheduler signals every process, and may reach the solver first.
    let was_signalled = result.verdict == Verdict::RuntimeError
        && ["SIGTERM", "SIGKILL", "SIGHUP", "SIGINT"].contains(&usage.exit.as_str());
    result.verdict != Verdict::JudgeError && !was_signalled
}

/// The fingerprints of a plan's tests. Each part is computed once, by the first worker to need it.
pub struct PlanFingerprints<'a> {
    cache: &'a Cache,
    reruns: u32,
    warm: WarmRuns,
    rules: Vec<OnceLock<Fingerprint>>,
    solvers: Vec<OnceLock<Fingerprint>>,
    cases: Vec<Vec<OnceLock<Option<Fingerprint>>>>,
}

impl<'a> PlanFingerprints<'a> {
    pub fn new(context: &'a RunContext, plan: &Plan) -> Self {
        let cases = plan.problems.iter().map(|problem| vec![OnceLock::new(); problem.cases.len()]);
        Self {
            cache: context.cache(),
            reruns: context.options.reruns,
            warm: context.options.warm,
            rules: vec![OnceLock::new(); plan.problems.len()],
            solvers: vec![OnceLock::new(); plan.solver_count()],
            cases: cases.collect(),
        }
    }

    /// The fingerprint of a test run, unless its case cannot be read.
    pub fn get(
        &self,
        test: TestRun,
        position: Position,
        programs: TestPrograms,
    ) -> Option<Fingerprint> {
        let rules = self.rules[position.problem]
            .get_or_init(|| test_fingerprint::of_rules(test.problem, programs.fingerprints()));
        let solver = self.solvers[position.solver].get_or_init(|| {
            let built = programs.solver.fingerprint();
            let may_be_warm = self.warm.includes(&test.solver.program);
            Fingerprint::of((
                test_fingerprint::of_judged_solver(self.cache, test, built),
                self.reruns,
                may_be_warm,
                // Whether its failures may be withdrawn, which takes a real run.
                test.solver.is_only_found,
            ))
        });
        let case = self.cases[position.problem][position.case].get_or_init(|| {
            let files = test_fingerprint::of_case(self.cache, test.case).ok()?;
            Some(Fingerprint::of((&test.case.name, files)))
        });
        Some(test_fingerprint::combine(*rules, *solver, (*case)?))
    }
}
