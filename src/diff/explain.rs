//! Puts the first difference into words, a short diff and a hint.

use std::io;

use super::excerpt::Excerpt;
use super::scan::{Goal, Scan, Spot, scan};
use super::{Difference, FilePair, numbers};
use crate::model::{Comparison, DiffLine, Match, Tolerance};
use crate::text::{Bom, quoted};

pub fn explain(pair: FilePair, comparison: Comparison, spot: Spot) -> io::Result<Difference> {
    let [answer, output] = pair.open(comparison.mode, Goal::Locate)?;
    let (answer, output) =
        (Excerpt::read(answer, spot.answer)?, Excerpt::read(output, spot.output)?);
    let mut message = format!(
        "line {}, column {}: expected {}, got {}",
        output.line,
        output.column,
        describe(&answer, comparison.mode),
        describe(&output, comparison.mode),
    );
    let passes = |relaxed: Comparison| {
        let is_same = |scan| matches!(scan, Scan::Same { .. });
        relaxed != comparison && scan(pair, relaxed, Goal::Decide).is_ok_and(is_same)
    };
    let hint = if passes(Comparison { mode: Match::Tokens, ..comparison }) {
        let marks_differ = Bom::of(pair.output)? != pair.bom;
        message +=
            if marks_differ { "; only the encoding differs" } else { "; only white space differs" };
        Some("`--match tokens` would accept it".into())
    } else {
        relaxation(&answer, &output, comparison, passes).or_else(|| shape(&answer, &output, spot))
    };
    Ok(Difference { message, diff: diff(&answer, &output), hint })
}

fn describe(side: &Excerpt, mode: Match) -> String {
    match (side.after(), side.token()) {
        ([], _) => "the end of the output".into(),
        (bytes, token) if mode == Match::Exact || (mode == Match::Spaces && token.is_empty()) => {
            quoted(bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or(bytes))
        }
        (_, []) => "the end of the line".into(),
        (_, token) => quoted(token),
    }
}

/// Names a flag under which the whole output would pass.
fn relaxation(
    answer: &Excerpt,
    output: &Excerpt,
    rules: Comparison,
    passes: impl Fn(Comparison) -> bool,
) -> Option<String> {
    let rules = Comparison {
        mode: if rules.mode == Match::Exact { Match::Tokens } else { rules.mode },
        ..rules
    };
    let (expected, actual) = (answer.token(), output.token());
    if expected.eq_ignore_ascii_case(actual) && passes(Comparison { ignore_case: true, ..rules }) {
        return Some("only letter case differs; `--ignore-case` would accept it".into());
    }
    let (wanted, got) = (numbers::parse(expected)?, numbers::parse(actual)?);
    // Large integers that are off by one are bugs, not rounding.
    if numbers::is_integer(expected) && numbers::is_integer(actual) {
        let is_close = numbers::within(wanted, got, rules.tolerance?);
        return is_close.then(|| "two integers must be equal, whatever the tolerance".into());
    }
    let tolerance = [1e-9, 1e-6, 1e-4, 1e-3].into_iter().find(|&bound| {
        let tolerance = Tolerance::either(bound);
        numbers::within(wanted, got, tolerance)
            && passes(Comparison { tolerance: Some(tolerance), ..rules })
    })?;
    Some(format!(
        "the numbers are close; `-e {tolerance:e}` would accept them, if the problem allows that"
    ))
}

fn shape(answer: &Excerpt, output: &Excerpt, spot: Spot) -> Option<String> {
    let hint = if output.after().is_empty() && spot.output == 0 {
        "the solver printed nothing; does it write to a file instead of standard output?"
    } else if output.after().is_empty() {
        "the output is right as far as it goes, but ends early"
    } else if answer.after().is_empty() {
        "the output goes on after the answer's end; debug prints belong on standard error"
    } else if output.after().starts_with("\u{feff}".as_bytes()) {
        "the output starts with a byte-order mark"
    } else {
        return None;
    };
    Some(hint.into())
}

/// The line before, then up to three lines that differ, then the next that does not.
fn diff(answer: &Excerpt, output: &Excerpt) -> Vec<DiffLine> {
    const MOST: usize = 3;
    let mut removed: Vec<DiffLine> = answer.lines('-').take(MOST).collect();
    let mut added: Vec<DiffLine> = output.lines('+').take(MOST).collect();
    let rejoins =
        (1..removed.len().min(added.len())).find(|&at| removed[at].text == added[at].text);
    let context = rejoins.map(|at| {
        removed.truncate(at);
        DiffLine { sign: ' ', ..added.split_off(at).swap_remove(0) }
    });
    output.previous_line().into_iter().chain(removed).chain(added).chain(context).collect()
}
