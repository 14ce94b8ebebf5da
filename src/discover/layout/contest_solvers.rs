//! Chooses the solvers in the repository of a heuristic contest, which is full of other programs.

use std::sync::LazyLock;

use regex::Regex;

use super::programs::FoundSolver;
use super::roles::behaviour;
use crate::config::CheckerChoice;
use crate::discover::scan::Tree;
use crate::formats::{ProblemSpec, ShortName};
use crate::fs::{extension, shown};
use crate::language::Action;
use crate::model::Program;
use crate::text::{listed, regex};

/// Standard input in Rust, or a macro that reads it. Importing a parser is not enough, since a
/// tuning program may use that on files.
static READS_IN_RUST: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\bstdin\b|\b(?:input|read|scan)\w*!"));

/// Adds the solver that the settings run. Removes the scorer, and the programs that tune or plot.
pub fn choose_contest_solvers(
    tree: &Tree,
    spec: &ProblemSpec,
    declared: Option<&Program>,
    solvers: &mut Vec<FoundSolver>,
) {
    for choice in spec.overrides.checker.iter().chain(&spec.overrides.interactor) {
        if let CheckerChoice::Packaged(scorer, _) = choice {
            solvers.retain(|solver| solver.program.path() != scorer.path());
        }
    }
    let reads_input = |solver: &FoundSolver| reads_input(tree, &solver.program);
    if let Some(program) = declared
        && let Some(path) = program.path()
    {
        let found = solvers.iter().find(|solver| solver.program.path() == Some(path));
        let name = match found {
            Some(found) => found.name.clone(),
            None => ShortName::under(&spec.dir.folder, path),
        };
        let files = program.files();
        solvers.retain(|solver| solver.program.path().is_none_or(|other| !files.contains(&other)));
        let is_variant = |solver: &FoundSolver| {
            solver.program.path().map(extension) == Some(extension(path)) && reads_input(solver)
        };
        let rule = format!("is in the language of {} and reads standard input", shown(path));
        keep_only(tree, spec, solvers, is_variant, &rule);
        solvers.push(FoundSolver { name, program: program.clone() });
    } else if solvers.iter().any(reads_input) {
        keep_only(tree, spec, solvers, reads_input, "reads standard input");
    }
}

fn reads_input(tree: &Tree, program: &Program) -> bool {
    match program {
        // Only the entry point is looked at, and a package's main binary may read in any module.
        Program::Cargo(binary) => {
            binary.entry.ends_with("src/main.rs")
                || READS_IN_RUST.is_match(&tree.scanner.text(&binary.entry))
        }
        Program::Source(_) => behaviour(tree, program).does(Action::ReadsStdin),
        _ => true,
    }
}

/// Removes the solvers that fail a test, with a warning. `rule` says what the others do.
fn keep_only(
    tree: &Tree,
    spec: &ProblemSpec,
    solvers: &mut Vec<FoundSolver>,
    test: impl Fn(&FoundSolver) -> bool,
    rule: &str,
) {
    let mut removed = Vec::new();
    for solver in solvers.extract_if(.., |solver| !test(solver)) {
        if let Some(path) = solver.program.path() {
            tree.log.ignore(path, format!("a solver here {rule}"));
            removed.push(shown(path));
        }
    }
    if !removed.is_empty() {
        let text = format!(
            "a solver here {rule}, so these are judged only if you name them: {}",
            listed(&removed)
        );
        tree.log.warn(&spec.dir.folder, text);
    }
}
