//! Runs compilers and other tools, and tells a source's faults from the machine's.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};

use super::runnable::with_defaults;
use super::{BuildError, BuildRunners, Builder};
use crate::cache::{Inputs, LookUps};
use crate::exec::{Access, Finished, Launch, Observation, is_disk_full, ulimit_in_errors};
use crate::fs::{header_folder, shown};
use crate::model::{Exit, Limits, Stop};
use crate::text::escape_lines;
use crate::units::{GIB, MIB, show_limit, show_size};

/// What tools print when the machine, and not the source, has let them down.
const MACHINE_FAULTS: [&str; 3] =
    ["No space left on device", "Disk quota exceeded", "Too many open files"];

pub struct Compilation<'a> {
    pub words: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    pub folder: &'a Path,
    /// For its temporary files.
    pub private: &'a Path,
    pub out: &'a Path,
    pub access: Access,
    /// How many times the usual time it may take.
    pub patience: u32,
}

impl Builder {
    /// Runs a compiler, and returns with it the files that it used.
    pub(super) fn compile(
        &self,
        runners: &mut BuildRunners,
        job: Compilation,
    ) -> Result<(Finished, Observation)> {
        let limits = tool_limits(self.time_limit * job.patience);
        let mut launch = Launch {
            words: job.words,
            env: with_defaults(job.env, &self.variables),
            folder: job.folder.into(),
            limits,
            access: job.access,
        };
        launch.grant_folder(job.private, self.host.sandbox);
        runners.has_compiled = true;
        runners.compiler.start_observing();
        let result = runners.compiler.run(&launch, None);
        let mut observation = runners.compiler.stop_observing();
        let mut finished = result?;
        if finished.execution.exit != Exit::SUCCESS && observation.may_have_failed_a_call {
            finished = runners.compiler.run(&launch, None)?;
            observation.is_partial = true;
        }
        let run = finished.execution;
        if run.stopped.is_none() && run.exit == Exit::SUCCESS {
            return Ok((finished, observation));
        }
        // `ojrun watch` must learn which files could mend the build.
        Inputs::record(&self.cache, observation, &[job.out], LookUps::UseExistence);

        let errors = finished.error_text()?;
        let log = if errors.is_empty() { finished.output_head(8 << 10)? } else { errors };
        // Complaints should name the files as their owner knows them, and not as copies.
        let is_a_copy = self.cache.holds(job.folder) && !job.folder.starts_with(&self.here);
        let base = if is_a_copy { job.folder } else { &self.here };
        let log = String::from_utf8_lossy(&log).replace(&format!("{}/", base.display()), "");
        if let Some(folder) = [job.private, job.out].into_iter().find(|folder| is_disk_full(folder))
        {
            bail!("the disk that holds {} is full", shown(folder));
        }
        if let Some(fault) = MACHINE_FAULTS
            .iter()
            .find(|fault| log.lines().any(|line| line.contains(&format!(": {fault}"))))
        {
            bail!("the compiler failed: {fault}");
        }
        if let Some(cause) = ulimit_in_errors(log.as_bytes()) {
            bail!("the compiler failed: {cause}");
        }
        let log = escape_lines(log.as_bytes(), 30);
        let message = match run.stopped {
            Some(Stop::Cpu | Stop::Idle) => format!(
                "the compiler was stopped after {}; `--build-timeout` allows more",
                show_limit(limits.cpu)
            ),
            Some(Stop::Memory) => {
                format!("the compiler was stopped at {} of memory", show_size(limits.memory))
            }
            Some(Stop::Output) => {
                format!("the compiler was stopped after printing {}", show_size(limits.errors))
            }
            Some(Stop::Processes) => {
                "the compiler was stopped for starting too many processes".into()
            }
            Some(Stop::Starved | Stop::Cancelled | Stop::Dismissed | Stop::Deadlock { .. }) => {
                bail!("the machine is too busy for the compiler to finish")
            }
            None => missing_testlib(&log)
                .or_else(|| first_error(&log))
                .unwrap_or_else(|| format!("the compiler ended with {}", run.exit)),
        };
        Err(BuildError::Rejected { message, log }.into())
    }

    /// Runs one of the user's own tools, outside the sandbox.
    pub(super) fn run_trusted(
        &self,
        runners: &mut BuildRunners,
        words: Vec<OsString>,
        folder: &Path,
        env: Vec<(String, OsString)>,
        time: Duration,
    ) -> Result<Finished> {
        let launch = Launch {
            words,
            env,
            folder: folder.into(),
            limits: tool_limits(time),
            access: Access::default(),
        };
        runners.trusted.run(&launch, None)
    }
}

fn tool_limits(time: Duration) -> Limits {
    let printed = 64 * MIB;
    Limits {
        cpu: time,
        wall: time,
        memory: 8 * GIB,
        stack: 64 * MIB,
        output: printed,
        errors: printed,
        file: 2 * GIB,
    }
}

fn missing_testlib(log: &[String]) -> Option<String> {
    let signs = ["testlib.h: No such file", "'testlib.h' file not found"];
    let folder = header_folder().map(|it| format!(", or for all problems in {}", shown(&it)));
    log.iter().any(|line| signs.iter().any(|sign| line.contains(sign))).then(|| {
        format!(
            "it needs testlib.h, from github.com/MikeMirzayanov/testlib; put that beside it or in a folder above{}",
            folder.unwrap_or_default()
        )
    })
}

fn first_error(log: &[String]) -> Option<String> {
    let tells_cause = |line: &&String| {
        let line = line.to_ascii_lowercase();
        ["error:", "error[", "error ", "undefined reference"].iter().any(|sign| line.contains(sign))
    };
    let has_content = |line: &&String| !line.is_empty() && !line.starts_with('#');
    log.iter().find(tells_cause).or(log.iter().find(has_content)).map(|line| line.trim().into())
}
