//! Finds the commits that `--against` and `ojrun history` name.

use anyhow::{Context, Result, bail, ensure};

use super::git::Repository;
use crate::model::{Commit, Problem};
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

    /// The commits of a range such as `A..B`, from A to B, each with its revision.
    pub fn find_range(range: &str, problems: &[Problem]) -> Result<Vec<(Commit, Self)>> {
        let ends = range
            .split_once("..")
            .filter(|(start, end)| !start.is_empty() && !end.starts_with('.'));
        let (start, end) = ends.with_context(|| {
            format!(
                "`{}` is not a range; give one such as `v1.0..HEAD` or `HEAD~20..`",
                escape(range)
            )
        })?;
        let start = Self::find(start, problems)?;
        let end = Self::find(if end.is_empty() { "HEAD" } else { end }, problems)?;
        let commits = start.repository.commits_between(&start.commit, &end.commit)?;
        ensure!(
            commits.len() > 1,
            "there is no commit after {} that leads to {}; give the older revision first, on the same branch",
            start.name,
            end.name
        );
        let with_revision = |commit: Commit| {
            let repository = start.repository.clone();
            let revision =
                Self { name: commit.short_hash(), repository, commit: commit.hash.clone() };
            (commit, revision)
        };
        Ok(commits.into_iter().map(with_revision).collect())
    }

    fn find(name: &str, problems: &[Problem]) -> Result<Self> {
        let mut paths = Vec::new();
        for solver in problems.iter().flat_map(|problem| &problem.solvers) {
            let Some(path) = solver.program.path() else {
                bail!(
                    "the command `{}` cannot be taken from a revision; name its source instead",
                    solver.name
                );
            };
            paths.push((solver, path));
        }
        let (_, first) = paths[0];
        let repository = Repository::containing(first.parent().unwrap_or(first))?;
        for (solver, path) in paths {
            if repository.relative(path).is_none() {
                bail!("all solvers must be in one repository, and {} is outside it", solver.name);
            }
        }
        Ok(Self { name: escape(name), commit: repository.commit(name)?, repository })
    }
}
