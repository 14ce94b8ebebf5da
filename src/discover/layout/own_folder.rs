//! Lists the data files and modules that a solver may read in its folder under `--sandbox strict`.
//!
//! The folder may also have the cases and solvers of problems that the run does not include, so
//! these are recognised by their names and contents.

use std::collections::{BTreeSet, HashSet};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use walkdir::WalkDir;

use super::declared_pairs::all_paired_files;
use super::private_files::may_quote_others;
use crate::config::{PROBLEM_FILE, PROJECT_FILE};
use crate::discover::conventions::{
    Helper, REFERENCE_STEMS, child_towards, is_foreign_source, reason_to_skip,
};
use crate::discover::pairing::{is_role_folder, pair};
use crate::discover::scan::{Tree, is_tools_folder};
use crate::formats::is_executable;
use crate::fs::{cache_folder, extension, file_name, file_stem, shown};
use crate::language::Languages;
use crate::limits::{PROGRAM_FILES, READABLE_PATHS};

/// The folders in a home folder that contain unrelated files, as the home folder itself does.
const PERSONAL_FOLDERS: [&str; 3] = ["Desktop", "Documents", "Downloads"];

/// The files and whole subfolders that a solver in this folder may read, besides its own sources.
pub fn readable_in(tree: &Tree, folder: &Path, languages: &Languages) -> Arc<[PathBuf]> {
    let compute = || Ok(list_readable(tree, folder, languages).into());
    tree.readable.get_or_compute(folder, compute).unwrap_or_default()
}

fn list_readable(tree: &Tree, folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    if has_unrelated_files(folder) {
        return Vec::new();
    }
    let mut contents = FolderContents {
        tree,
        languages,
        files: Vec::new(),
        withheld: HashSet::new(),
        partial: HashSet::new(),
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if !contents.add(&entry.path()) {
            contents.withheld.insert(entry.path());
        }
    }
    let paths = contents.into_paths(folder);
    if paths.len() > READABLE_PATHS {
        let text = format!(
            "the solvers in {} cannot read the files beside them, because there are more than \
             {READABLE_PATHS}; move the files into a subfolder",
            shown(folder)
        );
        tree.log.warn(folder, text);
        return Vec::new();
    }
    paths
}

/// Whether a folder is a home folder or above one, a project's root, or shared as `/tmp` is.
fn has_unrelated_files(folder: &Path) -> bool {
    const STICKY: u32 = 0o1000;
    let Ok(real) = folder.canonicalize() else { return true };
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    let is_personal = |home: PathBuf| {
        home.starts_with(&real) || PERSONAL_FOLDERS.iter().any(|name| home.join(name) == real)
    };
    real.parent().is_none_or(|parent| parent == Path::new("/home"))
        || home.is_some_and(is_personal)
        || [".git", PROJECT_FILE].iter().any(|name| real.join(name).exists())
        || real.metadata().is_ok_and(|metadata| metadata.permissions().mode() & STICKY != 0)
}

/// What has been found in a solver's folder.
struct FolderContents<'a> {
    tree: &'a Tree,
    languages: &'a Languages,
    /// The files that may be read, unless they turn out to be cases or lie in a `withheld` entry.
    files: Vec<PathBuf>,
    /// The folder's entries of which nothing may be read.
    withheld: HashSet<PathBuf>,
    /// The folders that contain something that may not be read, and so cannot be allowed whole.
    partial: HashSet<PathBuf>,
}

impl FolderContents<'_> {
    /// Adds the files at or under an entry. Returns false if it has another program or project.
    fn add(&mut self, entry: &Path) -> bool {
        if is_role_folder(&file_name(entry)) && entry.is_dir() {
            return false;
        }
        let own_folders = [cache_folder(), Some(env::temp_dir())];
        let mut walk = WalkDir::new(entry).follow_root_links(false).into_iter();
        for _ in 0..=PROGRAM_FILES {
            let Some(found) = walk.next() else { return true };
            let Ok(found) = found else { return false };
            let path = found.path();
            let is_folder = found.file_type().is_dir();
            if [".git", PROJECT_FILE, PROBLEM_FILE].iter().any(|name| path.ends_with(name))
                || own_folders.iter().flatten().any(|folder| folder == path)
                || self.tree.projects.owners.submissions.contains(path)
            {
                return false;
            }
            if reason_to_skip(found.file_name().as_encoded_bytes(), is_folder).is_some()
                || (is_folder && is_tools_folder(path))
                || (found.file_type().is_file() && may_quote_others(path))
            {
                self.partial.extend(path.ancestors().skip(1).map(Path::to_owned));
                if is_folder {
                    walk.skip_current_dir();
                }
            } else if found.file_type().is_file() {
                if self.is_program(path) {
                    return false;
                }
                self.files.push(path.into());
            }
        }
        false
    }

    fn is_program(&self, file: &Path) -> bool {
        match self.languages.by_extension(file) {
            Some(language) => {
                Helper::of(file).is_some()
                    || REFERENCE_STEMS.contains(&file_stem(file).to_lowercase().as_str())
                    || self.tree.scanner.runs_by_itself(file, language)
            }
            None => is_foreign_source(file) || (extension(file) != "so" && is_executable(file)),
        }
    }

    /// The fewest paths that cover the files that may be read.
    fn into_paths(mut self, folder: &Path) -> Vec<PathBuf> {
        let mut data: Vec<&Path> = self.files.iter().map(PathBuf::as_path).collect();
        data.retain(|file| self.languages.by_extension(file).is_none());
        let pairing = pair(&data, |_| false);
        let mut case_files =
            all_paired_files(&pairing, &data, &self.tree.projects.pair_rules_for(folder));
        case_files.extend(pairing.cases.iter().map(|case| case.input));
        case_files.extend(pairing.unmatched_answers);
        let with_cases = case_files.iter().filter_map(|file| child_towards(folder, file));
        self.withheld.extend(with_cases.map(Path::to_owned));

        let mut paths = BTreeSet::new();
        for file in &self.files {
            if child_towards(folder, file).is_some_and(|entry| !self.withheld.contains(entry)) {
                let is_whole = |above: &&Path| *above != folder && !self.partial.contains(*above);
                paths.extend(file.ancestors().take_while(is_whole).last());
            }
        }
        paths.into_iter().map(Path::to_owned).collect()
    }
}
