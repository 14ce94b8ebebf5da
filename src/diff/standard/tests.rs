//! Tests of the standard checkers.

use std::io::{self, Read};

use proptest::prelude::*;

use super::{StandardResult, check};
use crate::model::StandardChecker::{self, *};
use crate::testing::{Trickle, seeded};
use crate::text::ReadFrom;

/// Runs a checker, and also checks that it does not matter where reads end.
fn judge(checker: StandardChecker, answer: &[u8], output: &[u8]) -> StandardResult {
    let whole = check(checker, answer, output).unwrap();
    let files = [answer, output].map(|bytes| Trickle::new(bytes, 1));
    let [answer, output] = files.each_ref().map(|file| ReadFrom::new(file, 0));
    assert_eq!(check(checker, answer, output).unwrap(), whole);
    whole
}

/// A checker, an answer, and the outputs that give `Accepted`, `Rejected` and `BadAnswer`.
type Row = (StandardChecker, &'static str, [&'static [&'static str]; 3]);

#[rustfmt::skip]
const VERDICTS: &[Row] = &[
    (Wcmp, "a b\n", [&["\u{feff}a\r\n\tb", "a\rb"], &["", "a", "a b c", "A b", "a\x0cb", "a b\x1a"], &[]]),
    (Wcmp, "\u{feff}a", [&["\u{feff}\u{feff}a"], &["a", "\u{feff}a"], &[]]),
    (Wcmp, "", [&["", "\u{feff} \n"], &["0"], &[]]),
    (Lcmp, "a b\nc\n", [&[" a\x0b\x0cb \r\nc\n\n", "a b\r\r\nc"], &["a b c", "a\rb\nc", "a b\n\nc"], &[]]),
    (Lcmp, "a\n\n\n", [&["a", "a\n\x0c"], &["a\r", "a\n\n\x0c"], &[]]),
    (Fcmp, "ab\n", [&["ab", "ab\r\n \n", "a\rb"], &["ab ", "ab\r", "ab\r\r\n", "\nab"], &[]]),
    (Fcmp, "a\n\r\n", [&["a\n  \n"], &["a\nb"], &[]]),
    (Fcmp, "a\n\n\n", [&["a", "a\n\n "], &["a\n \n"], &[]]),
    (Ncmp, "0 1", [&["0\n1\n"], &["-0 1", "00 1", "0 +1", "0 01", "0 1.0", "0", "0 1 2"], &[]]),
    (Ncmp, "-9223372036854775808", [&["-9223372036854775808"], &["9223372036854775808"], &[]]),
    (Ncmp, "1 2 9223372036854775808", [&[], &["2", "x"], &["", "1", "1 2 3"]]),
    (Uncmp, "1 2 2", [&["2 1 2"], &["1 1 2", "1 2", "1 2 2 2", "1 2 02"], &[]]),
    (Uncmp, "1 -0", [&[], &[], &["", "x"]]),
    (Icmp, "-2147483648 x", [&["-2147483648"], &["", "-2147483648 x"], &[]]),
    (Icmp, "2147483648", [&[], &[], &["", "2147483648"]]),
    (Hcmp, "-99999999999999999999", [&["-99999999999999999999"], &["-099999999999999999999"], &[]]),
    (Hcmp, "1 2", [&[], &[""], &["1", "x"]]),
    (Hcmp, "-0", [&[], &[""], &["-0"]]),
    (Yesno, "Yes x", [&["yES"], &["no", "y", "yes x"], &[]]),
    (Yesno, "x", [&[], &[""], &["x"]]),
    (Yesno, "", [&[], &[], &["", "no"]]),
    (Nyesno, "yes NO", [&["YES no"], &["yes", "yes yes", "yes no no"], &[]]),
    (Nyesno, "yes x", [&[], &["yes", "no x"], &["yes x"]]),
    (Rcmp4, "1 -1000", [&["1.0001 -1000.1", "0.9999 -999.9"], &["1.00011 -1000", "1 -1000.11", "1"], &[]]),
    (Rcmp6, "1", [&["+01.", ".1E+1", "1e", "1.e-"], &["1e0e", "1e+-", "1-", ".", "0x1", "nan", "1 1"], &[]]),
    (Rcmp6, "1e301", [&["2e300", "1e999"], &["1e300", "-1e301", "inf"], &[]]),
    (Rcmp6, "1 nan", [&[], &["", "2"], &["1", "1 nan"]]),
    (Rcmp9, "0", [&["-0", "1.000001e-9", "1e-999"], &["1.000002e-9"], &[]]),
    (Dcmp, "1000 x", [&["1000.001"], &["1000.0011", "1000 x"], &[]]),
    (Rcmp, "1000", [&["1000.0000014"], &["1000.0000016"], &[]]),
    (Acmp, "1e999", [&["2e999"], &["1e308", "-1e999"], &[]]),
    (Rncmp, "0 1000", [&["0.000015 1000"], &["0 1000.000016", "0"], &[]]),
    (Caseicmp, "Case 1: 5 Case 2: 6", [&["Case\n1: 5\nCase 2: 6"], &["Case 1: 5", "Case 1: 5 Case 2: 6 Case"], &[]]),
    (Caseicmp, "Case 1: 5 Case 3: 6", [&[], &[], &["", "Case 1: 4"]]),
    (Casencmp, "Case 1: 5 6", [&["Case 1: 5 6 Case", "Case 1: 5\0x 6"], &["Case 1: 5", "Case 1: 5 6 7"], &[]]),
    (Casencmp, "Case 1: Case 2: 5 x", [&[], &["", "Case 1: 5"], &["Case 1:", "Case 1: Case 2: 4"]]),
    (Casewcmp, "Case 1: a Case", [&["Case 1: a"], &["case 1: a", "Case 1:a", "Case 1: a Case 2:"], &[]]),
    (Casewcmp, "Case", [&[], &[], &["", "Case"]]),
];

#[test]
fn verdicts_are_testlibs() {
    for (checker, answer, columns) in VERDICTS {
        for (column, outputs) in columns.iter().enumerate() {
            for output in *outputs {
                let found = match judge(*checker, answer.as_bytes(), output.as_bytes()) {
                    StandardResult::Accepted => 0,
                    StandardResult::Rejected(_) => 1,
                    StandardResult::BadAnswer(_) => 2,
                    StandardResult::Partial { .. } => 7,
                };
                assert_eq!(found, column, "{checker:?} {answer:?} {output:?}");
            }
        }
    }
}

#[test]
fn messages_say_where_and_what() {
    let long = |end: &str| "€".repeat(20) + end;
    for (checker, answer, output, message) in [
        (Ncmp, "0 1", "0\n\n2", r#"line 3: expected "1", got "2""#),
        (Wcmp, "a b", "a", r#"line 1: expected "b", got nothing"#),
        (Wcmp, "a", "a\n\x1b", r#"line 2: expected the end of the output, got "\x1b""#),
        (Wcmp, &long("a"), &long("b"), r#"line 1: expected "…€€€€€a", got "…€€€€€b""#),
        (Lcmp, "a\nb  c", "a\nb\nc", r#"line 2: expected "b c", got "b""#),
        (Uncmp, "1 2 2", "2 1 1", r#"expected "1" 1 time, got it 2 times"#),
    ] {
        let found = judge(checker, answer.as_bytes(), output.as_bytes());
        assert_eq!(found, StandardResult::Rejected(message.into()));
    }
    let message = r#"line 2: expected a 64-bit integer, got "x""#;
    assert_eq!(judge(Ncmp, b"1\nx", b"1 x"), StandardResult::BadAnswer(message.into()));
}

#[test]
fn lines_tokens_or_characters_may_come_in_any_order() {
    let passes = |output: &str| {
        let results = [Sorted, Unordered, Easy]
            .map(|checker| judge(checker, b"a bc\nd\n", output.as_bytes()));
        results.map(|result| result == StandardResult::Accepted)
    };
    assert_eq!(passes("d\r\n\na  bc"), [true, true, true]);
    assert_eq!(passes("bc a\nd\n"), [false, true, true]);
    assert_eq!(passes("DCBA"), [false, false, true]);
    assert_eq!(passes("a bc\nd\nd\n"), [false, false, false]);
}

#[test]
fn long_lines_keep_their_word_breaks() {
    for length in 4093..4099 {
        let line = |end: &str| ("a".repeat(length) + end).into_bytes();
        assert_eq!(judge(Lcmp, &line(" b\nc"), &line(" \t b \r\nc")), StandardResult::Accepted);
        assert_ne!(judge(Lcmp, &line(" b"), &line("b")), StandardResult::Accepted);
        assert_ne!(judge(Fcmp, &line("\nb"), &line("b")), StandardResult::Accepted);
    }
}

#[test]
fn tokens_may_outgrow_the_buffer() {
    let digits = || io::repeat(b'1').take(100_000);
    assert_eq!(check(Hcmp, digits(), digits()).unwrap(), StandardResult::Accepted);
}

#[test]
fn a_failed_read_is_no_verdict() {
    let folder = std::fs::File::open(".").unwrap();
    assert!(check(Wcmp, &b"1"[..], folder).is_err());
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_answer_is_rejected_as_its_own_output(text in "(Case 1: )?([-01.e \r\n\0]|no|Case 2:){0,9}") {
        // The others read only the answer's first token.
        let reads_all = |checker: &_| ![Icmp, Dcmp, Rcmp, Acmp, Yesno].contains(checker);
        for checker in StandardChecker::ALL.into_iter().filter(reads_all) {
            // These want every line ended by LF.
            let is_strict = matches!(checker, Identical | Rstripped);
            let text = if is_strict { text.replace('\r', "\n") + "\n" } else { text.clone() };
            let found = judge(checker, text.as_bytes(), text.as_bytes());
            prop_assert!(!matches!(found, StandardResult::Rejected(_)), "{checker:?}: {found:?}");
        }
    }
}
