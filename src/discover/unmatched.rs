//! Accounts for the sources that no problem claims.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::conventions::{Helper, is_generic, is_solver_folder};
use super::layout::candidates::{has_solvers, is_shell_script};
use super::pairing::is_role_folder;
use super::search::Search;
use super::select::selection::Selected;
use crate::formats::SolverLocation;
use crate::fs::{extension, file_name, file_stem, shell_path, shown};
use crate::model::Diagnostic;
use crate::text::listed;

/// What the problems have taken.
#[derive(Default)]
struct Claims<'a> {
    files: HashSet<&'a Path>,
    /// The places, and the folders above them.
    towards_places: HashSet<&'a Path>,
    /// Folders in which a source would be a solver.
    solver_folders: HashSet<&'a Path>,
    /// Folders in which a subfolder would be a problem.
    contests: HashSet<&'a Path>,
}

/// Lists them as ignored, and speaks up about those that stand where solvers stand.
pub fn remark_on_strays(
    search: &Search,
    folders: &[PathBuf],
    selection: &[Selected],
) -> Result<()> {
    let (tree, claims) = (search.tree, Claims::of(selection));
    // A package accounts for its own files.
    for top in
        folders.iter().filter(|top| !top.ancestors().any(|it| search.format_of(it).is_some()))
    {
        let unmatched = claims.unmatched(search, top)?;
        claims.remark_on_role_folders(search, top)?;
        let Some(first) = unmatched.first().map(|path| shell_path(path)) else { continue };
        let names = listed(unmatched.iter().map(|path| shown(path)));
        let text = format!("no cases match {names}; name some, as in `ojrun {first} CASES`");
        // Under `problems/`, a problem without test data is a hole in the job.
        let is_hole = unmatched.iter().any(|path| path.with_file_name("").ends_with("problems"));
        tree.log.report(
            top,
            if is_hole { Diagnostic::skipped(text) } else { Diagnostic::warning(text) },
        );
    }
    Ok(())
}

impl<'a> Claims<'a> {
    fn of(selection: &'a [Selected]) -> Self {
        let mut claims = Self::default();
        for spec in selection.iter().map(|choice| &choice.spec) {
            claims.files.extend(spec.solvers.iter().flat_map(|it| it.program.files()));
            for place in &spec.dir.solver_locations {
                claims.towards_places.extend(place.path().ancestors());
                match place {
                    SolverLocation::File(file) => claims.solver_folders.extend(file.parent()),
                    SolverLocation::Folder(folder) => {
                        claims.solver_folders.insert(folder);
                        claims.contests.extend(folder.parent());
                    }
                }
            }
        }
        claims
    }

    /// Reports solvers in a folder such as `output`, where one such as `input` beside it has some too.
    /// The two look like problems, but their files were paired as one problem's cases.
    fn remark_on_role_folders(&self, search: &Search, top: &Path) -> Result<()> {
        let tree = search.tree;
        for listing in tree.walk(top, |folder| search.format_of(folder).is_none())?.values() {
            let mut solved = Vec::new();
            for folder in &listing.folders {
                let is_role = is_role_folder(&file_name(folder)) && !is_solver_folder(folder);
                if is_role && has_solvers(tree, folder)? {
                    solved.push(folder);
                }
            }
            if solved.len() < 2 {
                continue;
            }
            for folder in solved {
                if !self.towards_places.contains(folder.as_path()) {
                    let text = format!(
                        "the sources in {} are not judged, because its name marks a folder of inputs \
                         or answers; rename it, name its solver, or `exclude` the sources in ojrun.toml",
                        shown(folder)
                    );
                    tree.log.report(top, Diagnostic::skipped(text));
                }
            }
        }
        Ok(())
    }

    fn unmatched(&self, search: &Search, top: &Path) -> Result<BTreeSet<PathBuf>> {
        let tree = search.tree;
        let project = tree.projects.governing(top)?;
        let mut unmatched = BTreeSet::new();
        for (folder, listing) in tree.walk(top, |folder| search.format_of(folder).is_none())? {
            for path in &listing.sources {
                if self.files.contains(path.as_path()) || tree.log.is_ignored(path) {
                    continue;
                }
                let helper = Helper::of(path).map(Helper::description);
                tree.log.ignore(path, helper.unwrap_or("no cases match it"));
                let is_no_solver = helper.is_some()
                    || file_stem(path) == "template"
                    || is_shell_script(path, &project.languages);
                let is_near_solvers = self.solver_folders.contains(folder.as_path())
                    || (!is_generic(&folder)
                        && folder.parent().is_some_and(|it| self.solver_folders.contains(it)));
                if !is_no_solver && is_near_solvers {
                    unmatched.insert(path.clone());
                }
            }
            for archive in
                listing.others.iter().filter(|it| extension(it).eq_ignore_ascii_case("zip"))
            {
                tree.log.ignore(archive, "a zip is read only when it is named");
                let is_unpacked = archive.with_extension("").is_dir();
                if self.contests.contains(folder.as_path())
                    && !self.solver_folders.contains(folder.as_path())
                    && !is_unpacked
                {
                    tree.log.warn(
                        archive,
                        format!("{} is not judged; name it to judge it", shown(archive)),
                    );
                }
            }
            if folder != top
                && folder.parent().is_some_and(|parent| self.contests.contains(parent))
                && (!is_generic(&folder) || folder.with_file_name("").ends_with("problems"))
                && !self.towards_places.contains(folder.as_path())
                && has_solvers(tree, &folder)?
            {
                unmatched.insert(folder);
            }
        }
        Ok(unmatched)
    }
}
