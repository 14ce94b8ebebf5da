//! The checker of `orbs-plan`.

use crate::programs::{Scratch, program, run, stored_cases};

const ACCEPTED: i32 = 0;
const WRONG_ANSWER: i32 = 1;
const MALFORMED: i32 = 2;
const JUDGE_ERROR: i32 = 3;

/// Three orbs whose corner at (0, 0) links the other two.
const CORNER: &str = "1\n2 2\nOO\nOX\n";
const CORNER_PLAN: &str = "2\n1 0\n0 1\n";

/// The exit code and the message, which must be one line with testlib's prefix.
fn check(input: &str, output: &[u8], answer: &str) -> (i32, String) {
    let scratch = Scratch::new();
    let mut checker = program("orbs-plan", "checker");
    checker.arg(scratch.write("input", input.as_bytes()));
    checker.arg(scratch.write("output", output));
    checker.arg(scratch.write("answer", answer.as_bytes()));
    let outcome = run(&mut checker, b"");
    let code = outcome.status.code().unwrap();
    let message = String::from_utf8(outcome.stderr).unwrap();
    let prefixes = ["ok ", "wrong answer ", "wrong output format ", "FAIL "];
    let prefix = prefixes.get(code as usize).expect(&message);
    assert!(message.starts_with(prefix), "{message}");
    assert!(message.lines().count() == 1 && message.len() < 250, "{message}");
    (code, message)
}

#[track_caller]
fn assert_verdict(output: impl AsRef<[u8]>, expected: i32, reason: &str) {
    let (code, message) = check(CORNER, output.as_ref(), CORNER_PLAN);
    assert_eq!(code, expected, "{message}");
    assert!(message.contains(reason), "{message}");
}

#[test]
fn accepts_the_stored_answers() {
    for case in stored_cases("orbs-plan") {
        let (code, message) = check(&case.input, case.answer.as_bytes(), &case.answer);
        assert_eq!(code, ACCEPTED, "{}: {message}", case.name);
    }
}

#[test]
fn accepts_exactly_the_right_plans() {
    let cells = ["0 0", "0 1", "1 0", "1 1"];
    let right = [("0 1", "0 0"), ("0 1", "1 0"), ("1 0", "0 0"), ("1 0", "0 1")];
    for first in cells {
        for second in cells {
            let is_right = right.contains(&(first, second));
            let expected = if is_right { ACCEPTED } else { WRONG_ANSWER };
            assert_verdict(format!("2\n{first}\n{second}\n"), expected, "");
        }
    }
}

#[test]
fn accepts_any_blanks() {
    assert_verdict("2 0 1\t0 0", ACCEPTED, "");
    assert_verdict("\u{feff}2\r\n0 1\r\n0 0\r\n\r\n", ACCEPTED, "");
}

#[test]
fn rejects_illegal_plans() {
    assert_verdict("2\n1 1\n0 1\n", WRONG_ANSWER, "move 1: (1, 1) holds no orb");
    assert_verdict("2\n0 1\n0 1\n", WRONG_ANSWER, "move 2: (0, 1) holds no orb");
    assert_verdict("2\n0 0\n0 1\n", WRONG_ANSWER, "shares no row or column");
    assert_verdict("3\n0 1\n1 0\n0 0\n", WRONG_ANSWER, "move 3");
    assert_verdict("2\n2 0\n0 1\n", WRONG_ANSWER, "the row must be");
    assert_verdict("2\n0 -1\n0 1\n", WRONG_ANSWER, "the column must be");
    assert_verdict("9223372036854775807\n", WRONG_ANSWER, "number of moves");
}

#[test]
fn rejects_wasteful_plans() {
    assert_verdict("0\n", WRONG_ANSWER, "leaves 3 orbs");
    assert_verdict("1\n0 0\n", WRONG_ANSWER, "leaves 2 orbs");
}

#[test]
fn rejects_truncated_plans() {
    for length in 0..CORNER_PLAN.trim_end().len() {
        assert_verdict(&CORNER_PLAN[..length], MALFORMED, "end of the file");
    }
}

#[test]
fn rejects_overlong_plans() {
    for extra in ["0 0\n", "done", "\0"] {
        assert_verdict(format!("{CORNER_PLAN}{extra}"), MALFORMED, "after the last");
    }
}

#[test]
fn rejects_anything_but_plain_integers() {
    for count in ["two", "+2", "02", "-0", "2.0", &"9".repeat(100_000)] {
        assert_verdict(format!("{count}\n1 0\n0 1\n"), MALFORMED, "expected");
    }
    assert_verdict(Vec::from_iter(0..=u8::MAX), MALFORMED, r"\x00");
    assert_verdict(b"2\n1\xff\xfe 0\n0 1\n", MALFORMED, r"\xff");
}

#[test]
fn a_bad_input_or_answer_is_a_judge_error() {
    for (input, answer, culprit) in [
        ("1\n2 2\nOO\n", CORNER_PLAN, "input file"),
        (CORNER, "", "answer file"),
        (CORNER, "1\n0 0\n", "answer file"),
    ] {
        let (code, message) = check(input, CORNER_PLAN.as_bytes(), answer);
        assert_eq!(code, JUDGE_ERROR, "{message}");
        assert!(message.contains(culprit), "{message}");
    }
    let without_arguments = run(&mut program("orbs-plan", "checker"), b"");
    assert_eq!(without_arguments.status.code(), Some(JUDGE_ERROR));
}
