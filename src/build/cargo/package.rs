//! A package as Cargo describes it, and the command lines that work on it.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use serde::Deserialize;

use super::mirror::Mirror;
use crate::build::toolchain::Toolchain;
use crate::model::CargoBinary;

/// How to call Cargo for one binary.
pub struct Cargo<'a> {
    pub program: PathBuf,
    pub toolchain: &'a Toolchain,
    pub binary: &'a CargoBinary,
    /// The package's `Cargo.toml`, or the link to it in the mirror.
    pub manifest: PathBuf,
    pub mirror: Mirror,
    pub target: PathBuf,
}

/// The output of `cargo metadata`.
#[derive(Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    pub workspace_root: PathBuf,
}

#[derive(Deserialize)]
pub struct Package {
    pub id: String,
    pub name: String,
    pub manifest_path: PathBuf,
    pub source: Option<String>,
}

impl Metadata {
    /// The user's own packages, which do not come from a registry or from git.
    pub fn local(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.source.is_none())
    }
}

impl Cargo<'_> {
    pub fn command(&self, arguments: &[&str]) -> Vec<OsString> {
        let mut words = vec![self.program.clone().into()];
        words.extend(arguments.iter().map(OsString::from));
        words.extend(["--manifest-path".into(), self.manifest.clone().into()]);
        words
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
        let own = own.into_iter().map(|(name, value)| (name.into(), value.into()));
        own.chain(build_variables(self.binary)).collect()
    }

    /// The files that configure the build, whether or not they exist.
    pub fn settings_files(&self, metadata: &Metadata) -> Vec<PathBuf> {
        let mut files = vec![metadata.workspace_root.join("Cargo.lock")];
        files.extend(["config.toml", "config"].map(|name| cargo_home().join(name)));
        for folder in self.binary.manifest.ancestors().skip(1) {
            let names = ["Cargo.toml", ".cargo/config.toml", ".cargo/config"];
            files.extend(names.map(|name| folder.join(name)));
        }
        files.extend(metadata.local().map(|package| package.manifest_path.clone()));
        files.into_iter().map(|path| self.mirror.original(path)).collect()
    }

    /// All that the build has to read, except for the toolchain.
    pub fn sources(&self, metadata: &Metadata) -> Vec<PathBuf> {
        let mut paths = self.settings_files(metadata);
        // An untrusted settings file could be a link to anything.
        paths.retain(|path| !path.is_symlink() || path.starts_with(cargo_home()));
        for package in &metadata.packages {
            paths.push(self.mirror.original(package.manifest_path.with_file_name("")));
        }
        paths.push(cargo_home().join("registry"));
        // One submission could have Cargo check out another there.
        if self.binary.submission.is_none() {
            paths.push(cargo_home().join("git"));
        }
        paths.push(self.mirror.root.clone());
        paths
    }
}

/// The variables that change what Cargo builds: the user's own, and those for `--debug`.
pub fn build_variables(binary: &CargoBinary) -> Vec<(String, OsString)> {
    let mut variables = Vec::new();
    for (name, value) in env::vars_os() {
        let Ok(name) = name.into_string() else { continue };
        if name.ends_with("RUSTFLAGS") || name.starts_with("CARGO_PROFILE_") {
            variables.push((name, value));
        }
    }
    variables.sort();
    if binary.is_debug {
        for key in ["DEBUG", "DEBUG_ASSERTIONS", "OVERFLOW_CHECKS"] {
            variables.push((format!("CARGO_PROFILE_RELEASE_{key}"), "true".into()));
        }
        variables.push(("CARGO_PROFILE_RELEASE_STRIP".into(), "none".into()));
    }
    variables
}

pub fn cargo_home() -> PathBuf {
    let default = || env::home_dir().unwrap_or_default().join(".cargo");
    env::var_os("CARGO_HOME").map_or_else(default, PathBuf::from)
}
