//! A package's programs, each of which is one file or one folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::languages::by_code;
use super::manifest::Version;
use super::python::is_python_2;
use crate::formats::shared::executable::is_executable;
use crate::formats::shared::graders::{Addition, bundle_of, family};
use crate::formats::shared::package_dir::PackageDir;
use crate::fs::{extension, file_name, file_stem, shown};
use crate::limits::PROGRAM_FILES;
use crate::model::{Bundle, Language, Links, Program, Source};
use crate::text::{listed, read_up_to};

/// The extensions of the files that are found among programs, but are not programs.
const NON_PROGRAM_EXTENSIONS: &str =
    "txt md tex pdf html json yaml yml in ans out log h hpp bin exe o class pyc jar zip png";

/// The language and the entry point of a submission, if the settings give them.
#[derive(Clone, Default)]
pub struct Hints {
    pub language: Option<String>,
    pub entry: Option<String>,
}

/// A validator or a scorer, with the file or folder that it is.
pub struct HelperProgram {
    pub path: PathBuf,
    pub program: Program,
}

/// The helper programs in a folder that may be missing.
pub fn helpers(dir: PackageDir, folder: &Path, version: Version) -> Result<Vec<HelperProgram>> {
    entries(dir, folder)?.iter().filter_map(|path| helper(dir, path, version).transpose()).collect()
}

/// A helper program. Unlike a submission, it may have `build` and `run` scripts.
pub fn helper(dir: PackageDir, path: &Path, version: Version) -> Result<Option<HelperProgram>> {
    let program = if path.join("build").is_file() || path.join("run").is_file() {
        let files = by_relative_path(path, files_under(dir, path)?);
        let text_files = files.iter().filter(|(_, file)| !is_binary(file));
        let data = text_files.map(|(name, _)| name.clone()).collect();
        let bundle = Bundle { files, data, ..Bundle::default() };
        Some(Program::Scripted { folder: path.into(), bundle })
    } else {
        program(dir, path, &Hints::default(), version)?
    };
    Ok(program.map(|program| HelperProgram { path: path.into(), program }))
}

/// The files and folders in a folder that may be missing, sorted.
pub fn entries(dir: PackageDir, folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listing = dir.tree.list(folder)?;
    let mut paths: Vec<PathBuf> = listing.folders.iter().chain(listing.files()).cloned().collect();
    paths.sort();
    Ok(paths)
}

pub fn is_program_file(dir: PackageDir, path: &Path) -> bool {
    dir.languages.of_program(path).is_some() || path.ends_with("build") || path.ends_with("run")
}

/// The program that a file or folder is, or `None` if it clearly is none, like a compiler's output.
pub fn program(
    dir: PackageDir,
    path: &Path,
    hints: &Hints,
    version: Version,
) -> Result<Option<Program>> {
    let is_folder = path.is_dir();
    let files = if is_folder { files_under(dir, path)? } else { vec![path.into()] };
    let mut language = match &hints.language {
        Some(code) => match by_code(dir.languages, code) {
            Some(language) => language,
            None => return Ok(Some(unsupported(path, &format!("there is no language `{code}`")))),
        },
        None => match most_used_language(dir, &files) {
            Some(language) => language.clone(),
            None => return Ok(program_without_language(dir, path, &files)),
        },
    };
    let sources: Vec<&PathBuf> =
        files.iter().filter(|file| !is_folder || is_source(&language, file)).collect();
    let entry = entry_point(dir, path, &language, &sources, hints.entry.as_deref())?;
    if hints.language.is_none()
        && family(&language) == "python"
        && extension(entry) != "py3"
        && is_python_2(&sources, version)
    {
        language = dir.languages.named("python2")?.clone();
    }
    let mut source = dir.tree.scanner().scan(entry, &language).source;
    if is_folder {
        add_rest_of_folder(dir, &mut source, &files);
    } else if language.links == Links::Folder {
        // The files beside it are other programs.
        source.linked.clear();
    }
    Ok(Some(Program::Source(source)))
}

