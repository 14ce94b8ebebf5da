//! Reports the problems that have cases but no solver.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::layout::suggest_solver;
use super::scan::Tree;
use super::select::{Selected, literal_glob};
use crate::formats::CPH_FOLDER;
use crate::fs::{cache_folder, shell_path, shell_word, shown};
use crate::model::{Diagnostic, Problem, Program};
use crate::text::{counted, listed};

/// A diagnostic for each problem with a source that may be its solver, and one for all the others.
pub fn no_solvers(
    tree: &Tree,
    selected: &[Selected],
    problems: &[Problem],
    unsolved: &[Problem],
) -> Vec<Diagnostic> {
    if unsolved.is_empty() {
        return Vec::new();
    }
    let by_name: HashMap<&String, &Selected> =
        selected.iter().map(|problem| (&problem.name, problem)).collect();
    let programs = problems.iter().chain(unsolved).flat_map(Problem::programs);
    let used: HashSet<&Path> = programs.filter_map(Program::path).collect();
    let mut diagnostics = Vec::new();
    let mut without_candidate = Vec::new();
    let mut case_count = 0;
    for problem in unsolved {
        let folder = folder_of_cases(problem).unwrap_or(&problem.folder);
        let dir = &by_name[&problem.name].spec.dir;
        let Some(suggestion) = suggest_solver(tree, dir, &problem.cases, &used) else {
            without_candidate.push(shown(folder));
            case_count += problem.cases.len();
            continue;
        };
        let cases = match suggestion.input {
            Some(input) => shell_path(input),
            None => arguments_for_cases(problem, folder, problems),
        };
        let command = format!("ojrun {} {cases}", shell_path(&suggestion.solver));
        let advice = if suggestion.is_example {
            "it may be any of several sources, so name the right one, for example"
        } else {
            "name one, as in"
        };
        diagnostics.push(Diagnostic::skipped(format!(
            "no solver for the {} in {}; {advice} `{command}`",
            counted(problem.cases.len(), "case"),
            shown(folder)
        )));
    }
    if !without_candidate.is_empty() {
        diagnostics.push(Diagnostic::skipped(format!(
            "no solver for the {} in {}; add one, or name one on the command line",
            counted(case_count, "case"),
            listed(without_candidate)
        )));
    }
    diagnostics
}

/// The arguments that select a problem's cases in `folder`, and none of the `others`.
fn arguments_for_cases(problem: &Problem, folder: &Path, others: &[Problem]) -> String {
    const MOST_INPUTS: usize = 5;
    let shares_folder =
        |other: &&Problem| other.cases.iter().any(|case| case.input.starts_with(folder));
    let others = Vec::from_iter(others.iter().filter(shares_folder));
    if others.is_empty() {
        return shell_path(folder);
    }
    // `--problem round1` selects `round1/a` too.
    let prefix = format!("{}/", problem.name);
    if others.iter().any(|other| other.name.starts_with(&prefix)) {
        let inputs = problem.cases.iter().take(MOST_INPUTS).map(|case| shell_path(&case.input));
        return Vec::from_iter(inputs).join(" ");
    }
    format!("{} --problem {}", shell_path(folder), shell_word(literal_glob(&problem.name)))
}

/// The innermost folder with all the inputs, unless a tool keeps them where the user would not look.
fn folder_of_cases(problem: &Problem) -> Option<&Path> {
    let first = &problem.cases.first()?.input;
    let is_cached = cache_folder()
        .is_some_and(|cache| first.starts_with(&cache) != problem.folder.starts_with(&cache));
    if is_cached || first.ancestors().any(|folder| folder.ends_with(CPH_FOLDER)) {
        return None;
    }
    let has_all = |folder: &&Path| problem.cases.iter().all(|case| case.input.starts_with(folder));
    first.ancestors().skip(1).find(has_all)
}
