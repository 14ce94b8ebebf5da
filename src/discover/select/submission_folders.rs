//! Decides which of the named paths are submissions, or folders of them. Only `--sandbox strict`
//! has submissions.
//!
//! This is decided before the real search, which must not read the settings among them. Students
//! control what a class contains, so the command line decides where it can, and doubt is an error.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Error, Result, anyhow, ensure};

use super::named_path::{
    Kind, NamedPath, containers_with_cases, has_own_solvers, has_own_solvers_name,
    is_place_of_own_solvers, visible_entries, without_wrapper,
};
use super::targets::{NamedSolver, Targets, is_solver_file};
use crate::config::SubmissionFolders;
use crate::discover::archive;
use crate::discover::conventions::{child_towards, is_generic};
use crate::discover::library::LibraryTests;
use crate::discover::request::{Argument, Request, locate};
use crate::discover::scan::Tree;
use crate::discover::search::Search;
use crate::fs::{shell_path, shown};
use crate::model::Sandbox;
use crate::text::listed;

/// The submissions that a command line names.
#[derive(Default)]
pub struct NamedSubmissions {
    pub found: SubmissionFolders,
    /// The named folders that they replace. A zip's contents may be one level further down.
    replaced: Vec<PathBuf>,
}

impl NamedSubmissions {
    pub fn find(request: &Request) -> Result<Self> {
        let may_have_some = match &request.arguments[..] {
            [Argument::Command(_)] => false,
            [] | [Argument::Path(_)] => request.wants_grades,
            _ => true,
        };
        if !may_have_some || request.sandbox != Sandbox::Strict || request.stress_programs.is_some()
        {
            return Ok(Self::default());
        }
        let (tree, arguments) = first_tree(request)?;
        if !request.wants_grades && are_own_tests(&tree, request, &arguments) {
            return Ok(Self::default());
        }
        let search = &Search::new(&tree, HashSet::new());
        let mut paths = Vec::new();
        for argument in arguments {
            paths.push(argument.look_at(search)?);
        }
        let has_command = request.arguments.len() > paths.len();
        let mut finder =
            Finder { search, wants_grades: request.wants_grades, named: Self::default() };
        match &paths[..] {
            [only] if !has_command && only.kind != Kind::SolverFolder => finder.add_alone(only)?,
            _ => finder.add_among(&paths, has_command)?,
        }
        finder.find_case_folders(&paths)?;
        Ok(finder.named)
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

    fn add_folder(&mut self, folder: &Path) {
        self.replaced.push(folder.into());
        self.add_once(without_wrapper(folder));
    }

    fn add_once(&mut self, folder: PathBuf) {
        if !self.found.folders.contains(&folder) {
            self.found.folders.push(folder);
        }
    }

    /// Whether the path has been found to be a submission, or a folder of them.
    fn has(&self, path: &NamedPath) -> bool {
        self.replaced.contains(&path.path) || self.found.named_entries.contains(&path.named)
    }
}

/// A path from the command line that has not been searched yet.
struct PathArgument {
    named: PathBuf,
    /// The same or, for a zip that can be read, the folder that it is unpacked into.
    path: PathBuf,
    is_solver: bool,
}

impl PathArgument {
    fn look_at(self, search: &Search) -> Result<NamedPath> {
        let Self { named, path, is_solver } = self;
        if !path.is_dir() {
            let is_solver = is_solver || is_solver_file(&path, &search.tree.projects)?;
            return Ok(NamedPath::file(path, if is_solver { Kind::Solver } else { Kind::File }));
        }
        if is_solver {
            let mut folder = NamedPath::file(path, Kind::SolverFolder);
            folder.named = named;
            return Ok(folder);
        }
        Ok(NamedPath::folder(search, named, path))
    }
}

/// Whether every path selects tests of the library that the working folder is in.
fn are_own_tests(tree: &Tree, request: &Request, arguments: &[PathArgument]) -> bool {
    let paths = arguments.iter().map(|argument| argument.path.as_path());
    let has_solver_folder =
        arguments.iter().any(|argument| argument.is_solver && argument.path.is_dir());
    !has_solver_folder
        && LibraryTests::find(tree, request, paths.clone(), false)
            .is_ok_and(|tests| paths.into_iter().all(|path| tests.has_own(path)))
}

/// The request's paths, and a tree for the first search, which reads no `ojrun.toml` in them.
fn first_tree(request: &Request) -> Result<(Tree, Vec<PathArgument>)> {
    let mut projects = request.projects(SubmissionFolders::default())?;
    let here = projects.here.clone();
    let mut arguments = Vec::new();
    for argument in &request.arguments {
        let (Argument::Path(typed) | Argument::Solver(typed)) = argument else { continue };
        let named = locate(typed, &here)?;
        let mut path = named.clone();
        // The real search reports a zip that cannot be read.
        if path.is_file() && archive::is_archive(&path) {
            path = archive::unpacked(&path).unwrap_or(path);
        }
        // The path may be a submission, with a neighbour called `ojrun.toml`.
        let parent = named.parent().filter(|parent| !here.starts_with(parent));
        projects.unread_folders.extend(parent.map(Path::to_owned));
        let is_solver = matches!(argument, Argument::Solver(_));
        arguments.push(PathArgument { named, path, is_solver });
    }
    if request.arguments.is_empty() {
        arguments.push(PathArgument { named: here.clone(), path: here, is_solver: false });
    }
    let paths = Vec::from_iter(arguments.iter().map(|argument| argument.path.clone()));
    projects.unread_folders.extend_from_slice(&paths);
    projects.unread_folders.sort();
    projects.unread_folders.dedup_by(|later, earlier| later.starts_with(earlier));
    Ok((Tree::new(Rc::new(projects), paths), arguments))
}

/// Collects the submissions among the named paths.
struct Finder<'a> {
    search: &'a Search<'a>,
    wants_grades: bool,
    named: NamedSubmissions,
}

