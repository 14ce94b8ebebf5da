//! Helpers for the formats whose settings file lists cases or lies among them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::package_dir::{PackageDir, head};
use super::spec::ProblemSpec;
use super::yaml::{Keys, Map};
use crate::config::shortened;
use crate::fs::{extension, shown, slashed};
use crate::model::{AnswerSource, Case, Diagnostic, InputSource, Recipe};
use crate::text::{counted, did_you_mean, natural};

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

/// Refuses a map that has one of these keys.
pub fn refuse_keys<T>(map: &Map<T>, unsupported: &[&str]) -> Result<()> {
    match map.find_key(unsupported) {
        Some(key) => Err(key.place.error(format!("`{}` is not supported here", key.name))),
        None => Ok(()),
    }
}

/// Refuses the unknown keys of a case that has no answer. One may be a misspelt `answer_key`, and a
/// solver that prints nothing would then pass.
pub fn refuse_unknown_keys<T: Keys>(case: &Map<T>, answer_key: &str) -> Result<()> {
    let Some(key) = case.unknown_keys().next() else { return Ok(()) };
    let name = shortened(&key.name);
    let hint = did_you_mean(&name, case.known_keys.iter().copied());
    Err(key
        .place
        .error(format!("the key `{name}` is unknown, and the case has no `{answer_key}`{hint}")))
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

/// Warns of the inputs under a folder that are none of the problem's cases. `why` gives the judge's rule.
pub fn warn_of_unused_inputs(dir: PackageDir, spec: &mut ProblemSpec, why: &str) -> Result<()> {
    let used = HashSet::<&Path>::from_iter(spec.cases.iter().flat_map(Case::files));
    let mut pairs = paired_files(dir)?;
    pairs.retain(|(input, _)| !used.contains(input.as_path()));
    if let Some((first, _)) = pairs.first() {
        let count = counted(pairs.len(), "input") + if pairs.len() == 1 { " is" } else { " are" };
        let text = format!("{count} not used, such as {}: {why}", shown(first));
        spec.diagnostics.push(Diagnostic::warning(text));
    }
    Ok(())
}

/// The files of a case. Hydro and DMOJ take one that is not given for an empty one.
#[derive(Clone, Default)]
pub struct CaseFiles {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// Whether only ojrun's own rules found them. A missing answer is then unknown, not empty.
    pub is_guess: bool,
}

impl CaseFiles {
    pub fn new(input: Option<PathBuf>, answer: Option<PathBuf>) -> Self {
        Self { input, answer, is_guess: false }
    }

    /// The files of a case from `paired_files`.
    pub fn guessed(input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self { input: Some(input), answer, is_guess: true }
    }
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
    pub fn case(&mut self, folder: &Path, group: &str, files: CaseFiles) -> Case {
        let mut recipe = None;
        let has_empty_answer = files.answer.is_none() && !files.is_guess;
        if files.input.is_none() || has_empty_answer {
            recipe = Some(Arc::new(Recipe {
                input: files.input.is_none().then(|| InputSource::Text(String::new())),
                answer: has_empty_answer.then(|| AnswerSource::Text(String::new())),
                ..Recipe::default()
            }));
        }
        let input = files.input.unwrap_or_else(|| folder.join(group));
        let path = input.strip_prefix(folder).unwrap_or(&input);
        let plain =
            slashed(&if extension(path) == "in" { path.with_extension("") } else { path.into() });
        Case {
            name: self.unique(group, plain),
            input,
            answer: files.answer,
            recipe,
            ..Case::default()
        }
    }

    /// The name `plain`, or if that is taken, a name that starts with the group's.
    pub fn unique(&mut self, group: &str, plain: String) -> String {
        let in_group = format!("{group}/{plain}");
        let mut name = if self.names.contains(&plain) { in_group.clone() } else { plain };
        while !self.names.insert(name.clone()) {
            let number = self.last_numbers.entry(in_group.clone()).or_insert(1);
            *number += 1;
            name = format!("{in_group}-{number}");
        }
        name
    }
}
