//! Joins the sources without an entry point to the solvers that they belong to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::program_paths::ProgramPath;
use super::programs::{FoundSolver, ProgramFile, is_called_main};
use crate::discover::build_files::build_file_using;
use crate::discover::conventions::{Helper, is_named_after};
use crate::discover::scan::Tree;
use crate::formats::ShortName;
use crate::fs::{extension, file_stem, shown};
use crate::model::{Links, Program, Source};

/// Makes one solver of each file, or of each subfolder that contains a single program.
///
/// A file without an entry point stays a solver, and gets `CE`, unless it is clearly a library:
/// a solver must not drop out of the report because it is broken.
pub fn into_solvers(tree: &Tree, files: Vec<ProgramFile>) -> Vec<FoundSolver> {
    let (entries, mut libraries): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| has_own_entry_point(tree, &file.program));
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

/// Whether a program needs no entry point, or has one apart from a grader that it includes.
fn has_own_entry_point(tree: &Tree, program: &Program) -> bool {
    let Program::Source(source) = program else { return true };
    let is_own = |file: &&Path| *file == source.entry || Helper::of(file) != Some(Helper::Grader);
    source.files().filter(is_own).any(|file| tree.scanner.has_main(file, &source.language))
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
pub fn subfolder(file: &ProgramPath) -> Option<PathBuf> {
    let below_base = file.path.parent()?.strip_prefix(&file.base).ok()?;
    Some(file.base.join(below_base.iter().next()?))
}

/// Links a library if it includes a header for which nothing else is linked, as `impl.c` may
/// include `defs.h` or `main.h`. Returns whether it does.
pub fn link_implementation(tree: &Tree, program: &mut Program, library: &Path) -> bool {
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
        && !source.files().any(is_old_version)
        && !headers
            .iter()
            .any(|header| tree.scanner.implement_the_same([&source.entry, library], header));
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
