//! Finds the solvers of a problem that has none in the usual places.
//!
//! `js/src/tree.py` is found for `data/tree/1.in` by its name. `python/x.py` is found for
//! `tests/1.in` because there is no other candidate.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::keys::{case_keys, solver_keys};
use super::parallel::parallel_location;
use super::program_paths::is_shell_script;
use super::programs::{FoundSolver, Programs, program_at};
use super::roles::{Placement, behaviour, why_not_solver};
use super::solvers::{find_programs, solvers_at};
use super::title::{own_name, sources_with_title_of};
use super::title_groups::group_by_title;
use crate::discover::conventions::{
    Helper, HelperName, child_towards, is_build_folder, is_container, is_foreign_source,
    is_generic, is_problem_code, is_source_folder,
};
use crate::discover::pairing::pair;
use crate::discover::scan::{Tree, is_dependency};
use crate::formats::{FileTree, Listing, ProblemDir};
use crate::fs::{extension, file_name};
use crate::language::Action;
use crate::model::{Case, Program};

/// The most folders that are searched for one problem's solvers, the nearest first.
const MOST_FOLDERS: usize = 2000;
/// More sources or subfolders than this in one folder are more likely for as many problems than for one.
const MOST_UNNAMED: usize = 4;

/// The solvers that lie further away, and how they were recognised.
pub enum Distant {
    /// Each is named after some of the cases.
    Named(Vec<FoundSolver>),
    /// They are for all the cases.
    ForAll(Vec<FoundSolver>),
}

/// Looks for solvers further away, unless one of the `near` ones looks like a real solver.
pub fn distant_solvers(
    tree: &Tree,
    dir: &ProblemDir,
    cases: &[Case],
    near: &Programs,
) -> Result<Option<Distant>> {
    let top = search_folder(dir);
    // A script at the top of a library is no reason to miss `verify/a.cpp` for `tests/a/1.in`.
    let may_be_named =
        cases.iter().all(|case| case.name.contains('/')) && dir.named_cases.is_none();
    let has_solver = if may_be_named {
        near.solvers.iter().any(|solver| runs_and_does(tree, &solver.program, Action::ReadsStdin))
    } else {
        !near.solvers.is_empty()
    };
    if has_solver || cases.is_empty() || tree.projects.root(top)?.is_none() {
        return Ok(None);
    }
    let mut sources = Vec::clone(&spare_sources(tree, top));
    sources.retain(|path| near.solvers.iter().all(|solver| solver.program.path() != Some(path)));

    let own_id = dir.named_cases.as_deref().map(|folder| file_name(folder).to_lowercase());
    let keys: HashSet<String> = match own_id {
        Some(id) => HashSet::from([id]),
        None => cases.iter().flat_map(|case| case_keys(&case.name)).collect(),
    };
    let named = namesakes(tree, top, &sources, &keys);
    if !named.is_empty() {
        let solvers = solvers_at(tree, top, &named)?;
        let is_one_problem = dir.named_cases.is_some();
        return Ok(Some(if is_one_problem {
            Distant::ForAll(solvers)
        } else {
            Distant::Named(solvers)
        }));
    }
    if !near.solvers.is_empty() || dir.named_cases.is_some() {
        return Ok(None);
    }
    let mut solvers = only_candidates(tree, top, &sources)?;
    if solvers.is_empty() {
        solvers = solvers_at(tree, top, &with_titles_of(tree, top, &sources, cases))?;
    }
    // Students may write their solver into the skeleton that a course hands out.
    if solvers.is_empty()
        && let Some(skeleton) = tree.child(top, "skeleton")?
    {
        solvers = only_candidates(tree, top, &tree.list(&skeleton)?.sources)?;
    }
    if solvers.is_empty()
        && sources.is_empty()
        && let Some(root) = tree.projects.root(top)?
    {
        solvers = in_parallel_folders(tree, &root, top)?;
        if solvers.is_empty() {
            solvers = solvers_at(tree, top, &solving_scripts(tree, top)?)?;
        }
    }
    Ok((!solvers.is_empty()).then_some(Distant::ForAll(solvers)))
}

