//! Builds all of a run's programs, and accounts for those that cannot run.

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};

use super::checker_test::CheckerFaults;
use super::infer::{Measured, reused};
use super::plan::Place;
use super::validate::Faults;
use super::{Batch, Event};
use crate::build::{BuildError, BuildRunners, Runnable};
use crate::judge::Programs;
use crate::model::{
    Case, Detail, Problem, Program, SkipCause, Solver, TestResult, TestRun, Verdict,
};

pub type Built = Result<Runnable, BuildError>;

/// Problems that are ready to be judged.
pub struct Prepared<'a> {
    pub problems: &'a [Problem],
    /// Through all problems, in order.
    solvers: Vec<Built>,
    /// One for each problem.
    helpers: Vec<Helpers>,
    faults: Faults,
    pub checker_faults: CheckerFaults,
    measured: Measured,
}

struct Helpers {
    checker: Option<Built>,
    interactor: Option<Built>,
    scorer: Option<Built>,
    validators: Vec<Built>,
}

/// A solver that can be run.
#[derive(Clone, Copy)]
pub struct BuiltSolver<'a> {
    pub problem: &'a Problem,
    pub solver: &'a Solver,
    pub programs: Programs<'a>,
}

impl Batch<'_> {
    /// A step of its own, so that no compiler disturbs a timing.
    pub fn build<'p>(&self, problems: &'p [Problem]) -> Prepared<'p> {
        let prepared = self.build_programs(problems);
        Prepared {
            checker_faults: self.test_checkers(&prepared),
            faults: self.validate(&prepared),
            measured: self.infer_limits(problems),
            ..prepared
        }
    }

    pub fn build_programs<'p>(&self, problems: &'p [Problem]) -> Prepared<'p> {
        let solvers = problems.iter().flat_map(|problem| &problem.solvers).map(|it| &it.program);
        let programs: Vec<&Program> =
            problems.iter().flat_map(Problem::helpers).chain(solvers).collect();
        let mut results = self.build_each(&programs).into_iter();
        // In the order of `Problem::helpers`.
        let helpers = |problem: &Problem| Helpers {
            checker: problem.checker.as_ref().and_then(|_| results.next()),
            interactor: problem.interactor.as_ref().and_then(|_| results.next()),
            scorer: problem
                .scoring
                .as_ref()
                .and_then(|it| it.scorer.as_ref())
                .and_then(|_| results.next()),
            validators: results.by_ref().take(problem.validators.len()).collect(),
        };
        let helpers = problems.iter().map(helpers).collect();
        Prepared {
            problems,
            helpers,
            solvers: results.collect(),
            faults: Faults::new(),
            checker_faults: CheckerFaults::new(),
            measured: Measured::new(),
        }
    }

    pub fn build_each(&self, programs: &[&Program]) -> Vec<Built> {
        let results: Vec<OnceLock<Built>> = programs.iter().map(|_| OnceLock::new()).collect();
        (self.observe)(Event::Building { programs: programs.len() });
        let build_one = |runners: &mut BuildRunners, index: usize| {
            if !self.host.cancel.is_requested() {
                results[index].get_or_init(|| self.builder.build(runners, programs[index]));
                (self.observe)(Event::Built {
                    was_cached: !std::mem::take(&mut runners.has_compiled),
                });
            }
        };
        self.pool.for_each(programs.len(), || BuildRunners::new(self.host), build_one);
        let unbuilt = || Err(BuildError::Broken("the run was stopped".into()));
        results.into_iter().map(|result| result.into_inner().unwrap_or_else(unbuilt)).collect()
    }
}

