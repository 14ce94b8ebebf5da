//! Stops every running program at once, on a signal or on request.
//!
//! All spawners watch one end of a socket and never read it. A byte written to the other end wakes
//! them all, and so does the death of ojrun, which closes it.

use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::{SigId, flag, low_level};

pub struct Cancel {
    trigger: UnixStream,
    watched: UnixStream,
    requested: AtomicBool,
    signal: Arc<AtomicUsize>,
    handlers: Vec<SigId>,
}

impl Cancel {
    pub fn on_signals() -> io::Result<Self> {
        let (trigger, watched) = UnixStream::pair()?;
        let signal = Arc::new(AtomicUsize::new(0));
        let mut handlers = Vec::new();
        for number in [SIGINT, SIGTERM, SIGHUP] {
            // `nohup` asks a program to survive its terminal.
            if number != SIGHUP || !is_ignored(number) {
                handlers.push(flag::register_usize(number, Arc::clone(&signal), number as usize)?);
                handlers.push(low_level::pipe::register(number, trigger.try_clone()?)?);
            }
        }
        // With a handler, a write past `ulimit -f` is an error to report instead of fatal.
        handlers.push(flag::register(SIGXFSZ, Arc::default())?);
        Ok(Self { trigger, watched, requested: AtomicBool::new(false), signal, handlers })
    }

    pub fn request(&self) {
        if !self.requested.swap(true, SeqCst) {
            let _ = (&self.trigger).write(b"x");
        }
    }

    pub fn is_requested(&self) -> bool {
        self.requested.load(SeqCst) || self.signal().is_some()
    }

    /// The signal that interrupted the run, if one did.
    pub fn signal(&self) -> Option<u8> {
        Some(self.signal.load(SeqCst) as u8).filter(|&number| number != 0)
    }

    pub(super) fn watched_end(&self) -> io::Result<OwnedFd> {
        Ok(self.watched.try_clone()?.into())
    }
}

/// Each handler holds a descriptor, and `ojrun watch` makes a `Cancel` for every run.
impl Drop for Cancel {
    fn drop(&mut self) {
        for &handler in &self.handlers {
            low_level::unregister(handler);
        }
    }
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: an all-zero `sigaction` is valid, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
