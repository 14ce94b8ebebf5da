//! `--shard`, merging reports, and grade sheets.

use crate::support::*;

/// The rows without their measurements.
pub fn without_measurements(rows: &[Row]) -> Vec<Vec<String>> {
    let columns = "problem solver case verdict score expected job cases skip_cause group group_score total_score total_max unmet";
    rows.iter().map(|row| columns.split(' ').map(|column| row[column].clone()).collect()).collect()
}

/// Runs each shard, and returns the names of their reports.
pub fn run_shards(folder: &Folder, flags: &str, count: usize) -> String {
    let mut reports = Vec::new();
    for number in 1..=count {
        let report = format!("s{number}.csv");
        folder.run(&format!("{flags} --shard {number}/{count} --csv {report}"));
        reports.push(report);
    }
    reports.join(" ")
}

/// Problem `p` is plain, `q` has groups of which one needs the other, and `r` has its time limit inferred.
fn contest() -> Folder {
    let folder = Folder::of(
        r#"@@ p/solvers/a.sh: cat
        @@ p/solvers/b.sh: grep -v 4; true
        @@ p/problem.toml: solvers."b.sh".expect = "WA"
        @@ q/solvers/a.sh: cat
        @@ q/solvers/b.sh: grep -v 1; true
        @@ q/problem.toml
            solvers."b.sh".score = 0
            [[groups]]
            name = "low"
            cases = ["1", "2"]
            points = 30
            [[groups]]
            name = "high"
            cases = ["3", "4", "5"]
            points = 70
            needs = ["low"]
        @@ r/problem.yaml: name: R
        @@ r/submissions/accepted/a.sh: cat
        @@ r/submissions/wrong_answer/b.sh: echo no"#,
    );
    for place in ["p", "q", "r/data/secret"] {
        for case in 1..=5 {
            folder.add(&format!("@@ {place}/{case}.in: {case}\n@@ {place}/{case}.ans: {case}"));
        }
    }
    folder
}

#[test]
fn merged_shards_are_one_whole_run() {
    let folder = contest();
    let whole = folder.run("--all-cases");
    assert_eq!(whole.exits(0).rows.len(), 30);
    for count in [1, 3, 11] {
        let merged = folder
            .run(&format!("report {} --csv ojrun-report.csv", run_shards(&folder, "", count)));
        assert_eq!(without_measurements(&merged.exits(0).rows), without_measurements(&whole.rows));
    }
    let with_inferred = |flags| {
        let files = run_shards(&folder, flags, 3);
        files.split(' ').filter(|file| folder.read(file).contains("\nr,")).count()
    };
    assert_eq!((with_inferred(""), with_inferred("-t 1")), (1, 3));
}

