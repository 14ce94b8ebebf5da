//! Helpers for the formats whose settings file lists cases or lies among them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::package_dir::{PackageDir, head};
use crate::fs::{extension, slashed};
use crate::model::Case;
use crate::text::natural;

/// Whether a line near the start of a file begins with one of these keys.
pub fn has_key(path: &Path, keys: &[&str]) -> bool {
    has_setting(path, |key, _| keys.contains(&key))
}

/// Whether a `key: value` line near the start of a file matches. The file need not be valid YAML.
pub fn has_setting(path: &Path, matches: impl Fn(&str, &str) -> bool) -> bool {
    head(path)
        .lines()
        .filter_map(|line| line.split_once(':'))
        .any(|(key, value)| matches(key, value.trim().trim_matches(['"', '\''])))
}

pub fn has_inputs(folder: &Path) -> bool {
    let Ok(entries) = folder.read_dir() else { return false };
    entries.flatten().any(|entry| extension(&entry.path()) == "in")
}

/// The inputs under a folder, each with its answer, in natural order.
pub fn paired_files(dir: PackageDir) -> Result<Vec<(PathBuf, Option<PathBuf>)>> {
    let listings = dir.tree.walk_all(dir.folder)?;
    let files: Vec<&Path> =
        listings.values().flat_map(|listing| &listing.data).map(PathBuf::as_path).collect();
    let mut pairs = dir.tree.pair(&files);
    pairs.sort_by(|(one, _), (other, _)| natural(&slashed(one), &slashed(other)));
    Ok(pairs)
}

/// Gives cases the names that they would have without a settings file, as far as those are unique.
#[derive(Default)]
pub struct Namer {
    names: HashSet<String>,
    /// For each name that was taken, the last number that was appended to it.
    last_numbers: HashMap<String, usize>,
}

impl Namer {
    /// A case named by its path under `folder`. If that name is taken, as when several groups list
    /// the same file, the group's name is put in front.
    pub fn case(
        &mut self,
        folder: &Path,
        group: &str,
        input: PathBuf,
        answer: Option<PathBuf>,
    ) -> Case {
        let path = input.strip_prefix(folder).unwrap_or(&input);
        let plain =
            slashed(&if extension(path) == "in" { path.with_extension("") } else { path.into() });
        let in_group = format!("{group}/{plain}");
        let mut name = if self.names.contains(&plain) { in_group.clone() } else { plain };
        while !self.names.insert(name.clone()) {
            let number = self.last_numbers.entry(in_group.clone()).or_insert(1);
            *number += 1;
            name = format!("{in_group}-{number}");
        }
        Case { name, input, answer, ..Case::default() }
    }
}
