//! Splits the folders that turn out to have several problems when their solvers run.

mod opened_input;
mod part;
mod titles;

use super::context::RunContext;
use crate::model::Problem;
use crate::text::natural;

/// Replaces each such problem with its parts.
pub fn split_problems(context: &RunContext, problems: &mut Vec<Problem>) {
    let mut all = Vec::new();
    for problem in problems.drain(..) {
        if problem.solvers_that_may_split.is_empty() {
            all.push(problem);
            continue;
        }
        let parts =
            opened_input::split(context, &problem).or_else(|| titles::split(context, &problem));
        all.extend(parts.unwrap_or_else(|| vec![problem]));
    }
    all.sort_by(|a, b| natural(&a.name, &b.name));
    *problems = all;
}
