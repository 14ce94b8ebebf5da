//! Makes two problems of `a.cpp`, `a1.in`, `b.cpp` and `b1.in` in one folder.
//!
//! A solver and a case belong together if they share a *key*: a name that the solver's path ends
//! with, and that the case's name starts with.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::distant::{Distant, distant_solvers};
use super::solvers::{FoundSolver, Programs, is_called_main};
use crate::config::{PROBLEM_FILE, may_set};
use crate::discover::conventions::{REFERENCE_STEMS, is_generic, is_problem_code, prefixes};
use crate::discover::pairing::is_role_folder;
use crate::discover::scan::Tree;
use crate::formats::{ProblemDir, ProblemSpec, ShortName, SolverLocation};
use crate::fs::{file_name, file_stem, shell_path, shown};
use crate::model::{Case, Diagnostic};
use crate::text::listed;

/// More solvers than this with unrelated names are taken for the solvers of different problems.
const MOST_OF_ONE_PROBLEM: usize = 5;

/// The problems of one folder: one, unless its cases are named after different solvers.
pub fn split_by_name(
    tree: &Tree,
    mut dir: ProblemDir,
    cases: Vec<Case>,
    mut programs: Programs,
) -> Result<Vec<ProblemSpec>> {
    let lists_solvers = || may_set(&dir.folder.join(PROBLEM_FILE), "solvers");
    let distant = distant_solvers(tree, &dir, &cases, &programs)?.filter(|_| !lists_solvers());
    let mut must_split = false;
    if let Some(distant) = distant {
        must_split = matches!(distant, Distant::Named(_));
        let (Distant::Named(solvers) | Distant::ForAll(solvers)) = distant;
        let paths = solvers.iter().filter_map(|solver| solver.program.path());
        dir.solver_locations = paths.map(|path| SolverLocation::File(path.into())).collect();
        programs.solvers = solvers;
    }
    if !must_split && (programs.solvers.len() < 2 || dir.folder.join("solvers").is_dir()) {
        return Ok(vec![loose_spec(dir, cases, programs)]);
    }
    let mut groups = Groups::new(&cases, &programs.solvers);
    if !must_split && !groups.are_problems(&dir, &programs.solvers) {
        if groups.by_key.len() > 1 && dir.named_cases.is_none() {
            warn_of_mixed_names(tree, &dir, &groups, &programs.solvers);
        } else if is_scratch_case(&cases) && are_unrelated(&programs.solvers, 3) {
            // Nothing says which of them the case was last used for.
            programs.solvers.clear();
        }
        return Ok(vec![loose_spec(dir, cases, programs)]);
    }

    if !must_split {
        let names = listed(groups.by_key.keys());
        let text =
            format!("in {}, solvers are matched to cases by name ({names})", shown(&dir.folder));
        tree.log.report(&dir.folder, Diagnostic::info(text));
    }
    let keys: HashSet<String> = groups.by_key.keys().cloned().collect();
    let mut solvers_by_key: BTreeMap<String, Vec<FoundSolver>> = BTreeMap::new();
    for solver in &programs.solvers {
        let mut own_keys = keys_of(solver);
        own_keys.extend(prefixes(&stem(solver)).map(String::from));
        if let Some(key) = own_keys.into_iter().find(|key| keys.contains(key)) {
            solvers_by_key.entry(key).or_default().push(solver.clone());
        }
    }
    let mut specs = Vec::new();
    for (key, cases) in std::mem::take(&mut groups.by_key) {
        let name = ShortName::in_project(&tree.projects, &dir.folder.join(&key))?;
        let solvers = solvers_by_key.remove(&key).unwrap_or_default();
        let programs = Programs { solvers, helpers: programs.helpers.clone() };
        let cases = cases.into_iter().cloned().collect();
        specs.push(loose_spec(ProblemDir { name, ..dir.clone() }, cases, programs));
    }
    if !groups.others.is_empty() {
        let cases = groups.others.into_iter().cloned().collect();
        specs.push(loose_spec(dir, cases, Programs { solvers: Vec::new(), ..programs }));
    }
    Ok(specs)
}

/// A folder's cases, by the solver that each is named after.
struct Groups<'a> {
    by_key: BTreeMap<String, Vec<&'a Case>>,
    /// The cases that are named after no solver.
    others: Vec<&'a Case>,
}

impl<'a> Groups<'a> {
    fn new(cases: &'a [Case], solvers: &[FoundSolver]) -> Self {
        let keys: HashSet<String> = solvers.iter().flat_map(keys_of).collect();
        let mut groups = Self { by_key: BTreeMap::new(), others: Vec::new() };
        for case in cases {
            match case_keys(&case.name).into_iter().find(|key| keys.contains(key)) {
                Some(key) => groups.by_key.entry(key).or_default().push(case),
                None => groups.others.push(case),
            }
        }
        groups
    }

