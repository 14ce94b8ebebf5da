//! Bounds a program's processes and threads: each new one waits for the spawner's consent.
//!
//! `RLIMIT_NPROC` would count all of a user's processes, and root ignores it.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use super::seccomp::{Action, Filter};
use super::tree;
use crate::model::Limits;

pub struct Gate {
    filter: Filter,
    listener: Option<OwnedFd>,
    /// How many more may start before they have to be counted again.
    room: usize,
}

impl Gate {
    pub fn new() -> Self {
        let mut filter = Filter::new(Action::Kill);
        filter.on(&[libc::SYS_clone, libc::SYS_clone3], Action::Ask);
        #[cfg(target_arch = "x86_64")]
        filter.on(&[libc::SYS_fork, libc::SYS_vfork], Action::Ask);
        Self { filter, listener: None, room: 0 }
    }

    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// Starts to serve a new program.
    pub fn open(&mut self, listener: Option<OwnedFd>) {
        self.listener = listener;
        self.room = Limits::STRICT_THREADS - 1;
    }

    pub fn listener(&self) -> Option<BorrowedFd<'_>> {
        self.listener.as_ref().map(AsFd::as_fd)
    }

    /// Answers one request, or leaves it waiting and returns `false` when there is no room.
    pub fn admit(&mut self) -> bool {
        let Some(listener) = self.listener.as_ref().map(AsRawFd::as_raw_fd) else { return true };
        if self.room == 0 {
            self.room = Limits::STRICT_THREADS.saturating_sub(tree::thread_count());
        }
        if self.room == 0 {
            return false;
        }
        self.room -= 1;
        // SAFETY: each request gets the structure that it is defined with, and all zeros are valid
        // for both. Either call fails harmlessly when the asking process has died.
        unsafe {
            let mut request: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) == 0 {
                let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                let mut consent =
                    libc::seccomp_notif_resp { id: request.id, val: 0, error: 0, flags };
                libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut consent);
            }
        }
        true
    }
}
