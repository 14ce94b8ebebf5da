//! Evaluates Go's `//go:build` lines, which `go build` ignores in the files that it is given by name.

use std::env::consts;

/// Whether a source's constraint leaves it out on this machine. `flags` may add tags, as `-tags local` does.
pub fn is_left_out(source: &str, flags: &[String]) -> bool {
    let mut head = source.lines().take_while(|line| !line.starts_with("package "));
    let Some(constraint) = head.find_map(|line| line.strip_prefix("//go:build ")) else {
        return false;
    };
    !holds(constraint, flags)
}

/// `||` binds less than `&&`, and that less than `!`.
fn holds(expression: &str, flags: &[String]) -> bool {
    let expression = expression.trim();
    if let Some((left, right)) = split_outside_parentheses(expression, "||") {
        holds(left, flags) || holds(right, flags)
    } else if let Some((left, right)) = split_outside_parentheses(expression, "&&") {
        holds(left, flags) && holds(right, flags)
    } else if let Some(rest) = expression.strip_prefix('!') {
        !holds(rest, flags)
    } else if let Some(inner) = expression.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'))
    {
        holds(inner, flags)
    } else {
        is_set(expression, flags)
    }
}

fn split_outside_parentheses<'a>(text: &'a str, operator: &str) -> Option<(&'a str, &'a str)> {
    let is_outside = |before: &str| before.matches('(').count() == before.matches(')').count();
    let (at, _) = text.match_indices(operator).find(|&(at, _)| is_outside(&text[..at]))?;
    Some((&text[..at], &text[at + operator.len()..]))
}

fn is_set(tag: &str, flags: &[String]) -> bool {
    let system = if consts::OS == "macos" { "darwin" } else { consts::OS };
    let processor = if consts::ARCH == "aarch64" { "arm64" } else { "amd64" };
    [system, processor, "unix", "gc", "cgo"].contains(&tag)
        || tag.starts_with("go1.")
        || flags.iter().flat_map(|flag| flag.split(['=', ',', ' '])).any(|word| word == tag)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_are_evaluated() {
        for (constraint, expected) in [
            ("ignore", true),
            ("!debug", false),
            ("local", false),
            ("windows || unix && go1.18", false),
            ("!(windows || gc) && unix", true),
        ] {
            let source = format!("//go:build {constraint}\n\npackage main");
            assert_eq!(is_left_out(&source, &["-tags=local".into()]), expected, "{constraint}");
        }
    }
}
