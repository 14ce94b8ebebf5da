//! Reports what the search passes over, although the user may expect it to count.

use std::path::Path;

use super::entries::EntryReader;
use super::gaps::is_submodule;
use super::log::Log;
use crate::config::{PROBLEM_FILE, PROJECT_FILE};
use crate::discover::conventions::is_clion_folder;
use crate::discover::pairing::pair;
use crate::formats::library::{HELPER_FOLDER, VERIFIER_FOLDER};
use crate::fs::{is_present, shell_path, shown, split_path};
use crate::model::Diagnostic;

/// Reports a folder that is not searched, if people keep cases in such folders and it has some.
pub fn report_cases(log: &Log, entries: &EntryReader, folder: &Path) {
    let name = split_path(folder).1;
    let is_hidden = matches!(name, b".hidden" | b".secret");
    if !is_hidden && !is_clion_folder(name) {
        return;
    }
    let files = entries.take(folder).found;
    let paths = Vec::from_iter(files.iter().map(|(path, _)| path.as_path()));
    let cases = pair(&paths, |_| false).cases;
    if is_hidden && !cases.is_empty() {
        let text = format!(
            "{} is not searched, because its name starts with a dot; rename, name or `exclude` it",
            shown(folder)
        );
        log.report(folder, Diagnostic::skipped(text));
    } else if cases.iter().any(|case| case.answer.is_some()) {
        // Its answers may be a solver's own last outputs.
        let advice =
            format!("{} is a build folder; name it after a solver to use its cases", shown(folder));
        log.suggest(folder, advice);
    }
}

/// Reports a library, if `folder` is its sign. Its tests are found only from inside it.
pub fn report_library(log: &Log, folder: &Path) {
    let (root, name) = split_path(folder);
    if name != HELPER_FOLDER.as_bytes() && name != VERIFIER_FOLDER.as_bytes() {
        return;
    }
    let text = format!(
        "the tests of the library in {} are not judged; `ojrun {}` judges them",
        shown(root),
        shell_path(root)
    );
    // A clone or a submodule is verified in its own repository.
    if is_present(&root.join(".git")) || root.ancestors().take(2).any(is_submodule) {
        log.report(root, Diagnostic::info(text));
    } else {
        log.report(root, Diagnostic::skipped(text + ", and `exclude` leaves it out"));
    }
}

/// Reports a settings file that is not read because of its name.
pub fn report_misnamed_settings(log: &Log, path: &Path, name: &[u8]) {
    let is_like = |wanted: &&str| {
        let bare = name.strip_suffix(b".txt").or(name.strip_prefix(b".")).unwrap_or(name);
        name != wanted.as_bytes() && bare.eq_ignore_ascii_case(wanted.as_bytes())
    };
    if let Some(wanted) = [PROBLEM_FILE, PROJECT_FILE].into_iter().find(is_like) {
        let text = format!("{} is not read; its name must be {wanted}", shown(path));
        log.report(path, Diagnostic::skipped(text));
    }
}
