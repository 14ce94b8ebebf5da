//! Matches folders of cases such as `testdata/<id>` with the solvers that have the same id.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;

use super::keys::short_name;
use super::program_paths::program_paths_under;
use super::solvers::looks_like_problem;
use crate::discover::build_files::add_named_targets;
use crate::discover::conventions::{SOLVER_FOLDERS, is_generic, is_test_tree, prefixes};
use crate::discover::scan::Tree;
use crate::formats::{FileTree, SolverLocation, cargo};
use crate::fs::{file_name, file_stem};

/// For each problem's id, in lower case, the solvers with that name.
pub type SolversById = HashMap<String, Vec<SolverLocation>>;

/// Matches the subfolders of `parent` with the solvers in and under `bases`.
pub fn solvers_by_id(tree: &Tree, parent: &Path, bases: &[&Path]) -> Result<SolversById> {
    let listing = tree.list(parent)?;
    let folders = listing.folders.iter().filter(|folder| may_be_id(folder));
    let ids: HashSet<String> = folders.map(|folder| id_of(folder)).collect();
    let mut solvers = Vec::new();
    for base in bases {
        solvers.extend(solvers_with_names(tree, base, parent, &ids)?);
    }
    // `a_slow.cpp` is a solver for `a` only where something is called just `a`.
    let exact_names: HashSet<String> = solvers.iter().map(|(name, _)| name.clone()).collect();
    let mut by_id = SolversById::new();
    for (name, location) in solvers {
        if let Some(id) = prefixes(&name).find(|prefix| ids.contains(*prefix))
            && exact_names.contains(id)
        {
            by_id.entry(id.into()).or_default().push(location);
        }
    }
    Ok(by_id)
}

/// The sources, folders and Cargo binaries of `base` that may be named after a problem, each
/// with its name in lower case. The subfolders of `case_parent` contain cases, and are left out.
fn solvers_with_names(
    tree: &Tree,
    base: &Path,
    case_parent: &Path,
    ids: &HashSet<String>,
) -> Result<Vec<(String, SolverLocation)>> {
    if has_test_tree(base) {
        return programs_with_names(tree, &base.join("main"), ids);
    }
    let binaries = cargo::binaries(tree, base)?;
    let mut folders = Vec::new();
    for name in ["problems"].into_iter().chain(SOLVER_FOLDERS) {
        if (name != "src" || binaries.is_none())
            && let Some(child) = tree.child(base, name)?
        {
            folders.push(child);
        }
    }
    folders.push(base.into());
    let mut solvers = Vec::new();
    for folder in folders {
        let listing = tree.list(&folder)?;
        for file in &listing.sources {
            solvers.push((file_stem(file).to_lowercase(), SolverLocation::File(file.clone())));
        }
        if folder == case_parent {
            continue;
        }
        for child in &listing.folders {
            let name = id_of(child);
            if ids.contains(&name) && looks_like_problem(tree, child)? {
                solvers.push((name, SolverLocation::Folder(child.clone())));
            }
        }
    }
    for binary in binaries.into_iter().flatten() {
        let names = [binary.name.to_lowercase(), file_stem(&binary.entry).to_lowercase()];
        let name = names.iter().find(|name| ids.contains(*name)).unwrap_or(&names[0]);
        solvers.push((name.clone(), SolverLocation::File(binary.entry)));
    }
    add_named_targets(tree, base, ids, &mut solvers)?;
    Ok(solvers)
}

/// The programs at any depth under a folder whose names start with one of the `ids`.
fn programs_with_names(
    tree: &Tree,
    folder: &Path,
    ids: &HashSet<String>,
) -> Result<Vec<(String, SolverLocation)>> {
    let project = tree.projects.with_settings_for(folder)?;
    let mut programs = Vec::new();
    for file in program_paths_under(tree, folder)? {
        let name = short_name(&file.path);
        if prefixes(&name).any(|prefix| ids.contains(prefix))
            && let Some(language) = project.languages.by_extension(&file.path)
            && tree.scanner.runs_by_itself(&file.path, language)
        {
            programs.push((name, SolverLocation::File(file.path)));
        }
    }
    Ok(programs)
}

/// Whether a folder is the `src` of Maven or Gradle, with the solvers in `main`.
pub fn has_test_tree(folder: &Path) -> bool {
    is_test_tree(&folder.join("test"))
}

pub fn id_of(folder: &Path) -> String {
    file_name(folder).to_lowercase()
}

/// Whether a folder of cases may be named after its problem.
pub fn may_be_id(cases: &Path) -> bool {
    !is_generic(cases) || has_native_solvers(cases)
}

/// Whether the folder is `testdata/<id>`, and `problems/<id>` is there too.
pub fn has_native_solvers(cases: &Path) -> bool {
    let (Some(testdata), Some(id)) = (cases.parent(), cases.file_name()) else { return false };
    testdata.ends_with("testdata") && testdata.with_file_name("problems").join(id).is_dir()
}
