//! Makes the files of a case: an input with a generator, and an answer with a solver.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};

use super::case_file::CaseFile;
use super::files::{open_left_behind, write};
use super::pass::{Pass, TestPrograms};
use super::worker::Worker;
use super::{passes, verdict, warm};
use crate::build::{Runnable, copy_files};
use crate::fs::{extension, file_name, read_text};
use crate::model::{GeneratorCall, Limits, Program, TestRun, Verdict};
use crate::text::{ReadFrom, last_line};
use crate::units::GIB;

/// The time and the memory that a generator gets. A reference solution gets at least as much.
pub const GENERATION_TIME: Duration = Duration::from_secs(60);
pub const GENERATION_BYTES: u64 = 4 * GIB;
/// The name of the file that has a generator's standard output.
pub const STDOUT_FILE: &str = ".printed";

/// Fills `folder` with the generator's standard output and the files that it writes.
pub fn run_generator(
    worker: &mut Worker,
    generator: &Runnable,
    call: &GeneratorCall,
    folder: &Path,
) -> Result<()> {
    let run = |worker: &mut Worker| generate(worker, generator, call, folder);
    if needs_new_interpreter(&call.generator) {
        return run(worker);
    }
    warm::confirm_failure(worker, None, run, Result::is_err)
}

/// Whether a Python generator's inputs can vary only with the order of sets or with addresses,
/// which warm runs share.
fn needs_new_interpreter(generator: &Program) -> bool {
    let Some(path) = generator.path().filter(|path| extension(path) == "py") else { return false };
    let text = read_text(path).unwrap_or_default();
    let has_own_variety = text.contains("random") || text.contains("argv");
    !has_own_variety || text.contains("seed(id(") || text.contains("seed(hash(")
}

fn generate(
    worker: &mut Worker,
    generator: &Runnable,
    call: &GeneratorCall,
    folder: &Path,
) -> Result<()> {
    let private = worker.helper_runner.empty_folder()?;
    generator
        .copy_data_files(&private)
        .and_then(|()| copy_files(&call.data, &private))
        .context("cannot copy the generator's files")?;
    for (name, text) in &call.texts {
        write(&private.join(name), text.as_bytes())?;
    }
    let nested_file = call.file.as_deref().filter(|file| file.contains('/'));
    if let Some(file) = nested_file {
        fs::create_dir_all(private.join(file).with_file_name(""))?;
    }
    let limits = Limits {
        wall: GENERATION_TIME,
        ..Limits::new(GENERATION_TIME, GENERATION_BYTES, GENERATION_BYTES)
    };
    let mut launch = generator.launch(limits, &private);
    launch.words.extend(call.arguments.iter().map(Into::into));
    let finished = worker.helper_runner.run(&launch, None)?;
    if let Some(failure) = verdict::failure(&finished.execution, &limits, false) {
        bail!(with_last_line(failure.message, &finished.error_text()?));
    }
    for entry in fs::read_dir(&private)?.flatten() {
        if let Some(file) = open_left_behind(&entry.path()) {
            write(&folder.join(entry.file_name()), file)?;
        }
    }
    if let Some(name) = nested_file
        && let Some(file) = open_left_behind(&private.join(name))
    {
        write(&folder.join(file_name(name.as_ref())), file)?;
    }
    write(&folder.join(STDOUT_FILE), ReadFrom::new(&finished.output, 0))?;
    Ok(())
}

/// Writes the solver's output to `path`, ignoring the case's own answer. The inner error is the
/// solver's failure, and the outer one is any other.
pub fn make_answer(
    worker: &mut Worker,
    test: TestRun,
    programs: TestPrograms,
    path: &Path,
) -> Result<Result<()>> {
    let run = |worker: &mut Worker| write_answer(worker, test, programs, path);
    warm::confirm_failure(worker, Some(test), run, |result| !matches!(result, Ok(Ok(()))))
}

fn write_answer(
    worker: &mut Worker,
    test: TestRun,
    programs: TestPrograms,
    path: &Path,
) -> Result<Result<()>> {
    let input = CaseFile::input(test.problem, test.case)?;
    // The checker has no answer to judge by. It runs only where it must lead on to a later pass.
    let checker = if test.problem.settings.passes > 1 { programs.checker } else { None };
    let programs = TestPrograms { checker, ..programs };
    let pass = Pass { test, programs, input: &input, answer: None, checker_dir: None };
    let result = passes::run(worker, pass, None)?;

    let verdict = result.check.verdict;
    let is_checkers_verdict =
        checker.is_some() && programs.interactor.is_none() && result.check.is_from_checker;
    if !is_checkers_verdict && !verdict.is_clean() && verdict != Verdict::Partial {
        let cause = with_last_line(format!("{verdict}, {}", result.check.message), &result.stderr);
        ensure!(verdict.is_failure(), cause);
        return Ok(Err(anyhow::Error::msg(cause)));
    }
    match result.output {
        Some(output) => write(path, ReadFrom::new(&output, 0))?,
        None => write(path, io::empty())?,
    };
    Ok(Ok(()))
}

fn with_last_line(cause: String, stderr: &[u8]) -> String {
    match last_line(stderr) {
        Some(line) => format!("{cause} ({line})"),
        None => cause,
    }
}
