//! The formats of report, and how to recognise a file of each by its content.

use std::fs::File;
use std::io;
use std::path::Path;

use super::stored;
use crate::text::{clean_text, read_up_to};

/// How much of a file is read to recognise it.
const START_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Csv,
    Json,
    Junit,
    Markdown,
    Html,
    Ratios,
    Grades,
}

impl Format {
    /// The flag that asks for it.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Csv => "--csv",
            Self::Json => "--json",
            Self::Junit => "--junit",
            Self::Markdown => "--markdown",
            Self::Html => "--html",
            Self::Ratios => "--summary",
            Self::Grades => "--grades",
        }
    }

    /// The usual extension of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv | Self::Ratios | Self::Grades => "csv",
            Self::Json => "json",
            Self::Junit => "xml",
            Self::Markdown => "md",
            Self::Html => "html",
        }
    }

    /// Whether the file is a report in this format, from this release or an earlier one.
    pub fn is_format_of(self, path: &Path) -> io::Result<bool> {
        let file = File::open(path)?;
        let start = read_up_to(clean_text(&file), START_BYTES)?;
        let start = String::from_utf8_lossy(&start);
        let is_json = start.trim_start().starts_with('{');
        // A report that another program has saved again is one if all of it can be read back.
        let can_be_read = || start.to_lowercase().contains("verdict") && stored::read(path).is_ok();
        Ok(match self {
            Self::Csv => {
                start.starts_with("problem,solver,case,verdict,cpu_ms,wall_ms,")
                    || (!is_json && can_be_read())
            }
            Self::Json => is_json && (starts_as_json_report(&start) || can_be_read()),
            Self::Junit => start.lines().nth(1).is_some_and(|line| {
                start.starts_with("<?xml ") && line.starts_with(r#"<testsuites name="ojrun" "#)
            }),
            Self::Markdown => start.starts_with("## ojrun\n\n**"),
            Self::Html => {
                start.starts_with("<!doctype html>")
                    && start.contains("<title>ojrun report</title>")
                    && start.contains("require-trusted-types-for")
            }
            Self::Ratios => column_titles(&start).starts_with(&RATIO_TITLES),
            Self::Grades => matches!(column_titles(&start)[..], ["solver", .., "total"]),
        })
    }
}

const RATIO_TITLES: [&str; 7] =
    ["problem", "solver", "reference", "ratio", "low", "high", "conclusion"];

fn starts_as_json_report(text: &str) -> bool {
    let Some(rows) = text.strip_prefix(r#"{"version":1,"rows":["#) else { return false };
    rows.starts_with(r#"],"solvers":"#)
        || (rows.starts_with(r#"{"problem":"#) && rows.contains(r#","verdict":"#))
}

/// The fields of the first line, with any delimiter that a spreadsheet may have chosen.
fn column_titles(text: &str) -> Vec<&str> {
    let header = text.lines().next().unwrap_or_default();
    header.split([',', ';', '\t']).map(|title| title.trim_matches('"')).collect()
}
