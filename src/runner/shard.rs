//! Splits a run into shards, in the same way on every machine.
//!
//! What can only be judged as a whole stays in one shard: a solver's results where there are scores,
//! and a problem whose time limit is inferred. A merge then has nothing to compute.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use super::context::RunContext;
use super::plan::Plan;
use crate::cache::{Fingerprint, test_fingerprint};
use crate::model::{Coverage, Diagnostic, Problem, Results, Shard, ShardId};
use crate::text::counted;

/// The microseconds that a test run costs beyond the solver's own time.
const OVERHEAD: u64 = 500;
/// With this many solvers for each shard, whole solvers balance well enough, and save builds.
const SOLVERS_FOR_BALANCE: usize = 8;

/// How a run is split. Every shard must be given the same.
pub struct Split<'a> {
    /// The results of an earlier run, whose timings balance the shards.
    pub timings: &'a Results,
    /// Whether a problem's solvers are timed against each other, and so must be on one machine.
    pub keeps_problems_whole: bool,
    /// The fingerprint of the options that affect results and are no part of the problems.
    pub options: Fingerprint,
}

/// The unit in which a problem is given out to shards.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Unit {
    Problem,
    Solver,
    Case,
}

/// A problem, one of its solvers, or one of its cases.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Piece<S> {
    problem: S,
    unit: Unit,
    /// The name of the solver or the case.
    name: S,
}

/// Leaves in `problems` only what this shard judges, and returns the shard's id.
pub fn select(
    context: &RunContext,
    problems: &mut Vec<Problem>,
    shard: Shard,
    split: Split,
) -> ShardId {
    let total = Plan::new(problems).len();
    let whole_run = test_fingerprint::of_run(context.cache(), problems);
    let mut assignment = blake3::Hasher::new();
    let mut own: HashMap<String, (Unit, HashSet<String>)> = HashMap::new();
    for (Piece { problem, unit, name }, number) in assign(problems, shard.count, &split) {
        assignment.update(format!("{problem}\n{name}\n{number}\n").as_bytes());
        if number == shard.number {
            let (_, names) = own.entry(problem.into()).or_insert((unit, HashSet::new()));
            names.insert(name.into());
        }
    }
    problems.retain(|problem| own.contains_key(&problem.name));
    for problem in problems.iter_mut() {
        let (unit, names) = &own[&problem.name];
        keep_pieces(problem, *unit, names);
    }
    context.diagnostics.add(Diagnostic::info(format!(
        "shard {shard} has {} of the run's {}",
        Plan::new(problems).len(),
        counted(total, "row")
    )));
    let assignment = Fingerprint::from(assignment.finalize());
    ShardId { shard, fingerprint: Fingerprint::of((whole_run, split.options, assignment)).short() }
}

/// The fingerprint of each generated input, since a generator without a seed gives each shard another.
pub fn generated_inputs(context: &RunContext, problems: &[Problem]) -> Vec<(String, String)> {
    let mut inputs = Vec::new();
    for problem in problems {
        for case in problem.cases.iter().filter(|case| case.has_generated_input()) {
            if let Ok(contents) = context.cache().contents_of(&case.input) {
                let name = format!("generated input {} of {}", case.name, problem.name);
                inputs.push((name, contents.short()));
            }
        }
    }
    inputs
}

/// The number of shards that these problems can keep busy.
pub fn most_shards(problems: &[Problem]) -> usize {
    problems.iter().map(|problem| pieces(problem, unit(problem, Shard::MOST)).len()).sum()
}

