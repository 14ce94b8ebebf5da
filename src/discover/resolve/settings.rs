//! The parts of a problem's settings that depend on its cases or its solvers.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::solvers::SolverResolver;
use crate::config::{Config, Overrides, PROBLEM_FILE};
use crate::discover::conventions::child_towards;
use crate::discover::request::Request;
use crate::discover::scan::{Log, Tree};
use crate::formats::{FileTree, ProblemSpec};
use crate::fs::shown;
use crate::model::{Case, Diagnostic, LimitInference, LimitRule, Match, Problem, Solver};
use crate::text::problem_prefix;

/// Reads the `problem.toml` in the problem's folder, or else in the folder of its cases.
pub fn read_problem_file(tree: &Tree, spec: &ProblemSpec) -> Result<Option<Config>> {
    let dir = &spec.dir;
    let case_folder = spec.cases.first().and_then(|case| child_towards(&dir.folder, &case.input));
    for folder in
        [Some(&*dir.folder), dir.named_cases.as_deref(), case_folder].into_iter().flatten()
    {
        let file = folder.join(PROBLEM_FILE);
        if tree.may_contain(folder, PROBLEM_FILE) && tree.projects.has_settings(&file) {
            let config = Config::read(&file)?;
            return Ok(Some(if spec.is_of_sources { for_samples(config, spec) } else { config }));
        }
    }
    Ok(None)
}

/// What applies to one source's samples. The cases, the scores and the other solvers that the file
/// describes are those of its folder's own problem.
fn for_samples(mut config: Config, spec: &ProblemSpec) -> Config {
    let is_own = |name: &str| {
        let mut sources = spec.own_sources().into_iter();
        sources.any(|source| source.ends_with(name) || source.with_extension("").ends_with(name))
    };
    config.solvers.retain(|key, table| is_own(table.source.as_ref().unwrap_or(key.get_ref())));
    for table in config.solvers.values_mut() {
        table.score = None;
    }
    config.cases.clear();
    config.generate.clear();
    config.groups.clear();
    config.scorer = None;
    config.reference = None;
    config
}

/// The cases, without those of their own settings that the user overrides. What overrides a
/// package overrides its single cases too. The cases are copied only if one changes.
pub fn override_case_settings(
    cases: &Arc<Vec<Case>>,
    strongest_first: &[&Overrides],
) -> Arc<Vec<Case>> {
    let sets_time = strongest_first.iter().any(|layer| layer.time_limit.is_some());
    let sets_memory = strongest_first.iter().any(|layer| layer.memory_limit.is_some());
    let overridden = |own| strongest_first.iter().rfold(own, |weaker, layer| layer.over(weaker));
    let mut changed = cases.clone();
    for (index, Case { settings: own, .. }) in cases.iter().enumerate() {
        // A test that checks itself has no answer to compare with.
        let checks_itself = own.comparison.is_some_and(|own| own.mode == Match::Anything);
        let comparison =
            if checks_itself { own.comparison } else { own.comparison.map(overridden) };
        let time_limit = if sets_time { None } else { own.time_limit };
        let memory_limit = if sets_memory { None } else { own.memory_limit };
        let time_factors = own.time_factors.clone().filter(|_| !sets_time);
        let memory_factors = own.memory_factors.clone().filter(|_| !sets_memory);
        if (comparison, time_limit, memory_limit)
            != (own.comparison, own.time_limit, own.memory_limit)
            || (&time_factors, &memory_factors) != (&own.time_factors, &own.memory_factors)
        {
            let settings = Arc::make_mut(&mut Arc::make_mut(&mut changed)[index].settings);
            settings.comparison = comparison;
            settings.time_limit = time_limit;
            settings.memory_limit = memory_limit;
            settings.time_factors = time_factors;
            settings.memory_factors = memory_factors;
        }
    }
    changed
}

