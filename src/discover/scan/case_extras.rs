//! `X.args`, `X.code` and `X.files/`: the arguments, the exit code and the data files of case `X`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use regex::Regex;

use super::log::Log;
use crate::discover::pairing::{FileRole, role_of_name};
use crate::formats::Listing;
use crate::fs::{extension, extension_bytes, file_name, read_text_within, shown};
use crate::limits;
use crate::model::{CaseSettings, Diagnostic, Problem};
use crate::text::regex;

const EXTENSIONS: [(&str, Extra); 10] = [
    ("args", Extra::Arguments),
    ("arg", Extra::Arguments),
    ("argv", Extra::Arguments),
    ("arguments", Extra::Arguments),
    ("code", Extra::ExitCode),
    ("exitcode", Extra::ExitCode),
    ("retcode", Extra::ExitCode),
    ("returncode", Extra::ExitCode),
    ("rc", Extra::ExitCode),
    ("files", Extra::DataFiles),
];

#[derive(Clone, Copy, PartialEq)]
enum Extra {
    Arguments,
    ExitCode,
    DataFiles,
}

impl Extra {
    fn of(path: &Path, is_folder: bool) -> Option<Self> {
        let extension = extension_bytes(path);
        let is_it = |(known, _): &&(&str, Self)| extension.eq_ignore_ascii_case(known.as_bytes());
        let &(known, extra) = EXTENSIONS.iter().find(is_it)?;
        // Windows' resource scripts end in `.rc` too.
        let has_number = || {
            read_text_within(path, limits::ARGUMENT_BYTES)
                .is_ok_and(|text| text.trim().parse::<i64>().is_ok())
        };
        (is_folder == (extra == Self::DataFiles) && (known != "rc" || has_number()))
            .then_some(extra)
    }
}

/// Whether a file is named like one that `CaseExtras` reads.
pub fn is_extra(file: &Path) -> bool {
    Extra::of(file, false).is_some()
}

/// The extensions of all that can lie beside a case and belong to it.
pub fn extra_extensions() -> impl Iterator<Item = &'static str> {
    EXTENSIONS.iter().map(|&(extension, _)| extension)
}

/// The extras in all the folders that have been listed, by their paths without the extension.
#[derive(Default)]
pub struct CaseExtras(RefCell<HashMap<PathBuf, Vec<(Extra, PathBuf)>>>);

impl CaseExtras {
    /// Takes the extras out of a listing, so that the search finds no cases or solvers in them.
    /// It reports those that lie among cases, and belong to none.
    pub fn take_from(&self, listing: &mut Listing, log: &Log) {
        for path in listing.data_to_search() {
            let stems = inputs_for_arguments(path);
            let has_input = |stem: &PathBuf| {
                [extension(path), "in", "txt"]
                    .iter()
                    .any(|own| stem.with_added_extension(own).is_file())
            };
            let has_folder =
                |stem: &PathBuf| stem.parent() != path.parent() && stem.with_file_name("").is_dir();
            if file_name(path).contains(char::is_numeric)
                && stems.iter().any(has_folder)
                && !stems.iter().any(has_input)
            {
                let text = format!(
                    "{} belongs to no case; name it like its input, or `exclude` it",
                    shown(path)
                );
                log.report(path, Diagnostic::skipped(text));
            }
            for stem in stems {
                self.0.borrow_mut().entry(stem).or_default().push((Extra::Arguments, path.clone()));
            }
        }
        let mut found = Vec::new();
        for (paths, is_folder) in [(listing.data_to_search(), false), (&listing.folders, true)] {
            for path in paths {
                found.extend(Extra::of(path, is_folder).map(|extra| (extra, path.clone())));
            }
        }
        if found.is_empty() {
            return;
        }
        // Whether each stem has a file that can be the input.
        let mut has_input: HashMap<PathBuf, bool> = HashMap::new();
        let mut has_answers = false;
        for file in listing.data.iter().filter(|file| Extra::of(file, false).is_none()) {
            let is_answer = matches!(role_of_name(file), Some(FileRole::Answer { .. }));
            has_answers |= is_answer;
            for stem in stems(file) {
                *has_input.entry(stem).or_default() |= !is_answer;
            }
        }
        // A lone `jvm.args` is not meant for a case.
        let has_several = found.len() > 1;
        let mut by_stem = self.0.borrow_mut();
        for (extra, path) in found {
            let stem = path.with_extension("");
            let has_input = has_input.get(&stem);
            // With nothing but an answer beside it, `X.args` takes the place of the input.
            let is_input = extra == Extra::Arguments && has_input == Some(&false);
            if !is_input && extra != Extra::DataFiles {
                listing.others.push(path.clone());
            }
            if has_input.is_some() {
                by_stem.entry(stem).or_default().push((extra, path));
            } else if has_answers && (has_several || file_name(&path).contains(char::is_numeric)) {
                let text = format!(
                    "{} belongs to no case; add an answer, which may be empty, or `exclude` it",
                    shown(&path)
                );
                log.report(&path, Diagnostic::skipped(text));
            }
        }
        listing.others.sort();
        listing.data.retain(|file| listing.others.binary_search(file).is_err());
        listing.folders.retain(|folder| {
            Extra::of(folder, true).is_none() || !by_stem.contains_key(&folder.with_extension(""))
        });
    }

