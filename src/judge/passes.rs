//! Runs the solver once, and again for as long as the checker gives it another input.

use anyhow::{Result, ensure};

use super::case_file::CaseFile;
use super::pass::{CheckerDir, Pass, PassResult};
use super::worker::Worker;
use super::{interactive, named_files};
use crate::exec::Transcript;
use crate::model::Verdict;

/// Returns the last pass's result, with the highest measurements of any pass.
pub fn run(
    worker: &mut Worker,
    first: Pass,
    transcript: Option<&Transcript>,
) -> Result<PassResult> {
    if first.programs.checker.is_none() && first.programs.interactor.is_none() {
        return named_files::run(worker, first);
    }
    let dir = CheckerDir::new(&mut worker.helper_runner)?;
    let first = Pass { checker_dir: Some(&dir), ..first };
    let most = first.test.problem.settings.passes.max(1);
    let mut result = run_one(worker, first, transcript)?;
    for number in 2.. {
        let Some(path) = dir.take_next_input(number)? else { break };
        if !result.check.is_from_checker {
            break;
        }
        ensure!(
            result.check.verdict == Verdict::Accepted,
            "the checker rejected the solver, yet wrote nextpass.in"
        );
        ensure!(
            number <= most,
            "the checker asked for pass {number}, and the problem allows {most}"
        );

        let earlier = result.usage;
        result =
            run_one(worker, Pass { input: &CaseFile::next_input(&path)?, ..first }, transcript)?;
        result.usage.cpu = result.usage.cpu.max(earlier.cpu);
        result.usage.wall = result.usage.wall.max(earlier.wall);
        result.usage.idle = result.usage.idle.max(earlier.idle);
        result.usage.memory = result.usage.memory.max(earlier.memory);
        result.usage.instructions = result.usage.instructions.max(earlier.instructions);
        if result.check.verdict != Verdict::Accepted {
            let colon = if result.check.message.is_empty() { "" } else { ": " };
            result.check.message.insert_str(0, &format!("in pass {number}{colon}"));
        }
    }
    Ok(result)
}

fn run_one(worker: &mut Worker, pass: Pass, transcript: Option<&Transcript>) -> Result<PassResult> {
    match pass.programs.interactor {
        Some(interactor) => interactive::run(worker, pass, interactor, transcript),
        None => named_files::run(worker, pass),
    }
}
