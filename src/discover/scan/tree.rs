//! Lists folders, each once, and leaves out what is hidden, excluded or unsafe to follow.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail};
use rustix::fs::FileType;

use super::case_extras::CaseExtras;
use super::entries::EntryReader;
use super::folder_cache::FolderCache;
use super::gaps::{is_settings_file, is_submodule, may_matter};
use super::links::{FolderLinks, LinkDecision};
use super::log::Log;
use super::script_files::ScriptFiles;
use super::unsearched;
use crate::config::{Project, Projects};
use crate::discover::archive;
use crate::discover::build_text::BuildFile;
use crate::discover::conventions::{
    has_copies_of_sources, is_generic, may_be_data, reason_to_skip,
};
use crate::discover::pairing::pair;
use crate::formats::{FileTree, Listing, Listings};
use crate::fs::{extension_bytes, shown, split_path};
use crate::language::imports::Scanner;
use crate::limits;
use crate::model::{Diagnostic, Submission};

/// The file that marks a folder of kept outputs or feedback.
pub const OUTPUTS_TAG: &str = ".ojrun-outputs";
/// A folder with a file of one of these names belongs to a tool: it contains kept outputs, a cache
/// or a Python environment.
pub const FOLDER_TAGS: [&str; 3] = [OUTPUTS_TAG, "CACHEDIR.TAG", "pyvenv.cfg"];

/// The folders that discovery has looked at, and what it has noticed in them.
pub struct Tree {
    pub projects: Rc<Projects>,
    pub log: Log,
    pub scanner: Scanner,
    pub links: RefCell<FolderLinks>,
    pub case_extras: CaseExtras,
    pub script_files: ScriptFiles,
    /// The cache of `has_solvers`, which looks at every file of a folder.
    pub has_solvers: FolderCache<bool>,
    /// The cache of `readable_in`.
    pub readable: FolderCache<Arc<[PathBuf]>>,
    /// The Makefile or `CMakeLists.txt` that applies to each folder.
    pub build_files: FolderCache<Option<Rc<BuildFile>>>,
    /// The cache of `spare_sources`.
    pub spare_sources: FolderCache<Rc<Vec<PathBuf>>>,
    /// The cache of `sources_with_names`.
    pub named_sources: FolderCache<Rc<Vec<(PathBuf, String)>>>,
    /// The paths that the user named, which no `exclude` hides.
    named: Vec<PathBuf>,
    entries: EntryReader,
    listings: FolderCache<Rc<Listing>>,
}

impl Tree {
    pub fn new(projects: Rc<Projects>, named: Vec<PathBuf>) -> Self {
        Self {
            projects,
            named,
            log: Log::default(),
            scanner: Scanner::default(),
            links: RefCell::default(),
            case_extras: CaseExtras::default(),
            script_files: ScriptFiles::default(),
            has_solvers: FolderCache::default(),
            readable: FolderCache::default(),
            build_files: FolderCache::default(),
            spare_sources: FolderCache::default(),
            named_sources: FolderCache::default(),
            entries: EntryReader::default(),
            listings: FolderCache::default(),
        }
    }

    /// A tree for one submission. Imports lead only to its files, and what is logged stays in it.
    pub fn of_submission(&self, submission: &Submission) -> Self {
        let scanner = Scanner::confined_to(&submission.files);
        Self { scanner, ..Self::new(self.projects.clone(), Vec::new()) }
    }

