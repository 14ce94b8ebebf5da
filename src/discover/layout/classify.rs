//! Separates a problem's solvers from the libraries and helpers around them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::linking::{into_solvers, subfolder};
use super::program_paths::ProgramPath;
use super::programs::{ProgramFile, Programs, is_called_main, program_and_parts};
use super::roles::{
    NotSolver, Placement, behaviour, has_main, is_library_with_example, why_not_solver,
};
use crate::discover::conventions::{Helper, HelperName, may_name_problem};
use crate::discover::scan::Tree;
use crate::fs::{file_stem, shell_path, shown};
use crate::language::{Action, Languages, define_the_same_in_go, defines_function_for};
use crate::model::{Links, Program};

/// Sorts files into solvers, helpers and parts of other programs. A file directly in
/// `named_folder` is taken for a solver wherever there is doubt.
pub fn classify(
    tree: &Tree,
    paths: Vec<ProgramPath>,
    languages: &Languages,
    named_folder: Option<&Path>,
) -> Result<Programs> {
    let is_named = |path: &Path| path.parent() == named_folder;
    let mut files = Vec::new();
    // For each imported file, a file that imports it. Of several, it is the one called `main`.
    let mut importers: HashMap<PathBuf, PathBuf> = HashMap::new();
    for file in paths {
        if file.is_loose_script(languages) && !is_named(&file.path) {
            tree.log.ignore(
                &file.path,
                "a shell script outside `solvers/`; to judge it, name it on the command line",
            );
            continue;
        }
        let (program, mut parts) = program_and_parts(tree, &file.path, languages)?;
        if !parts.is_empty() && only_tries_its_imports(tree, &file.path, &program) {
            parts.clear();
        }
        // A grader may include the solver, which is then still the solver.
        let is_grader = Helper::of(&file.path) == Some(Helper::Grader)
            && has_main(tree, &program).unwrap_or(Helper::is_plainly_named(&file.path));
        for part in parts.into_iter().filter(|part| !(is_grader && is_included(&program, part))) {
            if !importers.get(&part).is_some_and(|importer| is_called_main(importer)) {
                importers.insert(part, file.path.clone());
            }
        }
        files.push(ProgramFile { file, program });
    }
    // A named folder gives the problem no grader.
    if named_folder.is_none() {
        for solver in solvers_linked_by_graders(tree, &files) {
            importers.remove(solver);
        }
    }
    remove_libraries_with_examples(tree, &mut files, is_named);
    files.retain(|ProgramFile { file, program }| {
        let Some(importer) = importers.get(&file.path) else { return true };
        let is_program = if is_named(&file.path) {
            looks_runnable(tree, &file.path, program) || runs_by_itself(tree, program)
        } else {
            runs_by_itself(tree, program) && !is_module_of(file, importer)
        };
        if !is_program {
            tree.log.ignore(&file.path, format!("part of {}", shown(importer)));
        }
        is_program
    });

    let decide = |ProgramFile { file, program }: &ProgramFile, mut placement| {
        if is_named(&file.path)
            && !Helper::is_plainly_named(&file.path)
            && Helper::of(&file.path).is_some()
        {
            return None;
        }
        if is_named(&file.path) || file.base.ends_with("solvers") {
            placement = Placement::InSolversFolder;
        }
        why_not_solver(tree, &file.path, program, placement)
    };
    let placement = if files.len() > 1 { Placement::BesideSolvers } else { Placement::Alone };
    let mut decisions = Vec::from_iter(files.iter().map(|file| decide(file, placement)));
    if decisions.iter().all(Option::is_some) {
        for (decision, file) in decisions.iter_mut().zip(&files) {
            // Among other helpers, a script that runs them or charts a folder is not the solver either.
            let behaviour = behaviour(tree, &file.program);
            let is_script = behaviour.does(Action::StartsPrograms)
                || (behaviour.does(Action::Plots) && behaviour.does(Action::ListsFolders));
            if !is_script || behaviour.does(Action::ReadsStdin) {
                *decision = decide(file, Placement::Alone);
            }
        }
    }
    let mut helpers = Vec::new();
    let mut solvers = Vec::new();
    for (found, decision) in files.into_iter().zip(decisions) {
        let Some(not_solver) = decision else {
            solvers.push(found);
            continue;
        };
        let path = found.file.path;
        report_helper(tree, &path, &not_solver);
        // A checker such as `spj.py` has no role, but is named in a warning.
        let has_role = Helper::of(&path) == Some(not_solver.helper);
        let is_other_checker = not_solver.helper == Helper::Checker && Helper::of(&path).is_none();
        if (has_role || is_other_checker) && tree.projects.owners.accepts(&path) {
            helpers.push(path);
        }
    }
    Ok(Programs { solvers: into_solvers(tree, solvers), helpers })
}

