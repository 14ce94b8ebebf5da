//! Today's solvers as they were at an earlier revision.
//!
//! The revision is written into the cache and discovered like any folder, so its own settings,
//! flags and headers apply to its solvers. Cases, limits and checkers stay today's.

mod checkout;
mod git;

use anyhow::{Context, Result, bail};

use crate::model::{Problem, Solver};
use crate::text::escape;
pub use checkout::Checkout;
use git::Repository;

/// What a solver was at the revision.
pub enum Former {
    Absent,
    Unchanged,
    Changed(Box<Solver>),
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
}
