//! Finds a problem's cases among the packages, and in what the two tools have downloaded.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::problem_url::ProblemUrl;
use super::tools::{HELPER_FOLDER, VERIFIER_FOLDER};
use crate::formats::shared::executable::is_machine_code;
use crate::formats::shared::file_tree::FileTree;
use crate::fs::{extension, file_name, shown, slashed};
use crate::model::Case;
use crate::text::{md5, sort_naturally};

const CHECKOUT: &str = "library-checker-problems";

/// The places that may have the cases of one library's problems.
pub struct CaseStore {
    /// The folders of `--packages`.
    packages: Vec<PathBuf>,
    /// The folders of Library Checker's problems, by id.
    library_checker: HashMap<String, PathBuf>,
    /// The folders in which each downloaded problem has a folder.
    downloads: [PathBuf; 2],
}

impl CaseStore {
    pub fn new(root: &Path, packages: Vec<PathBuf>) -> Self {
        let moved = env::var_os("COMPETITIVE_VERIFY_CONFIG_PATH");
        let verifier_cache = root.join(moved.unwrap_or(VERIFIER_FOLDER.into())).join("cache");
        let mut checkouts = packages.clone();
        checkouts.push(verifier_cache.join(CHECKOUT));
        checkouts.extend(user_cache().map(|cache| cache.join("online-judge-tools").join(CHECKOUT)));
        let mut library_checker = HashMap::new();
        for folder in checkouts.iter().flat_map(|checkout| problems_in(checkout)) {
            library_checker.entry(file_name(&folder)).or_insert(folder);
        }
        let downloads = [verifier_cache.join("problems"), root.join(HELPER_FOLDER).join("cache")];
        Self { packages, library_checker, downloads }
    }

    /// The folders that may have a problem's package or its cases, the best first. `urls` are the
    /// ways in which its tests name it.
    pub fn folders_of(&self, urls: &[ProblemUrl]) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for url in urls {
            folders.extend(self.packages.iter().map(|folder| folder.join(&url.name)));
            let package = url.library_checker_id().and_then(|id| self.library_checker.get(id));
            folders.extend(package.cloned());
        }
        for downloads in &self.downloads {
            for text in urls.iter().flat_map(|url| [&url.canonical, &url.written]) {
                folders.push(downloads.join(md5(text)).join("test"));
            }
        }
        folders.retain(|folder| folder.is_dir());
        folders
    }
}

/// The folder in which online-judge-tools has its cache.
fn user_cache() -> Option<PathBuf> {
    if cfg!(target_os = "macos") {
        return Some(env::home_dir()?.join("Library/Caches"));
    }
    env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or(env::home_dir().map(|home| home.join(".cache")))
}

/// The problems of a Library Checker checkout, or of a folder that has one.
fn problems_in(checkout: &Path) -> Vec<PathBuf> {
    const MOST_LEVELS: usize = 3;
    let walk = WalkDir::new(checkout).max_depth(MOST_LEVELS).follow_links(true).sort_by_file_name();
    let mut entries = walk.into_iter();
    let mut found = Vec::new();
    while let Some(entry) = entries.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        if entry.depth() > 0 && entry.is_hidden() {
            entries.skip_current_dir();
        } else if entry.path().join("info.toml").is_file() {
            found.push(entry.into_path());
            entries.skip_current_dir();
        }
    }
    found
}

/// Each `NAME.in` in and under a folder, with its `NAME.out`. Fails if one of those has no input.
pub fn stored_cases(tree: &dyn FileTree, folder: &Path) -> Result<Arc<Vec<Case>>> {
    let mut cases = Vec::new();
    for listing in tree.walk_all(folder)?.values() {
        for answer in listing.data.iter().filter(|file| extension(file) == "out") {
            let has_input = answer.with_extension("in").exists() || is_machine_code(answer);
            ensure!(has_input, "{} is an answer without an input", shown(answer));
        }
        for input in listing.data.iter().filter(|file| extension(file) == "in") {
            let name = slashed(&input.strip_prefix(folder)?.with_extension(""));
            let answer = Some(input.with_extension("out")).filter(|answer| answer.exists());
            cases.push(Case { name, input: input.clone(), answer, ..Case::default() });
        }
    }
    sort_naturally(&mut cases, |case| &case.name);
    Ok(Arc::new(cases))
}
