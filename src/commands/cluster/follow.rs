//! Sees a job through: submits its shards, takes in those that end, and submits lost ones again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::job::{Array, ClusterJob};
use super::slurm::{Slurm, Task};
use crate::exec::Cancel;
use crate::fs::shown;
use crate::model::Diagnostic;
use crate::text::{counted, last_line};

/// Slurm is asked ever less often, as its manual urges.
const INTERVALS: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(30)];
/// A shared file system may show a node's file late. This is for a task that ended well.
const LONGEST_DELAY: Duration = Duration::from_secs(70);
const USUAL_DELAY: Duration = Duration::from_secs(1);
/// The controller may be restarting.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

pub enum Ending {
    /// Each shard is in, or has been given up.
    Over,
    Interrupted,
}

pub struct Follower<'a> {
    pub ticket: &'a mut ClusterJob,
    slurm: Slurm,
    /// Takes in a shard's report, and returns whether there is a finished one.
    collect: &'a mut dyn FnMut(&ClusterJob, usize) -> Result<bool>,
    tell: &'a dyn Fn(&Diagnostic),
    /// The shards that are not in, each with the time since which no task has been working on it.
    open: BTreeMap<usize, Option<Instant>>,
    largest_array: usize,
}

impl<'a> Follower<'a> {
    pub fn new(
        ticket: &'a mut ClusterJob,
        largest_array: usize,
        collect: &'a mut dyn FnMut(&ClusterJob, usize) -> Result<bool>,
        tell: &'a dyn Fn(&Diagnostic),
    ) -> Self {
        let open = (1..=ticket.order().shards).map(|it| (it, None)).collect();
        Self { slurm: Slurm { name: ticket.name() }, ticket, collect, tell, open, largest_array }
    }

    /// `show` gets a line of progress whenever that changes.
    pub fn follow(&mut self, interrupts: &Cancel, show: impl Fn(&str)) -> Result<Ending> {
        let (started, mut last_answer, mut last_line) =
            (Instant::now(), Instant::now(), String::new());
        while !interrupts.is_requested() {
            match self.slurm.tasks(self.ticket.cluster()) {
                Ok(tasks) => {
                    last_answer = Instant::now();
                    self.step(&tasks)?;
                    let line = self.progress(&tasks);
                    (line != last_line).then(|| show(&line));
                    last_line = line;
                }
                Err(error) if last_answer.elapsed() > LONGEST_SILENCE => return Err(error),
                Err(error) => (self.tell)(&Diagnostic::warning(format!("{error:#}; trying again"))),
            }
            if self.open.is_empty() {
                return Ok(Ending::Over);
            }
            let next = Instant::now() + (started.elapsed() / 20).clamp(INTERVALS[0], INTERVALS[1]);
            while Instant::now() < next && !interrupts.is_requested() {
                std::thread::sleep(Duration::from_millis(20));
            }
        }
        Ok(Ending::Interrupted)
    }

