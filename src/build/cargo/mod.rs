//! Builds a Cargo binary without writing to its package.
//!
//! Dependencies are resolved and fetched outside the sandbox, which runs none of their code. The
//! build then runs inside it, offline.

mod mirror;
mod package;
mod target;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::bundle;
use super::compile::{Compilation, compile, make_executable, run_trusted};
use super::context::{BuildContext, BuildSetup};
use super::depfile;
use super::error::BuildError;
use super::find_toolchain::find_toolchain;
use super::runnable::{Runnable, Start};
use super::submission::outside_libraries;
use super::toolchain::find_program;
use crate::cache::{self, Fingerprint, Inputs, LookUps};
use crate::exec::{Finished, Observation, Operation, remove_folder};
use crate::fs::{Stamp, shown};
use crate::model::{Bundle, CargoBinary, Exit, Sandbox, Submission};
use crate::text::{escape, escape_lines};
use mirror::Mirror;
use package::{Cargo, Metadata, Package, build_variables, cargo_home};
use target::TargetState;

/// How many times the usual time limit Cargo gets, since it also builds the dependencies.
const TIME_FACTOR: u32 = 10;
/// What Cargo prints when the cause is a manifest, and not the network or the machine.
const MANIFEST_ERRORS: [&str; 3] =
    ["failed to read `", "failed to parse manifest", "failed to load manifest"];

#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
}

pub fn build(context: &mut BuildContext, binary: &CargoBinary) -> Result<Runnable> {
    let Some(submission) = &binary.submission else { return build_package(context, binary, &[]) };
    let bundle = Bundle { submission: Some(submission.clone()), ..Bundle::default() };
    let libraries = outside_libraries(submission, &binary.language, &binary.entry);
    let copies = bundle::copy(context, &bundle, &libraries)?;
    let copy_of = |path: &Path| copies.folder.join(Submission::in_copy(path));
    let copied = CargoBinary {
        manifest: copy_of(&binary.manifest),
        entry: copy_of(&binary.entry),
        ..binary.clone()
    };
    let allowed = [vec![copies.folder.clone()], libraries].concat();
    let runnable = build_package(context, &copied, &allowed)?;
    Ok(bundle::with_copies(context.setup, runnable, copies, &bundle))
}

/// Builds a binary where it is. `allowed` are the folders in which a submission's packages may lie.
fn build_package(
    context: &mut BuildContext,
    binary: &CargoBinary,
    allowed: &[PathBuf],
) -> Result<Runnable> {
    let BuildSetup { host, policy, working_folder, .. } = context.setup;
    let toolchain = &find_toolchain(context, &binary.language)?;
    let sibling = find_program(toolchain.tool.with_file_name("cargo"), working_folder);
    let Some(program) = sibling.or_else(|| find_program("cargo", working_folder)) else {
        bail!(BuildError::Missing("install cargo, which a Cargo package needs".into()));
    };
    let method = context.method((binary, toolchain, build_variables(binary)));
    let build = cache::get_or_make(context.cache, method, Some(&host.cancel), |out| {
        // Cargo's own files contain absolute paths, so each checkout has its own.
        let package_key = Fingerprint::of((toolchain, &binary.manifest, host.sandbox));
        let work = context.cache.tool_folder("cargo", package_key)?;
        let _lock = cache::lock_folder(&work, Some(&host.cancel))?;
        let mirror = Mirror { root: work.join("mirror") };
        let target = work.join("target");
        let manifest = binary.manifest.clone();
        let mut cargo = Cargo { program, toolchain, binary, manifest, mirror, target };
        let metadata = resolve(context, &mut cargo)?;
        if binary.submission.is_some() {
            check_dependencies(&metadata, allowed)?;
        }
        build_incrementally(context, &cargo, &metadata, package_key, &out.join("main"))
    })?;
    let mut access = policy.baseline();
    policy.allow(&mut access, &build.folder);
    let start = Start::Words(vec![build.folder.join("main").into()]);
    Ok(Runnable { builds: vec![build], ..context.runnable(start, access, method) })
}

