//! Chooses what to tell the user. The search looks further than it was asked to, so only what it
//! logged about the selected problems is passed on.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::conventions::{child_towards, is_generic, is_solver_folder};
use super::request::Filters;
use super::scan::{Gap, Tree, is_settings_file};
use super::select::{NamedSolver, Selected, Targets};
use crate::config::{PROBLEM_FILE, PROJECT_FILE};
use crate::formats::FileTree;
use crate::fs::{shown, split_path};
use crate::model::{Case, Diagnostic, Problem, Program, Severity};

/// Of more diagnostics than this with the same wording, only the first is shown.
const MOST_ALIKE: usize = 20;
/// The same for notes and warnings.
const MOST_ALIKE_WARNINGS: usize = 5;

/// Empties the log. Returns the ignored paths and the diagnostics that concern the selection.
pub fn take_relevant(
    tree: &Tree,
    targets: &Targets,
    filters: &Filters,
    selected: &[Selected],
    problems: &[Problem],
) -> (Vec<(PathBuf, String)>, Vec<Diagnostic>) {
    let mut searched = HashSet::new();
    if filters.problems.is_empty() {
        searched.extend(targets.folders.iter().map(PathBuf::as_path));
        searched.extend(targets.solvers.iter().filter_map(NamedSolver::path));
    }
    let problem_folders: HashSet<&Path> =
        selected.iter().map(|problem| problem.spec.dir.folder.as_path()).collect();
    // This goes through all the cases, and is seldom needed.
    let selected_paths = LazyCell::new(|| selected_paths(selected));
    let is_searched = |path: &Path| {
        problem_folders.contains(path)
            || path.ancestors().any(|above| searched.contains(above))
            || path.ancestors().any(|above| selected_paths.contains(above))
    };
    let mut used = HashSet::new();
    for problem in problems {
        used.extend(problem.programs().filter_map(Program::path));
        used.extend(problem.settings_files.iter().map(PathBuf::as_path));
    }
    let (ignored, mut diagnostics) =
        tree.log.take(|path| is_searched(path) && !used.contains(path));
    diagnostics.extend(unread_settings(tree, problems, &searched, &used));
    diagnostics.extend(tree.projects.owners.take_warnings());
    diagnostics.extend(relevant_gaps(tree.log.take_gaps(), selected, is_searched));
    (ignored, summarised(diagnostics))
}

/// Reports each `problem.toml` that no problem reads, above a problem or beside its solver. Only in the
/// `searched` folders are all problems known.
fn unread_settings(
    tree: &Tree,
    problems: &[Problem],
    searched: &HashSet<&Path>,
    used: &HashSet<&Path>,
) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    let mut diagnostics = Vec::new();
    for problem in problems {
        let sources = problem.solvers.iter().filter_map(|solver| solver.program.path());
        for start in sources.chain([problem.folder.as_path()]) {
            for folder in start.ancestors().skip(1).take_while(|folder| seen.insert(*folder)) {
                let file = || folder.join(PROBLEM_FILE);
                if tree.may_contain(folder, PROBLEM_FILE)
                    && folder.ancestors().any(|above| searched.contains(above))
                    && !used.contains(file().as_path())
                    && tree.projects.has_settings(&file())
                    && !tree.projects.owners.submissions.contains(folder)
                    && !tree
                        .projects
                        .with_settings_for(folder)
                        .is_ok_and(|project| project.excludes(&file()))
                {
                    diagnostics.push(Diagnostic::skipped(format!(
                        "{} is not read, because it is in no problem's folder; move it there, or \
                         call it {PROJECT_FILE} to apply it to all problems below it",
                        shown(&file())
                    )));
                }
            }
        }
    }
    diagnostics
}

/// The paths that the selected cases and solvers come from.
fn selected_paths(selected: &[Selected]) -> HashSet<&Path> {
    let mut paths = HashSet::new();
    for Selected { spec, selection, .. } in selected {
        if selection.has_all_cases {
            let inputs = spec.cases.iter().map(|case| case.input.as_path());
            let answers = spec.cases.iter().filter_map(|case| case.answer.as_deref());
            let mut folders = Vec::from_iter(inputs.chain(answers).map(|file| split_path(file).0));
            folders.dedup_by_key(|folder| folder.as_os_str());
            paths.extend(folders);
        } else {
            paths.extend(selection.case_paths.iter().map(PathBuf::as_path));
        }
        if selection.named_solvers.is_empty() {
            for location in &spec.dir.solver_locations {
                if location.path() != spec.dir.folder || spec.dir.named_cases.is_some() {
                    paths.insert(location.path());
                }
            }
        }
    }
    paths
}

/// The diagnostics for the gaps that lie in a searched folder or a selected problem.
fn relevant_gaps(
    gaps: Vec<Gap>,
    selected: &[Selected],
    is_searched: impl Fn(&Path) -> bool,
) -> Vec<Diagnostic> {
    if gaps.is_empty() {
        return Vec::new();
    }
    // A case's own file is reported in its result.
    let cases = selected.iter().flat_map(|problem| problem.spec.cases.iter());
    let case_files: HashSet<&Path> = cases.flat_map(Case::files).collect();
    let mut diagnostics = Vec::new();
    for gap in gaps {
        let path = gap.path.as_path();
        let matters = is_searched(path) || selected.iter().any(|problem| may_need(problem, path));
        if matters && !case_files.contains(path) {
            let text = format!("{}; fix it, or add it to `exclude` in ojrun.toml", gap.message());
            diagnostics.push(Diagnostic::skipped(text));
        }
    }
    diagnostics.sort();
    diagnostics
}

/// Whether a path that cannot be read may be a selected part of this problem.
fn may_need(Selected { spec, selection, .. }: &Selected, path: &Path) -> bool {
    if !selection.has_all_cases && !is_settings_file(path) && !is_solver_folder(path) {
        return false;
    }
    let mut own_folders = spec.declared_in.iter().chain(&spec.dir.named_cases);
    if own_folders.any(|folder| path.starts_with(folder)) {
        return true;
    }
    let Some(top) = child_towards(&spec.dir.folder, path) else { return false };
    is_generic(top)
        || (is_solver_folder(top) && selection.named_solvers.is_empty())
        || (top == path && !path.is_dir())
}

/// The diagnostics, with each long series of similar ones reduced to its first.
fn summarised(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut counts: HashMap<(Severity, String), usize> = HashMap::new();
    for diagnostic in &diagnostics {
        *counts.entry(wording(diagnostic)).or_default() += 1;
    }
    let mut kept = Vec::new();
    for mut diagnostic in diagnostics {
        let wording = wording(&diagnostic);
        let Some(&count) = counts.get(&wording) else { continue };
        let most =
            if diagnostic.severity <= Severity::Warning { MOST_ALIKE_WARNINGS } else { MOST_ALIKE };
        if count > most {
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
