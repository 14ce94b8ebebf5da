//! Builds every program, then judges every job, on a pool of workers.

mod plan;
mod pool;
mod prepare;
mod rerun;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use crate::build::Builder;
use crate::exec::Host;
use crate::judge::{Court, Judge};
use crate::model::{Job, Note, Problem, Record, SkipCause, Verdict};
pub use plan::Plan;
use pool::{InOrder, Pool};
use prepare::Prepared;
use rerun::Reruns;

#[derive(Clone, Debug)]
pub struct Options {
    pub jobs: usize,
    pub fail_fast: bool,
    /// How often each solver may be run again alone.
    pub reruns: u32,
    pub build_timeout: Duration,
    pub keep_outputs: Option<PathBuf>,
}

/// What happens in a batch, for whoever shows it.
pub enum Event<'a> {
    Building {
        programs: usize,
    },
    /// A program was not in the cache.
    Compiling,
    Built,
    Judging {
        jobs: usize,
    },
    /// Some job has ended.
    Progress(&'a Record),
    /// The next row of the report. These come in the report's order.
    Row(Job<'a>, &'a Record),
    Note(&'a Note),
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

/// One record for each job, in the plan's order.
pub fn run(
    host: &Host,
    problems: &[Problem],
    options: &Options,
    observe: Observer,
) -> Result<Vec<Record>> {
    let plan = Plan::new(problems);
    let pool = Pool::new(options.jobs)?;
    let on_compile = || observe(Event::Compiling);
    let builder = Builder::new(host, problems, options.build_timeout, &on_compile)?;
    let keep_outputs = options.keep_outputs.as_deref();
    let court =
        Court { host, cache: &builder.cache, keep_outputs, conversions: Default::default() };
    // All building ends first, so that no compiler disturbs a timing.
    let prepared = Prepared::build(&court, &builder, &pool, problems, observe);

    observe(Event::Judging { jobs: plan.len() });
    let reruns = Reruns::new(options.reruns, plan.solver_count());
    let rows = Mutex::new(InOrder::new(plan.len()));
    pool.for_each(
        plan.len(),
        || Judge::new(&court),
        |judge, index| {
            let (job, place) = plan.job(index);
            let record = match prepared.programs(job, place) {
                _ if host.cancel.is_requested() => stopped_early(job, host),
                Ok(programs) => reruns.judge(place.solver, || judge.judge(job, programs), host),
                Err(record) => *record,
            };
            // A run that was cut short by the cancelling has no verdict.
            let was_cut_short = record.verdict == Verdict::JudgeError && host.cancel.is_requested();
            let record = if was_cut_short { stopped_early(job, host) } else { record };
            if options.fail_fast
                && (record.is_unexpected() || record.verdict == Verdict::JudgeError)
            {
                host.cancel.request();
            }
            judge.notes.drain(..).for_each(|note| observe(Event::Note(&note)));
            observe(Event::Progress(&record));
            let mut rows = rows.lock().unwrap_or_else(PoisonError::into_inner);
            rows.insert(index, record, |index, record| {
                observe(Event::Row(plan.job(index).0, record))
            });
        },
    );
    court.conversions.into_notes().iter().for_each(|note| observe(Event::Note(note)));
    Ok(rows.into_inner().unwrap_or_else(PoisonError::into_inner).into_vec())
}

fn stopped_early(job: Job, host: &Host) -> Record {
    match host.cancel.signal() {
        Some(_) => Record::skipped(job, SkipCause::Interrupt, "the run was interrupted"),
        None => Record::skipped(job, SkipCause::FailFast, "the run stopped at its first failure"),
    }
}
