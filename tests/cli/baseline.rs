//! `--baseline`.

use crate::support::*;

/// Two problems, with a baseline in which case 2 of `a` fails.
fn with_baseline() -> Folder {
    let folder = Folder::with_layout(
        "ojrun.toml problems/a/solvers/x.sh problems/b/solvers/x.sh problems/b/solvers/y.sh testdata/a/1.in \
         testdata/a/1.out testdata/a/2.in testdata/b/1.in testdata/b/1.out testdata/b/big/1.in testdata/b/big/1.out \
         testdata/b/big/2.in testdata/b/big/2.out",
    );
    folder.write("testdata/a/2.out", "8").run("--csv base.csv").exits(1);
    folder
}

#[test]
fn known_failures_pass_and_new_ones_do_not() {
    let folder = with_baseline();
    folder
        .run("--baseline base.csv --fail-fast")
        .exits(0)
        .says("x.sh has 1 known failure: case 2")
        .omits("SKIP");
    folder.shell("ojrun --baseline base.csv && ojrun report ojrun-report.csv").exits(0);

    folder
        .write("testdata/a/2.out", "7")
        .write("testdata/a/3.in", "1")
        .write("testdata/a/3.out", "1");
    let run = folder.run("--baseline base.csv --problem a");
    assert_eq!(
        run.exits(0).says("1 fixed case: 2").says("1 new case: 3").column("change"),
        ["same", "fixed", "new"]
    );
    folder.write("testdata/a/3.out", "0").write("testdata/a/1.out", "0");
    folder.run("--baseline base.csv").exits(1).says("2 new failures: cases 1, 3");
}

#[test]
fn a_vanished_row_fails_only_the_runs_that_would_have_had_it() {
    for (removed, would_have, would_not) in [
        (
            "testdata/b/big/2.*",
            &["", "problems/b", "testdata/b/big", "problems/b/solvers/y.sh", "--case 'big/*'"][..],
            &["testdata/a", "testdata/b/big/1.in", "--case 1"][..],
        ),
        (
            "problems/b/solvers/y.sh",
            &["", "testdata/b", "problems/b", "testdata/b/1.in"],
            &["problems/b/solvers/x.sh", "--variant x"],
        ),
        ("problems/b testdata/b", &["", "problems", "testdata"], &["problems/a", "--problem a"]),
    ] {
        let folder = with_baseline();
        folder.shell(&format!("rm -r {removed}")).exits(0);
        for selection in would_have {
            folder.run(&format!("--baseline base.csv {selection}")).exits(1).says("vanished");
        }
        for selection in would_not {
            folder.run(&format!("--baseline base.csv {selection}")).exits(0).omits("vanished");
        }
    }
}

#[test]
fn a_baseline_that_a_spreadsheet_saved_reads_the_same() {
    let folder = Folder::with_layout("01.in 2.in 2.out 1-2.in 1-2.out 1.10.in é.in é.out");
    folder.write("01.out", "8").write("1.10.out", "8");
    let saved = b"Last week;;;;\r\ncase;verdict;solver;problem;input_bytes\r\n1;WA;cat;.;2\r\n2;AC;cat;.;2\r\n;;;;\r\n\
                  02. Jan;AC;cat;.;2\r\n1,1;WA;cat;.;2\r\n\xe9;AC;cat;.;2\r\n";
    let run = folder.write("base.csv", saved).run("-c cat --baseline base.csv");
    assert_eq!(
        run.exits(0).column("change"),
        ["known-failure", "same", "known-failure", "same", "same"]
    );
}

#[test]
fn a_name_that_a_spreadsheet_made_ambiguous_is_an_error() {
    for (layout, names, fits) in [
        ("01.in 01.out 1.in 1.out", ["1", "1"], "01, 1"),
        ("1-2.in 1-2.out 2-1.in 2-1.out", ["02-Jan", "01-Feb"], "1-2, 2-1"),
    ] {
        let [first, second] = names;
        let saved = format!("problem,solver,case,verdict\n.,cat,{first},WA\n.,cat,{second},AC\n");
        let run =
            Folder::with_layout(layout).write("base.csv", saved).run("-c cat --baseline base.csv");
        run.exits(2)
            .says("base.csv")
            .says(&format!("`{first}` could be any of {fits}, since a spreadsheet"));
    }
}

