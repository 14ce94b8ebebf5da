//! The file descriptors that ojrun was started with.
//!
//! Rust's runtime opens `/dev/null` in place of a closed standard stream before `main` runs, so
//! writing to it would seem to succeed. A constructor looks at the streams before the runtime does.

use std::os::fd::RawFd;
use std::sync::atomic::{AtomicBool, Ordering};

/// For each standard stream, whether it was closed when the process started.
static WAS_CLOSED: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

// SAFETY: the section holds pointers to C functions that the loader calls before `main`. This one
// ignores its arguments, cannot panic, and needs nothing of Rust's runtime.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static CONSTRUCTOR: extern "C" fn() = record_closed_streams;

extern "C" fn record_closed_streams() {
    for (descriptor, was_closed) in (0..).zip(&WAS_CLOSED) {
        was_closed.store(flags(descriptor).is_none(), Ordering::Relaxed);
    }
}

/// Whether the process that started ojrun left this descriptor open for writing.
pub fn is_inherited_for_writing(descriptor: RawFd) -> bool {
    if let Some(was_closed) = WAS_CLOSED.get(descriptor as usize)
        && was_closed.load(Ordering::Relaxed)
    {
        return false;
    }
    // ojrun opens all of its own files with close-on-exec, which an inherited one cannot have.
    flags(descriptor).is_some_and(|flags| flags.is_writable && !flags.closes_on_exec)
}

struct Flags {
    is_writable: bool,
    closes_on_exec: bool,
}

/// The flags of a descriptor, or `None` if it is not open.
fn flags(descriptor: RawFd) -> Option<Flags> {
    // SAFETY: both commands only read flags, take no pointer, and fail on a number that is not open.
    let (own, status) =
        unsafe { (libc::fcntl(descriptor, libc::F_GETFD), libc::fcntl(descriptor, libc::F_GETFL)) };
    if own == -1 || status == -1 {
        return None;
    }
    Some(Flags {
        is_writable: status & libc::O_ACCMODE != libc::O_RDONLY,
        closes_on_exec: own & libc::FD_CLOEXEC != 0,
    })
}
