//! Tells a problem's solvers from the other sources around them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::cargo;
use super::names::{Helper, is_solver_folder};
use super::naming::Name;
use super::tree::{Tree, is_executable};
use crate::language::Languages;
use crate::model::{Links, Note, Program};
use crate::text::{extension, file_stem, shown};

/// Where solvers are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// The sources in it, its Cargo binaries, and all in its `solvers` folder and the like.
    Folder(PathBuf),
    File(PathBuf),
}

impl Place {
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::File(_) => None,
        }
    }

    pub fn path(&self) -> &Path {
        let (Self::Folder(path) | Self::File(path)) = self;
        path
    }
}

#[derive(Clone, Debug)]
pub struct Found {
    pub name: Name,
    pub program: Program,
}

#[derive(Clone, Default)]
pub struct Programs {
    pub solvers: Vec<Found>,
    /// Each with whether its stem is the helper's word alone.
    pub helpers: Vec<(Helper, bool, PathBuf)>,
}

/// A file that may be a program, and the folder that its name would count from.
struct Candidate {
    base: PathBuf,
    path: PathBuf,
}

/// Whether `Place::Folder` would probably yield a solver. It reads no source.
pub fn has_solvers(tree: &Tree, folder: &Path) -> Result<bool> {
    let project = tree.projects.governing(folder)?;
    let may_solve =
        |it: &Candidate| Helper::of(&it.path).is_none() && !is_loose_script(it, &project.languages);
    Ok(candidates(tree, folder)?.iter().any(may_solve))
}

pub fn collect(tree: &Tree, places: &[Place], languages: &Languages) -> Result<Programs> {
    let mut all = Vec::new();
    for place in places {
        match place {
            Place::Folder(folder) => all.extend(candidates(tree, folder)?),
            Place::File(path) => {
                all.push(Candidate { base: path.with_file_name(""), path: path.clone() })
            }
        }
    }
    let mut users: HashMap<PathBuf, PathBuf> = HashMap::new();
    let mut programs = Programs::default();
    let mut remaining = Vec::new();
    for candidate in all {
        if is_loose_script(&candidate, languages) {
            tree.remarks
                .ignore(&candidate.path, "a shell script outside `solvers/`; name it to judge it");
            continue;
        }
        let (program, parts) = program_and_parts(tree, &candidate.path, languages)?;
        users.extend(parts.into_iter().map(|part| (part, candidate.path.clone())));
        remaining.push((candidate, program));
    }
    remaining.retain(|(Candidate { path, .. }, program)| {
        if let Some(user) = users.get(path) {
            tree.remarks.ignore(path, format!("part of {}", shown(user)));
            if has_main(tree, program) == Some(true) {
                let text = format!(
                    "{} is not judged, since {} includes it; name it to judge it",
                    shown(path),
                    shown(user)
                );
                tree.remarks.note(path, Note::warning(text));
            }
        } else if let Some((helper, is_exact)) = Helper::of(path) {
            tree.remarks.ignore(path, helper.description());
            programs.helpers.push((helper, is_exact, path.clone()));
        } else {
            return true;
        }
        false
    });
    programs.solvers = into_variants(tree, remaining);
    Ok(programs)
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
    } else if let Some(language) = languages.of_source(path) {
        let reach = tree.scanner.reach(path, language);
        Ok((Program::Source(reach.source), reach.parts))
    } else if is_executable(path) {
        Ok((Program::Executable(path.into()), Vec::new()))
    } else {
        bail!(
            "{} is neither an executable nor a source in a known language; ojrun.toml can add a \
             language for the ending `.{}`",
            shown(path),
            extension(path)
        )
    }
}

