//! The rules for loose layouts, each checked on a few files in a temporary folder.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use tempfile::TempDir;

use super::{Argument, Discovery, Request, discover};
use crate::model::{Diagnostic, Problem};

const PROGRAMS: [(&str, &str); 20] = [
    ("idle", "int main() {}\n"),
    ("c", "int main() { scanf(\"%d\", &n); printf(\"%d\", n); }"),
    ("py", "print(input())"),
    ("file", "print(open('input.txt').read())"),
    ("random", "import random\nprint(random.randint(1, 9))"),
    ("asks", "import random\nprint(random.randint(1, int(input())))"),
    ("runner", "import subprocess\nsubprocess.run('./sol', stdin=open('1.in'))"),
    ("argv", "import sys\nprint(open(sys.argv[1]).read())"),
    ("testlib", "#include \"testlib.h\"\nint main() { inf.readInt(); }"),
    ("unit", "import unittest, sol\nunittest.main()"),
    ("library", "def f(n):\n    return n"),
    ("function", "int f(int n) { return n; }"),
    ("prints", "void show(int n) { printf(\"%d\", n); }"),
    ("lost", "void solve() { scanf(\"%d\", &n); printf(\"%d\", n); }"),
    ("writes", "print(input(), file=open('output.txt', 'w'))"),
    ("typo", "import random, shutil\nprint(int(imput()) + random.randint(0, 0))"),
    ("named", "n = open('test.in').read()\nopen('test.out', 'w').write(n)"),
    ("compares", "print(f(open('1.in').read()) == open('1.out').read())"),
    ("streams", "void solve() { ifstream a(\"a.in\"); ofstream b(\"a.out\"); }"),
    ("road", "int main() { freopen(\"road.in\", \"r\", stdin); }"),
];

/// A project with its own `ojrun.toml`, so that no file above it matters.
struct Layout(TempDir);

impl Layout {
    /// `files` are paths with spaces between them. Each contains a C program that does nothing,
    /// unless its path is followed by `=` and one of the names in `PROGRAMS`.
    fn new(files: &str) -> Self {
        let layout = Self(TempDir::with_prefix("layout").unwrap());
        for file in files.split_whitespace() {
            let (file, program) = file.split_once('=').unwrap_or((file, "idle"));
            layout.write(file, PROGRAMS.iter().find(|(name, _)| *name == program).unwrap().1);
        }
        layout.write("ojrun.toml", "");
        layout
    }

