//! The build stage. It ends before any solver starts, so that no compiler disturbs a timing.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::context::RunContext;
use super::progress::Event;
use crate::build::{BuildError, BuildRunners, Precompilation, Runnable, Survey};
use crate::cache::Fingerprint;
use crate::fs::file_name;
use crate::judge::{self, TestPrograms, Worker};
use crate::model::{Case, Checker, Problem, Program, Solver, TestResult, TestRun};

/// Identifies a program by its files and its language's settings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ProgramKey(Fingerprint);

impl ProgramKey {
    fn of(program: &Program) -> Self {
        Self(Fingerprint::of(program))
    }
}

/// A program that is still to be built.
struct Pending<'a> {
    key: ProgramKey,
    program: &'a Program,
    /// What would make its build faster.
    precompilation: Option<Box<Precompilation>>,
}

enum Task<'a> {
    Precompile(Box<Precompilation>),
    Build(ProgramKey, &'a Program),
}

/// The result of building each of some programs.
#[derive(Clone)]
pub struct BuiltPrograms(HashMap<ProgramKey, Arc<Result<Runnable, BuildError>>>);

/// A solver that can be judged, because it and its problem's checker and interactor are built.
#[derive(Clone, Copy)]
pub struct BuiltSolver<'a> {
    pub problem: &'a Problem,
    pub solver: &'a Solver,
    pub programs: TestPrograms<'a>,
}

/// Why a solver cannot be judged.
#[derive(Clone, Copy)]
pub struct NotBuilt<'a> {
    /// "checker" or "interactor", unless it is the solver itself that was not built.
    pub helper: Option<&'static str>,
    pub error: &'a BuildError,
}

/// Builds every program that judging these problems needs.
pub fn build_all(context: &RunContext, problems: &[Problem]) -> BuiltPrograms {
    let mut programs = Vec::new();
    for problem in problems {
        programs.extend(generating_programs(problem));
        programs.extend(judging_programs(problem));
    }
    build(context, programs)
}

/// Builds these programs in parallel, each once.
pub fn build<'a>(
    context: &RunContext,
    programs: impl IntoIterator<Item = &'a Program>,
) -> BuiltPrograms {
    let mut seen = HashSet::new();
    let mut distinct =
        Vec::from_iter(programs.into_iter().map(|program| (ProgramKey::of(program), program)));
    distinct.retain(|&(key, _)| seen.insert(key));
    context.progress.show(Event::Building { programs: distinct.len() });
    let surveys = context.pool.map(&distinct, new_runners(context), |runners, (_, program)| {
        if context.is_cancelled() {
            return Survey::Pending(None);
        }
        context.builder.survey(runners, program)
    });
    let mut built = HashMap::new();
    let mut pending = Vec::new();
    for ((key, program), survey) in distinct.into_iter().zip(surveys) {
        match survey {
            Survey::Done(result) => {
                context.progress.show(Event::Built { was_cached: true });
                built.insert(key, result.into());
            }
            Survey::Pending(precompilation) => {
                pending.push(Pending { key, program, precompilation })
            }
        }
    }
    let tasks = in_order(context, pending);
    let results = context.pool.map(&tasks, new_runners(context), |runners, task| match task {
        Task::Precompile(precompilation) => {
            precompile(context, runners, precompilation);
            None
        }
        Task::Build(key, program) => Some((*key, Arc::new(build_one(context, runners, program)))),
    });
    built.extend(results.into_iter().flatten());
    BuiltPrograms(built)
}

fn new_runners<'a>(context: &'a RunContext) -> impl Fn() -> BuildRunners<'a> {
    || BuildRunners::new(&context.host)
}

/// The precompilations that pay off come first, and the programs that use their results last.
fn in_order<'a>(context: &RunContext, mut pending: Vec<Pending<'a>>) -> Vec<Task<'a>> {
    let needed =
        Vec::from_iter(pending.iter().filter_map(|program| program.precompilation.as_deref()));
    let chosen = context.builder.choose_precompilations(&needed, context.pool.width());
    let keys = Vec::from_iter(chosen.iter().map(Precompilation::key));
    pending.sort_by_cached_key(|program| {
        program
            .precompilation
            .as_ref()
            .is_some_and(|precompilation| keys.contains(&precompilation.key()))
    });
    let mut tasks = Vec::from_iter(chosen.into_iter().map(Box::new).map(Task::Precompile));
    tasks.extend(pending.iter().map(|pending| Task::Build(pending.key, pending.program)));
    tasks
}

fn precompile(context: &RunContext, runners: &mut BuildRunners, precompilation: &Precompilation) {
    if !context.is_cancelled() {
        context.progress.show(Event::Precompiling(&precompilation.name));
        context.builder.precompile(runners, precompilation);
    }
}

