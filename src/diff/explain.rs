//! Puts the first difference into words, a short diff and a hint.

use std::io::{self, BufReader, Read};

use super::excerpt::{Excerpt, starts_character};
use super::numbers;
use super::numbers_only::{has_number, leading_number};
use super::offsets::{Offsets, ScanResult};
use super::pair::FilePair;
use super::scan::{ScanGoal, open, scan};
use super::whitespace::is_blank;
use super::window::Window;
use crate::model::{Comparison, DiffLine, Match, Tolerance};
use crate::text::{Bom, quoted, read_up_to};

/// The largest files that are compared again to see whether prompts or the order make the difference.
const LARGEST_EXAMINED: u64 = 1 << 20;
/// Tokens whose first this many bytes are equal are shown from where they differ.
const LONG_START: u64 = 24;
const UTF8_BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug)]
pub struct Difference {
    /// Where the first difference is, and what each file has there.
    pub message: String,
    pub diff: Vec<DiffLine>,
    pub hint: Option<String>,
}

pub fn explain(pair: FilePair, comparison: Comparison, offsets: Offsets) -> io::Result<Difference> {
    if comparison.mode == Match::Numbers {
        let [answer, _] = open(pair, comparison.mode, ScanGoal::Locate)?;
        if !has_number(Window::new(answer, pair.length))? {
            let mut difference =
                explain(pair, Comparison { mode: Match::Tokens, ..comparison }, offsets)?;
            difference.message += "; the answer has no number, so its tokens are compared";
            return Ok(difference);
        }
    }
    let [answer, output] = open(pair, comparison.mode, ScanGoal::Locate)?;
    let answer = Excerpt::read(answer, offsets.answer)?;
    let output = Excerpt::read(output, offsets.output)?;
    let are_long = [&answer, &output].iter().all(|side| side.token().len() as u64 >= LONG_START);
    let within_token = if are_long { within_long_tokens(pair, comparison, offsets)? } else { None };
    let (shown, [expected, got]) = match &within_token {
        Some([answer, output]) => {
            ([answer, output], [answer, output].map(Excerpt::quote_within_token))
        }
        None => {
            ([&answer, &output], [&answer, &output].map(|side| describe(side, comparison.mode)))
        }
    };
    let [shown_answer, shown_output] = shown;
    let Excerpt { line, column, .. } = shown_output;
    let mut message = format!("line {line}, column {column}: expected {expected}, got {got}");
    if comparison.mode == Match::Numbers && expected == got {
        message += "; the signs before them differ";
    }
    if comparison.mode == Match::Tail && !answer.after.is_empty() {
        message += "; the output must end with the answer";
    }
    let passes = |relaxed: Comparison| {
        let is_same = |scan| matches!(scan, ScanResult::Same { .. });
        relaxed != comparison && scan(pair, relaxed, ScanGoal::Decide).is_ok_and(is_same)
    };
    let hint = if passes(Comparison { mode: Match::Tokens, ..comparison }) {
        let boms_differ = Bom::of(pair.output)? != pair.bom;
        message +=
            if boms_differ { "; only the encoding differs" } else { "; only white space differs" };
        Some("`--match tokens` would accept it".into())
    } else {
        flag_hint(&answer, &output, comparison, passes)
            .or_else(|| prompt_hint(pair, &answer, &output, comparison, passes))
            .or_else(|| order_hint(pair, comparison.mode))
            .or_else(|| output_hint(&answer, &output, comparison.mode, offsets))
    };
    Ok(Difference { message, diff: diff(shown_answer, shown_output), hint })
}

/// The answer and the output at their first different character, if the tokens at the offsets start
/// alike for so long that a quotation would end before it.
fn within_long_tokens(
    pair: FilePair,
    comparison: Comparison,
    offsets: Offsets,
) -> io::Result<Option<[Excerpt; 2]>> {
    let [mut answer, mut output] =
        open(pair, comparison.mode, ScanGoal::Locate)?.map(BufReader::new);
    io::copy(&mut answer.by_ref().take(offsets.answer), &mut io::sink())?;
    io::copy(&mut output.by_ref().take(offsets.output), &mut io::sink())?;
    let mut actual_bytes = output.bytes();
    let mut shared = 0;
    for (expected, position) in answer.bytes().map(Some).chain([None]).zip(0..) {
        let (expected, actual) = (expected.transpose()?, actual_bytes.next().transpose()?);
        if expected.is_none_or(starts_character) {
            shared = position;
        }
        let (Some(expected), Some(actual)) = (expected, actual) else { break };
        let is_same = expected == actual
            || (comparison.ignore_case && expected.eq_ignore_ascii_case(&actual));
        if !is_same || is_blank(expected) {
            break;
        }
    }
    if shared < LONG_START {
        return Ok(None);
    }
    let [answer, output] = open(pair, comparison.mode, ScanGoal::Locate)?;
    Ok(Some([
        Excerpt::read(answer, offsets.answer + shared)?,
        Excerpt::read(output, offsets.output + shared)?,
    ]))
}