    /// Lists `top` and the folders beneath it that are wanted, and are not packages. A wanted folder
    /// may be read ahead, which saves system calls in listing its parent and in `is_package`.
    pub fn walk(
        &self,
        top: &Path,
        is_wanted: impl Fn(&Path) -> bool,
        is_package: impl Fn(&Path) -> bool,
    ) -> Result<Listings> {
        let mut found = Vec::new();
        let mut level = vec![top.to_owned()];
        while !level.is_empty() {
            let mut ahead = Vec::new();
            for folder in &level {
                ahead.extend(self.likely_subfolders(folder)?);
            }
            ahead.retain(|child| is_wanted(child));
            self.entries.read_ahead(ahead);

            let mut children = Vec::new();
            for folder in level {
                let listing = self.list(&folder)?;
                children.extend(listing.folders.iter().filter(|child| is_wanted(child)).cloned());
                found.push((folder, listing));
            }
            children.retain(|child| !is_package(child));
            level = children;
        }
        Ok(Listings::from_iter(found))
    }

    /// The subfolders that a folder's listing has or will probably have.
    fn likely_subfolders(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        if let Some(listing) = self.listings.get(folder) {
            return Ok(listing.folders.clone());
        }
        let owners = &self.projects.owners;
        if owners.submissions.is_folder(folder) || owners.is_shared_parent(folder) {
            return Ok(Vec::new());
        }
        let mut folders = self.entries.subfolders(folder);
        let project = self.project_of(folder)?;
        folders.retain(|child| {
            reason_to_skip(split_path(child).1, true).is_none() && !project.excludes(child)
        });
        Ok(folders)
    }

    /// The project whose settings apply to a folder. It is cheap if the entries have been read.
    fn project_of(&self, folder: &Path) -> Result<Rc<Project>> {
        self.projects.containing_if(folder, |name| self.may_contain(folder, name))?;
        self.projects.with_settings_for(folder)
    }

    /// Reads one folder. This runs for every file, so it makes no system call for a plain one.
    fn read(&self, folder: &Path) -> Result<Listing> {
        let submissions = &self.projects.owners.submissions;
        if submissions.is_folder(folder) {
            // The search for cases and helper programs does not see the submissions.
            let mut folders = submissions.case_folders.clone();
            folders.retain(|cases| cases.parent() == Some(folder));
            return Ok(Listing { folders, ..Listing::default() });
        }
        let entries = self.entries.take(folder);
        let project = self.project_of(folder)?;
        // Naming an excluded folder asks for all that is in it.
        let is_asked_for =
            |named: &PathBuf| folder.starts_with(named) && project.excludes(&named.join("*"));
        let obeys_exclude = !self.named.iter().any(is_asked_for);
        let is_shared = self.projects.owners.is_shared_parent(folder);
        let data = Vec::with_capacity(entries.found.len());
        let mut listing = Listing { data, has_only_cases: true, ..Listing::default() };
        let mut known_kinds = Vec::new();
        let mut linked_folders = Vec::new();
        let mut is_empty = true;
        if let Some(error) = &entries.error {
            self.log.add_gap(folder, error.to_string());
        }
        for (path, kind) in entries.found {
            is_empty = is_empty && path.ends_with(".git");
            let is_link = kind == FileType::Symlink;
            let mut is_folder = kind == FileType::Directory;
            let mut is_file = kind == FileType::RegularFile;
            let mut link_error = None;
            if is_link {
                match path.metadata() {
                    Ok(target) => (is_folder, is_file) = (target.is_dir(), target.is_file()),
                    Err(error) => link_error = Some(error),
                }
            }
            let name = split_path(&path).1;
            let skip_reason = match reason_to_skip(name, is_folder || link_error.is_some()) {
                Some(reason) => Some(reason),
                _ if obeys_exclude && project.excludes(&path) => Some("excluded in ojrun.toml"),
                _ if is_folder && self.is_tools_folder(&path) => Some("a tool's folder"),
                _ if is_folder && has_copies_of_sources(&path) => Some("a tool's folder"),
                _ => None,
            };
            if let Some(reason) = skip_reason
                && !self.is_named_or_above(&path)
            {
                self.log.ignore(&path, reason);
                if is_folder && !project.excludes(&path) {
                    unsearched::report_cases(&self.log, &self.entries, &path);
                    if self.is_named_or_under(folder) && !self.is_named_or_above(folder) {
                        unsearched::report_library(&self.log, &path);
                    }
                }
                unsearched::report_misnamed_settings(&self.log, &path, name);
            } else if is_shared
                && let Err(warning) = self.projects.owners.check_entry(folder, &path)
            {
                if project.languages.by_extension(&path).is_some() {
                    self.log.report(folder, warning);
                }
            } else if is_folder && is_too_deep(&path) {
                let cause =
                    format!("it is deeper than the limit of {} folders", limits::FOLDER_LEVELS);
                self.log.add_gap(&path, cause);
            } else if is_folder && is_link {
                linked_folders.push(path);
            } else if is_folder {
                self.links.borrow_mut().add_subfolder(folder, &path);
                listing.folders.push(path);
            } else {
                if !is_file {
                    self.report_unreadable(&path, link_error, &project);
                }
                unsearched::report_misnamed_settings(&self.log, &path, name);
                let extension = extension_bytes(&path);
                match file_kind(&path, extension, &project, &mut known_kinds) {
                    FileKind::Source => listing.sources.push(path),
                    FileKind::Data => {
                        listing.has_only_cases &= matches!(extension, b"in" | b"out" | b"ans");
                        listing.data.push(path);
                    }
                    FileKind::Other => listing.others.push(path),
                }
            }
        }
        if is_empty && may_matter(folder) && is_submodule(folder) {
            self.log.add_gap(folder, "it is a git submodule that is not checked out");
        }
        linked_folders.sort();
        for link in linked_folders {
            if self.follows(folder, &link)? {
                listing.folders.push(link);
            }
        }
        self.script_files.take_from(folder, &mut listing);
        self.case_extras.take_from(&mut listing, &self.log);
        listing.folders.sort();
        listing.sources.sort();
        Ok(listing)
    }

