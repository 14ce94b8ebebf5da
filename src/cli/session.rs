//! What every judging command does before its first run and after its last.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};

use super::args::{Running, Subject};
use super::outputs::{Inputs, OutputArgs, Outputs, keep_cases, prepare_kept_outputs};
use super::repeat;
use super::status::{Status, conclude};
use crate::batch::{Batch, Event, Judging, Options, Plan, Prepared};
use crate::discover::{Request, Scope, discover};
use crate::exec::host_name;
use crate::judge::Keeping;
use crate::model::{Change, Job, Note, Origin, Problem, Record, Report};
use crate::report::{Console, Live, summary};
use crate::text::counted;
use crate::units::show_duration;

pub struct Session<'a> {
    pub console: Console,
    pub request: Request,
    pub problems: Vec<Problem>,
    pub scope: Scope,
    pub running: &'a Running,
    subject: &'a Subject,
    outputs: Outputs,
    started: Instant,
}

/// How the row with this number stands to its earlier self.
pub type ChangeOf<'a> = &'a (dyn Fn(usize, &Record) -> Option<Change> + Sync);

impl<'a> Session<'a> {
    /// Finds the problems and makes sure of the reports. `reports` are those that it will read.
    pub fn open(
        subject: &'a Subject,
        running: &'a Running,
        outputs: &OutputArgs,
        reports: &[PathBuf],
    ) -> Result<Self> {
        let (started, console) = (Instant::now(), Console::new(outputs.take_stdout()));
        let request = subject.request()?;
        let discovery = discover(&request)?;
        discovery.notes.iter().for_each(|note| console.note(note));
        let (problems, scope) = (discovery.problems, discovery.scope);
        if problems.is_empty() {
            bail!(
                "there is nothing to judge; `ojrun list` shows what was found and what was ignored"
            );
        }
        let mut kept =
            running.keep_outputs.iter().chain(&running.keep_dialogues).chain(&running.keep_cases);
        kept.try_for_each(|folder| prepare_kept_outputs(folder, &problems))?;
        let outputs = outputs.prepare(Inputs { problems: &problems, reports }, &console)?;
        Ok(Self { console, request, problems, scope, running, subject, outputs, started })
    }

    /// Lets `work` fill a report, and then writes and sums up whatever it got done.
    pub fn conduct(
        &mut self,
        work: impl FnOnce(&Self, &Batch, &Live, &mut Report) -> Result<()>,
    ) -> Result<Status> {
        let running = self.running;
        let (host, options) =
            running.workers.hire(self.subject.sandbox, self.tasks(), &self.console)?;
        let options = Options { reruns: running.reruns, ..options };
        let mut report = Report::default();
        let live = Live::new(&self.console, i8::from(running.verbose) - i8::from(running.quiet));
        let result = {
            let observe = |event: Event| live.observe(event);
            let batch = Batch::new(&host, &self.problems, options, &observe)?;
            batch.generate(&mut self.problems);
            let kept =
                running.keep_cases.iter().try_for_each(|folder| keep_cases(folder, &self.problems));
            kept.and_then(|()| work(self, &batch, &live, &mut report))
        };
        live.show("\n");
        drop(live);
        match result {
            Err(error) if report.records.is_empty() && host.cancel.signal().is_none() => {
                return Err(error);
            }
            Err(error) if !host.cancel.is_requested() => self.console.note(&Note::error(&error)),
            _ => {}
        }

        let tolerated = running.tolerance.tolerated();
        report.undone = self.console.undone(tolerated.skipped);
        report.undone.extend(host.cancel.signal().map(|_| "the run was interrupted".into()));
        let written = self.outputs.write(&report, tolerated, &self.console);
        let runs = counted(report.records.iter().filter(|it| it.usage.is_some()).count(), "run");
        let effort = format!("{runs} judged in {}", show_duration(self.started.elapsed()));
        self.console.print(&summary::last_words(&report, &effort, &written));
        Ok(conclude(&report, &self.problems, tolerated, &self.console, host.cancel.signal()))
    }

    /// Judges today's solvers, and shows their rows as they come.
    pub fn judge(
        &self,
        batch: &Batch,
        prepared: &Prepared,
        keep_outputs: Option<&Path>,
        change_of: ChangeOf,
    ) -> Vec<Record> {
        let origin = Arc::new(Origin { host: host_name(), job: Plan::new(&self.problems).id() });
        let finish_row = |index: usize, job: Job, record: &mut Record| {
            record.origin = Some(origin.clone());
            record.change = change_of(index, record);
            if let Some(detail) = &mut record.detail {
                detail.repeat = Some(repeat::command(self.subject, job));
            }
        };
        let keeping = Keeping {
            outputs: self.running.keep_outputs.as_deref().or(keep_outputs),
            dialogues: self.running.keep_dialogues.as_deref(),
        };
        batch.judge(
            prepared,
            Judging { fail_fast: self.running.fail_fast, keeping, finish_row: Some(&finish_row) },
        )
    }

    fn tasks(&self) -> usize {
        // Helpers want building too, and inferring a time limit may take runs that the plan lacks.
        let beyond_plan = |it: &Problem| {
            it.helpers().count()
                + usize::from(it.workshop.is_some())
                + it.inference().map_or(0, |it| it.cases.len())
        };
        Plan::new(&self.problems).len() + self.problems.iter().map(beyond_plan).sum::<usize>()
    }
}
