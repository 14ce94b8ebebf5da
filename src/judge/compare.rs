//! Holds an output against the answer, where the problem has no checker of its own.

use std::os::unix::fs::FileExt;

use anyhow::{Context, Result, bail};

use super::files::unreadable;
use super::protocol::{Award, Ruling};
use super::{Judge, Pass};
use crate::diff::standard::{self, Finding};
use crate::diff::{self, Outcome, Pair};
use crate::model::{Detail, Match, Verdict};
use crate::text::{Mark, ReadFrom, clean_text, shown};

impl Judge<'_> {
    pub(super) fn compare(
        &self,
        pass: Pass,
        output: &dyn FileExt,
        length: u64,
        detail: &mut Detail,
    ) -> Result<Ruling> {
        let Some(answer) = pass.answer else {
            return Ok(Ruling::new(Verdict::Unchecked, "there is no answer and no checker"));
        };
        let (comparison, mark) = (pass.job.comparison(), answer.mark()?);
        if mark == Some(Mark::Utf16) && !matches!(comparison.mode, Match::Exact | Match::Spaces) {
            self.court.conversions.add_utf16_answer(answer.path);
        }
        if let Some(checker) = pass.job.problem.settings.standard_checker {
            let found =
                standard::check(checker, clean_text(&answer.file, mark), ReadFrom::new(output, 0));
            return Ok(match found.with_context(|| unreadable(answer.path))? {
                Finding::Accepted => Ruling::new(Verdict::Accepted, ""),
                Finding::Partial { right, all } => Ruling {
                    award: Some(Award::Share(f64::from(right) / f64::from(all))),
                    ..Ruling::new(Verdict::Partial, format!("{right} of {all} lines are right"))
                },
                Finding::Rejected(message) => Ruling::new(Verdict::WrongAnswer, message),
                Finding::BadAnswer(message) => {
                    bail!("{} cannot read {}: {message}", checker.name(), shown(answer.path))
                }
            });
        }
        let pair = Pair { answer: &answer.file, output, length: answer.length.max(length), mark };
        Ok(match diff::compare(pair, comparison).with_context(|| unreadable(answer.path))? {
            Outcome::Same { note } => Ruling::new(Verdict::Accepted, note.unwrap_or_default()),
            Outcome::Different(difference) => {
                (detail.diff, detail.hint) = (difference.diff, difference.hint);
                Ruling::new(Verdict::WrongAnswer, difference.message)
            }
        })
    }
}
