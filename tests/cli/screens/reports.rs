//! Every report format, from a run and from stored reports.

use std::fs;
use std::path::Path;

use insta::assert_snapshot;
use serde_json::Value;

use super::terminal::Terminal;
use crate::html::{column, page_data};

const ALL_FORMATS: &str = "--csv out.csv --json out.json --junit out.xml --markdown out.md \
    --html out.html --summary ratios.csv --grades grades.csv";

/// Problems with many kinds of result, and output that each format has to escape.
const MIXED_RESULTS: &str = r#"@@ problems/plain/problem.toml: solvers."expected.sh".expect = "WA" / solvers."passes.sh".expect = "RE"
    @@ problems/plain/solvers/=echo.sh: cat
    @@ problems/plain/solvers/expected.sh: echo 0
    @@ problems/plain/solvers/passes.sh: cat
    @@ problems/plain/solvers/markup.sh: echo '<b>&"a,b"|`%' / echo '::error::text ##[group]' >&2
    @@ problems/scored/problem.toml
        groups = [{ name = "small", points = 30 }, { name = "large", points = 70 }]
        solvers."crash.sh".score = 100
    @@ problems/scored/solvers/=echo.sh: cat
    @@ problems/scored/solvers/crash.sh: grep -v 4
    @@ testdata/plain/1.in: 1
    @@ testdata/plain/1.out: 1
    @@ testdata/unchecked/2.in: 2
    @@ problems/unchecked/solvers/=echo.sh: cat
    @@ testdata/scored/small/3.in: 3
    @@ testdata/scored/small/3.out: 3
    @@ testdata/scored/large/4.in: 4
    @@ testdata/scored/large/4.out: 4
    @@ testdata/unsolved/5.in: 5
    @@ testdata/unsolved/5.out: 5"#;

/// Shows the files that `ALL_FORMATS` names. The HTML page only has to have the same rows.
fn show_reports(terminal: &mut Terminal) {
    for name in ["out.csv", "out.json", "out.xml", "out.md", "ratios.csv", "grades.csv"] {
        terminal.cat(name);
    }
    let stored: Value = serde_json::from_str(&terminal.folder.read("out.json")).unwrap();
    let page = page_data(&terminal.folder.read("out.html"));
    for name in ["problem", "solver", "case", "verdict"] {
        let rows = stored["rows"].as_array().unwrap().iter();
        assert_eq!(column(&page, name), Vec::from_iter(rows.map(|row| row[name].clone())));
    }
}

#[test]
fn every_format_from_stored_reports() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stored");
    for name in [
        "report-1.csv",
        "report-1.json",
        "report-2.csv",
        "report-2.json",
        "report-3.csv",
        "report-3.json",
        "report-4.csv",
    ] {
        let mut terminal = Terminal::exact("");
        terminal.folder.write(name, fs::read(fixtures.join(name)).unwrap());
        terminal.run(&format!("report {name} {ALL_FORMATS}"));
        show_reports(&mut terminal);
        assert_snapshot!(format!("stored_{}", name.replace(['-', '.'], "_")), terminal.screen);
    }
}

#[test]
fn every_format_from_a_run() {
    let mut terminal = Terminal::new(MIXED_RESULTS);
    terminal.prepare(ALL_FORMATS, 2);
    show_reports(&mut terminal);
    assert_snapshot!(terminal.screen);
}

#[test]
fn github_actions() {
    let mut terminal = Terminal::new(MIXED_RESULTS);
    terminal.export("GITHUB_ACTIONS", "true");
    terminal.export("GITHUB_STEP_SUMMARY", "step.md");
    terminal.run("");
    terminal.cat("step.md");
    assert_snapshot!(terminal.screen);
}

#[test]
fn report_on_standard_output() {
    let mut terminal = Terminal::new(
        "@@ 1.in: 1
        @@ 1.out: 1",
    );
    terminal.run("-c cat --csv -");
    assert_snapshot!(terminal.screen);
}