fn build_one(
    context: &RunContext,
    runners: &mut BuildRunners,
    program: &Program,
) -> Result<Runnable, BuildError> {
    if context.is_cancelled() {
        return Err(BuildError::Broken("the run was stopped".into()));
    }
    runners.has_compiled = false;
    let result = context.builder.build(runners, program);
    context.diagnostics.extend(result.iter().filter_map(|runnable| runnable.diagnostic.clone()));
    context.progress.show(Event::Built { was_cached: !runners.has_compiled });
    result
}

/// The problem's helpers and solvers, with those from which its time limit is inferred.
pub fn judging_programs(problem: &Problem) -> impl Iterator<Item = &Program> {
    let timed = problem.inference().into_iter().flat_map(|inference| &inference.solvers);
    problem.helpers().chain(problem.solvers.iter().chain(timed).map(|solver| &solver.program))
}

/// The programs that make the problem's selected cases.
fn generating_programs(problem: &Problem) -> Vec<&Program> {
    let Some(generation) = &problem.generation else { return Vec::new() };
    let mut programs = problem.generators();
    if !programs.is_empty() {
        programs.extend(generation.validators.iter().map(|validator| &validator.program));
    }
    if problem.cases.iter().any(Case::has_generated_answer) {
        programs.extend(generation.reference.iter().map(|solver| &solver.program));
    }
    programs
}

impl BuiltPrograms {
    /// The result of building a program, which must be one of those that were given.
    pub fn get(&self, program: &Program) -> Result<&Runnable, &BuildError> {
        Result::as_ref(&self.0[&ProgramKey::of(program)])
    }

    pub fn add(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// The same, with an error that names the program.
    pub fn require(&self, program: &Program) -> Result<&Runnable> {
        self.get(program).map_err(|error| {
            anyhow!(
                "{} cannot be built: {error}",
                program.path().map(file_name).unwrap_or_default()
            )
        })
    }

    pub fn solver<'a>(
        &'a self,
        problem: &'a Problem,
        solver: &'a Solver,
    ) -> Result<BuiltSolver<'a>, NotBuilt<'a>> {
        let runnable =
            self.get(&solver.program).map_err(|error| NotBuilt { helper: None, error })?;
        Ok(BuiltSolver { problem, solver, programs: self.with_helpers(problem, runnable)? })
    }

    /// A solver's program with the problem's checker and interactor.
    pub fn with_helpers<'a>(
        &'a self,
        problem: &Problem,
        solver: &'a Runnable,
    ) -> Result<TestPrograms<'a>, NotBuilt<'a>> {
        let helper = |helper: &Option<Checker>, role| {
            let built = helper.as_ref().map(|helper| self.get(&helper.program));
            built.transpose().map_err(|error| NotBuilt { helper: Some(role), error })
        };
        Ok(TestPrograms {
            solver,
            checker: helper(&problem.checker, "checker")?,
            interactor: helper(&problem.interactor, "interactor")?,
        })
    }

    /// Those of the problem's solvers that can be judged.
    pub fn solvers<'a>(&'a self, problem: &'a Problem) -> Vec<BuiltSolver<'a>> {
        problem.solvers.iter().flat_map(|solver| self.solver(problem, solver)).collect()
    }

    /// All the problem's solvers. Fails if one cannot be judged.
    pub fn require_solvers<'a>(&'a self, problem: &'a Problem) -> Result<Vec<BuiltSolver<'a>>> {
        let mut solvers = Vec::new();
        for solver in &problem.solvers {
            solvers.push(self.solver(problem, solver).map_err(|cause| match cause.helper {
                Some(_) => anyhow!("{cause}"),
                None => anyhow!("{} cannot be built: {cause}", solver.name),
            })?);
        }
        Ok(solvers)
    }
}

impl<'a> BuiltSolver<'a> {
    /// The same solver with another build, such as that of an earlier version.
    pub fn with_program(self, solver: &'a Runnable) -> Self {
        Self { programs: TestPrograms { solver, ..self.programs }, ..self }
    }

    /// Its test run on this case, with the usual limits.
    pub fn on(self, case: &'a Case) -> TestRun<'a> {
        TestRun::new(self.problem, self.solver, case)
    }

    /// Judges it on this case, with the usual limits.
    pub fn run(self, worker: &mut Worker, case: &Case) -> TestResult {
        judge::run_test(worker, self.on(case), self.programs)
    }
}

impl fmt::Display for NotBuilt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.helper {
            Some(role) => write!(f, "the {role} cannot be built: {}", self.error),
            None => self.error.fmt(f),
        }
    }
}
