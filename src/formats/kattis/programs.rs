//! A package's programs, each of which is one file or one folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail};
use regex::bytes::{Regex, RegexBuilder};

use crate::formats::shared::executable::is_executable;
use crate::formats::shared::graders::{Addition, bundle_of, family};
use crate::formats::shared::package_dir::PackageDir;
use crate::fs::{extension, file_name, file_stem, read_text, shown};
use crate::language::interpreter;
use crate::limits::PROGRAM_FILES;
use crate::model::{Bundle, Language, Links, Program, Source};
use crate::text::{listed, read_up_to};

/// What lies about among programs and is none.
const STRAY_ENDINGS: &str =
    "txt md tex pdf html json yaml yml in ans out log h hpp bin exe o class pyc jar zip png";

/// What is said of a submission, where its files do not tell.
#[derive(Clone, Default)]
pub struct Hints {
    pub language: Option<String>,
    pub entry: Option<String>,
}

/// The id of the language that the format knows by this code.
pub fn language_id(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        "bash" => "shell",
        "nodejs" => "javascript",
        id => id,
    }
}

/// Kattis and DOMjudge run Python under PyPy, and time limits are set by that.
pub fn python(dir: PackageDir) -> Option<Arc<Language>> {
    let is_chosen = dir.tree.projects().preferred_languages.iter().any(|id| id == "python")
        || dir.languages.named("python").is_ok_and(|it| it.folder.is_some());
    let mut folders = std::env::var_os("PATH")
        .into_iter()
        .flat_map(|it| Vec::from_iter(std::env::split_paths(&it)));
    (!is_chosen && folders.any(|it| it.join("pypy3").is_file()))
        .then(|| dir.languages.named("pypy").ok().cloned())?
}

/// The validators or graders in a folder that need not exist.
pub fn helpers(dir: PackageDir, folder: &Path) -> Result<Vec<(PathBuf, Program)>> {
    entries(dir, folder)?.iter().filter_map(|path| helper(dir, path).transpose()).collect()
}

pub fn helper(dir: PackageDir, path: &Path) -> Result<Option<(PathBuf, Program)>> {
    let program = if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        let files = by_path_under(path, files_under(dir, path)?);
        let data = files
            .iter()
            .filter(|(_, file)| !is_binary(file))
            .map(|(name, _)| name.clone())
            .collect();
        Some(Program::Scripted {
            folder: path.into(),
            bundle: Bundle { files, data, ..Bundle::default() },
        })
    } else {
        program(dir, path, &Hints::default())?
    };
    Ok(program.map(|program| (path.into(), program)))
}

/// The files and folders in a folder that need not exist, sorted.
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

/// `None` for what is plainly no program, such as a compiler's output.
pub fn program(dir: PackageDir, path: &Path, hints: &Hints) -> Result<Option<Program>> {
    let files = if path.is_dir() { files_under(dir, path)? } else { vec![path.into()] };
    let unsupported = |reason: String| {
        Ok(Some(Program::Unsupported {
            path: path.into(),
            reason: reason + "; ojrun.toml can add one",
        }))
    };
    let language = match hints.language.as_deref().map(language_id) {
        Some(id) if dir.languages.named(id).is_err() => {
            return unsupported(format!("there is no language `{id}`"));
        }
        Some(id) => dir.languages.named(id).ok(),
        None => most_used_language(dir, &files),
    };
    let Some(language) = language else {
        let is_stray = |it: &&PathBuf| {
            extension(it).is_empty()
                || STRAY_ENDINGS.split(' ').any(|ending| ending == extension(it))
                || is_binary(it)
        };
        return match files.iter().find(|it| !is_stray(it)) {
            Some(source) => {
                unsupported(format!("no language has the ending .{}", extension(source)))
            }
            None if is_executable(path) && !is_binary(path) => {
                Ok(Some(Program::Executable(path.into())))
            }
            None => {
                dir.tree.ignore(
                    path,
                    if is_binary(path) { "a compiled program" } else { "no program" },
                );
                Ok(None)
            }
        };
    };
    let is_source = |file: &&PathBuf| !path.is_dir() || is_in(language, file);
    let sources: Vec<&PathBuf> = files.iter().filter(is_source).collect();
    let entry = entry_point(dir, path, language, &sources, hints.entry.as_deref())?;
    let language = if hints.language.is_none() && is_python_2(language, &sources) {
        dir.languages.named("python2")?
    } else {
        language
    };
    let mut source = dir.tree.scanner().reach(entry, language).source;
    if path.is_dir() {
        add_rest_of_folder(dir, &mut source, &files);
    } else if language.links == Links::Folder {
        // The files beside it are other programs.
        source.linked.clear();
    }
    Ok(Some(Program::Source(source)))
}

