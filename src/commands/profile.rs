//! `--profile`: says in which functions one program spends more than another.

use crate::analysis::profile::difference;
use crate::model::{Case, Diagnostic, Finding, Metric};
use crate::runner::{BuiltSolver, RunContext};
use crate::text::problem_prefix;

/// One of the two programs, with its name in sentences.
pub struct Side<'a> {
    pub built: BuiltSolver<'a>,
    pub name: String,
}

/// Profiles both on one case, if that is asked for. `slow` was measured at `ratio` times `fast`.
pub fn explain(
    context: &RunContext,
    fast: Side,
    slow: Side,
    case: &Case,
    ratio: f64,
) -> Option<Finding> {
    if !context.meter.profiles() {
        return None;
    }
    let BuiltSolver { problem, solver, .. } = slow.built;
    let prefix = problem_prefix(&problem.name);
    if let Some(side) =
        [&slow, &fast].into_iter().find(|side| side.built.programs.solver.has_runtime())
    {
        let text = format!(
            "{prefix}{} is not profiled, as only C, C++ and Rust can be",
            side.built.solver.name
        );
        context.diagnostics.add(Diagnostic::info(text));
        return None;
    }
    context.show_activity(&format!("{prefix}profiling {}", slow.name));
    let profiles = context.map(&[fast.built, slow.built], |worker, &built| {
        context.meter.profile(worker, built.on(case), built.programs)
    });
    let profiles = match Result::<Vec<_>, _>::from_iter(profiles) {
        Ok(profiles) => profiles,
        // The measurements stand without a profile.
        Err(error) => {
            context.diagnostics.add(Diagnostic::warning(format!("there is no profile: {error:#}")));
            return None;
        }
    };
    let unit =
        if context.meter.metric() == Metric::Cpu { "simulated cycles" } else { "instructions" };
    let Side { name: slow, .. } = slow;
    let Side { name: fast, .. } = fast;
    let text = match difference(&profiles[0], &profiles[1], ratio) {
        Some(functions) => {
            format!("on case {}, the extra {unit} of {slow} over {fast} are {functions}", case.name)
        }
        None => format!(
            "on case {}, no function of {slow} has enough extra {unit} over {fast} to explain the difference",
            case.name
        ),
    };
    Some(Finding::new(&problem.name, &solver.name, text))
}
