//! `ojrun grade`: judges a class, and writes its sheet and each student's feedback.

mod feedback_folder;
mod regrade;
mod sheet_file;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::gate::Gate;
use super::options::RunOptions;
use super::stages;
use super::terminal::Terminal;
use crate::analysis::Status;
use crate::analysis::class::ClassGrades;
use crate::discover::{Class, discover_class};
use crate::fs::absolute;
use crate::model::{Diagnostic, Diagnostics, Report};
use crate::report::class::{stored, summary};
use crate::report::{Destination, LiveOutput};
use crate::runner::{self, Event, Progress};
use crate::text::counted;
use feedback_folder::FeedbackFolder;
use sheet_file::SheetFile;

pub struct GradeOptions {
    /// The folder or the zip with the students' files.
    pub submissions: PathBuf,
    pub sheet: PathBuf,
    pub feedback: Option<PathBuf>,
    /// The cases, the rules and the other reports.
    pub run: RunOptions,
}

pub fn grade(options: &GradeOptions) -> Result<Status> {
    let run = &options.run;
    let terminal = if Destination::is_stdout(&options.sheet) {
        Terminal::beside_report(run.reports.verbosity)
    } else {
        Terminal::new(&run.reports)
    };
    let mut outputs = run.written_paths()?;
    for path in options.feedback.iter().chain([&options.sheet]) {
        outputs.push(absolute(path)?);
    }
    let mut class = discover_class(&options.submissions, &run.request, &outputs)?;
    terminal.diagnostics.extend(class.diagnostics.iter().cloned());
    let destinations = stages::check_destinations(run, &class.problems, &terminal)?;
    let sheet = SheetFile::prepare(&options.sheet, &options.submissions, run, &class)?;
    let feedback = options.feedback.as_deref().map(|path| FeedbackFolder::prepare(path, &class));
    let feedback = feedback.transpose()?;

    regrade::note_rules(run, &mut class);
    let (mut report, signal) = judge(run, &mut class, &terminal)?;
    let is_incomplete = !terminal.diagnostics.incomplete().is_empty();
    let results = report.results.clone();
    let grades = ClassGrades::of(&class, &results, is_incomplete);
    report.class = Some(stored::sheet(&grades));
    let mut written = destinations.write(&mut report, &terminal.diagnostics, signal.is_some());
    if let Some(feedback) = &feedback {
        match feedback.write(&grades) {
            Ok(name) => written.insert(0, name),
            Err(error) => terminal.diagnostics.add(Diagnostic::error(&error)),
        }
    }
    match sheet.write(&grades) {
        Ok(()) if matches!(sheet.destination, Destination::File(_)) => {
            written.insert(0, sheet.destination.name())
        }
        Ok(()) => {}
        Err(error) => terminal.diagnostics.add(Diagnostic::error(&error)),
    }
    terminal.live.print_unless_quiet(&summary::table(&grades));
    terminal.print(&summary::conclusion(&grades, &written));
    terminal.print(&summary::regrade_hint(&grades, &regrade::typed_command()));
    Ok(conclude(&grades, &terminal, signal))
}

/// Judges the students' programs. Returns the results, and the signal that interrupted the run.
fn judge(
    options: &RunOptions,
    class: &mut Class,
    terminal: &Terminal,
) -> Result<(Report, Option<u8>)> {
    let mut problems = class.problems.clone();
    let gate = Gate::default();
    let (mut context, id) = stages::start(options, &mut problems, &gate, terminal)?;
    context.progress = Arc::new(ProgressOnly(terminal.live.clone()));
    context.diagnostics = Arc::new(Diagnostics::new(|_| {}));
    // The sandbox protects their cases all the same.
    problems.retain(|problem| !problem.solvers.is_empty());
    let programs = runner::build_all(&context, &problems);
    let prepared = runner::prepare(&context, problems, programs);
    let report = stages::judge(options, &context, &prepared, &id, &gate, &[]);
    stages::check_files(&context);
    terminal.live.finish();
    stages::close_journal(&mut context);
    terminal.diagnostics.extend(class.take_as_notes(context.diagnostics.sorted()));
    Ok((report, context.host.cancel.signal()))
}

/// Shows a run's progress without its results, since a class has hundreds of failures.
struct ProgressOnly(Arc<LiveOutput>);

impl Progress for ProgressOnly {
    fn show(&self, event: Event) {
        if !matches!(event, Event::Row(..)) {
            self.0.show(event);
        }
    }
}

/// The exit status, which does not depend on how well the students did.
fn conclude(grades: &ClassGrades, terminal: &Terminal, signal: Option<u8>) -> Status {
    let console = &terminal.live.console;
    if let Some(signal) = signal {
        console.print_to_stderr("Interrupted. A student who was not judged to the end has `?`.\n");
        return Status::Interrupted { signal };
    }
    if let Some(first) = grades.ungraded().next() {
        console.print_to_stderr(&format!(
            "Incomplete: {} could not be graded; the sheet has `?` and the reason. For {}: {}\n",
            counted(grades.ungraded().count(), "student"),
            first.student.name,
            first.notes.join("; ")
        ));
        return Status::Incomplete;
    }
    if terminal.diagnostics.incomplete().is_empty() { Status::Success } else { Status::Incomplete }
}
