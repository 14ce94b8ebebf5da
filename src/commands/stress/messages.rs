//! What `ojrun stress` prints about a search and what it found.

use super::reduce::Reduction;
use super::save::SavedCase;
use super::search::SearchStats;
use super::seeds::Seeds;
use crate::fs::shown;
use crate::model::TestResult;
use crate::report::failure;
use crate::report::style::{BAD, FAINT, GOOD, paint, verdict_counts};
use crate::text::{counted, escape_lines};
use crate::units::{show_duration, show_size};

/// An input of up to this many lines is shown whole.
const MOST_LINES: usize = 30;

pub fn nothing_found(stats: &SearchStats, seeds: &Seeds, first_seed: u64) -> String {
    let mut text = format!("{} {}", paint(GOOD.bold(), "No failure found."), work(stats));
    match stats.bytes.map(|(shortest, longest)| [shortest, longest].map(show_size)) {
        Some([shortest, longest]) if shortest == longest => {
            text += &format!(", each {longest} long")
        }
        Some([shortest, longest]) => text += &format!(", from {shortest} to {longest} long"),
        None => {}
    }
    if let Some((least, greatest)) = seeds.sizes_reached(first_seed, stats.tries) {
        text += &format!(
            ", with sizes {least} to {greatest} of `--sizes {}..{}`",
            seeds.sizes.start(),
            seeds.sizes.end()
        );
    }
    text += &format!("; `--seed {}` continues the search.", first_seed + stats.tries);
    if !stats.ignored.is_empty() {
        text +=
            &format!(" Other verdicts were seen and ignored: {}.", verdict_counts(&stats.ignored));
    }
    text + "\n"
}

pub fn found(result: &TestResult, command: &str, stats: &SearchStats) -> String {
    let solver = &result.solver;
    let work = work(stats);
    match &result.usage {
        Some(usage) if !result.verdict.is_failure() => {
            format!(
                "{solver} takes longest on the input of `{command}`: {}, alone. {work}.\n",
                show_duration(usage.cpu)
            )
        }
        _ => format!(
            "{} {work}.\n",
            paint(
                BAD.bold(),
                format!("{solver} gets {} on the input of `{command}`.", result.verdict)
            )
        ),
    }
}

fn work(stats: &SearchStats) -> String {
    format!("{} tried in {}", counted(stats.tries as usize, "input"), show_duration(stats.elapsed))
}

pub fn reduction(original: &[u8], reduction: &Reduction) -> String {
    let size = |input: &[u8]| {
        let tokens = input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count();
        format!("{} and {}", counted(tokens, "token"), counted(input.len(), "byte"))
    };
    match reduction {
        Reduction::Declined(reason) => {
            format!("It has {}, and is not shrunk: {reason}.\n", size(original))
        }
        Reduction::Done { input, ran_out_of_time: false, .. } if input == original => {
            format!("It has {}, and nothing smaller was found.\n", size(original))
        }
        Reduction::Done { input, ran_out_of_time: false, .. } if size(input) == size(original) => {
            format!("It has {}, and only its values could be made smaller.\n", size(original))
        }
        Reduction::Done { input, tries, ran_out_of_time } => {
            let more = if *ran_out_of_time { "; `--shrink-budget` allows more" } else { "" };
            format!(
                "Shrunk from {} to {} after trying {}{more}.\n",
                size(original),
                size(input),
                counted(*tries, "candidate")
            )
        }
    }
}

/// The failure, with more of the input than a run shows.
pub fn failure(mut result: TestResult, input: &[u8]) -> String {
    if let Some(detail) = &mut result.detail {
        detail.input = escape_lines(&input[..input.len().min(8192)], MOST_LINES);
    }
    format!("\n{}", failure::in_full(&result))
}

pub fn saved(case: &SavedCase) -> String {
    let mut files = shown(&case.input);
    if let Some(answer) = &case.answer {
        files += &format!(" and {}", shown(answer));
    }
    if case.is_new {
        format!("Saved {files}.\n")
    } else {
        paint(FAINT, format!("It is in {files} already.")) + "\n"
    }
}
