//! The score protocol: what the reply of a heuristic contest's scorer or tester means.

use std::fs::File;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::protocol::{CheckResult, CheckerScore, Reply, Role};
use crate::model::{ScorerCall, Verdict};
use crate::text::{ReadFrom, into_string, quoted, read_up_to, regex};
use crate::units::{LARGEST_EXACT_SCORE, MIB, show_size};

/// The most that is read of one stream. The score may be anywhere in it.
const MOST_BYTES: u64 = 64 * MIB;
/// The exit code of a Rust program that has panicked.
const PANIC_CODE: i32 = 101;
const NUMBER: &str = r"(?P<score>[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)";

static LABELLED: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"(?imR)^[ \t]*score[ \t]*[=:][ \t]*{NUMBER}[ \t]*$")));
static BARE: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"(?mR)^[ \t]*{NUMBER}[ \t]*$")));

/// The meaning of a reply, or else what is wrong with the program. A tester's standard output is
/// a copy of the solver's, so it is never searched for a score.
pub fn read(
    call: &ScorerCall,
    role: Role,
    code: i32,
    [stdout, stderr]: [&File; 2],
) -> Result<Result<CheckResult, String>> {
    let mut texts = [String::new(), String::new()];
    for (text, file) in
        texts.iter_mut().zip([(role == Role::Checker).then_some(stdout), Some(stderr)])
    {
        let Some(file) = file else { continue };
        if file.metadata()?.len() > MOST_BYTES {
            return Ok(Err(format!("printed more than {}", show_size(MOST_BYTES))));
        }
        *text = into_string(read_up_to(ReadFrom::new(file, 0), MOST_BYTES as usize)?);
    }
    let reply = Reply { code, stdout: &texts[0], stderr: &texts[1], ..Reply::default() };
    Ok(interpret(call.pattern.as_ref(), role, &reply))
}

/// A score in a reply.
#[derive(Clone, Copy)]
struct PrintedScore<'a> {
    digits: &'a str,
    value: f64,
    /// The text before and after the line with the score, in its stream.
    around: [&'a str; 2],
    is_in_stdout: bool,
}

fn interpret(pattern: Option<&Regex>, role: Role, reply: &Reply) -> Result<CheckResult, String> {
    let has_panicked = reply.code == PANIC_CODE && reply.stderr.contains("panicked at");
    if reply.looks_like_crash() {
        return Err("crashed".into());
    }
    if !has_panicked && !matches!(reply.code, 0 | 1) {
        return Err(format!("exited with code {}", reply.code));
    }
    let rejection = |message: String| CheckResult {
        is_from_checker: true,
        ..CheckResult::new(Verdict::WrongAnswer, message)
    };
    match find_score(pattern, reply)? {
        Some(score) if score.value <= 0.0 => {
            let default =
                || format!("the score is {}, which means an invalid output", score.digits);
            Ok(rejection(reason(score, reply).map_or_else(default, str::to_owned)))
        }
        Some(score) if reply.code == 0 => Ok(acceptance(score)),
        Some(score) => {
            Err(format!("gave the score {}, yet exited with code {}", score.digits, reply.code))
        }
        None if has_panicked => Ok(rejection(format!(
            "the {role} panicked, as it does on an output that it cannot read: {}",
            panic_message(reply.stderr)
        ))),
        None if reply.code == 1 => {
            let line = last_line(reply.stderr).or(last_line(reply.stdout));
            Ok(rejection(line.map_or(format!("the {role} exited with code 1"), str::to_owned)))
        }
        None => Err("printed neither `Score = N` nor a line with only a number".into()),
    }
}

fn acceptance(score: PrintedScore) -> CheckResult {
    // The message is the only place that can hold every digit of such a score.
    let message = if score.value >= LARGEST_EXACT_SCORE {
        format!("the exact score is {}", score.digits)
    } else {
        String::new()
    };
    CheckResult {
        verdict: Verdict::Accepted,
        score: Some(CheckerScore::Points(score.value)),
        message,
        is_from_checker: true,
    }
}

/// The score in the first form that the reply has.
fn find_score<'a>(
    pattern: Option<&Regex>,
    reply: &Reply<'a>,
) -> Result<Option<PrintedScore<'a>>, String> {
    let streams = [(reply.stdout, true), (reply.stderr, false)];
    for pattern in pattern.into_iter().chain([&*LABELLED]) {
        // A message may quote the solver's output, so only a stream's last score counts.
        let [in_stdout, in_stderr] = streams.map(|stream| last_score(pattern, stream));
        match (in_stdout?, in_stderr?) {
            (Some(one), Some(other)) if one.value != other.value => {
                return Err(format!("printed two scores, {} and {}", one.digits, other.digits));
            }
            (None, None) => {}
            (one, other) => return Ok(one.or(other)),
        }
    }
    // In a message about a failure, a number is no score.
    if reply.code != 0 {
        return Ok(None);
    }
    for stream in streams {
        match BARE.find_iter(stream.0).count() {
            0 => {}
            1 => return last_score(&BARE, stream),
            _ => return Err("printed several numbers, and no `Score = N`".into()),
        }
    }
    Ok(None)
}

