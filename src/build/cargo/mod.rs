//! Builds a Cargo binary without writing to its package.
//!
//! Dependencies are resolved and fetched outside the sandbox, which runs none of their code. The
//! build then runs inside it, offline.

mod mirror;
mod package;
mod target;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::runnable::{Runnable, Start};
use super::toolchain::{Toolchain, find_program};
use super::{BuildError, BuildRunners, Builder, Compilation, depfile};
use crate::cache::{self, Fingerprint, Inputs, LookUps};
use crate::exec::{Finished, Observation, Operation, remove_folder};
use crate::fs::Stamp;
use crate::fs::shown;
use crate::model::{CargoBinary, Exit, Sandbox};
use crate::text::escape_lines;
use mirror::Mirror;
use package::{Cargo, Metadata, build_variables, cargo_home};
use target::Target;

/// Dependencies take longer to build than any one source.
const PATIENCE: u32 = 10;

#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
}

impl Builder {
    pub(super) fn build_cargo(
        &self,
        runners: &mut BuildRunners,
        binary: &CargoBinary,
    ) -> Result<Runnable> {
        let toolchain = &self.toolchain(runners, &binary.language)?;
        let program = self.find_cargo(toolchain)?;
        let method = self.method((binary, toolchain, build_variables(binary)));
        let cancel = Some(&self.host.cancel);
        let build = self.cache.get_or_make(method, cancel, |out| {
            // Cargo's own files are full of paths, so they serve this one checkout.
            let package = Fingerprint::of((toolchain, &binary.manifest, self.host.sandbox));
            let work = self.cache.tool_folder("cargo", package)?;
            let _lock = cache::lock(&work, cancel)?;
            let (mirror, target) = (Mirror { root: work.join("mirror") }, work.join("target"));
            let manifest = binary.manifest.clone();
            let mut cargo = Cargo { program, toolchain, binary, manifest, mirror, target };
            let metadata = self.resolve(runners, &mut cargo)?;
            self.build_binary(runners, &cargo, &metadata, package, &out.join("main"))
        })?;
        let mut access = self.policy.baseline();
        self.policy.show(&mut access, &build.folder);
        let start = Start::Words(vec![build.folder.join("main").into()]);
        Ok(self.runnable(start, access, method, vec![build]))
    }

    /// Builds on what Cargo has kept, unless it would overlook a change.
    fn build_binary(
        &self,
        runners: &mut BuildRunners,
        cargo: &Cargo,
        metadata: &Metadata,
        package: Fingerprint,
        copy: &Path,
    ) -> Result<Option<Inputs>> {
        let kept = self.cache.facts.get::<Option<Target>>(package).flatten();
        let contents = || self.cache.digests.of_tree(&cargo.target, false).ok();
        if kept.as_ref().is_some_and(|target| target.contents != contents()) {
            remove_folder(&cargo.target);
        }
        let kept = kept.filter(|target| target.is_usable(&self.cache, self.environment));
        if kept.is_none() && cargo.target.exists() {
            let packages = metadata.local().flat_map(|package| ["--package", &package.id]);
            let arguments: Vec<&str> = ["clean"].into_iter().chain(packages).collect();
            self.run_sandboxed(runners, cargo, metadata, &arguments)?;
        }
        let mut target = kept.unwrap_or_else(|| Target::new(self.environment));
        // A build that fails or is cut short leaves parts whose inputs are not known.
        self.cache.facts.put(package, &None::<Target>);

        let started = SystemTime::now();
        let (mut observation, listed) = self.compile_binary(runners, cargo, metadata, copy)?;
        for file in &mut observation.files {
            if Path::new(&file.path).starts_with(&cargo.mirror.root) {
                file.path = cargo.mirror.original(file.path.clone().into()).into();
                file.stamp = Stamp::of(&file.path);
            }
        }
        observation.files.retain(|file| {
            let path = Path::new(&file.path);
            // Cargo's locks and indexes change whenever it runs anywhere.
            let is_bookkeeping =
                path.starts_with(cargo_home()) || file.operation == Operation::Write;
            !is_bookkeeping && !listed.iter().any(|listed| listed == path)
        });
        let mut tracked = Observation::default();
        depfile::add_to(&mut tracked, listed, started);
        let known = [cargo.target.as_path(), &cargo.mirror.root];
        let record =
            |observation| Inputs::record(&self.cache, observation, &known, LookUps::UseExistence);
        let (Some(tracked), Some(untracked)) = (record(tracked), record(observation)) else {
            return Ok(None);
        };
        let inputs = target.add_build(started, tracked, &untracked);
        target.contents = contents();
        self.cache.facts.put(package, &Some(target));
        Ok(Some(inputs))
    }

