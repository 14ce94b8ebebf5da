//! Sets up a spawner's sandbox, starts its programs in it, and measures them.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use rustix::thread::CapabilitySet;

use super::footprint::Footprint;
use super::kernel::LandlockVersion;
use super::landlock_rules::LandlockRules;
use super::listener::Listener;
use super::signals::without_signals;
use super::start::ProcessStarter;
use super::tmp_folder::TmpFolder;
use super::tree::{self, Sampler};
use super::{seccomp, syscalls, waiting};
use crate::exec::launch::{Confinement, Role};
use crate::exec::observation::{BrokerReport, Observation};
use crate::exec::platform::{ChildSetup, ProcessTracker, UsageSample};
use crate::model::Sandbox;

pub struct LinuxTracker {
    starter: ProcessStarter,
    rules: LandlockRules,
    listener: Option<Listener>,
    /// Where the broker keeps a program's files. `None` if there is no broker.
    tmp: Option<TmpFolder>,
    scratch: PathBuf,
    sampler: Sampler,
    footprint: Footprint,
}

impl LinuxTracker {
    /// Sets up the part of the sandbox that every program inherits from the spawner.
    pub fn new(confinement: &Confinement) -> Result<Self> {
        const FAILED: &str = "cannot set up the sandbox";
        let sandbox = confinement.sandbox;
        let scratch = PathBuf::from(&confinement.scratch);
        let landlock = LandlockVersion::current();
        // Nobody reads a compiler's measurements.
        let footprint =
            if confinement.role == Role::Solver { Footprint::new() } else { Footprint::default() };
        if sandbox == Sandbox::Strict {
            drop_capabilities().context(FAILED)?;
        }
        let listener = match Listener::start(confinement, landlock) {
            Err(error) if sandbox == Sandbox::Strict => return Err(error).context(FAILED),
            // Without a listener, nothing is observed and so nothing is reused.
            result => result.unwrap_or(None),
        };
        let mut tmp = None;
        if sandbox != Sandbox::Off {
            rustix::thread::set_no_new_privs(true).context(FAILED)?;
            if seccomp::is_available() {
                let filter = syscalls::filter(confinement, landlock, listener.is_some());
                filter.install(0).context(FAILED)?;
            }
            if listener.is_some() {
                tmp = Some(TmpFolder::create(&scratch).context(FAILED)?);
            }
        }
        Ok(Self {
            starter: ProcessStarter::new(&confinement.environment()),
            rules: LandlockRules::new(sandbox, landlock),
            listener,
            tmp,
            scratch,
            sampler: Sampler::default(),
            footprint,
        })
    }
}

/// Leaves root able to open other users' files, where Landlock lets it, and nothing more.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = rustix::thread::capabilities(None)?;
    sets.permitted &= CapabilitySet::DAC_OVERRIDE;
    sets.effective &= CapabilitySet::DAC_OVERRIDE;
    sets.inheritable = CapabilitySet::empty();
    Ok(rustix::thread::set_capabilities(None, sets)?)
}

impl ProcessTracker for LinuxTracker {
    fn start(&mut self, child: &ChildSetup) -> io::Result<Pid> {
        self.sampler = Sampler::default();
        let mut access = child.launch.access.clone();
        if let (Some(listener), Some(tmp)) = (&self.listener, &self.tmp) {
            // The scratch folder's path has no links.
            let real_path = |path: &OsString| match PathBuf::from(path) {
                path if path.starts_with(&self.scratch) => Some(path),
                path => path.canonicalize().ok(),
            };
            let writable = access.write.iter().filter_map(real_path).collect();
            listener.set_folders(child.launch, writable, tmp.path().into());
            access.allow_writing(tmp.path());
        }
        self.rules.update(access)?;
        if let Some(listener) = &self.listener {
            listener.reset();
        }
        self.starter.start(child, self.rules.ruleset(), &mut self.footprint)
    }

    fn sample_period(&self) -> Duration {
        Duration::from_millis(10)
    }

    fn sample(&mut self, _: Pid, reaped_cpu: Duration, memory_limit: u64) -> UsageSample {
        self.footprint.has_grown = true;
        // The listener would take an interrupted call of this thread for one of the program.
        without_signals(|| self.sampler.sample(reaped_cpu, memory_limit))
    }

    fn has_closed(&self, pipe: u64) -> bool {
        without_signals(|| waiting::has_closed(pipe))
    }

    fn adopts_orphans(&self) -> bool {
        true
    }

    fn kill_children(&mut self) {
        self.footprint.has_grown = true;
        // Only its own children: their ids cannot be reused before it reaps them.
        for child in tree::own_children() {
            let _ = kill_process(child, Signal::KILL);
        }
    }

    fn has_too_many_processes(&self) -> bool {
        self.listener.as_ref().is_some_and(Listener::has_too_many_processes)
    }

    fn has_hit_memory_ulimit(&self) -> bool {
        self.listener.as_ref().is_none_or(Listener::has_hit_memory_ulimit)
    }

    fn take_observation(&mut self, has_failed: bool) -> Observation {
        let Some(listener) = &self.listener else { return Observation::missing() };
        if has_failed {
            listener.catch_up();
        }
        listener.take_observation()
    }

    fn clean_up(&mut self) -> io::Result<BrokerReport> {
        let report = self.listener.as_ref().map(Listener::take_broker_report).unwrap_or_default();
        self.footprint.has_grown |= report.has_acted;
        if let Some(tmp) = &mut self.tmp {
            tmp.clear()?;
        }
        Ok(report)
    }
}
