//! Finds the Makefile or `CMakeLists.txt` that a C or C++ source may be built with.
//!
//! The files are only searched for words here. Whether one really makes a program of the source is
//! decided in `build/project`, by running it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::build_paths::{cmake_modules, hidden_includes, paths_outside};
use super::build_text::{
    BuildFile, Executable, declares_cmake_project, is_development_target, stands_for,
};
use super::scan::Tree;
use crate::formats::{FileTree, ProblemDir, SolverLocation, cargo};
use crate::fs::{absolute, file_name, file_stem, read_text, read_text_within};
use crate::language::Languages;
use crate::limits::SETTINGS_BYTES;
use crate::model::{BuildTool, BuildUsage, Program, ProjectBuild, Solver, Source};
use crate::text::escape;

/// The names that `make` looks for, in its order.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const CMAKE_LISTS: &str = "CMakeLists.txt";
/// Where a project keeps its programs, if not in `src`.
const PROGRAM_FOLDERS: [&str; 5] = ["app", "apps", "cli", "source", "sources"];
/// What a build file has if it takes all the sources of a folder.
const WILDCARDS: [&str; 4] = ["*.c", ".c*", "*.$", "aux_source_directory"];

/// Gives the solvers of the problem at `dir` their projects' builds. Where a project makes several
/// executables of one source, it adds a solver for each after the first.
pub fn add_project_builds(tree: &Tree, dir: &ProblemDir, solvers: Vec<Solver>) -> Vec<Solver> {
    let mut result = Vec::new();
    for solver in solvers {
        let builds = match &solver.program {
            Program::Source(source) if source.call.is_none() => builds_of(tree, dir, source),
            _ => Vec::new(),
        };
        if builds.is_empty() {
            result.push(solver);
            continue;
        }
        for (index, build) in builds.into_iter().enumerate() {
            let mut solver = solver.clone();
            if let Some(target) = build.target.as_ref().filter(|_| index > 0) {
                solver.name = format!("{} ({})", solver.name, escape(target));
            }
            if let Program::Source(source) = &mut solver.program {
                source.project = Some(Arc::new(build));
            }
            result.push(solver);
        }
    }
    result
}

/// One build for each executable that a source's project makes of it.
fn builds_of(tree: &Tree, dir: &ProblemDir, source: &Source) -> Vec<ProjectBuild> {
    let Some(build) = build_file_of(tree, source) else { return Vec::new() };
    let submission = source.submission();
    // A project's build knows nothing of the files that a problem adds, such as a grader.
    let has_additions = source.bundle.as_ref().is_some_and(|bundle| {
        submission.is_none_or(|own| !bundle.originals().all(|file| own.has(file)))
    });
    if has_additions || submission.is_some_and(|own| !own.has(&build.path)) {
        return Vec::new();
    }
    let is_shared = submission.is_none() && !build.path.starts_with(&dir.folder);
    let (for_development, mut targets): (Vec<_>, Vec<_>) = build
        .executables_with(&source.entry)
        .into_iter()
        .partition(|name| is_development_target(name));
    let has_variants = targets.len() > 1 && submission.is_none();
    if !has_variants {
        // Beside a debug build the target is named, since the default goal may link that one first.
        targets.truncate(if for_development.is_empty() { 0 } else { 1 });
    }
    let id = file_name(dir.case_folder());
    if dir.named_cases.is_some() && targets.iter().any(|name| name.eq_ignore_ascii_case(&id)) {
        targets.retain(|name| name.eq_ignore_ascii_case(&id));
    }
    let has_generated_file = source.files().any(|file| build.makes(file));
    // CLion adds each new source to the same executable, even if it has a `main` of its own.
    let linked = build.files_linked_with(&source.entry);
    let is_program =
        |file: &&String| entry_point(tree, &build.path.with_file_name(""), file).is_some();
    let has_other_sources = !linked.is_empty() && !linked.iter().any(is_program);
    let usage = if uses_macro(source, &build, is_shared) {
        BuildUsage::Required
    } else if !source.linked.is_empty()
        || has_variants
        || has_generated_file
        || has_other_sources
        || (!is_shared
            && (build.changes_behaviour() || has_default_for_included_macro(source, &build)))
    {
        BuildUsage::Preferred
    } else {
        BuildUsage::Fallback
    };
    let (tool, file, outside) = (build.tool, build.path.clone(), paths_outside(tree, &build));
    let project = ProjectBuild { tool, file, usage, target: None, outside };
    if targets.is_empty() {
        return vec![project];
    }
    let with_target =
        |name: &&str| ProjectBuild { target: Some(name.to_string()), ..project.clone() };
    targets.iter().map(with_target).collect()
}