#[test]
fn a_case_that_gains_its_folder_in_its_name_is_still_known() {
    let folder = Folder::with_layout("main.c tests/1.in");
    folder.write("tests/1.out", "8").run("--csv base.csv").exits(1);
    folder.write("samples/1.in", "other").write("samples/1.out", "other");
    let run = folder.run("--baseline base.csv");
    assert_eq!(
        run.keys(".:main.c:samples/1 .:main.c:tests/1").exits(0).column("change"),
        ["new", "known-failure"]
    );
}

#[test]
fn stored_timings_fail_a_run_only_on_request() {
    let folder = Folder::with_orders(&["burn 80"]);
    folder.write(
        "base.csv",
        "problem,solver,case,verdict,cpu_ms,wall_ms,memory_kib,host\n.,misbehave,1,AC,20,20,1,far",
    );
    folder.run("--baseline base.csv").exits(0).says("only a hint");
    folder
        .run("--baseline base.csv --max-slowdown 10%")
        .exits(1)
        .says("are unreliable")
        .says("another host (far)");
    folder.run("--baseline base.csv --max-slowdown 9000").exits(0).says("are unreliable");
    folder.write("base.csv", "problem,solver,case,verdict\n.,misbehave,1,AC");
    folder.run("--baseline base.csv --max-slowdown 10").exits(2).says("no timings");
    folder.run("--max-slowdown 10").exits(2).says("--baseline");
}

#[test]
fn a_baseline_is_never_overwritten_and_a_bad_one_stops_the_run() {
    let folder = with_baseline();
    let stored = folder.read("base.csv");
    folder.run("--baseline base.csv --csv base.csv").exits(2).says("would overwrite");
    folder
        .shell("cp base.csv ojrun-report.csv; ojrun --baseline ojrun-report.csv")
        .exits(0)
        .says("no report");
    assert_eq!(
        [folder.read("base.csv"), folder.read("ojrun-report.csv")],
        [stored.clone(), stored]
    );
    folder.run("--baseline missing.csv").exits(2).says("cannot read missing.csv").verdicts("");
}

