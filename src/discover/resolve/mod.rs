//! Turns a `ProblemSpec` into a `Problem`, by applying the user's selection and the settings.

mod additions;
mod brute;
mod functions;
mod generated;
mod helpers;
mod inline;
mod isolation;
mod named_files;
mod own_answers;
mod preloads;
mod readable;
mod scoring;
mod settings;
mod solvers;
mod stress;
mod variants;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::conventions::Helper;
use super::request::Request;
use super::scan::Tree;
use super::select::Selection;
use crate::config::{Layers, Overrides};
use crate::formats::ProblemSpec;
use crate::fs::shown;
use crate::model::{Match, PossiblePart, Problem, Program, Setting, Settings};
use additions::SolverAdditions;
pub use additions::takes_flags;
use brute::expect_slow_brutes;
use functions::{Functions, explain_comparison};
pub use generated::GeneratedTotal;
use generated::{add_generated_cases, generation_programs, remove_placeholders};
use helpers::HelperResolver;
use inline::add_inline_cases;
use isolation::check_helpers_are_apart;
use named_files::{solvers_that_may_split, supplies};
use preloads::link_dynamically_where_needed;
use readable::check_readable;
use scoring::resolve_scoring;
use settings::{
    check_for_conflicts, limit_rule, override_case_settings, override_test_rules, read_problem_file,
};
use solvers::SolverResolver;
pub use stress::make_own_problem;
use stress::stress_programs;

