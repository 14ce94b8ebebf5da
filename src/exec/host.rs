//! The machine that a run uses, and facts about it.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;

use super::cancel::Cancel;
use super::current_platform::platform;
use super::launch::{Confinement, Interception, Role};
use super::rlimits;
use super::scratch::{Folder, Scratch};
use super::spawner_handle::Spawner;
use super::warm::OwnModules;
use crate::model::Sandbox;
use crate::text::{counted, escape};

/// What all the runners of one run share.
pub struct Host {
    pub sandbox: Sandbox,
    pub cancel: Cancel,
    /// Whether any program may start warm.
    pub allows_warm: bool,
    pub(super) own_modules: Mutex<OwnModules>,
    /// A spawner for observed solvers that has been started before it is needed.
    early_spawner: Mutex<Option<Spawner>>,
    scratch: Scratch,
}

impl Host {
    /// Prepares a run. From here on, an interrupt cancels it instead of killing ojrun.
    pub fn prepare(sandbox: Sandbox, jobs: usize, allows_warm: bool) -> Result<Self> {
        // Checked now, since a solver or compiler short of descriptors would seem to have a bug.
        let needed = 48 + 32 * jobs as u64;
        rlimits::allow_open_files(needed).map_err(|limit| {
            anyhow!(
                "too few file descriptors: the limit on open files is {limit}, and {} will need \
                 {needed}; raise `ulimit -n` or lower --jobs",
                counted(jobs, "job")
            )
        })?;
        let cancel = Cancel::on_signals().context("cannot watch for interrupts")?;
        Ok(Self {
            sandbox,
            cancel,
            allows_warm,
            own_modules: Mutex::default(),
            early_spawner: Mutex::default(),
            scratch: Scratch::create()?,
        })
    }

    /// Lets warm runs skip compiling a file, if it is in Python. Every later run can read the text,
    /// so it must be ojrun's own.
    pub fn add_own_module(&self, file_name: &str, text: &str) {
        if let Some(name) = file_name.strip_suffix(".py") {
            self.own_modules.lock().entry(name.into()).or_insert_with(|| text.into());
        }
    }

    /// Starts a spawner while builds are being checked. A failure shows only when it is needed.
    pub fn start_first_spawner(&self) {
        *self.early_spawner.lock() =
            Spawner::start(&self.confinement(Role::Solver, Interception::Observe), &self.cancel)
                .ok();
    }

    pub(super) fn spawner(&self, role: Role, interception: Interception) -> Result<Spawner> {
        let can_use_early = role == Role::Solver && interception == Interception::Observe;
        let early = if can_use_early { self.early_spawner.lock().take() } else { None };
        match early {
            Some(spawner) => spawner.ready(),
            None => Spawner::start(&self.confinement(role, interception), &self.cancel)?.ready(),
        }
    }

    fn confinement(&self, role: Role, interception: Interception) -> Confinement {
        let sandbox = if role == Role::Trusted { Sandbox::Off } else { self.sandbox };
        Confinement { sandbox, role, interception, scratch: self.scratch.path().into() }
    }

    /// The folder that has all the private ones.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// A private folder that lasts until it is dropped.
    pub fn folder(&self) -> Result<Folder> {
        self.scratch.folder()
    }
}

/// The features that this sandbox level needs and this system lacks.
pub fn missing_features(sandbox: Sandbox) -> Vec<&'static str> {
    if sandbox == Sandbox::Off { Vec::new() } else { platform().missing_features() }
}

/// Whether this sandbox level cannot give a program private temporary files on this system.
pub fn lacks_broker(sandbox: Sandbox) -> bool {
    sandbox != Sandbox::Off && platform().lacks_broker()
}

/// The number of logical cores that affinity and container quotas allow.
pub fn available_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The number of available physical cores. Two solvers on one core slow each other down.
pub fn physical_cores() -> usize {
    platform().physical_cores().min(available_cores()).max(1)
}

/// Reads a file from its disk into the system's cache, even if it is there already.
pub fn reload(path: &Path) -> io::Result<()> {
    let mut file = File::open(path)?;
    platform().drop_cached_pages(&file)?;
    io::copy(&mut file, &mut io::sink()).map(drop)
}

/// The instruction sets of this machine's processor. Empty where the system does not list them.
pub fn processor_features() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let line = info.lines().find(|line| line.starts_with("flags") || line.starts_with("Features"));
    line.unwrap_or_default().to_owned()
}

pub fn host_name() -> String {
    escape(rustix::system::uname().nodename().to_bytes())
}
