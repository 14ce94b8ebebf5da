//! Shows a checker right and wrong outputs until it has passed or failed its test.

use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::wrong_outputs::wrong_outputs;
use super::{CheckerTest, NONSENSE};
use crate::exec::Folder;
use crate::fs::shown;
use crate::judge::{CheckerResponse, Judge, SAYS_WRONG};
use crate::model::{Case, TestRun, Verdict};
use crate::runner::BuiltSolver;
use crate::runner::sanity::{is_blank, size_of_case, with_time_limit};
use crate::text::{clean_text, quoted, read_up_to};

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

/// Fails with the reason why the checker cannot be trusted. The test has an entrant and a case.
pub fn test_checker(test: &CheckerTest, judge: &mut Judge) -> Result<()> {
    let (entrant, folder) = (test.entrants[0], test.batch.host.folder()?);
    let mut prober = Prober { test, entrant, judge, folder, progress: Progress::default() };
    prober.ensure_rejects_wrong_output()?;
    prober.ensure_needs_no_missing_answer()
}

/// The state of one checker's test.
struct Prober<'a, 'j> {
    test: &'a CheckerTest<'a>,
    entrant: BuiltSolver<'a>,
    judge: &'a mut Judge<'j>,
    folder: Folder,
    progress: Progress,
}

/// What the checker has done so far.
#[derive(Default)]
struct Progress {
    /// It has accepted an answer or a solver's output, so the form of an output is known.
    has_accepted: bool,
    /// It has cleanly rejected an answer or a solver's output.
    has_rejected: bool,
    last_crash: Option<String>,
}

/// What came of showing the checker one supposedly right output and its variations.
#[derive(PartialEq)]
enum Trial {
    RejectedVariation,
    RejectedNoVariation,
    NotAccepted,
}

impl Prober<'_, '_> {
    fn ensure_rejects_wrong_output(&mut self) -> Result<()> {
        let mut solvers = self.test.entrants.to_vec();
        solvers.sort_by_key(|entrant| entrant.solver.expectation.allows_failure());
        solvers.truncate(MOST_SOLVERS);
        for &case in self.test.cases {
            let mut trial = self.try_answer(case)?;
            if trial == Trial::NotAccepted {
                trial = self.try_solvers(case, &mut solvers)?;
            }
            if trial == Trial::RejectedVariation {
                return Ok(());
            }
            if size_of_case(case) > LARGE_BYTES {
                break;
            }
        }
        if !self.progress.has_accepted && self.rejects_something()? {
            return Ok(());
        }
        match &self.progress.last_crash {
            Some(crash) => bail!("it cleanly rejected no well-formed wrong output; {crash}"),
            None => bail!("it rejected no well-formed wrong output"),
        }
    }

    /// A checker that compares may accept anything when it is given an empty answer.
    fn ensure_needs_no_missing_answer(&mut self) -> Result<()> {
        let batch = self.test.batch;
        if batch.makes_answers || self.test.cases[0].answer.is_none() {
            return Ok(());
        }
        let mut cases = self.entrant.problem.cases.iter();
        match cases.find(|case| case.answer.is_none() && batch.has_files(case)) {
            Some(case) => self.ensure_refuses_nonsense(case),
            None => Ok(()),
        }
    }

    fn try_answer(&mut self, case: &Case) -> Result<Trial> {
        let Some(answer) = case.answer.as_deref().filter(|answer| answer.is_file()) else {
            return Ok(Trial::NotAccepted);
        };
        // A checker that only compares works as well, and much faster, on the start of an answer.
        if fs::metadata(answer)?.len() > LARGE_BYTES {
            let start = self.folder.path().join("start");
            fs::write(&start, head(answer)?)?;
            let shortened = Case { answer: Some(start.clone()), ..case.clone() };
            if self.try_output(&shortened, &start)? == Trial::RejectedVariation {
                return Ok(Trial::RejectedVariation);
            }
        }
        self.try_output(case, answer)
    }

