//! CMS's task format.

use crate::support::*;

/// Gives half the score for a wrong output.
const HALVING_CHECKER: &str = r#"[ "$(cat "$2")" = "$(cat "$3")" ] && echo 1 || echo 0.5"#;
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

/// A task-maker task whose inputs are the generator's arguments, and whose answers are its inputs.
fn generated_task(files: &str) -> Folder {
    let folder = Folder::of(
        r#"@@ task.yaml.orig: time_limit: 2
        @@ gen/generator.sh: echo "$*"
        @@ sol/solution.sh: cat
        @@ sol/no1.sh: tr 1 x"#,
    );
    folder.add(files);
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
    // `GEN` numbers the subtasks from 1, and `cases.gen` from 0.
    for script in [
        r#"@@ gen/GEN: #ST: 30 / #STNAME: small / #COPY: text/sample / 2 # a remark / # ST: a remark / #ST: 70 / #STDEP: * / 3
        @@ gen/validator.sh: [ "$(cat "$1")" -le $(($2 + 1)) ]"#,
        r#"@@ gen/cases.gen: : GEN first gen/generator.sh N / : VAL first gen/validator.sh / : CONSTRAINT 1 <= $N / : SUBTASK 30 small / : COPY text/sample / '2' / : SUBTASK 70 / : STDEP small / : RUN first 3
        @@ gen/validator.sh: [ "$(cat "$1")" -le $(($2 + 2)) ] && [ "$2" -le 1 ]"#,
    ] {
        let folder = Folder::of(script);
        folder.add(
            r#"@@ task.yaml.orig: time_limit: 2
            @@ text/sample: 1
            @@ gen/generator.sh: echo "$1"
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
        folder
            .run(&format!("--case input1 --verbose {strict}"))
            .verdicts("WA RE TLE AC")
            .says("deadlock");
        folder.assert_nothing_is_left();
    }
}

#[test]
fn what_is_not_supported_is_named() {
    for (line, complaint) in [
        ("output_only: True", "line 4: output-only tasks are not supported"),
        ("output_only_testcases: '1, 2'", "`output_only_testcases` are not supported"),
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

#[test]
fn a_dependency_adds_the_cases_of_the_other_subtask() {
    let script = "@@ gen/GEN: #ST: 0 / #STNAME: a / 1 / #ST: 60 / #STNAME: b / #STDEP: a / 2";
    let folder = generated_task(&format!("{script} / #ST: 40 / #STNAME: c / #STDEP: b"));
    folder.run("").shows("score a b c total").shows("solution.sh 0 60 40 100");
    folder.write("sol/no1.sh", "# @check-wrong-answer: a b c\ntr 1 x");
    folder.run("").exits(0).shows("no1.sh 0 0 0 0");
    folder.write("check/checker.sh", HALVING_CHECKER);
    folder.write("sol/no1.sh", "# @check-partial-score: *\ntr 1 x");
    folder.run("").exits(0).shows("no1.sh 0 30 20 50");

    // `*` includes later subtasks.
    let folder = generated_task("@@ gen/GEN: #ST: 30 / #STDEP: * / 2 / #ST: 20 / 3 / #ST: 50 / 1");
    folder.run("").shows("no1.sh 0 20 0 20");
    folder.write("task.yaml.orig", "score_type: Sum").run("").shows("no1.sh 20 20 0 40");
    folder.write("gen/GEN", "#ST: 100\n#STDEP: x\n1");
    folder.run("").exits(2).says("GEN, line 2: there is no subtask `x`");
}

#[test]
fn checks_are_about_the_worst_case_of_a_subtask() {
    let folder =
        generated_task("@@ gen/GEN: #ST: 0 / #STNAME: a[0] / 2 / #ST: 100 / #STNAME: b / 1 / 3");
    folder.write("check/checker.sh", HALVING_CHECKER);
    for (check, code) in [("zero: a[0]", 1), ("zero: b", 0), ("partial-score: b", 1)] {
        let solver = format!("# @check-{check}\nread -r n; [ $n != 3 ] && echo $n | tr 1 x");
        folder.write("sol/no1.sh", solver).run("").exits(code);
    }
}

#[test]
fn cases_are_summed_where_the_judge_sums_them() {
    let two = "@@ gen/GEN: #ST: 40 / 1 / 2 / #ST: 60 / 3 / 4";
    let lone = "@@ gen/GEN: #ST: 100 / 1 / 2 / 3";
    for (script, settings, scores) in [
        (two, "", "0 60 60"),
        (two, "score_type: Sum", "20 60 80"),
        (lone, "", "66.667 66.667"),
        (lone, "score_precision: 1", "66.667 66.7"),
        (lone, "score_type: min", "0 0"),
        ("@@ gen/GEN: #ST: 70 / 1 / #ST: 30", "", "0 30 30"),
    ] {
        let folder = generated_task(script);
        folder.write("task.yaml.orig", settings).run("").shows(&format!("no1.sh {scores}"));
    }
    // CMS itself takes the lowest score even of a lone subtask.
    let folder = generated_task(lone);
    std::fs::remove_file(folder.path("task.yaml.orig")).unwrap();
    folder.write("task.yaml", STREAMS).run("").shows("no1.sh 0 0");
}

#[test]
fn score_parameters_select_cases_by_count_pattern_or_codename() {
    for (parameters, scores) in [
        ("[[10, 2], [90, 1]]", "0 90 90"),
        ("[[10, '000'], [20, '.*[01]$'], [70, '00[02]']]", "10 0 70 80"),
        ("[[10, '000'], [90, '002']]", "10 90 100"),
        (
            "[{max_score: 10, testcases: ['000', '001']}, {max_score: 90, testcases: ['002']}]",
            "0 90 90",
        ),
    ] {
        let keys = format!("n_input: 3\nscore_type: GroupMin\nscore_type_parameters: {parameters}");
        let folder = task(&format!("{STREAMS}\n{keys}"));
        folder.write("sol/no1.sh", "tr 1 x").run("").exits(0).shows(&format!("no1.sh {scores}"));
    }
    let folder = task(&format!("{STREAMS}\nn_input: 2"));
    folder.write("sol/no1.sh", "tr 1 x").run("").shows("no1.sh 50 50").says("`n_input` is 2");
}

#[test]
fn a_solver_does_not_stop_before_the_cases_that_another_subtask_needs() {
    let parameters = "[[10, '00[012]'], [90, '00[02]']]";
    let folder =
        task(&format!("{STREAMS}\nscore_type: GroupMin\nscore_type_parameters: {parameters}"));
    folder.write("sol/only0.sh", "echo 0").run("").shows("only0.sh 0 0 0").omits("SKIP");
}

#[test]
fn each_subtask_runs_its_own_validator_on_all_its_cases() {
    let folder = generated_task(
        r#"@@ gen/cases.gen: : GEN default gen/generator.sh / : VAL any gen/any.sh / : VAL odd gen/odd.sh $ST_NAME $INPUT / : SUBTASK 40 a / 2 / : SUBTASK 60 b / : VAL odd / 3
        @@ gen/limiti.yaml: 2
        @@ gen/any.sh: cmp "$1" limiti.yaml && [ "$2 $TM_SUBTASK_NAME" = "0 a" ]
        @@ gen/odd.sh: [ "$1" = b ] && grep -q 3 "$2""#,
    );
    folder.run("--validate").exits(0);
    folder.write(
        "gen/cases.gen",
        folder.read("gen/cases.gen").replace(": VAL odd\n", ": VAL odd\n: STDEP a\n"),
    );
    folder.run("--variant solution.sh").verdicts("JE AC").says("odd.sh rejects the input");
}

#[test]
fn programs_are_built_with_eval_unless_the_user_says_otherwise() {
    let source = r#"#include <stdio.h>
        int main(void) {
        #if defined(EVAL) && !defined(ONLINE_JUDGE)
            putchar(getchar());
        #endif
        }"#;
    let folder = task(STREAMS);
    folder.write("sol/own.c", source).write("mine.c", source);
    folder.run("--case input1").verdicts("AC AC");
    folder.run("mine.c . --case input1 --with=-UEVAL").verdicts("AC WA");
    folder.write("ojrun.toml", "languages.c.extra_flags = '-DONLINE_JUDGE'");
    folder.run("mine.c . --case input1").verdicts("WA");
    if has("rustc") {
        folder.add(
            r#"@@ sol/grader.rs: mod source; / fn main() { println!("{}", source::one()); }
            @@ sol/own.rs: pub fn one() -> u8 { cfg!(EVAL).into() }"#,
        );
        folder.run("--variant own.rs --case input1").verdicts("AC");
    }
}

#[test]
fn a_stub_uses_the_standard_streams_by_default_only_for_task_maker() {
    let folder = task("time_limit: 2");
    folder.add(
        r#"@@ check/manager.sh: exec 5<"$1" 6>"$2"; read -r n <&5; echo "$n"
        @@ sol/stub.sh: if [ $# = 0 ]; then echo 1; else exec >"$2" <"$1"; echo 0; fi"#,
    );
    folder.run("--case input0").verdicts("WA");
    folder.write("task.yaml.orig", "time_limit: 2").run("--case input0").verdicts("AC");
}

fn toml_task() -> Folder {
    generated_task(
        r#"@@ task.toml: title = "Echo" / time_limit = 1.5 / memory_limit = 64
        @@ text/s0: 0
        @@ text/fixed: 9
        @@ gen/other.sh: echo "other $*"
        @@ gen/validator.sh: grep -q "subtask.$2" gen.toml && [ -s "$1" ]
        @@ gen/gen.toml
            N = 50
            samples = { num = 1, pattern = "text/s$#" }
            [subtask.small]
            score = 30
            N = 7
            repeat = 2
            include = ["random"]
            copy = ["text/fixed"]
            testcases = ["$N $#", { args = ["a b"], generator = "other", repeat = 1, group_name = "odd" }]
            [subtask.examples]
            score = 10
            include = ["samples", "odd"]
            [subtask.all]
            score = 60
            include = ["*"]
            [group.random]
            testcases = [["$N", "$#"]]"#,
    )
}

#[test]
fn the_toml_layout_has_groups_constants_and_includes() {
    let folder = toml_task();
    let run = folder.run("--keep-cases kept --validate");
    run.exits(0).says("time limit 1.5 s").omits("warning");
    run.shows("score examples small all total").shows("no1.sh 10 0 0 10");
    run.shows("solution.sh 10 30 60 100");
    let inputs = folder.shell("cat kept/*.in");
    assert_eq!(inputs.text, "0\n50 1\n9\n7 3\n7 4\nother a b\n");
}

#[test]
fn a_mistake_in_the_toml_layout_is_named_with_its_line() {
    for (file, from, to, complaint) in [
        ("task.toml", "1.5", "-1", "task.toml, line 2"),
        ("task.toml", "64", "64\noutput_only = true", "line 4: output-only"),
        ("task.toml", "64", "64\nscore_type = 'GroupMul'", "`GroupMul` is not supported"),
        ("gen/gen.toml", "$N $#", "$M", "line 9: there is no constant `M`"),
        ("gen/gen.toml", "[\"random\"]", "[\"absent\"]", "line 7: there is no group `absent`"),
        ("gen/gen.toml", "score = 10", "", "line 10: this subtask has no `score`"),
        ("gen/gen.toml", "repeat = 2", "repeat = 999999999", "100000 cases is exceeded"),
        ("gen/gen.toml", "text/fixed", "../fixed", "line 8: the path `../fixed` leads out"),
        ("gen/gen.toml", "[subtask.", "[group.", "there is no [subtask.NAME] table"),
    ] {
        let folder = toml_task();
        folder
            .write(file, folder.read(file).replace(from, to))
            .run("list")
            .exits(2)
            .says(complaint);
    }
}

#[test]
fn a_checker_that_cannot_be_used_is_never_ignored() {
    task(STREAMS).write("check/checker", "#!/bin/sh\necho 1").run("").exits(2).says("chmod +x");
    task(STREAMS).write("check/check.sh", "echo 1").run("").exits(2).says("check.sh is not used");
}

#[test]
fn a_lone_solver_must_pass() {
    let folder = task(STREAMS);
    folder.shell("rm sol/solution.sh; echo 'echo 1' >sol/a.sh; ojrun").exits(1);
    folder.write("sol/b.sh", "cat").run("").exits(0).says("no solver in sol must pass");
}

#[test]
fn nothing_that_a_task_lacks_is_made_up() {
    let folder = task(STREAMS);
    std::fs::remove_file(folder.path("output/output2.txt")).unwrap();
    folder.run("").exits(2).verdicts("AC AC JE").says("output/output2.txt is missing");

    let folder = task(&format!("{STREAMS}\ntask_type: Communication"));
    folder.run("").exits(2).says("needs check/manager");

    let folder = task(STREAMS);
    folder
        .add("@@ input/hack.txt: 1\n@@ output/hack.txt: 1")
        .run("")
        .says("hack.txt is not judged");
    folder.write("sol/b.sh", "# @check-accepted *\necho 9").run("").exits(2).says("needs a colon");
}

#[test]
fn settings_beside_the_tasks_folder_are_not_ignored() {
    let folder = Folder::of(
        "@@ contest.yaml: tasks: [a]\n@@ a.yaml: time_limit: 1\n@@ a/sol/solution.sh: cat
         @@ a/input/input0.txt: 1\n@@ a/output/output0.txt: 1",
    );
    folder.run("").exits(2).says("a.yaml is not read; move it to a/task.yaml");
}

#[test]
fn a_command_without_its_colon_gets_a_warning() {
    let folder = generated_task("@@ gen/GEN: #ST: 30 / 2 / #ST 70 / 3");
    folder.run("").says("gen/GEN, line 3: this line is a comment");
}

#[test]
fn a_solver_whose_language_lacks_the_stub_gets_a_warning() {
    let folder = task(STREAMS);
    folder.write("sol/grader.c", "int main() {}");
    folder.run("list").says("sol/solution.sh runs alone");
}