    /// Submits as many of these as Slurm takes. A refusal is an error only if nothing is under way.
    pub fn submit(&mut self, mut shards: &[usize], mut is_under_way: bool) -> Result<()> {
        let mut size = self.largest_array;
        while !shards.is_empty() {
            let (part, rest) = shards.split_at(size.min(shards.len()));
            match self.slurm.submit(
                &self.ticket.order().sbatch_options,
                &self.ticket.script(),
                part,
            ) {
                Ok(id) => {
                    (self.tell)(&Diagnostic::info(format!(
                        "submitted {} as job {}",
                        counted(part.len(), "shard"),
                        id.number
                    )));
                    self.ticket.add(Array { id, shards: part.into() })?;
                    (shards, is_under_way) = (rest, true);
                }
                Err(error) if is_under_way => {
                    (self.tell)(&Diagnostic::warning(format!(
                        "{error:#}; the other shards are submitted later"
                    )));
                    break;
                }
                // A user may be allowed fewer jobs than an array can have.
                Err(error)
                    if part.len() > 1 && error.to_string().to_lowercase().contains("limit") =>
                {
                    size = part.len() / 2
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Cancels the job's tasks, and takes in what they had finished.
    pub fn cancel(&mut self) -> Result<()> {
        self.slurm.cancel(self.ticket.cluster())?;
        self.open.keys().try_for_each(|&shard| (self.collect)(self.ticket, shard).map(drop))
    }

    fn step(&mut self, tasks: &[Task]) -> Result<()> {
        let (mut busy, mut states) = (BTreeSet::new(), HashMap::new());
        let mut in_order = Vec::from_iter(tasks);
        in_order.sort_by_key(|it| it.array);
        for task in in_order {
            let shards = self.shards_of(task);
            busy.extend(shards.iter().copied().filter(|_| task.is_alive()));
            states.extend(shards.into_iter().map(|it| (it, task.state.as_str())));
        }
        let mut tries: HashMap<usize, usize> = HashMap::new();
        self.ticket
            .arrays()
            .iter()
            .flat_map(|it| &it.shards)
            .for_each(|&it| *tries.entry(it).or_default() += 1);
        // Listing the folder makes a network's file system forget that a file was not there.
        let _ = fs::read_dir(&self.ticket.folder).map(Iterator::count);
        let mut due = Vec::new();
        for (shard, idle_since) in std::mem::take(&mut self.open) {
            let (tries, state) =
                (tries.get(&shard).copied().unwrap_or(0), states.get(&shard).copied());
            let idle_since =
                (!busy.contains(&shard)).then(|| idle_since.unwrap_or_else(Instant::now));
            if idle_since.is_some() && tries > 0 && (self.collect)(self.ticket, shard)? {
                continue;
            }
            let delay = if state == Some("COMPLETED") { LONGEST_DELAY } else { USUAL_DELAY };
            if idle_since.is_some_and(|it| tries == 0 || it.elapsed() > delay) {
                if tries > 0 && !self.report_loss(shard, tries, state) {
                    continue;
                }
                due.push(shard);
            }
            self.open.insert(shard, idle_since);
        }
        let known = self.ticket.arrays().len();
        self.submit(&due, !busy.is_empty())?;
        self.ticket.arrays()[known..]
            .iter()
            .flat_map(|it| &it.shards)
            .for_each(|&it| _ = self.open.insert(it, None));
        Ok(())
    }

    /// An array that was submitted just before ojrun was killed is not on record, and may have any.
    fn shards_of(&self, task: &Task) -> Vec<usize> {
        match self.ticket.arrays().iter().find(|it| it.id.number == task.array) {
            Some(array) => task.index.map_or_else(
                || array.shards.clone(),
                |at| Vec::from_iter(array.shards.get(at).copied()),
            ),
            None => self.open.keys().copied().filter(|_| task.is_alive()).collect(),
        }
    }

    /// Returns whether it gets another try.
    fn report_loss(&self, shard: usize, tries: usize, state: Option<&str>) -> bool {
        let (order, log) = (self.ticket.order(), self.ticket.file(shard, "log"));
        let loss = format!(
            "shard {shard}/{} ended without a result ({})",
            order.shards,
            state.unwrap_or("Slurm no longer lists it")
        );
        if tries <= order.retries {
            (self.tell)(&Diagnostic::warning(format!(
                "{loss}; it gets try {} of {}",
                tries + 1,
                order.retries + 1
            )));
            return true;
        }
        let cause = match fs::read(&log) {
            Ok(text) => {
                format!("{} ends with: {}", shown(&log), last_line(&text).unwrap_or_default())
            }
            Err(_) => {
                format!("it left no log, so the nodes may not share {}", shown(&self.ticket.folder))
            }
        };
        (self.tell)(&Diagnostic::error(&anyhow!("{loss}, and is given up; {cause}")));
        false
    }

    fn progress(&self, tasks: &[Task]) -> String {
        let (all, running) = (
            self.ticket.order().shards,
            tasks.iter().filter(|it| it.is_alive() && it.state != "PENDING").count(),
        );
        let (ended, waiting) = (all - self.open.len(), self.open.len().saturating_sub(running));
        format!("[{ended}/{all}] shards have ended; {running} running, {waiting} waiting")
    }
}
