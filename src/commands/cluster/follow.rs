//! Submits a job's shards, collects the reports of those that end, and submits lost ones again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use anyhow::{Context, Result, anyhow};

use super::job::{Array, ClusterJob};
use super::slurm::{Slurm, Task};
use crate::exec::Cancel;
use crate::fs::shown;
use crate::model::{Diagnostic, Diagnostics, Report};
use crate::report::Console;
use crate::report::stored::{Merger, read_even_if_empty};
use crate::text::{counted, last_line};

pub const CHANGED: &str =
    "its files have changed while it ran, so use `--cancel` and submit it again with `--resume`";
/// The time between two polls grows within these bounds, as Slurm's manual asks for few calls.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);
/// How long to wait for the report of a completed task. A shared file system may show it late.
const COMPLETED_DELAY: Duration = Duration::from_secs(70);
/// How long to wait for the report of a task that ended in any other way.
const OTHER_DELAY: Duration = Duration::from_secs(1);
/// How long Slurm may fail to answer, as when its controller restarts.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

pub struct Follower<'a> {
    /// The reports that have been collected.
    pub merger: Merger,
    job: &'a mut ClusterJob,
    slurm: Slurm,
    diagnostics: &'a Diagnostics,
    /// The shards without a report, each with the time since which no task has been working on it.
    pending: BTreeMap<usize, Option<Instant>>,
    largest_array: usize,
}

impl<'a> Follower<'a> {
    pub fn new(
        job: &'a mut ClusterJob,
        largest_array: usize,
        diagnostics: &'a Diagnostics,
    ) -> Self {
        let pending = (1..=job.settings().shards).map(|shard| (shard, None)).collect();
        let slurm = Slurm { name: job.name() };
        Self { merger: Merger::default(), job, slurm, diagnostics, pending, largest_array }
    }

    /// Waits until every shard is collected or given up. Returns false if it was interrupted first.
    pub fn follow(&mut self, interrupts: &Cancel, console: &Console) -> Result<bool> {
        let started = Instant::now();
        let mut last_answer = started;
        let mut last_progress = String::new();
        while !interrupts.is_requested() {
            match self.slurm.tasks(self.job.cluster()) {
                Ok(tasks) => {
                    last_answer = Instant::now();
                    self.update(&tasks)?;
                    let progress = self.progress(&tasks);
                    if progress != last_progress {
                        console.print_to_stderr(&progress);
                        last_progress = progress;
                    }
                }
                Err(error) if last_answer.elapsed() > LONGEST_SILENCE => return Err(error),
                Err(error) => {
                    self.diagnostics.add(Diagnostic::warning(format!("{error:#}; trying again")))
                }
            }
            if self.pending.is_empty() {
                return Ok(true);
            }
            let next_poll = Instant::now()
                + (started.elapsed() / 20).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
            while Instant::now() < next_poll && !interrupts.is_requested() {
                thread::sleep(Duration::from_millis(20));
            }
        }
        Ok(false)
    }

