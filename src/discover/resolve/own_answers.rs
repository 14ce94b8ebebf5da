//! Notes where a solver's answers may be its own outputs, so that its `AC` says little.

use crate::discover::conventions::has_scratch_name;
use crate::discover::scan::Tree;
use crate::fs::{file_name, shown};
use crate::model::{Case, Diagnostic, Problem, Program};
use crate::text::problem_prefix;

pub fn note_if_compared_with_itself(tree: &Tree, problem: &Problem) {
    let [solver] = &problem.solvers[..] else { return };
    if problem.checker.is_some() || problem.interactor.is_some() {
        return;
    }
    let name = problem_prefix(&problem.name) + &solver.name;
    let reference = problem.generation.as_ref().and_then(|programs| programs.reference.as_ref());
    let note = |text| tree.log.report(&problem.folder, Diagnostic::info(text));
    if reference.is_some_and(|reference| reference.program.path() == solver.program.path())
        && problem.cases.iter().all(Case::has_generated_answer)
    {
        note(format!("{name} makes the answers itself, so only its errors and limits are checked"));
    } else if let [Case { answer: Some(answer), .. }] = &problem.cases[..]
        && let Program::Source(source) = &solver.program
        && answer.parent() == source.entry.parent()
        && has_scratch_name(answer)
        && tree.scanner.mentions(&source.entry, &file_name(answer))
    {
        note(format!("{name} names {}, so that answer may be its own last output", shown(answer)));
    }
}
