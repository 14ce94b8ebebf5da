//! A copy of a revision's files in the cache, and how its paths map to the work tree's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::find::Revision;
use super::git::{Changes, Repository};
use crate::build::Workspace;
use crate::cache::{self, Cache, Fingerprint, Inputs, Root};
use crate::exec::{inherited_environment, remove_folder};
use crate::fs::{absolute, extension, open_regular, read_bytes, shown};
use crate::language::Languages;
use crate::limits;
use crate::model::{Case, Problem, Solver, Verdict};
use crate::runner::RunContext;

pub struct Checkout {
    /// The revision's name.
    name: String,
    /// Whether the copy is removed after use. Otherwise later runs use it too.
    is_temporary: bool,
    repository: Repository,
    pub(super) folder: PathBuf,
    /// `folder` without links.
    real_folder: PathBuf,
    changes: Changes,
    /// Empty files in the place of cases that git does not track, as paths from the root. Without
    /// any case, the old solvers of such a problem would not be found.
    placeholders: BTreeSet<PathBuf>,
}

impl Checkout {
    pub fn new(revision: &Revision, today: &[Problem], context: &RunContext) -> Result<Self> {
        Self::make(revision, today, context, false)
    }

    /// A copy that is removed when this is dropped.
    pub fn temporary(revision: &Revision, today: &[Problem], context: &RunContext) -> Result<Self> {
        Self::make(revision, today, context, true)
    }

    fn make(
        revision: &Revision,
        today: &[Problem],
        context: &RunContext,
        is_temporary: bool,
    ) -> Result<Self> {
        let Revision { name, repository, commit } = revision;
        let changes = repository.changes_since(commit)?;
        let files = repository.files_at(commit)?;
        let is_there = |path: &PathBuf| path.ancestors().any(|part| files.contains(part));
        let was_there = |path: &PathBuf| is_there(path) || changes.renamed_from.contains_key(path);
        let mut placeholders = BTreeSet::new();
        // Editors' files of samples that git does not track. The old solvers get today's.
        let mut samples = BTreeMap::new();
        for problem in today {
            let mut entries = problem
                .solvers
                .iter()
                .filter_map(|solver| repository.relative(solver.program.path()?));
            let has_old_solver = entries.any(|path| was_there(&path));
            let cases = problem.case_files().filter(|file| !context.cache().contains(file));
            let cases = Vec::from_iter(cases.filter_map(|file| repository.relative(file)));
            if has_old_solver && !cases.iter().any(was_there) {
                placeholders.extend(cases);
            }
            if has_old_solver && problem.all_cases().any(Case::is_inline) {
                for file in problem.settings_files.iter().filter(|file| extension(file) != "toml") {
                    if let Some(path) = repository.relative(file).filter(|path| !is_there(path)) {
                        samples.insert(path, read_bytes(file, limits::SETTINGS_BYTES)?);
                    }
                }
            }
        }
        // A submodule that is not checked out is missing from the copy.
        let submodules = Vec::from_iter(
            files.iter().filter(|path| repository.root.join(path).join(".git").exists()),
        );
        let fill = |folder: &Path| {
            repository.export(commit, folder)?;
            // Problems' names are relative to the folder that has this.
            fs::create_dir(folder.join(".git"))?;
            samples.iter().try_for_each(|(path, contents)| create(folder, path, contents))?;
            placeholders.iter().try_for_each(|path| create(folder, path, b""))
        };
        let (cache, cancel) = (context.cache(), Some(&context.host.cancel));
        let copy = if is_temporary {
            let key = Fingerprint::of("temporary checkout");
            cache::get_or_make(cache, key, cancel, |folder| fill(folder).map(|()| None))?
        } else {
            let key = Fingerprint::of((commit, &placeholders, &samples, submodules));
            cache::get_or_fill(cache, key, cancel, fill)?
        };
        let real_folder = copy.folder.canonicalize()?;
        Ok(Self {
            name: name.clone(),
            is_temporary,
            repository: repository.clone(),
            folder: copy.folder,
            real_folder,
            changes,
            placeholders,
        })
    }

