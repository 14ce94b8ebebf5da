//! Gives a checker right and wrong outputs until it has passed or failed its test.

use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::cases::has_files;
use super::wrong_outputs::wrong_outputs;
use crate::exec::Folder;
use crate::fs::shown;
use crate::judge::{self, CheckerResponse, SAYS_WRONG, Worker};
use crate::model::{Case, Verdict};
use crate::runner::context::RunContext;
use crate::runner::programs::BuiltSolver;
use crate::runner::stored_cases::{is_blank, size_of_case};
use crate::text::{clean_text, quoted, read_up_to};

pub const NONSENSE: &str = "?nonsense?";
/// Outputs to try where no right one is known to derive others from.
const PLAIN_OUTPUTS: [&str; 4] = ["0\n", "1\n", "-1\n", "NO\n"];
/// First words with which a checker may accept an output.
const APPROVALS: [&str; 9] =
    ["ok", "ac", "accepted", "correct", "right", "valid", "good", "yes", "passed"];
/// Where there is no answer to start from, this many solvers get this long to make one.
const MOST_SOLVERS: usize = 3;
const SOLVER_TIME: Duration = Duration::from_secs(2);
/// Only this much of an output is held in memory and changed.
const HEAD_BYTES: usize = 64 << 10;
/// From this size on, a case is slow to check.
const LARGE_BYTES: u64 = 1 << 20;

/// What a checker is tested with. There is at least one solver and one case.
#[derive(Clone, Copy)]
pub struct CheckerTest<'a> {
    pub context: &'a RunContext,
    pub solvers: &'a [BuiltSolver<'a>],
    pub cases: &'a [&'a Case],
    /// Whether a case without an answer will get one before it is checked.
    pub makes_answers: bool,
}

/// Fails with the reason why the checker cannot be trusted.
pub fn test_checker(test: CheckerTest, worker: &mut Worker) -> Result<()> {
    let folder = test.context.host.folder()?;
    let mut prober = Prober { test, worker, folder, seen: Seen::default() };
    prober.ensure_rejects_wrong_output()?;
    prober.ensure_reads_the_output()?;
    prober.ensure_needs_no_missing_answer()
}

/// The state of one checker's test.
struct Prober<'a, 'w> {
    test: CheckerTest<'a>,
    worker: &'a mut Worker<'w>,
    folder: Folder,
    seen: Seen,
}

/// What the checker has done so far.
#[derive(Default)]
struct Seen {
    /// It has accepted an answer or a solver's output, so the form of an output is known.
    has_accepted: bool,
    /// It has cleanly rejected an answer or a solver's output.
    has_rejected: bool,
    last_crash: Option<String>,
}

/// The result of giving the checker one supposedly right output and its variations.
#[derive(PartialEq)]
enum Probe {
    RejectedVariation,
    RejectedNoVariation,
    NotAccepted,
}

impl Prober<'_, '_> {
    fn ensure_rejects_wrong_output(&mut self) -> Result<()> {
        let mut solvers = self.test.solvers.to_vec();
        solvers.sort_by_key(|built| built.solver.expectation.allows_failure());
        solvers.truncate(MOST_SOLVERS);
        for &case in self.test.cases {
            let mut probe = self.try_answer(case)?;
            if probe == Probe::NotAccepted {
                probe = self.try_solvers(case, &mut solvers)?;
            }
            if probe == Probe::RejectedVariation {
                return Ok(());
            }
            if size_of_case(case) > LARGE_BYTES {
                break;
            }
        }
        if !self.seen.has_accepted && self.rejects_something()? {
            return Ok(());
        }
        match &self.seen.last_crash {
            Some(crash) => {
                bail!("it did not reject any well-formed wrong output without crashing; {crash}")
            }
            None => bail!("it did not reject any well-formed wrong output"),
        }
    }

