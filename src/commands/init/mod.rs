//! `ojrun init`: starts a problem's folder, from a small example or from what a browser sends.

mod files;
mod listener;

use std::path::Path;

use anyhow::Result;

use crate::analysis::Status;
use crate::formats::CompanionProblem;
use crate::fs::{shell_path, shown};
use crate::model::Diagnostic;
use crate::report::{Console, show_diagnostic};
use crate::text::counted;
use files::NewProblem;
pub use files::Starter;
pub use listener::DEFAULT_PORT;

/// Writes the example problem into `folder`.
pub fn write_example(folder: &Path, starter: Starter) -> Result<Status> {
    let console = Console::default();
    for path in NewProblem::example(starter).write(folder)? {
        console.print(&format!("wrote {}\n", without_dot(&path)));
    }
    let folder = shell_path(folder);
    console.print(&format!(
        "Run `ojrun {folder}` to judge it, or `ojrun watch {folder}` to judge it on every change.\n"
    ));
    Ok(Status::Success)
}

/// Saves the problems that Competitive Companion sends into `folder`, until `count` have come.
pub fn listen(folder: &Path, starter: &Starter, port: u16, count: Option<usize>) -> Result<Status> {
    let console = Console::default();
    let socket = listener::bind(port)?;
    console.print(&format!(
        "listening on {}; open a problem's page and click the Competitive Companion button\n",
        socket.local_addr()?
    ));
    let mut saved = 0;
    while count != Some(saved) {
        let stream = socket.accept().map_err(anyhow::Error::from);
        match stream.and_then(|(stream, _)| {
            listener::serve(stream, |problem| save(folder, starter, problem))
        }) {
            Ok(message) => {
                console.print(&message);
                saved += 1;
            }
            Err(error) => {
                show_diagnostic(&Diagnostic::warning(format!("a request was refused: {error:#}")))
            }
        }
    }
    Ok(Status::Success)
}

/// Saves one problem, and returns the message about it.
fn save(parent: &Path, starter: &Starter, problem: &CompanionProblem) -> Result<String> {
    let (folder, is_new) =
        NewProblem::from_companion(problem, starter.clone())?.write_under(parent, &problem.name)?;
    let folder = without_dot(&folder);
    Ok(if !is_new {
        format!("{folder} has that problem already\n")
    } else if problem.interactive {
        format!("wrote {folder}, without cases, as the problem is interactive\n")
    } else {
        format!("wrote {folder}, with {}\n", counted(problem.tests.len(), "sample"))
    })
}

fn without_dot(path: &Path) -> String {
    shown(path.strip_prefix(".").unwrap_or(path))
}
