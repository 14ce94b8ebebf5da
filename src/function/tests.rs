//! Which function is chosen, and which arguments fit it. `tests/cli/functions.rs` runs the drivers.

use super::*;
use crate::language::Languages;
use crate::model::{Call, CallTarget, Type};
use crate::value::parse_arguments;

fn calls(language: &str, source: &str, entry: Option<&str>, example: &str) -> Vec<Call> {
    let support = support_for(Languages::builtin().named(language).unwrap()).unwrap();
    let arguments = parse_arguments(example).unwrap();
    let example = (!arguments.is_empty()).then_some(&arguments[..]);
    choose(&support.outline(source), Clues { entry, example, names: &["0001.two-sum".into()] })
}

fn chosen(language: &str, source: &str, example: &str) -> String {
    Vec::from_iter(calls(language, source, None, example).iter().map(Call::to_string)).join("; ")
}

#[test]
fn helpers_are_not_chosen() {
    for (language, source, expected) in [
        (
            "cpp",
            "class Solution { int hidden(int a) { return a; } public:\n\
             int dfs(int n) { return n; } int f(int n) { return dfs(n); }\n\
             int f(int n, int k) { return 0; } bool operator()(int a) { return a; } };",
            "Solution.f(n)",
        ),
        (
            "cpp",
            "struct Solution { int g(int a); int f(int n, int depth = 0); };\n\
             int Solution::f(int n, int depth) { return g(n); }",
            "Solution.f(n)",
        ),
        (
            "python",
            "class Solution:\n  def key(self, x): return x\n  def _other(self, x): return x\n  \
             def f(self, n): return sorted(n, key=self.key)\n  def test(self): self.f(1)",
            "Solution.f(n)",
        ),
        ("python", "def g(n): return n\ndef f(n): return g(n)\ndef f(k): return g(k)", "f(k)"),
        (
            "java",
            "class Solution { int g(int n) { return n; } public int f(int n) { return g(n); } }",
            "Solution.f(n)",
        ),
        (
            "rust",
            "impl Solution { fn g(n: i32) -> i32 { n } fn f(n: i32) -> i32 { Self::g(n) } }",
            "Solution.f(n)",
        ),
        ("javascript", "const g = n => n;\nvar f = function (n) { return [n].map(g); };", "f(n)"),
        (
            "go",
            "func abs(x int) int { return x }\ntype H []int\nfunc (h H) Len() int { return abs(1) }\n\
             func f(n int) (ans int) { return }",
            "f(n)",
        ),
    ] {
        assert_eq!(chosen(language, source, "1"), expected, "{source}");
    }
}

#[test]
fn a_case_or_a_name_decides_between_several() {
    let source = "class Solution:\n  def one(self, a): return 1\n  def two(self, a, b): return 2\n  \
                  def other(self, x, y): return 2";
    assert_eq!(chosen("python", source, "1"), "Solution.one(a)");
    assert_eq!(chosen("python", source, "x = 1, y = 2"), "Solution.other(x, y)");
    assert_eq!(chosen("python", &source.replace("two", "twoSum"), "1\n2"), "Solution.twoSum(a, b)");
    assert_eq!(
        chosen("python", source, "1\n2"),
        "the function to call is ambiguous; give `--entry` with one of two(a, b), other(x, y)"
    );
    let named = |entry| calls("python", source, Some(entry), "1\n2")[0].to_string();
    assert_eq!(named("Solution.other"), "Solution.other(x, y)");
    assert_eq!(named("three"), "it has no function `three`, only one, other, two");
}

#[test]
fn further_classes_are_variants() {
    let class = |name| format!("struct {name} {{ int get(int n) {{ return n; }} }};\n");
    let source =
        ["Node", "Solution", "Solution2", "Cache", "Cache_2", "CacheEntry"].map(class).concat();
    assert_eq!(chosen("cpp", &source, "1"), "Solution.get(n); Solution2.get(n)");
    let example = "[\"Cache\",\"get\"]\n[[],[1]]";
    assert_eq!(chosen("cpp", &source, example), "class Cache; class Cache_2");
}

#[test]
fn an_unsupported_type_is_named() {
    for (language, source, written) in [
        ("cpp", "struct Solution { int f(vector<Node*>& a) { return 0; } };", "Node*"),
        ("python", "class Solution:\n  def f(self, a: 'Optional[Node]') -> int: return 0", "Node"),
        ("java", "class Solution { Map<Long, Long> f(int a) { return null; } }", "Map<Long,Long>"),
        ("rust", "impl Solution { pub fn f(a: (i32, i32)) -> i32 { 0 } }", "(i32,i32)"),
        ("javascript", "/** @param {_Node} a */\nfunction f(a) { return 0; }", "_Node"),
        ("go", "func f(a map[int]int) int { return 0 }", "map[int]int"),
    ] {
        let text = chosen(language, source, "1");
        assert!(text.contains(&format!("the type `{written}`")), "{text}");
    }
}

