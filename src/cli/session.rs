//! What every judging command does before its first run and after its last.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};

use super::args::{ProblemArgs, Running};
use super::outputs::{Inputs, OutputArgs, Outputs, keep_cases, prepare_kept_outputs};
use super::repeat;
use super::status::{Status, conclude};
use super::workers::Workers;
use crate::cache::journal::Journal;
use crate::cache::{Fingerprint, test_fingerprint};
use crate::commands::watch::Watcher;
use crate::discover::{Request, Scope, discover};
use crate::exec::{Host, host_name};
use crate::fs::absolute;
use crate::judge::Keeping;
use crate::model::{
    Change, Diagnostic, Diagnostics, Origin, Problem, Report, Results, TestResult, TestRun,
};
use crate::model::{RunId, ShardId};
use crate::report::{Console, LiveOutput, show_diagnostic, stored, summary};
use crate::runner::{Batch, Event, Judging, Options, Plan, Prepared, ShardPlan, Weights};
use crate::text::counted;
use crate::units::show_duration;

pub struct Session<'a> {
    pub console: Console,
    pub diagnostics: Diagnostics,
    pub request: Request,
    /// The whole job's until `conduct`, and from then on the shard's.
    pub problems: Vec<Problem>,
    pub scope: Scope,
    pub running: &'a Running,
    pub share: Option<ShardPlan>,
    /// The keys of the rows to start with.
    pub urgent: Vec<[String; 3]>,
    /// Ends the run when one of its files changes.
    pub watcher: Option<&'a Watcher>,
    pub outputs: Outputs,
    subject: &'a ProblemArgs,
    job: RunId,
    journal: Option<Journal>,
    /// The flags that shards must agree on and that are no part of the problems.
    flags: Fingerprint,
    /// The files and folders that the run writes.
    written: Vec<PathBuf>,
    started: Instant,
}

/// What a command asks of a session beyond its flags.
#[derive(Clone, Copy, Default)]
pub struct Needs<'a> {
    /// A report that it will read.
    pub baseline: Option<&'a PathBuf>,
    /// Whether it times a problem's solvers against each other, so that a shard must have them all.
    pub whole_problems: bool,
    pub resumes: bool,
    pub judges_elsewhere: bool,
}

/// How the row with this number stands to its earlier self.
pub type ChangeOf<'a> = &'a (dyn Fn(usize, &TestResult) -> Option<Change> + Sync);

impl<'a> Session<'a> {
    /// Finds the problems and makes sure of the reports.
    pub fn open(
        subject: &'a ProblemArgs,
        running: &'a Running,
        outputs: &OutputArgs,
        needs: Needs,
    ) -> Result<Self> {
        let (started, console) = (Instant::now(), Console::new(outputs.uses_stdout()));
        let mut request = subject.request()?;
        // A row that is skipped could hide a change, cost points, or be needed by another shard.
        if needs.baseline.is_some() || outputs.grades.is_some() || running.shard.is_some() {
            request.overrides.stop_early = Some(false);
        }
        let discovery = discover(&request)?;
        let diagnostics = Diagnostics::new(show_diagnostic);
        diagnostics.extend(discovery.diagnostics);
        let (problems, scope) = (discovery.problems, discovery.scope);
        if problems.is_empty() {
            bail!(
                "there is nothing to judge; `ojrun list` shows what was found and what was ignored"
            );
        }
        running.kept_folders().try_for_each(|folder| prepare_kept_outputs(folder, &problems))?;
        let reports: Vec<PathBuf> =
            needs.baseline.into_iter().chain(&running.balance).cloned().collect();
        let written = outputs.paths().chain(running.kept_folders().map(PathBuf::as_path));
        let written = written.map(absolute).collect::<Result<_, _>>()?;
        let outputs = outputs.prepare(
            Inputs { problems: &problems, reports: &reports, has_default: true },
            &diagnostics,
        )?;

        let earlier =
            running.balance.as_deref().map(stored::read).transpose()?.unwrap_or_default().results;
        let flags = Fingerprint::of((
            subject.sandbox,
            running.reruns,
            needs.baseline.is_some(),
            needs.whole_problems,
        ));
        let share = running.shard.map(|shard| {
            ShardPlan::new(&problems, shard, &Weights::of(&earlier), needs.whole_problems)
        });

        let job = RunId {
            share: running.shard.map(|shard| ShardId { shard, fingerprint: String::new() }),
            is_incomplete: !running
                .tolerance
                .tolerated()
                .gaps_among(diagnostics.incomplete())
                .is_empty(),
            ..Plan::new(&problems).id()
        };
        let journal = (!needs.judges_elsewhere)
            .then(|| {
                Journal::open(&job, running.resume || needs.resumes, running.task_of.as_deref())
            })
            .flatten();
        let (urgent, watcher) = (Vec::new(), None);
        let session = Self {
            console,
            diagnostics,
            request,
            problems,
            scope,
            running,
            share,
            urgent,
            watcher,
            outputs,
            subject,
            job,
            journal,
            flags,
            written,
            started,
        };
        session.foresee(&earlier);
        Ok(session)
    }

