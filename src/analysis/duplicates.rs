//! Finds the cases of a problem that have the same input.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::SolverSummary;
use crate::cache::Fingerprint;
use crate::diff::{self, DiffResult};
use crate::model::{Finding, Problem, Results, TestRun};
use crate::text::listed;

/// The most sets of equal cases that the finding names.
const MOST_SETS: usize = 5;

/// A finding that names the cases with equal inputs. `results` are the problem's own.
///
/// Cases in different groups or with different settings are repeated on purpose, and do not count.
pub fn duplicates(
    problem: &Problem,
    results: &Results,
    contents_of: impl Fn(&Path) -> Option<Fingerprint>,
) -> Option<Finding> {
    let mut by_size: HashMap<_, Vec<usize>> = HashMap::new();
    // The rows of one solver that ran every case are enough.
    let has_sizes =
        |summary: &SolverSummary| summary.results.iter().all(|result| result.input_bytes.is_some());
    let summary = SolverSummary::all(results).find(has_sizes)?;
    for (case, result) in summary.results.iter().enumerate() {
        let group = result.points.as_ref().map_or("", |points| &points.group);
        by_size.entry((result.input_bytes, group)).or_default().push(case);
    }

    let mut sets = Vec::new();
    for cases in by_size.into_values().filter(|cases| cases.len() > 1) {
        let mut by_contents: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for index in cases {
            let case = &problem.cases[index];
            if let Some(contents) = contents_of(&case.input) {
                let key = Fingerprint::of((contents, &case.settings));
                by_contents.entry(key).or_default().push(index);
            }
        }
        sets.extend(by_contents.into_values().filter(|cases| cases.len() > 1));
    }
    if sets.is_empty() {
        return None;
    }
    for set in &mut sets {
        set.sort_unstable();
    }
    sets.sort();

    let names = |set: &Vec<usize>| match set[..] {
        [one, other] => format!("{} and {}", problem.cases[one].name, problem.cases[other].name),
        _ => listed(set.iter().map(|&case| &problem.cases[case].name)),
    };
    if let Some(set) = sets.iter().find(|set| has_different_answers(problem, set)) {
        let text = format!("cases {} have the same input, but different answers", names(set));
        return Some(Finding::new(&problem.name, "", text));
    }
    let mut text = format!("cases {} have the same input", names(&sets[0]));
    for set in sets.iter().take(MOST_SETS).skip(1) {
        text += &format!("; so do {}", names(set));
    }
    if sets.len() > MOST_SETS {
        text += &format!("; and {} more like that", sets.len() - MOST_SETS);
    }
    Some(Finding::new(&problem.name, "", text).routine_if(true))
}

/// Whether the answer of the first of these cases would be wrong for another.
fn has_different_answers(problem: &Problem, cases: &[usize]) -> bool {
    let first = &problem.cases[cases[0]];
    let comparison = TestRun::new(problem, &problem.solvers[0], first).comparison();
    let differs = |&other: &usize| match (&first.answer, &problem.cases[other].answer) {
        (Some(one), Some(other)) => {
            matches!(diff::compare_files(one, other, comparison), Ok(DiffResult::Different(_)))
        }
        _ => false,
    };
    let is_compared = !problem.has_judge() && problem.settings.standard_checker.is_none();
    is_compared && cases[1..].iter().any(differs)
}