#[test]
fn arguments_must_fit_their_types() {
    let source = "typedef long long ll; using row = vector<ll>;\n\
                  struct Solution { int f(const row& a, int k, char c, TreeNode* t) { return 0; } };";
    let call = &calls("cpp", source, None, "")[0];
    let input = |text| match driver_input(call, &parse_arguments(text).unwrap()) {
        Ok(input) => input,
        Err(error) => format!("{error:#}"),
    };
    let by_name = "k = 1, a = [9007199254740993], t = [1,null,2], c = 'x'";
    assert_eq!(input(by_name), "[0,[9007199254740993],1,\"x\",[1,null,2]]\n");
    for (text, expected) in [
        ("[], 1", "f(a, k, c, t) is given 2 arguments"),
        (
            "[], 2147483648, 'x', []",
            "`k` of f(a, k, c, t): 2147483648 is not a signed 32-bit integer",
        ),
        ("[1.5], 1, 'x', []", "1.5 is not a signed 64-bit integer"),
        ("[], 1, 'xy', []", "\"xy\" is not one character"),
        ("[], 1, 'x', [1,null,null,2]", "the node 2 has no parent"),
    ] {
        assert!(input(text).contains(expected), "{}", input(text));
    }
}

#[test]
fn a_named_argument_never_goes_to_another_parameter() {
    let call = &calls("python", "def f(num_rows, b=1, c=2): return 0", None, "")[0];
    let input = |text| driver_input(call, &parse_arguments(text).unwrap());
    assert_eq!(input("b = 5, numRows = 1").unwrap(), "[0,1,5]\n");
    assert_eq!(input("numRows = 1, c = 5").unwrap_err().to_string(), "`b` is not given");
}

#[test]
fn a_helper_or_a_test_is_not_a_variant() {
    let source = "class SolutionHelper:\n  def g(self, n): return n\n\
                  class Solution:\n  def f(self, n): return SolutionHelper().g(n)\n\
                  class SolutionTest:\n  def test(self): Solution().f(1)";
    assert_eq!(chosen("python", source, "1"), "Solution.f(n)");
}

#[test]
fn a_brute_force_is_not_chosen_for_the_names_of_its_parameters() {
    let source =
        "class Solution:\n  def best(self, a): return 1\n  def bruteForce(self, nums): return 2";
    assert!(chosen("python", source, "nums = [1]").contains("ambiguous"));
    let with_caller = format!("{source}\n  def atLeast(self, a, k): return self.best(a) >= k");
    assert!(chosen("python", &with_caller, "nums = [1]").contains("ambiguous"));
    assert_eq!(calls("python", source, None, "a = [1]")[0].passed_over, ["bruteForce"]);
}

#[test]
fn without_a_case_a_class_with_state_is_a_design_class() {
    for (source, expected) in [
        ("class A:\n  def __init__(self): pass\n  def book(self, a, b): return 1", "class A"),
        ("class A:\n  def push(self, a): pass\n  def top(self): return 1", "class A"),
        ("class A:\n  def f(self, a): return self.g(a)\n  def g(self, a): return 1", "A.f(a)"),
        (
            "class Solution:\n  def __init__(self): pass\n  def f(self, a): return 1",
            "Solution.f(a)",
        ),
    ] {
        assert_eq!(chosen("python", source, ""), expected, "{source}");
    }
    let call = &calls("python", "class A:\n  def book(self, a, b): return 1", None, "")[0];
    let arguments = parse_arguments("[\"A\",\"book\"]\n[[],[1,2]]").unwrap();
    assert!(driver_input(call, &arguments).is_err());
}

#[test]
fn a_parameter_is_a_node_if_its_fields_are_used() {
    for (language, source, expected) in [
        ("javascript", "const f = a => a ? f(a?.left) : 0", Type::Tree),
        ("python", "def f(a): return a.right", Type::Tree),
        ("python", "def f(a):\n  a = a.next\n  return a", Type::List),
        ("python", "def f(a):\n  a = build(a)\n  return a.next", Type::Any),
        ("javascript", "const f = a => a.next()", Type::Any),
        ("python", "def f(a):\n  def g(a): return a.left\n  return 1", Type::Any),
        ("python", "def f(a): return g.a.next + left", Type::Any),
    ] {
        let CallTarget::Function(function) = &calls(language, source, None, "[1]")[0].target else {
            panic!("{source}");
        };
        assert_eq!(function.parameters[0].kind, expected, "{source}");
    }
}

#[test]
fn an_object_is_not_taken_for_a_tree() {
    let example = r#"{"left": 1}"#;
    let call = &calls("javascript", "const f = a => a.left", None, example)[0];
    assert!(driver_input(call, &parse_arguments(example).unwrap()).is_ok());
}
