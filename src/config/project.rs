//! Projects: trees of folders that share a root, an `ojrun.toml` and its languages.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use super::file::{Config, PROJECT_FILE};
use super::owners::Owners;
use super::reading::check_glob;
use super::submissions::SubmissionFolders;
use crate::fs::shown;
use crate::language::Languages;
use crate::model::PairRule;

/// The file that marks the folder of an unpacked archive, which is a project of its own.
pub const ARCHIVE_TAG: &str = ".ojrun-archive";

pub struct Project {
    /// The folder of the nearest `ojrun.toml`, else the git root. Names are relative to it.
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

    fn read(root: &Path, may_define_languages: bool) -> Result<Self> {
        let mut config = Config::read(&root.join(PROJECT_FILE))?;
        if !may_define_languages && !config.languages.is_empty() {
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
            let glob = exclude_glob(pattern.get_ref());
            exclude.add(glob.map_err(|error| config.error_at(pattern.span(), &error))?);
        }
        let exclude = exclude.build()?;
        Ok(Self { root: Some(root.into()), config: Some(config), languages, exclude })
    }

    pub fn excludes(&self, path: &Path) -> bool {
        let Some(root) = &self.root else { return false };
        !self.exclude.is_empty()
            && path.strip_prefix(root).is_ok_and(|relative| self.exclude.is_match(relative))
    }
}

/// Compiles a pattern of `exclude`. As in `.gitignore`, one without a slash matches at any depth.
fn exclude_glob(pattern: &str) -> Result<Glob, String> {
    check_glob(pattern)?;
    let pattern = pattern.trim_end_matches('/');
    let glob = match pattern.strip_prefix("./").or(pattern.strip_prefix('/')) {
        Some(anchored) => anchored.into(),
        None if pattern.contains('/') => pattern.into(),
        None => format!("**/{pattern}"),
    };
    GlobBuilder::new(&glob).literal_separator(true).build().map_err(|error| error.to_string())
}

/// Finds each folder's project, and reads it once.
pub struct Projects {
    pub here: PathBuf,
    /// Whether the folders to search may contain hostile files, as under `--sandbox strict`.
    pub untrusted: bool,
    pub preferred_languages: Vec<String>,
    /// The values of `--pair`.
    pub pair_rules: Vec<PairRule>,
    pub owners: Owners,
    /// The folders in and under which no project begins, so that no `ojrun.toml` there is read.
    pub unread_folders: Vec<PathBuf>,
    archive_root: fn(&Path) -> PathBuf,
    by_folder: RefCell<HashMap<PathBuf, Rc<Project>>>,
}

/// What `Projects` needs to know of the command line.
pub struct ProjectOptions {
    pub here: PathBuf,
    /// The working folder, and the folders of the paths on the command line.
    pub requested: Vec<PathBuf>,
    pub submissions: SubmissionFolders,
    pub untrusted: bool,
    pub preferred_languages: Vec<String>,
    pub pair_rules: Vec<PairRule>,
    /// Finds the root of the project in a folder that has the `ARCHIVE_TAG`.
    pub archive_root: fn(&Path) -> PathBuf,
}

impl Projects {
    pub fn new(options: ProjectOptions) -> Self {
        Self {
            here: options.here,
            owners: Owners::new(options.requested, options.submissions),
            unread_folders: Vec::new(),
            untrusted: options.untrusted,
            preferred_languages: options.preferred_languages,
            pair_rules: options.pair_rules,
            archive_root: options.archive_root,
            by_folder: RefCell::default(),
        }
    }

    /// The project that contains a folder.
    pub fn containing(&self, folder: &Path) -> Result<Rc<Project>> {
        self.containing_if(folder, |_| true)
    }

    /// The same, but it looks in the folder only for the names that `may_contain` accepts.
    pub fn containing_if(
        &self,
        folder: &Path,
        may_contain: impl Fn(&str) -> bool,
    ) -> Result<Rc<Project>> {
        if let Some(known) = self.by_folder.borrow().get(folder) {
            return Ok(known.clone());
        }
        let is_unread = self.owners.submissions.contains(folder)
            || self.unread_folders.iter().any(|unread| folder.starts_with(unread));
        let has = |name| may_contain(name) && self.owners.accepts(&folder.join(name));
        let project = if is_unread && let Some(parent) = folder.parent() {
            self.containing(parent)?
        } else if may_contain(PROJECT_FILE) && self.has_settings(&folder.join(PROJECT_FILE)) {
            let may_define_languages = !self.untrusted || self.here.starts_with(folder);
            self.with_preferences(Project::read(folder, may_define_languages)?)
        } else if has(ARCHIVE_TAG) {
            self.with_preferences(Project::bare(Some(&(self.archive_root)(folder))))
        } else if let Some(parent) = folder.parent() {
            let outer = self.containing(parent)?;
            let is_git_root = outer.config.is_none() && has(".git");
            if is_git_root { self.with_preferences(Project::bare(Some(folder))) } else { outer }
        } else {
            self.with_preferences(Project::bare(None))
        };
        self.by_folder.borrow_mut().insert(folder.into(), project.clone());
        Ok(project)
    }

    /// Whether a settings file exists and may be read. A broken link counts, to be reported.
    pub fn has_settings(&self, file: &Path) -> bool {
        self.owners.accepts(file) && !file.is_dir()
    }

    fn with_preferences(&self, mut project: Project) -> Rc<Project> {
        for id in &self.preferred_languages {
            // A project need not know a language that the working folder's project defines.
            let _ = project.languages.prefer(id);
        }
        Rc::new(project)
    }

    /// The project whose settings apply: its own if that has an `ojrun.toml`, else that of `here`.
    pub fn with_settings_for(&self, folder: &Path) -> Result<Rc<Project>> {
        let own = self.containing(folder)?;
        if own.config.is_some() { Ok(own) } else { self.containing(&self.here) }
    }

    /// The rules that name the cases in a folder, those of the command line first. An error in the
    /// settings is reported when the problem is read.
    pub fn pair_rules_for(&self, folder: &Path) -> Vec<PairRule> {
        let mut rules = self.pair_rules.clone();
        if let Ok(project) = self.with_settings_for(folder)
            && let Some(config) = &project.config
        {
            rules.extend_from_slice(&config.pair_rules);
        }
        rules
    }

    /// The folder that names are relative to: the project's root, else `here` if it is above.
    pub fn root(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let here = || folder.starts_with(&self.here).then(|| self.here.clone());
        Ok(self.containing(folder)?.root.clone().or_else(here))
    }
}
