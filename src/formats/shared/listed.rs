//! What the settings files of Hydro and DMOJ share: cases that are listed or paired by name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::package_dir::{PackageDir, head};
use crate::fs::{extension, slashed};
use crate::model::Case;
use crate::text::natural;

/// Whether a file has a line that starts with one of these keys.
pub fn has_key(path: &Path, keys: &[&str]) -> bool {
    has_setting(path, |key, _| keys.contains(&key))
}

/// The same by any test of a key and its value, for a file that may not be sound YAML.
pub fn has_setting(path: &Path, test: impl Fn(&str, &str) -> bool) -> bool {
    head(path)
        .lines()
        .filter_map(|line| line.split_once(':'))
        .any(|(key, value)| test(key, value.trim().trim_matches(['"', '\''])))
}

pub fn has_inputs(folder: &Path) -> bool {
    folder.read_dir().into_iter().flatten().flatten().any(|it| extension(&it.path()) == "in")
}

/// The inputs in a folder, each with its answer, in natural order.
pub fn paired_in(dir: PackageDir, folder: &Path) -> Result<Vec<(PathBuf, Option<PathBuf>)>> {
    let listings = dir.tree.walk_all(folder)?;
    let files: Vec<&Path> =
        listings.values().flat_map(|it| &it.data).map(PathBuf::as_path).collect();
    let mut pairs = dir.tree.pair(&files);
    pairs.sort_by(|a, b| natural(&slashed(&a.0), &slashed(&b.0)));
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
    /// A file that several groups list is a case of each.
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
