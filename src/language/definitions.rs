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

/// Whether a C or C++ source defines a function that a grader names, as a solver for that grader must.
pub fn defines_function_for(source: &str, grader: &str) -> bool {
    const KEYWORDS: [&str; 5] = ["if", "for", "while", "switch", "catch"];
    static ANY_DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
        let parameters = r"\((?:[^;{}()]|\([^;{}()]*\))*\)";
        regex(&format!(
            r"(\w+)\s*(?:<[^;{{}}()]*>\s*)?{parameters}[\w\s]*(?:\{{|->|:\s*\w+\s*[({{])"
        ))
    });
    static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"(\w+)"));
    let named = names(grader, &WORD);
    let mut defined = names(source, &ANY_DEFINITION).into_iter();
    defined.any(|name| named.contains(&name) && !KEYWORDS.contains(&name.as_str()))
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
    fn a_solver_defines_a_function_that_its_grader_names() {
        let grader = "int main() { if (n) print(add(1, 2), Sum().get()); }";
        for (source, expected) in [
            ("int add(int a, int b) { return a; }", true),
            ("static int\nadd(int (*f)(int)) noexcept\n{ }", true),
            ("auto Sum::get() const -> int { }", true),
            ("Sum::Sum() : a(1) { }", true),
            ("int Add(int a) { if (a) { return add(a - 1); } }", false),
            ("int Add(int a) { if (add(a)) { } } // int add() {}", false),
        ] {
            assert_eq!(defines_function_for(source, grader), expected, "{source}");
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
