//! Lists the files that may be programs, going by their names and folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::discover::build_files::has_project_programs;
use crate::discover::conventions::{
    HelperName, is_foreign_source, is_generic, is_solver_folder, is_test_tree,
};
use crate::discover::scan::Tree;
use crate::formats::{FileTree, Listing, SolverLocation, cargo, is_executable};
use crate::fs::{extension, shown, split_path};
use crate::language::Languages;
use crate::model::Language;

/// The path of a file that may be a program.
pub struct ProgramPath {
    /// The folder that its name starts from.
    pub base: PathBuf,
    pub path: PathBuf,
}

/// The possible programs at one of a problem's solver locations.
pub fn program_paths_at(tree: &Tree, location: &SolverLocation) -> Result<Vec<ProgramPath>> {
    let folder = match location {
        SolverLocation::File(path) => {
            return Ok(vec![ProgramPath::new(&path.with_file_name(""), path)]);
        }
        SolverLocation::Folder(folder) => folder,
    };
    let mut found = Vec::new();
    let is_cargo_package = add_folder(tree, folder, folder, &mut found)?;
    // In `solutions/<id>`, the subfolders contain solvers too.
    let is_all_solvers =
        folder.parent().is_some_and(is_solver_folder) && !is_cargo_package && !is_test_tree(folder);
    for child in &tree.list(folder)?.folders {
        let has_programs = is_solver_folder(child) || has_project_programs(tree, child);
        if has_programs && !(is_cargo_package && child.ends_with("src")) {
            add_tree(tree, child, child, &mut found)?;
        } else if is_all_solvers && !is_generic(child) {
            add_tree(tree, folder, child, &mut found)?;
        }
    }
    Ok(found)
}

/// The possible programs at any depth under a folder.
pub fn program_paths_under(tree: &Tree, folder: &Path) -> Result<Vec<ProgramPath>> {
    let mut found = Vec::new();
    add_tree(tree, folder, folder, &mut found)?;
    Ok(found)
}

impl ProgramPath {
    pub(super) fn new(base: &Path, path: &Path) -> Self {
        Self { base: base.into(), path: path.into() }
    }

    /// Whether it is a shell script outside `solvers`, which more likely builds or runs the solvers.
    pub fn is_loose_script(&self, languages: &Languages) -> bool {
        is_shell_script(&self.path, languages) && !self.base.ends_with("solvers")
    }
}

pub fn is_shell_script(path: &Path, languages: &Languages) -> bool {
    languages.by_extension(path).is_some_and(|language| language.id == "shell")
}

/// Adds the possible programs in and under a folder, without entering the subfolders of Cargo packages.
fn add_tree(tree: &Tree, base: &Path, folder: &Path, found: &mut Vec<ProgramPath>) -> Result<()> {
    if !add_folder(tree, base, folder, found)? {
        for child in tree.list(folder)?.folders.iter().filter(|child| !is_test_tree(child)) {
            add_tree(tree, base, child, found)?;
        }
    }
    Ok(())
}

/// Adds the possible programs directly in a folder, and returns whether it is a Cargo package.
fn add_folder(
    tree: &Tree,
    base: &Path,
    folder: &Path,
    found: &mut Vec<ProgramPath>,
) -> Result<bool> {
    let listing = tree.list(folder)?;
    found.extend(listing.sources.iter().map(|path| ProgramPath::new(base, path)));
    let binaries = cargo::binaries(tree, folder)?;
    for binary in
        binaries.iter().flatten().filter(|binary| !listing.sources.contains(&binary.entry))
    {
        let own_bases = [base.join("src/bin"), base.join("src")];
        let own_base = own_bases.iter().find(|src| binary.entry.starts_with(src));
        found.push(ProgramPath::new(own_base.map_or(base, PathBuf::as_path), &binary.entry));
    }
    let project = tree.projects.with_settings_for(folder)?;
    let takes_executables = base.ends_with("solvers");
    let may_be_solver = |source: &PathBuf| {
        !is_shell_script(source, &project.languages) && HelperName::of(source).is_none()
    };
    for path in listing.data_to_search() {
        if takes_executables && is_executable(path) && !was_built_here(path, &listing) {
            found.push(ProgramPath::new(base, path));
        } else if let Some(stem) = split_path(path).1.strip_suffix(b".txt") {
            // Most such files are cases, so the test that is cheap comes first.
            let is_source = || project.languages.by_extension(&path.with_extension("")).is_some();
            if stem.contains(&b'.') && is_source() {
                let text = format!("{} is not judged, because its name ends in .txt", shown(path));
                tree.log.warn(path, text);
            }
        } else if is_foreign_source(path) {
            match project.languages.of_program(path) {
                // Beside other solvers, a Perl script is mostly a tool.
                Some(language)
                    if language.id == "perl"
                        && !takes_executables
                        && listing.sources.iter().any(may_be_solver) =>
                {
                    leave_out(
                        tree,
                        path,
                        "Perl beside other sources may be a tool; if not, give `-l perl`".into(),
                    );
                }
                Some(language) if is_evidently_solver(tree, path, language) => {
                    found.push(ProgramPath::new(base, path));
                }
                language => report_foreign_source(tree, path, language),
            }
        }
    }
    Ok(binaries.is_some())
}

/// Whether a file with an ambiguous extension has this language's entry point.
fn is_evidently_solver(tree: &Tree, path: &Path, language: &Language) -> bool {
    // `Languages::of_program` has recognised it.
    if language.id == "perl" {
        return true;
    }
    // Perl's `main();` looks like Prolog's.
    language.main.is_some()
        && tree.scanner.runs_by_itself(path, language)
        && (language.id != "prolog" || tree.scanner.mentions(path, ":-"))
}

/// Reports a source that is not judged. `language` is the one that may have its extension.
fn report_foreign_source(tree: &Tree, path: &Path, language: Option<&Arc<Language>>) {
    let extension = extension(path);
    let reason = match language {
        Some(language) => {
            format!("not every .{extension} file is in {0}; if it is, give `-l {0}`", language.id)
        }
        None => format!("no language has the extension .{extension}; ojrun.toml can add one"),
    };
    // A compiler's list of dependencies ends in `.d` too.
    if extension == "d" {
        tree.log.ignore(path, reason);
    } else {
        leave_out(tree, path, reason);
    }
}

fn leave_out(tree: &Tree, path: &Path, reason: String) {
    tree.log.warn(path, format!("{} is not judged: {reason}", shown(path)));
    tree.log.ignore(path, reason);
}

fn was_built_here(executable: &Path, listing: &Listing) -> bool {
    let is_its_source = |source: &PathBuf| source.file_stem() == executable.file_stem();
    executable.ends_with("a.out") || listing.sources.iter().any(is_its_source)
}
