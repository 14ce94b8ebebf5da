//! How each family of checkers is called, and what its replies mean.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::{
    Case, CaseFileKind, Checker, Protocol, ScorerArgument, ScorerCall, SiteProtocol, Verdict,
};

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
    let label = r"((case|test)\W*\d+\W+)?((verdict|result|status)\W+)?";
    let verdict = concat!(
        r"WA\b|wrong[ _]answer\b|too many (queries|questions|guesses)",
        r"|(wrong|incorrect|rejected|mismatch|fail|failed)\W*?$",
        // Words after it, unless the first number is a count of 0.
        r"|(wrong|incorrect)[ :,!]+[a-z][^0-9]*($|[1-9])"
    );
    Regex::new(&format!(r"(?im-u)^[^\w\n]*{label}({verdict})")).expect("the pattern is valid")
});

/// The error for a checker whose exit code accepts an output while its message rejects it.
pub const SAYS_WRONG: &str = "calls the output wrong, yet its exit code accepts it";

/// The result of checking one output or interaction.
#[derive(Debug, PartialEq)]
pub struct CheckResult {
    pub verdict: Verdict,
    pub score: Option<CheckerScore>,
    pub message: String,
    /// Whether a checker or an interactor made it.
    pub is_from_checker: bool,
}

/// The score that a checker gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckerScore {
    Points(f64),
    /// A fraction of the case's full score.
    Fraction(f64),
}

impl CheckerScore {
    pub fn number(self) -> f64 {
        let (Self::Points(number) | Self::Fraction(number)) = self;
        number
    }

    /// The score as a fraction of `scale` points. Points beyond the scale stay points.
    pub fn out_of(self, scale: f64) -> Self {
        match self {
            Self::Points(points) if (0.0..=scale).contains(&points) => {
                Self::Fraction(points / scale)
            }
            other => other,
        }
    }
}

impl CheckResult {
    /// A result that comes from ojrun itself.
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, score: None, message: message.into(), is_from_checker: false }
    }
}

/// The files that a checker is given.
pub struct CheckerPaths {
    pub input: PathBuf,
    pub answer: PathBuf,
    pub output: PathBuf,
    /// An empty folder, with a slash at its end.
    pub feedback: PathBuf,
}

impl CheckerPaths {
    pub fn of(&self, kind: CaseFileKind) -> &PathBuf {
        match kind {
            CaseFileKind::Input => &self.input,
            CaseFileKind::Output => &self.output,
        }
    }
}

/// A checker's exit code and everything that it wrote.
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

impl Reply<'_> {
    /// The first line of the checker's message, wherever it wrote that.
    pub fn first_line(&self) -> &str {
        let mut texts = [self.judge_message, self.stderr, self.stdout].into_iter().map(str::trim);
        texts.find_map(|text| text.lines().next()).unwrap_or_default()
    }

    /// Whether it failed with a message such as runtimes print for an uncaught exception.
    pub fn looks_like_crash(&self) -> bool {
        self.code != 0 && has_uncaught_exception(self.stderr)
    }
}

pub fn has_uncaught_exception(stderr: &str) -> bool {
    !stderr.is_empty() && CRASH.is_match(stderr.as_bytes())
}

/// What a `Checker` is used as.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Checker,
    Interactor,
}

pub fn arguments(
    checker: &Checker,
    role: Role,
    paths: &CheckerPaths,
    case: &Case,
) -> Vec<OsString> {
    use Protocol::{Cms, Hustoj, Kattis, Score, Site, Testlib};
    use SiteProtocol::*;

    let CheckerPaths { input, answer, output, feedback } = paths;
    let paths: &[&PathBuf] = match checker.protocol {
        Site(DmojDefault | DmojCoci) if role == Role::Interactor => &[input, answer],
        Testlib | Site(HydroTestlib | DmojDefault | DmojTestlib | DmojCoci) => {
            &[input, output, answer]
        }
        Kattis | Site(HydroKattis) => &[input, answer, feedback],
        Cms | Hustoj | Site(HydroHustoj) => &[input, answer, output],
        Site(Cph) => &[input, output],
        Score => return scorer_arguments(&checker.scorer_call, role, paths),
    };
    let mut arguments = Vec::from_iter(paths.iter().map(OsString::from));
    if checker.takes_arguments {
        arguments.extend(case.settings.checker_arguments.iter().map(Into::into));
    }
    arguments
}

/// The arguments of a program with the score protocol, without a tester's command.
pub fn scorer_arguments(call: &ScorerCall, role: Role, paths: &CheckerPaths) -> Vec<OsString> {
    let word = |argument: &ScorerArgument| match argument {
        ScorerArgument::File(kind) => paths.of(*kind).into(),
        ScorerArgument::Text(text) => text.into(),
    };
    match (&call.arguments, role) {
        (Some(arguments), _) => arguments.iter().map(word).collect(),
        (None, Role::Checker) => vec![paths.input.clone().into(), paths.output.clone().into()],
        (None, Role::Interactor) => Vec::new(),
    }
}

