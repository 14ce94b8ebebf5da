//! The programs of a search, and what is done with them on one input.

use parking_lot::{Mutex, MutexGuard};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::build::Runnable;
use crate::exec::Folder;
use crate::fs::{file_name, shown};
use crate::judge::{Judge, JudgeContext, MAKING_BYTES, MAKING_TIME, PRINTED, Programs};
use crate::model::{
    Case, CaseSettings, GeneratorCall, Problem, Program, Solver, StressPrograms, TestResult,
    TestRun, Validator, Verdict,
};
use crate::runner::{Batch, BuiltSolver, Prepared, objection};

const ANSWER: &str = ".answer";

/// Who does what in a search.
#[derive(Clone, Copy)]
pub struct Roles<'a> {
    /// Its solvers are those to break.
    pub problem: &'a Problem,
    pub kit: &'a StressPrograms,
    pub reference: Option<&'a Solver>,
}

/// Their programs, built.
pub struct Tools<'a> {
    roles: Roles<'a>,
    prepared: Prepared<'a>,
    generator: Runnable,
    reference: Option<Runnable>,
    validators: Vec<Runnable>,
}

impl<'a> Tools<'a> {
    pub fn build(batch: &Batch, roles: Roles<'a>) -> Result<Self> {
        let prepared = batch.build(std::slice::from_ref(roles.problem));
        if let Some(fault) = prepared.checker_faults.get(&0) {
            bail!("there is no search, since {fault}");
        }
        let reference = roles.reference.map(|it| &it.program);
        let validators = roles.kit.validators.iter().map(|it| &it.program);
        let programs: Vec<&Program> =
            [&roles.kit.generator].into_iter().chain(reference).chain(validators).collect();
        let files = programs
            .iter()
            .filter(|program| program.path().is_some())
            .flat_map(|program| program.files());
        batch.cache().tracker.declare(&Vec::from_iter(files));
        let built =
            batch.build_each(&programs).into_iter().zip(&programs).map(|(built, program)| {
                built.with_context(|| {
                    format!("{} cannot be built", program.path().map(file_name).unwrap_or_default())
                })
            });
        let mut built = built.collect::<Result<Vec<_>>>()?.into_iter();
        let generator = built.next().context("there is no generator")?;
        Ok(Self {
            roles,
            prepared,
            generator,
            reference: reference.and_then(|_| built.next()),
            validators: built.collect(),
        })
    }
}

/// An input that a search has come up with, and a solver's run on it.
pub struct Counterexample {
    pub seed: u64,
    pub input: Vec<u8>,
    /// The number of the solver.
    pub solver: usize,
    pub record: TestResult,
}

/// The time that each side gets.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub reference: Duration,
    pub solver: Duration,
}

pub struct Harness<'a> {
    pub batch: &'a Batch<'a>,
    pub roles: Roles<'a>,
    pub entrants: Vec<BuiltSolver<'a>>,
    tools: &'a Tools<'a>,
    /// Those of the problem's last case, which is most often in the group that allows the most.
    case_settings: CaseSettings,
    /// One for each worker. They last, since a spawner takes longer to start than a small solver.
    seats: Vec<Mutex<(Judge<'a>, Folder)>>,
}

/// One worker's place, which holds one input at a time.
pub struct Seat<'a, 'b> {
    harness: &'b Harness<'a>,
    seat: MutexGuard<'b, (Judge<'a>, Folder)>,
}

impl<'a> Harness<'a> {
    pub fn new(
        batch: &'a Batch<'a>,
        tools: &'a Tools<'a>,
        court: &'a JudgeContext<'a>,
    ) -> Result<Self> {
        let seats = (0..batch.pool.width())
            .map(|_| Ok(Mutex::new((Judge::new(court), batch.host.folder()?))));
        let last = tools.roles.problem.cases.last().map(|it| CaseSettings::clone(&it.settings));
        Ok(Self {
            batch,
            roles: tools.roles,
            entrants: tools.prepared.all_entrants()?,
            tools,
            case_settings: CaseSettings { attachments: None, ..last.unwrap_or_default() },
            seats: seats.collect::<Result<_>>()?,
        })
    }

    pub fn seat(&self, worker: usize) -> Seat<'a, '_> {
        Seat { harness: self, seat: self.seats[worker].lock() }
    }

    pub fn reference(&self) -> Option<BuiltSolver<'a>> {
        let programs =
            Programs { solver: self.tools.reference.as_ref()?, ..self.entrants.first()?.programs };
        Some(BuiltSolver { problem: self.roles.problem, solver: self.roles.reference?, programs })
    }

    pub fn allowance(&self) -> Allowance {
        let solver =
            self.case_settings.time_limit.unwrap_or_else(|| self.roles.problem.time_limit());
        Allowance { reference: MAKING_TIME.max(solver * 2), solver }
    }

    /// The generator's name with these arguments.
    pub fn command(&self, arguments: Vec<String>) -> String {
        GeneratorCall::new(Arc::new(self.roles.kit.generator.clone()), arguments).command()
    }

    pub fn is_stopped(&self) -> bool {
        self.batch.host.cancel.is_requested()
    }
}

