//! Finds the problems in and around a folder, each with all its cases and solvers.

use std::cell::RefCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::conventions::{is_container, is_foreign_source, is_generic, is_group, is_solver_folder};
use super::layout::case_names::name_cases;
use super::layout::duplicates::CaseFolder;
use super::layout::problem_dir::ProblemDirs;
use super::layout::split::split_by_name;
use super::layout::{duplicates, solvers};
use super::pairing::{Paired, Pairing, pair};
use super::scan::log::Log;
use super::scan::tree::{Tree, is_build_product};
use crate::config::{PROBLEM_FILE, may_set};
use crate::diff::{DiffResult, compare_files};
use crate::formats::{
    FileTree, Listings, PackageFormat, ProblemDir, ProblemSpec, SolverLocation, package_format,
    read_package, read_sample_files, warn_of_unread_settings,
};
use crate::fs::{shown, split_path};
use crate::model::{Case, CaseSettings, Comparison, Diagnostic, Match};

/// How much of a folder is searched.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Depth {
    Whole,
    /// Only where its own cases can be.
    Near,
}

type Specs = Rc<[Rc<ProblemSpec>]>;

pub struct Search<'a> {
    pub tree: &'a Tree,
    dirs: ProblemDirs<'a>,
    /// Files that the user named, which are inputs even without a telling name.
    named_files: HashSet<PathBuf>,
    done: RefCell<HashMap<(PathBuf, Depth), Specs>>,
    packages: RefCell<HashMap<PathBuf, Rc<ProblemSpec>>>,
    formats: RefCell<HashMap<PathBuf, Option<&'static PackageFormat>>>,
    no_terms: Arc<CaseSettings>,
}

impl<'a> Search<'a> {
    pub fn new(tree: &'a Tree, named_files: HashSet<PathBuf>) -> Self {
        Self {
            tree,
            dirs: ProblemDirs::new(tree),
            named_files,
            done: RefCell::default(),
            packages: RefCell::default(),
            formats: RefCell::default(),
            no_terms: Arc::default(),
        }
    }

    /// The problems that have a case in this folder.
    pub fn problems_in(&self, folder: &Path, depth: Depth) -> Result<Specs> {
        let key = (folder.to_owned(), depth);
        if let Some(known) = self.done.borrow().get(&key) {
            return Ok(known.clone());
        }
        let specs = match self.package_around(folder)? {
            Some(spec) if claims(&spec, folder) => vec![spec],
            _ => self.search(folder, depth)?,
        };
        Ok(self.done.borrow_mut().entry(key).or_insert(specs.into()).clone())
    }

    fn search(&self, folder: &Path, depth: Depth) -> Result<Vec<Rc<ProblemSpec>>> {
        let mut folders = self.walk(folder, depth)?;
        let mut specs = Vec::new();
        for (path, listing) in &folders {
            for child in listing.folders.iter().filter(|it| !folders.contains_key(*it)) {
                let is_in_reach = self
                    .format_of(child)
                    .is_some_and(|it| depth == Depth::Whole || it.is_data_only);
                specs.extend(if is_in_reach { self.package_at(child)? } else { None });
            }
            for spec in read_sample_files(self.tree, path)? {
                specs.push(self.with_solvers(spec)?);
            }
        }
        let mut by_home = self.cases_by_home(&folders, folder)?;
        // Names must be unique among all of a problem's cases, and answers may lie outside.
        let mut wanted: BTreeSet<ProblemDir> = by_home.keys().cloned().collect();
        for (path, listing) in &folders {
            if listing.others.iter().any(|it| it.ends_with(PROBLEM_FILE))
                && self.dirs.has_problem_file(path)
                && may_set(&path.join(PROBLEM_FILE), "generate")
            {
                let has_home = wanted
                    .iter()
                    .any(|dir| dir.folder == *path || dir.named_cases.as_ref() == Some(path));
                wanted.extend(if has_home { None } else { Some(self.dirs.of(path, folder)?) });
            }
        }
        let searched = folders.len();
        for dir in &wanted {
            folders.extend(self.walk(&dir.folder, Depth::Near)?);
            if let Some(cases) = &dir.named_cases {
                folders.extend(self.walk(cases, Depth::Whole)?);
            }
        }
        if folders.len() > searched {
            by_home = self.cases_by_home(&folders, folder)?;
        }
        let declared = specs.clone();
        for dir in wanted {
            let cases = by_home.remove(&dir).unwrap_or_default();
            match declared.iter().find(|spec| supersedes(spec, &dir, &cases)) {
                Some(spec) => warn_of_other_cases(self.tree, spec, &cases),
                None => specs.extend(self.specs(dir, cases)?.into_iter().map(Rc::new)),
            }
        }
        Ok(specs)
    }

