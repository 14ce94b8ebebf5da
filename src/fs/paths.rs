//! Takes paths apart, and formats them for messages, reports and shells.

use std::env;
use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use parking_lot::RwLock;

use crate::text::escape;

/// An absolute path without `.` or `..`. Links stay as they are, since they are part of a layout.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component != Component::ParentDir {
            resolved.push(component);
            continue;
        }
        if resolved.is_symlink() {
            resolved = resolved.canonicalize()?;
        }
        resolved.pop();
    }
    Ok(resolved)
}

/// Each folder into which an archive was unpacked, and that archive's path.
static UNPACKED: RwLock<Vec<(PathBuf, PathBuf)>> = RwLock::new(Vec::new());

/// A path for a message: printable, and short when it is in the working folder.
pub fn shown(path: &Path) -> String {
    for (folder, archive) in UNPACKED.read().iter() {
        if let Ok(inside) = path.strip_prefix(folder) {
            return slashed(from_here(&PathBuf::from_iter(archive.iter().chain(inside))));
        }
    }
    slashed(from_here(path))
}

/// The archive that this path was unpacked from, if any.
pub fn archive_of(path: &Path) -> Option<PathBuf> {
    let unpacked = UNPACKED.read();
    unpacked.iter().find(|(folder, _)| path.starts_with(folder)).map(|(_, archive)| archive.clone())
}

/// Makes `shown` format the paths in `folder` as paths in `archive`.
pub fn show_as_unpacked(folder: &Path, archive: &Path) {
    UNPACKED.write().push((folder.into(), archive.into()));
}

/// ojrun's own folder under an XDG base folder, such as `XDG_CACHE_HOME` or else `~/.cache`.
fn user_folder(variable: &str, in_home: &str) -> Option<PathBuf> {
    match env::var_os(variable).map(PathBuf::from) {
        Some(base) if base.is_absolute() => Some(base.join("ojrun")),
        _ => Some(env::home_dir()?.join(in_home).join("ojrun")),
    }
}

pub fn cache_folder() -> Option<PathBuf> {
    user_folder("XDG_CACHE_HOME", ".cache")
}

/// The folder in which users can keep one `testlib.h` for all their problems.
pub fn header_folder() -> Option<PathBuf> {
    user_folder("XDG_CONFIG_HOME", ".config")
}

/// A path as printable text, `.` when it is empty.
pub fn slashed(path: &Path) -> String {
    match path.as_os_str().as_bytes() {
        b"" => ".".into(),
        bytes => escape(bytes),
    }
}

/// A path that can be pasted into a shell as an argument.
pub fn shell_path(path: &Path) -> String {
    match from_here(path).as_os_str().as_bytes() {
        b"" => ".".into(),
        bytes if bytes.starts_with(b"-") => shell_word([b"./", bytes].concat()),
        bytes => shell_word(bytes),
    }
}

/// A word that a shell reads back as these bytes.
pub fn shell_word(word: impl AsRef<[u8]>) -> String {
    let word = word.as_ref();
    let printable = escape(word);
    let is_plain = |c: char| c.is_alphanumeric() || "+-./:=@_,%".contains(c);
    if printable.as_bytes() != word {
        format!("$'{}'", word.escape_ascii())
    } else if !word.is_empty() && printable.chars().all(is_plain) {
        printable
    } else {
        format!("'{}'", printable.replace('\'', r"'\''"))
    }
}

pub fn file_name(path: &Path) -> String {
    escape(path.file_name().unwrap_or_default().as_bytes())
}

pub fn file_stem(path: &Path) -> String {
    escape(path.file_stem().unwrap_or_default().as_bytes())
}

pub fn extension(path: &Path) -> &str {
    str::from_utf8(extension_bytes(path)).unwrap_or_default()
}

/// The same as bytes, which is faster where it is done for every case.
pub fn extension_bytes(path: &Path) -> &[u8] {
    let mut bytes = path.as_os_str().as_bytes();
    if matches!(bytes.last(), Some(b'/' | b'.')) {
        bytes = split_path(path).1;
    }
    match bytes.iter().rposition(|&byte| byte == b'.' || byte == b'/') {
        Some(dot) if dot > 0 && bytes[dot] == b'.' && bytes[dot - 1] != b'/' => &bytes[dot + 1..],
        _ => b"",
    }
}

/// A path's folder and name. `Path`'s own methods would take most of the time of discovery, so they
/// get only the unusual paths, such as `a//b`, `a/./b` and `a/..`.
pub fn split_path(path: &Path) -> (&Path, &[u8]) {
    let bytes = path.as_os_str().as_bytes();
    if let Some(slash) = bytes.iter().rposition(|&byte| byte == b'/')
        && !matches!(bytes[..slash].last(), None | Some(b'/' | b'.'))
        && !matches!(bytes.last(), Some(b'/' | b'.'))
    {
        return (OsStr::from_bytes(&bytes[..slash]).as_ref(), &bytes[slash + 1..]);
    }
    (path.parent().unwrap_or(Path::new("")), path.file_name().unwrap_or_default().as_bytes())
}

/// Whether a path is `folder` or is inside it. It compares bytes, which is several times as fast as
/// `Path::starts_with`, so both must be written the same way.
pub fn is_under(path: &Path, folder: impl AsRef<Path>) -> bool {
    let folder = folder.as_ref().as_os_str().as_bytes();
    match path.as_os_str().as_bytes().strip_prefix(folder) {
        Some(rest) => rest.is_empty() || rest.starts_with(b"/") || folder.ends_with(b"/"),
        None => false,
    }
}

pub fn from_here(path: &Path) -> &Path {
    static HERE: LazyLock<PathBuf> = LazyLock::new(|| env::current_dir().unwrap_or_default());
    path.strip_prefix(&*HERE).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_split_as_the_standard_library_splits_them() {
        for path in [
            "/a/b.in", "/a", "a.b.c", "a/.in", "a/b./", "a/./b.x", "a//b", "a/..", "a/b.", "", "/",
            "./a.c",
        ]
        .map(Path::new)
        {
            assert_eq!(split_path(path).0, path.parent().unwrap_or("".as_ref()));
            assert_eq!(extension(path), path.extension().unwrap_or_default());
        }
    }

    #[test]
    fn words_are_quoted_only_when_a_shell_needs_it() {
        assert_eq!(shell_word("a/λ.cpp"), "a/λ.cpp");
        assert_eq!(shell_word("it's $HOME"), r"'it'\''s $HOME'");
        assert_eq!(shell_word(b"a\n\xff"), r"$'a\n\xff'");
        assert_eq!(shell_word(""), "''");
        assert_eq!(shell_path(Path::new("-x.in")), "./-x.in");
    }
}