/// The meaning of a reply, or else what is wrong with the checker. A checker that was found by its
/// name may follow no protocol at all, so its message must not contradict its exit code.
pub fn interpret(checker: &Checker, reply: &Reply) -> Result<CheckResult, String> {
    let result = by_protocol(checker.protocol, reply)?;
    if checker.discovered && result.verdict == Verdict::Accepted && result.score.is_none() {
        for text in [reply.stdout, reply.stderr, reply.judge_message] {
            let mut lines = text.lines().map(str::as_bytes);
            if lines.any(|line| REJECTION.is_match(line)) {
                return Err(SAYS_WRONG.into());
            }
        }
    }
    Ok(result)
}

fn by_protocol(protocol: Protocol, reply: &Reply) -> Result<CheckResult, String> {
    let first_line = reply.first_line();
    // No runtime ends a crashed program with these codes, so the checker only logged the exception.
    let is_deliberate = matches!(
        (protocol, reply.code),
        (Protocol::Kattis, 42 | 43) | (Protocol::Testlib, 4 | 7 | 8)
    );
    if !is_deliberate && reply.looks_like_crash() {
        return Err("crashed".into());
    }
    let printed_score =
        reply.stdout.split_whitespace().next().and_then(|word| word.parse::<f64>().ok());
    let printed_score = printed_score.filter(|score| (0.0..=1.0).contains(score));
    let (verdict, score) = match (protocol, reply.code) {
        (Protocol::Testlib, _) if first_line.starts_with("partially correct") => {
            (Verdict::Partial, None)
        }
        (Protocol::Testlib, 0)
            if printed_score.is_some_and(|score| score < 1.0)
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
            return Err(format!("reported an error in the case or in itself: {first_line}"));
        }
        (Protocol::Testlib, 7) => {
            let points = [first_line]
                .into_iter()
                .chain(reply.stderr.lines())
                .find_map(|line| line.strip_prefix("points "))
                .and_then(|rest| rest.split_whitespace().next()?.parse::<f64>().ok());
            let points = points
                .filter(|points| points.is_finite() && *points >= 0.0)
                .ok_or("exited with code 7 but gave no points")?;
            let verdict = if points > 0.0 { Verdict::Partial } else { Verdict::WrongAnswer };
            (verdict, Some(CheckerScore::Points(points)))
        }
        (Protocol::Cms, 0) => match printed_score.ok_or("printed no score from 0 to 1")? {
            0.0 => (Verdict::WrongAnswer, Some(CheckerScore::Fraction(0.0))),
            1.0 => (Verdict::Accepted, Some(CheckerScore::Fraction(1.0))),
            score => (Verdict::Partial, Some(CheckerScore::Fraction(score))),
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
        score,
        message: first_line.trim_start_matches("translate:").into(),
        is_from_checker: true,
    })
}

fn score_files(reply: &Reply) -> Result<Option<CheckerScore>, String> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    match (reply.score, reply.multiplier) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
        (Some(text), None) => {
            Ok(Some(CheckerScore::Points(number(text).ok_or("wrote no number in score.txt")?)))
        }
        (None, Some(text)) => {
            let fraction = number(text).filter(|fraction| (0.0..=1.0).contains(fraction));
            Ok(Some(CheckerScore::Fraction(
                fraction.ok_or("wrote no number from 0 to 1 in score_multiplier.txt")?,
            )))
        }
    }
}

/// Whether this exit code means that the output is wrong.
fn rejects(protocol: Protocol, code: i32) -> bool {
    matches!(
        (protocol, code),
        (Protocol::Testlib, 1 | 2 | 4 | 8) | (Protocol::Kattis, 43) | (Protocol::Hustoj, 1)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(protocol: Protocol, code: i32, stdout: &str, stderr: &str) -> &'static str {
        by_protocol(protocol, &Reply { code, stdout, stderr, ..Reply::default() })
            .map_or("JE", |result| result.verdict.code())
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
        let read = |score, multiplier| {
            let reply = Reply { code: 42, score, multiplier, ..Reply::default() };
            by_protocol(Protocol::Kattis, &reply).ok().map(|result| result.score)
        };
        assert_eq!(read(Some(" -2.5\n"), None), Some(Some(CheckerScore::Points(-2.5))));
        assert_eq!(read(None, Some("0.5")), Some(Some(CheckerScore::Fraction(0.5))));
        for (score, multiplier) in
            [(Some("1"), Some("1")), (Some("nan"), None), (Some("1 2"), None), (None, Some("2"))]
        {
            assert_eq!(read(score, multiplier), None);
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
                if let Ok(CheckResult { score: Some(score), .. }) = by_protocol(protocol, &reply) {
                    proptest::prop_assert!(score.number().is_finite());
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

    #[test]
    fn a_logged_exception_is_no_crash_if_the_exit_code_is_deliberate() {
        let log = "Traceback (most recent call last):\nValueError: x\npoints 3";
        let kattis = [42, 43, 1].map(|code| verdict(Protocol::Kattis, code, "", log));
        assert_eq!(kattis, ["AC", "WA", "JE"]);
        let testlib = [0, 8, 7, 1].map(|code| verdict(Protocol::Testlib, code, "", log));
        assert_eq!(testlib, ["AC", "WA", "PARTIAL", "JE"]);
    }
}
