//! Makes two problems of `a.cpp`, `a1.in`, `b.cpp` and `b1.in` in one folder.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::draft::Draft;
use super::home::{Home, Homes};
use super::names::prefixes;
use super::remarks::Remarks;
use super::solvers::{Found, Programs};
use crate::fs::{file_stem, shell_path, shown};
use crate::model::{Case, Diagnostic};
use crate::text::listed;

/// The draft as it is, unless every case starts with the name of one of several solvers.
pub fn split_by_name(draft: Draft, homes: &Homes, remarks: &Remarks) -> Result<Vec<Draft>> {
    let (folder, stems) =
        (&draft.home.folder, draft.programs.solvers.iter().map(stem).collect::<HashSet<_>>());
    if stems.len() < 2 || draft.home.named_cases.is_some() || folder.join("solvers").is_dir() {
        return Ok(vec![draft]);
    }
    let mut cases_of: BTreeMap<Option<String>, Vec<&Case>> = BTreeMap::new();
    for case in draft.cases.iter() {
        cases_of.entry(owner(&case.name, &stems)).or_default().push(case);
    }
    let ids: HashSet<String> = cases_of.keys().flatten().cloned().collect();
    if ids.len() < 2 {
        return Ok(vec![draft]);
    }
    let (place, names) = (shown(folder), listed(cases_of.keys().flatten()));
    if cases_of.contains_key(&None) {
        let text = format!(
            "in {place}, some cases are named after solvers ({names}) and some are not, so every \
             solver runs on every case; `ojrun SOLVER --case GLOB` runs fewer"
        );
        remarks.warn(folder, text);
        return Ok(vec![draft]);
    }
    let command = format!("`ojrun SOLVER {}` runs one on all", shell_path(folder));
    let text = format!("in {place}, solvers are matched to cases by name ({names}); {command}");
    remarks.note(folder, Diagnostic::info(text));

    let part = |(id, cases): (Option<String>, Vec<&Case>)| {
        let solvers = draft.programs.solvers.iter().filter(|it| owner(&stem(it), &ids) == id);
        let name = homes.path_name(&folder.join(id.as_deref().unwrap_or_default()))?;
        Ok(Draft {
            home: Home { name, ..draft.home.clone() },
            cases: Arc::new(cases.into_iter().cloned().collect()),
            programs: Programs {
                solvers: solvers.cloned().collect(),
                helpers: draft.programs.helpers.clone(),
            },
            package: None,
            declared_in: None,
        })
    };
    cases_of.into_iter().map(part).collect()
}

fn stem(solver: &Found) -> String {
    file_stem(solver.name.text().as_ref()).to_lowercase()
}

/// The longest of `ids` that the name starts with.
fn owner(name: &str, ids: &HashSet<String>) -> Option<String> {
    prefixes(&name.to_lowercase()).find(|prefix| ids.contains(*prefix)).map(String::from)
}
