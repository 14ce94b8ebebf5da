//! Finds a language's toolchain, and asks it for its real path, its version and its standards.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::compile::run_trusted;
use super::context::BuildContext;
use super::error::BuildError;
use super::toolchain::{Toolchain, find_program, in_newest_version, is_shim};
use crate::cache::{self, Fingerprint, Inputs, LookUps};
use crate::exec::{Finished, inherited_environment};
use crate::fs::shown;
use crate::language::template::Values;
use crate::model::{Exit, Language, Sandbox};
use crate::text::{escape_lines, into_string};

/// What a language's `locate`, `version` and `probe` commands found.
#[derive(Serialize, Deserialize)]
struct ToolInfo {
    located: Option<OsString>,
    version: String,
    standard: Option<String>,
}

/// A language's toolchain. Each is searched for once, however many threads want it.
pub fn find_toolchain(
    context: &mut BuildContext,
    language: &Language,
) -> Result<Toolchain, BuildError> {
    let Language { id, tools, runtime, locate, version, standards, probe, folder, .. } = language;
    let key = format!("{:?}", (id, tools, runtime, locate, version, standards, probe, folder));
    let toolchain = context.setup.toolchains.lock().entry(key).or_default().clone();
    toolchain.get_or_init(|| Ok(search(context, language)?)).clone()
}

/// Takes the first of the language's tools that is installed and works.
fn search(context: &mut BuildContext, language: &Language) -> Result<Toolchain> {
    let base = language.folder.as_deref().unwrap_or(&context.setup.working_folder);
    let mut first_error = None;
    let on_path = language.tools.iter().filter_map(|name| find_program(name, base));
    let mut candidates = VecDeque::from_iter(on_path);
    while let Some(found) = candidates.pop_front() {
        let ToolInfo { located, version, standard } = match cached_info(context, language, &found) {
            Err(error) if error.is::<BuildError>() => {
                // The selected version works but lacks the tool, as Python 3 lacks `python2`.
                if error.to_string().ends_with("command not found") {
                    candidates.extend(in_newest_version(&found));
                }
                first_error.get_or_insert(error);
                continue;
            }
            other => other?,
        };
        let located = located.map(PathBuf::from);
        let tool = match &located {
            // A shim does work of its own on every call, which would count as the solver's time.
            Some(real) if is_shim(&found) => real.clone(),
            _ => found,
        };
        let mut runtime = None;
        if let Some(name) = &language.runtime {
            let sibling = tool
                .canonicalize()
                .ok()
                .and_then(|real| find_program(real.with_file_name(name), base));
            let found = sibling.or_else(|| find_program(name, base));
            runtime = Some(found.ok_or_else(|| not_installed(name, language))?);
        }
        return Ok(Toolchain { tool, runtime, located, version, standard });
    }
    Err(first_error.unwrap_or_else(|| not_installed(&language.tools.join(" or "), language).into()))
}

fn cached_info(context: &mut BuildContext, language: &Language, tool: &Path) -> Result<ToolInfo> {
    // Tools run outside the sandbox, so they get variables that `strict` hides. And a version
    // manager may choose by the working folder's path, as `rustup override` does.
    let variables = inherited_environment(Sandbox::Off);
    let folder = &context.setup.working_folder;
    let Language { locate, version, standards, probe, .. } = language;
    let key = Fingerprint::of((tool, locate, version, standards, probe, variables, folder));
    if let Some(info) = cache::recall(context.cache, key) {
        return Ok(info);
    }
    context.runners.trusted.start_observing();
    let info = query_info(context, language, tool);
    let observation = context.runners.trusted.stop_observing();
    if observation.may_have_failed_a_call {
        return query_info(context, language, tool);
    }
    let info = info?;
    let inputs = Inputs::record(context.cache, observation, &[], LookUps::UseContents);
    cache::remember(context.cache, key, &info, inputs);
    Ok(info)
}

fn query_info(context: &mut BuildContext, language: &Language, tool: &Path) -> Result<ToolInfo> {
    let printed = query(context, tool, &language.locate)?;
    let mut path = PathBuf::from(OsStr::from_bytes(printed.trim_ascii()));
    if path.is_dir() {
        path = path.join("bin").join(tool.file_name().unwrap_or_default());
    }
    let located = (path.is_absolute() && path.is_file()).then_some(path.into());
    let version = into_string(query(context, tool, &language.version)?);
    Ok(ToolInfo { located, version, standard: newest_standard(context, language, tool)? })
}

/// The first of the language's standards that the tool accepts. If it accepts none, that is the
/// first of all, so that the build shows the tool's error.
fn newest_standard(
    context: &mut BuildContext,
    language: &Language,
    tool: &Path,
) -> Result<Option<String>> {
    if !language.probe.is_empty() {
        for standard in &language.standards {
            let mut values = Values::default();
            values.set("tool", tool);
            values.set("flags", standard);
            if run(context, values.command(&language.probe))?.execution.exit == Exit::SUCCESS {
                return Ok(Some(standard.clone()));
            }
        }
    }
    Ok(language.standards.first().cloned())
}

fn run(context: &mut BuildContext, words: Vec<OsString>) -> Result<Finished> {
    let folder = &context.setup.working_folder;
    run_trusted(context, words, folder, Vec::new(), Duration::from_secs(60))
}

/// What a command prints. It is empty if there is no command, or if the command fails.
fn query(context: &mut BuildContext, tool: &Path, command: &[String]) -> Result<Vec<u8>> {
    if command.is_empty() {
        return Ok(Vec::new());
    }
    let mut values = Values::default();
    values.set("tool", tool);
    let finished = run(context, values.command(command))?;
    let output = finished.output_head(4096)?;
    let errors = finished.error_text()?;
    if finished.execution.exit == Exit::SUCCESS {
        return Ok(if output.is_empty() { errors } else { output });
    }
    // A shim exists for every version that was ever installed, whether it is selected or not.
    if is_shim(tool) {
        let reason = escape_lines(&errors, 1).into_iter().next().unwrap_or_default();
        let mut message = format!("{} does not work: {reason}", shown(tool));
        if reason.contains("toolchain '") {
            message += "; install it, or set RUSTUP_TOOLCHAIN=stable";
        }
        bail!(BuildError::Missing(message));
    }
    Ok(Vec::new())
}

fn not_installed(program: &str, language: &Language) -> BuildError {
    BuildError::Missing(format!("install {program}, which the language `{}` needs", language.id))
}
