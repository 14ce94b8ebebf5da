//! Limits a program's processes and threads: each new one waits until the listener allows it.
//!
//! `RLIMIT_NPROC` would count all of a user's processes, and root ignores it.

use libc::c_long;

use super::tree;
use crate::model::Limits;

pub struct ForkLimiter {
    /// How many more may start before they have to be counted again.
    remaining: usize,
    pub is_exceeded: bool,
}

impl ForkLimiter {
    /// The calls that start one, except `clone3`, which `strict` does not have.
    pub const CALLS: &[c_long] = &[
        libc::SYS_clone,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_fork,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_vfork,
    ];

    pub fn new() -> Self {
        Self { remaining: Limits::STRICT_THREADS - 1, is_exceeded: false }
    }

    /// Whether one more process or thread may start.
    pub fn admit(&mut self) -> bool {
        if self.remaining == 0 && !self.is_exceeded {
            self.remaining = Limits::STRICT_THREADS.saturating_sub(tree::thread_count());
        }
        if self.remaining == 0 {
            self.is_exceeded = true;
            return false;
        }
        self.remaining -= 1;
        true
    }
}