/// Whether a source mentions a macro that its build file defines. In a file that several problems
/// share, a macro without a value probably marks the author's machine.
fn uses_macro(source: &Source, build: &BuildFile, is_shared: bool) -> bool {
    let counted = build.macros.iter().filter(|(_, has_value)| *has_value || !is_shared);
    let names = HashSet::<&str>::from_iter(counted.map(|(name, _)| name.as_str()));
    let is_separator = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let mentions = |text: String| text.split(is_separator).any(|word| names.contains(word));
    !names.is_empty() && source.files().flat_map(read_text).any(mentions)
}

/// Whether a source has an `#ifndef` for a macro that its build file gives it with `-include`.
fn has_default_for_included_macro(source: &Source, build: &BuildFile) -> bool {
    let lines =
        Vec::from_iter(build.included_macros().into_iter().map(|name| format!("#ifndef {name}")));
    let has_one =
        |text: String| text.lines().any(|line| lines.iter().any(|own| own == line.trim()));
    !lines.is_empty() && source.files().flat_map(read_text).any(has_one)
}

/// The build file that compiles a source without an entry point into one of `programs` programs.
pub fn build_file_using(tree: &Tree, library: &Program, programs: usize) -> Option<PathBuf> {
    let Program::Source(source) = library else { return None };
    let build = build_file_of(tree, source)?;
    // A solver that has lost its `main` must stay in the report.
    let is_program = |target: &Executable| matches!(&target.files[..], [only] if stands_for(only, &source.entry));
    let is_used = build.words().any(|word| stands_for(word, &source.entry))
        || (programs == 1 && compiles_whole_folder(&build));
    (programs > 0 && is_used && !build.executables.iter().any(is_program))
        .then(|| build.path.clone())
}

/// Whether a program's Makefile or `CMakeLists.txt` names its source.
pub fn is_in_build_file(tree: &Tree, program: &Program) -> bool {
    let Program::Source(source) = program else { return false };
    let names_it = |build: Rc<BuildFile>| build.words().any(|word| stands_for(word, &source.entry));
    build_file_of(tree, source).is_some_and(names_it)
}

fn compiles_whole_folder(build: &BuildFile) -> bool {
    // `cc -o prog src/*` does, but `rm out/*` does not.
    let links_all = |line: &str| {
        line.contains(" -o ") && line.split_whitespace().any(|word| word.ends_with("/*"))
    };
    WILDCARDS.iter().any(|sign| build.text.contains(sign)) || build.text.lines().any(links_all)
}

/// Whether a file is a C or C++ source without an entry point, in a project with a build file.
pub fn is_project_library(tree: &Tree, file: &Path) -> bool {
    let folder = file.with_file_name("");
    let mut folders = [folder.with_file_name("src"), folder].into_iter();
    folders.any(|folder| nearest(tree, &folder).is_some()) && has_main(tree, file) == Some(false)
}

/// Whether a folder such as `app` has the programs of a project in the folder above it.
pub fn has_project_programs(tree: &Tree, folder: &Path) -> bool {
    is_program_folder(folder)
        && folder.parent().and_then(|parent| nearest(tree, parent)).is_some_and(|build| {
            build.path.parent() == folder.parent()
                && build.words().any(|word| word.split('/').any(|part| folder.ends_with(part)))
        })
}

fn is_program_folder(folder: &Path) -> bool {
    PROGRAM_FOLDERS.iter().any(|name| folder.ends_with(name))
}

/// Adds to `solvers` the executables and Cargo examples of the project in `folder` that are named
/// after one of the problems' `ids`, unless that problem has a solver of its name already.
pub fn add_named_targets(
    tree: &Tree,
    folder: &Path,
    ids: &HashSet<String>,
    solvers: &mut Vec<(String, SolverLocation)>,
) -> Result<()> {
    let mut unsolved = HashSet::<&String>::from_iter(ids);
    for (name, _) in solvers.iter() {
        unsolved.remove(name);
    }
    let mut found = Vec::new();
    for example in cargo::examples(tree, folder)? {
        found.extend(unsolved.take(&example.name.to_lowercase()).map(|id| (id, example.entry)));
    }
    if let Some(build) = nearest(tree, folder).filter(|build| build.path.parent() == Some(folder)) {
        for Executable { name, files } in &build.executables {
            let name = file_stem(name.as_ref()).to_lowercase();
            if unsolved.contains(&name)
                && let Some(entry) = files.iter().find_map(|file| entry_point(tree, folder, file))
            {
                found.extend(unsolved.take(&name).map(|id| (id, entry)));
            }
        }
    }
    for (_, entry) in &found {
        solvers.retain(|(_, other)| !matches!(other, SolverLocation::File(file) if file == entry));
    }
    solvers.extend(found.into_iter().map(|(id, entry)| (id.clone(), SolverLocation::File(entry))));
    Ok(())
}

