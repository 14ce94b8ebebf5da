//! Makes a `Problem` of a choice: reads its settings, and settles its solvers and other programs.

mod generated;
mod groups;
mod helpers;
mod readable;
mod solvers;
mod stress;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::conventions::Helper;
use super::request::Request;
use super::scan::tree::Tree;
use super::select::filter::Filter;
use super::select::selection::Selection;
use crate::config::{Config, Layers, Overrides, PROBLEM_FILE};
use crate::formats::{Addition, Graders, ProblemSpec};
use crate::fs::{file_name, shell_path, shown};
use crate::model::{
    AnswerSource, Case, Diagnostic, GenerationPrograms, InputSource, LimitInference, LimitRule,
    Match, Problem, Scoring, Setting, Solver, choice_name,
};
use crate::text::{listed, problem_prefix};
pub use generated::Total as GeneratedTotal;
use helpers::HelperResolver;
use solvers::SolverResolver;

pub fn resolve(
    tree: &Tree,
    name: &str,
    spec: &ProblemSpec,
    choice: &Selection,
    request: &Request,
    total: &mut GeneratedTotal,
) -> Result<Problem> {
    if let Some(error) = &spec.error {
        bail!("{error}");
    }
    let project = tree.projects.governing(&spec.dir.folder)?;
    request.languages.iter().try_for_each(|id| project.languages.named(id).map(drop))?;
    let config = own_config(tree, spec)?;
    let layer = |config: &'_ Config| shown(&config.path);
    let mut layers = Layers(vec![("command line".into(), &request.overrides)]);
    layers.0.extend(config.iter().map(|it| (layer(it), &it.overrides)));
    let above_package: Vec<&Overrides> = layers.0.iter().map(|it| it.1).collect();
    let limit_alone = Overrides { time_limit: spec.overrides.time_limit, ..Overrides::default() };
    layers.0.extend(spec.time_limit_file.as_ref().map(|file| (shown(file), &limit_alone)));
    layers.0.extend(spec.files.first().map(|file| (shown(file), &spec.overrides)));
    layers.0.extend(project.config.iter().map(|it| (layer(it), &it.overrides)));

    let config_files = config.iter().chain(&project.config).map(|config| &config.path);
    let mut problem = Problem {
        name: name.into(),
        folder: spec.dir.folder.clone(),
        cases: with_overrides(&spec.cases, &above_package),
        settings: layers.resolve(),
        settings_files: config_files.chain(&spec.files).cloned().collect(),
        ..Problem::default()
    };
    problem.settings.overrun = request.overrun;
    if let Some(file) = spec.files.first() {
        problem
            .settings
            .explained
            .insert(0, Setting { key: "format", value: spec.format.clone(), origin: shown(file) });
    }
    spec.diagnostics.iter().for_each(|note| tree.log.report(&problem.folder, note.clone()));

    let helpers = HelperResolver { tree, spec, layers: &layers, languages: &project.languages };

    if let Some(config) = &config {
        let filter = Filter::new("--case", &request.filters.cases)?;
        let is_scored = config.has_scores() || layers.pick(|layer| layer.objective).is_some();
        let cases = Arc::make_mut(&mut problem.cases);
        generated::add_cases(&helpers, config, &filter, is_scored, total, cases)?;
    }
    if !request.wants_only_solvers {
        problem.checker = helpers.judge(Helper::Checker, &mut problem.settings)?;
        problem.interactor = helpers.judge(Helper::Interactor, &mut problem.settings)?;
        problem.scoring = scoring(&helpers, config.as_ref(), spec, &mut problem)?.map(Arc::new);
    }
    if config.is_some() {
        generated::remove_placeholders(Arc::make_mut(&mut problem.cases));
    }
    if request.validate {
        problem.validators = helpers.validators()?;
        problem.invalid_inputs = spec.invalid_inputs.clone();
    } else if request.wants_validators {
        problem.validators = helpers.validators()?;
    }

    let graders = with_stubs(&helpers, &mut problem)?;
    let lineup = SolverResolver {
        tree,
        languages: &project.languages,
        config: config.as_ref(),
        spec,
        graders: &graders,
    };
    let helper_paths: Vec<&Path> = problem.helpers().filter_map(|it| it.path()).collect();
    let (solvers, reference) = lineup.settle(choice, &helper_paths, &request.forms)?;
    (problem.solvers, problem.reference) = (solvers, reference);
    if request.is_debug {
        problem.settings.is_debug = true;
        problem.solvers.iter_mut().for_each(|it| it.program.switch_to_debug());
    }
    if request.wants_only_solvers {
        return Ok(problem);
    }

    problem.generation = generation(&helpers, &lineup, &mut problem)?.map(Arc::new);
    problem.stress_programs = request
        .stress_programs
        .as_ref()
        .map(|named| stress::kit(&helpers, &lineup, named, &mut problem))
        .transpose()?;

    let is_limit_given =
        above_package.iter().chain([&&spec.overrides]).any(|it| it.time_limit.is_some());
    problem.limit_rule =
        limit_rule(spec, (!is_limit_given).then(|| lineup.all(spec)).transpose()?, &mut problem);

    let generator = problem.stress_programs.iter().map(|kit| &kit.generator);
    for program in problem.all_programs().chain(generator) {
        readable::check(program)?;
    }
    check_for_conflicts(tree, &problem, request)?;
    if !choice.wants_all_cases() {
        problem.select_cases(|case| {
            case.files().flat_map(Path::ancestors).any(|it| choice.case_paths.contains(it))
        });
    }
    Ok(problem)
}

