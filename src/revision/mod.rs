//! Today's solvers as they were at an earlier revision.
//!
//! The revision is written into the cache and discovered like any folder, so its own settings,
//! flags and headers apply to its solvers. Cases, limits and checkers stay today's.

mod git;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::batch::{Batch, Entrant};
use crate::discover::{Argument, Overrides, Request, discover};
use crate::model::{Language, Problem, Program, Severity, Solver};
use crate::text::{escape, extension};
use git::Repository;

/// What a solver was at the revision.
pub enum Former {
    Absent,
    Unchanged,
    Changed(Solver),
}

impl Former {
    pub fn changed(&self) -> Option<&Solver> {
        match self {
            Self::Changed(solver) => Some(solver),
            Self::Absent | Self::Unchanged => None,
        }
    }
}

pub struct Revision {
    /// As the user typed it.
    pub name: String,
    repository: Repository,
    commit: String,
}

/// A revision's files, in the cache.
pub struct Checkout<'a> {
    revision: &'a Revision,
    folder: PathBuf,
    /// Changed files that are no solvers, which an interpreter might load in ways that nobody sees.
    changed_libraries: Vec<PathBuf>,
}

impl Revision {
    /// Fails before anything is built, where the revision or a solver is not to be had.
    pub fn find(name: &str, problems: &[Problem]) -> Result<Self> {
        let mut paths = Vec::new();
        for solver in problems.iter().flat_map(|problem| &problem.solvers) {
            let refusal = || {
                format!(
                    "--against cannot take the command `{}` from a revision; name its source instead",
                    solver.name
                )
            };
            paths.push((solver, solver.program.path().with_context(refusal)?));
        }
        let repository = Repository::around(paths[0].1.parent().unwrap_or(paths[0].1))?;
        if let Some((solver, _)) =
            paths.iter().find(|(_, path)| repository.relative(path).is_none())
        {
            bail!(
                "--against needs all solvers in one repository, and {} is outside it",
                solver.name
            );
        }
        Ok(Self { name: escape(name), commit: repository.commit(name)?, repository })
    }

    pub fn check_out(&self, problems: &[Problem], batch: &Batch) -> Result<Checkout<'_>> {
        let relative = |path: &Path| self.repository.relative(path);
        // Cases are large and not needed, but for an empty one that makes each problem's folder one.
        let cases: BTreeSet<PathBuf> =
            problems.iter().flat_map(Problem::case_files).filter_map(relative).collect();
        let stand_ins: Vec<PathBuf> =
            problems.iter().filter_map(|it| relative(&it.cases[0].input)).collect();
        let folder = batch.cache().filled_once(
            (&self.repository.root, &self.commit, &cases, &stand_ins),
            batch.host,
            |folder| {
                self.repository.export(&self.commit, &cases.iter().cloned().collect(), folder)?;
                fs::create_dir(folder.join(".git"))?;
                for path in stand_ins.iter().map(|path| folder.join(path)) {
                    // An old link in the way must not lead this write out of the cache.
                    let parent = path.with_file_name("");
                    if parent
                        .ancestors()
                        .take_while(|it| *it != folder)
                        .all(|it| !it.components().as_path().is_symlink())
                    {
                        fs::create_dir_all(parent)?;
                        File::create_new(path)?;
                    }
                }
                Ok(())
            },
        );
        let folder = folder.with_context(|| format!("cannot check out {}", self.name))?;
        let entries: BTreeSet<PathBuf> = problems
            .iter()
            .flat_map(Problem::programs)
            .filter_map(|it| relative(it.path()?))
            .collect();
        let mut changed_libraries = self.repository.changed_since(&self.commit)?;
        changed_libraries.retain(|path| !entries.contains(path) && !cases.contains(path));
        Ok(Checkout { revision: self, folder, changed_libraries })
    }
}

impl Checkout<'_> {
    /// What each of the problem's solvers was. `entrants` are their builds of today.
    pub fn former_solvers(
        &self,
        problem: &Problem,
        entrants: &[Option<Entrant>],
        today: &Request,
    ) -> Result<Vec<Former>> {
        let old_path =
            |solver: &Solver| self.old_path(solver.program.path()?).filter(|path| path.is_file());
        let mut arguments: Vec<Argument> =
            problem.solvers.iter().filter_map(old_path).map(Argument::Solver).collect();
        let mut found = Vec::new();
        if !arguments.is_empty() {
            let case = &problem.cases[0].input;
            arguments.push(Argument::Path(
                self.old_path(case).filter(|it| it.is_file()).unwrap_or(case.clone()),
            ));
            let overrides = Overrides { checker: Some(None), ..Overrides::default() };
            let request = Request {
                arguments,
                here: Some(self.folder.clone()),
                overrides,
                filters: Default::default(),
                ..today.clone()
            };
            let discovery = discover(&request)?;
            if let Some(error) =
                discovery.notes.iter().find(|note| note.severity == Severity::Error)
            {
                bail!("{}", error.text.replace(&format!("{}/", self.folder.display()), ""));
            }
            found.extend(discovery.problems.into_iter().flat_map(|problem| problem.solvers));
        }
        let former = |(solver, entrant): (&Solver, &Option<Entrant>)| {
            let path = old_path(solver);
            let same_file: Vec<&Solver> =
                found.iter().filter(|old| old.program.path() == path.as_deref()).collect();
            let is_only_variant = problem
                .solvers
                .iter()
                .filter(|it| it.program.path() == solver.program.path())
                .count()
                == 1;
            let by_name = same_file.iter().find(|old| old.name == solver.name);
            match by_name.or(same_file.first().filter(|_| is_only_variant)) {
                None => Former::Absent,
                Some(old) if entrant.is_some_and(|new| self.is_unchanged(&new, &old.program)) => {
                    Former::Unchanged
                }
                Some(old) => {
                    Former::Changed(Solver { program: old.program.clone(), ..solver.clone() })
                }
            }
        };
        Ok(problem.solvers.iter().zip(entrants).map(former).collect())
    }

    fn old_path(&self, today: &Path) -> Option<PathBuf> {
        Some(self.folder.join(self.revision.repository.relative(today)?))
    }

    fn is_unchanged(&self, new: &Entrant, old: &Program) -> bool {
        let runnable = new.programs.solver;
        let recipe =
            |language: &Language| format!("{:?}", Language { folder: None, ..language.clone() });
        let is_built_alike = match (&new.solver.program, old) {
            (Program::Source(new), Program::Source(old)) => {
                recipe(&new.language) == recipe(&old.language)
            }
            (new, old) => std::mem::discriminant(new) == std::mem::discriminant(old),
        };
        let files = new.solver.program.files();
        let might_load = |library: &&PathBuf| {
            runnable.has_runtime() && extension(library) == extension(files[0])
        };
        let libraries = self
            .changed_libraries
            .iter()
            .filter(might_load)
            .map(|path| self.revision.repository.root.join(path));
        let mut read =
            files.iter().map(PathBuf::from).chain(runnable.inputs.iter().cloned()).chain(libraries);
        let is_same = |path: PathBuf| {
            self.old_path(&path).is_none_or(|old| fs::read(old).ok() == fs::read(&path).ok())
        };
        is_built_alike && files.len() == old.files().len() && read.all(is_same)
    }
}
