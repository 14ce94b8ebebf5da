//! `ojrun watch`: runs again whenever a file that the run depends on changes.

mod watcher;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::gate::Gate;
use super::options::RunOptions;
use super::terminal::Terminal;
use super::{keep, stages};
use crate::analysis::Status;
use crate::build::{BuildRunners, Precompilation};
use crate::discover::{Argument, ensure_exists};
use crate::exec::Cancel;
use crate::fs::{absolute, cache_folder, shown};
use crate::model::{Diagnostic, Diagnostics, Results, TestKey, Verdict};
use crate::report::{Console, show_diagnostic, summary};
use crate::runner::{self, NoProgress, RunContext};
use watcher::Watcher;

/// The most failures that are remembered, to be run first in the next round.
const MOST_FAILURES: usize = 1000;

pub fn watch(mut options: RunOptions) -> Result<Status> {
    ensure!(
        options.gate.against.is_empty(),
        "--against is too slow to run on every change; use `--baseline` with watch"
    );
    let interrupts = Cancel::on_signals().context("cannot watch for interrupts")?;
    let console = Console::new(options.reports.uses_stdout());
    let paths = watched_paths(&options.request.arguments)?;
    let mut ignored = options.written_paths()?;
    if let Some(cache) = cache_folder() {
        ignored.push(cache.canonicalize().unwrap_or(cache));
    }
    let mut failures = BTreeSet::new();
    loop {
        let watcher = Watcher::new(&paths, ignored.clone());
        let mut precompilation = None;
        if let Err(error) = round(&options, &watcher, &mut failures, &mut precompilation)
            && !watcher.has_fired()
        {
            show_diagnostic(&Diagnostic::error(&error));
        }
        options.resume = true;
        if !watcher.has_fired() && !interrupts.is_requested() {
            console.print_to_stderr("Watching for changes. Press Ctrl-C to stop.\n");
            if let Some(precompilation) = precompilation {
                precompile(&options, &watcher, &precompilation);
            }
        }
        let changed = watcher.wait(|time| {
            std::thread::sleep(time);
            !interrupts.is_requested()
        });
        if let Some(signal) = interrupts.signal() {
            return Ok(Status::Interrupted { signal });
        }
        let changed = changed.map(shown).unwrap_or_default();
        console.clear_screen();
        console.print(&summary::rule(&format!("{changed} has changed")));
    }
}

/// The absolute paths that the command line names, and the working folder unless it names a path.
fn watched_paths(arguments: &[Argument]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for argument in arguments {
        if let Argument::Path(path) | Argument::Solver(path) = argument {
            ensure_exists(path)?;
            paths.push(absolute(path)?);
        }
    }
    if !arguments.iter().any(|argument| matches!(argument, Argument::Path(_))) {
        paths.push(std::env::current_dir()?);
    }
    Ok(paths)
}

/// One run, which a change cancels. It starts with `failures`, and updates them. It sets `precompilation`
/// to what would make the next round's builds faster.
fn round(
    options: &RunOptions,
    watcher: &Watcher,
    failures: &mut BTreeSet<TestKey>,
    precompilation: &mut Option<Precompilation>,
) -> Result<()> {
    let terminal = Terminal::new(&options.reports);
    let (mut problems, scope) = stages::discover(options, &terminal)?;
    watcher.add_problems(&problems);
    let destinations = stages::check_destinations(options, &problems, &terminal)?;
    let gate = Gate::load(options, &problems, &scope)?;
    let (mut context, id) = stages::start(options, &mut problems, &gate, &terminal)?;
    context.builder.will_idle = true;

    let urgent = Vec::from_iter(failures.iter().cloned());
    let work = || {
        let programs = runner::build_all(&context, &problems);
        let prepared = runner::prepare(&context, problems, programs);
        watcher.add_inputs(context.cache());
        keep::keep_cases(options, &prepared.problems)?;
        let mut report = stages::judge(options, &context, &prepared, &id, &gate, &urgent);
        gate.find_regressions(&context, &prepared, &mut report);
        watcher.add_inputs(context.cache());
        anyhow::Ok((prepared.problems, report))
    };
    let (problems, mut report) = watcher.during(work, || context.host.cancel.request())?;

    *precompilation = context.builder.idle_precompilation.lock().take();
    update_failures(&report.results, failures);
    if watcher.has_fired() {
        stages::close_journal(&mut context);
    } else {
        stages::summarise(options, &context, &problems, &mut report, &terminal);
        stages::finish(options, context, &problems, report, &destinations, &terminal);
    }
    Ok(())
}

/// Makes a precompilation's result while the user edits. A change cancels that, and a failure costs only time.
fn precompile(options: &RunOptions, watcher: &Watcher, precompilation: &Precompilation) {
    let unshown = Arc::new(Diagnostics::new(|_| {}));
    let Ok(context) = RunContext::new(&[], 1, options.workers, unshown, Arc::new(NoProgress))
    else {
        return;
    };
    let work = || context.builder.precompile(&mut BuildRunners::new(&context.host), precompilation);
    watcher.during(work, || context.host.cancel.request());
}

/// Adds the new failures and removes those that pass now. A test that did not run stays as it was.
fn update_failures(results: &Results, failures: &mut BTreeSet<TestKey>) {
    results.for_each(|result| {
        if matches!(result.verdict, Verdict::Skipped | Verdict::CompileError) {
            return;
        }
        if !result.is_unexpected() {
            failures.remove(&result.key().owned());
        } else if failures.len() < MOST_FAILURES {
            failures.insert(result.key().owned());
        }
    });
}