#[test]
fn only_the_merge_shows_that_a_solver_did_not_fail() {
    let folder = contest();
    folder.write("p/solvers/b.sh", "cat").run("p --shard 1/2").exits(0);
    folder.run(&format!("report {}", run_shards(&folder, "p", 2))).exits(1).says("NOT CAUGHT");
    folder.run(&format!("report {}", run_shards(&folder, "p --case 1 --case 2", 2))).exits(0);
    folder
        .write("lone/1.in", "1")
        .run(&format!("report {}", run_shards(&folder, "q lone", 2)))
        .exits(2)
        .says("no solver for the 1 case in lone");
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_named() {
    let folder = contest();
    run_shards(&folder, "p", 3);
    folder.run("report s1.csv s3.csv --allow-skip").exits(2).says("shard 2/3 is missing");
    folder.run("report s1.csv s2.csv s3.csv s2.csv").exits(2).says("shard 2/3 occurs twice");
    for (flags, difference) in [
        ("q --shard 2/3", "other problems"),
        ("p --shard 2/4", "different numbers of shards"),
        ("p --shard 2/3 -t 5", "sources, cases, settings or balancing"),
        ("q", "only one of them is a shard"),
    ] {
        folder.run(&format!("{flags} --csv other.csv"));
        folder
            .run("report s1.csv other.csv s3.csv")
            .exits(2)
            .says("other.csv is from a different run than s1.csv")
            .says(difference);
    }
    folder.run("--shard 4/3").exits(2).says("I from 1 to N");
}

#[test]
fn shards_are_the_same_in_another_folder_and_follow_earlier_timings() {
    let (here, there) = (contest(), contest());
    assert_eq!(
        without_measurements(&here.run("p q --shard 2/3").rows),
        without_measurements(&there.run("q p --shard 2/3 -j 1").rows)
    );
    let row = |case| format!("p,a.sh,{case},AC,1,{},1\n", if case == 3 { 900 } else { 100 });
    here.write(
        "old.csv",
        format!(
            "problem,solver,case,verdict,cpu_ms,wall_ms,memory_kib\n{}",
            String::from_iter((1..=5).map(row))
        ),
    );
    for (shard, cases) in [("1/2", "3"), ("2/2", "1 2 4 5")] {
        let run = here.run(&format!("p --balance old.csv --shard {shard}"));
        assert_eq!(run.of("a.sh", "case"), cases);
    }
}

#[test]
fn the_other_shards_rows_have_not_vanished_from_a_baseline() {
    let folder = contest();
    folder.write("p/solvers/a.sh", "grep -v 2; true").run("p --csv base.csv").exits(1);
    for shard in ["1/2", "2/2"] {
        folder.run(&format!("p --baseline base.csv --shard {shard}")).exits(0);
    }
    folder.shell("rm p/5.in p/5.ans").exits(0);
    folder.run("p --baseline base.csv --shard 1/2").exits(1).says("1 vanished case");
}

#[test]
fn a_grade_sheet_comes_from_a_run_or_from_its_report() {
    let folder = contest();
    folder.add("@@ p/solvers/=c.sh: cat\n@@ q/solvers/d.py: (").run("p q --grades run.csv");
    assert_eq!(
        folder.read("run.csv"),
        "solver,p,q,total\r\n'=c.sh,100,,100\r\na.sh,100,100,200\r\nb.sh,80,0,80\r\nd.py,,0,0\r\n"
    );
    folder.run("p q --csv all.csv");
    assert_eq!(folder.run("report all.csv --grades -").stdout, folder.read("run.csv"));
    assert!(folder.run("p --shard 1/2 --grades -").stdout.contains("a.sh,?,?"));
}

#[test]
fn the_summary_of_many_solvers_stays_short() {
    let folder = Folder::with_case();
    for number in 0..120 {
        let script = if number % 3 == 0 { "echo no" } else { "cat" };
        folder.write(&format!("solvers/s{number}.sh"), script);
    }
    let run = folder.run("");
    run.says("… and 105 more solvers (80 ok, 25 failed)").says("40 of 120 solvers failed");
    assert!(run.text.lines().count() < 60, "{}", run.text);
    folder.run("--csv all.csv");
    folder.run("report all.csv --verbose").says("s119.sh").omits("more solvers");
}

#[test]
fn a_shard_from_before_an_edit_is_foreign() {
    for (file, from, to) in [
        ("q/problem.toml", "70", "170"),
        ("q/2.in", "2", "22"),
        ("q/solvers/a.sh", "cat", "cat -"),
        ("ojrun.toml", "-e", "-u"),
    ] {
        let folder = contest();
        folder
            .write("ojrun.toml", "languages.shell.extra_flags = '-e'")
            .run("q --shard 1/2 --csv 1.csv");
        folder.write(file, folder.read(file).replace(from, to)).run("q --shard 2/2 --csv 2.csv");
        folder.run("report 1.csv 2.csv").exits(2).says("a different run");
    }
}

#[test]
fn a_grade_that_depends_on_missing_rows_is_unknown() {
    let folder = contest();
    assert!(folder.run("p --case 1 --grades -").stdout.contains("b.sh,?,?"));
    folder.run("p --csv all.csv");
    folder
        .write("cut.csv", String::from_iter(folder.read("all.csv").split_inclusive('\n').take(8)));
    assert!(folder.run("report cut.csv --allow-skip --grades -").stdout.contains("b.sh,?,?"));
}

#[test]
fn a_gate_is_not_lost_in_a_merge_of_csvs() {
    let folder = contest();
    folder.run("p --csv base.csv");
    let merge =
        || folder.run(&format!("report {}", run_shards(&folder, "p --baseline base.csv", 2)));
    merge().exits(0);
    folder.shell("rm p/1.*").exits(0);
    merge().exits(1).says("vanished case");
}

#[test]
fn an_edit_is_noticed_in_a_source_that_is_not_utf8() {
    let folder = contest();
    folder.write("q/solvers/a.sh", b"cat # \xe9").run("q --shard 1/2 --csv 1.csv");
    folder.write("q/solvers/a.sh", b"cat # \xe8").run("q --shard 2/2 --csv 2.csv");
    folder.run("report 1.csv 2.csv").exits(2).says("a different run");
}

#[test]
fn a_problem_that_could_not_be_read_is_still_missed_in_the_csv() {
    let folder = contest();
    folder.write("q/problem.toml", "time_limit = ").run("p q --csv whole.csv").exits(2);
    folder.run("p q --shard 1/2 --csv 1.csv");
    folder.run("p q --shard 2/2 --csv 2.csv");
    folder.run("report 1.csv 2.csv --csv merged.csv").exits(2);
    for file in ["whole.csv", "merged.csv"] {
        let run = folder.run(&format!("report {file} --grades -"));
        run.exits(2).says("q/problem.toml, line 1").says("a.sh,100,?");
    }
}

#[test]
fn a_total_is_unknown_where_a_report_has_lost_a_whole_problem() {
    let folder = contest();
    folder.run("q r --csv all.csv");
    folder
        .write("cut.csv", String::from_iter(folder.read("all.csv").split_inclusive('\n').take(11)));
    folder.run("report cut.csv --grades -").exits(2).says("a.sh,100,?");
}
