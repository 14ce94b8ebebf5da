//! Makes solvers of the entries of a folder of submissions.
//!
//! An entry's files are listed once, here. Its programs are looked for among those files alone, and
//! are built from a copy of them. Whatever is wrong with an entry shows in that entry's own row.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::programs::{FoundSolver, is_called_main, program_at};
use super::solvers::solvers_among;
use crate::config::{PROBLEM_FILE, PROJECT_FILE, Project};
use crate::discover::conventions::{DEFAULT_REPORT, Helper, reason_to_skip};
use crate::discover::scan::{Tree, is_too_deep, is_tools_folder};
use crate::formats::{ShortName, cargo};
use crate::fs::{file_stem, shown};
use crate::language::Languages;
use crate::language::imports::Scanner;
use crate::limits::{FOLDER_LEVELS, PROGRAM_FILES, SUBMISSION_BYTES};
use crate::model::{Bundle, Diagnostic, Program, Submission};
use crate::text::listed;
use crate::units::show_size;

/// The solvers in a folder of submissions. Every entry that is not ignored gives at least one.
pub fn solvers_of_submissions(tree: &Tree, folder: &Path) -> Result<Vec<FoundSolver>> {
    let project = tree.projects.with_settings_for(folder)?;
    let mut entries = Vec::new();
    let cannot_read = || format!("cannot read {}", shown(folder));
    for entry in fs::read_dir(folder).with_context(cannot_read)? {
        entries.push(entry.with_context(cannot_read)?.path());
    }
    let submissions = &tree.projects.owners.submissions;
    entries.retain(|entry| submissions.is_entry(entry));
    entries.sort();
    let mut solvers = Vec::new();
    if entries.iter().any(|entry| submissions.named_entries.contains(entry)) {
        for entry in entries.extract_if(.., |entry| !submissions.named_entries.contains(entry)) {
            if would_set_rules(tree, folder, &entry) {
                let reason = format!(
                    "{} is not used, because it is among the submissions; if it is yours, give \
                     the submissions a folder of their own",
                    shown(&entry)
                );
                solvers.push(not_judged(folder, entry, reason));
            }
        }
    }
    for entry in entries {
        if let Some(reason) = reason_to_ignore(&entry, folder, &project) {
            tree.log.ignore(&entry, reason);
            continue;
        }
        match solvers_of_entry(tree, folder, &entry, &project) {
            Ok(found) => solvers.extend(found),
            Err(error) => solvers.push(not_judged(folder, entry, format!("{error:#}"))),
        }
    }
    ensure!(!solvers.is_empty(), "there is no submission in {}", shown(folder));
    Ok(solvers)
}

/// A program in a submission.
pub struct SubmittedProgram {
    pub program: Program,
    pub has_entry_point: bool,
    /// Whether it is not one of the submission's solvers, but a helper program or a module.
    pub is_helper: bool,
}

/// The solvers of one submission, its other sources that have an entry point, and its other
/// scripts that are named like a part of a solver's name, as `avg.py` is of `test_avg.py`.
pub fn programs_of_submission(tree: &Tree, entry: &Path) -> Result<Vec<SubmittedProgram>> {
    let folder = entry.parent().unwrap_or(entry);
    let project = tree.projects.with_settings_for(folder)?;
    let solvers = solvers_of_entry(tree, folder, entry, &project)?;
    let mut programs = Vec::from_iter(solvers.into_iter().map(|solver| solver.program));
    let solver_count = programs.len();
    // The tree's own scanner would keep the whole class's sources in memory.
    let scanner = Scanner::default();
    let submission = match programs.first() {
        Some(Program::Source(source)) => {
            source.bundle.as_ref().and_then(|own| own.submission.clone())
        }
        _ => None,
    };
    if let Some(submission) = submission {
        let own_tree = tree.of_submission(&submission);
        let known: HashSet<PathBuf> =
            programs.iter().filter_map(Program::path).map(Into::into).collect();
        let is_in_a_solvers_name = |file: &Path| {
            let stem = file_stem(file).to_lowercase();
            known.iter().any(|solver| file_stem(solver).to_lowercase().contains(&stem))
        };
        for file in &submission.files {
            if let Some(language) = project.languages.by_extension(file)
                && !known.contains(file)
                && !file.iter().any(|name| name == "node_modules")
                && (scanner.runs_by_itself(file, language)
                    || (language.main.is_none() && is_in_a_solvers_name(file)))
            {
                let mut program = program_at(&own_tree, file, &project.languages)?;
                attach(&mut program, &submission);
                programs.push(program);
            }
        }
    }
    let mut found = Vec::new();
    for (index, program) in programs.into_iter().enumerate() {
        let has_entry_point = match &program {
            Program::Source(source) => scanner.runs_by_itself(&source.entry, &source.language),
            _ => true,
        };
        found.push(SubmittedProgram { program, has_entry_point, is_helper: index >= solver_count });
    }
    Ok(found)
}