/// Each piece with the number of its shard. The longest piece left goes to the least loaded shard.
fn assign<'a>(
    problems: &'a [Problem],
    shards: usize,
    split: &Split,
) -> Vec<(Piece<&'a str>, usize)> {
    let timings = Timings::of(split.timings);
    let mut weighted = Vec::new();
    for problem in problems {
        let unit = if split.keeps_problems_whole { Unit::Problem } else { unit(problem, shards) };
        let pieces = pieces(problem, unit);
        let tests_per_piece = problem.solvers.len() * problem.cases.len() / pieces.len();
        for piece in pieces {
            weighted.push((piece, timings.per_test(piece).saturating_mul(tests_per_piece as u64)));
        }
    }
    weighted.sort_by_key(|&(_, weight)| Reverse(weight));
    let mut loads = BinaryHeap::from_iter((1..=shards).map(|number| Reverse((0u64, number))));
    let mut assigned = Vec::new();
    for (piece, weight) in weighted {
        let Some(Reverse((load, number))) = loads.pop() else { break };
        loads.push(Reverse((load.saturating_add(weight), number)));
        assigned.push((piece, number));
    }
    assigned
}

fn unit(problem: &Problem, shards: usize) -> Unit {
    let solvers = problem.solvers.len();
    let needs_all_cases = problem.scoring.is_some()
        || problem.solvers.iter().any(|solver| !solver.requirements.is_empty());
    if problem.inference().is_some() {
        Unit::Problem
    } else if needs_all_cases
        || solvers > problem.cases.len()
        || solvers >= SOLVERS_FOR_BALANCE * shards
    {
        Unit::Solver
    } else {
        Unit::Case
    }
}

fn pieces(problem: &Problem, unit: Unit) -> Vec<Piece<&str>> {
    let piece = |name| Piece { problem: problem.name.as_str(), unit, name };
    match unit {
        Unit::Problem => vec![piece("")],
        Unit::Solver => problem.solvers.iter().map(|solver| piece(&solver.name)).collect(),
        Unit::Case => problem.cases.iter().map(|case| piece(&case.name)).collect(),
    }
}

/// Removes the solvers or the cases that other shards have.
fn keep_pieces(problem: &mut Problem, unit: Unit, names: &HashSet<String>) {
    let coverage = problem.coverage();
    if unit == Unit::Solver && names.len() < problem.solvers.len() {
        problem.solvers.retain(|solver| names.contains(&solver.name));
        problem.shard_coverage = Some(coverage);
    } else if unit == Unit::Case && names.len() < problem.cases.len() {
        problem.select_cases(|case| names.contains(&case.name));
        problem.shard_coverage =
            Some(if coverage == Coverage::All { Coverage::Shard } else { coverage });
    }
}

/// The wall times of an earlier run, added up for each piece. The piece without names is the run.
struct Timings(HashMap<Piece<String>, Total>);

#[derive(Default)]
struct Total {
    microseconds: u64,
    tests: u64,
}

impl Timings {
    fn of(results: &Results) -> Self {
        let mut totals: HashMap<_, Total> = HashMap::new();
        results.for_each(|result| {
            let Some(usage) = &result.usage else { return };
            if result.is_debug {
                return;
            }
            for piece in [
                piece("", Unit::Problem, ""),
                piece(&result.problem, Unit::Problem, ""),
                piece(&result.problem, Unit::Solver, &result.solver),
                piece(&result.problem, Unit::Case, &result.case),
            ] {
                let total = totals.entry(piece).or_default();
                total.microseconds =
                    total.microseconds.saturating_add(usage.wall.as_micros() as u64);
                total.tests += 1;
            }
        });
        Self(totals)
    }

    /// The mean microseconds of a piece's test runs. A new piece gets its problem's, or else the run's.
    fn per_test(&self, Piece { problem, unit, name }: Piece<&str>) -> u64 {
        let total = (self.0.get(&piece(problem, unit, name)))
            .or_else(|| self.0.get(&piece(problem, Unit::Problem, "")))
            .or_else(|| self.0.get(&piece("", Unit::Problem, "")));
        total.map_or(0, |total| total.microseconds / total.tests).saturating_add(OVERHEAD)
    }
}

fn piece(problem: &str, unit: Unit, name: &str) -> Piece<String> {
    Piece { problem: problem.into(), unit, name: name.into() }
}
