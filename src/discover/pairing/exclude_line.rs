//! The `exclude` setting that leaves a case with only its first answer.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;

use globset::{GlobBuilder, GlobSetBuilder, escape};

use super::paired::Paired;
use super::words::role_of_name;
use crate::fs::extension;

/// Suggests `exclude` settings that spare the inputs and first answers of all the `cases`.
pub struct ExcludeLines<'a> {
    cases: &'a [Paired<'a>],
    too_wide: OnceCell<HashSet<String>>,
}

impl<'a> ExcludeLines<'a> {
    pub fn new(cases: &'a [Paired<'a>]) -> Self {
        Self { cases, too_wide: OnceCell::new() }
    }

    /// The line that leaves out a case's later answers, and if possible all files of their kinds.
    /// It is for the `ojrun.toml` in `root`.
    pub fn line_for(&self, case: &Paired, root: &Path) -> String {
        let too_wide = self.too_wide.get_or_init(|| self.find_too_wide());
        let mut quoted = Vec::new();
        for other in case.answers.iter().skip(1) {
            let mut globs = globs_of_kind(other, case.answers[0]).into_iter();
            let glob = globs.find(|glob| !too_wide.contains(glob));
            let glob = glob.unwrap_or_else(|| exact_glob(other, root));
            // A JSON string is a TOML string too.
            quoted.push(serde_json::Value::from(glob).to_string());
        }
        format!("exclude = [{}]", quoted.join(", "))
    }

    /// The globs for a kind of answer that also match a file that some case needs.
    fn find_too_wide(&self) -> HashSet<String> {
        let mut globs = HashSet::new();
        for case in self.cases {
            for other in case.answers.iter().skip(1) {
                globs.extend(globs_of_kind(other, case.answers[0]));
            }
        }
        let globs = Vec::from_iter(globs);
        let mut builder = GlobSetBuilder::new();
        for glob in &globs {
            match GlobBuilder::new(&format!("**/{glob}")).literal_separator(true).build() {
                Ok(glob) => builder.add(glob),
                Err(_) => return globs.into_iter().collect(),
            };
        }
        let Ok(set) = builder.build() else { return globs.into_iter().collect() };
        let mut matched = HashSet::new();
        for case in self.cases {
            for needed in case.answers.first().into_iter().chain([&case.input]) {
                matched.extend(set.matches(needed));
            }
        }
        matched.into_iter().map(|index| globs[index].clone()).collect()
    }
}

/// Globs for the files that are named like `other`, the widest first: `*.res`, then `test*.res`.
fn globs_of_kind(other: &Path, answer: &Path) -> Vec<String> {
    let mut globs = Vec::new();
    let suffix = format!(".{}", extension(other));
    if role_of_name(suffix.as_ref()).is_some() {
        globs.push(format!("*{}", escape(&suffix)));
    }
    let shared = other.ancestors().find(|above| answer.starts_with(above));
    let own = literal(shared.and_then(|shared| other.strip_prefix(shared).ok()).unwrap_or(other));
    let mut glob = String::from(if own.contains('/') { "**/" } else { "" });
    for character in own.chars() {
        if !character.is_ascii_digit() {
            glob.push(character);
        } else if !glob.ends_with('*') {
            glob.push('*');
        }
    }
    globs.push(glob);
    globs
}

/// A glob for `other` alone, in the `ojrun.toml` of the folder `root`.
fn exact_glob(other: &Path, root: &Path) -> String {
    format!("/{}", literal(other.strip_prefix(root).unwrap_or(other)))
}

/// A glob that matches exactly this path.
fn literal(path: &Path) -> String {
    escape(&path.to_string_lossy()).replace('\\', r"\\")
}
