//! Sorts the command line's paths into folders, files of cases, and solvers.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};

use crate::config::Projects;
use crate::discover::archive;
use crate::discover::layout::FoundSolver;
use crate::discover::request::{Argument, Request, locate};
use crate::formats::is_executable;
use crate::fs::{shell_path, shell_word};

/// A solver from the command line.
#[derive(Clone, Debug)]
pub enum NamedSolver {
    File(PathBuf),
    Command(String),
    /// One of the solvers in a folder that was named.
    InFolder(FoundSolver),
    /// A library's test, which keeps its library's build on other cases.
    Test(FoundSolver),
}

impl NamedSolver {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::InFolder(found) | Self::Test(found) => found.program.path(),
            Self::Command(_) => None,
        }
    }

    /// How it is written on a command line.
    pub fn as_argument(&self) -> String {
        match self {
            Self::Command(line) => format!("-c {}", shell_word(line)),
            _ => self.path().map(shell_path).unwrap_or_default(),
        }
    }
}

/// What the command line names. A zip counts as the folder that it is unpacked into.
#[derive(Default)]
pub struct Targets {
    pub folders: Vec<PathBuf>,
    pub case_files: Vec<PathBuf>,
    pub solvers: Vec<NamedSolver>,
    /// Why some archives could not be read. The other folders are still judged.
    pub errors: Vec<Error>,
}

impl Targets {
    pub fn classify(request: &Request, projects: &Projects) -> Result<Self> {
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
            // It is found with the other submissions in its folder.
            if projects.owners.submissions.named_entries.contains(&path) {
                continue;
            }
            if path.is_file() && archive::is_archive(&path) {
                match archive::unpacked(&path) {
                    Ok(folder) => path = folder,
                    Err(error) if is_solver => return Err(error),
                    Err(error) => {
                        targets.errors.push(error);
                        continue;
                    }
                }
            }
            if path.is_dir() && !is_solver {
                targets.folders.push(path);
            } else if is_solver || is_solver_file(&path, projects)? {
                targets.solvers.push(NamedSolver::File(path));
            } else {
                targets.case_files.push(path);
            }
        }
        if targets.folders.is_empty() && !targets.errors.is_empty() {
            return Err(targets.errors.remove(0));
        }
        if request.arguments.is_empty() {
            targets.folders.push(projects.here.clone());
        }
        Ok(targets)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let paths = self.folders.iter().chain(&self.case_files).map(PathBuf::as_path);
        paths.chain(self.solvers.iter().filter_map(NamedSolver::path))
    }
}

/// Whether a file is a source or an executable.
pub fn is_solver_file(file: &Path, projects: &Projects) -> Result<bool> {
    let project = projects.with_settings_for(file.parent().unwrap_or(file))?;
    Ok(project.languages.of_program(file).is_some() || is_executable(file))
}
