//! A Cargo package's binaries, read from its manifest and layout. Cargo itself is not run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::file_tree::FileTree;
use crate::config::read_settings_file;
use crate::fs::{absolute, extension, file_name, file_stem, shown};
use crate::model::{CargoBinary, Diagnostic};
use crate::text::escape;

#[derive(Deserialize)]
struct Manifest {
    package: Option<Package>,
    #[serde(default)]
    bin: Vec<Target>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    autobins: Option<bool>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    path: Option<PathBuf>,
}

/// `None` where the folder is no package.
pub fn binaries(tree: &dyn FileTree, folder: &Path) -> Result<Option<Vec<CargoBinary>>> {
    let path = folder.join("Cargo.toml");
    if !tree.projects().has_settings(&path) {
        return Ok(None);
    }
    let text = match read_settings_file(&path) {
        Ok(text) => text,
        Err(error) => {
            tree.report(&path, Diagnostic::error(&error));
            return Ok(Some(Vec::new()));
        }
    };
    let (package, declared) = match toml::from_str(&text) {
        Ok(Manifest { package: Some(package), bin }) => (package, bin),
        Ok(_) => return Ok(None),
        Err(error) => {
            let line = error
                .span()
                .and_then(|span| text.get(..span.start))
                .map_or(0, |it| it.matches('\n').count());
            let error =
                anyhow::anyhow!("{}, line {}: {}", shown(&path), line + 1, escape(error.message()));
            tree.report(&path, Diagnostic::error(&error));
            return Ok(Some(Vec::new()));
        }
    };
    let conventional = conventional(tree, folder, &package.name)?;
    let mut by_entry =
        if package.autobins == Some(false) { BTreeMap::new() } else { conventional.clone() };
    for target in declared {
        let by_name = || {
            conventional
                .iter()
                .find(|(_, name)| **name == target.name)
                .map(|(entry, _)| entry.clone())
        };
        if let Some(entry) =
            target.path.and_then(|path| absolute(&folder.join(path)).ok()).or_else(by_name)
        {
            by_entry.retain(|_, name| *name != target.name);
            by_entry.insert(entry, target.name);
        }
    }
    let project = tree.projects().governing(folder)?;
    let language = project.languages.named("rust")?;
    let binary = |(entry, name)| CargoBinary {
        manifest: path.clone(),
        name,
        entry,
        language: language.clone(),
        is_debug: false,
    };
    Ok(Some(by_entry.into_iter().map(binary).collect()))
}

/// The binary whose entry point this is, if a package around it has one.
pub fn binary_at(tree: &dyn FileTree, entry: &Path) -> Result<Option<CargoBinary>> {
    for folder in entry.ancestors().skip(1).filter(|_| extension(entry) == "rs") {
        if let Some(binaries) = binaries(tree, folder)? {
            return Ok(binaries.into_iter().find(|binary| binary.entry == entry));
        }
    }
    Ok(None)
}

/// The entry points that Cargo finds untold, each with its binary's name.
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
        let files = listing.sources.iter().filter(|file| extension(file) == "rs");
        found.extend(files.map(|file| (file.clone(), file_stem(file))));
        found.extend(
            listing.folders.iter().map(|folder| (folder.join("main.rs"), file_name(folder))),
        );
    }
    found.retain(|entry, _| entry.is_file());
    Ok(found)
}
