//! Chooses the source that a message suggests for cases without a solver.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::clues::{NamedFiles, are_versions, is_named_like, start_alike};
use super::distant::{is_solver_that, possible_solvers};
use super::keys::subject;
use super::program_paths::is_shell_script;
use super::similar_names::similarly_named;
use crate::discover::conventions::{HelperName, above_solver_folder};
use crate::discover::scan::Tree;
use crate::formats::{FileTree, ProblemDir, is_executable, is_machine_code};
use crate::fs::{file_name, file_stem, read_text, split_path};
use crate::language::Action;
use crate::model::Case;

/// A source to try on some cases.
pub struct Suggestion<'a> {
    pub solver: PathBuf,
    /// The input that it is for, if the others seem to be for other problems.
    pub input: Option<&'a Path>,
    /// Whether other sources fit just as well.
    pub is_example: bool,
}

/// The likeliest solver of a problem's cases, among the sources that are not `used`: one that names
/// an input, or else is named like an input, or else like the folder. If none is near, it may
/// have a similar name elsewhere.
pub fn suggest_solver<'a>(
    tree: &Tree,
    dir: &ProblemDir,
    cases: &'a [Case],
    used: &HashSet<&Path>,
) -> Option<Suggestion<'a>> {
    /// The most inputs that are compared with every source.
    const MOST_INPUTS: usize = 50;
    let mut sources = possible_solvers(tree, dir)?;
    if sources.iter().all(|path| used.contains(path.as_path())) {
        // `D.py` may be for `practice.in` as well as for `D-small.in`.
        sources.retain(|path| path.parent() == Some(&dir.folder));
    } else {
        sources.retain(|path| !used.contains(path.as_path()));
    }
    let files = Vec::from_iter(sources.iter().map(|path| NamedFiles::of(tree, path)));
    let inputs = Vec::from_iter(cases.iter().take(MOST_INPUTS).map(|case| case.input.as_path()));
    let choose = |action, fits: &dyn Fn(&Path, &NamedFiles) -> bool| {
        let fitting = sources.iter().zip(&files).filter(|(path, files)| fits(path, files));
        let mut solvers = fitting
            .map(|(path, _)| path.as_path())
            .filter(|path| is_solver_that(tree, path, action));
        let first = solvers.next()?;
        let is_example =
            solvers.any(|other| other.parent() != first.parent() || !are_versions([first, other]));
        Some(Suggestion { solver: first.into(), input: None, is_example })
    };

    let is_mixed = inputs.iter().any(|input| subject(input) != subject(inputs[0]));
    let is_in_folder = |path: &Path| path.parent().map(above_solver_folder) == Some(&dir.folder);
    let mut suggestions = Vec::new();
    for &input in &inputs {
        // A source in another folder means its own `input.txt`.
        let names_it = |path: &Path, files: &NamedFiles| {
            files.has_input(input) && (is_in_folder(path) || subject(input).is_some())
        };
        let found = choose(Action::Reads, &names_it)
            .or_else(|| choose(Action::Reads, &|path, _| is_named_like(path, input)))
            .or_else(|| {
                choose(Action::OpensToRead, &|path, files| {
                    is_in_folder(path) && names_it(path, files)
                })
            });
        suggestions
            .extend(found.map(|found| Suggestion { input: is_mixed.then_some(input), ..found }));
    }
    let folder = file_name(&dir.folder).to_lowercase();
    let case_folder = inputs.first().map(|input| file_name(split_path(input).0).to_lowercase());
    let is_named_like_folder = |path: &Path, _: &NamedFiles| {
        let name = file_stem(path).to_lowercase();
        (is_in_folder(path) && (name == folder || start_alike(&name, &folder)))
            || (case_folder.as_ref() == Some(&name) && HelperName::of(path).is_none())
    };
    suggestions.extend(choose(Action::Reads, &is_named_like_folder));
    if let Some(best) = suggestions.into_iter().min_by_key(|found| found.is_example) {
        return Some(best);
    }
    // A source that opens `ride.in` is not for `milk.in`.
    let is_named = inputs.iter().any(|input| subject(input).is_some());
    let may_fit = |_: &Path, files: &NamedFiles| !(is_named && files.has_named_input());
    let Some(any) = choose(Action::Reads, &may_fit) else {
        let similar = with_similar_names(tree, dir, inputs.first()?, used);
        let Some(solver) = similar.first().cloned() else { return only_script(tree, dir, used) };
        let input = inputs.first().copied().filter(|_| is_mixed);
        return Some(Suggestion { solver, input, is_example: similar.len() > 1 });
    };
    let solver = choose(Action::ReadsStdin, &may_fit).map_or(any.solver, |found| found.solver);
    let input = inputs.first().copied().filter(|_| is_mixed && any.is_example);
    Some(Suggestion { solver, input, is_example: any.is_example })
}

