//! The line of a solver's own source at which it crashed, as its standard error gives it.

use crate::fs::file_name;
use crate::model::Program;

/// Such as `main.cpp:12`.
pub fn line(errors: &[u8], program: &Program) -> Option<String> {
    let errors = String::from_utf8_lossy(errors);
    let names: Vec<String> = program.files().into_iter().map(file_name).collect();
    let mut places =
        errors.lines().filter_map(|line| names.iter().find_map(|name| place(line, name)));
    // Python lists the innermost call last.
    if errors.contains("most recent call last") { places.next_back() } else { places.next() }
}

fn place(line: &str, name: &str) -> Option<String> {
    line.match_indices(name).find_map(|(at, _)| {
        let is_whole = !line[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '-');
        let rest = &line[at + name.len()..];
        let rest = ["\", line ", ":line ", ":"].iter().find_map(|mark| rest.strip_prefix(mark))?;
        let number = rest
            .split(|c: char| !c.is_ascii_digit())
            .next()
            .filter(|it| is_whole && !it.is_empty())?;
        Some(format!("{name}:{number}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_own_line_is_found() {
        let found = |errors: &str| line(errors.as_bytes(), &Program::Executable("/p/a.x".into()));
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
