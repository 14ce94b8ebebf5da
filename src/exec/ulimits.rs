//! Recognises failures that the user's own `ulimit`s cause, so that they do not become verdicts.

use std::time::Duration;

use anyhow::{Result, bail};
use memchr::memmem;
use rustix::process::{Resource, getrlimit};
use signal_hook::consts::{SIGABRT, SIGKILL, SIGSEGV};

use super::rlimits::Rlimits;
use crate::model::{Execution, Exit, Limits, Stop};
use crate::units::{MIB, show_size};

/// The tighter of `ulimit -v` and `ulimit -d`.
#[derive(Clone, Copy)]
pub struct MemoryUlimit {
    pub bytes: u64,
    /// Whether it is `ulimit -d`, which counts only writable memory.
    pub is_on_data: bool,
}

impl MemoryUlimit {
    pub fn current() -> Option<Self> {
        let limit =
            |resource, is_on_data| Some(Self { bytes: getrlimit(resource).current?, is_on_data });
        let limits = [limit(Resource::As, false), limit(Resource::Data, true)];
        limits.into_iter().flatten().min_by_key(|limit| limit.bytes)
    }

    /// Fails if this limit may be why the run failed. `was_hit` says that an allocation exceeded it.
    pub fn check_failure(self, run: &Execution, limits: &Limits, was_hit: bool) -> Result<()> {
        let has_failed = match run.stopped {
            None => run.exit != Exit::SUCCESS,
            Some(stop) => matches!(stop, Stop::Cpu | Stop::Idle),
        };
        // The stack and static arrays get their memory without a system call.
        let may_have_overflowed = run.exit == Exit::Signal(SIGSEGV) && self.bytes < limits.memory;
        if has_failed && (was_hit || may_have_overflowed) {
            bail!(
                "the program failed under a limit of {} on virtual memory (`ulimit -{}`); raise that limit",
                show_size(self.bytes),
                if self.is_on_data { 'd' } else { 'v' }
            );
        }
        Ok(())
    }
}

/// A limit that shows only in what a program prints when it fails.
struct UlimitSymptom {
    resource: Resource,
    /// The value from which the limit is an unlikely cause.
    enough: u64,
    messages: &'static [&'static str],
    name: &'static str,
}

const SYMPTOMS: [UlimitSymptom; 3] = [
    UlimitSymptom {
        resource: Resource::Fsize,
        enough: 256 * MIB,
        messages: &["File size limit exceeded", "File too large", "file too large", "SIGXFSZ"],
        name: "on the bytes in a file (`ulimit -f`)",
    },
    UlimitSymptom {
        resource: Resource::Nproc,
        enough: 1024,
        messages: &["temporarily unavailable", "EAGAIN", "start new thread", "Cannot fork"],
        name: "on processes (`ulimit -u`)",
    },
    UlimitSymptom {
        resource: Resource::Cpu,
        enough: 600,
        messages: &["Killed signal terminated program", "CPU time limit exceeded"],
        name: "on the seconds of CPU time (`ulimit -t`)",
    },
];

/// A message about the low `ulimit` that a failed program's errors point to, if there is one.
pub fn ulimit_in_errors(errors: &[u8]) -> Option<String> {
    for symptom in SYMPTOMS {
        let is_named = |message: &&str| memmem::find(errors, message.as_bytes()).is_some();
        if symptom.messages.iter().any(is_named)
            && let Some(limit) = getrlimit(symptom.resource).current
            && limit < symptom.enough
        {
            let name = symptom.name;
            return Some(format!(
                "the program ran into a limit of {limit} {name}; raise that limit"
            ));
        }
    }
    None
}

/// Fails if the run ended at a hard limit on file size, stack or CPU time that is below its own.
pub fn check_hard_limits(run: &Execution, limits: &Limits, given: &Rlimits) -> Result<()> {
    let filled_a_file = run.exit == Exit::Signal(libc::SIGXFSZ)
        || run.output_bytes.max(run.error_bytes) >= given.file;
    if filled_a_file && given.file < limits.file && run.output_bytes <= limits.output {
        bail!(
            "the program ran into a hard file size limit of {} bytes (`ulimit -f`); raise that limit",
            given.file
        );
    }
    // Rust turns a stack overflow into an abort.
    let has_crashed = matches!(run.exit, Exit::Signal(SIGSEGV | SIGABRT));
    let may_have_filled_the_stack = run.memory >= given.stack / 10 * 9;
    if has_crashed && may_have_filled_the_stack && given.stack < limits.stack.min(limits.memory) {
        bail!(
            "the program ran into a hard stack limit of {} (`ulimit -s`); raise that limit",
            show_size(given.stack)
        );
    }
    let was_killed = run.stopped.is_none() && run.exit == Exit::Signal(SIGKILL);
    if was_killed && run.cpu <= limits.cpu && run.cpu * 2 > Duration::from_secs(given.cpu_seconds) {
        bail!(
            "the program ran into a hard CPU limit of {} s (`ulimit -t`); raise that limit",
            given.cpu_seconds
        );
    }
    Ok(())
}
