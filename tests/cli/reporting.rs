//! What a run prints, and its CSV report.

use std::io::{BufRead, BufReader};

use crate::support::*;

fn wrong_on_line_two() -> Folder {
    Folder::new(&[
        ("my tests/1.in", "3 4\n"),
        ("my tests/1.out", "1\n2 3\n4\n"),
        ("solvers/a.sh", "printf '1\\n2 5\\n4\\n'; echo thinking >&2"),
    ])
}

#[test]
fn the_command_that_a_failure_shows_repeats_it() {
    let folder = wrong_on_line_two();
    let repeat = "ojrun solvers/a.sh 'my tests/1.in' -t 1.5s --match lines";
    folder.run("-t 1.5 --match lines -j1").exits(1).says(&format!("repeat    {repeat}\n"));
    folder.shell(repeat).exits(1).keys(".:a.sh:1").verdicts("WA");
}

#[test]
fn the_csv_has_its_columns_and_leaves_missing_measurements_empty() {
    let folder = Folder::with_layout("1.in 1.out");
    let run = folder.run("-c cat -c missing --csv -");
    let lines: Vec<&str> = run.stdout.split_terminator("\r\n").collect();
    let header = "problem,solver,case,verdict,cpu_ms,wall_ms,memory_kib,exit,score,message,expected,time_limit_ms,input_bytes,host,job";
    assert!(
        lines.len() == 3
            && lines[0].starts_with(header)
            && lines[2].starts_with(".,missing,1,SKIP,,,,,,")
    );
    let row = &rows(run.stdout.as_bytes())[0];
    for column in ["cpu_ms", "wall_ms"] {
        let (_, decimals) = row[column].split_once('.').unwrap();
        assert_eq!(decimals.len(), 3);
    }
    assert_eq!(
        ["exit", "score", "expected", "input_bytes"].map(|column| row[column].as_str()),
        ["0", "", "AC", "2"]
    );
    assert!(row["job"].ends_with("-2") && !row["host"].is_empty());
    assert_eq!(folder.entries(""), ["1.in", "1.out"]);
}

#[test]
fn a_report_never_replaces_what_the_run_reads() {
    let folder = Folder::with_layout("solvers/a.sh 1.in 1.out ojrun.toml");
    folder.shell("ln -s 1.in alias").exits(0);
    for file in ["1.out", "./solvers/a.sh", "ojrun.toml", "alias"] {
        folder.run(&format!("--csv {file}")).exits(2).says("would overwrite");
    }
    folder.shell("ln -s 1.out ojrun-report.csv; ojrun").exits(0).says("there is no report");
    assert_eq!(folder.read("1.out"), "7\n");
    folder.run("--csv solvers").exits(2).says("it is a folder").omits("AC");
    folder.run("--csv /dev/null").exits(0);
    folder.run("--csv new/r.csv").exits(0).says("see new/r.csv");
}

#[test]
fn outputs_are_kept_where_they_are_not_taken_for_answers() {
    let folder = wrong_on_line_two();
    folder.run("--keep-outputs out").verdicts("WA");
    assert_eq!(
        (folder.read("out/a.sh/1.out"), folder.read("out/a.sh/1.err")),
        ("1\n2 5\n4\n".into(), "thinking\n".into())
    );
    folder.run("--keep-outputs out").verdicts("WA").omits("warning");
    folder.run("--keep-outputs .").exits(2).says("which this run reads");
}

#[test]
fn a_solvers_bytes_never_control_the_terminal() {
    let folder = Folder::with_layout("1.in 1.out 2.in 2.out");
    folder.write("solvers/a.sh", r"printf '\200\033]0;x\a\r\302\233' | tee /dev/stderr");
    folder.write("b.c", "#error \x1b[2J\nint main(void) {}");
    let run = folder.run("");
    run.verdicts("WA WA CE CE").says(r"\x80\x1b]0;x\x07");
    let report = folder.read("ojrun-report.csv").replace("\r\n", "");
    for text in [&run.text, &report] {
        assert!(!text.contains(|character: char| character.is_control() && character != '\n'));
    }
}

#[test]
fn many_failures_are_cut_short_unless_all_are_asked_for() {
    let folder = Folder::with_orders(&["abort"; 12]);
    assert_eq!(folder.run("").stdout.matches("repeat").count(), 2);
    assert_eq!(folder.run("-v").stdout.matches("repeat").count(), 12);
    assert_eq!(folder.run("-q").exits(1).text.lines().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_a_bar_and_colours_and_ci_gets_plain_lines() {
    if has("script") {
        let folder = Folder::with_orders(&["sleep 300", "abort"]);
        let on_terminal = |variables: &str| {
            folder.shell(&format!("TERM=xterm {variables} script -qec ojrun /dev/null"))
        };
        on_terminal("").exits(1).says(" left").says("\x1b[31m");
        on_terminal("NO_COLOR=1").says(" left").omits("\x1b[31m").omits("\x1b[1m");
        on_terminal("CI=true NO_COLOR=1").shows("misbehave 1 AC, 1 RE").omits("\x1b");
        folder.run("").omits("\x1b");
    }
}

#[test]
fn a_log_gets_progress_while_one_case_takes_long() {
    let folder = Folder::with_case();
    // It ends once the test has seen the line, or else at its time limit.
    folder.write("solvers/a.sh", "until [ -e \"$DONE\" ]; do sleep 0.05; done; cat");
    let mut command = folder.command("-t 60");
    let mut child = command.env("DONE", folder.beside("done")).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with(" s] judging 0/1")));
    std::fs::write(folder.beside("done"), "").unwrap();
    folder.wait(child).exits(0);
}

#[test]
fn a_failure_in_an_archive_is_repeated_through_the_archive() {
    let folder = Folder::of(
        "@@ p/problem.yaml: name: p
         @@ p/.timelimit: 5
         @@ p/submissions/accepted/a.sh: echo 0
         @@ p/submissions/accepted/b.sh: cat",
    );
    folder.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1\n");
    folder.shell("python3 -m zipfile -c p.zip p && rm -r p").exits(0);
    let repeat = "ojrun p.zip --problem p --case secret/1 --variant accepted/a.sh";
    folder.run("p.zip").exits(1).shows(&format!("repeat {repeat}"));
    folder.shell(repeat).exits(1).keys("p:accepted/a.sh:secret/1");
}

#[test]
fn the_doctor_reports_on_tools_sandbox_and_noise() {
    Folder::new(&[]).run("doctor").exits(0).says("rustc 1.").says("strict").says("timing noise");
}

#[test]
fn a_checker_s_rejection_shows_a_difference_that_is_far_from_the_start() {
    let start = "1\n".repeat(50);
    let folder =
        Folder::new(&[("1.in", &format!("{start}2\n")), ("1.out", &format!("{start}3\n"))]);
    folder.write_script("judges/no.sh", "echo wrong answer >&2; exit 1");
    folder.run("-c cat --checker judges/no.sh").verdicts("WA").says("51│ 3").says("51│ 2");
}

#[test]
fn an_output_of_one_line_end_is_not_called_right_so_far() {
    Folder::with_case().run("-c echo").verdicts("WA").says("printed only white space");
}

#[test]
fn reports_that_are_passed_on_have_no_values_of_variables() {
    let folder = Folder::with_case();
    folder
        .run("-c true --env KEY=secret --markdown r.md --junit r.xml --json r.json")
        .exits(1)
        .says("KEY=secret");
    for report in ["r.md", "r.xml", "r.json"].map(|name| folder.read(name)) {
        assert!(report.contains("KEY=…") && !report.contains("secret"), "{report}");
    }
}