/// The row of an entry that is not judged.
fn not_judged(folder: &Path, path: PathBuf, reason: String) -> FoundSolver {
    let name = ShortName::under(folder, &path);
    FoundSolver { name, program: Program::Unsupported { path, reason } }
}

/// Whether an entry would be the run's settings or checker, if it were not among submissions.
fn would_set_rules(tree: &Tree, folder: &Path, entry: &Path) -> bool {
    let case_folders = &tree.projects.owners.submissions.case_folders;
    let has_cases = case_folders.iter().any(|cases| cases.starts_with(folder));
    let is_judge =
        matches!(Helper::of(entry), Some(Helper::Checker | Helper::Interactor | Helper::Grader));
    let would_apply = if entry.ends_with(PROJECT_FILE) {
        has_cases || tree.projects.here.starts_with(folder)
    } else {
        has_cases && (is_judge || entry.ends_with(PROBLEM_FILE))
    };
    would_apply && entry.is_file()
}

fn reason_to_ignore(entry: &Path, folder: &Path, project: &Project) -> Option<&'static str> {
    let name = entry.file_name()?.as_encoded_bytes();
    // macOS and Emacs make such files beside a source.
    let is_source = project.languages.by_extension(entry).is_some()
        && !name.starts_with(b"._")
        && !name.starts_with(b".#");
    if (name.starts_with(b".") && !is_source) || name == b"__MACOSX" {
        Some("hidden")
    } else if entry.ends_with(DEFAULT_REPORT) || entry.ends_with("__pycache__") {
        Some("a tool's output")
    } else if is_excluded(entry, folder, project) {
        Some("excluded in ojrun.toml")
    } else {
        None
    }
}

/// Whether `exclude` lists a path. Naming an excluded folder asks for all that is in it.
pub fn is_excluded(path: &Path, folder: &Path, project: &Project) -> bool {
    project.excludes(path) && !project.excludes(&folder.join("*"))
}

/// The programs of one entry. An error says why it has none.
fn solvers_of_entry(
    tree: &Tree,
    folder: &Path,
    entry: &Path,
    project: &Project,
) -> Result<Vec<FoundSolver>> {
    let name = shown(entry);
    ensure!(
        !entry.ends_with(PROJECT_FILE) && !entry.ends_with(PROBLEM_FILE),
        "{name} is not read, because it is among the submissions; if it is yours, move it out"
    );
    ensure!(
        !(entry.is_symlink() && entry.is_dir()),
        "{name} is a symbolic link, which a submission cannot be; replace it with a copy"
    );
    let mut paths = files_of(entry)?;
    let files = paths.iter().filter(|path| is_own_file(path, entry)).cloned().collect();
    let submission = Arc::new(Submission { path: entry.into(), files });
    check_size(&submission)?;

    let own_tree = tree.of_submission(&submission);
    paths.retain(|path| {
        let mut below_entry = path.ancestors().take_while(|above| *above != entry);
        !below_entry
            .any(|above| above.ends_with("node_modules") || is_excluded(above, folder, project))
    });
    let mut solvers = cargo_binaries(&own_tree, folder, &submission, &paths)?;
    if solvers.is_empty() {
        let sources = sources_among(&own_tree, paths, &project.languages);
        solvers = solvers_among(&own_tree, folder, &sources, &project.languages)?;
    }
    ensure!(
        !solvers.is_empty() || !entry.is_dir(),
        "{name} contains no source in a known language; unpack or convert its files"
    );
    ensure!(
        !solvers.is_empty(),
        "{name} is not a source in a known language; unpack or convert it, or add it to `exclude` \
         in ojrun.toml"
    );
    if let [only] = &mut solvers[..] {
        only.name = ShortName::under(folder, entry);
    } else {
        let names = listed(solvers.iter().map(|solver| solver.name.text()));
        let text = format!("{name} is one submission with several programs: {names}");
        tree.log.report(folder, Diagnostic::info(text));
    }
    if !entry.is_dir() {
        warn_of_imported_neighbour(tree, folder, &solvers[0].program);
    }
    for solver in &mut solvers {
        attach(&mut solver.program, &submission);
    }
    Ok(solvers)
}

