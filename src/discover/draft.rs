//! A problem as the disk has it, before selections and settings.

use std::path::Path;

use anyhow::Result;

use super::home::Home;
use super::naming::Name;
use super::package::Package;
use super::solvers::{self, Found, Programs};
use super::tree::Tree;
use crate::model::{Case, Solver};

pub struct Draft {
    pub home: Home,
    pub cases: Vec<Case>,
    pub programs: Programs,
    /// Where it is a package: what that says, or why it cannot be read.
    pub package: Option<Result<Package, String>>,
}

impl Draft {
    pub fn of_package(
        tree: &Tree,
        home: Home,
        mut package: Result<Package, String>,
    ) -> Result<Self> {
        let (mut cases, mut programs) = (Vec::new(), Programs::default());
        if let Ok(package) = &mut package {
            cases = std::mem::take(&mut package.cases);
            let found = |it: &Solver| Found {
                name: Name::fixed(it.name.clone()),
                program: it.program.clone(),
            };
            programs.solvers = package.solvers.iter().map(found).collect();
            if programs.solvers.is_empty() {
                // People put their own solver beside the cases that they have downloaded.
                let project = tree.projects.governing(&home.folder)?;
                programs.solvers =
                    solvers::collect(tree, &home.places, &project.languages)?.solvers;
            }
        }
        Ok(Self { home, cases, programs, package: Some(package) })
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.package, Some(Err(_)))
    }

    /// Whether naming this folder, which is in its own, names some of its cases.
    pub fn claims(&self, folder: &Path) -> bool {
        folder == self.home.folder
            || self.is_broken()
            || self.cases.iter().any(|case| case.input.starts_with(folder))
    }
}
