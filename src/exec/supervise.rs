//! Watches one program from its start until nothing of it is left.

use std::io::{self, ErrorKind, Read};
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
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGCHLD, SIGINT, SIGPIPE, SIGTERM};

use super::launch::Launch;
use super::observation::{BrokerReport, Observation};
use super::platform::{ChildSetup, ProcessTracker};
use super::reap::Reaped;
use super::rlimits::Rlimits;
use super::streams::Streams;
use super::ulimits::{MemoryUlimit, check_hard_limits};
use super::warm::{WarmReport, WarmStart};
use crate::fs::shown;
use crate::model::{Execution, Exit, Limits, Stop};

/// The multiple of its wall limit after which a program that is short of a core is stopped.
const STARVATION_FACTOR: u32 = 20;

/// All that is known of a program that has ended.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub execution: Execution,
    pub observation: Observation,
    pub broker_report: BrokerReport,
    pub warm: Option<WarmReport>,
}

pub struct Supervisor {
    tracker: Box<dyn ProcessTracker>,
    ceiling: Rlimits,
    memory_ulimit: Option<MemoryUlimit>,
    /// Readable when a child has ended.
    child_ended: UnixStream,
    /// Set when the spawner itself is asked to end.
    terminated: Arc<AtomicBool>,
}

/// What is known so far of the program and its descendants.
struct RunningProgram {
    leader: Pid,
    started: Instant,
    ended: Option<LeaderExit>,
    reaped_cpu: Duration,
    reaped_system: Duration,
    page_faults: u64,
    sampled_cpu: Duration,
    /// The time in which it was running or ready to run.
    busy: Duration,
    peak_memory: u64,
}

struct LeaderExit {
    exit: Exit,
    wall: Duration,
    /// The time on the monotonic clock, which all spawners share.
    ended_at: Duration,
}

enum Wake {
    ChildEnded,
    Cancelled,
    PeerEnded,
    Timeout,
}

impl Supervisor {
    /// Sets up signals and limits. `confine` runs last, as it gives up rights that they need.
    pub fn new(confine: impl FnOnce() -> Result<Box<dyn ProcessTracker>>) -> Result<Self> {
        let (child_ended, notifier) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
        // Rust ignores SIGPIPE. Programs would inherit that, but they do not inherit a handler.
        let terminated = Arc::default();
        for signal in [SIGINT, SIGTERM, SIGPIPE] {
            signal_hook::flag::register(signal, Arc::clone(&terminated))?;
        }
        let ceiling = Rlimits::ceiling();
        let memory_ulimit = MemoryUlimit::current();
        Ok(Self { ceiling, memory_ulimit, child_ended, terminated, tracker: confine()? })
    }

    /// Runs one program. In an interaction it has a `stop_pipe`, and stops when that is closed.
    pub fn run(
        &mut self,
        launch: &Launch,
        warm_start: Option<&WarmStart>,
        streams: [OwnedFd; 3],
        stop_pipe: Option<OwnedFd>,
    ) -> Result<Outcome> {
        let rlimits = self.ceiling.clamp(&launch.limits);
        let child = ChildSetup { launch, streams: &streams, rlimits: &rlimits };
        let (mut program, warm) = match warm_start
            .and_then(|start| self.tracker.start_warm(&child, start))
        {
            Some((leader, started, report)) => (RunningProgram::new(leader, started), Some(report)),
            None => {
                let name = || format!("cannot start {}", shown(Path::new(&launch.words[0])));
                (self.start(&child).with_context(name)?, None)
            }
        };
        let [_input, output, errors] = streams;
        let mut streams = Streams { output: Some(output), errors, stop_pipe, seems_closed: false };
        let stopped = self.watch(&mut program, &launch.limits, &mut streams);
        let has_failed = program.ended.as_ref().is_some_and(|end| end.exit != Exit::SUCCESS);
        let observation = self.tracker.take_observation(has_failed);
        self.kill_all(&mut program);
        let broker_report = self.tracker.clean_up().context("cannot remove temporary files")?;
        let LeaderExit { exit, wall, ended_at } =
            program.ended.context("lost track of the program")?;
        let (output_bytes, error_bytes) = streams.lengths();
        let cpu = program.reaped_cpu.max(program.sampled_cpu);
        let execution = Execution {
            exit,
            stopped,
            cpu,
            system: program.reaped_system,
            page_faults: program.page_faults,
            instructions: None,
            wall,
            memory: program.peak_memory,
            ended_at,
            idle: wall.saturating_sub(program.busy.max(cpu)),
            output_bytes,
            error_bytes,
            stack: rlimits.stack,
        };
        check_hard_limits(&execution, &launch.limits, &rlimits)?;
        if let Some(ulimit) = self.memory_ulimit {
            let was_hit = self.tracker.has_hit_memory_ulimit();
            ulimit.check_failure(&execution, &launch.limits, was_hit)?;
        }
        Ok(Outcome { execution, observation, broker_report, warm })
    }

