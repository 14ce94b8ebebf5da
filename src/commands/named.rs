//! Which solvers the command line selects, and which of them it names one by one.

use std::path::Path;

use crate::discover::{Argument, Request};
use crate::model::{Problem, Program, Solver};

/// Whether the command line says which of the problem's solvers to use, by name or by a glob.
pub fn selects_solvers(request: &Request, problem: &Problem) -> bool {
    !request.filters.variants.is_empty()
        || request.arguments.iter().any(|argument| match argument {
            Argument::Solver(_) | Argument::Command(_) => true,
            Argument::Path(path) => problem.solvers.iter().any(|solver| leads_to(path, solver)),
        })
}

/// Whether the user named this very solver. A glob or a folder does not name it, and neither does a
/// list of sources without `-s`, since the shell may have made that from `*.py`.
pub fn names_solver(request: &Request, problem: &Problem, solver: &Solver) -> bool {
    let without_extension = Path::new(&solver.name).with_extension("");
    let is_its_name =
        |variant: &String| *variant == solver.name || without_extension == Path::new(variant);
    let is_after_flag =
        |argument: &Argument| matches!(argument, Argument::Solver(path) if leads_to(path, solver));
    let is_listed = |solver: &Solver| {
        let mut arguments = request.arguments.iter();
        arguments.any(|argument| matches!(argument, Argument::Path(path) if leads_to(path, solver)))
    };
    let mut others =
        problem.solvers.iter().filter(|other| other.program.path() != solver.program.path());
    matches!(solver.program, Program::Command { .. })
        || request.arguments.iter().any(is_after_flag)
        || request.filters.variants.iter().any(is_its_name)
        || (is_listed(solver) && !others.any(is_listed))
}

/// Whether the path leads to the solver's own file.
fn leads_to(path: &Path, solver: &Solver) -> bool {
    let Some(Ok(own)) = solver.program.path().map(Path::canonicalize) else { return false };
    path.canonicalize().is_ok_and(|path| path == own)
}