    /// Lets the long rows of an earlier report start first.
    pub fn foresee(&self, earlier: &Results) {
        self.journal.iter().for_each(|journal| earlier.for_each(|row| journal.foresee(row)));
    }

    /// Lets `work` fill a report, and then writes and sums up whatever it got done.
    pub fn conduct(
        &mut self,
        work: impl FnOnce(&Self, &Batch, &LiveOutput, &mut Report) -> Result<()>,
    ) -> Result<Status> {
        let running = self.running;
        let (host, options) =
            running.workers.hire(self.subject.sandbox, self.tasks(), &self.diagnostics)?;
        host.start_first_spawner();
        let mut report = Report::default();
        let result = match self.watcher {
            Some(watcher) => watcher.during(
                || self.perform(&host, options, &mut report, work),
                || host.cancel.request(),
            ),
            None => self.perform(&host, options, &mut report, work),
        };
        let is_complete = result.is_ok() && !host.cancel.is_requested();
        if let Some(journal) = self.journal.take() {
            self.diagnostics.extend(journal.close(is_complete));
        }
        match result {
            _ if self.is_stale() => return Ok(Status::Incomplete),
            Err(error) if report.results.is_empty() && host.cancel.signal().is_none() => {
                return Err(error);
            }
            Err(error) if !host.cancel.is_requested() => {
                self.diagnostics.add(Diagnostic::error(&error))
            }
            _ => {}
        }

        let tolerated = running.tolerance.tolerated();
        report.incomplete = tolerated.gaps_among(self.diagnostics.incomplete());
        if host.cancel.signal().is_some() {
            report.incomplete.push(Diagnostic::error(&anyhow!(Report::INTERRUPTED)));
        }
        let written = self.outputs.write(&report, tolerated, &self.diagnostics);
        // A report that could not be written is an error too.
        report.incomplete = tolerated.gaps_among(self.diagnostics.incomplete());
        self.console.print(&summary::last_words(&report, &self.effort(&report.results), &written));
        Ok(conclude(&report, &self.problems, tolerated, &self.console, host.cancel.signal()))
    }

    /// Fills the cache with the builds and the generated cases, and judges nothing.
    pub fn warm_up(&mut self) -> Result<()> {
        let workers = Workers { jobs: None, ..self.running.workers };
        let (host, options) =
            workers.hire(self.subject.sandbox, self.tasks(), &self.diagnostics)?;
        self.perform(&host, options, &mut Report::default(), |session, batch, _, _| {
            batch.build_programs(&session.problems);
            Ok(())
        })
    }

