//! The spawner's descendants, as `/proc` shows them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

use crate::exec::platform::UsageSample;
use crate::units::KIB;

/// Fields of `stat`, numbered as in proc(5).
const STATE: usize = 3;
const PARENT: usize = 4;
const GROUP: usize = 5;
const SESSION: usize = 6;
const CHILDREN_USER: usize = 16;
const CHILDREN_SYSTEM: usize = 17;
const RESIDENT_PAGES: usize = 24;

pub const MOST_HIDDEN: usize = 4;
/// The spawner's children that are no part of any program, or 0. The listener reads them too.
static HIDDEN: [AtomicI32; MOST_HIDDEN] = [const { AtomicI32::new(0) }; MOST_HIDDEN];

/// Leaves a child of the spawner out of its descendants: it is not measured, killed or signalled.
pub fn hide(pid: Pid) {
    replace_hidden(0, pid.as_raw_pid());
}

pub fn unhide(pid: Pid) {
    replace_hidden(pid.as_raw_pid(), 0);
}

fn replace_hidden(old: i32, new: i32) {
    if let Some(slot) = HIDDEN.iter().find(|slot| slot.load(Ordering::SeqCst) == old) {
        slot.store(new, Ordering::SeqCst);
    }
}

fn is_hidden(pid: u64) -> bool {
    HIDDEN.iter().any(|slot| slot.load(Ordering::SeqCst) as u64 == pid)
}

/// The state that is kept between samples of one program.
#[derive(Default)]
pub struct Sampler {
    /// Each process's latest CPU time. A parent that ignores SIGCHLD leaves no other trace.
    cpu_by_process: BTreeMap<i32, Duration>,
    previous_sum: u64,
}

impl Sampler {
    pub fn sample(&mut self, reaped_cpu: Duration, memory_limit: u64) -> UsageSample {
        let processes = descendants();
        let mut live_cpu = Duration::ZERO;
        for process in &processes {
            self.cpu_by_process.insert(process.pid.as_raw_pid(), process.cpu);
            live_cpu += process.cpu + process.reaped_cpu;
        }

        let largest = processes.iter().map(|process| process.resident).max().unwrap_or(0);
        let mut sum: u64 = processes.iter().map(|process| process.resident).sum();
        if sum > memory_limit && largest <= memory_limit {
            // Pages shared after a fork were counted twice. Too slow to correct in every sample.
            let proportional_sum = || processes.iter().map(Process::proportional_memory).sum();
            sum = proportional_sum();
            // A process that exits between two reads passes its share on, which then counts twice.
            if sum > memory_limit {
                sum = sum.min(proportional_sum());
            }
        }
        // Between `vfork` and `exec` a child shows all its parent's memory, so a sum counts only
        // if two samples in a row reach it.
        let lasting_sum = std::mem::replace(&mut self.previous_sum, sum).min(sum);
        UsageSample {
            cpu: (reaped_cpu + live_cpu).max(self.cpu_by_process.values().sum()),
            memory: largest.max(lasting_sum),
            is_busy: processes.iter().any(|process| process.is_busy),
        }
    }
}

pub fn thread_count() -> usize {
    descendants().iter().map(|process| process.threads).sum()
}

/// Whether a process or thread descends from the spawner. `None` if there is no such process.
pub fn is_descendant(pid: u64) -> Option<bool> {
    let parent_of = |pid: u64| Stat::read(&format!("/proc/{pid}")).field(PARENT).parse().ok();
    if is_hidden(pid) {
        return Some(false);
    }
    // If an ancestor ends during the walk, its children get a new parent, so the walk starts again.
    for _ in 0..3 {
        let mut ancestor: Option<u64> = Some(parent_of(pid)?);
        while let Some(process) = ancestor {
            if process <= 1 || process == u64::from(std::process::id()) {
                return Some(process > 1);
            }
            ancestor = parent_of(process);
        }
    }
    Some(false)
}

/// Whether a descendant is in this process group. No other process can then be in it.
pub fn is_descendant_group(group: u64) -> bool {
    threads_from(own_children()).iter().any(|thread| Stat::read(thread).number(GROUP) == group)
}

pub fn session(pid: Pid) -> u64 {
    Stat::read(&format!("/proc/{pid}")).number(SESSION)
}

/// The children of the spawner's main thread, which starts and adopts them all.
pub fn own_children() -> Vec<Pid> {
    let mut all = children(&format!("/proc/self/task/{}", std::process::id()));
    all.retain(|child| !is_hidden(child.as_raw_pid() as u64));
    all
}

