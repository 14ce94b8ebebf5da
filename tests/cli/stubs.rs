//! Graders: sources that are compiled together with the solver.

use crate::support::*;

fn problem() -> Folder {
    Folder::of(
        r#"@@ t/1.in: 4
        @@ t/1.out: 8
        @@ grader.c: #include <stdio.h> / #include "twice.h" / int main(void) { int n; scanf("%d", &n); printf("%d\n", twice(n)); }
        @@ twice.h: int twice(int n);
        @@ solvers/right.c: #include <twice.h> / int twice(int n) { return 2 * n; }
        @@ solvers/wrong.c: #include "twice.h" / int twice(int n) { return n; }"#,
    )
}

#[test]
fn a_grader_beside_the_solvers_is_linked_to_those_without_an_entry_point() {
    let folder = problem();
    folder.write("solvers/whole.c", "#include <stdio.h>\nint main(void) { puts(\"8\"); }");
    for level in sandbox_levels() {
        folder.run(&format!("--sandbox {level}")).verdicts("AC AC WA");
    }
    folder
        .write("twice.h", "int twice(int n);\n#define n n + 1")
        .run("")
        .verdicts("CE AC CE")
        .omits("builds/");
}

#[test]
fn a_stub_serves_the_solvers_of_its_language() {
    if has("python3") && has("javac") {
        let folder = problem();
        folder.add(
            r#"@@ problem.toml: stubs = ["grader.c", "lib/run.py", "lib/Runner.java"]
            @@ lib/run.py: import solution / print(solution.twice(int(input())))
            @@ lib/Runner.java: public class Runner { public static void main(String[] a) { System.out.println(Task.twice(4)); } }
            @@ solvers/a.py: def twice(n): return n + n
            @@ solvers/b.java: public class Task { static int twice(int n) { return 2 * n; } }"#,
        );
        folder.run("").keys(".:a.py:1 .:b.java:1 .:right.c:1 .:wrong.c:1").verdicts("AC AC AC WA");
        folder.run("solvers/a.py --stub missing.py").exits(2).says("there is no stub missing.py");
    }
}

#[test]
fn under_strict_a_solver_cannot_include_an_answer() {
    if has_sandbox() {
        let folder = problem();
        folder.write("solvers/thief.c", "int twice(int n) { return\n#include \"../t/1.out\"\n; }");
        folder.run("--variant thief").verdicts("AC");
        folder.run("--variant thief --sandbox strict").verdicts("CE");
    }
}

#[test]
fn a_grader_in_a_language_without_entry_points_must_be_asked_for() {
    if has("python3") {
        let folder = Folder::with_case();
        folder
            .write("solvers/a.py", "same = lambda n: n")
            .write("solvers/grader.py", "import solution\nprint(solution.same(input()))");
        folder.run("").verdicts("WA").says("`--stub solvers/grader.py` would use it");
        folder.run("--stub solvers/grader.py").verdicts("AC").omits("would use it");
    }
}

#[test]
fn the_source_that_is_named_after_a_graders_header_is_a_solver() {
    let folder = problem();
    folder.shell("mv solvers/wrong.c twice.c && rm -r solvers").exits(0);
    folder.run("").exits(1).verdicts("WA").says("twice.c");
    folder.write("other.c", "#include \"twice.h\"\nint twice(int n) { return 2 * n; }");
    for level in sandbox_levels() {
        folder.run(&format!("--sandbox {level}")).verdicts("AC WA");
    }
    folder.run("other.c").verdicts("AC");
    folder.run("twice.c").verdicts("WA");
    folder.add("@@ same.h: int same(int n);\n@@ same.c: int same(int n) { return n; }");
    folder.write("twice.c", "#include \"same.h\"\nint twice(int n) { return same(n); }");
    folder.run("").verdicts("AC WA");
}

#[test]
fn a_library_that_the_grader_shares_with_a_solver_is_no_solver() {
    let folder = problem();
    folder.shell("mv solvers/right.c twice.c && rm -r solvers").exits(0);
    folder.write("twice.c", "int twice(int n) { return 2 * n; }");
    folder.write("main.c", folder.read("grader.c")).run("").exits(0).verdicts("AC");
}

#[test]
fn a_graders_own_library_is_no_solver_if_it_is_listed() {
    let folder = problem();
    folder.add(
        r#"@@ grader.c: #include "show.h" / #include "twice.h" / int main(void) { show(twice(4)); }
        @@ show.h: void show(int n);
        @@ show.c: #include <stdio.h> / void show(int n) { printf("%d\n", n); }
        @@ problem.toml: stubs = ["grader.c", "show.c"]"#,
    );
    folder.run("").verdicts("AC WA");
}

#[test]
fn a_submissions_main_file_may_be_called_grader() {
    let folder = problem();
    let moves = "mkdir -p class/ann && mv grader.c twice.h class/ann && mv solvers/wrong.c class/ann/twice.c";
    folder.shell(moves).exits(0);
    if has_sandbox() {
        folder.run("--sandbox strict class t").verdicts("WA");
    }
}

