//! Collects the files that had to be converted, so that the user is told only once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::fs::shown;
use crate::model::{Diagnostic, Diagnostics};
use crate::text::{Conversion, counted};

#[derive(Default)]
pub struct Conversions {
    inputs: Mutex<BTreeMap<PathBuf, Conversion>>,
    utf16_answers: Mutex<BTreeSet<PathBuf>>,
}

impl Conversions {
    pub(super) fn add_input(&self, path: &Path, conversion: Conversion) {
        self.inputs.lock().insert(path.into(), conversion);
    }

    pub(super) fn add_utf16_answer(&self, path: &Path) {
        self.utf16_answers.lock().insert(path.into());
    }

    pub fn report(&self, diagnostics: &Diagnostics) {
        let others = |count: usize, noun: &str| match count - 1 {
            0 => String::new(),
            more => format!(" for it and {}", counted(more, noun)),
        };
        let inputs = self.inputs.lock();
        if let Some((path, conversion)) = inputs.first_key_value() {
            diagnostics.add(Diagnostic::info(format!(
                "{} {conversion}; solvers got converted text{} (`--raw-input` gives them the bytes)",
                shown(path),
                others(inputs.len(), "other input")
            )));
        }
        let answers = self.utf16_answers.lock();
        if let Some(path) = answers.first() {
            diagnostics.add(Diagnostic::warning(format!(
                "{} is saved as UTF-16; the decoded text was used{}",
                shown(path),
                others(answers.len(), "other answer")
            )));
        }
    }
}
