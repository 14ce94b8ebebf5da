//! Makes two problems of `a.cpp`, `a1.in`, `b.cpp` and `b1.in` in one folder.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::clues::{NamedFiles, are_versions, is_named_like};
use super::distant::{Distant, distant_solvers};
use super::keys::{case_keys, case_path, solver_keys, subject};
use super::solvers::{FoundSolver, Programs};
use super::title::Title;
use super::title_groups::{TitleGroups, group_by_title};
use super::unrelated::{are_for_several_problems, are_unrelated, names_file, opens_own_input};
use crate::config::{PROBLEM_FILE, may_set};
use crate::discover::conventions::{is_problem_code, prefixes, problem_number};
use crate::discover::scan::Tree;
use crate::formats::{ProblemDir, ProblemSpec, ShortName, SolverLocation};
use crate::fs::{file_name, file_stem, read_bytes, shell_path, shown, split_path};
use crate::model::{Case, Diagnostic, PossiblePart};
use crate::text::{listed, sort_naturally};

/// What only the folder of a single problem contains.
const ONE_PROBLEM_SIGNS: [&str; 3] = ["solvers/", "problem.tex", "problem_statement/"];
/// What only the settings of a single problem set.
const ONE_PROBLEM_KEYS: [&str; 5] = ["reference", "solvers", "generate", "cases", "groups"];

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
    let is_one_problem = || ONE_PROBLEM_SIGNS.iter().any(|name| dir.folder.join(name).exists());
    if !must_split && (programs.solvers.len() < 2 || is_one_problem()) {
        return Ok(vec![loose_spec(tree, dir, cases, programs)]);
    }
    let mut groups = Groups::new(dir.case_folder(), &cases, &programs.solvers);
    let mut by_title = None;
    if !must_split && !groups.are_problems(tree, &dir, &programs.solvers) {
        let parts = possible_parts(&dir, &cases, &programs.solvers);
        let is_left_to_run =
            !parts.is_empty() && programs.solvers.len() <= PossiblePart::MOST_TRIED;
        if is_left_to_run
            || !are_for_several_problems(tree, &dir, &Vec::from_iter(&cases), &programs.solvers)
        {
            if parts.is_empty() && groups.by_key.len() > 1 && dir.named_cases.is_none() {
                warn_of_mixed_names(tree, &dir, &groups, &programs.solvers);
            }
            let spec = loose_spec(tree, dir, cases, programs);
            return Ok(vec![ProblemSpec { possible_parts: parts, ..spec }]);
        }
        by_title = Groups::by_title(&dir, &cases, &programs.solvers);
        if groups.are_only_numbered() {
            groups = Groups { by_key: BTreeMap::new(), others: cases.iter().collect() };
        }
    }

    let solvers = std::mem::take(&mut programs.solvers);
    let mut solvers_by_key;
    if let Some(matched) = by_title {
        (groups, solvers_by_key) = matched;
    } else {
        solvers_by_key = groups.match_solvers(tree, &solvers);
    }
    if groups.by_key.is_empty() {
        for path in solvers.iter().filter_map(|solver| solver.program.path()) {
            tree.log.ignore(path, "the cases beside it may be for another problem");
        }
    } else if !must_split {
        let names = listed(groups.by_key.keys());
        let text =
            format!("in {}, solvers are matched to cases by name ({names})", shown(&dir.folder));
        tree.log.report(&dir.folder, Diagnostic::info(text));
    }
    let mut specs = Vec::new();
    for (key, cases) in std::mem::take(&mut groups.by_key) {
        let name = ShortName::in_project(&tree.projects, &dir.folder.join(&key))?;
        let solvers = solvers_by_key.remove(&key).unwrap_or_default();
        let programs = Programs { solvers, helpers: programs.helpers.clone() };
        let mut cases = Vec::from_iter(cases.into_iter().cloned());
        sort_naturally(&mut cases, |case| &case.name);
        specs.push(loose_spec(tree, ProblemDir { name, ..dir.clone() }, cases, programs));
    }
    if !groups.others.is_empty() {
        let cases = groups.others.into_iter().cloned().collect();
        specs.push(loose_spec(tree, dir, cases, programs));
    }
    Ok(specs)
}

