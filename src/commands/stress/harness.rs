//! The built programs of a search, and the steps that it takes on one input.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::{Mutex, MutexGuard};

use super::cold_starts::ColdStarts;
use crate::build::Runnable;
use crate::exec::Folder;
use crate::fs::shown;
use crate::judge::{
    self, GENERATION_BYTES, GENERATION_TIME, JudgeContext, STDOUT_FILE, TestPrograms, Worker,
};
use crate::model::{
    Case, CaseSettings, GeneratorCall, Problem, Program, Solver, StressPrograms, TestResult,
    TestRun, Validator, Verdict, WarmRuns,
};
use crate::runner::{self, BuiltSolver, Prepared, RunContext};

const ANSWER_FILE: &str = ".answer";

/// An input that a search has found, with a solver's result on it.
pub struct Counterexample {
    pub seed: u64,
    pub input: Vec<u8>,
    /// The position of the solver in `Harness::solvers`.
    pub solver: usize,
    pub result: TestResult,
}

/// The time that the reference and the solver each get on one input.
#[derive(Clone, Copy)]
pub struct TimeLimits {
    pub reference: Duration,
    pub solver: Duration,
}

pub struct Harness<'a> {
    pub context: &'a RunContext,
    pub problem: &'a Problem,
    /// The solvers to try.
    pub solvers: Vec<BuiltSolver<'a>>,
    pub reference: Option<BuiltSolver<'a>>,
    pub validators: Vec<(&'a Validator, &'a Runnable)>,
    generator: &'a Runnable,
    generator_source: &'a Program,
    /// The settings of the problem's last case, which is usually in the group with the widest limits.
    case_settings: Arc<CaseSettings>,
    /// One for each thread. They are kept, since a worker takes longer to start than a small solver.
    workers: Vec<Mutex<SlotState<'a>>>,
}

struct SlotState<'a> {
    worker: Worker<'a>,
    folder: Folder,
    /// One for each solver.
    cold_starts: Vec<ColdStarts>,
}

/// One thread's worker and folder, which has one input and its answer at a time.
pub struct Slot<'a, 'h> {
    harness: &'h Harness<'a>,
    state: MutexGuard<'h, SlotState<'a>>,
}

impl<'a> Harness<'a> {
    pub fn new(
        context: &'a RunContext,
        prepared: &'a Prepared,
        programs: &'a StressPrograms,
        reference: Option<&'a Solver>,
    ) -> Result<Self> {
        let problem = &prepared.problems[0];
        let built = &prepared.programs;
        let generator = built.require(&programs.generator)?;
        let reference_program =
            reference.map(|solver| built.require(&solver.program)).transpose()?;
        let mut validators = Vec::new();
        for validator in &programs.validators {
            validators.push((validator, built.require(&validator.program)?));
        }
        let solvers = built.require_solvers(problem)?;
        let reference = reference.zip(reference_program).map(|(solver, runnable)| BuiltSolver {
            problem,
            solver,
            programs: TestPrograms { solver: runnable, ..solvers[0].programs },
        });

        let last = problem.cases.last().map(|case| CaseSettings::clone(&case.settings));
        let case_settings =
            Arc::new(CaseSettings { attachments: None, ..last.unwrap_or_default() });
        let cold_starts = Vec::from_iter(solvers.iter().map(|built| ColdStarts::of(built.solver)));
        let mut workers = Vec::new();
        for _ in 0..context.pool.width() {
            let worker =
                Worker::new(JudgeContext { wants_transcripts: true, ..context.judge_context() });
            let cold_starts = cold_starts.clone();
            workers.push(Mutex::new(SlotState {
                worker,
                folder: context.host.folder()?,
                cold_starts,
            }));
        }
        let generator_source = &programs.generator;
        Ok(Self {
            context,
            problem,
            solvers,
            reference,
            validators,
            generator,
            generator_source,
            case_settings,
            workers,
        })
    }

    /// The slot of the thread with this number.
    pub fn slot(&self, thread: usize) -> Slot<'a, '_> {
        Slot { harness: self, state: self.workers[thread].lock() }
    }

    /// The usual time limits.
    pub fn time_limits(&self) -> TimeLimits {
        let solver = self.case_settings.time_limit.unwrap_or(self.problem.settings.time_limit);
        TimeLimits { reference: GENERATION_TIME.max(solver * 2), solver }
    }

    /// The generator's command line with these arguments.
    pub fn command(&self, arguments: Vec<String>) -> String {
        self.call(arguments).command()
    }

    fn call(&self, arguments: Vec<String>) -> GeneratorCall {
        GeneratorCall::new(Arc::new(self.generator_source.clone()), arguments)
    }
}

impl Slot<'_, '_> {
    pub fn generate(&mut self, arguments: &[String]) -> Result<()> {
        let call = self.harness.call(arguments.to_vec());
        let SlotState { worker, folder, .. } = &mut *self.state;
        judge::run_generator(worker, self.harness.generator, &call, folder.path())
            .context("the generator failed")
    }

    /// Generates with a new interpreter, which has its own seed for hashing strings.
    pub fn generate_cold(&mut self, arguments: &[String]) -> Result<()> {
        let call = self.harness.call(arguments.to_vec());
        let SlotState { worker, folder, .. } = &mut *self.state;
        let generator = self.harness.generator;
        let run =
            |worker: &mut Worker| judge::run_generator(worker, generator, &call, folder.path());
        worker.with_warm_runs(WarmRuns::None, run).context("the generator failed")
    }

