//! Decides which problem a folder of cases belongs to, and where that problem's solvers are.
//!
//! A problem has one of two shapes:
//! - Its cases lie in or under its own folder, which has solvers or a `problem.toml`:
//!   `a/main.cpp` with `a/tests/1.in`.
//! - Its cases lie in a folder that is named after it, and its solvers have the same name, the
//!   problem's id: `a.cpp` with `tests/a/1.in`, or `problems/a/` with `testdata/a/1.in`.
//!
//! The result depends on what is on disk and not on how a path was typed, so that a case has the
//! same name in every report.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::distant::is_solver_that;
use super::ids::{SolversById, has_native_solvers, has_test_tree, id_of, may_be_id, solvers_by_id};
use super::resources::Resources;
use super::solvers::{has_problem_file, has_solvers, looks_like_problem};
use crate::discover::conventions::{
    is_build_folder, is_container, is_generic, is_group, is_number, is_solver_folder, is_test_tree,
    may_be_container,
};
use crate::discover::pairing::{is_role_folder, pair};
use crate::discover::scan::{FolderCache, Tree};
use crate::formats::{FileTree, ProblemDir, ShortName, SolverLocation};
use crate::fs::{file_name, file_stem, split_path};
use crate::language::Action;

/// Finds the `ProblemDir` of a folder. A "chain" below is a folder followed by its parents.
pub struct ProblemDirs<'a> {
    tree: &'a Tree,
    /// The caches of the functions with the same names.
    solvers_by_id: FolderCache<Rc<SolversById>>,
    resources: Resources,
    has_problem_child: FolderCache<bool>,
    is_role_named: FolderCache<bool>,
}

