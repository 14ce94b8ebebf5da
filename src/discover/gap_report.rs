//! Reports the gaps in a search that concern the selected problems.

use std::collections::HashSet;
use std::path::Path;

use super::conventions::{is_generic, is_solver_folder};
use super::scan::gaps::{Gap, is_settings_file};
use super::select::selection::Selected;
use crate::model::Diagnostic;

/// The diagnostics for the gaps that the selection takes in.
pub fn report(
    gaps: Vec<Gap>,
    choices: &[Selected],
    is_searched: impl Fn(&Path) -> bool,
) -> Vec<Diagnostic> {
    if gaps.is_empty() {
        return Vec::new();
    }
    // A case's own file is reported in its row.
    let cases = choices.iter().flat_map(|choice| choice.spec.cases.iter());
    let case_files: HashSet<&Path> = cases.flat_map(|case| case.files()).collect();
    let mut diagnostics = Vec::new();
    for gap in gaps {
        let matters = is_searched(&gap.path) || choices.iter().any(|choice| affects(&gap, choice));
        if matters && !case_files.contains(gap.path.as_path()) {
            let text = format!("{}; `exclude` in ojrun.toml skips it", gap.message());
            diagnostics.push(Diagnostic::skipped(text));
        }
    }
    diagnostics.sort();
    diagnostics
}

/// Whether it may hide a part of the chosen problem.
fn affects(gap: &Gap, selected: &Selected) -> bool {
    let (spec, choice, path) = (&selected.spec, &selected.selection, &gap.path);
    if !choice.wants_all_cases() && !is_settings_file(path) && !is_solver_folder(path) {
        return false;
    }
    let mut own_folders = spec.declared_in.iter().chain(&spec.dir.named_cases);
    if own_folders.any(|folder| path.starts_with(folder)) {
        return true;
    }
    let is_in_home = |entry: &&Path| entry.parent() == Some(&spec.dir.folder);
    let Some(top) = path.ancestors().find(is_in_home) else { return false };
    is_generic(top)
        || (is_solver_folder(top) && choice.named.is_empty())
        || (top == path && !path.is_dir())
}