    /// The folder as a problem without cases, unless one with cases is at home there.
    pub fn without_cases(&self, folder: &Path) -> Result<Option<Rc<ProblemSpec>>> {
        let is_taken = self
            .problems_in(folder, Depth::Whole)?
            .iter()
            .any(|it| folder.starts_with(&it.dir.folder));
        if is_taken || !self.problems_solved_by(folder)?.is_empty() {
            return Ok(None);
        }
        let folder = folder.parent().filter(|_| is_solver_folder(folder)).unwrap_or(folder);
        Ok(self.specs(self.dirs.own(folder, true)?, Vec::new())?.pop().map(Rc::new))
    }

    pub fn format_of(&self, folder: &Path) -> Option<&'static PackageFormat> {
        *self
            .formats
            .borrow_mut()
            .entry(folder.into())
            .or_insert_with(|| package_format(self.tree, folder))
    }

    /// The package that a folder is, or lies in.
    fn package_around(&self, folder: &Path) -> Result<Option<Rc<ProblemSpec>>> {
        const DEEPEST_PART: usize = 8;
        folder
            .ancestors()
            .take(DEEPEST_PART)
            .find_map(|it| self.package_at(it).transpose())
            .transpose()
    }

    fn package_at(&self, folder: &Path) -> Result<Option<Rc<ProblemSpec>>> {
        if let Some(known) = self.packages.borrow().get(folder) {
            return Ok(Some(known.clone()));
        }
        let Some(format) = self.format_of(folder) else { return Ok(None) };
        let spec = read_package(self.tree, folder, format);
        let dir = if format.is_data_only {
            self.dirs.of_site_data(folder)?
        } else {
            self.dirs.own(folder, true)?
        };
        let spec = self.with_solvers(ProblemSpec { dir, ..spec })?;
        self.packages.borrow_mut().insert(folder.into(), spec.clone());
        Ok(Some(spec))
    }

    /// Completes a problem that a format has read.
    fn with_solvers(&self, mut spec: ProblemSpec) -> Result<Rc<ProblemSpec>> {
        spec.declares_solvers = !spec.solvers.is_empty();
        if !spec.declares_solvers && spec.error.is_none() {
            // People put their own solver beside the cases that they have downloaded.
            let project = self.tree.projects.governing(&spec.dir.folder)?;
            solvers::collect(self.tree, &spec.dir.solver_locations, &project.languages)?
                .add_to(&mut spec);
        }
        Ok(Rc::new(spec))
    }

    /// The problems that have a solver at or under this path.
    pub fn problems_solved_by(&self, path: &Path) -> Result<Vec<Rc<ProblemSpec>>> {
        let own_folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let solves = |spec: &Rc<ProblemSpec>| {
            spec.solvers.iter().any(|it| it.program.path().is_some_and(|own| own.starts_with(path)))
        };
        if let Some(spec) =
            self.package_around(own_folder)?.filter(|it| solves(it) || it.error.is_some())
        {
            return Ok(vec![spec]);
        }
        let root = self.tree.projects.around(own_folder)?.root.clone();
        let near = own_folder
            .ancestors()
            .take(6)
            .take_while(|it| root.as_ref().is_none_or(|root| it.starts_with(root)));
        let mut below = None;
        for (level, folder) in near.enumerate() {
            let is_named = |child: &Path| is_solver_folder(child) || child.ends_with("problems");
            let has_test_data = || {
                Ok::<_, anyhow::Error>(
                    self.tree.list(folder)?.folders.iter().any(|it| is_container(it)),
                )
            };
            if below.replace(folder).is_none_or(is_named) || (level == 1 && has_test_data()?) {
                let found: Vec<_> = self
                    .problems_in(folder, Depth::Near)?
                    .iter()
                    .filter(|it| solves(it))
                    .cloned()
                    .collect();
                if !found.is_empty() {
                    return Ok(found);
                }
            }
        }
        Ok(Vec::new())
    }

    fn walk(&self, top: &Path, depth: Depth) -> Result<Listings> {
        self.tree.walk(top, |folder| {
            let mut below_top = folder.ancestors().take_while(|it| *it != top);
            let is_near = depth == Depth::Whole
                || folder.parent() == Some(top)
                || is_group(folder)
                || below_top.any(is_generic);
            is_near && self.format_of(folder).is_none()
        })
    }

    fn cases_by_home<'f>(
        &self,
        folders: &'f Listings,
        searched: &Path,
    ) -> Result<BTreeMap<ProblemDir, Vec<Case>>> {
        let log = &self.tree.log;
        // The files of a problem called `input` never pair with those of one called `output`.
        let mut files_by_problem: BTreeMap<Option<&Path>, Vec<&Path>> = BTreeMap::new();
        for (folder, listing) in folders {
            let files = files_by_problem.entry(self.dirs.role_named_around(folder)?).or_default();
            for path in &listing.data {
                if is_build_product(path, !listing.sources.is_empty()) {
                    log.ignore(path, "a compiled program");
                } else if !is_foreign_source(path) {
                    files.push(path);
                }
            }
        }
        let mut pairing = Pairing::default();
        for files in files_by_problem.values() {
            pairing.append(pair(files, |path| self.named_files.contains(path)));
        }
        for path in &pairing.templates {
            log.ignore(path, "a build system's template");
        }
        remark_on_orphans(log, &pairing);
        let mut by_folder: HashMap<&OsStr, Vec<Case>> = HashMap::new();
        let folder_of = |paired: &Paired<'f>| split_path(paired.input).0.as_os_str();
        for run in pairing.cases.chunk_by(|a, b| folder_of(a) == folder_of(b)) {
            by_folder
                .entry(folder_of(&run[0]))
                .or_default()
                .extend(run.iter().map(|it| self.case(it)));
        }
        let mut case_folders = Vec::new();
        for (folder, cases) in by_folder {
            let folder = Path::new(folder);
            let top = if folder.starts_with(searched) {
                searched
            } else {
                common_folder(folder, searched)
            };
            case_folders.push(CaseFolder { path: folder, dir: self.dirs.of(folder, top)?, cases });
        }
        duplicates::remove(self.tree, &mut case_folders);
        let mut by_home: BTreeMap<ProblemDir, Vec<Case>> = BTreeMap::new();
        for CaseFolder { dir, cases, .. } in case_folders {
            match by_home.entry(dir) {
                Entry::Vacant(entry) => _ = entry.insert(cases),
                Entry::Occupied(entry) => entry.into_mut().extend(cases),
            }
        }
        Ok(by_home)
    }

    /// The case, as yet without a name.
    fn case(&self, paired: &Paired) -> Case {
        let mut fault = None;
        if let [answer, others @ ..] = &paired.answers[..] {
            for other in others.iter().chain(&paired.outputs) {
                self.tree.log.ignore(other, format!("{} is the answer", shown(answer)));
                if !differ(answer, other) {
                    continue;
                }
                let text = format!("{} and {} differ", shown(answer), shown(other));
                if paired.outputs.contains(other) {
                    self.tree.log.warn(paired.input, text + "; judging by the first");
                } else {
                    fault = Some(text + ", and either may be the answer; delete or `exclude` one");
                }
            }
        }
        Case {
            input: paired.input.into(),
            answer: paired.answers.first().map(|&it| it.into()),
            settings: self.no_terms.clone(),
            name: String::new(),
            recipe: None,
            error: fault,
        }
    }

    fn specs(&self, dir: ProblemDir, mut cases: Vec<Case>) -> Result<Vec<ProblemSpec>> {
        name_cases(&dir, &mut cases);
        let case_folder = cases.first().map(|it| split_path(&it.input).0);
        let folders = [Some(dir.folder.as_path()), case_folder]
            .into_iter()
            .flatten()
            .filter(|it| self.format_of(it).is_none());
        folders.for_each(|it| warn_of_unread_settings(self.tree, it, Some(it) == case_folder));

        let project = self.tree.projects.governing(&dir.folder)?;
        let mut programs = solvers::collect(self.tree, &dir.solver_locations, &project.languages)?;
        if dir.solver_locations.is_empty() {
            let itself = [SolverLocation::Folder(dir.folder.clone())];
            programs.helpers = solvers::collect(self.tree, &itself, &project.languages)?.helpers;
        }
        split_by_name(self.tree, dir, cases, programs)
    }
}

