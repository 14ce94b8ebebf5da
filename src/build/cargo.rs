//! Builds a Cargo binary without writing to its package.
//!
//! Dependencies are resolved and fetched outside the sandbox, which runs none of their code. The
//! build then runs inside it, offline.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::cache::{self, Inputs, Key};
use super::runnable::{Runnable, Start};
use super::toolchain::{Toolchain, find_program};
use super::{Bench, Builder, Compilation, Failure, depfile};
use crate::exec::remove_folder;
use crate::model::{CargoBinary, Exit, Sandbox};
use crate::text::{escape_lines, shown};

/// Dependencies take longer to build than any one source.
const PATIENCE: u32 = 10;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    manifest_path: PathBuf,
    /// `None` for a package on this disk.
    source: Option<String>,
}

#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
}

/// One package as Cargo is run on it.
struct Cargo<'a> {
    program: PathBuf,
    toolchain: &'a Toolchain,
    /// The package's own, or the same one seen through the mirror.
    manifest: PathBuf,
    /// This package's folder in the cache.
    work: PathBuf,
}

impl Builder<'_> {
    pub(super) fn build_cargo(&self, bench: &mut Bench, binary: &CargoBinary) -> Result<Runnable> {
        let toolchain = self.toolchain(bench, &binary.language)?;
        let beside = toolchain.tool.with_file_name("cargo");
        let program = find_program(beside.as_ref(), &self.here)
            .or_else(|| find_program("cargo".as_ref(), &self.here));
        let program = program.ok_or_else(|| {
            Failure::Missing(format!("install cargo, which {} needs", shown(&binary.manifest)))
        })?;

        let package_key = || {
            Key::new().with((&toolchain, &binary.manifest, self.host.sandbox == Sandbox::Strict))
        };
        let slot = self.cache.slot(&package_key().with((&binary.name, build_variables())).finish());
        let out = slot.get_or_make(self.host, |out| {
            let work = self.cache.folder("cargo", &package_key().finish())?;
            let _lock = cache::lock(&work, self.host)?;
            let mut cargo =
                Cargo { program, toolchain: &toolchain, manifest: binary.manifest.clone(), work };
            let metadata = self.resolve(bench, &mut cargo)?;
            let mut inputs = self.compile_binary(
                bench,
                &cargo,
                &metadata,
                binary,
                slot.has_backdated_input(),
                out,
            )?;
            inputs.files.extend(settings_files(&metadata, &binary.manifest));
            let mirror = cargo.work.join("mirror");
            let unmirrored = |path: PathBuf| {
                path.strip_prefix(&mirror).map_or(path.clone(), |rest| Path::new("/").join(rest))
            };
            inputs.files = inputs
                .files
                .into_iter()
                .map(unmirrored)
                .filter(|path| !path.starts_with(&cargo.work))
                .collect();
            Ok(Some(inputs))
        })?;
        let mut access = self.exposure.baseline();
        self.exposure.show(&mut access, &out);
        Ok(Runnable {
            start: Start::Words(vec![out.join("main").into()]),
            folder: None,
            access,
            sandbox: self.host.sandbox,
            inputs: slot.inputs(),
        })
    }

    /// Fetches the dependencies. Where the lock file needs writing, Cargo moves to a mirror.
    fn resolve(&self, bench: &mut Bench, cargo: &mut Cargo) -> Result<Metadata> {
        let package = cargo.manifest.with_file_name("");
        // A stranger's `.cargo/config.toml` could name programs to run, and Cargo looks for it here.
        let folder = if self.host.sandbox == Sandbox::Strict {
            bench.trusted.empty_folder()?
        } else {
            package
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
            cargo.manifest = mirror(&cargo.manifest, &cargo.work.join("mirror"))
                .context("cannot mirror the package in the cache")?;
            finished = run(cargo, &[])?;
        }
        if finished.execution.exit != Exit::SUCCESS {
            let said = escape_lines(&finished.error_text()?, 12);
            let said: Vec<&str> = said
                .iter()
                .map(|line| line.trim())
                .skip_while(|line| !line.starts_with("error"))
                .collect();
            anyhow::bail!("Cargo cannot resolve the package: {}", said.join(" "));
        }
        serde_json::from_slice(&finished.output_head(usize::MAX)?)
            .context("cannot read what `cargo metadata` printed")
    }

    fn compile_binary(
        &self,
        bench: &mut Bench,
        cargo: &Cargo,
        metadata: &Metadata,
        binary: &CargoBinary,
        from_scratch: bool,
        out: &Path,
    ) -> Result<Inputs> {
        let target = cargo.work.join("target");
        fs::create_dir_all(&target)?;
        let mut access = self.exposure.baseline();
        access.allow_writing(&target);
        cargo
            .toolchain
            .programs()
            .chain([cargo.program.as_path()])
            .for_each(|tool| self.exposure.show_tool(&mut access, tool));
        let mirror = cargo.work.join("mirror");
        let folders =
            metadata.packages.iter().map(|package| package.manifest_path.with_file_name(""));
        let at_home = ["registry", "git"].map(|name| cargo_home().join(name));
        for path in folders
            .chain(settings_files(metadata, &binary.manifest))
            .chain(at_home)
            .chain([mirror.clone()])
        {
            self.exposure.show(
                &mut access,
                &path
                    .strip_prefix(&mirror)
                    .ok()
                    .filter(|rest| *rest != "")
                    .map_or(path.clone(), |rest| Path::new("/").join(rest)),
            );
        }

        let mut run = |arguments: &[&str]| {
            let mut words = cargo
                .command(&[arguments, &["--release", "--offline", "--locked", "--quiet"]].concat());
            words.extend(["--target-dir".into(), target.clone().into()]);
            let private = bench.compiler.empty_folder()?;
            let folder = binary.manifest.parent().unwrap_or(&self.here);
            self.compile(
                bench,
                Compilation {
                    words,
                    env: cargo.env(),
                    folder,
                    private: &private,
                    out,
                    access: access.clone(),
                    patience: PATIENCE,
                },
            )
        };
        if from_scratch {
            let local = metadata.packages.iter().filter(|package| package.source.is_none());
            run(&["clean"]
                .into_iter()
                .chain(local.flat_map(|it| ["--package", &it.id]))
                .collect::<Vec<_>>())?;
        }
        let messages =
            run(&["build", "--bin", &binary.name, "--message-format=json-render-diagnostics"])?
                .output_head(usize::MAX)?;
        let artifact = messages
            .rsplit(|&byte| byte == b'\n')
            .find_map(|line| serde_json::from_slice::<Artifact>(line).ok());
        let built = artifact.context("Cargo did not say what it built")?.executable;
        // This runs outside the sandbox, so a build script must not be able to point it elsewhere.
        anyhow::ensure!(
            built.canonicalize()?.starts_with(&target),
            "Cargo built {} outside its folder",
            shown(&built)
        );
        fs::copy(&built, out.join("main"))
            .with_context(|| format!("cannot copy {}", shown(&built)))?;
        fs::set_permissions(out.join("main"), fs::Permissions::from_mode(0o755))?;
        let mut rules = built.into_os_string();
        rules.push(".d");
        Ok(depfile::parse(&fs::read(rules)?, &metadata.workspace_root))
    }
}

