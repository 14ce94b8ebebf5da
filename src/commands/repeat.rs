//! The command lines that go on from a run: to judge one test run again, or to search for a failure.

use crate::discover::literal_glob;
use crate::fs::{archive_of, shell_path, shell_word};
use crate::model::{Problem, Program, Solver, TestRun};

pub fn command(TestRun { problem, solver, case, .. }: TestRun, rule_flags: &[String]) -> String {
    let mut words = vec!["ojrun".to_owned()];
    words.extend(program(solver, ""));
    if solver.test_rules.is_some() {
        words.push(format!("--case {}", glob(&case.name)));
    } else if case.recipe.is_none() && archive_of(&case.input).is_none() {
        words.push(shell_path(&case.input));
    } else {
        let (name, case) = (glob(&problem.name), glob(&case.name));
        words.push(format!("{} --problem {name} --case {case}", place(problem)));
    }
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
    words.extend(Some(place(problem)).filter(|folder| folder != "."));
    // A folder that is not named after the problem may have others too.
    let is_own = problem.name == "." || problem.folder.ends_with(&problem.name);
    if !is_own || archive_of(&problem.folder).is_some() {
        words.push(format!("--problem {}", glob(&problem.name)));
    }
    words.extend(program(solver, "-s "));
    words.extend(variant(problem, solver));
    if slowest {
        words.push("--slowest".into());
    }
    words.extend_from_slice(rule_flags);
    words.join(" ")
}

/// The problem's folder, or the archive that has it.
fn place(problem: &Problem) -> String {
    shell_path(&archive_of(&problem.folder).unwrap_or_else(|| problem.folder.clone()))
}

/// The words that name the solver's program, unless it is in an archive. `flag` comes before a path.
fn program(solver: &Solver, flag: &str) -> Option<String> {
    // Named by itself, a submission would be an ordinary solver.
    let submissions = solver.program.submission().and_then(|submission| submission.path.parent());
    Some(match (&solver.program, submissions) {
        (Program::Command { line, .. }, _) => format!("-c {}", shell_word(line)),
        (_, Some(folder)) => format!("-s {}", shell_path(folder)),
        _ => {
            let path = solver.program.path().filter(|path| archive_of(path).is_none())?;
            format!("{flag}{}", shell_path(path))
        }
    })
}

/// The flag that selects the solver, if its program alone does not.
fn variant(problem: &Problem, solver: &Solver) -> Option<String> {
    let path = solver.program.path();
    let variants = problem.solvers.iter().filter(|other| other.program.path() == path);
    let is_one_of_many = solver.program.submission().is_some()
        || path.is_some_and(|path| variants.count() > 1 || archive_of(path).is_some());
    is_one_of_many.then(|| format!("--variant {}", glob(&solver.name)))
}

fn glob(name: &str) -> String {
    shell_word(literal_glob(name))
}