    /// Where old programs are built and run. Search paths such as `PYTHONPATH` that lead into the
    /// work tree lead into the copy there, or old solvers would get today's libraries.
    pub fn workspace(&self, today: &RunContext) -> Result<Workspace> {
        let mut variables = Vec::new();
        for (name, value) in inherited_environment(today.host.sandbox) {
            if let (Some(name), Some(value)) = (name.to_str(), value.to_str())
                && name.ends_with("PATH")
                && name != "PATH"
                && self.redirect(value) != value
            {
                variables.push((name.to_owned(), self.redirect(value).into()));
            }
        }
        let root =
            Root { path: self.folder.clone(), work_tree: Some(today.cache().root.path.clone()) };
        Ok(Workspace { root, working_folder: self.working_folder()?, variables })
    }

    /// The working folder's place in the copy, or itself if it is outside the repository.
    pub(super) fn working_folder(&self) -> Result<PathBuf> {
        let here = std::env::current_dir()?;
        Ok(match self.old_path(&here) {
            Some(old) if old.is_dir() => old,
            Some(_) => self.folder.clone(),
            None => here,
        })
    }

    /// A flag or a list of paths, with those that lead into the work tree leading into the copy.
    pub(super) fn redirect(&self, text: &str) -> String {
        let root = self.repository.root.to_string_lossy();
        let mut parts = Vec::new();
        for part in text.split(':') {
            let mut redirected = part.to_owned();
            if let Some((before, rest)) = part.split_once(&*root)
                && (rest.is_empty() || rest.starts_with('/'))
            {
                let old = format!("{}{rest}", self.folder.display());
                if Path::new(&old).exists() {
                    redirected = format!("{before}{old}");
                }
            }
            parts.push(redirected);
        }
        parts.join(":")
    }

    /// Where a path of the work tree was at the revision, whether or not it exists there.
    pub(super) fn old_path(&self, today: &Path) -> Option<PathBuf> {
        if today.canonicalize().is_ok_and(|real| real == self.repository.root) {
            return Some(self.folder.clone());
        }
        let path = self.repository.relative(today)?;
        if let Some(old) = self.changes.renamed_from.get(&path) {
            return Some(self.folder.join(old));
        }
        let same = self.folder.join(&path);
        if same.exists() {
            return Some(same);
        }
        // A file that has changed too much for git to pair it may be in a folder that was renamed.
        let in_old_folder = |folder: &Path| {
            Some(self.old_name_of_folder(folder)?.join(path.strip_prefix(folder).ok()?))
        };
        let mut new_folders =
            path.ancestors().take_while(|folder| !self.folder.join(folder).exists());
        let old = new_folders.find_map(in_old_folder);
        Some(old.map_or(same, |old| self.folder.join(old).components().collect()))
    }

    /// What a folder was called, if a file in it has been renamed along with it.
    fn old_name_of_folder(&self, folder: &Path) -> Option<&Path> {
        self.changes.renamed_from.iter().find_map(|(new, old)| {
            let inner = new.strip_prefix(folder).ok().filter(|inner| old.ends_with(inner))?;
            let old_folder = old.ancestors().nth(inner.components().count())?;
            (!self.repository.root.join(old_folder).exists()).then_some(old_folder)
        })
    }

    pub(super) fn work_tree(&self) -> &Path {
        &self.repository.root
    }

    /// The file or folder that one of today's solvers was.
    pub fn old_entry(&self, solver: &Solver) -> Option<PathBuf> {
        self.old_path(solver.program.path()?).filter(|path| path.exists())
    }

    /// Whether the work tree still has this file of the copy, under any name.
    pub(super) fn is_in_work_tree(&self, old: &Path) -> bool {
        old.strip_prefix(&self.folder).is_ok_and(|path| {
            self.repository.root.join(path).exists()
                || self.changes.renamed_from.values().any(|renamed| renamed == path)
        })
    }

    pub(super) fn is_placeholder(&self, old: &Path) -> bool {
        old.strip_prefix(&self.folder).is_ok_and(|path| self.placeholders.contains(path))
    }

    /// Fails if one of the paths that old programs used leads to a changed file of the work tree.
    pub fn ensure_unchanged(&self, used: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let changed = used.into_iter().filter(|path| self.leads_to_changed_file(path));
        if let Some(file) = changed.min() {
            bail!(
                "{} cannot be run as it was: it uses today's {}, which has changed; \
                 refer to that file by a relative path",
                self.name,
                shown(&file.canonicalize().unwrap_or(file))
            );
        }
        Ok(())
    }

