//! `--match json` and `json-unordered`: compares two texts as JSON values, in memory.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::io::{self, Read};

use super::explain::Difference;
use super::numbers;
use super::pair::FilePair;
use crate::fs::too_large;
use crate::limits::VALUE_BYTES;
use crate::model::{Comparison, DiffLine, Match, Tolerance};
use crate::text::{counted, escape, into_string};
use crate::value::{Value, parse_answer, parse_json};

/// The characters that are shown of a value in a message, and around the difference in a diff.
const IN_MESSAGE: usize = 40;
const BEFORE_DIFFERENCE: usize = 60;
const AFTER_DIFFERENCE: usize = 100;
/// The most elements that are paired one by one, where sorting has not paired them.
const MOST_UNPAIRED: usize = 1_000;

/// The first difference, if any. An answer that is not JSON is an error.
pub fn compare(pair: FilePair, rules: Comparison) -> io::Result<Option<Difference>> {
    let [answer, output] = pair.open_decoded()?;
    let answer_text = read(answer)?.ok_or_else(|| too_large(VALUE_BYTES))?;
    let Some(output_text) = read(output)? else {
        return Ok(Some(plain(format!("the output is not compared: {}", too_large(VALUE_BYTES)))));
    };
    let output = parse_json(&output_text);
    // People leave out the quotes of an answer that is one string.
    let may_be_string = answer_text.starts_with(char::is_alphabetic)
        || matches!(output.as_deref(), Ok([Value::Text(_)]));
    let answer = match parse_answer(&answer_text) {
        Ok(answer) => answer,
        Err(_) if may_be_string => vec![Value::Text(answer_text.trim_end_matches('\n').into())],
        Err(error) => return Err(io::Error::other(format!("it is not JSON: {error}"))),
    };
    let output = match output {
        Ok(output) => output,
        Err(error) => return Ok(Some(plain(format!("the output is not JSON: {error}")))),
    };
    if answer.len() != output.len() {
        let (expected, got) = (counted(answer.len(), "JSON value"), output.len());
        return Ok(Some(plain(format!("expected {expected}, got {got}"))));
    }
    for (index, (expected, actual)) in answer.iter().zip(&output).enumerate() {
        if let Some(mut message) = top_level_difference(expected, actual, rules) {
            if answer.len() > 1 {
                message = format!("value {}: {message}", index + 1);
            }
            let diff = diff(index as u64 + 1, &expected.to_string(), &actual.to_string());
            let hint = hint(&answer, &output, rules);
            return Ok(Some(Difference { message: escape(message), diff, hint }));
        }
    }
    Ok(None)
}

/// Two values as JSON, around the first character in which they differ.
fn diff(number: u64, expected: &str, actual: &str) -> Vec<DiffLine> {
    let shared =
        expected.chars().zip(actual.chars()).take_while(|(one, other)| one == other).count();
    let skipped = shared.saturating_sub(BEFORE_DIFFERENCE);
    let line = |sign, json: &str| {
        let mut characters = json.chars().skip(skipped);
        let mut text = String::from(if skipped > 0 { "…" } else { "" });
        text += &escape(String::from_iter(characters.by_ref().take(shared - skipped)));
        let at = Some(text.chars().count());
        text += &escape(String::from_iter(characters.by_ref().take(AFTER_DIFFERENCE)));
        if characters.next().is_some() {
            text.push('…');
        }
        DiffLine { sign, number, text, at }
    };
    vec![line('-', expected), line('+', actual)]
}

/// A text, unless it exceeds the limit.
fn read(reader: impl Read) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    reader.take(VALUE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= VALUE_BYTES).then(|| into_string(bytes)))
}

fn plain(message: String) -> Difference {
    Difference { message, diff: Vec::new(), hint: None }
}

fn top_level_difference(expected: &Value, actual: &Value, rules: Comparison) -> Option<String> {
    if let (Match::JsonUnordered, Value::Array(expected), Value::Array(actual)) =
        (rules.mode, expected, actual)
        && expected.len() == actual.len()
    {
        let missing = first_missing(expected, actual, rules)?;
        return Some(format!("the array has too few of {}", missing.abridged(IN_MESSAGE)));
    }
    let Mismatch { path, cause } = mismatch(expected, actual, rules)?;
    Some(if path.is_empty() { cause } else { format!("at {path}: {cause}") })
}

struct Mismatch {
    /// The way to the values that differ, such as `[2][0]`.
    path: String,
    cause: String,
}

