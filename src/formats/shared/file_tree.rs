//! The view of the disk that discovery gives to the formats.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use crate::config::Projects;
use crate::language::imports::Scanner;
use crate::model::Diagnostic;

/// The entries of one folder, except those that are ignored.
#[derive(Default)]
pub struct Listing {
    pub folders: Vec<PathBuf>,
    /// Files in a known language. These and the folders are sorted.
    pub sources: Vec<PathBuf>,
    /// Files that could be inputs or answers.
    pub data: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
    /// Whether all of `data` is known to end in `.in`, `.out` or `.ans`.
    pub has_only_cases: bool,
}

impl Listing {
    /// The part of `data` to search for files that are not plain cases. A large folder often has none.
    pub fn data_to_search(&self) -> &[PathBuf] {
        if self.has_only_cases { &[] } else { &self.data }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.iter().chain(&self.data).chain(&self.others)
    }
}

/// Folders with their listings.
pub type Listings = BTreeMap<PathBuf, Rc<Listing>>;

/// The folders as discovery sees them. Reading through it obeys `exclude` and the limits on links,
/// and reads each folder once.
pub trait FileTree {
    fn projects(&self) -> &Projects;

    /// The reader of sources, which finds their entry points and imports.
    fn scanner(&self) -> &Scanner;

    fn list(&self, folder: &Path) -> Result<Rc<Listing>>;

    /// False if the folder is known to have no entry of this name, which saves a system call. The
    /// name must have no digit.
    fn may_contain(&self, folder: &Path, name: &str) -> bool;

    /// Lists a folder and all the folders beneath it.
    fn walk_all(&self, top: &Path) -> Result<Listings>;

    /// The inputs among these files, each with its answer, as their names pair them.
    fn pair(&self, files: &[&Path]) -> Vec<(PathBuf, Option<PathBuf>)>;

    /// Unpacks a zip into the cache, and returns the folder with its contents.
    fn unpack(&self, archive: &Path) -> Result<PathBuf>;

    /// Whether a folder has a name such as `tests` or `secret`, which is not a problem's own.
    fn has_generic_name(&self, folder: &Path) -> bool;

    /// Records why a path is not used, for `ojrun list`.
    fn ignore(&self, path: &Path, reason: &str);

    /// Records a diagnostic, which is shown if `path` belongs to a selected problem.
    fn report(&self, path: &Path, diagnostic: Diagnostic);

    fn warn(&self, path: &Path, text: String) {
        self.report(path, Diagnostic::warning(text));
    }

    /// The subfolder with this name, in any letter case.
    fn child(&self, folder: &Path, name: &str) -> Result<Option<PathBuf>> {
        let is_named =
            |child: &&PathBuf| child.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        Ok(self.list(folder)?.folders.iter().find(is_named).cloned())
    }
}
