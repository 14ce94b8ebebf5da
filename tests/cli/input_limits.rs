//! Inputs that are too large, too deep or no files at all are refused quickly, with the limit.

use std::os::unix::fs::symlink;

use crate::support::*;

const KATTIS: &str = "problem.yaml submissions/accepted/a.py data/secret/1.in data/secret/1.ans";

/// Runs a shell line and then ojrun, which gets 30 s of CPU time and 1 GiB of address space.
#[track_caller]
fn run_after(folder: &Folder, line: &str, arguments: &str) -> Run {
    folder.shell(line).exits(0);
    let cap = if cfg!(target_os = "linux") { "ulimit -v 1048576 -t 30; timeout 300" } else { "" };
    folder.shell(&format!("{cap} ojrun {arguments}"))
}

fn loose() -> Folder {
    Folder::with_layout("solvers/a.sh tests/1.in tests/1.out")
}

fn package() -> Folder {
    let folder = Folder::with_layout(KATTIS);
    folder.write("problem.yaml", "limits: {time_limit: 5}\n");
    folder
}

#[test]
fn named_pipes_and_devices_are_refused() {
    for name in ["b.py", "check.py", "problem.toml", "ojrun.toml", "Cargo.toml", "init.yml"] {
        for make in ["mkfifo", "ln -s /dev/zero"] {
            let run = run_after(&loose(), &format!("{make} {name}"), "");
            run.exits(2).says(&format!("{name}: it is not a regular file"));
        }
    }
    run_after(&loose(), "mkfifo b.py", "b.py").exits(2).says("not a regular file");
    run_after(&loose(), "mkfifo b.h; echo '#include \"b.h\"' >b.c", "").exits(2).says("b.h: it is");
    run_after(&loose(), "mkfifo r.csv", "report r.csv").exits(2).says("r.csv");
    run_after(&loose(), "mkfifo t.py", "init new --template t.py").exits(2).says("t.py");
    for name in [".timelimit", "data/testdata.yaml", "submissions/accepted/b.py"] {
        run_after(&package(), &format!("mkfifo {name}"), "").exits(2).says(name);
    }
}

#[test]
fn a_report_may_come_through_a_pipe() {
    run_after(&loose(), "ojrun --csv r.csv", "report <(cat r.csv)").exits(0);
}

#[test]
fn large_files_are_refused() {
    for (name, size, arguments, limit) in [
        ("b.py", "1000M", "", "32 MiB"),
        ("check.cpp", "1000M", "", "32 MiB"),
        ("t.py", "1000M", "init new --template t.py", "32 MiB"),
        ("problem.toml", "1000M", "", "4 MiB"),
        ("ojrun.toml", "1000M", "", "4 MiB"),
        ("Cargo.toml", "1000M", "", "4 MiB"),
        ("r.csv", "1000M", "report r.csv", "16 MiB"),
        ("r.json", "2000M", "report r.json", "1024 MiB"),
    ] {
        let folder = loose();
        let line = format!("dd if=/dev/null of={name} bs=1 seek={size}");
        run_after(&folder, &line, arguments).exits(2).says(name).says(&format!("limit of {limit}"));
    }
}

#[test]
fn deep_folders_are_refused() {
    let line = format!("mkdir -p tests/{}", "d/".repeat(200));
    run_after(&loose(), &line, "").exits(2).says("deeper than the limit of 128 folders");
}

#[test]
fn a_chain_of_double_links_is_searched_once() {
    for top in ["tests", "other", "solvers"] {
        let folder = loose();
        for level in 0..30 {
            let parent = folder.path(&format!("{top}/d{level}"));
            std::fs::create_dir_all(&parent).unwrap();
            for link in ["a", "b"] {
                symlink(format!("../d{}", level + 1), parent.join(link)).unwrap();
            }
        }
        let line = format!("mkdir {top}/d30; cp tests/1.* {top}/d30");
        run_after(&folder, &line, "-c cat .").exits(0).verdicts("AC AC");
    }
}

#[test]
fn problems_may_share_cases_through_links() {
    let folder =
        Folder::with_layout("a/m.py b/m.py .shared/1.in .shared/1.out .more/2.in .more/2.out");
    let line = "ln -s ../.shared a/tests; ln -s ../.shared b/tests; ln -s ../.more .shared/secret";
    run_after(&folder, line, "").keys("a:m.py:1 a:m.py:secret/2 b:m.py:1 b:m.py:secret/2").exits(0);
}

#[test]
fn groups_may_share_cases_through_links() {
    let folder = Folder::with_layout(
        "solvers/a.sh tests/g1/1.in tests/g1/1.out tests/g2/2.in tests/g2/2.out",
    );
    folder.write("problem.toml", "groups = [{name = 'g1', points = 1}, {name = 'g2', points = 2}]");
    run_after(&folder, "ln -s ../g1 tests/g2/easy", "").verdicts("AC AC AC");
}

#[test]
fn generated_cases_are_limited_in_total() {
    let table = |number| format!("[[generate]]\nname = 't{number}'\nseeds = '1..1000000'\n");
    let folder = loose();
    folder.write("gen.py", "print(7)").write("problem.toml", String::from_iter((0..50).map(table)));
    let run = run_after(&folder, "true", "");
    run.exits(2).says("problem.toml, line 4").says("limit of 1000000 generated cases");
}

#[test]
fn one_case_of_a_large_table_can_be_selected() {
    let table = "[[generate]]\nname = 't'\nseeds = '1..5000'\n";
    for groups in ["", "groups = [{name = 't*', points = 5000, aggregation = 'sum'}]\n"] {
        let folder = loose();
        folder.write("gen.py", "print(7)").write("problem.toml", format!("{groups}{table}"));
        let run = folder.run("--case t-4321");
        run.keys(".:a.sh:t-4321").exits(0);
        assert_eq!(run.column("score_max"), [if groups.is_empty() { "" } else { "1" }]);
        folder.run("--case t-5001").exits(2).says("matches none");
    }
}

#[test]
fn settings_that_would_expand_too_far_are_refused() {
    let aliases = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(1000));
    let constants = format!("constants: {{c: {}}}", "x".repeat(100_000));
    for (name, text, words) in [
        ("problem.yaml", aliases, "more than 64 MiB of text"),
        ("problem.yaml", constants, "with its constants filled in"),
        ("problem.yaml", "limits: {validation_passes: 4000000000}".into(), "from 1 to 1000"),
        ("problem.toml", "passes = 4000000000".into(), "limit of 1000 passes"),
        ("problem.toml", format!("stubs = {}", "[".repeat(100_000)), "problem.toml"),
        ("ojrun.toml", format!("exclude = ['{}']", "{".repeat(500)), "in a glob"),
    ] {
        let folder = package();
        folder.write("submissions/accepted/a.py", "{{c}}".repeat(1000)).write(name, text);
        run_after(&folder, "true", "").exits(2).says(words);
    }
}

#[test]
fn many_similar_warnings_become_one() {
    let folder = package();
    folder.write("problem.yaml", String::from_iter((0..3000).map(|key| format!("k{key}: 1\n"))));
    folder.run("list").says_once("warning").says("2999 more keys");

    let folder = loose();
    for number in 2..100 {
        folder.write(&format!("tests/{number}.out"), "7\n");
    }
    folder.run("").exits(2).says_once("without an input").says("97 more like it");
}
