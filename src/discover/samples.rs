//! Makes problems of the files of samples that a search finds, and of the cases that join them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::layout::{ProblemDirs, find_programs, has_solvers, name_cases, program_at};
use super::scan::Tree;
use crate::config::{PROBLEM_FILE, may_have_cases};
use crate::formats::{ProblemDir, ProblemSpec, ShortName, SolverLocation, read_sample_files};
use crate::fs::{file_name, slashed};
use crate::model::{Case, Solver};
use crate::text::sort_naturally;

/// The files of samples that one search has read.
pub struct Samples<'a> {
    tree: &'a Tree,
    dirs: &'a ProblemDirs<'a>,
    folders: HashSet<PathBuf>,
    /// One problem for each file, by where its solvers are.
    specs: BTreeMap<Owner, Vec<ProblemSpec>>,
    /// The inputs of their cases.
    inputs: HashSet<PathBuf>,
}

/// What a file of samples belongs to. The files of one owner make one problem.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Sources(Vec<SolverLocation>),
    Problem(ProblemDir),
}

impl<'a> Samples<'a> {
    pub fn new(tree: &'a Tree, dirs: &'a ProblemDirs<'a>) -> Self {
        Self { tree, dirs, folders: HashSet::new(), specs: BTreeMap::new(), inputs: HashSet::new() }
    }

    /// Reads the files in a folder, unless they have been read.
    pub fn read(&mut self, folder: &Path) -> Result<()> {
        if !self.folders.insert(folder.into()) {
            return Ok(());
        }
        for mut spec in read_sample_files(self.tree, folder)? {
            if let [SolverLocation::Folder(folder)] = &spec.dir.solver_locations[..] {
                spec.dir = if has_solvers(self.tree, folder)? {
                    self.dirs.with_solvers(folder)?
                } else {
                    self.dirs.of_data_package(folder)?
                };
            }
            let owner = if spec.is_of_sources {
                Owner::Sources(spec.dir.solver_locations.clone())
            } else {
                Owner::Problem(spec.dir.clone())
            };
            self.inputs.extend(spec.cases.iter().map(|case| case.input.clone()));
            self.specs.entry(owner).or_default().push(spec);
        }
        Ok(())
    }

    /// Takes those of a loose problem's cases that belong with some samples. Returns the others,
    /// unless nothing is left of that problem.
    pub fn take_cases(&mut self, dir: &ProblemDir, mut cases: Vec<Case>) -> Option<Vec<Case>> {
        if self.specs.is_empty() {
            return Some(cases);
        }
        cases.retain(|case| !self.inputs.contains(&case.input));
        if let Some(specs) = self.specs.get_mut(&Owner::Problem(dir.clone())) {
            name_cases(dir, &mut cases);
            specs.push(ProblemSpec { cases: cases.into(), ..ProblemSpec::default() });
            return None;
        }
        if cases.is_empty() && !may_have_cases(&dir.folder.join(PROBLEM_FILE)) {
            return None;
        }
        Some(cases)
    }

    /// The problems that have something in the folder `top`. `others` are the rest of its problems.
    pub fn into_problems(
        self,
        top: &Path,
        others: &[Rc<ProblemSpec>],
    ) -> Result<Vec<Rc<ProblemSpec>>> {
        let mut specs = Vec::new();
        for parts in self.specs.into_values() {
            let mut spec = joined(parts);
            let has_cases = !spec.cases.is_empty()
                || spec.error.is_some()
                || may_have_cases(&spec.dir.folder.join(PROBLEM_FILE));
            if has_cases && is_in(&spec, top) && add_solvers(self.tree, &mut spec)? {
                specs.push(spec);
            }
        }
        if !specs.is_empty() {
            rename_namesakes(self.tree, &mut specs, others)?;
        }
        Ok(specs.into_iter().map(Rc::new).collect())
    }
}

/// One problem with the cases of all the parts. The first file among them gives the settings.
fn joined(mut parts: Vec<ProblemSpec>) -> ProblemSpec {
    parts.sort_by_key(|part| (part.error.is_none(), part.files.is_empty()));
    let mut spec = parts.remove(0);
    if spec.error.is_some() {
        return spec;
    }
    let mut names: HashSet<String> = spec.cases.iter().map(|case| case.name.clone()).collect();
    for part in parts {
        for mut case in part.cases.iter().cloned() {
            let path = slashed(case.input.strip_prefix(&spec.dir.folder).unwrap_or(&case.input));
            if case.recipe.is_some() {
                case.name = format!("{path}/{}", case.name);
            } else if names.contains(&case.name) {
                case.name = path;
            }
            names.insert(case.name.clone());
            spec.cases_mut().push(case);
        }
        spec.files.extend(part.files);
    }
    sort_naturally(spec.cases_mut(), |case| &case.name);
    spec
}

/// Whether a problem, one of its files or one of its cases is in a folder.
fn is_in(spec: &ProblemSpec, folder: &Path) -> bool {
    let inputs = spec.cases.iter().map(|case| &case.input);
    let mut paths = spec.declared_in.iter().chain(&spec.files).chain(inputs);
    spec.dir.folder.starts_with(folder) || paths.any(|path| path.starts_with(folder))
}

/// Finds a problem's solvers. Returns false if its samples are only the inputs that someone has
/// tried on a helper program.
fn add_solvers(tree: &Tree, spec: &mut ProblemSpec) -> Result<bool> {
    if spec.error.is_some() {
        return Ok(true);
    }
    find_programs(tree, &spec.dir.folder, &spec.dir.solver_locations)?.add_to(spec);
    let sources = Vec::from_iter(spec.own_sources().into_iter().map(Path::to_owned));
    if !spec.solvers.is_empty() || sources.is_empty() {
        return Ok(true);
    }
    if !spec.cases.iter().any(Case::has_answer) {
        for file in spec.declared_in.iter().chain(&spec.files) {
            tree.log.ignore(file, "it has no answers, and its source is not a solver");
        }
        return Ok(false);
    }
    // A source that has cases with answers is a solver, whatever it is called.
    let project = tree.projects.with_settings_for(&spec.dir.folder)?;
    spec.helper_sources.clear();
    for source in sources {
        let program = program_at(tree, &source, &project.languages)?;
        spec.solvers.push(Solver::new(file_name(&source), program));
    }
    Ok(true)
}

/// Names the samples of a source `a.py` instead of `a`, where another problem is called `a` too.
fn rename_namesakes(
    tree: &Tree,
    specs: &mut [ProblemSpec],
    others: &[Rc<ProblemSpec>],
) -> Result<()> {
    let mut counts: BTreeMap<ShortName, usize> = BTreeMap::new();
    for spec in specs.iter().chain(others.iter().map(Rc::as_ref)) {
        *counts.entry(spec.dir.name.clone()).or_default() += 1;
    }
    for spec in specs {
        if let [source] = spec.own_sources()[..]
            && counts[&spec.dir.name] > 1
        {
            spec.dir.name = ShortName::in_project(&tree.projects, source)?;
        }
    }
    Ok(())
}