impl Finder<'_> {
    /// Adds the submissions for `ojrun class/ --grades FILE`, which names nothing else.
    fn add_alone(&mut self, only: &NamedPath) -> Result<()> {
        let folder = without_wrapper(&only.path);
        let entries = only.entries_with_solvers();
        let is_package = self.search.is_package(&folder);
        let inner = folder.join("submissions");
        if inner.is_dir() && !is_package {
            let is_expected = |entry: &&Path| *entry == inner || has_own_solvers_name(entry);
            if !entries.iter().all(is_expected) && !has_own_solvers(self.search, &folder) {
                return Err(anyhow!(
                    "cannot tell whether the submissions are in {} or in {}; name their folder, as \
                     in `ojrun --sandbox strict -s {} {}`",
                    shown(&inner),
                    shown(&folder),
                    shell_path(&inner),
                    shell_path(&folder)
                ));
            }
            self.named.add_once(inner);
            return Ok(());
        }
        if matches!(only.kind, Kind::Solver | Kind::File | Kind::Cases | Kind::Problems) {
            return Ok(());
        }
        let cases = self.cases_near(&folder);
        // The class may be one level further down, as in `ojrun .` beside `class/` and `tests/`.
        if let [entry] = entries[..]
            && entry.is_dir()
            && !cases.is_empty()
            && !NamedPath::folder(self.search, entry.into(), entry.into())
                .looks_like_one_submission(self.search)
        {
            return Err(unclear(entry, cases.first()));
        }
        if is_package
            || entries.iter().any(|entry| has_own_solvers_name(entry))
            || (cases.is_empty() && !only.problems.is_empty())
        {
            return Err(unclear(&only.named, cases.first()));
        }
        self.named.add_folder(&only.path);
        Ok(())
    }

    /// The folders such as `tests` in a folder or, if it has none, in the working folder.
    fn cases_near(&self, folder: &Path) -> Vec<PathBuf> {
        let own = containers_with_cases(self.search, folder);
        let here = &self.search.tree.projects.here;
        if own.is_empty() { containers_with_cases(self.search, here) } else { own }
    }

    /// Adds the submissions among several paths.
    fn add_among(&mut self, paths: &[NamedPath], has_command: bool) -> Result<()> {
        for parent in BTreeSet::from_iter(paths.iter().map(NamedPath::parent)) {
            self.add_entries(parent, paths)?;
        }
        let others = Vec::from_iter(paths.iter().filter(|path| !self.named.has(path)));
        let names_tests = others.iter().any(|path| {
            path.kind == Kind::File || (path.is_plainly_cases() && is_generic(&path.path))
        });
        for (index, path) in others.iter().enumerate() {
            let has_cases = |other: &&NamedPath| {
                other.path != path.path && (other.kind == Kind::File || !other.problems.is_empty())
            };
            let cases_follow = others[index + 1..].iter().any(has_cases);
            let cases_precede =
                others[..index].iter().any(|other| has_cases(other) && !self.named.has(other));
            let is_class = match path.kind {
                Kind::SolverFolder => !is_place_of_own_solvers(self.search, &path.path),
                Kind::Unsolved => cases_follow || cases_precede,
                Kind::SeveralProblems => names_tests || (self.wants_grades && cases_follow),
                Kind::OneProblem => names_tests,
                _ => false,
            };
            let has_case_file =
                others.iter().any(|file| file.kind == Kind::File && file.parent() == path.path);
            if is_class && has_case_file && path.kind != Kind::SolverFolder {
                ensure!(!self.wants_grades, cases_among_submissions(&path.path));
            } else if is_class {
                self.named.add_folder(&path.path);
            }
        }
        let names_solvers = has_command
            || paths.iter().any(|path| matches!(path.kind, Kind::Solver | Kind::SolverFolder));
        if self.wants_grades && !names_solvers && self.named.found.folders.is_empty() {
            self.add_first(paths)?;
        }
        Ok(())
    }

    /// Decides on `ojrun A B --grades FILE`, where every folder has cases.
    fn add_first(&mut self, paths: &[NamedPath]) -> Result<()> {
        let [first, .., last] = paths else { return Ok(()) };
        let is_plain = |path: &NamedPath| matches!(path.kind, Kind::File | Kind::Cases);
        if paths.iter().all(is_plain) || paths.iter().all(|path| path.kind == Kind::Problems) {
            return Ok(());
        }
        let is_before_cases =
            paths[1..].iter().all(|path| path.kind == Kind::Cases || path.path == first.parent());
        if first.kind == Kind::OneProblem && is_before_cases {
            self.named.add_folder(&first.path);
            return Ok(());
        }
        // As in `ojrun problems/a testdata/a`.
        let is_of_first = |path: &NamedPath| {
            path.problems.iter().all(|spec| last.problems.iter().any(|other| other.dir == spec.dir))
        };
        if paths.iter().all(|path| is_plain(path) || path.kind == Kind::Problems)
            && (is_plain(first) || first.problems.len() < 2 || is_of_first(first))
        {
            return Ok(());
        }
        let is_doubtful = |path: &NamedPath| !is_plain(path) && path.kind != Kind::Problems;
        if !is_doubtful(first) && is_doubtful(last) && first.problems.len() < 2 {
            return Err(unclear(&last.named, Some(&first.named)));
        }
        // As in `ojrun class/*`, where every submission has cases.
        if first.parent() == last.parent() && first.looks_like_one_submission(self.search) {
            return Err(unclear(first.parent(), self.cases_near(first.parent()).first()));
        }
        Err(unclear(&first.named, Some(&last.named)))
    }

    /// Adds the named entries of one folder, as in `ojrun class/* tests/`, if they are submissions.
    fn add_entries(&mut self, parent: &Path, paths: &[NamedPath]) -> Result<()> {
        let is_inside = |path: &NamedPath| path.parent() == parent && path.named != parent;
        let inside = Vec::from_iter(
            paths.iter().filter(|path| is_inside(path) && path.kind != Kind::SolverFolder),
        );
        let lacks_cases =
            inside.iter().any(|path| matches!(path.kind, Kind::Solver | Kind::Unsolved));
        let first = paths.iter().position(is_inside).unwrap_or_default();
        let gives_cases =
            |path: &NamedPath| !path.named.starts_with(parent) && path.may_give_cases();
        let has_outside_cases = (lacks_cases && paths.iter().any(gives_cases))
            || (self.wants_grades && paths[first..].iter().any(gives_cases));
        let has_tests =
            inside.iter().any(|path| path.kind == Kind::Cases && is_generic(&path.path));
        let is_entry = |path: &&NamedPath| match path.kind {
            _ if has_outside_cases => true,
            Kind::Solver | Kind::Unsolved => true,
            Kind::Cases => has_tests && !is_generic(&path.path),
            _ => has_tests,
        };
        let (entries, cases): (Vec<&NamedPath>, Vec<_>) =
            inside.iter().copied().partition(is_entry);
        if !(self.wants_grades || has_outside_cases) || has_own_solvers(self.search, parent) {
            return Ok(());
        }
        if !self.are_submissions(parent, &entries) {
            let is_one_submission = |entry: &&NamedPath| {
                entry.kind == Kind::Unsolved && entry.looks_like_one_submission(self.search)
            };
            let folder_count = entries.iter().filter(|entry| entry.path.is_dir()).count();
            ensure!(
                !(self.wants_grades && folder_count > 1 && entries.iter().any(is_one_submission)),
                "cannot tell whether each named folder in {} is one submission or a class; name \
                 each folder of submissions with `-s`, as in `ojrun --sandbox strict -s {} CASES \
                 --grades FILE`",
                shown(parent),
                shell_path(parent)
            );
            return Ok(());
        }
        if cases.iter().any(|path| path.kind == Kind::File) {
            return Err(anyhow!(cases_among_submissions(parent)));
        }
        if self.may_be_submitted(parent, &cases, &entries) {
            return Err(unclear(parent, self.cases_near(parent).first()));
        }
        self.named.found.named_entries.extend(entries.iter().map(|entry| entry.named.clone()));
        self.named.add_once(parent.into());
        Ok(())
    }

    /// Whether one of the folders with cases may be a submission, like the entries beside it.
    fn may_be_submitted(
        &self,
        parent: &Path,
        cases: &[&NamedPath],
        entries: &[&NamedPath],
    ) -> bool {
        let has_folders = entries.iter().any(|entry| entry.kind != Kind::Solver);
        if cases.len() > 1 && has_folders {
            return true;
        }
        let is_named =
            |folder: &PathBuf| cases.iter().chain(entries).any(|path| path.named == *folder);
        let may_be_glob = self.search.tree.projects.here != parent
            || visible_entries(parent).iter().filter(|entry| entry.is_dir()).all(is_named);
        entries.len() > 1 && may_be_glob && cases.iter().any(|path| !is_generic(&path.path))
    }

    /// Whether most of these entries look like one submission each, and not like a class or cases.
    fn are_submissions(&self, parent: &Path, entries: &[&NamedPath]) -> bool {
        if let [only] = entries {
            return self.wants_grades && only.kind == Kind::Solver;
        }
        let (mut files, mut single_folders, mut other_folders) = (0, 0, 0);
        for entry in entries.iter().filter(|entry| !entry.is_zip()) {
            match entry.kind {
                Kind::File => {}
                Kind::Solver => files += 1,
                Kind::Cases | Kind::Problems => other_folders += 1,
                _ if entry.looks_like_one_submission(self.search) => single_folders += 1,
                _ => other_folders += 1,
            }
        }
        // In `ojrun class/ fast.py slow.py tests/`, the sources are the teacher's.
        let is_here = self.search.tree.projects.here == parent;
        if is_here && other_folders > 0 && entries.len() + 1 < visible_entries(parent).len() {
            files = 0;
        }
        files + single_folders > other_folders
    }

    /// Finds the entries that contain the named cases or, if none are named, any cases.
    fn find_case_folders(&mut self, paths: &[NamedPath]) -> Result<()> {
        let may_have_cases = |path: &&NamedPath| {
            !self.named.has(path) && !matches!(path.kind, Kind::Solver | Kind::SolverFolder)
        };
        let named_cases = Vec::from_iter(paths.iter().filter(may_have_cases));
        let found = &mut self.named.found;
        for folder in &found.folders {
            let entries = named_cases.iter().filter_map(|cases| child_towards(folder, &cases.path));
            found.case_folders.extend(entries.map(Path::to_owned));
            // In `ojrun class/ .`, the cases may still be those in `class/tests`.
            let only_surrounds = |cases: &&NamedPath| {
                let mut all = cases.problems.iter().flat_map(|spec| spec.cases.iter());
                folder.starts_with(&cases.path) && all.all(|case| case.input.starts_with(folder))
            };
            if named_cases.iter().all(only_surrounds) {
                let containers = containers_with_cases(self.search, folder);
                ensure!(
                    containers.len() < 2,
                    "there are cases in {}, and some may be a submission's own; name the ones to \
                     use, as in `ojrun {} CASES`",
                    listed(containers.iter().map(|path| shown(path))),
                    shell_path(folder)
                );
                found.case_folders.extend(containers);
            }
        }
        found.case_folders.sort();
        found.case_folders.dedup();
        Ok(())
    }
}

/// How to get the grades of solvers that are not submissions.
const WITHOUT_SUBMISSIONS: &str = "replace `--grades` with `--all-cases`, and then run \
    `ojrun report ojrun-report.csv --grades FILE`";

/// The error for a folder that may or may not be a class. `cases` are those that it would get.
fn unclear(folder: &Path, cases: Option<&PathBuf>) -> Error {
    anyhow!(
        "cannot tell whether {} is a folder of submissions; if it is, run `ojrun --sandbox strict \
         -s {} {} --grades FILE`; if its programs are your own, {WITHOUT_SUBMISSIONS}",
        shown(folder),
        shell_path(folder),
        cases.map_or("CASES".into(), |cases| shell_path(cases))
    )
}

fn cases_among_submissions(folder: &Path) -> String {
    format!(
        "the cases in {} lie among the submissions; move them to a subfolder called `tests` or, if \
         the programs are your own, {WITHOUT_SUBMISSIONS}",
        shown(folder)
    )
}
