/// Something to tell the user that belongs to no single row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub severity: Severity,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Info,
    Warning,
    /// Part of the job was left undone, which `--allow-skip` accepts.
    Skipped,
    /// Part of the job could not be done.
    Error,
}

impl Note {
    pub fn info(text: impl Into<String>) -> Self {
        Self { severity: Severity::Info, text: text.into() }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, text: text.into() }
    }

    pub fn skipped(text: impl Into<String>) -> Self {
        Self { severity: Severity::Skipped, text: text.into() }
    }

    pub fn error(error: &anyhow::Error) -> Self {
        Self { severity: Severity::Error, text: format!("{error:#}") }
    }
}