    /// A checker that takes `input answer output` validates the answer, and reads only the first token
    /// of the output, as the best value. So it accepts nonsense after that token, but not in the answer.
    fn ensure_reads_the_output(&mut self) -> Result<()> {
        for &case in self.test.cases {
            let Some(answer) = case.answer.as_deref().filter(|answer| answer.is_file()) else {
                continue;
            };
            let right = head(answer)?;
            let Some(spoiled) = with_nonsense_after_first_token(&right) else { continue };
            if size_of_case(case) > LARGE_BYTES
                || self.check(case, &spoiled, None)?.verdict != Verdict::Accepted
            {
                break;
            }
            let path = self.folder.path().join("spoiled");
            fs::write(&path, spoiled)?;
            let swapped = Case { answer: Some(path), ..case.clone() };
            let verdict = self.check(&swapped, &right, Some((answer, right.len())))?.verdict;
            ensure!(
                verdict == Verdict::Accepted,
                "on case {} it reads more of the answer than of the output; if its arguments are \
                 `input answer output`, give `--protocol hustoj`",
                case.name
            );
            break;
        }
        Ok(())
    }

    /// A checker that compares may accept anything when it is given an empty answer.
    fn ensure_needs_no_missing_answer(&mut self) -> Result<()> {
        if self.test.makes_answers || self.test.cases[0].answer.is_none() {
            return Ok(());
        }
        let mut cases = self.test.solvers[0].problem.cases.iter();
        match cases.find(|case| case.answer.is_none() && has_files(self.test.context.cache(), case))
        {
            Some(case) => self.ensure_refuses_nonsense(case),
            None => Ok(()),
        }
    }

    fn try_answer(&mut self, case: &Case) -> Result<Probe> {
        let Some(answer) = case.answer.as_deref().filter(|answer| answer.is_file()) else {
            return Ok(Probe::NotAccepted);
        };
        // A checker that only compares works as well, and much faster, on the start of an answer.
        if fs::metadata(answer)?.len() > LARGE_BYTES {
            let start = self.folder.path().join("start");
            fs::write(&start, head(answer)?)?;
            let shortened = Case { answer: Some(start.clone()), ..case.clone() };
            if self.try_output(&shortened, &start)? == Probe::RejectedVariation {
                return Ok(Probe::RejectedVariation);
            }
        }
        self.try_output(case, answer)
    }

    /// Takes the right output from a solver. One that does not end cleanly is not run again.
    fn try_solvers(&mut self, case: &Case, solvers: &mut Vec<BuiltSolver>) -> Result<Probe> {
        let output = self.folder.path().join("output");
        for built in solvers.clone() {
            let test = built.on(case);
            let test = test.with_time_limit(test.limits.time.min(SOLVER_TIME));
            if judge::make_answer(self.worker, test, built.programs, &output).flatten().is_err() {
                solvers.retain(|other| other.solver.name != built.solver.name);
                continue;
            }
            let mut case = case.clone();
            if case.answer.is_none() && self.test.makes_answers {
                case.answer = Some(output.clone());
            }
            let probe = self.try_output(&case, &output)?;
            if probe != Probe::NotAccepted {
                return Ok(probe);
            }
        }
        Ok(Probe::NotAccepted)
    }

    /// Gives the checker an output, and if it accepts that, wrong ones that are derived from it.
    fn try_output(&mut self, case: &Case, file: &Path) -> Result<Probe> {
        if is_blank(file)? {
            return Ok(Probe::NotAccepted);
        }
        let start = head(file)?;
        let rest = Some((file, start.len()));
        let right = self.check(case, &start, rest)?;
        if !matches!(right.verdict, Verdict::Accepted | Verdict::Partial) {
            self.seen.has_rejected |= right.verdict == Verdict::WrongAnswer;
            return Ok(Probe::NotAccepted);
        }
        self.seen.has_accepted = true;
        self.ensure_refuses_nonsense(case)?;
        let empty = self.check(case, b"", None)?;
        ensure!(
            empty.verdict != Verdict::Accepted || empty.score != right.score,
            "it accepts even an empty output on case {}",
            case.name
        );

        let other_case = self.test.cases.iter().find(|other| other.name != case.name);
        let other_answer = other_case.and_then(|other| head(other.answer.as_deref()?).ok());
        for output in wrong_outputs(&start, other_answer.as_deref()) {
            let wrong = self.check(case, &output, rest)?;
            if wrong.verdict == Verdict::JudgeError {
                continue;
            }
            if wrong.verdict != right.verdict || wrong.score != right.score {
                return Ok(Probe::RejectedVariation);
            }
            let word = first_word(&wrong.message);
            ensure!(
                word.is_empty()
                    || word == first_word(&right.message)
                    || APPROVALS.contains(&&*word),
                "for the output {} on case {} it prints \"{}\", yet its exit code accepts it",
                quoted(output.trim_ascii()),
                case.name,
                wrong.message
            );
        }
        Ok(Probe::RejectedNoVariation)
    }

