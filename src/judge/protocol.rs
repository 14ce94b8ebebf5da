//! How each family of checkers is called, and what its answers mean.

use std::path::Path;

use crate::model::{Protocol, Verdict};

/// Runtimes that end a crashed program with the very codes that mean "wrong answer".
const CRASH_SIGNS: [&str; 5] = [
    "Traceback (most recent call last):",
    "Exception in thread \"",
    "\ngoroutine 1 [running]",
    "\nNode.js v",
    "Unhandled Exception:",
];

/// A judgement of one output.
#[derive(Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub message: String,
}

pub struct Paths<'a> {
    pub input: &'a Path,
    pub answer: &'a Path,
    pub output: &'a Path,
    /// An empty folder, with a slash at its end.
    pub feedback: &'a Path,
}

/// What a checker left behind when it exited.
pub struct Reply<'a> {
    pub code: i32,
    pub stdout: &'a str,
    pub stderr: &'a str,
    pub judge_message: &'a str,
}

pub fn arguments<'a>(protocol: Protocol, paths: &Paths<'a>) -> [&'a Path; 3] {
    match protocol {
        Protocol::Testlib => [paths.input, paths.output, paths.answer],
        Protocol::Kattis => [paths.input, paths.answer, paths.feedback],
        Protocol::Cms => [paths.input, paths.answer, paths.output],
    }
}

/// `Err` says what is wrong with the checker.
pub fn interpret(protocol: Protocol, reply: &Reply) -> Result<Ruling, String> {
    let said = [reply.judge_message, reply.stderr, reply.stdout]
        .into_iter()
        .map(str::trim)
        .find(|it| !it.is_empty());
    let said = said.and_then(|text| text.lines().next()).unwrap_or_default();
    if reply.code != 0 && CRASH_SIGNS.iter().any(|sign| reply.stderr.contains(sign)) {
        return Err("crashed".into());
    }
    let printed_score =
        reply.stdout.split_whitespace().next().and_then(|word| word.parse::<f64>().ok());
    let printed_score = printed_score.filter(|score| (0.0..=1.0).contains(score));
    let (verdict, score) = match (protocol, reply.code) {
        (Protocol::Testlib, _) if said.starts_with("partially correct") => (Verdict::Partial, None),
        (Protocol::Testlib, 0)
            if printed_score.is_some_and(|it| it < 1.0)
                && reply.stdout.split_whitespace().count() == 1 =>
        {
            return Err(
                "accepted, yet printed a score below 1 as CMS checkers do; try `--protocol cms`"
                    .into(),
            );
        }
        (Protocol::Testlib, 0) | (Protocol::Kattis, 42) => (Verdict::Accepted, None),
        (Protocol::Testlib, 1 | 2 | 4 | 8) | (Protocol::Kattis, 43) => (Verdict::WrongAnswer, None),
        (Protocol::Testlib, 3) => {
            return Err(format!("found a fault in the case or in itself: {said}"));
        }
        (Protocol::Testlib, 7) => {
            let points = said
                .strip_prefix("points ")
                .and_then(|rest| rest.split_whitespace().next()?.parse::<f64>().ok());
            let points = points
                .filter(|it| it.is_finite() && *it >= 0.0)
                .ok_or("exited with code 7 but gave no points")?;
            (if points > 0.0 { Verdict::Partial } else { Verdict::WrongAnswer }, Some(points))
        }
        (Protocol::Cms, 0) => match printed_score.ok_or("printed no score from 0 to 1")? {
            0.0 => (Verdict::WrongAnswer, Some(0.0)),
            1.0 => (Verdict::Accepted, Some(1.0)),
            score => (Verdict::Partial, Some(score)),
        },
        (_, code @ (42 | 43)) => {
            return Err(format!(
                "exited with code {code} as Kattis checkers do; try `--protocol kattis`"
            ));
        }
        (_, code) => return Err(format!("exited with code {code}")),
    };
    Ok(Ruling { verdict, score, message: said.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(protocol: Protocol, code: i32, stdout: &str, stderr: &str) -> &'static str {
        interpret(protocol, &Reply { code, stdout, stderr, judge_message: "" })
            .map_or("JE", |it| it.verdict.code())
    }

    #[test]
    fn exit_codes_mean_what_each_protocol_says() {
        let codes = [0, 1, 2, 3, 42, 43, 99];
        let verdicts = |protocol| codes.map(|code| verdict(protocol, code, "", ""));
        assert_eq!(verdicts(Protocol::Testlib), ["AC", "WA", "WA", "JE", "JE", "JE", "JE"]);
        assert_eq!(verdicts(Protocol::Kattis), ["JE", "JE", "JE", "JE", "AC", "WA", "JE"]);
        assert_eq!(verdicts(Protocol::Cms), ["JE"; 7]);
    }

    #[test]
    fn scores_are_read_and_nonsense_is_refused() {
        let cms = |stdout| verdict(Protocol::Cms, 0, stdout, "");
        assert_eq!(
            ["1.0\n", "0", "0.5", "2", "nan", "-1"].map(cms),
            ["AC", "WA", "PARTIAL", "JE", "JE", "JE"]
        );
        let points = |stderr| verdict(Protocol::Testlib, 7, "", stderr);
        assert_eq!(
            ["points 3.5 good", "points 0", "points inf"].map(points),
            ["PARTIAL", "WA", "JE"]
        );
        assert_eq!(verdict(Protocol::Testlib, 1, "", "partially correct (1)"), "PARTIAL");
    }

    #[test]
    fn a_crash_or_another_protocol_never_passes_for_a_verdict() {
        assert_eq!(verdict(Protocol::Testlib, 1, "", "Traceback (most recent call last):"), "JE");
        assert_eq!(verdict(Protocol::Testlib, 0, "0.0\n", "wrong"), "JE");
    }
}
