//! What the search notices on its way. Each entry keeps its path, so that those about problems
//! that are not selected can be left out.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::gaps::Gap;
use crate::model::Diagnostic;

#[derive(Default)]
pub struct Log {
    ignored: RefCell<BTreeMap<PathBuf, String>>,
    diagnostics: RefCell<Vec<(PathBuf, Diagnostic)>>,
    gaps: RefCell<Vec<Gap>>,
    suggestions: RefCell<Vec<(PathBuf, String)>>,
}

impl Log {
    /// Records why a path is not used. The first reason given for a path is kept.
    pub fn ignore(&self, path: &Path, reason: impl Into<String>) {
        self.ignored.borrow_mut().entry(path.into()).or_insert_with(|| reason.into());
    }

    pub fn is_ignored(&self, path: &Path) -> bool {
        self.ignored.borrow().contains_key(path)
    }

    pub fn report(&self, path: &Path, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push((path.into(), diagnostic));
    }

    pub fn warn(&self, path: &Path, text: String) {
        self.report(path, Diagnostic::warning(text));
    }

    /// Takes back what was reported about a path, once the settings have said what it is.
    pub fn withdraw(&self, path: &Path) {
        self.diagnostics.borrow_mut().retain(|(other, _)| other != path);
    }

    /// Reports files that may be cases. The `advice` is kept for a search that finds none.
    pub fn suggest_cases(&self, path: &Path, diagnostic: Diagnostic, advice: String) {
        self.suggest(path, advice);
        self.report(path, diagnostic);
    }

    /// Keeps advice for a search that finds no cases.
    pub fn suggest(&self, path: &Path, advice: String) {
        self.suggestions.borrow_mut().push((path.into(), advice));
    }

    pub fn first_suggestion_in(&self, folder: &Path) -> Option<String> {
        let suggestions = self.suggestions.borrow();
        let (_, advice) = suggestions.iter().find(|(path, _)| path.starts_with(folder))?;
        Some(advice.clone())
    }

    pub fn add_gap(&self, path: &Path, cause: impl Into<String>) {
        self.gaps.borrow_mut().push(Gap { path: path.into(), cause: cause.into() });
    }

    pub fn take_gaps(&self) -> Vec<Gap> {
        self.gaps.take()
    }

    /// Takes the ignored paths and the distinct diagnostics whose paths matter, sorted by path.
    pub fn take(
        &self,
        matters: impl Fn(&Path) -> bool,
    ) -> (Vec<(PathBuf, String)>, Vec<Diagnostic>) {
        let ignored = self.ignored.take().into_iter().filter(|(path, _)| matters(path)).collect();
        let mut diagnostics = self.diagnostics.take();
        diagnostics.sort_by(|(a, _), (b, _)| a.cmp(b));
        let mut seen = HashSet::new();
        diagnostics.retain(|(path, diagnostic)| matters(path) && seen.insert(diagnostic.clone()));
        (ignored, diagnostics.into_iter().map(|(_, diagnostic)| diagnostic).collect())
    }
}
