//! `ojrun SOLVER -`.

use crate::support::*;

#[test]
fn the_streams_are_printed_as_they_are() {
    let source = r"import sys; sys.stdout.buffer.write(sys.stdin.buffer.read() + b'\x1b[1m\xff'); sys.stderr.write('log')";
    let folder = Folder::new(&[("a.py", source), ("b.py", "print(7)")]);
    folder.shell("echo 7 | ojrun a.py - >../out 2>../err").exits(0);
    assert_eq!(std::fs::read(folder.beside("out")).unwrap(), b"7\n\x1b[1m\xff");
    assert!(folder.read("../err").starts_with("log\na.py finished ("));
    assert_eq!(folder.entries(""), ["a.py", "b.py"]);
    folder.run("-").exits(2).says("there are several: a.py, b.py");
    folder.shell("echo 7 | ojrun -c rev - -q").exits(0).says("7").omits("finished");
}

#[test]
fn a_failure_has_its_verdict_and_exit_code() {
    let folder = Folder::of(
        "@@ crash.py: print('so far'); exit(3)\n@@ slow.py: import time / while time.process_time() < 5: pass\n@@ broken.c: int main() { oops }",
    );
    folder.run("crash.py -").exits(1).says("so far").says("RE  crash.py");
    folder.run("slow.py - -t 0.2").exits(1).says("TLE  slow.py");
    folder.run("broken.c -").exits(1).says("CE  broken.c").says("oops");
    folder.run("crash.py - --csv a.csv").exits(2).says("cannot have a report");
    folder.run("crash.py slow.py -").exits(2).says("name one solver");
}

#[test]
fn the_problems_settings_apply_but_not_its_cases_or_checker() {
    let folder = Folder::of(
        "@@ a/solvers/main.py: open('x.out', 'w').write(2 * open('x.in').read())\n@@ a/checker.py: exit(1)
         @@ a/problem.toml: input_file = 'x.in' / output_file = 'x.out'",
    );
    for _ in ["without cases", "with cases"] {
        for solver in ["a/solvers/main.py", "a"] {
            folder.shell(&format!("printf ab | ojrun {solver} -")).exits(0).says("abab");
        }
        folder.add("@@ a/1.in: 1\n@@ a/1.out: 2");
    }
}

#[test]
fn the_input_may_be_typed() {
    let folder = Folder::of("@@ a.py: print(6 * int(input()))");
    folder.type_into("a.py -", "7\n\x04").exits(0).says("Ctrl-D").says("42");
    folder.type_into("a.py -", "7\x03").exits(130).omits("finished");
}

#[test]
fn arguments_variables_and_named_files_apply() {
    let folder = Folder::of(
        "@@ a.py: import os, sys; print(sys.argv[1], os.environ['N'])
         @@ b.py: print(2 * int(open('b.in').read()), file=open('b.out', 'w'))",
    );
    folder.shell("echo 4 | ojrun a.py - --args x --env N=5").exits(0).says("x 5");
    folder.shell("echo 21 | ojrun b.py -").exits(0).says("42");
}
