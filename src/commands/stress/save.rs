//! Saves an input and its answer as a case, without replacing any file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cache::Cache;
use crate::discover::is_role_folder;
use crate::fs::{extension, file_name, is_present, shown, write_new};
use crate::model::{Case, Problem};

/// The folder for a problem's new cases, and the way in which their files are named.
pub struct SaveFolder {
    folder: PathBuf,
    prefix: String,
    answer_extension: &'static str,
}

/// The files of a saved case.
pub struct SavedCase {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Whether they were written now, and not by an earlier search.
    pub is_new: bool,
}

impl SavedCase {
    /// Saves the input that this case was shrunk from, under a name that is not taken for a case.
    pub fn keep_original(&self, original: &[u8]) -> Result<PathBuf> {
        let mut path = self.input.with_added_extension("orig");
        while is_present(&path) && !has_contents(&path, original) {
            path.add_extension("orig");
        }
        if !is_present(&path) {
            write_new(&path, original).with_context(|| format!("cannot write {}", shown(&path)))?;
        }
        Ok(path)
    }
}

impl SaveFolder {
    /// The folder that is asked for, or else that of the problem's own cases.
    pub fn new(problem: &Problem, asked_for: Option<PathBuf>, cache: &Cache) -> Self {
        let has_stored_input =
            |case: &&Case| case.recipe.as_ref().is_none_or(|recipe| recipe.input.is_none());
        let stored = Vec::from_iter(problem.cases.iter().filter(has_stored_input));
        let usual =
            folder_of_cases(&stored).map_or_else(|| problem.folder.join("tests"), Path::to_owned);
        // A folder in the cache, such as an unpacked archive, is not the user's.
        let usual = if cache.contains(&usual) { "stress".into() } else { usual };
        // In a folder that several problems share, a case's name begins with its problem's.
        let id = file_name(problem.name.as_ref());
        let is_named = |folder: &Path| file_name(folder).eq_ignore_ascii_case(&id);
        let is_shared =
            !id.is_empty() && !is_named(&problem.folder) && !usual.ancestors().any(is_named);
        let last_answer = stored.iter().rev().find_map(|case| case.answer.as_deref());
        Self {
            folder: asked_for.unwrap_or(usual),
            prefix: if is_shared { format!("{id}-") } else { String::new() },
            answer_extension: if last_answer.map(extension) == Some("out") { "out" } else { "ans" },
        }
    }

    /// Saves a case under this name, with a number added if another input has the name.
    pub fn save(&self, name: &str, input: &[u8], answer: Option<&[u8]>) -> Result<SavedCase> {
        let mut number = 1;
        loop {
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let path =
                |extension| self.folder.join(format!("{}{name}{suffix}.{extension}", self.prefix));
            let saved = SavedCase {
                input: path("in"),
                answer: answer.is_some().then(|| path(self.answer_extension)),
                is_new: !["in", "ans", "out"]
                    .into_iter()
                    .any(|extension| is_present(&path(extension))),
            };
            // The answer comes first, so that no run ever finds the input without it.
            let mut files = Vec::from_iter(saved.answer.as_ref().zip(answer));
            files.push((&saved.input, input));
            if saved.is_new {
                for (path, contents) in files {
                    write_new(path, contents)
                        .with_context(|| format!("cannot write {}", shown(path)))?;
                }
                return Ok(saved);
            }
            if files.into_iter().all(|(path, contents)| has_contents(path, contents)) {
                return Ok(saved);
            }
            number += 1;
        }
    }
}

/// The nearest folder above the last case that has other cases too and is not only for inputs.
fn folder_of_cases<'a>(cases: &[&'a Case]) -> Option<&'a Path> {
    let has_several = |folder: &&Path| {
        cases.len() == 1 || cases.iter().filter(|case| case.input.starts_with(folder)).count() > 1
    };
    let folders = cases.last()?.input.ancestors().skip(1);
    folders.filter(|folder| !is_role_folder(&file_name(folder))).find(has_several)
}

fn has_contents(path: &Path, contents: &[u8]) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|stored| stored == contents)
}
