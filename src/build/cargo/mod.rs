//! Builds a Cargo binary without writing to its package.
//!
//! Dependencies are resolved and fetched outside the sandbox, which runs none of their code. The
//! build then runs inside it, offline.

mod mirror;
mod package;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::cache::{self, Inputs, Key};
use super::runnable::{Runnable, Start};
use super::toolchain::{Toolchain, find_program};
use super::{Bench, Builder, Compilation, Failure, depfile};
use crate::exec::Finished;
use crate::model::{CargoBinary, Exit, Sandbox};
use crate::text::{escape_lines, shown};
use mirror::Mirror;
use package::{Cargo, Metadata, build_variables};

/// Dependencies take longer to build than any one source.
const PATIENCE: u32 = 10;

#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
}

impl Builder<'_> {
    pub(super) fn build_cargo(&self, bench: &mut Bench, binary: &CargoBinary) -> Result<Runnable> {
        let toolchain = &self.toolchain(bench, &binary.language)?;
        let program = self.find_cargo(toolchain)?;
        let is_strict = self.host.sandbox == Sandbox::Strict;
        let package_key = || Key::new().with((toolchain, &binary.manifest, is_strict));
        let slot =
            self.cache.slot(&package_key().with((&binary.name, build_variables(binary))).finish());
        let out = slot.get_or_make(self.host, |out| {
            let work = self.cache.folder("cargo", &package_key().finish())?;
            let _lock = cache::lock(&work, self.host)?;
            let (mirror, target) = (Mirror { root: work.join("mirror") }, work.join("target"));
            let manifest = binary.manifest.clone();
            let mut cargo = Cargo { program, toolchain, binary, manifest, mirror, target };
            let metadata = self.resolve(bench, &mut cargo)?;
            if slot.has_backdated_input() {
                let packages = metadata.local().flat_map(|package| ["--package", &package.id]);
                let arguments: Vec<&str> = ["clean"].into_iter().chain(packages).collect();
                self.run_sandboxed(bench, &cargo, &metadata, &arguments)?;
            }
            self.compile_binary(bench, &cargo, &metadata, &out.join("main")).map(Some)
        })?;
        let mut access = self.exposure.baseline();
        self.exposure.show(&mut access, &out);
        let start = Start::Words(vec![out.join("main").into()]);
        let method = format!("{:?}", (&toolchain.version, &binary.name, build_variables(binary)));
        Ok(Runnable { inputs: slot.inputs(), method, ..self.runnable(start, access) })
    }

    fn find_cargo(&self, toolchain: &Toolchain) -> Result<PathBuf, Failure> {
        let names = [toolchain.tool.with_file_name("cargo"), "cargo".into()];
        let found = names.iter().find_map(|name| find_program(name.as_ref(), &self.here));
        found.ok_or_else(|| Failure::Missing("install cargo, which a Cargo package needs".into()))
    }

    /// Fetches the dependencies. Where the lock file needs writing, Cargo moves to the mirror.
    fn resolve(&self, bench: &mut Bench, cargo: &mut Cargo) -> Result<Metadata> {
        let folder = match self.host.sandbox {
            // A stranger's `.cargo/config.toml` could name programs to run.
            Sandbox::Strict => bench.trusted.empty_folder()?,
            _ => cargo.manifest.with_file_name(""),
        };
        let host = cargo.toolchain.version.lines().find_map(|line| line.strip_prefix("host: "));
        let mut arguments = vec!["metadata", "--format-version=1"];
        arguments.extend(host.into_iter().flat_map(|host| ["--filter-platform", host]));
        let mut run = |cargo: &Cargo, more: &[&str]| {
            let words = cargo.command(&[&arguments[..], more].concat());
            self.run_trusted(bench, words, &folder, cargo.env(), self.time_limit * PATIENCE)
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

    fn compile_binary(
        &self,
        bench: &mut Bench,
        cargo: &Cargo,
        metadata: &Metadata,
        copy: &Path,
    ) -> Result<Inputs> {
        let arguments =
            ["build", "--bin", &cargo.binary.name, "--message-format=json-render-diagnostics"];
        let messages =
            self.run_sandboxed(bench, cargo, metadata, &arguments)?.output_head(usize::MAX)?;
        let mut lines = messages.rsplit(|&byte| byte == b'\n');
        let artifact = lines.find_map(|line| serde_json::from_slice::<Artifact>(line).ok());
        let built = artifact.context("Cargo did not say what it built")?.executable;
        // Copying happens outside the sandbox, so a build script must not point it elsewhere.
        ensure!(built.canonicalize()?.starts_with(&cargo.target), "Cargo built outside its folder");
        fs::copy(&built, copy).with_context(|| format!("cannot copy {}", shown(&built)))?;
        fs::set_permissions(copy, fs::Permissions::from_mode(0o755))?;

        let rules = fs::read(built.with_added_extension("d"))?;
        let Inputs { files, variables } = depfile::parse(&rules, &metadata.workspace_root);
        let sources = files.into_iter().filter(|path| !path.starts_with(&cargo.target));
        let files =
            sources.map(|path| cargo.mirror.original(path)).chain(cargo.settings_files(metadata));
        Ok(Inputs { files: files.collect(), variables })
    }

    fn run_sandboxed(
        &self,
        bench: &mut Bench,
        cargo: &Cargo,
        metadata: &Metadata,
        arguments: &[&str],
    ) -> Result<Finished> {
        fs::create_dir_all(&cargo.target)?;
        let mut access = self.exposure.baseline();
        access.allow_writing(&cargo.target);
        for tool in cargo.toolchain.programs().chain([cargo.program.as_path()]) {
            self.exposure.show_tool(&mut access, tool);
        }
        cargo.sources(metadata).for_each(|path| self.exposure.show(&mut access, &path));
        let compilation = Compilation {
            words: cargo
                .command(&[arguments, &["--release", "--offline", "--locked", "--quiet"]].concat()),
            env: cargo.env(),
            folder: cargo.binary.manifest.parent().unwrap_or(&self.here),
            private: &bench.compiler.empty_folder()?,
            out: &cargo.target,
            access,
            patience: PATIENCE,
        };
        self.compile(bench, compilation)
    }
}
