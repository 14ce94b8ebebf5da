//! Other settings for a solver that was built, and fails.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::alternative::{Alternative, PYTHON2_IS_MISSING};
use super::arguments::{input_as_argument, other_arguments, takes_arguments};
use super::modules::search_path;
use super::trials::{Trials, passes};
use crate::build::BuildError;
use crate::fs::{read_bytes, read_text, shell_word};
use crate::model::{Clues, Detail, Match, Program, TestResult, TestRun, Verdict};
use crate::runner::context::RunContext;
use crate::runner::programs::BuiltSolver;
use crate::text::{Conversion, ReadFrom, read_up_to};
use crate::units::MIB;

/// The encodings that are tried for a file that is not UTF-8. The last ones can decode anything.
static ENCODINGS: [&Encoding; 6] = [GBK, SHIFT_JIS, EUC_KR, BIG5, WINDOWS_1252, WINDOWS_1251];
/// The largest file whose encoding is examined.
const ENCODED_BYTES: u64 = 16 * MIB;
/// How Python 3 reports the names and the syntax that only Python 2 has.
#[rustfmt::skip]
const PYTHON2_SIGNS: [&str; 16] = [
    "'raw_input'", "'xrange'", "'unicode'", "'maxint'", "name 'long'", "name 'cmp'", "'iteritems'",
    "'itervalues'", "'has_key'", "'Queue'", "StringIO'", "named 'sets'", "'izip'", "'imap'",
    "'urllib2'", "Missing parentheses in call",
];

/// Errors that Python 2's lists and division cause in Python 3, but that ordinary mistakes cause too.
#[rustfmt::skip]
const WEAK_PYTHON2_SIGNS: [&str; 8] = [
    "'map'", "'filter'", "'zip'", "'range'", "'dict_", "name 'reduce'", "'float'", "not float",
];

/// Whether other settings are worth trying. After a `TLE` or `MLE` they are only if the solver has read nothing,
/// as one does that waits for the end of a file that it could not open.
pub fn may_have_hint(result: &TestResult) -> bool {
    match result.verdict {
        Verdict::WrongAnswer | Verdict::RuntimeError => true,
        Verdict::TimeLimit | Verdict::MemoryLimit => {
            result.detail.as_ref().is_some_and(|detail| detail.clues.has_read_nothing)
        }
        _ => false,
    }
}

/// A hint that names what makes the failed test run pass.
pub fn hint(
    context: &RunContext,
    built: BuiltSolver,
    test: TestRun,
    result: &TestResult,
) -> Option<String> {
    let detail = result.detail.as_deref()?;
    // Such a hint has been tried on the output itself.
    if let Some(flags) = detail.hinted_flags() {
        let hint = detail.hint.as_ref().filter(|_| flags == "--ignore-exit-code")?;
        let cause = "void main leaves the exit code to chance, so write int main";
        return has_void_main(&test.solver.program).then(|| format!("{cause}; {hint}"));
    }
    if test.problem.interactor.is_some() {
        return None;
    }
    let trials = &Trials { context, test, programs: built.programs };
    if matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
        return takes_arguments(&test.solver.program).then(|| input_as_argument(trials, detail))?;
    }
    python2(trials, &detail.stderr)
        .or_else(|| search_path(trials, &detail.stderr))
        .or_else(|| named_files(trials, &detail.clues))
        .or_else(|| standard_output(trials, &detail.clues))
        .or_else(|| input_as_argument(trials, detail))
        .or_else(|| without_exit_code(trials, result, !detail.output.is_empty()))
        .or_else(|| other_line_ends(trials))
        .or_else(|| other_encodings(trials))
        .or_else(|| other_arguments(trials, detail))
}

/// The flags with which a `WA` or an `RE` becomes a pass.
pub fn flags_that_pass(
    context: &RunContext,
    built: BuiltSolver,
    test: TestRun,
    result: TestResult,
) -> Option<String> {
    if !matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
        return None;
    }
    let tried = hint(context, built, test, &result);
    let mut detail = result.detail?;
    detail.hint = tried.or(detail.hint);
    detail.hinted_flags().map(String::from)
}

fn python2(trials: &Trials, stderr: &[String]) -> Option<String> {
    let Program::Source(source) = &trials.test.solver.program else { return None };
    let error = stderr.last()?;
    let has_sign = |signs: &[&str]| signs.iter().any(|sign| error.contains(sign));
    let is_certain = has_sign(&PYTHON2_SIGNS);
    if source.language.id != "python" || !(is_certain || has_sign(&WEAK_PYTHON2_SIGNS)) {
        return None;
    }
    let python2 = Alternative::OtherLanguage("python2");
    let result = match python2.build(trials.context, source)? {
        Ok(solver) => trials.run(trials.test, &solver),
        Err(BuildError::Missing(_)) if is_certain => return Some(PYTHON2_IS_MISSING.into()),
        Err(_) => return None,
    };
    let option = python2.option();
    Some(match (result.verdict, result.detail.as_deref().and_then(Detail::hinted_flags)) {
        (Verdict::Accepted, _) => passes(&option),
        (_, Some(more)) => passes(&format!("{option} {more}")),
        (verdict, None) if is_certain => {
            format!("this looks like Python 2; with `{option}` it gets {verdict}")
        }
        (_, None) => return None,
    })
}

