//! Recognises a source that is kept by its language, apart from its problem's cases:
//! `java/b/bela/Main.java` and `python/bela.py` for `problems/b/bela`.

use std::collections::VecDeque;
use std::path::Path;

use crate::discover::conventions::{
    is_problem_code, is_problem_word, is_solver_folder, is_source_folder,
};
use crate::formats::SolverLocation;
use crate::fs::file_name;
use crate::language::Languages;

/// The source or the folder above it whose path is parallel to that of a problem's `folder`.
pub fn parallel_location(
    folder: &Path,
    source: &Path,
    languages: &Languages,
) -> Option<SolverLocation> {
    let id = title(&file_name(folder));
    let is_own =
        |path: &Path| title(&file_name(path)) == id && are_parallel(folder, path, languages);
    if let Some(own) = source.ancestors().skip(1).find(|above| is_own(above)) {
        return Some(SolverLocation::Folder(own.into()));
    }
    is_own(&source.with_extension("")).then(|| SolverLocation::File(source.into()))
}

/// A name in lower case and without separators, unless they may part numbers, as in `1-12`.
fn title(name: &str) -> String {
    let name = name.to_lowercase();
    if name.contains(char::is_numeric) { name } else { name.replace([' ', '_', '-'], "") }
}

/// Whether two paths with the same last name differ only in folders that sort files by their kind.
fn are_parallel(of_cases: &Path, of_source: &Path, languages: &Languages) -> bool {
    let parts = |path: &Path| {
        VecDeque::from_iter(path.iter().map(|part| part.to_string_lossy().to_lowercase()))
    };
    let (mut cases, mut source) = (parts(of_cases), parts(of_source));
    source.pop_back();
    let mut shared_end = Vec::from_iter(cases.pop_back());
    while !cases.is_empty() && cases.back() == source.back() {
        shared_end.extend(cases.pop_back());
        source.pop_back();
    }
    while !cases.is_empty() && cases.front() == source.front() {
        cases.pop_front();
        source.pop_front();
    }
    let is_for_sources = |part: &String| {
        is_source_folder(part.as_ref(), languages) || is_solver_folder(part.as_ref())
    };
    // Other years and rounds have problems with the same names, but hardly with several words.
    let has_number = cases.iter().any(|part| part.contains(char::is_numeric));
    let may_be_other_year = has_number && !has_several_words(&file_name(of_cases).to_lowercase());
    let is_only_code = matches!(&shared_end[..], [only] if is_problem_code(only));
    !source.is_empty() && source.iter().all(is_for_sources) && !may_be_other_year && !is_only_code
}

/// Whether a name has two words that say something about the problem.
fn has_several_words(name: &str) -> bool {
    let is_telling = |word: &&str| {
        word.len() > 2
            && word.chars().all(char::is_alphabetic)
            && *word != "part"
            && !is_problem_word(word)
    };
    name.split([' ', '_', '-']).filter(is_telling).count() > 1
}
