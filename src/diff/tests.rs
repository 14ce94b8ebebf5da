//! Tests of the comparison, some against a naive one.

use proptest::prelude::*;

use super::whitespace::is_blank;
use super::*;
use crate::model::{LineRule, Match, Tolerance, ToleranceRule};
use crate::testing::{Trickle, seeded};

const TOKENS: Comparison = Comparison { mode: Match::Tokens, ignore_case: false, tolerance: None };
const LINES: Comparison = Comparison { mode: Match::Lines, ..TOKENS };
const EXACT: Comparison = Comparison { mode: Match::Exact, ..TOKENS };
const ANY_CASE: Comparison = Comparison { ignore_case: true, ..TOKENS };
const CLOSE: Comparison = Comparison { tolerance: Some(Tolerance::either(1e-6)), ..TOKENS };

fn outcome(answer: &[u8], output: &[u8], rules: Comparison, step: usize) -> DiffResult {
    let (answer, output) = (Trickle::new(answer, step), Trickle::new(output, step));
    let bom = Bom::of(&answer).unwrap();
    compare(FilePair { answer: &answer, output: &output, length: step as u64, bom }, rules).unwrap()
}

fn difference(answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>, rules: Comparison) -> Difference {
    match outcome(answer.as_ref(), output.as_ref(), rules, 1 << 16) {
        DiffResult::Different(difference) => difference,
        same => panic!("{same:?}"),
    }
}

fn accepts(answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>, rules: Comparison) -> bool {
    matches!(outcome(answer.as_ref(), output.as_ref(), rules, 1 << 16), DiffResult::Same { .. })
}

