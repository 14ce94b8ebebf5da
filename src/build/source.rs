//! Builds a source with its language's commands.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::compile::{Compilation, TOOL_CACHES, make_all_executable};
use super::context::{BuildContext, BuildSetup, CompilerCall, processor_for};
use super::error::BuildError;
use super::find_toolchain::find_toolchain;
use super::gcc_flags::GccFlags;
use super::paths::{PrefixMap, root_that_matters};
use super::precompiled::{Need, NotCached};
use super::runnable::{Runnable, Start, with_defaults};
use super::shortcuts::{self, Shortcuts};
use super::toolchain::find_program;
use super::{depfile, java_sources, static_link, tuning};
use crate::cache::{self, Cache, Fingerprint, Inputs, LookUps};
use crate::fs::{extension, file_stem};
use crate::language::jvm::Outline;
use crate::language::template::{self, Values};
use crate::model::{Language, Sandbox, Source};

/// Builds a source. `copy` is the top folder of the submission's copy that it lies in, if any.
pub fn build(context: &mut BuildContext, source: &Source, copy: Option<&Path>) -> Result<Runnable> {
    if !template::uses(&source.language.build, "class_source") {
        return build_with(context, source, copy, &[]);
    }
    let from_cache = |context: &mut BuildContext, source: &Source, jars: &[PathBuf]| {
        let runners = &mut *context.runners;
        let checker = &mut BuildContext { only_checks_cache: true, runners, ..*context };
        build_with(checker, source, copy, jars)
    };
    if let Ok(runnable) = from_cache(context, source, &[]) {
        return Ok(runnable);
    }
    // Java gets more only while it does not compile, since other classes may hide those that it means.
    let jars = java_sources::jars_near(source)?;
    let completed = Source { linked: java_sources::with_other_names(source)?, ..source.clone() };
    let mut retries = Vec::from_iter((!jars.is_empty()).then_some(source));
    retries.extend((completed.linked != source.linked).then_some(&completed));
    if let Some(runnable) = retries.iter().find_map(|more| from_cache(context, more, &jars).ok()) {
        return Ok(runnable);
    }
    let mut result = build_with(context, source, copy, &[]);
    for more in retries {
        let error = result.as_ref().err().and_then(|error| error.downcast_ref());
        if matches!(error, Some(BuildError::Rejected { .. })) {
            result = build_with(context, more, copy, &jars);
        }
    }
    result
}

fn build_with(
    context: &mut BuildContext,
    source: &Source,
    copy: Option<&Path>,
    jars: &[PathBuf],
) -> Result<Runnable> {
    let BuildSetup { host, policy, working_folder, .. } = context.setup;
    let language = &source.language;
    let toolchain = find_toolchain(context, language)?;

    let source_folder = source.entry.parent().unwrap_or(working_folder);
    // Where the compiler runs.
    let mut folder = language.folder.as_deref().unwrap_or(source_folder);
    let mut imported = source.imported.clone();
    if let Some(name) = &language.project_file
        && let Some(project) = source.entry.ancestors().find(|above| above.join(name).is_file())
        // A copy does not belong to a project that happens to contain the cache.
        && context.cache.contains(project) == context.cache.contains(&source.entry)
    {
        folder = project;
        imported.extend(project_files(project, name, language));
    }
    let source = &Source { imported, ..source.clone() };

    let mut access = policy.for_source(source, &toolchain, folder);
    let mut values = Values::default();
    values.set("tool", &toolchain.tool);
    values.set_list("runtime", &toolchain.runtime);
    values.set_list("flags", toolchain.standard.iter().chain(with_one_edition(&language.flags)));
    values.set("source", &source.entry);
    values.set_list("sources", [&source.entry].into_iter().chain(&source.linked));
    values.set("dir", source_folder);
    if template::uses(&language.run, "class") {
        let outline = Outline::read(&java_sources::read_source(&source.entry)?);
        values.set("class", outline.qualified_main(&file_stem(&source.entry)));
        values.set("class_root", outline.root(source_folder));
        policy.allow_names(&mut access, &outline.root(source_folder));
    }
    let mut class_path = OsString::new();
    for jar in jars {
        policy.allow(&mut access, jar);
        class_path.extend([":".as_ref(), jar.as_os_str()]);
    }
    values.set("jars", class_path);

    // `strict` hides the user's variables, except for these.
    let variables = Vec::from_iter(language.build_reads_env.iter().map(env::var_os));
    let processor = processor_for(&language.flags);
    let static_flags = static_link::flags(context, source, &toolchain, folder)?;
    // A new file beside the source is no reason to build again. Those that are used are observed.
    let described = Source { readable: Vec::new(), ..source.clone() };
    // It is hashed, because `method` strips the root from plain paths.
    let root = root_that_matters(source, &context.cache.root).map(Fingerprint::of);
    let method = context.method((
        described,
        &toolchain,
        folder,
        variables,
        processor,
        static_flags,
        root,
        jars,
    ));

    let mut builds = Vec::new();
    if !language.build.is_empty() {
        let key = cache_key(context.cache, method, source)?;
        let build = cache::get_or_make(context.cache, key, Some(&host.cancel), |out| {
            let (toolchain, values, access) = (&toolchain, values.clone(), access.clone());
            let call =
                CompilerCall { source, toolchain, folder, copy, values, access, static_flags };
            let inputs = run_compiler(context, &call, out)?;
            let was_edited = cache_key(context.cache, method, source)? != key;
            Ok(if was_edited { None } else { inputs })
        })?;
        policy.allow(&mut access, &build.folder);
        values.set("out", &build.folder);
        builds.push(build);
    }
    let start = Start::Template(language.clone(), values);
    Ok(Runnable { builds, ..context.runnable(start, access, method) })
}

