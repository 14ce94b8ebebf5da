//! Scoring in Kattis packages.

use crate::support::*;

/// Two groups, and a solver that fails on the cases that match a pattern.
fn scoring(manifest: &str, settings: &str, failing: &str) -> Folder {
    let folder = Folder::new(&[("problem.yaml", manifest), (".timelimit", "5")]);
    folder
        .add_tests("sample/0 secret/a/1 secret/a/2 secret/b/3 secret/b/4 secret/b/5")
        .add(settings);
    folder.write("submissions/partially_accepted/s.sh", format!("grep -v '{failing}' || true"));
    folder
}

const LEGACY: &str = "type: scoring";
const SUBTASKS: &str =
    "@@ data/testdata.yaml: on_reject: continue / grader_flags: ignore_sample / range: 0 100
    @@ data/secret/testdata.yaml: grader_flags: accept_if_any_accepted
    @@ data/secret/a/testdata.yaml: on_reject: break / grader_flags: min / accept_score: 30
    @@ data/secret/b/testdata.yaml: on_reject: break / grader_flags: min / accept_score: 70";
const MODERN: &str = "problem_format_version: 2025-09\ntype: scoring";

#[test]
fn legacy_groups_inherit_their_keys_and_stop_one_by_one() {
    scoring(LEGACY, SUBTASKS, "[04]")
        .run("")
        .verdicts("WA AC AC AC WA SKIP")
        .exits(0)
        .shows("s.sh 0 30 0 30");
    scoring(LEGACY, SUBTASKS, "1")
        .run("")
        .verdicts("AC WA SKIP AC AC AC")
        .exits(0)
        .shows("s.sh 1 0 70 70");
    scoring(LEGACY, SUBTASKS, "x").run("").exits(1).says("a partial score, and got the full score");
    scoring(LEGACY, SUBTASKS, "[13]").run("").exits(1).says("got WA as a whole");
}

#[test]
fn a_legacy_group_ends_at_its_first_failure_in_the_packages_order() {
    let folder = scoring(LEGACY, "@@ data/testdata.yaml: grader_flags: always_accept", "^4");
    // By their bytes, 10 comes before 3 and 4.
    folder.add_tests("secret/b/10").run("").verdicts("AC AC AC AC WA AC AC").shows("s.sh 1 2 2 5");
}

#[test]
fn a_validator_gives_scores_and_a_grader_aggregates_them() {
    let folder =
        scoring("type: scoring\nvalidation: custom score\ngrading: {objective: min}", "", "x");
    folder.add(
        r#"@@ output_validators/v.sh: cat >"$3"score.txt; exit 42
        @@ data/secret/b/testdata.yaml: grading: custom / grader_flags: -n 1
        @@ graders/last.sh: tail "$@"
        @@ submissions/accepted/low.sh: echo 1"#,
    );
    folder.run("").exits(0).shows("s.sh 0 3 5 8").shows("low.sh 1 2 1 4");
    folder.run("compare").shows("1 accepted/low.sh").says("lower is better");
    folder
        .write("data/testdata.yaml", "range: 0 7")
        .run("")
        .exits(2)
        .says("the score 8 is outside the range");
    folder
        .write("output_validators/v.sh", "exit 42")
        .run("--case sample")
        .verdicts("JE JE")
        .says("gave no score");
}

#[test]
fn modern_groups_are_pass_fail_unless_they_say_otherwise() {
    let groups = "@@ data/secret/a/test_group.yaml: max_score: 40
        @@ data/secret/b/test_group.yaml: max_score: 60 / score_aggregation: sum";
    scoring(MODERN, groups, "[13]").run("").verdicts("AC WA SKIP WA AC AC").shows("s.sh 0 0 40 40");
    scoring(MODERN, &format!("{groups} / require_pass: secret/a"), "1")
        .run("")
        .shows("s.sh 0 0 0 0");
    scoring(MODERN, "", "1").run("").shows("s.sh 0 80 80");

    let folder = scoring(MODERN, groups, "x");
    folder.add(
        r#"@@ output_validator/v.sh: [ "$(cat)" = 4 ] && echo 0.25 >"$3"score_multiplier.txt; exit 42
        @@ submissions/submissions.yaml: partially_accepted/s.sh: {score: 85, secret/b: {score: [0, 44]}}"#,
    );
    folder
        .run("")
        .verdicts("AC AC AC AC PARTIAL AC")
        .exits(1)
        .says("s.sh scored 45 in secret/b, and is expected to score 0 to 44.");
    folder.write("output_validator/v.sh", r#"echo 1 >"$3"score.txt; exit 42"#);
    folder.run("--case secret/a").verdicts("JE JE").says("only pass or fail");
}

#[test]
fn drafts_are_read_by_whichever_keys_they_have() {
    let draft = "problem_format_version: 2023-07-draft\ntype: scoring";
    scoring(draft, SUBTASKS, "3").run("").shows("s.sh 1 30 0 30");
    let groups = "@@ data/secret/a/testdata.yaml: scoring: {score: 25, aggregation: min}
        @@ data/secret/b/testdata.yaml: scoring: {aggregation: min}";
    scoring(draft, groups, "1").run("").shows("s.sh 0 0 75 75");
    let groups = groups.replace("{aggregation: min}", "{require-pass: secret/a}");
    scoring(draft, &groups, "1").run("").shows("s.sh 0 0 0 0");
}

#[test]
fn grading_in_problem_yaml_overrides_every_group() {
    let manifest = "type: scoring\ngrading: {accept_score: 3, reject_score: 1, on_reject: grade}";
    let settings = "@@ data/testdata.yaml: grader_flags: always_accept / accept_score: 10";
    scoring(manifest, settings, "3").run("").shows("s.sh 3 6 7 16");
}

#[test]
fn a_group_without_cases_does_not_count() {
    let settings = "@@ data/secret/testdata.yaml: grader_flags: avg
        @@ data/secret/c/testdata.yaml: accept_score: 5";
    assert_eq!(scoring(LEGACY, settings, "x").run("").numbers("total_score")[0], 2.0);
}
