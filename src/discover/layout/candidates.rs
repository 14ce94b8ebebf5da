//! Where a problem's programs are, and which files there could be one. No source is read.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::discover::conventions::{Helper, is_foreign_source, is_generic, is_solver_folder};
use crate::discover::scan::tree::Tree;
use crate::formats::{FileTree, Listing, SolverLocation, cargo, is_executable};
use crate::fs::{extension, shown, split_path};
use crate::language::Languages;

/// A file that may be a program, and the folder that its name would count from.
pub struct Candidate {
    pub base: PathBuf,
    pub path: PathBuf,
}

pub fn candidates(tree: &Tree, location: &SolverLocation) -> Result<Vec<Candidate>> {
    let folder = match location {
        SolverLocation::File(path) => {
            return Ok(vec![Candidate::new(&path.with_file_name(""), path)]);
        }
        SolverLocation::Folder(folder) => folder,
    };
    let mut found = Vec::new();
    let is_package = add_folder(tree, folder, folder, &mut found)?;
    // In `solutions/<id>`, subfolders sort the solutions further.
    let is_all_solvers = folder.parent().is_some_and(is_solver_folder) && !is_package;
    for child in &tree.list(folder)?.folders {
        if is_solver_folder(child) && !(is_package && child.ends_with("src")) {
            add_tree(tree, child, child, &mut found)?;
        } else if is_all_solvers && !is_generic(child) {
            add_tree(tree, folder, child, &mut found)?;
        }
    }
    Ok(found)
}

/// Every file under a folder that was named as one of solvers.
pub fn all_under(tree: &Tree, folder: &Path) -> Result<Vec<Candidate>> {
    let mut found = Vec::new();
    add_tree(tree, folder, folder, &mut found)?;
    Ok(found)
}

impl Candidate {
    fn new(base: &Path, path: &Path) -> Self {
        Self { base: base.into(), path: path.into() }
    }

    pub fn is_loose_script(&self, languages: &Languages) -> bool {
        is_shell_script(&self.path, languages) && !self.base.ends_with("solvers")
    }
}

pub fn is_shell_script(path: &Path, languages: &Languages) -> bool {
    languages.by_extension(path).is_some_and(|language| language.id == "shell")
}

/// Whether the folder, as a place, would probably yield a solver.
pub fn has_solvers(tree: &Tree, folder: &Path) -> Result<bool> {
    if let Some(&known) = tree.has_solvers.borrow().get(folder) {
        return Ok(known);
    }
    let found = look_for_solvers(tree, folder)?;
    tree.has_solvers.borrow_mut().insert(folder.into(), found);
    Ok(found)
}

fn look_for_solvers(tree: &Tree, folder: &Path) -> Result<bool> {
    let project = tree.projects.governing(folder)?;
    let may_solve =
        |it: &Candidate| Helper::of(&it.path).is_none() && !it.is_loose_script(&project.languages);
    Ok(candidates(tree, &SolverLocation::Folder(folder.into()))?.iter().any(may_solve))
}

fn add_tree(tree: &Tree, base: &Path, folder: &Path, found: &mut Vec<Candidate>) -> Result<()> {
    if !add_folder(tree, base, folder, found)? {
        for child in &tree.list(folder)?.folders {
            add_tree(tree, base, child, found)?;
        }
    }
    Ok(())
}

/// Returns whether the folder is a Cargo package.
fn add_folder(tree: &Tree, base: &Path, folder: &Path, found: &mut Vec<Candidate>) -> Result<bool> {
    let listing = tree.list(folder)?;
    found.extend(listing.sources.iter().map(|path| Candidate::new(base, path)));
    let binaries = cargo::binaries(tree, folder)?;
    for binary in binaries.iter().flatten().filter(|it| !listing.sources.contains(&it.entry)) {
        let own_bases = [base.join("src/bin"), base.join("src")];
        let own_base = own_bases.iter().find(|it| binary.entry.starts_with(it));
        found.push(Candidate::new(own_base.map_or(base, PathBuf::as_path), &binary.entry));
    }
    let project = tree.projects.governing(folder)?;
    let takes_executables = base.ends_with("solvers");
    for path in &listing.data {
        if takes_executables && is_executable(path) && !was_built_here(path, &listing) {
            found.push(Candidate::new(base, path));
        } else if let Some(stem) = split_path(path).1.strip_suffix(b".txt") {
            // Most such files are cases, so the test that is cheap comes first.
            let is_source = || project.languages.by_extension(&path.with_extension("")).is_some();
            if stem.contains(&b'.') && is_source() {
                let text = format!("{} is not judged, as it ends in .txt", shown(path));
                tree.log.warn(path, text);
            }
        } else if is_foreign_source(path) {
            let ending = extension(path);
            let reason = format!("no language has the ending .{ending}; ojrun.toml can add one");
            tree.log.warn(path, format!("{} is not judged: {reason}", shown(path)));
            tree.log.ignore(path, reason);
        }
    }
    Ok(binaries.is_some())
}

fn was_built_here(executable: &Path, listing: &Listing) -> bool {
    let is_its_source = |source: &PathBuf| source.file_stem() == executable.file_stem();
    executable.ends_with("a.out") || listing.sources.iter().any(is_its_source)
}
