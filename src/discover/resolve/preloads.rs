//! Keeps a program from being linked statically if a library is to be preloaded into it.

use std::sync::Arc;

use crate::model::{Problem, Solver};

const VARIABLE: &str = "LD_PRELOAD";

pub fn link_dynamically_where_needed(problem: &mut Problem) {
    // Output is unbuffered with `stdbuf`, which preloads a library.
    let all_preload = problem.settings.env.contains_key(VARIABLE)
        || problem.all_cases().any(|case| case.settings.unbuffers_solver);
    let adapt = |solver: &mut Solver| {
        if all_preload || solver.env.contains_key(VARIABLE) {
            solver.program.link_dynamically();
        }
    };
    problem.solvers.iter_mut().for_each(adapt);
    if let Some(generation) = &mut problem.generation {
        Arc::make_mut(generation).reference.iter_mut().for_each(adapt);
    }
    if let Some(programs) = &mut problem.stress_programs {
        programs.references.iter_mut().for_each(|(_, solver)| adapt(solver));
    }
    if problem.all_cases().any(|case| case.settings.unbuffers_interactor)
        && let Some(interactor) = &mut problem.interactor
    {
        interactor.program.link_dynamically();
    }
}
