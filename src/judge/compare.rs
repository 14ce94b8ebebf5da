//! Compares an output with the answer, for a problem without a checker of its own.

use std::os::unix::fs::FileExt;

use anyhow::{Context, Result, bail};

use super::case_file::{CaseFile, unreadable};
use super::pass::Pass;
use super::protocol::{CheckResult, CheckerScore};
use super::worker::JudgeContext;
use crate::diff::standard::{self, StandardResult};
use crate::diff::{self, DiffResult, FilePair};
use crate::fs::shown;
use crate::model::{Detail, StandardChecker, Verdict};
use crate::text::{Bom, ReadFrom, clean_text};

/// Judges an output of this length. A difference adds its diff and its hint to `detail`.
pub fn with_answer(
    context: JudgeContext,
    pass: Pass,
    output: &dyn FileExt,
    length: u64,
    detail: &mut Detail,
) -> Result<CheckResult> {
    let Some(answer) = pass.answer else {
        return Ok(CheckResult::new(Verdict::Unchecked, "there is no answer and no checker"));
    };
    let bom = Bom::of(&answer.file).with_context(|| unreadable(answer.path))?;
    if let Some(conversions) = context.conversions
        && bom == Some(Bom::Utf16)
        && !answer.is_raw
    {
        conversions.add_utf16_answer(answer.path);
    }
    if let Some(checker) = pass.test.problem.settings.standard_checker {
        return with_standard_checker(checker, answer, output);
    }
    let files = FilePair { answer: &answer.file, output, length: answer.length.max(length), bom };
    match diff::compare(files, pass.test.comparison()).with_context(|| unreadable(answer.path))? {
        DiffResult::Same { note } => {
            Ok(CheckResult::new(Verdict::Accepted, note.unwrap_or_default()))
        }
        DiffResult::Different(difference) => {
            detail.diff = difference.diff;
            detail.hint = difference.hint;
            Ok(CheckResult::new(Verdict::WrongAnswer, difference.message))
        }
    }
}

fn with_standard_checker(
    checker: StandardChecker,
    answer: &CaseFile,
    output: &dyn FileExt,
) -> Result<CheckResult> {
    let result = standard::check(checker, clean_text(&answer.file), ReadFrom::new(output, 0));
    Ok(match result.with_context(|| unreadable(answer.path))? {
        StandardResult::Accepted => CheckResult::new(Verdict::Accepted, ""),
        StandardResult::Partial { right, all } => CheckResult {
            score: Some(CheckerScore::Fraction(f64::from(right) / f64::from(all))),
            ..CheckResult::new(Verdict::Partial, format!("{right} of {all} lines are right"))
        },
        StandardResult::Rejected(message) => CheckResult::new(Verdict::WrongAnswer, message),
        StandardResult::BadAnswer(message) => {
            bail!("{} cannot read {}: {message}", checker.name(), shown(answer.path))
        }
    })
}
