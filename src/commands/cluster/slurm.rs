//! Slurm's commands, and what they print. None of them needs accounting.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::text::{escape, last_line};

/// The states that a task never leaves, unless it is requeued. Any other counts as alive.
const FINAL_STATES: [&str; 10] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "REVOKED",
    "TIMEOUT",
];
/// The options by which ojrun finds and follows its tasks.
const OWN_OPTIONS: [&str; 10] =
    ["--array", "-a", "--job-name", "-J", "--wait", "-W", "--wrap", "--quiet", "-Q", "--test-only"];

/// The jobs of one name, which no others have.
pub struct Slurm {
    pub name: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ArrayId {
    pub number: u64,
    /// Where it went to one of several.
    pub cluster: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Task {
    pub array: u64,
    /// `None` for a line that stands for several.
    pub index: Option<usize>,
    pub state: String,
}

impl Task {
    pub fn is_alive(&self) -> bool {
        !FINAL_STATES.contains(&self.state.as_str())
    }
}

pub fn check_options(options: &[String]) -> Result<()> {
    let is_own = |option: &&String| {
        OWN_OPTIONS.iter().any(|own| {
            option
                .strip_prefix(own)
                .is_some_and(|rest| own.len() == 2 || rest.is_empty() || rest.starts_with('='))
        })
    };
    options.iter().find(is_own).map_or(Ok(()), |option| {
        bail!("--sbatch cannot take `{}`, since ojrun follows its tasks by that", escape(option))
    })
}

impl Slurm {
    /// How many tasks one array may have.
    pub fn largest_array() -> Result<usize> {
        let largest = largest_array(&run("scontrol", ["show", "config"].map(OsString::from))?);
        ensure!(
            largest > 0,
            "this cluster has job arrays switched off; `--shard` works with any scheduler"
        );
        Ok(largest)
    }

    /// What follows `sbatch`. Each task finds its shard among the script's arguments.
    pub fn submission(&self, options: &[String], script: &Path, shards: &[usize]) -> Vec<OsString> {
        // The script writes its own log, as a path in `--output` is a pattern. The user may still ask for one.
        let own = [
            "--parsable".into(),
            format!("--job-name={}", self.name),
            format!("--array=0-{}", shards.len() - 1),
        ];
        let options = ["--output=/dev/null".into()]
            .into_iter()
            .chain(options.iter().cloned())
            .chain(own)
            .map(OsString::from);
        options
            .chain([script.into()])
            .chain(shards.iter().map(|it| it.to_string().into()))
            .collect()
    }

    pub fn submit(&self, options: &[String], script: &Path, shards: &[usize]) -> Result<ArrayId> {
        let printed = run("sbatch", self.submission(options, script, shards))?;
        let mut parts = printed.lines().last().unwrap_or_default().trim().split(';');
        let number = parts.next().and_then(|it| it.parse().ok());
        Ok(ArrayId {
            number: number
                .with_context(|| format!("sbatch printed no job id: {}", escape(&printed)))?,
            cluster: parts.next().map(Into::into),
        })
    }

    /// A task that was cancelled while it waited, or has ended some minutes ago, is not listed.
    pub fn tasks(&self, cluster: Option<&str>) -> Result<Vec<Task>> {
        let format = ["--noheader", "--array", "--all", "--states=all", "--format=%F %K %T"]
            .map(OsString::from);
        Ok(run("squeue", self.filter(cluster).chain(format))?.lines().filter_map(task).collect())
    }

    pub fn cancel(&self, cluster: Option<&str>) -> Result<()> {
        run("scancel", self.filter(cluster)).map(drop)
    }

    /// By name and not by id, since Slurm gives an old id to another job in time.
    fn filter(&self, cluster: Option<&str>) -> impl Iterator<Item = OsString> {
        let own = [
            format!("--name={}", self.name),
            format!("--user={}", rustix::process::getuid().as_raw()),
        ];
        own.into_iter().chain(cluster.map(|it| format!("--clusters={it}"))).map(OsString::from)
    }
}

fn run(program: &str, arguments: impl IntoIterator<Item = OsString>) -> Result<String> {
    let mut command = Command::new(program);
    // These would hide jobs without a word, or make sbatch wait.
    let is_harmful = |name: &OsString| {
        ["SQUEUE_", "SCANCEL_", "SBATCH_WAIT"]
            .iter()
            .any(|it| name.as_encoded_bytes().starts_with(it.as_bytes()))
    };
    std::env::vars_os()
        .map(|it| it.0)
        .filter(is_harmful)
        .for_each(|name| _ = command.env_remove(name));
    // In a group of its own, Ctrl-C cannot end it between submitting a job and saying so.
    let output = command.args(arguments).stdin(Stdio::null()).process_group(0).output();
    let output = output.with_context(|| format!("cannot run {program}, which comes with Slurm"))?;
    let complaint = || {
        String::from_utf8_lossy(&output.stderr)
            .lines()
            .filter_map(|it| last_line(it.as_bytes()))
            .collect::<Vec<_>>()
            .join("; ")
    };
    ensure!(output.status.success(), "{program} failed: {}", complaint());
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn largest_array(configuration: &str) -> usize {
    let value = |key: &str| {
        let rest = configuration.split_once(key)?.1.trim_start_matches([' ', '=']);
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    // The manual's default, where a site hides its settings.
    let size = value("\nMaxArraySize").unwrap_or(1001);
    [value("max_array_tasks"), value("\nMaxJobCount")].into_iter().flatten().fold(size, usize::min)
}

fn task(line: &str) -> Option<Task> {
    let [array, index, state] = Vec::from_iter(line.split_whitespace())[..] else { return None };
    Some(Task { array: array.parse().ok()?, index: index.parse().ok(), state: escape(state) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_on_an_array_holds() {
        let usual = "\nMaxArraySize            = 1001\nMaxJobCount             = 10000\n";
        assert_eq!(largest_array(usual), 1001);
        assert_eq!(
            largest_array(&format!("{usual}SchedulerParameters = defer,max_array_tasks=50,x=1\n")),
            50
        );
    }

    #[test]
    fn a_state_that_is_not_known_to_be_final_is_alive() {
        let lines = [
            "7 0 COMPLETING",
            "7 1 REQUEUE_HOLD",
            "7 2 SOMETHING_NEW",
            "7 N/A CANCELLED",
            "7 3 TIMEOUT",
            "CLUSTER: east",
        ];
        assert_eq!(
            Vec::from_iter(lines.into_iter().filter_map(task).map(|it| it.is_alive())),
            [true, true, true, false, false]
        );
    }
}
