//! A Cargo package's binaries and examples, read from its manifest and layout. Cargo itself is not run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::file_tree::FileTree;
use crate::config::{parse_toml, read_settings_file};
use crate::fs::{absolute, extension, file_name, file_stem};
use crate::model::{CargoBinary, Diagnostic};

#[derive(Deserialize)]
struct CargoManifest {
    package: Option<CargoPackage>,
    #[serde(default)]
    bin: Vec<Target>,
    #[serde(default)]
    example: Vec<Target>,
}

#[derive(Deserialize)]
struct CargoPackage {
    name: String,
    autobins: Option<bool>,
    autoexamples: Option<bool>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    path: Option<PathBuf>,
    /// An example may be a library.
    #[serde(default, rename = "crate-type")]
    crate_type: Vec<String>,
}

/// Entry points, each with its target's name.
type Entries = BTreeMap<PathBuf, String>;

/// The binaries of the Cargo package in a folder, or `None` if there is no package. A package without
/// any, such as a library, has its examples instead.
pub fn binaries(tree: &dyn FileTree, folder: &Path) -> Result<Option<Vec<CargoBinary>>> {
    let Some(mut targets) = targets(tree, folder)? else { return Ok(None) };
    if targets.iter().any(|target| !target.is_example) {
        targets.retain(|target| !target.is_example);
    }
    Ok(Some(targets))
}

/// The examples of the Cargo package in a folder.
pub fn examples(tree: &dyn FileTree, folder: &Path) -> Result<Vec<CargoBinary>> {
    Ok(targets(tree, folder)?.into_iter().flatten().filter(|target| target.is_example).collect())
}

/// The binary or example whose entry point this is, if a package around it has one.
pub fn binary_at(tree: &dyn FileTree, entry: &Path) -> Result<Option<CargoBinary>> {
    if extension(entry) != "rs" {
        return Ok(None);
    }
    for folder in entry.ancestors().skip(1) {
        if let Some(targets) = targets(tree, folder)? {
            return Ok(targets.into_iter().find(|target| target.entry == entry));
        }
    }
    Ok(None)
}

/// A package's binaries, and then its examples.
fn targets(tree: &dyn FileTree, folder: &Path) -> Result<Option<Vec<CargoBinary>>> {
    let path = folder.join("Cargo.toml");
    if !tree.may_contain(folder, "Cargo.toml") || !tree.projects().has_settings(&path) {
        return Ok(None);
    }
    let manifest = read_settings_file(&path).and_then(|text| parse_toml(&path, &text));
    let (package, declared_binaries, declared_examples) = match manifest {
        Ok(CargoManifest { package: Some(package), bin, example }) => (package, bin, example),
        Ok(_) => return Ok(None),
        Err(error) => {
            tree.report(&path, Diagnostic::error(&error));
            return Ok(Some(Vec::new()));
        }
    };
    let mut binaries = Entries::new();
    if let Some(src) = tree.child(folder, "src")? {
        binaries = conventional(tree, &src, "bin")?;
        if src.join("main.rs").is_file() {
            binaries.insert(src.join("main.rs"), package.name);
        }
    }
    let binaries = with_declared(folder, binaries, declared_binaries, package.autobins);
    let examples = conventional(tree, folder, "examples")?;
    let examples = with_declared(folder, examples, declared_examples, package.autoexamples);

    let project = tree.projects().with_settings_for(folder)?;
    let language = project.languages.named("rust")?;
    let mut targets = Vec::new();
    for (entries, is_example) in [(binaries, false), (examples, true)] {
        targets.extend(entries.into_iter().map(|(entry, name)| CargoBinary {
            manifest: path.clone(),
            name,
            is_example,
            entry,
            language: language.clone(),
            is_debug: false,
            feature_flags: Vec::new(),
            submission: None,
        }));
    }
    Ok(Some(targets))
}

/// The entry points that Cargo finds by default in the subfolder `name` of a folder.
fn conventional(tree: &dyn FileTree, folder: &Path, name: &str) -> Result<Entries> {
    let mut found = Entries::new();
    let Some(child) = tree.child(folder, name)? else { return Ok(found) };
    let listing = tree.list(&child)?;
    for file in listing.sources.iter().filter(|file| extension(file) == "rs") {
        found.insert(file.clone(), file_stem(file));
    }
    for folder in &listing.folders {
        found.insert(folder.join("main.rs"), file_name(folder));
    }
    found.retain(|entry, _| entry.is_file());
    Ok(found)
}

/// Applies a manifest's `[[bin]]` or `[[example]]` tables, and `autobins` or `autoexamples`.
fn with_declared(
    folder: &Path,
    conventional: Entries,
    declared: Vec<Target>,
    is_automatic: Option<bool>,
) -> Entries {
    let mut entries =
        if is_automatic == Some(false) { Entries::new() } else { conventional.clone() };
    for target in declared {
        let by_path = target.path.and_then(|path| absolute(&folder.join(path)).ok());
        let by_name = conventional.iter().find(|(_, name)| **name == target.name);
        if let Some(entry) = by_path.or_else(|| by_name.map(|(entry, _)| entry.clone())) {
            entries.retain(|_, name| *name != target.name);
            if target.crate_type.iter().all(|kind| kind == "bin") {
                entries.insert(entry, target.name);
            }
        }
    }
    entries
}
