//! Tells a problem's solvers from the libraries and helpers around them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::candidates::{Candidate, all_under, candidates};
use crate::discover::conventions::Helper;
use crate::discover::scan::tree::Tree;
use crate::formats::{ProblemSpec, ShortName, SolverLocation, cargo, is_executable, unique_names};
use crate::fs::{extension, file_stem, shown};
use crate::language::Languages;
use crate::model::{Links, Program, Solver, Source};

#[derive(Clone, Debug)]
pub struct FoundSolver {
    pub name: ShortName,
    pub program: Program,
}

#[derive(Clone, Default)]
pub struct Programs {
    pub solvers: Vec<FoundSolver>,
    pub helpers: Vec<PathBuf>,
}

impl Programs {
    /// Makes them the programs of a problem, with names that are unique in it.
    pub fn add_to(self, spec: &mut ProblemSpec) {
        let names = unique_names(self.solvers.iter().map(|solver| solver.name.clone()).collect());
        for (name, solver) in names.into_iter().zip(self.solvers) {
            spec.solvers.push(Solver::new(name, solver.program));
        }
        spec.helper_sources = self.helpers;
    }
}

pub fn collect(
    tree: &Tree,
    solver_locations: &[SolverLocation],
    languages: &Languages,
) -> Result<Programs> {
    let candidates =
        solver_locations.iter().map(|place| candidates(tree, place)).collect::<Result<Vec<_>>>()?;
    sift(tree, candidates.into_iter().flatten(), languages, None)
}

/// The solvers of a folder that the user named as one of solvers, such as a class's.
pub fn named_in(tree: &Tree, folder: &Path) -> Result<Vec<FoundSolver>> {
    let project = tree.projects.governing(folder)?;
    let solvers = sift(tree, all_under(tree, folder)?, &project.languages, Some(folder))?.solvers;
    ensure!(!solvers.is_empty(), "there is no solver in {}", shown(folder));
    Ok(solvers)
}

