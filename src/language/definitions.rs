//! Tells which functions sources define, and so whether one is a library or a variant of another.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::comments::without_comments_and_strings;
use crate::text::regex;

/// The start of a function that is no method. The group is its name.
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^\w[^\n;(){}=]*[ \t*&>](\w+)\s*\([^;{}]*\)\s*\{"));
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| regex(r"(\w+)\s*\([^;{}]*\)\s*;"));

/// Whether two sources define the same function of a header, so that they cannot be linked together.
pub fn implement_the_same(sources: [&str; 2], header: &str) -> bool {
    let [one, other] = sources.map(|source| names(source, &DEFINITION));
    names(header, &DECLARATION).iter().any(|name| one.contains(name) && other.contains(name))
}

/// Whether a source calls a function that `library` defines, and that it does not define itself.
pub fn calls_function_of(source: &str, library: &str) -> bool {
    static CALL: LazyLock<Regex> = LazyLock::new(|| regex(r"(\w+)\s*\("));
    static ANY_DEFINITION: LazyLock<Regex> =
        LazyLock::new(|| regex(r"[\w>*&][ \t*&:]+(\w+)\s*\([^;{}()]*\)\s*(?:const\s*)?\{"));
    let [own, offered] = [source, library].map(|text| names(text, &ANY_DEFINITION));
    names(source, &CALL).iter().any(|name| offered.contains(name) && !own.contains(name))
}

/// Whether two Go sources define the same function, so that they cannot be in one program.
pub fn define_the_same_in_go(sources: [&str; 2]) -> bool {
    static FUNCTION: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^func\s+(\w+)"));
    let [one, other] = sources.map(|source| names(source, &FUNCTION));
    one.intersection(&other).any(|name| name != "init")
}

/// What the first group of a pattern matches, outside comments and strings.
fn names(text: &str, pattern: &Regex) -> HashSet<String> {
    let code = without_comments_and_strings(text, "cpp");
    pattern.captures_iter(&code).map(|found| found[1].to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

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
