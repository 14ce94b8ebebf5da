//! Warm starts: a spawner keeps a few Python interpreters running, and forks programs from them.
//!
//! A server has the spawner's seccomp filters, and never sees a program's code or input. A fork is
//! the spawner's own child, and enters its program's Landlock ruleset before it reads anything.

mod server;

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::Pid;

use super::tree::MOST_HIDDEN;
use crate::exec::launch::{Access, Launch};
use crate::exec::observation::Observation;
use crate::exec::platform::ChildSetup;
use crate::exec::warm::{WarmReport, WarmStart};
use crate::model::Sandbox;
use server::Server;

/// The forks of one server share its seed for hashing strings, so servers are replaced now and then.
const MOST_FORKS: u32 = 1000;

/// The prefixes of the variables that are read when the interpreter starts.
const START_UP_VARIABLES: [&str; 9] =
    ["PYTHON", "LD_", "LC_", "LANG", "TZ", "MALLOC_", "GLIBC_", "GCONV_", "LOCPATH"];
/// Those of them that cannot make it load other code. A server may read more than `strict` allows.
const ALLOWED_UNDER_STRICT: [&str; 6] = [
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONFAULTHANDLER",
    "PYTHONHASHSEED",
    "PYTHONIOENCODING",
    "PYTHONUNBUFFERED",
    "PYTHONUTF8",
];

/// Starts a process in the sandbox, as a spawner starts a cold program.
pub trait Starter {
    fn start_cold(&mut self, child: &ChildSetup) -> io::Result<Pid>;
    /// The files that the process has used so far.
    fn observation(&mut self) -> Observation;
}

/// All that a server must have in common with the programs that are forked from it.
#[derive(PartialEq)]
struct Kind {
    /// The interpreter and its options.
    words: Vec<OsString>,
    variables: Vec<(String, OsString)>,
    /// The stack's place and the threads' stack size are fixed at the start.
    stack: u64,
    /// The paths outside the scratch folder that the programs may write to.
    writable: Vec<OsString>,
    /// The count is enough, since modules are only added.
    own_module_count: usize,
}

struct Entry {
    kind: Kind,
    /// `None` if this kind cannot start warm.
    server: Option<Server>,
    number: u64,
    forks: u32,
    start_up: Duration,
    /// The files that the server used when it started, until they are reported.
    observation: Option<Observation>,
}

pub struct Servers {
    sandbox: Sandbox,
    scratch: PathBuf,
    /// The folder with the servers' Python files, once there is one.
    folder: Option<PathBuf>,
    /// The most recently used is the last.
    entries: Vec<Entry>,
    started: u64,
}

impl Servers {
    pub fn new(sandbox: Sandbox, scratch: PathBuf) -> Self {
        Self { sandbox, scratch, folder: None, entries: Vec::new(), started: 0 }
    }

    /// Makes a server ready for `fork`. Returns the request, or `None` if the program must start cold.
    pub fn prepare(
        &mut self,
        child: &ChildSetup,
        start: &WarmStart,
        starter: &mut impl Starter,
    ) -> Option<Vec<u8>> {
        let launch = child.launch;
        let (shared, own): (Vec<_>, Vec<_>) =
            launch.env.iter().partition(|(name, value)| self.is_read_at_start(name, value));
        let is_allowed = |(name, _): &&(String, OsString)| ALLOWED_UNDER_STRICT.contains(&&**name);
        if self.sandbox == Sandbox::Strict && !shared.iter().all(is_allowed) {
            return None;
        }
        let request = Server::request(child, start, &own)?;
        let mut writable = launch.access.write.clone();
        writable.retain(|path| !Path::new(path).starts_with(&self.scratch));
        let kind = Kind {
            words: launch.words[..start.script].to_vec(),
            variables: shared.into_iter().cloned().collect(),
            stack: child.rlimits.stack,
            writable,
            own_module_count: start.own_modules.len(),
        };

        self.entries.retain(|entry| entry.forks < MOST_FORKS);
        let entry = match self.entries.iter().position(|entry| entry.kind == kind) {
            Some(index) => self.entries.remove(index),
            None => {
                if self.entries.len() == MOST_HIDDEN {
                    self.entries.remove(0);
                }
                self.start(kind, child, start, starter)
            }
        };
        let is_ready = entry.server.is_some();
        self.entries.push(entry);
        is_ready.then_some(request)
    }