    fn find_cargo(&self, toolchain: &Toolchain) -> Result<PathBuf, BuildError> {
        let names = [toolchain.tool.with_file_name("cargo"), "cargo".into()];
        let found = names.iter().find_map(|name| find_program(name.as_ref(), &self.here));
        found
            .ok_or_else(|| BuildError::Missing("install cargo, which a Cargo package needs".into()))
    }

    /// Fetches the dependencies. Where the lock file needs writing, Cargo moves to the mirror.
    fn resolve(&self, runners: &mut BuildRunners, cargo: &mut Cargo) -> Result<Metadata> {
        let folder = match self.host.sandbox {
            // A stranger's `.cargo/config.toml` could name programs to run.
            Sandbox::Strict => runners.trusted.empty_folder()?,
            _ => cargo.manifest.with_file_name(""),
        };
        let host = cargo.toolchain.version.lines().find_map(|line| line.strip_prefix("host: "));
        let mut arguments = vec!["metadata", "--format-version=1"];
        arguments.extend(host.into_iter().flat_map(|host| ["--filter-platform", host]));
        let mut run = |cargo: &Cargo, more: &[&str]| {
            let words = cargo.command(&[&arguments[..], more].concat());
            self.run_trusted(runners, words, &folder, cargo.env(), self.time_limit * PATIENCE)
        };
        let mut finished = run(cargo, &["--locked"])?;
        if finished.execution.exit != Exit::SUCCESS {
            cargo.manifest =
                cargo.mirror.reflect(&cargo.manifest).context("cannot link to the package")?;
            finished = run(cargo, &[])?;
        }
        if finished.execution.exit != Exit::SUCCESS {
            let lines = escape_lines(&finished.error_text()?, 12);
            let cause =
                lines.iter().map(|line| line.trim()).skip_while(|it| !it.starts_with("error"));
            bail!("Cargo cannot resolve the package: {}", Vec::from_iter(cause).join(" "));
        }
        let printed = finished.output_head(usize::MAX)?;
        serde_json::from_slice(&printed).context("cannot read what `cargo metadata` printed")
    }

    /// Returns what the build was seen to use, and the files that Cargo itself tracks for it.
    fn compile_binary(
        &self,
        runners: &mut BuildRunners,
        cargo: &Cargo,
        metadata: &Metadata,
        copy: &Path,
    ) -> Result<(Observation, Vec<PathBuf>)> {
        let arguments =
            ["build", "--bin", &cargo.binary.name, "--message-format=json-render-diagnostics"];
        let (finished, observation) = self.run_sandboxed(runners, cargo, metadata, &arguments)?;
        let messages = finished.output_head(usize::MAX)?;
        let mut lines = messages.rsplit(|&byte| byte == b'\n');
        let artifact = lines.find_map(|line| serde_json::from_slice::<Artifact>(line).ok());
        let built = artifact.context("Cargo did not say what it built")?.executable;
        // Copying happens outside the sandbox, so a build script must not point it elsewhere.
        ensure!(built.canonicalize()?.starts_with(&cargo.target), "Cargo built outside its folder");
        fs::copy(&built, copy).with_context(|| format!("cannot copy {}", shown(&built)))?;
        fs::set_permissions(copy, fs::Permissions::from_mode(0o755))?;

        let rules = fs::read(built.with_added_extension("d"))?;
        let files = depfile::parse(&rules, &metadata.workspace_root);
        let sources = files.into_iter().filter(|path| !path.starts_with(&cargo.target));
        let files =
            sources.map(|path| cargo.mirror.original(path)).chain(cargo.settings_files(metadata));
        Ok((observation, files.collect()))
    }

    fn run_sandboxed(
        &self,
        runners: &mut BuildRunners,
        cargo: &Cargo,
        metadata: &Metadata,
        arguments: &[&str],
    ) -> Result<(Finished, Observation)> {
        fs::create_dir_all(&cargo.target)?;
        let mut access = self.policy.baseline();
        access.allow_writing(&cargo.target);
        for tool in cargo.toolchain.programs().chain([cargo.program.as_path()]) {
            self.policy.show_tool(&mut access, tool);
        }
        cargo.sources(metadata).for_each(|path| self.policy.show(&mut access, &path));
        let compilation = Compilation {
            words: cargo
                .command(&[arguments, &["--release", "--offline", "--locked", "--quiet"]].concat()),
            env: cargo.env(),
            folder: cargo.binary.manifest.parent().unwrap_or(&self.here),
            private: &runners.compiler.empty_folder()?,
            out: &cargo.target,
            access,
            patience: PATIENCE,
        };
        self.compile(runners, compilation)
    }
}
