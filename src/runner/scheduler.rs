//! The judging stage. It runs every test in parallel, and returns the results in the report's order.

use std::collections::HashSet;
use std::mem;

use parking_lot::Mutex;

use super::context::RunContext;
use super::early_stop::EarlyStops;
use super::hints::Hints;
use super::plan::{Plan, Position};
use super::pool::InOrder;
use super::prepare::Prepared;
use super::programs::{BuiltSolver, NotBuilt};
use super::progress::Event;
use super::rerun::Reruns;
use super::reuse::{self, PlanFingerprints, Reuse};
use super::scoring;
use super::unfit::Unfit;
use crate::build::BuildError;
use crate::judge::{self, JudgeContext, KeepFolders, Notes, TestPrograms, Worker};
use crate::model::{Detail, Results, SkipCause, TestKey, TestResult, TestRun, Verdict};

/// The options of the judging stage.
#[derive(Clone, Copy, Default)]
pub struct Schedule<'a> {
    pub fail_fast: bool,
    pub keep: KeepFolders<'a>,
    /// Whether every result has the solver's output.
    pub shows_all_outputs: bool,
    /// Tests to run first, because they failed last time.
    pub urgent: &'a [TestKey],
    /// Whether each finished test runs once more, so that its instructions are counted.
    pub counts_instructions: bool,
    /// Adds to each result what only the command knows. Without it, results are not shown.
    pub annotate: Option<Annotate<'a>>,
}

type Annotate<'a> = &'a (dyn Fn(TestRun, &mut TestResult) + Sync);

/// Judges every solver on every case of its problem.
pub fn run(context: &RunContext, prepared: &Prepared, schedule: Schedule) -> Results {
    let plan = Plan::new(&prepared.problems);
    let solvers = plan.solvers().map(|(problem, solver)| prepared.programs.solver(problem, solver));
    let state = RunState {
        context,
        prepared,
        plan: &plan,
        schedule,
        solvers: solvers.collect(),
        fingerprints: PlanFingerprints::new(context, &plan),
        reuse: Reuse::new(context),
        reruns: Reruns::new(context, plan.solver_count()),
        stops: EarlyStops::new(&plan),
        hints: schedule.annotate.is_some().then(|| Hints::new(context, prepared, &plan)),
        unfit: Unfit::new(context, &prepared.programs, &plan),
        unscored: Mutex::new(Unscored { waiting: InOrder::new(), of_solver: Vec::new() }),
        scored: Mutex::new(Scored { waiting: InOrder::new(), results: Results::default() }),
    };
    let notes = Notes::default();
    let judge_context = JudgeContext {
        keep: schedule.keep,
        wants_transcripts: true,
        shows_all_outputs: schedule.shows_all_outputs,
        notes: Some(&notes),
        ..context.judge_context()
    };

    let (first, urgent_count) = state.first_tests();
    let is_first = HashSet::<_>::from_iter(&first);
    context.progress.show(Event::Judging { tests: plan.len() });
    let new_worker = || Worker::new(judge_context);
    context.pool.for_each(first.len() + plan.len(), new_worker, |worker, task| {
        if task < first.len() {
            state.process(worker, first[task], task < urgent_count);
        } else if !is_first.contains(&(task - first.len())) {
            state.process(worker, task - first.len(), false);
        }
    });
    notes.report(&context.diagnostics);
    state.scored.into_inner().results
}

/// What the workers share.
struct RunState<'a> {
    context: &'a RunContext,
    prepared: &'a Prepared,
    plan: &'a Plan<'a>,
    schedule: Schedule<'a>,
    /// The plan's solvers, in order.
    solvers: Vec<Result<BuiltSolver<'a>, NotBuilt<'a>>>,
    fingerprints: PlanFingerprints<'a>,
    reuse: Reuse<'a>,
    reruns: Reruns<'a>,
    stops: EarlyStops<'a>,
    /// The hints, if the results are shown.
    hints: Option<Hints>,
    unfit: Unfit<'a>,
    unscored: Mutex<Unscored>,
    scored: Mutex<Scored>,
}

/// Results that wait for the rest of their solver's.
struct Unscored {
    waiting: InOrder<TestResult>,
    /// The results so far of the first solver that is not complete.
    of_solver: Vec<TestResult>,
}

