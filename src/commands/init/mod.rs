//! `ojrun init`: starts a problem's folder, from a small example or from what a browser sends.

mod files;
mod listener;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::analysis::Status;
use crate::formats::CompanionProblem;
use crate::fs::{absolute, shell_path, shown};
use crate::model::Diagnostic;
use crate::report::{Console, show_diagnostic};
use crate::text::counted;
use files::NewProblem;
pub use files::Starter;
pub use listener::DEFAULT_PORT;

/// Writes the example problem into each folder or, if one has such files already, into none.
pub fn write_examples(folders: &[PathBuf], starter: Starter) -> Result<Status> {
    let console = Console::default();
    let example = NewProblem::example(starter);
    let mut distinct = HashSet::new();
    for folder in folders {
        ensure!(distinct.insert(absolute(folder)?), "{} is named twice", shown(folder));
        example.ensure_fits(folder)?;
    }
    for folder in folders {
        for path in example.write(folder)? {
            console.print(&format!("wrote {}\n", without_dot(&path)));
        }
    }
    let first = shell_path(&folders[0]);
    let it = if folders.len() == 1 { "it" } else { "the first" };
    console.print(&format!(
        "Run `ojrun {first}` to judge {it}, or `ojrun watch {first}` to judge it on every change.\n"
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
