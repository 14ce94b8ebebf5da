//! What a Kattis package requires of each submission.

use crate::kattis::{MODERN, package};
use crate::support::*;

const BUSY_LOOP: &str = "end=$((SECONDS + 30)); while ((SECONDS < end)); do :; done";

/// A solver that gets these verdicts on the cases 1, 2 and 3.
fn getting(verdicts: &str) -> String {
    let mut branches = String::new();
    for (case, verdict) in (1..).zip(verdicts.split(' ')) {
        let action = match verdict {
            "AC" => &format!("echo {case}"),
            "WA" => "echo 0",
            "RE" => "exit 1",
            _ => BUSY_LOOP,
        };
        branches += &format!("{case}) {action};;");
    }
    format!("case $(cat) in {branches} esac")
}

#[track_caller]
fn judged(folder: &Folder, name: &str, source: &str, flags: &str) -> Run {
    let path = format!("submissions/{name}");
    // Only a solver that is meant to exceed the limit gets a short one.
    let limit = if source.contains(BUSY_LOOP) { "0.2" } else { "10" };
    folder.write(&path, source).run(&format!("{path} -t {limit} --reruns 0 {flags}"))
}

#[test]
fn a_folder_says_what_is_required_and_permitted_in_each_version() {
    let (legacy, modern) = (package(""), package(MODERN));
    for (label, verdicts, codes) in [
        ("accepted", "AC WA AC", [1, 1]),
        ("wrong_answer", "AC AC WA", [0, 0]),
        ("wrong_answer", "AC AC AC", [1, 1]),
        ("wrong_answer", "RE WA AC", [1, 1]),
        ("time_limit_exceeded", "WA TLE AC", [0, 1]),
        ("run_time_error", "WA RE AC", [0, 1]),
        ("rejected", "AC RE AC", [0, 0]),
        ("brute_force", "WA RE AC", [1, 1]),
        ("unsorted", "WA RE AC", [0, 0]),
    ] {
        for (folder, code) in [&legacy, &modern].into_iter().zip(codes) {
            judged(folder, &format!("{label}/s.sh"), &getting(verdicts), "").exits(code);
        }
    }
}

#[test]
fn later_rows_are_skipped_whichever_run_finishes_first() {
    let folder = package(MODERN);
    folder.add_tests("secret/10");
    let solver = "n=$(cat); [ $n = 2 ] && sleep 0.4; [ $n = 3 ] && exit 1; echo 1";
    for jobs in [1, 4] {
        let run = judged(&folder, "wrong_answer/s.sh", solver, &format!("-j {jobs} --fail-fast"));
        run.verdicts("AC WA SKIP SKIP").exits(0);
        assert_eq!(run.column("skip_cause"), ["", "", "earlier-failure", "earlier-failure"]);
        assert_eq!(run.column("cpu_ms")[2..], ["", ""]);
    }
    folder.run("submissions/wrong_answer --csv r.csv").exits(0);
    folder.run("report r.csv").exits(0);
    for flags in ["--all-cases", "--baseline r.csv"] {
        judged(&folder, "wrong_answer/s.sh", solver, flags).verdicts("AC WA RE WA").exits(1);
    }
    judged(&folder, "accepted/s.sh", solver, "").verdicts("AC WA RE WA");
}

#[test]
fn loose_problems_stop_early_only_when_asked_to() {
    let folder =
        Folder::of("@@ solvers/s.sh: echo 1\n@@ problem.toml: solvers.'s.sh'.expect = 'WA'");
    folder.add_tests("1 2 3").run("").verdicts("AC WA WA");
    folder.write("ojrun.toml", "stop_early = true").run("").verdicts("AC WA SKIP").exits(0);
}

#[test]
fn a_tag_counts_outside_the_four_standard_folders() {
    let folder = package("");
    let tagged = |tag: &str| format!("# @EXPECTED_RESULTS@: {tag}\n{}", getting("AC RE AC"));
    judged(&folder, "mixed/s.sh", &tagged("CORRECT, RUN-ERROR"), "").exits(0);
    judged(&folder, "mixed/s.sh", &tagged("WRONG-ANSWER"), "").exits(1);
    judged(&folder, "mixed/s.sh", &tagged("CHECK-MANUALLY"), "").exits(0);
    judged(&folder, "accepted/s.sh", &tagged("RUN-ERROR"), "").exits(1);
    judged(&folder, "mixed/s.sh", &tagged("BROKEN"), "")
        .exits(2)
        .says("mixed/s.sh, line 1: `BROKEN`");
}

#[test]
fn all_matching_rules_in_submissions_yaml_apply() {
    let folder = package(MODERN);
    for (rules, name, verdicts, code) in [
        ("wrong_answer: {permitted: [AC, WA, RTE]}", "wrong_answer", "RE WA AC", 0),
        ("wrong_answer/*: {permitted: [AC, WA, RTE]}", "wrong_answer", "RE WA AC", 1),
        ("'*/{s,t}.sh': {sample: {permitted: [AC]}}", "rejected", "WA WA AC", 1),
        ("'*/{s,t}.sh': {sample: {permitted: [AC]}}", "rejected", "AC WA AC", 0),
        ("other: {secret/3: {required: [RTE]}}", "other", "WA WA RE", 0),
        ("other: {secret/3: {required: [RTE]}}", "other", "RE RE AC", 1),
        ("other: {secret: {permitted: [WA]}}", "other", "AC WA AC", 1),
        ("rejected/*: {required: [RTE]}", "rejected", "WA WA RE", 0),
        ("rejected/*: {required: [RTE]}", "rejected", "WA WA AC", 1),
        ("accepted/*: {required: [WA]}", "accepted", "AC AC AC", 1),
    ] {
        folder.write("submissions/submissions.yaml", rules);
        let run = judged(&folder, &format!("{name}/s.sh"), &getting(verdicts), "");
        assert_eq!(run.code, code, "{rules} on {verdicts}:\n{}", run.text);
    }
}

#[test]
fn a_rule_can_ask_for_a_message_a_language_or_an_entry_point() {
    let folder = package(MODERN);
    folder.add(
        r#"@@ output_validator/v.sh: printf 'a\nsaw %s\nb\n' "$(cat)" >"$3"judgemessage.txt; exit 43
        @@ submissions/wrong_answer/two/first.sh: echo 1
        @@ submissions/wrong_answer/two/second.sh: echo 2
        @@ submissions/wrong_answer/script.txt: echo 3
        @@ submissions/submissions.yaml
            wrong_answer: {message: saw 2}
            wrong_answer/two: {entrypoint: second.sh}
            wrong_answer/script.txt: {language: bash}
            wrong_answer/gone.py: {authors: Nobody}"#,
    );
    folder
        .run("--variant */two")
        .exits(0)
        .says("line 4: `wrong_answer/gone.py` matches no submission");
    folder
        .run("--variant */script")
        .verdicts("WA WA WA")
        .exits(1)
        .says("expected to get the checker message \"saw 2\"");
}
