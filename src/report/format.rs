//! The list of report formats. Each has a module with the functions `write` and `matches`, which
//! recognises the start of a file that it wrote.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use strum::IntoStaticStr;

use super::{csv, evaluation, grades, history, html, json, junit, markdown, ratios, stored};
use crate::analysis::Allowed;
use crate::analysis::pass_at_k::Evaluation;
use crate::model::Report;
use crate::text::{clean_text, into_string, read_up_to};

/// How much of a file is read to recognise it.
const START_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr)]
#[strum(prefix = "--", serialize_all = "lowercase")]
pub enum Format {
    Csv,
    Json,
    Junit,
    Markdown,
    Html,
    #[strum(serialize = "summary")]
    Ratios,
    Grades,
}

impl Format {
    /// The flag that asks for it.
    pub fn flag(self) -> &'static str {
        self.into()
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

    pub fn write(self, report: &Report, allowed: Allowed, sink: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Csv => csv::write(report, sink),
            Self::Json => json::write(report, sink),
            Self::Junit => junit::write(report, allowed, sink),
            Self::Markdown => markdown::write(report, sink),
            Self::Html => html::write(report, allowed, sink),
            Self::Ratios if !report.history.is_empty() => history::write(&report.history, sink),
            Self::Ratios => match Evaluation::of(&report.results) {
                Some(evaluated) => evaluation::write(&evaluated, sink),
                None => ratios::write(report, sink),
            },
            Self::Grades => grades::write(report, sink),
        }
    }

    /// Whether the file is a report in this format, from this release or an earlier one.
    pub fn is_format_of(self, path: &Path) -> io::Result<bool> {
        let file = File::open(path)?;
        let start = read_up_to(clean_text(&file), START_BYTES)?;
        let start = into_string(start);
        let is_json = start.trim_start().starts_with('{');
        // A report that another program has saved again is one if all of it can be read back.
        let can_be_read = || start.to_lowercase().contains("verdict") && stored::read(path).is_ok();
        Ok(match self {
            Self::Csv => csv::matches(&start) || (!is_json && can_be_read()),
            Self::Json => json::matches(&start) || (is_json && can_be_read()),
            Self::Junit => junit::matches(&start),
            Self::Markdown => markdown::matches(&start),
            Self::Html => html::matches(&start),
            Self::Ratios => {
                ratios::matches(&start) || evaluation::matches(&start) || history::matches(&start)
            }
            Self::Grades => grades::matches(&start),
        })
    }
}