impl<'a> Seat<'a, '_> {
    pub fn generate(&mut self, arguments: &[String]) -> Result<()> {
        let (judge, folder) = &mut *self.seat;
        judge
            .generate(&self.harness.tools.generator, arguments, &[], folder.path())
            .context("the generator failed")
    }

    pub fn put(&mut self, input: &[u8]) -> Result<()> {
        let path = self.path(PRINTED);
        // Some file systems write a file out when it is cut short.
        let _ = fs::remove_file(&path);
        fs::write(&path, input).with_context(|| format!("cannot write {}", shown(&path)))
    }

    pub fn input(&self) -> Result<Vec<u8>> {
        read(&self.path(PRINTED))
    }

    /// What `solve` has left, where an answer is of use.
    pub fn answer(&self) -> Result<Option<Vec<u8>>> {
        let answer = self.reference().map(|_| read(&self.path(ANSWER))).transpose()?;
        Ok(answer.filter(|it| !it.is_empty() || self.harness.roles.problem.interactor.is_none()))
    }

    pub fn validate(&mut self) -> Result<()> {
        let (harness, case) = (self.harness, self.case(None, self.harness.case_settings.clone()));
        let validators: Vec<(&Validator, &Runnable)> =
            harness.roles.kit.validators.iter().zip(&harness.tools.validators).collect();
        objection(&mut self.seat.0, harness.roles.problem, &case, &validators)?
            .map_or(Ok(()), |it| Err(anyhow!(it)))
    }

    /// Has the reference make the answer, and returns how long that took.
    pub fn solve(&mut self, allowance: Allowance) -> Result<Duration> {
        let started = Instant::now();
        if let Some((solver, programs)) = self.reference() {
            let (case, answer) = (self.case(None, self.roomy(allowance)), self.path(ANSWER));
            let solved = self.seat.0.solve(
                TestRun { problem: self.harness.roles.problem, solver, case: &case },
                programs,
                &answer,
            );
            solved.with_context(|| format!("the reference {} failed", solver.name))?;
        }
        Ok(started.elapsed())
    }

    /// Only a checker can find a reference wrong.
    pub fn check_reference(&mut self, allowance: Allowance) -> Result<()> {
        let Some((solver, programs)) = self.reference().filter(|it| it.1.checker.is_some()) else {
            return Ok(());
        };
        let case = self.case(Some(self.path(ANSWER)), self.roomy(allowance));
        let row = self
            .seat
            .0
            .judge(TestRun { problem: self.harness.roles.problem, solver, case: &case }, programs);
        ensure!(
            row.verdict.is_clean(),
            "the reference {} failed: {}, {}",
            solver.name,
            row.verdict,
            row.message
        );
        Ok(())
    }

    /// A case with a copy of the input, and of the answer if there is a reference, as `stem.*`.
    pub fn copy_case(&self, name: String, stem: &Path) -> Result<Case> {
        let copy = |file: &str, extension: &str| {
            let path = stem.with_extension(extension);
            fs::copy(self.path(file), &path)
                .with_context(|| format!("cannot write {}", shown(&path)))?;
            anyhow::Ok(path)
        };
        let answer = self.reference().map(|_| copy(ANSWER, "ans")).transpose()?;
        Ok(Case {
            name,
            input: copy(PRINTED, "in")?,
            ..self.case(answer, self.harness.case_settings.clone())
        })
    }

    /// Without `has_answer`, only the solver's time and end count.
    pub fn judge(
        &mut self,
        solver: usize,
        allowance: Allowance,
        has_answer: bool,
    ) -> Result<TestResult> {
        let BuiltSolver { problem, solver, programs } = self.harness.entrants[solver];
        let answer = self.reference().filter(|_| has_answer).map(|_| self.path(ANSWER));
        let case = self.case(
            answer,
            CaseSettings {
                time_limit: Some(allowance.solver),
                ..self.harness.case_settings.clone()
            },
        );
        let programs = Programs { checker: programs.checker.filter(|_| has_answer), ..programs };
        let row = self.seat.0.judge(TestRun { problem, solver, case: &case }, programs);
        if row.verdict == Verdict::JudgeError {
            bail!("{} could not be judged: {}", solver.name, row.message);
        }
        Ok(row)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.seat.1.path().join(name)
    }

    fn reference(&self) -> Option<(&'a Solver, Programs<'a>)> {
        self.harness.reference().map(|reference| (reference.solver, reference.programs))
    }

    fn roomy(&self, allowance: Allowance) -> CaseSettings {
        let memory = MAKING_BYTES.max(self.harness.roles.problem.settings.memory_limit);
        CaseSettings {
            time_limit: Some(allowance.reference),
            memory_limit: Some(memory),
            ..self.harness.case_settings.clone()
        }
    }

    fn case(&self, answer: Option<PathBuf>, case_settings: CaseSettings) -> Case {
        Case {
            input: self.path(PRINTED),
            answer,
            settings: Arc::new(case_settings),
            ..Case::default()
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", shown(path)))
}
