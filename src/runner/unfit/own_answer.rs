//! The parts of a puzzle that share one input, and each write their own answer, as `output.txt` and
//! `output2.txt`. Only the first is paired with the input.

use super::cause::Cause;
use crate::fs::{file_name, shell_path, shell_word, shown};
use crate::model::{Case, PairRule, TestResult, TestRun, Verdict};
use crate::runner::context::RunContext;
use crate::runner::programs::BuiltSolver;

/// The cause of a `WA`, if the solver writes a file that is stored beside the answer, is in no case,
/// and has just what it writes.
pub fn cause(
    context: &RunContext,
    built: BuiltSolver,
    test: TestRun,
    result: &TestResult,
) -> Option<Cause> {
    let TestRun { problem, solver, case, .. } = test;
    let written = built.programs.solver.named_files.lock().get(&problem.folder)?.output.clone()?;
    let answer = case.answer.as_deref()?;
    let own = answer.with_file_name(written.file_name()?);
    let is_later_part = file_name(&own).replace(char::is_numeric, "") == file_name(answer);
    if result.verdict != Verdict::WrongAnswer
        || problem.has_judge()
        || !is_later_part
        || !own.is_file()
        || problem.case_files().any(|file| file == own)
    {
        return None;
    }
    let with_own_answer = Case { answer: Some(own.clone()), ..case.clone() };
    if built.run(&mut context.worker(), &with_own_answer).verdict != Verdict::Accepted {
        return None;
    }
    let reason = format!("it writes {}, and gives what is stored there", shown(&own));
    let rule = PairRule::text_for(&case.input, &own);
    let advice = format!(
        "if that is its answer and not just an old output, run `ojrun {} --pair {}`",
        shell_path(solver.program.path()?),
        shell_word(rule)
    );
    Some(Cause::new(reason, advice))
}
