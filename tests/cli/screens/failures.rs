//! Each kind of failure, as a run shows it.

use insta::assert_snapshot;

use super::terminal::Terminal;

/// A case whose answer is its input.
const ONE_CASE: &str = "@@ 1.in: 1
    @@ 1.out: 1";

/// Cases whose answers are their inputs.
const THREE_CASES: &str = "@@ tests/1.in: 1
    @@ tests/1.out: 1
    @@ tests/2.in: 2
    @@ tests/2.out: 2
    @@ tests/3.in: 3
    @@ tests/3.out: 3";

#[test]
fn wrong_answer_with_diff() {
    let mut terminal = Terminal::new(
        r"@@ 1.in: 5 / first / second
        @@ 1.out: one / two 2 / three / four / five
        @@ solvers/wrong.sh: echo thinking >&2 / printf '%s\n' one 'two 3' tree four five",
    );
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn wrong_answer_hints() {
    let mut terminal = Terminal::new(
        r"@@ 1.in: 1
        @@ 1.out: Yes 0.5
        @@ solvers/case.sh: echo YES 0.5
        @@ solvers/close.sh: echo Yes 0.5000001
        @@ solvers/long.sh: echo Yes 0.5 debug
        @@ solvers/short.sh: echo Yes
        @@ solvers/silent.sh: true
        @@ solvers/bom.sh: printf '\357\273\277Yes 0.5\n'
        @@ solvers/control.sh: printf 'Yes \033[1m\377\n'",
    );
    terminal.run("");
    terminal.run(r#"-c "echo 'Yes  0.5'" --match exact"#);
    terminal.run("-c true --output-file answer.txt");
    terminal.run("-c 'echo Yes' --checker wcmp");
    assert_snapshot!(terminal.screen);
}

#[test]
fn many_failures() {
    let mut terminal = Terminal::new("@@ solvers/zero.sh: echo 0");
    terminal.folder.add_tests("1 2 3 4 5 6 7 8 9 10");
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn runtime_error() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.folder.add(
        "@@ solvers/exit.sh: echo 'out of range' >&2 / exit 3
        @@ solvers/signal.sh: kill -s USR1 $$",
    );
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn time_limit() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.folder.add("@@ solvers/spin.sh: while ((SECONDS < 60)); do :; done");
    terminal.run("-t 50ms --reruns 0");
    assert_snapshot!(terminal.screen);
}

#[test]
fn idle() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.run("-c 'sleep 60' -t 50ms --reruns 0");
    assert_snapshot!(terminal.screen);
}

#[test]
fn memory_limit() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.run("-c 'dd if=/dev/zero of=/dev/null bs=64M count=1 status=none' -m 32");
    assert_snapshot!(terminal.screen);
}

#[test]
fn output_limit() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.run("-c 'seq 100000' --output-limit 1K");
    assert_snapshot!(terminal.screen);
}

#[test]
fn compile_error() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.folder.add(
        r#"@@ ojrun.toml
            [languages.toy]
            extensions = ["toy"]
            tools = ["sh"]
            build = "{tool} -c 'echo line 1: error: no such word >&2; exit 1'"
            run = "{tool} {source}"
        @@ main.toy: nonsense"#,
    );
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn missing_toolchain() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.run("-c cat -c no-such-program");
    terminal.run("-c cat -c no-such-program --allow-skip");
    assert_snapshot!(terminal.screen);
}

#[test]
fn fail_fast() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.run("-c 'echo 1' --fail-fast -j 1");
    assert_snapshot!(terminal.screen);
}

#[test]
fn no_answer() {
    let mut terminal = Terminal::new("@@ 1.in: 1");
    terminal.run("-c cat");
    terminal.run("-c cat --allow-unchecked");
    assert_snapshot!(terminal.screen);
}

#[test]
fn checker_verdicts() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.folder.add(
        r#"@@ judges/reject.sh: echo 'wrong answer the path is too long' >&2 / exit 1
        @@ judges/format.sh: echo 'wrong output format expected an integer' >&2 / exit 2
        @@ judges/partial.sh: echo 'points 0.5' >&2 / exit 7
        @@ judges/broken.sh: echo 'FAIL the answer is wrong' >&2 / exit 3
        @@ judges/kattis.sh: echo 'not a tree' >"$3"judgemessage.txt / exit 43"#,
    );
    terminal.run("-c cat --checker judges/reject.sh");
    terminal.run("-c cat --checker judges/format.sh");
    terminal.run("-c cat --checker judges/partial.sh");
    terminal.run("-c cat --checker judges/broken.sh");
    terminal.run("-c cat --checker judges/kattis.sh --protocol kattis");
    assert_snapshot!(terminal.screen);
}

#[test]
fn checker_that_accepts_everything() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.folder.add(
        "@@ solvers/checker.sh: exit 0
        @@ solvers/echo.sh: cat",
    );
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn interactor_verdicts() {
    let mut terminal = Terminal::new(ONE_CASE);
    terminal.folder.add(r#"@@ judges/reject.sh: echo 5 / read -r guess / echo "wrong answer $guess is too low" >&2 / exit 1
        @@ judges/broken.sh: echo 5 / read -r guess / echo 'FAIL no secret' >&2 / exit 3
        @@ solvers/guess.sh: read -r most / echo 1 / read -r reply / exit 0"#);
    terminal.run("--interactor judges/reject.sh --keep-dialogues kept");
    terminal.cat("kept/guess.sh/1.interaction");
    terminal.run("--interactor judges/broken.sh");
    assert_snapshot!(terminal.screen);
}

#[test]
fn invalid_input() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add(
        r#"@@ solvers/validator.sh: [ "$(cat)" != 2 ] || { echo 'n must be odd' >&2; exit 1; }
        @@ solvers/echo.sh: cat"#,
    );
    terminal.run("--validate");
    assert_snapshot!(terminal.screen);
}

#[test]
fn failed_generator() {
    let mut terminal = Terminal::new(
        r#"@@ problem.toml: generate = [{ name = "random", seeds = "1..2" }]
        @@ solvers/gen.sh: [ "$1" = 1 ] || { echo 'bad seed' >&2; exit 1; } / echo "$1"
        @@ solvers/echo.sh: cat"#,
    );
    terminal.run("");
    assert_snapshot!(terminal.screen);
}

#[test]
fn expected_failure_and_unexpected_pass() {
    let mut terminal = Terminal::new(THREE_CASES);
    terminal.folder.add(
        r#"@@ problem.toml
            [solvers]
            "fails.sh".expect = "WA"
            "passes.sh".expect = "WA"
            "crashes.sh" = { expect = "TLE", allow = ["WA"] }
        @@ solvers/fails.sh: echo 1
        @@ solvers/passes.sh: cat
        @@ solvers/crashes.sh: grep -v 3"#,
    );
    terminal.run("");
    assert_snapshot!(terminal.screen);
}