fn program_without_language(dir: PackageDir, path: &Path, files: &[PathBuf]) -> Option<Program> {
    let may_be_source = |file: &&PathBuf| {
        let extension = extension(file);
        !extension.is_empty()
            && !NON_PROGRAM_EXTENSIONS.split(' ').any(|other| other == extension)
            && !is_binary(file)
    };
    if let Some(source) = files.iter().find(may_be_source) {
        let reason = format!("no language has the extension .{}", extension(source));
        return Some(unsupported(path, &reason));
    }
    if is_binary(path) {
        dir.tree.ignore(path, "a compiled program");
    } else if is_executable(path) {
        return Some(Program::Executable(path.into()));
    } else {
        dir.tree.ignore(path, "not a program");
    }
    None
}

fn unsupported(path: &Path, reason: &str) -> Program {
    Program::Unsupported { path: path.into(), reason: format!("{reason}; ojrun.toml can add one") }
}

/// The files that `include` adds to solvers, in the order in which their languages are tried.
pub fn included(dir: PackageDir) -> Result<Vec<Addition>> {
    let top = dir.folder.join("include");
    let files_of =
        |folder: &Path| files_under(dir, folder).map(|all| by_relative_path(folder, all));
    let default_folder = top.join("default");
    let defaults =
        if default_folder.is_dir() { files_of(&default_folder)? } else { BTreeMap::new() };
    let mut additions = Vec::new();
    let mut unknown = Vec::new();
    // In reverse, so that `cppgmp` comes before `cpp`, which would also suit its solvers.
    for folder in entries(dir, &top)?.iter().rev() {
        if !folder.is_dir() || *folder == default_folder {
            continue;
        }
        let Some(language) = by_code(dir.languages, &file_name(folder)) else {
            unknown.push(shown(folder));
            continue;
        };
        let mut own = addition(dir, &language, &files_of(folder)?);
        let default = addition(dir, &language, &defaults);
        for (name, file) in default.files {
            if default.driver.as_ref() != Some(&name) {
                own.files.entry(name).or_insert(file);
            }
        }
        additions.push(own);
    }
    if !unknown.is_empty() {
        let text = format!(
            "{} is not named after a known language, so it is added to no solver",
            listed(unknown.iter().rev())
        );
        dir.tree.warn(dir.folder, text);
    }
    if !defaults.is_empty() {
        let languages = dir.languages.all().filter(|language| language.like.is_none());
        additions.extend(languages.map(|language| addition(dir, language, &defaults)));
    }
    Ok(additions)
}

fn addition(dir: PackageDir, language: &Language, files: &BTreeMap<PathBuf, PathBuf>) -> Addition {
    let is_driver = |name: &Path, file: &Path| match language.main {
        Some(_) => dir.tree.scanner().has_main(file, language),
        None => is_called_main(name),
    };
    let driver =
        files.iter().find(|(name, file)| is_source(language, file) && is_driver(name, file));
    Addition {
        language: Some(language.id.clone()),
        files: files.clone(),
        driver: driver.map(|(name, _)| name.clone()),
        ..Addition::default()
    }
}

/// The files of a program's folder, at any depth, sorted.
fn files_under(dir: PackageDir, folder: &Path) -> Result<Vec<PathBuf>> {
    let listings = dir.tree.walk_all(folder)?;
    let mut files: Vec<PathBuf> =
        listings.values().flat_map(|listing| listing.files()).cloned().collect();
    // A source stays even if it cannot be read, so that its program is refused.
    files.retain(|file| file.is_file() || dir.languages.of_program(file).is_some());
    if files.len() > PROGRAM_FILES {
        bail!("{} has more than {PROGRAM_FILES} files", shown(folder));
    }
    if dir.tree.projects().untrusted {
        // The files are copied for the program, so a link could show it what the sandbox hides.
        let real_folder =
            folder.with_file_name("").canonicalize()?.join(folder.file_name().unwrap_or_default());
        let is_in_package = real_folder.starts_with(dir.folder.canonicalize()?);
        files.retain(|file| {
            file.canonicalize().is_ok_and(|real| {
                (is_in_package && real.starts_with(&real_folder)) || dir.languages.is_code(&real)
            })
        });
    }
    files.sort();
    Ok(files)
}

