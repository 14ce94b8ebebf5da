//! The workers of any command that runs programs, and the machine that they share.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;

use crate::exec::{Host, available_cores, missing_features, physical_cores};
use crate::model::{Diagnostic, Diagnostics, Sandbox};
use crate::runner::Options;
use crate::text::counted;
use crate::units::parse_duration;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Running")]
pub struct Workers {
    /// Runs at once [default: the physical cores available]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// The time that a compiler gets; Cargo gets ten times as much
    #[arg(long, value_name = "T", value_parser = parse_duration, default_value = "60s")]
    pub build_timeout: Duration,
}

impl Workers {
    /// With no more workers than there are `tasks`.
    pub fn hire(
        &self,
        sandbox: Sandbox,
        tasks: usize,
        diagnostics: &Diagnostics,
    ) -> Result<(std::sync::Arc<Host>, Options)> {
        let asked = self.jobs.map(usize::from);
        if let Some((jobs, cores)) =
            asked.map(|jobs| (jobs, available_cores())).filter(|(jobs, cores)| jobs > cores)
        {
            let cores = counted(cores, "core");
            diagnostics.add(Diagnostic::warning(format!(
                "--jobs {jobs} exceeds the {cores} available, which inflates wall times"
            )));
        }
        let missing = missing_features(sandbox).join(" and ");
        if !missing.is_empty() {
            if sandbox == Sandbox::Strict {
                bail!("--sandbox strict is refused, since this system lacks {missing}");
            }
            diagnostics.add(Diagnostic::warning(format!(
                "solvers are not fully guarded, since this system lacks {missing}"
            )));
        }
        let jobs = asked.unwrap_or_else(physical_cores).min(tasks).max(1);
        Ok((
            Host::prepare(sandbox, jobs)?.into(),
            Options { jobs, reruns: 0, build_timeout: self.build_timeout },
        ))
    }
}
