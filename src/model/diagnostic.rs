use parking_lot::{Mutex, MutexGuard};
use std::collections::HashSet;

/// A message for the user that belongs to no single row.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub text: String,
}

/// What a diagnostic means for the run. From `Skipped` on, the run is incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Info,
    Warning,
    /// Part of the job was not judged, which `--allow-skip` accepts.
    Skipped,
    /// The gate could not settle a timing, which `--allow-unclear` accepts.
    Unclear,
    /// Part of the job could not be done.
    Error,
}

impl Severity {
    pub const ALL: [Self; 5] =
        [Self::Info, Self::Warning, Self::Skipped, Self::Unclear, Self::Error];

    pub fn code(self) -> &'static str {
        match self {
            Self::Info => "note",
            Self::Warning => "warning",
            Self::Skipped => "not judged",
            Self::Unclear => "unclear",
            Self::Error => "error",
        }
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
        if self.all().insert(diagnostic.clone()) {
            (self.show)(&diagnostic);
        }
    }

    pub fn extend(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.add(diagnostic);
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.all().iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// Those that make the run incomplete, sorted.
    pub fn incomplete(&self) -> Vec<Diagnostic> {
        let mut found = Vec::from_iter(self.all().iter().cloned());
        found.retain(|diagnostic| diagnostic.severity >= Severity::Skipped);
        found.sort();
        found
    }

    fn all(&self) -> MutexGuard<'_, HashSet<Diagnostic>> {
        self.all.lock()
    }
}
