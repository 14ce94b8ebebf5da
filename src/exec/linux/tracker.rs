//! Sets up a spawner's sandbox, starts its programs in it, and measures them.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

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
use super::warm::{Servers, Starter};
use super::{seccomp, syscalls, waiting};
use crate::exec::launch::{Confinement, Launch, Role};
use crate::exec::observation::{BrokerReport, Observation};
use crate::exec::platform::{ChildSetup, ProcessTracker, UsageSample};
use crate::exec::reap::{Reaped, reap};
use crate::exec::warm::{WarmReport, WarmStart};
use crate::model::Sandbox;

pub struct LinuxTracker {
    sandbox: ProgramSandbox,
    servers: Servers,
    sampler: Sampler,
}

/// The part of the sandbox that is set up for each program.
struct ProgramSandbox {
    starter: ProcessStarter,
    rules: LandlockRules,
    listener: Option<Listener>,
    /// Where the broker keeps a program's files. `None` if there is no broker.
    tmp: Option<TmpFolder>,
    scratch: PathBuf,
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
            servers: Servers::new(sandbox, scratch.clone()),
            sandbox: ProgramSandbox {
                starter: ProcessStarter::new(&confinement.environment()),
                rules: LandlockRules::new(sandbox, landlock),
                listener,
                tmp,
                scratch,
                footprint,
            },
            sampler: Sampler::default(),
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

impl ProgramSandbox {
    /// Makes the ruleset and the listener ready for a program.
    fn prepare(&mut self, launch: &Launch) -> io::Result<()> {
        let mut access = launch.access.clone();
        if let (Some(listener), Some(tmp)) = (&self.listener, &self.tmp) {
            // The scratch folder's path has no links.
            let real_path = |path: &OsString| match PathBuf::from(path) {
                path if path.starts_with(&self.scratch) => Some(path),
                path => path.canonicalize().ok(),
            };
            let writable = access.write.iter().filter_map(real_path).collect();
            listener.set_folders(launch, writable, tmp.path().into());
            access.allow_writing(tmp.path());
        }
        self.rules.update(access)?;
        if let Some(listener) = &self.listener {
            listener.reset();
        }
        Ok(())
    }
}

impl Starter for ProgramSandbox {
    fn start_cold(&mut self, child: &ChildSetup) -> io::Result<Pid> {
        self.prepare(child.launch)?;
        self.starter.start(child, self.rules.ruleset(), &mut self.footprint)
    }

    fn observation(&mut self) -> Observation {
        self.listener.as_ref().map_or_else(Observation::missing, Listener::take_observation)
    }
}

impl ProcessTracker for LinuxTracker {
    fn start(&mut self, child: &ChildSetup) -> io::Result<Pid> {
        self.sampler = Sampler::default();
        self.sandbox.start_cold(child)
    }

    fn start_warm(
        &mut self,
        child: &ChildSetup,
        start: &WarmStart,
    ) -> Option<(Pid, Instant, WarmReport)> {
        self.sampler = Sampler::default();
        self.sandbox.footprint.has_grown = true;
        let request = self.servers.prepare(child, start, &mut self.sandbox);
        let forked = request.and_then(|request| {
            self.sandbox.prepare(child.launch).ok()?;
            let started = Instant::now();
            let (pid, report) = self.servers.fork(&request, child, self.sandbox.rules.ruleset())?;
            Some((pid, started, report))
        });
        // What a failed server has left must not count as a part of the cold program.
        while forked.is_none() && !matches!(self.reap(false), Reaped::NoChildren) {
            self.kill_children();
            self.reap(true);
        }
        forked
    }

    fn reap(&mut self, wait: bool) -> Reaped {
        loop {
            let has_only_servers =
                || !self.servers.is_empty() && without_signals(tree::own_children).is_empty();
            let reaped = match reap(false) {
                Reaped::NotYet if has_only_servers() => Reaped::NoChildren,
                Reaped::NotYet if wait => reap(true),
                reaped => reaped,
            };
            if !matches!(reaped, Reaped::Child { pid, .. } if self.servers.forget(pid)) {
                return reaped;
            }
        }
    }

    fn sample_period(&self) -> Duration {
        Duration::from_millis(10)
    }

    fn sample(&mut self, _: Pid, reaped_cpu: Duration, memory_limit: u64) -> UsageSample {
        self.sandbox.footprint.has_grown = true;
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
        self.sandbox.footprint.has_grown = true;
        // Only its own children: their ids cannot be reused before it reaps them.
        for child in tree::own_children() {
            let _ = kill_process(child, Signal::KILL);
        }
    }

    fn has_too_many_processes(&self) -> bool {
        self.sandbox.listener.as_ref().is_some_and(Listener::has_too_many_processes)
    }

    fn has_hit_memory_ulimit(&self) -> bool {
        self.sandbox.listener.as_ref().is_none_or(Listener::has_hit_memory_ulimit)
    }

    fn take_observation(&mut self, has_failed: bool) -> Observation {
        let Some(listener) = &self.sandbox.listener else { return Observation::missing() };
        if has_failed {
            listener.catch_up();
        }
        listener.take_observation()
    }

    fn clean_up(&mut self) -> io::Result<BrokerReport> {
        let report =
            self.sandbox.listener.as_ref().map(Listener::take_broker_report).unwrap_or_default();
        self.sandbox.footprint.has_grown |= report.has_acted;
        if let Some(tmp) = &mut self.sandbox.tmp {
            tmp.clear()?;
        }
        Ok(report)
    }
}