/// The solvers anywhere in the project that are not `used`, and are named somewhat like an input.
fn with_similar_names(
    tree: &Tree,
    dir: &ProblemDir,
    input: &Path,
    used: &HashSet<&Path>,
) -> Vec<PathBuf> {
    let Ok(Some(root)) = tree.projects.root(&dir.folder) else { return Vec::new() };
    let mut sources = similarly_named(tree, &root, input);
    sources
        .retain(|path| !used.contains(path.as_path()) && is_solver_that(tree, path, Action::Reads));
    sources
}

/// The folder's only shell script or executable script, unless it is named like a helper. It is no
/// solver by default, since most such scripts build or test one.
fn only_script<'a>(tree: &Tree, dir: &ProblemDir, used: &HashSet<&Path>) -> Option<Suggestion<'a>> {
    let listing = tree.list(&dir.folder).ok()?;
    let languages = &tree.projects.with_settings_for(&dir.folder).ok()?.languages;
    let shell_scripts = listing.sources.iter().filter(|path| is_shell_script(path, languages));
    let is_script = |path: &&PathBuf| {
        path.extension().is_none() && is_executable(path) && !is_machine_code(path)
    };
    let mut scripts = shell_scripts
        .chain(listing.data_to_search().iter().filter(is_script))
        .filter(|path| HelperName::of(path).is_none() && !used.contains(path.as_path()));
    let only = scripts.next().filter(|_| scripts.next().is_none())?;
    Some(Suggestion { solver: only.clone(), input: None, is_example: false })
}

/// The other sources that may be for the cases. Those with similar names come first, and then
/// those that have no other cases. Of them, it is those that name an input, then those that have the first word of an answer, and then those
/// that were changed last.
pub fn other_candidates(
    tree: &Tree,
    dir: &ProblemDir,
    case: &Case,
    used: &HashSet<&Path>,
) -> Vec<PathBuf> {
    const MOST_SOURCES: usize = 500;
    let mut sources = possible_solvers(tree, dir).unwrap_or_default();
    // A solver in another folder is for that folder's cases.
    sources.retain(|path| !used.contains(path.as_path()) || path.parent() == Some(&dir.folder));
    sources.truncate(MOST_SOURCES);
    sources.retain(|path| is_solver_that(tree, path, Action::Reads));
    let answer = case.answer.iter().flat_map(|answer| read_text(answer)).next().unwrap_or_default();
    let word = answer.split(|letter: char| !letter.is_alphabetic()).find(|word| word.len() > 1);
    sources.sort_by_cached_key(|path| {
        Reverse((
            !used.contains(path.as_path()),
            NamedFiles::of(tree, path).has_input(&case.input),
            word.is_some_and(|word| tree.scanner.mentions(path, word)),
            path.metadata().and_then(|file| file.modified()).ok(),
        ))
    });
    let similar = with_similar_names(tree, dir, &case.input, used);
    sources.retain(|path| !similar.contains(path));
    [similar, sources].concat()
}