/// For each grader, the only source that it links and that no other file uses: `split.cpp` for `split.h`.
/// A Go grader links its whole folder, where the solvers are the sources that define the same function.
fn solvers_linked_by_graders<'a>(tree: &Tree, files: &'a [ProgramFile]) -> Vec<&'a PathBuf> {
    let mut solvers = Vec::new();
    for ProgramFile { file, program } in files {
        if Helper::of(&file.path) == Some(Helper::Grader)
            && Helper::is_plainly_named(&file.path)
            && has_main(tree, program) == Some(true)
            && let Program::Source(grader) = program
        {
            let text = |file: &Path| tree.scanner.text(file);
            let is_library = |linked: &Path| {
                let mut others =
                    files.iter().filter(|other| ![linked, &file.path].contains(&&*other.file.path));
                // One that defines nothing for the grader may only have a typo in the function's name.
                others.any(|other| {
                    other.program.files().contains(&linked)
                        && (has_main(tree, &other.program) == Some(true)
                            || defines_function_for(&text(&other.file.path), &text(&file.path)))
                })
            };
            for one in grader.linked.iter().filter(|_| grader.language.id == "go") {
                let mut others = grader.linked.iter().filter(|other| *other != one);
                if others.any(|other| define_the_same_in_go([&text(one), &text(other)])) {
                    solvers.push(one);
                }
            }
            if let [only] =
                Vec::from_iter(grader.linked.iter().filter(|linked| !is_library(linked)))[..]
            {
                solvers.push(only);
            }
        }
    }
    solvers
}

/// Removes the sources that a solver imports, and whose own `main` only shows how to use them.
fn remove_libraries_with_examples(
    tree: &Tree,
    files: &mut Vec<ProgramFile>,
    is_named: impl Fn(&Path) -> bool,
) {
    let mut possible = HashSet::new();
    for ProgramFile { file, .. } in files.iter() {
        // Names such as `main` and `fast` are those of solvers.
        let is_attempt =
            is_called_main(&file.path) || !may_name_problem(&file_stem(&file.path).to_lowercase());
        if !is_named(&file.path) && !file.base.ends_with("solvers") && !is_attempt {
            possible.insert(file.path.clone());
        }
    }
    let mut users = HashMap::new();
    for ProgramFile { file, program } in files.iter() {
        let Program::Source(source) = program else { continue };
        for imported in source.imported.iter().filter(|path| possible.contains(*path)) {
            if HelperName::of(&file.path).is_none()
                && is_library_with_example(tree, source, imported)
            {
                users.entry(imported.clone()).or_insert(file.path.clone());
            }
        }
    }
    files.retain(|found| {
        let Some(user) = users.get(&found.file.path) else { return true };
        let reason = format!("part of {}: its own entry point reads no input", shown(user));
        warn_of_doubt(tree, &found.file.path, &reason);
        tree.log.ignore(&found.file.path, reason);
        false
    });
}

/// Whether a program is a test or a script that calls a function, which is then the solver.
fn only_tries_its_imports(tree: &Tree, path: &Path, program: &Program) -> bool {
    if HelperName::of(path).is_none() || Helper::of(path).is_some() {
        return false;
    }
    // The sources that it links cannot run without it, so reading any file makes it the solver.
    let is_linked = matches!(program, Program::Source(source) if !source.linked.is_empty());
    !behaviour(tree, program).does(if is_linked { Action::Reads } else { Action::ReadsStdin })
}

fn report_helper(tree: &Tree, path: &Path, not_solver: &NotSolver) {
    let reason = not_solver.reason();
    if not_solver.is_doubtful {
        warn_of_doubt(tree, path, &reason);
    }
    tree.log.ignore(path, reason);
}

/// Says that a source is left out, though it could be a solver.
fn warn_of_doubt(tree: &Tree, path: &Path, reason: &str) {
    let text = format!(
        "{} is not judged, because it looks like {reason}; to judge it, run `ojrun {}`",
        shown(path),
        shell_path(path)
    );
    tree.log.warn(path, text);
}

/// Whether a program's text includes this file, which is not just compiled along with it.
fn is_included(program: &Program, part: &Path) -> bool {
    matches!(program, Program::Source(source) if source.imported.iter().any(|file| file == part))
}

/// Whether a source that another one imports has an entry point too.
fn runs_by_itself(tree: &Tree, program: &Program) -> bool {
    let Program::Source(source) = program else { return true };
    let has_entry_point = |file: &Path| tree.scanner.runs_by_itself(file, &source.language);
    if source.language.links == Links::Headers {
        // An included file's `main` is the includer's too.
        source.files().any(has_entry_point)
    } else {
        has_entry_point(&source.entry)
    }
}

/// Whether `importer` is the main file of a solver's own folder, and the file lies in that folder.
fn is_module_of(file: &ProgramPath, importer: &Path) -> bool {
    is_called_main(importer)
        && subfolder(file).is_some_and(|folder| importer.parent() == Some(&folder))
}

/// Whether a source has an entry point or, for a script, reads or prints, as a library seldom does.
fn looks_runnable(tree: &Tree, path: &Path, program: &Program) -> bool {
    let signs = ["__main__", "stdin", "input(", "print(", "console.log(", "puts "];
    has_main(tree, program)
        .unwrap_or_else(|| signs.iter().any(|sign| tree.scanner.mentions(path, sign)))
}
