//! The files that a project's copy consists of.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use walkdir::{DirEntry, WalkDir};

use crate::build::compile::make_executable;
use crate::build::context::BuildContext;
use crate::build::error::BuildError;
use crate::cache::Cache;
use crate::discover::{BuildFile, DEFAULT_REPORT, is_tools_folder, pair, reason_to_skip};
use crate::exec::{FileUse, Operation};
use crate::fs::{Stamp, extension, file_name, open_without_waiting, read_text, shown};
use crate::language::Languages;
use crate::limits::{PROGRAM_FILES, PROJECT_ENTRIES, SUBMISSION_BYTES};
use crate::model::{BuildTool, Language, ProjectBuild, Sandbox, Source, Submission};
use crate::text::read_up_to;
use crate::units::show_size;

/// The extensions of what an earlier build has left.
const BUILT_EXTENSIONS: [&str; 6] = ["o", "obj", "d", "gch", "pch", "exe"];
/// How executables start on Linux, macOS and Windows.
const EXECUTABLE_STARTS: [&[u8]; 4] =
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"];
const CMAKE_CACHE: &str = "CMakeCache.txt";

pub struct ProjectFiles {
    /// The folders, since a build may expect an empty one.
    folders: BTreeSet<PathBuf>,
    /// The files, each with its stamp before it was copied.
    files: BTreeMap<PathBuf, Option<Stamp>>,
}

impl ProjectFiles {
    /// Lists a project's files, without cases and without what earlier builds have left.
    pub fn list(context: &BuildContext, source: &Source, project: &ProjectBuild) -> Result<Self> {
        let folder = project.file.with_file_name("");
        let submission = source.submission();
        let is_strict = context.setup.host.sandbox == Sandbox::Strict;
        let tops = match submission {
            Some(submission) => vec![&submission.path],
            None => [&folder].into_iter().chain(&project.outside).collect(),
        };
        // The build may write a file such as `../bin/main`, which is not there yet.
        let mut folders =
            BTreeSet::from_iter(project.outside.iter().map(|path| path.with_file_name("")));
        let mut paths = BTreeSet::new();
        let walks = tops.into_iter().flat_map(|top| {
            let walk = WalkDir::new(top).follow_links(!is_strict);
            walk.follow_root_links(!is_strict || *top == folder).into_iter().filter_entry(is_wanted)
        });
        for (index, found) in walks.flatten().enumerate() {
            if index > PROJECT_ENTRIES {
                bail!(too_large(project, &format!("{PROJECT_ENTRIES} files and folders")));
            }
            let path = found.path();
            let is_allowed = || match submission {
                Some(submission) => submission.has(path),
                None if is_strict => {
                    found.file_type().is_file() && is_for_strict(path, source, &folder)
                }
                None => found.file_type().is_file(),
            };
            if found.file_type().is_dir() {
                folders.insert(found.into_path());
            } else if is_allowed() && !context.cache.digests.reports.contains(path) {
                paths.insert(found.into_path());
            }
        }
        remove_cases(&mut paths, &mut folders);
        let products = products_of_makefiles(&paths);
        paths.retain(|path| !was_built(path, &products));
        if submission.is_none() {
            let is_safe = |file: &&Path| !is_strict || (is_code(file) && !file.is_symlink());
            paths.extend(source.files().filter(is_safe).map(Path::to_owned));
        }

        let mut files = BTreeMap::new();
        let mut size = 0;
        for path in paths {
            let stamp = Stamp::of(&path);
            size = stamp.map_or(size, |stamp| stamp.length.saturating_add(size));
            files.insert(path, stamp);
        }
        if files.len() > PROGRAM_FILES || size > SUBMISSION_BYTES {
            let limit = format!("{PROGRAM_FILES} files or {}", show_size(SUBMISSION_BYTES));
            bail!(too_large(project, &limit));
        }
        Ok(Self { folders, files })
    }

    pub fn names(&self) -> (&BTreeSet<PathBuf>, Vec<&PathBuf>) {
        (&self.folders, self.files.keys().collect())
    }

    /// The sources, the headers and the build files.
    pub fn code(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path).filter(|path| is_code(path) || is_build_file(path))
    }

    /// Tells `ojrun watch` which files could fix a build that has failed.
    pub fn track_code(&self, cache: &Cache) {
        for file in self.code() {
            cache.tracker.add(file, Operation::Open, self.files[file]);
        }
    }

    /// Copies the files to the same absolute paths under `top`.
    pub fn copy_to(&self, top: &Path) -> Result<()> {
        for folder in &self.folders {
            fs::create_dir_all(top.join(Submission::in_copy(folder)))?;
        }
        let now = SystemTime::now();
        for file in self.files.keys() {
            let copy = top.join(Submission::in_copy(file));
            let write = || {
                fs::create_dir_all(copy.with_file_name(""))?;
                fs::copy(file, &copy)?;
                // Archives lose the mode of scripts, and a read-only file could not be made again.
                make_executable(&copy)?;
                File::open(&copy)?.set_modified(now - age_of_copy(file))
            };
            write().with_context(|| format!("cannot copy {}", shown(file)))?;
        }
        Ok(())
    }

    /// The uses of the user's files that a use of the copy of `path` stands for.
    pub fn uses_of(&self, path: &Path, operation: Operation) -> Vec<FileUse> {
        let mut uses = Vec::new();
        for (file, &stamp) in self.files.range(path.to_owned()..) {
            // A folder that is renamed takes its files with it.
            if file != path && !(operation == Operation::Write && file.starts_with(path)) {
                break;
            }
            uses.push(FileUse { path: file.into(), operation: Operation::Open, stamp });
        }
        uses
    }
}