impl Prepared<'_> {
    /// The job's programs, or else its row.
    pub(super) fn programs(
        &self,
        job: TestRun,
        place: Place,
    ) -> Result<Programs<'_>, Box<TestResult>> {
        let programs =
            self.programs_at(place).map_err(|(role, failure)| unrunnable(job, role, failure))?;
        match self.rejection(place.problem, job.case) {
            Some(fault) => Err(Box::new(TestResult::new(job, Verdict::JudgeError, fault))),
            None => Ok(programs),
        }
    }

    /// Why a case of the problem with this number cannot be judged.
    pub fn rejection<'c>(&'c self, problem: usize, case: &'c Case) -> Option<&'c String> {
        let by_validators =
            || (!self.faults.is_empty()).then(|| self.faults.get(&(problem, case.name.clone())))?;
        case.error.as_ref().or_else(by_validators).or(self.checker_faults.get(&problem))
    }

    /// `Err` names the helper that is at fault, if it is not the solver.
    fn programs_at(&self, place: Place) -> Result<Programs<'_>, (Option<&str>, &BuildError)> {
        let Helpers { checker, interactor, .. } = &self.helpers[place.problem];
        let [checker, interactor] =
            [checker, interactor].map(|it| it.as_ref().map(Result::as_ref).transpose());
        Ok(Programs {
            solver: self.solvers[place.solver].as_ref().map_err(|it| (None, it))?,
            checker: checker.map_err(|it| (Some("checker"), it))?,
            interactor: interactor.map_err(|it| (Some("interactor"), it))?,
        })
    }

    /// The job's row, where finding the time limit has judged it already.
    pub(super) fn measured(&self, job: TestRun) -> Option<TestResult> {
        reused(&self.measured, job)
    }

    /// One for each solver, in order, or else why the first that cannot be run cannot.
    pub fn all_entrants(&self) -> Result<Vec<BuiltSolver<'_>>> {
        let entrants =
            self.places().map(|(place, problem, solver)| match self.programs_at(place) {
                Ok(programs) => Ok(BuiltSolver { problem, solver, programs }),
                Err((Some(role), failure)) => Err(anyhow!("the {role} cannot be built: {failure}")),
                Err((None, failure)) => Err(anyhow!("{} cannot be built: {failure}", solver.name)),
            });
        entrants.collect()
    }

    /// Each solver's build, in order.
    pub fn builds(&self) -> &[Built] {
        &self.solvers
    }

    fn places(&self) -> impl Iterator<Item = (Place, &Problem, &Solver)> {
        let problems = self.problems.iter().enumerate();
        let solvers = problems.flat_map(|(at, problem)| {
            problem.solvers.iter().map(move |solver| (at, problem, solver))
        });
        solvers.enumerate().map(|(index, (at, problem, solver))| {
            (Place { problem: at, solver: index, case: 0 }, problem, solver)
        })
    }

    pub(super) fn scorer(&self, problem: usize) -> Result<&Runnable> {
        let built = self.helpers[problem].scorer.as_ref().context("there is no scorer")?;
        built.as_ref().map_err(|failure| anyhow!("the scorer cannot be built: {failure}"))
    }

    pub(super) fn validators(&self, problem: usize) -> &[Built] {
        &self.helpers[problem].validators
    }

    /// One for each solver, in order: `None` where it cannot be run.
    pub fn entrants(&self) -> impl Iterator<Item = Option<BuiltSolver<'_>>> {
        self.places().map(|(place, problem, solver)| {
            Some(BuiltSolver { problem, solver, programs: self.programs_at(place).ok()? })
        })
    }
}

fn unrunnable(job: TestRun, helper: Option<&str>, failure: &BuildError) -> Box<TestResult> {
    let message = helper.map_or_else(
        || failure.to_string(),
        |role| format!("the {role} cannot be built: {failure}"),
    );
    let mut record = match failure {
        BuildError::Missing(_) => TestResult::skipped(job, SkipCause::Toolchain, message),
        BuildError::Rejected { .. } if helper.is_none() => {
            TestResult::new(job, Verdict::CompileError, message)
        }
        _ => TestResult::new(job, Verdict::JudgeError, message),
    };
    record.input_bytes = job.case.input.metadata().ok().map(|metadata| metadata.len());
    // The log is the same on all of a solver's rows, so the first one carries it.
    if let BuildError::Rejected { log, .. } = failure
        && std::ptr::eq(job.case, &job.problem.cases[0])
    {
        record.detail = Some(Box::new(Detail { stderr: log.clone(), ..Detail::default() }));
    }
    Box::new(record)
}
