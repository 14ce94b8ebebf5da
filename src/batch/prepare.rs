//! Builds all solvers and checkers, and accounts for those that cannot run.

use std::sync::OnceLock;

use super::plan::Place;
use super::{Batch, Event};
use crate::build::{Bench, Failure, Runnable};
use crate::judge::{Judge, Programs};
use crate::model::{Detail, Job, Note, Problem, Program, Record, SkipCause, Solver, Verdict};
use crate::text::shown;

type Built = Result<Runnable, Failure>;

/// Problems whose programs have been built.
pub struct Prepared<'a> {
    pub problems: &'a [Problem],
    /// Through all problems, in order.
    solvers: Vec<Built>,
    /// One for each problem.
    checkers: Vec<Option<Built>>,
}

/// A solver that can be run.
#[derive(Clone, Copy)]
pub struct Entrant<'a> {
    pub problem: &'a Problem,
    pub solver: &'a Solver,
    pub programs: Programs<'a>,
}

impl Batch<'_> {
    /// A step of its own, so that no compiler disturbs a timing.
    pub fn build<'p>(&self, problems: &'p [Problem]) -> Prepared<'p> {
        let checkers = problems.iter().flat_map(|problem| &problem.checker).map(|it| &it.program);
        let solvers = problems.iter().flat_map(|problem| &problem.solvers).map(|it| &it.program);
        let programs: Vec<&Program> = checkers.chain(solvers).collect();
        let results: Vec<OnceLock<Built>> = programs.iter().map(|_| OnceLock::new()).collect();
        (self.observe)(Event::Building { programs: programs.len() });
        let build_one = |bench: &mut Bench, index: usize| {
            if !self.host.cancel.is_requested() {
                results[index].get_or_init(|| self.builder.build(bench, programs[index]));
                (self.observe)(Event::Built {
                    was_cached: !std::mem::take(&mut bench.has_compiled),
                });
            }
        };
        self.pool.for_each(programs.len(), || Bench::new(self.host), build_one);

        let unbuilt = || Err(Failure::Broken("the run was stopped".into()));
        let mut results =
            results.into_iter().map(|result| result.into_inner().unwrap_or_else(unbuilt));
        let checkers =
            problems.iter().map(|it| it.checker.as_ref().and_then(|_| results.next())).collect();
        let prepared = Prepared { problems, checkers, solvers: results.collect() };
        self.warn_of_lenient_checkers(&prepared);
        prepared
    }

    /// A script that merely happens to be called `check.py` would accept everything.
    fn warn_of_lenient_checkers(&self, prepared: &Prepared) {
        let court = self.court(None);
        let mut judge = Judge::new(&court);
        for (problem, built) in prepared.problems.iter().zip(&prepared.checkers) {
            if let (Some(checker), Some(Ok(runnable))) = (&problem.checker, built)
                && let Some(name) = checker.program.path().filter(|_| checker.discovered).map(shown)
                && judge.accepts_nonsense(problem, runnable).unwrap_or(false)
            {
                let text = format!(
                    "{name} accepts even nonsense; if it is no checker, use `--no-checker`"
                );
                self.note(&Note::warning(text));
            }
        }
    }
}

impl Prepared<'_> {
    /// The job's programs, or else its row.
    pub(super) fn programs(&self, job: Job, place: Place) -> Result<Programs<'_>, Box<Record>> {
        let solver =
            self.solvers[place.solver].as_ref().map_err(|it| unrunnable(job, it, false))?;
        let checker = self.checkers[place.problem].as_ref().map(Result::as_ref).transpose();
        Ok(Programs { solver, checker: checker.map_err(|it| unrunnable(job, it, true))? })
    }

    /// One for each solver, in order: `None` where it cannot be run.
    pub fn entrants(&self) -> impl Iterator<Item = Option<Entrant<'_>>> {
        let problems = self.problems.iter().zip(&self.checkers);
        let solvers = problems.flat_map(|(problem, checker)| {
            problem.solvers.iter().map(move |solver| (problem, checker, solver))
        });
        solvers.zip(&self.solvers).map(|((problem, checker, solver), built)| {
            let checker = checker.as_ref().map(Result::as_ref).transpose().ok()?;
            Some(Entrant {
                problem,
                solver,
                programs: Programs { solver: built.as_ref().ok()?, checker },
            })
        })
    }
}

fn unrunnable(job: Job, failure: &Failure, is_checker: bool) -> Box<Record> {
    let message = if is_checker {
        format!("the checker cannot be built: {failure}")
    } else {
        failure.to_string()
    };
    let mut record = match failure {
        Failure::Missing(_) => Record::skipped(job, SkipCause::Toolchain, message),
        Failure::Rejected { .. } if !is_checker => Record::new(job, Verdict::CompileError, message),
        _ => Record::new(job, Verdict::JudgeError, message),
    };
    record.input_bytes = job.case.input.metadata().ok().map(|metadata| metadata.len());
    // The log is the same on all of a solver's rows, so the first one carries it.
    if let Failure::Rejected { log, .. } = failure
        && std::ptr::eq(job.case, &job.problem.cases[0])
    {
        record.detail = Some(Box::new(Detail { stderr: log.clone(), ..Detail::default() }));
    }
    Box::new(record)
}