#[test]
fn a_solver_may_include_the_grader() {
    let folder = problem();
    folder.shell("rm -r solvers && mv t tests && mkdir code && mv grader.c twice.h code").exits(0);
    let right = "#include \"twice.h\"\nint twice(int n) { return 2 * n; }\n";
    folder.write("code/always.c", format!("{right}#include \"grader.c\""));
    folder.write("code/local.c", format!("{right}#ifdef LOCAL\n#include \"grader.c\"\n#endif"));
    folder.write("code/twice.c", "// #include \"grader.c\"\nint twice(int n) { return n; }");
    for level in sandbox_levels() {
        for stub in ["", "--stub code/grader.c"] {
            folder.run(&format!("--sandbox {level} {stub}")).verdicts("AC AC WA");
        }
    }
    folder.write("cpp/whole.cpp", "#include <cstdio>\nint main() { std::puts(\"8\"); }");
    folder.run("").verdicts("AC AC WA AC");
}

#[test]
fn a_main_that_is_not_compiled_does_not_replace_the_grader() {
    let folder = problem();
    folder.shell("mv solvers/wrong.c twice.c && rm -r solvers").exits(0);
    let right = "#include \"twice.h\"\nint twice(int n) { return 2 * n; }\n";
    for rest in ["/*\nint main(void) {}\n*/", "#ifdef LOCAL\nint main(void) {}\n#endif"] {
        folder.write("other.c", format!("{right}{rest}")).run("").verdicts("AC WA");
    }
}

#[test]
fn a_students_copy_of_the_grader_is_replaced() {
    let folder = problem();
    let moves =
        "mkdir -p class/ann hw && cp twice.h class/ann && mv solvers/wrong.c class/ann/twice.c";
    folder.shell(&format!("{moves} && mv solvers t grader.c twice.h hw")).exits(0);
    let prints = "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { puts(\"8\"); }";
    folder
        .write("class/ann/grader.c", prints)
        .write("class/bo.c", folder.read("hw/solvers/right.c"));
    if has_sandbox() {
        folder.run("grade class hw").exits(0);
        let sheet = folder.read("ojrun-grades.csv");
        assert!(sheet.contains("ann,0,0") && sheet.contains("bo,100,100"), "{sheet}");
        folder.shell("rm -r hw/solvers").exits(0);
        folder.run("grade class hw").exits(0);
        assert_eq!(folder.read("ojrun-grades.csv"), sheet);
    }
}

#[test]
fn another_solver_never_stands_in_for_a_missing_function() {
    let folder = problem();
    folder.shell("mv solvers/right.c twice.c; rm -r solvers").exits(0);
    for code in ["int Twice(int n) { return n; }", "// to do: twice(n)"] {
        folder.write("fast.c", format!("#include \"twice.h\"\n{code}"));
        folder.run("fast.c").verdicts("CE");
    }
    folder.write("fast.c", "#include \"twice.h\"\nint Twice(int n) { return n; }");
    folder.run("").keys(".:fast.c:1 .:twice.c:1").verdicts("CE AC");
}

#[test]
fn each_java_solver_is_judged_with_its_own_class() {
    if has("javac") {
        let folder = Folder::of(
            "@@ 1.in: 1\n@@ 1.out: 2
             @@ grader.java: class grader{public static void main(String[] a){System.out.println(new Two().get());}}
             @@ Two.java: public class Two{int get(){return 2;}}
             @@ wrong.java: public class Two{int get(){return 3;}}",
        );
        folder.run("wrong.java").verdicts("WA");
        folder.run("Two.java wrong.java").verdicts("AC WA");
        folder.write("Fast.java", "// like Two\nclass Fast {}").run("Fast.java").verdicts("CE");
    }
}

#[test]
fn go_solvers_beside_a_grader_are_judged_one_by_one() {
    if has("go") {
        let folder = Folder::of(
            r#"@@ 1.in: 1
            @@ 1.out: 2
            @@ grader.go: package main / import "fmt" / func main() { fmt.Println(get()) }
            @@ right.go: package main / func get() int { return 2 }
            @@ wrong.go: package main / func get() int { return 3 }"#,
        );
        folder.run("").verdicts("AC WA");
    }
}

#[test]
fn a_solver_may_share_a_library_with_its_grader() {
    let folder = Folder::of(
        r#"@@ 1.in: 1
        @@ 1.out: 8
        @@ grader.c: #include <stdio.h> / #include "lib.h" / int get(void); / int main(void) { printf("%d", get()); }
        @@ lib.h: extern int eight;
        @@ lib.c: int eight = 8;
        @@ sol.c: #include "lib.h" / int get(void) { return eight; }"#,
    );
    folder.run("").keys(".:sol.c:1").verdicts("AC");
}
