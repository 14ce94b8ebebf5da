//! A problem as the disk has it, before selections and settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::home::Home;
use super::naming::Name;
use super::package::Package;
use super::solvers::{self, Found, Programs};
use super::tree::Tree;
use crate::fs::shown;
use crate::model::{Case, Solver};

pub struct Draft {
    pub home: Home,
    pub cases: Arc<Vec<Case>>,
    pub programs: Programs,
    /// Where it is a package: what that says, or why it cannot be read.
    pub package: Option<Result<Package, String>>,
    /// That package's folder or file.
    pub declared_in: Option<PathBuf>,
}

impl Draft {
    pub fn of_package(
        tree: &Tree,
        home: Home,
        place: &Path,
        mut package: Result<Package, String>,
    ) -> Result<Self> {
        let (mut cases, mut programs) = (Arc::default(), Programs::default());
        if let Ok(package) = &mut package {
            cases = Arc::new(std::mem::take(&mut package.cases));
            let found = |it: &Solver| Found {
                name: Name::fixed(it.name.clone()),
                program: it.program.clone(),
            };
            programs.solvers = package.solvers.iter().map(found).collect();
            if programs.solvers.is_empty() {
                // People put their own solver beside the cases that they have downloaded.
                let project = tree.projects.governing(&home.folder)?;
                programs = solvers::collect(tree, &home.places, &project.languages)?;
            }
        }
        Ok(Self { home, cases, programs, package: Some(package), declared_in: Some(place.into()) })
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.package, Some(Err(_)))
    }

    /// Whether these cases, which were found by their names, are this problem's business.
    pub fn supersedes(&self, home: &Home, cases: &[Case]) -> bool {
        self.home == *home
            || cases
                .first()
                .is_some_and(|first| self.cases.iter().any(|it| it.input == first.input))
    }

    pub fn remark_on_others(&self, tree: &Tree, cases: &[Case]) {
        let mut others =
            cases.iter().filter(|case| self.cases.iter().all(|it| it.input != case.input));
        if let Some((case, place)) = others.next().zip(self.declared_in.as_deref()) {
            let text = format!(
                "the cases of {} are judged, and not those such as {}",
                shown(place),
                shown(&case.input)
            );
            tree.remarks.warn(&self.home.folder, text);
        }
    }

    /// Whether naming this folder, which is in its own, names some of its cases.
    pub fn claims(&self, folder: &Path) -> bool {
        self.declared_in.as_deref() == Some(folder)
            || self.is_broken()
            || self.cases.iter().any(|case| case.input.starts_with(folder))
    }
}
