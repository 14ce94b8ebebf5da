//! `ojrun run`: judges everything, and writes the reports.

use anyhow::Result;

use super::gate::Gate;
use super::options::RunOptions;
use super::terminal::Terminal;
use super::{keep, stages};
use crate::analysis::Status;
use crate::runner;

pub fn run(options: &RunOptions) -> Result<Status> {
    let terminal = Terminal::new(&options.reports);
    let (mut problems, scope) = stages::discover_and_try(options, &terminal)?;
    let destinations = stages::check_destinations(options, &problems, &terminal)?;
    let mut gate = Gate::load(options, &problems, &scope)?;
    let (context, id) = stages::start(options, &mut problems, &gate, &terminal)?;

    // Both of these need the answers' files.
    if options.keep_cases.is_none() && options.gate.against.is_empty() {
        runner::defer_answers(&mut problems);
    }
    let programs = runner::build_all(&context, &problems);
    let prepared = runner::prepare(&context, problems, programs);
    keep::keep_cases(options, &prepared.problems)?;
    gate.judge_revisions(&context, &prepared)?;
    let mut report = stages::judge(options, &context, &prepared, &id, &gate, &[]);
    gate.find_regressions(&context, &prepared, &mut report);

    stages::summarise(options, &context, &prepared.problems, &mut report, &terminal);
    stages::check_files(&context);
    Ok(stages::finish(options, context, &prepared.problems, report, &destinations, &terminal))
}
