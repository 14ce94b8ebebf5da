//! The reports that a command writes. None may replace a user's file, or pass for one later.

mod kept;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use crate::analysis::Tolerated;
use crate::discover::{languages_here, pair};
use crate::fs::{extension, shown};
use crate::language::Languages;
use crate::model::{Diagnostic, Diagnostics, Problem, Report};
use crate::report::stored::{csv, json};
use crate::report::{Destination, Format, html, junit, markdown};
pub use kept::{keep_cases, prepare_kept_outputs};

const SETTINGS_EXTENSIONS: [&str; 3] = ["toml", "yaml", "yml"];
const DEFAULT_CSV: &str = "ojrun-report.csv";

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
    pub grades: Option<PathBuf>,
}

pub struct Outputs(Vec<(Format, Destination)>);

/// What a command reads.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub problems: &'a [Problem],
    pub reports: &'a [PathBuf],
    /// Whether it judges, and so writes a CSV unasked.
    pub has_default: bool,
}

impl OutputArgs {
    fn asked_for(&self) -> impl Iterator<Item = (Format, &Path)> {
        let all = [
            (Format::Csv, &self.csv),
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Markdown, &self.markdown),
            (Format::Html, &self.html),
            (Format::Ratios, &self.summary),
            (Format::Grades, &self.grades),
        ];
        all.into_iter().filter_map(|(format, path)| Some((format, path.as_deref()?)))
    }

    /// The files that may be written.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.asked_for().map(|(_, path)| path).chain([DEFAULT_CSV.as_ref()])
    }

    pub fn uses_stdout(&self) -> bool {
        self.asked_for().any(|(_, path)| Destination::is_stdout(path))
    }

    /// Checks every destination before anything runs. The default report is left out where it cannot
    /// be written.
    pub fn prepare(&self, inputs: Inputs, diagnostics: &Diagnostics) -> Result<Outputs> {
        let mut outputs = Outputs(Vec::new());
        for (format, path) in self.asked_for() {
            let destination = outputs.free_destination(format, path, inputs)?;
            destination.ensure_replaceable_by(format)?;
            if let Destination::File(file) = &destination
                && let Some(role) = role_in_later_run(format, file, inputs.problems)
            {
                bail!(
                    "a later run would take the report {} for {role}; give `{}` a name such as report.{}",
                    shown(path),
                    format.flag(),
                    format.extension()
                );
            }
            outputs.0.push((format, destination));
        }
        if self.csv.is_none() && inputs.has_default {
            match outputs.free_destination(Format::Csv, DEFAULT_CSV.as_ref(), inputs) {
                Ok(destination) => {
                    destination.ensure_replaceable_by(Format::Csv)?;
                    outputs.0.push((Format::Csv, destination));
                }
                Err(error) => diagnostics.add(Diagnostic::warning(format!(
                    "{error:#}, so there is no report; see --csv"
                ))),
            }
        }
        Ok(outputs)
    }
}

impl Outputs {
    /// The destination for a path that can be written, and that the run has no other use for.
    fn free_destination(&self, format: Format, path: &Path, inputs: Inputs) -> Result<Destination> {
        let destination = Destination::prepare(path)?;
        if matches!(destination, Destination::Stdout | Destination::File(_))
            && self.0.iter().any(|(_, other)| *other == destination)
        {
            bail!("two reports would go to {}", destination.name());
        }
        let Destination::File(target) = &destination else { return Ok(destination) };
        // Looking at every case is slow, and a case that is an earlier report will have its name.
        let is_a_report = format.is_format_of(target).unwrap_or(false);
        let suspects = files_of(inputs.problems)
            .filter(|file| !is_a_report || file.file_name() == path.file_name());
        if let Some(file) =
            destination.clash(suspects.chain(inputs.reports.iter().map(PathBuf::as_path)))
        {
            bail!("the report would overwrite {}, which this run reads", shown(file));
        }
        Ok(destination)
    }

    /// Returns the names of the files that were written.
    pub fn write(
        &self,
        report: &Report,
        tolerated: Tolerated,
        diagnostics: &Diagnostics,
    ) -> Vec<String> {
        let mut written = Vec::new();
        for (format, destination) in &self.0 {
            let fill = |sink: &mut dyn Write| match format {
                Format::Csv => csv::write(report, sink),
                Format::Json => json::write(report, sink),
                Format::Junit => junit::write(report, tolerated, sink),
                Format::Markdown => markdown::write(report, sink),
                Format::Html => html::write(report, sink),
                Format::Ratios => csv::write_ratios(report, sink),
                Format::Grades => csv::write_grades(report, sink),
            };
            // A file may have been put there during the run.
            match destination.ensure_replaceable_by(*format).and_then(|()| destination.write(fill))
            {
                Ok(()) if matches!(destination, Destination::File(_)) => {
                    written.push(destination.name())
                }
                Ok(()) => {}
                Err(error) => diagnostics.add(Diagnostic::error(&error)),
            }
        }
        written
    }
}

/// What discovery would take a file with this path for, if anything.
fn role_in_later_run(format: Format, file: &Path, problems: &[Problem]) -> Option<&'static str> {
    let own_extension = extension(file);
    let case_files = || problems.iter().flat_map(Problem::case_files);
    if own_extension == format.extension() {
        if case_files().all(|case_file| extension(case_file) != own_extension) {
            return None;
        }
    } else if SETTINGS_EXTENSIONS.contains(&own_extension) {
        return Some("a settings file");
    } else if languages_here().unwrap_or_else(|_| Languages::builtin()).is_code(file) {
        return Some("a source");
    }
    let mut paths: Vec<&Path> = case_files().chain([file]).collect();
    paths.sort();
    paths.dedup();
    for case in pair(&paths, |_| false).cases {
        if case.input == file {
            return Some("an input");
        }
        if case.answers.contains(&file) {
            return Some("an answer");
        }
    }
    None
}

fn files_of(problems: &[Problem]) -> impl Iterator<Item = &Path> {
    problems.iter().flat_map(Problem::files)
}
