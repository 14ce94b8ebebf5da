//! Recognises the experiments and demonstrations that people leave beside a solver.

use std::path::Path;

use super::clues::start_alike;
use super::keys::{short_name, subject};
use super::roles::behaviour;
use super::unrelated::is_title;
use crate::discover::conventions::REFERENCE_STEMS;
use crate::discover::scan::Tree;
use crate::formats::ProblemSpec;
use crate::fs::{file_name, file_stem};
use crate::language::Action;
use crate::model::{Program, Solver};

/// Why one of a problem's `solvers` is only a side program. A solver that is unfinished or prints a
/// guess reads nothing either, so it must also have a name that no attempt at the problem would.
pub fn why_side_program(
    tree: &Tree,
    spec: &ProblemSpec,
    solvers: &[Solver],
    program: &Program,
) -> Option<&'static str> {
    let Program::Source(source) = program else { return None };
    let name = short_name(&source.entry);
    if solvers.len() < 2 || source.files().count() > 1 || !is_title(&name) {
        return None;
    }
    let mut problem_names = vec![file_name(&spec.dir.folder).to_lowercase()];
    problem_names.extend(spec.cases.first().and_then(|case| subject(&case.input)));
    let is_named_like_problem =
        |name: &str| problem_names.iter().any(|own| own == name || start_alike(own, name));
    let is_evident_solver = |solver: &Solver| {
        let stem = file_stem(solver.program.path().unwrap_or(Path::new(""))).to_lowercase();
        (REFERENCE_STEMS.contains(&&*stem) || is_named_like_problem(&stem))
            && behaviour(tree, &solver.program).does(Action::Reads)
    };
    if is_named_like_problem(&name) {
        return None;
    }
    let own = behaviour(tree, program);
    (!own.may_take_input() && own.does(Action::Writes) && solvers.iter().any(is_evident_solver))
        .then_some("it prints without reading any input, and is not named like a solver")
}
