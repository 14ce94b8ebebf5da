//! Decides which of the named folders contain submissions. Only `--sandbox strict` has such folders.
//!
//! This is decided before the real search, which must not read the settings in them. A first
//! search, without the named folders' `ojrun.toml` files, shows where the cases are.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::targets::{NamedSolver, Targets};
use crate::config::{ARCHIVE_TAG, SubmissionFolders};
use crate::discover::conventions::{
    child_towards, is_container, is_generic, is_solver_folder, reason_to_skip,
};
use crate::discover::request::{Argument, Request, locate};
use crate::discover::scan::Tree;
use crate::discover::search::{Depth, Search};
use crate::formats::{FileTree, Listings, ProblemSpec};
use crate::fs::{shell_path, shown};
use crate::model::Sandbox;
use crate::text::listed;

/// The folders of submissions that a command line names.
#[derive(Default)]
pub struct NamedSubmissions {
    pub found: SubmissionFolders,
    /// The named folders that they replace. A zip's contents may be one level further down.
    replaced: Vec<PathBuf>,
}

impl NamedSubmissions {
    pub fn find(request: &Request) -> Result<Self> {
        let may_have_some = match &request.arguments[..] {
            [] | [Argument::Command(_)] => false,
            [Argument::Path(_)] => request.wants_grades,
            _ => true,
        };
        if !may_have_some || request.sandbox != Sandbox::Strict || request.stress_programs.is_some()
        {
            return Ok(Self::default());
        }
        let mut projects = request.projects(SubmissionFolders::default())?;
        for argument in &request.arguments {
            if let Argument::Path(path) | Argument::Solver(path) = argument {
                projects.unread_folders.push(locate(path, &projects.here)?);
            }
        }
        let targets = Targets::classify(request, &projects)?;
        // Zips are unpacked by now.
        projects.unread_folders.extend(targets.paths().map(Path::to_owned));
        let tree = Tree::new(Rc::new(projects), targets.paths().map(Path::to_owned).collect());
        let search = &Search::new(&tree, HashSet::new());

        let mut named = Self::default();
        for path in targets.solvers.iter().filter_map(NamedSolver::path) {
            if path.is_dir() && !has_own_solvers(search, path) {
                named.add(path);
            }
        }
        match &targets.folders[..] {
            [only] if targets.paths().count() == 1 => named.add_graded(search, only),
            _ => named.add_beside_cases(search, &targets),
        }
        named.find_case_folders(search, &targets)?;
        Ok(named)
    }

    /// Makes the folders of submissions solvers on the command line.
    pub fn apply_to(&self, targets: &mut Targets) {
        let is_replaced = |path: &Path| self.replaced.iter().any(|folder| folder == path);
        targets.folders.retain(|folder| !is_replaced(folder));
        targets.solvers.retain(|solver| !solver.path().is_some_and(is_replaced));
        if targets.folders.is_empty() && targets.case_files.is_empty() {
            targets.folders.clone_from(&self.found.case_folders);
        }
        targets.solvers.extend(self.found.folders.iter().cloned().map(NamedSolver::File));
    }

    fn add(&mut self, folder: &Path) {
        if !self.replaced.iter().any(|known| known == folder) {
            self.replaced.push(folder.into());
            self.found.folders.push(without_wrapper(folder));
        }
    }

    /// Adds the submissions for `ojrun class/ --grades FILE`, which names nothing else.
    fn add_graded(&mut self, search: &Search, named: &Path) {
        let folder = without_wrapper(named);
        let contents = Contents::of(search, &folder);
        if contents.belongs_to_problem(search, &[&folder])
            || search.is_package(&folder)
            || is_container(&folder)
        {
            return;
        }
        let subfolders = subfolders(&folder);
        if let Some(inner) = subfolders.iter().find(|child| child.ends_with("submissions")) {
            self.found.folders.push(inner.clone());
        } else if !subfolders.iter().any(|child| is_solver_folder(child))
            && (contents.problems.is_empty() || !containers_with_cases(search, &folder).is_empty())
        {
            self.add(named);
        }
    }

    /// Adds the folders that are named together with cases, as in `ojrun class/ tests/`.
    fn add_beside_cases(&mut self, search: &Search, targets: &Targets) {
        let mut cases: Vec<&Path> = targets.case_files.iter().map(PathBuf::as_path).collect();
        let mut others = Vec::new();
        for folder in &targets.folders {
            let contents = Contents::of(search, folder);
            if is_generic(folder) && !contents.problems.is_empty() {
                cases.push(folder);
            } else {
                others.push(contents);
            }
        }
        let problem_count: usize = others.iter().map(|other| other.problems.len()).sum();
        for contents in &others {
            let problems_elsewhere = problem_count - contents.problems.len();
            // A student may have left cases in a submission, so a folder with cases can count too.
            let is_for_submissions = if !cases.is_empty() {
                true
            } else if contents.problems.is_empty() {
                problems_elsewhere > 0
            } else {
                problems_elsewhere == 1 && contents.has_unmatched_sources()
            };
            if is_for_submissions
                && !contents.is_only_data()
                && !contents.belongs_to_problem(search, &cases)
            {
                self.add(contents.folder);
            }
        }
    }