/// The problems that a folder has if the titles of its solvers say so. Only a run can confirm that.
/// A solver without a title, such as `main.py`, is for all the cases, and so is a reference solution.
fn possible_parts(dir: &ProblemDir, cases: &[Case], solvers: &[FoundSolver]) -> Vec<PossiblePart> {
    if solvers.iter().any(|solver| Title::of_solver(solver.name.text().as_ref()).is_none()) {
        return Vec::new();
    }
    let Some((groups, mut by_name)) = Groups::by_title(dir, cases, solvers) else {
        return Vec::new();
    };
    if ONE_PROBLEM_KEYS.iter().any(|key| may_set(&dir.folder.join(PROBLEM_FILE), key)) {
        return Vec::new();
    }
    let mut parts = Vec::new();
    for (name, cases) in groups.by_key {
        let own = by_name.remove(&name).unwrap_or_default();
        let sources = own.iter().filter_map(|solver| solver.program.path()).map(Path::to_owned);
        let inputs = cases.iter().map(|case| case.input.clone());
        parts.push(PossiblePart { name, sources: sources.collect(), inputs: inputs.collect() });
    }
    // `C_Tree.c` is for a problem that has no cases yet. Any other solver may be a variant.
    for solver in solvers {
        let name = solver.name.text();
        if let Some(source) = solver.program.path().map(Path::to_owned)
            && !parts.iter().any(|part| part.sources.contains(&source))
            && Title::of_solver(name.as_ref()).is_some_and(|title| title.has_code())
        {
            parts.push(PossiblePart { name, sources: vec![source], inputs: BTreeSet::new() });
        }
    }
    parts
}

type SolversByKey = BTreeMap<String, Vec<FoundSolver>>;

/// A folder's cases, by the solver that each is named after.
struct Groups<'a> {
    by_key: BTreeMap<String, Vec<&'a Case>>,
    /// The cases that are named after no solver.
    others: Vec<&'a Case>,
}

impl<'a> Groups<'a> {
    fn new(folder: &Path, cases: &'a [Case], solvers: &[FoundSolver]) -> Self {
        let keys: BTreeSet<String> = solvers.iter().flat_map(keys_of).collect();
        let mut groups = Self { by_key: BTreeMap::new(), others: Vec::new() };
        // `input01.txt` is for `day1.py`.
        let by_number: HashMap<u32, &String> = keys
            .iter()
            .filter(|key| !key.contains('/'))
            .filter_map(|key| Some((problem_number(key)?, key)))
            .collect();
        let with_number = |case: &Case| {
            let digits =
                case.name.split(|c: char| !c.is_ascii_digit()).find(|run| !run.is_empty())?;
            by_number
                .get(&digits.parse().ok()?)
                .filter(|_| by_number.len() > 1)
                .map(|&key| key.clone())
        };
        for case in cases {
            let mut own_keys = case_keys(&case.name);
            // Of two inputs called `ride.in`, each has its folder in its name.
            if case.name.contains('/') && case.input.parent() == Some(folder) {
                own_keys.extend(case_keys(&file_name(&case.input)));
            }
            let by_name = own_keys.into_iter().find(|key| keys.contains(key));
            match by_name.or_else(|| with_number(case)) {
                Some(key) => groups.by_key.entry(key).or_default().push(case),
                None => groups.others.push(case),
            }
        }
        if groups.by_key.is_empty() {
            return groups;
        }
        // `a_tests/2.in` is called `2` unless another case is, and still goes with `a_tests/1.in`.
        for case in std::mem::take(&mut groups.others) {
            let mut own_keys = case_keys(&case_path(folder, case)).into_iter();
            match own_keys.find(|key| groups.by_key.contains_key(key)) {
                Some(key) => groups.by_key.entry(key).or_default().push(case),
                None => groups.others.push(case),
            }
        }
        groups
    }

