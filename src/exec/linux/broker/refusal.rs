//! Why the broker did not do a call.

use std::io;

use rustix::io::Errno;

pub enum Refusal {
    Error(Errno),
    /// The file or process is somebody else's.
    NotOwn,
    /// Only the program itself can do the call.
    NeedsRestart,
    /// The call is harmless, but cannot be allowed safely. The text follows "cannot let a program".
    Unsupported(String),
}

impl Refusal {
    pub fn unsupported(what: impl Into<String>) -> Self {
        Self::Unsupported(what.into())
    }

    /// The refusal after the broker has failed to get at the caller. Some systems forbid that, but
    /// the caller may also have ended, or given a bad argument.
    pub fn if_forbidden(error: io::Error, what: &str) -> Self {
        match error.raw_os_error() {
            Some(libc::EFAULT | libc::EBADF | libc::ESRCH | libc::ENOENT) => error.into(),
            _ => Self::unsupported(what),
        }
    }
}

impl From<Errno> for Refusal {
    fn from(errno: Errno) -> Self {
        Self::Error(errno)
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Error(Errno::from_io_error(&error).unwrap_or(Errno::IO))
    }
}