impl<'a> ProblemDirs<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            solvers_by_id: FolderCache::default(),
            resources: Resources::default(),
            has_problem_child: FolderCache::default(),
            is_role_named: FolderCache::default(),
        }
    }

    /// The problem of a folder of cases, which a search of the folder `searched` found.
    pub fn of_cases(&self, cases: &Path, searched: &Path) -> Result<ProblemDir> {
        let root = self.tree.projects.root(cases)?;
        let is_in_project = self.tree.projects.containing(cases)?.root.is_some();
        let top = root.as_deref().unwrap_or(searched);
        let ceiling = if is_in_project { top } else { above_test_data(top, true) };
        let chain =
            Vec::from_iter(cases.ancestors().take_while(|above| above.starts_with(ceiling)));

        for &folder in &chain {
            if let Some(solver_locations) = self.resources.programs_of(self.tree, folder)? {
                let dir = self.in_own_folder(folder, solver_locations)?;
                return Ok(ProblemDir { named_cases: Some(folder.into()), ..dir });
            }
        }
        // This comes next, so that scripts inside `testdata/<id>` do not make problems of their own.
        for index in (1..chain.len()).filter(|&index| is_container(chain[index])) {
            let has_settings = chain[..index - 1].iter().any(|below| self.has_problem_file(below));
            if let Some(dir) = self.named_after_problem(&chain[index - 1..], true)?
                && !has_settings
            {
                return Ok(dir);
            }
        }
        for (index, &folder) in chain.iter().enumerate() {
            let is_problem = looks_like_problem(self.tree, folder)?;
            if !is_problem && let Some(dir) = self.named_after_problem(&chain[index..], false)? {
                return Ok(dir);
            }
            let belongs_to_parent =
                self.belongs_to_parent(folder, chain.get(index + 1).copied())?;
            if is_problem && !belongs_to_parent {
                let below = &chain[..index];
                return if self.is_near(folder, below)? {
                    self.with_solvers(folder)
                } else {
                    self.unsolved(below)
                };
            }
        }
        let ceiling = if root.is_some() { top } else { above_test_data(top, false) };
        let length = chain.iter().filter(|folder| folder.starts_with(ceiling)).count();
        self.unsolved(&chain[..length.max(1)])
    }

    /// The problem of a package that has only cases. The package makes one problem of its folder,
    /// even where that is only called by a number.
    pub fn of_data_package(&self, package: &Path) -> Result<ProblemDir> {
        let dir = self.of_cases(package, package)?;
        let folder = package.ancestors().find(|above| !is_generic(above)).unwrap_or(package);
        if dir.named_cases.is_some() || dir.folder.starts_with(folder) {
            Ok(dir)
        } else if dir.solver_locations.is_empty() {
            self.in_own_folder(folder, Vec::new())
        } else {
            Ok(ProblemDir { name: ShortName::in_project(&self.tree.projects, folder)?, ..dir })
        }
    }

    /// The problem of a folder that contains its solvers.
    pub fn with_solvers(&self, folder: &Path) -> Result<ProblemDir> {
        self.in_own_folder(folder, vec![SolverLocation::Folder(folder.into())])
    }

    /// The problem called `input`, `out` or the like that a folder is or lies in, if there is one.
    pub fn role_named_around<'p>(&self, folder: &'p Path) -> Result<Option<&'p Path>> {
        const MOST_LEVELS: usize = 4;
        for above in folder.ancestors().take(MOST_LEVELS) {
            if self.is_role_named(above)? {
                return Ok(Some(above));
            }
        }
        Ok(None)
    }

    pub fn has_problem_file(&self, folder: &Path) -> bool {
        has_problem_file(self.tree, folder)
    }

    /// Whether a folder such as `input` or `out` is a problem, and not one half of a problem's cases.
    /// It then has solvers, and both inputs and answers. `i` and `o` are problems if both have solvers.
    fn is_role_named(&self, folder: &Path) -> Result<bool> {
        self.is_role_named.get_or_compute(folder, || {
            if let Some(other) = other_letter(folder) {
                return Ok(other.is_dir()
                    && has_solvers(self.tree, folder)?
                    && has_solvers(self.tree, &other)?);
            }
            let may_be_problem = is_role_folder(&file_name(folder))
                && !is_solver_folder(folder)
                && (has_native_solvers(folder) || has_solvers(self.tree, folder)?);
            if !may_be_problem {
                return Ok(false);
            }
            let listings = self.tree.walk_all(folder)?;
            let data = listings.values().flat_map(|listing| &listing.data);
            let data: Vec<&Path> = data.map(PathBuf::as_path).collect();
            Ok(pair(&data, |_| false).cases.iter().any(|case| case.answer.is_some()))
        })
    }

    /// Whether a folder such as `tests` has its parent's cases, whatever sources it contains.
    fn belongs_to_parent(&self, folder: &Path, parent: Option<&Path>) -> Result<bool> {
        if !is_generic(folder)
            || self.is_role_named(folder)?
            || (self.has_problem_file(folder) && has_solvers(self.tree, folder)?)
            || self.solves_own_case(folder)?
        {
            return Ok(false);
        }
        let Some(parent) = parent else { return Ok(false) };
        // In a contest, a problem may be called `small` or `edge`.
        let may_be_problem = !is_container(folder) && !is_role_folder(&file_name(folder));
        Ok(looks_like_problem(self.tree, parent)?
            && !(may_be_problem && self.has_problem_child(parent)?))
    }

    /// Whether a folder's only case has the name of a solver beside it: `test.in` and `test.java`.
    fn solves_own_case(&self, folder: &Path) -> Result<bool> {
        let listing = self.tree.list(folder)?;
        if listing.sources.is_empty() {
            return Ok(false);
        }
        let data: Vec<&Path> = listing.data.iter().map(PathBuf::as_path).collect();
        let [case] = &pair(&data, |_| false).cases[..] else { return Ok(false) };
        Ok(listing.sources.iter().any(|source| {
            file_stem(source).eq_ignore_ascii_case(&file_stem(case.input))
                && is_solver_that(self.tree, source, Action::Reads)
        }))
    }

    /// Whether cases are near enough to be judged with the solvers in `folder`. `below` is the
    /// chain from the cases up to that folder.
    fn is_near(&self, folder: &Path, below: &[&Path]) -> Result<bool> {
        let Some((&child, deeper)) = below.split_last() else { return Ok(true) };
        let is_in_tests = deeper.last().is_some_and(|folder| is_test_tree(folder));
        if is_generic(child) || is_in_tests || self.has_problem_file(folder) {
            return Ok(true);
        }
        let is_part = |folder: &&Path| {
            is_group(folder)
                || (is_build_folder(child) && (is_build_folder(folder) || is_container(folder)))
        };
        let has_only_parts = deeper.iter().all(is_part)
            || (may_be_container(child) && !self.has_problem_child(child)?);
        // In a contest, `template.cpp` is no solver for the problems that have none yet.
        Ok(has_only_parts && !self.has_problem_child(folder)?)
    }

    /// Whether a subfolder is a problem with cases, which makes this folder a contest.
    fn has_problem_child(&self, folder: &Path) -> Result<bool> {
        self.has_problem_child.get_or_compute(folder, || {
            let mut found = false;
            for child in self.tree.list(folder)?.folders.iter().filter(|child| !is_generic(child)) {
                let listing = self.tree.list(child)?;
                if !found && looks_like_problem(self.tree, child)? {
                    let data: Vec<&Path> = listing.data.iter().map(PathBuf::as_path).collect();
                    found = !pair(&data, |_| false).cases.is_empty();
                    for inner in listing.folders.iter().filter(|inner| is_generic(inner)) {
                        // `src/data` may have only code.
                        let inner = self.tree.list(inner)?;
                        found |= inner.sources.is_empty()
                            || !inner.data.is_empty()
                            || !inner.folders.is_empty();
                    }
                }
            }
            Ok(found)
        })
    }

    /// The problem of cases that have no solver near them: the folder above their test data.
    fn unsolved(&self, chain: &[&Path]) -> Result<ProblemDir> {
        let start = chain.iter().take(3).position(|folder| is_container(folder)).unwrap_or(0);
        // As in `hidden_tests` beside `visible`.
        let is_one_of_groups = |folder: &Path| {
            let is_other = |other: &PathBuf| other != folder && is_named_like_group(other);
            is_named_like_group(folder)
                && self
                    .tree
                    .list(split_path(folder).0)
                    .is_ok_and(|all| all.folders.iter().any(is_other))
        };
        let folder = chain[start..].iter().find(|folder| {
            !is_container(folder)
                && !is_group(folder)
                && !folder.ends_with("src")
                && !is_one_of_groups(folder)
        });
        self.in_own_folder(folder.unwrap_or(&chain[chain.len() - 1]), Vec::new())
    }

    /// The problem whose folder this is. For `problems/<id>`, it takes in `testdata/<id>`.
    fn in_own_folder(
        &self,
        folder: &Path,
        solver_locations: Vec<SolverLocation>,
    ) -> Result<ProblemDir> {
        let mut name = ShortName::in_project(&self.tree.projects, folder)?;
        if let Some(problems) = folder.parent().filter(|parent| parent.ends_with("problems")) {
            let id = folder.file_name().unwrap_or_default();
            let cases = problems.with_file_name("testdata").join(id);
            let chain: Vec<&Path> = cases.ancestors().take(3).collect();
            if cases.is_dir()
                && let Some(dir) = self.named_after_problem(&chain, false)?
            {
                return Ok(dir);
            }
            if folder.join("solvers").is_dir() || self.has_problem_file(folder) {
                name = ShortName::last_part(folder);
            }
        }
        Ok(ProblemDir { name, folder: folder.into(), named_cases: None, solver_locations })
    }

    /// The problem that the first folder of the chain is named after, as `testdata/<id>` is.
    fn named_after_problem(
        &self,
        chain: &[&Path],
        needs_solvers: bool,
    ) -> Result<Option<ProblemDir>> {
        let [cases, parent, ..] = *chain else { return Ok(None) };
        if !may_be_id(cases) {
            return Ok(None);
        }
        // Solvers are looked for from the parent up to the first folder that is no container.
        let is_passed = |folder: &&&Path| is_container(folder) || has_test_tree(folder);
        let containers = chain[1..].iter().take_while(is_passed).count();
        let bases = &chain[1..chain.len().min(containers + 2)];
        let base = bases[bases.len() - 1];
        // A `problem.toml` applies to the cases under it, whatever their folders are called.
        if !has_native_solvers(cases) && bases.iter().any(|base| self.has_problem_file(base)) {
            return Ok(None);
        }
        let search = || solvers_by_id(self.tree, parent, bases).map(Rc::new);
        let solvers = self.solvers_by_id.get_or_compute(parent, search)?;
        let solver_locations = solvers.get(&id_of(cases)).cloned().unwrap_or_default();
        let is_native = parent.ends_with("testdata");
        // Where its neighbours are problems, it is one too, though nobody has solved it.
        let is_among_problems = !solvers.is_empty()
            || (is_native
                && !is_number(cases)
                && (base.join("problems").is_dir() || !looks_like_problem(self.tree, base)?));
        let is_group_name = is_group(cases) && !is_number(cases);
        if solver_locations.is_empty() && (needs_solvers || !is_among_problems || is_group_name) {
            return Ok(None);
        }
        let folder =
            solver_locations.iter().find_map(SolverLocation::folder).unwrap_or(cases).into();
        let name = if is_native {
            ShortName::last_part(cases)
        } else {
            ShortName::in_project(&self.tree.projects, &base.join(file_name(cases)))?
        };
        Ok(Some(ProblemDir { name, folder, named_cases: Some(cases.into()), solver_locations }))
    }
}

/// Whether each word of a folder's name is that of a group or a container, as in `hidden_tests`.
fn is_named_like_group(folder: &Path) -> bool {
    file_name(folder).split(['-', '_', ' ']).all(|word| is_generic(word.as_ref()))
}

/// The folder `o` beside `i`, or the other way round.
fn other_letter(folder: &Path) -> Option<PathBuf> {
    let other = match split_path(folder).1 {
        b"i" => "o",
        b"o" => "i",
        b"I" => "O",
        b"O" => "I",
        _ => return None,
    };
    Some(folder.with_file_name(other))
}

/// The folder above `tests` or `data/secret`. With `past_ids`, also the one above `tests/a`.
fn above_test_data(mut folder: &Path, past_ids: bool) -> &Path {
    while let Some(parent) = folder.parent().filter(|parent| parent.parent().is_some()) {
        let is_in_container = is_container(parent) && (past_ids || is_group(folder));
        if !is_container(folder) && !is_role_folder(&file_name(folder)) && !is_in_container {
            break;
        }
        folder = parent;
    }
    folder
}