/// The files and links at or under an entry, sorted, without what is hidden or a tool has made.
fn files_of(entry: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |found: &DirEntry| {
        let is_folder = found.file_type().is_dir();
        let is_skipped = reason_to_skip(found.file_name().as_encoded_bytes(), is_folder).is_some()
            || (is_folder && is_tools_folder(found.path()));
        found.depth() == 0 || found.file_name() == "node_modules" || !is_skipped
    };
    let mut paths = Vec::new();
    let walk = WalkDir::new(entry).follow_root_links(false).into_iter().filter_entry(is_wanted);
    for (index, found) in walk.enumerate() {
        let found = found.with_context(|| format!("cannot read {}", shown(entry)))?;
        ensure!(
            index <= PROGRAM_FILES,
            "{} exceeds the limit of {PROGRAM_FILES} files",
            shown(entry)
        );
        ensure!(
            !is_too_deep(found.path()),
            "{} is deeper than the limit of {FOLDER_LEVELS} folders",
            shown(entry)
        );
        if !found.file_type().is_dir() {
            paths.push(found.into_path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Whether a path is a regular file, or a link to one in the same submission.
fn is_own_file(path: &Path, entry: &Path) -> bool {
    if !path.is_symlink() {
        return path.is_file();
    }
    let (Ok(target), Ok(real_entry)) = (path.canonicalize(), entry.canonicalize()) else {
        return false;
    };
    path != entry && target.is_file() && target.starts_with(real_entry)
}

fn check_size(submission: &Submission) -> Result<()> {
    let sizes = submission.files.iter().flat_map(fs::metadata).map(|metadata| metadata.len());
    ensure!(
        sizes.fold(0, u64::saturating_add) <= SUBMISSION_BYTES,
        "{} is larger than the limit of {}",
        shown(&submission.path),
        show_size(SUBMISSION_BYTES)
    );
    Ok(())
}

/// The sources among a submission's paths. Beside a script called `main`, those in its language
/// that have no entry point are left out: they are modules, which it may import in any way.
fn sources_among(tree: &Tree, mut paths: Vec<PathBuf>, languages: &Languages) -> Vec<PathBuf> {
    let mains = paths.iter().filter(|path| is_called_main(path));
    let with_main: Vec<_> = mains.filter_map(|path| languages.by_extension(path)).collect();
    paths.retain(|path| {
        let Some(language) = languages.by_extension(path) else { return false };
        let may_be_module = language.main.is_none()
            && !is_called_main(path)
            && with_main.iter().any(|other| other.id == language.id);
        !may_be_module || tree.scanner.runs_by_itself(path, language)
    });
    paths
}

/// The binaries of the submission's Cargo packages.
fn cargo_binaries(
    tree: &Tree,
    folder: &Path,
    submission: &Submission,
    paths: &[PathBuf],
) -> Result<Vec<FoundSolver>> {
    let mut solvers = Vec::new();
    for manifest in paths.iter().filter(|path| path.ends_with("Cargo.toml")) {
        if !submission.has(manifest) {
            continue;
        }
        for binary in cargo::binaries(tree, &manifest.with_file_name(""))?.unwrap_or_default() {
            if submission.has(&binary.entry) {
                let name = ShortName::under(folder, &binary.entry);
                solvers.push(FoundSolver { name, program: Program::Cargo(binary) });
            }
        }
    }
    Ok(solvers)
}

/// Warns of a file that imports another entry. The folder may be one program, and not a class.
fn warn_of_imported_neighbour(tree: &Tree, folder: &Path, program: &Program) {
    let Program::Source(source) = program else { return };
    let parts = tree.scanner.scan(&source.entry, &source.language).parts;
    // The scanner counts `__init__.py` as a part of every module beside it.
    let is_neighbour = |part: &&PathBuf| part.starts_with(folder) && !part.ends_with("__init__.py");
    if let Some(part) = parts.iter().find(is_neighbour) {
        let text = format!(
            "{} cannot use {}, because each entry of {} is a separate submission",
            shown(&source.entry),
            shown(part),
            shown(folder)
        );
        tree.log.warn(folder, text);
    }
}

/// Has a program built from a copy of its submission.
fn attach(program: &mut Program, submission: &Arc<Submission>) {
    match program {
        Program::Source(source) => {
            let own_files = source.files().filter(|file| submission.has(file));
            let bundle = Bundle {
                files: own_files.map(|file| (Submission::in_copy(file), file.into())).collect(),
                entry: Submission::in_copy(&source.entry),
                linked: source.linked.iter().map(|file| Submission::in_copy(file)).collect(),
                submission: Some(submission.clone()),
                ..Bundle::default()
            };
            source.bundle = Some(Arc::new(bundle));
        }
        Program::Cargo(binary) => binary.submission = Some(submission.clone()),
        _ => {}
    }
}
