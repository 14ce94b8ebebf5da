//! Separates a problem's solvers from the libraries and helpers around them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::program_paths::{ProgramPath, is_shell_script, program_paths_at, program_paths_under};
use super::roles::{
    NotSolver, Placement, behaviour, has_main, is_library_with_example, why_not_solver,
};
use crate::discover::build_files::build_file_using;
use crate::discover::conventions::{
    Helper, HelperName, is_container, is_named_after, may_name_problem,
};
use crate::discover::pairing::is_role_folder;
use crate::discover::scan::Tree;
use crate::formats::{
    FileTree, ProblemSpec, ShortName, SolverLocation, cargo, is_executable, unique_names,
};
use crate::fs::{extension, file_name, file_stem, shell_path, shown};
use crate::language::{Action, Languages};
use crate::model::{Links, Program, Solver, Source};

/// A solver whose name is not yet unique.
#[derive(Clone, Debug)]
pub struct FoundSolver {
    pub name: ShortName,
    pub program: Program,
}

/// The programs that were found for a problem.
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

/// A file, and the program that it is.
struct ProgramFile {
    file: ProgramPath,
    program: Program,
}

/// The programs at these locations, for the problem in `folder`.
pub fn find_programs(tree: &Tree, folder: &Path, locations: &[SolverLocation]) -> Result<Programs> {
    let project = tree.projects.with_settings_for(folder)?;
    let mut paths = Vec::new();
    for location in locations {
        paths.extend(program_paths_at(tree, location)?);
    }
    classify(tree, paths, &project.languages, None)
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

/// Sorts files into solvers, helpers and parts of other programs. A file directly in
/// `named_folder` is taken for a solver wherever there is doubt.
fn classify(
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
            && has_main(tree, &program) == Some(true);
        for part in parts.into_iter().filter(|part| !(is_grader && is_included(&program, part))) {
            if !importers.get(&part).is_some_and(|importer| is_called_main(importer)) {
                importers.insert(part, file.path.clone());
            }
        }
        files.push(ProgramFile { file, program });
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
        if Helper::of(&path) == Some(not_solver.helper) && tree.projects.owners.accepts(&path) {
            helpers.push(path);
        }
    }
    Ok(Programs { solvers: into_solvers(tree, solvers), helpers })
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
    HelperName::of(path).is_some()
        && Helper::of(path).is_none()
        && !behaviour(tree, program).does(Action::ReadsStdin)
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

pub fn is_called_main(file: &Path) -> bool {
    ["main", "__main__", "index"].contains(&&*file_stem(file).to_lowercase())
}

/// Whether a source has an entry point or, for a script, reads or prints, as a library seldom does.
fn looks_runnable(tree: &Tree, path: &Path, program: &Program) -> bool {
    let signs = ["__main__", "stdin", "input(", "print(", "console.log(", "puts "];
    has_main(tree, program)
        .unwrap_or_else(|| signs.iter().any(|sign| tree.scanner.mentions(path, sign)))
}

/// The program that a file is, whatever its name and neighbours.
pub fn program_at(tree: &Tree, path: &Path, languages: &Languages) -> Result<Program> {
    Ok(program_and_parts(tree, path, languages)?.0)
}

/// The same, with the files that it imports.
fn program_and_parts(
    tree: &Tree,
    path: &Path,
    languages: &Languages,
) -> Result<(Program, Vec<PathBuf>)> {
    // A submission's own packages are found separately, and no other package may claim its files.
    if !tree.projects.owners.submissions.contains(path)
        && let Some(binary) = cargo::binary_at(tree, path)?
    {
        return Ok((Program::Cargo(binary), Vec::new()));
    }
    let mut language = languages.of_source(path);
    if language.is_none() && !is_executable(path) {
        language = languages.of_program(path);
    }
    if let Some(language) = language {
        let reach = tree.scanner.scan(path, language);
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

/// Makes one solver of each file, or of each subfolder that contains a single program.
///
/// A file without an entry point stays a solver, and gets `CE`, unless it is clearly a library:
/// a solver must not drop out of the report because it is broken.
fn into_solvers(tree: &Tree, files: Vec<ProgramFile>) -> Vec<FoundSolver> {
    let (entries, mut libraries): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| has_main(tree, &file.program) != Some(false));
    let mut entries_in: HashMap<PathBuf, usize> = HashMap::new();
    for folder in entries.iter().filter_map(|entry| subfolder(&entry.file)) {
        *entries_in.entry(folder).or_default() += 1;
    }
    let mut solvers = Vec::new();
    for ProgramFile { file, mut program } in entries {
        let has_parts_in =
            |folder: &Path| program.files()[1..].iter().any(|part| part.starts_with(folder));
        let own_folder = subfolder(&file).filter(|folder| {
            entries_in[folder] == 1 && (is_called_main(&file.path) || has_parts_in(folder))
        });
        if let (Some(folder), Program::Source(source)) = (&own_folder, &mut program) {
            for library in libraries.extract_if(.., |library| library.file.path.starts_with(folder))
            {
                tree.log.ignore(&library.file.path, format!("part of {}", shown(folder)));
                link(tree, source, library.file.path);
            }
        }
        let name = ShortName::under(&file.base, own_folder.as_ref().unwrap_or(&file.path));
        solvers.push(FoundSolver { name, program });
    }
    let entries = solvers.len();
    for ProgramFile { file: ProgramPath { base, path }, program } in libraries {
        if let Some(build_file) = build_file_using(tree, &program, entries) {
            tree.log.ignore(&path, format!("part of the build in {}", shown(&build_file)));
        } else if let Some(only) = only_with_extension(&mut solvers[..entries], extension(&path))
            && !base.ends_with("solvers")
            && link_implementation(tree, &mut only.program, &path)
        {
            tree.log.ignore(&path, format!("part of {}", only.name.text()));
        } else if entries > 0 && base.ends_with("src") {
            tree.log.ignore(&path, "no entry point");
            tree.log.warn(&path, format!("{} is not judged: it has no entry point", shown(&path)));
        } else {
            solvers.push(FoundSolver { name: ShortName::under(&base, &path), program });
        }
    }
    solvers
}

/// The solver whose source has this extension, unless there are several.
fn only_with_extension<'a>(
    solvers: &'a mut [FoundSolver],
    wanted: &str,
) -> Option<&'a mut FoundSolver> {
    let mut alike =
        solvers.iter_mut().filter(|solver| solver.program.path().map(extension) == Some(wanted));
    alike.next().filter(|_| alike.next().is_none())
}

