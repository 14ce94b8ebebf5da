//! Turns the paths on a command line into a choice of problems, cases and solvers.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Error, Result, bail};

use super::filter;
use crate::config::Projects;
use crate::discover::archive;
use crate::discover::conventions::{
    Helper, is_container, is_foreign_source, is_generic, is_solver_folder,
};
use crate::discover::layout::solvers;
use crate::discover::layout::solvers::FoundSolver;
use crate::discover::request::{Argument, Request, locate};
use crate::discover::scan::tree::Tree;
use crate::discover::search::{Depth, Search};
use crate::formats::{FileTree, ProblemDir, ProblemSpec, ShortName, is_executable, unique_names};
use crate::fs::{extension, shell_path, shell_word, shown, slashed};
use crate::text::listed;

/// A solver from the command line.
#[derive(Clone, Debug)]
pub enum NamedSolver {
    File(PathBuf),
    Command(String),
    /// One of those in a folder that was named.
    Member(FoundSolver),
}

impl NamedSolver {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Member(found) => found.program.path(),
            Self::Command(_) => None,
        }
    }

    /// How it is written on a command line.
    pub fn typed(&self) -> String {
        match self {
            Self::Command(line) => format!("-c {}", shell_word(line)),
            _ => self.path().map(shell_path).unwrap_or_default(),
        }
    }
}

/// The command line's paths, sorted by what they are.
#[derive(Default)]
pub struct Targets {
    pub folders: Vec<PathBuf>,
    pub case_files: Vec<PathBuf>,
    pub solvers: Vec<NamedSolver>,
    /// Why archives could not be read, where other problems can.
    pub faults: Vec<Error>,
}

/// What is wanted of one problem.
#[derive(Default)]
pub struct Selection {
    /// Cases with a file at or under one of these paths.
    pub case_paths: HashSet<PathBuf>,
    /// Discovered solvers at or under one of these paths.
    pub solver_paths: Vec<PathBuf>,
    /// If there are any, they replace the discovered solvers.
    pub named: Vec<NamedSolver>,
}

/// A problem that the command line selects.
pub struct Selected {
    /// Unique in the run.
    pub name: String,
    pub spec: Rc<ProblemSpec>,
    pub selection: Selection,
}

#[derive(Default)]
pub struct Selector(BTreeMap<ProblemDir, Selected>);

const EVERYTHING: &str = "/";

impl Selection {
    pub fn wants_all_cases(&self) -> bool {
        self.case_paths.contains(Path::new(EVERYTHING))
    }
}

impl Targets {
    pub fn sort(request: &Request, projects: &Projects) -> Result<Self> {
        let mut targets = Self::default();
        for argument in &request.arguments {
            let (typed, is_solver) = match argument {
                Argument::Path(path) => (path, false),
                Argument::Solver(path) => (path, true),
                Argument::Command(line) => {
                    targets.solvers.push(NamedSolver::Command(line.clone()));
                    continue;
                }
            };
            let mut path = locate(typed, &projects.here)?;
            if path.is_file() && extension(&path).eq_ignore_ascii_case("zip") {
                path = match archive::unpacked(&path) {
                    Err(error) if !is_solver => {
                        targets.faults.push(error);
                        continue;
                    }
                    unpacked => unpacked?,
                };
            }
            let project = projects.governing(path.parent().unwrap_or(&path))?;
            if path.is_dir() && !is_solver {
                targets.folders.push(path);
            } else if is_solver
                || project.languages.of_program(&path).is_some()
                || is_executable(&path)
            {
                targets.solvers.push(NamedSolver::File(path));
            } else {
                targets.case_files.push(path);
            }
        }
        if targets.folders.is_empty() && !targets.faults.is_empty() {
            return Err(targets.faults.remove(0));
        }
        if targets.folders.is_empty() && targets.case_files.is_empty() && targets.solvers.is_empty()
        {
            targets.folders.push(projects.here.clone());
        }
        Ok(targets)
    }
}

impl Selector {
    pub fn select(search: &Search, targets: &Targets, request: &Request) -> Result<Vec<Selected>> {
        let mut selection = Self::default();
        let mut named = Vec::new();
        for solver in &targets.solvers {
            match solver {
                NamedSolver::File(folder) if folder.is_dir() => {
                    named.extend(solvers_in(search.tree, folder)?)
                }
                other => named.push(other.clone()),
            }
        }
        let mut has_bare_cases = false;
        for folder in targets.folders.iter().filter(|folder| is_container(folder)) {
            let specs = search.problems_in(folder, Depth::Whole)?;
            has_bare_cases |= specs.iter().any(|spec| spec.solvers.is_empty());
        }
        let mut barren = Vec::new();
        for folder in &targets.folders {
            if request.stress_programs.is_some()
                && let Some(spec) = workbench(search, folder)?
            {
                selection.choice(&spec).case_paths.insert(EVERYTHING.into());
                continue;
            }
            // Beside cases that lack a solver, a class's folder is no problem, though some student
            // may have left a case in it.
            let is_of_solvers =
                has_bare_cases && !is_generic(folder) && solvers_in(search.tree, folder).is_ok();
            if is_of_solvers || !selection.add_folder(search, folder)? {
                barren.push(folder);
            }
        }
        for file in &targets.case_files {
            selection.add_case_file(search, file)?;
        }
        barren.retain(|folder| !selection.has_answers_in(folder));
        for folder in barren {
            // Beside folders of cases, as in `ojrun students/ tests/`, it is a folder of solvers.
            match solvers_in(search.tree, folder) {
                Ok(solvers) if !selection.0.is_empty() => named.extend(solvers),
                _ => bail!(no_cases(&[folder])),
            }
        }
        if selection.0.is_empty() {
            named
                .iter()
                .try_for_each(|solver| selection.add_lone_solver(search, solver, request))?;
        } else {
            selection.0.values_mut().for_each(|choice| choice.selection.named = named.clone());
        }
        let names = unique_names(selection.0.keys().map(|dir| dir.name.clone()).collect());
        let named = selection.0.into_values().zip(names);
        Ok(named.map(|(selected, name)| Selected { name, ..selected }).collect())
    }

