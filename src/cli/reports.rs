//! The flags that say which reports are written, and those of `ojrun report`.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::Allowed;
use crate::commands::ReportOptions;
use crate::report::{Format, Verbosity};

#[derive(Args, Debug)]
pub struct ReportArgs {
    /// CSV or JSON reports
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Show every solver, however many there are
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    tolerance: AllowArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

impl ReportArgs {
    pub fn options(&self) -> ReportOptions {
        self.outputs.options(&self.tolerance, Verbosity::of(self.verbose, false))
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Reports")]
pub struct OutputArgs {
    /// The CSV report; `-` is standard output [default, after judging: ojrun-report.csv]
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// A JSON report, with diffs and standard error
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// A JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// A Markdown report
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// An HTML report: one file that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// A CSV of the ratios that `compare` or `--against` measured
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// A CSV with a row for each solver and its score on each problem; no solver stops early
    #[arg(long, value_name = "FILE")]
    grades: Option<PathBuf>,
}

impl OutputArgs {
    pub fn options(&self, tolerance: &AllowArgs, verbosity: Verbosity) -> ReportOptions {
        let mut files = Vec::new();
        for (format, path) in [
            (Format::Csv, &self.csv),
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Markdown, &self.markdown),
            (Format::Html, &self.html),
            (Format::Ratios, &self.summary),
            (Format::Grades, &self.grades),
        ] {
            if let Some(path) = path {
                files.push((format, path.clone()));
            }
        }
        let allowed = Allowed {
            unchecked: tolerance.allow_unchecked,
            skipped: tolerance.allow_skip,
            unclear: tolerance.allow_unclear,
        };
        ReportOptions { files, allowed, verbosity }
    }
}

#[derive(Args, Debug, Default)]
pub struct AllowArgs {
    /// Do not fail because of cases that have no answer
    #[arg(long)]
    allow_unchecked: bool,
    /// Do not fail because of missing toolchains, or problems that lack solvers or cases
    #[arg(long)]
    allow_skip: bool,
    /// Do not fail if noise hides whether a solver has got worse
    #[arg(long)]
    allow_unclear: bool,
}
