//! Reads the Make rules in which compilers list what they read.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use super::cache::Inputs;

/// `folder` is where the compiler ran.
pub fn parse(rules: &[u8], folder: &Path) -> Inputs {
    let mut inputs = Inputs::default();
    for line in rules.split(|&byte| byte == b'\n') {
        if let Some(variable) = line.strip_prefix(b"# env-dep:") {
            let name = variable.split(|&byte| byte == b'=').next().unwrap_or_default();
            inputs.variables.push(String::from_utf8_lossy(name).into());
        } else if !line.starts_with(b"#") {
            let words = words(line.strip_suffix(b"\\").unwrap_or(line));
            let after_targets =
                words.iter().rposition(|word| word.ends_with(b":")).map_or(0, |at| at + 1);
            let paths = words.into_iter().skip(after_targets).map(OsString::from_vec);
            inputs.files.extend(paths.map(|path| folder.join(path)));
        }
    }
    inputs.files.sort();
    inputs.files.dedup();
    inputs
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
    fn escapes_continuations_and_variables_are_read() {
        let rules =
            b"/o ut/main: a\\ b.c /usr/x.h \\\n  p$$q\\#.h\n\na\\ b.c:\n# env-dep:LEVEL=3\n";
        let inputs = parse(rules, Path::new("/w"));
        assert_eq!(inputs.files, ["/usr/x.h", "/w/a b.c", "/w/p$q#.h"].map(Path::new));
        assert_eq!(inputs.variables, ["LEVEL"]);
    }
}
