//! Splits the names of many files. `1.in` and `27.in` in one folder have the same *pattern*,
//! `0.in`, which is split only once.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::rc::Rc;

use super::words::{RoleWord, SplitName};
use crate::fs::split_path;

/// A file with the split form of its pattern and of its folder.
#[derive(Clone, Copy)]
pub struct SplitFile<'a> {
    pub path: &'a Path,
    pub name: &'a SplitName,
    pub folder: &'a SplitName,
    /// The index of its pattern.
    pub pattern: usize,
}

struct NamePattern {
    name: SplitName,
    folder: Rc<SplitName>,
    /// A number shared by the patterns that differ only in role words, separators and letter case.
    identity: usize,
}

pub struct SplitFiles<'a> {
    paths: &'a [&'a Path],
    patterns: Vec<NamePattern>,
    pattern_of: Vec<usize>,
}

impl<'a> SplitFiles<'a> {
    pub fn new(paths: &'a [&'a Path]) -> Self {
        let mut patterns = Vec::new();
        let mut pattern_of = Vec::with_capacity(paths.len());
        let mut identities: HashMap<Vec<u8>, usize> = HashMap::new();
        let folder_of = |path: &&'a Path| split_path(path).0.as_os_str();
        for siblings in paths.chunk_by(|a, b| folder_of(a) == folder_of(b)) {
            let folder = Rc::new(SplitName::of_path(folder_of(&siblings[0]).as_ref()));
            let mut add_pattern = |masked: &Vec<u8>| {
                let name = SplitName::of_file(masked);
                let text = [&folder.identity[..], &name.identity].concat().to_ascii_lowercase();
                let next = identities.len();
                let identity = *identities.entry(text).or_insert(next);
                patterns.push(NamePattern { name, folder: folder.clone(), identity });
                patterns.len() - 1
            };
            let mut known: HashMap<Vec<u8>, usize> = HashMap::new();
            for path in siblings {
                pattern_of.push(*known.entry(masked(path)).or_insert_with_key(&mut add_pattern));
            }
        }
        Self { paths, patterns, pattern_of }
    }

    pub fn get(&self, index: usize) -> SplitFile<'_> {
        let pattern = self.pattern_of[index];
        let NamePattern { name, folder, .. } = &self.patterns[pattern];
        SplitFile { path: self.paths[index], name, folder, pattern }
    }

    /// Sorted `(group, file)` indices. A group is the files with one identity, numbers included.
    pub fn grouped(&self) -> Vec<(usize, usize)> {
        let mut groups = HashMap::with_capacity(self.paths.len() / 2);
        let mut grouped = Vec::with_capacity(self.paths.len());
        for (index, path) in self.paths.iter().enumerate() {
            let key =
                (self.patterns[self.pattern_of[index]].identity, ByNumbers(split_path(path).1));
            grouped.push((*groups.entry(key).or_insert(index), index));
        }
        grouped.sort_unstable();
        grouped
    }
}

/// The file's name, with `0` for each number.
fn masked(path: &Path) -> Vec<u8> {
    let mask = |&byte: &u8| if byte.is_ascii_digit() { b'0' } else { byte };
    let mut name: Vec<u8> = split_path(path).1.iter().map(mask).collect();
    name.dedup_by(|a, b| [*a, *b] == *b"00");
    name
}

/// A name that is compared and hashed by its numbers alone.
#[derive(Eq)]
struct ByNumbers<'a>(&'a [u8]);

impl ByNumbers<'_> {
    fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.0.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty())
    }
}

impl PartialEq for ByNumbers<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Hash for ByNumbers<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for number in self.iter() {
            number.hash(state);
        }
    }
}

impl SplitFile<'_> {
    /// Whether it has a neutral extension, or none.
    pub fn is_plain(&self) -> bool {
        self.name.has_neutral_extension || !split_path(self.path).1.contains(&b'.')
    }

    pub fn without_extension(&self) -> &[u8] {
        let path = self.path.as_os_str().as_encoded_bytes();
        &path[..path.len() - self.path.extension().map_or(0, |extension| extension.len() + 1)]
    }

    /// Its role words, less one for each that `other` has too.
    pub fn roles_beyond(&self, other: Self) -> Vec<RoleWord> {
        let mut roles = [&self.folder.roles[..], &self.name.roles].concat();
        for word in other.folder.roles.iter().chain(&other.name.roles) {
            if let Some(at) = roles.iter().position(|own| own == word) {
                roles.swap_remove(at);
            }
        }
        roles
    }
}
