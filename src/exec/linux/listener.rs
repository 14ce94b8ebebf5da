//! A thread of the spawner that sees some of its programs' system calls before they happen.
//!
//! A process tree can have only one seccomp listener, so this one serves the observer, the fork
//! limiter and the check of memory `ulimit`s. The filter is installed once, on the spawner's main
//! thread, and programs inherit it. The listener's own thread is older and has no such filter.

use parking_lot::{Mutex, MutexGuard};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::sync::{Arc, mpsc};
use std::{io, ptr, thread};

use libc::{c_long, seccomp_notif};

use super::fork_limiter::ForkLimiter;
use super::observer::Observer;
use super::seccomp::{self, Action, Filter};
use super::tree;
use crate::exec::launch::Confinement;
use crate::exec::observation::Observation;
use crate::exec::ulimits::MemoryUlimit;
use crate::model::Sandbox;

/// From Linux 6.6, these let the program and the listener take turns on one core, which is faster.
const SET_FLAGS: u32 = 0x4008_2104;
const SYNC_WAKE_UP: u64 = 1;

pub struct Listener(Arc<Mutex<State>>);

/// What is known of the program that is running.
struct State {
    observer: Option<Observer>,
    fork_limiter: Option<ForkLimiter>,
    memory_ulimit: Option<MemoryUlimit>,
    has_hit_memory_ulimit: bool,
    /// A signal came while a call was waiting here, so it may have failed with `EINTR`.
    was_interrupted: bool,
}

impl Listener {
    /// `None` where nothing needs one. It fails on a kernel before 5.7, or under another listener.
    pub fn start(confinement: &Confinement) -> io::Result<Option<Self>> {
        let state = State {
            observer: confinement.observes.then(|| Observer::new(&confinement.scratch)),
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
        let mut state = self.state();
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
        let mut state = self.state();
        let mut observation =
            state.observer.as_mut().map_or_else(Observation::missing, Observer::take);
        observation.may_have_failed_a_call |= state.was_interrupted;
        observation
    }

    pub fn has_too_many_processes(&self) -> bool {
        self.state().fork_limiter.as_ref().is_some_and(|limiter| limiter.is_exceeded)
    }

    pub fn has_hit_memory_ulimit(&self) -> bool {
        self.state().has_hit_memory_ulimit
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }

    fn serve(&self, descriptor: &OwnedFd) {
        let main_thread = std::process::id();
        loop {
            let answered = receive(descriptor).and_then(|call| {
                // A call that is not allowed is left waiting, until the program is stopped.
                let is_allowed = call.pid == main_thread || self.state().allows(&call);
                if is_allowed { resume(descriptor, &call) } else { Ok(()) }
            });
            match answered.map_err(|error| error.raw_os_error()) {
                Ok(()) | Err(Some(libc::EINTR)) => {}
                Err(Some(libc::ENOENT)) => self.state().was_interrupted = true,
                // Once the descriptor is closed, calls fail instead of waiting for ever.
                Err(_) => return,
            }
        }
    }
}

impl State {
    fn filter(&self) -> Option<Filter> {
        if self.observer.is_none() && self.fork_limiter.is_none() && self.memory_ulimit.is_none() {
            return None;
        }
        let mut filter =
            Filter::new(if self.observer.is_some() { Action::Ask } else { Action::Allow });
        if self.observer.is_some() {
            Observer::add_rules(&mut filter);
        }
        if self.fork_limiter.is_some() {
            filter.on(ForkLimiter::CALLS, Action::Ask);
        }
        if self.memory_ulimit.is_some() {
            filter.on(&[libc::SYS_mmap, libc::SYS_mremap], Action::Ask);
        }
        Some(filter)
    }

    fn allows(&mut self, call: &seccomp_notif) -> bool {
        let number = c_long::from(call.data.nr);
        let is_native = seccomp::is_native(&call.data);
        if is_native && ForkLimiter::CALLS.contains(&number) {
            return self.fork_limiter.as_mut().is_none_or(ForkLimiter::admit);
        }
        if is_native && matches!(number, libc::SYS_mmap | libc::SYS_mremap) {
            self.has_hit_memory_ulimit |=
                self.memory_ulimit.is_some_and(|limit| exceeds(call, limit));
        } else if let Some(observer) = &mut self.observer {
            observer.record(call);
        }
        true
    }
}

/// Whether this call of `mmap` or `mremap` asks for more than the limit leaves.
fn exceeds(call: &seccomp_notif, limit: MemoryUlimit) -> bool {
    let [_, length, third, flags, ..] = call.data.args;
    let growth = if c_long::from(call.data.nr) == libc::SYS_mremap {
        third.saturating_sub(length)
    } else if limit.is_on_data {
        if third & libc::PROT_WRITE as u64 != 0 { length } else { 0 }
    } else if flags & libc::MAP_FIXED as u64 == 0 {
        length
    } else {
        0
    };
    tree::virtual_memory(call.pid, limit.is_on_data).saturating_add(growth) > limit.bytes
}

fn install(filter: &Filter) -> io::Result<OwnedFd> {
    // The second flag does nothing here. A kernel that knows it can also let a call go on.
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
        match libc::ioctl(descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) {
            0 => Ok(call),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

fn resume(descriptor: &OwnedFd, call: &seccomp_notif) -> io::Result<()> {
    let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
    let mut reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
    // SAFETY: the request gets the structure that it is defined with.
    match unsafe { libc::ioctl(descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply) }
    {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Runs `work` with all signals blocked in this thread, and in any that it starts.
pub fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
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
