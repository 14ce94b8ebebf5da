//! A Cargo package's binaries, read from its manifest and layout. Cargo itself is not run.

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
    bin: Vec<BinTarget>,
}

#[derive(Deserialize)]
struct CargoPackage {
    name: String,
    autobins: Option<bool>,
}

#[derive(Deserialize)]
struct BinTarget {
    name: String,
    path: Option<PathBuf>,
}

/// The binaries of the Cargo package in a folder, or `None` if there is no package.
pub fn binaries(tree: &dyn FileTree, folder: &Path) -> Result<Option<Vec<CargoBinary>>> {
    let path = folder.join("Cargo.toml");
    if !tree.may_contain(folder, "Cargo.toml") || !tree.projects().has_settings(&path) {
        return Ok(None);
    }
    let manifest = read_settings_file(&path).and_then(|text| parse_toml(&path, &text));
    let (package, declared) = match manifest {
        Ok(CargoManifest { package: Some(package), bin }) => (package, bin),
        Ok(_) => return Ok(None),
        Err(error) => {
            tree.report(&path, Diagnostic::error(&error));
            return Ok(Some(Vec::new()));
        }
    };
    let conventional = conventional(tree, folder, &package.name)?;
    let mut by_entry =
        if package.autobins == Some(false) { BTreeMap::new() } else { conventional.clone() };
    for target in declared {
        let by_path = target.path.and_then(|path| absolute(&folder.join(path)).ok());
        let by_name = conventional.iter().find(|(_, name)| **name == target.name);
        if let Some(entry) = by_path.or_else(|| by_name.map(|(entry, _)| entry.clone())) {
            by_entry.retain(|_, name| *name != target.name);
            by_entry.insert(entry, target.name);
        }
    }
    let project = tree.projects().with_settings_for(folder)?;
    let language = project.languages.named("rust")?;
    let binary = |(entry, name)| CargoBinary {
        manifest: path.clone(),
        name,
        entry,
        language: language.clone(),
        is_debug: false,
        submission: None,
    };
    Ok(Some(by_entry.into_iter().map(binary).collect()))
}

/// The binary whose entry point this is, if a package around it has one.
pub fn binary_at(tree: &dyn FileTree, entry: &Path) -> Result<Option<CargoBinary>> {
    if extension(entry) != "rs" {
        return Ok(None);
    }
    for folder in entry.ancestors().skip(1) {
        if let Some(binaries) = binaries(tree, folder)? {
            return Ok(binaries.into_iter().find(|binary| binary.entry == entry));
        }
    }
    Ok(None)
}

/// The entry points that Cargo finds by default, each with its binary's name.
fn conventional(
    tree: &dyn FileTree,
    folder: &Path,
    package: &str,
) -> Result<BTreeMap<PathBuf, String>> {
    let mut found = BTreeMap::new();
    let Some(src) = tree.child(folder, "src")? else { return Ok(found) };
    found.insert(src.join("main.rs"), package.to_owned());
    if let Some(bin) = tree.child(&src, "bin")? {
        let listing = tree.list(&bin)?;
        for file in listing.sources.iter().filter(|file| extension(file) == "rs") {
            found.insert(file.clone(), file_stem(file));
        }
        for folder in &listing.folders {
            found.insert(folder.join("main.rs"), file_name(folder));
        }
    }
    found.retain(|entry, _| entry.is_file());
    Ok(found)
}