    /// The groups of the cases that have the solvers' titles, and their solvers.
    fn by_title(
        dir: &ProblemDir,
        cases: &'a [Case],
        solvers: &[FoundSolver],
    ) -> Option<(Self, SolversByKey)> {
        let names = Vec::from_iter(solvers.iter().map(|solver| solver.name.text()));
        let names = Vec::from_iter(names.iter().map(Path::new));
        let TitleGroups { by_name, others } = group_by_title(dir.case_folder(), cases, &names)?;
        let mut groups = Self { by_key: BTreeMap::new(), others };
        let mut solvers_by_key = SolversByKey::new();
        for (name, group) in by_name {
            let own = group.solvers.iter().map(|&index| solvers[index].clone());
            solvers_by_key.insert(name.clone(), own.collect());
            groups.by_key.insert(name, group.cases);
        }
        Some((groups, solvers_by_key))
    }

    /// Gives each solver to the group with its key, or else to cases that it has a clue to.
    fn match_solvers(&mut self, tree: &Tree, solvers: &[FoundSolver]) -> SolversByKey {
        let mut solvers_by_key = SolversByKey::new();
        let mut unmatched = Vec::new();
        for solver in solvers.iter().cloned() {
            // `test.in` has no key, but is for a `test.c` that opens it.
            let is_own = |case: &mut &Case| file_stem(&case.input).to_lowercase() == stem(&solver);
            if opens_own_input(tree, &solver) {
                for case in self.others.extract_if(.., is_own) {
                    self.by_key.entry(stem(&solver)).or_default().push(case);
                }
            }
            let mut own_keys = keys_of(&solver);
            // `milk2.c` is no variant of `milk.c` if it opens `milk2.in`.
            if !opens_own_input(tree, &solver) {
                own_keys.extend(prefixes(&stem(&solver)).map(String::from));
            }
            match own_keys.into_iter().find(|key| self.by_key.contains_key(key)) {
                Some(key) => solvers_by_key.entry(key).or_default().push(solver),
                None => unmatched.push(solver),
            }
        }
        solvers_by_key.extend(self.match_by_clues(tree, &unmatched));
        solvers_by_key
    }

    /// Whether the groups are different problems. `greedy1.in` and `dp1.in` may instead be cases
    /// of one problem that were written to break `greedy.c` and `dp.c`.
    fn are_problems(&self, tree: &Tree, dir: &ProblemDir, solvers: &[FoundSolver]) -> bool {
        let keys = || self.by_key.keys();
        if self.by_key.is_empty() {
            return false;
        }
        if dir.named_cases.is_some() {
            // `tests/round1/a/1.in`, with `round1/a.c` and `round1/b.c`.
            return self.others.is_empty() && keys().all(|key| is_problem_code(key));
        }
        if self.are_only_numbered() {
            return solvers.iter().filter(|solver| opens_own_input(tree, solver)).count() > 1
                && self.others.is_empty();
        }
        if self.by_key.len() > 1 && self.others.is_empty() {
            return true;
        }
        // In `sum/`, every source solves `sum`.
        if self.by_key.contains_key(&file_name(&dir.folder).to_lowercase()) {
            return false;
        }
        let named: usize = self.by_key.values().map(Vec::len).sum();
        let are_most_named = named > self.others.len();
        let opens_missing_input = |solver: &FoundSolver| {
            !self.by_key.contains_key(&stem(solver)) && opens_own_input(tree, solver)
        };
        let openers = solvers.iter().filter(|solver| opens_own_input(tree, solver));
        self.by_key.len() > 2
            || BTreeSet::from_iter(openers.map(stem)).len() > 1
            || (are_most_named
                && (are_unrelated(solvers) || solvers.iter().any(opens_missing_input)))
            || are_for_several_problems(tree, dir, &self.others, solvers)
    }

    /// Whether the keys say little: `1.in` may be the first case of both `1.c` and `2.c`.
    fn are_only_numbered(&self) -> bool {
        self.by_key.keys().all(|key| key.parse::<u32>().is_ok_and(|number| number < 100))
    }

