//! What people's own test scripts keep for a case: `3.err`, `3/exit_code.txt` or `cmd/3.txt`.
//!
//! Such a file is named like its case, apart from role words and the word for its kind. An exit code
//! that is called expected is used. Any other such file among the cases is reported, since it may
//! hold a check or only be left from a run.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;

use super::case_extras::{is_extra, read_exit_code};
use super::log::Log;
use crate::discover::pairing::{
    FileRole, identity_words, is_first_choice, role_of_name, role_of_path,
};
use crate::formats::Listing;
use crate::fs::{extension_bytes, file_name, shown, split_path};
use crate::model::{Case, Diagnostic, Problem};
use crate::text::byte_regex;

/// The word for a kind in a name. The group `code` is there if it stands for an exit code.
static KIND: LazyLock<Regex> = LazyLock::new(|| {
    let code = "(?:exit|ret|return)[-_]?(?:code|status)s?|status|exit|ec|rc|ret";
    let others = "stderr|err|errors?|env|cmd|command|run|params|flags|opts|options";
    byte_regex(&format!(r"(?i-u)(?:^|[^a-z])(?<kind>(?<code>{code})|{others})(?:[^a-z]|$)"))
});

struct ScriptFile {
    path: PathBuf,
    may_be_code: bool,
    is_expected_code: bool,
    /// Whether its folder is named after its kind, as `err` is.
    has_own_folder: bool,
}

impl ScriptFile {
    /// Whether it lies among a case's files. Runs leave their logs among outputs, and in the
    /// problem's own folder as `err/` or `error.txt`.
    fn lies_with(&self, case: &Case, problem_folder: &Path) -> bool {
        let (folder, name) = split_path(&self.path);
        if self.has_own_folder {
            return self.is_expected_code || split_path(folder).0 != problem_folder;
        }
        let may_be_log = folder == problem_folder && !name.iter().any(u8::is_ascii_digit);
        (self.is_expected_code || !may_be_log)
            && case.files().any(|file| split_path(file).0 == folder)
    }
}

/// Those in all the folders that have been listed.
#[derive(Default)]
pub struct ScriptFiles {
    by_identity: RefCell<HashMap<Vec<u8>, Vec<ScriptFile>>>,
    /// Their folders and the parents of those. No other case can have one.
    folders: RefCell<HashSet<PathBuf>>,
}

impl ScriptFiles {
    /// Records those of a folder, and keeps `3.in.err` from being taken for an input.
    pub fn take_from(&self, folder: &Path, listing: &mut Listing) {
        let (parent, folder_name) = split_path(folder);
        let is_input = |file: &PathBuf| role_of_name(file) == Some(FileRole::Input);
        // A folder `errors` with inputs is a group of cases.
        let folder_kind = without_kind(folder_name).filter(|_| !listing.data.iter().any(is_input));
        let mut no_inputs = HashSet::new();
        for path in listing.data_to_search().iter().chain(&listing.others) {
            let name = split_path(path).1;
            let name_kind = without_kind(name);
            if name_kind.is_none() && folder_kind.is_none() {
                continue;
            }
            if role_of_path(path) == Some(FileRole::Input) {
                if !KIND.is_match(extension_bytes(path)) || !path.with_extension("").is_file() {
                    continue;
                }
                no_inputs.insert(path.clone());
            }
            let mut case_path = parent.to_owned();
            let mut may_be_code = false;
            for (own, kind) in [(folder_name, &folder_kind), (name, &name_kind)] {
                case_path.push(OsStr::from_bytes(kind.as_ref().map_or(own, |(rest, _)| rest)));
                may_be_code |= kind.as_ref().is_some_and(|&(_, is_code)| is_code);
            }
            // An expected `status` may be that of an HTTP reply.
            let is_expected_code =
                may_be_code && is_first_choice(path) && !file_name(path).contains("status");
            // Beside sources, such files are mostly what a solver once wrote.
            if !is_extra(path) && (is_expected_code || listing.sources.is_empty()) {
                let has_own_folder = folder_kind.is_some();
                let file = ScriptFile {
                    path: path.clone(),
                    may_be_code,
                    is_expected_code,
                    has_own_folder,
                };
                self.by_identity.borrow_mut().entry(identity(&case_path)).or_default().push(file);
                self.folders.borrow_mut().extend([folder.into(), parent.into()]);
            }
        }
        if !no_inputs.is_empty() {
            listing.others.extend(listing.data.extract_if(.., |path| no_inputs.contains(path)));
        }
    }

    /// Gives a problem's cases their exit codes, and reports the first other file that one has.
    pub fn apply(&self, problem: &mut Problem, log: &Log) {
        let (by_identity, folders) = (self.by_identity.borrow(), self.folders.borrow());
        let is_near =
            |file: &Path| file.ancestors().skip(1).take(2).any(|above| folders.contains(above));
        if folders.is_empty() || !problem.cases.iter().flat_map(Case::files).any(is_near) {
            return;
        }
        let of_cases: HashSet<PathBuf> =
            problem.cases.iter().flat_map(Case::files).map(Into::into).collect();
        let mut unread = Vec::new();
        for case in Arc::make_mut(&mut problem.cases) {
            let identities = HashSet::<Vec<u8>>::from_iter(case.files().map(identity));
            let files = identities.iter().filter_map(|own| by_identity.get(own)).flatten();
            for file in files.filter(|file| !of_cases.contains(&file.path)) {
                if case.answer.is_none() || !file.lies_with(case, &problem.folder) {
                    continue;
                }
                let code = read_exit_code(&file.path).ok().filter(|_| file.may_be_code);
                let is_empty = file.path.metadata().is_ok_and(|own| own.len() == 0);
                if file.is_expected_code && code.is_some() && case.settings.exit_code.is_none() {
                    Arc::make_mut(&mut case.settings).exit_code = code;
                    problem.settings_files.push(file.path.clone());
                } else if !is_empty && code != case.settings.exit_code.or(Some(0)) {
                    unread.push(&file.path);
                }
            }
        }
        if let Some(file) = unread.into_iter().min() {
            let text = format!(
                "files such as {} are not used; a case can have arguments in X.args and an exit \
                 code in X.code, and standard error is not judged; `exclude` them to accept that",
                shown(file)
            );
            log.report(file, Diagnostic::skipped(text));
        }
    }
}

/// The name with `_` for its kind if it has one, and whether that is an exit code.
fn without_kind(name: &[u8]) -> Option<(Vec<u8>, bool)> {
    let found = KIND.captures(name)?;
    // Only `1.run` is a command. `run` is a script, or a folder of outputs.
    let kind =
        found.name("kind").filter(|kind| kind.as_bytes() != b"run" || name.ends_with(b".run"))?;
    let rest = [&name[..kind.start()], b"_", &name[kind.end()..]].concat();
    Some((rest, found.name("code").is_some()))
}

/// The words of a path, without its role words.
fn identity(path: &Path) -> Vec<u8> {
    Vec::from_iter(path.iter().flat_map(|part| identity_words(part.as_ref()))).join(&b' ')
}
