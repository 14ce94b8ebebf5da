//! Reports the sources that belong to no problem, so that none is left out silently.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::archive::is_archive;
use super::build_files::is_project_library;
use super::conventions::{Helper, HelperName, is_generic, is_solver_folder};
use super::layout::{has_solvers, is_shell_script, parallel_location};
use super::pairing::is_role_folder;
use super::scan::{Log, Tree};
use super::search::Search;
use super::select::Selected;
use crate::formats::{Listing, Listings, SolverLocation};
use crate::fs::{file_name, shown};
use crate::language::Languages;
use crate::model::{Diagnostic, Problem};
use crate::text::listed;

/// The paths that the selected problems use.
#[derive(Default)]
struct UsedPaths<'a> {
    /// The files of their solvers.
    files: HashSet<&'a Path>,
    /// The locations of their solvers, and the folders above those.
    locations: HashSet<&'a Path>,
    /// The folders in which a source would be a solver.
    solver_folders: HashSet<&'a Path>,
    /// The folders in which a subfolder would be a problem.
    contests: HashSet<&'a Path>,
    /// The problems' folders, by their names in lower case.
    by_name: HashMap<String, Vec<&'a Path>>,
}

/// Logs the other sources in `folders` as ignored, and warns of those that look like solvers.
pub fn report_unmatched(
    search: &Search,
    folders: &[PathBuf],
    selected: &[Selected],
    problems: &[Problem],
) -> Result<()> {
    let tree = search.tree;
    let mut used = UsedPaths::of(selected);
    // `problem.toml` may add solvers from anywhere.
    let solvers = problems.iter().flat_map(|problem| &problem.solvers);
    used.files.extend(solvers.filter_map(|solver| solver.program.path()));
    for top in folders {
        // A package accounts for its own files.
        if top.ancestors().any(|above| search.is_package(above)) {
            continue;
        }
        let listings = tree.walk(top, |_| true, |folder| search.is_package(folder))?;
        let unmatched = used.unmatched(tree, top, &listings)?;
        for listing in listings.values() {
            used.report_role_folders(tree, top, listing)?;
        }
        if unmatched.is_empty() {
            continue;
        }
        let names = listed(unmatched.iter().map(|path| shown(path)));
        let text = format!(
            "no cases match {names}; add some, such as 1.in with 1.out, or name them on the command line"
        );
        // Under `problems/`, a problem without test data makes the run incomplete.
        if unmatched.iter().any(|path| is_in_problems(path)) {
            tree.log.report(top, Diagnostic::skipped(text));
        } else {
            tree.log.warn(top, text);
        }
    }
    Ok(())
}

impl<'a> UsedPaths<'a> {
    fn of(selected: &'a [Selected]) -> Self {
        let mut used = Self::default();
        for Selected { spec, .. } in selected {
            used.files.extend(spec.solvers.iter().flat_map(|solver| solver.program.files()));
            let folder = &spec.dir.folder;
            used.by_name.entry(file_name(folder).to_lowercase()).or_default().push(folder);
            for location in &spec.dir.solver_locations {
                let path = location.path();
                used.locations.extend(path.ancestors());
                if location.folder().is_some() {
                    used.solver_folders.insert(path);
                }
                let Some(parent) = path.parent() else { continue };
                match location {
                    SolverLocation::Folder(_) => used.contests.insert(parent),
                    SolverLocation::File(_) => used.solver_folders.insert(parent),
                };
            }
        }
        used
    }

    /// The sources and folders that look like solvers but have no cases. Logs what is ignored.
    fn unmatched(&self, tree: &Tree, top: &Path, listings: &Listings) -> Result<BTreeSet<PathBuf>> {
        let project = tree.projects.with_settings_for(top)?;
        let mut unmatched = BTreeSet::new();
        for (folder, listing) in listings {
            let is_child_of = |parents: &HashSet<&Path>| {
                folder.parent().is_some_and(|parent| parents.contains(parent))
            };
            let is_solver_location = self.solver_folders.contains(folder.as_path());
            let is_near_solvers =
                is_solver_location || (is_child_of(&self.solver_folders) && !is_generic(folder));
            for path in &listing.sources {
                if self.files.contains(path.as_path()) || tree.log.is_ignored(path) {
                    continue;
                }
                let helper =
                    HelperName::of(path).filter(|name| name.is_certain).map(|name| name.helper);
                match helper {
                    Some(helper) => {
                        tree.log.ignore(path, format!("{}, by its name", helper.description()))
                    }
                    None => tree.log.ignore(path, "no cases match it"),
                }
                let may_be_solver = helper.is_none()
                    && Helper::of(path).is_none()
                    && !is_shell_script(path, &project.languages);
                if may_be_solver
                    && (is_near_solvers || self.is_parallel(path, &project.languages))
                    && !is_project_library(tree, path)
                {
                    unmatched.insert(path.clone());
                }
            }
            let is_among_problems = self.contests.contains(folder.as_path()) && !is_solver_location;
            report_archives(&tree.log, listing, is_among_problems);
            if folder != top
                && is_child_of(&self.contests)
                && (!is_generic(folder) || is_in_problems(folder))
                && !self.locations.contains(folder.as_path())
                && has_solvers(tree, folder)?
            {
                unmatched.insert(folder.clone());
            }
        }
        Ok(unmatched)
    }

    /// Whether a source lies in a folder that is parallel to a problem's.
    fn is_parallel(&self, source: &Path, languages: &Languages) -> bool {
        for path in source.with_extension("").ancestors() {
            for folder in self.by_name.get(&file_name(path).to_lowercase()).into_iter().flatten() {
                if parallel_location(folder, source, languages).is_some() {
                    return true;
                }
            }
        }
        false
    }

    /// Reports solvers in a folder such as `output`, where one such as `input` beside it has some too.
    /// The two look like problems, but their files were paired as one problem's cases.
    fn report_role_folders(&self, tree: &Tree, top: &Path, listing: &Listing) -> Result<()> {
        let mut with_solvers = Vec::new();
        for folder in &listing.folders {
            let is_role = is_role_folder(&file_name(folder)) && !is_solver_folder(folder);
            if is_role && has_solvers(tree, folder)? {
                with_solvers.push(folder.as_path());
            }
        }
        if with_solvers.len() < 2 {
            return Ok(());
        }
        for folder in with_solvers.into_iter().filter(|folder| !self.locations.contains(folder)) {
            let text = format!(
                "the sources in {} are not judged, because it is named like a folder of inputs \
                 or answers; rename it, name its solver, or `exclude` the sources in ojrun.toml",
                shown(folder)
            );
            tree.log.report(top, Diagnostic::skipped(text));
        }
        Ok(())
    }
}

/// Logs the zips of a folder as ignored. One that lies among problems may be a problem too.
fn report_archives(log: &Log, listing: &Listing, is_among_problems: bool) {
    for path in listing.others.iter().filter(|path| is_archive(path)) {
        log.ignore(path, "a zip is read only when it is named");
        if is_among_problems && !path.with_extension("").is_dir() {
            log.warn(
                path,
                format!("{} is not judged; to judge it, name it on the command line", shown(path)),
            );
        }
    }
}

fn is_in_problems(path: &Path) -> bool {
    path.parent().is_some_and(|parent| parent.ends_with("problems"))
}