/// Removes those of the tests' own rules that the user overrides.
pub fn override_test_rules(solvers: &mut [Solver], above_package: &[&Overrides]) {
    for rules in solvers.iter_mut().filter_map(|solver| solver.test_rules.as_mut()) {
        for layer in above_package {
            rules.time_limit.take_if(|_| layer.time_limit.is_some());
            rules.memory_limit.take_if(|_| layer.memory_limit.is_some());
            rules.tolerance.take_if(|_| layer.tolerance.is_some());
        }
    }
}

/// How a package wants its time limit to relate to its solvers. If neither the package nor anything
/// above it gives a limit, the limit is inferred from those solvers.
pub fn limit_rule(
    spec: &ProblemSpec,
    above_package: &[&Overrides],
    solvers: &SolverResolver,
    problem: &mut Problem,
) -> Option<LimitRule> {
    let margins = spec.margins.as_ref()?;
    let mut rule = LimitRule {
        ac_to_time_limit: margins.ac_to_time_limit,
        time_limit_to_tle: margins.time_limit_to_tle,
        inference: None,
    };
    if above_package.iter().chain([&&spec.overrides]).any(|layer| layer.time_limit.is_some()) {
        return Some(rule);
    }
    let mut accepted = solvers.all();
    accepted.retain(|solver| margins.solvers.contains(&solver.name));
    if !accepted.is_empty() {
        let explained = &mut problem.settings.explained;
        if let Some(setting) = explained.iter_mut().find(|setting| setting.key == "time_limit") {
            setting.value = format!("{} times the slowest accepted run", margins.ac_to_time_limit);
            setting.origin = "inferred".into();
        }
        let cases = problem.cases.iter().filter(|case| case.recipe.is_none()).cloned().collect();
        rule.inference = Some(Arc::new(LimitInference::new(accepted, cases, margins.step)));
    }
    Some(rule)
}

/// Whether some settings say how an output is compared with its answer.
pub fn sets_comparison(layer: &Overrides) -> bool {
    layer.tolerance.is_some() || layer.mode.is_some() || layer.ignore_case.is_some()
}

/// Refuses settings that contradict each other, and warns of those that have no effect.
pub fn check_for_conflicts(
    log: &Log,
    problem: &Problem,
    request: &Request,
    config: Option<&Config>,
) -> Result<()> {
    let settings = &problem.settings;
    let prefix = problem_prefix(&problem.name);
    let has_files = settings.input_file.is_some() || settings.output_file.is_some();
    ensure!(
        problem.interactor.is_none() || !has_files,
        "{prefix}an interactive problem cannot have an input file or an output file"
    );
    ensure!(
        settings.input_file.is_none() || settings.input_file != settings.output_file,
        "{prefix}the input file and the output file need different names"
    );
    let comparison = settings.comparison;
    let is_lenient = comparison.ignore_case || comparison.tolerance.is_some();
    if comparison.mode == Match::Exact && is_lenient {
        let text = format!(
            "{prefix}an exact match compares bytes, so `tolerance` and `ignore_case` have no effect"
        );
        log.warn(&problem.folder, text);
    }
    let has_checker = settings.standard_checker.is_some() || problem.checker.is_some();
    if has_checker && sets_comparison(&request.overrides) {
        let text = format!(
            "{prefix}the checker decides, so `-e`, `--match` and `--ignore-case` have no effect; \
             to use them, add `--no-checker`"
        );
        log.warn(&problem.folder, text);
    } else if has_checker
        && let Some(config) = config.filter(|config| sets_comparison(&config.overrides))
    {
        let text = format!(
            "{prefix}the checker decides, so `tolerance`, `match` and `ignore_case` in {} have no \
             effect; to use them, set `checker = false` there",
            shown(&config.path)
        );
        log.warn(&problem.folder, text);
    }
    if request.validate && problem.validators.is_empty() {
        let text = format!("{prefix}there is no input validator");
        log.report(&problem.folder, Diagnostic::skipped(text));
    }
    Ok(())
}
