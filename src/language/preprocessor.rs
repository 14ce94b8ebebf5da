//! Follows the simple conditions in a C or C++ source, such as `#ifdef LOCAL`.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::comments::without_comments;
use crate::text::regex;

/// A directive, and the rest of its line.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*#\s*(\w+)\s*(.*?)\s*$"));
/// A test of one macro or number. The groups are `!`, `defined` and that word.
static SIMPLE_CONDITION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(!?)\s*(defined\b|)[\s(]*(\w+)[\s)]*$"));

/// A source without its comments, and without the lines that are not compiled under these flags.
/// Lines under a condition that cannot be decided are kept.
pub fn active_code(source: &str, flags: &[String]) -> String {
    let source = without_comments(source, "cpp");
    let defined = flags.iter().filter_map(|flag| flag.strip_prefix("-D"));
    let mut macros =
        HashMap::from_iter(defined.map(|one| one.split_once('=').unwrap_or((one, "1"))));
    let mut conditions: Vec<Option<bool>> = Vec::new();
    let mut code = String::new();
    for line in source.lines() {
        let is_active = !conditions.contains(&Some(false));
        if is_active {
            code.extend([line, "\n"]);
        }
        let Some((_, [directive, rest])) = DIRECTIVE.captures(line).map(|found| found.extract())
        else {
            continue;
        };
        match (directive, conditions.last_mut()) {
            ("if", _) => conditions.push(decide(rest, &macros)),
            ("ifdef", _) => conditions.push(decide(&format!("defined {rest}"), &macros)),
            ("ifndef", _) => conditions.push(decide(&format!("!defined {rest}"), &macros)),
            ("elif", Some(last)) => *last = (*last == Some(true)).then_some(false),
            ("else", Some(last)) => *last = last.map(|held| !held),
            ("endif", _) => {
                conditions.pop();
            }
            ("define", _) if is_active => {
                macros.extend([rest.split_once([' ', '\t']).unwrap_or((rest, ""))])
            }
            ("undef", _) if is_active => {
                macros.remove(rest);
            }
            _ => {}
        }
    }
    code
}

/// Whether a condition holds. `None` unless it is simple and tests none of the compiler's own macros.
fn decide(condition: &str, macros: &HashMap<&str, &str>) -> Option<bool> {
    let [not, defined, word] = SIMPLE_CONDITION.captures(condition)?.extract().1;
    let holds = match macros.get(word) {
        Some(value) => !defined.is_empty() || value.trim() != "0",
        None if word.starts_with("__") => return None,
        None => word == "true" || word.parse().is_ok_and(|number: u64| number > 0),
    };
    Some(holds == not.is_empty())
}

/// Whether some `active_code` includes a file of this name.
pub fn includes(code: &str, name: &str) -> bool {
    let mut directives = code.lines().filter_map(|line| DIRECTIVE.captures(line));
    directives.any(|found| &found[1] == "include" && found[2].trim_matches('"') == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_include_counts_if_its_condition_holds() {
        for (start, end, expected) in [
            ("", "", true),
            ("//", "", false),
            ("#ifdef LOCAL\n", "#endif", false),
            ("#define LOCAL\n#ifdef LOCAL\n", "#endif", true),
            ("#ifndef BOJ\n", "#endif", true),
            ("#ifndef EVAL\n", "#endif", false),
            ("#ifdef EVAL\n#else\n", "#endif", false),
            ("#if 0\n#endif\n", "", true),
            ("/*\n", "*/", false),
            ("#ifdef __linux__\n", "#endif", true),
            ("#define LOCAL 0\n#if LOCAL\n", "#endif", false),
            ("#undef EVAL\n#ifndef EVAL\n", "#endif", true),
            ("#if 1\n", "#endif", true),
            ("#if DEBUG\n", "#endif", false),
            ("#if !defined(EVAL) // not on the judge\n", "#endif", false),
            ("#if __has_include(<x.h>)\n", "#endif", true),
        ] {
            let source = format!("{start}#include \"grader.c\"\n{end}");
            let code = active_code(&source, &["-DEVAL=1".into()]);
            assert_eq!(includes(&code, "grader.c"), expected, "{source}");
        }
    }
}
