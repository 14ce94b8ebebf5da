//! Builds programs and judges jobs on a pool of workers, and times solvers against each other.

mod checker_test;
mod demands;
mod early_stop;
mod generate;
mod infer;
mod job_id;
mod plan;
mod pool;
mod prepare;
mod rerun;
mod rounds;
mod rows;
mod sanity;
mod scores;
mod seal;
mod share;
mod tally;
mod terms;
mod validate;

use std::time::{Duration, SystemTime};

use anyhow::Result;

use crate::build::{Builder, Cache};
use crate::exec::Host;
use crate::judge::{Court, Keeping};
use crate::model::{Diagnostic, Diagnostics, Job, Problem, Record};
pub use job_id::{JobId, Shard, ShareId};
pub use plan::Plan;
use pool::Pool;
pub use prepare::{Entrant, Prepared};
pub use rounds::{Progress, Timings};
pub use rows::Judging;
pub use sanity::{StoredCaseTest, Thoroughness, is_blank};
pub use seal::{Memory, Seal};
pub use share::{Share, Weights};
pub use terms::terms;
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
    Making {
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
        record: &'a Record,
        is_urgent: bool,
    },
    /// The next row of the report. These come in the report's order.
    Row(Job<'a>, &'a Record),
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
    pub host: &'a Host,
    builder: Builder<'a>,
    pub pool: Pool,
    reruns: u32,
    observe: Observer<'a>,
    pub diagnostics: &'a Diagnostics,
    /// Whether a case without an answer gets one from a solver before it is checked.
    pub makes_answers: bool,
    /// Where rows are kept for a later run, and taken from an earlier one.
    pub memory: Option<&'a dyn Memory>,
    /// From when on a file that changes may have been seen in two versions.
    pub started: SystemTime,
    /// Changes with whatever a command or an executable might read unseen, where that is being watched.
    pub surroundings: Option<blake3::Hash>,
}

impl<'a> Batch<'a> {
    /// The sandbox keeps the cases of `problems` from every program of the batch.
    pub fn new(
        host: &'a Host,
        problems: &[Problem],
        options: Options,
        observe: Observer<'a>,
        diagnostics: &'a Diagnostics,
    ) -> Result<Self> {
        let builder = Builder::new(host, problems, options.build_timeout)?;
        diagnostics.extend(builder.notes.iter().cloned());
        Ok(Self {
            host,
            builder,
            pool: Pool::new(options.jobs)?,
            reruns: options.reruns,
            observe,
            diagnostics,
            makes_answers: false,
            memory: None,
            started: SystemTime::now(),
            surroundings: None,
        })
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

    pub fn court<'b>(&'b self, keeping: Keeping<'b>, explains: bool) -> Court<'b> {
        Court {
            host: self.host,
            cache: self.cache(),
            keeping,
            explains,
            conversions: Default::default(),
        }
    }

    /// For runs whose rows nobody sees.
    pub fn quiet_court(&self) -> Court<'_> {
        self.court(Keeping::default(), false)
    }
}
