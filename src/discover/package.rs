//! What a problem package says of itself, whatever its format.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::fittings::Fittings;
use super::kattis;
use super::settings::Overrides;
use super::tree::Tree;
use crate::language::Languages;
use crate::model::{Case, Note, Scoring, Solver, Validator};
use crate::text::{natural, shown};

#[derive(Default)]
pub struct Package {
    /// With its version, as `ojrun list` shows it.
    pub format: String,
    /// The files that its settings are from, the main one first.
    pub files: Vec<PathBuf>,
    pub overrides: Overrides,
    /// Where the time limit is from, if that may be another file than the main one.
    pub time_limit_file: Option<PathBuf>,
    pub cases: Vec<Case>,
    pub solvers: Vec<Solver>,
    pub reference: Option<String>,
    pub validators: Vec<Validator>,
    pub invalid_inputs: Vec<Case>,
    pub scoring: Option<Scoring>,
    pub margins: Option<Margins>,
    pub fittings: Fittings,
    pub notes: Vec<Note>,
}

/// What becomes a `LimitRule`.
#[derive(Clone)]
pub struct Margins {
    pub headroom: f64,
    pub excess: f64,
    pub step: Duration,
    /// The names of the solvers that a limit is inferred from.
    pub witnesses: Vec<String>,
}

/// The folder of a package, and the means to read it.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub folder: &'a Path,
    pub tree: &'a Tree,
    pub languages: &'a Languages,
}

pub struct Format {
    /// It looks at a few names only, since every folder is asked.
    pub recognises: fn(&Path) -> bool,
    pub read: fn(Site) -> Result<Package>,
}

const FORMATS: [Format; 1] = [kattis::FORMAT];

/// The format of the package in this very folder, if it is one.
pub fn format_of(folder: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.recognises)(folder))
}

impl Package {
    pub fn read(tree: &Tree, folder: &Path, format: &Format) -> Result<Self> {
        let project = tree.projects.governing(folder)?;
        let mut package = (format.read)(Site { folder, tree, languages: &project.languages })?;
        ensure!(!package.cases.is_empty(), "the package in {} has no cases", shown(folder));
        package.cases.sort_by(|a, b| natural(&a.name, &b.name));
        if tree.projects.is_wary {
            package.refuse_links_out(folder)?;
        }
        Ok(package)
    }

    /// The harness reads cases for the sandboxed programs, and must not be led to the user's files.
    fn refuse_links_out(&self, folder: &Path) -> Result<()> {
        let inside = folder.canonicalize()?;
        for case in self.cases.iter().chain(&self.invalid_inputs) {
            let attached =
                case.terms.attachments.iter().flat_map(|it| WalkDir::new(it).follow_links(true));
            for path in
                case.files().map(Into::into).chain(attached.flatten().map(|it| it.into_path()))
            {
                let path: PathBuf = path;
                ensure!(
                    path.canonicalize().ok().is_none_or(|real| real.starts_with(&inside)),
                    "{} leads out of its package, which --sandbox strict does not allow",
                    shown(&path)
                );
            }
        }
        Ok(())
    }
}
