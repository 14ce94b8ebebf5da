//! The reports that a command writes. None may replace a user's file, or be taken for one later.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::options::{DEFAULT_CSV, ReportOptions};
use crate::analysis::Allowed;
use crate::discover::{languages_here, pair};
use crate::fs::{extension, shown};
use crate::language::Languages;
use crate::model::{Diagnostic, Diagnostics, Problem, Report};
use crate::report::{Destination, Format};

const SETTINGS_EXTENSIONS: [&str; 3] = ["toml", "yaml", "yml"];

/// The reports to write, each with a destination that has been checked.
pub struct Destinations {
    reports: Vec<(Format, Destination)>,
    allowed: Allowed,
}

/// The files that a command reads.
#[derive(Clone, Copy)]
pub struct CommandInputs<'a> {
    pub problems: &'a [Problem],
    pub reports: &'a [PathBuf],
}

impl Destinations {
    /// Checks the reports that are asked for.
    pub fn new(options: &ReportOptions, inputs: CommandInputs) -> Result<Self> {
        let mut destinations = Self { reports: Vec::new(), allowed: options.allowed };
        for &(format, ref path) in &options.files {
            let destination = destinations.unused(format, path, inputs)?;
            destination.ensure_replaceable_by(format)?;
            if let Destination::File(file) = &destination
                && let Some(role) = role_in_later_run(format, file, inputs.problems)
            {
                bail!(
                    "a later run would mistake the report {} for {role}; give `{}` a name such as report.{}",
                    shown(path),
                    format.flag(),
                    format.extension()
                );
            }
            destinations.reports.push((format, destination));
        }
        Ok(destinations)
    }

    /// The same, with the default CSV if no other is asked for. It is left out if it cannot be written.
    pub fn with_default(
        options: &ReportOptions,
        inputs: CommandInputs,
        diagnostics: &Diagnostics,
    ) -> Result<Self> {
        let mut destinations = Self::new(options, inputs)?;
        if !options.has(Format::Csv) {
            match destinations.unused(Format::Csv, DEFAULT_CSV.as_ref(), inputs) {
                Ok(destination) => {
                    destination.ensure_replaceable_by(Format::Csv)?;
                    destinations.reports.push((Format::Csv, destination));
                }
                Err(error) => diagnostics.add(Diagnostic::warning(format!(
                    "{error:#}, so there is no report; see --csv"
                ))),
            }
        }
        Ok(destinations)
    }

    /// Puts the diagnostics that make the run incomplete into the report, and writes it in each
    /// format. Returns the names of the files that were written.
    pub fn write(
        &self,
        report: &mut Report,
        diagnostics: &Diagnostics,
        was_interrupted: bool,
    ) -> Vec<String> {
        report.incomplete = self.allowed.incomplete_among(diagnostics.incomplete());
        if was_interrupted {
            report.incomplete.push(Diagnostic::error(&anyhow!(Report::INTERRUPTED)));
        }
        let mut written = Vec::new();
        for &(format, ref destination) in &self.reports {
            let fill = |sink: &mut dyn Write| format.write(report, self.allowed, sink);
            // A file may have been put there during the run.
            let result =
                destination.ensure_replaceable_by(format).and_then(|()| destination.write(fill));
            if let Err(error) = result {
                diagnostics.add(Diagnostic::error(&error));
            } else if matches!(destination, Destination::File(_)) {
                written.push(destination.name());
            }
        }
        // A report that could not be written makes the run incomplete too.
        report.incomplete = self.allowed.incomplete_among(diagnostics.incomplete());
        written
    }

    /// The destination for a path that can be written, and that the run has no other use for.
    fn unused(&self, format: Format, path: &Path, inputs: CommandInputs) -> Result<Destination> {
        let destination = Destination::prepare(path)?;
        if matches!(destination, Destination::Stdout | Destination::File(_))
            && self.reports.iter().any(|(_, other)| *other == destination)
        {
            bail!("two reports would go to {}", destination.name());
        }
        let Destination::File(target) = &destination else { return Ok(destination) };
        // Checking every case is slow. If the target is an earlier report, only a case with the
        // same file name can be that file.
        let is_report = format.is_format_of(target).unwrap_or(false);
        let files = inputs.problems.iter().flat_map(Problem::files);
        let files = files.filter(|file| !is_report || file.file_name() == path.file_name());
        if let Some(file) =
            destination.clash(files.chain(inputs.reports.iter().map(PathBuf::as_path)))
        {
            bail!("the report would overwrite {}, which this run reads", shown(file));
        }
        Ok(destination)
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
        if case.answer == Some(file) || case.other_answers.contains(&file) {
            return Some("an answer");
        }
    }
    None
}