fn own_config(tree: &Tree, spec: &ProblemSpec) -> Result<Option<Config>> {
    let dir = &spec.dir;
    let first_input = spec.cases.iter().take(1).flat_map(|case| case.input.ancestors());
    let case_folder = first_input.into_iter().find(|it| it.parent() == Some(&dir.folder));
    let candidates =
        [Some(dir.folder.as_path()), dir.named_cases.as_deref(), case_folder].into_iter().flatten();
    let own_file = candidates
        .map(|folder| folder.join(PROBLEM_FILE))
        .find(|file| tree.projects.has_settings(file));
    own_file.map(|file| Config::read(&file)).transpose()
}

/// What beats a package's settings beats those of its single cases too.
fn with_overrides(cases: &Arc<Vec<Case>>, strongest_first: &[&Overrides]) -> Arc<Vec<Case>> {
    let has_time = strongest_first.iter().any(|it| it.time_limit.is_some());
    let has_memory = strongest_first.iter().any(|it| it.memory_limit.is_some());
    let mut changed = cases.clone();
    for (at, Case { settings: terms, .. }) in cases.iter().enumerate() {
        let comparison = terms
            .comparison
            .map(|own| strongest_first.iter().rfold(own, |weaker, it| it.over(weaker)));
        let weighed = (
            comparison,
            terms.time_limit.filter(|_| !has_time),
            terms.memory_limit.filter(|_| !has_memory),
        );
        if weighed != (terms.comparison, terms.time_limit, terms.memory_limit) {
            let terms = Arc::make_mut(&mut Arc::make_mut(&mut changed)[at].settings);
            (terms.comparison, terms.time_limit, terms.memory_limit) = weighed;
        }
    }
    changed
}

/// A problem whose checker needs no answers does without those that nothing can make.
fn generation(
    helpers: &HelperResolver,
    lineup: &SolverResolver,
    problem: &mut Problem,
) -> Result<Option<GenerationPrograms>> {
    let recipes = || problem.cases.iter().filter_map(|case| case.recipe.as_deref());
    let is_generated = recipes().any(|it| matches!(it.input, Some(InputSource::Call(_))));
    let is_solved = recipes().any(|it| matches!(it.answer, Some(AnswerSource::Solved)));
    if !is_generated && !is_solved {
        return Ok(None);
    }
    let reference = lineup.trusted(helpers.spec)?;
    if is_solved && reference.is_none() {
        ensure!(
            problem.has_judge(),
            "{}no solver is there to make the answers; name one as `reference` in problem.toml",
            problem_prefix(&problem.name)
        );
        let recipes =
            Arc::make_mut(&mut problem.cases).iter_mut().filter_map(|case| case.recipe.as_mut());
        recipes.for_each(|it| {
            _ = Arc::make_mut(it).answer.take_if(|it| matches!(it, AnswerSource::Solved))
        });
    }
    Ok(Some(GenerationPrograms {
        reference,
        validators: if is_generated { helpers.validators()? } else { Vec::new() },
    }))
}

fn scoring(
    helpers: &HelperResolver,
    config: Option<&Config>,
    spec: &ProblemSpec,
    problem: &mut Problem,
) -> Result<Option<Scoring>> {
    let objective = helpers.layers.pick(|it| it.objective);
    problem.settings.explained.extend(objective.map(|(objective, origin)| Setting {
        key: "objective",
        value: choice_name(objective),
        origin: origin.into(),
    }));
    let objective = objective.map(|it| it.0);
    let has_own = config.is_some_and(|it| !it.groups.is_empty() || it.scorer.is_some());
    if let Some(packaged) = spec.scoring.as_ref().filter(|_| !has_own) {
        let scorer = packaged
            .scorer
            .clone()
            .map(|it| helpers.spec.graders.apply_to_helper(helpers.tree, it));
        return Ok(Some(Scoring {
            root: packaged.root.clone(),
            objective: objective.or(packaged.objective),
            scorer,
        }));
    }
    if !has_own && objective.is_none() {
        return Ok(None);
    }
    ensure!(
        objective.is_none() || problem.has_judge(),
        "{}an objective needs a checker that gives points",
        problem_prefix(&problem.name)
    );
    let scorer =
        config.and_then(|it| it.scorer.as_deref()).map(|path| helpers.program(path)).transpose()?;
    groups::scoring(config, objective, scorer, Arc::make_mut(&mut problem.cases).as_mut_slice())
        .map(Some)
}

