//! Linux: exact tracking of descendants, and a sandbox of Landlock and seccomp.
//!
//! It needs neither root, cgroups nor namespaces, so it works alike in containers.

mod errno;
mod files;
mod footprint;
mod fork_limiter;
mod listener;
mod mapped;
mod mmap_check;
mod observer;
mod seccomp;
mod start;
mod syscalls;
mod tree;
mod waiting;

use std::collections::BTreeSet;
use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::process::{Pid, Signal, getpid, kill_process, set_child_subreaper};
use rustix::thread::{CapabilitySet, CpuSet, sched_getaffinity};

use super::launch::{Confinement, Role};
use super::observation::Observation;
use super::platform::{Activity, ChildSetup, Pipes, Platform, ProcessTracker, UsageSample};
use crate::model::Sandbox;
use files::LandlockRules;
use footprint::Footprint;
use listener::{Listener, without_signals};
use start::ProcessStarter;
use tree::Sampler;

pub struct Linux;

impl Linux {
    /// Whether `/proc` lists a process's children. Some container runtimes leave that out.
    pub fn is_usable() -> bool {
        Path::new("/proc/thread-self/children").exists()
    }
}

impl Platform for Linux {
    fn missing_features(&self, sandbox: Sandbox) -> Vec<&'static str> {
        let mut missing = Vec::from_iter(files::missing_feature(sandbox));
        if !seccomp::is_available() {
            missing.push("seccomp filters");
        }
        missing
    }

    fn anonymous_file(&self) -> io::Result<File> {
        Ok(memfd_create("ojrun", MemfdFlags::CLOEXEC)?.into())
    }

    fn unshrinkable_file(&self) -> io::Result<File> {
        let file = memfd_create("ojrun", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
        fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::SEAL)?;
        Ok(file.into())
    }

    fn fast_reader<'a>(&self, file: &'a File, length: u64) -> Option<Box<dyn FileExt + 'a>> {
        Some(Box::new(mapped::MappedFile::new(file, length)?))
    }

    fn own_executable(&self) -> io::Result<PathBuf> {
        // Unlike the file's name, this survives an upgrade in the middle of a run.
        Ok("/proc/self/exe".into())
    }

    fn physical_cores(&self) -> usize {
        let Ok(allowed) = sched_getaffinity(None) else { return num_cpus::get_physical() };
        // A CPU whose siblings are unknown counts as a core of its own.
        let core_of = |cpu| {
            let siblings =
                format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
            fs::read_to_string(siblings).map_err(|_| cpu)
        };
        let cpus = (0..CpuSet::MAX_CPU).filter(|&cpu| allowed.is_set(cpu));
        cpus.map(core_of).collect::<BTreeSet<_>>().len()
    }

    fn become_spawner(
        &self,
        name: &str,
        confinement: &Confinement,
    ) -> Result<Box<dyn ProcessTracker>> {
        rustix::thread::set_name(&CString::new(name)?)?;
        set_child_subreaper(Some(getpid()))?;
        let sandbox = confinement.sandbox;
        // Nobody reads a compiler's measurements.
        let footprint =
            if confinement.role == Role::Solver { Footprint::new() } else { Footprint::default() };
        if sandbox != Sandbox::Off {
            confine(confinement).context("cannot set up the sandbox")?;
        }
        let listener = match Listener::start(confinement) {
            Err(error) if sandbox == Sandbox::Strict => {
                return Err(error).context("cannot set up the sandbox's limit on processes");
            }
            // Without a listener, nothing is observed and so nothing is reused.
            result => result.unwrap_or(None),
        };
        Ok(Box::new(LinuxTracker {
            starter: ProcessStarter::new(&confinement.environment()),
            rules: LandlockRules::new(sandbox),
            listener,
            sampler: Sampler::default(),
            footprint,
        }))
    }

    fn set_pipe_size(&self, pipe: BorrowedFd, bytes: usize) {
        let _ = rustix::pipe::fcntl_setpipe_size(pipe, bytes);
    }

    fn activity(&self, spawner: Pid, pipes: Pipes) -> Activity {
        waiting::activity(spawner, pipes)
    }

    fn kill_orphans_of(&self, spawner: Pid) {
        // They are in the spawner's session, whose id nobody else can get before it is reaped.
        let in_session = |&pid: &Pid| tree::session(pid) == spawner.as_raw_pid() as u64;
        let _ = kill_process(spawner, Signal::KILL);
        let mut killed = BTreeSet::new();
        loop {
            let before = killed.len();
            for pid in tree::numbered_entries("/proc").filter(in_session) {
                let _ = kill_process(pid, Signal::KILL);
                killed.insert(pid.as_raw_pid());
            }
            if killed.len() == before {
                return;
            }
        }
    }
}

/// Sets up the part of the sandbox that every program inherits from the spawner.
fn confine(confinement: &Confinement) -> io::Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    if confinement.sandbox == Sandbox::Strict {
        // Root may still open other users' files, where Landlock lets it, and nothing more.
        let mut sets = rustix::thread::capabilities(None)?;
        sets.permitted &= CapabilitySet::DAC_OVERRIDE;
        sets.effective &= CapabilitySet::DAC_OVERRIDE;
        sets.inheritable = CapabilitySet::empty();
        rustix::thread::set_capabilities(None, sets)?;
    }
    if seccomp::is_available() {
        syscalls::filter(confinement).install(0)?;
    }
    Ok(())
}

struct LinuxTracker {
    starter: ProcessStarter,
    rules: LandlockRules,
    listener: Option<Listener>,
    sampler: Sampler,
    footprint: Footprint,
}

impl ProcessTracker for LinuxTracker {
    fn start(&mut self, child: &ChildSetup) -> io::Result<Pid> {
        self.sampler = Sampler::default();
        self.footprint.has_grown |= self.rules.update(&child.launch.access)?;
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

    fn take_observation(&mut self) -> Observation {
        self.listener.as_ref().map_or_else(Observation::missing, Listener::take_observation)
    }
}
