//! The flags of `ojrun grade`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Arg, ArgMatches, Args};

use super::args::{ProblemArgs, WorkerArgs};
use super::reports::{AllowArgs, OutputArgs};
use crate::commands::RunOptions;
use crate::commands::grade::GradeOptions;
use crate::report::{Format, Verbosity};
use crate::runner::WorkerOptions;

const DEFAULT_SHEET: &str = "ojrun-grades.csv";

#[derive(Args, Debug)]
#[command(mut_arg("paths", |cases| {
    cases.value_name("CASES").required(true).help("Folders or zips of cases, or whole problems")
}))]
#[command(mut_arg("grades", |sheet| {
    sheet.default_value(DEFAULT_SHEET).help("The sheet, as CSV; `-` is standard output")
}))]
#[command(mut_arg("variants", |students| students.long("student").help("Only these students")))]
#[command(mut_arg("sandbox", |sandbox| sandbox.default_value("strict")))]
#[command(mut_args(hide_if_unused))]
pub struct GradeArgs {
    /// The zip or folder from Moodle, Canvas or GitHub Classroom, or one with a file or folder for each student
    #[arg(value_name = "SUBMISSIONS")]
    submissions: PathBuf,
    #[command(flatten)]
    problems: ProblemArgs,
    #[command(flatten)]
    workers: WorkerArgs,
    /// How often each student's program may be run again alone when it is close to the time limit
    #[arg(long, value_name = "N", default_value_t = 3, help_heading = "Running")]
    reruns: u32,
    /// Do not list the students
    #[arg(short, long, help_heading = "Running")]
    quiet: bool,
    /// Write a text file for each student to this folder
    #[arg(long, value_name = "DIR", help_heading = "Reports")]
    feedback: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputArgs,
}

/// Hides the shared flags that mean nothing for a class.
fn hide_if_unused(flag: Arg) -> Arg {
    let unused =
        ["solvers", "commands", "problems", "build_variants", "packages", "all_cases", "summary"];
    if unused.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

impl GradeArgs {
    pub fn options(&self, matches: &ArgMatches) -> Result<GradeOptions> {
        let ProblemArgs { solvers, commands, problems, build_variants, .. } = &self.problems;
        let mut reports =
            self.outputs.options(&AllowArgs::default(), Verbosity::of(false, self.quiet));
        for (flag, is_given) in [
            ("--solver", !solvers.is_empty()),
            ("--command", !commands.is_empty()),
            ("--problem", !problems.is_empty()),
            ("--packages", !self.problems.packages.is_empty()),
            ("--with", !build_variants.is_empty()),
            ("--summary", reports.has(Format::Ratios)),
        ] {
            ensure!(!is_given, "`ojrun grade` does not take `{flag}`");
        }
        let sheet = reports.files.extract_if(.., |(format, _)| *format == Format::Grades).next();
        let mut request = self.problems.request(matches)?;
        // A skipped case could cost points.
        request.overrides.stop_early = Some(false);
        let workers = self.workers.options(self.problems.sandbox);
        Ok(GradeOptions {
            submissions: self.submissions.clone(),
            sheet: sheet.map_or(DEFAULT_SHEET.into(), |(_, path)| path),
            feedback: self.feedback.clone(),
            run: RunOptions::new(
                request,
                self.problems.rule_flags(),
                WorkerOptions { reruns: self.reruns, ..workers },
                reports,
            ),
        })
    }
}