    /// Finds the entries that contain the named cases or, if none are named, any cases.
    fn find_case_folders(&mut self, search: &Search, targets: &Targets) -> Result<()> {
        let mut named_cases = Vec::from_iter(targets.folders.iter().chain(&targets.case_files));
        named_cases.retain(|path| !self.replaced.contains(path));
        for folder in &self.found.folders {
            let entries = named_cases.iter().filter_map(|path| child_towards(folder, path));
            self.found.case_folders.extend(entries.map(Path::to_owned));
            if named_cases.is_empty() {
                let containers = containers_with_cases(search, folder);
                ensure!(
                    containers.len() < 2,
                    "there are cases in {}, and some may be a submission's own; name the ones to \
                     use, as in `ojrun {} CASES`",
                    listed(containers.iter().map(|path| shown(path))),
                    shell_path(folder)
                );
                self.found.case_folders.extend(containers);
            }
        }
        self.found.case_folders.sort();
        self.found.case_folders.dedup();
        Ok(())
    }
}

/// What the first search found in a named folder. A folder that cannot be searched has nothing.
struct Contents<'a> {
    folder: &'a Path,
    problems: Vec<Rc<ProblemSpec>>,
    listings: Listings,
}

impl<'a> Contents<'a> {
    fn of(search: &Search, folder: &'a Path) -> Self {
        Self {
            folder,
            problems: search.problems_in(folder, Depth::Whole).unwrap_or_default(),
            listings: search.tree.walk_all(folder).unwrap_or_default(),
        }
    }

    fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.listings.values().flat_map(|listing| &listing.sources)
    }

    /// Whether it is a folder of cases, or of answers alone.
    fn is_only_data(&self) -> bool {
        let has_documents = self.listings.values().any(|listing| !listing.others.is_empty());
        !self.listings.is_empty()
            && self.sources().next().is_none()
            && (!self.problems.is_empty() || !has_documents)
    }

    /// Whether some source lies outside the folders of the problems that were found.
    fn has_unmatched_sources(&self) -> bool {
        let mut matched = HashSet::new();
        for spec in &self.problems {
            matched.insert(spec.dir.folder.as_path());
            matched.extend(spec.dir.solver_locations.iter().map(|location| location.path()));
        }
        self.sources().any(|source| !source.ancestors().any(|above| matched.contains(above)))
    }

    /// Whether its layout shows that it is a problem, or has a problem's own solvers. `cases` are
    /// the paths that give the run's cases.
    fn belongs_to_problem(&self, search: &Search, cases: &[&Path]) -> bool {
        let folder = self.folder;
        let has_cases = cases.iter().any(|path| path.starts_with(folder));
        let has_native_layout =
            has_cases && ["solvers", "problems"].iter().any(|name| folder.join(name).is_dir());
        let has_case_file =
            cases.iter().any(|path| path.parent() == Some(folder) && path.is_file());
        // One submitted file can make a folder look like a package, so that is not enough.
        let is_package = search.is_package(folder)
            && self
                .problems
                .iter()
                .any(|spec| spec.error.is_none() && (has_cases || spec.declares_solvers));
        has_native_layout || has_case_file || is_package || has_own_solvers(search, folder)
    }
}

/// Whether a folder's place shows that it has a problem's own solvers, whatever it contains.
fn has_own_solvers(search: &Search, folder: &Path) -> bool {
    if folder.ends_with("solvers") || folder.ancestors().take(2).any(|up| up.ends_with("problems"))
    {
        return true;
    }
    folder.ancestors().skip(1).any(|above| search.is_package(above))
        && search
            .problems_solved_by(folder)
            .is_ok_and(|specs| specs.iter().any(|spec| spec.declares_solvers))
}

/// The subfolders with names such as `tests` that have cases.
fn containers_with_cases(search: &Search, folder: &Path) -> Vec<PathBuf> {
    let mut containers = subfolders(folder);
    containers.retain(|child| {
        is_container(child)
            && search.problems_in(child, Depth::Whole).is_ok_and(|specs| !specs.is_empty())
    });
    containers
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let mut entries = visible_entries(folder);
    entries.retain(|path| path.is_dir());
    entries
}

fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if reason_to_skip(entry.file_name().as_encoded_bytes(), false).is_none() {
            paths.push(entry.path());
        }
    }
    paths.sort();
    paths
}

/// The folder or, if it is an unpacked zip with a single folder around its contents, that one.
fn without_wrapper(folder: &Path) -> PathBuf {
    match &visible_entries(folder)[..] {
        [only] if only.is_dir() && folder.with_file_name(ARCHIVE_TAG).exists() => only.clone(),
        _ => folder.into(),
    }
}