    /// Takes the right output from a solver. One that does not end cleanly is not run again.
    fn try_solvers(&mut self, case: &Case, solvers: &mut Vec<BuiltSolver>) -> Result<Trial> {
        let output = self.folder.path().join("output");
        for BuiltSolver { problem, solver, programs } in solvers.clone() {
            let unanswered = Case { answer: None, ..with_time_limit(problem, case, SOLVER_TIME) };
            let job = TestRun { problem, solver, case: &unanswered };
            if self.judge.solve(job, programs, &output).is_err() {
                solvers.retain(|other| other.solver.name != solver.name);
                continue;
            }
            let mut case = case.clone();
            if case.answer.is_none() && self.test.batch.makes_answers {
                case.answer = Some(output.clone());
            }
            let trial = self.try_output(&case, &output)?;
            if trial != Trial::NotAccepted {
                return Ok(trial);
            }
        }
        Ok(Trial::NotAccepted)
    }

    /// Shows the checker an output, and if it accepts that, wrong ones that are derived from it.
    fn try_output(&mut self, case: &Case, file: &Path) -> Result<Trial> {
        if is_blank(file)? {
            return Ok(Trial::NotAccepted);
        }
        let start = head(file)?;
        let rest = Some((file, start.len()));
        let right = self.show(case, &start, rest)?;
        if !matches!(right.verdict, Verdict::Accepted | Verdict::Partial) {
            self.progress.has_rejected |= right.verdict == Verdict::WrongAnswer;
            return Ok(Trial::NotAccepted);
        }
        self.progress.has_accepted = true;
        self.ensure_refuses_nonsense(case)?;
        let empty = self.show(case, b"", None)?;
        ensure!(
            empty.verdict != Verdict::Accepted || empty.score != right.score,
            "it accepts even an empty output on case {}",
            case.name
        );

        let other_case = self.test.cases.iter().find(|other| other.name != case.name);
        let other_answer = other_case.and_then(|other| head(other.answer.as_deref()?).ok());
        for output in wrong_outputs(&start, other_answer.as_deref()) {
            let wrong = self.show(case, &output, rest)?;
            if wrong.verdict == Verdict::JudgeError {
                continue;
            }
            if wrong.verdict != right.verdict || wrong.score != right.score {
                return Ok(Trial::RejectedVariation);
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
        Ok(Trial::RejectedNoVariation)
    }

    /// The test where no output is known that the checker accepts, as when all solvers are wrong.
    fn rejects_something(&mut self) -> Result<bool> {
        let case = self.test.cases[0];
        self.ensure_refuses_nonsense(case)?;
        if self.progress.has_rejected {
            return Ok(true);
        }
        for output in PLAIN_OUTPUTS {
            if self.show(case, output.as_bytes(), None)?.verdict == Verdict::WrongAnswer {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn ensure_refuses_nonsense(&mut self, case: &Case) -> Result<()> {
        // That nonsense crashes a checker explains nothing about it.
        let last_crash = self.progress.last_crash.take();
        let response = self.show(case, format!("{NONSENSE}\n").as_bytes(), None)?;
        self.progress.last_crash = last_crash;
        ensure!(
            response.verdict != Verdict::Accepted || response.score == Some(0.0),
            "it accepts even nonsense on case {}{}",
            case.name,
            if case.answer.is_none() { ", which has no answer" } else { "" }
        );
        Ok(())
    }

    /// Shows the checker `start`, followed by a file's text from an offset on.
    fn show(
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
        let BuiltSolver { problem, solver, programs } = self.entrant;
        let response = self.judge.probe(TestRun { problem, solver, case }, programs, output)?;
        if response.verdict == Verdict::JudgeError {
            let (output, message) = (quoted(start.trim_ascii()), &response.message);
            let text = format!("for the output {output} on case {}, {message}", case.name);
            ensure!(!message.contains(SAYS_WRONG), text);
            self.progress.last_crash = Some(text);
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

fn open(path: &Path) -> Result<File> {
    ensure!(path.is_file(), "{} is not a regular file", shown(path));
    File::open(path).with_context(|| format!("cannot read {}", shown(path)))
}

/// The first run of letters, in lower case.
fn first_word(message: &str) -> String {
    let mut words = message.split(|character: char| !character.is_alphabetic());
    words.find(|word| !word.is_empty()).unwrap_or_default().to_lowercase()
}
