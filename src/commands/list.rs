//! `ojrun list`: shows what a run would judge.

use anyhow::Result;

use super::terminal::Terminal;
use crate::analysis::Status;
use crate::discover::{Request, discover};
use crate::exec;
use crate::model::Severity;
use crate::report::listing;

pub fn list(request: &Request, verbose: bool) -> Result<Status> {
    exec::use_huge_pages();
    let terminal = Terminal::plain();
    let found = discover(request)?;
    let most_cases = listing::cases_to_show(found.problems.len() + found.unsolved.len(), verbose);
    let mut text = String::new();
    for problem in found.problems.iter().chain(&found.unsolved) {
        text += &listing::problem(problem, most_cases);
    }
    terminal.print(&(text + &listing::ignored(&found.ignored, verbose)));
    terminal.diagnostics.extend(found.diagnostics.iter().cloned());
    // Freeing a large set of cases takes a while, and the process is about to end.
    std::mem::forget(found);
    let has_errors = terminal.diagnostics.count(Severity::Error) > 0;
    Ok(if has_errors { Status::Incomplete } else { Status::Success })
}