fn by_relative_path(folder: &Path, files: Vec<PathBuf>) -> BTreeMap<PathBuf, PathBuf> {
    files
        .into_iter()
        .filter_map(|file| Some((file.strip_prefix(folder).ok()?.into(), file)))
        .collect()
}

fn is_source(language: &Language, file: &Path) -> bool {
    language.extensions.iter().any(|known| known == extension(file))
        || (language.id == "python2" && extension(file) == "py")
}

/// The language of most of the files. Shell scripts count only if there is nothing else.
fn most_used_language<'a>(dir: PackageDir<'a>, files: &[PathBuf]) -> Option<&'a Arc<Language>> {
    let text_files = files.iter().filter(|file| !is_binary(file));
    let languages: Vec<_> = text_files.filter_map(|file| dir.languages.of_program(file)).collect();
    let count = |language: &Language| {
        languages.iter().filter(|other| family(other) == family(language)).count()
    };
    // In reverse, so that the first wins a tie.
    languages.iter().rev().max_by_key(|language| (language.id != "shell", count(language))).copied()
}

/// The source that starts a program: the one that is `named`, or else the most likely one.
fn entry_point<'a>(
    dir: PackageDir,
    program: &Path,
    language: &Arc<Language>,
    sources: &[&'a PathBuf],
    named: Option<&str>,
) -> Result<&'a Path> {
    if let Some(name) = named
        && program.is_dir()
    {
        // The name is that of a file, or of a class such as `pkg.Main` or `MainKt`.
        let class = name.rsplit('.').next().unwrap_or(name);
        let is_class = |file: &Path| {
            let stem = file_stem(file);
            stem.eq_ignore_ascii_case(class)
                || stem.eq_ignore_ascii_case(class.trim_end_matches("Kt"))
        };
        match sources.iter().find(|file| file.ends_with(name) || is_class(file)) {
            Some(file) => return Ok(file),
            None if language.main.is_some() => {}
            None => bail!("{} has no entry point `{name}`", shown(program)),
        }
    }
    let scanner = dir.tree.scanner();
    let imported: Vec<PathBuf> =
        sources.iter().flat_map(|file| scanner.scan(file, language).parts).collect();
    let best = sources.iter().min_by_key(|file| {
        (!scanner.has_main(file, language), !is_called_main(file), imported.contains(file))
    });
    match best {
        Some(file) => Ok(file),
        None => bail!("{} has no source in {}", shown(program), language.id),
    }
}

fn is_called_main(file: &Path) -> bool {
    ["main", "__main__"].iter().any(|name| file_stem(file).eq_ignore_ascii_case(name))
}

/// Adds the files of a program's folder that its entry point does not include or import.
fn add_rest_of_folder(dir: PackageDir, source: &mut Source, files: &[PathBuf]) {
    let mut data = Vec::new();
    for file in files.iter().filter(|file| !is_binary(file)) {
        let is_known = source.files().any(|own| own == file);
        let is_source = is_source(&source.language, file);
        let is_header = source.language.headers.iter().any(|header| header == extension(file));
        if !is_source && !is_header {
            data.push(file.clone());
        } else if !is_known && is_source && source.language.links != Links::None {
            source.linked.push(file.clone());
        } else if !is_known {
            source.imported.push(file.clone());
        }
    }
    source.bundle =
        (!data.is_empty()).then(|| Arc::new(bundle_of(dir.tree, source, &data, &source.entry)));
}

/// Whether a file has a zero byte near its start, and is not UTF-16.
fn is_binary(file: &Path) -> bool {
    // Opening a named pipe would wait for a writer.
    if !file.is_file() {
        return false;
    }
    let Ok(head) = File::open(file).and_then(|file| read_up_to(file, 1024)) else { return false };
    head.contains(&0) && !head.starts_with(b"\xff\xfe") && !head.starts_with(b"\xfe\xff")
}
