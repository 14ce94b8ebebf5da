//! CMS's task format.

use crate::support::*;

const STREAMS: &str = "time_limit: 2\ninfile: ''\noutfile: ''";

fn task(settings: &str) -> Folder {
    let folder = Folder::new(&[("task.yaml", settings), ("sol/solution.sh", "cat")]);
    for index in 0..3 {
        folder.add(&format!(
            "@@ input/input{index}.txt: {index}\n@@ output/output{index}.txt: {index}"
        ));
    }
    folder
}

#[test]
fn files_are_the_default_and_points_are_shared_evenly() {
    let folder = task("nome_breve: a\ntotal_value: 60");
    folder
        .write("sol/solution.sh", "cat input.txt >output.txt")
        .write("sol/other.sh", "echo 1 >output.txt");
    let run = folder.run("");
    run.verdicts("WA AC WA AC AC AC").exits(0).shows("other.sh 20 20");
    assert_eq!(run.of("other.sh", "case"), "input0.txt input1.txt input2.txt");
    let by_count =
        format!("{STREAMS}\nscore_type: GroupMin\nscore_type_parameters: [[10, 1], [90, 2]]");
    task(&by_count).run("").exits(0).shows("solution.sh 10 90 100");
}

#[test]
fn a_script_gives_cases_and_subtasks_and_comments_say_what_to_expect() {
    for script in [
        "@@ gen/GEN: # ST: 30 / #STNAME: small / #COPY: text/sample / 2 # a remark / #ST: 70 / #STDEP: * / 3",
        "@@ gen/cases.gen: : GEN default gen/generator.sh N / : VAL default gen/validator.sh / : CONSTRAINT 1 <= $N / : SUBTASK 30 small / : COPY text/sample / 2 / : SUBTASK 70 / : STDEP small / : RUN default 3",
    ] {
        let folder = Folder::of(script);
        folder.add(
            r#"@@ task.yaml.orig: time_limit: 2
            @@ text/sample: 1
            @@ gen/generator.sh: echo "$1"
            @@ gen/validator.sh: [ "$(cat "$1")" = $(($2 + 1)) ]
            @@ sol/solution.sh: cat
            @@ sol/low.sh: # @check-accepted: sm* / # @check-wrong-answer: subtask2 / grep '[12]' || true
            @@ sol/high.sh: # @check-zero: * / grep 3 || true"#,
        );
        folder
            .run("")
            .exits(0)
            .shows("low.sh 30 0 30")
            .shows("high.sh 0 0 0")
            .shows("solution.sh 30 70 100");
        folder
            .write("sol/low.sh", "# @check-runtime-error: small\ncat")
            .run("")
            .exits(1)
            .says("expected to get RE on some case of small");
        folder
            .write("sol/low.sh", "\n# @check-accepted: large")
            .run("")
            .exits(2)
            .says("low.sh, line 2: `large` matches no subtask");
    }
}

#[test]
fn graders_and_checkers_are_used() {
    let folder = task(STREAMS);
    folder.add(
        r#"@@ sol/grader.c: #include <stdio.h> / #include "a.h" / int main(void) { putchar(f(getchar())); }
        @@ sol/a.h: int f(int);
        @@ sol/half.c: int f(int c) { return c == '0' ? c : 'x'; }
        @@ check/checker.sh: [ "$(cat "$2")" = "$(cat "$3")" ] && echo 1 || { echo 0.25; echo translate:partial >&2; }"#,
    );
    let run = folder.run("");
    run.verdicts("AC PARTIAL PARTIAL AC AC AC").exits(0).shows("half.c 50 50");
    assert_eq!(run.of("half.c", "message"), "1 partial partial");
}

#[test]
fn a_manager_talks_to_one_solver_through_its_streams_or_through_named_pipes() {
    let reply = r#"cat >&6; read -r n <&5; [ "$n" = "$(cat input.txt)" ] && echo 1 || echo 0"#;
    let (usual, swapped) = (r#"exec 5<"$1" 6>"$2";"#, r#"exec 6>"$1" 5<"$2";"#);
    for (io, manager, solver) in [
        ("std_io", usual, ""),
        ("fifo_io", usual, r#"exec >"$2" <"$1";"#),
        ("fifo_io", swapped, r#"exec <"$2" >"$1";"#),
    ] {
        let folder = task(&format!("time_limit: 2\nuser_io: {io}"));
        folder.write("check/manager.sh", format!("trap '' PIPE; {manager} {reply}"));
        for (name, body) in [
            ("solution", "read -r n; echo $n"),
            ("crash", "read -r n; exit 3"),
            ("mute", "read -r n; read -r n"),
        ] {
            folder.write(&format!("sol/{name}.sh"), format!("{solver} {body}"));
        }
        folder.write("sol/absent.sh", "exit 0");
        let strict = if has_sandbox() { "--sandbox strict" } else { "" };
        folder.run(&format!("--case input1 {strict}")).verdicts("WA RE TLE AC").says("deadlock");
        folder.assert_nothing_is_left();
    }
}

#[test]
fn what_is_not_supported_is_named() {
    for (line, complaint) in [
        ("output_only: True", "line 4: output-only tasks are not supported"),
        ("num_processes: 2", "several solver processes are not supported"),
        ("task_type: TwoSteps", "TwoSteps tasks are not supported"),
        ("score_type: GroupMul\nscore_type_parameters: []", "expected Sum or GroupMin"),
    ] {
        task(&format!("{STREAMS}\n{line}")).run("").exits(2).says(complaint);
    }
    task(STREAMS)
        .write("check/controller.sh", "exit 0")
        .run("")
        .exits(2)
        .says("controller.sh: tasks whose controller starts the solvers are not supported");
    task(STREAMS)
        .write("gen/GEN", "#ST: 100\n#COPY: ../x")
        .run("")
        .exits(2)
        .says("GEN, line 2: the path `../x` leads out");
}

#[test]
fn a_missing_input_is_no_pass() {
    task(&format!("{STREAMS}\nn_input: 4")).run("").exits(2).says("input/input3.txt is missing");
    let folder = task(STREAMS);
    std::fs::remove_file(folder.path("input/input1.txt")).unwrap();
    folder.run("").exits(2).says("input/input1.txt is missing");
}

#[test]
fn stored_inputs_that_stand_for_generated_ones_are_pointed_out() {
    let folder = task(STREAMS);
    folder.run("").omits("judged as they are");
    folder.write("gen/GEN", "#ST: 100\n7\n8\n9").write("gen/generator.sh", "echo $1");
    folder.run("").verdicts("AC AC AC").says("the files in input are judged as they are");
}
