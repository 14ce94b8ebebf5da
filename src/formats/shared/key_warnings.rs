//! The warnings about the unknown and repeated keys in a package's settings files.

use std::path::{Path, PathBuf};

use crate::config::{error_at_line, shortened};
use crate::model::Diagnostic;
use crate::text::{counted, did_you_mean};

/// If more different keys than this are unknown or repeated, they get a single warning.
const MAX_WARNINGS: usize = 5;

/// The keys to warn about. A key gets one warning, however many cases have it.
#[derive(Clone, Default)]
pub struct KeyWarnings {
    warnings: Vec<Warning>,
    /// The number of keys for which `warnings` had no room.
    others: usize,
}

#[derive(Clone)]
struct Warning {
    file: PathBuf,
    line: usize,
    key: String,
    text: String,
    count: usize,
}

impl KeyWarnings {
    pub fn add_unknown(&mut self, file: &Path, line: usize, key: &str, known: &[&str]) {
        self.add(file, line, key, 1, || {
            let key = shortened(key);
            let hint = did_you_mean(&key, known.iter().copied());
            format!("the key `{key}` is unknown, and has no effect{hint}")
        });
    }

    pub fn add_repeated(&mut self, file: &Path, line: usize, key: &str, later_line: usize) {
        self.add(file, line, key, 1, || {
            let key = shortened(key);
            format!("`{key}` is repeated in line {later_line}, which overrides this one")
        });
    }

    pub fn extend(&mut self, other: &Self) {
        for Warning { file, line, key, text, count } in &other.warnings {
            self.add(file, *line, key, *count, || text.clone());
        }
        self.others += other.others;
    }

    fn add(
        &mut self,
        file: &Path,
        line: usize,
        key: &str,
        count: usize,
        text: impl Fn() -> String,
    ) {
        if let Some(warning) = self.warnings.iter_mut().find(|warning| warning.key == key) {
            warning.count += count;
        } else if self.warnings.len() < MAX_WARNINGS {
            let (file, key) = (file.into(), key.into());
            self.warnings.push(Warning { file, line, key, text: text(), count });
        } else {
            self.others += count;
        }
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut sorted = Vec::from_iter(&self.warnings);
        sorted.sort_by_key(|warning| (&warning.file, warning.line));
        if self.others > 0 {
            let total = self.others + sorted.iter().map(|warning| warning.count).sum::<usize>();
            let ending = format!(" ({} more keys are unknown or repeated)", total - 1);
            return vec![sorted[0].diagnostic(&ending)];
        }
        let diagnostic = |warning: &Warning| match warning.count - 1 {
            0 => warning.diagnostic(""),
            more => warning.diagnostic(&format!(" (also in {})", counted(more, "other place"))),
        };
        sorted.into_iter().map(diagnostic).collect()
    }
}

impl Warning {
    fn diagnostic(&self, ending: &str) -> Diagnostic {
        Diagnostic::warning(format!("{}{ending}", error_at_line(&self.file, self.line, &self.text)))
    }
}
