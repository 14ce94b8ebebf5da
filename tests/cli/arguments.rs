//! Arguments, data files, variables, exit codes and compiler flags.

use crate::support::*;

const PRINTS_ARGUMENTS: &str = "import sys\nprint(*sys.argv[1:], sep='|')";

#[test]
fn a_case_adds_its_arguments_to_the_problems() {
    let folder = Folder::of(
        "@@ t/1.in: x
         @@ t/1.out: -v|a b
         @@ t/2.in: x
         @@ t/2.args: c 'd e'
         @@ t/2.out: -v|a b|c|d e",
    );
    folder.write("main.py", PRINTS_ARGUMENTS);
    folder.run(r#"--args '-v "a b"'"#).verdicts("AC AC");
    folder.write("problem.toml", "args = ['-v', 'a b']").run("--resume").verdicts("AC AC");
    folder
        .write("t/2.args", "\u{feff}c\r\nd\r\n")
        .run("--resume")
        .verdicts("AC WA")
        .says("-v|a b|c|d");
    folder.write("t/2.args", "'c").run("").exits(2).verdicts("AC JE").says("t/2.args: a quote");
}

#[test]
fn extras_work_in_every_layout() {
    for (input, answer, stem) in [
        ("in/1.txt", "out/1.txt", "in/1"),
        ("in/1.txt", "out/1.txt", "out/1"),
        ("t/input1.txt", "t/output1.txt", "t/input1"),
        ("t/1.in.txt", "t/1.out.txt", "t/1"),
        ("t/01", "t/01.a", "t/01"),
        ("data/secret/1.in", "data/secret/1.ans", "data/secret/1"),
    ] {
        let folder = Folder::new(&[(input, "x\n"), (answer, "x hello\n")]);
        folder.write(&format!("{stem}.args"), "in.txt").write(&format!("{stem}.code"), "3\n");
        folder
            .write(&format!("{stem}.files/in.txt"), "hello")
            .write(&format!("{stem}.files/a.py"), "");
        let mut solver = "main.py";
        if input.starts_with("data") {
            folder.write("problem.yaml", "name: x");
            solver = "submissions/accepted/main.py";
        }
        folder.write(solver, "import sys\nprint(input(), open(sys.argv[1]).read())\nsys.exit(3)");
        folder.run("-t 5").exits(0).verdicts("AC").omits("warning");
    }
}

#[test]
fn a_case_may_have_arguments_and_no_input() {
    let folder = Folder::of("@@ t/1.args: a b\n@@ t/1.out: a|b\n@@ t/1.code: 0");
    folder.write("main.py", format!("{PRINTS_ARGUMENTS}\nprint(sys.stdin.read())"));
    folder.run("").exits(0).verdicts("AC");
}

#[test]
fn data_files_belong_to_one_case_and_are_copies() {
    let folder = Folder::of(
        "@@ t/1.in: x
         @@ t/1.out: first
         @@ t/1.files/data.txt: first
         @@ t/2.in: x
         @@ t/2.out: none
         @@ main.sh: cat data.txt || echo none; echo changed >data.txt",
    );
    folder.run("main.sh --resume -j 1").verdicts("AC AC");
    assert_eq!(folder.read("t/1.files/data.txt"), "first\n");
    folder.write("t/1.files/data.txt", "other").run("main.sh --resume -j 1").verdicts("WA AC");
}

#[test]
fn the_input_can_be_an_argument() {
    let folder = Folder::new(&[
        ("t/1.in", "7\r\n"),
        ("t/1.out", "2\n"),
        ("t/2.in", "77\n"),
        ("t/2.out", "3\n"),
    ]);
    folder.write("main.py", "import sys\nprint(len(open(sys.argv[1][3:], 'rb').read()))");
    for sandbox in sandbox_levels() {
        folder.run(&format!("--args '-f={{input}}' --sandbox {sandbox}")).verdicts("AC AC");
    }
}

#[test]
fn the_exit_code_can_be_expected_or_ignored() {
    let folder = Folder::of("@@ 1.in: 1\n@@ 1.out: 1\n@@ main.sh: read n; echo $n; exit $n");
    folder.run("main.sh").verdicts("RE").says("the output matches; `--ignore-exit-code`");
    folder.run("main.sh --ignore-exit-code").verdicts("AC");
    folder.write("1.code", "1\n").run("main.sh --resume").verdicts("AC");
    folder
        .write("1.code", "2\n")
        .run("main.sh --resume")
        .verdicts("RE")
        .says("code 1 instead of 2");
    folder.run("-c cat").verdicts("RE").says("code 0 instead of 2");
    folder
        .write("1.code", "one")
        .run("main.sh")
        .verdicts("JE")
        .says("1.code: expected an exit code");

    folder.write("1.code", "0").write("problem.toml", "ignore_exit_code = true");
    folder.write("main.sh", "echo 2; exit 1").run("main.sh").verdicts("WA");
    folder.write("main.sh", "echo 1; kill -SEGV $$").run("main.sh").verdicts("RE").omits("matches");
}

#[test]
fn each_variable_comes_from_the_strongest_place_that_sets_it() {
    let folder = Folder::of(
        "@@ ojrun.toml: env = { A = 'project', B = 'project', C = 'project', D = 4 }
         @@ p/1.in: x
         @@ p/1.out: flag solver problem 4
         @@ p/main.py: import os; print(*(os.environ[name] for name in 'ABCD'))
         @@ p/problem.toml
         env = 'A=problem B=problem C=problem'
         solvers.'main.py'.env = { A = 'solver', B = 'solver' }",
    );
    for sandbox in sandbox_levels() {
        folder.run(&format!("--env A=flag --resume --sandbox {sandbox}")).verdicts("AC");
    }
    folder.run("--env A=other --resume").verdicts("WA").says("--env A=other");
    folder.run("--env A").exits(2).says("expected NAME=VALUE");
}

#[test]
fn flags_reach_compilers_without_making_a_variant() {
    let folder = Folder::of(
        "@@ t/1.in: 7
         @@ t/1.out: 7
         @@ headers/seven.h: int n = N;
         @@ src/main.c: #include <seven.h> / #include <stdio.h> / int main() { printf(\"%d\", n); }
         @@ src/echo.py: print(input())",
    );
    for sandbox in sandbox_levels() {
        let run = folder.run(&format!("--flags '-DN=7 -Iheaders' --sandbox {sandbox}"));
        run.keys(".:echo.py:1 .:main.c:1").verdicts("AC AC");
    }
    folder.write("problem.toml", "flags = '-DN=8 -I headers'").run("--resume").verdicts("AC WA");
    folder.run("src/main.c --with '-UN -DN=7'").verdicts("WA AC");
    folder.run("src/echo.py").says("`flags` has no effect");
}

#[test]
fn arguments_and_exit_codes_may_have_other_usual_names() {
    for (input, answer, arguments) in [
        ("input/1.txt", "output/1.txt", "args/1.txt"),
        ("tests/1/input.txt", "tests/1/output.txt", "tests/1/args.txt"),
        ("tests/in1.txt", "tests/out1.txt", "tests/args1.txt"),
        ("tests/1.in", "tests/1.out", "tests/1.arg"),
    ] {
        let folder = Folder::of("@@ solvers/a.sh: echo \"$@\"");
        folder.write(input, "1").write(answer, "red #ff0000");
        folder.write(arguments, "red '#ff0000'");
        folder.run("").exits(0).verdicts("AC");
    }
    let folder = Folder::of("@@ solvers/a.sh: cat\n@@ tests/1.in: 1\n@@ tests/1.out: 1");
    folder.add("@@ tests/1.rc: 1\n@@ tests/1.err: oops");
    folder.run("").verdicts("RE").says("such as tests/1.err are not used");
    folder.write("tests/1.rc", "0").run("").exits(2).verdicts("AC");
    folder.write("tests/1.err", "").run("").exits(0);
    folder.write("tests/1.rc", "-11").run("").exits(2).verdicts("JE");

    let folder = Folder::of("@@ solvers/a.sh: cat\n@@ input/1.txt: 1\n@@ output/1.txt: 1");
    folder.write("args/01.txt", "-v").run("").exits(2).says("args/01.txt belongs to no case");
}

#[test]
fn a_test_scripts_files_are_used_or_reported_in_any_layout() {
    let problem = |input: &str, answer: &str| {
        let folder = Folder::of("@@ solvers/a.sh: cat");
        folder.write(input, "1").write(answer, "1");
        folder
    };
    for (input, answer, code, errors) in [
        ("t/3.in", "t/expected/3.out", "t/expected/3.exit_code", "t/expected/3.err"),
        ("t/3/stdin", "t/3/stdout", "t/3/exitcode", "t/3/stderr"),
        ("t/3/input.txt", "t/3/output.txt", "t/3/expected_exit_code.txt", "t/3/cmd"),
        ("t/input1.txt", "t/output1.txt", "t/exitcode1.txt", "t/error1.txt"),
        ("t/3.in", "t/3.out", "t/exit_codes/3.txt", "t/err/3.err"),
        ("t/3.in", "t/3.out", "t/3.in.exit_code", "t/3.in.err"),
    ] {
        let [input, answer, code, errors] =
            [input, answer, code, errors].map(|path| path.replacen("t/", "tests/", 1));
        let folder = problem(&input, &answer);
        let run = folder.write(&code, "3").run("");
        if code.contains("expected") {
            run.exits(1).verdicts("RE");
        } else {
            run.exits(2).verdicts("AC").says(&format!("such as {code} are not used"));
        }
        folder.write(&code, "0").write(&errors, "oops");
        folder.run("").exits(2).verdicts("AC").says(&format!("such as {errors} are not used"));
    }

    let folder = problem("tests/1.in", "tests/1.out");
    folder.add("@@ tests/error1.in: 2\n@@ tests/error1.out: 2");
    folder.add("@@ tests/errors/1.in: 3\n@@ tests/errors/1.out: 3");
    folder.run("").exits(0);
    folder.run("tests/1.in").exits(0);
    folder.write("tests/errors/1.expected_exit_code", "1").run("").verdicts("AC AC RE");

    let folder = problem("in/1.txt", "expected/1.txt");
    folder.add("@@ out/1.txt: 1\n@@ out/1.exit_code: 1\n@@ out/1.err: x\n@@ err/1.txt: x");
    folder.run("").exits(0);
    folder.write("expected_exit_codes/1.txt", "1").run("").verdicts("RE");

    for (file, text) in [("1.run", "./a 1.in"), ("1.flags", "0")] {
        problem("1.in", "1.out").write(file, text).run("").exits(2).says("are not used");
    }
}