    fn write(&self, file: &str, text: &str) -> &Self {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    fn discover(&self, paths: &str) -> Discovery {
        let here = self.0.path().canonicalize().unwrap();
        let arguments =
            paths.split_whitespace().map(|path| Argument::Path(here.join(path))).collect();
        discover(&Request { arguments, here: Some(here), ..Request::default() }).unwrap()
    }

    /// The diagnostics, one on each line.
    fn diagnostics(&self, paths: &str) -> String {
        let diagnostics = self.discover(paths).diagnostics;
        Vec::from_iter(diagnostics.into_iter().map(|diagnostic| diagnostic.text)).join("\n")
    }

    /// Each problem as `name(solvers | cases)`, those without solvers last.
    fn found(&self, paths: &str) -> String {
        let describe = |problem: &Problem| {
            let solvers = Vec::from_iter(problem.solvers.iter().map(|solver| &*solver.name));
            let cases = Vec::from_iter(problem.cases.iter().map(|case| &*case.name));
            format!("{}({} | {})", problem.name, solvers.join(" "), cases.join(" "))
        };
        let Discovery { problems, unsolved, .. } = self.discover(paths);
        Vec::from_iter(problems.iter().chain(&unsolved).map(describe)).join(" ")
    }
}

#[track_caller]
fn assert_found(table: &[(&str, &str)]) {
    for (files, expected) in table {
        assert_eq!(Layout::new(files).found(""), *expected, "{files}");
    }
}

#[test]
fn cases_belong_to_the_nearest_folder_with_solvers() {
    assert_found(&[
        ("m.c 1.in 1.out", ".(m.c | 1)"),
        ("m.c mine/1.in mine/1.out", ".(m.c | 1)"),
        ("m.c tests/1.in tests/1.out tests/run.c", ".(m.c | 1)"),
        ("a/m.c a/tests/1.in r/b/m.c r/b/1.in", "a(m.c | 1) r/b(m.c | 1)"),
        ("template.c a/m.c a/1.in b/1.in", "a(m.c | 1) b( | 1)"),
        ("template.c a/m.c a/1.in small/m.c small/1.in", "a(m.c | 1) small(m.c | 1)"),
        ("a/data/secret/1.in", "a( | secret/1)"),
        (
            "input/m.c input/1.in input/1.out output/m.c output/1.in output/1.out",
            "input(m.c | 1) output(m.c | 1)",
        ),
    ]);
}

#[test]
fn a_folder_of_cases_may_be_named_after_its_solvers() {
    assert_found(&[
        ("A.c A_slow.c b.c tests/a/1.in tests/b/1.in", "a(A.c A_slow.c | 1) b(b.c | 1)"),
        ("a.c tests/a/1.in tests/b/1.in", "a(a.c | 1) b( | 1)"),
        ("problems/a/solvers/x.c testdata/a/1.in testdata/a/tool.c", "a(x.c | 1)"),
        ("problems/target/x.c testdata/target/1.in", "target(x.c | 1)"),
        ("solutions/s/x.c solutions/s/other/y.c testdata/s/1.in", "s(other/y.c x.c | 1)"),
        ("m.c testdata/big/1.in", ".(m.c | big/1)"),
    ]);
}

#[test]
fn problem_settings_apply_to_folders_of_cases_that_are_named_like_solvers() {
    for (files, expected) in [
        ("solvers/a.c solvers/b.c tests/a/1.in tests/b/2.in", ".(a.c b.c | a/1 b/2)"),
        ("a.c b.c testdata/a/1.in testdata/b/2.in", "a(a.c | a/1) b(b.c | b/2)"),
        ("a.c b.c a/1.in b/2.in", ".(a.c b.c | 1 2)"),
    ] {
        let layout = Layout::new(files);
        assert_eq!(layout.write("problem.toml", "time_limit = 7").found(""), expected, "{files}");
        for problem in layout.discover("").problems {
            assert_eq!(problem.settings.time_limit.as_secs(), 7, "{files}");
        }
    }
}

#[test]
fn a_folder_is_split_if_its_solvers_are_for_different_problems() {
    assert_found(&[
        ("a.c a_slow.c b.c a1.in b-1.in", "a(a.c a_slow.c | a1) b(b.c | b-1)"),
        ("a.c b.c a1.in b1.in z1.in", "a(a.c | a1) b(b.c | b1) .( | z1)"),
        ("dp.c greedy.c dp1.in greedy1.in 1.in", ".(dp.c greedy.c | 1 dp1 greedy1)"),
        ("a.c b.c a1.in a2.in", "a(a.c | a1 a2)"),
        ("sum.c other.c sum1.in", ".(other.c sum.c | sum1)"),
        ("a/a.c a/b.c a/a1.in", "a(a.c b.c | a1)"),
        ("day1.c day2.c in/01.txt in/02.txt", "day1(day1.c | 01.txt) day2(day2.c | 02.txt)"),
        ("sol1.c sol2.c 1.in 2.in", ".(sol1.c sol2.c | 1 2)"),
        ("158a.c 231a.c 1520c.c in1.txt in2.txt", ".( | in1.txt in2.txt)"),
        ("v1.c v2.c v3.c input.txt", ".(v1.c v2.c v3.c | input.txt)"),
        ("1.c 2.c 1.in 3.in", ".(1.c 2.c | 1 3)"),
        ("1.c 2.c 3.c BAI1.INP BAI2.INP", ".(1.c 2.c 3.c | BAI1.INP BAI2.INP)"),
        ("a.c b.c input_a.txt output_a.txt b.in", "a(a.c | input_a.txt) b(b.c | b)"),
        (
            "src/r/a.c src/r/b.c tests/r/a/1.in tests/r/b/1.in",
            "src/r/a(a.c | a/1) src/r/b(b.c | b/1)",
        ),
        ("a.c b.c c.c input.txt output.txt", ".( | input.txt)"),
        ("fast.c slow.c dp.c input.txt output.txt", ".(dp.c fast.c slow.c | input.txt)"),
        ("solvers/a.c solvers/b.c a1.in b1.in", ".(a.c b.c | a1 b1)"),
    ]);
}

#[test]
fn the_solvers_of_many_problems_are_not_judged_on_the_cases_of_one() {
    let six = "ant.c bee.c cat.c dog.c eel.c fox.c";
    for (files, solvers) in [
        ("abc423_a.c abc423_b.c cr1074a.c test/sample-1.in", 0),
        ("BZOJ_1013.c CV_1014.c CV_1063.c testdata.in", 0),
        ("a.c b.c c.c test/sample-1.in test/sample-2.in", 0),
        ("a.c b.c c.c inputf.in outputf.in", 0),
        ("a.c b.c input.txt", 0),
        ("part1.c part2.c input.txt", 0),
        ("a.c b.c brute.c input.txt", 3),
        (&format!("{six} 1.in"), 0),
        ("bfs.py=writes astar.py=writes input.txt output.txt", 0),
        ("bfs.py=writes bfs2.py=writes main.py=writes old.py=writes input.txt output.txt", 4),
        ("bfs.py=py astar.py=py input.txt output.txt", 2),
        (&format!("{six} 1.in 2.in"), 6),
        ("main.c old.c brute.c fast.c wa.c dp.c input.txt", 6),
        ("1013.c 1013_slow.c p1013.py 1.in", 3),
        ("n100.c n1000.c n10000.c 1.in", 3),
        ("20231001.c 20231002.c 20231003.c 1.in", 3),
        ("101.c 102.c 103.c 1.in 2.in 3.in 4.in 5.in 6.in", 3),
        ("submissions/101.c submissions/102.c submissions/103.c 1.in", 3),
    ] {
        let Discovery { problems, unsolved, .. } = Layout::new(files).discover("");
        let found = problems.iter().chain(&unsolved).map(|problem| problem.solvers.len());
        assert_eq!(Vec::from_iter(found), [solvers], "{files}");
    }
    assert_found(&[
        (&format!("{six} ant.in input.txt"), "ant(ant.c | ant) .( | input.txt)"),
        ("road.c=road system.c system.in", "system(system.c | system)"),
    ]);
}

#[test]
fn an_empty_file_that_the_solver_writes_is_no_answer() {
    for (solver, text, has_answer) in
        [("writes", "", false), ("writes", "1", true), ("py", "", true)]
    {
        let layout = Layout::new(&format!("m.py={solver} input.txt"));
        let discovery = layout.write("output.txt", text).discover("");
        assert_eq!(discovery.problems[0].cases[0].has_answer(), has_answer, "{solver} {text}");
    }
}

#[test]
fn an_output_that_is_left_in_another_problem_is_no_lost_case() {
    for (files, is_incomplete) in [
        ("1/m.c 1/input.txt 1/output.txt 2/output.txt", false),
        ("m.c 1/input.txt 1/output.txt 2/output.txt", true),
    ] {
        let diagnostics = Layout::new(files).discover("").diagnostics;
        let orphan =
            diagnostics.iter().find(|found| found.text.contains("without an input")).unwrap();
        assert_eq!(*orphan == Diagnostic::skipped(orphan.text.clone()), is_incomplete, "{files}");
    }
}

#[test]
fn a_source_without_main_is_judged_only_if_it_may_be_a_broken_solver() {
    assert_found(&[
        ("m.c x.c=function y.c=prints z.c=lost 1.in", ".(m.c z.c | 1)"),
        ("x.c=function 1.in", ".( | 1)"),
        ("x.c=prints 1.in", ".(x.c | 1)"),
        ("solvers/m.c solvers/x.c=function 1.in", ".(m.c x.c | 1)"),
    ]);
    assert!(Layout::new("m.c x.c=prints 1.in").diagnostics("").contains("x.c is not judged"));
}

#[test]
fn the_cases_in_a_maven_projects_tests_are_for_its_program() {
    let layout = Layout::new("src/test/resources/input1.txt src/test/resources/output1.txt");
    layout.write("src/main/java/App.java", "class App { static void main(String[] a) {} }");
    layout.write("src/test/java/AppTest.java", "import org.junit.Test; class AppTest {}");
    layout.write("src/test/java/Context.java", "class Context { static void main(String[] a) {} }");
    assert_eq!(layout.found(""), ".(main/java/App.java | test/resources/input1.txt)");
}

#[test]
fn a_maven_projects_folders_of_cases_may_be_named_after_its_programs() {
    let cases = "src/test/resources/ant/1.in src/test/resources/bee/1.in";
    let layout = Layout::new(&format!("{cases} src/main/c/Ant.c src/main/c/x/bee/main.c"));
    assert_eq!(layout.found(""), "ant(Ant.c | 1) bee(main.c | 1)");
    for path in ["src/main/c/Ant.c", "src/test/resources/ant"] {
        assert_eq!(layout.found(path), "ant(Ant.c | 1)", "{path}");
    }
    assert_found(&[
        (&format!("{cases} src/main/c/Ant.c src/main/c/Cat.c"), "ant(Ant.c | 1) bee( | 1)"),
        (
            &format!("{cases} src/main/c/app.c src/main/c/ant.c=function"),
            ".(main/c/app.c | test/resources/ant/1 test/resources/bee/1)",
        ),
    ]);
}

#[test]
fn very_many_unrelated_solvers_are_not_judged_however_many_cases_there_are() {
    let cases = Vec::from_iter((1..=20).map(|number| format!("{number}.in"))).join(" ");
    for (folder, count, judged) in
        [("", 30, 30), ("", 31, 0), ("solvers/", 31, 31), ("submissions/", 31, 31)]
    {
        let names = (1..=count).map(|length| format!("{folder}z{}.c", "z".repeat(length)));
        let layout = Layout::new(&format!("{} {cases}", Vec::from_iter(names).join(" ")));
        let problems = layout.discover("").problems;
        let found: usize = problems.iter().map(|problem| problem.solvers.len()).sum();
        assert_eq!(found, judged, "{count} in {folder}");
    }
}

#[test]
fn a_folder_called_test_is_a_problem_if_it_solves_its_own_case() {
    assert_found(&[
        ("m.c test/test.py=named test/test.in test/test.out", "test(test.py | test)"),
        ("m.c test/test.py=runner test/test.in test/test.out", ".(m.c | test)"),
        ("m.c tests/big.py=random tests/big.in", ".(m.c | big)"),
        ("m.c tests/x.py=py tests/x.in tests/y.in", ".(m.c | x y)"),
    ]);
}

#[test]
fn a_folder_such_as_student_tests_has_its_parents_cases() {
    let layout = Layout::new("m.c tests/1.in student-tests/T01/2.in student-tests/T02/2.in");
    for path in ["", "m.c"] {
        assert_eq!(layout.found(path), ".(m.c | 1 T01/2 T02/2)", "{path}");
    }
    assert_found(&[
        ("m.c acceptance_test/empty/1.in", ".(m.c | empty/1)"),
        ("m.c data_structures/x/1.in", "data_structures/x( | 1)"),
        ("m.c tests_given/x/1.in", ".(m.c | x/1)"),
        ("m.c prime_test/p.c prime_test/x/1.in", "prime_test(p.c | 1)"),
        ("m.c a/m.c a/1.in prime_test/1.in", "a(m.c | 1) prime_test( | 1)"),
        ("m.c my-test/a/m.c my-test/a/1.in my-test/b/1.in", "my-test/a(m.c | 1) my-test/b( | 1)"),
    ]);
}

#[test]
fn names_are_short_unique_and_in_natural_order() {
    assert_found(&[
        ("m.c 10.in 2.in", ".(m.c | 2 10)"),
        ("m.c subtask1/1.in subtask2/1.in", ".(m.c | subtask1/1 subtask2/1)"),
        ("m.c tests/1.in examples/1.in tests/2.in", ".(m.c | 2 examples/1 tests/1)"),
        ("m.c input/input0.txt output/output0.txt", ".(m.c | input0.txt)"),
        ("sol/m.c src/m.c 1.in", ".(sol/m.c src/m.c | 1)"),
    ]);
}

#[test]
fn helpers_and_scripts_are_not_solvers() {
    assert_found(&[
        ("m.c gen2.c validator.c run.sh setup.py 1.in", ".(m.c | 1)"),
        ("general.c checkers.c 1.in", ".(checkers.c general.c | 1)"),
        ("solvers/run.sh 1.in", ".(run.sh | 1)"),
        ("gen.c 1.in", ".( | 1)"),
    ]);
}

#[test]
fn a_helper_is_known_by_its_name_or_by_what_it_does() {
    for helper in [
        "run_tests.py=py",
        "sol_generator.py=random",
        "caseGenerator.py=asks",
        "make_data.py",
        "x_testlib_checker.cpp",
        "x_validator1.cpp",
        "validator_x.c=c",
        "testing_tool.py=py",
        "x.spec.js",
        "template.c=c",
        "example.c",
        "test-tree.c test-tree.o test-tree",
        "tree_demo.c",
        "test.py=random",
        "test_sol.py=unit",
        "check.py=runner",
        "anything.py=runner",
        "test.py=compares",
        "anything.cpp=testlib",
        "anything.py=library",
    ] {
        let layout = Layout::new(&format!("sol.py=py 1.in {helper}"));
        assert_eq!(layout.found(""), ".(sol.py | 1)", "{helper}");
        let discovery = layout.discover("");
        let name = helper.split(['=', ' ']).next().unwrap();
        assert!(discovery.ignored.iter().any(|(path, _)| path.ends_with(name)), "{helper}");
        assert!(discovery.problems[0].checker.is_none(), "{helper}");
    }
}

#[test]
fn a_solver_may_have_a_helpers_name() {
    assert_found(&[
        (
            "m.c gene_sequence.py prime_generator.py=py 1.in",
            ".(gene_sequence.py m.c prime_generator.py | 1)",
        ),
        ("m.c check_prime.c=c test.py=py 1.in", ".(check_prime.c m.c test.py | 1)"),
        ("test.py=file 1.in", ".(test.py | 1)"),
        ("test.py=named 1.in", ".(test.py | 1)"),
        ("sol.py=py test.py=named 1.in", ".(sol.py test.py | 1)"),
        ("test.c 1.in", ".(test.c | 1)"),
        ("example.c 1.in", ".(example.c | 1)"),
        ("m.c example.c=c tmp.py=file 1.in", ".(example.c m.c tmp.py | 1)"),
        ("test.py=random 1.in", ".( | 1)"),
        ("checker/checker.py=py checker/1.in", "checker(checker.py | 1)"),
        ("checker/checker.py=py checker/b.py checker/1.in", "checker(b.py checker.py | 1)"),
        ("checker/checker.py=argv checker/b.py checker/1.in", "checker(b.py | 1)"),
        ("a.c gen.c=c a.in gen.in", "a(a.c | a) gen(gen.c | gen)"),
        ("solvers/a.c solvers/test.py=random 1.in", ".(a.c test.py | 1)"),
    ]);
    for (files, paths) in [("checker.py=py 1.in", ""), ("checker.py=py m.c 1.in", "checker.py")] {
        assert!(Layout::new(files).discover(paths).problems[0].checker.is_none(), "{files}");
    }
}

#[test]
fn a_source_that_seems_to_read_nothing_may_be_a_broken_solver() {
    assert_found(&[
        ("sol.py=py treap.py=typo 1.in", ".(sol.py treap.py | 1)"),
        ("sol.py=py anything.py=random 1.in", ".(anything.py sol.py | 1)"),
        ("m.c x.cpp=streams 1.in", ".(m.c x.cpp | 1)"),
    ]);
}

#[test]
fn a_source_that_could_be_a_solver_is_not_dropped_in_silence() {
    for (file, is_mentioned) in [
        ("test.py=asks", true),
        ("x_generator.py=file", true),
        ("anything.py=runner", true),
        ("anything.py=library", true),
        ("test.py=random", false),
        ("run_tests.py=runner", false),
    ] {
        let diagnostics = Layout::new(&format!("m.c 1.in {file}")).diagnostics("");
        assert_eq!(diagnostics.contains("is not judged"), is_mentioned, "{file}: {diagnostics}");
    }
}

#[test]
fn a_solver_is_found_one_step_away() {
    assert_found(&[
        ("p/submission/me.py p/tests/1.in", "p(me.py | 1)"),
        ("p/m.c p/bin/Debug/1.in p/bin/Debug/samples/2.in", "p(m.c | 1 2)"),
        (
            "p/m.c p/specs/input/0.txt p/specs/output/0.txt p/specs/p.spec.js",
            "p(m.c | input/0.txt)",
        ),
        ("data/tree/1.in js/src/tree.py=py js/src/x.py=py", "tree(js/src/tree.py | tree/1)"),
        ("data/tree-1.in data/z.in js/tree.py=py", "tree(js/tree.py | tree-1) .( | z)"),
        (
            "tests/sum/1.in verify/sum.test.c=c lib/sum.c=function expand.py=file",
            "sum(verify/sum.test.c | sum/1)",
        ),
        ("a.c tests/a/1.in tests/b/1.in old/b.c=c", "a(a.c | 1) b(old/b.c | 1)"),
        ("tests/1.in cpp/m.c=c python/m.py=py tools/x.py=py", ".(cpp/m.c python/m.py | 1)"),
        ("tests/1.in Project/m.c=c", ".(Project/m.c | 1)"),
    ]);
}

#[test]
fn a_distant_solver_is_not_guessed() {
    assert_found(&[
        ("tests/a/1.in r1/a.c=c r2/a.c=c", ".( | a/1)"),
        ("tests/1.in day1/m.c=c day2/m.c=c", ".( | 1)"),
        ("tests/1.in b/m.c=c c/m.c=c", ".( | 1)"),
        ("tests/1.in a/m.c=c a/1.in", "a(m.c | 1) .( | 1)"),
        ("m.c=c tests/tree/1.in old/tree.c=c", ".(m.c | tree/1)"),
        ("tests/tree/1.in generators/tree.py=py", ".( | tree/1)"),
    ]);
}

#[test]
fn a_named_solver_selects_its_own_problem() {
    let layout = Layout::new("data/a/1.in data/b/1.in js/a.py=py js/b.py=py");
    for paths in ["js/a.py", "data/a"] {
        assert_eq!(layout.found(paths), "a(js/a.py | a/1)", "{paths}");
    }
    let layout = Layout::new("a.c b.c c.c input.txt d/m.c d/1.in");
    assert_eq!(layout.found("b.c"), ".(b.c | input.txt)");
}

#[test]
fn cases_without_a_solver_name_a_candidate_or_share_one_line() {
    let layout = Layout::new("tests/1.in day1/m.c=c day2/m.c=c");
    assert!(layout.diagnostics("").contains("day1/m.c "));
    assert_eq!(layout.found("day1/m.c tests"), ".(m.c | 1)");
    assert_eq!(Layout::new("a/1.in b/1.in c/1.in").discover("").diagnostics.len(), 1);
}

#[test]
fn less_common_languages_are_judged_unless_the_extension_is_ambiguous() {
    let layout = Layout::new("a.php a.pas a.dpr a.lua a.ml a.d a.pl a.zig 1.in");
    layout.write("main.d", "main.o: main.c");
    assert_eq!(layout.found(""), ".(a.d a.dpr a.lua a.ml a.pas a.php | 1)");
    let diagnostics = layout.diagnostics("");
    assert!(diagnostics.contains("`-l prolog`") && diagnostics.contains("the extension .zig"));
    assert_eq!(diagnostics.lines().count(), 2);
}

#[test]
fn twin_answers_and_copied_inputs_are_ignored_without_a_warning() {
    let layout = Layout::new("m.c 0_in.txt 0_out.txt 0_out_win.txt x.in x.in.txt x.out");
    assert_eq!(layout.found(""), ".(m.c | 0_in.txt x)");
    assert_eq!(layout.diagnostics(""), "");
    assert_eq!(layout.write("x.in.txt", "2").found(""), ".(m.c | 0_in.txt x x.in.txt)");
}

#[test]
fn a_solver_may_be_elsewhere_or_included_by_its_grader() {
    let layout = Layout::new("tests/p/1.in verify/x.c=c");
    layout.write("tests/p/problem.toml", "[solvers.mine]\nsource = '../../verify/x.c'");
    assert_eq!(layout.found(""), "tests/p(mine | 1)");
    assert_eq!(layout.diagnostics(""), "");

    let layout = Layout::new("sol.c=function 1.in");
    layout.write("grader.c", "#include \"sol.c\"\nint main() {}");
    assert_eq!(layout.found(""), ".(sol.c | 1)");
}

#[test]
fn a_brute_force_may_be_too_slow_only_beside_another_solver() {
    for (files, paths, settings, expected) in [
        ("brute.py sol.c 1.in", "", "", "AC|TLE? AC"),
        ("aBruteForce.py sol.c 1.in", "", "", "AC|TLE? AC"),
        ("bf.py dijkstra.c 1.in", "", "", "AC AC"),
        ("brute.py 1.in", "", "", "AC"),
        ("brute.py naive.c 1.in", "", "", "AC AC"),
        ("brute.py sol.c 1.in", "brute.py", "", "AC"),
        ("brute.py sol.c 1.in", "", "solvers.'brute.py'.expect = 'AC'", "AC AC"),
        ("naive/naive.py naive/sol.c naive/1.in", "", "", "AC AC"),
    ] {
        let layout = Layout::new(files);
        if !settings.is_empty() {
            layout.write("problem.toml", settings);
        }
        let solvers = &layout.discover(paths).problems[0].solvers;
        let found = Vec::from_iter(solvers.iter().map(|solver| solver.expectation.to_string()));
        assert_eq!(found.join(" "), expected, "{files}");
    }
}

#[test]
fn a_library_is_part_of_a_solver_but_a_broken_solver_stays() {
    let layout = Layout::new("1.in solvers/split/main.c solvers/two/a.c solvers/two/b.c");
    layout.write("solvers/split/io.c", "void io() {}").write("typo.c", "int mian() {}");
    layout.write("m.c", "#include \"library.c\"\nint main() {}").write("library.c", "int x;");
    assert_eq!(layout.found(""), ".(m.c split two/a.c two/b.c typo.c | 1)");
}

#[test]
fn the_checker_is_the_one_with_the_plainest_name() {
    for (files, expected) in [
        ("checker.c checker_old.c", Some("checker.c")),
        ("chk2.c", Some("chk2.c")),
        ("tests/checker.c", None),
    ] {
        let discovery = Layout::new(&format!("m.c tests/1.in {files}")).discover("");
        let checker = discovery.problems[0].checker.as_ref();
        let name = checker.and_then(|checker| checker.program.path()?.file_name()?.to_str());
        assert_eq!(name, expected, "{files}");
    }
    assert_found(&[("m.c 1.in check.c checker.c", "")]);
}

#[test]
fn paths_select_without_changing_names() {
    let layout = Layout::new("a/m.c a/n.c a/tests/1.in a/tests/big/2.in b/m.c b/1.in class/x.c");
    for (paths, expected) in [
        ("b", "b(m.c | 1)"),
        ("a/n.c", "a(n.c | 1 big/2)"),
        ("a/tests/big", "a(m.c n.c | big/2)"),
        ("a/tests/1.in", "a(m.c n.c | 1)"),
        ("class b", "b(x.c | 1)"),
        ("a/m.c b/m.c b", "b(a/m.c b/m.c | 1)"),
    ] {
        assert_eq!(layout.found(paths), expected, "{paths}");
    }
}

#[test]
fn every_ignored_file_has_its_reason() {
    let table = [
        (".old", "hidden"),
        ("1.out", "1.ans is the answer"),
        ("2.in.bak", "a backup"),
        ("3.in", "excluded in ojrun.toml"),
        ("4.out", "an answer without an input"),
        ("Makefile.in", "a build system's template"),
        ("gen.c", "a generator, by its name"),
        ("more.zip", "a zip is read only when it is named"),
        ("node_modules", "a tool's folder"),
        ("wrong/x.c", "no cases match it"),
    ];
    let layout = Layout::new(
        "m.c 1.in 1.ans .old/5.in 1.out 2.in.bak 3.in 4.out Makefile.in gen.c more.zip \
         node_modules/6.in wrong/x.c",
    );
    assert_eq!(layout.write("ojrun.toml", "exclude = ['3.in']").found(""), ".(m.c | 1)");
    let ignored = layout.discover("").ignored;
    for (file, expected) in table {
        let reason =
            ignored.iter().find(|(path, _)| path.ends_with(file)).map(|(_, reason)| reason);
        assert!(reason.is_some_and(|reason| reason.ends_with(expected)), "{file}: {reason:?}");
    }
}

#[test]
fn a_wide_search_finds_the_same_as_a_narrow_one() {
    let layout = Layout::new("p0/problem.toml p1/data/secret/1.in p1/submissions/accepted/x.c");
    layout.write("p0/problem.toml", "time_limit = 7").write("p1/data/secret/1.ans", "");
    for number in (0..40).filter(|&number| number != 1) {
        layout.write(&format!("p{number}/m.c"), "").write(&format!("p{number}/tests/1.in"), "");
    }
    let one_by_one = Vec::from_iter((0..40).map(|number| layout.found(&format!("p{number}"))));
    assert_eq!(layout.found(""), one_by_one.join(" "));
    assert_eq!(layout.discover("").problems[0].settings.time_limit.as_secs(), 7);
}

#[test]
fn a_link_shares_cases_between_problems_but_does_not_repeat_them() {
    let layout = Layout::new("a/m.c a/tests/1.in b/m.c");
    for link in ["a/samples", "b/tests"] {
        symlink(Path::new("../a/tests"), layout.0.path().join(link)).unwrap();
    }
    assert_eq!(layout.found(""), "a(m.c | 1) b(m.c | 1)");
}
