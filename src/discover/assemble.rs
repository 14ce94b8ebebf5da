//! Makes a `Problem` of a choice: reads its settings, and settles its solvers and other programs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::config::{Config, PROBLEM_FILE};
use super::draft::Draft;
use super::filter::Filter;
use super::fittings::{Addition, Fittings};
use super::names::Helper;
use super::package::Package;
use super::select::Choice;
use super::settings::{Layers, Overrides};
use super::staff::Staff;
use super::tree::Tree;
use super::variants::Lineup;
use super::{Request, generated, groups, kit, readable};
use crate::fs::{file_name, shell_path, shown};
use crate::model::{
    AnswerSource, Case, Diagnostic, GenerationPrograms, InputSource, LimitInference, LimitRule,
    Match, Problem, Scoring, Setting, Solver, choice_name,
};
use crate::text::{listed, problem_prefix};

pub fn assemble(tree: &Tree, name: String, choice: &Choice, request: &Request) -> Result<Problem> {
    let (draft, loose) = (&*choice.draft, Package::default());
    let package =
        draft.package.as_ref().map_or(Ok(&loose), Result::as_ref).map_err(|it| anyhow!("{it}"))?;
    let project = tree.projects.governing(&draft.home.folder)?;
    request.languages.iter().try_for_each(|id| project.languages.named(id).map(drop))?;
    let config = own_config(tree, draft)?;
    let layer = |config: &'_ Config| shown(&config.path);
    let mut layers = Layers(vec![("command line".into(), &request.overrides)]);
    layers.0.extend(config.iter().map(|it| (layer(it), &it.overrides)));
    let above_package: Vec<&Overrides> = layers.0.iter().map(|it| it.1).collect();
    let limit_alone =
        Overrides { time_limit: package.overrides.time_limit, ..Overrides::default() };
    layers.0.extend(package.time_limit_file.as_ref().map(|file| (shown(file), &limit_alone)));
    layers.0.extend(package.files.first().map(|file| (shown(file), &package.overrides)));
    layers.0.extend(project.config.iter().map(|it| (layer(it), &it.overrides)));

    let config_files = config.iter().chain(&project.config).map(|config| &config.path);
    let mut problem = Problem {
        name,
        folder: draft.home.folder.clone(),
        cases: with_overrides(&draft.cases, &above_package),
        settings: layers.settle(),
        settings_files: config_files.chain(&package.files).cloned().collect(),
        ..Problem::default()
    };
    problem.settings.overrun = request.overrun;
    if let Some(file) = package.files.first() {
        problem.settings.explained.insert(
            0,
            Setting { key: "format", value: package.format.clone(), origin: shown(file) },
        );
    }
    package.diagnostics.iter().for_each(|note| tree.remarks.note(&problem.folder, note.clone()));

    let staff = Staff { tree, draft, layers: &layers, languages: &project.languages, package };

    if let Some(config) = &config {
        let filter = Filter::new("--case", &request.filters.cases)?;
        let is_scored = config.has_scores() || layers.pick(|layer| layer.objective).is_some();
        let cases = Arc::make_mut(&mut problem.cases);
        generated::add_cases(&staff, config, &filter, is_scored, cases)?;
    }
    if !request.wants_only_solvers {
        problem.checker = staff.judge(Helper::Checker, &mut problem.settings)?;
        problem.interactor = staff.judge(Helper::Interactor, &mut problem.settings)?;
        problem.scoring = scoring(&staff, config.as_ref(), package, &mut problem)?.map(Arc::new);
    }
    if config.is_some() {
        generated::remove_placeholders(Arc::make_mut(&mut problem.cases));
    }
    if request.validate {
        problem.validators = staff.validators()?;
        problem.invalid_inputs = package.invalid_inputs.clone();
    } else if request.wants_validators {
        problem.validators = staff.validators()?;
    }

    let fittings = with_stubs(&staff, &mut problem)?;
    let lineup = Lineup {
        tree,
        languages: &project.languages,
        config: config.as_ref(),
        package,
        fittings: &fittings,
    };
    let helpers: Vec<&Path> = problem.helpers().filter_map(|it| it.path()).collect();
    let (solvers, reference) = lineup.settle(choice, &helpers, &request.forms)?;
    (problem.solvers, problem.reference) = (solvers, reference);
    if request.is_debug {
        problem.settings.is_debug = true;
        problem.solvers.iter_mut().for_each(|it| it.program.switch_to_debug());
    }
    if request.wants_only_solvers {
        return Ok(problem);
    }

    problem.generation = generation(&staff, &lineup, &mut problem)?.map(Arc::new);
    problem.stress_programs = request
        .stress_programs
        .as_ref()
        .map(|named| kit::kit(&staff, &lineup, named, &mut problem))
        .transpose()?;

    let is_limit_given =
        above_package.iter().chain([&&package.overrides]).any(|it| it.time_limit.is_some());
    problem.limit_rule = limit_rule(
        package,
        (!is_limit_given).then(|| lineup.all(draft)).transpose()?,
        &mut problem,
    );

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

fn own_config(tree: &Tree, draft: &Draft) -> Result<Option<Config>> {
    let home = &draft.home;
    let first_input = draft.cases.iter().take(1).flat_map(|case| case.input.ancestors());
    let case_folder = first_input.into_iter().find(|it| it.parent() == Some(&home.folder));
    let candidates = [Some(home.folder.as_path()), home.named_cases.as_deref(), case_folder]
        .into_iter()
        .flatten();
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
    staff: &Staff,
    lineup: &Lineup,
    problem: &mut Problem,
) -> Result<Option<GenerationPrograms>> {
    let recipes = || problem.cases.iter().filter_map(|case| case.recipe.as_deref());
    let is_generated = recipes().any(|it| matches!(it.input, Some(InputSource::Call(_))));
    let is_solved = recipes().any(|it| matches!(it.answer, Some(AnswerSource::Solved)));
    if !is_generated && !is_solved {
        return Ok(None);
    }
    let reference = lineup.trusted(staff.draft)?;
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
        validators: if is_generated { staff.validators()? } else { Vec::new() },
    }))
}

