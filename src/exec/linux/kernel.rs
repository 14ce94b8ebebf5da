//! The sandbox features that this kernel has.

use std::sync::OnceLock;
use std::{env, thread};

use super::notifications::Notifications;
use super::seccomp::{self, Action, SeccompFilter};

/// A version of Landlock's interface, or 0 if there is no Landlock.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LandlockVersion(pub i32);

impl LandlockVersion {
    /// The kernel's version, or the lower one that `OJRUN_LANDLOCK_VERSION` asks for.
    pub fn current() -> Self {
        const ASK_VERSION: libc::c_uint = 1;
        let no_rules = std::ptr::null::<u8>();
        // SAFETY: with this flag the call reads no memory. The crate does not expose the version.
        let version = unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, no_rules, 0usize, ASK_VERSION)
        };
        let cap = env::var("OJRUN_LANDLOCK_VERSION").ok().and_then(|text| text.parse().ok());
        Self((version as i32).min(cap.unwrap_or(i32::MAX)).max(0))
    }

    pub fn is_available(self) -> bool {
        self.0 >= 1
    }

    /// Whether it refuses to move or link a file to another folder, whatever the rules say. That
    /// ended with Linux 5.19.
    pub fn refuses_all_moves(self) -> bool {
        self.0 == 1
    }

    /// Whether it keeps files from being truncated, which began with Linux 6.2.
    pub fn covers_truncation(self) -> bool {
        self.0 >= 3
    }

    /// Whether it blocks signals to other processes, which began with Linux 6.12.
    pub fn covers_signals(self) -> bool {
        self.0 >= 6
    }
}

/// The features that the sandbox needs and this system lacks.
pub fn missing_features() -> Vec<&'static str> {
    let mut missing = Vec::new();
    if !LandlockVersion::current().is_available() {
        missing.push("Landlock (Linux 5.13), which protects files");
    }
    if !seccomp::is_available() {
        missing.push("seccomp filters");
    } else if !can_listen() {
        missing.push(
            "a free seccomp listener (a process can have only one, and WSL2 takes it if \
             `networkingMode` is `mirrored`)",
        );
    }
    missing
}

/// Whether this process and its children can get a seccomp listener.
pub fn can_listen() -> bool {
    static CAN_LISTEN: OnceLock<bool> = OnceLock::new();
    // A filter cannot be removed, so it is tried on a thread that then ends.
    let try_one = || Notifications::install(&SeccompFilter::new(Action::Allow)).is_ok();
    *CAN_LISTEN.get_or_init(|| thread::spawn(try_one).join().unwrap_or(false))
}
