//! Makes two problems of `a.cpp`, `a1.in`, `b.cpp` and `b1.in` in one folder.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::solvers::{FoundSolver, Programs};
use crate::discover::conventions::prefixes;
use crate::discover::scan::tree::Tree;
use crate::formats::{ProblemDir, ProblemSpec, ShortName};
use crate::fs::{file_stem, shell_path, shown};
use crate::model::{Case, Diagnostic};
use crate::text::listed;

/// One problem, unless every case starts with the name of one of several solvers.
pub fn split_by_name(
    tree: &Tree,
    dir: ProblemDir,
    cases: Vec<Case>,
    programs: Programs,
) -> Result<Vec<ProblemSpec>> {
    let (folder, log) = (&dir.folder, &tree.log);
    let stems: HashSet<String> = programs.solvers.iter().map(stem).collect();
    if stems.len() < 2 || dir.named_cases.is_some() || folder.join("solvers").is_dir() {
        return Ok(vec![loose_spec(dir, cases, programs)]);
    }
    let mut cases_of: BTreeMap<Option<String>, Vec<&Case>> = BTreeMap::new();
    for case in &cases {
        cases_of.entry(owner(&case.name, &stems)).or_default().push(case);
    }
    let ids: HashSet<String> = cases_of.keys().flatten().cloned().collect();
    if ids.len() < 2 {
        return Ok(vec![loose_spec(dir, cases, programs)]);
    }
    let (place, names) = (shown(folder), listed(cases_of.keys().flatten()));
    if cases_of.contains_key(&None) {
        let text = format!(
            "in {place}, some cases are named after solvers ({names}) and some are not, so every \
             solver runs on every case; `ojrun SOLVER --case GLOB` runs fewer"
        );
        log.warn(folder, text);
        return Ok(vec![loose_spec(dir, cases, programs)]);
    }
    let command = format!("`ojrun SOLVER {}` runs one on all", shell_path(folder));
    let text = format!("in {place}, solvers are matched to cases by name ({names}); {command}");
    log.report(folder, Diagnostic::info(text));

    let part = |(id, cases): (Option<String>, Vec<&Case>)| {
        let solvers = programs.solvers.iter().filter(|it| owner(&stem(it), &ids) == id);
        let name =
            ShortName::in_project(&tree.projects, &folder.join(id.as_deref().unwrap_or_default()))?;
        let programs =
            Programs { solvers: solvers.cloned().collect(), helpers: programs.helpers.clone() };
        Ok(loose_spec(
            ProblemDir { name, ..dir.clone() },
            cases.into_iter().cloned().collect(),
            programs,
        ))
    };
    cases_of.into_iter().map(part).collect()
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
fn owner(name: &str, ids: &HashSet<String>) -> Option<String> {
    prefixes(&name.to_lowercase()).find(|prefix| ids.contains(*prefix)).map(String::from)
}