/// The flags without any `--edition` but the last, since `rustc` refuses a second one.
fn with_one_edition(flags: &[String]) -> Vec<&String> {
    let is_edition = |flag: &String| flag == "--edition" || flag.starts_with("--edition=");
    let last = flags.iter().rposition(is_edition).unwrap_or(0);
    let mut kept = Vec::new();
    let mut earlier = flags[..last].iter();
    while let Some(flag) = earlier.next() {
        if flag == "--edition" {
            earlier.next();
        } else if !is_edition(flag) {
            kept.push(flag);
        }
    }
    kept.extend(&flags[last..]);
    kept
}

fn cache_key(cache: &Cache, method: Fingerprint, source: &Source) -> Result<Fingerprint> {
    let mut parts = vec![method];
    for file in [&source.entry].into_iter().chain(&source.linked) {
        parts.push(cache.contents_of(file)?);
    }
    Ok(Fingerprint::of(parts))
}

/// Compiles a source into `out`. Returns the files that were used, if they are all known.
fn run_compiler(
    context: &mut BuildContext,
    call: &CompilerCall,
    out: &Path,
) -> Result<Option<Inputs>> {
    let BuildContext { cache, setup, .. } = *context;
    let CompilerCall { source, folder, copy, static_flags, .. } = *call;
    let (mut values, mut access) = (call.values.clone(), call.access.clone());
    let language = &source.language;
    let tmp = &context.runners.compiler.empty_folder()?;
    values.set("tmp", tmp);
    values.set("out", out);
    access.allow_writing(out);
    if template::uses(&language.build, "class_source") {
        values.set_list("class_source", java_sources::to_compile(source, out)?);
    }
    let has_tool_cache = template::uses(&language.build, "cache")
        || language.env.values().any(|value| value.contains("{cache}"));
    let tool_cache;
    let mut known_folders = vec![out];
    if has_tool_cache {
        let key = Fingerprint::of((&language.id, setup.host.sandbox));
        tool_cache = cache.tool_folder(TOOL_CACHES, key)?;
        values.set("cache", &tool_cache);
        access.allow_writing(&tool_cache);
        known_folders.push(&tool_cache);
    }
    let mut words = values.command(&language.build);
    if let Some(program) = words.first().and_then(|first| find_program(first, folder)) {
        words[0] = program.into();
    }
    let mut env = compiler_variables(setup, language, &values);
    if let Some(flags) = GccFlags::of(language, call.toolchain, folder) {
        env = with_defaults(env, &setup.variables);
        tuning::apply(call.toolchain, &flags, &mut words, &mut env);
    }
    let need = Need::of(context, call, &env);
    if context.only_checks_cache {
        bail!(NotCached(need.and_then(|need| need.missing(context))));
    }
    let precompiled = need.and_then(|need| need.find(context));
    // The build stays valid if the precompiled files are removed from the cache.
    let precompiled_folder = precompiled.as_ref().map(|precompiled| precompiled.folder.clone());
    known_folders.extend(precompiled_folder.as_deref());
    let compilation =
        Compilation { words, env, folder, copy, tmp, out, access, time_limit: setup.time_limit };
    let started = SystemTime::now();
    let prefix_map = PrefixMap::of(source, &cache.root.path);
    let shortcuts = Shortcuts { precompiled, static_flags, prefix_map };
    let (output, mut observation) = shortcuts::compile(context, &compilation, shortcuts)?;
    make_all_executable(out)?;

    if language.prints_inputs {
        let mut listed = depfile::parse(&output, folder);
        listed.retain(|file| !file.starts_with(tmp) && !file.starts_with(out));
        depfile::add_to(&mut observation, listed, started);
    }
    // `javac` looks up every file in the source's folder. Only a tool that keeps earlier results
    // can depend on a file's contents without opening it.
    let uses_bytecode = observation.files.iter().any(|file| extension(file.path.as_ref()) == "pyc");
    let look_ups =
        if has_tool_cache || uses_bytecode { LookUps::UseContents } else { LookUps::UseExistence };
    let inputs = Inputs::record(cache, observation, &known_folders, look_ups);
    // The compiler may have been given a copy of the source.
    Ok(inputs.and_then(|inputs| inputs.with_file(cache, &source.entry)))
}

/// The language's variables, and those of the user's that it reads and nothing overrides.
fn compiler_variables(
    setup: &BuildSetup,
    language: &Language,
    values: &Values,
) -> Vec<(String, OsString)> {
    let mut variables = values.variables(&language.env);
    // `strict` hides the other modules of a workspace, and Go stops if it cannot read them.
    if language.id == "go"
        && setup.host.sandbox == Sandbox::Strict
        && setup.variables.iter().chain(&variables).all(|(name, _)| name != "GOWORK")
    {
        variables.push(("GOWORK".into(), "off".into()));
    }
    for name in &language.build_reads_env {
        let is_overridden =
            variables.iter().chain(&setup.variables).any(|(other, _)| other == name);
        if !is_overridden && let Some(value) = env::var_os(name) {
            variables.push((name.clone(), value));
        }
    }
    variables
}

/// A project's own file, such as `go.mod`, and all its sources in this language.
fn project_files(project: &Path, project_file: &str, language: &Language) -> Vec<PathBuf> {
    let entries = WalkDir::new(project).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden()).flatten() {
        let path = entry.into_path();
        let is_source = language.extensions.iter().any(|known| known == extension(&path));
        if (is_source || path.ends_with(project_file)) && path.is_file() {
            files.push(path);
        }
    }
    files
}
