//! Interactive problems, and problems with several passes.

use crate::support::*;

const ECHO_GAME: &str =
    r#"cat "$1"; read -r reply; [ "$reply" = 7 ] || { echo "got $reply" >&2; exit 1; }"#;

fn game(interactor: &str, solver: &str) -> Folder {
    let folder = Folder::new(&[("1.in", "7\n"), ("solvers/s.sh", solver)]);
    folder.write_script("judge", interactor);
    folder
}

#[track_caller]
fn play(interactor: &str, solver: &str, flags: &str) -> Run {
    let folder = game(interactor, solver);
    let run = folder.run(&format!("--interactor judge {flags}"));
    folder.assert_nothing_is_left();
    run
}

#[test]
fn each_protocol_is_connected_as_its_judge_does_it() {
    for (protocol, interactor) in [
        ("testlib", ECHO_GAME),
        ("kattis", r#"cat "$1"; read -r n; [ "$n" = 7 ] && [ -d "$3" ] && exit 42; exit 43"#),
        ("cms", r#"exec 5<"$1" 6>"$2"; cat >&6; read -r n <&5; [ "$n" = 7 ] && echo 1 || echo 0"#),
    ] {
        for level in sandbox_levels() {
            let flags = format!("--protocol {protocol} --sandbox {level}");
            play(interactor, "read -r n; echo $n", &flags).verdicts("AC").exits(0);
            play(interactor, "echo 8", &flags).verdicts("WA").exits(1);
        }
    }
}

#[test]
fn a_rejection_remains_whatever_the_solver_does_next() {
    for then in
        ["exit 3", "kill -SEGV $$", "end=$((SECONDS + 20)); while ((SECONDS < end)); do :; done"]
    {
        play(ECHO_GAME, &format!("echo 8; cat >/dev/null; {then}"), "")
            .verdicts("WA")
            .says("got 8");
    }
}

#[test]
fn a_solver_that_fails_first_gets_its_verdict_whatever_the_interactor_does_next() {
    for then in ["exit 1", "exit 0", "kill -ABRT $$", "sleep 20"] {
        play(&format!("cat >/dev/null; {then}"), "exit 3", "").verdicts("RE").exits(1);
    }
    play(ECHO_GAME, "echo 7; cat >/dev/null; exit 3", "").verdicts("RE");
    play(ECHO_GAME, "sleep 20", "-t 0.1").verdicts("TLE").says("idle");
}

#[test]
fn writing_to_a_solver_that_has_left_is_no_crash() {
    play(&format!("cat >/dev/null; {ECHO_GAME}"), "exit 0", "").verdicts("WA");
    play("head -c 3000000 /dev/zero; read -r n || exit 1", "exit 0", "").verdicts("WA");
}

#[test]
fn an_output_that_is_closed_early_is_seen_to_end() {
    let interactor = r#"cat "$1"; exec >&-; read -r n; [ "$n" = 7 ]"#;
    play(interactor, "n=$(cat); echo $n", "").verdicts("AC");
    play(r#"[ "$(cat)" = 7 ] && echo bye"#, "echo 7; exec >&-; read -r word", "").verdicts("AC");
    let folder = game(interactor, "n=$(cat); echo $n");
    folder.shell("OJRUN_PORTABLE=1 ojrun --interactor judge").verdicts("AC");
}

#[test]
fn a_deadlock_is_named_long_before_the_wall_limit() {
    let folder = game(ECHO_GAME, "");
    folder.write("s.c", "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); return getchar() + getchar(); }");
    let run = folder.run("s.c 1.in --interactor judge -t 5");
    run.verdicts("TLE").says("both sides were waiting to read").shows("interactor 7");
    // The wall limit is 11 s.
    assert!(run.numbers("wall_ms")[0] < 9000.0);
    let flood = "head -c 3000000 /dev/zero";
    play(flood, flood, "-t 1").verdicts("TLE").says("the solver to write");
}

#[test]
fn a_side_that_takes_its_time_is_in_no_deadlock() {
    play(ECHO_GAME, "n=$(sleep 0.7; echo 7); echo $n", "-t 1").verdicts("AC");
    // The solver's wall limit is 1.2 s, and waiting for the interactor does not use it up.
    play(&format!("sleep 1.5; {ECHO_GAME}"), "read -r n; echo $n", "-t 0.1").verdicts("AC");
}

#[test]
fn an_interactor_that_fails_is_a_judge_error() {
    for interactor in ["kill -ABRT $$", "exit 99", "exit 3", "sleep 20"] {
        let run = play(interactor, "read -r n || exit 5", "--checker-time-limit 0.3");
        run.verdicts("JE").exits(2).says("the interactor");
    }
}

#[test]
fn a_failure_is_shown_with_the_end_of_its_transcript() {
    let interactor = r#"for n in $(seq 20); do echo $n; read -r m; [ $n = $m ] || exit 1; done"#;
    let folder = game(interactor, "while read -r n; do echo $((n == 19 ? 0 : n)); done");
    let run = folder.run("--interactor judge --json r.json");
    run.verdicts("WA").shows("interactor 19").shows("solver 0").omits("interactor 3\n");
    assert!(folder.read("r.json").contains(r#""<19",">0"]"#));
}

#[test]
fn the_first_verdict_remains_when_a_second_run_differs() {
    let folder = game(ECHO_GAME, "");
    folder.write(
        "solvers/s.sh",
        format!("mkdir {} && echo 8 || echo 7", folder.path("ran").display()),
    );
    folder
        .run("--interactor judge --sandbox off")
        .verdicts("WA")
        .says("a second run, which got AC");
}

#[test]
fn whole_transcripts_can_be_kept() {
    let folder = game(ECHO_GAME, "read -r n; echo $n");
    folder.run("--interactor judge --keep-dialogues talks").verdicts("AC");
    assert_eq!(folder.read("talks/s.sh/1.interaction"), "<7\n>7\n");
}

#[test]
fn what_a_testlib_interactor_writes_is_checked() {
    let folder = game(r#"read -r n; echo $n >"$2""#, "echo 8");
    folder
        .write("1.out", "7\n")
        .run("--interactor judge")
        .verdicts("WA")
        .says("in the file that the interactor wrote");
    folder.write_script("eight", r#"[ "$(cat "$2")" = 8 ]"#);
    folder.run("--interactor judge --checker eight").verdicts("AC");
}

#[test]
fn a_checker_can_ask_for_more_passes() {
    let folder = Folder::of(
        r#"@@ problem.toml: checker = "double" / protocol = "kattis" / passes = 3
        @@ 1.in: 1
        @@ solvers/right.sh: [ -e seen ] && exit 1; : >seen; read -r n; echo $((2 * n))
        @@ solvers/wrong.sh: echo 2"#,
    );
    let rest = r#"echo $m >>"$3"log; [ $m = $((2 * $(cat "$1"))) ] || exit 43
        [ "$(cat "$3"log | wc -l)" = 3 ] || echo $m >"$3"nextpass.in; exit 42"#;
    folder.write_script("double", &format!("read -r m; {rest}"));
    folder.run("").verdicts("AC WA").says("in pass 2");

    folder.write_script("talk", &format!(r#"cat "$1"; read -r m; {rest}"#));
    folder.run("--no-checker --interactor talk").verdicts("AC WA");
    folder.write("problem.toml", "checker = 'double'\nprotocol = 'kattis'\npasses = 2");
    folder.run("--variant right").verdicts("JE").says("asked for pass 3");
    folder.write_script("double", r#"echo 1 >"$3"nextpass.in; exit 43"#);
    folder.run("--variant right").verdicts("JE").says("yet wrote nextpass.in");
}

#[test]
fn a_file_from_the_interactor_that_nothing_checks_is_no_pass() {
    let interactor = r#"cat "$1"; head -1 >"$2""#;
    play(interactor, "echo 0", "").verdicts("UNCHECKED").exits(2).says("--no-checker");
    play(interactor, "echo 0", "--no-checker").verdicts("AC").exits(0);
    play(ECHO_GAME, "head -1", "").verdicts("AC");
}