fn named_files(trials: &Trials, clues: &Clues) -> Option<String> {
    let input = clues.missing_file.clone();
    let mut output = clues.written_file.clone();
    if input.is_none() && output.is_none() {
        return None;
    }
    let run = |output: &Option<String>| {
        trials.with_settings(|settings| {
            settings.input_file = input.clone().or(settings.input_file.take());
            settings.output_file = output.clone().or(settings.output_file.take());
        })
    };
    let mut result = run(&output);
    // Without its input, it may not have got as far as its output.
    if output.is_none()
        && let Some(name) =
            result.detail.as_ref().and_then(|detail| detail.clues.written_file.clone())
    {
        output = Some(name);
        result = run(&output);
    }
    let mut flags = Vec::new();
    flags.extend(input.iter().map(|name| format!("--input-file {}", shell_word(name))));
    flags.extend(output.iter().map(|name| format!("--output-file {}", shell_word(name))));
    (result.verdict == Verdict::Accepted).then(|| passes(&flags.join(" ")))
}

/// For a solver that opens an output file, but prints its answer.
fn standard_output(trials: &Trials, clues: &Clues) -> Option<String> {
    let is_worth_trying = clues.has_unjudged_prints && trials.test.problem.settings.supplies.output;
    (is_worth_trying && trials.passes_with(|settings| settings.supplies.output = false))
        .then(|| passes("--output-file ''"))
}

/// For a solver that prints prompts and then fails, as on "Press Enter to exit".
fn without_exit_code(trials: &Trials, result: &TestResult, has_printed: bool) -> Option<String> {
    let has_exit_code = result.usage.as_ref()?.exit.parse::<i32>().is_ok();
    if result.verdict != Verdict::RuntimeError
        || !has_exit_code
        || !has_printed
        || trials.test.problem.has_judge()
        || trials.test.comparison().mode == Match::Anything
    {
        return None;
    }
    let mode = [Match::Tail, Match::Numbers].into_iter().find(|&mode| {
        trials.passes_with(|settings| {
            settings.ignores_exit_code = true;
            settings.comparison.mode = mode;
        })
    })?;
    Some(passes(&format!("--ignore-exit-code --match {}", mode.name())))
}

fn other_line_ends(trials: &Trials) -> Option<String> {
    let file = File::open(&trials.test.case.input).ok()?;
    let length = file.metadata().ok()?.len();
    if trials.test.problem.settings.raw_input {
        return None;
    }
    if read_up_to(ReadFrom::new(&file, length.checked_sub(1)?), 1).ok()? != b"\n" {
        let mut case = trials.test.case.clone();
        Arc::make_mut(&mut case.settings).ends_every_line = true;
        if trials.passes_on(&case) {
            return Some(
                "the input has no final newline, and the solver passes if one is added".into(),
            );
        }
    }
    let was_converted = Conversion::of(&file, length).ok()?.is_some();
    (was_converted && trials.passes_with(|settings| settings.raw_input = true))
        .then(|| passes("--raw-input"))
}

fn other_encodings(trials: &Trials) -> Option<String> {
    let case = trials.test.case;
    let input = unless_utf8(&case.input);
    let answer = case.answer.as_deref().and_then(unless_utf8);
    let subject = match (&input, &answer) {
        (Some(_), Some(_)) => "the input and the answer are",
        (Some(_), None) => "the input is",
        (None, Some(_)) => "the answer is",
        (None, None) => return other_source_encoding(trials),
    };
    let folder = trials.context.host.folder().ok()?;
    let converted = |bytes: &[u8], encoding: &'static Encoding, name: &str| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
        let path = folder.path().join(name);
        fs::write(&path, text.as_bytes()).ok().map(|()| path)
    };
    let converted_case = |encoding| {
        let mut case = case.clone();
        if let Some(bytes) = &input {
            case.input = converted(bytes, encoding, "input")?;
        }
        if let Some(bytes) = &answer {
            case.answer = Some(converted(bytes, encoding, "answer")?);
        }
        Some(case)
    };
    let encoding = ENCODINGS
        .into_iter()
        .find(|&encoding| converted_case(encoding).is_some_and(|case| trials.passes_on(&case)));
    Some(match encoding {
        Some(encoding) => format!(
            "{subject} not UTF-8; the solver passes after a conversion from {} to UTF-8",
            encoding.name()
        ),
        None => format!("{subject} not UTF-8, but in an encoding such as GBK or Windows-1252"),
    })
}

fn other_source_encoding(trials: &Trials) -> Option<String> {
    let Program::Source(source) = &trials.test.solver.program else { return None };
    unless_utf8(&source.entry)?;
    let answer = read_bytes(trials.test.case.answer.as_deref()?, ENCODED_BYTES).ok()?;
    (!answer.is_ascii()).then(|| {
        "the answer is UTF-8, but the source is in an encoding such as GBK; save it as UTF-8".into()
    })
}

fn has_void_main(program: &Program) -> bool {
    let Program::Source(source) = program else { return false };
    source.language.id == "c"
        && read_text(&source.entry).is_ok_and(|text| text.contains("void main"))
}

/// A file's bytes, if they are text in an encoding that has no BOM and is not UTF-8.
fn unless_utf8(path: &Path) -> Option<Vec<u8>> {
    let bytes = read_bytes(path, ENCODED_BYTES).ok()?;
    let is_other_text = str::from_utf8(&bytes).is_err()
        && Encoding::for_bom(&bytes).is_none()
        && !bytes.contains(&0);
    is_other_text.then_some(bytes)
}
