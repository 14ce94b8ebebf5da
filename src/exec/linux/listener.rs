//! A thread of the spawner that sees some of its programs' system calls before they happen.
//!
//! A process tree can have only one seccomp listener, so this one serves the broker, the observer,
//! the fork limiter and the check of memory `ulimit`s. The filter is installed once, on the
//! spawner's main thread, and programs inherit it. The listener's own thread is older and has no
//! filter. It must not wait without a limit, because the main thread's calls wait for it too.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::{io, thread};

use parking_lot::Mutex;

use super::broker::Broker;
use super::caller::Caller;
use super::fork_limiter::ForkLimiter;
use super::kernel::LandlockVersion;
use super::mmap_check;
use super::notifications::{Notifications, Reply};
use super::observer::{FileObserver, START_TAG};
use super::seccomp::{Action, Argument, SeccompFilter};
use super::signals::without_signals;
use crate::exec::launch::{Confinement, Interception, Launch};
use crate::exec::observation::{BrokerReport, Observation};
use crate::exec::ulimits::MemoryUlimit;
use crate::model::Sandbox;

pub struct Listener(Arc<Mutex<ListenerState>>);

/// What is known of the program that is running.
struct ListenerState {
    broker: Option<Broker>,
    observer: Option<FileObserver>,
    fork_limiter: Option<ForkLimiter>,
    memory_ulimit: Option<MemoryUlimit>,
    has_hit_memory_ulimit: bool,
    /// Whether a signal interrupted a waiting call, which may then have failed with `EINTR`.
    was_interrupted: bool,
}

impl Listener {
    /// Starts a listener if anything needs one. Fails before Linux 5.7, or under another listener.
    pub fn start(confinement: &Confinement, landlock: LandlockVersion) -> io::Result<Option<Self>> {
        let observes = confinement.interception == Interception::Observe;
        let state = ListenerState {
            broker: (confinement.sandbox != Sandbox::Off)
                .then(|| Broker::new(confinement, landlock)),
            observer: observes.then(|| FileObserver::new(&confinement.scratch)),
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
                if let Ok(notifications) = receiver.recv() {
                    in_thread.serve(&Arc::new(notifications));
                }
            })
        })?;
        let _ = sender.send(Notifications::install(&filter)?);
        Ok(Some(listener))
    }

    /// Tells the broker where the next program works, what it may change, and where its private
    /// temporary files are.
    pub fn set_folders(&self, launch: &Launch, writable: Vec<PathBuf>, private_tmp: PathBuf) {
        let (working, redirections) = (PathBuf::from(&launch.folder), launch.redirections.clone());
        if let Some(broker) = &mut self.0.lock().broker {
            broker.set_folders(working, writable, private_tmp);
            broker.redirections = redirections;
        }
    }

    /// Forgets the last program.
    pub fn reset(&self) {
        self.take_observation();
        self.take_broker_report();
        let mut state = self.0.lock();
        state.has_hit_memory_ulimit = false;
        state.was_interrupted = false;
        if let Some(limiter) = &mut state.fork_limiter {
            *limiter = ForkLimiter::new();
        }
    }

    /// Makes a call that fails, so that the listener notices if the one before was interrupted.
    pub fn catch_up(&self) {
        let _ = without_signals(|| std::fs::rename("", ""));
    }

    pub fn take_observation(&self) -> Observation {
        // With the lock held, this thread must not allocate: its `mmap` may wait for the listener.
        let observer = self.0.lock().observer.as_mut().map(FileObserver::take);
        let mut observation =
            observer.map_or_else(Observation::missing, FileObserver::into_observation);
        observation.may_have_failed_a_call |= self.0.lock().was_interrupted;
        observation
    }

    pub fn take_broker_report(&self) -> BrokerReport {
        self.0.lock().broker.as_mut().map(Broker::take_report).unwrap_or_default()
    }

    pub fn has_too_many_processes(&self) -> bool {
        self.0.lock().fork_limiter.as_ref().is_some_and(|limiter| limiter.is_exceeded)
    }

    pub fn has_hit_memory_ulimit(&self) -> bool {
        self.0.lock().has_hit_memory_ulimit
    }

    fn serve(&self, notifications: &Arc<Notifications>) {
        let main_thread = std::process::id();
        let mut next_id = None;
        loop {
            let answered = notifications.receive().and_then(|call| {
                // Calls are numbered in turn, so a missing number is one that a signal took back.
                if next_id.replace(call.id.wrapping_add(1)).is_some_and(|id| id != call.id) {
                    self.0.lock().was_interrupted = true;
                }
                let reply = if call.pid == main_thread {
                    Reply::Continue
                } else {
                    self.0.lock().reply(&Caller::new(&call, notifications))
                };
                notifications.reply(call.id, reply)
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
        if self.broker.is_none() && self.observer.is_none() && self.memory_ulimit.is_none() {
            return None;
        }
        let mut filter =
            SeccompFilter::new(if self.observer.is_some() { Action::Ask } else { Action::Allow });
        // With this flag they are `fstat`, on a file that is open already.
        let empty_path = libc::AT_EMPTY_PATH as u32;
        filter.on_argument(libc::SYS_newfstatat, Argument::has_flag(3, empty_path), Action::Allow);
        filter.on_argument(libc::SYS_statx, Argument::has_flag(2, empty_path), Action::Allow);
        for call in [libc::SYS_chdir, libc::SYS_execve] {
            filter.on_argument(call, Argument::equals(3, START_TAG), Action::Allow);
        }
        let new_listener = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as u32;
        filter.on_argument(libc::SYS_seccomp, Argument::has_flag(1, new_listener), Action::Ask);
        if let Some(broker) = &self.broker {
            broker.add_rules(&mut filter);
        }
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

    /// Records a call, and decides what becomes of it.
    fn reply(&mut self, caller: &Caller) -> Reply {
        let is_among = |calls: &[_]| caller.number.is_some_and(|number| calls.contains(&number));
        if is_among(ForkLimiter::CALLS) {
            // A call that is not admitted waits until the program is stopped.
            let is_admitted = self.fork_limiter.as_mut().is_none_or(ForkLimiter::admit);
            return if is_admitted { Reply::Continue } else { Reply::Wait };
        }
        if is_among(mmap_check::CALLS) {
            self.has_hit_memory_ulimit |=
                self.memory_ulimit.is_some_and(|limit| mmap_check::exceeds(caller, limit));
            return Reply::Continue;
        }
        let mut reply = Reply::Continue;
        if let Some(broker) = &mut self.broker {
            let answer = broker.answer(caller);
            if answer.is_private {
                return answer.reply;
            }
            reply = answer.reply;
        }
        if let Some(observer) = &mut self.observer {
            observer.record(caller);
        }
        reply
    }
}
