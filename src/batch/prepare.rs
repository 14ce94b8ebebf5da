//! Builds all solvers and checkers, and accounts for those that cannot run.

use std::sync::OnceLock;

use super::plan::Place;
use super::pool::Pool;
use super::{Event, Observer};
use crate::build::{Bench, Builder, Failure, Runnable};
use crate::judge::{Court, Judge, Programs};
use crate::model::{Detail, Job, Note, Problem, Program, Record, SkipCause, Verdict};
use crate::text::shown;

type Built = Result<Runnable, Failure>;

pub struct Prepared {
    /// Through all problems, in order.
    solvers: Vec<Built>,
    /// One for each problem.
    checkers: Vec<Option<Built>>,
}

impl Prepared {
    pub fn build(
        court: &Court,
        builder: &Builder,
        pool: &Pool,
        problems: &[Problem],
        observe: Observer,
    ) -> Self {
        builder.notes.iter().for_each(|note| observe(Event::Note(note)));
        let checkers = problems.iter().flat_map(|problem| &problem.checker).map(|it| &it.program);
        let solvers = problems.iter().flat_map(|problem| &problem.solvers).map(|it| &it.program);
        let programs: Vec<&Program> = checkers.chain(solvers).collect();
        let results: Vec<OnceLock<Built>> = programs.iter().map(|_| OnceLock::new()).collect();
        observe(Event::Building { programs: programs.len() });
        pool.for_each(
            programs.len(),
            || Bench::new(court.host),
            |bench, index| {
                if !court.host.cancel.is_requested() {
                    results[index].get_or_init(|| builder.build(bench, programs[index]));
                    observe(Event::Built);
                }
            },
        );

        let unbuilt = || Err(Failure::Broken("the run was stopped".into()));
        let mut results =
            results.into_iter().map(|result| result.into_inner().unwrap_or_else(unbuilt));
        let checkers =
            problems.iter().map(|it| it.checker.as_ref().and_then(|_| results.next())).collect();
        let prepared = Self { checkers, solvers: results.collect() };
        prepared.warn_of_lenient_checkers(court, problems, observe);
        prepared
    }

    /// The job's programs, or else its row.
    pub fn programs(&self, job: Job, place: Place) -> Result<Programs<'_>, Box<Record>> {
        let solver =
            self.solvers[place.solver].as_ref().map_err(|it| unrunnable(job, it, false))?;
        let checker = self.checkers[place.problem].as_ref().map(Result::as_ref).transpose();
        Ok(Programs { solver, checker: checker.map_err(|it| unrunnable(job, it, true))? })
    }

    /// A script that merely happens to be called `check.py` would accept everything.
    fn warn_of_lenient_checkers(&self, court: &Court, problems: &[Problem], observe: Observer) {
        let mut judge = Judge::new(court);
        for (problem, built) in problems.iter().zip(&self.checkers) {
            if let (Some(checker), Some(Ok(runnable))) = (&problem.checker, built)
                && let Some(path) = checker.program.path().filter(|_| checker.discovered)
                && judge.accepts_nonsense(problem, runnable).unwrap_or(false)
            {
                let text = format!(
                    "{} accepts even nonsense; if it is no checker, use `--no-checker`",
                    shown(path)
                );
                observe(Event::Note(&Note::warning(text)));
            }
        }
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
