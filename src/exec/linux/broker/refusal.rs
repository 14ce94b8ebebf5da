//! Why the broker did not do a call.

use std::io;

use rustix::io::Errno;

pub enum Refusal {
    /// The call failed, or it could have done harm.
    Error(Errno),
    /// The call is harmless, but cannot be allowed safely. The text follows "cannot let a program".
    Unsupported(String),
}

impl Refusal {
    pub fn unsupported(what: impl Into<String>) -> Self {
        Self::Unsupported(what.into())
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
