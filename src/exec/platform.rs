//! The seam between running programs and the system that does it.

use std::fs::File;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use super::launch::{Confinement, Launch};
use super::observation::Observation;
use super::rlimits::Rlimits;
use crate::model::Sandbox;

pub trait Platform: Sync {
    /// What this sandbox level needs and cannot have here.
    fn missing_features(&self, sandbox: Sandbox) -> Vec<&'static str>;

    /// An empty file without a name.
    fn anonymous_file(&self) -> io::Result<File>;

    /// One that cannot be cut short. Opening `/dev/stdout` by name would otherwise wipe out what a
    /// program has printed, which it does not on a terminal or a pipe.
    fn growing_file(&self) -> io::Result<File> {
        self.anonymous_file()
    }

    /// A faster way to read the first `length` bytes of such a file, if there is one.
    fn fast_reader<'a>(&self, _file: &'a File, _length: u64) -> Option<Box<dyn FileExt + 'a>> {
        None
    }

    fn own_executable(&self) -> io::Result<PathBuf>;

    fn physical_cores(&self) -> usize {
        num_cpus::get_physical()
    }

    /// Makes this process a spawner.
    fn become_keeper(&self, confinement: &Confinement) -> anyhow::Result<Box<dyn ProcessTracker>>;

    /// Ends what a spawner left behind when it was killed. It must not have been reaped yet.
    fn end_orphans_of(&self, _spawner: Pid) {}

    /// Lets a pipe hold this many bytes, if it can.
    fn widen(&self, _pipe: BorrowedFd, _bytes: usize) {}

    /// What a spawner's program is doing in a dialogue through these two pipes.
    fn activity(&self, _spawner: Pid, _pipes: Pipes) -> Activity {
        Activity::Unknown
    }
}

/// The inodes of the pipes that a program may read from its partner, and write to it.
#[derive(Clone, Copy)]
pub struct Pipes {
    pub inputs: [u64; 2],
    pub outputs: [u64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Unknown,
    Busy,
    /// Asleep, and not for its partner's sake.
    Idle,
    /// `wakings` stays the same for as long as it is the same wait.
    Waiting {
        is_writing: bool,
        wakings: u64,
    },
}

/// Starts a spawner's programs, one at a time, and keeps track of their descendants.
pub trait ProcessTracker {
    /// Starts the program as the leader of a new process group.
    fn start(&mut self, child: &Child) -> io::Result<Pid>;

    fn sample_period(&self) -> Duration;

    /// `reaped_cpu` is the time of the descendants that the spawner has collected.
    fn sample(&mut self, leader: Pid, reaped_cpu: Duration, memory_limit: u64) -> Sample;

    /// Whether the program has closed the pipe with this inode. Where that cannot be seen, it may have.
    fn has_closed(&self, _pipe: u64) -> bool {
        true
    }

    /// Whether all of a program's descendants end up as the spawner's children.
    fn adopts_orphans(&self) -> bool {
        false
    }

    /// Kills the spawner's children, wherever they have moved.
    fn kill_children(&mut self) {}

    /// Whether the program has asked for more processes and threads than it may have.
    fn has_too_many_processes(&self) -> bool {
        false
    }

    /// Whether the program has asked for more memory than a `ulimit` allows. Where that cannot be
    /// seen, it may have.
    fn has_hit_memory_ulimit(&self) -> bool {
        true
    }

    /// The files that the program has used so far.
    fn take_observation(&mut self) -> Observation {
        Observation::missing()
    }
}

pub struct Child<'a> {
    pub launch: &'a Launch,
    /// Standard input, output and error.
    pub streams: &'a [OwnedFd; 3],
    pub rlimits: &'a Rlimits,
}

/// A running program with its descendants.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    /// Some thread is running, or waiting for a core or a disk.
    pub is_busy: bool,
}
