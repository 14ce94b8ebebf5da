//! Collects what was done with the files of test runs, so that the user is told only once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::fs::{file_name, shown};
use crate::model::{Diagnostic, Diagnostics, TestRun};
use crate::text::{Conversion, counted, escape, problem_prefix};

/// The most solvers that the note on named files lists.
const MOST_SOLVERS: usize = 5;

#[derive(Default)]
pub struct Notes {
    inputs: Mutex<BTreeMap<PathBuf, Conversion>>,
    utf16_answers: Mutex<BTreeSet<PathBuf>>,
    /// What each solver that uses named files does with them, by its problem and its name.
    named_files: Mutex<BTreeMap<(String, String), String>>,
}

impl Notes {
    pub(super) fn add_input(&self, path: &Path, conversion: Conversion) {
        self.inputs.lock().insert(path.into(), conversion);
    }

    pub(super) fn add_utf16_answer(&self, path: &Path) {
        self.utf16_answers.lock().insert(path.into());
    }

    pub(super) fn add_named_files(
        &self,
        test: TestRun,
        input: Option<&Path>,
        output: Option<&Path>,
    ) {
        let uses = match (input.map(file_name), output.map(file_name)) {
            (Some(input), Some(output)) => format!("reads {input} and writes {output}"),
            (Some(input), None) => format!("reads {input}"),
            (None, Some(output)) => format!("writes {output}"),
            (None, None) => return,
        };
        let key = (test.problem.name.clone(), test.solver.name.clone());
        let mut all = self.named_files.lock();
        let known = all.entry(key).or_default();
        // A run that crashes may not get as far as its output.
        if uses.len() > known.len() {
            *known = escape(uses);
        }
    }

    pub fn report(&self, diagnostics: &Diagnostics) {
        self.report_conversions(diagnostics);
        let mut uses = Vec::new();
        for ((problem, solver), what) in self.named_files.lock().iter() {
            uses.push(format!("{}{solver} {what}", problem_prefix(problem)));
        }
        if uses.len() > MOST_SOLVERS {
            let more = counted(uses.len() - MOST_SOLVERS, "more solver");
            uses.splice(MOST_SOLVERS.., [format!("and {more}")]);
        }
        if !uses.is_empty() {
            let uses = uses.join("; ");
            let text = format!("named files were used in place of standard streams ({uses})");
            diagnostics.add(Diagnostic::info(text));
        }
    }

    fn report_conversions(&self, diagnostics: &Diagnostics) {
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
