//! Runs a solver that opens named files, such as `ride.in` and `ride.out`.
//!
//! A solver first runs with standard streams. If it is seen to open a file that can be supplied, it
//! runs again with that file, and its later runs start with it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::batch_io;
use super::opened::{
    OUTPUT_NAME, Opened, is_named_like_answer, is_named_like_input, may_be_case_file,
};
use super::pass::{Pass, PassResult};
use super::worker::Worker;
use crate::exec::lacks_broker;
use crate::fs::file_name;
use crate::model::{NamedFiles, Program, Sandbox, TestRun, Verdict};
use crate::text::escape;

/// The most runs on one case. A solver that stops at a missing file shows only one in each.
const MOST_RUNS: usize = 12;

pub fn run(worker: &mut Worker, pass: Pass) -> Result<PassResult> {
    let is_unknown = pass.test.problem.settings.supplies.data
        && pass.programs.solver.named_files.lock().is_none();
    if !is_unknown || worker.solver_runner.is_observing() {
        return run_with_its_files(worker, pass);
    }
    worker.solver_runner.start_observing();
    let result = run_with_its_files(worker, pass);
    let observation = worker.solver_runner.stop_observing();
    if observation.was_slowed || observation.may_have_failed_a_call {
        return run_with_its_files(worker, pass);
    }
    result
}

/// The name under which the solver looks for its input, if it does not read standard input.
pub fn input_name(worker: &mut Worker, pass: Pass) -> Result<Option<PathBuf>> {
    let (_, opened) = batch_io::run(worker, pass, &NamedFiles::default())?;
    let finder = Finder { test: pass.test, opened: &opened, sandbox: worker.context.host.sandbox };
    Ok(finder.named_input().filter(|_| !opened.has_read_stdin).map(Path::to_owned))
}

fn run_with_its_files(worker: &mut Worker, pass: Pass) -> Result<PassResult> {
    let supplies = pass.test.problem.settings.supplies;
    let remembered = &pass.programs.solver.named_files;
    let mut files = remembered.lock().clone().unwrap_or_default();
    files.input = files.input.filter(|_| supplies.input);
    files.output = files.output.filter(|_| supplies.output);
    files.data.retain(|_| supplies.data);

    let (mut result, mut opened) = batch_io::run(worker, pass, &files)?;
    let mut is_certain = pass.input.length > 0;
    for _ in 1..MOST_RUNS {
        let Some(more) = with_more_files(worker, pass, &files, &opened, result.check.verdict)
        else {
            break;
        };
        // A data file may turn out to be the input.
        is_certain &= more.data.len() >= files.data.len();
        files = more;
        (result, opened) = batch_io::run(worker, pass, &files)?;
    }
    if supplies.data {
        let has_proved_it = pass.input.length > 0 && result.check.verdict == Verdict::Accepted;
        if is_certain || has_proved_it {
            remembered.lock().get_or_insert_default().update(&files);
        }
    }
    if let Some(notes) = worker.context.notes {
        let output = opened.judged_file.as_deref().filter(|_| supplies.output);
        notes.add_named_files(pass.test, files.input.as_deref(), output);
    }
    if !result.check.verdict.is_clean() {
        add_clues(&mut result, pass, &files, &opened);
    }
    Ok(result)
}

/// `files` with what the solver has just been seen to need, if there is anything new.
fn with_more_files(
    worker: &mut Worker,
    pass: Pass,
    files: &NamedFiles,
    opened: &Opened,
    verdict: Verdict,
) -> Option<NamedFiles> {
    let supplies = pass.test.problem.settings.supplies;
    let finder = Finder { test: pass.test, opened, sandbox: worker.context.host.sandbox };
    let wants_input = supplies.input && files.input.is_none() && !opened.has_read_stdin;
    let mut more = files.clone();
    if wants_input {
        more.input = finder.named_input().map(Path::to_owned);
    }
    for name in
        opened.missing().filter(|name| supplies.data && Some(*name) != more.input.as_deref())
    {
        for original in finder.places_of_data(name) {
            worker.solver_runner.add_used_file(&original);
            if finder.is_data_file(&original) && more.data.iter().all(|(known, _)| known != name) {
                more.data.push((name.into(), original));
            }
        }
    }
    // A name that does not say what it is counts only if nothing else helps.
    if wants_input && more == *files && verdict != Verdict::Accepted {
        more.input = finder.missing_text_file().map(Path::to_owned);
        if let [(name, _)] = &files.data[..]
            && more.input.is_none()
            && may_be_case_file(name)
            && verdict == Verdict::WrongAnswer
        {
            more.input = Some(name.clone());
            more.data.clear();
        }
    }
    if supplies.output
        && opened.judged_file.is_none()
        && let Some(name) = finder.output(verdict)
        && opened.prefers_file(pass, &more, Some(name))
    {
        more.output = Some(name.into());
    }
    (more != *files).then_some(more)
}

