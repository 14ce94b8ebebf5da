//! Python modules that lie above a solver's source, where an IDE or `sys.path` would find them.

use std::path::{Path, PathBuf};

use super::trials::{Trials, passes};
use crate::fs::{extension, from_here, shell_word, slashed};
use crate::judge::missing_package;
use crate::model::Program;

const SEARCH_PATH: &str = "PYTHONPATH";
/// How many folders above a source are searched, and their subfolders.
const MOST_LEVELS: usize = 5;
const MODULE_FOLDERS: [&str; 5] = ["", "src", "lib", "common", "utils"];

/// A hint that names the search path with which the solver passes.
pub fn search_path(trials: &Trials, stderr: &[String]) -> Option<String> {
    let folder = folder_with_module(&trials.test.solver.program, missing_package(stderr)?)?;
    let value = folder.to_str()?;
    let works = trials.passes_with(|settings| {
        settings.env.insert(SEARCH_PATH.into(), value.into());
    });
    works.then(|| passes(&flags_for(&folder)))
}

/// The flags that let a program import a module of its own project.
pub fn flags_for_module(program: &Program, name: &str) -> Option<String> {
    Some(flags_for(&folder_with_module(program, name)?))
}

/// A solver runs in a private folder, so the path must be absolute.
fn flags_for(folder: &Path) -> String {
    let path = slashed(from_here(folder));
    let value = match path.as_str() {
        "" | "." => "\"$PWD\"".into(),
        _ if path.starts_with('/') => shell_word(&path),
        _ => format!("\"$PWD\"/{}", shell_word(&path)),
    };
    format!("--env {SEARCH_PATH}={value}")
}

fn folder_with_module(program: &Program, name: &str) -> Option<PathBuf> {
    let Program::Source(source) = program else { return None };
    // A submission must not learn what lies around it.
    if extension(&source.entry) != "py" || source.bundle.is_some() {
        return None;
    }
    for above in source.entry.ancestors().skip(1).take(MOST_LEVELS) {
        for child in MODULE_FOLDERS {
            let module = above.join(child).join(name);
            if module.is_dir() || module.with_extension("py").is_file() {
                return Some(above.join(child).components().collect());
            }
        }
        if above.join(".git").exists() {
            break;
        }
    }
    None
}