fn candidates(tree: &Tree, folder: &Path) -> Result<Vec<Candidate>> {
    let listing = tree.list(folder)?;
    let candidate = |base: &Path, path: &Path| Candidate { base: base.into(), path: path.into() };
    let mut found: Vec<Candidate> =
        listing.sources.iter().map(|path| candidate(folder, path)).collect();
    let binaries = cargo::binaries(tree, folder)?;
    for binary in binaries.iter().flatten() {
        let base =
            binary.entry.ancestors().find(|it| it.ends_with("src/bin") || it.ends_with("src"));
        if !listing.sources.contains(&binary.entry) {
            found.push(candidate(base.unwrap_or(folder), &binary.entry));
        }
    }
    let holds_solvers =
        |it: &&PathBuf| is_solver_folder(it) && !(binaries.is_some() && it.ends_with("src"));
    for base in listing.folders.iter().filter(holds_solvers) {
        let is_package = |folder: &Path| folder.join("Cargo.toml").is_file();
        for (folder, listing) in tree.walk(base, |child| !child.parent().is_some_and(is_package))? {
            let binaries = cargo::binaries(tree, &folder)?.unwrap_or_default();
            found.extend(binaries.iter().map(|binary| candidate(base, &binary.entry)));
            found.extend(listing.sources.iter().map(|path| candidate(base, path)));
            for path in listing.data.iter().filter(|_| base.ends_with("solvers")) {
                // An executable beside a source of the same name was built from it.
                let is_built = || {
                    listing.sources.iter().any(|it| it.file_stem() == path.file_stem())
                        || path.ends_with("a.out")
                };
                if !is_executable(path) {
                    if !matches!(extension(path), "" | "txt" | "lock" | "mod" | "sum" | "json") {
                        let text =
                            format!("{} is in no known language, so it is not judged", shown(path));
                        tree.remarks.note(path, Note::warning(text));
                    }
                } else if !is_built() {
                    found.push(candidate(base, path));
                }
            }
        }
    }
    Ok(found)
}

fn is_loose_script(candidate: &Candidate, languages: &Languages) -> bool {
    let is_shell =
        languages.by_ending(&candidate.path).is_some_and(|language| language.id == "shell");
    is_shell && !candidate.base.ends_with("solvers")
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
fn into_variants(tree: &Tree, files: Vec<(Candidate, Program)>) -> Vec<Found> {
    let subfolder = |it: &Candidate| {
        Some(it.base.join(it.path.parent()?.strip_prefix(&it.base).ok()?.iter().next()?))
    };
    let (entries, libraries): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(_, program)| has_main(tree, program) != Some(false));
    let mut entries_in: HashMap<Option<PathBuf>, usize> = HashMap::new();
    for (entry, _) in &entries {
        *entries_in.entry(subfolder(entry)).or_default() += 1;
    }
    let mut variants = Vec::new();
    let mut libraries: Vec<_> = libraries.into_iter().collect();
    let has_entries = !entries.is_empty();
    for (entry, mut program) in entries {
        let is_whole_folder = |folder: &PathBuf| {
            let is_main =
                ["main", "__main__", "index"].contains(&&*file_stem(&entry.path).to_lowercase());
            let has_parts = program.files().iter().skip(1).any(|file| file.starts_with(folder));
            entries_in[&Some(folder.clone())] == 1 && (is_main || has_parts)
        };
        let folder = subfolder(&entry).filter(is_whole_folder);
        if let (Some(folder), Program::Source(source)) = (&folder, &mut program) {
            for (library, _) in
                libraries.extract_if(.., |(library, _)| library.path.starts_with(folder))
            {
                tree.remarks.ignore(&library.path, format!("part of {}", shown(folder)));
                if source.language.links != Links::None
                    && extension(&library.path) == extension(&entry.path)
                {
                    let reach = tree.scanner.reach(&library.path, &source.language);
                    source.imported.extend(reach.source.imported);
                    source.linked.push(library.path);
                }
            }
        }
        variants.push(Found {
            name: Name::under(&entry.base, folder.as_ref().unwrap_or(&entry.path)),
            program,
        });
    }
    for (Candidate { base, path }, program) in libraries {
        if has_entries && base.ends_with("src") {
            tree.remarks.ignore(&path, "no entry point");
            tree.remarks.note(
                &path,
                Note::warning(format!("{} has no entry point, so it is not judged", shown(&path))),
            );
        } else {
            variants.push(Found { name: Name::under(&base, &path), program });
        }
    }
    variants
}