/// The sources that may be a problem's solver although they were not taken, the nearest first.
pub fn possible_solvers(tree: &Tree, dir: &ProblemDir) -> Option<Vec<PathBuf>> {
    let top = search_folder(dir);
    let root = tree.projects.root(top).ok()??;
    let mut sources = tree.list(&dir.folder).ok()?.sources.clone();
    let id = dir.named_cases.as_deref().map(|folder| file_name(folder).to_lowercase());
    for path in spare_sources(tree, top).iter() {
        if id.as_ref().is_none_or(|id| keys_of(top, path).contains(id)) {
            sources.push(path.clone());
        }
    }
    // `hw1/main.py` may be for `hw1_tests`, and `solutions/sum.py` for `problems/01-sum`.
    if sources.is_empty() {
        sources = sources_with_title_of(&dir.folder, &spare_sources(tree, &root));
    }
    // `fence/sol.py` may be for `fence/paint_bronze_dec15`, unless `fence` has many more folders.
    let parent = dir.folder.parent().filter(|parent| parent.starts_with(&root) && *parent != root);
    if sources.is_empty()
        && let Some(parent) = parent
    {
        let listing = tree.list(parent).ok()?;
        if listing.folders.len() <= MOST_UNNAMED {
            sources = listing.sources.clone();
        }
    }
    Some(sources)
}

/// The folder under which a problem's solvers may be: its own, or the one above `tests/<id>`.
fn search_folder(dir: &ProblemDir) -> &Path {
    let Some(named_cases) = &dir.named_cases else { return &dir.folder };
    named_cases.ancestors().skip(1).find(|above| !is_container(above)).unwrap_or(named_cases)
}

/// The sources in the subfolders of `top`, the nearest first, except in those with their own cases.
fn spare_sources(tree: &Tree, top: &Path) -> Rc<Vec<PathBuf>> {
    let search = || {
        let mut sources = Vec::new();
        let mut pending = VecDeque::from(tree.list(top)?.folders.clone());
        for _ in 0..MOST_FOLDERS {
            let Some(folder) = pending.pop_front() else { break };
            let Ok(listing) = tree.list(&folder) else { continue };
            let is_for_helpers = !is_container(&folder)
                && HelperName::of(&folder)
                    .is_some_and(|name| !matches!(name.helper, Helper::Test | Helper::Scratch));
            let is_problem = !is_generic(&folder) && has_cases(tree, &listing);
            if !is_for_helpers
                && !is_problem
                && !is_build_folder(&folder)
                && !is_dependency(&folder)
            {
                sources.extend_from_slice(&listing.sources);
                pending.extend(listing.folders.iter().cloned());
            }
        }
        Ok(Rc::new(sources))
    };
    tree.spare_sources.get_or_compute(top, search).unwrap_or_default()
}

/// Whether there are cases in a folder, or in a subfolder such as `tests` or `data/sample`.
fn has_cases(tree: &Tree, listing: &Listing) -> bool {
    let data = Vec::from_iter(listing.data.iter().map(PathBuf::as_path));
    let mut children = listing.folders.iter().filter(|child| is_generic(child));
    !pair(&data, |_| false).cases.is_empty()
        || children.any(|child| tree.list(child).is_ok_and(|inner| has_cases(tree, &inner)))
}

/// The sources that are named after cases.
fn namesakes(
    tree: &Tree,
    top: &Path,
    sources: &[PathBuf],
    case_keys: &HashSet<String>,
) -> Vec<PathBuf> {
    let mut by_key: BTreeMap<String, Vec<&PathBuf>> = BTreeMap::new();
    for path in sources {
        if let Some(key) = keys_of(top, path).into_iter().find(|key| case_keys.contains(key)) {
            by_key.entry(key).or_default().push(path);
        }
    }
    by_key.into_values().flat_map(|paths| solvers_among_namesakes(tree, paths)).collect()
}

/// The sources that have the titles of cases, if they are for several problems.
fn with_titles_of(tree: &Tree, top: &Path, sources: &[PathBuf], cases: &[Case]) -> Vec<PathBuf> {
    let names = Vec::from_iter(sources.iter().map(|path| path.strip_prefix(top).unwrap_or(path)));
    let groups = group_by_title(top, cases, &names).unwrap_or_default();
    // An only solver would get the other cases too.
    if groups.by_name.len() < 2 && !groups.others.is_empty() {
        return Vec::new();
    }
    let mut found = BTreeSet::new();
    for group in groups.by_name.into_values() {
        let paths = group.solvers.iter().map(|&index| &sources[index]);
        let solvers = solvers_among_namesakes(tree, paths.collect());
        // The other solvers would get these cases.
        if solvers.is_empty() {
            return Vec::new();
        }
        found.extend(solvers);
    }
    found.into_iter().collect()
}

