//! The CSV of `--grades`, with a row for each solver and a column for each problem.

use std::io::{self, Write};

use super::csv;
use super::csv_cell::protected;
use crate::analysis::grades::{Grade, Grades};
use crate::model::Report;

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let sheet = Grades::of(&report.results);
    let mut writer = csv::writer(sink);
    // Programs find a column by its title, so no title may occur twice.
    let titles = sheet.problems.iter().map(|problem| match problem.as_str() {
        "solver" | "total" => format!("./{problem}").into(),
        _ => protected(problem),
    });
    writer.serialize(("solver", Vec::from_iter(titles), "total"))?;
    for (solver, grades) in &sheet.solvers {
        let cells: Vec<String> = grades.iter().copied().map(cell).collect();
        writer.serialize((protected(solver), cells, cell(sheet.total(grades))))?;
    }
    writer.flush()
}

pub fn matches(start: &str) -> bool {
    matches!(csv::column_titles(start)[..], ["solver", .., "total"])
}

pub fn cell(grade: Grade) -> String {
    match grade {
        Grade::Absent => String::new(),
        Grade::Unknown => "?".into(),
        Grade::Points(points) => ((points * 1e4).round() / 1e4).to_string(),
    }
}
