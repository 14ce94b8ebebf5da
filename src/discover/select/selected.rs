//! A problem that the command line selects, and what it selects of it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use super::targets::NamedSolver;
use crate::formats::ProblemSpec;

/// The cases and solvers that the user wants of one problem.
#[derive(Default)]
pub struct Selection {
    pub has_all_cases: bool,
    /// The files and folders that select cases, if not all are wanted.
    pub case_paths: HashSet<PathBuf>,
    /// The folders that select some of the problem's own solvers. None selects them all.
    pub solver_paths: Vec<PathBuf>,
    /// The solvers on the command line. If there are any, they replace the problem's own.
    pub named_solvers: Vec<NamedSolver>,
}

/// A problem that the command line selects.
pub struct Selected {
    /// Its name, which is unique in the run.
    pub name: String,
    pub spec: Rc<ProblemSpec>,
    pub selection: Selection,
}