#[test]
fn white_space_matters_as_much_as_the_mode_says() {
    for (answer, output, verdicts) in [
        ("1\n", "1\r\n", [true, true, false]),
        ("1\r2\r", "1\n2\n", [true, true, false]),
        ("1 2\n", "1 2 \n", [true, true, false]),
        ("1 2\n", " 1\t2\n\n\n", [true, true, false]),
        ("1 2\n", "12\n", [false, false, false]),
        ("1 2\n", "1\n2\n", [true, false, false]),
        ("1\n2\n", "1\n\n2\n", [true, false, false]),
        ("1\n", "\n1\n", [true, false, false]),
        ("", "\n", [true, true, false]),
        ("", "", [true, true, true]),
        ("1", "", [false, false, false]),
        ("1", "1 1", [false, false, false]),
        ("1", "1\0", [false, false, false]),
    ] {
        let found = [TOKENS, LINES, EXACT].map(|rules| accepts(answer, output, rules));
        assert_eq!(found, verdicts, "{answer:?} and {output:?}");
    }
    let exact = difference("1 2\n", "1 2 \n", EXACT).message;
    assert_eq!(exact, r#"line 1, column 4: expected "\n", got " \n"; only white space differs"#);
}

const NUMBERS: Comparison = Comparison { mode: Match::Numbers, ..TOKENS };
const TAIL: Comparison = Comparison { mode: Match::Tail, ..TOKENS };

/// Checks each answer, output and verdict, with the files read whole and byte by byte.
fn check(rules: Comparison, examples: &[(&str, &str, bool)]) {
    for &(answer, output, expected) in examples {
        for step in [1, 1 << 16] {
            let result = outcome(answer.as_bytes(), output.as_bytes(), rules, step);
            let is_same = matches!(result, DiffResult::Same { .. });
            assert_eq!(is_same, expected, "{answer:?} and {output:?}");
        }
    }
}

#[test]
fn numbers_are_compared_without_the_text_around_them() {
    let long = "7".repeat(4088);
    #[rustfmt::skip]
    check(NUMBERS, &[
        ("42\n", "Enter n: The sum is 42.", true), ("Sum: 42", "x=42\r\n", true),
        ("42", "142", false), ("42", "-42", false), ("42", "is-42", false), ("42", ".42", false),
        ("42", "\u{2212}42", false), ("-42", "\u{2212}42", true), ("42", "和是42。", true),
        ("42", "wait...42", true), ("42", "done.42", true), ("42", "- 42 -", true),
        ("42", "+42.00", true), ("42", "4.2e1", true), ("0", "-0.0", true), ("0.5", "$.50", true),
        ("3-4i", "3+4i", false), ("x - 2", "x + 2", false), ("3-4i", "z = 3 - 4i", true),
        ("3-4i", "3 +4i", false), ("May 5, 09:30", "May 5, 9:30", true),
        ("0.0,1.0", "-0.0,1.0", true), ("3,00", "3,0", true),
        ("3,05", "3,5", false), ("-0,5", "0,5", false), ("3,05", "Total: 3,05", true),
        ("$5.00", "-$5.00", false), ("-5", "-€5", true),
        ("42", "42 42", false), ("42 1", "42", false), ("0", "none", false), ("0", "", false),
        ("42", "Enter num1, n_2: 42cm", true), ("1 5", "1-5", true), ("5 -3", "5--3", true),
        ("3 4", "3x4", true), ("3 4", "3x5", false), ("1 2", "[1,2]", true), ("2", "2eggs", true),
        ("9007199254740993", "9007199254740992.0", false), ("1e400", "1e401", false),
        ("1", "1e99999999999999999999", false), ("0.3333", "0.33333", false),
        ("YES", "YES", true), ("YES", "NO", false), ("YES", "", false), ("", "hello", false),
        (&long, &format!("n={long}."), true), (&long, &format!("{long}0"), false),
        (&format!("{long} 1"), &format!("{long}1"), false),
        (&format!("{long}01"), &format!("{long}1"), false),
        (&format!("{long}{long}.5 1"), &format!("={long}{long}.5, 1"), true),
    ]);
    let close = Comparison { mode: Match::Numbers, ..CLOSE };
    check(close, &[("0.3333333", "is 0.33333333.", true), ("10000000", "10000001", false)]);
}

#[test]
fn a_tail_starts_after_white_space_or_a_prompt() {
    let (long, prompts) = ("7".repeat(10_000), "n:".repeat(5000));
    #[rustfmt::skip]
    check(TAIL, &[
        ("42\n", "Enter n: 42\r\n\n", true), ("42", "Enter n:42", true), ("42", "n：42", true),
        ("42", "142", false), ("42", "n:142", false), ("42", "-42", false), ("42", "0.42", false),
        ("42", "x42", false), ("42", "42 bye", false), ("42", "42:", false), ("42", "", false),
        ("-1 2", "a? b>-1\n2", true), ("1 2", "1 n:2", false), ("1 2", "2", false),
        ("x=5", "n:x=5", true), ("x=5", "x=5", true), ("x=5", "max=5", false),
        (">", ">>", false), ("", "anything", false), ("\n", " ", true),
        (&long, &format!("{prompts}{long}"), true), (&long, &format!("n:7{long}"), false),
    ]);
    let lenient = Comparison { mode: Match::Tail, ignore_case: true, ..CLOSE };
    check(lenient, &[("0.5 yes", "n:0.5000001 YES", true), ("0.5", "n:0.6", false)]);
}

#[test]
fn a_difference_among_prompts_is_explained() {
    for (answer, output, rules, message) in [
        ("42", "Sum: 41.", NUMBERS, r#"column 6: expected "42", got "41""#),
        ("1 2", "Sum: 1.", NUMBERS, r#"expected "2", got no more numbers"#),
        ("1", "1 or 2!", NUMBERS, r#"expected no more numbers, got "2""#),
        ("YES", "NO", NUMBERS, "the answer has no number, so its tokens are compared"),
        ("42", "n:41", TAIL, r#"column 3: expected "42", got "41"; the output must end with"#),
    ] {
        let found = difference(answer, output, rules).message;
        assert!(found.contains(message), "{found}");
    }
    let hint = |answer, output| difference(answer, output, TOKENS).hint.unwrap_or_default();
    assert!(hint("42", "Enter n: 42").contains("`--match tail`"));
    assert!(hint("42", "It is 42.").contains("`--match numbers`"));
    assert_eq!([hint("1 YES", "1 NO"), hint("1 2", "0 1 2")], ["", ""]);
}

#[test]
fn each_judge_ignores_its_own_white_space() {
    use LineRule::*;
    let rules = [HydroDefault, HydroStrict, DmojFloats, Cph, CargoCompeteLines, CargoCompeteFloat];
    for (output, expected) in [
        ("1 2\r\n3", "yyyyyy"),
        ("1 2\r\r\n3\n", "yyyy-y"),
        ("1 2 \t\n3\n", "y-yy-y"),
        (" 1 2\n3\n", "--yy-y"),
        ("1  2\n3\n", "--y--y"),
        ("1 2\n3\n\n\r\n", "y-yy--"),
        ("1 2\n3\n \n", "---y--"),
        ("\n1 2\n3\n", "--yy--"),
        ("1 2\n\n3\n", "--y---"),
        ("1 2\r3\n", "--y---"),
        ("1 2\u{a0}\n3\n", "---y--"),
        ("1 2\n", "------"),
    ] {
        for step in [1, 1 << 16] {
            let found = rules.map(|rule| {
                let comparison = Comparison { mode: Match::Site(rule), ..TOKENS };
                match outcome(b"1 2\n3\n", output.as_bytes(), comparison, step) {
                    DiffResult::Same { .. } => 'y',
                    DiffResult::Different(_) => '-',
                }
            });
            assert_eq!(String::from_iter(found), expected, "{output:?}");
        }
    }
    let hydro = Comparison { mode: Match::Site(HydroDefault), ..TOKENS };
    let message = r#"line 1, column 3: expected "2", got " 2\n"; only white space differs"#;
    assert_eq!(difference("1 2\n", "1  2\n", hydro).message, message);
}

#[test]
fn each_judge_measures_an_error_in_its_own_way() {
    use ToleranceRule::*;
    let passes = |answer, output, absolute, relative| {
        [Kattis, Dmoj, CargoCompete].map(|rule| {
            let tolerance = Some(Tolerance { absolute, relative, rule });
            let mode = Match::Site(LineRule::DmojFloats);
            accepts(answer, output, Comparison { mode, tolerance, ..TOKENS })
        })
    };
    assert_eq!(passes("0.1", "0.100001", 1e-6, 0.0), [false, false, false]);
    assert_eq!(passes("100", "111", 0.0, 0.1), [false, false, true]);
    assert_eq!(passes("100", "90.5", 0.0, 0.1), [true, true, false]);
}

#[test]
fn an_answer_may_have_a_bom() {
    for answer in [&b"\xef\xbb\xbf1\n"[..], b"\xff\xfe1\0\r\0\n\0", b"\xfe\xff\x001\0\n"] {
        assert!(accepts(answer, "1\n", TOKENS) && accepts(answer, "1\n", LINES));
        assert!(accepts(answer, answer, TOKENS));
        assert!(!accepts(answer, "2\n", TOKENS) && !accepts(answer, "1\n", EXACT));
    }
    assert!(difference("1", "\u{feff}1", TOKENS).hint.unwrap().contains("byte-order mark"));
}

#[test]
fn invalid_bytes_are_shown_escaped() {
    for rules in [TOKENS, LINES, EXACT, CLOSE] {
        assert!(difference("1\n", b"\x80", rules).message.ends_with(r#"got "\x80""#));
    }
}

#[test]
fn letter_case_gets_a_hint() {
    assert!(difference("YES", "Yes", TOKENS).hint.unwrap().contains("--ignore-case"));
    assert_eq!(difference("YES 1", "Yes 2", TOKENS).hint, None);
    assert!(accepts("YES", "Yes", ANY_CASE));
}

#[test]
fn a_tolerance_takes_finite_numbers_only_and_is_inclusive() {
    for (answer, output) in [
        ("3.0", "3"),
        ("0.00", "-0.00"),
        ("0.1", "0.100001"),
        ("2000000.0", "2000002"),
        ("0", "-1e-6"),
        (".5", "+5.E-1"),
        ("nan", "nan"),
    ] {
        assert!(accepts(answer, output, CLOSE), "{answer} and {output}");
    }
    for (answer, output) in [
        ("1.5", "nan"),
        ("1.5", "inf"),
        ("1e308", "1e999"),
        ("inf", "Infinity"),
        ("1.0 2.0", "1.0"),
        ("0.1", "0.10000101"),
        ("16", "0x10"),
        ("00000101", "101"),
        ("1.5", "1.5x"),
        ("1.5", "1,5"),
        ("0", "-"),
        ("0", "."),
    ] {
        assert!(!accepts(answer, output, CLOSE), "{answer} and {output}");
    }
}

#[test]
fn two_integers_must_be_equal_whatever_the_tolerance() {
    let huge = "9".repeat(400);
    for mode in [Match::Tokens, Match::Lines, Match::NonblankLines, Match::Spaces] {
        let rules = Comparison { mode, ..CLOSE };
        let passes = |answer: &str, output: &str| {
            let padding = " 0.5".repeat(20);
            accepts(format!("{answer}{padding}"), format!("{output}{padding}"), rules)
        };
        for (answer, output) in [
            ("1000000007", "1000000008"),
            ("-1000000007", "-1000000008"),
            ("1000000007", "+1000000008"),
            ("01000000007", "1000000008"),
            ("9007199254740993", "9007199254740992"),
            ("7", "-7"),
            (&huge, &format!("{}8", &huge[1..])),
        ] {
            assert!(!passes(answer, output), "{answer} and {output}");
        }
        for (answer, output) in
            [("7", "+007"), ("0", "-0"), ("-07", "-7"), (&huge, &format!("+{huge}"))]
        {
            assert!(passes(answer, output), "{answer} and {output}");
        }
    }
}

#[test]
fn an_integer_that_passes_by_the_tolerance_of_a_package_is_noted() {
    let rules = Comparison { tolerance: Some(Tolerance::of_package(1e-6, 1e-6)), ..TOKENS };
    let note =
        |answer: &str, output: &str| match outcome(answer.as_ref(), output.as_ref(), rules, 9) {
            DiffResult::Same { note } => note,
            different => panic!("{different:?}"),
        };
    assert!(note("10000000 0.5", "10000001 0.5").unwrap().contains("an integer differed"));
    assert!(note("9007199254740993", "9007199254740992").is_some());
    assert_eq!(note("0 3.0", "-0 3"), None);
}

#[test]
fn close_numbers_get_a_hint_but_close_integers_do_not() {
    assert!(difference("0.333333", "0.3333333", TOKENS).hint.unwrap().contains("-e 1e-6"));
    assert_eq!(difference("1000000007", "1000000008", TOKENS).hint, None);
    assert_eq!(difference("00101", "101", TOKENS).hint, None);
}

#[test]
fn a_million_wrong_lines_get_a_short_diff() {
    let found =
        difference("7\n".repeat(1_000_000), "7\n".to_owned() + &"8\n".repeat(999_999), TOKENS);
    assert_eq!(found.message, r#"line 2, column 1: expected "7", got "8""#);
    let signs: String = found.diff.iter().map(|line| line.sign).collect();
    assert_eq!(signs, " ---+++");
}

#[test]
fn the_place_is_exact_after_much_uneven_white_space() {
    let answer = "é 2\n".repeat(100_000) + "é 3\n";
    let output = "é  2 \r\n".repeat(100_000) + "é  4\n";
    for rules in [TOKENS, LINES] {
        let found = difference(&answer, &output, rules);
        assert_eq!(found.message, r#"line 100001, column 4: expected "3", got "4""#);
    }
}

#[test]
fn tokens_may_be_longer_than_any_buffer() {
    for length in [4095, 4096, 4097, 8192, 300_000] {
        let long = "x".repeat(length);
        assert!(accepts(format!("{long} 1"), format!(" {long}\n1"), TOKENS));
        assert!(accepts(&long, long.to_uppercase(), ANY_CASE));
        assert!(!accepts(format!("{long} 1"), format!("{long}1"), TOKENS));
        assert!(!accepts(format!("{long}1"), format!("{long} 1"), TOKENS));
        assert!(!accepts(format!("{long}1.0"), format!("{long}1.00"), CLOSE));
    }
    let found = difference("1".repeat(9000) + "2", "1".repeat(9000) + "3", TOKENS);
    assert_eq!(found.message, r#"line 1, column 9001: expected "2", got "3""#);
}

/// The rules as the manual states them, with everything in memory.
fn naive(answer: &str, output: &str, rules: Comparison) -> bool {
    if rules.mode == Match::Exact {
        return answer == output;
    }
    let table = |text: &str| -> Vec<Vec<String>> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = text.trim_end_matches(|c| is_blank(c as u8));
        let rows = text.split(|c| c == '\n' && rules.mode != Match::Tokens);
        let rows = rows.filter(|row| rules.mode != Match::NonblankLines || !row.trim().is_empty());
        rows.map(|row| row.split_whitespace().map(String::from).collect()).collect()
    };
    let same =
        |(a, b): (&String, &String)| match (rules.tolerance, a.parse::<f64>(), b.parse::<f64>()) {
            (Some(_), ..) if a.parse::<i128>().is_ok() && b.parse::<i128>().is_ok() => {
                a.parse::<i128>() == b.parse()
            }
            (Some(bound), Ok(x), Ok(y)) if x.is_finite() => {
                (x - y).abs() <= 1.000001 * bound.absolute * x.abs().max(1.0)
            }
            _ => a == b || (rules.ignore_case && a.eq_ignore_ascii_case(b)),
        };
    let (answer, output) = (table(answer), table(output));
    answer.len() == output.len()
        && answer.iter().zip(&output).all(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(same))
}

/// Pieces that are the same, or nearly, on the two sides.
fn pieces() -> impl Strategy<Value = (String, String)> {
    let twice = |text: String| (text.clone(), text);
    prop_oneof![
        30 => "[a-c0-2]{1,20}[ \n]".prop_map(twice),
        10 => ("x[ \t\x0b\x0c]{1,4}", "x[ \t]{1,70}"),
        10 => ("y {0,2}\r?\n {0,2}", "y {0,2}\r?\n {0,2}"),
        1 => ("[ \r\n]{0,3}", "[ \r\n]{0,3}"),
        1 => ("(ab|AB|a) ", "(ab|aB|a) "),
        1 => ("1\\.(5|50|5000001|6) ", "1\\.(5|4999999) "),
    ]
}

fn rules() -> impl Strategy<Value = Comparison> {
    let modes = prop::sample::select(
        &[Match::Tokens, Match::Lines, Match::NonblankLines, Match::Exact][..],
    );
    (modes, any::<bool>(), prop::option::of(Just(Tolerance::either(1e-6))))
        .prop_map(|(mode, ignore_case, tolerance)| Comparison { mode, ignore_case, tolerance })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_shortcut_for_close_decimals_accepts_nothing_that_parsing_would_not(
        start in "[-x]?[0-9]{0,3}[.,e]?[0-9]{3,8}",
        ends in ("[0-9]{0,24}[-.e]?9?", "[0-9]{0,4}[-.e]?9?"),
    ) {
        let (answer, output) = (start.clone() + &ends.0, start + &ends.1);
        let (answer, output) = (format!("{answer:40}"), format!("{output:40}"));
        prop_assert_eq!(accepts(&answer, &output, CLOSE), naive(&answer, &output, CLOSE));
    }

    #[test]
    fn agrees_with_a_naive_comparer_across_buffer_boundaries(
        body in prop::collection::vec(pieces(), 0..30),
        repeats in prop_oneof![Just(1usize), 30..80usize],
        tail in prop::collection::vec(pieces(), 0..8),
        rules in rules(),
        step in prop_oneof![1..8usize, 60..700usize],
    ) {
        let pieces = body.iter().cycle().take(body.len() * repeats).chain(&tail);
        let (answer, output): (String, String) = pieces.cloned().unzip();
        let found = outcome(answer.as_bytes(), output.as_bytes(), rules, step);
        prop_assert_eq!(matches!(found, DiffResult::Same { .. }), naive(&answer, &output, rules));
    }
}

#[test]
fn spaces_must_be_the_same_and_tokens_need_not() {
    let rules = Comparison { mode: Match::Spaces, ignore_case: true, ..CLOSE };
    let passes = |output: &str| {
        let (answer, output) = (&Trickle::new(" a  1.0\n", 3), &Trickle::new(output, 2));
        let result = compare(FilePair { answer, output, length: 9, bom: None }, rules);
        matches!(result.unwrap(), DiffResult::Same { .. })
    };
    assert!(passes(" A  1.0000001\n"));
    for output in
        ["a  1.0\n", " a 1.0\n", " a \t1.0\n", " a  1.0", " a  1.0\r\n", " a  1.0\n\n", " a  1.1\n"]
    {
        assert!(!passes(output), "{output:?}");
    }
}

#[test]
fn each_bound_of_a_tolerance_applies_alone() {
    let passes = |absolute, relative| {
        [(1000.0, 1000.5), (0.0, 0.0005)]
            .map(|(a, b)| numbers::within(a, b, Tolerance::of_package(absolute, relative)))
    };
    assert_eq!([passes(1e-3, 0.0), passes(0.0, 1e-3)], [[false, true], [true, false]]);
}
