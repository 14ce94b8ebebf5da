//! Tells whether C or C++ sources implement a header, or only use it.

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
    let names = |text: &str, pattern: &Regex| {
        let code = without_comments_and_strings(text, "cpp");
        HashSet::<_>::from_iter(pattern.captures_iter(&code).map(|found| found[1].to_owned()))
    };
    let [one, other] = sources.map(|source| names(source, &DEFINITION));
    names(header, &DECLARATION).iter().any(|name| one.contains(name) && other.contains(name))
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
