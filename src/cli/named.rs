//! Which solvers the command line chooses, and which of them it names.

use std::path::{Path, PathBuf};

use super::args::ProblemArgs;
use crate::model::{Problem, Program, Solver};

impl ProblemArgs {
    /// Whether the command line says which of the problem's solvers to use, by name or by a glob.
    pub fn picks_solvers(&self, problem: &Problem) -> bool {
        !self.solvers.is_empty()
            || !self.commands.is_empty()
            || !self.variants.is_empty()
            || problem.solvers.iter().any(|solver| is_among(solver, &self.paths))
    }

    /// Whether the user named this very solver. A glob or a folder does not name it, and neither
    /// does a list of sources without `-s`, since the shell may have made that from `*.py`.
    pub fn names(&self, problem: &Problem, solver: &Solver) -> bool {
        let without_extension = Path::new(&solver.name).with_extension("");
        let is_its_name =
            |variant: &String| *variant == solver.name || without_extension == Path::new(variant);
        let is_only_source = || {
            problem.solvers.iter().all(|other| {
                other.program.path() == solver.program.path() || !is_among(other, &self.paths)
            })
        };
        matches!(solver.program, Program::Command { .. })
            || is_among(solver, &self.solvers)
            || self.variants.iter().any(is_its_name)
            || (is_among(solver, &self.paths) && is_only_source())
    }
}

/// Whether one of the paths leads to the solver's own file.
fn is_among(solver: &Solver, paths: &[PathBuf]) -> bool {
    let Some(Ok(own)) = solver.program.path().map(Path::canonicalize) else { return false };
    paths.iter().flat_map(|path| path.canonicalize()).any(|path| path == own)
}
