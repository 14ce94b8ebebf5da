//! Runs a solver that opens named files, such as `ride.in` and `ride.out`.
//!
//! A solver first runs with standard streams. If it is seen to open a file that can be supplied, it
//! runs again with that file, and its later runs start with it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::batch_io;
use super::file_finder::{Finder, place_beside_case};
use super::opened::{Opened, is_named_like_input, may_be_case_file};
use super::pass::{Pass, PassResult};
use super::worker::Worker;
use crate::fs::{extension, file_name, shell_path};
use crate::model::{Clues, NamedFiles, Stdin, Verdict};
use crate::text::{escape, into_string, listed};

/// The most runs on one case. A solver that stops at a missing file shows only one in each.
const MOST_RUNS: usize = 12;
/// The name that a solver gets if it asks which file to read.
const TYPED_NAME: &str = "input.txt";

/// The last run of a solver on a case, with the files that it got.
struct Attempt {
    files: NamedFiles,
    result: PassResult,
    opened: Opened,
}

pub fn run(worker: &mut Worker, pass: Pass) -> Result<PassResult> {
    let problem = pass.test.problem;
    let is_unknown = problem.settings.supplies.data
        && !pass.programs.solver.named_files.lock().contains_key(&problem.folder);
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

/// The name under which the solver looks for its input, if it does not read standard input. The flag
/// says whether that is certain, which it is not if the solver was stopped before it did either.
pub fn input_name(worker: &mut Worker, pass: Pass) -> Result<(Option<PathBuf>, bool)> {
    let (result, opened) = batch_io::run(worker, pass, &NamedFiles::default())?;
    let finder = Finder::new(worker, pass, &opened);
    let name = finder.named_input().filter(|_| !opened.has_read_stdin).map(Path::to_owned);
    let is_certain = name.is_some() || opened.has_read_stdin || result.check.verdict.is_clean();
    Ok((name, is_certain))
}

fn run_with_its_files(worker: &mut Worker, pass: Pass) -> Result<PassResult> {
    let problem = pass.test.problem;
    let supplies = problem.settings.supplies;
    let remembered = &pass.programs.solver.named_files;
    let mut files = remembered.lock().get(&problem.folder).cloned().unwrap_or_default();
    files.input = files.input.filter(|_| supplies.input);
    files.output = files.output.filter(|_| supplies.output);
    // A file that lies beside one case is for that case, and comes before any other of its name.
    let is_shared = |(name, _): &(PathBuf, PathBuf)| {
        !place_beside_case(pass.test, name).is_some_and(|place| place.exists())
    };
    files.data.retain(is_shared);

    let mut attempt = run_until_supplied(worker, pass, files)?;
    // An empty input cannot show whether the solver reads standard input.
    let mut is_worth_remembering = supplies.data && pass.input.length > 0;
    if let Some(files) = with_doubtful_input(worker, pass, &attempt)? {
        let second = run_until_supplied(worker, pass, files)?;
        let has_passed = second.result.check.verdict == Verdict::Accepted;
        let asks_for_name = second.files.stdin == Stdin::InputName;
        if let Some(name) = second.files.input.as_deref()
            && second.result.check.verdict == Verdict::RuntimeError
            && attempt.result.check.verdict == Verdict::Accepted
        {
            bail!(
                "it reads {0} and not the case, and crashes if the case replaces that \
                 file; give `--input-file {0}` if that is its input, or else `--input-file ''`",
                escape(name.as_os_str().as_encoded_bytes())
            );
        }
        if has_passed || !attempt.opened.has_read_stdin || asks_for_name {
            attempt = second;
            is_worth_remembering &= has_passed && !asks_for_name;
        }
    }
    attempt = confirmed_with_input(worker, pass, attempt)?;

    let Attempt { files, mut result, opened } = attempt;
    let finder = Finder::new(worker, pass, &opened);
    // Such a file may be a leftover input or real data, so it is not replaced.
    if matches!(result.check.verdict, Verdict::Unchecked | Verdict::WrongAnswer)
        && supplies.input
        && pass.input.length > 0
        && files.input.is_none()
        && let Some(file) = finder.data_by_full_path()
    {
        let text = format!(
            "it reads {} by its full path, and not the case; if that is its input, make it read \
             standard input or open the plain name",
            escape(file_name(file))
        );
        ensure!(result.check.verdict != Verdict::Unchecked, text);
        result.detail.hint = Some(text);
    }
    if is_worth_remembering {
        let mut shared = files.clone();
        shared.data.retain(is_shared);
        remembered.lock().entry(problem.folder.clone()).or_default().update(&shared);
    }
    // The result changes if a data file does, or if one appears in a place that comes first.
    let data = files.data.iter().map(|(name, _)| name.as_path());
    let doubtful_input = files.input.as_deref().filter(|_| files.stdin == Stdin::EmptyLine);
    let names = data.chain(doubtful_input).chain(opened.missing());
    for place in names.filter(|_| supplies.data).flat_map(|name| finder.places_of_data(name)) {
        worker.solver_runner.add_used_file(&place);
    }
    if let Some(notes) = worker.context.notes {
        let output = opened.judged_file.as_deref().filter(|_| supplies.output);
        // A file that stood in for a missing one, in vain, was probably not the input.
        let is_vain = files.stdin == Stdin::EmptyLine
            && opened.has_read_stdin
            && !result.check.verdict.is_clean();
        notes.add_named_files(pass.test, files.input.as_deref().filter(|_| !is_vain), output);
    }
    if !result.check.verdict.is_clean() {
        let own_testing = finder.own_testing(&files);
        let mut clues = opened.clues();
        if files.stdin == Stdin::EmptyLine && opened.has_read_stdin {
            clues.missing_file = files.input.as_deref().map(|name| name.to_string_lossy().into());
        }
        let missing = opened.missing().filter(|name| may_be_case_file(name)).chain(doubtful_input);
        let missing = Vec::from_iter(missing.filter(|_| supplies.data));
        let may_lack_data = opened.has_read_stdin || result.check.verdict == Verdict::RuntimeError;
        if may_lack_data
            && let Some(file) =
                missing.iter().find_map(|name| finder.withheld_from_submission(name))
        {
            bail!(
                "it opens {}, which is not among its own files; `--stub {}` gives that to every submission, \
                 and a folder X.files beside the input X to one case",
                escape(file_name(&file)),
                shell_path(&file)
            );
        }
        let hidden = missing.into_iter().find(|name| finder.is_hidden(name));
        let hidden_file = hidden.map(|name| name.to_string_lossy().into());
        result.detail.clues = Clues { own_testing, hidden_file, ..clues };
        result.detail.clues.has_ignored_input &= files.input.is_none();
        result.detail.hint = hint(&result, &files, &finder).or(result.detail.hint.take());
    }
    Ok(result)
}

fn run_until_supplied(worker: &mut Worker, pass: Pass, mut files: NamedFiles) -> Result<Attempt> {
    let (mut result, mut opened) = batch_io::run(worker, pass, &files)?;
    for _ in 1..MOST_RUNS {
        let finder = Finder::new(worker, pass, &opened);
        let more = with_more_files(pass, &finder, &files, result.check.verdict);
        if more == files {
            break;
        }
        files = more;
        (result, opened) = batch_io::run(worker, pass, &files)?;
    }
    Ok(Attempt { files, result, opened })
}

/// A solver that has read an empty line may have passed by chance. One that only pauses also passes
/// with the input on standard input.
fn confirmed_with_input(worker: &mut Worker, pass: Pass, attempt: Attempt) -> Result<Attempt> {
    if attempt.files.stdin != Stdin::EmptyLine
        || !attempt.opened.has_read_stdin
        || attempt.result.check.verdict != Verdict::Accepted
    {
        return Ok(attempt);
    }
    let files = NamedFiles { stdin: Stdin::Input, ..attempt.files.clone() };
    let (result, opened) = batch_io::run(worker, pass, &files)?;
    Ok(Attempt { result, opened, ..attempt })
}

/// `files` with what the solver has just been seen to need.
fn with_more_files(
    pass: Pass,
    finder: &Finder,
    files: &NamedFiles,
    verdict: Verdict,
) -> NamedFiles {
    let supplies = pass.test.problem.settings.supplies;
    let opened = finder.opened;
    let wants_input = supplies.input && files.input.is_none() && !opened.has_read_stdin;
    let mut more = files.clone();
    if wants_input {
        more.input = finder.named_input().map(Path::to_owned);
    } else if files.stdin == Stdin::EmptyLine
        && let Some(name) = finder.named_input().filter(|name| name.is_relative())
    {
        // A missing data file was taken for the input, and it has now opened the real one.
        more.input = Some(name.into());
        more.stdin = Stdin::Input;
    }
    for name in opened.missing() {
        if supplies.data
            && more.input.as_deref() != Some(name)
            && more.data.iter().all(|(known, _)| known != name)
            && let Some(original) = finder.data_file(name)
        {
            more.data.push((name.into(), original));
        }
    }
    // A name that does not say what it is counts only if nothing else helps.
    if wants_input
        && more == *files
        && verdict != Verdict::Accepted
        && let Some(name) = finder.missing_text_file()
    {
        more.input = Some(name.into());
        more.stdin = Stdin::EmptyLine;
    }
    if supplies.output
        && opened.judged_file.is_none()
        && let Some(name) = finder.output(verdict)
        && opened.prefers_file(pass, &more, Some(name))
    {
        // It had the name already, and still could not write the file.
        more.needs_empty_output |= files.output.as_deref() == Some(name);
        more.output = Some(name.into());
    }
    more
}

/// The files for a second try of a solver whose input may be a file after all.
fn with_doubtful_input(
    worker: &Worker,
    pass: Pass,
    attempt: &Attempt,
) -> Result<Option<NamedFiles>> {
    let Attempt { files, result, opened } = attempt;
    let verdict = result.check.verdict;
    if !pass.test.problem.settings.supplies.input || files.input.is_some() {
        return Ok(None);
    }
    if !opened.has_read_stdin {
        let has_finished =
            matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::Unchecked);
        return if has_finished && pass.input.length > 0 {
            with_input_for_data_file(files)
        } else {
            Ok(None)
        };
    }
    if !matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
        return Ok(None);
    }
    if takes_input_for_name(worker, pass, opened) {
        let input = Some(TYPED_NAME.into());
        return Ok(Some(NamedFiles { input, stdin: Stdin::InputName, ..files.clone() }));
    }
    // It may have read standard input only to pause before it exits.
    let input = Finder::new(worker, pass, opened).named_input();
    Ok(input.map(|name| NamedFiles { input: Some(name.into()), ..files.clone() }))
}

