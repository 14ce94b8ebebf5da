//! Screens on narrow terminals.

use insta::assert_snapshot;

use super::terminal::Terminal;
use crate::support::{Folder, has};

const CONTEST: &str = "
    @@ contest.csv
    problem,solver,case,verdict,cpu_ms,wall_ms,memory_kib,exit,expected,time_limit_ms,cases
    driving-lanes,accepted/drivinglanes-reference.cpp,secret/group3/random-large-17,AC,310,310,90000,0,AC,2000,all
    driving-lanes,time_limit_exceeded/drivinglanes-quadratic.py,secret/group3/random-large-17,AC,1200,1200,90000,0,TLE,2000,all
    trees,accepted/trees.cpp,secret/1,AC,25,25,4096,0,AC,1000,all
    trees,wrong_answer/trees.py,secret/1,WA,25,25,4096,0,WA,1000,all";

#[test]
fn a_contest_at_60_and_at_120_columns() {
    let mut terminal = Terminal::exact(CONTEST);
    for columns in ["60", "120"] {
        terminal.export("COLUMNS", columns);
        terminal.run("report contest.csv");
    }
    assert_snapshot!(terminal.screen);
}

#[test]
fn a_difference_far_into_a_line_or_a_token_is_in_view() {
    let numbers = |wrong| {
        String::from_iter((1..300).map(|n| format!("{} ", if n == 200 { wrong } else { n })))
    };
    let word = |wrong| format!("{}{wrong}{}", "ab".repeat(2000), "cd".repeat(50));
    let folder = Folder::new(&[
        ("line.in", &numbers(-1)),
        ("line.out", &numbers(200)),
        ("word.in", &word("X")),
        ("word.out", &word("Y")),
    ]);
    let run = folder.shell("COLUMNS=60 ojrun -c cat");
    assert_snapshot!(run.exits(1).stdout.split("\nwork").next().unwrap());
}

#[test]
fn every_command_fits() {
    let folder = Folder::of(CONTEST);
    let problem = "a-rather-long-name-for-a-contest/and-a-problem-with-a-long-name-too";
    folder.add(&format!(
        "@@ {problem}/tests/a-case-with-a-name-that-goes-on-and-on-1.in: 1
         @@ {problem}/tests/a-case-with-a-name-that-goes-on-and-on-1.out: 1
         @@ {problem}/tests/2.in: 2
         @@ {problem}/tests/2.out: 2
         @@ {problem}/gen.sh: echo $1
         @@ {problem}/solvers/the-brute-force-that-is-known-to-be-right.sh: cat
         @@ {problem}/solvers/日本語の名前のある別の解法.sh: tr 7 0
         @@ {problem}/solvers/crash.sh: seq 200 | xargs; seq 200 | xargs >&2; exit 1"
    ));
    for (arguments, code, words) in [
        ("", 1, "FAILED"),
        ("-v", 1, "repeat"),
        ("list", 0, "time_limit"),
        ("compare --budget 1ms", 1, "rank"),
        ("stress", 1, "Saved"),
        ("init b c", 0, "wrote"),
        ("missing", 2, "error"),
        ("report contest.csv -v", 1, "caught by"),
        ("-h", 0, "Usage"),
    ] {
        let run = folder.finish(folder.command(arguments).env("COLUMNS", "60"));
        run.exits(code).says(words);
        for line in run.text.lines() {
            assert!(textwrap::core::display_width(line) <= 60, "ojrun {arguments}:\n{}", run.text);
        }
    }

    let run = folder.shell("COLUMNS=60 ojrun --variant crash.sh --case 'a-*' --problem 'a-*/*'");
    let repeat = run.stdout.split_once("repeat").unwrap().1.split_once("\n\n").unwrap().0;
    assert!(repeat.contains("\\\n"), "{repeat}");
    folder.shell(repeat).exits(1).verdicts("RE");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gives_its_own_width() {
    if has("script") {
        let run = Folder::of(CONTEST).shell(
            "NO_COLOR=1 script -qec 'stty cols 64 rows 30; ojrun report contest.csv' /dev/null",
        );
        let widest = run.text.lines().map(|line| line.trim_end().chars().count()).max();
        assert!((55..=64).contains(&widest.unwrap()), "{}", run.text);
    }
}