    fn has_answers_in(&self, folder: &Path) -> bool {
        let cases = self.0.values().flat_map(|choice| choice.spec.cases.iter());
        cases.flat_map(|case| &case.answer).any(|answer| answer.starts_with(folder))
    }

    fn choice(&mut self, spec: &Rc<ProblemSpec>) -> &mut Selection {
        let new = || Selected {
            name: String::new(),
            spec: spec.clone(),
            selection: Selection::default(),
        };
        &mut self.0.entry(spec.dir.clone()).or_insert_with(new).selection
    }

    /// Returns whether the folder led to any problem.
    fn add_folder(&mut self, search: &Search, folder: &Path) -> Result<bool> {
        let specs = search.problems_in(folder, Depth::Whole)?;
        for spec in specs.iter() {
            let is_whole = spec.dir.folder.starts_with(folder)
                || spec.dir.named_cases.as_deref() == Some(folder)
                || spec.declared_in.as_ref().is_some_and(|it| it.starts_with(folder));
            self.choice(spec).case_paths.insert(if is_whole {
                EVERYTHING.into()
            } else {
                folder.into()
            });
        }
        let holds_solvers = specs.is_empty() || folder.ends_with("problems");
        let solved = if holds_solvers { search.problems_solved_by(folder)? } else { Vec::new() };
        for spec in &solved {
            let choice = self.choice(spec);
            choice.case_paths.insert(EVERYTHING.into());
            choice.solver_paths.push(folder.into());
        }
        Ok(!specs.is_empty() || !solved.is_empty())
    }

    fn add_case_file(&mut self, search: &Search, file: &Path) -> Result<()> {
        let specs = search.problems_in(file.parent().unwrap_or(file), Depth::Near)?;
        let holds_it = |spec: &&Rc<ProblemSpec>| {
            spec.error.is_some() || spec.cases.iter().any(|case| case.files().any(|it| it == file))
        };
        match specs.iter().find(holds_it) {
            Some(spec) => _ = self.choice(spec).case_paths.insert(file.into()),
            // A glob such as `tests/*` also names second answers and the like.
            None if search.tree.log.is_ignored(file)
                && !specs.is_empty()
                && !is_foreign_source(file) => {}
            None => bail!(
                "{} is no case's input, no executable, and no source in a known language \
                 (ojrun.toml can add one)",
                shown(file)
            ),
        }
        Ok(())
    }

    /// Finds cases for a solver when no path gave any.
    fn add_lone_solver(
        &mut self,
        search: &Search,
        solver: &NamedSolver,
        request: &Request,
    ) -> Result<()> {
        let here = search.tree.projects.here.as_path();
        let (mut specs, mut searched) = match solver.path() {
            Some(path) => {
                (search.problems_solved_by(path)?, vec![path.parent().unwrap_or(here), here])
            }
            None => (Vec::new(), vec![here]),
        };
        searched.dedup();
        for &folder in &searched {
            if specs.is_empty()
                && request.stress_programs.is_some()
                && (folder == here || has_generator(search, folder)?)
            {
                specs.extend(workbench(search, folder)?);
            }
            if specs.is_empty() {
                specs = search.problems_in(folder, Depth::Whole)?.to_vec();
            }
        }
        if specs.is_empty() {
            bail!(no_cases(&searched));
        }
        if specs.len() > 1 && request.filters.problems.is_empty() {
            let names = unique_names(
                specs.iter().map(|spec| spec.dir.name.clone()).collect::<Vec<ShortName>>(),
            );
            let typed = solver.typed();
            bail!(
                "cannot tell which problem {} solves: {}; choose one, as in `ojrun {typed} --problem {}`",
                typed,
                listed(&names),
                shell_word(filter::literal(&names[0]))
            );
        }
        for spec in &specs {
            let choice = self.choice(spec);
            choice.case_paths.insert(EVERYTHING.into());
            choice.named.push(solver.clone());
        }
        Ok(())
    }
}

/// A folder that has no cases of its own, though problems beneath it may have.
fn workbench(search: &Search, folder: &Path) -> Result<Option<Rc<ProblemSpec>>> {
    let is_one =
        has_generator(search, folder)? || search.problems_in(folder, Depth::Whole)?.is_empty();
    if is_one { search.without_cases(folder) } else { Ok(None) }
}

fn has_generator(search: &Search, folder: &Path) -> Result<bool> {
    let folder = folder.parent().filter(|_| is_solver_folder(folder)).unwrap_or(folder);
    Ok(search.tree.list(folder)?.sources.iter().any(|it| Helper::of(it) == Some(Helper::Generator)))
}

fn solvers_in(tree: &Tree, folder: &Path) -> Result<Vec<NamedSolver>> {
    Ok(solvers::named_in(tree, folder)?.into_iter().map(NamedSolver::Member).collect())
}

fn no_cases(searched: &[impl AsRef<Path>]) -> String {
    let is_here = |path: &Path| shown(path) == ".";
    let folders: Vec<String> = searched
        .iter()
        .map(AsRef::as_ref)
        .map(|it| if is_here(it) { slashed(it) } else { shown(it) })
        .collect();
    format!(
        "no test cases in {}: looked there and below for inputs with answers, such as 1.in with \
         1.out or 1.ans, and in/1.txt with out/1.txt; a zip is read only when it is named",
        folders.join(" or ")
    )
}
