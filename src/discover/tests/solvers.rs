//! Where solvers are found, and what they consist of.

use super::{Layout, assert_found};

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
        ("x/samples/a/1.in a/a.c=c a/data/sample/2.in", "a(a.c | sample/2) x( | a/1)"),
        ("tests/1.in day1/m.c=c day2/m.c=c", ".( | 1)"),
        ("tests/1.in b/m.c=c c/m.c=c", ".( | 1)"),
        ("tests/1.in a/m.c=c a/1.in", "a(m.c | 1) .( | 1)"),
        ("m.c=c tests/tree/1.in old/tree.c=c", ".(m.c | tree/1)"),
        ("tests/tree/1.in generators/tree.py=py", ".( | tree/1)"),
    ]);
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
fn a_header_may_be_implemented_under_another_name() {
    let library = "#include \"defs.h\"\nint f() { return 1; }";
    for (folder, others, is_linked) in
        [("", "", true), ("code/", "", true), ("", "defs.c=function", false), ("", "n.c", false)]
    {
        let layout = Layout::new(&format!("tests/1.in {others}"));
        layout.write(&format!("{folder}defs.h"), "int f();");
        layout.write(&format!("{folder}impl.c"), library);
        layout.write(&format!("{folder}m.c"), "#include \"defs.h\"\nint main() { getchar(); }");
        let discovery = layout.discover("");
        let files = discovery.problems[0].solvers[0].program.files();
        let has_library = files.iter().any(|file| file.ends_with("impl.c"));
        assert_eq!(has_library, is_linked, "{folder} {others}");
    }
}

#[test]
fn sources_that_share_the_programs_header_are_linked_with_it() {
    let layout = Layout::new("tests/1.in");
    layout.write("m.h", "#include \"list.h\"").write("list.h", "int list();");
    layout.write("m.c", "#include \"m.h\"\nint main() { getchar(); }");
    for name in ["list", "list_old", "commands"] {
        layout.write(&format!("{name}.c"), &format!("#include \"m.h\"\nint {name}() {{ }}"));
    }
    layout.write("other.py", "print(input())");
    let discovery = layout.discover("");
    let files = discovery.problems[0].solvers[0].program.files();
    let has = |name: &str| files.iter().any(|file| file.ends_with(name));
    assert!(has("list.c") && has("commands.c") && !has("list_old.c"), "{files:?}");
}

#[test]
fn go_sources_outside_the_program_are_neither_judged_nor_linked() {
    let layout = Layout::new("main.go=go _slow.go=go backup.go=other 1.in");
    assert_eq!(layout.found(""), ".(main.go | 1)");
    layout.write("scrap.go", "x := 1");
    let problems = layout.discover("main.go").problems;
    assert_eq!(problems[0].solvers[0].program.files().len(), 1);
}

#[test]
fn a_main_function_in_a_line_comment_is_no_entry_point() {
    let layout = Layout::new("src/a.c=c 1.in");
    layout.write("src/b.c", "int f() { return getchar(); }\n  // int main() { f(); }");
    assert_eq!(layout.found(""), ".(a.c | 1)");
    assert!(layout.diagnostics("").contains("b.c is not judged: it has no entry point"));
}

#[test]
fn a_go_source_that_is_commented_out_is_no_part_of_another() {
    let layout = Layout::new("a.go=go 1.in");
    layout.write("old.go", "// package main\n// func main() {}");
    let found = layout.discover("");
    assert_eq!(found.problems[0].solvers[0].program.files().len(), 1);
    assert!(layout.diagnostics("").contains("old.go is not judged: it has no code"));
}
