//! What a problem's setter is told about the cases and the time limit.

use insta::assert_snapshot;

use super::terminal::Terminal;
use crate::support::Folder;

const PROBLEM: &str = r#"
    @@ tests/1.in: 1
    @@ tests/1.out: 1
    @@ tests/2.in: 2
    @@ tests/2.out: 2
    @@ tests/3.in: 3
    @@ tests/3.out: 3
    @@ tests/again.in: 3
    @@ tests/again.out: 3
    @@ solvers/right.sh: cat
    @@ solvers/two.sh: tr 2 0
    @@ solvers/high.sh: tr 23 00
    @@ solvers/missed.sh: tr 7 0
    @@ gen.sh: echo $1
    @@ problem.toml
       reference = "right.sh"
       solvers."two.sh".expect = "WA"
       solvers."high.sh".expect = "WA"
       solvers."missed.sh".expect = "WA"
"#;

#[test]
fn catches_duplicates_and_a_solver_that_no_case_catches() {
    let mut terminal = Terminal::new(PROBLEM);
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn the_suggested_search_catches_the_solver() {
    let folder = Folder::of(PROBLEM);
    let run = folder.run("");
    let command =
        run.exits(1).text.split('`').find(|part| part.starts_with("ojrun stress")).unwrap();
    folder.shell(command).exits(1).says("Saved tests/stress-7.in");
    folder.run("").exits(0).shows("missed.sh only case stress-7");
}

#[test]
fn the_range_of_time_limits() {
    let mut terminal = Terminal::exact(
        "@@ times.csv
         problem,solver,case,verdict,cpu_ms,wall_ms,memory_kib,exit,expected,time_limit_ms,cases
         fine,fast.cpp,1,AC,300,300,2048,0,AC,1000,all
         fine,slow.py,1,TLE,1010,1010,2048,SIGKILL,TLE,1000,all
         loose,fast.cpp,1,AC,300,300,2048,0,AC,1000,all
         loose,slow.py,1,AC,800,800,2048,0,TLE,1000,all
         none,fast.cpp,1,AC,300,300,2048,0,AC,1000,all
         none,slow.py,1,AC,200,200,2048,0,TLE,1000,all",
    );
    terminal.run("report times.csv");
    terminal.run("report times.csv --verbose");
    assert_snapshot!(terminal.screen);
}

#[test]
fn equal_inputs_with_different_answers_are_named_as_such() {
    let folder = Folder::of(PROBLEM);
    folder.write("tests/again.out", " 3 ").run("").says("Cases 3 and again have the same input.");
    folder.write("tests/again.out", "4").run("").says("the same input, but different answers");
}

#[test]
fn a_package_has_its_generator_in_a_folder() {
    let folder = Folder::of(
        "@@ problem.yaml: name: p
         @@ .timelimit: 5
         @@ generators/random.sh: echo $1
         @@ submissions/accepted/a.sh: cat
         @@ submissions/wrong_answer/b.sh: tr 7 0",
    );
    let run = folder.add_tests("secret/1").run("");
    let command = run.text.split('`').find(|part| part.starts_with("ojrun stress")).unwrap();
    folder.shell(command).exits(1).says("Saved data/secret/stress-7.in");
}