/// The solvers among sources with one name. Two in one language and in different folders may solve
/// different problems, as `round1/a.c` and `round2/a.c` do, so neither is taken.
fn solvers_among_namesakes(tree: &Tree, mut paths: Vec<&PathBuf>) -> Vec<PathBuf> {
    // A library may have the name too. It is told apart by reading nothing.
    let action = if paths.len() == 1 { Action::Writes } else { Action::Reads };
    paths.retain(|path| is_solver_that(tree, path, action));
    let clash = |a: &Path, b: &Path| extension(a) == extension(b) && a.parent() != b.parent();
    if paths.iter().any(|a| paths.iter().any(|b| clash(a, b))) {
        return Vec::new();
    }
    paths.into_iter().cloned().collect()
}

/// The solvers under `top`, if they are few, and in one subfolder or in one for each language.
fn only_candidates(tree: &Tree, top: &Path, sources: &[PathBuf]) -> Result<Vec<FoundSolver>> {
    let project = tree.projects.with_settings_for(top)?;
    let mut by_folder: BTreeMap<&Path, Vec<PathBuf>> = BTreeMap::new();
    let is_module = |path: &Path| {
        let language = project.languages.by_extension(path);
        language.is_some_and(|language| {
            language.main.is_none() && tree.scanner.only_defines(path, language)
        })
    };
    for path in sources {
        if let Some(child) = child_towards(top, path).filter(|child| !is_generic(child)) {
            by_folder.entry(child).or_default().push(path.clone());
        }
    }
    let mut in_source_folders = Vec::new();
    let mut in_others = Vec::new();
    for (folder, paths) in by_folder {
        let mut solvers = paths
            .iter()
            .filter(|path| is_solver_that(tree, path, Action::Reads) && !is_module(path));
        let Some(first) = solvers.next() else { continue };
        let others = Vec::from_iter(solvers.take(MOST_UNNAMED));
        if others.len() == MOST_UNNAMED || others.iter().any(|path| path.parent() != first.parent())
        {
            return Ok(Vec::new());
        }
        let paths = Vec::from_iter(others.into_iter().chain([first]).cloned());
        if is_source_folder(folder, &project.languages) {
            in_source_folders.extend(paths);
        } else if is_problem_code(&file_name(folder).to_lowercase()) {
            // It is a contest, in which even `c` is a problem.
            return Ok(Vec::new());
        } else {
            in_others.push(paths);
        }
    }
    if in_source_folders.is_empty()
        && let [only] = &in_others[..]
        && only.len() == 1
    {
        return solvers_at(tree, top, only);
    }
    solvers_at(tree, top, &in_source_folders)
}

/// The solvers whose paths are parallel to that of a problem's folder.
fn in_parallel_folders(tree: &Tree, root: &Path, folder: &Path) -> Result<Vec<FoundSolver>> {
    let languages = &tree.projects.with_settings_for(root)?.languages;
    let mut locations = Vec::new();
    for source in spare_sources(tree, root).iter() {
        locations.extend(parallel_location(folder, source, languages));
    }
    locations.sort();
    locations.dedup();
    Ok(find_programs(tree, folder, &locations)?.solvers)
}

/// The shell scripts that are named after their folder or like `solution.sh`, if there is no other kind
/// of source that they could build or test.
fn solving_scripts(tree: &Tree, folder: &Path) -> Result<Vec<PathBuf>> {
    let languages = &tree.projects.with_settings_for(folder)?.languages;
    let listing = tree.list(folder)?;
    let mut scripts = listing.sources.clone();
    if scripts.iter().any(|path| !is_shell_script(path, languages))
        || listing.data.iter().any(|path| is_foreign_source(path))
    {
        return Ok(Vec::new());
    }
    scripts.retain(|path| own_name(path).eq_ignore_ascii_case(&file_name(folder)));
    Ok(scripts)
}

fn keys_of(top: &Path, path: &Path) -> Vec<String> {
    solver_keys(path.strip_prefix(top).unwrap_or(path))
}

/// Whether a source has an entry point, does `action`, and is no helper or shell script.
pub fn is_solver_that(tree: &Tree, path: &Path, action: Action) -> bool {
    let Ok(project) = tree.projects.with_settings_for(path.parent().unwrap_or(path)) else {
        return false;
    };
    let Ok(program) = program_at(tree, path, &project.languages) else { return false };
    runs_and_does(tree, &program, action)
        && why_not_solver(tree, path, &program, Placement::Alone).is_none()
}

/// Whether a program has an entry point, and does `action`.
fn runs_and_does(tree: &Tree, program: &Program, action: Action) -> bool {
    let Program::Source(source) = program else { return true };
    source.language.id != "shell"
        && source.files().any(|file| tree.scanner.has_main(file, &source.language))
        && behaviour(tree, program).does(action)
}
