//! What `ojrun stress` says of a search and its find.

use super::reduce::Reduction;
use super::search::Tally;
use crate::model::TestResult;
use crate::report::failure;
use crate::report::style::{BAD, FAINT, GOOD, paint};
use crate::report::summary::verdict_counts;
use crate::text::{counted, escape_lines};
use crate::units::show_duration;

/// An input of up to this many lines is shown whole.
const MOST_LINES: usize = 30;

pub fn nothing_found(tally: &Tally, first_seed: u64) -> String {
    let others = match verdict_counts(&tally.passed_over) {
        counts if counts.is_empty() => counts,
        counts => format!(" Not searched for: {counts}."),
    };
    let next = first_seed + tally.tries;
    format!(
        "{} {}; `--seed {next}` goes on from there.{others}\n",
        paint(GOOD.bold(), "No failure found."),
        effort(tally)
    )
}

pub fn found(record: &TestResult, command: &str, tally: &Tally) -> String {
    let (solver, effort) = (&record.solver, effort(tally));
    match &record.usage {
        Some(usage) if !record.verdict.is_failure() => {
            format!(
                "{solver} takes longest on the input of `{command}`: {}, alone. {effort}.\n",
                show_duration(usage.cpu)
            )
        }
        _ => format!(
            "{} {effort}.\n",
            paint(
                BAD.bold(),
                format!("{solver} gets {} on the input of `{command}`.", record.verdict)
            )
        ),
    }
}

fn effort(tally: &Tally) -> String {
    format!("{} tried in {}", counted(tally.tries as usize, "input"), show_duration(tally.elapsed))
}

pub fn reduction(original: &[u8], reduction: &Reduction) -> String {
    let size = |input: &[u8]| {
        let tokens = input.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()).count();
        format!("{} and {}", counted(tokens, "token"), counted(input.len(), "byte"))
    };
    match reduction {
        Reduction::Declined(reason) => {
            format!("It has {}, and is not shrunk: {reason}.\n", size(original))
        }
        Reduction::Done { input, is_cut_short: false, .. } if input == original => {
            format!("It has {}, and nothing smaller was found.\n", size(original))
        }
        Reduction::Done { input, tries, is_cut_short } => {
            let more = if *is_cut_short { "; `--shrink-budget` allows more" } else { "" };
            format!(
                "Shrunk from {} to {}, with {}{more}.\n",
                size(original),
                size(input),
                counted(*tries, "candidate")
            )
        }
    }
}

/// The row, with more of the input than a run shows.
pub fn case(record: &TestResult, input: &[u8]) -> String {
    let mut record = record.clone();
    if let Some(detail) = &mut record.detail {
        detail.input = escape_lines(&input[..input.len().min(8192)], MOST_LINES);
    }
    format!("\n{}{}", failure::headline(&record), failure::body(&record))
}

pub fn saved(files: &str, is_new: bool) -> String {
    if is_new {
        format!("Saved {files}.\n")
    } else {
        paint(FAINT, format!("It is in {files} already.")) + "\n"
    }
}
