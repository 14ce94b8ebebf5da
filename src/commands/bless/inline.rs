//! Reports the cases that are written in a settings file or an editor's file, which is not edited.

use std::collections::BTreeMap;
use std::path::Path;

use crate::fs::shown;
use crate::model::{Diagnostic, Problem};
use crate::text::listed;

/// A diagnostic for each file with cases whose answers would otherwise be written or replaced.
pub fn report_inline_cases(problem: &Problem, overwrite: bool) -> Vec<Diagnostic> {
    let mut names: BTreeMap<(&Path, bool), Vec<&str>> = BTreeMap::new();
    for case in problem.cases.iter() {
        if case.is_inline() && (overwrite || !case.has_answer()) {
            names.entry((&case.input, case.has_answer())).or_default().push(&case.name);
        }
    }
    let mut diagnostics = Vec::new();
    for ((file, has_answer), names) in names {
        let (file, names) = (shown(file), listed(names));
        diagnostics.push(if has_answer {
            Diagnostic::warning(format!(
                "bless does not edit {file}, so these keep their answers: {names}"
            ))
        } else {
            Diagnostic::skipped(format!(
                "bless does not edit {file}, so write the answers of these cases there: {names}"
            ))
        });
    }
    diagnostics
}