    pub fn set_input(&mut self, input: &[u8]) -> Result<()> {
        let path = self.path(STDOUT_FILE);
        // Some file systems flush a file to disk when it is truncated, which is slow.
        let _ = fs::remove_file(&path);
        fs::write(&path, input).with_context(|| format!("cannot write {}", shown(&path)))
    }

    pub fn input(&self) -> Result<Vec<u8>> {
        read(&self.path(STDOUT_FILE))
    }

    pub fn input_length(&self) -> Result<u64> {
        let path = self.path(STDOUT_FILE);
        Ok(path.metadata().with_context(|| format!("cannot read {}", shown(&path)))?.len())
    }

    /// The answer that `solve` has made. An interactive problem has none if that is empty.
    pub fn answer(&self) -> Result<Option<Vec<u8>>> {
        let answer = self.answer_path().map(|path| read(&path)).transpose()?;
        Ok(answer.filter(|answer| !answer.is_empty() || self.harness.problem.interactor.is_none()))
    }

    /// Fails if a validator rejects the input.
    pub fn validate(&mut self) -> Result<()> {
        let Harness { problem, validators, .. } = self.harness;
        let case = self.case(None);
        match runner::first_rejection(&mut self.state.worker, problem, &case, validators)? {
            Some(reason) => bail!(reason),
            None => Ok(()),
        }
    }

    /// Makes the answer with the reference, if there is one, and returns how long that took.
    pub fn solve(&mut self, limits: TimeLimits) -> Result<Duration> {
        let started = Instant::now();
        if let Some(reference) = self.harness.reference {
            let case = self.case(None);
            let path = self.path(ANSWER_FILE);
            let test = reference_test(reference, &case, limits);
            judge::make_answer(&mut self.state.worker, test, reference.programs, &path)
                .flatten()
                .with_context(|| format!("the reference {} failed", reference.solver.name))?;
        }
        Ok(started.elapsed())
    }

    /// Fails if the problem has a checker and that rejects the reference's output.
    pub fn check_reference(&mut self, limits: TimeLimits) -> Result<()> {
        let Some(reference) = self.harness.reference else { return Ok(()) };
        if reference.programs.checker.is_some() {
            let case = self.case(self.answer_path());
            let test = reference_test(reference, &case, limits);
            let TestResult { solver, verdict, message, .. } =
                judge::run_test(&mut self.state.worker, test, reference.programs);
            ensure!(verdict.is_clean(), "the reference {solver} failed: {verdict}, {message}");
        }
        Ok(())
    }

    /// A case with a copy of the input and the answer, in files called `stem.*`.
    pub fn copy_case(&self, name: String, stem: &Path) -> Result<Case> {
        let copy = |original: PathBuf, extension: &str| {
            let path = stem.with_extension(extension);
            fs::copy(original, &path).with_context(|| format!("cannot write {}", shown(&path)))?;
            anyhow::Ok(path)
        };
        let answer = self.answer_path().map(|path| copy(path, "ans")).transpose()?;
        Ok(Case { name, input: copy(self.path(STDOUT_FILE), "in")?, ..self.case(answer) })
    }

    /// Judges the solver at this position.
    pub fn judge(&mut self, solver: usize, limits: TimeLimits) -> Result<TestResult> {
        let case = self.case(self.answer_path());
        let is_cold = self.state.cold_starts[solver].is_next_cold();
        let most = if is_cold { WarmRuns::Helpers } else { WarmRuns::Solvers };
        let built = self.harness.solvers[solver];
        self.state.worker.with_warm_runs(most, |worker| run(worker, built, &case, limits))
    }

    /// Runs the first solver without checking its output.
    pub fn time(&mut self) -> Result<TestResult> {
        let mut built = self.harness.solvers[0];
        built.programs.checker = None;
        let case = self.case(None);
        run(&mut self.state.worker, built, &case, self.harness.time_limits())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.state.folder.path().join(name)
    }

    fn answer_path(&self) -> Option<PathBuf> {
        self.harness.reference.is_some().then(|| self.path(ANSWER_FILE))
    }

    fn case(&self, answer: Option<PathBuf>) -> Case {
        let settings = self.harness.case_settings.clone();
        Case { input: self.path(STDOUT_FILE), answer, settings, ..Case::default() }
    }
}

fn run(
    worker: &mut Worker,
    built: BuiltSolver,
    case: &Case,
    limits: TimeLimits,
) -> Result<TestResult> {
    let test = built.on(case).with_time_limit(limits.solver);
    let result = judge::run_test(worker, test, built.programs);
    ensure!(
        result.verdict != Verdict::JudgeError,
        "{} could not be judged: {}",
        result.solver,
        result.message
    );
    Ok(result)
}

/// The reference's test run, with enough time and memory for a brute force.
fn reference_test<'a>(
    reference: BuiltSolver<'a>,
    case: &'a Case,
    limits: TimeLimits,
) -> TestRun<'a> {
    let mut test = reference.on(case).with_time_limit(limits.reference);
    test.limits.memory = GENERATION_BYTES.max(reference.problem.settings.memory_limit);
    test
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", shown(path)))
}
