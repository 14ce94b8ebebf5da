//! Kattis packages that are invalid, or use what is not supported.

use std::os::unix::fs::symlink;

use crate::kattis::{MODERN, package};
use crate::support::*;

#[test]
fn a_broken_file_is_named_with_its_line_and_the_other_problems_run() {
    let scoring = "problem_format_version: 2025-09\ntype: scoring";
    for (manifest, file, text, complaint) in [
        ("", "problem.yaml", "name: a\nlimits: [\n", "problem.yaml, line "),
        ("", "problem.yaml", "name: a\nlimits:\n  memory: lots", "problem.yaml, line 3: `lots`"),
        ("", "problem.yaml", "\nproblem_format_version: 2099-01", "line 2: expected legacy or"),
        (
            "",
            "problem.yaml",
            "type: [pass-fail, submit-answer]",
            "submit-answer problems are not supported",
        ),
        ("", "problem.yaml", "validation: custom", "asks for an output validator"),
        ("", "problem.yaml", "- a", "line 1: expected lines of `key: value`"),
        ("", "problem.yaml", "limits: {code: 0}", "`0` is not a positive number of KiB"),
        ("", ".timelimit", "soon", ".timelimit, line 1"),
        ("", "domjudge-problem.ini", "name=a\ntimelimit=-1", "domjudge-problem.ini, line 2"),
        (
            "",
            "data/testdata.yaml",
            "\noutput_validator_flags: loosely",
            "testdata.yaml, line 2: the default output validator has no flag",
        ),
        ("type: scoring", "data/testdata.yaml", "grader_flags: median", "no flag `median`"),
        ("type: scoring", "data/testdata.yaml", "grading: custom", "no program in bad/graders"),
        (scoring, "data/secret/test_group.yaml", "require_pass: later", "no earlier group `later`"),
        (scoring, "data/secret/test_group.yaml", "static_validation_score: 5", "not supported"),
        (
            "",
            "submissions/submissions.yaml",
            "accepted:\n  permited: [AC]",
            "line 2: `permited` is not a known key",
        ),
        ("", "submissions/submissions.yaml", "accepted: {required: [OK]}", "expected AC or WA"),
    ] {
        let folder = Folder::new(&[]);
        for name in ["bad", "good"] {
            folder.add(&format!("@@ {name}/data/secret/1.in: 1\n@@ {name}/data/secret/1.ans: 1\n@@ {name}/submissions/accepted/a.sh: cat"));
        }
        folder.write("bad/problem.yaml", manifest).write(&format!("bad/{file}"), text);
        folder.run("-t 5").keys("good:accepted/a.sh:secret/1").exits(2).says(complaint);
        folder.run("-t 5 --problem good").exits(0);
        folder.run("bad/submissions/accepted/a.sh").exits(2).says(complaint);
    }
}

#[test]
fn what_is_not_supported_is_named() {
    let folder = package("limits: {time_limt: 1, compilation_time: 90}\nvalidation: custom");
    folder.add("@@ output_validators/a.sh: exit 42\n@@ output_validators/b.sh: exit 43\n@@ static_validator/s.py: pass");
    let run = folder.run("-t 5");
    run.verdicts("AC AC AC")
        .exits(2)
        .says("did you mean `time_limit`")
        .says("`compilation_time` is not enforced");
    run.says("several output validators").says("static validators are not supported");
}

#[test]
fn under_strict_a_packages_own_programs_are_contained() {
    if has_sandbox() {
        let folder = package(MODERN);
        let (secret, planted) = (folder.beside("secret.txt"), folder.beside("planted"));
        std::fs::write(&secret, "hidden words\n").unwrap();
        let pry = format!("echo >{}; cat {} >&2", planted.display(), secret.display());
        let link = format!("ln -s {} \"$3\"judgemessage.txt", secret.display());
        folder.write("output_validator/build", format!("{pry}; true"));
        folder.write(
            "output_validator/run",
            format!("#!/bin/sh\n{pry}; cat copy >&2; {link}; exit 43"),
        );
        folder.write("input_validators/v.sh", format!("{pry}; exit 42"));
        symlink(&secret, folder.path("output_validator/copy")).unwrap();
        folder
            .run("--sandbox strict --validate --json -")
            .verdicts("WA WA WA")
            .omits("hidden words");
        assert!(!planted.exists());

        symlink(&secret, folder.path("data/secret/4.in")).unwrap();
        folder
            .run("--sandbox strict")
            .exits(2)
            .says("4.in leads out of its package")
            .omits("hidden words");
    }
}

#[test]
fn lenient_grading_of_a_pass_fail_problem_is_refused() {
    let folder = Folder::of(
        "@@ problem.yaml: name: A\n@@ submissions/accepted/a.sh: cat\n@@ data/testdata.yaml: grader_flags: ignore_sample",
    );
    folder
        .add_tests("secret/1")
        .run("-t 1")
        .exits(2)
        .says("testdata.yaml, line 1: `ignore_sample` is supported only in scoring problems");
}

#[test]
fn what_has_no_effect_is_pointed_out() {
    let folder = package("limits:\n  memory: 1\n  memory: 512");
    folder.add("@@ data/secret/9.IN: 1\n@@ include/c++/a.h: int a;");
    folder.add("@@ data/testdata.yaml: args: a\n@@ data/test_group.yaml: hint: b");
    folder
        .run("-t 5")
        .verdicts("AC AC AC")
        .exits(0)
        .says("line 2: `memory` is repeated in line 3")
        .says("9.IN is ignored")
        .says("include/c++ is not named after a known language")
        .says("testdata.yaml is ignored, because test_group.yaml exists");
}

#[test]
fn a_program_on_a_domjudge_server_is_refused_unless_the_package_replaces_it() {
    let folder = package(MODERN);
    let with = |ini: &str| folder.write("domjudge-problem.ini", ini).run("--case sample");
    with("special_compare = compare\nspecial_run = run").exits(0);
    with("special_compare = float").exits(2).says("line 1: `special_compare` names a program");
    folder.write("output_validator/v.sh", "exit 42");
    with("special_compare = sum_cmp").exits(0);
    with("special_run = sum_run").exits(2).says("`special_run`");
}
