//! Runs an input validator on one case.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use regex::bytes::Regex;

use super::case_file::CaseFile;
use super::files::{copy_contents, write};
use super::worker::Worker;
use super::{verdict, warm};
use crate::build::Runnable;
use crate::exec::Finished;
use crate::fs::read_text;
use crate::model::{Case, Exit, Limits, Problem, Validator, ValidatorCall, Verdict};
use crate::text::{ReadFrom, byte_regex, escape, last_line};
use crate::units::{GIB, MIB};

const TIME_LIMIT: Duration = Duration::from_secs(60);

const FAULT: &str = "(?:invalid|not valid|wrong|incorrect|bad|fail(?:ed)?|errors?)";
/// A line that may call an input invalid.
static REJECTION: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(&format!(r"(?i-u)(?:\b|\dm){FAULT}\b")));
/// Such a line that says that there is no fault, as `failed: 0` and `no errors` do.
static COUNT_OF_NONE: LazyLock<Regex> = LazyLock::new(|| {
    let after = r"\W*(?:0|none|false|free)\s*(?:[,;]|$)";
    byte_regex(&format!(r"(?i-u){FAULT}{after}|(?:^|[^\w=]\s|\bwith )(?:0|no) {FAULT}"))
});
/// What a source has if it can reject an input by its exit code.
static CAN_FAIL: LazyLock<Regex> = LazyLock::new(|| {
    byte_regex(r"(?i-u)assert|exit|raise|throw|abort|panic|testlib|\breturn +-?[1-9]")
});

/// Returns the reason if the validator rejects the input.
pub fn run_validator(
    worker: &mut Worker,
    problem: &Problem,
    case: &Case,
    validator: &Validator,
    runnable: &Runnable,
) -> Result<Option<String>> {
    let mut run = |call| {
        let run = |worker: &mut Worker| run_once(worker, problem, case, validator, runnable, call);
        warm::confirm_failure(worker, None, run, |result| !matches!(result, Ok(None)))
    };
    let Some(calls) = case.settings.validator_calls.get(&validator.name) else {
        return run(None);
    };
    for call in calls {
        if let Some(reason) = run(Some(call))? {
            return Ok(Some(format!(
                "{reason} (its arguments are `{}`)",
                escape(call.arguments.join(" "))
            )));
        }
    }
    Ok(None)
}

fn run_once(
    worker: &mut Worker,
    problem: &Problem,
    case: &Case,
    validator: &Validator,
    runnable: &Runnable,
    call: Option<&ValidatorCall>,
) -> Result<Option<String>> {
    let original = CaseFile::input(problem, case)?;
    let converted = if validator.takes_raw_input {
        None
    } else {
        original.converted_copy(worker.context.cache)?
    };
    let input = converted.as_ref().map_or(&original.file, |(copy, _)| copy);
    let folder = worker.helper_runner.empty_folder()?;
    runnable.copy_data_files(&folder).context("cannot copy the validator's files")?;
    if let Some(attachments) = &case.settings.attachments {
        copy_contents(attachments, &folder)?;
    }

    let limits = Limits { wall: TIME_LIMIT, ..Limits::new(TIME_LIMIT, 4 * GIB, 64 * MIB) };
    let mut launch = runnable.launch(limits, &folder);
    if let Some(call) = call {
        write(&folder.join(call.input_name), ReadFrom::new(input, 0))?;
        launch.words.extend(call.arguments.iter().map(Into::into));
        launch
            .env
            .extend(call.variables.iter().map(|(name, value)| ((*name).into(), value.into())));
    } else if validator.takes_path {
        launch.words.push(write(&folder.join("input.txt"), ReadFrom::new(input, 0))?.into());
    }
    for name in ["", &validator.name] {
        if let Some(arguments) = case.settings.validator_arguments.get(name) {
            launch.words.extend(arguments.iter().map(Into::into));
        }
    }
    launch.words.extend(case.settings.solver_arguments.iter().map(Into::into));
    launch.access.allow_reading(original.path);
    let finished = worker.helper_runner.run(&launch, Some(input))?;

    // Many validators reject an input by failing an assertion, so a crash is a rejection.
    if let Some(failure) = verdict::failure(&finished.execution, &limits, false)
        && failure.verdict != Verdict::RuntimeError
    {
        bail!("{} failed: {}", validator.name, failure.message);
    }
    let exit = finished.execution.exit;
    if matches!(exit, Exit::Code(code) if validator.accepting_codes.contains(&code)) {
        return printed_rejection(validator, &finished);
    }
    let reason = last_line(&finished.error_text()?)
        .or(last_line(&finished.output_head(4096)?))
        .unwrap_or_else(|| format!("its exit status is {exit}"));
    Ok(Some(format!("{} rejects the input: {reason}", validator.name)))
}

/// The reason, if a validator has printed `INVALID`, or the like while it has no other way to reject.
fn printed_rejection(validator: &Validator, finished: &Finished) -> Result<Option<String>> {
    let printed = [finished.output_head(4096)?, finished.error_text()?].join(&b'\n');
    let mut lines = printed.split(|&byte| byte == b'\n');
    let Some(line) = lines.find(|line| REJECTION.is_match(line) && !COUNT_OF_NONE.is_match(line))
    else {
        return Ok(None);
    };
    let source = validator.program.path().and_then(|path| read_text(path).ok());
    let is_plain = line.trim_ascii().to_ascii_lowercase().starts_with(b"invalid");
    if !is_plain && source.is_none_or(|text| CAN_FAIL.is_match(text.as_bytes())) {
        return Ok(None);
    }
    let line = escape(line.trim_ascii());
    Ok(Some(format!("{} prints \"{line}\", although it exits with code 0", validator.name)))
}
