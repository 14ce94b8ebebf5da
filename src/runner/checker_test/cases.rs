//! Chooses the cases on which a checker is tested.

use crate::cache::Cache;
use crate::model::{Case, Problem};
use crate::runner::stored_cases::size_of_case;

/// The test uses this many of the smallest cases, chosen among this many of the first.
const MOST_CASES: usize = 5;
const MOST_CANDIDATES: usize = 1000;

/// The smallest cases whose files exist, those with answers first. Cases that the run leaves out
/// count too, so that `--case` and `--shard` do not change the result.
pub fn test_cases<'a>(cache: &Cache, problem: &'a Problem) -> Vec<&'a Case> {
    let mut cases = Vec::from_iter(problem.all_cases().filter(|case| has_files(cache, case)));
    if cases.len() > MOST_CANDIDATES {
        cases.select_nth_unstable_by_key(MOST_CANDIDATES, |case| &case.name);
        cases.truncate(MOST_CANDIDATES);
    }
    cases.sort_by_cached_key(|case| (case.answer.is_none(), size_of_case(case), &case.name));
    cases.truncate(MOST_CASES);
    cases
}

/// Whether the case is stored, or its files have been generated.
pub fn has_files(cache: &Cache, case: &Case) -> bool {
    let Some(recipe) = &case.recipe else { return true };
    case.error.is_none()
        && (recipe.input.is_none() || cache.contains(&case.input))
        && (recipe.answer.is_none() || case.answer.is_some())
}
