//! Judges every job of a plan, and hands on the rows in the report's order.

use parking_lot::Mutex;
use std::collections::HashSet;

use super::early_stop::EarlyStops;
use super::plan::Place;
use super::pool::InOrder;
use super::rerun::Reruns;
use super::reuse::{Reuse, StoredResult, is_worth_keeping};
use super::{Batch, Event, Plan, Prepared};
use crate::cache::Fingerprint;
use crate::exec::Host;
use crate::judge::{Judge, Keeping, Programs};
use crate::model::{Results, SkipCause, TestResult, TestRun, Verdict};

/// How one set of problems is judged.
#[derive(Clone, Copy, Default)]
pub struct Judging<'a> {
    pub fail_fast: bool,
    pub keeping: Keeping<'a>,
    /// Completes the row with this number. Without it, rows are a means to an end and not shown.
    pub finish_row: Option<FinishRow<'a>>,
    /// The keys of rows that are wanted at once, as they failed last time.
    pub urgent: &'a [[String; 3]],
    /// Those of rows that will take long, the longest first. Left to the end, they would run alone.
    pub long: &'a [[String; 3]],
}

type FinishRow<'a> = &'a (dyn Fn(usize, TestRun, &mut TestResult) + Sync);

/// What the workers share.
struct Sitting<'a> {
    batch: &'a Batch<'a>,
    prepared: &'a Prepared<'a>,
    plan: &'a Plan<'a>,
    how: Judging<'a>,
    reruns: Reruns,
    stops: EarlyStops<'a>,
    reuse: Reuse<'a>,
    ledger: Mutex<Ledger>,
}

/// What a result is stored under.
struct ResultKey {
    test: Fingerprint,
    input_sets: Vec<Fingerprint>,
}

struct Ledger {
    waiting: InOrder<TestResult>,
    /// The settled rows of the solver that is not yet complete.
    current: Vec<TestResult>,
    complete: Results,
}

impl Batch<'_> {
    /// One record for each job, in the plan's order.
    pub fn judge(&self, prepared: &Prepared, how: Judging) -> Results {
        let (plan, court) = (Plan::new(prepared.problems), self.court(how.keeping, true));
        let sitting = Sitting {
            batch: self,
            prepared,
            plan: &plan,
            how,
            reruns: Reruns::new(self.options.reruns, plan.solver_count()),
            stops: EarlyStops::new(&plan),
            reuse: Reuse::new(self, &plan),
            ledger: Mutex::new(Ledger {
                waiting: InOrder::new(),
                current: Vec::new(),
                complete: Results::default(),
            }),
        };
        (self.observe)(Event::Judging { jobs: plan.len() });
        let (mut taken, index_of) =
            (HashSet::new(), |key: &[String; 3]| plan.index_of(key.each_ref().map(String::as_str)));
        let mut first: Vec<usize> =
            how.urgent.iter().filter_map(index_of).filter(|&it| taken.insert(it)).collect();
        let urgent = first.len();
        let is_worth_it = |index: &usize| {
            self.pool.width() > 1 && !how.fail_fast && !sitting.stops.may_skip(*index)
        };
        first.extend(
            how.long.iter().filter_map(index_of).filter(is_worth_it).filter(|&it| taken.insert(it)),
        );
        self.pool.for_each(
            first.len() + plan.len(),
            || Judge::new(&court),
            |judge, ticket| match ticket.checked_sub(first.len()) {
                None => sitting.work_on(judge, first[ticket], ticket < urgent),
                Some(index) if !taken.contains(&index) => sitting.work_on(judge, index, false),
                Some(_) => {}
            },
        );
        court.conversions.into_notes().iter().for_each(|note| self.note(note));
        sitting.ledger.into_inner().complete
    }
}

impl Sitting<'_> {
    fn work_on(&self, judge: &mut Judge, index: usize, is_urgent: bool) {
        let (Batch { host, observe, results, .. }, (job, place)) =
            (self.batch, self.plan.job(index));
        let (mut record, key) = match self.prepared.programs(job, place) {
            _ if host.cancel.is_requested() => (cancelled(job, host), None),
            Err(record) => (*record, None),
            Ok(programs) => self.result(judge, index, job, place, programs),
        };
        // A run that was cut short by the cancelling has no verdict.
        if record.verdict == Verdict::JudgeError && host.cancel.is_requested() {
            record = cancelled(job, host);
        }
        self.finish(index, job, &mut record);
        if let (Some(results), Some(key)) = (results, key)
            && is_worth_keeping(&record)
        {
            results.put(key.test, &record, &key.input_sets);
        }
        if !self.stops.take_note(index, &record) {
            self.stop_if_bad(&record);
        }
        judge.notes.drain(..).for_each(|note| self.batch.note(&note));
        observe(Event::Progress { record: &record, is_urgent });
        self.enter(judge, index, record);
    }

    /// From an earlier run where that will do, and with what to store it under.
    fn result(
        &self,
        judge: &mut Judge,
        index: usize,
        job: TestRun,
        place: Place,
        programs: Programs,
    ) -> (TestResult, Option<ResultKey>) {
        let test = self.batch.results.and_then(|_| self.reuse.fingerprint(job, place, programs));
        if self.how.keeping.outputs.or(self.how.keeping.dialogues).is_none() {
            if let Some(record) = self.prepared.measured(job) {
                return (record, None);
            }
            if let Some(test) = test
                && let Some(earlier) = self.reuse.earlier_result(test, job, place, programs)
            {
                let StoredResult { record, input_sets } = earlier;
                return (record, Some(ResultKey { test, input_sets }));
            }
        }
        let mut input_sets = Vec::new();
        let run = || {
            if let Some(skipped) = self.stops.instead_of(index) {
                return skipped;
            }
            let (record, sets) = judge.judge_observed(job, programs);
            input_sets = sets.unwrap_or_default();
            record
        };
        let is_enough = |record: &TestResult| self.stops.is_foreseen_end(index, record);
        let record = self.reruns.judge(place.solver, run, is_enough, self.batch.host);
        (record, test.map(|test| ResultKey { test, input_sets }))
    }

    /// Only once all rows before it are in is it sure that a row is wanted.
    fn enter(&self, judge: &mut Judge, index: usize, record: TestResult) {
        let Ledger { waiting, current, complete } = &mut *self.ledger.lock();
        for (index, mut record) in waiting.insert(index, record) {
            let (job, place) = self.plan.job(index);
            if let Some(skipped) = self.stops.instead_of(index) {
                record = skipped;
                self.finish(index, job, &mut record);
            }
            self.stop_if_bad(&record);
            if self.how.finish_row.is_some() {
                (self.batch.observe)(Event::Row(job, &record));
            }
            current.push(record);
            if current.len() == job.problem.cases.len() {
                self.batch.add_scores(judge, self.prepared, place.problem, job.solver, current);
                complete.push(std::mem::take(current));
            }
        }
    }

    fn finish(&self, index: usize, job: TestRun, record: &mut TestResult) {
        if let Some(finish) = self.how.finish_row {
            finish(index, job, record);
        }
    }

    fn stop_if_bad(&self, record: &TestResult) {
        if self.how.fail_fast && (record.is_unexpected() || record.verdict == Verdict::JudgeError) {
            self.batch.host.cancel.request();
        }
    }
}

fn cancelled(job: TestRun, host: &Host) -> TestResult {
    match host.cancel.signal() {
        Some(_) => TestResult::skipped(job, SkipCause::Interrupt, "the run was interrupted"),
        None => {
            TestResult::skipped(job, SkipCause::FailFast, "the run stopped at its first failure")
        }
    }
}