fn scoring(
    staff: &Staff,
    config: Option<&Config>,
    package: &Package,
    problem: &mut Problem,
) -> Result<Option<Scoring>> {
    let objective = staff.layers.pick(|it| it.objective);
    problem.settings.explained.extend(objective.map(|(objective, origin)| Setting {
        key: "objective",
        value: choice_name(objective),
        origin: origin.into(),
    }));
    let objective = objective.map(|it| it.0);
    let has_own = config.is_some_and(|it| !it.groups.is_empty() || it.scorer.is_some());
    if let Some(packaged) = package.scoring.as_ref().filter(|_| !has_own) {
        let scorer =
            packaged.scorer.clone().map(|it| staff.package.fittings.on_helper(staff.tree, it));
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
        config.and_then(|it| it.scorer.as_deref()).map(|path| staff.program(path)).transpose()?;
    groups::scoring(config, objective, scorer, Arc::make_mut(&mut problem.cases).as_mut_slice())
        .map(Some)
}

/// The package's fittings, with the stubs that are asked for or the graders that are found.
fn with_stubs(staff: &Staff, problem: &mut Problem) -> Result<Fittings> {
    let found = || {
        let graders =
            staff.found(Helper::Grader).filter(|it| Helper::is_plainly_named(it)).cloned();
        // In a script, nothing tells a solver that wants the grader from one that does not.
        let (usable, scripts): (Vec<_>, Vec<_>) = graders
            .partition(|it| staff.languages.of_program(it).is_none_or(|it| it.main.is_some()));
        for path in scripts {
            let text = format!(
                "{} is not used as a stub; `--stub {}` would use it",
                shown(&path),
                shell_path(&path)
            );
            staff.tree.remarks.warn(&path, text);
        }
        usable
    };
    let configured = staff.layers.pick(|it| it.stubs.clone());
    let is_guess = configured.is_none();
    let (stubs, origin): (Vec<PathBuf>, &str) =
        configured.unwrap_or_else(|| (found(), "found beside the solvers"));
    if !stubs.is_empty() {
        let value = listed(stubs.iter().map(|it| shown(it)));
        problem.settings.explained.push(Setting { key: "stubs", value, origin: origin.into() });
    }
    let additions = Addition::of_stubs(
        staff.tree,
        staff.languages,
        &stubs,
        staff.package.module.as_ref().unwrap_or(&file_name(&problem.folder)),
    )?;
    let mut fittings = staff.package.fittings.clone();
    fittings.additions.splice(..0, additions.into_iter().map(|it| Addition { is_guess, ..it }));
    Ok(fittings)
}

/// `solvers` are all of the problem's own, where the limit is to be inferred from some of them.
fn limit_rule(
    package: &Package,
    solvers: Option<Vec<Solver>>,
    problem: &mut Problem,
) -> Option<LimitRule> {
    let margins = package.margins.as_ref()?;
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
        tree.remarks.warn(&problem.folder, text);
    }
    let flags = &request.overrides;
    if (flags.tolerance.is_some() || flags.mode.is_some() || flags.ignore_case.is_some())
        && (settings.standard_checker.is_some() || problem.checker.is_some())
    {
        let text = format!(
            "{name}the checker decides, so `-e`, `--match` and `--ignore-case` play no part; see `--no-checker`"
        );
        tree.remarks.warn(&problem.folder, text);
    }
    if request.validate && problem.validators.is_empty() {
        tree.remarks.note(
            &problem.folder,
            Diagnostic::skipped(format!("{name}there is no input validator")),
        );
    }
    Ok(())
}
