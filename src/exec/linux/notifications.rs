//! The descriptor through which the kernel asks about system calls, and gets the replies.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use libc::seccomp_notif;
use rustix::io::Errno;

use super::errno::checked;
use super::seccomp::SeccompFilter;

/// A request and its flag (Linux 6.6) that make program and listener share a core, which is faster.
const SET_FLAGS: u32 = 0x4008_2104;
const SYNC_WAKE_UP: u64 = 1;

/// What becomes of a system call that is waiting.
pub enum Reply {
    /// The kernel does the call, under Landlock's rules.
    Continue,
    /// The call has been done for the program, with this result.
    Return(i64),
    Fail(Errno),
    /// The call returns a new descriptor for this file.
    Open {
        file: OwnedFd,
        closes_on_exec: bool,
    },
    /// No reply is sent now.
    Wait,
}

pub struct Notifications(OwnedFd);

impl Notifications {
    /// Applies the filter to this thread and its future children. Fails before Linux 5.7, or under
    /// another listener.
    pub fn install(filter: &SeccompFilter) -> io::Result<Self> {
        // The second flag does nothing here. It only rules out kernels that cannot resume a call.
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
        rustix::thread::set_no_new_privs(true)?;
        // From Linux 5.19, a call that the listener has received can no longer be interrupted.
        let descriptor = filter
            .install(flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
            .or_else(|_| filter.install(flags))?;
        // SAFETY: the request takes an integer, and the new descriptor has no other owner.
        unsafe {
            libc::ioctl(descriptor, SET_FLAGS as _, SYNC_WAKE_UP);
            Ok(Self(OwnedFd::from_raw_fd(descriptor)))
        }
    }

    /// Waits for the next call.
    pub fn receive(&self) -> io::Result<seccomp_notif> {
        // SAFETY: the request gets the structure that it is defined with, for which zeros are valid.
        unsafe {
            let mut call: seccomp_notif = std::mem::zeroed();
            checked(libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call))?;
            Ok(call)
        }
    }

    /// Fails with `ENOENT` if the call is no longer waiting.
    pub fn check_waiting(&self, id: u64) -> io::Result<()> {
        let request = libc::SECCOMP_IOCTL_NOTIF_ID_VALID;
        // SAFETY: the request only reads the id.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &id) }).map(drop)
    }

    /// Fails with `ENOENT` if a signal has interrupted the call.
    pub fn reply(&self, id: u64, reply: Reply) -> io::Result<()> {
        let mut response = libc::seccomp_notif_resp { id, val: 0, error: 0, flags: 0 };
        match reply {
            Reply::Continue => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Reply::Return(value) => response.val = value,
            Reply::Fail(errno) => response.error = -errno.raw_os_error(),
            Reply::Open { file, closes_on_exec } => match self.add(id, &file, closes_on_exec) {
                Ok(number) => response.val = number.into(),
                Err(error) => response.error = -error.raw_os_error().unwrap_or(libc::EMFILE),
            },
            Reply::Wait => return Ok(()),
        }
        let request = libc::SECCOMP_IOCTL_NOTIF_SEND;
        // SAFETY: the request gets the structure that it is defined with.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &mut response) }).map(drop)
    }

    /// Gives the caller a descriptor for a file, and returns its number.
    fn add(&self, id: u64, file: &OwnedFd, closes_on_exec: bool) -> io::Result<i32> {
        let addition = libc::seccomp_notif_addfd {
            id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        let request = libc::SECCOMP_IOCTL_NOTIF_ADDFD;
        // SAFETY: the request gets the structure that it is defined with.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &addition) })
    }
}