    /// Whether a path leads to a file of the work tree that has changed or gone since the revision.
    fn leads_to_changed_file(&self, path: &Path) -> bool {
        let Some(relative) = self.in_work_tree(path) else { return false };
        let old = self.folder.join(&relative);
        if old.is_file() && !self.placeholders.contains(&relative) {
            contents(&old) != contents(path)
        } else {
            path.is_file() && self.changes.touched.contains(&relative)
        }
    }

    /// Whether a path leads to a folder of the work tree that has lost files since the revision.
    pub fn leads_to_folder_with_deletions(&self, path: &Path) -> bool {
        let mut old_names = self.changes.deleted.iter().chain(self.changes.renamed_from.values());
        self.in_work_tree(path).is_some_and(|folder| old_names.any(|old| old.starts_with(&folder)))
    }

    /// Where in the work tree a path leads through any links, whether or not something is there.
    fn in_work_tree(&self, path: &Path) -> Option<PathBuf> {
        let real = path
            .ancestors()
            .find_map(|part| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?)))?;
        let relative = real.strip_prefix(&self.repository.root).ok()?;
        // The cache may be in the work tree.
        (!real.starts_with(&self.real_folder)).then(|| relative.to_owned())
    }

    /// Fails if an old result may be a failure only because the copy lacks a file that today's program
    /// reads. `used_then` is `None` for a program that could not be built.
    pub fn ensure_nothing_was_missed(
        &self,
        cache: &Cache,
        old_verdict: Verdict,
        used_then: Option<&Inputs>,
        used_now: &Inputs,
    ) -> Result<()> {
        let read_then = used_then.map(Inputs::contents).unwrap_or_default();
        let mut missed = used_then.map_or_else(|| cache.tracker.used(), Inputs::missed);
        missed.retain(|path| !path.exists());
        let missed = Vec::from_iter(missed.iter().flat_map(|path| absolute(path)));
        let was_missed = |old_path: &Path| missed.iter().any(|path| old_path.starts_with(path));
        for file in used_now.contents().into_keys() {
            let is_bytecode = file.iter().any(|part| part == "__pycache__");
            if is_bytecode || read_then.contains_key(&file) || cache.contains(&file) {
                continue;
            }
            if let Some(old_path) = self.old_path_if_untracked(&file) {
                let may_have_stopped_early =
                    matches!(old_verdict, Verdict::RuntimeError | Verdict::CompileError);
                if may_have_stopped_early || was_missed(&old_path) {
                    bail!("it reads {}, which git does not track", shown(&file));
                }
            } else if self.old_path_if_outside(&file).is_some_and(|old_path| was_missed(&old_path))
            {
                bail!(
                    "it reads {}, which is outside the repository; name that by an absolute path",
                    shown(&absolute(&file)?)
                );
            }
        }
        Ok(())
    }

    /// For a file of the work tree that git does not track, where the copy lacks it.
    fn old_path_if_untracked(&self, file: &Path) -> Option<PathBuf> {
        let path =
            self.repository.relative(file).filter(|path| !self.changes.touched.contains(path))?;
        Some(self.folder.join(path)).filter(|old| !old.exists())
    }

    /// For a file outside the work tree, where the same relative path leads from the copy.
    fn old_path_if_outside(&self, file: &Path) -> Option<PathBuf> {
        let file = absolute(file).ok().filter(|file| self.repository.relative(file).is_none())?;
        let mut levels = self.repository.root.ancestors().zip(self.folder.ancestors());
        levels.find_map(|(today, then)| Some(then.join(file.strip_prefix(today).ok()?)))
    }

    pub fn deleted_sources(&self) -> impl Iterator<Item = &Path> {
        let languages = Languages::builtin();
        let deleted = self.changes.deleted.iter().map(PathBuf::as_path);
        deleted.filter(move |path| languages.by_extension(path).is_some())
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        if self.is_temporary {
            remove_folder(&self.folder);
        }
    }
}

fn contents(file: &Path) -> Option<Fingerprint> {
    open_regular(file, u64::MAX).and_then(Fingerprint::of_reader).ok()
}

/// Creates a file, unless a link is in the way, which could lead out of `folder`.
fn create(folder: &Path, relative: &Path, contents: &[u8]) -> Result<()> {
    let mut folders = relative.ancestors().skip(1).filter(|parent| *parent != "");
    if !folders.any(|parent| folder.join(parent).is_symlink()) {
        fs::create_dir_all(folder.join(relative).with_file_name(""))?;
        File::create_new(folder.join(relative))?.write_all(contents)?;
    }
    Ok(())
}
