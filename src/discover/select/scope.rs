//! Decides whether a result would be part of this run if its files still existed.
//!
//! A baseline's row that is missing from a run has vanished only if the run would have included it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::filter::Filter;
use super::selected::Selected;
use super::targets::Targets;
use crate::config::Projects;
use crate::discover::request::Filters;
use crate::model::{Problem, TestKey};

/// What the command line's paths and filters select, by name.
pub struct Scope {
    problem_filter: Filter,
    solver_filter: Filter,
    case_filter: Filter,
    /// The folders that were searched for problems, relative to their projects' roots.
    searched: Vec<PathBuf>,
    /// Those that were searched for a library's tests, which are named by their paths from its root.
    searched_for_tests: HashSet<PathBuf>,
    /// The folder from which the names of other problems start.
    root: PathBuf,
    problems: HashMap<String, ProblemScope>,
}

/// What the paths select of one problem. `None` selects all.
struct ProblemScope {
    solvers: Option<HashSet<String>>,
    cases: Option<CaseScope>,
}

struct CaseScope {
    names: HashSet<String>,
    /// The folders of which every case is selected.
    folders: HashSet<String>,
}

impl Scope {
    /// The scope of `problems`, to which `--variant` and `--case` must not have been applied yet.
    pub(in crate::discover) fn new(
        projects: &Projects,
        targets: &Targets,
        selected: &[Selected],
        problems: &[Problem],
        filters: &Filters,
    ) -> Result<Self> {
        let mut searched = Vec::new();
        for folder in &targets.folders {
            if targets.solvers.is_empty()
                && let Some(root) = projects.root(folder)?
                && let Ok(relative) = folder.strip_prefix(root)
            {
                // Problems in the native layout are named by their ids alone.
                let is_native = relative == "problems" || relative == "testdata";
                searched.push(if is_native { PathBuf::new() } else { relative.into() });
            }
        }
        let mut searched_for_tests = HashSet::new();
        for Selected { spec, .. } in
            selected.iter().filter(|problem| problem.spec.languages.is_some())
        {
            let inside =
                targets.folders.iter().flat_map(|path| path.strip_prefix(&spec.dir.folder));
            searched_for_tests.extend(inside.map(Path::to_owned));
        }
        let by_name: HashMap<&String, &Selected> =
            selected.iter().map(|problem| (&problem.name, problem)).collect();
        let mut scopes = HashMap::new();
        for problem in problems {
            let selected = by_name[&problem.name];
            let scope = ProblemScope {
                solvers: solver_scope(problem, selected),
                cases: case_scope(problem, selected),
            };
            scopes.insert(problem.name.clone(), scope);
        }
        Ok(Self {
            problem_filter: Filter::new("--problem", &filters.problems)?,
            solver_filter: Filter::new("--variant", &filters.variants)?,
            case_filter: Filter::new("--case", &filters.cases)?,
            searched,
            searched_for_tests,
            root: projects.root(&projects.here)?.unwrap_or(projects.here.clone()),
            problems: scopes,
        })
    }

    pub fn covers(&self, key: TestKey<&str>) -> bool {
        let TestKey { problem, solver, case } = key;
        let is_selected = match self.problems.get(problem) {
            Some(ProblemScope { solvers, cases }) => {
                let has_case = |cases: &CaseScope| {
                    cases.names.contains(case) || cases.folders.contains(folder_of(case))
                };
                solvers.as_ref().is_none_or(|solvers| solvers.contains(solver))
                    && cases.as_ref().is_none_or(has_case)
            }
            None => self.searched.iter().any(|folder| Path::new(problem).starts_with(folder)),
        };
        let is_test = self.searched_for_tests.iter().any(|folder| Path::new(solver).starts_with(folder))
            // A library's problems, such as `aoj/GRL_1_A`, are no folders.
            && problem.contains('/')
            && !self.root.join(problem).exists();
        (is_selected || is_test)
            && self.problem_filter.passes(problem)
            && self.solver_filter.passes(solver)
            && self.case_filter.passes(case)
    }
}

fn solver_scope(problem: &Problem, selected: &Selected) -> Option<HashSet<String>> {
    let Selected { spec, selection, .. } = selected;
    let selects_all =
        |path: &PathBuf| spec.dir.folder.starts_with(path) || path.ends_with("solvers");
    if selection.named_solvers.is_empty() && selection.solver_paths.iter().all(selects_all) {
        return None;
    }
    Some(problem.solvers.iter().map(|solver| solver.name.clone()).collect())
}

fn case_scope(problem: &Problem, selected: &Selected) -> Option<CaseScope> {
    let selection = &selected.selection;
    if selection.has_all_cases {
        return None;
    }
    let mut names = HashSet::new();
    let mut folders = HashSet::new();
    for case in problem.cases.iter() {
        names.insert(case.name.clone());
        if !case.files().any(|file| selection.case_paths.contains(file)) {
            folders.insert(folder_of(&case.name).to_owned());
        }
    }
    if problem.unselected.is_empty() && !folders.is_empty() {
        return None;
    }
    for case in &problem.unselected {
        folders.remove(folder_of(&case.name));
    }
    Some(CaseScope { names, folders })
}

fn folder_of(case: &str) -> &str {
    case.rsplit_once('/').map_or("", |(folder, _)| folder)
}
