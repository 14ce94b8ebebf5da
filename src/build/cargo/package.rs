//! A package as Cargo describes it, and the command lines that work on it.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use serde::Deserialize;

use super::mirror::Mirror;
use crate::build::Toolchain;
use crate::model::CargoBinary;

pub struct Cargo<'a> {
    pub program: PathBuf,
    pub toolchain: &'a Toolchain,
    pub binary: &'a CargoBinary,
    /// The package's own, or its image in the mirror.
    pub manifest: PathBuf,
    pub mirror: Mirror,
    pub target: PathBuf,
}

#[derive(Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    pub workspace_root: PathBuf,
}

#[derive(Deserialize)]
pub struct Package {
    pub id: String,
    pub manifest_path: PathBuf,
    source: Option<String>,
}

impl Metadata {
    /// The packages on this disk, as against those from a registry.
    pub fn local(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.source.is_none())
    }
}

impl Cargo<'_> {
    pub fn command(&self, arguments: &[&str]) -> Vec<OsString> {
        let arguments = arguments.iter().map(OsString::from);
        let manifest = ["--manifest-path".into(), self.manifest.clone().into()];
        [self.program.clone().into()].into_iter().chain(arguments).chain(manifest).collect()
    }

    pub fn env(&self) -> Vec<(String, OsString)> {
        let own = [
            ("RUSTC", self.toolchain.tool.clone()),
            ("CARGO_HOME", cargo_home()),
            ("CARGO_TARGET_DIR", self.target.clone()),
            ("CARGO_BUILD_BUILD_DIR", self.target.clone()),
            ("CARGO_TERM_COLOR", "never".into()),
            // A compiler cache would need to write outside the sandbox.
            ("RUSTC_WRAPPER", "".into()),
        ];
        own.into_iter()
            .map(|(name, value)| (name.into(), value.into()))
            .chain(build_variables(self.binary))
            .collect()
    }

    /// The files that steer the build, whether or not they exist.
    pub fn settings_files(&self, metadata: &Metadata) -> Vec<PathBuf> {
        let folders = || self.binary.manifest.ancestors().skip(1);
        let config_folders = folders().map(|folder| folder.join(".cargo")).chain([cargo_home()]);
        let configs = config_folders.flat_map(|it| [it.join("config.toml"), it.join("config")]);
        let manifests = folders().map(|folder| folder.join("Cargo.toml"));
        let dependencies = metadata.local().map(|package| package.manifest_path.clone());
        let lock = metadata.workspace_root.join("Cargo.lock");
        configs
            .chain(manifests)
            .chain(dependencies)
            .chain([lock])
            .map(|it| self.mirror.original(it))
            .collect()
    }

    /// All that the build has to read, but for the toolchain.
    pub fn sources(&self, metadata: &Metadata) -> impl Iterator<Item = PathBuf> {
        let packages = metadata
            .packages
            .iter()
            .map(|it| self.mirror.original(it.manifest_path.with_file_name("")));
        // A stranger's settings file could be a link to anything.
        let is_safe = |path: &PathBuf| !path.is_symlink() || path.starts_with(cargo_home());
        let settings = self.settings_files(metadata).into_iter().filter(is_safe);
        let fetched = ["registry", "git"].map(|name| cargo_home().join(name));
        packages.chain(settings).chain(fetched).chain([self.mirror.root.clone()])
    }
}

pub fn build_variables(binary: &CargoBinary) -> Vec<(String, OsString)> {
    let steers_builds =
        |name: &String| name.ends_with("RUSTFLAGS") || name.starts_with("CARGO_PROFILE_");
    let variables = env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok().filter(steers_builds)?, value)));
    let mut variables: Vec<_> = variables.collect();
    variables.sort();
    let checks = [
        ("DEBUG", "true"),
        ("DEBUG_ASSERTIONS", "true"),
        ("OVERFLOW_CHECKS", "true"),
        ("STRIP", "none"),
    ];
    let checks = checks.into_iter().filter(|_| binary.is_debug);
    variables
        .extend(checks.map(|(key, value)| (format!("CARGO_PROFILE_RELEASE_{key}"), value.into())));
    variables
}

pub fn cargo_home() -> PathBuf {
    let usual = || env::home_dir().unwrap_or_default().join(".cargo");
    env::var_os("CARGO_HOME").map_or_else(usual, PathBuf::from)
}