/// Whether these cases, which were found by their names, belong to a problem that a format describes.
fn supersedes(spec: &ProblemSpec, dir: &ProblemDir, cases: &[Case]) -> bool {
    spec.dir == *dir
        || cases.first().is_some_and(|first| spec.cases.iter().any(|it| it.input == first.input))
}

fn warn_of_other_cases(tree: &Tree, spec: &ProblemSpec, cases: &[Case]) {
    let mut others = cases.iter().filter(|case| spec.cases.iter().all(|it| it.input != case.input));
    if let Some((case, place)) = others.next().zip(spec.declared_in.as_deref()) {
        let text = format!(
            "the cases of {} are judged, and not those such as {}",
            shown(place),
            shown(&case.input)
        );
        tree.log.warn(&spec.dir.folder, text);
    }
}

/// Whether naming this folder, which is in the package's own, names some of its cases.
fn claims(spec: &ProblemSpec, folder: &Path) -> bool {
    spec.declared_in.as_deref() == Some(folder)
        || spec.error.is_some()
        || spec.cases.iter().any(|case| case.input.starts_with(folder))
}

fn common_folder<'a>(one: &'a Path, other: &Path) -> &'a Path {
    one.ancestors().find(|folder| other.starts_with(folder)).unwrap_or(one)
}

/// Whether two answers would judge differently. Files that cannot be read are reported when judged.
/// An answer that is numbered as the others are has lost its input. Any other may be a solver's output.
fn remark_on_orphans(log: &Log, pairing: &Pairing) {
    if pairing.orphans.is_empty() {
        return;
    }
    let without_digits = |path: &Path| path.to_string_lossy().replace(char::is_numeric, "");
    let answers = pairing.cases.iter().filter_map(|case| case.answers.first());
    let patterns: HashSet<String> = answers.map(|path| without_digits(path)).collect();
    for path in &pairing.orphans {
        log.ignore(path, "an answer without an input");
        let text = format!("{} is an answer without an input", shown(path));
        if patterns.contains(&without_digits(path)) {
            log.report(path, Diagnostic::skipped(text));
        } else {
            log.warn(path, text);
        }
    }
}

fn differ(one: &Path, other: &Path) -> bool {
    let by_line = Comparison { mode: Match::Lines, ..Comparison::default() };
    // Opening a named pipe would wait for a writer.
    one.is_file()
        && other.is_file()
        && matches!(compare_files(one, other, by_line), Ok(DiffResult::Different(_)))
}