    /// The test where no output is known that the checker accepts, as when all solvers are wrong.
    fn rejects_something(&mut self) -> Result<bool> {
        let case = self.test.cases[0];
        self.ensure_refuses_nonsense(case)?;
        let message = self.check(case, PLAIN_OUTPUTS[0].as_bytes(), None)?.message;
        ensure!(
            !judge::mentions_usage(&message),
            "it accepts nothing, and seems to want other arguments: \"{message}\""
        );
        if self.seen.has_rejected {
            return Ok(true);
        }
        for output in PLAIN_OUTPUTS {
            if self.check(case, output.as_bytes(), None)?.verdict == Verdict::WrongAnswer {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn ensure_refuses_nonsense(&mut self, case: &Case) -> Result<()> {
        // A crash on nonsense is normal, and should not be reported as the cause.
        let last_crash = self.seen.last_crash.take();
        let response = self.check(case, format!("{NONSENSE}\n").as_bytes(), None)?;
        self.seen.last_crash = last_crash;
        ensure!(
            response.verdict != Verdict::Accepted || response.score == Some(0.0),
            "it accepts even nonsense on case {}{}",
            case.name,
            if case.answer.is_none() { ", which has no answer" } else { "" }
        );
        Ok(())
    }

    /// Gives the checker `start`, followed by a file's text from an offset on.
    fn check(
        &mut self,
        case: &Case,
        start: &[u8],
        rest: Option<(&Path, usize)>,
    ) -> Result<CheckerResponse> {
        let rest = rest.map(|(path, offset)| open(path).map(|file| (file, offset))).transpose()?;
        let output = || {
            let mut output: Box<dyn Read> = Box::new(Cursor::new(start));
            if let Some((file, offset)) = &rest {
                let mut text = clean_text(file);
                read_up_to(&mut text, *offset)?;
                output = Box::new(output.chain(text));
            }
            Ok(output)
        };
        let built = self.test.solvers[0];
        let response = judge::probe_checker(self.worker, built.on(case), built.programs, output)?;
        if response.verdict == Verdict::JudgeError {
            let output = quoted(start.trim_ascii());
            let message = &response.message;
            let text = format!("for the output {output} on case {}, {message}", case.name);
            ensure!(!message.contains(SAYS_WRONG), text);
            self.seen.last_crash = Some(text);
        }
        Ok(response)
    }
}

/// The start of a file as clean text. That of a long file ends after a line, or else a token.
fn head(path: &Path) -> Result<Vec<u8>> {
    let file = open(path)?;
    let mut text = read_up_to(clean_text(&file), HEAD_BYTES)?;
    if text.len() == HEAD_BYTES {
        let line_end = text.iter().rposition(|&byte| byte == b'\n');
        let end = line_end.or_else(|| text.iter().rposition(u8::is_ascii_whitespace));
        text.truncate(end.map_or(HEAD_BYTES, |end| end + 1));
    }
    Ok(text)
}

/// `None` if the text has fewer than two tokens, or starts with a decimal, which a tolerance may follow.
fn with_nonsense_after_first_token(text: &[u8]) -> Option<Vec<u8>> {
    let text = text.trim_ascii();
    let end = text
        .iter()
        .position(u8::is_ascii_whitespace)
        .filter(|&end| !text[..end].contains(&b'.'))?;
    Some([&text[..=end], NONSENSE.as_bytes(), b"\n"].concat())
}

fn open(path: &Path) -> Result<File> {
    ensure!(path.is_file(), "{} is not a regular file", shown(path));
    File::open(path).with_context(|| format!("cannot read {}", shown(path)))
}

/// The first run of letters, in lower case.
fn first_word(message: &str) -> String {
    let mut words = message.split(|character: char| !character.is_alphabetic());
    words.find(|word| !word.is_empty()).unwrap_or_default().to_lowercase()
}
