//! Paths and filters on the command line.

use crate::support::*;

const NATIVE: &str = "ojrun.toml problems/a/solvers/x.sh problems/a/solvers/y.sh problems/b/solvers/x.sh \
    testdata/a/1.in testdata/a/1.out testdata/a/2.in testdata/a/2.out testdata/b/1.in testdata/b/1.out";

#[test]
fn either_folder_of_a_problem_selects_it() {
    let folder = Folder::with_layout(NATIVE);
    for path in [
        "problems/b",
        "testdata/b/",
        "run problems/b/solvers",
        "./problems/a/../b testdata/b",
        "--problem b",
    ] {
        folder.run(path).keys("b:x.sh:1").exits(0);
    }
    assert_eq!(folder.run("problems").rows.len(), 5);
}

#[test]
fn a_named_solver_keeps_its_problem_settings_and_expectation() {
    let folder = Folder::with_layout(NATIVE);
    folder.write("problems/a/solvers/y.sh", "echo 8");
    folder.write("problems/a/problem.toml", "time_limit = 3\n[solvers.'y.sh']\nexpect = 'WA'");
    let run = folder.run("problems/a/solvers/y.sh");
    run.keys("a:y.sh:1 a:y.sh:2").verdicts("WA WA").exits(0);
    assert_eq!(run.column("time_limit_ms"), ["3000.000"; 2]);
}

#[test]
fn named_solvers_replace_the_discovered_ones() {
    let folder = Folder::with_layout(&format!("{NATIVE} mine/m.sh theirs/m.sh"));
    folder.run("mine/m.sh testdata/b").keys("b:m.sh:1");
    folder
        .run("-s mine/m.sh -s theirs/m.sh -c cat problems/b")
        .keys("b:cat:1 b:mine/m.sh:1 b:theirs/m.sh:1");
    folder.run("mine/m.sh mine/m.sh -c cat -c cat testdata/b").keys("b:cat:1 b:m.sh:1");
}

#[test]
fn a_folder_of_sources_is_a_folder_of_solvers() {
    let folder = Folder::with_layout("class/ann/main.c class/bo/main.c tests/1.in tests/1.out");
    folder.run("class tests").keys(".:ann:1 .:bo:1").exits(0);
}

#[test]
fn no_solver_in_a_folder_of_solvers_is_skipped() {
    if has("python3") {
        let folder = Folder::with_layout(
            "class/bob.py class/gen_li.py class/check_wu.py class/sam.sh class/ed/hw.py class/ed/my.in \
             class/ed/my.out class/eve.py.txt tests/1.in tests/1.out",
        );
        let run = folder.write("class/al.py", "import bob").run("class tests");
        run.keys(".:al.py:1 .:bob.py:1 .:check_wu.py:1 .:ed/hw.py:1 .:gen_li.py:1 .:sam.sh:1");
        run.exits(0).says("class/eve.py.txt is not judged");
    }
}

#[test]
fn a_lone_solver_looks_in_its_folder_and_then_here() {
    let folder = Folder::with_layout(&format!("{NATIVE} mine/m.sh"));
    folder.run("mine/m.sh").exits(2).says("`ojrun mine/m.sh --problem a`");
    folder.run("-c cat").exits(2).says("--problem");
    folder.run("mine/m.sh --problem b").keys("b:m.sh:1");
    folder.write("mine/5.in", "").write("mine/5.out", "").run("mine/m.sh").keys("mine:m.sh:5");
}

#[test]
fn one_input_is_judged_against_its_answer() {
    let folder =
        Folder::with_layout("main.c tests/1.in tests/1.out tests/2.in in/x.txt out/x.txt odd.txt");
    folder.run("tests/1.in").keys(".:main.c:1").verdicts("AC").exits(0);
    folder.run("main.c in/x.txt").keys(".:main.c:x.txt").verdicts("AC").exits(0);
    folder.run("main.c in out").verdicts("AC");
    folder.run("main.c odd.txt").verdicts("UNCHECKED");
    folder.write("old.zig", "").run("old.zig tests").exits(2).says("old.zig");
}

#[test]
fn keys_do_not_depend_on_how_a_path_was_typed() {
    let folder =
        Folder::with_layout(".git/HEAD r/a/main.c r/a/data/secret/1.in r/a/data/secret/1.ans");
    for line in [
        "ojrun",
        "ojrun $PWD/r/a/",
        "ojrun r/a/main.c",
        "ojrun r/a/main.c r/a/data/secret",
        "ojrun r/a/data/secret/1.in",
        "cd r/a/data/secret; ojrun --csv ../../../../ojrun-report.csv",
        "cd ..; ln -s work alias; ojrun alias/r --csv work/ojrun-report.csv",
    ] {
        folder.shell(line).keys("r/a:main.c:secret/1");
    }
}

#[test]
fn a_folder_outside_the_root_gives_its_own_name() {
    let folder = Folder::with_layout(
        "../x/p/main.c ../x/p/test/1.in ../x/p/test/1.out ../y/p/main.c ../y/p/1.in ../y/p/1.out",
    );
    folder.run("../x/p/test").keys("p:main.c:1");
    folder.run("../x/p ../y/p").keys("x/p:main.c:1 y/p:main.c:1");
}

#[test]
fn filters_take_globs_and_must_match() {
    let folder = Folder::with_layout(NATIVE);
    folder.run("--variant y").keys("a:y.sh:1 a:y.sh:2");
    folder.run("--variant 'x.*' --case '[2-9]'").keys("a:x.sh:2").exits(0);
    folder
        .run("--problem a --problem c")
        .exits(2)
        .says("`--problem c` matches none of these: a, b");
    folder.run("--case 3").exits(2).says("`--case 3` matches none");
    folder.run("--problem b --variant y").exits(2).says("`--variant y` matches none");
}

#[test]
fn commands_run_here_and_without_a_shell() {
    let folder = Folder::with_case();
    folder.write("my file", "7").run("-c \"cat 'my file'\"").keys(".:cat 'my file':1").exits(0);
    folder.run("-c 'cargo run --release'").exits(2).says("Cargo package's binaries");
    folder.run("-c 'cat < 1.in'").exits(2).says("without a shell");
    folder.run("-c 'X=1 cat'").exits(2).says("`--env X=1`");
    folder.run("-c no-such-program").verdicts("SKIP").exits(2).says("no-such-program");
}
