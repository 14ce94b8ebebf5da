//! Reads the Make rules in which compilers list what they read.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::exec::{FileUse, Observation, Operation};
use crate::fs::Stamp;

/// The files that the rules depend on. `folder` is where the compiler ran.
pub fn parse(rules: &[u8], folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for line in rules.split(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"#")) {
        let words = words(line.strip_suffix(b"\\").unwrap_or(line));
        let after_targets =
            words.iter().rposition(|word| word.ends_with(b":")).map_or(0, |at| at + 1);
        let paths = words.into_iter().skip(after_targets).map(OsString::from_vec);
        files.extend(paths.map(|path| folder.join(path)));
    }
    files.sort();
    files.dedup();
    files
}

/// Adds files that a build depends on and may not have opened, as when its compiler has a cache.
pub fn add_to(observation: &mut Observation, files: Vec<PathBuf>, started: SystemTime) {
    for path in files {
        let stamp = Stamp::of(&path);
        // If a file changed during the build, the compiler may have seen either version.
        let build_time = started..SystemTime::now();
        observation.is_partial |= stamp.is_some_and(|stamp| build_time.contains(&stamp.changed));
        observation.files.push(FileUse { path: path.into(), operation: Operation::Open, stamp });
    }
}

/// Splits a line at blanks, and undoes Make's escapes.
fn words(mut line: &[u8]) -> Vec<Vec<u8>> {
    let mut words = Vec::new();
    let mut word = Vec::new();
    while let [first, rest @ ..] = line {
        line = rest;
        match (first, rest) {
            (b'\\', [escaped @ (b' ' | b'#' | b':'), after @ ..])
            | (b'$', [escaped @ b'$', after @ ..]) => {
                word.push(*escaped);
                line = after;
            }
            (b' ' | b'\t', _) => words.push(std::mem::take(&mut word)),
            _ => word.push(*first),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_continuations_and_comments_are_read() {
        let rules =
            b"/o ut/main: a\\ b.c /usr/x.h \\\n  p$$q\\#.h\n\na\\ b.c:\n# env-dep:LEVEL=3\n";
        let files = parse(rules, Path::new("/w"));
        assert_eq!(files, ["/usr/x.h", "/w/a b.c", "/w/p$q#.h"].map(Path::new));
    }
}
