//! `ojrun list`.

use anyhow::Result;
use clap::Args;

use super::args::ProblemArgs;
use super::status::Status;
use crate::discover::discover;
use crate::model::{Diagnostics, Severity};
use crate::report::{Console, listing, show_diagnostic};

#[derive(Args, Debug)]
pub struct ListArgs {
    #[command(flatten)]
    pub subject: ProblemArgs,
    /// Show every case and every ignored path
    #[arg(short, long, help_heading = "Options")]
    verbose: bool,
}

pub fn list(ListArgs { subject, verbose }: ListArgs) -> Result<Status> {
    let console = Console::default();
    let discovery = discover(&subject.request()?)?;
    for problem in discovery.problems.iter().chain(&discovery.unsolved) {
        console.print(&listing::problem(problem, verbose));
    }
    console.print(&listing::ignored(&discovery.ignored, verbose));
    let diagnostics = Diagnostics::new(show_diagnostic);
    diagnostics.extend(discovery.diagnostics.iter().cloned());
    // Freeing a large set of cases takes a while, and the process is about to end.
    std::mem::forget(discovery);
    Ok(if diagnostics.count(Severity::Error) > 0 { Status::Incomplete } else { Status::Success })
}
