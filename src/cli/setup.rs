//! What every judging command does before its first run.

use anyhow::{Result, bail};

use super::args::{Running, Subject};
use crate::discover::discover;
use crate::exec::{Host, available_cores, missing_features, physical_cores};
use crate::model::{Note, Problem, Sandbox};
use crate::report::Console;
use crate::text::counted;

/// Finds the problems, and says what there is to say about them.
pub fn find_problems(subject: &Subject, console: &Console) -> Result<Vec<Problem>> {
    let discovery = discover(&subject.request()?)?;
    discovery.notes.iter().for_each(|note| console.note(note));
    if discovery.problems.is_empty() {
        bail!("there is nothing to judge; `ojrun list` shows what was found and what was ignored");
    }
    Ok(discovery.problems)
}

pub fn jobs(running: &Running, console: &Console) -> usize {
    let Some(jobs) = running.jobs.map(usize::from) else { return physical_cores() };
    let cores = available_cores();
    if jobs > cores {
        let text = format!(
            "--jobs {jobs} exceeds the {} available, which inflates wall times",
            counted(cores, "core")
        );
        console.note(&Note::warning(text));
    }
    jobs
}

pub fn host(sandbox: Sandbox, jobs: usize, console: &Console) -> Result<Host> {
    let missing = missing_features(sandbox).join(" and ");
    if !missing.is_empty() {
        if sandbox == Sandbox::Strict {
            bail!("--sandbox strict is refused, since this system lacks {missing}");
        }
        console.note(&Note::warning(format!(
            "solvers are not fully guarded, since this system lacks {missing}"
        )));
    }
    Host::prepare(sandbox, jobs)
}