/// Fetches the dependencies. If the lock file has to be written, it switches `cargo` to the mirror.
fn resolve(context: &mut BuildContext, cargo: &mut Cargo) -> Result<Metadata> {
    let folder = match context.setup.host.sandbox {
        // An untrusted `.cargo/config.toml` could name programs to run.
        Sandbox::Strict => context.runners.trusted.empty_folder()?,
        _ => cargo.manifest.with_file_name(""),
    };
    let mut arguments = vec!["metadata", "--format-version=1"];
    if let Some(host) = cargo.toolchain.version.lines().find_map(|line| line.strip_prefix("host: "))
    {
        arguments.extend(["--filter-platform", host]);
    }
    arguments.extend(cargo.binary.feature_flags.iter().map(String::as_str));
    let time_limit = context.setup.time_limit * TIME_FACTOR;
    let locked = cargo.command(&[&arguments[..], &["--locked"]].concat());
    let mut finished = run_trusted(context, locked, &folder, cargo.env(), time_limit)?;
    if finished.execution.exit != Exit::SUCCESS {
        cargo.manifest = cargo
            .mirror
            .create(&cargo.manifest)
            .context("cannot make links to the package in the cache")?;
        let unlocked = cargo.command(&arguments);
        finished = run_trusted(context, unlocked, &folder, cargo.env(), time_limit)?;
    }
    if finished.execution.exit != Exit::SUCCESS {
        let lines = escape_lines(&finished.error_text()?, 12);
        let cause =
            lines.iter().map(|line| line.trim()).skip_while(|line| !line.starts_with("error"));
        let message =
            format!("Cargo cannot resolve the package: {}", Vec::from_iter(cause).join(" "));
        if cargo.binary.submission.is_some()
            && MANIFEST_ERRORS.iter().any(|sign| message.contains(sign))
        {
            bail!(BuildError::Rejected { message, log: lines });
        }
        bail!(message);
    }
    let printed = finished.output_head(usize::MAX)?;
    serde_json::from_slice(&printed).context("cannot read what `cargo metadata` printed")
}

/// Rejects a submission that uses a package from anywhere but a registry or the `allowed` folders.
fn check_dependencies(metadata: &Metadata, allowed: &[PathBuf]) -> Result<()> {
    let allowed: Vec<PathBuf> = allowed.iter().flat_map(|folder| folder.canonicalize()).collect();
    let is_allowed = |path: &Path| {
        path.canonicalize().is_ok_and(|real| allowed.iter().any(|folder| real.starts_with(folder)))
    };
    let is_foreign = |package: &&Package| match &package.source {
        Some(source) => source.starts_with("git+") || source.contains("+file:"),
        None => !is_allowed(&package.manifest_path),
    };
    let foreign = match metadata.packages.iter().find(is_foreign) {
        Some(package) => format!("the package `{}`", escape(&package.name)),
        None if !is_allowed(&metadata.workspace_root.join("Cargo.toml")) => "its workspace".into(),
        None => return Ok(()),
    };
    let message = format!("{foreign} is neither in the submission nor in a registry");
    bail!(BuildError::Rejected { message, log: Vec::new() })
}

