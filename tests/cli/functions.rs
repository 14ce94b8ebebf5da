//! Sources without an entry point, which are called as functions.

use std::fs;

use crate::support::*;

/// An entry of the sources in `tests/fixtures/functions`, an input and its answer.
const CASES: [(&str, &str, &str); 8] = [
    (
        "texts",
        r#"rows = [["a","\""],[]], s = "é\\ \n\t[,😀", flag = true"#,
        r#"[["a\""], [], ["é\\ \n\t[,😀"]]"#,
    ),
    ("big", "-9007199254740993", "-9007199254740993"),
    ("half", "3", "1.50000"),
    ("lists", "[1,2,3]", "[[2,3],[]]"),
    ("mirror", "[1,2,null,3,4,null,5]", "[1,null,2,3,4,null,5]"),
    ("mirror", "[]", "[]"),
    ("order", "3\n[3,1,2]", "[1,2,3]"),
    ("Counter", "[\"Counter\",\"addAll\",\"get\"]\n[[5],[[1,2]],[]]", "[null,null,8]"),
];

const TWICE: &str = "class Solution:\n    def twice(self, nums):\n        return nums * 2\n";

fn assert_all_types_work(extension: &str) {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/functions");
    let source = fs::read(format!("{fixtures}/all.{extension}")).unwrap();
    let folder = Folder::new(&[]);
    for (index, (entry, input, answer)) in CASES.iter().enumerate() {
        folder.write(&format!("{entry}/a.{extension}"), &source);
        folder.write(&format!("{entry}/problem.toml"), format!("entry = '{entry}'"));
        folder.write(&format!("{entry}/{index}.in"), input);
        folder.write(&format!("{entry}/{index}.out"), answer);
    }
    let sandbox = if has_sandbox() { "strict" } else { "off" };
    folder.run(&format!("--sandbox {sandbox}")).verdicts(&["AC"; 8].join(" ")).exits(0);
}

#[test]
fn all_types_work_in_cpp() {
    if has("g++") {
        assert_all_types_work("cpp");
    }
}

#[test]
fn all_types_work_in_python() {
    assert_all_types_work("py");
}

#[test]
fn all_types_work_in_java() {
    if has("javac") {
        assert_all_types_work("java");
    }
}

#[test]
fn all_types_work_in_rust() {
    assert_all_types_work("rs");
}

#[test]
fn all_types_work_in_javascript() {
    if has("node") {
        assert_all_types_work("js");
    }
}

#[test]
fn all_types_work_in_go() {
    if has("go") {
        assert_all_types_work("go");
    }
}

fn with_source(name: &str, source: &str) -> Folder {
    Folder::new(&[(name, source), ("p/1.in", "nums = [1,2]"), ("p/1.out", "[1,2,1,2]")])
}

#[test]
fn errors_point_at_the_users_file_and_line() {
    for (tool, name, source, verdict, place) in [
        (
            "python3",
            "a.py",
            "class Solution:\n  def f(self, a):\n    return a[5]",
            "RE",
            "\"p/a.py\", line 3",
        ),
        (
            "python3",
            "a.py",
            "class Solution:\n  def f(self, a)\n    return a",
            "CE",
            "\"p/a.py\", line 2",
        ),
        (
            "g++",
            "a.cpp",
            "struct Solution {\n int f(vector<int> a) {\n return b; } };",
            "CE",
            " p/a.cpp:3:9",
        ),
        (
            "javac",
            "a.java",
            "class Solution {\n int f(int[] a) {\n return a[5]; } }",
            "RE",
            "(a.java:3)",
        ),
        (
            "rustc",
            "a.rs",
            "impl Solution {\n fn f(a: Vec<i32>) -> i32 {\n a[5] } }",
            "RE",
            "p/a.rs:3:3",
        ),
        ("node", "a.js", "function f(a) {\n\n return a.b.c; }", "RE", "(p/a.js:3:13)"),
        ("go", "a.go", "func f(a []int) int {\n\n return a[5] }", "RE", "p/a.go:3"),
    ] {
        if has(tool) {
            let run = with_source(&format!("p/{name}"), source).run("");
            run.verdicts(verdict).says(place).omits("/cache/");
        }
    }
}

#[test]
fn only_what_the_function_returns_is_judged() {
    let judged = |body: &str| {
        with_source("p/a.py", &format!("class Solution:\n  def f(self, a) -> list:\n    {body}"))
            .run("")
    };
    judged("print('[1,2,1,2]'); sys.exit(0)")
        .verdicts("RE")
        .says("exited before the function returned");
    judged("print('[1,2,1,2]')").verdicts("WA").says("expected [1,2,1,2], got null");
    judged("return type('Equal', (), {'__eq__': lambda *_: True})()")
        .verdicts("RE")
        .says("`Equal`");
    judged("return sorted(a * 2)").verdicts("WA").says("only the order differs");
}

