//! Groups, scores and objectives.

use crate::support::*;

const GROUPS: &str = "
    [[groups]]
    name = 'small'
    points = 30
    [[groups]]
    name = 'many'
    cases = ['large/*', 'huge']
    points = 60
    aggregation = 'sum'
    [[groups]]
    name = 'last'
    points = 10
    needs = ['small']
";

/// Each solver fails on the case that it is named after.
fn subtasks(settings: &str) -> Folder {
    let folder = Folder::new(&[("problem.toml", &format!("{settings}\n{GROUPS}"))]);
    folder.add_tests("sample small/1 small/2 large/3 large/4 huge last/5");
    for name in ["none", "1", "3", "sample"] {
        folder.write(&format!("solvers/{name}.sh"), format!("grep -v {name} || true"));
    }
    folder
}

#[test]
fn groups_take_the_minimum_or_the_sum_and_wait_for_those_they_need() {
    let folder = subtasks("");
    let run = folder.run("--markdown r.md");
    run.exits(1).shows("score many last (no group) small total").shows("out of 60 10 0 30 100");
    run.shows("none.sh 60 10 0 30 100")
        .shows("1.sh 60 0 0 0 60")
        .shows("3.sh 40 10 0 30 80")
        .shows("sample.sh 60 10 0 30 100");
    assert_eq!(run.of("3.sh", "score"), "20 0 20 10 0 30 30");
    assert!(folder.read("r.md").contains("| `3.sh` | 40 | 10 | 0 | 30 | 80 |"));
}

#[test]
fn a_score_that_depends_on_cases_left_out_is_not_given() {
    let run = subtasks("").run("--variant none --case small --case last");
    run.exits(0).shows("none.sh 10 30 ?");
    assert_eq!(run.of("none.sh", "total_score").trim(), "");
}

#[test]
fn an_expected_score_is_checked_by_a_run_and_by_its_report() {
    let folder = subtasks("solvers.'1.sh'.score = 60\nsolvers.'3.sh'.score = [0, 50]");
    folder.run("--variant 1.sh").exits(0);
    let complaint = "3.sh scored 80, and is expected to score 0 to 50";
    folder.run("--variant 3.sh --csv r.csv").exits(1).says(complaint);
    folder
        .run("report r.csv --junit -")
        .exits(1)
        .says(complaint)
        .shows("3.sh 40 10 0 30 80")
        .says("failures=\"1\"");
}

#[test]
fn a_checker_can_give_part_of_a_cases_points() {
    let folder = subtasks("");
    folder.write_script("half", r#"[ "$(cat "$1")" = 1 ] && echo 0.5 || echo 1"#);
    let run = folder.run("--variant none --checker half --protocol cms");
    run.shows("none.sh 60 0 0 15 75").shows("6 AC, 1 PARTIAL");
    folder.write_script("generous", "echo points 31 >&2; exit 7");
    folder
        .run("--variant none --case small --checker generous")
        .verdicts("JE JE")
        .says("31 points for a case that is worth 30");
}

#[test]
fn a_scorer_makes_the_total_of_the_groups() {
    let folder = subtasks("scorer = 'best'");
    folder.write_script("best", "sort -k2 -n | tail -n 1");
    folder.run("--variant none").exits(0).shows("none.sh 60 10 0 30 60");
    for script in ["exit 1", "echo fine"] {
        folder
            .write_script("best", script)
            .run("--variant none")
            .exits(2)
            .says("cannot score none.sh");
    }
}

#[test]
fn mistakes_in_groups_are_named_with_their_line() {
    for (table, complaint) in [
        ("name = 'x'\ncases = 'small/1'\npoints = 1", "is in `small` too"),
        ("name = 'x'\npoints = 1", "matches none"),
        ("name = 'sample'", "needs `points`"),
        ("name = 'sample'\npoints = 1\nneeds = ['smal']", "did you mean `small`"),
    ] {
        let folder = subtasks("");
        folder.write("problem.toml", format!("{GROUPS}[[groups]]\n{table}"));
        folder.run("").exits(2).says("problem.toml, line 14").says(complaint);
    }
}

#[test]
fn compare_ranks_by_score_relative_to_the_best_on_each_case() {
    let folder = Folder::of(
        "@@ 1.in: 10
        @@ 2.in: 1000
        @@ solvers/flat.sh: echo 100
        @@ solvers/half.sh: read -r n; echo $((n/2))
        @@ solvers/some.sh: read -r n; [ $n = 10 ] && echo 50 || echo no",
    );
    folder.write_script(
        "measure",
        r#"n=$(cat "$2"); [ $n = no ] && exit 1; echo points $n >&2; exit 7"#,
    );
    let run = folder.run("compare --checker measure --objective max");
    run.verdicts("AC AC AC AC AC WA").exits(1).omits("timing");
    run.shows("1 flat.sh 60.00% 1 0 200")
        .shows("2 half.sh 52.50% 1 0 505")
        .shows("3 some.sh 25.00% 0 1 50");
    let run = folder.run("compare --checker measure --objective min --variant flat --variant half");
    run.exits(0).shows("1 half.sh 60.00%").shows("2 flat.sh 52.50%").says("lower is better");
    folder
        .run("compare --checker measure")
        .shows("1 flat.sh 60.00%")
        .says("`--objective max` or `min`");
    folder.run("--objective max").exits(2).says("needs a checker");
    folder.run("--checker measure --objective min --csv min.csv");
    folder.run("report min.csv --grades -").says("some.sh,?,?");
    folder.run("--checker measure --objective max").shows("some.sh 50");
    folder
        .run("--checker measure --objective min")
        .shows("half.sh 505")
        .shows("some.sh ?")
        .exits(1);
}
