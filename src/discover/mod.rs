//! Turns a command line and the folders that it names into `Problem`s.
//!
//! `search` finds a `ProblemSpec` for each problem, `select` applies the command line, and
//! `resolve` the settings.

mod archive;
mod conventions;
mod gap_report;
mod layout;
mod pairing;
mod preferred;
mod request;
mod resolve;
mod scan;
mod search;
mod select;
mod unmatched;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::formats::CPH_FOLDER;
use crate::fs::{cache_folder, shell_path, shown, split_path};
use crate::language::Languages;
use crate::model::{Diagnostic, Problem, Program};
use crate::text::{counted, natural};
pub use conventions::{is_special_folder, reason_to_skip};
pub use pairing::{answer_path, is_role_folder, pair};
pub use request::{Argument, Filters, NamedStressPrograms, Request};
pub use scan::tree::FOLDER_TAGS;
use scan::tree::Tree;
use scan::{gaps, log};
use search::Search;
use select::filter::Filter;
pub use select::filter::literal;
pub use select::scope::Scope;
use select::selection::{NamedSolver, Selected, Selector, Targets};

pub struct Discovery {
    pub scope: Scope,
    /// Sorted by name. Each has a solver, and a case or a kit.
    pub problems: Vec<Problem>,
    /// Problems that have cases but no solver.
    pub unsolved: Vec<Problem>,
    /// Paths that play no part, with the reasons.
    pub ignored: Vec<(PathBuf, String)>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A fault in one problem becomes a note, so that the others still run.
pub fn discover(request: &Request) -> Result<Discovery> {
    let projects = request.projects()?;
    let targets = Targets::sort(request, &projects)?;
    let paths = targets.folders.iter().chain(&targets.case_files).map(PathBuf::as_path);
    let named = paths.chain(targets.solvers.iter().filter_map(NamedSolver::path));
    let tree = Tree::new(projects, named.map(Path::to_owned).collect());
    let search = Search::new(&tree, targets.case_files.iter().cloned().collect());
    let selection = Selector::select(&search, &targets, request)
        .map_err(|error| gaps::explain(error, tree.log.take_gaps(), &targets.folders))?;
    let judges_what_it_finds = selection.iter().all(|choice| choice.selection.named.is_empty());
    let filters = &request.filters;
    if judges_what_it_finds
        && request.stress_programs.is_none()
        && filters.problems.is_empty()
        && filters.variants.is_empty()
    {
        unmatched::remark_on_strays(&search, &targets.folders, &selection)?;
    }

    let choices = chosen_problems(selection, filters)?;
    let mut problems = Vec::new();
    let mut faults = Vec::from_iter(targets.faults.iter().map(Diagnostic::error));
    let mut generated = resolve::GeneratedTotal::default();
    for Selected { name, spec, selection } in &choices {
        match resolve::resolve(&tree, name, spec, selection, request, &mut generated) {
            Ok(problem) => problems.push(problem),
            Err(error) => faults.push(Diagnostic::error(&error)),
        }
    }
    if faults.is_empty() {
        preferred::check_use(request, &problems)?;
    }
    let scope = Scope::new(&tree.projects, &targets, &choices, &problems, filters)?;
    filter_within(&mut problems, filters)?;
    let unsolved: Vec<Problem> = problems.extract_if(.., |it| it.solvers.is_empty()).collect();

    let mut subjects = subjects(&choices);
    if filters.problems.is_empty() {
        subjects.extend(targets.folders.iter().map(PathBuf::as_path));
        subjects.extend(targets.solvers.iter().filter_map(NamedSolver::path));
    }
    let dirs: HashSet<&Path> =
        choices.iter().map(|choice| choice.spec.dir.folder.as_path()).collect();
    let mut in_use: HashSet<&Path> =
        problems.iter().flat_map(Problem::programs).filter_map(Program::path).collect();
    in_use
        .extend(problems.iter().flat_map(|problem| &problem.settings_files).map(PathBuf::as_path));
    let matters =
        |path: &Path| dirs.contains(path) || path.ancestors().any(|it| subjects.contains(it));
    let (ignored, mut diagnostics) = tree.log.take(|path| matters(path) && !in_use.contains(path));
    diagnostics.extend(tree.projects.owners.take_warnings());
    diagnostics.extend(gap_report::report(tree.log.take_gaps(), &choices, matters));
    let mut diagnostics = log::summarised(diagnostics);
    faults.dedup();
    diagnostics.extend(unsolved.iter().map(no_solver).chain(faults));
    Ok(Discovery { scope, problems, unsolved, ignored, diagnostics })
}

/// The languages that hold in the working folder.
pub fn languages_here() -> Result<Languages> {
    let projects = Request::default().projects()?;
    Ok(projects.around(&projects.here)?.languages.clone())
}

/// The choices that pass `--problem`, each with its final name, sorted.
fn chosen_problems(mut choices: Vec<Selected>, filters: &Filters) -> Result<Vec<Selected>> {
    let names: Vec<String> = choices.iter().map(|choice| choice.name.clone()).collect();
    let filter = Filter::new("--problem", &filters.problems)?;
    choices.retain(|choice| filter.passes(&choice.name));
    filter.demand_matches(&names)?;
    choices.sort_by(|a, b| natural(&a.name, &b.name));
    Ok(choices)
}

/// Applies `--variant` and `--case`, and drops the problems of which they leave nothing.
fn filter_within(problems: &mut Vec<Problem>, filters: &Filters) -> Result<()> {
    let variants = Filter::new("--variant", &filters.variants)?;
    if !variants.is_empty() {
        let offered: Vec<String> =
            problems.iter().flat_map(|it| &it.solvers).map(|it| it.name.clone()).collect();
        problems
            .iter_mut()
            .for_each(|problem| problem.solvers.retain(|it| variants.passes(&it.name)));
        problems.retain(|problem| !problem.solvers.is_empty());
        variants.demand_matches(&offered)?;
    }
    let cases = Filter::new("--case", &filters.cases)?;
    if !cases.is_empty() {
        let offered: Vec<String> =
            problems.iter().flat_map(|it| it.cases.iter()).map(|it| it.name.clone()).collect();
        problems.iter_mut().for_each(|problem| problem.select_cases(|it| cases.passes(&it.name)));
        cases.demand_matches(&offered)?;
    }
    problems.retain(|problem| !problem.cases.is_empty() || problem.stress_programs.is_some());
    Ok(())
}

/// The paths that the chosen problems' cases and solvers come from.
fn subjects(choices: &[Selected]) -> HashSet<&Path> {
    let mut subjects = HashSet::new();
    for Selected { spec, selection: choice, .. } in choices {
        if choice.wants_all_cases() {
            let inputs = spec.cases.iter().map(|case| case.input.as_path());
            let answers = spec.cases.iter().filter_map(|case| case.answer.as_deref());
            let mut folders = Vec::from_iter(inputs.chain(answers).map(|it| split_path(it).0));
            folders.dedup_by_key(|it| it.as_os_str());
            subjects.extend(folders);
        } else {
            subjects.extend(choice.case_paths.iter().map(PathBuf::as_path));
        }
        if choice.named.is_empty() {
            subjects.extend(
                spec.dir
                    .solver_locations
                    .iter()
                    .map(|place| place.path())
                    .filter(|it| **it != spec.dir.folder || spec.dir.named_cases.is_some()),
            );
        }
    }
    subjects
}

fn no_solver(problem: &Problem) -> Diagnostic {
    let inputs = || problem.cases.iter().map(|case| case.input.as_path());
    let holds_all = |folder: &&Path| inputs().all(|input| input.starts_with(folder));
    let is_at_hand = |input: &&Path| {
        !input.ancestors().any(|it| it.ends_with(CPH_FOLDER))
            && cache_folder()
                .is_none_or(|cache| input.starts_with(&cache) == problem.folder.starts_with(&cache))
    };
    let folder = inputs()
        .take(1)
        .filter(is_at_hand)
        .flat_map(|input| input.ancestors().skip(1))
        .find(holds_all)
        .unwrap_or(&problem.folder);
    Diagnostic::skipped(format!(
        "no solver for the {} in {}; name one, as in `ojrun SOLVER {}`",
        counted(problem.cases.len(), "case"),
        shown(folder),
        shell_path(folder)
    ))
}
