//! Removes the cases that links make a search find more than once.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::config::{PROBLEM_FILE, may_set};
use crate::discover::scan::Tree;
use crate::formats::ProblemDir;
use crate::model::Case;

/// The cases whose inputs are in one folder.
pub struct CaseFolder<'a> {
    pub path: &'a Path,
    pub dir: ProblemDir,
    pub cases: Vec<Case>,
}

/// Keeps one path to each folder of cases for each problem. Different problems may share a folder.
pub fn remove_duplicates(tree: &Tree, folders: &mut Vec<CaseFolder>) {
    let links = tree.links.borrow();
    if links.is_empty() {
        return;
    }
    // The first path to a folder is kept: a named one, then one without links, then the shortest.
    folders.sort_by_cached_key(|folder| {
        let path = folder.path;
        (!tree.is_named_or_under(path), links.leads_to(path), path.iter().count(), path)
    });
    let mut seen_anywhere = HashSet::new();
    let mut seen_by_problem = HashSet::new();
    folders.retain(|CaseFolder { path, dir, cases }| {
        let answers = cases.iter().find_map(|case| case.answer.as_deref()?.parent());
        let contents = (real(path), answers.map(real));
        let project =
            tree.projects.containing(&dir.folder).ok().and_then(|project| project.root.clone());
        let problem = (real(&dir.folder), dir.named_cases.clone(), project);
        let is_new = seen_anywhere.insert(contents.clone());
        let is_new_to_problem = seen_by_problem.insert((problem, contents));
        // Without solvers or a name of its own, a link to a folder is no further problem.
        let is_alias = links.leads_to(&dir.folder)
            && dir.solver_locations.is_empty()
            && dir.named_cases.is_none();
        let is_kept = is_new || (is_new_to_problem && !is_alias) || has_groups(dir);
        if !is_kept {
            tree.log.ignore(path, "its cases are judged under another path");
        }
        is_kept
    });
}

/// Whether the problem has groups, each of which may count the same cases.
fn has_groups(dir: &ProblemDir) -> bool {
    let folders = [Some(&dir.folder), dir.named_cases.as_ref()];
    folders.into_iter().flatten().any(|folder| may_set(&folder.join(PROBLEM_FILE), "groups"))
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