/// `files` with the input in place of the only data file. If a solver has read nothing else, that is a
/// leftover input, whose answer fits or not by chance. Fails if there are several such files.
fn with_input_for_data_file(files: &NamedFiles) -> Result<Option<NamedFiles>> {
    let names = files.data.iter().map(|(name, _)| name).filter(|name| may_be_case_file(name));
    match Vec::from_iter(names)[..] {
        [] => Ok(None),
        [name] => {
            let mut other = NamedFiles { input: Some(name.clone()), ..files.clone() };
            other.data.retain(|(known, _)| known != name);
            Ok(Some(other))
        }
        ref several => bail!(
            "it reads {}, but not the case; name the one that is its input with `--input-file`",
            listed(several.iter().map(|name| escape(file_name(name))))
        ),
    }
}

/// Whether it looked for a file that is named after the input's first line or first word, though that
/// is not the name of a file.
fn takes_input_for_name(worker: &Worker, pass: Pass, opened: &Opened) -> bool {
    const LONGEST_PATH: usize = 4096;
    let head = into_string(pass.input.head(worker.context.cache, LONGEST_PATH).unwrap_or_default());
    let starts = [head.lines().next().map(str::trim), head.split_whitespace().next()];
    let is_start = |name: &&Path| starts.contains(&name.to_str().map(str::trim));
    opened.missing().filter(is_start).any(|name| !extension(name).starts_with(char::is_alphabetic))
}

