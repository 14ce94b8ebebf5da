//! Turns the paths on a command line into a choice of problems, cases and solvers.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Error, Result, bail};

use super::draft::Draft;
use super::home::Home;
use super::names::{Helper, is_container, is_foreign_source, is_generic, is_solver_folder};
use super::naming::Name;
use super::project::Projects;
use super::solvers::{self, Found};
use super::survey::{Depth, Survey};
use super::tree::{Tree, is_executable};
use super::{Argument, Request, archive, filter};
use crate::fs::{absolute, extension, shell_path, shell_word, shown, slashed};
use crate::text::listed;

/// A solver from the command line.
#[derive(Clone, Debug)]
pub enum Named {
    File(PathBuf),
    Command(String),
    /// One of those in a folder that was named.
    Member(Found),
}

impl Named {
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
    pub solvers: Vec<Named>,
    /// Why archives could not be read, where other problems can.
    pub faults: Vec<Error>,
}

/// What is wanted of one problem.
pub struct Choice {
    pub draft: Rc<Draft>,
    /// Cases with a file at or under one of these paths.
    pub case_paths: HashSet<PathBuf>,
    /// Discovered solvers at or under one of these paths.
    pub solver_paths: Vec<PathBuf>,
    /// If there are any, they replace the discovered solvers.
    pub named: Vec<Named>,
}

#[derive(Default)]
pub struct Selection(pub BTreeMap<Home, Choice>);

const EVERYTHING: &str = "/";

impl Choice {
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
                    targets.solvers.push(Named::Command(line.clone()));
                    continue;
                }
            };
            let mut path = resolve(typed, &projects.here)?;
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
                targets.solvers.push(Named::File(path));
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

/// The path as the working folder's own spelling has it, where it leads there through a link.
pub fn resolve(typed: &Path, here: &Path) -> Result<PathBuf> {
    let path = fs::metadata(typed)
        .and_then(|_| absolute(typed))
        .with_context(|| format!("cannot open {}", shown(typed)))?;
    if path.starts_with(here) {
        return Ok(path);
    }
    let alias = path.ancestors().find(|folder| folder.canonicalize().is_ok_and(|it| it == here));
    let rest = alias.and_then(|alias| path.strip_prefix(alias).ok());
    Ok(rest.map_or_else(|| path.clone(), |rest| here.iter().chain(rest).collect()))
}

impl Selection {
    pub fn make(survey: &Survey, targets: &Targets, request: &Request) -> Result<Self> {
        let mut selection = Self::default();
        let mut named = Vec::new();
        for solver in &targets.solvers {
            match solver {
                Named::File(folder) if folder.is_dir() => {
                    named.extend(solvers_in(survey.tree, folder)?)
                }
                other => named.push(other.clone()),
            }
        }
        let mut has_bare_cases = false;
        for folder in targets.folders.iter().filter(|folder| is_container(folder)) {
            let drafts = survey.problems_in(folder, Depth::Whole)?;
            has_bare_cases |= drafts.iter().any(|draft| draft.programs.solvers.is_empty());
        }
        let mut barren = Vec::new();
        for folder in &targets.folders {
            if request.stress_programs.is_some()
                && let Some(draft) = workbench(survey, folder)?
            {
                selection.choice(&draft).case_paths.insert(EVERYTHING.into());
                continue;
            }
            // Beside cases that lack a solver, a class's folder is no problem, though some student
            // may have left a case in it.
            let is_of_solvers =
                has_bare_cases && !is_generic(folder) && solvers_in(survey.tree, folder).is_ok();
            if is_of_solvers || !selection.add_folder(survey, folder)? {
                barren.push(folder);
            }
        }
        for file in &targets.case_files {
            selection.add_case_file(survey, file)?;
        }
        barren.retain(|folder| !selection.has_answers_in(folder));
        for folder in barren {
            // Beside folders of cases, as in `ojrun students/ tests/`, it is a folder of solvers.
            match solvers_in(survey.tree, folder) {
                Ok(solvers) if !selection.0.is_empty() => named.extend(solvers),
                _ => bail!(no_cases(&[folder])),
            }
        }
        if selection.0.is_empty() {
            named
                .iter()
                .try_for_each(|solver| selection.add_lone_solver(survey, solver, request))?;
        } else {
            selection.0.values_mut().for_each(|choice| choice.named = named.clone());
        }
        Ok(selection)
    }

