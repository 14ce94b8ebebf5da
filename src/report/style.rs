//! Colours. They are always written, and taken out again where they are not wanted.

use std::collections::BTreeMap;
use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::model::Verdict;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const ODD: Style = AnsiColor::Yellow.on_default();
pub const HINT: Style = AnsiColor::Cyan.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD,
        _ if verdict.is_failure() => BAD,
        _ => ODD,
    }
}

/// Counts of verdicts, as in `11 AC, 2 WA`.
pub fn verdict_counts(counts: &BTreeMap<Verdict, usize>) -> String {
    let painted = counts
        .iter()
        .map(|(&verdict, count)| paint(of_verdict(verdict), format!("{count} {verdict}")));
    painted.collect::<Vec<_>>().join(", ")
}
