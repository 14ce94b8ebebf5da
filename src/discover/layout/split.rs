//! Makes two problems of `a.cpp`, `a1.in`, `b.cpp` and `b1.in` in one folder.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::solvers::{FoundSolver, Programs};
use crate::discover::conventions::prefixes;
use crate::discover::scan::{Log, Tree};
use crate::formats::{ProblemDir, ProblemSpec, ShortName};
use crate::fs::{file_stem, shell_path, shown};
use crate::model::{Case, Diagnostic};
use crate::text::listed;

/// The problems of one folder: one, unless every case starts with the name of one of several solvers.
pub fn split_by_name(
    tree: &Tree,
    dir: ProblemDir,
    cases: Vec<Case>,
    programs: Programs,
) -> Result<Vec<ProblemSpec>> {
    let Some(cases_by_id) = group_by_solver(&tree.log, &dir, &cases, &programs.solvers) else {
        return Ok(vec![loose_spec(dir, cases, programs)]);
    };
    let ids: HashSet<String> = cases_by_id.keys().cloned().collect();
    let mut specs = Vec::new();
    for (id, cases) in cases_by_id {
        let name = ShortName::in_project(&tree.projects, &dir.folder.join(&id))?;
        let is_own = |solver: &&FoundSolver| longest_id(&stem(solver), &ids).as_ref() == Some(&id);
        let solvers = programs.solvers.iter().filter(is_own).cloned().collect();
        let programs = Programs { solvers, helpers: programs.helpers.clone() };
        let cases = cases.into_iter().cloned().collect();
        specs.push(loose_spec(ProblemDir { name, ..dir.clone() }, cases, programs));
    }
    Ok(specs)
}

/// The cases by the solver that each is named after, or `None` if they are not to be split.
fn group_by_solver<'a>(
    log: &Log,
    dir: &ProblemDir,
    cases: &'a [Case],
    solvers: &[FoundSolver],
) -> Option<BTreeMap<String, Vec<&'a Case>>> {
    let stems: HashSet<String> = solvers.iter().map(stem).collect();
    if stems.len() < 2 || dir.named_cases.is_some() || dir.folder.join("solvers").is_dir() {
        return None;
    }
    let mut cases_by_id: BTreeMap<String, Vec<&Case>> = BTreeMap::new();
    let mut has_other_cases = false;
    for case in cases {
        match longest_id(&case.name, &stems) {
            Some(id) => cases_by_id.entry(id).or_default().push(case),
            None => has_other_cases = true,
        }
    }
    if cases_by_id.len() < 2 {
        return None;
    }
    let folder = shown(&dir.folder);
    let names = listed(cases_by_id.keys());
    if has_other_cases {
        let text = format!(
            "in {folder}, some cases are named after solvers ({names}) and some are not, so every \
             solver runs on every case; to run fewer, use `ojrun SOLVER --case GLOB`"
        );
        log.warn(&dir.folder, text);
        return None;
    }
    let command =
        format!("`ojrun SOLVER {}` runs one solver on all the cases", shell_path(&dir.folder));
    let text = format!("in {folder}, solvers are matched to cases by name ({names}); {command}");
    log.report(&dir.folder, Diagnostic::info(text));
    Some(cases_by_id)
}

fn loose_spec(dir: ProblemDir, cases: Vec<Case>, programs: Programs) -> ProblemSpec {
    let mut spec = ProblemSpec { dir, cases: Arc::new(cases), ..ProblemSpec::default() };
    programs.add_to(&mut spec);
    spec
}

fn stem(solver: &FoundSolver) -> String {
    file_stem(solver.name.text().as_ref()).to_lowercase()
}

/// The longest of `ids` that the name starts with.
fn longest_id(name: &str, ids: &HashSet<String>) -> Option<String> {
    prefixes(&name.to_lowercase()).find(|prefix| ids.contains(*prefix)).map(String::from)
}
