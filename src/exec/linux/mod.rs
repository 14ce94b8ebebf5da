//! Linux: exact tracking of descendants, and a sandbox of Landlock and seccomp.
//!
//! It needs neither root, cgroups nor namespaces, so it works alike in containers.

mod broker;
mod caller;
mod errno;
mod footprint;
mod fork_limiter;
mod kernel;
mod landlock_rules;
mod listener;
mod mapped;
mod mmap_check;
mod notifications;
mod observer;
mod perf;
mod seccomp;
mod signals;
mod start;
mod syscalls;
mod tmp_folder;
mod tracker;
mod tree;
mod waiting;
mod warm;

use std::collections::BTreeSet;
use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::process::{Pid, Signal, getpid, kill_process, set_child_subreaper};
use rustix::thread::{CpuSet, sched_getaffinity};

use super::launch::Confinement;
use super::platform::{Activity, HardwareCounter, Pipes, Platform, ProcessTracker};
use tracker::LinuxTracker;

pub struct Linux;

impl Linux {
    /// Whether `/proc` lists a process's children. Some container runtimes leave that out.
    pub fn is_usable() -> bool {
        Path::new("/proc/thread-self/children").exists()
    }
}

impl Platform for Linux {
    fn missing_features(&self) -> Vec<&'static str> {
        kernel::missing_features()
    }

    fn lacks_broker(&self) -> bool {
        !kernel::can_listen()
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
        Ok(Box::new(LinuxTracker::new(confinement)?))
    }

    fn instruction_counter(&self, spawner: Pid) -> io::Result<Box<dyn HardwareCounter>> {
        Ok(Box::new(perf::instructions(spawner)?))
    }

    fn drop_cached_pages(&self, file: &File) -> io::Result<()> {
        // Pages that are not yet on disk would stay.
        file.sync_data()?;
        Ok(rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed)?)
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
