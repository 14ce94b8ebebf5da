//! The limits on one execution of a program, and what was measured.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::units::{GIB, MIB};

/// What one execution of a program may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Elapsed time, not counting time spent waiting for a core.
    pub wall: Duration,
    /// Resident bytes.
    pub memory: u64,
    pub stack: u64,
    /// Bytes on standard output.
    pub output: u64,
    /// Bytes on standard error.
    pub errors: u64,
    /// Bytes in any one file.
    pub file: u64,
}

impl Limits {
    /// How many processes and threads a program may have at once under `strict`.
    pub const STRICT_THREADS: usize = 256;

    /// The limits that follow from the three that users set.
    pub fn new(cpu: Duration, memory: u64, output: u64) -> Self {
        // A tight output limit should not catch debug prints or scratch files.
        let generous = output.max(256 * MIB);
        Self {
            cpu,
            wall: cpu * 2 + Duration::from_secs(1),
            memory,
            // Finite, or glibc gives threads 2 MiB; above `memory`, so that overflow reads as MLE.
            stack: (memory + 64 * MIB).min(4 * GIB),
            output,
            errors: generous,
            file: generous + 1,
        }
    }
}

/// What happened when a program ran. The verdict is derived from this later.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub exit: Exit,
    /// Why ojrun stopped it, if it did.
    pub stopped: Option<Stop>,
    pub cpu: Duration,
    /// The part of `cpu` that the kernel used.
    pub system: Duration,
    pub page_faults: u64,
    /// The instructions that it executed, if its runner has a counter.
    pub instructions: Option<u64>,
    pub wall: Duration,
    /// The part of `wall` in which it neither ran nor waited for a core or a disk.
    pub idle: Duration,
    /// When it ended, on a clock that all processes share.
    pub ended_at: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    pub output_bytes: u64,
    pub error_bytes: u64,
    /// The stack size that it got. A hard limit can make it less than requested.
    pub stack: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    /// The wall limit passed while it slept or waited.
    Idle,
    Memory,
    Output,
    Processes,
    /// It wanted a core and got too little for too long.
    Starved,
    /// The other program of an interaction has already decided the verdict.
    PeerEnded,
    /// Both programs of an interaction were waiting for each other.
    Deadlock {
        was_writing: bool,
    },
    /// The whole run is ending.
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Exit {
    pub const SUCCESS: Self = Self::Code(0);
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "{code}"),
            Self::Signal(number) => match signal_hook::low_level::signal_name(number) {
                Some(name) => f.write_str(name),
                None => write!(f, "SIG{number}"),
            },
        }
    }
}
