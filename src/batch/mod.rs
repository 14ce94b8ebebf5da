//! Builds programs and judges jobs on a pool of workers, and times solvers against each other.

mod plan;
mod pool;
mod prepare;
mod rerun;
mod rounds;

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use crate::build::{Builder, Cache};
use crate::exec::Host;
use crate::judge::{Court, Judge};
use crate::model::{Job, Note, Problem, Record, SkipCause, Verdict};
pub use plan::Plan;
use pool::{InOrder, Pool};
pub use prepare::{Entrant, Prepared};
use rerun::Reruns;
pub use rounds::{Progress, Timings};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub jobs: usize,
    /// How often each solver may be run again alone.
    pub reruns: u32,
    pub build_timeout: Duration,
}

/// How one set of problems is judged.
#[derive(Clone, Copy, Default)]
pub struct Judging<'a> {
    pub fail_fast: bool,
    pub keep_outputs: Option<&'a Path>,
    /// Completes the row with this number. Without it, rows are a means to an end and not shown.
    pub finish_row: Option<FinishRow<'a>>,
}

type FinishRow<'a> = &'a (dyn Fn(usize, Job, &mut Record) + Sync);

/// What happens in a batch, for whoever shows it.
pub enum Event<'a> {
    Building {
        programs: usize,
    },
    Built {
        was_cached: bool,
    },
    Judging {
        jobs: usize,
    },
    /// Some job has ended.
    Progress(&'a Record),
    /// The next row of the report. These come in the report's order.
    Row(Job<'a>, &'a Record),
    /// A round of timing begins.
    Timing {
        problem: &'a str,
        round: u32,
        spent: Duration,
        budget: Duration,
    },
    Note(&'a Note),
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

pub struct Batch<'a> {
    pub host: &'a Host,
    builder: Builder<'a>,
    pool: Pool,
    reruns: u32,
    observe: Observer<'a>,
}

impl<'a> Batch<'a> {
    /// The sandbox keeps the cases of `problems` from every program of the batch.
    pub fn new(
        host: &'a Host,
        problems: &[Problem],
        options: Options,
        observe: Observer<'a>,
    ) -> Result<Self> {
        let builder = Builder::new(host, problems, options.build_timeout)?;
        builder.notes.iter().for_each(|note| observe(Event::Note(note)));
        Ok(Self { host, builder, pool: Pool::new(options.jobs)?, reruns: options.reruns, observe })
    }

    pub fn cache(&self) -> &Cache {
        &self.builder.cache
    }

    pub fn note(&self, note: &Note) {
        (self.observe)(Event::Note(note));
    }

    /// One record for each job, in the plan's order.
    pub fn judge(&self, prepared: &Prepared, how: Judging) -> Vec<Record> {
        let (host, observe, plan) = (self.host, self.observe, Plan::new(prepared.problems));
        let court = self.court(how.keep_outputs);
        let reruns = Reruns::new(self.reruns, plan.solver_count());
        let rows = Mutex::new(InOrder::new(plan.len()));
        observe(Event::Judging { jobs: plan.len() });
        let judge_one = |judge: &mut Judge, index| {
            let (job, place) = plan.job(index);
            let mut record = match prepared.programs(job, place) {
                _ if host.cancel.is_requested() => stopped_early(job, host),
                Ok(programs) => reruns.judge(place.solver, || judge.judge(job, programs), host),
                Err(record) => *record,
            };
            // A run that was cut short by the cancelling has no verdict.
            if record.verdict == Verdict::JudgeError && host.cancel.is_requested() {
                record = stopped_early(job, host);
            }
            how.finish_row.inspect(|finish| finish(index, job, &mut record));
            if how.fail_fast && (record.is_unexpected() || record.verdict == Verdict::JudgeError) {
                host.cancel.request();
            }
            judge.notes.drain(..).for_each(|note| self.note(&note));
            observe(Event::Progress(&record));
            let show = |index, record: &Record| {
                _ = how.finish_row.map(|_| observe(Event::Row(plan.job(index).0, record)))
            };
            rows.lock().unwrap_or_else(PoisonError::into_inner).insert(index, record, show);
        };
        self.pool.for_each(plan.len(), || Judge::new(&court), judge_one);
        court.conversions.into_notes().iter().for_each(|note| self.note(note));
        rows.into_inner().unwrap_or_else(PoisonError::into_inner).into_vec()
    }

    fn court<'b>(&'b self, keep_outputs: Option<&'b Path>) -> Court<'b> {
        Court {
            host: self.host,
            cache: self.cache(),
            keep_outputs,
            conversions: Default::default(),
        }
    }
}

fn stopped_early(job: Job, host: &Host) -> Record {
    match host.cancel.signal() {
        Some(_) => Record::skipped(job, SkipCause::Interrupt, "the run was interrupted"),
        None => Record::skipped(job, SkipCause::FailFast, "the run stopped at its first failure"),
    }
}
