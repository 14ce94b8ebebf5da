//! Watches one program from its start until nothing of it is left.

use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use rustix::time::{ClockId, clock_gettime};
use signal_hook::consts::{SIGCHLD, SIGINT, SIGPIPE, SIGTERM};

use super::launch::Launch;
use super::observation::Observation;
use super::platform::{Child, ProcessTracker};
use super::reap::{Reaped, reap};
use super::rlimits::Rlimits;
use super::streams::Streams;
use super::ulimits::{MemoryUlimit, refuse_if_cut_short};
use crate::fs::shown;
use crate::model::{Execution, Exit, Limits, Stop};

/// A program that wants a core is given up on after this many times its wall limit.
const PATIENCE: u32 = 20;

pub struct Supervisor {
    keeper: Box<dyn ProcessTracker>,
    ceiling: Rlimits,
    memory_ulimit: Option<MemoryUlimit>,
    /// Readable when a child has ended.
    child_ended: UnixStream,
    /// Set when the spawner itself is asked to end.
    terminated: Arc<AtomicBool>,
}

/// What is known of the program so far.
struct Tally {
    leader: Pid,
    started: Instant,
    /// How, after how long, and when.
    ended: Option<(Exit, Duration, Duration)>,
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    /// Time in which it was running or wanted to.
    busy: Duration,
    peak_memory: u64,
}

enum Wake {
    ChildEnded,
    Cancelled,
    Dismissed,
    Timeout,
}

impl Supervisor {
    /// `confine` comes last, since it gives up rights that the rest needs.
    pub fn new(confine: impl FnOnce() -> Result<Box<dyn ProcessTracker>>) -> Result<Self> {
        let (child_ended, notifier) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
        // Rust ignores SIGPIPE. Programs would inherit that, but they do not inherit a handler.
        let terminated = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM, SIGPIPE] {
            signal_hook::flag::register(signal, Arc::clone(&terminated))?;
        }
        let (ceiling, memory_ulimit) = (Rlimits::ceiling(), MemoryUlimit::current());
        Ok(Self { ceiling, memory_ulimit, child_ended, terminated, keeper: confine()? })
    }

    /// A program in a dialogue has a `leash`, and is dismissed when that is closed.
    pub fn run(
        &mut self,
        launch: &Launch,
        streams: [OwnedFd; 3],
        leash: Option<OwnedFd>,
    ) -> Result<(Execution, Observation)> {
        let rlimits = self.ceiling.clamp(&launch.limits);
        let mut tally = self
            .start(&Child { launch, streams: &streams, rlimits: &rlimits })
            .with_context(|| format!("cannot start {}", shown(Path::new(&launch.words[0]))))?;
        let [_input, output, errors] = streams;
        let mut streams = Streams { output: Some(output), errors, leash, seems_closed: false };
        let stopped = self.watch(&mut tally, &launch.limits, &mut streams);
        let observation = self.keeper.take_observation();
        self.end_all(&mut tally);
        let (exit, wall, ended_at) = tally.ended.context("lost track of the program")?;
        let (output_bytes, error_bytes) = streams.lengths();
        let cpu = tally.reaped_cpu.max(tally.sampled_cpu);
        let execution = Execution {
            exit,
            stopped,
            cpu,
            wall,
            memory: tally.peak_memory,
            ended_at,
            idle: wall.saturating_sub(tally.busy.max(cpu)),
            output_bytes,
            error_bytes,
            stack: rlimits.stack,
        };
        refuse_if_cut_short(&execution, &launch.limits, &rlimits)?;
        if let Some(ulimit) = self.memory_ulimit {
            ulimit.refuse_if_cause(
                &execution,
                &launch.limits,
                self.keeper.has_hit_memory_ulimit(),
            )?;
        }
        Ok((execution, observation))
    }

    fn start(&mut self, child: &Child) -> io::Result<Tally> {
        let mut tries_left = 50;
        loop {
            let started = Instant::now();
            match self.keeper.start(child) {
                // A process being forked elsewhere can briefly hold a new binary open for writing.
                Err(error)
                    if error.kind() == io::ErrorKind::ExecutableFileBusy && tries_left > 0 =>
                {
                    tries_left -= 1;
                    std::thread::sleep(Duration::from_millis(2));
                }
                result => return result.map(|leader| Tally::new(leader, started)),
            }
        }
    }

    /// Returns when the leader has ended, or with the reason to stop it.
    fn watch(&mut self, tally: &mut Tally, limits: &Limits, streams: &mut Streams) -> Option<Stop> {
        let period = self.keeper.sample_period();
        let mut last_sample = tally.started;
        loop {
            match self.sleep(period.saturating_sub(last_sample.elapsed()), streams.leash.as_ref()) {
                Wake::ChildEnded => {
                    let _ = self.child_ended.read(&mut [0; 256]);
                    while tally.ended.is_none() && tally.count(reap(false)) == Some(true) {}
                    if tally.ended.is_some() {
                        return None;
                    }
                }
                Wake::Cancelled => return Some(Stop::Cancelled),
                Wake::Dismissed => return Some(Stop::Dismissed),
                Wake::Timeout => {}
            }
            let unsampled = last_sample.elapsed();
            if unsampled < period {
                continue;
            }
            last_sample += unsampled;
            let sample = self.keeper.sample(tally.leader, tally.reaped_cpu, limits.memory);
            tally.sampled_cpu = tally.sampled_cpu.max(sample.cpu);
            tally.peak_memory = tally.peak_memory.max(sample.memory);
            tally.busy += if sample.is_busy { unsampled } else { Duration::ZERO };
            if !sample.is_busy {
                streams.pass_on_closing(|pipe| self.keeper.has_closed(pipe));
            }
            if self.keeper.has_too_many_processes() {
                return Some(Stop::Processes);
            }
            let (output_bytes, error_bytes) = streams.lengths();
            if output_bytes > limits.output || error_bytes > limits.errors {
                return Some(Stop::Output);
            }
            if let Some(stop) = tally.exceeded(limits) {
                return Some(stop);
            }
        }
    }

    fn sleep(&self, most: Duration, leash: Option<&OwnedFd>) -> Wake {
        // The harness's end of its cancel socket is this process's standard output.
        let cancel = rustix::stdio::stdout();
        let sources = [self.child_ended.as_fd(), cancel, leash.map_or(cancel, AsFd::as_fd)];
        let mut watched = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let in_use = if leash.is_some() { watched.len() } else { 2 };
        let timeout = Timespec::try_from(most).unwrap_or_default();
        let _ = poll(&mut watched[..in_use], Some(&timeout));
        let [ended, cancelled, dismissed] = watched.map(|source| source.revents());
        if !cancelled.is_empty() || self.terminated.swap(false, Ordering::SeqCst) {
            Wake::Cancelled
        } else if !ended.is_empty() {
            Wake::ChildEnded
        } else if !dismissed.is_empty() {
            Wake::Dismissed
        } else {
            Wake::Timeout
        }
    }

    /// Kills and collects the leader and everything that it started.
    fn end_all(&mut self, tally: &mut Tally) {
        if tally.ended.is_none() {
            let _ = kill_process(tally.leader, Signal::KILL);
        } else if self.keeper.adopts_orphans() && tally.count(reap(false)).is_none() {
            return;
        }
        let _ = kill_process_group(tally.leader, Signal::KILL);
        loop {
            match tally.count(reap(false)) {
                None => return,
                Some(true) => {}
                Some(false) => {
                    self.keeper.kill_children();
                    tally.count(reap(true));
                }
            }
        }
    }
}

