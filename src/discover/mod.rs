//! Turns a command line and the folders that it names into `Problem`s.
//!
//! `tree` lists folders, `pairing` finds the cases in them, `home` says which problem those belong
//! to, and `solvers` finds its programs. A `package` says all that of itself. `select` applies the
//! command line, and `assemble` the settings.

mod archive;
mod assemble;
mod cargo;
mod case_names;
mod cms;
mod config;
mod dmoj;
mod draft;
mod duplicates;
mod editors;
mod filter;
mod fittings;
mod gaps;
mod generated;
mod groups;
mod home;
mod hydro;
mod kattis;
mod kit;
mod library_checker;
mod links;
mod listed;
mod names;
mod naming;
mod owners;
mod package;
mod pairing;
mod places;
mod polygon;
mod preferred;
mod project;
mod readable;
mod remarks;
mod scope;
mod select;
mod settings;
mod solvers;
mod split;
mod staff;
mod strays;
mod survey;
mod tree;
mod variants;
mod xml;
mod yaml;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::fs::{cache_folder, shell_path, shown, split_path};
use crate::language::Languages;
use crate::model::{Diagnostic, Problem, Program, Sandbox};
use crate::text::{counted, natural};
pub use editors::{CPH_FOLDER, Task};
use filter::Filter;
pub use filter::{Filters, literal};
pub use kit::NamedStressPrograms;
pub use names::{is_special_folder, reason_to_skip};
pub use pairing::{answer_path, is_role_folder, pair};
use project::Projects;
pub use scope::Scope;
use select::{Choice, Named, Selection, Targets};
pub use settings::{CheckerChoice, Overrides};
use survey::Survey;
pub use tree::FOLDER_TAGS;
use tree::Tree;

/// What the command line asks for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// In the order in which they were typed.
    pub arguments: Vec<Argument>,
    /// Stands in for the working folder.
    pub here: Option<PathBuf>,
    /// Languages, tools and flags, each of which makes a variant of every source.
    pub forms: Vec<String>,
    /// Languages that win the endings that they share with others.
    pub languages: Vec<String>,
    pub overrides: Overrides,
    pub filters: Filters,
    pub sandbox: Sandbox,
    pub overrun: Option<f64>,
    /// Whether to run input validators.
    pub validate: bool,
    /// Whether to run those that there are, where having none is no fault.
    pub wants_validators: bool,
    /// Whether solvers are built to show their faults, and not for speed.
    pub is_debug: bool,
    /// Set where inputs are to be generated, so that a problem needs no cases.
    pub stress_programs: Option<NamedStressPrograms>,
    /// Set where the solvers will be judged by another problem's cases and rules.
    pub wants_only_solvers: bool,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Path(PathBuf),
    Solver(PathBuf),
    Command(String),
}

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
    let projects = Projects::new(request)?;
    let targets = Targets::sort(request, &projects)?;
    let paths = targets.folders.iter().chain(&targets.case_files).map(PathBuf::as_path);
    let named = paths.chain(targets.solvers.iter().filter_map(Named::path));
    let tree = Tree::new(projects, named.map(Path::to_owned).collect());
    let survey = Survey::new(&tree, targets.case_files.iter().cloned().collect());
    let selection = Selection::make(&survey, &targets, request)
        .map_err(|error| gaps::explain(error, tree.remarks.take_gaps(), &targets.folders))?;
    let judges_what_it_finds = selection.0.values().all(|choice| choice.named.is_empty());
    let filters = &request.filters;
    if judges_what_it_finds
        && request.stress_programs.is_none()
        && filters.problems.is_empty()
        && filters.variants.is_empty()
    {
        strays::remark_on_strays(&survey, &targets.folders, &selection)?;
    }

    let choices = chosen_problems(&selection, filters)?;
    let mut problems = Vec::new();
    let mut faults = Vec::from_iter(targets.faults.iter().map(Diagnostic::error));
    for (name, choice) in &choices {
        match assemble::assemble(&tree, name.clone(), choice, request) {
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
        subjects.extend(targets.solvers.iter().filter_map(Named::path));
    }
    let homes: HashSet<&Path> =
        choices.iter().map(|(_, choice)| choice.draft.home.folder.as_path()).collect();
    let mut in_use: HashSet<&Path> =
        problems.iter().flat_map(Problem::programs).filter_map(Program::path).collect();
    in_use
        .extend(problems.iter().flat_map(|problem| &problem.settings_files).map(PathBuf::as_path));
    let matters =
        |path: &Path| homes.contains(path) || path.ancestors().any(|it| subjects.contains(it));
    let (ignored, mut diagnostics) =
        tree.remarks.take(|path| matters(path) && !in_use.contains(path));
    diagnostics.extend(tree.projects.owners.take_warnings());
    diagnostics.extend(gaps::report(tree.remarks.take_gaps(), &choices, matters));
    let mut diagnostics = remarks::summarised(diagnostics);
    faults.dedup();
    diagnostics.extend(unsolved.iter().map(no_solver).chain(faults));
    Ok(Discovery { scope, problems, unsolved, ignored, diagnostics })
}

/// The languages that hold in the working folder.
pub fn languages_here() -> Result<Languages> {
    let projects = Projects::new(&Request::default())?;
    Ok(projects.around(&projects.here)?.languages.clone())
}

/// The choices that pass `--problem`, each with its final name, sorted.
fn chosen_problems<'a>(
    selection: &'a Selection,
    filters: &Filters,
) -> Result<Vec<(String, &'a Choice)>> {
    let names = naming::unique(selection.0.keys().map(|home| home.name.clone()).collect());
    let filter = Filter::new("--problem", &filters.problems)?;
    let mut choices: Vec<_> = names.iter().cloned().zip(selection.0.values()).collect();
    choices.retain(|(name, _)| filter.passes(name));
    filter.demand_matches(&names)?;
    choices.sort_by(|a, b| natural(&a.0, &b.0));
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
fn subjects<'a>(choices: &[(String, &'a Choice)]) -> HashSet<&'a Path> {
    let mut subjects = HashSet::new();
    for (_, choice) in choices {
        let draft = &*choice.draft;
        if choice.wants_all_cases() {
            let inputs = draft.cases.iter().map(|case| case.input.as_path());
            let answers = draft.cases.iter().filter_map(|case| case.answer.as_deref());
            let mut folders = Vec::from_iter(inputs.chain(answers).map(|it| split_path(it).0));
            folders.dedup_by_key(|it| it.as_os_str());
            subjects.extend(folders);
        } else {
            subjects.extend(choice.case_paths.iter().map(PathBuf::as_path));
        }
        if choice.named.is_empty() {
            subjects.extend(
                draft
                    .home
                    .places
                    .iter()
                    .map(|place| place.path())
                    .filter(|it| **it != draft.home.folder || draft.home.named_cases.is_some()),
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