    /// Submits as many of these shards as Slurm takes. A refusal is an error only if no task is
    /// running or waiting, since otherwise they can be submitted later.
    pub fn submit(&mut self, mut shards: &[usize], mut has_tasks: bool) -> Result<()> {
        let mut size = self.largest_array;
        while !shards.is_empty() {
            let (part, rest) = shards.split_at(size.min(shards.len()));
            match self.slurm.submit(&self.job.settings().sbatch_options, &self.job.script(), part) {
                Ok(id) => {
                    let text =
                        format!("submitted {} as job {}", counted(part.len(), "shard"), id.number);
                    self.diagnostics.add(Diagnostic::info(text));
                    self.job.add(Array { id, shards: part.into() })?;
                    for &shard in part {
                        self.pending.insert(shard, None);
                    }
                    shards = rest;
                    has_tasks = true;
                }
                Err(error) if has_tasks => {
                    let text = format!("{error:#}; the other shards are submitted later");
                    self.diagnostics.add(Diagnostic::warning(text));
                    break;
                }
                // A user may be allowed fewer jobs than an array can have.
                Err(error)
                    if part.len() > 1 && error.to_string().to_lowercase().contains("limit") =>
                {
                    size = part.len() / 2;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Cancels the job's tasks, and collects the reports of those that had finished.
    pub fn cancel(&mut self) -> Result<()> {
        self.slurm.cancel(self.job.cluster())?;
        for shard in mem::take(&mut self.pending).into_keys() {
            self.collect(shard)?;
        }
        Ok(())
    }

    /// Adds the shard's report to the merger. Returns whether there is a finished one.
    fn collect(&mut self, shard: usize) -> Result<bool> {
        let path = self.job.file(shard, "json");
        if !path.exists() {
            return Ok(false);
        }
        let report = read_even_if_empty(&path)?;
        // A task that is cancelled still writes what it has.
        if report.incomplete.iter().any(|diagnostic| diagnostic.text == Report::INTERRUPTED) {
            return Ok(false);
        }
        self.merger.add(report, &format!("shard {shard}")).context(CHANGED)?;
        Ok(true)
    }

    /// Collects the shards that have ended, and submits those that are lost or not yet submitted.
    fn update(&mut self, tasks: &[Task]) -> Result<()> {
        let mut oldest_first = Vec::from_iter(tasks);
        oldest_first.sort_by_key(|task| task.array);
        let mut active = BTreeSet::new();
        let mut last_states = HashMap::new();
        for task in oldest_first {
            for shard in self.shards_of(task) {
                last_states.insert(shard, task.state.as_str());
                if task.is_alive() {
                    active.insert(shard);
                }
            }
        }
        let mut all_tries: HashMap<usize, usize> = HashMap::new();
        for &shard in self.job.arrays().iter().flat_map(|array| &array.shards) {
            *all_tries.entry(shard).or_default() += 1;
        }
        // Listing the folder makes a network file system forget that a file was not there.
        let _ = fs::read_dir(&self.job.folder).map(Iterator::count);

        let mut to_submit = Vec::new();
        for (shard, idle_since) in mem::take(&mut self.pending) {
            if active.contains(&shard) {
                self.pending.insert(shard, None);
                continue;
            }
            let idle_since = idle_since.unwrap_or_else(Instant::now);
            let tries = all_tries.get(&shard).copied().unwrap_or(0);
            let state = last_states.get(&shard).copied();
            let delay = if state == Some("COMPLETED") { COMPLETED_DELAY } else { OTHER_DELAY };
            if tries == 0 {
                to_submit.push(shard);
            } else if self.collect(shard)? {
                continue;
            } else if idle_since.elapsed() > delay {
                self.report_loss(shard, tries, state);
                if tries > self.job.settings().retries {
                    continue;
                }
                to_submit.push(shard);
            }
            self.pending.insert(shard, Some(idle_since));
        }
        self.submit(&to_submit, !active.is_empty())
    }

    /// The shards that a task works on.
    fn shards_of(&self, task: &Task) -> Vec<usize> {
        let array = self.job.arrays().iter().find(|array| array.id.number == task.array);
        match (array, task.index) {
            (Some(array), Some(index)) => Vec::from_iter(array.shards.get(index).copied()),
            (Some(array), None) => array.shards.clone(),
            // An array that was submitted just before ojrun was killed is not stored, and may have any.
            (None, _) if task.is_alive() => self.pending.keys().copied().collect(),
            (None, _) => Vec::new(),
        }
    }

    fn report_loss(&self, shard: usize, tries: usize, state: Option<&str>) {
        let settings = self.job.settings();
        let state = state.unwrap_or("Slurm no longer lists it");
        let loss = format!("shard {shard}/{} ended without a result ({state})", settings.shards);
        if tries <= settings.retries {
            let text = format!("{loss}; starting try {} of {}", tries + 1, settings.retries + 1);
            return self.diagnostics.add(Diagnostic::warning(text));
        }
        let log = self.job.file(shard, "log");
        let cause = match fs::read(&log) {
            Ok(text) => {
                format!("{} ends with: {}", shown(&log), last_line(&text).unwrap_or_default())
            }
            Err(_) => {
                format!("it left no log, so the nodes may not share {}", shown(&self.job.folder))
            }
        };
        self.diagnostics.add(Diagnostic::error(&anyhow!("{loss}, and has no tries left; {cause}")));
    }

    fn progress(&self, tasks: &[Task]) -> String {
        let all = self.job.settings().shards;
        let ended = all - self.pending.len();
        let running =
            tasks.iter().filter(|task| task.is_alive() && task.state != "PENDING").count();
        let waiting = self.pending.len().saturating_sub(running);
        format!("[{ended}/{all}] shards have ended; {running} running, {waiting} waiting\n")
    }
}