fn mismatch(expected: &Value, actual: &Value, rules: Comparison) -> Option<Mismatch> {
    let here = |cause| Some(Mismatch { path: String::new(), cause });
    let below =
        |step: String, inner: Mismatch| Some(Mismatch { path: step + &inner.path, ..inner });
    match (expected, actual) {
        (Value::Array(expected), Value::Array(actual)) => {
            if expected.len() != actual.len() {
                let (expected, got) = (counted(expected.len(), "element"), actual.len());
                return here(format!("expected {expected}, got {got}"));
            }
            for (index, (expected, actual)) in expected.iter().zip(actual).enumerate() {
                if let Some(inner) = mismatch(expected, actual, rules) {
                    return below(format!("[{index}]"), inner);
                }
            }
            None
        }
        (Value::Object(expected), Value::Object(actual)) if keys(expected).eq(keys(actual)) => {
            for ((key, expected), (_, actual)) in expected.iter().zip(actual) {
                if let Some(inner) = mismatch(expected, actual, rules) {
                    return below(format!("[{key:?}]"), inner);
                }
            }
            None
        }
        _ if are_equal_scalars(expected, actual, rules) => None,
        _ => {
            let (expected, got) = (expected.abridged(IN_MESSAGE), actual.abridged(IN_MESSAGE));
            here(format!("expected {expected}, got {got}"))
        }
    }
}

fn keys(members: &[(String, Value)]) -> impl Iterator<Item = &String> {
    members.iter().map(|(key, _)| key)
}

fn are_equal_scalars(expected: &Value, actual: &Value, rules: Comparison) -> bool {
    /// Above this, a float no longer stands for one integer.
    const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;
    if let (true, Value::Text(expected), Value::Text(actual)) =
        (rules.ignore_case, expected, actual)
    {
        return expected.eq_ignore_ascii_case(actual);
    }
    let (Some(wanted), Some(got)) = (expected.as_number(), actual.as_number()) else {
        return expected == actual;
    };
    let mut tolerance = rules.tolerance.unwrap_or_default();
    if !matches!(expected, Value::Float(_)) {
        if !matches!(actual, Value::Float(_)) || wanted.abs() >= EXACT_INTEGERS {
            return expected == actual;
        }
        // A relative error would let 1000000008.0 pass for the count 1000000007.
        tolerance = Tolerance { relative: 0.0, ..tolerance };
    }
    if !wanted.is_finite() || !got.is_finite() {
        return wanted == got || (wanted.is_nan() && got.is_nan());
    }
    numbers::within(wanted, got, tolerance)
}

/// An expected element that no actual one is left for. The arrays are equally long.
fn first_missing<'a>(
    expected: &'a [Value],
    actual: &[Value],
    rules: Comparison,
) -> Option<&'a Value> {
    let (mut expected, mut actual) = (Vec::from_iter(expected), Vec::from_iter(actual));
    expected.sort_by(|left, right| order(left, right, rules));
    actual.sort_by(|left, right| order(left, right, rules));
    let (mut missing, mut extra) = (Vec::new(), VecDeque::new());
    let mut actual = actual.into_iter().peekable();
    for wanted in expected {
        let matches = |got: &&Value| mismatch(wanted, got, rules).is_none();
        while let Some(got) =
            actual.next_if(|got| order(got, wanted, rules).is_lt() && !matches(got))
        {
            extra.push_back(got);
        }
        if actual.next_if(matches).is_none() {
            missing.push(wanted);
        }
    }
    extra.extend(actual);
    // Arrays that begin with close floats may sort differently on the two sides.
    for wanted in missing {
        let mut candidates = extra.iter().take(MOST_UNPAIRED);
        match candidates.position(|got| mismatch(wanted, got, rules).is_none()) {
            Some(index) => extra.remove(index),
            None => return Some(wanted),
        };
    }
    None
}

/// A total order in which equal values are neighbours.
fn order(left: &Value, right: &Value, rules: Comparison) -> Ordering {
    match (left, right, left.as_number(), right.as_number()) {
        // Large integers that round to one float are ordered by their text.
        (.., Some(first), Some(second)) if first.abs() < 1e15 || first != second => {
            first.total_cmp(&second)
        }
        (.., Some(_), None) => Ordering::Less,
        (.., None, Some(_)) => Ordering::Greater,
        (Value::Array(left), Value::Array(right), ..) => {
            let mut orders = left.iter().zip(right).map(|(left, right)| order(left, right, rules));
            orders.find(|order| order.is_ne()).unwrap_or(left.len().cmp(&right.len()))
        }
        (Value::Text(left), Value::Text(right), ..) if rules.ignore_case => {
            left.to_ascii_lowercase().cmp(&right.to_ascii_lowercase())
        }
        (Value::Text(left), Value::Text(right), ..) => left.cmp(right),
        _ => left.to_string().cmp(&right.to_string()),
    }
}