    /// Makes groups of the other cases for which `unmatched` has just one solver, or versions of
    /// one. Returns those solvers by key.
    fn match_by_clues(&mut self, tree: &Tree, unmatched: &[FoundSolver]) -> SolversByKey {
        let mut by_subject: BTreeMap<String, Vec<&Case>> = BTreeMap::new();
        for &case in &self.others {
            if let Some(key) = subject(&case.input).filter(|key| !self.by_key.contains_key(key)) {
                by_subject.entry(key).or_default().push(case);
            }
        }
        let mut matched = BTreeMap::new();
        if by_subject.is_empty() {
            return matched;
        }
        let mut sources = Vec::new();
        for path in unmatched.iter().filter_map(|solver| solver.program.path()) {
            sources.push((path.to_owned(), NamedFiles::of(tree, path)));
        }
        for (key, cases) in &by_subject {
            let names_some = |files: &NamedFiles, cases: &[&Case]| {
                cases.iter().any(|case| files.has_input(&case.input))
            };
            let mut owners =
                Vec::from_iter(sources.iter().filter(|(_, files)| names_some(files, cases)));
            if owners.is_empty() {
                // `bai2_sum.py` is not for `bai2.inp` if it opens `sum.inp`.
                owners.extend(sources.iter().filter(|(path, files)| {
                    cases.iter().any(|case| is_named_like(path, &case.input))
                        && !names_some(files, &self.others)
                }));
            }
            let owners = Vec::from_iter(owners.into_iter().map(|(path, _)| path.as_path()));
            if are_versions(owners.iter().copied()) {
                let is_owner = |path: &Path| owners.contains(&path);
                let solvers =
                    unmatched.iter().filter(|solver| solver.program.path().is_some_and(is_owner));
                matched.insert(key.clone(), Vec::from_iter(solvers.cloned()));
                self.by_key.insert(key.clone(), cases.clone());
            }
        }
        self.others
            .retain(|case| subject(&case.input).is_none_or(|key| !matched.contains_key(&key)));
        matched
    }
}

fn warn_of_mixed_names(tree: &Tree, dir: &ProblemDir, groups: &Groups, solvers: &[FoundSolver]) {
    let Some((key, cases)) = groups.by_key.first_key_value() else { return };
    let solver = solvers.iter().find(|solver| keys_of(solver).contains(key));
    let Some(solver) = solver.and_then(|solver| solver.program.path()) else { return };
    let doubt = if groups.others.is_empty() { "but only by number" } else { "and some are not" };
    let text = format!(
        "in {}, some cases are named after solvers ({}) {doubt}, so every solver runs on \
         every case; to run fewer, name them, as in `ojrun {} {}`",
        shown(&dir.folder),
        listed(groups.by_key.keys()),
        shell_path(solver),
        shell_path(&cases[0].input)
    );
    tree.log.warn(&dir.folder, text);
}

/// Drops an answer that is empty if a solver names it, as it does its output file. Opening
/// `output.txt` empties it, so a run that was stopped leaves it that way.
fn drop_emptied_answers(tree: &Tree, cases: &mut [Case], solvers: &[FoundSolver]) {
    let is_only = cases.len() == 1;
    for case in cases {
        if let Some(answer) = &case.answer
            && (is_only || is_scratch_beside_source(answer, solvers))
            && is_blank(answer)
            && solvers.iter().any(|solver| names_file(tree, solver, answer))
        {
            tree.log.ignore(answer, "an empty file that a solver writes its output to");
            case.answer = None;
        }
    }
}

fn is_scratch_beside_source(answer: &Path, solvers: &[FoundSolver]) -> bool {
    let (folder, name) = split_path(answer);
    let mut sources = solvers.iter().filter_map(|solver| solver.program.path());
    !name.iter().any(u8::is_ascii_digit) && sources.any(|source| split_path(source).0 == folder)
}

/// Whether a file is empty, or has no more than a line end.
fn is_blank(file: &Path) -> bool {
    read_bytes(file, 2).is_ok_and(|bytes| bytes.trim_ascii().is_empty())
}

fn loose_spec(
    tree: &Tree,
    dir: ProblemDir,
    mut cases: Vec<Case>,
    programs: Programs,
) -> ProblemSpec {
    drop_emptied_answers(tree, &mut cases, &programs.solvers);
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
