//! The top folder of a checkout, whose own path is kept out of fingerprints.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use super::fingerprint::Fingerprint;
use crate::fs::is_under;
use crate::model::Problem;

#[derive(Clone, Debug)]
pub struct Root {
    pub path: PathBuf,
    /// The user's work tree, if this is the copy of one of its git revisions.
    pub work_tree: Option<PathBuf>,
}

impl Root {
    /// The git work tree that contains the first solver, or else the working folder.
    pub fn of(problems: &[Problem], working_folder: &Path) -> Self {
        let solver = problems.iter().flat_map(|problem| &problem.solvers).next();
        let start = solver.and_then(|solver| solver.program.path()).unwrap_or(working_folder);
        let top = start.ancestors().find(|folder| folder.join(".git").exists());
        Self { path: top.unwrap_or(working_folder).into(), work_tree: None }
    }

    /// The path from the root, or the same absolute path for a file outside it.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        if is_under(path, &self.path) {
            path.strip_prefix(&self.path).unwrap_or(path)
        } else {
            path
        }
    }

    /// The fingerprint of a value that contains paths. It is the same wherever the checkout is.
    pub fn fingerprint(&self, value: impl Debug) -> Fingerprint {
        Fingerprint::of(self.debug_text(value))
    }

    /// A value's `Debug` text without the root's path.
    pub(super) fn debug_text(&self, value: impl Debug) -> String {
        let mut text = format!("{value:?}");
        for root in [&self.path].into_iter().chain(&self.work_tree) {
            text = replace_folder(text, root, '\0');
        }
        text
    }
}

/// Puts a mark in the place of a folder, in the paths of a `Debug` text.
pub(super) fn replace_folder(mut text: String, folder: &Path, mark: char) -> String {
    let quoted = format!("{folder:?}");
    let escaped = &quoted[1..quoted.len() - 1];
    // `/a/b` is not the start of `/a/bc`.
    for next in ['/', '"', ':'] {
        text = text.replace(&format!("{escaped}{next}"), &format!("{mark}{next}"));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_root_itself_is_left_out() {
        let of =
            |root: &str, text: &str| Root { path: root.into(), work_tree: None }.fingerprint(text);
        assert_eq!(of("/a", "-I/a/lib:/a"), of("/x", "-I/x/lib:/x"));
        assert_ne!(of("/a", "/a/lib"), of("/x", "/x/other"));
        assert_ne!(of("/a", "/ab"), of("/x", "/xb"));
    }
}