    fn has_answers_in(&self, folder: &Path) -> bool {
        let cases = self.0.values().flat_map(|choice| choice.draft.cases.iter());
        cases.flat_map(|case| &case.answer).any(|answer| answer.starts_with(folder))
    }

    fn choice(&mut self, draft: &Rc<Draft>) -> &mut Choice {
        let new = || Choice {
            draft: draft.clone(),
            case_paths: HashSet::new(),
            solver_paths: Vec::new(),
            named: Vec::new(),
        };
        self.0.entry(draft.home.clone()).or_insert_with(new)
    }

    /// Returns whether the folder led to any problem.
    fn add_folder(&mut self, survey: &Survey, folder: &Path) -> Result<bool> {
        let drafts = survey.problems_in(folder, Depth::Whole)?;
        for draft in drafts.iter() {
            let is_whole = draft.home.folder.starts_with(folder)
                || draft.home.named_cases.as_deref() == Some(folder)
                || draft.declared_in.as_ref().is_some_and(|it| it.starts_with(folder));
            self.choice(draft).case_paths.insert(if is_whole {
                EVERYTHING.into()
            } else {
                folder.into()
            });
        }
        let holds_solvers = drafts.is_empty() || folder.ends_with("problems");
        let solved = if holds_solvers { survey.problems_solved_by(folder)? } else { Vec::new() };
        for draft in &solved {
            let choice = self.choice(draft);
            choice.case_paths.insert(EVERYTHING.into());
            choice.solver_paths.push(folder.into());
        }
        Ok(!drafts.is_empty() || !solved.is_empty())
    }

    fn add_case_file(&mut self, survey: &Survey, file: &Path) -> Result<()> {
        let drafts = survey.problems_in(file.parent().unwrap_or(file), Depth::Near)?;
        let holds_it = |draft: &&Rc<Draft>| {
            draft.is_broken() || draft.cases.iter().any(|case| case.files().any(|it| it == file))
        };
        match drafts.iter().find(holds_it) {
            Some(draft) => _ = self.choice(draft).case_paths.insert(file.into()),
            // A glob such as `tests/*` also names second answers and the like.
            None if survey.tree.remarks.is_ignored(file)
                && !drafts.is_empty()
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
        survey: &Survey,
        solver: &Named,
        request: &Request,
    ) -> Result<()> {
        let here = survey.tree.projects.here.as_path();
        let (mut drafts, mut searched) = match solver.path() {
            Some(path) => {
                (survey.problems_solved_by(path)?, vec![path.parent().unwrap_or(here), here])
            }
            None => (Vec::new(), vec![here]),
        };
        searched.dedup();
        for &folder in &searched {
            if drafts.is_empty()
                && request.stress_programs.is_some()
                && (folder == here || has_generator(survey, folder)?)
            {
                drafts.extend(workbench(survey, folder)?);
            }
            if drafts.is_empty() {
                drafts = survey.problems_in(folder, Depth::Whole)?.to_vec();
            }
        }
        if drafts.is_empty() {
            bail!(no_cases(&searched));
        }
        if drafts.len() > 1 && request.filters.problems.is_empty() {
            let names = super::naming::unique(
                drafts.iter().map(|draft| draft.home.name.clone()).collect::<Vec<Name>>(),
            );
            let typed = solver.typed();
            bail!(
                "cannot tell which problem {} solves: {}; choose one, as in `ojrun {typed} --problem {}`",
                typed,
                listed(&names),
                shell_word(filter::literal(&names[0]))
            );
        }
        for draft in &drafts {
            let choice = self.choice(draft);
            choice.case_paths.insert(EVERYTHING.into());
            choice.named.push(solver.clone());
        }
        Ok(())
    }
}

/// A folder that has no cases of its own, though problems beneath it may have.
fn workbench(survey: &Survey, folder: &Path) -> Result<Option<Rc<Draft>>> {
    let is_one =
        has_generator(survey, folder)? || survey.problems_in(folder, Depth::Whole)?.is_empty();
    if is_one { survey.without_cases(folder) } else { Ok(None) }
}

fn has_generator(survey: &Survey, folder: &Path) -> Result<bool> {
    let folder = folder.parent().filter(|_| is_solver_folder(folder)).unwrap_or(folder);
    Ok(survey.tree.list(folder)?.sources.iter().any(|it| Helper::of(it) == Some(Helper::Generator)))
}

fn solvers_in(tree: &Tree, folder: &Path) -> Result<Vec<Named>> {
    Ok(solvers::named_in(tree, folder)?.into_iter().map(Named::Member).collect())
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