/// Whether a file is a library that is loaded when a program starts.
pub fn is_shared_library(path: &Path) -> bool {
    matches!(extension(path), "so" | "dylib") || file_name(path).contains(".so.")
}

fn too_large(project: &ProjectBuild, limit: &str) -> BuildError {
    let message = format!("the project of {} exceeds the limit of {limit}", shown(&project.file));
    BuildError::Rejected { message, log: Vec::new() }
}

fn is_wanted(found: &DirEntry) -> bool {
    let (name, is_folder) = (found.file_name(), found.file_type().is_dir());
    let has_file = |name: &str| found.path().join(name).exists();
    // A build in the source folder leaves a cache beside the `CMakeLists.txt`.
    let is_cmake_build = || has_file(CMAKE_CACHE) && !has_file("CMakeLists.txt");
    found.depth() == 0
        || !(reason_to_skip(name.as_bytes(), is_folder).is_some()
            || [DEFAULT_REPORT, CMAKE_CACHE, "CMakeFiles"].iter().any(|skipped| name == *skipped)
            || (is_folder && (is_tools_folder(found.path()) || is_cmake_build())))
}

/// Whether `strict` lets the build in `folder` have a file. Outside it, that excludes other programs,
/// except a shared `main` for a solver that has none.
fn is_for_strict(path: &Path, source: &Source, folder: &Path) -> bool {
    if path.starts_with(folder) {
        let is_template = extension(path) == "in" && is_code(&path.with_extension(""));
        return is_code(path)
            || is_build_file(path)
            || is_template
            || source.readable.iter().any(|readable| path.starts_with(readable));
    }
    let has_main = |file: &Path| {
        let main = source.language.main.as_ref().and_then(|pattern| pattern.regex().ok());
        main.zip(read_text(file).ok()).is_none_or(|(main, text)| main.is_match(text.as_bytes()))
    };
    let is_harness = || !has_main(&source.entry) && is_in_shared_rules(path, folder);
    !path.is_symlink()
        && (is_build_file(path) || (is_code(path) && (!has_main(path) || is_harness())))
}

/// Whether a `.mk` file beside a source names it as the build in `folder` would, as in `../main.c`.
fn is_in_shared_rules(source: &Path, folder: &Path) -> bool {
    let above = source.with_file_name("");
    let Ok(below) = folder.strip_prefix(&above) else { return false };
    let name = "../".repeat(below.iter().count()) + &file_name(source);
    let files = fs::read_dir(above).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut rules = files.filter(|file| extension(file) == "mk").flat_map(|file| read_text(&file));
    rules.any(|text| text.split_whitespace().any(|word| word == name))
}

/// Removes the cases, and the folders that they are in, so that a new case does not cause a build.
fn remove_cases(paths: &mut BTreeSet<PathBuf>, folders: &mut BTreeSet<PathBuf>) {
    let mut data = Vec::from_iter(paths.iter().map(PathBuf::as_path));
    data.retain(|path| !is_code(path) && !is_build_file(path));
    let mut case_files = Vec::new();
    for case in pair(&data, |_| false).cases.into_iter().filter(|case| case.answer.is_some()) {
        case_files.extend(case.files().map(Path::to_owned));
    }
    for file in case_files {
        paths.remove(&file);
        folders.remove(&file.with_file_name(""));
    }
}

/// The names of the files that the Makefiles among these have a rule to make.
fn products_of_makefiles(paths: &BTreeSet<PathBuf>) -> HashSet<String> {
    let mut products = HashSet::new();
    for path in paths.iter().filter(|path| is_build_file(path)) {
        let text = read_text(path).unwrap_or_default();
        products.extend(BuildFile::new(BuildTool::Make, path.clone(), &text).products.clone());
    }
    products
}

/// Whether an earlier build has left a file. A library that is none of the `products` was given.
fn was_built(path: &Path, products: &HashSet<String>) -> bool {
    if is_code(path) {
        return false;
    }
    if is_shared_library(path) || extension(path) == "a" {
        return products.contains(&file_name(path));
    }
    let start = || open_without_waiting(path).and_then(|file| read_up_to(file, 4));
    BUILT_EXTENSIONS.contains(&extension(path))
        || start().is_ok_and(|start| EXECUTABLE_STARTS.contains(&&start[..]))
}

/// How old a file's copy is made. What a build can make is older than what it would be made from, so
/// that `make` makes it again, even if the user's is newer.
fn age_of_copy(path: &Path) -> Duration {
    let is_product = matches!(extension(path), "" | "a" | "out") || is_shared_library(path);
    let minutes = if is_product && !is_build_file(path) {
        4
    } else if is_header(path) {
        3
    } else if is_code(path) {
        2
    } else {
        1
    };
    Duration::from_secs(60 * minutes)
}

fn is_build_file(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    name.contains("makefile")
        || name == "cmakelists.txt"
        || matches!(extension(path), "mk" | "cmake")
}

/// Whether a file is a C or C++ source or header.
fn is_code(path: &Path) -> bool {
    is_header(path) || has_extension(path, |language| &language.extensions)
}

fn is_header(path: &Path) -> bool {
    has_extension(path, |language| &language.headers)
}

fn has_extension(path: &Path, extensions: fn(&Language) -> &Vec<String>) -> bool {
    let builtin = Languages::builtin();
    let mut languages = ["c", "cpp"].into_iter().flat_map(|id| builtin.named(id));
    languages.any(|language| extensions(language).iter().any(|known| known == extension(path)))
}
