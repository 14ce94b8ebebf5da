//! The program that a file is, and the programs that are found for a problem.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::program_paths::ProgramPath;
use crate::discover::scan::Tree;
use crate::formats::{ProblemSpec, ShortName, cargo, is_executable, unique_names};
use crate::fs::{file_stem, shown};
use crate::language::Languages;
use crate::model::{Program, Solver};

/// A solver whose name is not yet unique.
#[derive(Clone, Debug)]
pub struct FoundSolver {
    pub name: ShortName,
    pub program: Program,
}

/// The programs that were found for a problem.
pub struct Programs {
    pub solvers: Vec<FoundSolver>,
    pub helpers: Vec<PathBuf>,
}

impl Programs {
    /// Makes them the programs of a problem, with names that are unique in it.
    pub fn add_to(self, spec: &mut ProblemSpec) {
        let names = unique_names(self.solvers.iter().map(|solver| solver.name.clone()).collect());
        for (name, solver) in names.into_iter().zip(self.solvers) {
            spec.solvers.push(Solver::new(name, solver.program));
        }
        spec.helper_sources = self.helpers;
    }
}

/// A file, and the program that it is.
pub struct ProgramFile {
    pub file: ProgramPath,
    pub program: Program,
}

/// The program that a file is, whatever its name and neighbours.
pub fn program_at(tree: &Tree, path: &Path, languages: &Languages) -> Result<Program> {
    Ok(program_and_parts(tree, path, languages)?.0)
}

/// The same, with the files that it imports.
pub fn program_and_parts(
    tree: &Tree,
    path: &Path,
    languages: &Languages,
) -> Result<(Program, Vec<PathBuf>)> {
    // A submission's own packages are found separately, and no other package may claim its files.
    if !tree.projects.owners.submissions.contains(path)
        && let Some(binary) = cargo::binary_at(tree, path)?
    {
        return Ok((Program::Cargo(binary), Vec::new()));
    }
    let mut language = languages.of_source(path);
    if language.is_none() && !is_executable(path) {
        language = languages.of_program(path);
    }
    if let Some(language) = language {
        let reach = tree.scanner.scan(path, language);
        Ok((Program::Source(reach.source), reach.parts))
    } else if is_executable(path) {
        Ok((Program::Executable(path.into()), Vec::new()))
    } else {
        bail!(
            "{} is neither an executable nor a source in a known language (ojrun.toml can add one)",
            shown(path)
        )
    }
}

pub fn is_called_main(file: &Path) -> bool {
    ["main", "__main__", "index"].contains(&&*file_stem(file).to_lowercase())
}
