//! `ojrun watch`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::run::{self, RunArgs};
use super::status::Status;
use crate::commands::watch::Watcher;
use crate::exec::Cancel;
use crate::fs::{absolute, cache_folder, shown};
use crate::model::{Diagnostic, Problem, Results, Verdict};
use crate::report::{Console, show_diagnostic, summary};

/// Of the last failures, this many go first.
const MOST_URGENT: usize = 1000;

/// What one round leaves to the next.
#[derive(Default)]
struct Memo {
    rounds: usize,
    failures: BTreeSet<[String; 3]>,
}

pub fn watch(args: RunArgs) -> Result<Status> {
    ensure!(
        !args.gate.has_revision(),
        "--against takes too long for every change; `--baseline` works here"
    );
    let (interrupts, console) = (
        Cancel::on_signals().context("cannot watch for interrupts")?,
        Console::new(args.outputs.uses_stdout()),
    );
    let typed = args.subject.paths.iter().chain(&args.subject.solvers);
    let mut paths: Vec<PathBuf> = typed
        .map(|it| {
            it.metadata()
                .and_then(|_| absolute(it))
                .with_context(|| format!("cannot open {}", shown(it)))
        })
        .collect::<Result<_>>()?;
    paths.extend(args.subject.paths.is_empty().then(std::env::current_dir).transpose()?);
    let written = args.outputs.paths().chain(args.running.kept_folders().map(PathBuf::as_path));
    let mut written: Vec<PathBuf> = written.map(absolute).collect::<Result<_, _>>()?;
    written.extend(cache_folder().map(|it| it.canonicalize().unwrap_or(it)));
    let mut memo = Memo::default();
    loop {
        let watcher = Watcher::new(&paths, written.clone());
        if let Err(error) = round(&args, &watcher, &mut memo) {
            show_diagnostic(&Diagnostic::error(&error));
        }
        if !watcher.has_fired() && !interrupts.is_requested() {
            console.print_to_stderr("Watching for changes; Ctrl-C ends it.\n");
        }
        let changed = watcher.wait(|time| {
            std::thread::sleep(time);
            !interrupts.is_requested()
        });
        match (interrupts.signal(), changed) {
            (Some(signal), _) => return Ok(Status::Interrupted { signal }),
            (None, changed) => console.print(&summary::rule(&format!(
                "{} has changed",
                changed.map(shown).unwrap_or_default()
            ))),
        }
    }
}

fn round(args: &RunArgs, watcher: &Watcher, memo: &mut Memo) -> Result<Status> {
    memo.rounds += 1;
    let mut session = args.open(memo.rounds > 1)?;
    watcher.add(session.problems.iter().flat_map(Problem::files));
    let stored =
        session.problems.iter().flat_map(|it| it.cases.iter()).filter(|it| it.recipe.is_none());
    BTreeSet::from_iter(stored.filter_map(|it| it.input.parent()))
        .into_iter()
        .for_each(|it| watcher.add_folder(it));
    (session.watcher, session.urgent) = (Some(watcher), memo.failures.iter().cloned().collect());
    run::judge(&mut session, &args.gate, |rows| note_failures(rows, &mut memo.failures))
}

/// A row that did not get to run stays as it was.
fn note_failures(rows: &Results, failures: &mut BTreeSet<[String; 3]>) {
    rows.for_each(|row| match row.verdict {
        Verdict::Skipped | Verdict::CompileError => {}
        _ if row.is_unexpected() && failures.len() < MOST_URGENT => {
            _ = failures.insert(row.names().map(String::from))
        }
        _ if row.is_unexpected() || failures.is_empty() => {}
        _ => _ = failures.remove(&row.names().map(String::from)),
    });
}
