//! Makes a problem of some of a folder's solvers and cases.

use std::sync::Arc;

use crate::model::{Case, Expectation, Problem, Solver};

pub fn part_of(
    whole: &Problem,
    name: &str,
    mut solvers: Vec<Solver>,
    has_case: impl Fn(&Case) -> bool,
) -> Problem {
    // A brute force may be slow only beside a real solver.
    if solvers.iter().all(|solver| solver.is_presumed_slow) {
        for solver in &mut solvers {
            solver.expectation = Expectation::default();
        }
    }
    let own = |cases: &[Case]| Vec::from_iter(cases.iter().filter(|case| has_case(case)).cloned());
    let name = match &*whole.name {
        "." => name.into(),
        folder => format!("{folder}/{name}"),
    };
    let is_here = |name: &String| solvers.iter().any(|solver| solver.name == *name);
    Problem {
        name,
        cases: Arc::new(own(&whole.cases)),
        unselected: own(&whole.unselected),
        reference: whole.reference.clone().filter(is_here),
        solvers,
        solvers_that_may_split: Vec::new(),
        possible_parts: Vec::new(),
        ..whole.clone()
    }
}