    fn perform(
        &mut self,
        host: &Arc<Host>,
        options: Options,
        report: &mut Report,
        work: impl FnOnce(&Self, &Batch, &LiveOutput, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let running = self.running;
        let live =
            LiveOutput::new(&self.console, i8::from(running.verbose) - i8::from(running.quiet));
        let observe = |event: Event| live.observe(event);
        let mut batch = Batch::new(
            host,
            &self.problems,
            Options { reruns: running.reruns, ..options },
            &observe,
            &self.diagnostics,
        )?;
        batch.results = self.journal.as_ref().map(|journal| journal as _);
        batch.expect_reports(self.written.clone());
        if let (Some(share), Some(id)) = (&self.share, &mut self.job.share) {
            let job = test_fingerprint::of_run(batch.cache(), &self.problems);
            id.fingerprint = Fingerprint::of((job, self.flags, share.division)).short();
            share.narrow(&mut self.problems);
            let rows = Plan::new(&self.problems).len();
            batch.note(&Diagnostic::info(format!(
                "shard {} has {rows} of the job's {}",
                share.shard,
                counted(self.job.rows, "row")
            )));
        }
        batch.generate(&mut self.problems);
        let kept =
            running.keep_cases.iter().try_for_each(|folder| keep_cases(folder, &self.problems));
        let result = kept.and_then(|()| work(self, &batch, &live, report));
        live.show("\n");
        if let Some(watcher) = self.watcher {
            watcher.add_inputs(batch.cache());
        } else if let Err(error) = batch.ensure_files_are_unchanged() {
            batch.note(&Diagnostic::error(&error));
        }
        if self.share.is_some() {
            report.files_read = batch.cache().project_files();
        }
        result
    }

    /// Judges today's solvers, and shows their rows as they come.
    pub fn judge(
        &self,
        batch: &Batch,
        prepared: &Prepared,
        keep_outputs: Option<&Path>,
        change_of: ChangeOf,
    ) -> Results {
        let origin = Arc::new(Origin { host: host_name(), job: self.job.to_string() });
        let finish_row = |index: usize, job: TestRun, record: &mut TestResult| {
            // A row that is reused keeps the host that timed it.
            let elsewhere =
                record.origin.take().filter(|it| !it.host.is_empty() && it.host != origin.host);
            record.origin = Some(elsewhere.map_or_else(
                || origin.clone(),
                |it| Arc::new(Origin { host: it.host.clone(), job: origin.job.clone() }),
            ));
            record.change = change_of(index, record);
            if let Some(detail) = &mut record.detail {
                detail.repeat = Some(repeat::command(self.subject, job));
            }
        };
        let keeping = Keeping {
            outputs: self.running.keep_outputs.as_deref().or(keep_outputs),
            dialogues: self.running.keep_dialogues.as_deref(),
        };
        let long = &self.journal.as_ref().map(Journal::long_rows).unwrap_or_default();
        batch.judge(
            prepared,
            Judging {
                fail_fast: self.running.fail_fast,
                keeping,
                finish_row: Some(&finish_row),
                urgent: &self.urgent,
                long,
            },
        )
    }

    /// Adds something that all shards of a job must have in common.
    pub fn add_to_job(&mut self, part: impl std::fmt::Debug) {
        self.flags = Fingerprint::of((self.flags, part));
    }

    pub fn is_stale(&self) -> bool {
        self.watcher.is_some_and(Watcher::has_fired)
    }

    fn effort(&self, results: &Results) -> String {
        let mut counts = [0, 0];
        results
            .for_each(|row| counts[usize::from(row.is_reused)] += usize::from(row.usage.is_some()));
        let reused = if counts[1] > 0 || self.running.resume {
            format!(" and {} reused", counts[1])
        } else {
            String::new()
        };
        format!(
            "{} judged{reused} in {}",
            counted(counts[0], "run"),
            show_duration(self.started.elapsed())
        )
    }

    /// Helpers want building too, and inferring a time limit may take runs that the plan lacks.
    fn tasks(&self) -> usize {
        let beyond_plan = |it: &Problem| {
            it.helpers().count()
                + usize::from(it.generation.is_some())
                + it.inference().map_or(0, |it| it.cases.len())
        };
        self.job.rows + self.problems.iter().map(beyond_plan).sum::<usize>()
    }
}
