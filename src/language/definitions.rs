//! What the text of a C or C++ source says without a compiler: what it defines, and what it includes.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::comments::{without_comments, without_comments_and_strings};
use crate::text::regex;

/// The start of a function that is no method. The group is its name.
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^\w[^\n;(){}=]*[ \t*&>](\w+)\s*\([^;{}]*\)\s*\{"));
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| regex(r"(\w+)\s*\([^;{}]*\)\s*;"));
/// A preprocessor directive, and the rest of its line.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*#\s*(\w+)\s*(.*?)\s*$"));
/// A condition that tests one macro or number. The groups are the `!` and that word.
static SIMPLE_CONDITION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(!?)\s*(?:defined\b)?[\s(]*(\w+)[\s)]*$"));

/// Whether two sources define the same function of a header, so that they cannot be linked together.
pub fn implement_the_same(sources: [&str; 2], header: &str) -> bool {
    let names = |text: &str, pattern: &Regex| {
        let code = without_comments_and_strings(text, "cpp");
        HashSet::<_>::from_iter(pattern.captures_iter(&code).map(|found| found[1].to_owned()))
    };
    let [one, other] = sources.map(|source| names(source, &DEFINITION));
    names(header, &DECLARATION).iter().any(|name| one.contains(name) && other.contains(name))
}

/// Whether some `active_code` includes a file of this name.
pub fn includes(code: &str, name: &str) -> bool {
    let mut directives = code.lines().filter_map(|line| DIRECTIVE.captures(line));
    directives.any(|found| &found[1] == "include" && found[2].trim_matches('"') == name)
}

/// A source without its comments, and without the lines that are not compiled under these flags.
/// A condition that tests more than one macro or number keeps all its lines.
pub fn active_code(source: &str, flags: &[String]) -> String {
    let source = without_comments(source, "cpp");
    let defined = flags.iter().filter_map(|flag| flag.strip_prefix("-D")?.split('=').next());
    let mut macros = HashSet::<_>::from_iter(defined.chain(["__cplusplus", "__GNUC__", "1"]));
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
        match directive {
            "if" | "ifdef" | "ifndef" => {
                let holds = SIMPLE_CONDITION.captures(rest).map(|found| {
                    let is_negated = directive == "ifndef" || &found[1] == "!";
                    macros.contains(&found[2]) != is_negated
                });
                conditions.push(holds);
            }
            "elif" | "else" => {
                if let Some(last) = conditions.last_mut() {
                    *last = last.filter(|&held| held || directive == "else").map(|held| !held);
                }
            }
            "endif" => {
                conditions.pop();
            }
            "define" if is_active => macros.extend(rest.split_whitespace().next()),
            _ => {}
        }
    }
    code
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

    #[test]
    fn a_definition_is_told_from_a_call() {
        let header = "std::vector<int> split(int n,\n    int m);";
        for (source, expected) in [
            ("vector<int> split(int n, int m) {}", true),
            ("int *split(int n,\n  int m)\n{\n}", true),
            ("int solve(int n) { return split(n, 1)[0]; }", false),
            ("void f() {\nif (split(1, 2).size()) {}\n}", false),
            ("// int split(int n) {}", false),
            ("void Tree::split(int n) {}", false),
        ] {
            assert_eq!(
                implement_the_same([source, "int split() {}"], header),
                expected,
                "{source}"
            );
        }
    }
}
