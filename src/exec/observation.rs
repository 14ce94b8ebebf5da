//! The files that a program was seen to use, and what the sandbox did for it.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::fs::Stamp;

/// What one or more runs did with files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observation {
    /// The files outside their private folders.
    pub files: Vec<FileUse>,
    /// The first files that the last run tried to open in its private folder, in that order.
    pub private_files: Vec<FileUse>,
    /// Whether the last run opened standard input by a name such as `/dev/stdin`.
    pub has_opened_stdin: bool,
    /// Whether it may depend on more than `files`: it was not observed, or used the network.
    pub is_partial: bool,
    /// Whether the seccomp listener may have made one of its system calls fail.
    pub may_have_failed_a_call: bool,
    /// Whether it made so many calls that observing them shows in its timing.
    pub was_slowed: bool,
    /// What the servers that warm runs were forked from used when they started. Many runs share one.
    #[serde(skip)]
    pub start_ups: Vec<Arc<Observation>>,
}

/// One use of one path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileUse {
    /// The absolute path, with links and `..` as the program gave them.
    pub path: OsString,
    pub operation: Operation,
    /// The file just before its first use. `None` if it was not there.
    pub stamp: Option<Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Operation {
    /// `stat`, `access` and the like.
    LookUp,
    ReadLink,
    /// Opening a file to read it, or a folder to list it.
    Open,
    Execute,
    Write,
}

impl Observation {
    /// The value for a run that was not observed.
    pub fn missing() -> Self {
        Self { is_partial: true, ..Self::default() }
    }

    /// Adds the program that a run starts with.
    pub fn add_program(&mut self, path: &OsStr) {
        let stamp = Stamp::of(path);
        self.may_have_failed_a_call |= stamp.is_some_and(Stamp::is_set_id);
        self.files.push(FileUse { path: path.into(), operation: Operation::Execute, stamp });
    }

    pub fn merge(&mut self, mut other: Self) {
        self.files.append(&mut other.files);
        self.start_ups.append(&mut other.start_ups);
        self.private_files = other.private_files;
        self.has_opened_stdin = other.has_opened_stdin;
        self.is_partial |= other.is_partial;
        self.may_have_failed_a_call |= other.may_have_failed_a_call;
        self.was_slowed |= other.was_slowed;
    }
}

/// What the sandbox's broker did for one or more runs.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct BrokerReport {
    /// Whether it did a call for the program, such as `chmod`.
    pub has_acted: bool,
    /// Whether the program made a file in `/tmp` that it could not read, because too few of its calls
    /// were intercepted. The run is then void.
    pub needs_lookups: bool,
    /// The message about the first harmless call that it had to refuse.
    pub unsupported: Option<String>,
}

impl BrokerReport {
    pub fn merge(&mut self, other: Self) {
        self.has_acted |= other.has_acted;
        self.needs_lookups |= other.needs_lookups;
        self.unsupported = self.unsupported.take().or(other.unsupported);
    }
}
