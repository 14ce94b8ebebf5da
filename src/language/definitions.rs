//! What a C or C++ source does with another file: whether it implements it, or includes it.

use std::sync::LazyLock;

use regex::Regex;

use super::comments::without_comments_and_strings;
use crate::text::regex;

/// The start of a function that is no method. The group is its name.
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^\w[^\n;(){}=]*[ \t*&>](\w+)\s*\([^;{}]*\)\s*\{"));
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| regex(r"(\w+)\s*\([^;{}]*\)\s*;"));
/// A preprocessor directive, and the macro or file that it names.
static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?m)^[ \t]*#[ \t]*(\w+)[ \t]*"?([^\s"]*)"#));

/// Whether a source defines a function that the header declares.
pub fn implements(source: &str, header: &str) -> bool {
    let [source, header] = [source, header].map(|text| without_comments_and_strings(text, "cpp"));
    let declared =
        Vec::from_iter(DECLARATION.captures_iter(&header).map(|found| found.extract::<1>().1));
    DEFINITION.captures_iter(&source).any(|found| declared.contains(&found.extract().1))
}

/// Whether a source includes a file of this name when it is compiled with these flags. It follows
/// `#ifdef` and `#ifndef`, and takes any other condition for false.
pub fn includes(source: &str, name: &str, flags: &[String]) -> bool {
    let macros = flags.iter().filter_map(|flag| flag.strip_prefix("-D")?.split('=').next());
    let mut macros = Vec::from_iter(macros);
    let mut conditions = Vec::new();
    for found in DIRECTIVE.captures_iter(source) {
        let [directive, argument] = found.extract().1;
        let is_active = !conditions.contains(&false);
        match directive {
            "ifdef" => conditions.push(macros.contains(&argument)),
            "ifndef" => conditions.push(!macros.contains(&argument)),
            "if" => conditions.push(false),
            "else" | "endif" => {
                let last = conditions.pop();
                conditions.extend(last.filter(|_| directive == "else").map(|was| !was));
            }
            "define" if is_active => macros.push(argument),
            "include" if is_active && argument == name => return true,
            _ => {}
        }
    }
    false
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
        ] {
            let source = format!("{start}#include \"grader.c\"\n{end}");
            assert_eq!(includes(&source, "grader.c", &["-DEVAL=1".into()]), expected, "{source}");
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
            assert_eq!(implements(source, header), expected, "{source}");
        }
    }
}