/// What is directly in `named_folder` is a solver, whatever it is called and whoever imports it.
fn sift(
    tree: &Tree,
    candidates: impl IntoIterator<Item = Candidate>,
    languages: &Languages,
    named_folder: Option<&Path>,
) -> Result<Programs> {
    let is_named = |path: &Path| path.parent() == named_folder;
    let mut files = Vec::new();
    // For each file that is a part of another, that other. Of several, it is the one called `main`.
    let mut wholes: HashMap<PathBuf, PathBuf> = HashMap::new();
    for candidate in candidates {
        if candidate.is_loose_script(languages) && !is_named(&candidate.path) {
            let reason = "a shell script outside `solvers/`; name it to judge it";
            tree.log.ignore(&candidate.path, reason);
            continue;
        }
        let (program, parts) = program_and_parts(tree, &candidate.path, languages)?;
        for part in parts {
            if !wholes.get(&part).is_some_and(|whole| is_called_main(whole)) {
                wholes.insert(part, candidate.path.clone());
            }
        }
        files.push((candidate, program));
    }
    let mut helpers = Vec::new();
    let mut solvers = Vec::new();
    for (candidate, program) in files {
        let Candidate { base, path } = &candidate;
        let whole = wholes.get(path);
        if let Some(whole) = whole {
            let is_program = if is_named(path) {
                looks_runnable(tree, path, &program) || runs_by_itself(tree, &program)
            } else {
                runs_by_itself(tree, &program) && !is_module_of(&candidate, whole)
            };
            if !is_program {
                tree.log.ignore(path, format!("part of {}", shown(whole)));
                continue;
            }
        }
        if let Some(helper) = Helper::of(path) {
            if tree.projects.owners.accepts(path) {
                helpers.push(path.clone());
            }
            let is_among_solvers = base.ends_with("solvers") || named_folder.is_some();
            let may_be_a_solver = is_among_solvers && !Helper::is_plainly_named(path);
            if !(may_be_a_solver && is_named(path)) {
                let reason = helper.description();
                if may_be_a_solver {
                    let text = format!(
                        "{} is not judged, being {reason}; name it to judge it",
                        shown(path)
                    );
                    tree.log.warn(path, text);
                }
                tree.log.ignore(path, reason);
                continue;
            }
        }
        solvers.push((candidate, program));
    }
    Ok(Programs { solvers: into_variants(tree, solvers), helpers })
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

/// Whether `importer` is the main file of a variant's own folder, and the file lies in that folder.
fn is_module_of(file: &Candidate, importer: &Path) -> bool {
    is_called_main(importer)
        && subfolder(file).is_some_and(|folder| importer.parent() == Some(&folder))
}

fn is_called_main(file: &Path) -> bool {
    ["main", "__main__", "index"].contains(&&*file_stem(file).to_lowercase())
}

/// A script has no entry point to tell it from a library, but a library seldom reads or prints.
fn looks_runnable(tree: &Tree, path: &Path, program: &Program) -> bool {
    let signs = ["__main__", "stdin", "input(", "print(", "console.log(", "puts "];
    has_main(tree, program)
        .unwrap_or_else(|| signs.iter().any(|sign| tree.scanner.mentions(path, sign)))
}

/// The program that a file is, whatever its name and neighbours.
pub fn program_at(tree: &Tree, path: &Path, languages: &Languages) -> Result<Program> {
    Ok(program_and_parts(tree, path, languages)?.0)
}

fn program_and_parts(
    tree: &Tree,
    path: &Path,
    languages: &Languages,
) -> Result<(Program, Vec<PathBuf>)> {
    if let Some(binary) = cargo::binary_at(tree, path)? {
        Ok((Program::Cargo(binary), Vec::new()))
    } else if let Some(language) = languages
        .of_source(path)
        .or_else(|| languages.of_program(path).filter(|_| !is_executable(path)))
    {
        let reach = tree.scanner.reach(path, language);
        Ok((Program::Source(reach.source), reach.parts))
    } else if is_executable(path) {
        Ok((Program::Executable(path.into()), Vec::new()))
    } else {
        bail!(
            "{} is neither an executable nor a source in a known language (ojrun.toml can add one)",
            shown(path)
        )
    }
}

/// `None` where that cannot be told.
fn has_main(tree: &Tree, program: &Program) -> Option<bool> {
    let Program::Source(source) = program else { return None };
    source.language.main.as_ref()?;
    Some(source.files().any(|file| tree.scanner.has_main(file, &source.language)))
}

/// Makes one variant of each file, or of each subfolder that holds a single program.
///
/// A file without an entry point stays a variant, and gets `CE`, unless it is plainly a library:
/// a solver must not drop out of the report because it is broken.
fn into_variants(tree: &Tree, files: Vec<(Candidate, Program)>) -> Vec<FoundSolver> {
    let (entries, mut libraries): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(_, program)| has_main(tree, program) != Some(false));
    let mut entries_in: HashMap<PathBuf, usize> = HashMap::new();
    for folder in entries.iter().filter_map(|(entry, _)| subfolder(entry)) {
        *entries_in.entry(folder).or_default() += 1;
    }
    let mut variants = Vec::new();
    for (entry, mut program) in entries {
        let is_main = is_called_main(&entry.path);
        let has_parts_in =
            |folder: &Path| program.files()[1..].iter().any(|it| it.starts_with(folder));
        let folder =
            subfolder(&entry).filter(|it| entries_in[it] == 1 && (is_main || has_parts_in(it)));
        if let (Some(folder), Program::Source(source)) = (&folder, &mut program) {
            for (library, _) in libraries.extract_if(.., |(it, _)| it.path.starts_with(folder)) {
                tree.log.ignore(&library.path, format!("part of {}", shown(folder)));
                link(tree, source, library.path);
            }
        }
        let name = ShortName::under(&entry.base, folder.as_ref().unwrap_or(&entry.path));
        variants.push(FoundSolver { name, program });
    }
    let has_entries = !variants.is_empty();
    for (Candidate { base, path }, program) in libraries {
        if has_entries && base.ends_with("src") {
            tree.log.ignore(&path, "no entry point");
            tree.log.warn(&path, format!("{} is not judged: it has no entry point", shown(&path)));
        } else {
            variants.push(FoundSolver { name: ShortName::under(&base, &path), program });
        }
    }
    variants
}

/// The folder directly under its base that a file is in.
fn subfolder(file: &Candidate) -> Option<PathBuf> {
    let below_base = file.path.parent()?.strip_prefix(&file.base).ok()?;
    Some(file.base.join(below_base.iter().next()?))
}

fn link(tree: &Tree, source: &mut Source, library: PathBuf) {
    if source.language.links != Links::None && extension(&library) == extension(&source.entry) {
        source.imported.extend(tree.scanner.reach(&library, &source.language).source.imported);
        source.linked.push(library);
    }
}
