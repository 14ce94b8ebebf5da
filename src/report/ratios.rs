//! The CSV of `--summary`, with a row for each ratio of two solvers' times, instructions or scores.

use std::io::{self, Write};

use super::csv;
use super::csv_cell::protected;
use crate::model::Report;
use crate::stats::Estimate;

const TITLES: [&str; 7] = ["problem", "solver", "reference", "ratio", "low", "high", "conclusion"];

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::writer(sink);
    writer.write_record(TITLES)?;
    for ratio in &report.ratios {
        let names = [&ratio.problem, &ratio.solver, &ratio.reference].map(|name| protected(name));
        writer.serialize((names, cells(ratio.estimate), ratio.conclusion.code()))?;
    }
    writer.flush()
}

/// The cells `ratio`, `low` and `high`.
pub fn cells(estimate: Option<Estimate>) -> [Option<String>; 3] {
    let median = estimate.map(|estimate| estimate.median);
    let (low, high) = estimate.and_then(|estimate| estimate.bounds).unzip();
    [median, low, high].map(|number| Some(format!("{:.4}", number?)))
}

pub fn matches(start: &str) -> bool {
    csv::column_titles(start).starts_with(&TITLES)
}
