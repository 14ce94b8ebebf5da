//! Lists the folders and cases under `data`, each with its settings file.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::keys::GroupFile;
use crate::config::read_settings_file;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml;
use crate::fs::{extension, file_name, is_present, shown, slashed, too_large};
use crate::limits::{GROUP_LEVELS, SETTINGS_BYTES};
use crate::model::Diagnostic;
use crate::text::{into_string, length_with_constants, with_constants};

/// The folders directly under `data` that are read.
const TOP_FOLDERS: [&str; 4] = ["sample", "secret", "invalid_input", "invalid_inputs"];

pub struct DataFolder {
    /// Its path under `data`, which is empty for `data` itself.
    pub name: String,
    pub settings: Option<Box<GroupFile>>,
    /// Sorted by the bytes of their names, which is the order of judging.
    pub entries: Vec<DataEntry>,
}

pub enum DataEntry {
    Case(DataCase),
    Folder(DataFolder),
}

pub struct DataCase {
    pub name: String,
    pub input: PathBuf,
    pub settings: Option<Box<GroupFile>>,
}

impl DataFolder {
    /// Reads `data` or a folder under it, with everything that it contains.
    pub fn read(dir: PackageDir, folder: &Path, spec: &mut ProblemSpec) -> Result<Self> {
        let data = dir.folder.join("data");
        let name_of = |path: &Path| match path.strip_prefix(&data) {
            Ok(name) if name != "" => slashed(name),
            _ => String::new(),
        };
        ensure!(
            folder.iter().count() <= data.iter().count() + GROUP_LEVELS,
            "{} is more than {GROUP_LEVELS} folders deep",
            shown(folder)
        );
        let listing = dir.tree.list(folder)?;
        let mut paths: Vec<&PathBuf> = listing.folders.iter().chain(listing.files()).collect();
        paths.sort_by_key(|path| {
            if extension(path) == "in" { path.file_stem() } else { path.file_name() }
        });
        let mut entries = Vec::new();
        for path in paths {
            let is_folder = listing.folders.binary_search(path).is_ok();
            if is_folder && extension(path) == "files" {
                // These are a case's attachments.
                continue;
            }
            if !is_folder && extension(path) != "in" {
                if folder != data {
                    check_other_file(path, &mut spec.diagnostics);
                }
                continue;
            }
            if folder == data && !(is_folder && TOP_FOLDERS.iter().any(|top| path.ends_with(top))) {
                dir.tree.ignore(path, "outside data/sample and data/secret");
                continue;
            }
            if !check_name(path, &mut spec.diagnostics) {
                continue;
            }
            entries.push(if is_folder {
                DataEntry::Folder(Self::read(dir, path, spec)?)
            } else {
                DataEntry::Case(DataCase {
                    name: name_of(&path.with_extension("")),
                    input: path.clone(),
                    settings: read_settings(&path.with_extension("yaml"), spec)?,
                })
            });
        }
        let new = folder.join("test_group.yaml");
        let old = folder.join("testdata.yaml");
        if new.exists() && old.exists() {
            let text = format!("{} is ignored, because {} exists", shown(&old), file_name(&new));
            spec.diagnostics.push(Diagnostic::warning(text));
        }
        let settings = read_settings(if is_present(&new) { &new } else { &old }, spec)?;
        Ok(Self { name: name_of(folder), settings, entries })
    }

    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.entries.iter().filter_map(|entry| match entry {
            DataEntry::Folder(folder) => Some(folder),
            DataEntry::Case(_) => None,
        })
    }

    pub fn has_invalid_inputs(&self) -> bool {
        self.name.starts_with("invalid_input")
    }

    /// The names of all the cases under it, at any depth.
    pub fn case_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for entry in &self.entries {
            match entry {
                DataEntry::Case(case) => names.push(case.name.as_str()),
                DataEntry::Folder(folder) => names.extend(folder.case_names()),
            }
        }
        names
    }
}

/// Reports a file that is not an input, but suggests that a case was lost.
fn check_other_file(path: &Path, diagnostics: &mut Vec<Diagnostic>) {
    if extension(path) == "ans"
        && !path.with_extension("in").exists()
        && !path.with_extension("interaction").exists()
    {
        let text = format!("{} is an answer without an input", shown(path));
        diagnostics.push(Diagnostic::skipped(text));
    } else if extension(path).eq_ignore_ascii_case("in") {
        let text =
            format!("{} is ignored, because the name of an input must end in `.in`", shown(path));
        diagnostics.push(Diagnostic::warning(text));
    }
}

/// Returns whether the format allows a file's name, and warns if it does not.
pub fn check_name(path: &Path, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let name = file_name(path);
    let is_allowed = !name.starts_with('-')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-+".contains(&byte));
    if !is_allowed {
        diagnostics.push(Diagnostic::warning(format!(
            "{} is ignored, because the format allows only letters, digits and `_.-` in names",
            shown(path)
        )));
    }
    is_allowed
}

/// Reads a settings file that may be missing, with the package's `{{constants}}` filled in.
fn read_settings(path: &Path, spec: &mut ProblemSpec) -> Result<Option<Box<GroupFile>>> {
    if !is_present(path) {
        return Ok(None);
    }
    let text = read_settings_file(path)?;
    let constants = &spec.graders.constants;
    ensure!(
        length_with_constants(text.as_bytes(), constants) <= SETTINGS_BYTES,
        "cannot read {}: with its constants filled in, {}",
        shown(path),
        too_large(SETTINGS_BYTES)
    );
    let text = with_constants(text.as_bytes(), constants);
    let keys: GroupFile = yaml::parse(path, &into_string(text))?;
    spec.key_warnings.extend(&keys.key_warnings);
    spec.files.push(path.into());
    let score = &keys.static_validation_score;
    if score.number().is_ok() {
        return Err(score.place.error("scores from a static validator are not supported"));
    }
    Ok(Some(Box::new(keys)))
}
