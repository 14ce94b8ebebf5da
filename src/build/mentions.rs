//! Files that a program may read as it runs, to judge by the names in its source or on its command line.
//!
//! Taking one too many costs only a run that was not needed.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::language::Languages;
use crate::text::{extension, read_text};

const MOST_NAMES: usize = 500;
const MOST_IN_FOLDER: usize = 2000;

/// Those by a source, such as a word list, a helper script, or a folder that it puts on its search path.
pub fn mentioned_in(source: &Path) -> BTreeSet<PathBuf> {
    let text = read_text(source).unwrap_or_default();
    let with_endings =
        names(&text).filter(|it| extension(it.as_ref()).starts_with(char::is_alphabetic));
    let quoted = text
        .split(['"', '\''])
        .filter(|it| !it.is_empty() && it.chars().all(is_in_name))
        .flat_map(names);
    let names = BTreeSet::from_iter(with_endings.chain(quoted)).into_iter().take(MOST_NAMES);
    // A lone dot is far more often a cell of a grid than the folder.
    names
        .filter(|it| it.contains(char::is_alphanumeric))
        .flat_map(|name| files_at(&source.with_file_name(name)))
        .filter(|it| it != source)
        .collect()
}

/// Those that one word of a command names, also as in `-fa.awk`, `--script=a.py`, `sh -c 'awk -f a.awk'` or `java Main`.
pub fn named_by(word: &OsStr, folder: &Path) -> BTreeSet<PathBuf> {
    let text = word.to_string_lossy();
    let parts = text
        .split(|c| !is_in_name(c))
        .flat_map(|it| [Some(it), it.strip_prefix('-').and_then(|it| it.get(1..))])
        .flatten();
    let parts = parts.filter(|it| it.contains(char::is_alphanumeric)).map(OsStr::new);
    let paths =
        [word].into_iter().chain(parts).filter(|it| !it.is_empty()).map(|it| folder.join(it));
    paths
        .flat_map(|it| [it.with_added_extension("class"), it])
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