/// What `include` adds to the solvers of each language.
pub fn included(dir: PackageDir) -> Result<Vec<Addition>> {
    let (mut additions, mut unused) = (Vec::new(), Vec::new());
    for folder in entries(dir, &dir.folder.join("include"))?.iter().filter(|it| it.is_dir()) {
        let code = file_name(folder);
        let files = by_path_under(folder, files_under(dir, folder)?);
        let of_language = |language: &Language| {
            let is_driver = |(name, file): &(&PathBuf, &PathBuf)| {
                is_in(language, file)
                    && if language.main.is_some() {
                        dir.tree.scanner().has_main(file, language)
                    } else {
                        is_called_main(name)
                    }
            };
            let driver = files.iter().find(is_driver).map(|(name, _)| name.clone());
            Addition {
                language: Some(language.id.clone()),
                files: files.clone(),
                driver,
                ..Addition::default()
            }
        };
        if code != "default" && dir.languages.named(language_id(&code)).is_err() {
            unused.push(shown(folder));
        }
        let languages =
            dir.languages.all().filter(|it| code == "default" || it.id == language_id(&code));
        additions.extend(
            languages.filter(|it| it.like.is_none()).map(|it| (code == "default", of_language(it))),
        );
    }
    if !unused.is_empty() {
        let text =
            format!("no known language has the code of {}, so no solver gets it", listed(&unused));
        dir.tree.warn(dir.folder, text);
    }
    additions.sort_by_key(|&(is_default, _)| is_default);
    Ok(additions.into_iter().map(|(_, addition)| addition).collect())
}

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
        // They are copied for the program, so a link would take it past the sandbox.
        let inside =
            folder.with_file_name("").canonicalize()?.join(folder.file_name().unwrap_or_default());
        let is_in_package = inside.starts_with(dir.folder.canonicalize()?);
        files.retain(|file| {
            file.canonicalize().is_ok_and(|it| {
                (is_in_package && it.starts_with(&inside)) || dir.languages.is_code(&it)
            })
        });
    }
    files.sort();
    Ok(files)
}

fn by_path_under(folder: &Path, files: Vec<PathBuf>) -> BTreeMap<PathBuf, PathBuf> {
    files
        .into_iter()
        .filter_map(|file| Some((file.strip_prefix(folder).ok()?.into(), file)))
        .collect()
}

fn is_in(language: &Language, file: &Path) -> bool {
    language.extensions.iter().any(|it| it == extension(file))
        || (language.id == "python2" && extension(file) == "py")
}

fn most_used_language<'a>(dir: PackageDir<'a>, files: &[PathBuf]) -> Option<&'a Arc<Language>> {
    let languages: Vec<_> = files
        .iter()
        .filter(|it| !is_binary(it))
        .filter_map(|it| dir.languages.of_program(it))
        .collect();
    let count =
        |language: &Language| languages.iter().filter(|it| family(it) == family(language)).count();
    languages.iter().rev().max_by_key(|it| (it.id != "shell", count(it))).copied()
}

fn entry_point<'a>(
    dir: PackageDir,
    program: &Path,
    language: &Arc<Language>,
    sources: &[&'a PathBuf],
    named: Option<&str>,
) -> Result<&'a Path> {
    if let Some(name) = named.filter(|_| program.is_dir()) {
        // A file, or a class such as `pkg.Main` or `MainKt`.
        let class = name.rsplit('.').next().unwrap_or(name);
        let is_class = |file: &Path| {
            [class, class.trim_end_matches("Kt")]
                .iter()
                .any(|it| file_stem(file).eq_ignore_ascii_case(it))
        };
        match sources.iter().find(|file| file.ends_with(name) || is_class(file)) {
            Some(file) => return Ok(file),
            None if language.main.is_some() => {}
            None => bail!("{} has no entry point `{name}`", shown(program)),
        }
    }
    let parts: Vec<PathBuf> =
        sources.iter().flat_map(|it| dir.tree.scanner().reach(it, language).parts).collect();
    let unlikeliness = |file: &&&PathBuf| {
        (!dir.tree.scanner().has_main(file, language), !is_called_main(file), parts.contains(file))
    };
    match sources.iter().min_by_key(unlikeliness) {
        Some(file) => Ok(file),
        None => bail!("{} has no source in {}", shown(program), language.id),
    }
}

fn is_called_main(file: &Path) -> bool {
    ["main", "__main__"].iter().any(|it| file_stem(file).eq_ignore_ascii_case(it))
}

fn add_rest_of_folder(dir: PackageDir, source: &mut Source, files: &[PathBuf]) {
    let mut data = Vec::new();
    for file in files.iter().filter(|it| !is_binary(it)) {
        let is_known = source.files().any(|own| own == file);
        let is_source = is_in(&source.language, file);
        if !is_source && !source.language.headers.iter().any(|it| it == extension(file)) {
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

/// Old packages call both versions `.py`, and not all say which on their first line.
fn is_python_2(language: &Language, sources: &[&PathBuf]) -> bool {
    static OLD_WAYS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let pattern = r#"^[^#'"\n]*(?:\bprint +[\w'"\[-]|\b(?:raw_input|xrange)\b)"#;
        RegexBuilder::new(pattern).unicode(false).multi_line(true).build().ok()
    });
    let is_old = |file: &&PathBuf| match interpreter(file) {
        Some(name) if name.contains(['2', '3']) => {
            name.trim_start_matches(char::is_alphabetic).starts_with('2')
        }
        _ => {
            let text = read_text(file).unwrap_or_default();
            let is_adapted = [
                "xrange =",
                "raw_input =",
                "def xrange",
                "def raw_input",
                "NameError",
                "version_info",
            ]
            .iter()
            .any(|it| text.contains(it));
            let code: String =
                text.split("\"\"\"").flat_map(|it| it.split("'''")).step_by(2).collect();
            !is_adapted && OLD_WAYS.as_ref().is_some_and(|it| it.is_match(code.as_bytes()))
        }
    };
    family(language) == "python" && sources.iter().any(is_old)
}

fn is_binary(file: &Path) -> bool {
    let head = file.is_file().then(|| read_up_to(File::open(file).ok()?, 1024).ok()).flatten();
    head.is_some_and(|it| {
        it.contains(&0) && !it.starts_with(b"\xff\xfe") && !it.starts_with(b"\xfe\xff")
    })
}
