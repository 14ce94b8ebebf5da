//! What holds for a whole tree: its root, its `ojrun.toml`, its languages.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::file::{Config, PROJECT_FILE};
use super::owners::Owners;
use super::reading::check_glob;
use crate::fs::shown;
use crate::language::Languages;

/// The file that marks the folder of an unpacked archive, which is a project of its own.
pub const ARCHIVE_TAG: &str = ".ojrun-archive";

pub struct Project {
    /// The folder of the nearest `ojrun.toml`, else the git root. Names count from here.
    pub root: Option<PathBuf>,
    pub config: Option<Config>,
    pub languages: Languages,
    exclude: GlobSet,
}

impl Project {
    fn bare(root: Option<&Path>) -> Self {
        Self {
            root: root.map(Path::to_owned),
            config: None,
            languages: Languages::builtin(),
            exclude: GlobSet::empty(),
        }
    }

    fn read(root: &Path, may_name_tools: bool) -> Result<Self> {
        let mut config = Config::read(&root.join(PROJECT_FILE))?;
        if !may_name_tools && !config.languages.is_empty() {
            bail!(
                "{} defines languages, whose tools would run outside the sandbox; under --sandbox \
                 strict, only an {PROJECT_FILE} in or above the working folder may do that",
                shown(&config.path)
            );
        }
        let mut languages = Languages::builtin();
        languages
            .change(std::mem::take(&mut config.languages), Some(root))
            .with_context(|| shown(&config.path))?;
        let mut exclude = GlobSetBuilder::new();
        for pattern in &config.exclude {
            check_glob(pattern.get_ref())
                .map_err(|error| config.error_at(pattern.span(), &error))?;
            // As in `.gitignore`, a pattern without a slash matches at any depth.
            let glob = pattern.get_ref().trim_end_matches('/');
            let anchored = glob.strip_prefix("./").or(glob.strip_prefix('/'));
            let glob = anchored
                .or(glob.contains('/').then_some(glob))
                .map_or(format!("**/{glob}"), String::from);
            let glob = GlobBuilder::new(&glob).literal_separator(true).build();
            exclude.add(glob.map_err(|error| config.error_at(pattern.span(), &error.to_string()))?);
        }
        Ok(Self {
            exclude: exclude.build()?,
            config: Some(config),
            languages,
            ..Self::bare(Some(root))
        })
    }

    pub fn excludes(&self, path: &Path) -> bool {
        let relative = || path.strip_prefix(self.root.as_ref()?).ok();
        !self.exclude.is_empty() && relative().is_some_and(|path| self.exclude.is_match(path))
    }
}

/// Finds each folder's project, and reads it once.
pub struct Projects {
    pub here: PathBuf,
    /// Whether the folders to search may hold strangers' files.
    pub untrusted: bool,
    pub preferred_languages: Vec<String>,
    pub owners: Owners,
    archive_root: fn(&Path) -> PathBuf,
    by_folder: RefCell<HashMap<PathBuf, Rc<Project>>>,
}

/// What `Projects` needs to know of the command line.
pub struct ProjectOptions {
    /// The working folder.
    pub here: PathBuf,
    /// The working folder, and the folders of the paths on the command line.
    pub requested: Vec<PathBuf>,
    pub untrusted: bool,
    pub preferred_languages: Vec<String>,
    /// Finds the root of the project in a folder that has the `ARCHIVE_TAG`.
    pub archive_root: fn(&Path) -> PathBuf,
}

impl Projects {
    pub fn new(options: ProjectOptions) -> Self {
        Self {
            here: options.here,
            owners: Owners::new(options.requested),
            untrusted: options.untrusted,
            preferred_languages: options.preferred_languages,
            archive_root: options.archive_root,
            by_folder: RefCell::default(),
        }
    }

    /// The project that a folder lies in.
    pub fn around(&self, folder: &Path) -> Result<Rc<Project>> {
        if let Some(known) = self.by_folder.borrow().get(folder) {
            return Ok(known.clone());
        }
        let project = if self.has_settings(&folder.join(PROJECT_FILE)) {
            self.finish(Project::read(folder, !self.untrusted || self.here.starts_with(folder))?)
        } else if self.owners.accepts(&folder.join(ARCHIVE_TAG)) {
            self.finish(Project::bare(Some(&(self.archive_root)(folder))))
        } else {
            match folder.parent().map(|parent| self.around(parent)).transpose()? {
                Some(outer)
                    if outer.config.is_some() || !self.owners.accepts(&folder.join(".git")) =>
                {
                    outer
                }
                outer => self.finish(Project::bare(outer.map(|_| folder))),
            }
        };
        self.by_folder.borrow_mut().insert(folder.into(), project.clone());
        Ok(project)
    }

    /// Whether a settings file is there to be read. A broken link counts, so that it is reported.
    pub fn has_settings(&self, file: &Path) -> bool {
        self.owners.accepts(file) && !file.is_dir()
    }

    fn finish(&self, mut project: Project) -> Rc<Project> {
        for id in &self.preferred_languages {
            // A project need not know a language that the working folder's defines.
            let _ = project.languages.prefer(id);
        }
        Rc::new(project)
    }

    /// The project whose settings apply: the working folder's, for one with no `ojrun.toml` above it.
    pub fn governing(&self, folder: &Path) -> Result<Rc<Project>> {
        let own = self.around(folder)?;
        if own.config.is_some() { Ok(own) } else { self.around(&self.here) }
    }

    /// The folder that names count from, unless `folder` lies outside any.
    pub fn root(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let here = || folder.starts_with(&self.here).then(|| self.here.clone());
        Ok(self.around(folder)?.root.clone().or_else(here))
    }
}
