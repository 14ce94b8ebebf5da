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
        // The build may have seen either version of a file that changed under it.
        let build_time = started..SystemTime::now();
        observation.is_partial |= stamp.is_some_and(|stamp| build_time.contains(&stamp.changed));
        observation.files.push(FileUse { path: path.into(), operation: Operation::Open, stamp });
    }
}

fn words(mut line: &[u8]) -> Vec<Vec<u8>> {
    let mut words = vec![Vec::new()];
    loop {
        let (byte, rest) = match line {
            [b'\\', byte @ (b' ' | b'#' | b':'), rest @ ..] | [b'$', byte @ b'$', rest @ ..] => {
                (Some(*byte), rest)
            }
            [b' ' | b'\t', rest @ ..] => (None, rest),
            [byte, rest @ ..] => (Some(*byte), rest),
            [] => break,
        };
        match (byte, words.last_mut()) {
            (Some(byte), Some(word)) => word.push(byte),
            _ => words.push(Vec::new()),
        }
        line = rest;
    }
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
