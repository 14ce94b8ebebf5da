//! The command lines that go on from a run: to judge one test run again, or to search for a failure.

use crate::discover::literal_glob;
use crate::fs::{shell_path, shell_word};
use crate::model::{Problem, Program, Solver, TestRun};

pub fn command(TestRun { problem, solver, case, .. }: TestRun, rule_flags: &[String]) -> String {
    let cases = match case.recipe {
        _ if solver.test_rules.is_some() => format!("--case {}", glob(&case.name)),
        None => shell_path(&case.input),
        Some(_) => format!(
            "{} --problem {} --case {}",
            shell_path(&problem.folder),
            glob(&problem.name),
            glob(&case.name)
        ),
    };
    let mut words = vec!["ojrun".to_owned(), program(solver, ""), cases];
    words.extend(variant(problem, solver));
    words.extend_from_slice(rule_flags);
    words.join(" ")
}

/// The search for an input that this solver fails, or on which it is slowest.
pub fn stress_command(
    problem: &Problem,
    solver: &Solver,
    slowest: bool,
    rule_flags: &[String],
) -> String {
    let mut words = vec!["ojrun stress".to_owned()];
    words.extend(Some(shell_path(&problem.folder)).filter(|folder| folder != "."));
    // A folder that is not named after the problem may have others too.
    if problem.name != "." && !problem.folder.ends_with(&problem.name) {
        words.push(format!("--problem {}", glob(&problem.name)));
    }
    words.push(program(solver, "-s "));
    words.extend(variant(problem, solver));
    if slowest {
        words.push("--slowest".into());
    }
    words.extend_from_slice(rule_flags);
    words.join(" ")
}

/// The words that name the solver's program. `flag` comes before a plain path.
fn program(solver: &Solver, flag: &str) -> String {
    // Named by itself, a submission would be an ordinary solver.
    let submissions = solver.program.submission().and_then(|submission| submission.path.parent());
    match (&solver.program, submissions) {
        (Program::Command { line, .. }, _) => format!("-c {}", shell_word(line)),
        (_, Some(folder)) => format!("-s {}", shell_path(folder)),
        _ => format!("{flag}{}", solver.program.path().map(shell_path).unwrap_or_default()),
    }
}

/// The flag that selects the solver, if its program alone does not.
fn variant(problem: &Problem, solver: &Solver) -> Option<String> {
    let path = solver.program.path();
    let variants = problem.solvers.iter().filter(|other| other.program.path() == path);
    let is_one_of_many =
        solver.program.submission().is_some() || (path.is_some() && variants.count() > 1);
    is_one_of_many.then(|| format!("--variant {}", glob(&solver.name)))
}

fn glob(name: &str) -> String {
    shell_word(literal_glob(name))
}
