//! Shows a checker an output that did not come from a solver.

use anyhow::Result;

use super::checker::Desk;
use super::files::CaseFile;
use super::{Judge, Pass, Programs};
use crate::model::{Job, Verdict};

impl Judge<'_> {
    /// Whether the problem's checker passes an output that cannot be right.
    pub fn accepts_nonsense(&mut self, job: Job, programs: Programs) -> Result<bool> {
        let input = CaseFile::open(&job.case.input)?;
        let answer = job.case.answer.as_deref().map(CaseFile::open).transpose()?;
        let desk = Desk::new(&mut self.helpers)?;
        let pass =
            Pass { job, programs, input: &input, answer: answer.as_ref(), desk: Some(&desk) };
        let checked = self.check(pass, &b"?nonsense?\n"[..])?;
        // A message for the next pass may be anything.
        let is_final = desk.take_next_input(2)?.is_none();
        Ok(is_final && checked.is_some_and(|(ruling, _)| ruling.verdict == Verdict::Accepted))
    }
}
