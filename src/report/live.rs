//! What a run shows while it works: its progress, and the results that need a look.

use std::mem;

use parking_lot::Mutex;

use super::console::Console;
use super::progress::ProgressDisplay;
use super::style::{FAINT, paint};
use super::{failure, summary};
use crate::model::{Change, SkipCause, TestResult, TestRun, Verdict};
use crate::runner::{Event, Progress};
use crate::text::counted;

/// How many of one solver's failures are shown in full, and how many at all.
const IN_FULL: usize = 2;
const AT_ALL: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    /// Only diagnostics, findings and the conclusion.
    Quiet,
    Normal,
    /// Every result in full.
    Verbose,
}

impl Verbosity {
    pub fn of(verbose: bool, quiet: bool) -> Self {
        match (verbose, quiet) {
            (true, _) => Self::Verbose,
            (_, true) => Self::Quiet,
            _ => Self::Normal,
        }
    }
}

/// Shows the events of a run.
pub struct LiveOutput {
    pub console: Console,
    pub verbosity: Verbosity,
    progress: ProgressDisplay,
    state: Mutex<LiveState>,
}

#[derive(Default)]
struct LiveState {
    /// The number of solvers with a failure, in problems that have too many solvers to show all.
    failed_of_many: usize,
    solver: SolverState,
}

/// The solver whose rows are coming in.
#[derive(Default)]
struct SolverState {
    failures: usize,
    unchecked: usize,
    /// The verdicts and messages that have been shown once, and are not shown again.
    shown_once: Vec<(Verdict, String)>,
}

impl LiveOutput {
    pub fn new(console: Console, verbosity: Verbosity) -> Self {
        Self { console, verbosity, progress: ProgressDisplay::new(), state: Mutex::default() }
    }

    pub fn print_unless_quiet(&self, text: &str) {
        if self.verbosity != Verbosity::Quiet {
            self.console.print(text);
        }
    }

    /// Prints a line about the progress, unless a bar shows that.
    pub fn log_progress(&self, line: &str) {
        if self.verbosity != Verbosity::Quiet {
            self.progress.log(line);
        }
    }

    /// Stops showing progress.
    pub fn finish(&self) {
        self.progress.finish();
    }

    fn show_row(&self, test: TestRun, result: &TestResult) {
        let state = &mut *self.state.lock();
        let has_many_solvers = test.problem.solvers.len() > summary::MOST_SOLVERS
            && self.verbosity != Verbosity::Verbose;
        let text = if has_many_solvers {
            describe_one_of_many(state, result)
        } else {
            self.describe(&mut state.solver, test, result)
        };
        if let Some(text) = text {
            self.console.print(&text);
        }
        if test.problem.cases.last().is_none_or(|last| last.name != test.case.name) {
            return;
        }
        let solver = mem::take(&mut state.solver);
        for (count, noun) in [(solver.failures, "more failure"), (solver.unchecked, "more output")]
        {
            if count > AT_ALL {
                let more = counted(count - AT_ALL, noun);
                let text = format!("… and {more} of {}; `--verbose` shows all", result.solver);
                self.console.print(&(paint(FAINT, text) + "\n"));
            }
        }
    }

    /// The text for a result, unless there is nothing new to say.
    fn describe(
        &self,
        solver: &mut SolverState,
        test: TestRun,
        result: &TestResult,
    ) -> Option<String> {
        let in_full = || failure::in_full(result);
        if result.skip_cause.is_some_and(|cause| cause != SkipCause::Toolchain) {
            return None;
        }
        let has_run = result.usage.is_some();
        if self.verbosity == Verbosity::Verbose && has_run {
            return Some(in_full());
        }
        // A checker has a message for every pass.
        if result.verdict == Verdict::Accepted
            && (result.message.is_empty() || test.problem.has_judge())
        {
            return None;
        }
        // Without an answer, the output is what the user has come for.
        if result.verdict == Verdict::Unchecked && has_run {
            solver.unchecked += 1;
            return (solver.unchecked <= AT_ALL).then(in_full);
        }
        let is_failure = failure::needs_attention(result);
        let is_foreseen = result.verdict.is_failure() && !is_failure;
        let is_known = result.change == Some(Change::KnownFailure);
        // Whoever runs a wrong solver alone wants to see how it fails.
        let is_wanted = test.problem.solvers.len() == 1 || self.verbosity == Verbosity::Verbose;
        if is_foreseen && !is_known && !is_wanted {
            return None;
        }
        if !has_run || !is_failure {
            let kind =
                (result.verdict, if has_run { String::new() } else { result.message.clone() });
            if solver.shown_once.contains(&kind) {
                return None;
            }
            if has_run || solver.shown_once.len() < AT_ALL {
                solver.shown_once.push(kind);
                return Some(if is_known { failure::headline(result) } else { in_full() });
            }
        }
        solver.failures += 1;
        if solver.failures <= IN_FULL {
            Some(in_full())
        } else {
            (solver.failures <= AT_ALL).then(|| failure::headline(result))
        }
    }
}

impl Progress for LiveOutput {
    fn show(&self, event: Event) {
        if self.verbosity == Verbosity::Quiet {
            return;
        }
        match event {
            Event::Judging { .. } => *self.state.lock() = LiveState::default(),
            Event::Finished { result, is_urgent: true }
                if !result.is_reused && result.verdict != Verdict::Skipped =>
            {
                self.console.print(&failure::rejudged(result));
            }
            Event::Row(test, result) => self.show_row(test, result),
            _ => {}
        }
        self.progress.show(event);
    }
}

/// The text for a result in a problem with many solvers: the first failure of the first few.
fn describe_one_of_many(state: &mut LiveState, result: &TestResult) -> Option<String> {
    let is_failure =
        failure::needs_attention(result) || result.skip_cause == Some(SkipCause::Toolchain);
    if !is_failure || state.solver.failures > 0 {
        return None;
    }
    state.solver.failures += 1;
    state.failed_of_many += 1;
    if state.failed_of_many <= AT_ALL {
        Some(failure::headline(result))
    } else if state.failed_of_many == AT_ALL + 1 {
        Some(paint(FAINT, "… and failures of more solvers; `--verbose` shows all") + "\n")
    } else {
        None
    }
}
