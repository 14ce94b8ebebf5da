//! How each family of checkers is called, and what its answers mean.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::{Case, Checker, Protocol, Verdict};

/// What runtimes print when they end a crashed program with a code that means "wrong answer".
static CRASH: LazyLock<Regex> = LazyLock::new(|| {
    let signs = [
        r"Traceback \(most recent call last\):",
        r#"Exception in thread ""#,
        r"\ngoroutine 1 \[running\]",
        r"\nNode\.js v",
        r"Unhandled Exception:",
        // Ruby
        r"^.+:\d+:in [`'].*: ",
    ];
    Regex::new(&format!("(?m-u){}", signs.join("|"))).expect("the pattern is valid")
});

/// A line in which a checker calls an output wrong.
static REJECTION: LazyLock<Regex> = LazyLock::new(|| {
    let label = r"((verdict|result|status)\W+)?";
    let verdict = r"WA\b|wrong[ _]answer\b|(wrong|incorrect|rejected|mismatch|fail|failed)\W*?$";
    Regex::new(&format!(r"(?im-u)^[^\w\n]*{label}({verdict})")).expect("the pattern is valid")
});

/// The fault of a checker that accepts by its exit code and rejects in words.
pub const SAYS_WRONG: &str = "calls the output wrong, yet its exit code accepts it";

/// A judgement of one output or dialogue.
#[derive(Debug, PartialEq)]
pub struct CheckResult {
    pub verdict: Verdict,
    pub award: Option<Award>,
    pub message: String,
    /// Whether a checker or an interactor made it.
    pub is_checkers: bool,
}

/// The score that a checker gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// Of what the case is worth.
    Share(f64),
}

impl Award {
    /// Points beyond the scale stay points.
    pub fn out_of(self, scale: f64) -> Self {
        match self {
            Self::Points(points) if (0.0..=scale).contains(&points) => Self::Share(points / scale),
            other => other,
        }
    }
}

impl CheckResult {
    /// One that the harness makes.
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, award: None, message: message.into(), is_checkers: false }
    }
}

pub struct Paths<'a> {
    pub input: &'a Path,
    pub answer: &'a Path,
    pub output: &'a Path,
    /// An empty folder, with a slash at its end.
    pub feedback: &'a Path,
}

/// What a checker left behind when it exited.
#[derive(Default)]
pub struct Reply<'a> {
    pub code: i32,
    pub stdout: &'a str,
    pub stderr: &'a str,
    pub judge_message: &'a str,
    /// Kattis's `score.txt` and `score_multiplier.txt`.
    pub score: Option<&'a str>,
    pub multiplier: Option<&'a str>,
}

pub fn arguments(checker: &Checker, paths: &Paths, case: &Case) -> Vec<OsString> {
    let paths = match checker.protocol {
        Protocol::Testlib => [paths.input, paths.output, paths.answer],
        Protocol::Kattis => [paths.input, paths.answer, paths.feedback],
        Protocol::Cms | Protocol::Hustoj => [paths.input, paths.answer, paths.output],
    };
    let more = case.settings.checker_arguments.iter().filter(|_| checker.takes_arguments);
    paths.into_iter().map(Into::into).chain(more.map(Into::into)).collect()
}

/// What a reply means, or else what is wrong with the checker. One that was found by its name may
/// follow no protocol at all, so its words must not contradict its exit code.
pub fn ruling(checker: &Checker, reply: &Reply) -> Result<CheckResult, String> {
    let ruling = interpret(checker.protocol, reply)?;
    if checker.discovered && ruling.verdict == Verdict::Accepted && ruling.award.is_none() {
        for text in [reply.stdout, reply.stderr, reply.judge_message] {
            if !text.is_empty() && REJECTION.is_match(text.as_bytes()) {
                return Err(SAYS_WRONG.into());
            }
        }
    }
    Ok(ruling)
}

