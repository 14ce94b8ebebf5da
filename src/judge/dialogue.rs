//! Records a dialogue that an interactor accepts.

use super::case_file::CaseFile;
use super::pass::{Pass, TestPrograms};
use super::passes;
use super::worker::Worker;
use crate::exec::{Transcript, anonymous_file};
use crate::model::{TestRun, Verdict};
use crate::text::{ReadFrom, into_string, read_up_to};

/// The longest transcript that is read. Its moves must fit into one argument of a command.
const MOST_BYTES: usize = 100_000;

pub struct Dialogue {
    /// Whether it is too long to be read. The other fields then describe its start.
    pub is_cut: bool,
    /// The solver's lines.
    pub moves: Vec<String>,
    /// How many lines the interactor has sent.
    pub replies: usize,
    /// The interactor's last line, which may be empty.
    pub last_reply: String,
}

/// The dialogue of a test run, if it is accepted.
pub fn accepted_dialogue(
    worker: &mut Worker,
    test: TestRun,
    programs: TestPrograms,
) -> Option<Dialogue> {
    let input = CaseFile::input(test.problem, test.case).ok()?;
    let answer = CaseFile::answer(test).ok()?;
    let pass = Pass { test, programs, input: &input, answer: answer.as_ref(), checker_dir: None };
    let file = anonymous_file().ok()?;
    let transcript = Transcript::new(Some(file.try_clone().ok()?));
    let verdict = passes::run(worker, pass, Some(&transcript)).ok()?.check.verdict;
    transcript.finish().ok()?;
    let text = into_string(read_up_to(ReadFrom::new(&file, 0), MOST_BYTES).ok()?);
    if verdict != Verdict::Accepted {
        return None;
    }
    let lines_of = |side| text.lines().filter_map(move |line| line.strip_prefix(side));
    let last_reply = lines_of('<').next_back().unwrap_or_default().trim().into();
    let is_cut = text.len() >= MOST_BYTES;
    Some(Dialogue {
        is_cut,
        moves: lines_of('>').map(String::from).collect(),
        replies: lines_of('<').count(),
        last_reply,
    })
}