    /// Like the function `is_tools_folder`, but without system calls for a folder that was read ahead.
    fn is_tools_folder(&self, folder: &Path) -> bool {
        let may_have_tag = FOLDER_TAGS.iter().any(|tag| self.may_contain(folder, tag));
        (may_have_tag || folder.ends_with("target")) && is_tools_folder(folder)
    }

    /// Whether the user named this path, or one under it.
    fn is_named_or_above(&self, path: &Path) -> bool {
        self.named.iter().any(|named| named.starts_with(path))
    }

    /// Whether the user named this path, or one above it.
    pub fn is_named_or_under(&self, path: &Path) -> bool {
        self.named.iter().any(|named| path.starts_with(named))
    }

    /// Whether the search follows a link to a folder.
    fn follows(&self, folder: &Path, link: &Path) -> Result<bool> {
        let decision = self.links.borrow_mut().add_link(folder, link);
        match decision {
            Ok(LinkDecision::Follow) => return Ok(true),
            Ok(LinkDecision::Loops) => {
                let text =
                    format!("{} is a symbolic link that loops, so it is skipped", shown(link));
                self.log.warn(link, text);
            }
            Ok(LinkDecision::AlreadyVisited) => {
                self.log.ignore(link, "a link to a folder that is searched by another path");
            }
            Ok(LinkDecision::TooDeep(target)) => {
                if !self.is_searched_directly(&target) {
                    let limit = limits::LINKS_IN_PATH;
                    self.log.add_gap(link, format!("its path exceeds the limit of {limit} links"));
                }
            }
            Ok(LinkDecision::TooMany) => bail!(
                "cannot search {}: it exceeds the limit of {} links behind other links",
                shown(link),
                limits::NESTED_LINKS
            ),
            Err(error) => self.log.add_gap(link, error.to_string()),
        }
        Ok(false)
    }

    /// Whether a folder lies in a named one, and a listing has it under its own path.
    fn is_searched_directly(&self, folder: &Path) -> bool {
        let siblings = folder.parent().and_then(|parent| self.listings.get(parent));
        self.is_named_or_under(folder)
            && siblings.is_some_and(|listing| listing.folders.iter().any(|other| other == folder))
    }

