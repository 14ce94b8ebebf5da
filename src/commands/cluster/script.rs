//! The script that each task runs.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::fs::shell_word;

pub struct BatchScript<'a> {
    pub ojrun: &'a Path,
    /// `run` or `eval`.
    pub command: &'a str,
    /// What follows the command.
    pub arguments: &'a [OsString],
    pub shards: usize,
    /// Whether the arguments include `--jobs`.
    pub has_jobs: bool,
    pub resumes: bool,
    pub working_folder: &'a Path,
    pub cache_home: &'a Path,
    pub job_folder: &'a Path,
}

/// The words quoted for a shell. They are on one line, so that no name can start a line of its own, such as an `#SBATCH`.
pub fn words(words: impl IntoIterator<Item: AsRef<OsStr>>) -> String {
    Vec::from_iter(words.into_iter().map(|word| shell_word(word.as_ref().as_encoded_bytes())))
        .join(" ")
}

impl BatchScript<'_> {
    pub fn text(&self) -> String {
        let [ojrun, working_folder, cache_home, job_folder] =
            [self.ojrun, self.working_folder, self.cache_home, self.job_folder]
                .map(|path| words([path]));
        let arguments = words(self.arguments);
        let command = self.command;
        let count = self.shards;
        let jobs = if self.has_jobs { "" } else { r#" --jobs "${SLURM_CPUS_PER_TASK:-1}""# };
        let resume = if self.resumes { " --resume" } else { "" };
        format!(
            r#"#!/usr/bin/env bash
# One task of an ojrun job. Its arguments are the shards of its array.
set -e
shards=("$@")
shard=${{shards[SLURM_ARRAY_TASK_ID]}}
job={job_folder}
exec >>"$job/$shard.log" 2>&1
cd {working_folder}
export XDG_CACHE_HOME={cache_home}
unset GITHUB_ACTIONS
# With --task-of, a task that is started again continues where it stopped.
exec {ojrun} {command} --shard "$shard/{count}" --task-of "${{job##*/}}"{resume}{jobs} --csv /dev/null --json "$job/$shard.json" {arguments}
"#
        )
    }
}
