//! Errors, warnings and notes that belong to no result.

use std::collections::HashSet;

use parking_lot::Mutex;
use strum::{EnumString, IntoStaticStr, VariantNames};

/// A message for the user that belongs to no single result.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub text: String,
}

/// What a diagnostic means for the run. From `Skipped` on, the run is incomplete.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Severity {
    #[strum(serialize = "note")]
    Info,
    Warning,
    /// Part of the run was skipped, which `--allow-skip` accepts.
    #[strum(serialize = "not judged")]
    Skipped,
    /// A timing or a score was too noisy to pass or fail, which `--allow-unclear` accepts.
    Unclear,
    /// Part of the run could not be done.
    Error,
}

impl Severity {
    /// The word that is printed before a diagnostic, and stored with it in reports.
    pub fn code(self) -> &'static str {
        self.into()
    }
}

impl Diagnostic {
    pub fn info(text: impl Into<String>) -> Self {
        Self { severity: Severity::Info, text: text.into() }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, text: text.into() }
    }

    pub fn skipped(text: impl Into<String>) -> Self {
        Self { severity: Severity::Skipped, text: text.into() }
    }

    pub fn unclear(text: impl Into<String>) -> Self {
        Self { severity: Severity::Unclear, text: text.into() }
    }

    pub fn error(error: &anyhow::Error) -> Self {
        Self { severity: Severity::Error, text: format!("{error:#}") }
    }
}

/// All the diagnostics of one command. Every stage adds to it, from any thread.
pub struct Diagnostics {
    all: Mutex<HashSet<Diagnostic>>,
    /// Called once for each distinct diagnostic, when it is added.
    show: fn(&Diagnostic),
}

impl Diagnostics {
    pub fn new(show: fn(&Diagnostic)) -> Self {
        Self { all: Mutex::default(), show }
    }

    pub fn add(&self, diagnostic: Diagnostic) {
        if self.all.lock().insert(diagnostic.clone()) {
            (self.show)(&diagnostic);
        }
    }

    pub fn extend(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.add(diagnostic);
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.all.lock().iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    pub fn sorted(&self) -> Vec<Diagnostic> {
        let mut found = Vec::from_iter(self.all.lock().iter().cloned());
        found.sort();
        found
    }

    /// The diagnostics that make the run incomplete, sorted.
    pub fn incomplete(&self) -> Vec<Diagnostic> {
        let mut found = self.sorted();
        found.retain(|diagnostic| diagnostic.severity >= Severity::Skipped);
        found
    }
}
