//! Builds programs whose files are first copied into one folder.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::command::prepare_executable;
use super::compile::{Compilation, compile, make_all_executable, make_executable};
use super::context::{BuildContext, BuildSetup};
use super::error::BuildError;
use super::runnable::Runnable;
use super::source;
use super::toolchain::find_program;
use crate::cache::{self, Cache, CachedFolder, Fingerprint, Inputs, LookUps};
use crate::exec::{Access, Observation};
use crate::fs::{read_bytes, shown};
use crate::language::interpreter;
use crate::limits::SOURCE_BYTES;
use crate::model::{Bundle, Language, Links, Source};
use crate::text::with_constants;

/// Builds a source together with the files that its problem adds, such as a grader.
pub fn build(context: &mut BuildContext, language: &Language, bundle: &Bundle) -> Result<Runnable> {
    let key = cache_key(context.cache, bundle)?;
    let cancel = Some(&context.setup.host.cancel);
    let copies = cache::get_or_fill(context.cache, key, cancel, |out| write_files(bundle, out))?;
    let copy_of = |path| copies.folder.join(path);
    let entry = copy_of(&bundle.entry);
    let mut language = language.clone();
    if language.links == Links::Headers {
        // Judges put a problem's headers on the include path.
        language.flags.push(format!("-I{}", entry.with_file_name("").display()));
    }
    let source = Source {
        language: Arc::new(language),
        entry,
        linked: bundle.linked.iter().map(copy_of).collect(),
        imported: bundle.files.keys().chain(bundle.texts.keys()).map(copy_of).collect(),
        bundle: None,
    };
    let runnable = source::build(context, &source)?;
    Ok(with_copies(context.setup, runnable, copies, bundle))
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
    let compilation = Compilation { words, env: vec![], folder: out, tmp, out, access, time_limit };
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
    for original in bundle.originals() {
        contents.push(cache.contents_of(original)?);
    }
    Ok(cache.root.fingerprint((bundle, contents)))
}

/// Makes the bundle's folder a part of the program, and the source of its data files.
fn with_copies(
    setup: &BuildSetup,
    mut runnable: Runnable,
    copies: CachedFolder,
    bundle: &Bundle,
) -> Runnable {
    setup.policy.allow(&mut runnable.access, &copies.folder);
    runnable.data =
        bundle.data.iter().map(|path| (path.clone(), copies.folder.join(path))).collect();
    runnable.builds.push(copies);
    runnable
}

fn write_files(bundle: &Bundle, folder: &Path) -> Result<()> {
    for (path, original) in &bundle.files {
        let copy = folder.join(path);
        let write = || {
            fs::create_dir_all(copy.with_file_name(""))?;
            if bundle.constants.is_empty() {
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
