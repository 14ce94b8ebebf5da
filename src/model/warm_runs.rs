//! Which Python programs start warm: as forks of an interpreter that has started already.

use super::Program;

/// Each variant includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WarmRuns {
    None,
    /// Generators, validators, checkers and interactors.
    Helpers,
    /// Solvers that are called as functions.
    Functions,
    Solvers,
    /// The solvers are the samples of a data set, which get no second try after a plain failure.
    /// It would favour those that fail at random.
    Samples,
}

impl WarmRuns {
    /// Whether a solver starts warm, provided that it is in Python.
    pub fn includes(self, solver: &Program) -> bool {
        // Warm runs share a seed for hashing strings, and so the order of their sets.
        let is_safe_function = solver.call().is_some_and(|call| !call.uses_sets);
        self >= Self::Solvers || (self == Self::Functions && is_safe_function)
    }
}
