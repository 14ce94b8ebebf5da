//! The `exclude` setting that leaves a case with only its first answer.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;

use globset::{GlobBuilder, GlobSetBuilder, escape};

use super::paired::Paired;
use super::words::role_of_name;
use crate::fs::{extension, split_path};

/// Suggests `exclude` settings that spare the inputs and first answers of all the `cases`.
pub struct ExcludeLines<'a> {
    cases: &'a [Paired<'a>],
    too_wide: OnceCell<HashSet<String>>,
    /// The folder and the extension of each file that some case needs.
    needed_kinds: OnceCell<HashSet<(&'a Path, &'a str)>>,
}

impl<'a> ExcludeLines<'a> {
    pub fn new(cases: &'a [Paired<'a>]) -> Self {
        Self { cases, too_wide: OnceCell::new(), needed_kinds: OnceCell::new() }
    }

    /// The line that leaves out a case's later answers, and if possible all files of their kinds.
    /// It is for the `ojrun.toml` in `root`.
    pub fn line_for(&self, case: &Paired, root: &Path) -> String {
        let too_wide = self.too_wide.get_or_init(|| self.find_too_wide());
        let mut quoted = Vec::new();
        for other in &case.other_answers {
            let mut globs = globs_of_kind(other, case.answer.unwrap_or(other)).into_iter();
            let glob = globs.find(|glob| !too_wide.contains(glob));
            let glob = glob.unwrap_or_else(|| self.local_glob(other, root));
            // A JSON string is a TOML string too.
            quoted.push(serde_json::Value::from(glob).to_string());
        }
        format!("exclude = [{}]", quoted.join(", "))
    }

    /// The globs for a kind of answer that also match a file that some case needs.
    fn find_too_wide(&self) -> HashSet<String> {
        let mut globs = HashSet::new();
        for case in self.cases {
            for other in &case.other_answers {
                globs.extend(globs_of_kind(other, case.answer.unwrap_or(other)));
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
        for needed in self.needed_files() {
            matched.extend(set.matches(needed));
        }
        matched.into_iter().map(|index| globs[index].clone()).collect()
    }

    /// A glob for the files with the extension of `other` in its folder, or else for `other` alone.
    fn local_glob(&self, other: &Path, root: &Path) -> String {
        let needed = self.needed_kinds.get_or_init(|| self.needed_files().map(kind).collect());
        let own = other.strip_prefix(root).unwrap_or(other);
        let suffix = format!(".{}", extension(other));
        if needed.contains(&kind(other)) || role_of_name(suffix.as_ref()).is_none() {
            return format!("/{}", literal(own));
        }
        format!("/{}*{}", literal(&own.with_file_name("")), escape(&suffix))
    }

    fn needed_files(&self) -> impl Iterator<Item = &'a Path> {
        self.cases.iter().flat_map(|case| case.answer.into_iter().chain([case.input]))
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

fn kind(file: &Path) -> (&Path, &str) {
    (split_path(file).0, extension(file))
}

/// A glob that matches exactly this path.
fn literal(path: &Path) -> String {
    escape(&path.to_string_lossy()).replace('\\', r"\\")
}