/// A hint for an output that differs only in order, or only in precision.
fn hint(answer: &[Value], output: &[Value], rules: Comparison) -> Option<String> {
    let passes = |rules| {
        let mut pairs = answer.iter().zip(output);
        pairs.all(|(expected, actual)| top_level_difference(expected, actual, rules).is_none())
    };
    if passes(Comparison { mode: Match::JsonUnordered, ..rules }) {
        return Some("only the order differs; `--match json-unordered` would accept it".into());
    }
    let mut pairs = answer.iter().zip(output);
    if pairs
        .all(|(left, right)| mismatch(&sorted(left, rules), &sorted(right, rules), rules).is_none())
    {
        let hint = "only the order within inner arrays differs; if that is allowed, add a checker";
        return Some(hint.into());
    }
    let with_bound = |bound| Comparison { tolerance: Some(Tolerance::either(bound)), ..rules };
    let bound = [1e-9, 1e-6, 1e-4, 1e-3].into_iter().find(|&bound| passes(with_bound(bound)))?;
    Some(format!(
        "the numbers are close; `-e {bound:e}` would accept them, if the problem allows that"
    ))
}

/// A value with all its arrays sorted.
fn sorted(value: &Value, rules: Comparison) -> Value {
    let Value::Array(items) = value else { return value.clone() };
    let mut items = Vec::from_iter(items.iter().map(|item| sorted(item, rules)));
    items.sort_by(|left, right| order(left, right, rules));
    Value::Array(items)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// The message and the hint, or "same".
    fn result(answer: &str, output: &str, mode: Match) -> String {
        let files = [answer, output].map(|text| {
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(text.as_bytes()).unwrap();
            file
        });
        let pair = FilePair { answer: &files[0], output: &files[1], length: 100, bom: None };
        let tolerance = Some(Tolerance::either(1e-5));
        match compare(pair, Comparison { mode, tolerance, ignore_case: false }) {
            Ok(None) => "same".into(),
            Ok(Some(found)) => format!("{} ({})", found.message, found.hint.unwrap_or_default()),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn equal_values_match_however_they_are_written() {
        for (answer, output) in [
            ("[1, 2]\r\n", "[1,2]"),
            ("Output: ['a', True, None]", "[\"a\",true,null]"),
            ("2.00000", "2"),
            ("2", "2.000001"),
            ("1000000.0", "1000001.0"),
            ("{\"a\": 1, \"b\": 2}", "{\"b\":2,\"a\":1}"),
            ("a b\n", "\"a b\""),
            ("inf", "Infinity"),
        ] {
            assert_eq!(result(answer, output, Match::Json), "same", "{answer}");
        }
    }

    #[test]
    fn other_values_do_not() {
        for (answer, output, expected) in [
            ("[[1],[2,3]]", "[[1],[2,4]]", "at [1][1]: expected 3, got 4"),
            ("9007199254740993", "9007199254740992", "expected 9007199254740993, got"),
            ("9007199254740993", "9007199254740992.0", "expected 9007199254740993, got"),
            ("100000000000000000001", "100000000000000000000", "expected 100000000000000000001"),
            ("1000000007", "1000000008.0", "expected 1000000007, got"),
            ("inf", "1e300", "expected Infinity, got"),
            ("true", "1", "expected true, got 1"),
            ("\"1\"", "1", "expected \"1\", got 1"),
            ("[]", "null", "expected [], got null"),
            ("abc", "null", "expected \"abc\", got null"),
            ("output", "", "expected 1 JSON value, got 0"),
            ("null", "", "expected 1 JSON value, got 0"),
            ("[1]", "[1", "the output is not JSON: line 1"),
            ("1 +", "1", "it is not JSON: line 1"),
            ("[1,2]", "[2,1]", "`--match json-unordered`"),
            ("[[1,2],[3]]", "[[3],[2,1]]", "within inner arrays"),
            ("0.5", "0.5001", "`-e 1e-4`"),
        ] {
            let found = result(answer, output, Match::Json);
            assert!(found.contains(expected), "{answer}: {found}");
        }
    }

    #[test]
    fn only_the_top_level_may_be_in_any_order() {
        let unordered = |answer, output| result(answer, output, Match::JsonUnordered);
        assert_eq!(unordered("[[1,2],\"a\",3,3]", "[3,\"a\",3.0,[1,2]]"), "same");
        assert_eq!(unordered("[[1.0,5],[1.000001,4]]", "[[1.000001,5],[1.0,4]]"), "same");
        assert_eq!(unordered("[1,1,2]", "[1,2,2]"), "the array has too few of 1 ()");
        assert!(unordered("[[1,2]]", "[[2,1]]").starts_with("the array has too few of [1,2]"));
    }
}
