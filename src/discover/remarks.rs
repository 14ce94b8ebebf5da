//! What discovery has to say about single paths.
//!
//! It looks around further than it was asked to, so each remark keeps its path, and only those
//! about the selection are passed on.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::model::Diagnostic;

#[derive(Default)]
pub struct Remarks {
    ignored: RefCell<BTreeMap<PathBuf, String>>,
    notes: RefCell<Vec<(PathBuf, Diagnostic)>>,
}

impl Remarks {
    /// The first reason given for a path stands.
    pub fn ignore(&self, path: &Path, reason: impl Into<String>) {
        self.ignored.borrow_mut().entry(path.into()).or_insert_with(|| reason.into());
    }

    pub fn is_ignored(&self, path: &Path) -> bool {
        self.ignored.borrow().contains_key(path)
    }

    pub fn note(&self, path: &Path, note: Diagnostic) {
        self.notes.borrow_mut().push((path.into(), note));
    }

    pub fn warn(&self, path: &Path, text: String) {
        self.note(path, Diagnostic::warning(text));
    }

    pub fn take(
        &self,
        matters: impl Fn(&Path) -> bool,
    ) -> (Vec<(PathBuf, String)>, Vec<Diagnostic>) {
        let ignored = self.ignored.take().into_iter().filter(|(path, _)| matters(path)).collect();
        let mut notes = self.notes.take();
        notes.sort_by(|a, b| a.0.cmp(&b.0));
        let mut said = HashSet::new();
        notes.retain(|(path, note)| matters(path) && said.insert(note.clone()));
        (ignored, notes.into_iter().map(|(_, note)| note).collect())
    }
}
