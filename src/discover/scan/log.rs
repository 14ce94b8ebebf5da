//! What discovery has to say about single paths.
//!
//! It looks around further than it was asked to, so each remark keeps its path, and only those
//! about the selection are passed on.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::gaps::Gap;
use crate::model::{Diagnostic, Severity};

/// Of more diagnostics than this with the same wording, only the first is shown.
const MOST_ALIKE: usize = 20;

#[derive(Default)]
pub struct Log {
    ignored: RefCell<BTreeMap<PathBuf, String>>,
    diagnostics: RefCell<Vec<(PathBuf, Diagnostic)>>,
    gaps: RefCell<Vec<Gap>>,
}

impl Log {
    /// The first reason given for a path stands.
    pub fn ignore(&self, path: &Path, reason: impl Into<String>) {
        self.ignored.borrow_mut().entry(path.into()).or_insert_with(|| reason.into());
    }

    pub fn is_ignored(&self, path: &Path) -> bool {
        self.ignored.borrow().contains_key(path)
    }

    pub fn report(&self, path: &Path, note: Diagnostic) {
        self.diagnostics.borrow_mut().push((path.into(), note));
    }

    pub fn warn(&self, path: &Path, text: String) {
        self.report(path, Diagnostic::warning(text));
    }

    pub fn add_gap(&self, path: &Path, cause: impl Into<String>) {
        self.gaps.borrow_mut().push(Gap { path: path.into(), cause: cause.into() });
    }

    pub fn take_gaps(&self) -> Vec<Gap> {
        self.gaps.take()
    }

    pub fn take(
        &self,
        matters: impl Fn(&Path) -> bool,
    ) -> (Vec<(PathBuf, String)>, Vec<Diagnostic>) {
        let ignored = self.ignored.take().into_iter().filter(|(path, _)| matters(path)).collect();
        let mut diagnostics = self.diagnostics.take();
        diagnostics.sort_by(|a, b| a.0.cmp(&b.0));
        let mut said = HashSet::new();
        diagnostics.retain(|(path, note)| matters(path) && said.insert(note.clone()));
        (ignored, diagnostics.into_iter().map(|(_, note)| note).collect())
    }
}

/// The diagnostics, with each long series of similar ones reduced to its first.
pub fn summarised(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut counts: HashMap<(Severity, String), usize> = HashMap::new();
    for diagnostic in &diagnostics {
        *counts.entry(wording(diagnostic)).or_default() += 1;
    }
    let mut kept = Vec::new();
    for mut diagnostic in diagnostics {
        let wording = wording(&diagnostic);
        let Some(&count) = counts.get(&wording) else { continue };
        if count > MOST_ALIKE {
            diagnostic.text += &format!(" (and {} more like it)", count - 1);
            counts.remove(&wording);
        }
        kept.push(diagnostic);
    }
    kept
}

/// A diagnostic's severity and its plain words, without paths, numbers and quoted names.
fn wording(diagnostic: &Diagnostic) -> (Severity, String) {
    let is_plain = |word: &&str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    (diagnostic.severity, diagnostic.text.split(' ').filter(is_plain).collect())
}
