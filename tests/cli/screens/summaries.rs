//! The tables and conclusions at the end of a run.

use insta::assert_snapshot;

use super::terminal::Terminal;

/// Cases whose answers are their inputs.
const THREE_CASES: &str = "@@ tests/1.in: 1
    @@ tests/1.out: 1
    @@ tests/2.in: 2
    @@ tests/2.out: 2
    @@ tests/3.in: 3
    @@ tests/3.out: 3";

#[test]
fn one_solver() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add("@@ solvers/echo.sh: cat");
    terminal.run("");
    terminal.run("--verbose");
    terminal.run("--quiet");
    terminal.run("--debug");
    assert_snapshot!(terminal.screen);
}

#[test]
fn several_solvers() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add(
        "@@ solvers/echo.sh: cat
        @@ solvers/wrong.sh: tr 2 0",
    );
    terminal.run("");
    terminal.run("--quiet");
    assert_snapshot!(terminal.screen);
}

#[test]
fn several_problems() {
    let mut terminal = Terminal::new(
        "@@ problems/a/solvers/echo.sh: cat
        @@ problems/b/problem.toml: time_limit = 2.5
        @@ problems/b/solvers/echo.sh: cat
        @@ problems/b/solvers/wrong.sh: echo 0
        @@ problems/no-cases/solvers/echo.sh: cat
        @@ testdata/a/1.in: 1
        @@ testdata/a/1.out: 1
        @@ testdata/b/2.in: 2
        @@ testdata/b/2.out: 2
        @@ testdata/no-solver/3.in: 3
        @@ testdata/no-solver/3.out: 3",
    );
    terminal.run("");
    terminal.run("--allow-skip --quiet");
    assert_snapshot!(terminal.screen);
}

#[test]
fn scores_and_groups() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add(r#"@@ problem.toml
            groups = [
                { name = "small", cases = ["1"], points = 30 },
                { name = "large", cases = ["2", "3"], points = 70, aggregation = "sum", needs = ["small"] },
            ]
            solvers."half.sh".score = 65
            solvers."zero.sh".score = [10, 40]
        @@ solvers/full.sh: cat
        @@ solvers/half.sh: tr 3 0
        @@ solvers/zero.sh: tr 1 0"#);
    terminal.run("");
    terminal.run("--case 1");
    assert_snapshot!(terminal.screen);
}

#[test]
fn converted_input() {
    let mut terminal = Terminal::new("");
    terminal.folder.write("1.in", "\u{feff}1\r\n").write("1.out", "1\n");
    terminal.run("-c cat");
    assert_snapshot!(terminal.screen);
}

#[test]
fn resume() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add("@@ solvers/echo.sh: cat");
    terminal.run("--resume");
    terminal.edit("@@ tests/3.out: 4");
    terminal.run("--resume");
    terminal.cat("ojrun-report.csv");
    assert_snapshot!(terminal.screen);
}

#[test]
fn shards() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add(
        "@@ solvers/echo.sh: cat
        @@ solvers/wrong.sh: tr 2 0",
    );
    // Paths in `files_read` count from the nearest Git root, which must not be one further up.
    std::fs::create_dir(terminal.folder.path(".git")).unwrap();
    terminal.run("--shard 1/2 --csv 1.csv");
    terminal.run("--shard 2/2 --csv 2.csv");
    terminal.cat("1.csv");
    terminal.run("report 1.csv 2.csv --csv all.csv");
    terminal.cat("all.csv");
    terminal.run("report 1.csv");
    terminal.run("report 1.csv 1.csv");
    assert_snapshot!(terminal.screen);
}

#[test]
fn stopping_early() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add(
        r#"@@ problem.toml: stop_early = true / solvers."wrong.sh".expect = "WA"
        @@ solvers/wrong.sh: echo 1"#,
    );
    terminal.run("-j 1");
    terminal.run("--all-cases");
    assert_snapshot!(terminal.screen);
}

#[test]
fn more_than_thirty_solvers() {
    let mut report = String::from("problem,solver,case,verdict,cpu_ms,wall_ms,memory_kib,exit\n");
    for number in 1..=31 {
        let verdict = if number <= 2 { "WA" } else { "AC" };
        let milliseconds = number * 50;
        report += &format!(".,student{number},1,{verdict},{milliseconds},{milliseconds},2048,0\n");
    }
    let mut terminal = Terminal::exact("");
    terminal.folder.write("class.csv", report);
    terminal.run("report class.csv");
    assert_snapshot!(terminal.screen);
}
