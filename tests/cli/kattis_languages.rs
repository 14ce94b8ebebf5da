//! How the programs of a Kattis package are built, and which solvers it refuses.

use crate::kattis::{MODERN, package};
use crate::support::*;

/// A C++ solver that passes if the preprocessor finds a condition true.
fn passing_if(condition: &str) -> String {
    format!("#if !({condition})\n#error unexpected flags\n#endif\n{ECHO_C}")
}

#[test]
fn all_programs_are_built_as_the_judges_build_them() {
    let folder = package(MODERN);
    let source = passing_if("__cplusplus > 202002L && !defined(ONLINE_JUDGE)");
    folder.write("submissions/accepted/a.cpp", &source).write("../mine.cpp", &source);
    folder.write("../more/other.cpp", &source);
    folder
        .write("output_validator/v.cpp", "int main() { return __cplusplus > 202002L ? 42 : 43; }");
    folder.run("--case sample").verdicts("AC AC");
    folder.run("../mine.cpp . --case sample").verdicts("AC");
    folder.run("-s ../more . --case sample").verdicts("AC");

    let rust = "fn main() { print!(\"{}\", if cfg!(online_judge) { 0 } else { 1 }) }";
    package(MODERN).write("../mine.rs", rust).run("../mine.rs . --case sample").verdicts("AC");

    let beside = Folder::new(&[("problem.yaml", MODERN), ("main.cpp", &source)]);
    beside.add_tests("secret/1").run("").verdicts("AC");
}

#[test]
fn the_users_flags_override_the_judges() {
    let folder = package(MODERN);
    for (settings, condition) in [
        ("flags = '-O2 -std=gnu++20 -DONLINE_JUDGE'", "__cplusplus == 202002L && ONLINE_JUDGE"),
        ("extra_flags = '-std=c++14 -DONLINE_JUDGE'", "__cplusplus == 201402L && ONLINE_JUDGE"),
        ("extra_flags = '-DMINE'", "__cplusplus > 202002L && MINE"),
    ] {
        folder.write("ojrun.toml", format!("languages.cpp.{settings}"));
        folder.write("mine.cpp", passing_if(condition));
        folder.run("mine.cpp . --case sample").verdicts("AC");
    }
}

#[test]
fn an_older_compiler_gets_the_newest_standard_that_it_knows() {
    let folder = package(MODERN);
    folder.write("ojrun.toml", "languages.cpp.tools = './old'");
    folder.write_script("old", r#"case "$*" in *++2*) exit 1;; esac; exec g++ "$@""#);
    folder.write("mine.cpp", passing_if("__cplusplus == 201703L"));
    folder.run("mine.cpp . --case sample").verdicts("AC");
}

#[test]
fn python_with_numpy_is_cpython_and_has_its_own_includes() {
    if has("pypy3") && has("python3") {
        let source = "import platform, extra\n\
                      assert platform.python_implementation() == extra.NAME\nprint(input())";
        let folder = package(MODERN);
        folder.add(
            "@@ submissions/submissions.yaml: accepted/b.py: {language: python3numpy}
            @@ include/python3/extra.py: NAME = 'PyPy'
            @@ include/python3numpy/extra.py: NAME = 'CPython'",
        );
        folder.write("submissions/accepted/b.py", source).write("../mine.py", source);
        folder.run("--variant */b --case sample").verdicts("AC");
        folder.run("../mine.py . --case sample").verdicts("AC");
        folder.run("list ../mine.py .").shows("mine.py pypy");
        folder.write("problem.yaml", format!("{MODERN}languages: [python3numpy]"));
        folder.run("list ../mine.py .").shows("mine.py python3numpy");
    }
}

#[test]
fn only_a_legacy_package_has_python_2_without_saying_so() {
    for (manifest, language) in [("", "python2"), (MODERN, "python")] {
        let folder = package(manifest);
        folder.add(
            "@@ submissions/accepted/old.py: print raw_input()
            @@ submissions/accepted/marked.py: #!/usr/bin/env python2 / pass
            @@ submissions/accepted/new.py: xrange=range / log = print if xrange(0) else len",
        );
        let run = folder.run("list -l python");
        run.shows(&format!("old.py {language} "))
            .shows("marked.py python2")
            .shows("new.py python ");
    }
}

#[test]
fn default_includes_go_under_those_of_the_language() {
    let folder = package(MODERN);
    folder.add(
        r#"@@ include/default/a.txt: wrong
        @@ include/default/b.txt: 1
        @@ include/bash/a.txt: right
        @@ submissions/accepted/a.sh: [ "$(cat a.txt)" = right ] && cat b.txt"#,
    );
    folder.run("--case sample").verdicts("AC");
}

#[test]
fn a_solver_that_the_judge_would_refuse_is_not_judged() {
    let folder = package("limits: {time_limit: 5, code: 1}\nlanguages: [bash]");
    folder.write("../fits.sh", format!("{:1024}", "cat"));
    folder.write("../long.sh", format!("{:1025}", "cat")).write("../mine.c", ECHO_C);
    let judged = |arguments: &str| folder.run(&format!("{arguments} . --case sample"));
    judged("../fits.sh").verdicts("AC").exits(0);
    judged("../long.sh").verdicts("SKIP").exits(2).says("limit `code` is 1 KiB");
    judged("../mine.c").verdicts("SKIP").exits(2).says("`languages` does not allow c");
    judged("../mine.c -l c").verdicts("AC");
    folder.write("submissions/accepted/b.c", ECHO_C);
    judged("").verdicts("AC AC").exits(0).says("b.c is judged, though `languages`");
}
