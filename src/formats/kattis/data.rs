//! The folders under `data`, each with its settings file.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::config::read_settings_file;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::Node;
use crate::fs::{extension, file_name, is_present, shown, slashed, too_large};
use crate::limits::{GROUP_LEVELS, SETTINGS_BYTES};
use crate::model::Diagnostic;
use crate::text::{length_with_constants, with_constants};

const SETTINGS_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score \
    reject_score range max_score score_aggregation static_validation_score require_pass args \
    input_validator_args output_validator_args static_validator_args input_visualizer_args \
    output_visualizer_args full_feedback scoring hint description";

pub struct DataFolder {
    /// Its path under `data`, which is empty for `data` itself.
    pub name: String,
    pub settings: Option<Node>,
    /// In the order of their names' bytes, as they are judged.
    pub entries: Vec<Entry>,
}

pub enum Entry {
    Test(Test),
    Folder(DataFolder),
}

pub struct Test {
    pub name: String,
    pub input: PathBuf,
    pub settings: Option<Node>,
}

/// Settings files from the outermost to the innermost.
pub struct Inherited<'a>(pub Vec<&'a Node>);

impl<'a> Inherited<'a> {
    pub fn and(&self, inner: Option<&'a Node>) -> Self {
        Self(self.0.iter().copied().chain(inner).collect())
    }

    /// Each key comes from the innermost file that has it.
    pub fn at<T>(&self, keys: &[&str], read: impl Fn(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.0.iter().rev().find_map(|node| node.at(keys, &read).transpose()).transpose()
    }
}

impl DataFolder {
    /// With the samples, the secret cases and the invalid inputs.
    pub fn read(dir: PackageDir, spec: &mut ProblemSpec) -> Result<Self> {
        Self::at(dir, &dir.folder.join("data"), spec)
    }

    fn at(dir: PackageDir, folder: &Path, spec: &mut ProblemSpec) -> Result<Self> {
        let data = dir.folder.join("data");
        let name_of = |path: &Path| {
            path.strip_prefix(&data).ok().filter(|it| *it != "").map(slashed).unwrap_or_default()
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
            let is_input = !is_folder && extension(path) == "in";
            if is_folder && extension(path) == "files" {
                continue;
            } else if folder == data && !(is_folder && is_judged(path)) {
                if is_folder || is_input {
                    dir.tree.ignore(path, "outside data/sample and data/secret");
                }
            } else if (is_folder || is_input) && !has_legal_name(path, &mut spec.diagnostics) {
                continue;
            } else if is_folder {
                entries.push(Entry::Folder(Self::at(dir, path, spec)?));
            } else if is_input {
                let settings = read_settings(&path.with_extension("yaml"), spec)?;
                entries.push(Entry::Test(Test {
                    name: name_of(&path.with_extension("")),
                    input: path.clone(),
                    settings,
                }));
            } else if extension(path) == "ans"
                && !path.with_extension("in").exists()
                && !path.with_extension("interaction").exists()
            {
                spec.diagnostics.push(Diagnostic::skipped(format!(
                    "{} is an answer without an input",
                    shown(path)
                )));
            } else if extension(path).eq_ignore_ascii_case("in") {
                let text = format!("{} is left out, since an input must end in `.in`", shown(path));
                spec.diagnostics.push(Diagnostic::warning(text));
            }
        }
        let [new, old] = SETTINGS_FILES.map(|name| folder.join(name));
        if new.exists() && old.exists() {
            let text = format!("{} is not read, since {} is there", shown(&old), file_name(&new));
            spec.diagnostics.push(Diagnostic::warning(text));
        }
        let settings = read_settings(if is_present(&new) { &new } else { &old }, spec)?;
        Ok(Self { name: name_of(folder), settings, entries })
    }

    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Folder(folder) => Some(folder),
            Entry::Test(_) => None,
        })
    }

    pub fn holds_invalid_inputs(&self) -> bool {
        self.name.starts_with("invalid_input")
    }

    /// The names of all the tests beneath it.
    pub fn test_names(&self) -> Vec<&str> {
        let names = self.entries.iter().flat_map(|entry| match entry {
            Entry::Test(test) => vec![test.name.as_str()],
            Entry::Folder(folder) => folder.test_names(),
        });
        names.collect()
    }
}

fn is_judged(folder: &Path) -> bool {
    ["sample", "secret", "invalid_input", "invalid_inputs"]
        .iter()
        .any(|name| folder.ends_with(name))
}

/// The format leaves out what has another name, which its owner may not know.
pub fn has_legal_name(path: &Path, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let name = file_name(path);
    let is_legal = !name.starts_with('-')
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.-+".contains(&it));
    if !is_legal {
        diagnostics.push(Diagnostic::warning(format!(
            "{} is left out, since the format allows only letters, digits and `_.-` in names",
            shown(path)
        )));
    }
    is_legal
}

fn read_settings(path: &Path, spec: &mut ProblemSpec) -> Result<Option<Node>> {
    if !is_present(path) {
        return Ok(None);
    }
    let (text, constants) = (read_settings_file(path)?, &spec.graders.constants);
    ensure!(
        length_with_constants(text.as_bytes(), constants) <= SETTINGS_BYTES,
        "cannot read {}: with its constants filled in, {}",
        shown(path),
        too_large(SETTINGS_BYTES)
    );
    let text = with_constants(text.as_bytes(), constants);
    let node = Node::parse(path, &String::from_utf8_lossy(&text))?;
    spec.diagnostics.extend(node.keys_without_effect(KEYS)?);
    spec.files.push(path.into());
    match node.get("static_validation_score")? {
        Some(score) if score.number().is_ok() => {
            Err(score.fault("scores from a static validator are not supported"))
        }
        _ => Ok(Some(node)),
    }
}
