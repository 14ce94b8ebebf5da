//! Shows that work goes on: with a bar on a terminal, and with a line now and then in a log.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anstream::adapter::strip_str;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use super::console::{Console, set_progress_bar};
use super::style::verdict_counts;
use crate::model::Verdict;
use crate::runner::Event;
use crate::text::problem_prefix;

/// A log gets its next line after half the time so far, but within these bounds.
const SHORTEST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub struct ProgressDisplay {
    /// The bar, if somebody is watching a terminal.
    bar: Option<ProgressBar>,
    stage: Arc<Mutex<Stage>>,
    log: Mutex<Log>,
}

/// The work that is going on.
#[derive(Default)]
struct Stage {
    name: &'static str,
    done: usize,
    /// It is 0 if the steps are not counted.
    total: usize,
    message: String,
    verdicts: BTreeMap<Verdict, usize>,
}

#[derive(Default)]
struct Log {
    /// The thread that prints the lines. It ends when the sender is dropped.
    printer: Option<(Sender<()>, JoinHandle<()>)>,
    has_shown_building: bool,
    has_shown_generating: bool,
}

impl ProgressDisplay {
    pub fn new() -> Self {
        let is_ci =
            std::env::var_os("CI").is_some_and(|value| !value.is_empty() && value != "false");
        let is_watched = std::io::stderr().is_terminal() && !is_ci;
        let bar = is_watched.then(ProgressBar::no_length).filter(|bar| !bar.is_hidden());
        Self { bar, stage: Arc::default(), log: Mutex::default() }
    }

    /// Prints a line about the progress, unless a bar shows that.
    pub fn log(&self, line: &str) {
        if self.bar.is_none() {
            Console::default().print_to_stderr(&format!("{line}\n"));
        }
    }

    pub fn show(&self, event: Event) {
        self.announce(event);
        let stage = &mut *self.stage.lock();
        match event {
            Event::Building { programs } => self.start(stage, "building", programs),
            Event::Precompiling(name) => stage.message = format!("precompiling {name}"),
            Event::Generating { cases } => self.start(stage, "generating", cases),
            Event::Built { .. } | Event::Generated { .. } => stage.done += 1,
            Event::Inferring { tests, .. } => self.start(stage, "finding the time limit", tests),
            Event::Judging { tests } => self.start(stage, "judging", tests),
            Event::Finished { result, .. } => {
                stage.done += 1;
                *stage.verdicts.entry(result.verdict).or_default() += 1;
            }
            Event::Timing { problem, round, spent, budget } => {
                self.continue_uncounted(stage, "timing");
                let left = budget.saturating_sub(spent).as_secs();
                let prefix = problem_prefix(problem);
                stage.message = format!("{prefix}round {}, at most {left} s left", round + 1);
            }
            Event::Activity(text) => {
                self.continue_uncounted(stage, "");
                text.clone_into(&mut stage.message);
            }
            Event::Row(..) => return,
        }
        if let Some(bar) = &self.bar {
            bar.set_message(stage.details());
            bar.set_position(stage.done as u64);
        }
    }

    /// Removes the bar, or ends the lines.
    pub fn finish(&self) {
        set_progress_bar(None);
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
        if let Some((sender, printer)) = self.log.lock().printer.take() {
            drop(sender);
            let _ = printer.join();
        }
    }

    /// Tells a log at once of work that a run does not always have to do.
    fn announce(&self, event: Event) {
        let is_first = |has_shown: &mut bool| !std::mem::replace(has_shown, true);
        match event {
            Event::Built { was_cached: false }
                if is_first(&mut self.log.lock().has_shown_building) =>
            {
                self.log("building");
            }
            Event::Generated { was_cached: false }
                if is_first(&mut self.log.lock().has_shown_generating) =>
            {
                self.log("generating");
            }
            Event::Precompiling(name) => self.log(&format!("precompiling {name}")),
            Event::Inferring { problem, .. } => {
                self.log(&format!("{}finding the time limit", problem_prefix(problem)));
            }
            Event::Timing { problem, round: 0, .. } => {
                self.log(&format!("{}timing", problem_prefix(problem)));
            }
            _ => {}
        }
    }

    fn continue_uncounted(&self, stage: &mut Stage, name: &'static str) {
        if stage.name != name || stage.total > 0 || stage.message.is_empty() {
            self.start(stage, name, 0);
        }
    }

    fn start(&self, stage: &mut Stage, name: &'static str, total: usize) {
        *stage = Stage { name, total, ..Stage::default() };
        let Some(bar) = &self.bar else { return self.start_printer() };
        let template = match (name, total) {
            ("", _) => "{spinner} {elapsed}  {wide_msg}",
            (_, 0) => "{spinner} {prefix}  {elapsed}  {wide_msg}",
            ("judging", _) => "{prefix} {bar:16} {pos}/{len}  {eta} left  {wide_msg}",
            _ => "{prefix} {bar:16} {pos}/{len}  {elapsed}  {wide_msg}",
        };
        set_progress_bar(Some(bar.clone()));
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.set_length(total as u64);
        bar.set_prefix(name);
        bar.reset();
        bar.enable_steady_tick(Duration::from_millis(200));
    }

    fn start_printer(&self) {
        let log = &mut *self.log.lock();
        if log.printer.is_some() {
            return;
        }
        let (sender, receiver) = mpsc::channel();
        let stage = self.stage.clone();
        let print_lines = move || {
            let started = Instant::now();
            let pause = || (started.elapsed() / 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            while receiver.recv_timeout(pause()) == Err(RecvTimeoutError::Timeout) {
                let line = format!("[{} s] {}\n", started.elapsed().as_secs(), stage.lock().line());
                Console::default().print_to_stderr(&line);
            }
        };
        // A run that cannot start the thread only has no progress in its log.
        log.printer =
            thread::Builder::new().spawn(print_lines).ok().map(|printer| (sender, printer));
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.finish();
    }
}

impl Stage {
    fn details(&self) -> String {
        if self.verdicts.is_empty() {
            return self.message.clone();
        }
        strip_str(&verdict_counts(&self.verdicts)).to_string()
    }

    /// Such as `judging 40/90: 38 AC, 2 WA`.
    fn line(&self) -> String {
        let mut line = self.name.to_owned();
        if self.total > 0 {
            line += &format!(" {}/{}", self.done, self.total);
        }
        let details = self.details();
        if !line.is_empty() && !details.is_empty() {
            line += ": ";
        }
        line + &details
    }
}
