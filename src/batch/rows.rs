//! Judges every job of a plan, and hands on the rows in the report's order.

use std::sync::{Mutex, PoisonError};

use super::early_stop::EarlyStops;
use super::pool::InOrder;
use super::rerun::Reruns;
use super::{Batch, Event, Plan, Prepared};
use crate::exec::Host;
use crate::judge::{Judge, Keeping};
use crate::model::{Job, Record, SkipCause, Verdict};

/// How one set of problems is judged.
#[derive(Clone, Copy, Default)]
pub struct Judging<'a> {
    pub fail_fast: bool,
    pub keeping: Keeping<'a>,
    /// Completes the row with this number. Without it, rows are a means to an end and not shown.
    pub finish_row: Option<FinishRow<'a>>,
}

type FinishRow<'a> = &'a (dyn Fn(usize, Job, &mut Record) + Sync);

impl Batch<'_> {
    /// One record for each job, in the plan's order.
    pub fn judge(&self, prepared: &Prepared, how: Judging) -> Vec<Record> {
        let (host, observe, plan) = (self.host, self.observe, Plan::new(prepared.problems));
        let court = self.court(how.keeping, true);
        let (reruns, stops) =
            (Reruns::new(self.reruns, plan.solver_count()), EarlyStops::new(&plan));
        let keeps_nothing = how.keeping.outputs.or(how.keeping.dialogues).is_none();
        let rows = Mutex::new(InOrder::new(plan.len()));
        observe(Event::Judging { jobs: plan.len() });

        let finish =
            |index, job, record: &mut Record| _ = how.finish_row.map(|it| it(index, job, record));
        let stop_if_bad = |record: &Record| {
            if how.fail_fast && (record.is_unexpected() || record.verdict == Verdict::JudgeError) {
                host.cancel.request();
            }
        };
        // Only once all rows before it are in is it sure that a row is wanted.
        let settle = |index, record: &mut Record| {
            let job = plan.job(index).0;
            if let Some(skipped) = stops.instead_of(index) {
                *record = skipped;
                finish(index, job, record);
            }
            stop_if_bad(record);
            how.finish_row.inspect(|_| observe(Event::Row(job, record)));
        };
        let judge_one = |judge: &mut Judge, index| {
            let (job, place) = plan.job(index);
            let mut record = match prepared.programs(job, place) {
                _ if host.cancel.is_requested() => cancelled(job, host),
                Err(record) => *record,
                Ok(programs) => {
                    prepared.measured(job).filter(|_| keeps_nothing).unwrap_or_else(|| {
                        let run = || {
                            stops.instead_of(index).unwrap_or_else(|| judge.judge(job, programs))
                        };
                        reruns.judge(
                            place.solver,
                            run,
                            |record| stops.is_foreseen_end(index, record),
                            host,
                        )
                    })
                }
            };
            // A run that was cut short by the cancelling has no verdict.
            if record.verdict == Verdict::JudgeError && host.cancel.is_requested() {
                record = cancelled(job, host);
            }
            finish(index, job, &mut record);
            if !stops.take_note(index, &record) {
                stop_if_bad(&record);
            }
            judge.notes.drain(..).for_each(|note| self.note(&note));
            observe(Event::Progress(&record));
            rows.lock().unwrap_or_else(PoisonError::into_inner).insert(index, record, settle);
        };
        self.pool.for_each(plan.len(), || Judge::new(&court), judge_one);

        court.conversions.into_notes().iter().for_each(|note| self.note(note));
        let mut records = rows.into_inner().unwrap_or_else(PoisonError::into_inner).into_vec();
        self.add_scores(prepared, &mut records);
        records
    }
}

fn cancelled(job: Job, host: &Host) -> Record {
    match host.cancel.signal() {
        Some(_) => Record::skipped(job, SkipCause::Interrupt, "the run was interrupted"),
        None => Record::skipped(job, SkipCause::FailFast, "the run stopped at its first failure"),
    }
}
