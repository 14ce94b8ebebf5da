//! The traits that each operating system implements in order to run programs.

use std::fs::File;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::process::Pid;

use super::launch::{Confinement, Launch};
use super::observation::{BrokerReport, Observation};
use super::reap::{Reaped, reap};
use super::rlimits::Rlimits;
use super::warm::{WarmReport, WarmStart};

pub trait Platform: Sync {
    /// The features that the sandbox needs and this system lacks.
    fn missing_features(&self) -> Vec<&'static str>;

    /// Whether the sandbox must refuse some calls even on a program's own files, such as `chmod`.
    fn lacks_broker(&self) -> bool {
        false
    }

    /// An empty file without a name.
    fn anonymous_file(&self) -> io::Result<File>;

    /// An anonymous file that cannot be truncated. Opening `/dev/stdout` by name would otherwise
    /// erase what a program has printed, which it does not on a terminal or a pipe.
    fn unshrinkable_file(&self) -> io::Result<File> {
        self.anonymous_file()
    }

    /// A faster way to read the first `length` bytes of such a file, if there is one.
    fn fast_reader<'a>(&self, _file: &'a File, _length: u64) -> Option<Box<dyn FileExt + 'a>> {
        None
    }

    /// Removes a file's contents from the system's cache, if it can.
    fn drop_cached_pages(&self, _file: &File) -> io::Result<()> {
        Ok(())
    }

    fn own_executable(&self) -> io::Result<PathBuf>;

    fn physical_cores(&self) -> usize {
        num_cpus::get_physical()
    }

    /// Makes this process a spawner with the given process name.
    fn become_spawner(
        &self,
        name: &str,
        confinement: &Confinement,
    ) -> Result<Box<dyn ProcessTracker>>;

    /// Kills the processes that a killed spawner left behind. Call it before reaping the spawner.
    fn kill_orphans_of(&self, _spawner: Pid) {}

    /// Counts the instructions of the programs that a spawner starts from now on.
    fn instruction_counter(&self, _spawner: Pid) -> io::Result<Box<dyn HardwareCounter>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Lets a pipe hold this many bytes, if it can.
    fn set_pipe_size(&self, _pipe: BorrowedFd, _bytes: usize) {}

    /// What a spawner's program is doing in an interaction through these pipes.
    fn activity(&self, _spawner: Pid, _pipes: Pipes) -> Activity {
        Activity::Unknown
    }
}

pub trait HardwareCounter: Send {
    /// The count so far. It is an error if the counter has missed any.
    fn total(&mut self) -> Result<u64>;
}

/// The inodes of the pipes through which a program may talk to the other one in an interaction.
#[derive(Clone, Copy)]
pub struct Pipes {
    pub inputs: [u64; 2],
    pub outputs: [u64; 2],
}

/// What a program in an interaction is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// The system does not say.
    Unknown,
    /// Running, or waiting for a core or a disk.
    Busy,
    /// Sleeping, but not waiting for the other program.
    Idle,
    /// Waiting for the other program. `wakeups` changes when a new wait begins.
    Waiting { is_writing: bool, wakeups: u64 },
}

/// Starts a spawner's programs, one at a time, and keeps track of their descendants.
pub trait ProcessTracker {
    /// Starts the program as the leader of a new process group.
    fn start(&mut self, child: &ChildSetup) -> io::Result<Pid>;

    /// Does what `start` does, but warm. `None` if it cannot. Also returns when the program began.
    fn start_warm(&mut self, _: &ChildSetup, _: &WarmStart) -> Option<(Pid, Instant, WarmReport)> {
        None
    }

    /// Reaps one of the program's processes.
    fn reap(&mut self, wait: bool) -> Reaped {
        reap(wait)
    }

    fn sample_period(&self) -> Duration;

    /// Measures the program. `reaped_cpu` is the time of the descendants that have been reaped.
    fn sample(&mut self, leader: Pid, reaped_cpu: Duration, memory_limit: u64) -> UsageSample;

    /// Whether the program has closed the pipe with this inode. True if that cannot be seen.
    fn has_closed(&self, _pipe: u64) -> bool {
        true
    }

    /// Whether all of a program's descendants end up as the spawner's children.
    fn adopts_orphans(&self) -> bool {
        false
    }

    /// Kills the spawner's children, even those in another process group.
    fn kill_children(&mut self) {}

    /// Whether the program has asked for more processes and threads than it may have.
    fn has_too_many_processes(&self) -> bool {
        false
    }

    /// Whether the program has asked for more memory than a `ulimit` allows. True if that cannot
    /// be seen.
    fn has_hit_memory_ulimit(&self) -> bool {
        true
    }

    /// The files that the program has used so far.
    fn take_observation(&mut self, _has_failed: bool) -> Observation {
        Observation::missing()
    }

    /// Removes the temporary files of a program that has ended.
    fn clean_up(&mut self) -> io::Result<BrokerReport> {
        Ok(BrokerReport::default())
    }
}

/// What is needed to start a program.
pub struct ChildSetup<'a> {
    pub launch: &'a Launch,
    /// Standard input, output and error.
    pub streams: &'a [OwnedFd; 3],
    pub rlimits: &'a Rlimits,
}

/// A measurement of a running program and its descendants.
#[derive(Default)]
pub struct UsageSample {
    pub cpu: Duration,
    pub memory: u64,
    /// Whether some thread is running, or waiting for a core or a disk.
    pub is_busy: bool,
}