impl Tally {
    fn new(leader: Pid, started: Instant) -> Self {
        let zero = Duration::ZERO;
        Self {
            leader,
            started,
            ended: None,
            reaped_cpu: zero,
            sampled_cpu: zero,
            busy: zero,
            peak_memory: 0,
        }
    }

    /// Whether a child was collected, or `None` when there are no more.
    fn count(&mut self, reaped: Reaped) -> Option<bool> {
        match reaped {
            Reaped::NoChildren => None,
            Reaped::NotYet => Some(false),
            Reaped::Child { pid, exit, cpu, peak_memory } => {
                if pid == self.leader {
                    let now = Duration::try_from(clock_gettime(ClockId::Monotonic));
                    self.ended.get_or_insert((
                        exit,
                        self.started.elapsed(),
                        now.unwrap_or_default(),
                    ));
                }
                self.reaped_cpu += cpu;
                self.peak_memory = self.peak_memory.max(peak_memory);
                Some(true)
            }
        }
    }

    fn exceeded(&self, limits: &Limits) -> Option<Stop> {
        let elapsed = self.started.elapsed();
        let waited_for_a_core = self.busy.saturating_sub(self.sampled_cpu);
        if self.peak_memory > limits.memory {
            Some(Stop::Memory)
        } else if self.sampled_cpu > limits.cpu {
            Some(Stop::Cpu)
        } else if elapsed.saturating_sub(waited_for_a_core) > limits.wall {
            Some(Stop::Idle)
        } else {
            (elapsed > limits.wall * PATIENCE).then_some(Stop::Starved)
        }
    }
}
