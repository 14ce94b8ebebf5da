//! Divides a job into shards, in the same way on every machine.
//!
//! What can only be judged as a whole stays whole: a solver's rows where there are scores, and a
//! problem whose time limit is inferred. A merge then has nothing to work out.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use crate::cache::Fingerprint;
use crate::model::Shard;
use crate::model::{Coverage, Problem, Results, TestRun};

/// In microseconds, what a run costs beyond its solver.
const OVERHEAD: u64 = 500;
/// With this many solvers for each shard, giving out whole solvers is even enough, and saves builds.
const SOLVERS_FOR_BALANCE: usize = 8;

/// How a problem is cut up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Grain {
    Problem,
    Solver,
    Case,
}

/// The part of a job that one shard has.
pub struct ShardPlan {
    pub shard: Shard,
    /// For each problem of which it has anything, the names of its pieces.
    own: HashMap<String, (Grain, HashSet<String>)>,
    /// Which shard has which piece.
    pub division: Fingerprint,
}

/// The total microseconds and the number of an earlier report's rows, by problem, grain and name.
#[derive(Default)]
pub struct Weights(HashMap<(String, Grain, String), (u64, u64)>);

impl Weights {
    pub fn of(rows: &Results) -> Self {
        let mut weights = Self::default();
        rows.for_each(|row| {
            let Some(usage) = row.usage.as_ref().filter(|_| !row.is_debug) else { return };
            let keys = [
                ("", Grain::Problem, ""),
                (&row.problem, Grain::Problem, ""),
                (&row.problem, Grain::Solver, &row.solver),
                (&row.problem, Grain::Case, &row.case),
            ];
            for (problem, grain, name) in keys {
                let sum = weights.0.entry((problem.into(), grain, name.into())).or_default();
                *sum = (sum.0.saturating_add(usage.wall.as_micros() as u64), sum.1 + 1);
            }
        });
        weights
    }

    /// What is new is taken for the mean of its problem, or else of all.
    fn of_a_run(&self, problem: &str, grain: Grain, name: &str) -> u64 {
        let keys =
            [(problem, grain, name), (problem, Grain::Problem, ""), ("", Grain::Problem, "")];
        let known = keys
            .into_iter()
            .find_map(|(problem, grain, name)| self.0.get(&(problem.into(), grain, name.into())));
        known.map_or(0, |(time, runs)| time / runs).saturating_add(OVERHEAD)
    }
}

impl ShardPlan {
    /// The heaviest piece that is left goes to the shard that has the least.
    pub fn new(
        problems: &[Problem],
        shard: Shard,
        weights: &Weights,
        keeps_problems_whole: bool,
    ) -> Self {
        let mut pieces = Vec::new();
        for problem in problems {
            let grain =
                if keeps_problems_whole { Grain::Problem } else { grain(problem, shard.count) };
            let (solvers, cases) = (problem.solvers.len(), problem.cases.len());
            let named: Vec<(&str, usize)> = match grain {
                Grain::Problem => vec![("", solvers * cases)],
                Grain::Solver => problem.solvers.iter().map(|it| (&*it.name, cases)).collect(),
                Grain::Case => problem.cases.iter().map(|it| (&*it.name, solvers)).collect(),
            };
            let weigh = |(name, runs)| {
                (
                    weights.of_a_run(&problem.name, grain, name).saturating_mul(runs as u64),
                    problem,
                    grain,
                    name,
                )
            };
            pieces.extend(named.into_iter().map(weigh));
        }
        pieces.sort_by_key(|it| Reverse(it.0));
        let mut loads =
            BinaryHeap::from_iter((1..=shard.count).map(|number| Reverse((0u64, number))));
        let (mut own, mut division) = (HashMap::new(), blake3::Hasher::new());
        for (weight, problem, grain, name) in pieces {
            let Some(Reverse((load, number))) = loads.pop() else { break };
            loads.push(Reverse((load.saturating_add(weight), number)));
            division.update(format!("{}\n{name}\n{number}\n", problem.name).as_bytes());
            if number == shard.number {
                own.entry(problem.name.clone())
                    .or_insert_with(|| (grain, HashSet::new()))
                    .1
                    .insert(name.to_owned());
            }
        }
        Self { shard, own, division: division.finalize().into() }
    }

    /// How many shards the job can keep busy.
    pub fn most_shards(problems: &[Problem]) -> usize {
        let pieces = |problem: &Problem| match grain(problem, Shard::MOST) {
            Grain::Problem => 1,
            Grain::Solver => problem.solvers.len(),
            Grain::Case => problem.cases.len(),
        };
        problems.iter().map(pieces).sum()
    }

    pub fn has(&self, job: TestRun) -> bool {
        self.own.get(&job.problem.name).is_some_and(|(grain, names)| match grain {
            Grain::Problem => true,
            Grain::Solver => names.contains(&job.solver.name),
            Grain::Case => names.contains(&job.case.name),
        })
    }

    /// Takes out what the other shards have.
    pub fn narrow(&self, problems: &mut Vec<Problem>) {
        problems.retain_mut(|problem| {
            let Some((grain, names)) = self.own.get(&problem.name) else { return false };
            let coverage = problem.coverage();
            match grain {
                Grain::Solver if names.len() < problem.solvers.len() => {
                    problem.solvers.retain(|it| names.contains(&it.name));
                    problem.shared = Some(coverage);
                }
                Grain::Case if names.len() < problem.cases.len() => {
                    problem.select_cases(|it| names.contains(&it.name));
                    problem.shared =
                        Some(if coverage == Coverage::All { Coverage::Shard } else { coverage });
                }
                _ => {}
            }
            true
        });
    }
}

fn grain(problem: &Problem, shards: usize) -> Grain {
    let (solvers, cases) = (problem.solvers.len(), problem.cases.len());
    let adds_up =
        problem.scoring.is_some() || problem.solvers.iter().any(|it| !it.requirements.is_empty());
    if problem.inference().is_some() {
        Grain::Problem
    } else if adds_up || solvers > cases || solvers >= SOLVERS_FOR_BALANCE * shards {
        Grain::Solver
    } else {
        Grain::Case
    }
}
