//! A batch as it runs: a bar on a terminal, plain lines elsewhere, and failures as they come.

use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::console::{Console, set_progress_bar};
use super::style::{FAINT, paint};
use super::{failure, summary};
use crate::model::{SkipCause, TestResult, TestRun, Verdict};
use crate::runner::Event;
use crate::text::{counted, problem_prefix};

/// How many of one solver's failures are shown in full, and how many at all.
const IN_FULL: usize = 2;
const AT_ALL: usize = 8;

pub struct LiveOutput<'a> {
    console: &'a Console,
    verbosity: i8,
    bar: Option<ProgressBar>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    jobs: usize,
    rows: usize,
    is_compiling: bool,
    is_generating: bool,
    is_active: bool,
    /// How many solvers of crowds have had a failure shown.
    shown_of_crowd: usize,
    counts: BTreeMap<Verdict, usize>,
    solver: SolverState,
}

/// The solver whose rows are coming in.
#[derive(Default)]
struct SolverState {
    counts: BTreeMap<Verdict, usize>,
    failures: usize,
    /// The kinds of row of which one stands for all.
    summed_up: Vec<(Verdict, String)>,
}

impl<'a> LiveOutput<'a> {
    /// `verbosity` is negative for nothing but notes, and positive for every row.
    pub fn new(console: &'a Console, verbosity: i8) -> Self {
        let is_ci =
            std::env::var_os("CI").is_some_and(|value| !value.is_empty() && value != "false");
        let is_watched = std::io::stderr().is_terminal() && !is_ci && verbosity >= 0;
        let bar = is_watched.then(ProgressBar::no_length).filter(|bar| !bar.is_hidden());
        set_progress_bar(bar.clone());
        Self { console, verbosity, bar, state: Mutex::default() }
    }

