//! Runs compilers and other tools, and distinguishes errors in a source from failures of the machine.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Result, bail};

use super::context::BuildContext;
use super::error::BuildError;
use super::runnable::with_defaults;
use crate::cache::{Inputs, LookUps, without_class_folder};
use crate::exec::{Access, Finished, Launch, Observation, is_disk_full, ulimit_in_errors};
use crate::fs::{header_folder, shown};
use crate::model::{Exit, Limits, Stop};
use crate::text::{escape_lines, into_string};
use crate::units::{GIB, MIB, show_limit, show_size};

/// What tools print when the cause is the machine, and not the source.
const MACHINE_ERRORS: [&str; 4] = [
    "No space left on device",
    "Disk quota exceeded",
    "Too many open files",
    "Invalid cross-device link",
];

/// The kind of tool folder in which a compiler keeps results between builds.
pub const TOOL_CACHES: &str = "languages";

/// One call of a compiler.
#[derive(Clone)]
pub struct Compilation<'a> {
    pub words: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    /// Where it runs.
    pub folder: &'a Path,
    /// The top folder of a submission's copy, which is left out of the paths in messages.
    pub copy: Option<&'a Path>,
    pub tmp: &'a Path,
    pub out: &'a Path,
    pub access: Access,
    pub time_limit: Duration,
}

/// A call of a compiler that has ended.
pub struct Attempt {
    pub finished: Finished,
    pub observation: Observation,
    /// The message about a harmless system call that the sandbox had to refuse.
    unsupported: Option<String>,
}

impl Attempt {
    pub fn was_stopped(&self) -> bool {
        self.finished.execution.stopped.is_some()
    }

    pub fn has_succeeded(&self) -> bool {
        !self.was_stopped() && self.finished.execution.exit == Exit::SUCCESS
    }
}

/// Runs a compiler in the sandbox, and observes which files it uses. It must succeed.
pub fn compile(
    context: &mut BuildContext,
    compilation: Compilation,
) -> Result<(Finished, Observation)> {
    let attempt = attempt(context, &compilation, || Ok(()))?;
    if !attempt.has_succeeded() {
        bail!(rejection(context, &compilation, attempt)?);
    }
    Ok((attempt.finished, attempt.observation))
}

/// Like `compile`, but the compiler may fail. `undo` is called before it runs a second time.
pub fn attempt(
    context: &mut BuildContext,
    compilation: &Compilation,
    undo: impl FnOnce() -> Result<()>,
) -> Result<Attempt> {
    let Compilation { words, env, folder, tmp, access, time_limit, .. } = compilation.clone();
    let env = with_defaults(env, &context.setup.variables);
    let limits = tool_limits(time_limit);
    let mut launch = Launch {
        words,
        env,
        folder: folder.into(),
        limits,
        access,
        redirections: Vec::new(),
        may_start_warm: true,
    };
    launch.grant_folder(tmp, context.setup.host.sandbox);

    context.runners.has_compiled = true;
    let runner = &mut context.runners.compiler;
    runner.start_observing();
    let result = runner.run(&launch, None);
    let mut observation = runner.stop_observing();
    let mut finished = result?;
    // Being observed may be what made it fail, so try again without.
    if finished.execution.exit != Exit::SUCCESS && observation.may_have_failed_a_call {
        undo()?;
        finished = runner.run(&launch, None)?;
        observation.is_partial = true;
    }
    Ok(Attempt { finished, observation, unsupported: runner.take_broker_report().unsupported })
}

/// The compile error of a failed attempt. Fails if the cause is not in the source.
pub fn rejection(
    context: &BuildContext,
    compilation: &Compilation,
    attempt: Attempt,
) -> Result<BuildError> {
    let Compilation { folder, copy, tmp, out, time_limit, .. } = *compilation;
    let Attempt { finished, observation, unsupported } = attempt;
    if let Some(cause) = unsupported {
        bail!("the compiler failed: {cause}");
    }
    // `ojrun watch` must learn which files could fix the build.
    let tool_caches = context.cache.tool_folders(TOOL_CACHES);
    Inputs::record(context.cache, observation, &[out, &tool_caches], LookUps::UseExistence);

    let log = read_log(context, &finished, folder, copy)?;
    check_machine(&log, [tmp, out])?;
    let log = escape_lines(log.as_bytes(), 30);
    let message = explain_failure(&finished, &tool_limits(time_limit), &log)?;
    Ok(BuildError::Rejected { message, log })
}

/// Runs one of the user's own tools, outside the sandbox.
pub fn run_trusted(
    context: &mut BuildContext,
    words: Vec<OsString>,
    folder: &Path,
    env: Vec<(String, OsString)>,
    time_limit: Duration,
) -> Result<Finished> {
    let limits = tool_limits(time_limit);
    let launch = Launch {
        words,
        env,
        folder: folder.into(),
        limits,
        access: Access::default(),
        redirections: Vec::new(),
        may_start_warm: false,
    };
    context.runners.trusted.run(&launch, None)
}