    /// Records a gap for a broken link, which has an `error`, or for a pipe, a socket or a device.
    fn report_unreadable(&self, path: &Path, error: Option<io::Error>, project: &Project) {
        // A source is reported with the program that it belongs to.
        if project.languages.is_code(path) || !may_matter(path) {
            return;
        }
        let cause = match error {
            None if is_settings_file(path) => "it is not a regular file".into(),
            None => return,
            Some(error) if error.raw_os_error() == Some(libc::ELOOP) => {
                "it is a symbolic link that loops".into()
            }
            Some(error) if error.kind() == io::ErrorKind::NotFound => {
                "it is a symbolic link to nothing".into()
            }
            Some(error) => error.to_string(),
        };
        self.log.add_gap(path, cause);
    }
}

impl FileTree for Tree {
    fn projects(&self) -> &Projects {
        &self.projects
    }

    fn scanner(&self) -> &Scanner {
        &self.scanner
    }

    fn list(&self, folder: &Path) -> Result<Rc<Listing>> {
        self.listings.get_or_compute(folder, || self.read(folder).map(Rc::new))
    }

    fn may_contain(&self, folder: &Path, name: &str) -> bool {
        self.entries.may_contain(folder, name)
    }

    fn walk_all(&self, top: &Path) -> Result<Listings> {
        self.walk(top, |_| true, |_| false)
    }

    fn pair(&self, files: &[&Path]) -> Vec<(PathBuf, Option<PathBuf>)> {
        let cases = pair(files, |_| false).cases;
        cases.iter().map(|case| (case.input.into(), case.answer.map(Into::into))).collect()
    }

    fn unpack(&self, archive: &Path) -> Result<PathBuf> {
        archive::unpacked(archive)
    }

    fn has_generic_name(&self, folder: &Path) -> bool {
        is_generic(folder)
    }

    fn ignore(&self, path: &Path, reason: &str) {
        self.log.ignore(path, reason);
    }

    fn report(&self, path: &Path, diagnostic: Diagnostic) {
        self.log.report(path, diagnostic);
    }
}

/// The part of a `Listing` that a file goes into.
#[derive(Clone, Copy)]
enum FileKind {
    Source,
    Data,
    Other,
}

/// A file's kind. It depends on the extension alone, and even a large folder has few of those, so
/// they are remembered in `known`.
fn file_kind(
    file: &Path,
    extension: &[u8],
    project: &Project,
    known: &mut Vec<(Vec<u8>, FileKind)>,
) -> FileKind {
    const MOST_KNOWN: usize = 8;
    if let Some(&(_, kind)) = known.iter().find(|(other, _)| other == extension) {
        return kind;
    }
    let kind = if project.languages.by_extension(file).is_some() {
        FileKind::Source
    } else if may_be_data(file) && !project.languages.is_code(file) {
        FileKind::Data
    } else {
        FileKind::Other
    };
    if known.len() < MOST_KNOWN {
        known.push((extension.into(), kind));
    }
    kind
}

/// Whether a folder has a tool's tag, or is the `target` of Cargo, Maven or sbt. A problem may have
/// that name too.
pub fn is_tools_folder(folder: &Path) -> bool {
    const IN_TARGET: [&str; 6] =
        [".rustc_info.json", "debug/deps", "release/deps", "classes", "maven-status", "streams"];
    let is_build_output =
        folder.ends_with("target") && IN_TARGET.iter().any(|name| folder.join(name).exists());
    is_build_output || FOLDER_TAGS.iter().any(|tag| folder.join(tag).exists())
}

pub fn is_empty_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
}

pub fn is_too_deep(folder: &Path) -> bool {
    folder.iter().skip(1).count() > limits::FOLDER_LEVELS
}
