//! Builds programs whose files are first copied into one folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::command::prepare_executable;
use super::compile::{Compilation, compile, make_all_executable, make_executable};
use super::context::{BuildContext, BuildSetup};
use super::error::BuildError;
use super::runnable::Runnable;
use super::source;
use super::submission::{check_entry, folders_above_packages, link_libraries, outside_libraries};
use super::toolchain::find_program;
use crate::cache::{self, Cache, CachedFolder, Fingerprint, Inputs, LookUps};
use crate::exec::{Access, Observation};
use crate::fs::{read_bytes, shown};
use crate::language::interpreter;
use crate::limits::SOURCE_BYTES;
use crate::model::{Bundle, Language, Links, Source, Submission};
use crate::text::with_constants;

/// Builds a source with its language's commands, from a copy if it has a bundle.
pub fn build_directly(context: &mut BuildContext, source: &Source) -> Result<Runnable> {
    match &source.bundle {
        Some(bundle) => build(context, source, bundle),
        None => source::build(context, source, None),
    }
}

/// Builds a submission, or a source together with the files that its problem adds, such as a grader.
fn build(context: &mut BuildContext, original: &Source, bundle: &Bundle) -> Result<Runnable> {
    let mut language = Language::clone(&original.language);
    let mut libraries = Vec::new();
    if let Some(submission) = &bundle.submission {
        check_entry(submission, &original.entry)?;
        libraries = outside_libraries(submission, &language, &original.entry);
        // Above the copy, its names could lead to other submissions' copies.
        language.reads.clear();
        for folder in folders_above_packages(submission, &original.entry) {
            let path = language.env.entry("PYTHONPATH".into()).or_default();
            *path = if path.is_empty() { folder } else { format!("{path}:{folder}") };
        }
    }
    let copies = copy(context, bundle, &libraries)?;
    let copy_of = |path| copies.folder.join(path);
    let entry = copy_of(&bundle.entry);
    if language.links == Links::Headers {
        // Judges put a problem's headers on the include path.
        language.flags.push(format!("-I{}", entry.with_file_name("").display()));
    }
    let source = Source {
        language: Arc::new(language),
        entry,
        linked: bundle.linked.iter().map(copy_of).collect(),
        imported: Vec::new(),
        readable: [vec![copies.folder.clone()], libraries].concat(),
        bundle: None,
        project: None,
        call: None,
    };
    let has_full_paths = bundle.submission.is_some() || original.call.is_some();
    let copy = has_full_paths.then_some(copies.folder.as_path());
    let mut runnable = source::build(context, &source, copy)?;
    runnable.copy_origin = copy.map(|copy| context.origin_of(copy));
    Ok(with_copies(context.setup, runnable, copies, bundle))
}

/// The cached folder with the bundle's files, and with links to a submission's `libraries`.
pub fn copy(
    context: &BuildContext,
    bundle: &Bundle,
    libraries: &[PathBuf],
) -> Result<CachedFolder> {
    let key = Fingerprint::of((cache_key(context.cache, bundle)?, libraries));
    cache::get_or_fill(context.cache, key, Some(&context.setup.host.cancel), |out| {
        write_files(bundle, out)?;
        link_libraries(libraries, out)
    })
}

/// Builds a folder that has a `run` script, or a `build` script that makes one.
pub fn build_with_scripts(context: &mut BuildContext, bundle: &Bundle) -> Result<Runnable> {
    let key = context.method(cache_key(context.cache, bundle)?);
    let build = cache::get_or_make(context.cache, key, Some(&context.setup.host.cancel), |out| {
        write_files(bundle, out)?;
        let mut observation = Observation::default();
        if out.join("build").is_file() {
            observation = run_build_script(context, out)?;
        }
        if make_executable(&out.join("run")).is_err() {
            let message = "its build script did not create a `run` file".into();
            bail!(BuildError::Rejected { message, log: Vec::new() });
        }
        Ok(Inputs::record(context.cache, observation, &[out], LookUps::UseContents))
    })?;
    let mut runnable = prepare_executable(context, &build.folder.join("run"))?;
    allow_script_tools(context.setup, &mut runnable.access);
    Ok(with_copies(context.setup, runnable, build, bundle))
}

fn run_build_script(context: &mut BuildContext, out: &Path) -> Result<Observation> {
    let script = out.join("build");
    let words = match interpreter(&script) {
        Some(_) => vec![script.into()],
        None => vec!["/bin/sh".into(), script.into()],
    };
    let mut access = context.setup.policy.baseline();
    access.allow_writing(out);
    allow_script_tools(context.setup, &mut access);
    let tmp = &context.runners.compiler.empty_folder()?;
    let time_limit = context.setup.time_limit;
    let compilation =
        Compilation { words, env: vec![], folder: out, copy: None, tmp, out, access, time_limit };
    let (_, observation) = compile(context, compilation)?;
    make_all_executable(out)?;
    Ok(observation)
}

/// Allows the programs that `build` and `run` scripts may expect.
fn allow_script_tools(setup: &BuildSetup, access: &mut Access) {
    for name in ["python3", "cc", "c++"] {
        if let Some(tool) = find_program(name, &setup.working_folder) {
            setup.policy.allow_tool(access, &tool);
        }
    }
}

/// A fingerprint that changes whenever the folder that `write_files` makes would.
fn cache_key(cache: &Cache, bundle: &Bundle) -> Result<Fingerprint> {
    let mut contents = Vec::new();
    for original in files_to_copy(bundle).values() {
        contents.push(cache.contents_of(original)?);
    }
    Ok(cache.root.fingerprint((bundle, contents)))
}

/// Makes the bundle's folder a part of the program, and the source of its data files.
pub fn with_copies(
    setup: &BuildSetup,
    mut runnable: Runnable,
    copies: CachedFolder,
    bundle: &Bundle,
) -> Runnable {
    setup.policy.allow(&mut runnable.access, &copies.folder);
    // In a submission's copy, the problem's data files lie beside the entry point.
    let base =
        if bundle.submission.is_some() { bundle.entry.with_file_name("") } else { "".into() };
    for path in &bundle.data {
        let name = path.strip_prefix(&base).unwrap_or(path);
        runnable.data.push((name.into(), copies.folder.join(path)));
    }
    runnable.builds.push(copies);
    runnable
}

/// Each path in the bundle's folder, with the file that is copied there.
fn files_to_copy(bundle: &Bundle) -> BTreeMap<PathBuf, &PathBuf> {
    let mut files = BTreeMap::new();
    for file in bundle.submission.iter().flat_map(|submission| &submission.files) {
        files.insert(Submission::in_copy(file), file);
    }
    files.extend(bundle.files.iter().map(|(path, original)| (path.clone(), original)));
    files
}

fn write_files(bundle: &Bundle, folder: &Path) -> Result<()> {
    for (path, original) in files_to_copy(bundle) {
        let copy = folder.join(&path);
        let write = || {
            fs::create_dir_all(copy.with_file_name(""))?;
            if bundle.constants.is_empty() || !bundle.files.contains_key(&path) {
                fs::copy(original, &copy)?;
            } else {
                let bytes = read_bytes(original, SOURCE_BYTES)?;
                fs::write(&copy, with_constants(&bytes, &bundle.constants))?;
            }
            // Archives and some disks lose the mode.
            make_executable(&copy)
        };
        write().with_context(|| format!("cannot copy {} to {}", shown(original), shown(&copy)))?;
    }
    for (path, text) in &bundle.texts {
        let path = folder.join(path);
        fs::write(&path, text).with_context(|| format!("cannot write {}", shown(&path)))?;
    }
    Ok(())
}