fn describe(side: &Excerpt, mode: Match) -> String {
    let is_at_blank = side.after.first().is_some_and(|&byte| is_blank(byte));
    match (&side.after[..], compared(side, mode)) {
        ([], _) if mode == Match::Numbers => "no more numbers".into(),
        ([], _) => "the end of the output".into(),
        (bytes, _)
            if mode == Match::Exact
                || (is_at_blank && matches!(mode, Match::Spaces | Match::Site(_))) =>
        {
            quoted(bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or(bytes))
        }
        (_, []) => "the end of the line".into(),
        (_, token) => quoted(token),
    }
}

/// The token or number at which the comparison stopped.
fn compared(side: &Excerpt, mode: Match) -> &[u8] {
    match leading_number(&side.after) {
        number @ [_, ..] if mode == Match::Numbers => number,
        _ => side.token(),
    }
}

/// A hint that names a flag under which the whole output would pass.
fn flag_hint(
    answer: &Excerpt,
    output: &Excerpt,
    mut rules: Comparison,
    passes: impl Fn(Comparison) -> bool,
) -> Option<String> {
    if rules.mode == Match::Exact {
        rules.mode = Match::Tokens;
    }
    let (expected, actual) = (compared(answer, rules.mode), compared(output, rules.mode));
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

/// A hint that names a mode under which an output with prompts or labels would pass.
fn prompt_hint(
    pair: FilePair,
    answer: &Excerpt,
    output: &Excerpt,
    rules: Comparison,
    passes: impl Fn(Comparison) -> bool,
) -> Option<String> {
    let is_number = |side: &Excerpt| numbers::parse(side.token()).is_some();
    // Where words are expected, they probably matter. An extra number is probably a bug.
    let starts_with_text = rules.mode == Match::Numbers || !is_number(output);
    let passes_by_numbers = || passes(Comparison { mode: Match::Numbers, ..rules });
    let hint = if pair.length > LARGEST_EXAMINED || output.after.starts_with(UTF8_BOM) {
        return None;
    } else if starts_with_text && passes(Comparison { mode: Match::Tail, ..rules }) {
        "the output ends with the answer; if the rest is a prompt, `--match tail` would accept it"
    } else if is_number(answer) && starts_with_text && passes_by_numbers() {
        "only the text around the numbers differs; `--match numbers` would accept it"
    } else if answer.after.is_empty() && starts_with_text && passes_by_numbers() {
        "text follows the answer; if it is not a debug print, `--match numbers` would accept it"
    } else {
        return None;
    };
    Some(hint.into())
}

/// A hint for an output that has the answer's tokens in another order.
fn order_hint(pair: FilePair, mode: Match) -> Option<String> {
    if pair.length > LARGEST_EXAMINED {
        return None;
    }
    let texts = open(pair, mode, ScanGoal::Locate)
        .ok()?
        .map(|file| read_up_to(file, 2 * LARGEST_EXAMINED as usize));
    let [Ok(answer), Ok(output)] = &texts else { return None };
    let [mut expected, mut actual] = [answer, output].map(|text| {
        Vec::from_iter(text.split(|&byte| is_blank(byte)).filter(|token| !token.is_empty()))
    });
    if expected.len() != actual.len() {
        return None;
    }
    expected.sort_unstable();
    actual.sort_unstable();
    (expected == actual).then(|| {
        "only the order differs; if the problem allows several answers, it needs a checker".into()
    })
}

/// A hint for an output that is empty, too short or too long, or that has a BOM.
fn output_hint(
    answer: &Excerpt,
    output: &Excerpt,
    mode: Match,
    offsets: Offsets,
) -> Option<String> {
    let hint = if output.after.is_empty() && offsets.output == 0 {
        "the solver printed nothing"
    } else if output.is_all_blank() && !answer.is_all_blank() {
        "the solver printed only white space"
    } else if mode == Match::Numbers {
        return None;
    } else if output.after.is_empty() {
        "the output is right as far as it goes, but ends early"
    } else if answer.is_all_blank() {
        "the answer is empty, so it may be only a placeholder"
    } else if answer.after.is_empty() {
        "the output goes on after the answer's end; debug prints belong on standard error"
    } else if output.after.starts_with(UTF8_BOM) {
        "the output starts with a byte-order mark"
    } else {
        return None;
    };
    Some(hint.into())
}

/// Up to three lines that differ, and the line on either side of them if both files have it.
fn diff(answer: &Excerpt, output: &Excerpt) -> Vec<DiffLine> {
    const MAX_LINES: usize = 3;
    let mut removed: Vec<DiffLine> = answer.lines('-').take(MAX_LINES).collect();
    let mut added: Vec<DiffLine> = output.lines('+').take(MAX_LINES).collect();
    let mut context = None;
    let shorter = removed.len().min(added.len());
    if let Some(equal) = (1..shorter).find(|&at| removed[at].text == added[at].text) {
        removed.truncate(equal);
        context = Some(DiffLine { sign: ' ', ..added.split_off(equal).swap_remove(0) });
    }
    let is_shared =
        |line: &DiffLine| answer.previous_line().is_some_and(|own| own.text == line.text);
    output
        .previous_line()
        .filter(is_shared)
        .into_iter()
        .chain(removed)
        .chain(added)
        .chain(context)
        .collect()
}