/// Builds the binary and copies it. The target folder is reused unless Cargo would overlook a change.
fn build_incrementally(
    context: &mut BuildContext,
    cargo: &Cargo,
    metadata: &Metadata,
    package_key: Fingerprint,
    copy: &Path,
) -> Result<Option<Inputs>> {
    let BuildContext { cache, setup, .. } = *context;
    let stored = cache.facts.get::<Option<TargetState>>(package_key).flatten();
    let target_contents = || cache.digests.of_tree(&cargo.target, false).ok();
    if stored.as_ref().is_some_and(|state| state.contents != target_contents()) {
        remove_folder(&cargo.target);
    }
    let usable = stored.filter(|state| state.is_usable(cache, setup.environment));
    if usable.is_none() && cargo.target.exists() {
        let mut arguments = vec!["clean"];
        arguments.extend(metadata.local().flat_map(|package| ["--package", &package.id]));
        run_sandboxed(context, cargo, metadata, &arguments)?;
    }
    let mut state = usable.unwrap_or_else(|| TargetState::new(setup.environment));
    // A build that fails or is interrupted leaves files whose inputs are not known.
    cache.facts.put(package_key, &None::<TargetState>);

    let started = SystemTime::now();
    let (mut untracked, listed) = compile_binary(context, cargo, metadata, copy)?;
    for file in &mut untracked.files {
        if Path::new(&file.path).starts_with(&cargo.mirror.root) {
            file.path = cargo.mirror.original(file.path.clone().into()).into();
            file.stamp = Stamp::of(&file.path);
        }
    }
    untracked.files.retain(|file| {
        let path = Path::new(&file.path);
        // Cargo's locks and indexes change whenever it runs anywhere.
        let is_bookkeeping = path.starts_with(cargo_home()) || file.operation == Operation::Write;
        !is_bookkeeping && !listed.iter().any(|listed| listed == path)
    });
    let mut tracked = Observation::default();
    depfile::add_to(&mut tracked, listed, started);
    let known = [cargo.target.as_path(), &cargo.mirror.root];
    let tracked = Inputs::record(cache, tracked, &known, LookUps::UseExistence);
    let untracked = Inputs::record(cache, untracked, &known, LookUps::UseExistence);
    let (Some(tracked), Some(untracked)) = (tracked, untracked) else { return Ok(None) };
    let inputs = state.add_build(started, tracked, &untracked);
    state.contents = target_contents();
    cache.facts.put(package_key, &Some(state));
    Ok(Some(inputs))
}

/// Runs `cargo build`. Returns what it was seen to use, and the files that Cargo itself tracks.
fn compile_binary(
    context: &mut BuildContext,
    cargo: &Cargo,
    metadata: &Metadata,
    copy: &Path,
) -> Result<(Observation, Vec<PathBuf>)> {
    let kind = if cargo.binary.is_example { "--example" } else { "--bin" };
    let mut arguments =
        vec!["build", kind, &cargo.binary.name, "--message-format=json-render-diagnostics"];
    arguments.extend(cargo.binary.feature_flags.iter().map(String::as_str));
    let (finished, observation) = run_sandboxed(context, cargo, metadata, &arguments)?;
    let messages = finished.output_head(usize::MAX)?;
    let mut lines = messages.rsplit(|&byte| byte == b'\n');
    let artifact = lines.find_map(|line| serde_json::from_slice::<Artifact>(line).ok());
    let built = artifact.context("Cargo did not say what it built")?.executable;
    // Copying happens outside the sandbox, so a build script must not point it elsewhere.
    ensure!(
        built.canonicalize()?.starts_with(&cargo.target),
        "the binary that Cargo built is outside its target folder"
    );
    fs::copy(&built, copy).with_context(|| format!("cannot copy {}", shown(&built)))?;
    make_executable(copy)?;

    let rules = fs::read(built.with_added_extension("d"))?;
    let mut sources = depfile::parse(&rules, &metadata.workspace_root);
    sources.retain(|path| !path.starts_with(&cargo.target));
    let originals = sources.into_iter().map(|path| cargo.mirror.original(path));
    Ok((observation, originals.chain(cargo.settings_files(metadata)).collect()))
}

fn run_sandboxed(
    context: &mut BuildContext,
    cargo: &Cargo,
    metadata: &Metadata,
    arguments: &[&str],
) -> Result<(Finished, Observation)> {
    let BuildSetup { policy, working_folder, time_limit, .. } = context.setup;
    fs::create_dir_all(&cargo.target)?;
    let mut access = policy.baseline();
    access.allow_writing(&cargo.target);
    for tool in cargo.toolchain.programs().chain([&cargo.program]) {
        policy.allow_tool(&mut access, tool);
    }
    for path in cargo.sources(metadata) {
        policy.allow_library(&mut access, &path);
    }
    let arguments = [arguments, &["--release", "--offline", "--locked", "--quiet"]].concat();
    let compilation = Compilation {
        words: cargo.command(&arguments),
        env: cargo.env(),
        folder: cargo.binary.manifest.parent().unwrap_or(working_folder),
        copy: None,
        tmp: &context.runners.compiler.empty_folder()?,
        out: &cargo.target,
        access,
        time_limit: *time_limit * TIME_FACTOR,
    };
    compile(context, compilation)
}