/// Makes the files in a build's folder executable, since a language's own command may not.
pub fn make_all_executable(out: &Path) -> io::Result<()> {
    for entry in fs::read_dir(out)?.flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_file()) {
            make_executable(&entry.path())?;
        }
    }
    Ok(())
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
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

/// The compiler's messages. They name files as the user knows them, not by their copies' paths.
fn read_log(
    context: &BuildContext,
    finished: &Finished,
    folder: &Path,
    copy: Option<&Path>,
) -> Result<String> {
    let errors = finished.error_text()?;
    let log = if errors.is_empty() { finished.output_head(8 << 10)? } else { errors };
    let log = without_class_folder(&log).into_owned();
    let working_folder = &context.setup.working_folder;
    if let Some(copy) = copy {
        return Ok(context.origin_of(copy).restore_paths(&into_string(log)));
    }
    let is_copy = context.cache.contains(folder) && !folder.starts_with(working_folder);
    let base = if is_copy { folder } else { working_folder };
    Ok(into_string(log).replace(&format!("{}/", base.display()), ""))
}

/// Fails if the machine made the compiler fail, which must not count as a compile error.
fn check_machine(log: &str, written_folders: [&Path; 2]) -> Result<()> {
    if let Some(folder) = written_folders.into_iter().find(|folder| is_disk_full(folder)) {
        bail!("the disk that contains {} is full", shown(folder));
    }
    if let Some(error) = MACHINE_ERRORS.iter().find(|error| log.contains(&format!(": {error}"))) {
        bail!("the compiler failed: {error}");
    }
    if let Some(cause) = ulimit_in_errors(log.as_bytes()) {
        bail!("the compiler failed: {cause}");
    }
    Ok(())
}

/// The one-line message of a compile error.
fn explain_failure(finished: &Finished, limits: &Limits, log: &[String]) -> Result<String> {
    let Some(stop) = finished.execution.stopped else {
        let message =
            missing_testlib(log).or_else(|| missing_gcc_header(log)).or_else(|| first_error(log));
        return Ok(
            message.unwrap_or(format!("the compiler ended with {}", finished.execution.exit))
        );
    };
    let reason = match stop {
        Stop::Cpu | Stop::Idle => {
            format!("after {}; raise `--build-timeout` if it needs longer", show_limit(limits.cpu))
        }
        Stop::Memory => format!("at {} of memory", show_size(limits.memory)),
        Stop::Output => format!("after printing {}", show_size(limits.errors)),
        Stop::Processes => "for starting too many processes".into(),
        Stop::Starved | Stop::Cancelled | Stop::PeerEnded | Stop::Deadlock { .. } => {
            bail!("the machine is too busy for the compiler to finish")
        }
    };
    Ok(format!("the compiler was stopped {reason}"))
}

fn missing_testlib(log: &[String]) -> Option<String> {
    let signs = ["testlib.h: No such file", "'testlib.h' file not found"];
    if !log.iter().any(|line| signs.iter().any(|sign| line.contains(sign))) {
        return None;
    }
    let mut message = String::from(
        "it needs testlib.h, from github.com/MikeMirzayanov/testlib; \
         put that file in the same folder or in one above it",
    );
    if let Some(folder) = header_folder() {
        message += &format!(", or in {} to use it for all problems", shown(&folder));
    }
    Some(message)
}

/// A hint for Clang with its own library, which is what `g++` is on macOS.
fn missing_gcc_header(log: &[String]) -> Option<String> {
    let is_missing = |header: &&str| {
        log.iter().any(|line| line.contains(&format!("'{header}")) && line.contains("not found"))
    };
    let header = ["bits/stdc++.h", "bits/extc++.h", "ext/pb_ds"].into_iter().find(is_missing)?;
    Some(format!(
        "it needs {header}, which only GCC has; install GCC (on macOS, `brew install gcc`), \
         and set `tools` under `[languages.cpp]` in ojrun.toml to its name, such as g++-15"
    ))
}

fn first_error(log: &[String]) -> Option<String> {
    let is_error = |line: &&String| {
        let line = line.to_ascii_lowercase();
        [
            "error:",
            "error[",
            "error ",
            "undefined reference",
            "multiple definition",
            "relocation truncated",
            "cannot find -l",
        ]
        .iter()
        .any(|sign| line.contains(sign))
    };
    let has_content = |line: &&String| !line.is_empty() && !line.starts_with('#');
    log.iter().find(is_error).or(log.iter().find(has_content)).map(|line| line.trim().into())
}
