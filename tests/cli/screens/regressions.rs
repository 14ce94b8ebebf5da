//! Runs that are compared with a baseline or with a Git revision.

use insta::assert_snapshot;

use super::masks::remove_measurements;
use super::terminal::Terminal;
use crate::support::has;

/// Cases whose answers are their inputs.
const THREE_CASES: &str = "@@ tests/1.in: 1
    @@ tests/1.out: 1
    @@ tests/2.in: 2
    @@ tests/2.out: 2
    @@ tests/3.in: 3
    @@ tests/3.out: 3";

/// Writes `old.csv` without times, since a later run would mention a change in them.
fn save_baseline(terminal: &Terminal, exit_code: i32) {
    terminal.prepare("--csv old.csv", exit_code);
    terminal.folder.write("old.csv", remove_measurements(&terminal.folder.read("old.csv")));
}

#[test]
fn baseline() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add(
        "@@ solvers/main.sh: tr 12 00
        @@ tests/5.in: 5
        @@ tests/5.out: 5",
    );
    save_baseline(&terminal, 1);
    terminal.run("--baseline old.csv");
    for name in ["tests/5.in", "tests/5.out"] {
        std::fs::remove_file(terminal.folder.path(name)).unwrap();
    }
    terminal.edit(
        "@@ solvers/main.sh: tr 23 00
        @@ tests/4.in: 4
        @@ tests/4.out: 4",
    );
    terminal.run("--baseline old.csv");
    terminal.cat("ojrun-report.csv");
    assert_snapshot!(terminal.screen);
}

#[test]
fn lower_score() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add(
        r#"@@ problem.toml
            groups = [{ name = "all", cases = ["*"], points = 90, aggregation = "sum" }]
            solvers."main.sh".score = [0, 90]
        @@ solvers/main.sh: tr 1 0"#,
    );
    save_baseline(&terminal, 0);
    terminal.edit("@@ solvers/main.sh: tr 12 00");
    terminal.run("--baseline old.csv");
    assert_snapshot!(terminal.screen);
}

#[test]
fn against_a_revision() {
    if !has("git") {
        return;
    }
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add(
        "@@ solvers/main.sh: tr 12 00
        @@ solvers/same.sh: cat",
    );
    terminal.git("init --quiet");
    terminal.git("add .");
    terminal.git("commit --quiet --message first");
    terminal.run("--against HEAD");
    terminal.edit(
        "@@ solvers/main.sh: tr 23 00
        @@ solvers/new.sh: cat",
    );
    terminal.run("--against HEAD");
    terminal.run("--against absent");
    terminal.run("--against HEAD -c cat");
    assert_snapshot!(terminal.screen);
}
