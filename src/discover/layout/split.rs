//! Makes two problems of `a.cpp`, `a1.in`, `b.cpp` and `b1.in` in one folder.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::distant::{Distant, distant_solvers};
use super::groups::{Groups, keys_of};
use super::programs::{FoundSolver, Programs};
use super::title::Title;
use super::unrelated::{are_for_several_problems, names_file};
use crate::config::{PROBLEM_FILE, may_set};
use crate::discover::conventions::Helper;
use crate::discover::scan::Tree;
use crate::formats::{ProblemDir, ProblemSpec, ShortName, SolverLocation};
use crate::fs::{file_stem, read_bytes, shell_path, shown, split_path};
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
    mut cases: Vec<Case>,
    mut programs: Programs,
) -> Result<Vec<ProblemSpec>> {
    if programs.solvers.len() > 1 {
        // The cases may end up in a problem without the solver that writes the file.
        drop_emptied_answers(tree, &mut cases, &programs.solvers);
    }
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
    // A grader in a folder such as `cpp` is for all the sources there.
    let is_own_grader = |path: &PathBuf| {
        Helper::of(path) == Some(Helper::Grader) && path.parent() != Some(&dir.folder)
    };
    let is_one_problem = || {
        programs.helpers.iter().any(is_own_grader)
            || ONE_PROBLEM_SIGNS.iter().any(|name| dir.folder.join(name).exists())
    };
    if !must_split && (programs.solvers.len() < 2 || is_one_problem()) {
        return Ok(vec![loose_spec(tree, dir, cases, programs)]);
    }
    let solvers = &programs.solvers;
    let mut groups = Groups::new(dir.case_folder(), &cases, solvers);
    let is_split = must_split || groups.are_problems(tree, &dir, solvers);
    if !is_split && !are_for_several_problems(tree, &dir, &Vec::from_iter(&cases), solvers) {
        let parts = possible_parts(&dir, &cases, solvers);
        if parts.is_empty() && groups.by_key.len() > 1 && dir.named_cases.is_none() {
            warn_of_mixed_names(tree, &dir, &groups, solvers);
        }
        return Ok(vec![ProblemSpec {
            possible_parts: parts,
            ..loose_spec(tree, dir, cases, programs)
        }]);
    }
    if !is_split && groups.are_only_numbered() {
        groups = Groups { by_key: BTreeMap::new(), others: cases.iter().collect() };
    }
    let mut solvers_by_key = groups.match_solvers(tree, solvers);
    if !is_split
        && let Some((by_title, titled_solvers)) = Groups::by_title(&dir, &cases, solvers)
        && by_title.others.len() < groups.others.len()
    {
        let parts = possible_parts(&dir, &cases, solvers);
        if solvers.len() > PossiblePart::MOST_TRIED {
            (groups, solvers_by_key) = (by_title, titled_solvers);
        } else if !parts.is_empty() {
            let spec = loose_spec(tree, dir, cases, programs);
            return Ok(vec![ProblemSpec { possible_parts: parts, ..spec }]);
        }
    }

    let solvers = std::mem::take(&mut programs.solvers);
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
    let mut ids = HashSet::<String>::from_iter(groups.by_key.keys().map(|key| key.to_lowercase()));
    let stems = solvers.iter().filter_map(|solver| solver.program.path()).map(file_stem);
    ids.extend(stems.map(|stem| stem.to_lowercase()).filter(|stem| stem.len() == 1));
    for (key, cases) in std::mem::take(&mut groups.by_key) {
        let name = ShortName::in_project(&tree.projects, &dir.folder.join(&key))?;
        let solvers = solvers_by_key.remove(&key).unwrap_or_default();
        let mut helpers = programs.helpers.clone();
        helpers.retain(|path| !is_for_other_problem(path, &key.to_lowercase(), &ids));
        let programs = Programs { solvers, helpers };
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

/// Whether a helper is named after one of the folder's problems other than `own`, as `checker_b.py` is.
fn is_for_other_problem(helper: &Path, own: &str, ids: &HashSet<String>) -> bool {
    const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];
    let stem = file_stem(helper).to_lowercase();
    let Some((_, rest)) = stem.split_once(SEPARATORS) else { return false };
    let names = Vec::from_iter(rest.split(SEPARATORS).chain([rest]));
    !names.contains(&own) && names.iter().any(|name| ids.contains(*name))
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
    parts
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
