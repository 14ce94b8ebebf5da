//! Decides on the system calls for which Landlock and a seccomp filter are too coarse.
//!
//! Landlock does not cover `chmod`, and a filter cannot see whose file is meant. So such a call
//! waits for the broker, which looks at its arguments. If they are only numbers, as with `kill`, it
//! lets the kernel go on. But a program could change a path after it was checked, so there the
//! broker opens the file, checks what it has opened, and does the call itself.

mod file_call;
mod files;
mod own_files;
mod private_tmp;
mod processes;
mod refusal;
mod restart;
mod sockets;

use std::ffi::OsString;
use std::mem;
use std::path::PathBuf;

use libc::c_long;
use rustix::io::Errno;

use super::caller::Caller;
use super::kernel::LandlockVersion;
use super::notifications::Reply;
use super::seccomp::{Action, SeccompFilter};
use crate::exec::launch::{Confinement, Interception};
use crate::exec::observation::BrokerReport;
use crate::model::Sandbox;
use file_call::FileCall;
pub use file_call::metadata_calls;
use files::FileRequest;
use own_files::OwnFiles;
use private_tmp::PrivateTmp;
use refusal::Refusal;

/// The calls that make System V or POSIX objects, which others can reach and which outlive a run.
const SHARED_OBJECT_CALLS: [c_long; 4] =
    [libc::SYS_shmget, libc::SYS_msgget, libc::SYS_semget, libc::SYS_mq_open];

pub struct Broker {
    is_strict: bool,
    landlock: LandlockVersion,
    /// Whether it also sees the calls that only read or look up a file.
    sees_lookups: bool,
    own: OwnFiles,
    tmp: PrivateTmp,
    /// The `redirections` of the program's `Launch`.
    pub redirections: Vec<(OsString, OsString)>,
    report: BrokerReport,
}

pub struct Answer {
    pub reply: Reply,
    /// Whether the call concerned only things that end with the run.
    pub is_private: bool,
}

impl Broker {
    pub fn new(confinement: &Confinement, landlock: LandlockVersion) -> Self {
        Self {
            is_strict: confinement.sandbox == Sandbox::Strict,
            landlock,
            sees_lookups: confinement.interception != Interception::Changes,
            own: OwnFiles::default(),
            tmp: PrivateTmp::default(),
            redirections: Vec::new(),
            report: BrokerReport::default(),
        }
    }

    pub fn set_folders(&mut self, working: PathBuf, writable: Vec<PathBuf>, private_tmp: PathBuf) {
        self.own = OwnFiles::new(writable, private_tmp.clone());
        self.tmp = PrivateTmp::new(private_tmp, working, self.is_strict);
    }

    pub fn add_rules(&self, filter: &mut SeccompFilter) {
        file_call::add_rules(filter, self.sees_lookups);
        filter.on(&[libc::SYS_bind], Action::Ask);
        processes::add_limit_rules(filter);
        if !self.landlock.covers_signals() {
            processes::add_signal_rules(filter);
        }
        if self.is_strict {
            processes::add_scheduling_rules(filter);
            filter.on(&[libc::SYS_connect, libc::SYS_listen, libc::SYS_memfd_create], Action::Ask);
            filter.on(&SHARED_OBJECT_CALLS, Action::Ask);
        }
    }

    /// Returns what has been noted of the program, and starts afresh.
    pub fn take_report(&mut self) -> BrokerReport {
        let needs_lookups = self.tmp.has_entries && !self.sees_lookups;
        BrokerReport { needs_lookups, ..mem::take(&mut self.report) }
    }

    pub fn answer(&mut self, caller: &Caller) -> Answer {
        let mut is_private = false;
        let result = match caller.number {
            None => Ok(Reply::Continue),
            Some(number) => match FileCall::decode(number, caller.arguments) {
                Some(call) => {
                    let mut request =
                        FileRequest::new(caller, &self.own, &mut self.tmp, &self.redirections);
                    let result = request.answer(call, self.landlock);
                    is_private = request.is_private;
                    result
                }
                None => {
                    is_private = self.is_strict && number == libc::SYS_connect;
                    self.answer_other(caller, number)
                }
            },
        };
        let reply = match result {
            Ok(reply) => reply,
            Err(Refusal::Error(errno)) => Reply::Fail(errno),
            Err(Refusal::NotOwn | Refusal::NeedsRestart) => Reply::Fail(Errno::PERM),
            Err(Refusal::Unsupported(what)) => {
                let message = format!("the sandbox cannot let a program {what}");
                self.report.unsupported.get_or_insert(message);
                Reply::Fail(Errno::PERM)
            }
        };
        self.report.has_acted |= matches!(reply, Reply::Return(_) | Reply::Open { .. });
        Answer { reply, is_private }
    }

    /// Answers a call that names no file.
    fn answer_other(&mut self, caller: &Caller, number: c_long) -> Result<Reply, Refusal> {
        match number {
            libc::SYS_bind => sockets::bind(caller, &self.tmp),
            libc::SYS_connect if self.is_strict => sockets::connect(caller, &self.own),
            libc::SYS_listen => sockets::listen(caller),
            libc::SYS_memfd_create => self.tmp.memory_file(caller.arguments[1] as u32),
            libc::SYS_seccomp => Err(Refusal::unsupported("have a seccomp listener of its own")),
            _ if SHARED_OBJECT_CALLS.contains(&number) => {
                Err(Refusal::unsupported("use System V objects or message queues"))
            }
            _ => processes::check_target(number, caller.arguments),
        }
    }
}
