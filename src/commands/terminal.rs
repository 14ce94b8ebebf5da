//! Where a command's messages go.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::options::ReportOptions;
use crate::model::{Diagnostics, Problem};
use crate::report::{Console, LiveOutput, Verbosity, show_diagnostic};
use crate::runner::{RunContext, WorkerOptions};

/// The output and the diagnostics of one command.
pub struct Terminal {
    pub live: Arc<LiveOutput>,
    pub diagnostics: Arc<Diagnostics>,
    pub started: Instant,
}

impl Terminal {
    /// The terminal of a command that writes no reports.
    pub fn plain() -> Self {
        Self::with(LiveOutput::new(Console::default(), Verbosity::Normal))
    }

    pub fn new(options: &ReportOptions) -> Self {
        Self::with(LiveOutput::new(Console::new(options.uses_stdout()), options.verbosity))
    }

    /// The terminal of a command that writes its own report to standard output.
    pub fn beside_report(verbosity: Verbosity) -> Self {
        Self::with(LiveOutput::new(Console::new(true), verbosity))
    }

    fn with(live: LiveOutput) -> Self {
        let diagnostics = Arc::new(Diagnostics::new(show_diagnostic));
        Self { live: Arc::new(live), diagnostics, started: Instant::now() }
    }

    pub fn print(&self, text: &str) {
        self.live.console.print(text);
    }

    /// Starts workers that report to this terminal, but no more than there are `tasks`.
    pub fn start_workers(
        &self,
        problems: &[Problem],
        tasks: usize,
        options: WorkerOptions,
    ) -> Result<RunContext> {
        RunContext::new(problems, tasks, options, self.diagnostics.clone(), self.live.clone())
    }
}
