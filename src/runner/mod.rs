//! Builds programs and judges jobs on a pool of workers, and times solvers against each other.

mod checker_test;
mod early_stop;
mod generate;
mod infer;
mod plan;
mod pool;
mod prepare;
mod requirements;
mod rerun;
mod reuse;
mod rounds;
mod rows;
mod sanity;
mod scores;
mod share;
mod tally;
mod validate;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::build::{Builder, Workspace};
use crate::cache::Cache;
use crate::exec::Host;
use crate::fs::shown;
use crate::judge::{JudgeContext, Keeping};
use crate::model::{Case, Diagnostic, Diagnostics, Problem, Program, TestResult, TestRun};
use crate::text::listed;
pub use plan::Plan;
use pool::Pool;
pub use prepare::{BuiltSolver, Prepared};
pub use reuse::{ResultCache, StoredResult};
pub use rounds::{Progress, Timings};
pub use rows::Judging;
pub use sanity::{StoredCaseTest, Thoroughness, is_blank};
pub use share::{ShardPlan, Weights};
pub use validate::objection;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub jobs: usize,
    /// How often each solver may be run again alone.
    pub reruns: u32,
    pub build_timeout: Duration,
}

/// What happens in a batch, for whoever shows it.
pub enum Event<'a> {
    Building {
        programs: usize,
    },
    Built {
        was_cached: bool,
    },
    InputSource {
        cases: usize,
    },
    /// The files of one of them are there.
    Made {
        was_cached: bool,
    },
    Judging {
        jobs: usize,
    },
    /// Some job has ended.
    Progress {
        record: &'a TestResult,
        is_urgent: bool,
    },
    /// The next row of the report. These come in the report's order.
    Row(TestRun<'a>, &'a TestResult),
    /// A round of timing begins.
    Timing {
        problem: &'a str,
        round: u32,
        spent: Duration,
        budget: Duration,
    },
    /// Work whose length is not known.
    Activity(&'a str),
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

pub struct Batch<'a> {
    pub host: &'a std::sync::Arc<Host>,
    builder: Builder,
    pub pool: Pool,
    options: Options,
    pub observe: Observer<'a>,
    pub diagnostics: &'a Diagnostics,
    /// Whether a case without an answer gets one from a solver before it is checked.
    pub makes_answers: bool,
    /// Where rows are kept for a later run, and taken from an earlier one.
    pub results: Option<&'a dyn ResultCache>,
}

impl<'a> Batch<'a> {
    /// The sandbox keeps the cases of `problems` from every program of the batch.
    pub fn new(
        host: &'a std::sync::Arc<Host>,
        problems: &[Problem],
        options: Options,
        observe: Observer<'a>,
        diagnostics: &'a Diagnostics,
    ) -> Result<Self> {
        Self::in_workspace(
            host,
            problems,
            Workspace::current(problems)?,
            options,
            observe,
            diagnostics,
        )
    }

    /// A batch like this one for another checkout, with diagnostics of its own.
    pub fn for_workspace(
        &self,
        problems: &[Problem],
        workspace: Workspace,
        diagnostics: &'a Diagnostics,
    ) -> Result<Self> {
        Self::in_workspace(self.host, problems, workspace, self.options, self.observe, diagnostics)
    }

    fn in_workspace(
        host: &'a std::sync::Arc<Host>,
        problems: &[Problem],
        workspace: Workspace,
        options: Options,
        observe: Observer<'a>,
        diagnostics: &'a Diagnostics,
    ) -> Result<Self> {
        let builder = Builder::new(host, problems, workspace, options.build_timeout)?;
        diagnostics.extend(builder.diagnostics.iter().cloned());
        let mut files = Vec::new();
        for problem in problems {
            // A command's words need not be files that it reads.
            let programs = problem.all_programs().filter(|program| program.path().is_some());
            files.extend(programs.flat_map(Program::files));
            files.extend(problem.settings_files.iter().map(PathBuf::as_path));
            files.extend(problem.cases.iter().flat_map(Case::files));
        }
        let pool = Pool::new(options.jobs)?;
        pool.install(|| builder.cache.tracker.declare(&files));
        Ok(Self {
            host,
            builder,
            pool,
            options,
            observe,
            diagnostics,
            makes_answers: false,
            results: None,
        })
    }

    /// Says which absolute paths the run itself will write, so that they count as no program's input.
    pub fn expect_reports(&mut self, paths: Vec<PathBuf>) {
        self.builder.cache.digests.add_reports(paths);
    }

    /// Fails if a file that was read has changed since, as the results then fit no version of it.
    pub fn ensure_files_are_unchanged(&self) -> Result<()> {
        let changed = self.pool.install(|| self.cache().tracker.changed_files());
        ensure!(
            changed.is_empty(),
            "{} changed during the run, so the results may not match the files; run it again",
            listed(changed.iter().map(|file| shown(file)))
        );
        Ok(())
    }

    pub fn cache(&self) -> &Cache {
        &self.builder.cache
    }

    pub fn note(&self, note: &Diagnostic) {
        self.diagnostics.add(note.clone());
    }

    /// Says what is going on, until the next event.
    pub fn show_activity(&self, text: &str) {
        (self.observe)(Event::Activity(text));
    }

    pub fn court<'b>(&'b self, keeping: Keeping<'b>, explains: bool) -> JudgeContext<'b> {
        JudgeContext {
            host: self.host,
            cache: self.cache(),
            keeping,
            explains,
            conversions: Default::default(),
        }
    }

    /// For runs whose rows nobody sees.
    pub fn quiet_court(&self) -> JudgeContext<'_> {
        self.court(Keeping::default(), false)
    }
}
