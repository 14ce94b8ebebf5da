//! Replays a plan for `orbs-plan` and demands that it is legal and leaves the
//! fewest orbs.
//!
//! It follows the testlib convention: `checker INPUT OUTPUT ANSWER` prints one
//! line on standard error and exits 0 (accepted), 1 (wrong answer), 2 (malformed
//! output) or 3 (a fault in the input or the answer). The optimum comes from the
//! board itself, so the stored answer is held to the same standard as the output.

#[path = "../_shared/orbs_input.rs"]
mod orbs_input;
#[path = "../_shared/reader.rs"]
mod reader;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use orbs_input::{read_boards, Board};
use reader::{plain_integer, quoted, Reader};

#[derive(Clone, Copy)]
enum Verdict {
    Accepted = 0,
    WrongAnswer = 1,
    Malformed = 2,
    Fault = 3,
}

impl Verdict {
    fn label(self) -> &'static str {
        match self {
            Self::Accepted => "ok",
            Self::WrongAnswer => "wrong answer",
            Self::Malformed => "wrong output format",
            Self::Fault => "FAIL",
        }
    }
}

/// The error is the verdict and its reason.
type Result<T> = std::result::Result<T, (Verdict, String)>;

/// The orbs that still stand while a plan is replayed.
struct Position {
    has_orb: Vec<Vec<bool>>,
    in_row: Vec<usize>,
    in_column: Vec<usize>,
}

impl Position {
    fn new(board: &Board) -> Self {
        let (height, width) = (board.len(), board[0].len());
        let mut position = Self {
            has_orb: vec![vec![false; width]; height],
            in_row: vec![0; height],
            in_column: vec![0; width],
        };
        for (row, column) in orbs(board) {
            position.has_orb[row][column] = true;
            position.in_row[row] += 1;
            position.in_column[column] += 1;
        }
        position
    }

    fn orbs_left(&self) -> usize {
        self.in_row.iter().sum()
    }

    fn erase(&mut self, row: usize, column: usize) -> Result<()> {
        let illegal = |why| Err((Verdict::WrongAnswer, format!("({row}, {column}) {why}")));
        if !self.has_orb[row][column] {
            return illegal("holds no orb");
        }
        if self.in_row[row] == 1 && self.in_column[column] == 1 {
            return illegal("shares no row or column with another orb");
        }
        self.has_orb[row][column] = false;
        self.in_row[row] -= 1;
        self.in_column[column] -= 1;
        Ok(())
    }
}

fn orbs<'a>(board: &'a Board) -> impl Iterator<Item = (usize, usize)> + 'a {
    board.iter().enumerate().flat_map(|(row, cells)| {
        let columns = (0..cells.len()).filter(|&column| cells[column] == b'O');
        columns.map(move |column| (row, column))
    })
}

/// The number of linked groups, since each keeps exactly one orb at best.
fn fewest_left(board: &Board) -> usize {
    // Each row, then each column, has the label of its group. Labels merge fewer
    // than N + M times, so relabelling by a full pass is cheap enough.
    let height = board.len();
    let mut labels: Vec<usize> = (0..height + board[0].len()).collect();
    for (row, column) in orbs(board) {
        let (kept, merged) = (labels[row], labels[height + column]);
        if kept != merged {
            let relabelled = labels.iter_mut().filter(|label| **label == merged);
            relabelled.for_each(|label| *label = kept);
        }
    }
    let groups: HashSet<usize> = orbs(board).map(|(row, _)| labels[row]).collect();
    groups.len()
}

/// The words of a plan. As in testlib, line breaks are just blanks.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    text.split(|byte| b" \t\r\n".contains(byte)).filter(|word| !word.is_empty())
}

fn next_number<'a>(
    words: &mut impl Iterator<Item = &'a [u8]>,
    name: &str,
    most: usize,
) -> Result<usize> {
    let malformed = |found: &str| (Verdict::Malformed, format!("expected {name}, found {found}"));
    let word = words.next().ok_or_else(|| malformed("the end of the file"))?;
    let number = plain_integer(word).ok_or_else(|| malformed(&quoted(word)))?;
    match usize::try_from(number) {
        Ok(number) if number <= most => Ok(number),
        _ => {
            let reason = format!("{name} must be 0 to {most}, found {number}");
            Err((Verdict::WrongAnswer, reason))
        }
    }
}

fn check_move<'a>(
    position: &mut Position,
    words: &mut impl Iterator<Item = &'a [u8]>,
) -> Result<()> {
    let row = next_number(words, "the row", position.in_row.len() - 1)?;
    let column = next_number(words, "the column", position.in_column.len() - 1)?;
    position.erase(row, column)
}

fn check_plan<'a>(board: &Board, words: &mut impl Iterator<Item = &'a [u8]>) -> Result<()> {
    let mut position = Position::new(board);
    for step in 1..=next_number(words, "the number of moves", position.orbs_left())? {
        check_move(&mut position, words)
            .map_err(|(verdict, reason)| (verdict, format!("move {step}: {reason}")))?;
    }
    let (left, fewest) = (position.orbs_left(), fewest_left(board));
    if left > fewest {
        let reason = format!("the plan leaves {left} orbs, but the fewest is {fewest}");
        return Err((Verdict::WrongAnswer, reason));
    }
    Ok(())
}

fn check_file(boards: &[Board], path: &Path) -> Result<()> {
    let text = read(path).map_err(|reason| (Verdict::Malformed, reason))?;
    let mut words = words(&text);
    for (number, board) in (1..).zip(boards) {
        check_plan(board, &mut words)
            .map_err(|(verdict, reason)| (verdict, format!("board {number}: {reason}")))?;
    }
    if let Some(extra) = words.next() {
        let reason = format!("found {} after the last plan", quoted(extra));
        return Err((Verdict::Malformed, reason));
    }
    Ok(())
}

fn read(path: &Path) -> reader::Result<Vec<u8>> {
    fs::read(path).map_err(|error| format!("cannot read {path:?}: {error}"))
}

fn judge(arguments: &[PathBuf]) -> Result<()> {
    let [input, output, answer] = arguments else {
        return Err((Verdict::Fault, "usage: checker INPUT OUTPUT ANSWER".into()));
    };
    let fault = |file, reason| (Verdict::Fault, format!("{file} file: {reason}"));
    let text = read(input).map_err(|reason| fault("input", reason))?;
    let boards = Reader::parse(&text, read_boards).map_err(|reason| fault("input", reason))?;
    check_file(&boards, answer).map_err(|(_, reason)| fault("answer", reason))?;
    check_file(&boards, output)
}

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let (verdict, reason) = match judge(&arguments) {
        Ok(()) => (Verdict::Accepted, "every plan leaves the fewest orbs".into()),
        Err(rejection) => rejection,
    };
    eprintln!("{} {reason}", verdict.label());
    ExitCode::from(verdict as u8)
}
