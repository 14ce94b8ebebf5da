//! Chooses the solvers in the repository of a heuristic contest, which is full of other programs.

use super::roles::behaviour;
use super::solvers::{FoundSolver, Programs};
use crate::config::CheckerChoice;
use crate::discover::scan::Tree;
use crate::formats::{ProblemSpec, ShortName};
use crate::fs::shown;
use crate::language::Action;
use crate::model::Program;
use crate::text::listed;

/// Adds the solver that the settings run. Removes the scorer, and the programs that tune or plot.
pub fn choose_contest_solvers(
    tree: &Tree,
    spec: &ProblemSpec,
    declared: Option<&Program>,
    programs: &mut Programs,
) {
    let solvers = &mut programs.solvers;
    for choice in spec.overrides.checker.iter().chain(&spec.overrides.interactor) {
        if let CheckerChoice::Packaged(scorer, _) = choice {
            solvers.retain(|solver| solver.program.path() != scorer.path());
        }
    }
    let declared_path = declared.and_then(Program::path);
    if let (Some(program), Some(path)) = (declared, declared_path) {
        let files = program.files();
        let mut parts = solvers.extract_if(.., |solver| {
            solver.program.path().is_some_and(|other| files.contains(&other))
        });
        let found = parts.by_ref().filter(|solver| solver.program.path() == Some(path)).last();
        drop(parts);
        let name =
            found.map_or_else(|| ShortName::under(&spec.dir.folder, path), |found| found.name);
        solvers.push(FoundSolver { name, program: program.clone() });
    }

    let reads_input = |solver: &FoundSolver| {
        solver.program.path() == declared_path
            || matches!(solver.program, Program::Executable(_))
            || behaviour(tree, &solver.program).does(Action::ReadsStdin)
    };
    if !solvers.iter().any(reads_input) {
        return;
    }
    let mut others = Vec::new();
    for solver in
        solvers.extract_if(.., |solver| !reads_input(solver) && !may_read_in_modules(solver))
    {
        if let Some(path) = solver.program.path() {
            tree.log.ignore(path, "it does not seem to read standard input");
            others.push(shown(path));
        }
    }
    if !others.is_empty() {
        let text = format!(
            "only programs that read standard input are judged, so not {}; to judge one, name it",
            listed(&others)
        );
        tree.log.warn(&spec.dir.folder, text);
    }
}

/// Whether it is a Cargo package's main binary. Only the entry point of a binary is looked at.
fn may_read_in_modules(solver: &FoundSolver) -> bool {
    matches!(&solver.program, Program::Cargo(binary) if binary.entry.ends_with("src/main.rs"))
}
