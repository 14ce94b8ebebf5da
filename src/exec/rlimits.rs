//! The limits that the kernel enforces by itself.
//!
//! Memory is not among them: limits on address space break Java and sanitizers, and make too much
//! memory look like a crash.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::model::Limits;

/// The limits for one program, or the highest that any can be given.
#[derive(Clone, Copy)]
pub struct Rlimits {
    pub stack: u64,
    /// The size to which a program may raise its own stack limit.
    max_stack: u64,
    pub file: u64,
    pub cpu_seconds: u64,
}

impl Rlimits {
    /// Prepares this process to start programs, and returns what it can give them.
    pub fn ceiling() -> Self {
        // On Linux a limit of 1, unlike 0, also stops dumps that go to a pipe.
        let _ = setrlimit(Resource::Core, exactly(1));
        let highest = |resource| {
            // Only root succeeds in raising a hard limit.
            let _ = setrlimit(resource, Rlimit { maximum: None, ..getrlimit(resource) });
            getrlimit(resource).maximum.unwrap_or(u64::MAX)
        };
        let stack = highest(Resource::Stack);
        Self {
            stack,
            max_stack: stack,
            file: highest(Resource::Fsize),
            cpu_seconds: highest(Resource::Cpu),
        }
    }

    pub fn clamp(self, limits: &Limits) -> Self {
        Self {
            stack: limits.stack.min(self.stack),
            max_stack: self.max_stack,
            file: limits.file.min(self.file),
            // The kernel's count can run a third ahead, so this limit is only a last resort.
            cpu_seconds: (limits.cpu.as_secs() * 2 + 3).min(self.cpu_seconds),
        }
    }

    /// The limits for a process whose forks will lower the others themselves.
    pub fn with_only_stack(self) -> Self {
        let highest = |resource| getrlimit(resource).maximum.unwrap_or(u64::MAX);
        Self { file: highest(Resource::Fsize), cpu_seconds: highest(Resource::Cpu), ..self }
    }

    /// Sets the limits. It only makes system calls, so a child may call it before `exec`.
    pub fn apply(&self) -> io::Result<()> {
        let maximum = Some(self.max_stack).filter(|&bytes| bytes != u64::MAX);
        setrlimit(Resource::Stack, Rlimit { current: Some(self.stack), maximum })?;
        setrlimit(Resource::Fsize, exactly(self.file))?;
        Ok(setrlimit(Resource::Cpu, exactly(self.cpu_seconds))?)
    }
}

fn exactly(value: u64) -> Rlimit {
    Rlimit { current: Some(value), maximum: Some(value) }
}

/// Raises the limit on open files to `wanted`, or returns the most that it can be.
pub fn allow_open_files(wanted: u64) -> Result<(), u64> {
    let limit = getrlimit(Resource::Nofile);
    match limit.current {
        Some(current) if current < wanted => {
            setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit })
                .map_err(|_| limit.maximum.unwrap_or(current))
        }
        _ => Ok(()),
    }
}
