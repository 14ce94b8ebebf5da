//! Finds where and why a solver's debug build crashed, in its standard error.

use std::sync::LazyLock;

use regex::Regex;

use crate::fs::file_name;
use crate::model::Program;
use crate::text::regex;

/// The first line of AddressSanitizer's report. The group is the kind of error.
static ADDRESS_ERROR: LazyLock<Regex> =
    LazyLock::new(|| regex(r"==ERROR: AddressSanitizer: ([A-Za-z-]+)"));

/// The first line of UndefinedBehaviorSanitizer's report. The group is the words before any value.
static UNDEFINED_BEHAVIOUR: LazyLock<Regex> =
    LazyLock::new(|| regex(r":[0-9]+:[0-9]+: runtime error: ([a-z -]+)"));

/// Why a sanitizer has stopped the program.
pub fn sanitizer_message(stderr: &[u8]) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let Some(error) = ADDRESS_ERROR.captures(&stderr) else {
        let cause = UNDEFINED_BEHAVIOUR.captures(&stderr)?;
        return Some(format!("undefined behaviour ({})", cause[1].trim_end()));
    };
    Some(match &error[1] {
        "ABRT" => "an abort or a failed assertion".into(),
        kind => format!("AddressSanitizer reports {kind}"),
    })
}

/// The innermost place in the program's own files, such as `main.cpp:12`.
pub fn place(stderr: &[u8], program: &Program) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let names: Vec<String> = program.files().into_iter().map(file_name).collect();
    let mut places =
        stderr.lines().filter_map(|line| names.iter().find_map(|name| place_in(line, name)));
    // Python lists the innermost call last.
    if stderr.contains("most recent call last") { places.next_back() } else { places.next() }
}

/// The first place in this line that has this file name and a line number.
pub(super) fn place_in(line: &str, name: &str) -> Option<String> {
    line.match_indices(name).find_map(|(start, _)| {
        if line[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '-') {
            return None;
        }
        let rest = &line[start + name.len()..];
        let rest =
            ["\", line ", ":line ", ":"].iter().find_map(|joint| rest.strip_prefix(joint))?;
        let number = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        (!number.is_empty()).then(|| format!("{name}:{number}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_own_line_is_found() {
        let found = |stderr: &str| place(stderr.as_bytes(), &Program::Executable("/p/a.x".into()));
        assert_eq!(
            found("#0 /lib/data.x:3\n#1 f /p/a.x:12:5\n#2 main /p/a.x:20").unwrap(),
            "a.x:12"
        );
        let traceback =
            "(most recent call last):\n File \"a.x\", line 9\n File \"a.x\", line 2, in f";
        assert_eq!(found(traceback).unwrap(), "a.x:2");
        assert_eq!(found("a.x: failed"), None);
    }
}
