//! Builds a C or C++ solver with its project's Makefile or `CMakeLists.txt`.
//!
//! The build runs in the sandbox, on a fresh copy of the project. Its compilers are scripts, which
//! add the user's flags, and stop it once it has linked the solver's source into an executable.
//! `docs/reference/projects.md` states when a source is compiled directly instead.

mod cmake;
mod compilers;
mod files;
mod make;
mod work;

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};

use super::bundle::build_directly;
use super::context::{BuildContext, BuildSetup};
use super::error::BuildError;
use super::find_toolchain::find_toolchain;
use super::runnable::{Runnable, Start};
use super::sandbox_policy::libraries;
use super::submission::{check_entry, outside_libraries};
use super::toolchain::find_program;
use crate::cache::{self, Fingerprint, Inputs, LookUps};
use crate::exec::processor_features;
use crate::fs::shown;
use crate::language::template::Values;
use crate::model::{BuildTool, BuildUsage, Diagnostic, ProjectBuild, Source};
use crate::text::escape;
use compilers::Compilers;
use files::ProjectFiles;
use work::{Outcome, UNOPTIMISED, Work};

/// What compilers say when they lack a header or a source that a project's build would give them.
const MISSING_PARTS: [&str; 4] =
    ["No such file", "file not found", "undefined reference", "Undefined symbols"];

/// Builds a source with its project's build, or directly. If one way fails, the other may be tried.
pub fn build(
    context: &mut BuildContext,
    source: &Source,
    project: &ProjectBuild,
) -> Result<Runnable> {
    let source = &Source { project: None, ..source.clone() };
    let mut direct_error = None;
    if project.usage == BuildUsage::Fallback && !has_failed_directly(context, source, project) {
        match build_directly(context, source) {
            Err(error) if is_rejection(&error) => direct_error = Some(error),
            other => return other,
        }
    }
    let project_error = match build_with_project(context, source, project) {
        Ok(Some(runnable)) => {
            if direct_error.is_some() {
                let state = state_of_files(context, source, project).ok();
                context.cache.facts.put(failure_key(context, source), &state);
            }
            return Ok(runnable);
        }
        Ok(None) => None,
        Err(error) if project.usage == BuildUsage::Required => return Err(error),
        Err(error) => Some(error.downcast::<BuildError>()?),
    };
    let direct = direct_error.map_or_else(|| build_directly(context, source), Err);
    let Some(project_error) = project_error else { return direct };
    let file = shown(&project.file);
    match direct {
        Ok(runnable) => {
            let diagnostic = failure_of_project(source, &file, &project_error);
            Ok(Runnable { diagnostic: Some(diagnostic), ..runnable })
        }
        Err(error) => bail!(error_of_both(project_error, error.into(), &file)),
    }
}

/// What it means that the build `file` failed, for a source that can be compiled directly. A student's
/// build file is no part of the teacher's rules, but an author's decides what the program is.
fn failure_of_project(source: &Source, file: &str, error: &BuildError) -> Diagnostic {
    let entry = shown(&source.entry);
    if source.submission().is_some() {
        return Diagnostic::warning(format!(
            "{entry} was compiled directly, without the flags in {file}, because that build \
             failed: {error}"
        ));
    }
    Diagnostic::skipped(format!(
        "the program that {file} makes of {entry}, because that build failed: {error}; \
         {entry} was compiled directly instead; to accept that, `exclude` {file}"
    ))
}

/// The error to show when a source can be built neither with the build `file` nor directly.
fn error_of_both(project: BuildError, direct: BuildError, file: &str) -> BuildError {
    use BuildError::{Missing, Rejected};
    match (project, direct) {
        (Missing(tool), Rejected { message, .. }) => {
            Missing(format!("{tool}; without it: {message}"))
        }
        (Rejected { message, log }, Rejected { message: direct, log: direct_log }) => {
            let needs_project =
                direct_log.iter().any(|line| MISSING_PARTS.iter().any(|sign| line.contains(sign)));
            let is_out_of_date = message.contains("No rule to make target");
            if needs_project && !is_out_of_date {
                return Rejected { message, log };
            }
            let note = (message != direct).then(|| format!("with {file}: {message}"));
            Rejected { message: direct, log: direct_log.into_iter().chain(note).collect() }
        }
        (project, Rejected { .. }) => project,
        (_, direct) => direct,
    }
}

fn is_rejection(error: &Error) -> bool {
    matches!(error.downcast_ref(), Some(BuildError::Rejected { .. }))
}

