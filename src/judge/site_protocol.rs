//! What a checker's reply means to Hydro, DMOJ and cph.
//!
//! These judges cannot tell an uncaught exception from a rejection, and their checkers rely on that
//! for outputs that they cannot parse.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::protocol::{CheckResult, CheckerScore, Reply, Role};
use crate::model::{SiteProtocol, Verdict};
use crate::text::last_line;

/// A word in a message to Hydro that replaces the verdict or the score, and the rest of its line.
static HYDRO_OVERRIDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u)^\s*(status|score)\((\d+)\)\s*(.*)").expect("the pattern is valid")
});

/// The meaning of a reply for a case that is worth `full` points, or what is wrong with the checker.
pub fn interpret(
    protocol: SiteProtocol,
    role: Role,
    reply: &Reply,
    full: f64,
) -> Result<CheckResult, String> {
    use SiteProtocol::*;
    use Verdict::{Accepted, Partial, WrongAnswer};

    let mut message = reply.first_line().to_owned();
    let (verdict, points) = match (protocol, reply.code) {
        (HydroTestlib, code @ 1..) if role == Role::Checker && reply.stderr.trim().is_empty() => {
            return Err(format!("exited with code {code} and no message, which Hydro needs"));
        }
        (HydroTestlib, _) => hydro_testlib(reply, full)?,
        (HydroKattis, 42) => (Accepted, None),
        (HydroKattis, 43) => match reply.score.and_then(number) {
            Some(points) => hydro_not_accepted(points, full),
            None => (WrongAnswer, None),
        },
        (HydroHustoj | Cph | DmojDefault | DmojTestlib | DmojCoci, 0) => (Accepted, None),
        (HydroHustoj | Cph, _) | (DmojDefault, 1) | (DmojTestlib | DmojCoci, 1 | 2) => {
            (WrongAnswer, None)
        }
        (DmojTestlib | DmojCoci, 3) => return Err(own_error(reply)),
        (DmojTestlib, 7) => {
            let points = dmoj_points(reply).ok_or(
                "exited with code 7, but wrote no line with only `points` and a whole number",
            )?;
            (Partial, Some(points))
        }
        (DmojCoci, 7) => {
            let fraction = coci_fraction(reply)
                .ok_or("exited with code 7, but wrote no line such as `partial 1/2`")?;
            (Partial, Some(fraction * full))
        }
        (HydroKattis | DmojDefault | DmojTestlib | DmojCoci, code) => {
            return Err(format!("exited with code {code}"));
        }
    };
    if verdict == WrongAnswer && reply.looks_like_crash() {
        let cause = last_line(reply.stderr.as_bytes()).unwrap_or_default();
        message = format!("an exception, which this judge counts as a rejection: {cause}");
    } else if (protocol, verdict, reply.code) == (HydroTestlib, WrongAnswer, 0) {
        let separator = if message.is_empty() { "" } else { "; " };
        message +=
            &format!("{separator}Hydro ignores exit code 0, and needs `ok ` on standard error");
    }
    let score = points.map(|points| {
        // Full points would otherwise accept an output that Hydro rejects.
        let is_full_yet_rejected = points == full && !matches!(verdict, Accepted | Partial);
        if is_full_yet_rejected {
            CheckerScore::Fraction(1.0)
        } else {
            CheckerScore::Points(points)
        }
    });
    Ok(CheckResult { verdict, score, message, is_from_checker: true })
}

/// Hydro reads only the message of a testlib program, and not its exit code.
fn hydro_testlib(reply: &Reply, full: f64) -> Result<(Verdict, Option<f64>), String> {
    let text = reply.stderr;
    if text.starts_with("FAIL ") {
        return Err(own_error(reply));
    }
    let fraction_in = |text: &str| match number(text).unwrap_or(0.0) {
        percent if percent > 1.0 => percent / 100.0,
        fraction => fraction,
    };
    let mut is_accepted = text.starts_with("ok ");
    let mut points = if is_accepted { full } else { 0.0 };
    let mut rest = text;
    if let Some(after) =
        text.strip_prefix("wrong answer ").or(text.strip_prefix("wrong output format "))
    {
        rest = after;
    } else if let Some(after) = text.strip_prefix("partially correct (") {
        let (amount, after) = after.split_once(')').unwrap_or((after, ""));
        points = (full * fraction_in(amount)).floor();
        rest = after;
    } else if let Some(after) = text.strip_prefix("points ") {
        let (amount, after) = after.split_once(' ').unwrap_or((after, ""));
        is_accepted = fraction_in(amount) == 1.0;
        if is_accepted {
            points = full;
            rest = after;
        } else {
            points = (full * fraction_in(amount)).floor();
        }
    }

    let mut status = if is_accepted { Verdict::Accepted } else { Verdict::WrongAnswer };
    let mut rest = rest.as_bytes();
    while let Some(captures) = HYDRO_OVERRIDE.captures(rest) {
        let (_, [word, digits, after]) = captures.extract();
        let value = number(&String::from_utf8_lossy(digits)).unwrap_or(0.0);
        match (word, value) {
            (b"score", _) => points = value,
            (_, 1.0) => status = Verdict::Accepted,
            (_, 2.0 | 7.0 | 31.0) => status = Verdict::WrongAnswer,
            (_, 3.0) => status = Verdict::TimeLimit,
            (_, 4.0) => status = Verdict::MemoryLimit,
            (_, 5.0) => status = Verdict::OutputLimit,
            (_, 6.0) => status = Verdict::RuntimeError,
            _ => {}
        }
        rest = after;
    }
    Ok(match status {
        Verdict::WrongAnswer => hydro_not_accepted(points, full),
        Verdict::Accepted if points == full => (status, None),
        _ => (status, Some(points)),
    })
}

