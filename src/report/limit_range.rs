//! The words for the time limits that separate a problem's right solvers from its slow ones.

use super::style::{FAINT, paint};
use crate::analysis::limit_range::{LimitRange, SlowestRun};
use crate::units::show_duration;

/// A sentence, and a line for each of the two runs that it follows from.
pub fn lines(range: &LimitRange) -> [String; 3] {
    const SOLVERS: &str = "the right solvers from the slow ones";
    let sentence = if range.exists() {
        format!(
            "Time limits from {} to {} separate {SOLVERS}.",
            time(&range.right),
            time(&range.slow)
        )
    } else if range.slow.is_lower_bound {
        format!("A run with a higher `-t` shows whether a time limit separates {SOLVERS}.")
    } else {
        format!("No time limit separates {SOLVERS}.")
    };
    let line = |label, run: &SlowestRun| {
        format!("{label}: {}, {} on case {}", run.solver, time(run), run.case)
    };
    [
        sentence,
        line("slowest that must finish", &range.right),
        line("fastest that is too slow", &range.slow),
    ]
}

/// Those lines, for their place under a problem's table.
pub fn describe(range: &LimitRange) -> String {
    let [sentence, right, slow] = lines(range);
    format!("  {sentence}\n    {}\n    {}\n", paint(FAINT, right), paint(FAINT, slow))
}

fn time(run: &SlowestRun) -> String {
    let at_least = if run.is_lower_bound { "at least " } else { "" };
    format!("{at_least}{}", show_duration(run.cpu))
}
