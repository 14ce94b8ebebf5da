//! Slurm's commands, and what they print. None of them needs accounting.

use std::ffi::{OsStr, OsString};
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

/// Slurm's jobs with one name, which is unique to a cluster job.
pub struct Slurm {
    pub name: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ArrayId {
    pub number: u64,
    /// The name of the cluster, if the site has several.
    pub cluster: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Task {
    pub array: u64,
    /// Its index in the array, unless the line is about several tasks.
    pub index: Option<usize>,
    pub state: String,
}

impl Task {
    pub fn is_alive(&self) -> bool {
        !FINAL_STATES.contains(&self.state.as_str())
    }
}

/// Fails if the user's options for sbatch include one that ojrun needs for itself.
pub fn check_options(options: &[String]) -> Result<()> {
    for option in options {
        for own in OWN_OPTIONS {
            let Some(rest) = option.strip_prefix(own) else { continue };
            if own.len() == 2 || rest.is_empty() || rest.starts_with('=') {
                bail!(
                    "--sbatch cannot take `{}`, since ojrun needs that option to follow its tasks",
                    escape(option)
                );
            }
        }
    }
    Ok(())
}

impl Slurm {
    /// How many tasks one array may have.
    pub fn largest_array() -> Result<usize> {
        let largest = largest_array(&run("scontrol", ["show", "config"])?);
        ensure!(
            largest > 0,
            "this cluster has job arrays switched off; `--shard` works with any scheduler"
        );
        Ok(largest)
    }

    /// The arguments for `sbatch`. Each task finds its shard among the script's arguments.
    pub fn submission(&self, options: &[String], script: &Path, shards: &[usize]) -> Vec<OsString> {
        // The script writes its own log, as a path in `--output` is a pattern. The user may still ask for one.
        let mut words = vec![OsString::from("--output=/dev/null")];
        words.extend(options.iter().map(Into::into));
        words.push("--parsable".into());
        words.push(format!("--job-name={}", self.name).into());
        words.push(format!("--array=0-{}", shards.len() - 1).into());
        words.push(script.into());
        words.extend(shards.iter().map(|shard| shard.to_string().into()));
        words
    }

    pub fn submit(&self, options: &[String], script: &Path, shards: &[usize]) -> Result<ArrayId> {
        let printed = run("sbatch", self.submission(options, script, shards))?;
        let mut parts = printed.lines().last().unwrap_or_default().trim().split(';');
        let Some(Ok(number)) = parts.next().map(str::parse) else {
            bail!("sbatch printed no job id: {}", escape(&printed));
        };
        Ok(ArrayId { number, cluster: parts.next().map(Into::into) })
    }

    /// The job's tasks. One that was cancelled while it waited, or ended some minutes ago, is missing.
    pub fn tasks(&self, cluster: Option<&str>) -> Result<Vec<Task>> {
        let mut words = self.filter(cluster);
        words.extend(
            ["--noheader", "--array", "--all", "--states=all", "--format=%F %K %T"].map(Into::into),
        );
        Ok(run("squeue", words)?.lines().filter_map(task).collect())
    }

    pub fn cancel(&self, cluster: Option<&str>) -> Result<()> {
        run("scancel", self.filter(cluster))?;
        Ok(())
    }

    /// The options that select the job's tasks. They use the name, since Slurm reuses old ids.
    fn filter(&self, cluster: Option<&str>) -> Vec<String> {
        let user = rustix::process::getuid().as_raw();
        let mut words = vec![format!("--name={}", self.name), format!("--user={user}")];
        if let Some(cluster) = cluster {
            words.push(format!("--clusters={cluster}"));
        }
        words
    }
}

fn run(program: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String> {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        // These variables would silently hide jobs, or make sbatch wait.
        let starts_with = |prefix: &str| name.as_encoded_bytes().starts_with(prefix.as_bytes());
        if ["SQUEUE_", "SCANCEL_", "SBATCH_WAIT"].into_iter().any(starts_with) {
            command.env_remove(name);
        }
    }
    // In its own process group, Ctrl-C cannot end it between submitting a job and printing the id.
    let output = command.args(arguments).stdin(Stdio::null()).process_group(0).output();
    let output = output.with_context(|| format!("cannot run {program}, which comes with Slurm"))?;
    if !output.status.success() {
        let lines = output.stderr.split(|&byte| byte == b'\n').filter_map(last_line);
        bail!("{program} failed: {}", Vec::from_iter(lines).join("; "));
    }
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
    fn the_tightest_limit_on_an_array_applies() {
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
            Vec::from_iter(lines.into_iter().filter_map(task).map(|task| task.is_alive())),
            [true, true, true, false, false]
        );
    }
}