/// The package's fittings, with the stubs that are asked for or the graders that are found.
fn with_stubs(helpers: &HelperResolver, problem: &mut Problem) -> Result<Graders> {
    let found = || {
        let graders =
            helpers.found(Helper::Grader).filter(|it| Helper::is_plainly_named(it)).cloned();
        // In a script, nothing tells a solver that wants the grader from one that does not.
        let (usable, scripts): (Vec<_>, Vec<_>) = graders
            .partition(|it| helpers.languages.of_program(it).is_none_or(|it| it.main.is_some()));
        for path in scripts {
            let text = format!(
                "{} is not used as a stub; `--stub {}` would use it",
                shown(&path),
                shell_path(&path)
            );
            helpers.tree.log.warn(&path, text);
        }
        usable
    };
    let configured = helpers.layers.pick(|it| it.stubs.clone());
    let is_guess = configured.is_none();
    let (stubs, origin): (Vec<PathBuf>, &str) =
        configured.unwrap_or_else(|| (found(), "found beside the solvers"));
    if !stubs.is_empty() {
        let value = listed(stubs.iter().map(|it| shown(it)));
        problem.settings.explained.push(Setting { key: "stubs", value, origin: origin.into() });
    }
    let additions = Addition::of_stubs(
        helpers.tree,
        helpers.languages,
        &stubs,
        helpers.spec.module.as_ref().unwrap_or(&file_name(&problem.folder)),
    )?;
    let mut graders = helpers.spec.graders.clone();
    graders.additions.splice(..0, additions.into_iter().map(|it| Addition { is_guess, ..it }));
    Ok(graders)
}

/// `solvers` are all of the problem's own, where the limit is to be inferred from some of them.
fn limit_rule(
    spec: &ProblemSpec,
    solvers: Option<Vec<Solver>>,
    problem: &mut Problem,
) -> Option<LimitRule> {
    let margins = spec.margins.as_ref()?;
    let mut witnesses = solvers.unwrap_or_default();
    witnesses.retain(|solver| margins.witnesses.contains(&solver.name));
    let inference = (!witnesses.is_empty()).then(|| {
        if let Some(setting) =
            problem.settings.explained.iter_mut().find(|it| it.key == "time_limit")
        {
            setting.value = format!("{} times the slowest accepted run", margins.headroom);
            setting.origin = "inferred".into();
        }
        let cases = problem.cases.iter().filter(|case| case.recipe.is_none()).cloned().collect();
        Arc::new(LimitInference::new(witnesses, cases, margins.step))
    });
    Some(LimitRule { headroom: margins.headroom, excess: margins.excess, inference })
}

fn check_for_conflicts(tree: &Tree, problem: &Problem, request: &Request) -> Result<()> {
    let (settings, name) = (&problem.settings, problem_prefix(&problem.name));
    let has_files = settings.input_file.is_some() || settings.output_file.is_some();
    ensure!(
        problem.interactor.is_none() || !has_files,
        "{name}a solver that talks to an interactor has no input or output file"
    );
    ensure!(
        settings.input_file.is_none() || settings.input_file != settings.output_file,
        "{name}the input file and the output file need different names"
    );
    let comparison = settings.comparison;
    if comparison.mode == Match::Exact && (comparison.ignore_case || comparison.tolerance.is_some())
    {
        let text =
            format!("{name}an exact match is of bytes, so tolerance and letter case play no part");
        tree.log.warn(&problem.folder, text);
    }
    let flags = &request.overrides;
    if (flags.tolerance.is_some() || flags.mode.is_some() || flags.ignore_case.is_some())
        && (settings.standard_checker.is_some() || problem.checker.is_some())
    {
        let text = format!(
            "{name}the checker decides, so `-e`, `--match` and `--ignore-case` play no part; see `--no-checker`"
        );
        tree.log.warn(&problem.folder, text);
    }
    if request.validate && problem.validators.is_empty() {
        tree.log.report(
            &problem.folder,
            Diagnostic::skipped(format!("{name}there is no input validator")),
        );
    }
    Ok(())
}
