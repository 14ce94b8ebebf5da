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
pub const NOTABLE: [(Step, &str); 4] = [
    (Step::Breaks, "breaking commit"),
    (Step::Slower, "slowdown"),
    (Step::Fixes, "fixing commit"),
    (Step::Faster, "speed-up"),
];

/// What the commits did, in one sentence.
pub fn conclusion(rows: &[HistoryRow]) -> String {
    let count = |step| rows.iter().filter(|row| row.step == Some(step)).count();
    let found = NOTABLE.into_iter().filter(|&(step, _)| count(step) > 0);
    let counts = Vec::from_iter(found.map(|(step, noun)| counted(count(step), noun)));
    match (counts.split_last(), count(Step::Unclear)) {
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
