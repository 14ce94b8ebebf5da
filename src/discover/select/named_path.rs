//! What a first search, which reads no settings of theirs, finds at the paths on a command line.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::config::{ARCHIVE_TAG, PROBLEM_FILE, PROJECT_FILE};
use crate::discover::conventions::{
    Helper, REFERENCE_STEMS, child_towards, is_container, is_generic, reason_to_skip,
};
use crate::discover::layout::is_called_main;
use crate::discover::search::{Depth, Search};
use crate::formats::{FileTree, ProblemSpec};
use crate::fs::file_stem;

/// What a named path may stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A source or an executable.
    Solver,
    /// Any other file.
    File,
    /// A folder that is named with `-s`.
    SolverFolder,
    /// A folder such as `tests`, or one that has data and no source.
    Cases,
    /// A package, or another folder whose layout shows that its solvers are its problems' own.
    Problems,
    /// A folder with sources and the cases of one problem. It may as well be a submission or a class.
    OneProblem,
    /// A folder whose sources all lie in several such problems. It may be a contest or a class.
    SeveralProblems,
    /// A folder with sources for which it has no cases.
    Unsolved,
}

/// A path on the command line. A folder that cannot be searched has no problems and no sources.
pub struct NamedPath {
    /// The path as it was named, made absolute.
    pub named: PathBuf,
    /// The same or, for a zip, the folder that it is unpacked into.
    pub path: PathBuf,
    pub kind: Kind,
    pub problems: Vec<Rc<ProblemSpec>>,
    sources: Vec<PathBuf>,
}

impl NamedPath {
    pub fn file(path: PathBuf, kind: Kind) -> Self {
        Self { named: path.clone(), path, kind, problems: Vec::new(), sources: Vec::new() }
    }

    pub fn folder(search: &Search, named: PathBuf, path: PathBuf) -> Self {
        let problems = search.problems_in(&path, Depth::Whole).unwrap_or_default();
        let listings = search.tree.walk_all(&path).unwrap_or_default();
        let sources = listings.values().flat_map(|listing| listing.sources.clone()).collect();
        let has_documents = listings.values().any(|listing| !listing.others.is_empty());
        let has_data = listings.values().any(|listing| !listing.data.is_empty());
        let mut folder = Self { named, path, kind: Kind::Unsolved, problems, sources };
        let has_cases = !folder.problems.is_empty();
        let is_only_data = folder.sources.is_empty() && (has_cases || (has_data && !has_documents));
        if is_only_data || (has_cases && is_generic(&folder.path)) {
            folder.kind = Kind::Cases;
        } else if has_own_solvers(search, &folder.path) || folder.is_mostly_problems(search) {
            folder.kind = Kind::Problems;
        } else if has_cases && !folder.has_unmatched_sources() {
            let is_one = folder.problems.len() == 1;
            folder.kind = if is_one { Kind::OneProblem } else { Kind::SeveralProblems };
        }
        folder
    }

    pub fn parent(&self) -> &Path {
        self.named.parent().unwrap_or(&self.named)
    }

    pub fn is_zip(&self) -> bool {
        self.named != self.path
    }

    /// Whether it has cases, and no sign of being a class.
    pub fn may_give_cases(&self) -> bool {
        self.kind == Kind::File || (self.kind != Kind::Unsolved && !self.problems.is_empty())
    }

    /// Whether it gives cases, and cannot be a class.
    pub fn is_plainly_cases(&self) -> bool {
        self.may_give_cases() && matches!(self.kind, Kind::File | Kind::Cases | Kind::Problems)
    }

    /// Whether it has a `main` source of its own, or at most one program.
    pub fn looks_like_one_submission(&self, search: &Search) -> bool {
        let Ok(project) = search.tree.projects.with_settings_for(&self.path) else { return false };
        let is_own_main = |source: &PathBuf| {
            let folder = source.with_file_name("");
            is_called_main(source) && (folder == self.path || folder == self.path.join("src"))
        };
        let is_program = |source: &&PathBuf| {
            let language = project.languages.by_extension(source);
            language.is_some_and(|language| search.tree.scanner.runs_by_itself(source, language))
        };
        self.sources.iter().any(is_own_main) || self.sources.iter().filter(is_program).count() < 2
    }

