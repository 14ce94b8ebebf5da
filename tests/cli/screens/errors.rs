//! Errors in the command line, in settings files and in stored reports.

use insta::assert_snapshot;

use super::terminal::Terminal;

/// A case whose answer is its input.
const ONE_CASE: &str = "@@ 1.in: 1
    @@ 1.out: 1";

#[test]
fn invalid_arguments() {
    let mut terminal = Terminal::exact(ONE_CASE);
    terminal.run("--time-limt 2");
    terminal.run("-t soon");
    terminal.run("-m 1parsec");
    terminal.run("-e 2");
    terminal.run("--match fuzzy");
    terminal.run("--shard 3/2");
    terminal.run("-j 0");
    terminal.run("lsit");
    terminal.run("-c cat --max-slowdown 5");
    terminal.run("-c cat -l cobol");
    terminal.run("compare -c cat");
    terminal.run("compare -c cat -c tac --debug");
    terminal.run("compare -c cat -c tac --reference tic");
    terminal.run("stress -c cat");
    terminal.run("report");
    assert_snapshot!(terminal.screen);
}

#[test]
fn nothing_to_judge() {
    let mut terminal = Terminal::exact("");
    terminal.run("");
    terminal.run("absent.cpp");
    assert_snapshot!(terminal.screen);
}

#[test]
fn no_solver() {
    let mut terminal = Terminal::exact(ONE_CASE);
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn filters_that_match_nothing() {
    let mut terminal = Terminal::exact(ONE_CASE);
    terminal.folder.add("@@ solvers/greedy.sh: cat");
    terminal.run("--variant gredy");
    terminal.run("--case 7");
    terminal.run("--problem sum");
    terminal.run("--case '['");
    assert_snapshot!(terminal.screen);
}

#[test]
fn invalid_settings() {
    let mut terminal = Terminal::exact(ONE_CASE);
    terminal.folder.add("@@ solvers/echo.sh: cat");
    terminal.edit("@@ problem.toml: time_limt = 2");
    terminal.run("");
    terminal.edit(r#"@@ problem.toml: time_limit = 2 / memory_limit = "much""#);
    terminal.run("");
    terminal.edit("@@ problem.toml: time_limit = [");
    terminal.run("");
    terminal.edit(r#"@@ problem.toml: solvers."eco.sh".expect = "WA""#);
    terminal.run("");
    terminal.edit(r#"@@ problem.toml: solvers."echo.sh".expect = "BAD""#);
    terminal.run("");
    terminal.edit(r#"@@ problem.toml: checker = "absent.py""#);
    terminal.run("");
    terminal
        .edit(r#"@@ problem.toml: groups = [{ name = "small", points = 1, needs = ["tiny"] }]"#);
    terminal.run("");
    terminal.edit(r#"@@ problem.toml: exclude = ["old"]"#);
    terminal.run("");
    terminal.edit(r#"@@ ojrun.toml: languages.cpp.flag = "-O3""#);
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn refused_report_paths() {
    let mut terminal = Terminal::exact(ONE_CASE);
    terminal.folder.add("@@ notes.txt: keep this");
    terminal.run("-c cat --csv 1.in");
    terminal.run("-c cat --json notes.txt");
    terminal.run("-c cat --csv - --json -");
    assert_snapshot!(terminal.screen);
}

#[test]
fn unreadable_reports() {
    let mut terminal = Terminal::exact(ONE_CASE);
    terminal.folder.add(
        r#"@@ other.csv: name,age / Ann,7
        @@ future.json: {"version":99,"rows":[]}"#,
    );
    terminal.run("report absent.csv");
    terminal.run("report other.csv");
    terminal.run("report future.json");
    terminal.run("-c cat --baseline other.csv");
    assert_snapshot!(terminal.screen);
}