/// The verdict and the points of an output that Hydro calls wrong, whatever it scores.
fn hydro_not_accepted(points: f64, full: f64) -> (Verdict, Option<f64>) {
    match points {
        0.0 => (Verdict::WrongAnswer, None),
        _ if points < full => (Verdict::Partial, Some(points)),
        _ => (Verdict::WrongAnswer, Some(points)),
    }
}

fn dmoj_points(reply: &Reply) -> Option<f64> {
    reply.stderr.split('\n').find_map(|line| whole_number(line.strip_prefix("points ")?))
}

fn coci_fraction(reply: &Reply) -> Option<f64> {
    let fraction_in = |line: &str| {
        let (numerator, denominator) = line.strip_prefix("partial ")?.split_once('/')?;
        Some(whole_number(numerator)? / whole_number(denominator).filter(|&value| value > 0.0)?)
    };
    reply.stderr.split('\n').find_map(fraction_in).filter(|&fraction| fraction <= 1.0)
}

fn own_error(reply: &Reply) -> String {
    format!("reported an error in the case or in itself: {}", reply.first_line())
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn whole_number(text: &str) -> Option<f64> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) { number(text) } else { None }
}

#[cfg(test)]
mod tests {
    use super::SiteProtocol::*;
    use super::*;
    use crate::judge::score::verdict_and_score;
    use crate::model::CaseScore;

    /// The verdict and the score of a case that is worth 33 points.
    fn judged(protocol: SiteProtocol, reply: Reply) -> String {
        let result = interpret(protocol, Role::Checker, &reply, 33.0)
            .and_then(|check| verdict_and_score(&check, Some(CaseScore::UpTo(33.0))));
        result.map_or("JE".into(), |(verdict, score)| format!("{verdict} {}", score.unwrap()))
    }

    #[test]
    fn each_judge_reads_a_reply_in_its_own_way() {
        let traceback = "Traceback (most recent call last):\nValueError";
        for (protocol, code, stderr, expected) in [
            (HydroTestlib, 0, "ok 3 numbers", "AC 33"),
            (HydroTestlib, 0, "", "WA 0"),
            (HydroTestlib, 0, "wrong answer no", "WA 0"),
            (HydroTestlib, 1, traceback, "WA 0"),
            (HydroTestlib, 1, "", "JE"),
            (HydroTestlib, 3, "FAIL bad answer", "JE"),
            (HydroTestlib, 7, "points 0.5 half", "PARTIAL 16"),
            (HydroTestlib, 7, "points 50\n", "PARTIAL 16"),
            (HydroTestlib, 7, "points 2 little", "WA 0"),
            (HydroTestlib, 7, "points 1 all", "AC 33"),
            (HydroTestlib, 7, "points 100 all", "AC 33"),
            (HydroTestlib, 7, "points 200 more", "JE"),
            (HydroTestlib, 50, "partially correct (50) half", "PARTIAL 16"),
            (HydroTestlib, 100, "partially correct (100) all", "WA 33"),
            (HydroTestlib, 1, "wrong answer score(7) status(3) slow", "TLE 7"),
            (HydroTestlib, 0, "ok fine\nscore(5)", "PARTIAL 5"),
            (HydroHustoj, 255, "", "WA 0"),
            (HydroHustoj, 1, traceback, "WA 0"),
            (DmojDefault, 1, traceback, "WA 0"),
            (DmojDefault, 2, "", "JE"),
            (DmojTestlib, 2, "", "WA 0"),
            (DmojTestlib, 8, "", "JE"),
            (DmojTestlib, 7, "log\npoints 5\n", "PARTIAL 5"),
            (DmojTestlib, 7, "points 33\n", "AC 33"),
            (DmojTestlib, 7, "points 0.5\n", "JE"),
            (DmojCoci, 7, "partial 1/2\n", "PARTIAL 16.5"),
            (DmojCoci, 7, "partial 1/0\n", "JE"),
            (Cph, 5, "", "WA 0"),
        ] {
            let found = judged(protocol, Reply { code, stderr, ..Reply::default() });
            assert_eq!(found, expected, "{protocol} {code} {stderr}");
        }
    }

    #[test]
    fn hydro_reads_a_kattis_score_only_after_a_rejection() {
        let with_score =
            |code| judged(HydroKattis, Reply { code, score: Some("4\n"), ..Reply::default() });
        assert_eq!([42, 43, 0].map(with_score), ["AC 33", "PARTIAL 4", "JE"]);
    }
}
