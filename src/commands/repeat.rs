//! The command line that judges one test run again, by the same rules.

use crate::discover::literal_glob;
use crate::fs::{shell_path, shell_word};
use crate::model::{Program, TestRun};

pub fn command(TestRun { problem, solver, case, .. }: TestRun, rule_flags: &[String]) -> String {
    let glob = |name: &str| shell_word(literal_glob(name));
    let path = solver.program.path();
    let mut words = vec!["ojrun".to_owned()];
    // Named by itself, a submission would be an ordinary solver.
    let submissions = solver.program.submission().and_then(|submission| submission.path.parent());
    words.push(match (&solver.program, submissions) {
        (Program::Command { line, .. }, _) => format!("-c {}", shell_word(line)),
        (_, Some(folder)) => format!("-s {}", shell_path(folder)),
        _ => path.map(shell_path).unwrap_or_default(),
    });
    words.push(match case.recipe {
        _ if solver.test_rules.is_some() => format!("--case {}", glob(&case.name)),
        None => shell_path(&case.input),
        Some(_) => format!(
            "{} --problem {} --case {}",
            shell_path(&problem.folder),
            glob(&problem.name),
            glob(&case.name)
        ),
    });
    let variants = problem.solvers.iter().filter(|other| other.program.path() == path);
    if submissions.is_some() || (path.is_some() && variants.count() > 1) {
        words.push(format!("--variant {}", glob(&solver.name)));
    }
    words.extend_from_slice(rule_flags);
    words.join(" ")
}
