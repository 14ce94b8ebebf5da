//! `ojrun bless`.

use crate::support::*;

#[test]
fn missing_answers_are_written_only_from_clean_runs() {
    let folder = Folder::of(
        "@@ solvers/a.sh: read n; echo $((n * 2)); [ $n != 3 ]
         @@ in/1.txt: 1\n@@ out/1.txt: old\n@@ in/2.txt: 2\n@@ in/3.txt: 3",
    );
    folder.run("bless").exits(2).says("a.sh gets WA on case 1.txt");
    folder.run("bless solvers/a.sh --dry-run").says("would write out/2.txt");
    assert_eq!(folder.entries("out"), ["1.txt"]);
    folder
        .run("bless solvers/a.sh")
        .exits(1)
        .says("no answer for case 3.txt: a.sh got RE")
        .says("1 answer written, 1 refused");
    assert_eq!(
        (folder.entries("out").len(), folder.read("out/1.txt"), folder.read("out/2.txt")),
        (2, "old\n".into(), "4\n".into())
    );

    folder.run("bless --overwrite").exits(2).says("name it with -s");
    let run = folder.run("bless solvers/a.sh --overwrite --case 1 --case 2");
    run.exits(0).shows("expected old").shows("output 2").says("1 replaced, 1 unchanged");
    assert_eq!(folder.read("out/1.txt"), "2\n");
    folder.run("bless --overwrite -c true --case 1").exits(1).says("printed nothing");
    assert_eq!(folder.entries(""), ["in", "out", "solvers"]);
}

#[test]
fn without_a_reference_all_that_should_pass_must_agree() {
    let folder =
        Folder::of("@@ solvers/a.sh: cat\n@@ solvers/b.sh: echo 1\n@@ 1.in: 1\n@@ 2.in: 2");
    folder.run("bless").exits(1).says("wrote 1.ans").says("case 2: b.sh disagrees with a.sh");
    folder.add("@@ problem.toml: reference = 'b.sh'").run("bless").exits(0);
    assert_eq!(folder.read("2.ans"), "1\n");
    folder.run("bless").exits(0).says("0 answers written");
}

#[test]
fn an_output_that_the_checker_rejects_is_no_answer() {
    let folder = Folder::of(
        "@@ solvers/a.sh: cat\n@@ solvers/checker.sh: grep -q 1 \"$2\"\n@@ 1.in: 1\n@@ 2.in: 2",
    );
    folder
        .run("bless")
        .exits(1)
        .says("wrote 1.ans")
        .says("case 2: a.sh is rejected by the checker");
}

#[test]
fn an_answer_that_other_inputs_share_is_not_replaced() {
    let folder = Folder::of("@@ 1.in: 1\n@@ 1.out: old\n@@ 2.in: 2\n@@ 3.in: 3\n@@ 3.out: old");
    folder.shell("ln -s 1.out 2.out && ln -s 3.in 4.in && ln -s 3.out 4.out").exits(0);
    for case in ["1", "2"] {
        folder
            .run(&format!("bless -c cat --overwrite --case {case}"))
            .exits(1)
            .says("shared with other inputs");
    }
    folder.run("bless -c cat --overwrite").exits(1).says("2 refused");
    assert_eq!(["1.out", "3.out", "4.out"].map(|file| folder.read(file)), ["old\n", "3\n", "3\n"]);
}

#[test]
fn a_solver_that_crashes_does_not_pass_for_agreeing() {
    let folder = Folder::of("@@ solvers/a.sh: cat\n@@ solvers/b.sh: exit 3\n@@ 1.in: 1");
    folder
        .run("bless")
        .exits(0)
        .says("wrote 1.ans")
        .says("case 1: b.sh got RE, so it does not confirm the answer");
}

#[test]
fn an_input_that_is_its_own_answer_is_not_replaced() {
    let folder = Folder::of("@@ init.yml: test_cases: [{in: 1.txt, out: 1.txt}]\n@@ 1.txt: 1");
    folder.run("bless -c 'echo 2' --overwrite").exits(1).says("is an input too");
    assert_eq!(folder.read("1.txt"), "1\n");
}

#[test]
fn the_answer_of_several_passes_is_the_last_ones_output() {
    let folder = Folder::of(
        r#"@@ problem.toml: protocol = "kattis" / passes = 2
        @@ solvers/a.sh: read n; echo $((n * 10))
        @@ solvers/checker.sh: if grep -qx 1 "$1"; then cat > "$3/nextpass.in"; else cmp -s - "$2" || exit 43; fi; exit 42
        @@ 1.in: 1"#,
    );
    folder.run("bless").exits(0);
    assert_eq!(folder.read("1.ans"), "100\n");
    folder.run("").verdicts("AC").omits("nonsense");
}

#[test]
fn an_answer_with_which_the_checker_accepts_the_output_is_kept() {
    let folder = Folder::of(
        r#"@@ solvers/a.sh: cat
        @@ solvers/checker.sh: [ "$(cat "$2")" = "$(head -n 1 "$3")" ]
        @@ 1.in: 1
        @@ 1.out: 1 / a note for the checker
        @@ 2.in: 2
        @@ 2.out: old"#,
    );
    folder.run("bless -s solvers/a.sh --overwrite").exits(0).says("1 replaced, 1 unchanged");
    assert!(folder.read("1.out").contains("a note"));
}

#[test]
fn answers_that_may_contain_prompts_get_a_warning() {
    let folder = Folder::of("@@ solvers/a.sh: echo Enter n: 3\n@@ 1.in: 1");
    folder.run("bless --match tail").says("take its prompts out");
}