fn add_clues(result: &mut PassResult, pass: Pass, files: &NamedFiles, opened: &Opened) {
    let settings = &pass.test.problem.settings;
    let clues = opened.clues();
    if let Some(name) = clues.missing_file.as_ref().map(escape) {
        let mut hint = format!("it tried to open {name}, which is not in its working folder");
        if !settings.supplies.input && settings.input_file.is_none() && clues.has_ignored_stdin {
            hint += "; this problem gives the input on standard input";
        }
        if clues.has_ignored_stdin || result.check.verdict == Verdict::RuntimeError {
            result.detail.hint = Some(hint);
        }
    } else if let Some(name) = clues.written_file.as_ref().map(escape)
        && settings.output_file.is_none()
        && !opened.has_printed
    {
        result.detail.hint =
            Some(format!("it wrote {name}, but this problem judges standard output"));
    }
    if let Some(name) = files.input.as_deref().filter(|_| opened.has_read_stdin) {
        let name = escape(file_name(name));
        result.detail.hint =
            Some(format!("it reads both {name} and standard input, but a case has one input"));
    }
    result.detail.clues = clues;
}

/// Finds the input, the output and the data files among those that a solver has opened.
struct Finder<'a> {
    test: TestRun<'a>,
    opened: &'a Opened,
    sandbox: Sandbox,
}

impl<'a> Finder<'a> {
    /// The first file that it tried to read and that is an input, by its name or as a case's.
    fn named_input(&self) -> Option<&'a Path> {
        let mut inputs = Vec::new();
        for (name, exists) in &self.opened.read {
            let is_supplied = *exists && name.is_relative();
            if !is_supplied
                && self.can_place(name)
                && (is_named_like_input(name) || self.is_case_input(name))
            {
                inputs.push((name.as_path(), *exists));
            }
        }
        // A program that reads several inputs is not solving one case.
        let existing = inputs.iter().filter(|(_, exists)| *exists).count();
        inputs.first().filter(|_| existing < 2).map(|&(name, _)| name)
    }

    fn is_case_input(&self, name: &Path) -> bool {
        let problem = self.test.problem;
        let is_near = name.is_relative() || name.starts_with(&problem.folder);
        is_near
            && !is_named_like_answer(name)
            && self.test.solver.program.path() != Some(name)
            && problem.all_cases().any(|case| case.input.file_name() == name.file_name())
    }

    fn missing_text_file(&self) -> Option<&'a Path> {
        let mut missing = self.opened.missing();
        missing.find(|name| {
            may_be_case_file(name) && !is_named_like_answer(name) && self.can_place(name)
        })
    }

    /// The file that it writes its output to.
    fn output(&self, verdict: Verdict) -> Option<&'a Path> {
        let written = self.opened.written.iter().map(PathBuf::as_path);
        let written = Vec::from_iter(written.filter(|name| self.can_place(name)));
        let by_name =
            written.iter().find(|name| **name == OUTPUT_NAME || is_named_like_answer(name));
        match (by_name, &written[..]) {
            (Some(name), _) => Some(name),
            (None, [only]) if only.is_relative() && verdict != Verdict::Accepted => Some(only),
            _ => None,
        }
    }

    /// Whether a private file can be put under this name. Outside its folder, that takes the broker.
    fn can_place(&self, name: &Path) -> bool {
        let is_inside = name.is_relative() && name.iter().all(|part| part != "..");
        is_inside || (self.sandbox != Sandbox::Off && !lacks_broker(self.sandbox))
    }

    /// Where the user may keep a file that the solver looks for in its working folder.
    fn places_of_data(&self, name: &Path) -> Vec<PathBuf> {
        let Some(source) = self.test.solver.program.path() else { return Vec::new() };
        let mut places = vec![source.with_file_name(name), self.test.problem.folder.join(name)];
        places.dedup();
        places.retain(|_| self.can_place(name) && !file_name(name).starts_with(['.', '<']));
        places
    }

    /// Whether the solver may have a copy of a file. It never gets one of a case, or of settings.
    fn is_data_file(&self, path: &Path) -> bool {
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
            return false;
        };
        let problem = self.test.problem;
        let settings_files = problem.settings_files.iter().map(PathBuf::as_path);
        let mut withheld = problem.case_files().chain(settings_files);
        !is_named_like_answer(path)
            && !is_named_like_answer(&real)
            && (self.sandbox != Sandbox::Strict
                || is_readable(&self.test.solver.program, path, &real))
            && !withheld.any(|file| file.canonicalize().is_ok_and(|other| other == real))
    }
}

/// Whether `strict` lets a program read a file, which has this real path.
fn is_readable(program: &Program, path: &Path, real: &Path) -> bool {
    match (program.submission(), program) {
        (Some(submission), _) => submission.has(path),
        (None, Program::Source(source)) => {
            let mut readable = source.readable.iter().flat_map(|own| own.canonicalize());
            readable.any(|own| real.starts_with(own))
        }
        (None, _) => false,
    }
}
