//! Turns the results of C functions into `io::Result`s.

use std::io;

/// The result, or `errno` if it is negative. It does not allocate, so it is safe before `exec`.
pub fn checked<T: Default + PartialOrd>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}
