//! The CSV of `--summary`, with a row for each ratio of two solvers' times.

use std::io::{self, Write};

use super::csv;
use super::csv_cell::protected;
use crate::model::Report;

const TITLES: [&str; 7] = ["problem", "solver", "reference", "ratio", "low", "high", "conclusion"];

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::writer(sink);
    writer.write_record(TITLES)?;
    for ratio in &report.ratios {
        let names = [&ratio.problem, &ratio.solver, &ratio.reference].map(|name| protected(name));
        let median = ratio.estimate.map(|estimate| estimate.median);
        let (low, high) = ratio.estimate.and_then(|estimate| estimate.bounds).unzip();
        let numbers = [median, low, high].map(|number| Some(format!("{:.4}", number?)));
        writer.serialize((names, numbers, ratio.conclusion.code()))?;
    }
    writer.flush()
}

pub fn matches(start: &str) -> bool {
    csv::column_titles(start).starts_with(&TITLES)
}