    /// Whether the groups are different problems. `greedy1.in` and `dp1.in` may instead be cases
    /// of one problem that were written to break `greedy.c` and `dp.c`.
    fn are_problems(&self, dir: &ProblemDir, solvers: &[FoundSolver]) -> bool {
        let keys = || self.by_key.keys();
        if self.by_key.is_empty() {
            return false;
        }
        if dir.named_cases.is_some() {
            // `tests/round1/a/1.in`, with `round1/a.c` and `round1/b.c`.
            return self.others.is_empty() && keys().all(|key| is_problem_code(key));
        }
        if self.by_key.len() > 1 && self.others.is_empty() {
            return true;
        }
        // `1.c` and `2.c` may be two attempts, and `1.in` the first case of both.
        let is_small_number = |key: &String| key.parse::<u32>().is_ok_and(|number| number < 100);
        let named: usize = self.by_key.values().map(Vec::len).sum();
        !keys().all(is_small_number)
            && (self.by_key.len() > 2 || named > self.others.len())
            && (self.by_key.len() > 2 || are_unrelated(solvers, 2))
    }
}

/// Whether the solvers' names are those of different problems: at least `codes` such as `a` or
/// `1520c`, or many others that start differently.
fn are_unrelated(solvers: &[FoundSolver], codes: usize) -> bool {
    let mut starts = HashSet::new();
    let mut found_codes = HashSet::new();
    for solver in solvers {
        let key = keys_of(solver).pop().unwrap_or_default();
        let first_word = key.split(['-', '_', '.', ' ']).next().unwrap_or_default();
        if is_problem_code(first_word) {
            found_codes.insert(first_word.to_owned());
        }
        starts.extend(prefixes(&key).last().map(String::from));
    }
    found_codes.len() >= codes || starts.len() > MOST_OF_ONE_PROBLEM
}

/// Whether there is just one case, with a name such as `input.txt` that fits any problem.
fn is_scratch_case(cases: &[Case]) -> bool {
    let [case] = cases else { return false };
    let stem = file_stem(&case.input).to_lowercase();
    !case.name.contains('/')
        && (is_role_folder(&stem) || ["inputf", "test", "data"].contains(&&*stem))
}

fn warn_of_mixed_names(tree: &Tree, dir: &ProblemDir, groups: &Groups, solvers: &[FoundSolver]) {
    let Some((key, cases)) = groups.by_key.first_key_value() else { return };
    let solver = solvers.iter().find(|solver| keys_of(solver).contains(key));
    let Some(solver) = solver.and_then(|solver| solver.program.path()) else { return };
    let text = format!(
        "in {}, some cases are named after solvers ({}) and some are not, so every solver runs on \
         every case; to run fewer, name them, as in `ojrun {} {}`",
        shown(&dir.folder),
        listed(groups.by_key.keys()),
        shell_path(solver),
        shell_path(&cases[0].input)
    );
    tree.log.warn(&dir.folder, text);
}

fn loose_spec(dir: ProblemDir, cases: Vec<Case>, programs: Programs) -> ProblemSpec {
    let mut spec = ProblemSpec { dir, cases: Arc::new(cases), ..ProblemSpec::default() };
    programs.add_to(&mut spec);
    spec
}

fn stem(solver: &FoundSolver) -> String {
    file_stem(solver.name.text().as_ref()).to_lowercase()
}

fn keys_of(solver: &FoundSolver) -> Vec<String> {
    solver_keys(solver.name.text().as_ref())
}

/// The keys of a solver, longest first: `r1/a` and `a`, for `r1/a.test.c` or `r1/a/main.c`.
pub fn solver_keys(name: &Path) -> Vec<String> {
    let mut parts = Vec::from_iter(name.iter().map(|part| file_name(part.as_ref()).to_lowercase()));
    parts.pop();
    let stem = file_stem(name).to_lowercase();
    if parts.is_empty() || !(is_called_main(name) || REFERENCE_STEMS.contains(&&*stem)) {
        parts.push(stem.strip_suffix(".test").unwrap_or(&stem).into());
    }
    (0..parts.len()).map(|start| parts[start..].join("/")).collect()
}

/// The keys of a case, longest first: `a1.txt`, `a1` and `a`, for `a1.txt` or `input_a1.txt`.
pub fn case_keys(name: &str) -> Vec<String> {
    let name = name.to_lowercase();
    let mut keys = Vec::from_iter(prefixes(&name).map(String::from));
    if let Some((first, rest)) = name.split_once(['-', '_', '/'])
        && is_generic(first.as_ref())
        && rest.starts_with(char::is_alphabetic)
    {
        keys.extend(prefixes(rest).map(String::from));
    }
    // `test1.in` is not named after `test.py`.
    keys.retain(|key| !is_generic(key.as_ref()));
    keys
}
