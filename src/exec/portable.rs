//! The platform for any Unix: a process group for each program, measured with `ps`, and no sandbox.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use rustix::process::Pid;

use super::launch::Confinement;
use super::platform::{ChildSetup, Platform, ProcessTracker, UsageSample};
use crate::units::KIB;

pub struct Portable;

impl Platform for Portable {
    fn missing_features(&self) -> Vec<&'static str> {
        vec!["Landlock and seccomp, which only Linux has"]
    }

    fn anonymous_file(&self) -> io::Result<File> {
        tempfile::tempfile()
    }

    fn own_executable(&self) -> io::Result<PathBuf> {
        std::env::current_exe()
    }

    fn become_spawner(
        &self,
        _: &str,
        confinement: &Confinement,
    ) -> Result<Box<dyn ProcessTracker>> {
        Ok(Box::new(PortableTracker { environment: confinement.environment() }))
    }
}

struct PortableTracker {
    environment: BTreeMap<OsString, OsString>,
}

impl ProcessTracker for PortableTracker {
    fn start(&mut self, child: &ChildSetup) -> io::Result<Pid> {
        let [input, output, errors] = child.streams;
        let mut command = Command::new(&child.launch.words[0]);
        command
            .args(&child.launch.words[1..])
            .env_clear()
            .envs(&self.environment)
            .envs(child.launch.env.iter().cloned())
            .current_dir(&child.launch.folder)
            .stdin(input.try_clone()?)
            .stdout(output.try_clone()?)
            .stderr(errors.try_clone()?)
            .process_group(0);
        let rlimits = *child.rlimits;
        // SAFETY: the closure only makes system calls, and the spawner has no other thread.
        unsafe { command.pre_exec(move || rlimits.apply()) };
        Ok(Pid::from_child(&command.spawn()?))
    }

    fn sample_period(&self) -> Duration {
        Duration::from_millis(200)
    }

    fn sample(&mut self, leader: Pid, _: Duration, _: u64) -> UsageSample {
        let columns = ["-A", "-o", "pgid=", "-o", "rss=", "-o", "time=", "-o", "state="];
        let table = Command::new("ps").args(columns).output().map(|ps| ps.stdout);
        sum_group(&String::from_utf8_lossy(&table.unwrap_or_default()), leader)
    }
}

fn sum_group(table: &str, group: Pid) -> UsageSample {
    let mut sample = UsageSample::default();
    for line in table.lines() {
        if let [pgid, rss, time, state] = line.split_whitespace().collect::<Vec<_>>()[..]
            && pgid.parse() == Ok(group.as_raw_pid())
        {
            let seconds =
                time.split(':').fold(0.0, |sum, part| sum * 60.0 + part.parse().unwrap_or(0.0));
            sample.cpu += Duration::from_secs_f64(seconds);
            sample.memory += rss.parse().unwrap_or(0) * KIB;
            sample.is_busy |= state.starts_with(['R', 'D', 'U']);
        }
    }
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_time_formats_are_read() {
        let table = "  7 100 00:01:02 S\n  8 900 00:00:09 R\n  7  28  0:00.50 R+\n";
        let sample = sum_group(table, Pid::from_raw(7).unwrap());
        assert_eq!((sample.cpu.as_millis(), sample.memory), (62_500, 128 * KIB));
        assert!(sample.is_busy);
    }
}
