//! The flags of `ojrun bless`.

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::args::{ProblemArgs, WorkerArgs};
use crate::commands::bless::BlessOptions;
use crate::discover::Request;

#[derive(Args, Debug)]
pub struct BlessArgs {
    #[command(flatten)]
    problems: ProblemArgs,
    /// Also replace the answers that differ, and show how
    #[arg(long, visible_alias = "force", help_heading = "Answers")]
    overwrite: bool,
    /// Say what would be written, and write nothing
    #[arg(long, help_heading = "Answers")]
    dry_run: bool,
    /// Write answers without running the problem's input validators
    #[arg(long, conflicts_with = "validate", help_heading = "Answers")]
    no_validate: bool,
    #[command(flatten)]
    workers: WorkerArgs,
}

impl BlessArgs {
    pub fn options(&self, matches: &ArgMatches) -> Result<BlessOptions> {
        Ok(BlessOptions {
            request: Request {
                wants_validators: !self.no_validate,
                makes_answers: true,
                ..self.problems.request(matches)?
            },
            workers: self.workers.options(self.problems.sandbox),
            overwrite: self.overwrite,
            dry_run: self.dry_run,
        })
    }
}
