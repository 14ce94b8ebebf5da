//! Tells whether a C or C++ source implements a header, or only uses it.

use std::sync::LazyLock;

use regex::Regex;

use super::comments::without_comments_and_strings;
use crate::text::regex;

/// The start of a function that is no method. The group is its name.
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^\w[^\n;(){}=]*[ \t*&>](\w+)\s*\([^;{}]*\)\s*\{"));
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| regex(r"(\w+)\s*\([^;{}]*\)\s*;"));

/// Whether a source defines a function that the header declares.
pub fn implements(source: &str, header: &str) -> bool {
    let [source, header] = [source, header].map(|text| without_comments_and_strings(text, "cpp"));
    let declared =
        Vec::from_iter(DECLARATION.captures_iter(&header).map(|found| found.extract::<1>().1));
    DEFINITION.captures_iter(&source).any(|found| declared.contains(&found.extract().1))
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
            assert_eq!(implements(source, header), expected, "{source}");
        }
    }
}
