//! What the command line asks discovery for.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::archive;
use super::scan::tree::is_too_deep;
use crate::config::{Overrides, ProjectOptions, Projects};
use crate::fs::{absolute, shown};
use crate::limits;
use crate::model::Sandbox;

/// What the command line asks for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// In the order in which they were typed.
    pub arguments: Vec<Argument>,
    /// Stands in for the working folder.
    pub here: Option<PathBuf>,
    /// Languages, tools and flags, each of which makes a variant of every source.
    pub forms: Vec<String>,
    /// Languages that win the endings that they share with others.
    pub languages: Vec<String>,
    pub overrides: Overrides,
    pub filters: Filters,
    pub sandbox: Sandbox,
    pub overrun: Option<f64>,
    /// Whether to run input validators.
    pub validate: bool,
    /// Whether to run those that there are, where having none is no fault.
    pub wants_validators: bool,
    /// Whether solvers are built to show their faults, and not for speed.
    pub is_debug: bool,
    /// Set where inputs are to be generated, so that a problem needs no cases.
    pub stress_programs: Option<NamedStressPrograms>,
    /// Set where the solvers will be judged by another problem's cases and rules.
    pub wants_only_solvers: bool,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Path(PathBuf),
    Solver(PathBuf),
    Command(String),
}

#[derive(Clone, Debug, Default)]
pub struct Filters {
    pub problems: Vec<String>,
    pub variants: Vec<String>,
    pub cases: Vec<String>,
}

/// The programs that the command line names.
#[derive(Clone, Debug, Default)]
pub struct NamedStressPrograms {
    pub generator: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub validator: Option<PathBuf>,
}

/// The path as the working folder's own spelling has it, where it leads there through a link.
pub fn locate(typed: &Path, here: &Path) -> Result<PathBuf> {
    let path = fs::metadata(typed)
        .and_then(|_| absolute(typed))
        .with_context(|| format!("cannot open {}", shown(typed)))?;
    if path.starts_with(here) {
        return Ok(path);
    }
    let alias = path.ancestors().find(|folder| folder.canonicalize().is_ok_and(|it| it == here));
    let rest = alias.and_then(|alias| path.strip_prefix(alias).ok());
    Ok(rest.map_or_else(|| path.clone(), |rest| here.iter().chain(rest).collect()))
}

impl Request {
    /// The means to find the project of any folder, as this request wants it.
    pub(super) fn projects(&self) -> Result<Projects> {
        let here = match &self.here {
            Some(here) => here.clone(),
            None => std::env::current_dir().context("cannot find the working folder")?,
        };
        let mut typed_folders = BTreeSet::new();
        for argument in &self.arguments {
            if let Argument::Path(path) | Argument::Solver(path) = argument {
                let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
                typed_folders.insert(Path::new(".").join(folder));
            }
        }
        let mut requested = vec![here.clone()];
        // A path that cannot be opened is reported when the arguments are sorted.
        requested.extend(typed_folders.iter().filter_map(|folder| locate(folder, &here).ok()));
        if requested.iter().any(|folder| is_too_deep(folder)) {
            bail!(
                "the working folder or a named path is deeper than the limit of {} folders",
                limits::FOLDER_LEVELS
            );
        }
        Ok(Projects::new(ProjectOptions {
            here,
            requested,
            untrusted: self.sandbox == Sandbox::Strict,
            preferred_languages: self.languages.clone(),
            archive_root: archive::root_of,
        }))
    }
}
