//! Files that a program may read as it runs, to judge by the names in its source or on its command line.
//!
//! Taking one too many costs only a run that was not needed.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::language::Languages;
use crate::language::imports::Scanner;
use crate::model::{Language, Program, Source};
use crate::text::{absolute, extension, read_text};

const QUOTES: [char; 2] = ['"', '\''];
const EVER_CHANGING: [&str; 3] = ["/dev", "/proc", "/sys"];
const SEARCH_VARIABLE: &str = "PYTHONPATH";
const SEARCH_WORDS: [&str; 2] = ["sys.path", "addsitedir"];
const MOST_SOURCES: usize = 200;
const MOST_NAMES: usize = 2000;
const MOST_PIECES: usize = 4;
const MOST_LEVELS: usize = 2;
const MOST_IN_FOLDER: usize = 2000;

/// Those by a program's sources, such as a word list, a helper script, or a folder that it puts on
/// its search path, and those that the code among them names in its turn.
pub fn mentioned_in(program: &Program) -> BTreeSet<PathBuf> {
    let Program::Source(Source { language, entry, .. }) = program else { return BTreeSet::new() };
    let (sources, scanner) = (program.files(), Scanner::default());
    let mut search_path = set_by_variable(language, entry);
    let mut queue = Vec::from_iter(sources.iter().map(|it| it.to_path_buf()));
    let (mut found, languages) = (BTreeSet::new(), Languages::builtin());
    for index in 0..MOST_SOURCES {
        let Some(source) = queue.get(index).cloned() else { break };
        let text = read_text(&source).unwrap_or_default();
        // A shell needs no quotes. In a library's header, each `a.b` would cost a look.
        let has_bare_names = index == 0 || matches!(extension(&source), "sh" | "bash");
        let bare = names(if has_bare_names { &text } else { "" })
            .filter(|it| extension(it.as_ref()).starts_with(char::is_alphabetic));
        let quoted = quoted_paths(&text);
        let names = BTreeSet::from_iter(bare.chain(quoted.iter().map(String::as_str)));
        // A lone dot is far more often a cell of a grid than the folder.
        let names =
            names.into_iter().filter(|it| it.contains(char::is_alphanumeric)).take(MOST_NAMES);
        let near = names.flat_map(|name| {
            BTreeSet::from([&source, &queue[0]].map(|it| it.with_file_name(name)))
        });
        let near = near.flat_map(|it| absolute(&it)).flat_map(|it| files_at(&it));
        search_path.extend(set_by_source(&source, &text, &quoted));
        let modules =
            search_path.iter().flat_map(|it| scanner.imported_from(it, &source, language));
        for file in Vec::from_iter(near.chain(far_files(&source, &text, &quoted)).chain(modules)) {
            if !sources.contains(&file.as_path()) && found.insert(file.clone()) {
                queue.extend(languages.is_code(&file).then_some(file));
            }
        }
    }
    found
}

/// Those that it names in full, or from a folder above its own if it has a way to climb there.
fn far_files(source: &Path, text: &str, quoted: &[String]) -> Vec<PathBuf> {
    let climbs = ["parent", "dirname"].iter().any(|word| text.contains(word));
    let above = source.ancestors().skip(2).take(if climbs { MOST_LEVELS } else { 0 });
    let climbed = above.flat_map(|folder| quoted.iter().take(MOST_NAMES).map(|it| folder.join(it)));
    climbed.chain(absolute_paths(text)).filter(|it| it.is_file()).collect()
}

fn absolute_paths(text: &str) -> impl Iterator<Item = PathBuf> {
    let paths = text.split(QUOTES).filter(|it| it.starts_with('/') && !it.contains('\n'));
    let is_steady = |path: &PathBuf| !EVER_CHANGING.iter().any(|folder| path.starts_with(folder));
    paths.map(PathBuf::from).filter(is_steady).take(MOST_NAMES)
}

/// The folders in which Python is told to look for modules.
fn set_by_variable(language: &Language, entry: &Path) -> BTreeSet<PathBuf> {
    let folder = entry.parent().unwrap_or(entry).to_string_lossy();
    let is_python = language.extensions.iter().any(|it| it.starts_with("py"));
    let configured =
        language.env.get(SEARCH_VARIABLE).map(|it| it.replace("{dir}", &folder).into());
    let list = configured.or_else(|| env::var_os(SEARCH_VARIABLE)).filter(|_| is_python);
    list.iter().flat_map(env::split_paths).filter(|it| it.is_absolute()).collect()
}

/// The folders that a source may add to them: those above it, and those that it names from there or in full.
fn set_by_source(source: &Path, text: &str, quoted: &[String]) -> Vec<PathBuf> {
    if !SEARCH_WORDS.iter().any(|word| text.contains(word)) {
        return Vec::new();
    }
    let above = source.ancestors().skip(1);
    let named =
        above.clone().flat_map(|folder| quoted.iter().take(MOST_NAMES).map(|it| folder.join(it)));
    let folders = above.map(PathBuf::from).chain(named).chain(absolute_paths(text));
    folders.filter(|it| it.is_dir()).flat_map(|it| absolute(&it)).collect()
}

/// Each name in quotes, and those that follow each other on a line as one path, as in `join("..", "lib")`.
fn quoted_paths(text: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for line in text.lines().filter(|it| it.contains(QUOTES)) {
        let is_name = |it: &&str| it.chars().all(|c| is_in_name(c) || c == ' ');
        let pieces = line.split(QUOTES).filter(is_name).map(|it| it.trim_matches([' ', '/']));
        let pieces = Vec::from_iter(pieces.filter(|it| !it.is_empty()));
        paths.extend(
            (1..=MOST_PIECES).flat_map(|count| pieces.windows(count)).map(|it| it.join("/")),
        );
    }
    paths
}

/// Those that one word of a command names, also as in `-fa.awk`, `--script=a.py`, `sh -c 'awk -f a.awk'`, `-m a` or `java Main`.
pub fn named_by(word: &OsStr, folder: &Path) -> BTreeSet<PathBuf> {
    let text = word.to_string_lossy();
    let parts = text
        .split(|c| !is_in_name(c))
        .flat_map(|it| [Some(it), it.strip_prefix('-').and_then(|it| it.get(1..))])
        .flatten();
    let parts = parts
        .chain(text.split(QUOTES))
        .filter(|it| it.contains(char::is_alphanumeric))
        .map(OsStr::new);
    let paths =
        [word].into_iter().chain(parts).filter(|it| !it.is_empty()).map(|it| folder.join(it));
    paths
        .flat_map(|it| [it.with_added_extension("class"), it.with_added_extension("py"), it])
        .flat_map(|it| files_at(&it))
        .collect()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_-./".contains(c)
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_name(c)).map(|it| it.trim_start_matches('/'))
}

/// The file itself, or the code in the folder.
fn files_at(path: &Path) -> Vec<PathBuf> {
    match path.metadata() {
        Ok(found) if found.is_dir() => {
            let (languages, entries) = (
                Languages::builtin(),
                WalkDir::new(path).sort_by_file_name().into_iter().flatten(),
            );
            let is_code =
                |it: &PathBuf| languages.is_code(it) || matches!(extension(it), "class" | "jar");
            entries.take(MOST_IN_FOLDER).map(|it| it.into_path()).filter(is_code).collect()
        }
        found => Vec::from_iter(found.is_ok_and(|it| it.is_file()).then(|| path.into())),
    }
}
