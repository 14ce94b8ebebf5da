//! Short names that are unique: equal ones get as much path as parts them.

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
    /// The path from `base`, or the last part of one that lies outside it.
    pub fn under(base: &Path, path: &Path) -> Self {
        Self {
            path: path.into(),
            parts: path.strip_prefix(base).map_or(1, |rest| rest.iter().count()),
        }
    }

    /// The path from the root of its project, or its last part if it lies in none.
    pub fn in_project(projects: &Projects, path: &Path) -> Result<Self> {
        Ok(match projects.root(path)? {
            Some(root) => Self::under(&root, path),
            None => Self::last_part(path),
        })
    }

    pub fn last_part(path: &Path) -> Self {
        Self { path: path.into(), parts: 1 }
    }

    /// A name that is no path, and stays as it is.
    pub fn fixed(text: String) -> Self {
        Self { path: text.into(), parts: usize::MAX }
    }

    pub fn text(&self) -> String {
        if self.parts == usize::MAX {
            return slashed(&self.path);
        }
        let mut parts = self.path.iter();
        let dropped = self.path.iter().count().saturating_sub(self.parts);
        parts.by_ref().take(dropped).for_each(drop);
        slashed(parts.as_path())
    }

    fn grow(&mut self) -> bool {
        let can_grow = self.parts.saturating_add(1) < self.path.iter().count();
        self.parts += usize::from(can_grow);
        can_grow
    }
}

/// The names' texts, in the same order and all different.
pub fn unique_names(mut names: Vec<ShortName>) -> Vec<String> {
    let mut texts: Vec<String> = names.iter().map(ShortName::text).collect();
    loop {
        let mut holders: HashMap<&str, Vec<usize>> = HashMap::with_capacity(texts.len());
        for (index, text) in texts.iter().enumerate() {
            holders.entry(text).or_default().push(index);
        }
        let clashes: Vec<Vec<usize>> = holders.into_values().filter(|it| it.len() > 1).collect();
        if clashes.is_empty() {
            return texts;
        }
        for clash in clashes {
            let paths_differ = clash.iter().any(|&index| names[index].path != names[clash[0]].path);
            let grown = clash.iter().filter(|&&index| paths_differ && names[index].grow()).count();
            for (position, &index) in clash.iter().enumerate() {
                texts[index] = match (grown, position) {
                    (0, 0) => continue,
                    (0, _) => format!("{} #{}", texts[index], position + 1),
                    _ => names[index].text(),
                };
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
