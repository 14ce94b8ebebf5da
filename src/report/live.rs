//! A run's progress: a bar on a terminal, plain lines elsewhere, and failures as they come.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::mem;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use super::console::{Console, set_progress_bar};
use super::style::{FAINT, paint};
use super::{failure, summary};
use crate::model::{SkipCause, TestResult, TestRun, Verdict};
use crate::runner::{Event, Progress};
use crate::text::{counted, problem_prefix};

/// How many of one solver's failures are shown in full, and how many at all.
const IN_FULL: usize = 2;
const AT_ALL: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    /// Only diagnostics and the conclusion.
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
    /// The progress bar, if somebody is watching a terminal.
    bar: Option<ProgressBar>,
    state: Mutex<LiveState>,
}

#[derive(Default)]
struct LiveState {
    tests: usize,
    rows: usize,
    has_shown_building: bool,
    has_shown_generating: bool,
    has_spinner: bool,
    /// The number of solvers with a failure, in problems that have too many solvers to show all.
    failed_of_many: usize,
    counts: BTreeMap<Verdict, usize>,
    solver: SolverState,
}

/// The solver whose rows are coming in.
#[derive(Default)]
struct SolverState {
    counts: BTreeMap<Verdict, usize>,
    failures: usize,
    unchecked: usize,
    /// The verdicts and messages that have been shown once, and are not shown again.
    shown_once: Vec<(Verdict, String)>,
}

impl LiveOutput {
    pub fn new(console: Console, verbosity: Verbosity) -> Self {
        let is_ci =
            std::env::var_os("CI").is_some_and(|value| !value.is_empty() && value != "false");
        let is_watched = std::io::stderr().is_terminal() && !is_ci && verbosity != Verbosity::Quiet;
        let bar = is_watched.then(ProgressBar::no_length).filter(|bar| !bar.is_hidden());
        Self { console, verbosity, bar, state: Mutex::default() }
    }

    pub fn print_unless_quiet(&self, text: &str) {
        if self.verbosity != Verbosity::Quiet {
            self.console.print(text);
        }
    }

    /// Prints a line about the progress, unless a bar shows that.
    pub fn log_progress(&self, text: &str) {
        if self.bar.is_none() && self.verbosity != Verbosity::Quiet {
            self.console.print_to_stderr(text);
        }
    }

    /// Removes the progress bar.
    pub fn finish(&self) {
        set_progress_bar(None);
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }

    /// Shows an event as a line for a log.
    fn log(&self, state: &mut LiveState, event: Event) {
        match event {
            Event::Built { was_cached: false } if !state.has_shown_building => {
                state.has_shown_building = true;
                self.console.print_to_stderr("building\n");
            }
            Event::Precompiling(name) => {
                self.console.print_to_stderr(&format!("precompiling {name}\n"));
            }
            Event::Generated { was_cached: false } if !state.has_shown_generating => {
                state.has_shown_generating = true;
                self.console.print_to_stderr("generating\n");
            }
            Event::Timing { problem, round: 0, .. } => {
                self.console.print_to_stderr(&format!("{}timing\n", problem_prefix(problem)));
            }
            _ => {}
        }
    }

    fn show_row(&self, state: &mut LiveState, test: TestRun, result: &TestResult) {
        let cases = &test.problem.cases;
        state.rows += 1;
        *state.solver.counts.entry(result.verdict).or_default() += 1;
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
        if cases.last().is_none_or(|last| last.name != test.case.name) {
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
        // With many solvers, a log gets one line for each twentieth of the run.
        let step = |rows: usize| rows * 20 / state.tests;
        let is_due = !has_many_solvers || step(state.rows) > step(state.rows - cases.len());
        let was_judged = matches!(
            result.skip_cause,
            None | Some(SkipCause::EarlierFailure | SkipCause::Dropped)
        );
        if self.bar.is_none() && is_due && was_judged {
            self.console.print_to_stderr(&format!(
                "[{}/{}] {}{}: {}\n",
                state.rows,
                state.tests,
                failure::problem_label(result),
                result.solver,
                summary::verdict_counts(&solver.counts)
            ));
        }
    }

    /// The text for a result, unless there is nothing new to say.
    fn describe(
        &self,
        solver: &mut SolverState,
        test: TestRun,
        result: &TestResult,
    ) -> Option<String> {
        let in_full = || failure::headline(result) + &failure::body(result);
        if matches!(
            result.skip_cause,
            Some(
                SkipCause::FailFast
                    | SkipCause::Interrupt
                    | SkipCause::EarlierFailure
                    | SkipCause::Dropped
            )
        ) {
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
        if !has_run || !is_failure {
            let kind =
                (result.verdict, if has_run { String::new() } else { result.message.clone() });
            if solver.shown_once.contains(&kind) {
                return None;
            }
            if has_run || solver.shown_once.len() < AT_ALL {
                solver.shown_once.push(kind);
                return Some(in_full());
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
        let state = &mut *self.state.lock();
        match event {
            Event::Judging { tests } => {
                *state = LiveState {
                    tests,
                    has_shown_building: state.has_shown_building,
                    ..LiveState::default()
                };
            }
            Event::Finished { result, is_urgent: true }
                if !result.is_reused && result.verdict != Verdict::Skipped =>
            {
                self.console.print(&failure::rejudged(result));
            }
            Event::Row(test, result) => self.show_row(state, test, result),
            _ => {}
        }
        match &self.bar {
            Some(bar) => update_bar(bar, state, event),
            None => self.log(state, event),
        }
    }
}

impl Drop for LiveOutput {
    fn drop(&mut self) {
        self.finish();
    }
}

fn update_bar(bar: &ProgressBar, state: &mut LiveState, event: Event) {
    match event {
        Event::Building { programs } => {
            bar.set_message("");
            restart(bar, programs, "building {bar:24} {pos}/{len}  {elapsed}  {wide_msg}")
        }
        Event::Precompiling(name) => bar.set_message(format!("precompiling {name}")),
        Event::Generating { cases } => {
            restart(bar, cases, "generating {bar:24} {pos}/{len}  {elapsed}")
        }
        Event::Built { .. } | Event::Generated { .. } => bar.inc(1),
        Event::Judging { tests } => {
            bar.set_message("");
            restart(bar, tests, "judging {bar:24} {pos}/{len}  {eta} left  {wide_msg}")
        }
        Event::Finished { result, .. } => {
            *state.counts.entry(result.verdict).or_default() += 1;
            let counts = summary::verdict_counts(&state.counts);
            bar.set_message(anstream::adapter::strip_str(&counts).to_string());
            bar.inc(1);
        }
        Event::Timing { problem, round, spent, budget } => {
            if round == 0 {
                restart(bar, budget.as_millis() as usize, "timing {bar:24} {wide_msg}");
            }
            let left = budget.saturating_sub(spent).as_secs();
            bar.set_message(format!(
                "{}round {round}, at most {left} s left",
                problem_prefix(problem)
            ));
            bar.set_position(spent.as_millis() as u64);
        }
        Event::Activity(text) => {
            if !state.has_spinner {
                state.has_spinner = true;
                restart(bar, 0, "{spinner} {wide_msg}");
            }
            bar.set_message(text.to_owned());
        }
        Event::Row(..) => {}
    }
}

fn restart(bar: &ProgressBar, length: usize, template: &str) {
    set_progress_bar(Some(bar.clone()));
    bar.set_style(
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    bar.set_length(length as u64);
    bar.reset();
    bar.enable_steady_tick(Duration::from_millis(200));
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