impl Cargo<'_> {
    fn command(&self, arguments: &[&str]) -> Vec<OsString> {
        let arguments = arguments.iter().map(OsString::from);
        let manifest = ["--manifest-path".into(), self.manifest.clone().into()];
        [self.program.clone().into()].into_iter().chain(arguments).chain(manifest).collect()
    }

    fn env(&self) -> Vec<(String, OsString)> {
        let mut env = vec![
            ("RUSTC".into(), self.toolchain.tool.clone().into()),
            ("CARGO_HOME".into(), cargo_home().into()),
            ("CARGO_TERM_COLOR".into(), "never".into()),
            ("CARGO_BUILD_BUILD_DIR".into(), self.work.join("target").into()),
            // A compiler cache would need to write outside the sandbox.
            ("RUSTC_WRAPPER".into(), OsString::new()),
        ];
        env.extend(build_variables());
        env
    }
}

fn cargo_home() -> PathBuf {
    env::var_os("CARGO_HOME")
        .map_or_else(|| env::home_dir().unwrap_or_default().join(".cargo"), PathBuf::from)
}

fn build_variables() -> Vec<(String, OsString)> {
    let variables =
        env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
    let mut variables: Vec<_> = variables
        .filter(|(name, _)| name.ends_with("RUSTFLAGS") || name.starts_with("CARGO_PROFILE_"))
        .collect();
    variables.sort();
    variables
}

/// The files that steer a build, whether or not they exist.
fn settings_files(metadata: &Metadata, manifest: &Path) -> Vec<PathBuf> {
    let local = metadata.packages.iter().filter(|package| package.source.is_none());
    let folders = manifest.ancestors().skip(1);
    let configs = folders.clone().map(|folder| folder.join(".cargo")).chain([cargo_home()]);
    let configs =
        configs.flat_map(|folder| ["config.toml", "config"].map(|name| folder.join(name)));
    let manifests = folders
        .map(|folder| folder.join("Cargo.toml"))
        .chain(local.map(|it| it.manifest_path.clone()));
    configs
        .chain(manifests)
        .chain([metadata.workspace_root.join("Cargo.lock")])
        .filter(|path| !path.is_symlink() || path.ends_with("Cargo.toml"))
        .collect()
}

/// Makes the package appear under `root` through links, with lock files that Cargo may write.
/// The folders above it appear too, for the sake of workspaces and `path = "../lib"`.
fn mirror(manifest: &Path, root: &Path) -> std::io::Result<PathBuf> {
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    let folders: Vec<&Path> = manifest.ancestors().skip(1).collect();
    let lock_of = |folder: &Path| folder.join("Cargo.lock");
    let locks: Vec<_> = folders
        .iter()
        .map(|it| fs::read(lock_of(it)).or_else(|_| fs::read(lock_of(&inside(it)))))
        .collect();
    remove_folder(root);
    fs::create_dir_all(inside(folders[0]))?;
    for (folder, lock) in folders.iter().zip(locks) {
        if let Ok(lock) = lock {
            fs::write(lock_of(&inside(folder)), lock)?;
        }
        let is_package = folder.join("Cargo.toml").is_file();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let link = inside(&entry.path());
            if !link.exists() && (is_package || entry.path().is_dir()) {
                symlink(entry.path(), link)?;
            }
        }
    }
    Ok(inside(manifest))
}
