//! The files that a command writes, none of which may be one that it reads.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::analysis::Tolerated;
use crate::discover::FOLDER_TAGS;
use crate::model::{Diagnostic, Diagnostics, Problem, Report};
use crate::report::stored::{csv, json};
use crate::report::{Destination, html, junit, markdown};
use crate::text::{read_up_to, shown};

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

#[derive(Clone, Copy)]
enum Format {
    Csv,
    Json,
    Junit,
    Markdown,
    Html,
    Ratios,
    Grades,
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
        self.asked_for().map(|it| it.1).chain([DEFAULT_CSV.as_ref()])
    }

    pub fn take_stdout(&self) -> bool {
        self.asked_for().any(|(_, path)| Destination::is_stdout(path))
    }

    /// The default report is left out where it cannot be written.
    pub fn prepare(&self, inputs: Inputs, diagnostics: &Diagnostics) -> Result<Outputs> {
        let mut outputs = Outputs(Vec::new());
        self.asked_for().try_for_each(|(format, path)| outputs.add(format, path, inputs))?;
        if self.csv.is_none()
            && inputs.has_default
            && let Err(error) = outputs.add(Format::Csv, DEFAULT_CSV.as_ref(), inputs)
        {
            diagnostics
                .add(Diagnostic::warning(format!("{error:#}, so there is no report; see --csv")));
        }
        Ok(outputs)
    }
}

impl Outputs {
    fn add(&mut self, format: Format, path: &Path, inputs: Inputs) -> Result<()> {
        let destination = Destination::prepare(path)?;
        if !matches!(destination, Destination::Stream(_))
            && self.0.iter().any(|it| it.1 == destination)
        {
            bail!("two reports would go to {}", destination.name());
        }
        // Looking at every case is slow, and a case that is an earlier report will have its name.
        let header = csv::COLUMNS[..4].join(",");
        let start =
            path.is_file().then(|| read_up_to(File::open(path).ok()?, header.len()).ok()).flatten();
        let is_a_report = start.is_some_and(|start| start == header.as_bytes());
        let suspects = files_of(inputs.problems)
            .filter(|it| !is_a_report || it.file_name() == path.file_name());
        if let Some(file) =
            destination.clash(suspects.chain(inputs.reports.iter().map(PathBuf::as_path)))
        {
            bail!("the report would overwrite {}, which this run reads", shown(file));
        }
        self.0.push((format, destination));
        Ok(())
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
            let result = destination.write(|sink| match format {
                Format::Csv => csv::write(report, sink),
                Format::Json => json::write(report, sink),
                Format::Junit => junit::write(report, tolerated, sink),
                Format::Markdown => markdown::write(report, sink),
                Format::Html => html::write(report, sink),
                Format::Ratios => csv::write_ratios(report, sink),
                Format::Grades => csv::write_grades(report, sink),
            });
            match result {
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

pub fn prepare_kept_outputs(folder: &Path, problems: &[Problem]) -> Result<()> {
    let prepare = || -> Result<()> {
        fs::create_dir_all(folder)?;
        let real = folder.canonicalize()?;
        if let Some(file) = files_of(problems)
            .find(|file| file.canonicalize().is_ok_and(|it| it.starts_with(&real)))
        {
            bail!("it holds {}, which this run reads", shown(file));
        }
        // The tag keeps later runs from taking the outputs for answers.
        if fs::read_dir(folder)?.next().is_none() {
            File::create(folder.join(FOLDER_TAGS[0]))?;
        }
        Ok(())
    };
    prepare().with_context(|| format!("cannot keep outputs in {}", shown(folder)))
}

/// As `PROBLEM/CASE.in` and `.ans`.
pub fn keep_cases(folder: &Path, problems: &[Problem]) -> Result<()> {
    for problem in problems {
        for case in problem.cases.iter().filter(|it| it.recipe.is_some() && it.fault.is_none()) {
            for (file, ending) in case.files().zip(["in", "ans"]) {
                let copy = folder.join(&problem.name).join(format!("{}.{ending}", case.name));
                let copied = fs::create_dir_all(copy.with_file_name(""))
                    .and_then(|()| fs::copy(file, &copy));
                copied.with_context(|| format!("cannot write {}", shown(&copy)))?;
            }
        }
    }
    Ok(())
}

fn files_of(problems: &[Problem]) -> impl Iterator<Item = &Path> {
    problems.iter().flat_map(Problem::files)
}
