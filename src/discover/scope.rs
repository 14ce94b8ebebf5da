//! Whether a row would be part of this run if its files still existed.
//!
//! A baseline's row that is missing from a run has vanished only if the run would have taken it in.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use super::filter::{Filter, Filters};
use super::project::Projects;
use super::select::{Choice, Targets};
use crate::model::{Case, Problem};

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
    case_folders: Option<HashSet<String>>,
}

impl Scope {
    /// `problems` are as the paths select them, before the filters on solvers and cases.
    pub(super) fn new(
        projects: &Projects,
        targets: &Targets,
        choices: &[(String, &Choice)],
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
        let choices: HashMap<&String, &Choice> =
            choices.iter().map(|(name, choice)| (name, *choice)).collect();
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

    pub fn covers(&self, key @ [problem, solver, case]: [&str; 3]) -> bool {
        let takes_in = |names: &Option<HashSet<String>>, name| {
            names.as_ref().is_none_or(|it| it.contains(name))
        };
        self.filters.iter().zip(key).all(|(filter, name)| filter.passes(name))
            && match self.found.get(problem) {
                Some(extent) => {
                    takes_in(&extent.solvers, solver)
                        && takes_in(&extent.case_folders, folder_of(case))
                }
                None => self
                    .searched
                    .iter()
                    .any(|folder| std::path::Path::new(problem).starts_with(folder)),
            }
    }
}

impl Extent {
    fn of(problem: &Problem, choice: &Choice) -> Self {
        let is_own_folder = |path: &PathBuf| {
            choice.draft.home.folder.starts_with(path) || path.ends_with("solvers")
        };
        let takes_all_solvers =
            choice.named.is_empty() && choice.solver_paths.iter().all(is_own_folder);
        let whole_folders = || {
            let is_named_alone =
                |case: &Case| case.files().any(|file| choice.case_paths.contains(file));
            let by_folder = problem.cases.iter().filter(|case| !is_named_alone(case));
            by_folder.map(|case| folder_of(&case.name).to_owned()).collect::<HashSet<String>>()
        };
        let is_partial = !choice.wants_all_cases()
            && (!problem.unselected.is_empty() || whole_folders().is_empty());
        let partial_folders = || {
            let selected: HashSet<&str> =
                problem.cases.iter().map(|case| case.name.as_str()).collect();
            let others =
                choice.draft.cases.iter().filter(|case| !selected.contains(case.name.as_str()));
            &whole_folders() - &others.map(|case| folder_of(&case.name).to_owned()).collect()
        };
        Self {
            solvers: (!takes_all_solvers)
                .then(|| problem.solvers.iter().map(|it| it.name.clone()).collect()),
            case_folders: is_partial.then(partial_folders),
        }
    }
}

fn folder_of(case: &str) -> &str {
    case.rsplit_once('/').map_or("", |(folder, _)| folder)
}
