//! Finds the commits that `--against` names.

use anyhow::{Result, bail};

use super::git::Repository;
use crate::model::Problem;
use crate::text::escape;

/// A commit of the repository that has the solvers.
pub struct Revision {
    /// Its name as the user typed it.
    pub name: String,
    pub(super) repository: Repository,
    pub commit: String,
}

impl Revision {
    /// The distinct commits among these names. Fails if one is missing, or a solver is not in git.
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
            let Some(path) = solver.program.path() else {
                bail!(
                    "--against cannot take the command `{}` from a revision; name its source instead",
                    solver.name
                );
            };
            paths.push((solver, path));
        }
        let (_, first) = paths[0];
        let repository = Repository::containing(first.parent().unwrap_or(first))?;
        for (solver, path) in paths {
            if repository.relative(path).is_none() {
                bail!(
                    "--against needs all solvers in one repository, and {} is outside it",
                    solver.name
                );
            }
        }
        Ok(Self { name: escape(name), commit: repository.commit(name)?, repository })
    }
}