    /// Starts the program that `prepare` was last called for. If that fails, its server is not used again.
    pub fn fork(
        &mut self,
        request: &[u8],
        child: &ChildSetup,
        ruleset: Option<BorrowedFd>,
    ) -> Option<(Pid, WarmReport)> {
        let entry = self.entries.last_mut()?;
        let files = Vec::from_iter(child.streams.iter().map(AsFd::as_fd).chain(ruleset));
        let Ok(pid) = entry.server.as_ref()?.fork(request, &files) else {
            entry.server = None;
            return None;
        };
        entry.forks += 1;
        let observation = entry.observation.take();
        Some((pid, WarmReport { server: entry.number, start_up: entry.start_up, observation }))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.iter().all(|entry| entry.server.is_none())
    }

    /// Forgets the server with this id, which has been reaped. Returns whether there was one.
    pub fn forget(&mut self, pid: Pid) -> bool {
        let count = self.entries.len();
        self.entries.retain_mut(|entry| {
            !entry.server.as_mut().is_some_and(|server| server.note_reaped(pid))
        });
        self.entries.len() < count
    }

    fn is_read_at_start(&self, name: &str, value: &OsString) -> bool {
        // Python looks for packages in `HOME`, but a private folder has none.
        (name == "HOME" && !Path::new(value).starts_with(&self.scratch))
            || START_UP_VARIABLES.iter().any(|prefix| name.starts_with(prefix))
    }

    fn start(
        &mut self,
        kind: Kind,
        child: &ChildSetup,
        start: &WarmStart,
        starter: &mut impl Starter,
    ) -> Entry {
        let started = Instant::now();
        let server = self.launch(&kind, child.launch, start).and_then(|launch| {
            Server::start(launch.words[0].as_ref(), |socket| {
                let output = || memfd_create("ojrun", MemfdFlags::CLOEXEC);
                let streams = [socket, output()?, output()?];
                let rlimits = child.rlimits.with_only_stack();
                starter.start_cold(&ChildSetup {
                    launch: &launch,
                    streams: &streams,
                    rlimits: &rlimits,
                })
            })
        });
        self.started += 1;
        let mut observation = starter.observation();
        // Python resolves the path of the server's own script, which no program depends on.
        observation.files.retain(|file| !self.scratch.starts_with(&file.path));
        Entry {
            kind,
            server: server.ok(),
            number: self.started,
            forks: 0,
            start_up: started.elapsed(),
            observation: Some(observation),
        }
    }

    /// How to start a server. Its sandbox has to allow whatever that of one of its forks does.
    fn launch(&mut self, kind: &Kind, first: &Launch, start: &WarmStart) -> io::Result<Launch> {
        let folder = match &self.folder {
            Some(folder) => folder,
            None => {
                let made = tempfile::Builder::new().prefix("warm-").tempdir_in(&self.scratch)?;
                Server::write_files(made.path())?;
                self.folder.insert(made.keep())
            }
        };
        let access = Access { write: kind.writable.clone(), read: vec!["/".into()], list: vec![] };
        let mut launch = Launch {
            words: [kind.words.clone(), Server::arguments(folder, start)].concat(),
            env: kind.variables.clone(),
            folder: folder.into(),
            limits: first.limits,
            access,
            redirections: Vec::new(),
            may_start_warm: false,
        };
        launch.access.allow_writing(&self.scratch);
        if self.sandbox == Sandbox::Strict {
            launch.env.push(("HOME".into(), folder.into()));
        }
        Ok(launch)
    }
}