/// The results of complete solvers.
struct Scored {
    waiting: InOrder<Vec<TestResult>>,
    results: Results,
}

impl RunState<'_> {
    /// The numbers of the tests to run before the others, and how many of them are urgent. The rest
    /// are known to take long, and would leave workers idle if they came last.
    fn first_tests(&self) -> (Vec<usize>, usize) {
        let index_of = |key: &TestKey| self.plan.index_of(key.borrowed());
        let mut first = Vec::from_iter(self.schedule.urgent.iter().filter_map(index_of));
        let urgent_count = first.len();
        if let Some(journal) = &self.context.journal
            && self.context.pool.width() > 1
            && !self.schedule.fail_fast
        {
            for index in journal.longest_tests().iter().filter_map(index_of) {
                let (test, position) = self.plan.get(index);
                if !self.stops.may_skip(test, position) && !first[..urgent_count].contains(&index) {
                    first.push(index);
                }
            }
        }
        (first, urgent_count)
    }

    /// Gets the result of one test run, and adds it to the others.
    fn process(&self, worker: &mut Worker, index: usize, is_urgent: bool) {
        let (test, position) = self.plan.get(index);
        let mut result = match self.programs(test, position) {
            Ok(programs) => self.reuse_or_judge(worker, test, position, programs),
            Err(result) => self.annotated(test, *result),
        };
        if self.schedule.counts_instructions
            && let Ok(built) = self.solvers[position.solver]
        {
            let meter = &self.context.meter;
            let count =
                || meter.add_count(worker, test, built.programs, &mut result, &mut Vec::new());
            if let Err(error) = self.reruns.with_others(count) {
                self.context.add_error(&error);
            }
        }
        self.stops.add_result(test, position, &result);
        if let (Some(hints), Ok(built)) = (&self.hints, self.solvers[position.solver])
            && result.verdict.is_failure()
        {
            self.reruns.with_others(|| hints.add(self.context, built, test, position, &result));
        }
        // A result that may yet be dropped must not end the run.
        if !self.stops.may_skip(test, position) {
            self.cancel_if_failed(&result);
        }
        self.context.progress.show(Event::Finished { result: &result, is_urgent });

        // Scoring may run a program, so it is done without a lock.
        for (last, mut results) in self.collect(index, result) {
            let (test, position) = self.plan.get(last);
            scoring::complete(self.context, worker, &self.prepared.programs, test, &mut results);
            let scored = &mut *self.scored.lock();
            scored.waiting.insert(position.solver, results);
            while let Some((_, results)) = scored.waiting.pop() {
                scored.results.push(results);
            }
        }
    }

    /// The programs for a test run, or its result if it cannot run.
    fn programs(
        &self,
        test: TestRun,
        position: Position,
    ) -> Result<TestPrograms<'_>, Box<TestResult>> {
        let case_error = self.prepared.case_error(test.problem, test.case);
        let result = match (self.solvers[position.solver], case_error) {
            _ if self.context.is_cancelled() => self.cancelled(test),
            (Err(cause), _) => not_built(test, position.case == 0, cause),
            (Ok(_), Some(error)) => TestResult::new(test, Verdict::JudgeError, error),
            (Ok(built), None) => return Ok(built.programs),
        };
        Err(Box::new(result))
    }

    fn reuse_or_judge(
        &self,
        worker: &mut Worker,
        test: TestRun,
        position: Position,
        programs: TestPrograms,
    ) -> TestResult {
        if let Some(result) = self.decided(test) {
            return self.annotated(test, result);
        }
        // Keeping an output or a transcript takes a real run.
        let KeepFolders { outputs, transcripts } = self.schedule.keep;
        let may_reuse = outputs.is_none() && transcripts.is_none();
        if may_reuse && let Some(result) = self.measured(test) {
            return self.annotated(test, result);
        }
        let fingerprint = match self.context.journal {
            Some(_) => self.fingerprints.get(test, position, programs),
            None => None,
        };
        let earlier =
            if may_reuse { self.reuse.earlier_result(fingerprint, test, programs) } else { None };
        let (result, input_sets) = earlier.unwrap_or_else(|| {
            let mut input_sets = Vec::new();
            let run = || {
                if let Some(skipped) = self.stops.skipped_result(test, position) {
                    return skipped;
                }
                let result;
                (result, input_sets) = judge::run_test_observed(worker, test, programs);
                result
            };
            // A failure at which the solver is meant to stop is not worth a rerun.
            let is_final = |result: &TestResult| {
                self.stops.may_skip(test, position)
                    && result.verdict.is_failure()
                    && !result.is_unexpected()
            };
            (self.reruns.run(position.solver, run, is_final), input_sets)
        });
        let mut result = self.annotated(test, result);
        let is_shown = self.schedule.annotate.is_some();
        if test.solver.is_only_found && result.is_unexpected() && is_shown {
            let withdrawn = || self.unfit.withdrawn(test, position, &result);
            if let Some(replacement) = self.reruns.with_others(withdrawn) {
                result = self.annotated(test, replacement);
            }
        }
        self.reuse.store(fingerprint, &result, &input_sets);
        result
    }

    fn decided(&self, test: TestRun) -> Option<TestResult> {
        if self.prepared.decided.is_empty() {
            return None;
        }
        let result = self.prepared.decided.get(&test.key().owned())?;
        Some(TestResult { skip_cause: result.skip_cause, ..reuse::adopt(result.clone(), test) })
    }

    /// The result that inferring the time limit gave, if it is within that limit.
    fn measured(&self, test: TestRun) -> Option<TestResult> {
        test.problem.inference()?;
        let result = self.prepared.measured.get(&test.key().owned())?;
        (result.usage.as_ref()?.cpu <= test.limits.time).then(|| reuse::adopt(result.clone(), test))
    }

    /// Adds a result, and shows those that are now next in order. Returns the results of each solver
    /// that this completes, with the number of its last test run.
    fn collect(&self, index: usize, result: TestResult) -> Vec<(usize, Vec<TestResult>)> {
        let mut complete = Vec::new();
        let Unscored { waiting, of_solver } = &mut *self.unscored.lock();
        waiting.insert(index, result);
        while let Some((index, mut result)) = waiting.pop() {
            let (test, position) = self.plan.get(index);
            // Only now are all the earlier failures known.
            if let Some(skipped) = self.stops.skipped_result(test, position) {
                result = self.annotated(test, skipped);
            }
            self.cancel_if_failed(&result);
            if let Some(hints) = &self.hints {
                hints.attach(position, &mut result);
                self.context.progress.show(Event::Row(test, &result));
            }
            of_solver.push(result);
            if of_solver.len() == test.problem.cases.len() {
                complete.push((index, mem::take(of_solver)));
            }
        }
        complete
    }

    fn annotated(&self, test: TestRun, mut result: TestResult) -> TestResult {
        // Cancelling stops the running programs, which is no error of theirs.
        if result.verdict == Verdict::JudgeError && self.context.is_cancelled() {
            result = self.cancelled(test);
        }
        if let Some(annotate) = self.schedule.annotate {
            annotate(test, &mut result);
        }
        result
    }

    fn cancel_if_failed(&self, result: &TestResult) {
        if self.schedule.fail_fast
            && (result.is_unexpected() || result.verdict == Verdict::JudgeError)
        {
            self.context.host.cancel.request();
        }
    }

    fn cancelled(&self, test: TestRun) -> TestResult {
        match self.context.host.cancel.signal() {
            Some(_) => TestResult::skipped(test, SkipCause::Interrupt, "the run was interrupted"),
            None => TestResult::skipped(
                test,
                SkipCause::FailFast,
                "the run stopped at its first failure",
            ),
        }
    }
}

/// The result of a test run whose solver, checker or interactor could not be built.
pub fn not_built(test: TestRun, is_first: bool, cause: NotBuilt) -> TestResult {
    let message = cause.to_string();
    let mut result = match (cause.error, cause.helper) {
        (BuildError::Missing(_), _) => TestResult::skipped(test, SkipCause::Toolchain, message),
        (BuildError::Rejected { .. }, None) => {
            TestResult::new(test, Verdict::CompileError, message)
        }
        _ => TestResult::new(test, Verdict::JudgeError, message),
    };
    result.input_bytes = test.case.input.metadata().ok().map(|metadata| metadata.len());
    // The compiler's log is the same for all cases, so only the first result has it.
    if let BuildError::Rejected { log, .. } = cause.error
        && is_first
    {
        result.detail = Some(Box::new(Detail { stderr: log.clone(), ..Detail::default() }));
    }
    result
}