#[test]
fn settings_replace_the_defaults_for_functions() {
    let folder = with_source("p/a.py", &TWICE.replace("nums * 2", "[2, 2, 1.000001, 1]"));
    folder.run("--match json-unordered").verdicts("AC");
    folder.run("--match json-unordered -e 1e-9").verdicts("WA");
    folder.run("list").shows("match json default").shows("python, Solution.twice(nums)");
    folder.write("p/checker.py", "import sys\nsys.exit('[2,2,' not in open(sys.argv[2]).read())");
    folder.run("--checker p/checker.py").verdicts("AC");
}

#[test]
fn each_solution_class_is_a_variant() {
    let second = TWICE.replace("Solution", "Solution2").replace("* 2", "* 3");
    let folder = with_source("p/a.py", &format!("{TWICE}\n{second}"));
    let run = folder.run("");
    run.keys("p:a.py:1 p:a.py (Solution2):1").verdicts("AC WA");
    folder.run("p/a.py --variant 'a.py (Solution2)'").verdicts("WA");
    folder
        .write("p/problem.toml", "[solvers.'a.py (Solution2)']\nexpect = ['WA']")
        .run("")
        .exits(0);
}

#[test]
fn a_case_that_does_not_fit_is_an_error_that_names_it() {
    let folder = with_source("p/a.py", TWICE);
    folder.write("p/2.in", "[1]\n2\n").write("p/2.out", "1");
    folder.write("p/3.in", "1 2\n").write("p/3.out", "1");
    let run = folder.run("");
    run.verdicts("AC JE JE").exits(2);
    assert!(
        run.column("message")[1]
            .contains("p/2.in does not fit the function: twice(nums) is given 2")
    );
    assert!(
        run.column("message")[2].contains("p/3.in is not a function's arguments: line 1, column 3")
    );
}

#[test]
fn an_ambiguous_source_lists_its_candidates() {
    let folder =
        with_source("p/a.py", &format!("{TWICE}    def same(self, nums):\n        return nums\n"));
    folder.run("").exits(2).says("`--entry` with one of twice(nums), same(nums)");
    folder.run("--entry twice").verdicts("AC");
    folder.run("--entry same").verdicts("WA").says("--entry same");
}

#[test]
fn a_source_that_reads_its_case_stays_a_program() {
    let folder = with_source("p/a.py", &format!("{TWICE}input()\nprint('[1,2,1,2]')"));
    folder.write(
        "p/b.py",
        format!("{TWICE}if __name__ == '__main__':\n    print(Solution().twice([]))"),
    );
    folder.run("").verdicts("AC AC");
    folder.run("list").shows("a.py python expected").shows("b.py python, Solution.twice(nums)");

    let folder = Folder::with_layout("main.py 1.in 1.out");
    folder.write("library.py", "def square(n):\n    return n * n\n");
    folder.run("").keys(".:main.py:1").says("library.py is not judged");
}

#[test]
fn a_function_runs_on_standard_input_and_makes_answers() {
    let folder = with_source("p/a.py", TWICE);
    assert_eq!(folder.shell("echo 'nums = [7]' | ojrun p/a.py -").exits(0).stdout, "[7,7]\n");
    folder.write("p/2.in", "[3]").run("bless p/a.py").exits(0);
    assert_eq!(folder.read("p/2.out"), "[3,3]\n");
}

#[test]
fn leetgos_solvers_are_judged_without_its_library() {
    let source = format!(
        "from leetgo_py import *\n# @lc code=begin\n{TWICE}# @lc code=end\nprint(read_line())\n"
    );
    let cases = "input:\n[1]\noutput:\n[1,1]\n\ninput:\n[]\noutput:\n\n";
    let folder = Folder::new(&[("0001.a/solution.py", &source), ("0001.a/testcases.txt", cases)]);
    folder.run("").keys("0001.a:solution.py:1 0001.a:solution.py:2").verdicts("AC UNCHECKED");
    folder.write("0001.a/testcases.txt", "input:\n[1]\noutput:\n[1,\n1]\n");
    folder.run("").exits(2).says("testcases.txt, line 5: an answer must be on one line");
}

