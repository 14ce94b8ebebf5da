//! Short, unique names. If two are the same, parent folders are added until they differ.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::config::Projects;
use crate::fs::slashed;

/// A name that is the last few parts of a path.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShortName {
    path: PathBuf,
    parts: usize,
}

impl ShortName {
    /// The path from `base`, or the last part of one outside it.
    pub fn under(base: &Path, path: &Path) -> Self {
        let parts = path.strip_prefix(base).map_or(1, |rest| rest.iter().count());
        Self { path: path.into(), parts }
    }

    /// The path from the root of its project, or its last part if it is in none.
    pub fn in_project(projects: &Projects, path: &Path) -> Result<Self> {
        Ok(match projects.root(path)? {
            Some(root) => Self::under(&root, path),
            None => Self::last_part(path),
        })
    }

    pub fn last_part(path: &Path) -> Self {
        Self { path: path.into(), parts: 1 }
    }

    /// A name that is not a path, and never grows.
    pub fn fixed(text: String) -> Self {
        Self { path: text.into(), parts: usize::MAX }
    }

    pub fn text(&self) -> String {
        if self.parts == usize::MAX {
            return slashed(&self.path);
        }
        let mut parts = self.path.iter();
        for _ in self.parts..self.path.iter().count() {
            parts.next();
        }
        slashed(parts.as_path())
    }

    /// Whether it has a parent folder left to add, other than the root.
    fn can_grow(&self) -> bool {
        self.parts.saturating_add(1) < self.path.iter().count()
    }
}

/// The names' texts, in the same order and all different.
pub fn unique_names(mut names: Vec<ShortName>) -> Vec<String> {
    let mut texts: Vec<String> = names.iter().map(ShortName::text).collect();
    loop {
        let mut by_text: HashMap<&str, Vec<usize>> = HashMap::with_capacity(texts.len());
        for (index, text) in texts.iter().enumerate() {
            by_text.entry(text).or_default().push(index);
        }
        let clashes: Vec<_> = by_text.into_values().filter(|indices| indices.len() > 1).collect();
        if clashes.is_empty() {
            return texts;
        }
        for clash in clashes {
            let paths_differ = clash.iter().any(|&index| names[index].path != names[clash[0]].path);
            if paths_differ && clash.iter().any(|&index| names[index].can_grow()) {
                for index in clash {
                    if names[index].can_grow() {
                        names[index].parts += 1;
                    }
                    texts[index] = names[index].text();
                }
            } else {
                for (position, index) in clash.into_iter().enumerate().skip(1) {
                    texts[index] = format!("{} #{}", texts[index], position + 1);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_equal_names_grow() {
        let paths = ["/p/x/a/m.c", "/p/y/a/m.c", "/p/b/m.c", "/p/n.c", "/q", "/q"];
        let names = unique_names(paths.map(|path| ShortName::last_part(Path::new(path))).into());
        assert_eq!(names, ["x/a/m.c", "y/a/m.c", "b/m.c", "n.c", "q", "q #2"]);
        assert_eq!(ShortName::under(Path::new("/p"), Path::new("/p")).text(), ".");
    }
}
