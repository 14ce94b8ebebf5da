//! Accounts for the sources that no problem claims.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::names::{Helper, is_generic};
use super::select::Selection;
use super::solvers::has_solvers;
use super::tree::Tree;
use crate::model::Note;
use crate::text::{listed, shell_path, shown};

/// Lists them as ignored, and speaks up about those that stand where solvers stand.
pub fn remark_on_strays(tree: &Tree, folders: &[PathBuf], selection: &Selection) -> Result<()> {
    let drafts = || selection.0.values().map(|choice| &choice.draft);
    let solvers = drafts().flat_map(|draft| &draft.programs.solvers);
    let claimed: HashSet<&Path> = solvers.flat_map(|solver| solver.program.files()).collect();
    let places: HashSet<&Path> =
        drafts().flat_map(|draft| &draft.home.places).map(|place| place.path()).collect();
    let are_files = |kind: bool| {
        drafts().flat_map(|it| &it.home.places).filter(move |it| it.folder().is_none() == kind)
    };
    let beside_files: HashSet<&Path> =
        are_files(true).filter_map(|place| place.path().parent()).collect();
    let beside_folders: HashSet<&Path> =
        are_files(false).filter_map(|place| place.path().parent()).collect();

    for top in folders {
        let mut unmatched = BTreeSet::new();
        for (folder, listing) in tree.walk(top, |_| true)? {
            let is_stray = |path: &&PathBuf| {
                !claimed.contains(path.as_path()) && !tree.remarks.is_ignored(path)
            };
            for path in listing.sources.iter().filter(is_stray) {
                let helper = Helper::of(path).map(|(helper, _)| helper.description());
                tree.remarks.ignore(path, helper.unwrap_or("no cases match it"));
                let is_among_solvers =
                    beside_files.contains(folder.as_path()) || places.contains(folder.as_path());
                if helper.is_none()
                    && is_among_solvers
                    && !path.ends_with("template.cpp")
                    && crate::text::extension(path) != "sh"
                {
                    unmatched.insert(path.clone());
                }
            }
            let is_among_problems =
                folder != *top && folder.parent().is_some_and(|it| beside_folders.contains(it));
            let holds_a_place = || places.iter().any(|place| place.starts_with(&folder));
            if is_among_problems
                && !is_generic(&folder)
                && !holds_a_place()
                && has_solvers(tree, &folder)?
            {
                unmatched.insert(folder);
            }
        }
        if let Some(first) = unmatched.first() {
            let names = listed(unmatched.iter().map(|path| shown(path)));
            let text = format!(
                "no cases match {names}; name some, as in `ojrun {} CASES`",
                shell_path(first)
            );
            // Under `problems/`, a problem without test data is a hole in the job.
            let is_hole = unmatched
                .iter()
                .any(|path| path.parent().is_some_and(|it| it.ends_with("problems")));
            tree.remarks.note(top, if is_hole { Note::skipped(text) } else { Note::warning(text) });
        }
    }
    Ok(())
}