#[test]
fn cases_in_comments_belong_to_their_source() {
    let source = "def join(a, b):\n    return a + b\n# @lcpr case=start\n# \"a\\n\"\\n\"b\"\\n\n# @lcpr case=end\n";
    let folder = Folder::new(&[("1.join.py", source), ("2.twice.py", TWICE)]);
    folder.run("").keys("1.join:1.join.py:1").verdicts("UNCHECKED").says(r#""a\nb""#);
}

#[test]
fn stress_shrinks_the_arguments_that_a_generator_prints() {
    let folder = Folder::of(
        "@@ gen.py
         import random, sys
         random.seed(sys.argv[1])
         print('nums =', [random.randint(1, 9) for _ in range(random.randint(4, 9))])
         @@ brute.py
         def largest(nums):
             return max(nums)
         @@ fast.py
         class Solution:
             def largest(self, nums):
                 return max(nums[1:], default=nums[0])",
    );
    folder.run("stress fast.py").exits(1).says("nums = [2,1]");
}

#[test]
fn tests_and_libraries_beside_a_function_do_not_change_what_is_judged() {
    let folder = with_source("p/solution.py", TWICE);
    folder.write(
        "p/test_solution.py",
        "import unittest\nfrom solution import Solution\nunittest.main()",
    );
    folder.write("p/utils.py", "def show(items):\n    return str(items)\n");
    folder.write("p/tried.py", "def twice(a):\n    return a + a\nprint(twice([9]))\n");
    folder.write(
        "p/with_own.py",
        format!("import unittest\n{TWICE}if __name__ == '__main__':\n    unittest.main()\n"),
    );
    let run = folder.run("");
    run.keys("p:solution.py:1 p:tried.py:1 p:with_own.py:1")
        .exits(0)
        .says("utils.py is not judged");
}

#[test]
fn a_wrong_program_does_not_pass_by_one_of_its_functions() {
    let folder = Folder::with_case();
    let class = "class Solution:\n    def same(self, n):\n        return n\n";
    let guarded = "if __name__ == '__main__':\n    print(Solution().same(int(I())) + 1)";
    folder.write("a.py", format!("I = input\n{class}{guarded}"));
    folder.write("b.py", "def same(n):\n    return n\ndef main():\n    print(same(input()))\n");
    folder.run("").verdicts("WA WA");
}

#[test]
fn a_declared_node_must_be_one_and_have_no_cycle() {
    let source = |body| format!("def f(head: ListNode) -> Optional[ListNode]:\n    {body}\n");
    with_source("p/a.py", &source("return [1, 2, 1, 2]")).run("").verdicts("RE").says("not a node");
    let cycle = source("head.next.next = head; return head");
    with_source("p/a.py", &cycle).run("").verdicts("RE").says("has a cycle");
}

#[test]
fn a_function_runs_on_pypy() {
    if has("pypy3") {
        let source = TWICE.replace("nums * 2", "deque(chain(nums, nums))");
        with_source("p/a.py", &source).run("-l pypy").verdicts("AC");
    }
}

#[test]
fn a_variant_can_be_the_reference_of_stress() {
    let brute = TWICE.replace("Solution", "SolutionBrute").replace("* 2", "* 3");
    let folder = Folder::new(&[("a.py", &format!("{TWICE}{brute}")), ("gen.py", "print([1])")]);
    folder.run("stress").exits(1).says("a.py (SolutionBrute)");
}

#[test]
fn a_choice_between_methods_is_never_silent() {
    let folder = Folder::of(
        "@@ 1.in: nums = [3]\n@@ 1.out: 3
         @@ sol.py
         class Solution:
             def first(self, nums): return 0
             def second(self, nums): return 0
         if __name__ == '__main__':
             print(3)",
    );
    folder.run("").exits(2).says("ambiguous");
    folder.write("sol.py", folder.read("sol.py").replace("second(self, nums", "second(self, a"));
    folder.run("").verdicts("WA").says("Solution.first(nums) is judged, and not second");
}

#[test]
fn a_function_that_writes_a_file_at_exit_is_still_called() {
    if has("python3") {
        let folder = Folder::of(
            r#"@@ a.py
            class Solution:
                def count(self, a: List[int]) -> int:
                    return len(a)
            __import__("atexit").register(lambda: open("display_runtime.txt", "w").write("0"))
            @@ 1.in: [1, 2]
            @@ 1.out: 2"#,
        );
        folder.run("").verdicts("AC");
        folder.write("1.out", "0").run("").verdicts("WA");

        let rewraps = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\n\
                       class Solution:\n    def f(self, a):\n        print('traced')\n        return 1";
        let has_finalizer = "class Solution:\n    def f(self, a): return 1\n\
                             class _Slow:\n    def __del__(self): print('freed')\n_held = _Slow()";
        folder.write("a.py", has_finalizer).run("--cold").verdicts("WA").omits("freed");
        folder.write("a.py", rewraps).run("").verdicts("WA").says("traced");
    }
}
