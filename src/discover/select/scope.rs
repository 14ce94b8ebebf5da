//! Whether a row would be part of this run if its files still existed.
//!
//! A baseline's row that is missing from a run has vanished only if the run would have taken it in.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::filter::Filter;
use super::selection::{Selected, Targets};
use crate::config::Projects;
use crate::discover::request::Filters;
use crate::model::{Case, Problem, TestKey};

pub struct Scope {
    /// For problems, solvers and cases.
    filters: [Filter; 3],
    /// The folders that were searched for problems, from their roots.
    searched: Vec<PathBuf>,
    found: HashMap<String, Extent>,
}

/// What the paths take in of one problem. `None` stands for all.
struct Extent {
    solvers: Option<HashSet<String>>,
    cases: Option<SomeCases>,
}

struct SomeCases {
    names: HashSet<String>,
    /// The folders of which every case is taken in.
    folders: HashSet<String>,
}

impl Scope {
    /// `problems` are as the paths select them, before the filters on solvers and cases.
    pub(in crate::discover) fn new(
        projects: &Projects,
        targets: &Targets,
        choices: &[Selected],
        problems: &[Problem],
        filters: &Filters,
    ) -> Result<Self> {
        let mut searched = Vec::new();
        for folder in targets.folders.iter().filter(|_| targets.solvers.is_empty()) {
            let from_root = projects
                .root(folder)?
                .and_then(|root| Some(folder.strip_prefix(root).ok()?.to_owned()));
            // Problems in the native layout go by their ids alone.
            searched.extend(from_root.map(|it| {
                if it == *"problems" || it == *"testdata" { PathBuf::new() } else { it }
            }));
        }
        let choices: HashMap<&String, &Selected> =
            choices.iter().map(|choice| (&choice.name, choice)).collect();
        let extent =
            |problem: &Problem| (problem.name.clone(), Extent::of(problem, choices[&problem.name]));
        Ok(Self {
            filters: [
                Filter::new("--problem", &filters.problems)?,
                Filter::new("--variant", &filters.variants)?,
                Filter::new("--case", &filters.cases)?,
            ],
            searched,
            found: problems.iter().map(extent).collect(),
        })
    }

    pub fn covers(&self, key: TestKey<&str>) -> bool {
        let TestKey { problem, solver, case } = key;
        let is_taken_in = match self.found.get(problem) {
            Some(Extent { solvers, cases }) => {
                let has_case = |it: &SomeCases| {
                    it.names.contains(case) || it.folders.contains(folder_of(case))
                };
                solvers.as_ref().is_none_or(|it| it.contains(solver))
                    && cases.as_ref().is_none_or(has_case)
            }
            None => self.searched.iter().any(|folder| Path::new(problem).starts_with(folder)),
        };
        is_taken_in
            && self
                .filters
                .iter()
                .zip([problem, solver, case])
                .all(|(filter, name)| filter.passes(name))
    }
}

impl Extent {
    fn of(problem: &Problem, choice: &Selected) -> Self {
        let is_own_folder =
            |path: &PathBuf| choice.spec.dir.folder.starts_with(path) || path.ends_with("solvers");
        let takes_all_solvers = choice.selection.named.is_empty()
            && choice.selection.solver_paths.iter().all(is_own_folder);
        let solvers = || problem.solvers.iter().map(|it| it.name.clone()).collect();
        Self { solvers: (!takes_all_solvers).then(solvers), cases: SomeCases::of(problem, choice) }
    }
}

impl SomeCases {
    fn of(problem: &Problem, choice: &Selected) -> Option<Self> {
        if choice.selection.wants_all_cases() {
            return None;
        }
        let names: HashSet<String> = problem.cases.iter().map(|case| case.name.clone()).collect();
        let is_named_alone =
            |case: &Case| case.files().any(|file| choice.selection.case_paths.contains(file));
        let by_folder = problem.cases.iter().filter(|case| !is_named_alone(case));
        let mut folders: HashSet<String> = by_folder.map(|it| folder_of(&it.name).into()).collect();
        if problem.unselected.is_empty() && !folders.is_empty() {
            return None;
        }
        for case in choice.spec.cases.iter().filter(|case| !names.contains(&case.name)) {
            folders.remove(folder_of(&case.name));
        }
        Some(Self { names, folders })
    }
}

fn folder_of(case: &str) -> &str {
    case.rsplit_once('/').map_or("", |(folder, _)| folder)
}