    /// Adds the extras to a problem's cases. A case with an invalid one cannot be judged.
    pub fn apply(&self, problem: &mut Problem) {
        let by_stem = self.0.borrow();
        if by_stem.is_empty() {
            return;
        }
        for case in Arc::make_mut(&mut problem.cases) {
            let all_stems = Vec::from_iter(case.files().flat_map(stems));
            for (extra, path) in all_stems.iter().filter_map(|stem| by_stem.get(stem)).flatten() {
                let settings = Arc::make_mut(&mut case.settings);
                settings.has_only_arguments |= *path == case.input;
                if let Err(error) = read_into(settings, *extra, path) {
                    case.error = Some(format!("{}: {error:#}", shown(path)));
                }
                if *extra != Extra::DataFiles {
                    problem.settings_files.push(path.clone());
                }
            }
        }
        problem.settings_files.dedup();
    }
}

/// The values of `X` for a file of a case: `1.in.txt` itself, `1.in` and `1`.
fn stems(file: &Path) -> Vec<PathBuf> {
    let stem = file.with_extension("");
    let mut stems = vec![file.to_owned(), stem.clone()];
    if role_of_name(extension(&stem).as_ref()).is_some() {
        stems.push(stem.with_extension(""));
    }
    stems
}

/// The inputs, without their extensions, that a file is for if it has `args` in place of `input`, as
/// `args/1.txt`, `args1.txt` and `1/args.txt` have.
fn inputs_for_arguments(file: &Path) -> Vec<PathBuf> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)^(.*[^a-z])arg(?:ument)?s((?:[^a-z/][^/]*)?(?:/[^/]*)?)$"));
    let mut parts = file.as_os_str().as_encoded_bytes().rsplit(|&byte| byte == b'/').take(2);
    if !parts.any(|part| part.windows(3).any(|three| three.eq_ignore_ascii_case(b"arg"))) {
        return Vec::new();
    }
    let stem = file.with_extension("");
    let Some(found) = stem.to_str().and_then(|stem| WORD.captures(stem)) else { return Vec::new() };
    let (before, after) = (&found[1], &found[2]);
    let words = ["in", "input", "inputs", "stdin", "Input", "Inputs"];
    words.iter().map(|word| format!("{before}{word}{after}").into()).collect()
}

fn read_into(settings: &mut CaseSettings, extra: Extra, path: &Path) -> Result<()> {
    let read = || read_text_within(path, limits::ARGUMENT_BYTES);
    match extra {
        Extra::Arguments => {
            let words = shlex::split(&read()?);
            settings.solver_arguments = words.context("a quote is not closed")?;
        }
        Extra::ExitCode => settings.exit_code = Some(read_exit_code(path)?),
        Extra::DataFiles => settings.attachments = Some(path.into()),
    }
    Ok(())
}

pub fn read_exit_code(path: &Path) -> Result<i32> {
    let code = read_text_within(path, limits::ARGUMENT_BYTES)?.trim().parse::<u8>().ok();
    Ok(code.context("expected an exit code from 0 to 255")?.into())
}