/// A hint for a failure that has to do with the files that the solver opened.
fn hint(result: &PassResult, files: &NamedFiles, finder: &Finder) -> Option<String> {
    let (settings, opened) = (&finder.test.problem.settings, finder.opened);
    let clues = &result.detail.clues;
    if files.stdin == Stdin::InputName {
        return result.detail.hint.is_none().then(|| {
            format!(
                "it took the input for a file's name, so it got {TYPED_NAME}; \
             `--input-file ''` gives it the input itself"
            )
        });
    }
    let reads_both = opened.has_read_stdin && clues.hidden_file.is_none();
    if let Some(name) = files.input.as_deref().filter(|_| reads_both) {
        let shown = escape(file_name(name));
        return Some(if is_named_like_input(name) {
            format!("it reads both {shown} and standard input, but a case has one input")
        } else {
            format!("besides standard input it reads {shown}, which is not beside its source")
        });
    }
    if let Some(name) = clues.hidden_file.as_ref().or(clues.missing_file.as_ref()) {
        let hint = format!("it tried to open {}, which is not in its working folder", escape(name));
        if !opened.has_read_stdin && !settings.supplies.input && settings.input_file.is_none() {
            return Some(hint + "; this problem gives the input on standard input");
        } else if clues.hidden_file.is_some() {
            return Some(hint + "; under `strict`, put both in a folder below the project's root");
        } else if !opened.has_read_stdin
            || result.check.verdict == Verdict::RuntimeError
            // Many solvers look for `input.txt` before they read standard input.
            || (!is_named_like_input(name.as_ref()) && result.detail.hinted_flags().is_none())
        {
            return Some(hint);
        }
    }
    if let Some(name) = &clues.written_file
        && settings.output_file.is_none()
        && !opened.has_printed
    {
        return Some(format!("it wrote {}, but this problem judges standard output", escape(name)));
    }
    let name = file_name(finder.test.case.answer.as_deref()?);
    let is_own_output = opened.judged_file.as_deref().is_some_and(|file| file_name(file) == name);
    let has_no_hint = result.check.verdict == Verdict::WrongAnswer && result.detail.hint.is_none();
    (is_own_output && has_no_hint && settings.supplies.output).then(|| {
        format!("the solver writes {} itself, so that answer may be an old output", escape(name))
    })
}