#[test]
fn a_score_that_gets_worse_fails_though_no_verdict_changes() {
    for (settings, [worse, better]) in [
        ("[[groups]]\nname = 'all'\ncases = ['*']\npoints = 100", ["0.1", "0.9"]),
        ("objective = 'max'", ["0.1", "0.9"]),
        ("objective = 'min'", ["0.9", "0.1"]),
    ] {
        let folder = Folder::with_case();
        folder.write("problem.toml", format!("protocol = 'cms'\n{settings}"));
        folder.write("solvers/checker.sh", r#"cat "$3""#);
        let run = |score, flags| folder.write("solvers/a.sh", format!("echo {score}")).run(flags);
        run("0.5", "--csv base.csv");
        run("0.5", "--baseline base.csv").exits(0).omits("than the earlier");
        run(worse, "--baseline base.csv").exits(1).says("which is worse than the earlier");
        run(better, "--baseline base.csv").exits(0).says("which is better than the earlier");
    }
}

#[test]
fn totals_are_compared_as_fractions_whatever_cases_have_been_added() {
    let settings = |points| {
        format!(
            "solvers.'a.sh'.score = [0, 100]\n[[groups]]\nname = 'all'\ncases = ['*']\naggregation = 'sum'\npoints = {points}"
        )
    };
    let folder = Folder::with_case();
    folder.write("problem.toml", settings(100)).write("solvers/a.sh", "cat").run("--csv base.csv");
    folder.add("@@ 2.in: 2\n@@ 2.out: 2").run("--baseline base.csv").exits(0).omits("earlier");
    folder.write("problem.toml", settings(10)).run("--baseline base.csv").exits(0).omits("earlier");
    let run = folder.write("solvers/a.sh", "echo 2").run("--baseline base.csv --csv now.csv");
    run.exits(1).says("scores 5 out of 10, which is worse than the earlier 100 out of 100");
    folder.run("report now.csv").exits(1).says("which is worse than the earlier 100");
}

#[test]
fn with_an_objective_no_lost_case_and_no_last_digit_slips_through() {
    let folder = Folder::with_case();
    folder.write("problem.toml", "objective = 'min'\nsolvers.'a.sh'.allow = ['WA']");
    folder.write(
        "solvers/checker.sh",
        r#"grep -q 6 "$2" || exit 1; echo points $(cat "$2") >&2; exit 7"#,
    );
    let run = |score, flags| folder.write("solvers/a.sh", format!("echo {score}")).run(flags);
    run("6000000000", "--csv base.csv").exits(0).shows("a.sh 1 AC");
    run("6000000003", "--baseline base.csv").exits(1).says("worse than the earlier 6000000000");
    run("none", "--baseline base.csv").exits(1).says("a.sh no longer scores on 1 case: 1");
}

#[test]
fn new_cases_neither_hide_a_loss_on_the_old_ones_nor_count_as_one() {
    let folder = Folder::of(
        r#"@@ problem.toml: protocol = "cms" / solvers."a.sh".score = [0, 100] / groups = [{ name = "all", cases = ["*"], aggregation = "sum", points = 100 }]
        @@ solvers/checker.sh: cat "$3"
        @@ 1.in: 1"#,
    );
    let run = |on_the_old: &str, flags: &str| {
        folder.write("solvers/a.sh", format!("grep -q 1 && echo {on_the_old} || echo 1")).run(flags)
    };
    run("0.8", "--csv base.csv").exits(0);
    folder.add("@@ 2.in: 2\n@@ 3.in: 3\n@@ 4.in: 4\n@@ 5.in: 5");
    for flags in ["--baseline base.csv", "--baseline base.csv --case 1"] {
        run("0.8", flags).exits(0).omits("worse");
        run("0.5", flags).exits(1).says("scores 10 on the 1 case with a score both times, which is worse than the earlier 16 (rescaled to the new maximum)");
        run("0", flags).exits(1).says("a.sh no longer scores on 1 case: 1");
    }
}

#[test]
fn a_partial_answer_that_gets_worse_is_no_known_failure_without_groups_either() {
    let folder = Folder::with_case();
    folder.write("problem.toml", "protocol = 'cms'").write("solvers/checker.sh", r#"cat "$3""#);
    let run = |score, flags| folder.write("solvers/a.sh", format!("echo {score}")).run(flags);
    run("0.8", "--csv base.csv").shows("a.sh 1 PARTIAL");
    run("0.8", "--baseline base.csv").exits(0);
    run("1", "--baseline base.csv").exits(0);
    run("0.1", "--baseline base.csv").exits(1).says("worse than the earlier 0.8");
}

#[test]
fn accepted_cases_of_a_legacy_package_can_still_lose_points() {
    let folder = Folder::of(
        r#"@@ problem.yaml: type: scoring / validation: custom score
        @@ .timelimit: 5
        @@ data/testdata.yaml: range: 0 100 / grader_flags: min
        @@ output_validators/v/v.sh: cat > "$3/score.txt"; exit 42
        @@ data/secret/1.in: 1
@@ data/secret/1.ans: 1
        @@ data/secret/2.in: 2
@@ data/secret/2.ans: 2"#,
    );
    let run = |[first, second]: [u8; 2], flags| {
        let solver = format!("grep -q 1 && echo {first} || echo {second}");
        folder.write("submissions/accepted/a.sh", solver).run(flags)
    };
    run([10, 20], "--csv base.csv").shows("a.sh 2 AC");
    run([10, 20], "--baseline base.csv").exits(0);
    run([5, 40], "--baseline base.csv")
        .exits(1)
        .says("scores 5, which is worse than the earlier 10");
    run([5, 40], "--baseline base.csv --case secret/1").exits(1).says("worse than the earlier 10");
}
