//! Today's problems as they were at an earlier git revision.
//!
//! The revision is copied into the cache and discovered like any folder, so it has its own cases,
//! answers, checker, settings and headers.

mod checkout;
mod git;
mod old_problems;

use anyhow::{Context, Result, bail};

use crate::model::Problem;
use crate::text::escape;
pub use checkout::Checkout;
use git::Repository;
pub use old_problems::{OldProblems, SolverKey};

pub struct Revision {
    /// As the user typed it.
    pub name: String,
    repository: Repository,
    pub commit: String,
}

impl Revision {
    /// The distinct commits among these names. It fails before anything is built, where a revision
    /// or a solver is not to be had.
    pub fn find_all(names: &[String], problems: &[Problem]) -> Result<Vec<Self>> {
        let mut revisions: Vec<Self> = Vec::new();
        for name in names {
            let revision = Self::find(name, problems)?;
            if revisions.iter().all(|other| other.commit != revision.commit) {
                revisions.push(revision);
            }
        }
        Ok(revisions)
    }

    fn find(name: &str, problems: &[Problem]) -> Result<Self> {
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