    pub fn observe(&self, event: Event) {
        let mut state = self.state.lock();
        match (event, &self.bar) {
            (Event::Building { programs }, Some(bar)) => {
                restart(bar, programs, "building {bar:24} {pos}/{len}  {elapsed}")
            }
            (Event::InputSource { cases }, Some(bar)) => {
                restart(bar, cases, "generating {bar:24} {pos}/{len}  {elapsed}")
            }
            (Event::Built { .. } | Event::Made { .. }, Some(bar)) => bar.inc(1),
            (Event::Made { was_cached: false }, None)
                if !state.is_generating && self.verbosity >= 0 =>
            {
                state.is_generating = true;
                self.console.print_to_stderr("generating\n");
            }
            (Event::Built { was_cached: false }, None)
                if !state.is_compiling && self.verbosity >= 0 =>
            {
                state.is_compiling = true;
                self.console.print_to_stderr("building\n");
            }
            (Event::Judging { jobs }, bar) => {
                *state = State { jobs, is_compiling: state.is_compiling, ..State::default() };
                bar.iter().for_each(|bar| {
                    restart(bar, jobs, "judging {bar:24} {pos}/{len}  {eta} left  {wide_msg}")
                });
            }
            (Event::Progress { record, is_urgent }, bar) => {
                if is_urgent && !record.is_reused && record.verdict != Verdict::Skipped {
                    self.show(&failure::again(record));
                }
                if let Some(bar) = bar {
                    *state.counts.entry(record.verdict).or_default() += 1;
                    bar.set_message(
                        anstream::adapter::strip_str(&summary::verdict_counts(&state.counts))
                            .to_string(),
                    );
                    bar.inc(1);
                }
            }
            (Event::Row(job, record), _) if self.verbosity >= 0 => {
                self.show_row(&mut state, job, record)
            }
            (Event::Timing { problem, round, spent, budget }, Some(bar)) => {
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
            (Event::Timing { problem, round: 0, .. }, None) if self.verbosity >= 0 => {
                self.console.print_to_stderr(&format!("{}timing\n", problem_prefix(problem)));
            }
            (Event::Activity(text), Some(bar)) => {
                if !std::mem::replace(&mut state.is_active, true) {
                    restart(bar, 0, "{spinner} {wide_msg}");
                }
                bar.set_message(text.to_owned());
            }
            _ => {}
        }
    }

    /// Prints results, unless nothing but the conclusion is wanted.
    pub fn show(&self, text: &str) {
        if self.verbosity >= 0 {
            self.conclude(text);
        }
    }

    pub fn conclude(&self, text: &str) {
        self.console.print(text);
    }

    fn show_row(&self, state: &mut State, job: TestRun, record: &TestResult) {
        state.rows += 1;
        *state.solver.counts.entry(record.verdict).or_default() += 1;
        let is_crowd = job.problem.solvers.len() > summary::CROWD && self.verbosity <= 0;
        let mut text = if is_crowd {
            describe_in_crowd(state, record)
        } else {
            self.describe(&mut state.solver, job, record)
        }
        .unwrap_or_default();
        let is_last = job.problem.cases.last().is_some_and(|last| std::ptr::eq(last, job.case));
        let finished = is_last.then(|| std::mem::take(&mut state.solver));
        if let Some(unshown @ 1..) =
            finished.as_ref().and_then(|solver| solver.failures.checked_sub(AT_ALL))
        {
            let more = format!(
                "… and {} of {}; `--verbose` shows all",
                counted(unshown, "more failure"),
                record.solver
            );
            text += &(paint(FAINT, more) + "\n");
        }
        if !text.is_empty() {
            self.console.print(&text);
        }
        // In a crowd, a line stands for each twentieth of the run.
        let step = |rows: usize| rows * 20 / state.jobs;
        let is_due = || !is_crowd || step(state.rows) > step(state.rows - job.problem.cases.len());
        if let Some(solver) = finished.filter(|_| {
            self.bar.is_none()
                && is_due()
                && matches!(record.skip_cause, None | Some(SkipCause::EarlierFailure))
        }) {
            let (problem, counts) =
                (failure::problem_label(record), summary::verdict_counts(&solver.counts));
            self.console.print_to_stderr(&format!(
                "[{}/{}] {problem}{}: {counts}\n",
                state.rows, state.jobs, record.solver
            ));
        }
    }

    fn describe(
        &self,
        solver: &mut SolverState,
        job: TestRun,
        record: &TestResult,
    ) -> Option<String> {
        let in_full = || failure::headline(record) + &failure::body(record);
        if matches!(
            record.skip_cause,
            Some(SkipCause::FailFast | SkipCause::Interrupt | SkipCause::EarlierFailure)
        ) {
            return None;
        }
        let has_not_run = record.usage.is_none();
        if self.verbosity > 0 && !has_not_run {
            return Some(in_full());
        }
        // A checker comments on every pass, which is no news.
        if record.verdict == Verdict::Accepted
            && (record.message.is_empty() || job.problem.has_judge())
        {
            return None;
        }
        if has_not_run || !(record.is_unexpected() || record.verdict == Verdict::JudgeError) {
            let kind =
                (record.verdict, if has_not_run { record.message.clone() } else { String::new() });
            if solver.summed_up.contains(&kind) {
                return None;
            }
            if !has_not_run || solver.summed_up.len() < AT_ALL {
                solver.summed_up.push(kind);
                return Some(in_full());
            }
        }
        solver.failures += 1;
        (solver.failures <= AT_ALL)
            .then(|| if solver.failures <= IN_FULL { in_full() } else { failure::headline(record) })
    }
}

impl Drop for LiveOutput<'_> {
    fn drop(&mut self) {
        set_progress_bar(None);
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// The first trouble of each of the first few solvers that have any.
fn describe_in_crowd(state: &mut State, record: &TestResult) -> Option<String> {
    let is_trouble = record.is_unexpected()
        || record.verdict == Verdict::JudgeError
        || record.skip_cause == Some(SkipCause::Toolchain);
    (is_trouble && state.solver.failures == 0).then_some(())?;
    state.solver.failures += 1;
    state.shown_of_crowd += 1;
    match state.shown_of_crowd {
        ..=AT_ALL => Some(failure::headline(record)),
        shown => (shown == AT_ALL + 1)
            .then(|| paint(FAINT, "… and failures of more solvers; `--verbose` shows all") + "\n"),
    }
}

fn restart(bar: &ProgressBar, length: usize, template: &str) {
    bar.set_style(
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    bar.set_length(length as u64);
    bar.reset();
    bar.enable_steady_tick(Duration::from_millis(200));
}
