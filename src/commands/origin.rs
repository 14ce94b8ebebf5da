//! Where, when and by which command a run is made, which its report records.

use std::env;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::revision::Repository;
use crate::exec::host_name;
use crate::fs::shell_word;
use crate::model::{Origin, Problem, Report, RunId, TestResult};
use crate::report::shareable::Shareable;

/// The most characters of a command that a report keeps. A glob can make one of any length.
const LONGEST_COMMAND: usize = 1000;

/// The report of this command on these problems, as yet without results.
pub fn new_report(problems: &[Problem]) -> Report {
    let mut report = Report { commands: vec![command()], ..Report::default() };
    for problem in problems {
        if problem.name == "." {
            report.folder = problem.title();
        }
        if let Some(objective) = problem.scoring.as_ref().and_then(|scoring| scoring.objective) {
            report.objectives.insert(problem.name.clone(), objective);
        }
    }
    report
}

/// The command line as it was typed, in a form that can be shared.
pub fn command() -> String {
    let mut line = String::from("ojrun");
    for word in env::args_os().skip(1) {
        let word = word.as_encoded_bytes();
        line += &match word.strip_prefix(b"--env=") {
            Some(variable) => format!(" --env {}", shell_word(variable)),
            None => format!(" {}", shell_word(word)),
        };
    }
    let line = Shareable::new().text(&line);
    match line.char_indices().nth(LONGEST_COMMAND) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// The origin of a run that starts now. `root` is the top folder of its checkout, if it has one.
pub fn now(id: Option<&RunId>, root: Option<&Path>) -> Arc<Origin> {
    Arc::new(Origin {
        host: host_name(),
        job: id.map(RunId::to_string).unwrap_or_default(),
        commit: root.and_then(Repository::head_of).unwrap_or_default(),
        date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
    })
}

/// Gives a result this origin. A reused result keeps the host that timed it.
pub fn set(result: &mut TestResult, origin: &Arc<Origin>) {
    result.origin = Some(match result.origin.take() {
        Some(earlier) if !earlier.host.is_empty() && earlier.host != origin.host => {
            Arc::new(Origin { host: earlier.host.clone(), ..Origin::clone(origin) })
        }
        _ => origin.clone(),
    });
}
