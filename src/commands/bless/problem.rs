//! Makes the answers of one problem's cases, as drafts that are stored later.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::answer::{Blessing, Effect};
use crate::fs::shown;
use crate::judge::Worker;
use crate::model::{Case, Diagnostic, Match, Problem};
use crate::runner::{self, BuiltSolver, RunContext, StoredCaseTest, Thoroughness};
use crate::text::problem_prefix;

/// Runs the problem's first solver on each case. The drafts go into the empty folder `drafts`.
pub fn make_answers(
    context: &RunContext,
    problem: Problem,
    is_author_named: bool,
    overwrite: bool,
    drafts: &Path,
) -> Result<Vec<Effect>> {
    let prefix = problem_prefix(&problem.name);
    if let Some(case) = problem.cases.iter().find(|case| context.cache().contains(&case.input)) {
        bail!("{} is in an archive; unpack that first", shown(&case.input));
    }
    let problems = vec![problem];
    let programs = runner::build_all(context, &problems);
    let prepared = runner::prepare_stored_cases(context, problems, programs, true);
    let problem = &prepared.problems[0];
    let trusted = prepared.programs.require_solvers(problem)?;
    if let Some(error) = prepared.checker_errors.get(&problem.name) {
        bail!("{prefix}no answer is written, since {error}");
    }
    ensure!(
        problem
            .validators
            .iter()
            .all(|validator| prepared.programs.get(&validator.program).is_ok()),
        "{prefix}no answer is written because a validator cannot be run; use `--no-validate` to skip validation"
    );
    let has_printed = test_author(context, trusted[0], is_author_named, overwrite)?;

    let shared_answers = &if overwrite { shared_answers(problem) } else { HashSet::new() };
    let answered = Vec::from_iter(
        problem.all_cases().filter(|case| case.answer.is_some() && case.recipe.is_none()),
    );
    let bless_case = |worker: &mut Worker, index: usize, trusts_blank: bool| {
        let case = &problem.cases[index];
        context.show_activity(&format!("{prefix}case {}", case.name));
        if let Some(error) = &case.error {
            bail!("no answer for {prefix}case {}: {error}", case.name);
        }
        let neighbour = answered.iter().find(|other| other.input.parent() == case.input.parent());
        let model = neighbour.or(answered.first()).copied();
        let draft = drafts.join(index.to_string());
        let blessing =
            Blessing { context, trusted: &trusted, case, model, shared_answers, trusts_blank };
        let effect = blessing.run(worker, &draft);
        if !matches!(effect, Ok(Effect::Written { .. } | Effect::Replaced { .. })) {
            let _ = std::fs::remove_file(draft);
        }
        effect
    };

    let mut indices = Vec::from_iter(0..problem.cases.len());
    let mut results =
        context.map(&indices, |worker, &index| bless_case(worker, index, has_printed));
    // Once the solver is known to print something, its blank outputs count as answers too.
    if results.iter().flatten().any(Effect::has_printed) {
        indices.retain(|&index| matches!(results[index], Ok(Effect::UntrustedBlank(_))));
        let again = context.map(&indices, |worker, &index| bless_case(worker, index, true));
        for (index, result) in indices.into_iter().zip(again) {
            results[index] = result;
        }
    }
    let mut effects = Vec::new();
    for result in results {
        match result {
            Ok(effect) => effects.push(effect),
            Err(error) => context.add_error(&error),
        }
    }
    let is_new =
        |effect: &Effect| matches!(effect, Effect::Written { .. } | Effect::Replaced { .. });
    if problem.settings.comparison.mode == Match::Tail && effects.iter().any(is_new) {
        let text = "the answers have all that the solver prints; under `--match tail`, take its \
                    prompts out of them, or other solvers must print those too";
        context.diagnostics.add(Diagnostic::warning(prefix + text));
    }
    Ok(effects)
}

/// Runs the author on the stored cases. If it fails one, it must be named, since only the user can
/// say which of the two is right. Returns whether it has printed an answer that is not blank.
fn test_author(
    context: &RunContext,
    author: BuiltSolver,
    is_named: bool,
    overwrite: bool,
) -> Result<bool> {
    let mut test = StoredCaseTest::new(context, author)?;
    let thoroughness = if is_named { Thoroughness::Quick } else { Thoroughness::Full };
    let failure = test.first_failure(thoroughness);
    ensure!(!context.is_cancelled(), "interrupted before any answer was made");
    if let Some(result) = failure {
        let text = format!(
            "{}{} gets {} on case {}, which has an answer: {}",
            problem_prefix(&result.problem),
            result.solver,
            result.verdict,
            result.case,
            result.message
        );
        ensure!(is_named, "{text}. To take answers from it anyway, name it with -s");
        if !overwrite {
            context.diagnostics.add(Diagnostic::warning(text));
        }
    }
    ensure!(!context.is_cancelled(), "the run was stopped");
    Ok(test.has_printed)
}

/// The answers that cannot be replaced without changing an input or another case's answer.
fn shared_answers(problem: &Problem) -> HashSet<&Path> {
    let mut uses: HashMap<PathBuf, usize> = HashMap::new();
    for real in problem.case_files().flat_map(Path::canonicalize) {
        *uses.entry(real).or_default() += 1;
    }
    let uses = |path: &Path| uses.get(&path.canonicalize().ok()?);
    let inputs: HashSet<PathBuf> =
        problem.all_cases().flat_map(|case| case.input.canonicalize()).collect();
    let mut shared = HashSet::new();
    for Case { input, answer, .. } in problem.cases.iter() {
        let Some(answer) = answer.as_deref() else { continue };
        if answer.canonicalize().is_ok_and(|real| inputs.contains(&real))
            || uses(answer) > uses(input)
            || (answer.is_symlink() && !input.is_symlink())
        {
            shared.insert(answer);
        }
    }
    shared
}