/// The folder directly under its base that a file is in.
fn subfolder(file: &ProgramPath) -> Option<PathBuf> {
    let below_base = file.path.parent()?.strip_prefix(&file.base).ok()?;
    Some(file.base.join(below_base.iter().next()?))
}

/// Links a library if it includes a header for which nothing else is linked, as `impl.c` may
/// include `defs.h` or `main.h`. Returns whether it does.
fn link_implementation(tree: &Tree, program: &mut Program, library: &Path) -> bool {
    let Program::Source(source) = program else { return false };
    let language = source.language.clone();
    if language.links != Links::Headers
        || source.files().any(|file| file == library)
        || extension(library) != extension(&source.entry)
        || !tree.scanner.only_defines(library, &language)
    {
        return false;
    }
    let has_source = |header: &Path| {
        source.linked.iter().any(|file| file.file_stem() == header.file_stem())
            || source
                .imported
                .iter()
                .any(|file| file != header && file.file_stem() == header.file_stem())
    };
    let is_old_version = |file: &Path| {
        extension(file) == extension(library)
            && is_named_after(&file_stem(library), &file_stem(file))
    };
    let headers = tree.scanner.scan(library, &language).source.imported;
    // One that has another header too is no part of this program.
    let is_implementation = headers.iter().all(|header| source.imported.contains(header))
        && !headers.iter().all(|header| has_source(header))
        && !source.files().any(is_old_version);
    if is_implementation {
        link(tree, source, library.into());
    }
    is_implementation
}

/// Has a library compiled along with a source, if their language works that way.
fn link(tree: &Tree, source: &mut Source, library: PathBuf) {
    // In a project such as a Go module, the compiler finds the other folders by itself.
    let is_found_anyway =
        source.language.project_file.is_some() && library.parent() != source.entry.parent();
    if source.language.links != Links::None
        && extension(&library) == extension(&source.entry)
        && !is_found_anyway
    {
        source.imported.extend(tree.scanner.scan(&library, &source.language).source.imported);
        source.linked.push(library);
    }
}