/// The source with a `main` function that a target's source or object file stands for.
fn entry_point(tree: &Tree, folder: &Path, file: &str) -> Option<PathBuf> {
    let path = absolute(&folder.join(file)).ok().filter(|path| path.starts_with(folder))?;
    for place in [path.with_file_name(""), folder.join("src")] {
        let Some(listing) = place.is_dir().then(|| tree.list(&place).ok()).flatten() else {
            continue;
        };
        let mut sources =
            listing.sources.iter().filter(|source| source.file_stem() == path.file_stem());
        if let Some(source) = sources.find(|source| has_main(tree, source) == Some(true)) {
            return Some(source.clone());
        }
    }
    None
}

/// Whether a file has a `main` function. `None` if it is not a C or C++ source.
fn has_main(tree: &Tree, file: &Path) -> Option<bool> {
    let language =
        Languages::shared_builtin().by_extension(file).filter(|language| is_c(&language.id))?;
    Some(tree.scanner.has_main(file, language))
}

/// The build file of a C or C++ source, unless the user has chosen another way to compile it.
fn build_file_of(tree: &Tree, source: &Source) -> Option<Rc<BuildFile>> {
    let usual = Languages::shared_builtin().by_extension(&source.entry)?;
    if !is_c(&usual.id) || usual.build != source.language.build {
        return None;
    }
    nearest(tree, source.entry.parent()?)
}

fn is_c(language: &str) -> bool {
    matches!(language, "c" | "cpp")
}

/// The build file in a folder or the nearest above it, within its project or submission.
fn nearest(tree: &Tree, folder: &Path) -> Option<Rc<BuildFile>> {
    let find = || {
        if tree.projects.owners.submissions.is_folder(folder) {
            return Ok(None);
        }
        let project = tree.projects.with_settings_for(folder)?;
        let read = |name: &str| {
            let path = folder.join(name);
            let text = read_text_within(&path, SETTINGS_BYTES).ok()?;
            (!project.excludes(&path)).then_some((path, text))
        };
        let is_top = match tree.projects.root(folder)? {
            Some(root) => root == folder,
            None => !folder.ends_with("src") && !tree.projects.owners.submissions.contains(folder),
        };
        let above = || folder.parent().filter(|_| !is_top).and_then(|parent| nearest(tree, parent));
        let read_own = |name| tree.may_contain(folder, name).then(|| read(name)).flatten();
        let lists = read_own(CMAKE_LISTS);
        // A Makefile that mentions CMake was made by it, or only calls it.
        let makefile = MAKEFILES.into_iter().find_map(read_own);
        let makefile =
            makefile.filter(|(_, text)| lists.is_none() || !text.to_lowercase().contains("cmake"));
        let is_for_sources = folder.ends_with("src") || is_program_folder(folder);
        let (tool, path, text, may_be_part) = match (makefile, lists) {
            (Some((path, mut text)), _) => {
                let parts = text.split_whitespace().filter(|word| word.ends_with(".mk"));
                let included = parts.chain(hidden_includes(&text));
                text += &String::from_iter(included.filter_map(read).map(|(_, text)| text + "\n"));
                (BuildTool::Make, path, text, is_for_sources)
            }
            (None, Some((path, mut text))) => {
                text += &String::from_iter(
                    cmake_modules(&text).flat_map(|name| read(&name)).map(|(_, text)| text + "\n"),
                );
                let is_subdirectory = is_for_sources || !declares_cmake_project(&text);
                (BuildTool::CMake, path, text, is_subdirectory)
            }
            (None, None) => return Ok(above()),
        };
        let top = if may_be_part { above() } else { None };
        Ok(Some(match top.filter(|top| top.tool == tool && top.calls_subfolder(folder)) {
            Some(top) => BuildFile::new(tool, top.path.clone(), &format!("{}\n{text}", top.text)),
            None => BuildFile::new(tool, path, &text),
        }))
    };
    tree.build_files.get_or_compute(folder, find).ok()?
}
