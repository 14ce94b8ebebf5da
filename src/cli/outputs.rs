//! The files that a run writes, none of which may be one that it reads.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::discover::FOLDER_TAGS;
use crate::model::{Note, Problem};
use crate::report::{Console, Destination, Report, csv};
use crate::text::{read_up_to, shown};

const DEFAULT_CSV: &str = "ojrun-report.csv";

#[derive(Args, Debug)]
#[command(next_help_heading = "Reports")]
pub struct OutputArgs {
    /// Where the CSV report goes; `-` is standard output [default: ojrun-report.csv]
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save what each solver printed under this folder
    #[arg(long, value_name = "DIR")]
    pub keep_outputs: Option<PathBuf>,
}

pub struct Outputs {
    csv: Option<Destination>,
}

impl OutputArgs {
    pub fn take_stdout(&self) -> bool {
        self.csv.as_ref().is_some_and(|path| path == "-" || path == "/dev/stdout")
    }

    pub fn prepare(&self, problems: &[Problem], console: &Console) -> Result<Outputs> {
        if let Some(folder) = &self.keep_outputs {
            prepare_kept_outputs(folder, problems)?;
        }
        let csv = match &self.csv {
            Some(path) => Some(destination(path, problems)?),
            None => {
                let warn = |error: &anyhow::Error| {
                    console.note(&Note::warning(format!(
                        "{error:#}, so there is no report; see --csv"
                    )))
                };
                destination(DEFAULT_CSV.as_ref(), problems).inspect_err(warn).ok()
            }
        };
        Ok(Outputs { csv })
    }
}

impl Outputs {
    /// Returns the names of the files that were written.
    pub fn write(&self, report: &Report, console: &Console) -> Vec<String> {
        let mut written = Vec::new();
        if let Some(destination) = &self.csv {
            match destination.write(|sink| csv::write(report, sink)) {
                Ok(()) if matches!(destination, Destination::File(_)) => {
                    written.push(destination.name())
                }
                Ok(()) => {}
                Err(error) => console.note(&Note::error(&error)),
            }
        }
        written
    }
}

fn destination(path: &Path, problems: &[Problem]) -> Result<Destination> {
    let destination = Destination::prepare(path)?;
    // Looking at every case is slow, and a case that is an earlier report will have its name.
    let header = csv::COLUMNS[..4].join(",");
    let start =
        path.is_file().then(|| read_up_to(File::open(path).ok()?, header.len()).ok()).flatten();
    let is_a_report = start.is_some_and(|start| start == header.as_bytes());
    let suspects =
        files_read(problems).filter(|file| !is_a_report || file.file_name() == path.file_name());
    match destination.clash(suspects) {
        Some(file) => bail!("the report would overwrite {}, which this run reads", shown(file)),
        None => Ok(destination),
    }
}

fn prepare_kept_outputs(folder: &Path, problems: &[Problem]) -> Result<()> {
    let prepare = || -> Result<()> {
        fs::create_dir_all(folder)?;
        let real = folder.canonicalize()?;
        if let Some(file) = files_read(problems)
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

fn files_read(problems: &[Problem]) -> impl Iterator<Item = &Path> {
    problems.iter().flat_map(|problem| {
        let programs = problem.programs().flat_map(|program| program.files());
        programs
            .chain(problem.settings_files.iter().map(PathBuf::as_path))
            .chain(problem.case_files())
    })
}