/// Whether compiling the source directly has failed before, with the sources as they are now.
/// Failures are not cached otherwise, so an unchanged project would start a compiler in every run.
fn has_failed_directly(context: &BuildContext, source: &Source, project: &ProjectBuild) -> bool {
    let stored = context.cache.facts.get::<Option<Fingerprint>>(failure_key(context, source));
    stored.flatten().is_some_and(|then| state_of_files(context, source, project).ok() == Some(then))
}

fn failure_key(context: &BuildContext, source: &Source) -> Fingerprint {
    context.method(("failed directly", source))
}

fn state_of_files(
    context: &BuildContext,
    source: &Source,
    project: &ProjectBuild,
) -> Result<Fingerprint> {
    let mut contents = Vec::new();
    for file in ProjectFiles::list(context, source, project)?.code() {
        contents.push((file.to_owned(), context.cache.contents_of(file)?));
    }
    Ok(context.cache.root.fingerprint(contents))
}

/// The executable that the project makes of the source. `None` if it has no target for it.
fn build_with_project(
    context: &mut BuildContext,
    source: &Source,
    project: &ProjectBuild,
) -> Result<Option<Runnable>> {
    let BuildContext { cache, setup, .. } = *context;
    let BuildSetup { host, policy, .. } = setup;
    let language = &source.language;
    let toolchain = find_toolchain(context, language)?;
    let compilers = Compilers::find(context, language, &source.entry)?;
    let make = find_tool(setup, "make", project)?;
    let cmake = match project.tool {
        BuildTool::Make => None,
        BuildTool::CMake => Some(find_tool(setup, "cmake", project)?),
    };

    let folder = language.folder.clone().unwrap_or(source.entry.with_file_name(""));
    let mut readable =
        [source.readable.clone(), libraries(language, &source.entry, &folder)].concat();
    if let Some(submission) = source.submission() {
        check_entry(submission, &source.entry)?;
        readable = outside_libraries(submission, language, &source.entry);
    }
    let mut access = policy.baseline();
    for tool in compilers.programs().chain([&make]).chain(&cmake) {
        policy.allow_tool(&mut access, tool);
    }
    for path in &readable {
        policy.allow_library(&mut access, path);
    }

    let files = ProjectFiles::list(context, source, project)?;
    // The project may have `-march=native`, and a cache may be shared between machines.
    let machine = (&compilers, &make, &cmake, processor_features());
    let method = context.method((&source.entry, language, &project.file, &project.target, machine));
    // The files' contents are among the build's inputs, as far as it uses them.
    let key = cache.root.fingerprint((method, files.names()));
    let build = cache::get_or_make(cache, key, Some(&host.cancel), |out| {
        let mut work = Work::new(&files, &compilers, source, project, access.clone(), out)?;
        let outcome = match &cmake {
            Some(cmake) => cmake::build(context, &mut work, cmake, &make),
            None => make::build(context, &mut work, &make),
        };
        if outcome.is_err() {
            files.track_code(cache);
        }
        let observation = work.finish(outcome? == Outcome::Built)?;
        Ok(Inputs::record(cache, observation, &[out], LookUps::UseExistence))
    })?;
    if !build.folder.join("main").is_file() {
        if let Some(target) = &project.target {
            let message = format!("{} does not make {}", shown(&project.file), escape(target));
            bail!(BuildError::Rejected { message, log: Vec::new() });
        }
        return Ok(None);
    }

    policy.allow(&mut access, &build.folder);
    let mut values = Values::default();
    values.set("tool", &toolchain.tool);
    values.set("out", &build.folder);
    values.set("dir", source.entry.with_file_name(""));
    let warning = warning_of_build(&build.folder, source, project, &compilers);
    let diagnostic = warning.map(Diagnostic::warning);
    let runnable = context.runnable(Start::Template(language.clone(), values), access, method);
    Ok(Some(Runnable { builds: vec![build], diagnostic, ..runnable }))
}

fn find_tool(setup: &BuildSetup, name: &str, project: &ProjectBuild) -> Result<PathBuf> {
    let missing =
        || BuildError::Missing(format!("install {name}, which {} needs", shown(&project.file)));
    Ok(find_program(name, &setup.working_folder).ok_or_else(missing)?)
}

fn warning_of_build(
    out: &Path,
    source: &Source,
    project: &ProjectBuild,
    compilers: &Compilers,
) -> Option<String> {
    let is_unoptimised = out.join(UNOPTIMISED).exists();
    (is_unoptimised && !compilers.sets_optimisation()).then(|| {
        format!(
            "{} turns optimisation off for {}, so it may be slow; `--flags=-O2` overrides that",
            shown(&project.file),
            shown(&source.entry)
        )
    })
}
