//! What a thread needs in order to judge.

use std::mem;

use std::path::PathBuf;

use anyhow::Result;

use super::keep::KeepFolders;
use super::notes::Notes;
use crate::cache::Cache;
use crate::exec::{Host, Role, Runner};
use crate::model::{Case, Diagnostics, Problem, WarmRuns};

/// Makes the answer of a case that has only an `answer_hash`.
pub trait DeferredAnswers: Sync {
    fn make(&self, problem: &Problem, case: &Case) -> Result<PathBuf>;
}

/// What all workers share.
#[derive(Clone, Copy)]
pub struct JudgeContext<'a> {
    pub host: &'a Host,
    pub cache: &'a Cache,
    pub diagnostics: &'a Diagnostics,
    pub keep: KeepFolders<'a>,
    pub warm: WarmRuns,
    /// Whether a failed interaction is run a second time, to show its transcript.
    pub wants_transcripts: bool,
    /// Whether every result has the solver's output, and more of it.
    pub shows_all_outputs: bool,
    /// Where converted and named files are listed, if the user is to be told of them.
    pub notes: Option<&'a Notes>,
    pub deferred_answers: &'a dyn DeferredAnswers,
}

/// One thread's means to run programs.
pub struct Worker<'a> {
    pub(super) context: JudgeContext<'a>,
    pub(super) solver_runner: Runner<'a>,
    /// The runner for checkers, interactors, validators, generators and scorers.
    pub(super) helper_runner: Runner<'a>,
}

impl<'a> Worker<'a> {
    pub fn new(context: JudgeContext<'a>) -> Self {
        Self {
            context,
            solver_runner: Runner::new(context.host, Role::Solver),
            helper_runner: Runner::new(context.host, Role::Solver),
        }
    }

    /// Does some work in which no more programs start warm than `most` allows.
    pub fn with_warm_runs<T>(&mut self, most: WarmRuns, work: impl FnOnce(&mut Self) -> T) -> T {
        let lower = most.min(self.context.warm);
        let before = mem::replace(&mut self.context.warm, lower);
        let result = work(self);
        self.context.warm = before;
        result
    }
}
