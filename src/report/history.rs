//! The CSV of `ojrun history --summary`, and that command's last line.

use std::io::{self, Write};
use std::time::Duration;

use super::csv_cell::protected;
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

pub fn closing_line(commits: usize, elapsed: Duration, written: &[String]) -> String {
    let files =
        if written.is_empty() { String::new() } else { format!("; see {}", written.join(", ")) };
    format!("\n{} in {}{files}\n", counted(commits, "commit"), show_duration(elapsed))
}
