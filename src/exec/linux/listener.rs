//! A thread of the spawner that sees some of its programs' system calls before they happen.
//!
//! A process tree can have only one seccomp listener, so this one serves the observer, the fork
//! limiter and the check of memory `ulimit`s. The filter is installed once, on the spawner's main
//! thread, and programs inherit it. The listener's own thread is older and has no such filter.

use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::sync::{Arc, mpsc};
use std::{io, ptr, thread};

use libc::{c_long, seccomp_notif};
use parking_lot::Mutex;

use super::errno::checked;
use super::fork_limiter::ForkLimiter;
use super::mmap_check;
use super::observer::FileObserver;
use super::seccomp::{self, Action, SeccompFilter};
use crate::exec::launch::Confinement;
use crate::exec::observation::Observation;
use crate::exec::ulimits::MemoryUlimit;
use crate::model::Sandbox;

/// A request and its flag (Linux 6.6) that make program and listener share a core, which is faster.
const SET_FLAGS: u32 = 0x4008_2104;
const SYNC_WAKE_UP: u64 = 1;

pub struct Listener(Arc<Mutex<ListenerState>>);

/// What is known of the program that is running.
struct ListenerState {
    observer: Option<FileObserver>,
    fork_limiter: Option<ForkLimiter>,
    memory_ulimit: Option<MemoryUlimit>,
    has_hit_memory_ulimit: bool,
    /// Whether a signal interrupted a waiting call, which may then have failed with `EINTR`.
    was_interrupted: bool,
}

impl Listener {
    /// Starts a listener if anything needs one. Fails before Linux 5.7, or under another listener.
    pub fn start(confinement: &Confinement) -> io::Result<Option<Self>> {
        let state = ListenerState {
            observer: confinement.observes.then(|| FileObserver::new(&confinement.scratch)),
            fork_limiter: (confinement.sandbox == Sandbox::Strict).then(ForkLimiter::new),
            memory_ulimit: MemoryUlimit::current(),
            has_hit_memory_ulimit: false,
            was_interrupted: false,
        };
        let Some(filter) = state.filter() else { return Ok(None) };
        let listener = Self(Arc::new(Mutex::new(state)));
        let (sender, receiver) = mpsc::channel();
        let in_thread = Self(listener.0.clone());
        without_signals(|| {
            thread::Builder::new().stack_size(256 << 10).spawn(move || {
                if let Ok(descriptor) = receiver.recv() {
                    in_thread.serve(&descriptor);
                }
            })
        })?;
        let _ = sender.send(install(&filter)?);
        Ok(Some(listener))
    }

    /// Forgets the last program.
    pub fn reset(&self) {
        let mut state = self.0.lock();
        state.has_hit_memory_ulimit = false;
        state.was_interrupted = false;
        if let Some(limiter) = &mut state.fork_limiter {
            *limiter = ForkLimiter::new();
        }
        if let Some(observer) = &mut state.observer {
            observer.take();
        }
    }

    pub fn take_observation(&self) -> Observation {
        let mut state = self.0.lock();
        let mut observation =
            state.observer.as_mut().map_or_else(Observation::missing, FileObserver::take);
        observation.may_have_failed_a_call |= state.was_interrupted;
        observation
    }

    pub fn has_too_many_processes(&self) -> bool {
        self.0.lock().fork_limiter.as_ref().is_some_and(|limiter| limiter.is_exceeded)
    }

    pub fn has_hit_memory_ulimit(&self) -> bool {
        self.0.lock().has_hit_memory_ulimit
    }

    fn serve(&self, descriptor: &OwnedFd) {
        let main_thread = std::process::id();
        loop {
            let answered = receive(descriptor).and_then(|call| {
                // A call that is not allowed is left waiting, until the program is stopped.
                let is_allowed = call.pid == main_thread || self.0.lock().allows(&call);
                if is_allowed { resume(descriptor, &call) } else { Ok(()) }
            });
            match answered.map_err(|error| error.raw_os_error()) {
                Ok(()) | Err(Some(libc::EINTR)) => {}
                Err(Some(libc::ENOENT)) => self.0.lock().was_interrupted = true,
                // Once the descriptor is closed, calls fail instead of waiting for ever.
                Err(_) => return,
            }
        }
    }
}

impl ListenerState {
    fn filter(&self) -> Option<SeccompFilter> {
        if self.observer.is_none() && self.fork_limiter.is_none() && self.memory_ulimit.is_none() {
            return None;
        }
        let mut filter =
            SeccompFilter::new(if self.observer.is_some() { Action::Ask } else { Action::Allow });
        if self.observer.is_some() {
            FileObserver::add_rules(&mut filter);
        }
        if self.fork_limiter.is_some() {
            filter.on(ForkLimiter::CALLS, Action::Ask);
        }
        if self.memory_ulimit.is_some() {
            filter.on(mmap_check::CALLS, Action::Ask);
        }
        Some(filter)
    }

    /// Records a call, and returns whether it may go ahead.
    fn allows(&mut self, call: &seccomp_notif) -> bool {
        let number = c_long::from(call.data.nr);
        let is_native = seccomp::is_native(&call.data);
        if is_native && ForkLimiter::CALLS.contains(&number) {
            return self.fork_limiter.as_mut().is_none_or(ForkLimiter::admit);
        }
        if is_native && mmap_check::CALLS.contains(&number) {
            self.has_hit_memory_ulimit |=
                self.memory_ulimit.is_some_and(|limit| mmap_check::exceeds(call, limit));
        } else if let Some(observer) = &mut self.observer {
            observer.record(call);
        }
        true
    }
}

fn install(filter: &SeccompFilter) -> io::Result<OwnedFd> {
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
        Ok(OwnedFd::from_raw_fd(descriptor))
    }
}

fn receive(descriptor: &OwnedFd) -> io::Result<seccomp_notif> {
    // SAFETY: the request gets the structure that it is defined with, for which zeros are valid.
    unsafe {
        let mut call: seccomp_notif = std::mem::zeroed();
        checked(libc::ioctl(descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call))?;
        Ok(call)
    }
}

fn resume(descriptor: &OwnedFd, call: &seccomp_notif) -> io::Result<()> {
    let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
    let mut reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
    // SAFETY: the request gets the structure that it is defined with.
    let result =
        unsafe { libc::ioctl(descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply) };
    checked(result).map(drop)
}

/// Runs `work` with all signals blocked in this thread, and in any that it starts.
pub fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    let mut all = MaybeUninit::uninit();
    let mut before = MaybeUninit::uninit();
    // SAFETY: the first call fills in `all`, and the second `before`.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_BLOCK, all.as_ptr(), before.as_mut_ptr());
    }
    let result = work();
    // SAFETY: `before` was filled in above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), ptr::null_mut()) };
    result
}
