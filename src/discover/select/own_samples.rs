//! Keeps the samples that an editor has saved for one source from being used for another.

use anyhow::{Error, anyhow};

use super::targets::NamedSolver;
use crate::discover::conventions::is_named_after;
use crate::discover::request::Filters;
use crate::formats::ProblemSpec;
use crate::fs::{file_stem, shell_path};

/// Whether a named solver is judged on a problem that was only found in a folder. The samples of
/// `a.py` are for it, for `a.cpp` and for `a_fast.py`, unless `--problem` asks for them.
pub fn may_use(solver: &NamedSolver, spec: &ProblemSpec, filters: &Filters) -> bool {
    let NamedSolver::File(path) = solver else { return true };
    if !spec.is_of_sources || !filters.problems.is_empty() {
        return true;
    }
    spec.own_sources().iter().any(|source| is_named_after(&file_stem(path), &file_stem(source)))
}

/// The error for a solver that has no cases, although other sources have.
pub fn only_others_have_cases(solver: &NamedSolver, other: &ProblemSpec) -> Error {
    let solver = solver.as_argument();
    let file = other.declared_in.as_deref().map(shell_path).unwrap_or_default();
    anyhow!(
        "{solver} has no cases; add one with `ojrun add {solver}`, or name those of another \
         source, as in `ojrun {solver} {file}`"
    )
}