/// Resolves one problem. `generated` counts the generated cases of the whole run, which are limited.
pub fn resolve(
    tree: &Tree,
    name: &str,
    spec: &ProblemSpec,
    selection: &Selection,
    request: &Request,
    generated: &mut GeneratedTotal,
) -> Result<Problem> {
    if let Some(error) = &spec.error {
        bail!("{error}");
    }
    let project = tree.projects.with_settings_for(&spec.dir.folder)?;
    let of_judge = spec.solver_rules.as_ref().map(|rules| &rules.languages);
    let languages = of_judge.or(spec.languages.as_ref()).unwrap_or(&project.languages);
    for id in &request.languages {
        languages.named(id)?;
    }

    // The sources of settings, the strongest first.
    let config = read_problem_file(tree, spec)?;
    let config = config.as_ref();
    let time_limit = Overrides { time_limit: spec.overrides.time_limit, ..Overrides::default() };
    let mut layers = vec![("command line".into(), &request.overrides)];
    if let Some(config) = config {
        layers.push((shown(&config.path), &config.overrides));
    }
    let above_package: Vec<&Overrides> = layers.iter().map(|&(_, overrides)| overrides).collect();
    if let Some(file) = &spec.time_limit_file {
        layers.push((shown(file), &time_limit));
    }
    if let Some(file) = spec.files.first() {
        layers.push((shown(file), &spec.overrides));
    }
    if let Some(config) = &project.config {
        layers.push((shown(&config.path), &config.overrides));
    }
    let layers = Layers(layers);

    let config_files = config.into_iter().chain(&project.config).map(|config| &config.path);
    let mut problem = Problem {
        name: name.into(),
        folder: spec.dir.folder.clone(),
        cases: override_case_settings(&spec.cases, &above_package),
        settings: Settings {
            compares_pictures: spec.declared_in.is_none()
                && layers.pick(|layer| layer.mode).is_none_or(|(mode, _)| mode != Match::Tokens),
            ..layers.resolve()
        },
        settings_files: config_files.chain(&spec.files).cloned().collect(),
        pair_rules: tree.projects.pair_rules_for(&spec.dir.folder),
        ..Problem::default()
    };
    tree.case_extras.apply(&mut problem);
    tree.script_files.apply(&mut problem, &tree.log);
    problem.settings.overrun = request.overrun;
    problem.settings.is_debug = request.is_debug;
    if let Some(file) = spec.files.first() {
        let format = Setting { key: "format", value: spec.format.clone(), origin: shown(file) };
        problem.settings.explained.insert(0, format);
    }
    for diagnostic in &spec.diagnostics {
        tree.log.report(&problem.folder, diagnostic.clone());
    }

    let helpers = HelperResolver { tree, spec, config, layers: &layers, languages, selection };
    add_cases_and_helpers(&helpers, request, generated, &mut problem)?;
    let graders = helpers.graders(&mut problem.settings)?;
    let entry = layers.pick(|layer| layer.entry.clone()).map(|(name, _)| name);
    // A package's solvers are programs, unless a grader calls them.
    let may_have_functions =
        !spec.declares_solvers && graders.additions.is_empty() && problem.interactor.is_none();
    let functions = may_have_functions.then(|| Functions::new(tree, &problem, entry));
    let mut solvers = SolverResolver::new(tree, spec, config, languages, &graders, functions)?;
    solvers.additions = SolverAdditions {
        flags: layers.pick(|layer| layer.flags.clone()).unwrap_or_default().0,
        fixed_variables: request.overrides.env.keys().cloned().collect(),
    };
    let helper_paths: Vec<&Path> = problem.helpers().filter_map(Program::path).collect();
    (problem.solvers, problem.reference) =
        solvers.selected(selection, &helper_paths, &request.build_variants)?;
    override_test_rules(&mut problem.solvers, &above_package);
    if request.stress_programs.is_none() && !request.makes_answers {
        expect_slow_brutes(tree, spec, config, selection, &mut problem);
    }
    let submission_folders = &tree.projects.owners.submissions.folders;
    if !submission_folders.is_empty() {
        let own_solvers = spec.solvers.iter().filter_map(|solver| solver.program.path());
        problem.private_paths.extend(own_solvers.map(Path::to_owned));
        problem.private_paths.extend_from_slice(submission_folders);
    }
    if request.is_debug {
        for solver in &mut problem.solvers {
            solver.program.switch_to_debug();
        }
    }
    explain_comparison(&mut problem);
    problem.settings.supplies = supplies(spec, &layers, &problem);
    if request.wants_only_solvers {
        link_dynamically_where_needed(&mut problem);
        return Ok(problem);
    }

    let has_found_interactor = problem.interactor.as_ref().is_some_and(|found| found.discovered);
    if (problem.settings.supplies.data || has_found_interactor)
        && !spec.declares_solvers
        && !request.makes_answers
        && selection.named_solvers.is_empty()
    {
        for solver in &mut problem.solvers {
            solver.is_only_found = !solvers.is_declared(solver);
        }
    }
    problem.solvers_that_may_split = solvers_that_may_split(tree, spec, &solvers, &problem);
    // Naming solvers with different titles says that they are for one problem.
    let has_all =
        |part: &PossiblePart| problem.solvers.iter().all(|solver| part.has_solver(solver));
    let may_split = selection.named_solvers.is_empty() || spec.possible_parts.iter().any(has_all);
    if may_split && !spec.possible_parts.is_empty() {
        problem.possible_parts.clone_from(&spec.possible_parts);
        problem.solvers_that_may_split = solvers.all();
    }
    solvers.additions.warn_if_unused(&tree.log, &problem);
    problem.generation = generation_programs(&helpers, &solvers, &mut problem)?.map(Arc::new);
    if let Some(named) = &request.stress_programs {
        problem.stress_programs = Some(stress_programs(&helpers, &solvers, named, &mut problem)?);
    }
    problem.limit_rule = limit_rule(spec, &above_package, &solvers, &mut problem);
    link_dynamically_where_needed(&mut problem);
    let stress_generator = problem.stress_programs.iter().map(|programs| &programs.generator);
    for program in problem.all_programs().chain(stress_generator) {
        check_readable(program)?;
    }
    check_helpers_are_apart(tree, &problem, &graders)?;
    check_for_conflicts(&tree.log, &problem, request, config)?;
    own_answers::note_if_compared_with_itself(tree, &problem);
    if !selection.has_all_cases {
        problem.select_cases(|case| {
            case.files().flat_map(Path::ancestors).any(|path| selection.case_paths.contains(path))
        });
    }
    Ok(problem)
}

/// Adds the cases of `problem.toml`, the checker, the interactor, the scoring and the validators.
fn add_cases_and_helpers(
    helpers: &HelperResolver,
    request: &Request,
    generated: &mut GeneratedTotal,
    problem: &mut Problem,
) -> Result<()> {
    add_inline_cases(helpers.config, problem)?;
    add_generated_cases(helpers, &request.filters, generated, problem)?;
    if !request.wants_only_solvers {
        problem.checker = helpers.checker(Helper::Checker, &mut problem.settings)?;
        problem.interactor = helpers.checker(Helper::Interactor, &mut problem.settings)?;
        problem.scoring = resolve_scoring(helpers, problem)?.map(Arc::new);
    }
    if helpers.config.is_some_and(|config| !config.generate.is_empty()) {
        remove_placeholders(Arc::make_mut(&mut problem.cases));
    }
    if request.validate || request.wants_validators {
        problem.validators = helpers.validators()?;
    }
    if request.validate {
        problem.invalid_inputs = helpers.spec.invalid_inputs.clone();
    }
    Ok(())
}
