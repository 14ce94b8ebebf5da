//! Which problem a folder of cases belongs to, and where that problem's solvers are.
//!
//! The answer rests on what is on disk and not on how a path was typed, so that a case has the same
//! name in every report.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::candidates::has_solvers;
use crate::config::PROBLEM_FILE;
use crate::discover::conventions::{
    SOLVER_FOLDERS, is_container, is_generic, is_group, is_number, is_solver_folder, prefixes,
};
use crate::discover::pairing::{is_role_folder, pair};
use crate::discover::scan::tree::Tree;
use crate::formats::{FileTree, ProblemDir, ShortName, SolverLocation, cargo};
use crate::fs::{file_name, file_stem};

/// For each folder that is named after a problem, the solvers with the same name.
type Matches = HashMap<String, Vec<SolverLocation>>;

pub struct ProblemDirs<'a> {
    tree: &'a Tree,
    /// By the folder that holds the case folders.
    matches: RefCell<HashMap<PathBuf, Rc<Matches>>>,
    has_solved_child: RefCell<HashMap<PathBuf, bool>>,
    is_role_named: RefCell<HashMap<PathBuf, bool>>,
}

impl<'a> ProblemDirs<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            matches: RefCell::default(),
            has_solved_child: RefCell::default(),
            is_role_named: RefCell::default(),
        }
    }

    /// `searched` is the folder in which the cases were found.
    pub fn of(&self, cases: &Path, searched: &Path) -> Result<ProblemDir> {
        let root = self.tree.projects.root(cases)?;
        let is_fixed = self.tree.projects.around(cases)?.root.is_some();
        let top = root.as_deref().unwrap_or(searched);
        let ceiling = if is_fixed { top } else { above_test_data(top, true) };
        let chain: Vec<&Path> =
            cases.ancestors().take_while(|it| it.starts_with(ceiling)).collect();

        // Stray scripts inside `testdata/<id>` do not make problems of their own.
        for index in (1..chain.len()).filter(|&index| is_container(chain[index])) {
            let has_settings =
                chain[..index - 1].iter().any(|folder| self.has_problem_file(folder));
            if let Some(dir) = self.named(&chain[index - 1..], true)?.filter(|_| !has_settings) {
                return Ok(dir);
            }
        }
        for (index, &folder) in chain.iter().enumerate() {
            let parent = chain.get(index + 1).copied();
            let is_owner = self.is_owner(folder)?;
            if !is_owner && let Some(dir) = self.named(&chain[index..], false)? {
                return Ok(dir);
            }
            let defers = is_generic(folder)
                && !self.is_role_named(folder)?
                && !(self.has_problem_file(folder) && has_solvers(self.tree, folder)?)
                && parent.map_or(Ok(false), |parent| self.takes_over(parent, folder))?;
            if is_owner && !defers {
                if self.reaches(folder, &chain[..index])? {
                    return self.own(folder, true);
                }
                return self.unsolved(&chain[..index]);
            }
        }
        let ceiling = if root.is_some() { top } else { above_test_data(top, false) };
        self.unsolved(&chain[..chain.iter().filter(|it| it.starts_with(ceiling)).count().max(1)])
    }

    /// A site's settings file makes one problem of its folder, even where that is only called by a number.
    pub fn of_site_data(&self, data: &Path) -> Result<ProblemDir> {
        let dir = self.of(data, data)?;
        let folder = data.ancestors().find(|it| !is_generic(it)).unwrap_or(data);
        if dir.named_cases.is_some() || dir.folder.starts_with(folder) {
            Ok(dir)
        } else if dir.solver_locations.is_empty() {
            self.own(folder, false)
        } else {
            Ok(ProblemDir { name: self.path_name(folder)?, ..dir })
        }
    }

    /// The folder of a problem with a role word as its name, if `folder` is or lies in one.
    pub fn role_named_around<'p>(&self, folder: &'p Path) -> Result<Option<&'p Path>> {
        const DEEPEST_PART: usize = 4;
        for ancestor in folder.ancestors().take(DEEPEST_PART) {
            if self.is_role_named(ancestor)? {
                return Ok(Some(ancestor));
            }
        }
        Ok(None)
    }

    /// Whether a folder such as `input` or `out` is a problem, and not one half of a problem's cases.
    /// It then has solvers, and both inputs and answers.
    fn is_role_named(&self, folder: &Path) -> Result<bool> {
        if let Some(&known) = self.is_role_named.borrow().get(folder) {
            return Ok(known);
        }
        let mut found = false;
        if is_role_folder(&file_name(folder))
            && !is_solver_folder(folder)
            && (has_native_solvers(folder) || has_solvers(self.tree, folder)?)
        {
            let listings = self.tree.walk_all(folder)?;
            let data = listings.values().flat_map(|listing| &listing.data);
            let data: Vec<&Path> = data.map(PathBuf::as_path).collect();
            found = pair(&data, |_| false).cases.iter().any(|case| !case.answers.is_empty());
        }
        self.is_role_named.borrow_mut().insert(folder.into(), found);
        Ok(found)
    }

    /// Whether the cases in a generically named folder are its parent's, whatever sources it holds.
    fn takes_over(&self, parent: &Path, folder: &Path) -> Result<bool> {
        if !self.is_owner(parent)? {
            return Ok(false);
        }
        // In a contest, a problem may be called `small` or `edge`.
        let may_be_a_problem = !is_container(folder) && !is_role_folder(&file_name(folder));
        Ok(!(may_be_a_problem && self.has_solved_child(parent)?))
    }

    pub fn has_problem_file(&self, folder: &Path) -> bool {
        self.tree.projects.has_settings(&folder.join(PROBLEM_FILE))
    }

    fn is_owner(&self, folder: &Path) -> Result<bool> {
        Ok(self.has_problem_file(folder) || has_solvers(self.tree, folder)?)
    }

    /// The problem of a folder that has its own solvers, or should have.
    pub fn own(&self, folder: &Path, is_solved: bool) -> Result<ProblemDir> {
        let mut name = self.path_name(folder)?;
        if let Some(problems) = folder.parent().filter(|parent| parent.ends_with("problems")) {
            let cases =
                problems.with_file_name("testdata").join(folder.file_name().unwrap_or_default());
            if cases.is_dir()
                && let Some(dir) =
                    self.named(&cases.ancestors().take(3).collect::<Vec<_>>(), false)?
            {
                return Ok(dir);
            }
            if folder.join("solvers").is_dir() || self.has_problem_file(folder) {
                name = ShortName::last_part(folder);
            }
        }
        let solver_locations =
            Vec::from_iter(is_solved.then(|| SolverLocation::Folder(folder.into())));
        Ok(ProblemDir { name, folder: folder.into(), named_cases: None, solver_locations })
    }

    /// The problem of `chain[0]`, if that folder is named after one, as `testdata/<id>` is.
    fn named(&self, chain: &[&Path], must_be_solved: bool) -> Result<Option<ProblemDir>> {
        let [cases, holder, ..] = *chain else { return Ok(None) };
        if is_generic(cases) && !has_native_solvers(cases) {
            return Ok(None);
        }
        let bases = &chain
            [1..chain.len().min(2 + chain[1..].iter().take_while(|it| is_container(it)).count())];
        let matches = self.matches(holder, bases)?;
        let solver_locations =
            matches.get(&file_name(cases).to_lowercase()).cloned().unwrap_or_default();
        let base = bases[bases.len() - 1];
        let is_native = holder.ends_with("testdata");
        // Where its neighbours are problems, it is one too, though nobody has solved it.
        let is_among_problems = !matches.is_empty()
            || (is_native
                && !is_number(cases)
                && (base.join("problems").is_dir() || !self.is_owner(base)?));
        if solver_locations.is_empty()
            && (must_be_solved || !is_among_problems || (is_group(cases) && !is_number(cases)))
        {
            return Ok(None);
        }
        let own_folder = solver_locations.iter().find_map(SolverLocation::folder).unwrap_or(cases);
        let name = if is_native {
            ShortName::last_part(cases)
        } else {
            self.path_name(&base.join(file_name(cases)))?
        };
        Ok(Some(ProblemDir {
            name,
            folder: own_folder.into(),
            named_cases: Some(cases.into()),
            solver_locations,
        }))
    }

    /// Matches the folders in `holder` with the solvers in and under `bases`.
    fn matches(&self, holder: &Path, bases: &[&Path]) -> Result<Rc<Matches>> {
        if let Some(known) = self.matches.borrow().get(holder) {
            return Ok(known.clone());
        }
        let listing = self.tree.list(holder)?;
        let ids: HashSet<String> = listing
            .folders
            .iter()
            .filter(|folder| !is_generic(folder) || has_native_solvers(folder))
            .map(|it| file_name(it).to_lowercase())
            .collect();
        let mut named: Vec<(String, SolverLocation)> = Vec::new();
        for &base in bases {
            self.add_named_solvers(base, holder, &ids, &mut named)?;
        }
        // `a_slow.cpp` is a variant for `a` only where something is called just `a`.
        let solved: HashSet<String> =
            named.iter().map(|it| it.0.clone()).filter(|it| ids.contains(it)).collect();
        let mut matches = Matches::new();
        for (name, place) in named {
            if let Some(id) =
                prefixes(&name).find(|it| ids.contains(*it)).filter(|id| solved.contains(*id))
            {
                matches.entry(id.into()).or_default().push(place);
            }
        }
        Ok(self.matches.borrow_mut().entry(holder.into()).or_insert(Rc::new(matches)).clone())
    }

    fn add_named_solvers(
        &self,
        base: &Path,
        holder: &Path,
        ids: &HashSet<String>,
        named: &mut Vec<(String, SolverLocation)>,
    ) -> Result<()> {
        let binaries = cargo::binaries(self.tree, base)?;
        let mut folders = Vec::new();
        for name in ["problems"]
            .into_iter()
            .chain(SOLVER_FOLDERS)
            .filter(|&it| it != "src" || binaries.is_none())
        {
            folders.extend(self.tree.child(base, name)?);
        }
        for folder in folders.iter().map(PathBuf::as_path).chain([base]) {
            let listing = self.tree.list(folder)?;
            named.extend(
                listing.sources.iter().map(|file| {
                    (file_stem(file).to_lowercase(), SolverLocation::File(file.clone()))
                }),
            );
            for child in listing.folders.iter().filter(|_| folder != holder) {
                let name = file_name(child).to_lowercase();
                if ids.contains(&name) && self.is_owner(child)? {
                    named.push((name, SolverLocation::Folder(child.clone())));
                }
            }
        }
        for binary in binaries.into_iter().flatten() {
            let names = [binary.name.to_lowercase(), file_stem(&binary.entry).to_lowercase()];
            let name = names.iter().find(|name| ids.contains(*name)).unwrap_or(&names[0]);
            named.push((name.clone(), SolverLocation::File(binary.entry)));
        }
        Ok(())
    }

    /// Whether cases are near enough to `owner`'s solvers. `below` leads up to it from the cases.
    fn reaches(&self, owner: &Path, below: &[&Path]) -> Result<bool> {
        let Some((&child, deeper)) = below.split_last() else { return Ok(true) };
        if is_generic(child) || self.has_problem_file(owner) {
            return Ok(true);
        }
        // In a contest, `template.cpp` is no solver for the problems that have none yet.
        Ok(deeper.iter().all(|folder| is_group(folder)) && !self.has_solved_child(owner)?)
    }

    fn has_solved_child(&self, folder: &Path) -> Result<bool> {
        if let Some(&known) = self.has_solved_child.borrow().get(folder) {
            return Ok(known);
        }
        let mut found = false;
        for child in self.tree.list(folder)?.folders.iter().filter(|child| !is_generic(child)) {
            let listing = self.tree.list(child)?;
            let data: Vec<&Path> = listing.data.iter().map(PathBuf::as_path).collect();
            found = found
                || (self.is_owner(child)?
                    && (listing.folders.iter().any(|it| is_generic(it))
                        || !pair(&data, |_| false).cases.is_empty()));
        }
        self.has_solved_child.borrow_mut().insert(folder.into(), found);
        Ok(found)
    }

    /// The problem of cases that have no solver near: the folder above their test data.
    fn unsolved(&self, chain: &[&Path]) -> Result<ProblemDir> {
        let start = chain.iter().take(3).position(|folder| is_container(folder)).unwrap_or(0);
        let is_test_data = |folder: &Path| is_container(folder) || is_group(folder);
        let folder = chain[start..].iter().find(|folder| !is_test_data(folder));
        self.own(folder.unwrap_or(&chain[chain.len() - 1]), false)
    }

    pub fn path_name(&self, folder: &Path) -> Result<ShortName> {
        ShortName::in_project(&self.tree.projects, folder)
    }
}

/// Whether the folder is `testdata/<id>`, and `problems/<id>` is there too.
fn has_native_solvers(cases: &Path) -> bool {
    let (Some(testdata), Some(id)) = (cases.parent(), cases.file_name()) else { return false };
    testdata.ends_with("testdata") && testdata.with_file_name("problems").join(id).is_dir()
}

/// Climbs out of `tests`, `data/secret` and, `past_names`, out of `tests/a` as well.
fn above_test_data(mut folder: &Path, past_names: bool) -> &Path {
    while let Some(parent) = folder.parent().filter(|parent| parent.parent().is_some()) {
        let is_in_container = is_container(parent) && (past_names || is_group(folder));
        if !is_container(folder) && !is_role_folder(&file_name(folder)) && !is_in_container {
            break;
        }
        folder = parent;
    }
    folder
}