/// The `/proc` folder of each thread of these processes and of their descendants.
pub fn threads_from(mut pending: Vec<Pid>) -> Vec<String> {
    let mut threads = Vec::new();
    while let Some(pid) = pending.pop() {
        for thread in numbered_entries(format!("/proc/{pid}/task")) {
            let folder = format!("/proc/{pid}/task/{thread}");
            pending.extend(children(&folder));
            threads.push(folder);
        }
    }
    threads
}

pub fn is_busy(thread_folder: &str) -> bool {
    Stat::read(thread_folder).is_busy()
}

pub fn numbered_entries(folder: impl AsRef<Path>) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

struct Process {
    pid: Pid,
    threads: usize,
    cpu: Duration,
    /// The time of the children that it has waited for.
    reaped_cpu: Duration,
    resident: u64,
    is_busy: bool,
}

/// The spawner's descendants. Parents come first, so that none is counted both alive and as reaped.
fn descendants() -> Vec<Process> {
    let mut pending = own_children();
    let mut found = Vec::new();
    while let Some(pid) = pending.pop() {
        let mut process = Process {
            pid,
            threads: 0,
            cpu: cpu_time(pid),
            reaped_cpu: Duration::ZERO,
            resident: 0,
            is_busy: false,
        };
        // Each thread has children of its own, and an ended main thread shows no memory.
        for thread in numbered_entries(format!("/proc/{pid}/task")) {
            let folder = format!("/proc/{pid}/task/{thread}");
            process.add_thread(&Stat::read(&folder));
            pending.extend(children(&folder));
        }
        found.push(process);
    }
    found
}

impl Process {
    fn add_thread(&mut self, stat: &Stat) {
        let reaped_ms = (stat.number(CHILDREN_USER) + stat.number(CHILDREN_SYSTEM)) * 1000
            / clock_ticks_per_second();
        self.threads += 1;
        self.is_busy |= stat.is_busy();
        self.reaped_cpu = self.reaped_cpu.max(Duration::from_millis(reaped_ms));
        self.resident = self.resident.max(stat.number(RESIDENT_PAGES) * page_size() as u64);
    }

    /// Resident memory, with each shared page split among those that share it.
    fn proportional_memory(&self) -> u64 {
        let rollup =
            fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)).unwrap_or_default();
        let pss = rollup.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"));
        if let Some(kib) = pss.and_then(|kib| kib.trim().parse::<u64>().ok()) {
            return kib * KIB;
        }
        // The file is hidden or the process has exited, so its resident memory is read again.
        let pid = self.pid;
        let pages = numbered_entries(format!("/proc/{pid}/task"))
            .map(|thread| Stat::read(&format!("/proc/{pid}/task/{thread}")).number(RESIDENT_PAGES));
        pages.max().unwrap_or(0) * page_size() as u64
    }
}

/// A `stat` file from its third field on. The name before that may contain anything.
struct Stat(String);

impl Stat {
    fn read(folder: &str) -> Self {
        let line = fs::read(format!("{folder}/stat")).unwrap_or_default();
        let after_name = line.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        Self(String::from_utf8_lossy(after_name).into())
    }

    fn field(&self, number: usize) -> &str {
        self.0.split_ascii_whitespace().nth(number - STATE).unwrap_or_default()
    }

    fn is_busy(&self) -> bool {
        matches!(self.field(STATE), "R" | "D")
    }

    fn number(&self, field: usize) -> u64 {
        self.field(field).parse().unwrap_or(0)
    }
}

pub fn children(thread_folder: &str) -> Vec<Pid> {
    let list = fs::read_to_string(format!("{thread_folder}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

/// The CPU time of all a process's threads, far more precise than the ticks in `stat`.
fn cpu_time(pid: Pid) -> Duration {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both calls only write through pointers to live locals. No safe wrapper reads
    // another process's clock.
    unsafe {
        if libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
    }
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(test)]
mod tests {
    use rustix::process::{WaitId, WaitIdOptions, waitid};

    use super::*;

    #[test]
    fn a_process_that_has_exited_since_it_was_listed_has_no_memory() {
        let mut child = std::process::Command::new("true").spawn().unwrap();
        let pid = Pid::from_child(&child);
        waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
        let zero = Duration::ZERO;
        let listed = Process {
            pid,
            threads: 1,
            cpu: zero,
            reaped_cpu: zero,
            resident: 1 << 30,
            is_busy: false,
        };
        assert_eq!(listed.proportional_memory(), 0);
        child.wait().unwrap();
    }
}
