//! Finds the solvers of a problem, of a folder that the user has named, or of a submission.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::classify::classify;
use super::linking::{into_solvers, link_implementation};
use super::program_paths::{ProgramPath, is_shell_script, program_paths_at, program_paths_under};
use super::programs::{FoundSolver, ProgramFile, Programs, program_and_parts, program_at};
use super::roles::{Placement, behaviour, why_not_solver};
use crate::config::PROBLEM_FILE;
use crate::discover::conventions::{HelperName, is_container, is_source_folder};
use crate::discover::pairing::is_role_folder;
use crate::discover::scan::Tree;
use crate::formats::{FileTree, ShortName, SolverLocation};
use crate::fs::{file_name, file_stem, shown};
use crate::language::{Action, Languages};
use crate::model::Program;

/// The programs at these locations, for the problem in `folder`.
pub fn find_programs(tree: &Tree, folder: &Path, locations: &[SolverLocation]) -> Result<Programs> {
    let project = tree.projects.with_settings_for(folder)?;
    let mut paths = Vec::new();
    for location in locations {
        paths.extend(program_paths_at(tree, location)?);
    }
    classify(tree, paths, &project.languages, None)
}

/// The folders such as `cpp` and `java`, if one has a grader's `main` and more, as in the IOI's downloads.
pub fn folders_with_graders(tree: &Tree, top: &Path) -> Result<Vec<SolverLocation>> {
    let languages = &tree.projects.with_settings_for(top)?.languages;
    let is_grader = |path: &PathBuf| {
        file_stem(path) == "grader"
            && languages.by_extension(path).is_some_and(|language| language.main.is_some())
    };
    let mut locations = Vec::new();
    let mut has_grader = false;
    for folder in tree.list(top)?.folders.iter().filter(|one| is_source_folder(one, languages)) {
        let sources = &tree.list(folder)?.sources;
        has_grader |= sources.len() > 1 && sources.iter().any(is_grader);
        locations.push(SolverLocation::Folder(folder.clone()));
    }
    Ok(if has_grader { locations } else { Vec::new() })
}

/// A solver for each of these sources, named by its path under `folder`.
pub fn solvers_at(tree: &Tree, folder: &Path, sources: &[PathBuf]) -> Result<Vec<FoundSolver>> {
    let project = tree.projects.with_settings_for(folder)?;
    let mut solvers = Vec::new();
    for path in sources {
        let mut program = program_at(tree, path, &project.languages)?;
        if sources.len() == 1 {
            for other in &tree.list(path.parent().unwrap_or(folder))?.sources {
                link_implementation(tree, &mut program, other);
            }
        }
        solvers.push(FoundSolver { name: ShortName::under(folder, path), program });
    }
    Ok(solvers)
}

pub fn looks_like_problem(tree: &Tree, folder: &Path) -> Result<bool> {
    Ok(has_problem_file(tree, folder) || has_solvers(tree, folder)?)
}

pub fn has_problem_file(tree: &Tree, folder: &Path) -> bool {
    tree.may_contain(folder, PROBLEM_FILE) && tree.projects.has_settings(&folder.join(PROBLEM_FILE))
}

/// Whether a folder probably contains a solver. Few sources are read for that.
pub fn has_solvers(tree: &Tree, folder: &Path) -> Result<bool> {
    tree.has_solvers.get_or_compute(folder, || {
        let project = tree.projects.with_settings_for(folder)?;
        let mut files = program_paths_at(tree, &SolverLocation::Folder(folder.into()))?;
        files.retain(|file| !file.is_loose_script(&project.languages));
        if is_container(folder) || is_role_folder(&file_name(folder)) {
            files.retain(|file| !may_be_misnamed_case(tree, &file.path, &project.languages));
        }
        if files.iter().any(|file| HelperName::of(&file.path).is_none()) {
            return Ok(true);
        }
        for ProgramPath { base, path } in files {
            let program = program_at(tree, &path, &project.languages)?;
            let placement = if base.ends_with("solvers") {
                Placement::InSolversFolder
            } else {
                Placement::Alone
            };
            if why_not_solver(tree, &path, &program, placement).is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    })
}

/// Whether a file in a folder of cases has a source's extension, but calls, reads and writes nothing.
fn may_be_misnamed_case(tree: &Tree, path: &Path, languages: &Languages) -> bool {
    if is_shell_script(path, languages) || tree.scanner.mentions(path, "(") {
        return false;
    }
    let Ok(program @ Program::Source(_)) = program_at(tree, path, languages) else { return false };
    let behaviour = behaviour(tree, &program);
    !behaviour.does(Action::Reads) && !behaviour.does(Action::Writes)
}

/// The solvers in a folder that the user named as a folder of solvers. They may share files.
pub fn solvers_of_named_folder(tree: &Tree, folder: &Path) -> Result<Vec<FoundSolver>> {
    let project = tree.projects.with_settings_for(folder)?;
    let programs =
        classify(tree, program_paths_under(tree, folder)?, &project.languages, Some(folder))?;
    ensure!(!programs.solvers.is_empty(), "there is no solver in {}", shown(folder));
    Ok(programs.solvers)
}

/// The solvers among one submission's sources, in the `folder` of submissions. There is at least one
/// if there is a source, even if it is named like a helper program.
pub fn solvers_among(
    tree: &Tree,
    folder: &Path,
    sources: &[PathBuf],
    languages: &Languages,
) -> Result<Vec<FoundSolver>> {
    let paths = sources.iter().map(|path| ProgramPath::new(folder, path));
    let mut solvers = classify(tree, paths.collect(), languages, Some(folder))?.solvers;
    if solvers.is_empty() {
        let mut files = Vec::new();
        let mut parts = HashSet::new();
        for path in sources {
            let (program, own_parts) = program_and_parts(tree, path, languages)?;
            files.push(ProgramFile { file: ProgramPath::new(folder, path), program });
            parts.extend(own_parts);
        }
        if !sources.iter().all(|path| parts.contains(path)) {
            files.retain(|found| !parts.contains(&found.file.path));
        }
        solvers = into_solvers(tree, files);
    }
    Ok(solvers)
}