fn last_score<'a>(
    pattern: &Regex,
    (text, is_in_stdout): (&'a str, bool),
) -> Result<Option<PrintedScore<'a>>, String> {
    let Some(found) = pattern.captures_iter(text).filter_map(|found| found.name("score")).last()
    else {
        return Ok(None);
    };
    let digits = found.as_str().trim();
    let Some(value) = digits.parse::<f64>().ok().filter(|value| value.is_finite()) else {
        return Err(format!("printed the score {}, which is no number", quoted(digits.as_bytes())));
    };
    let before = text[..found.start()].rsplit_once('\n').map_or("", |(before, _)| before);
    let after = text[found.end()..].split_once('\n').map_or("", |(_, after)| after);
    Ok(Some(PrintedScore { digits, value, around: [before, after], is_in_stdout }))
}

/// The line that says why an output is invalid: the one next to the score, or else the last one of
/// the other stream.
fn reason<'a>(score: PrintedScore<'a>, reply: &Reply<'a>) -> Option<&'a str> {
    let [before, after] = score.around;
    let other_stream = if score.is_in_stdout { reply.stderr } else { reply.stdout };
    let line_after = after.trim().lines().next();
    last_line(before).or(line_after).or(last_line(other_stream))
}

fn last_line(text: &str) -> Option<&str> {
    text.trim().lines().next_back().map(str::trim)
}

/// What a Rust program said when it panicked.
fn panic_message(stderr: &str) -> &str {
    let mut lines = stderr.lines().skip_while(|line| !line.contains("panicked at"));
    let first = lines.next().unwrap_or_default();
    // Before Rust 1.73, the message was in the first line.
    if first.ends_with(':') { lines.next().unwrap_or(first) } else { first }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning_by(pattern: Option<&Regex>, code: i32, stdout: &str, stderr: &str) -> String {
        let reply = Reply { code, stdout, stderr, ..Reply::default() };
        match interpret(pattern, Role::Checker, &reply) {
            Ok(CheckResult { score: Some(score), .. }) => score.number().to_string(),
            Ok(result) => format!("{} {}", result.verdict, result.message),
            Err(error) => format!("JE {error}"),
        }
    }

    #[test]
    fn replies_give_a_score_a_rejection_or_an_error() {
        let panic = "\nthread 'main' (7) panicked at a.rs:1:2:\nno token\nnote: run with …\n";
        for (code, stdout, stderr, expected) in [
            (0, "Score = 12\n", "", "12"),
            (0, "", "turns = 4\r\nScore = 12\r\n7\r\n", "12"),
            (0, "score: 1.5e3", "", "1500"),
            (0, "Score = 12\n", "Score = 12\n", "12"),
            (0, "12\n", "a warning\n3\n", "12"),
            (0, "", "cost below\n12\n", "12"),
            (0, "Best Score = 5\nScore = 12\n", "", "12"),
            (0, "bad: x\nScore = 99\ntoo far\nScore = 0\n", "", "WA too far"),
            (0, "Score = 0\ntoo far\n", "", "WA too far"),
            (0, "0\n", "a warning\ntoo far\n", "WA too far"),
            (0, "Score = -1\n", "", "WA the score is -1, which means an invalid output"),
            (1, "", "too far\nScore = 0\n", "WA too far"),
            (1, "", "12\ntoo far\n", "WA too far"),
            (
                101,
                "",
                panic,
                "WA the checker panicked, as it does on an output that it cannot read: no token",
            ),
            (101, "Score = 12\n", panic, "JE gave the score 12, yet exited with code 101"),
            (101, "", "", "JE exited with code 101"),
            (1, "", "Traceback (most recent call last):\n", "JE crashed"),
            (0, "Score = 12\n", "Score = 13\n", "JE printed two scores, 12 and 13"),
            (0, "12\n13\n", "", "JE printed several numbers, and no `Score = N`"),
            (0, "Score = 1e999\n", "", "JE printed the score \"1e999\", which is no number"),
        ] {
            assert_eq!(meaning_by(None, code, stdout, stderr), expected, "{stdout:?} {stderr:?}");
        }
        for stdout in ["", "Usage: vis <input> <output>", "Score = 1,234", "Score = NaN"] {
            assert!(meaning_by(None, 0, stdout, "").starts_with("JE printed neither"), "{stdout}");
        }
    }

    #[test]
    fn a_pattern_comes_before_the_usual_forms() {
        let pattern = regex(r"cost (?P<score>\S+)");
        assert_eq!(meaning_by(Some(&pattern), 0, "cost 7 km\nScore = 12\n", ""), "7");
        assert_eq!(meaning_by(Some(&pattern), 0, "Score = 12\n", ""), "12");
        assert!(meaning_by(Some(&pattern), 0, "cost high\nScore = 12\n", "").starts_with("JE"));
    }
}
