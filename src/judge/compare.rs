//! Holds an output against the answer, where the problem has no checker of its own.

use std::os::unix::fs::FileExt;

use anyhow::{Context, Result, bail};

use super::files::unreadable;
use super::protocol::{Award, CheckResult};
use super::{Judge, Pass};
use crate::diff::standard::{self, StandardResult};
use crate::diff::{self, DiffResult, FilePair};
use crate::fs::shown;
use crate::model::{Detail, Match, Verdict};
use crate::text::{Bom, ReadFrom, clean_text};

impl Judge<'_> {
    pub(super) fn compare(
        &self,
        pass: Pass,
        output: &dyn FileExt,
        length: u64,
        detail: &mut Detail,
    ) -> Result<CheckResult> {
        let Some(answer) = pass.answer else {
            return Ok(CheckResult::new(Verdict::Unchecked, "there is no answer and no checker"));
        };
        let (comparison, bom) = (pass.job.comparison(), answer.bom()?);
        if bom == Some(Bom::Utf16) && !matches!(comparison.mode, Match::Exact | Match::Spaces) {
            self.court.conversions.add_utf16_answer(answer.path);
        }
        if let Some(checker) = pass.job.problem.settings.standard_checker {
            let found =
                standard::check(checker, clean_text(&answer.file), ReadFrom::new(output, 0));
            return Ok(match found.with_context(|| unreadable(answer.path))? {
                StandardResult::Accepted => CheckResult::new(Verdict::Accepted, ""),
                StandardResult::Partial { right, all } => CheckResult {
                    award: Some(Award::Share(f64::from(right) / f64::from(all))),
                    ..CheckResult::new(
                        Verdict::Partial,
                        format!("{right} of {all} lines are right"),
                    )
                },
                StandardResult::Rejected(message) => {
                    CheckResult::new(Verdict::WrongAnswer, message)
                }
                StandardResult::BadAnswer(message) => {
                    bail!("{} cannot read {}: {message}", checker.name(), shown(answer.path))
                }
            });
        }
        let pair =
            FilePair { answer: &answer.file, output, length: answer.length.max(length), bom };
        Ok(match diff::compare(pair, comparison).with_context(|| unreadable(answer.path))? {
            DiffResult::Same { note } => {
                CheckResult::new(Verdict::Accepted, note.unwrap_or_default())
            }
            DiffResult::Different(difference) => {
                (detail.diff, detail.hint) = (difference.diff, difference.hint);
                CheckResult::new(Verdict::WrongAnswer, difference.message)
            }
        })
    }
}