fn interpret(protocol: Protocol, reply: &Reply) -> Result<CheckResult, String> {
    let said = [reply.judge_message, reply.stderr, reply.stdout]
        .into_iter()
        .map(str::trim)
        .find(|it| !it.is_empty());
    let said = said.and_then(|text| text.lines().next()).unwrap_or_default();
    if reply.code != 0 && !reply.stderr.is_empty() && CRASH.is_match(reply.stderr.as_bytes()) {
        return Err("crashed".into());
    }
    let printed_score =
        reply.stdout.split_whitespace().next().and_then(|word| word.parse::<f64>().ok());
    let printed_score = printed_score.filter(|score| (0.0..=1.0).contains(score));
    let (verdict, award) = match (protocol, reply.code) {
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
        (Protocol::Testlib | Protocol::Hustoj, 0) => (Verdict::Accepted, None),
        (Protocol::Kattis, 42) => (Verdict::Accepted, score_files(reply)?),
        (_, code) if rejects(protocol, code) => (Verdict::WrongAnswer, None),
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
            (
                if points > 0.0 { Verdict::Partial } else { Verdict::WrongAnswer },
                Some(Award::Points(points)),
            )
        }
        (Protocol::Cms, 0) => match printed_score.ok_or("printed no score from 0 to 1")? {
            0.0 => (Verdict::WrongAnswer, Some(Award::Share(0.0))),
            1.0 => (Verdict::Accepted, Some(Award::Share(1.0))),
            score => (Verdict::Partial, Some(Award::Share(score))),
        },
        (Protocol::Kattis, 0) => {
            return Err(
                "exited with code 0, where the Kattis protocol has 42 for right and 43 for wrong"
                    .into(),
            );
        }
        (_, code @ (42 | 43)) => {
            return Err(format!(
                "exited with code {code} as Kattis checkers do; try `--protocol kattis`"
            ));
        }
        (_, code) => return Err(format!("exited with code {code}")),
    };
    // CMS has stock texts, such as `translate:wrong`.
    Ok(CheckResult {
        verdict,
        award,
        message: said.trim_start_matches("translate:").into(),
        is_checkers: true,
    })
}

fn score_files(reply: &Reply) -> Result<Option<Award>, String> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|it| it.is_finite());
    match (reply.score, reply.multiplier) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
        (Some(text), None) => {
            Ok(Some(Award::Points(number(text).ok_or("wrote no number in score.txt")?)))
        }
        (None, Some(text)) => {
            let share = number(text).filter(|it| (0.0..=1.0).contains(it));
            Ok(Some(Award::Share(
                share.ok_or("wrote no number from 0 to 1 in score_multiplier.txt")?,
            )))
        }
    }
}

/// Whether this exit code alone tells that the solver is rejected.
pub fn rejects(protocol: Protocol, code: i32) -> bool {
    matches!(
        (protocol, code),
        (Protocol::Testlib, 1 | 2 | 4 | 8) | (Protocol::Kattis, 43) | (Protocol::Hustoj, 1)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(protocol: Protocol, code: i32, stdout: &str, stderr: &str) -> &'static str {
        interpret(protocol, &Reply { code, stdout, stderr, ..Reply::default() })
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
    fn kattis_score_files_hold_one_number() {
        let award = |score, multiplier| {
            let reply = Reply { code: 42, score, multiplier, ..Reply::default() };
            interpret(Protocol::Kattis, &reply).ok().map(|ruling| ruling.award)
        };
        assert_eq!(award(Some(" -2.5\n"), None), Some(Some(Award::Points(-2.5))));
        assert_eq!(award(None, Some("0.5")), Some(Some(Award::Share(0.5))));
        for (score, multiplier) in
            [(Some("1"), Some("1")), (Some("nan"), None), (Some("1 2"), None), (None, Some("2"))]
        {
            assert_eq!(award(score, multiplier), None);
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn no_reply_yields_a_score_that_is_no_number(
            code in proptest::sample::select(&[0, 1, 7, 42][..]),
            text in "(points |partially correct )?(-|\\+)?([0-9]{0,3}(\\.[0-9]*)?(e-?[0-9]{1,4})?|nan|inf)(.{0,4})",
        ) {
            for protocol in [Protocol::Testlib, Protocol::Kattis, Protocol::Cms] {
                let reply = Reply { code, stdout: &text, stderr: &text, score: Some(&text), ..Reply::default() };
                if let Ok(CheckResult { award: Some(Award::Points(it) | Award::Share(it)), .. }) = interpret(protocol, &reply) {
                    proptest::prop_assert!(it.is_finite());
                }
            }
        }
    }

    #[test]
    fn a_crash_or_another_protocol_never_passes_for_a_verdict() {
        assert_eq!(verdict(Protocol::Testlib, 1, "", "Traceback (most recent call last):"), "JE");
        let ruby = "/p/check.rb:1:in `Integer': invalid value (ArgumentError)";
        assert_eq!(verdict(Protocol::Testlib, 1, "", ruby), "JE");
        assert_eq!(verdict(Protocol::Testlib, 0, "0.0\n", "wrong"), "JE");
    }
}