    /// The entries that have sources, apart from cases and the files that are named like a
    /// problem's helper programs or its reference solution.
    pub fn entries_with_solvers(&self) -> Vec<&Path> {
        let folder = without_wrapper(&self.path);
        let mut entries = Vec::new();
        for source in &self.sources {
            let Some(entry) = child_towards(&folder, source) else { continue };
            let is_the_problems = if entry == source {
                Helper::of(source).is_some() || REFERENCE_STEMS.contains(&&*file_stem(source))
            } else {
                is_container(entry) && self.has_case_in(entry)
            };
            if !is_the_problems {
                entries.push(entry);
            }
        }
        entries.sort();
        entries.dedup();
        entries
    }

    pub fn has_case_in(&self, folder: &Path) -> bool {
        let mut cases = self.problems.iter().flat_map(|spec| spec.cases.iter());
        cases.any(|case| case.input.starts_with(folder))
    }

    /// Whether most entries with sources are packages or have a `solvers` folder. One submission
    /// cannot make a class look like that.
    fn is_mostly_problems(&self, search: &Search) -> bool {
        let has_problems = |entry: &Path| {
            let is_declared = |folder: &Path| {
                folder.starts_with(entry)
                    && (search.is_package(folder)
                        || folder.with_file_name("").ends_with("problems")
                        || OWN_SOLVER_FOLDERS.iter().any(|name| folder.join(name).is_dir()))
            };
            has_own_solvers_name(entry)
                || self.problems.iter().any(|spec| is_declared(&spec.dir.folder))
        };
        let entries = self.entries_with_solvers();
        let with_problems = entries.iter().filter(|entry| has_problems(entry)).count();
        !self.problems.is_empty() && 2 * with_problems > entries.len()
    }

    /// Whether some source lies outside the folders of the problems that were found.
    fn has_unmatched_sources(&self) -> bool {
        let mut matched = HashSet::new();
        for spec in &self.problems {
            matched.insert(spec.dir.folder.as_path());
            matched.extend(spec.dir.solver_locations.iter().map(|location| location.path()));
        }
        self.sources.iter().any(|source| !source.ancestors().any(|above| matched.contains(above)))
    }
}

const OWN_SOLVER_FOLDERS: [&str; 2] = ["solvers", "solutions"];

pub fn has_own_solvers_name(folder: &Path) -> bool {
    OWN_SOLVER_FOLDERS.iter().any(|name| folder.ends_with(name))
}

/// Whether a folder's place shows that it has a problem's own solvers, whatever it contains.
pub fn is_place_of_own_solvers(search: &Search, folder: &Path) -> bool {
    if folder.ends_with("solvers") || folder.ancestors().take(2).any(|up| up.ends_with("problems"))
    {
        return true;
    }
    folder.ancestors().skip(1).any(|above| search.is_package(above))
        && search
            .problems_solved_by(folder)
            .is_ok_and(|specs| specs.iter().any(|spec| spec.declares_solvers))
}

/// Whether a folder's place or layout shows that it has a problem's own solvers. A layout takes at
/// least two entries, since one may be a submission.
pub fn has_own_solvers(search: &Search, named: &Path) -> bool {
    let folder = &without_wrapper(named);
    let has = |name: &str| folder.join(name).exists();
    let lists_solvers =
        |specs: Vec<Rc<ProblemSpec>>| specs.iter().any(|spec| spec.declares_solvers);
    is_place_of_own_solvers(search, folder)
        || (has("problems") && (has("testdata") || has(PROJECT_FILE)))
        || (has("solvers") && has(PROBLEM_FILE))
        || (search.is_package(folder)
            && search.problems_in(folder, Depth::Near).is_ok_and(lists_solvers))
}

/// The subfolders with names such as `tests` that have cases.
pub fn containers_with_cases(search: &Search, folder: &Path) -> Vec<PathBuf> {
    let mut containers = visible_entries(folder);
    containers.retain(|child| {
        is_container(child)
            && child.is_dir()
            && search.problems_in(child, Depth::Whole).is_ok_and(|specs| !specs.is_empty())
    });
    containers
}

pub fn visible_entries(folder: &Path) -> Vec<PathBuf> {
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
pub fn without_wrapper(folder: &Path) -> PathBuf {
    if folder.with_file_name(ARCHIVE_TAG).exists()
        && let [only] = &visible_entries(folder)[..]
        && only.is_dir()
    {
        return only.clone();
    }
    folder.into()
}
