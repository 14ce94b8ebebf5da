//! What the command line asks discovery for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail};

use super::archive;
use super::scan::is_too_deep;
use crate::config::{Overrides, ProjectOptions, Projects, SubmissionFolders};
use crate::fs::{absolute, file_name, shown};
use crate::limits;
use crate::model::{PairRule, Sandbox};
use crate::text::did_you_mean;

/// What the command line asks for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The paths and commands, in the order in which they were typed.
    pub arguments: Vec<Argument>,
    /// The folder to use in place of the working folder.
    pub here: Option<PathBuf>,
    /// The copy of a revision that the paths lead into, if it is not about today's files.
    pub revision: Option<RevisionCopy>,
    /// The values of `--with`, each of which makes a variant of every source.
    pub build_variants: Vec<String>,
    /// The values of `-l`: languages that take the extensions that they share with others.
    pub languages: Vec<String>,
    /// The values of `--pair`.
    pub pair_rules: Vec<PairRule>,
    pub overrides: Overrides,
    pub filters: Filters,
    pub sandbox: Sandbox,
    pub overrun: Option<f64>,
    /// Whether to run input validators.
    pub validate: bool,
    /// Whether to find the validators, without complaining if there are none.
    pub wants_validators: bool,
    /// Whether the solvers make answers, so that a brute force is as trusted as any other.
    pub makes_answers: bool,
    /// Whether solvers are built for debugging, and not for speed.
    pub is_debug: bool,
    /// The programs named for `ojrun stress`, which generates inputs, so that a problem needs no cases.
    pub stress_programs: Option<NamedStressPrograms>,
    /// Whether only the solvers are needed, to be judged by another problem's cases and settings.
    pub wants_only_solvers: bool,
    /// Whether a grade sheet is asked for. A folder that is named alone may then be a class's.
    pub wants_grades: bool,
}

/// A folder with a revision's files, and the work tree of its repository.
#[derive(Clone, Debug)]
pub struct RevisionCopy {
    pub folder: PathBuf,
    pub work_tree: PathBuf,
}

/// A path or a command on the command line. A plain `Path` may turn out to be a solver too.
#[derive(Clone, Debug)]
pub enum Argument {
    Path(PathBuf),
    Solver(PathBuf),
    Command(String),
}

/// The globs of `--problem`, `--variant` and `--case`.
#[derive(Clone, Debug, Default)]
pub struct Filters {
    pub problems: Vec<String>,
    pub variants: Vec<String>,
    pub cases: Vec<String>,
}

/// The programs that the command line of `ojrun stress` names.
#[derive(Clone, Debug, Default)]
pub struct NamedStressPrograms {
    pub generator: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub validator: Option<PathBuf>,
}

/// Fails if a typed path leads nowhere, and then suggests a similar name in its folder.
pub fn ensure_exists(typed: &Path) -> Result<()> {
    let Err(error) = fs::metadata(typed) else { return Ok(()) };
    if error.kind() != io::ErrorKind::NotFound || typed.is_symlink() {
        return Err(error).with_context(|| format!("cannot open {}", shown(typed)));
    }
    let folder = Path::new(".").join(typed.parent().unwrap_or(typed));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = Vec::from_iter(entries.map(|entry| file_name(&entry.path())));
    let similar = did_you_mean(&file_name(typed), names.iter().map(String::as_str));
    bail!("there is no file or folder {}{similar}", shown(typed))
}

/// The absolute form of a typed path. If it leads into the working folder through a link, it is
/// rewritten to start with `here`, so that each file has one path.
pub fn locate(typed: &Path, here: &Path) -> Result<PathBuf> {
    ensure_exists(typed)?;
    let path = absolute(typed).with_context(|| format!("cannot open {}", shown(typed)))?;
    if path.starts_with(here) {
        return Ok(path);
    }
    for alias in path.ancestors() {
        if alias.canonicalize().is_ok_and(|real| real == here) {
            return Ok(here.iter().chain(path.strip_prefix(alias)?).collect());
        }
    }
    Ok(path)
}

impl Request {
    /// A path's place in the work tree, which also has the files that git does not track.
    pub(super) fn in_work_tree(&self, path: &Path) -> PathBuf {
        if let Some(copy) = &self.revision
            && let Ok(inside) = path.strip_prefix(&copy.folder)
        {
            return copy.work_tree.iter().chain(inside).collect();
        }
        path.into()
    }

    /// Sets up the look-up of projects for this request.
    pub(super) fn projects(&self, submissions: SubmissionFolders) -> Result<Projects> {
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
        // A path that cannot be opened is reported when the arguments are classified.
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
            submissions,
            untrusted: self.sandbox == Sandbox::Strict,
            preferred_languages: self.languages.clone(),
            pair_rules: self.pair_rules.clone(),
            archive_root: archive::root_of,
        }))
    }
}