    fn start(&mut self, child: &ChildSetup) -> io::Result<RunningProgram> {
        let mut tries_left = 50;
        loop {
            let started = Instant::now();
            match self.tracker.start(child) {
                // A process being forked elsewhere can briefly hold a new binary open for writing.
                Err(error) if error.kind() == ErrorKind::ExecutableFileBusy && tries_left > 0 => {
                    tries_left -= 1;
                    std::thread::sleep(Duration::from_millis(2));
                }
                result => return result.map(|leader| RunningProgram::new(leader, started)),
            }
        }
    }

    /// Samples the program until its first process ends (`None`), or there is a reason to stop it.
    fn watch(
        &mut self,
        program: &mut RunningProgram,
        limits: &Limits,
        streams: &mut Streams,
    ) -> Option<Stop> {
        let period = self.tracker.sample_period();
        let mut last_sample = program.started;
        loop {
            let until_sample = period.saturating_sub(last_sample.elapsed());
            match self.sleep(until_sample, streams.stop_pipe.as_ref()) {
                Wake::ChildEnded => {
                    let _ = self.child_ended.read(&mut [0; 256]);
                    while let Reaped::Child { .. } = program.reap(&mut *self.tracker, false) {
                        if program.ended.is_some() {
                            return None;
                        }
                    }
                }
                Wake::Cancelled => return Some(Stop::Cancelled),
                Wake::PeerEnded => return Some(Stop::PeerEnded),
                Wake::Timeout => {}
            }
            let unsampled = last_sample.elapsed();
            if unsampled < period {
                continue;
            }
            last_sample += unsampled;
            let sample = self.tracker.sample(program.leader, program.reaped_cpu, limits.memory);
            program.sampled_cpu = program.sampled_cpu.max(sample.cpu);
            program.peak_memory = program.peak_memory.max(sample.memory);
            if sample.is_busy {
                program.busy += unsampled;
            } else {
                streams.forward_close(|pipe| self.tracker.has_closed(pipe));
            }
            if self.tracker.has_too_many_processes() {
                return Some(Stop::Processes);
            }
            let (output_bytes, error_bytes) = streams.lengths();
            if output_bytes > limits.output || error_bytes > limits.errors {
                return Some(Stop::Output);
            }
            if let Some(stop) = program.exceeded(limits) {
                return Some(stop);
            }
        }
    }

    fn sleep(&self, timeout: Duration, stop_pipe: Option<&OwnedFd>) -> Wake {
        // This process's standard output is the socket of `Cancel`.
        let cancel = rustix::stdio::stdout();
        let sources = [self.child_ended.as_fd(), cancel, stop_pipe.map_or(cancel, AsFd::as_fd)];
        let mut watched = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let in_use = if stop_pipe.is_some() { watched.len() } else { 2 };
        let timeout = Timespec::try_from(timeout).unwrap_or_default();
        let _ = poll(&mut watched[..in_use], Some(&timeout));
        let [ended, cancelled, dismissed] = watched.map(|source| source.revents());
        if !cancelled.is_empty() || self.terminated.swap(false, Ordering::SeqCst) {
            Wake::Cancelled
        } else if !ended.is_empty() {
            Wake::ChildEnded
        } else if !dismissed.is_empty() {
            Wake::PeerEnded
        } else {
            Wake::Timeout
        }
    }

    /// Kills and reaps the leader and everything that it started.
    fn kill_all(&mut self, program: &mut RunningProgram) {
        if program.ended.is_none() {
            let _ = kill_process(program.leader, Signal::KILL);
        } else if self.tracker.adopts_orphans()
            && matches!(program.reap(&mut *self.tracker, false), Reaped::NoChildren)
        {
            return;
        }
        let _ = kill_process_group(program.leader, Signal::KILL);
        loop {
            match program.reap(&mut *self.tracker, false) {
                Reaped::NoChildren => return,
                Reaped::Child { .. } => {}
                Reaped::NotYet => {
                    self.tracker.kill_children();
                    program.reap(&mut *self.tracker, true);
                }
            }
        }
    }
}

impl RunningProgram {
    fn new(leader: Pid, started: Instant) -> Self {
        Self {
            leader,
            started,
            ended: None,
            reaped_cpu: Duration::ZERO,
            reaped_system: Duration::ZERO,
            page_faults: 0,
            sampled_cpu: Duration::ZERO,
            busy: Duration::ZERO,
            peak_memory: 0,
        }
    }

    /// Reaps one child if it can, and adds up what that child used.
    fn reap(&mut self, tracker: &mut dyn ProcessTracker, wait: bool) -> Reaped {
        let reaped = tracker.reap(wait);
        if let Reaped::Child { pid, exit, cpu, system, page_faults, peak_memory } = reaped {
            if pid == self.leader && self.ended.is_none() {
                let ended_at = clock_gettime(ClockId::Monotonic).try_into().unwrap_or_default();
                self.ended = Some(LeaderExit { exit, wall: self.started.elapsed(), ended_at });
            }
            self.reaped_cpu += cpu;
            self.reaped_system += system;
            self.page_faults += page_faults;
            self.peak_memory = self.peak_memory.max(peak_memory);
        }
        reaped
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
            (elapsed > limits.wall * STARVATION_FACTOR).then_some(Stop::Starved)
        }
    }
}
