//! The CSV of `ojrun history --summary`, and that command's last line.

use std::io::{self, Write};
use std::time::Duration;

use super::csv_cell::protected;
use super::style::{STRONG, paint};
use super::{csv, ratios};
use crate::model::{HistoryRow, Step};
use crate::text::counted;
use crate::units::show_duration;

const TITLES: [&str; 8] =
    ["commit", "problem", "solver", "ratio", "low", "high", "step", "failures"];

pub fn write(rows: &[HistoryRow], sink: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::writer(sink);
    writer.write_record(TITLES)?;
    for row in rows {
        let names = [&row.commit.hash, &row.problem, &row.solver].map(|name| protected(name));
        writer.serialize((
            names,
            ratios::cells(row.estimate),
            row.step.map(Step::code),
            row.failures,
        ))?;
    }
    writer.flush()
}

pub fn matches(start: &str) -> bool {
    csv::column_titles(start).starts_with(&TITLES)
}

/// The steps that users look for, each with its noun.
const NOTABLE: [(Step, &str); 4] = [
    (Step::Breaks, "breaking commit"),
    (Step::Slower, "slowdown"),
    (Step::Fixes, "fixing commit"),
    (Step::Faster, "speed-up"),
];

/// Each of those steps that occurs, with its count in words.
pub fn counts<'a>(rows: impl Iterator<Item = &'a HistoryRow> + Clone) -> Vec<(Step, String)> {
    let mut counts = Vec::new();
    for (step, noun) in NOTABLE {
        let count = rows.clone().filter(|row| row.step == Some(step)).count();
        if count > 0 {
            counts.push((step, counted(count, noun)));
        }
    }
    counts
}

/// What the commits did, in one sentence.
pub fn conclusion(rows: &[HistoryRow]) -> String {
    let counts = Vec::from_iter(counts(rows.iter()).into_iter().map(|(_, words)| words));
    let unclear = rows.iter().filter(|row| row.step == Some(Step::Unclear)).count();
    match (counts.split_last(), unclear) {
        (None, 0) => "No commit was found to change a verdict or the speed.".into(),
        (None, unclear) => {
            format!("No change was found, with {} left unclear.", counted(unclear, "step"))
        }
        (Some((only, [])), _) => format!("{only}."),
        (Some((last, others)), _) => format!("{} and {last}.", others.join(", ")),
    }
}

pub fn closing_line(
    rows: &[HistoryRow],
    commits: usize,
    elapsed: Duration,
    written: &[String],
) -> String {
    let files =
        if written.is_empty() { String::new() } else { format!("; see {}", written.join(", ")) };
    let conclusion = paint(STRONG, conclusion(rows));
    format!("\n{conclusion} {} in {}{files}\n", counted(commits, "commit"), show_duration(elapsed))
}
