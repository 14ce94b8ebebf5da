//! Everything that can affect a verdict, as far as it is known before the run.
//!
//! Each type here is hashed whole or taken apart field by field, without `..`. So a new setting is
//! either covered at once, or does not compile until someone has decided about it.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Cache, Fingerprint};
use crate::fs::shown;
use crate::model::{
    Case, CaseSettings, Checker, Comparison, GenerationPrograms, GeneratorCall, InputSource,
    Problem, Program, Protocol, Recipe, Scoring, Settings, SiteProtocol, Solver, TestLimits,
    TestRun, Validator,
};

/// The fingerprints of a test run's built programs.
#[derive(Clone, Copy)]
pub struct ProgramFingerprints {
    pub solver: Fingerprint,
    pub checker: Option<Fingerprint>,
    pub interactor: Option<Fingerprint>,
}

/// The fingerprint of one solver on one case, from `of_rules`, `of_judged_solver` and `of_case`.
pub fn combine(rules: Fingerprint, solver: Fingerprint, case: Fingerprint) -> Fingerprint {
    Fingerprint::of_bytes([rules, solver, case].map(|part| part.0.to_le_bytes()).as_flattened())
}

/// A problem's limits and the way in which it checks outputs.
pub fn of_rules(problem: &Problem, programs: ProgramFingerprints) -> Fingerprint {
    rules_with(problem, problem.settings.clone(), programs.checker, programs.interactor)
}

fn of_solver(solver: &Solver, program: Fingerprint) -> Fingerprint {
    // The expectation is applied to a result afterwards, but a requirement can add to its message.
    let Solver {
        name,
        requirements,
        env,
        test_rules,
        program: _,
        expectation: _,
        is_presumed_slow: _,
        is_only_found: _,
    } = solver;
    Fingerprint::of((name, requirements, env, test_rules, program))
}

/// A test run's solver, with its source if the checker gets that.
pub fn of_judged_solver(cache: &Cache, test: TestRun, program: Fingerprint) -> Fingerprint {
    let solver = of_solver(test.solver, program);
    match &test.problem.checker {
        Some(checker) if checker.protocol == Protocol::Site(SiteProtocol::HydroTestlib) => {
            Fingerprint::of((solver, of_unbuilt(cache, &test.solver.program)))
        }
        _ => solver,
    }
}

/// A case whose files exist, without its name.
pub fn of_case(cache: &Cache, case: &Case) -> Result<Fingerprint> {
    case_with(cache, case, CaseSettings::clone(&case.settings))
}

/// A test run from which a time limit is inferred. It has limits of its own and no debug build.
pub fn of_trial(
    cache: &Cache,
    test: TestRun,
    programs: ProgramFingerprints,
) -> Result<Fingerprint> {
    let rules =
        rules_with(test.problem, with_own_limits(test), programs.checker, programs.interactor);
    let case = Fingerprint::of((&test.case.name, of_case(cache, test.case)?));
    Ok(combine(rules, of_judged_solver(cache, test, programs.solver), case))
}

/// A test run that makes an answer. It is like a trial, but nothing is compared or scored.
pub fn of_answer(
    cache: &Cache,
    test: TestRun,
    programs: ProgramFingerprints,
) -> Result<Fingerprint> {
    let settings = Settings {
        comparison: Comparison::default(),
        standard_checker: None,
        ..with_own_limits(test)
    };
    let rules = rules_with(test.problem, settings, programs.checker, programs.interactor);
    let case_settings = CaseSettings {
        time_limit: None,
        memory_limit: None,
        time_factors: None,
        memory_factors: None,
        score: None,
        ..CaseSettings::clone(&test.case.settings)
    };
    let case = case_with(cache, test.case, case_settings)?;
    Ok(combine(rules, of_judged_solver(cache, test, programs.solver), case))
}

fn with_own_limits(test: TestRun) -> Settings {
    let TestLimits { time, overrun, memory, output } = test.limits;
    Settings {
        time_limit: time,
        overrun,
        memory_limit: memory,
        output_limit: output,
        is_debug: false,
        ..test.problem.settings.clone()
    }
}

/// A problem's rules with these settings, and with those of its helpers that have a fingerprint.
fn rules_with(
    problem: &Problem,
    settings: Settings,
    checker_program: Option<Fingerprint>,
    interactor_program: Option<Fingerprint>,
) -> Fingerprint {
    let Problem {
        checker,
        interactor,
        settings: _,
        // The time limit that follows from it is in the settings.
        limit_rule: _,
        // These say which tests there are, or act before or after them. `of_run` covers them.
        cases: _,
        solvers: _,
        validators: _,
        invalid_inputs: _,
        scoring: _,
        generation: _,
        // These have no effect on a verdict.
        name: _,
        folder: _,
        unselected: _,
        shard_coverage: _,
        reference: _,
        stress_programs: _,
        settings_files: _,
        pair_rules: _,
        private_paths: _,
        solvers_that_may_split: _,
        possible_parts: _,
    } = problem;
    // `stop_early` decides whether a test runs, not how it ends. The objective acts afterwards.
    let settings =
        Settings { stop_early: false, assumes_objective: false, explained: Vec::new(), ..settings };
    let without_path = |helper: &Option<Checker>, program: Option<Fingerprint>| {
        Some((Checker { program: Program::Executable("".into()), ..helper.clone()? }, program?))
    };
    Fingerprint::of((
        settings,
        without_path(checker, checker_program),
        without_path(interactor, interactor_program),
    ))
}

fn case_with(cache: &Cache, case: &Case, mut settings: CaseSettings) -> Result<Fingerprint> {
    let Case { input, answer, error, settings: _, name: _, recipe: _ } = case;
    let answer = answer.as_deref().map(|answer| of_case_file(cache, answer)).transpose()?;
    let mut attachments = None;
    if let Some(folder) = settings.attachments.take() {
        let contents = cache.digests.of_tree(&folder, true);
        attachments = Some(contents.with_context(|| format!("cannot read {}", shown(&folder)))?);
    }
    Ok(Fingerprint::of((of_case_file(cache, input)?, answer, attachments, settings, error)))
}

/// The contents of a case's file. The tracker's stamp is used, since it reports any later change.
fn of_case_file(cache: &Cache, path: &Path) -> Result<Fingerprint> {
    let small =
        cache.tracker.first_stamp(path).and_then(|stamp| cache.digests.of_small_file(path, stamp));
    match small {
        Some(Ok(contents)) => Ok(contents),
        _ => cache.contents_of(path),
    }
}

/// A whole run before anything is built. It is the same on every machine.
pub fn of_run(cache: &Cache, problems: &[Problem]) -> Fingerprint {
    let program = |program: &Program| of_unbuilt(cache, program);
    let validator = |Validator {
                         name,
                         program: source,
                         accepting_codes,
                         takes_path,
                         takes_raw_input,
                     }: &Validator| {
        Fingerprint::of((name, program(source), accepting_codes, takes_path, takes_raw_input))
    };
    let mut parts = Vec::new();
    for problem in problems {
        let [checker, interactor] = [&problem.checker, &problem.interactor]
            .map(|helper| helper.as_ref().map(|helper| program(&helper.program)));
        parts.push(rules_with(problem, problem.settings.clone(), checker, interactor));
        for solver in &problem.solvers {
            let fingerprint = of_solver(solver, program(&solver.program));
            parts.push(Fingerprint::of((fingerprint, solver.expectation)));
        }
        for case in problem.cases.iter().chain(&problem.invalid_inputs) {
            parts.push(of_unmade_case(cache, case));
        }
        parts.extend(problem.validators.iter().map(validator));
        if let Some(Scoring { root, objective, scorer }) = problem.scoring.as_deref() {
            parts.push(Fingerprint::of((root, objective, scorer.as_ref().map(program))));
        }
        if let Some(GenerationPrograms { reference, validators }) = problem.generation.as_deref() {
            parts
                .extend(reference.iter().map(|solver| of_solver(solver, program(&solver.program))));
            parts.extend(validators.iter().map(validator));
        }
        if let Some(rule) = &problem.limit_rule {
            let step = problem.inference().map(|inference| inference.step);
            parts.push(Fingerprint::of((rule.ac_to_time_limit, rule.time_limit_to_tle, step)));
        }
    }
    Fingerprint::of(parts)
}

/// A case that may have a recipe in place of its files. One that cannot be read gets `JE` later.
fn of_unmade_case(cache: &Cache, case: &Case) -> Fingerprint {
    let stored = of_case(cache, case).ok();
    let Some(Recipe { input, answer, digests }) = case.recipe.as_deref() else {
        return Fingerprint::of(stored);
    };
    let input = match input {
        Some(InputSource::Call(GeneratorCall { generator, arguments, file, data, texts })) => {
            let data = data.iter().map(|(name, original)| (name, cache.contents_of(original).ok()));
            Fingerprint::of((
                of_unbuilt(cache, generator),
                arguments,
                file,
                Vec::from_iter(data),
                texts,
            ))
        }
        other => Fingerprint::of(other),
    };
    Fingerprint::of((stored, input, answer, digests))
}

/// A program's own files and how it is built, without any path that may be this machine's.
fn of_unbuilt(cache: &Cache, program: &Program) -> Fingerprint {
    let mut files = Vec::new();
    for path in program.files() {
        if let Ok(contents) = cache.contents_of(path) {
            files.push((path.file_name(), contents));
        }
    }
    let (language, bundle) = match program {
        Program::Source(source) => (Some(&source.language), source.bundle.as_deref()),
        Program::Cargo(binary) => (Some(&binary.language), None),
        Program::Scripted { bundle, .. } => (None, Some(bundle)),
        Program::Executable(_) | Program::Command { .. } | Program::Unsupported { .. } => {
            (None, None)
        }
    };
    let mut language = language.map(|language| language.as_ref().clone());
    if let Some(language) = &mut language {
        language.folder = None;
    }
    let added_text = bundle.map(|bundle| (&bundle.texts, &bundle.constants));
    cache.root.fingerprint((files, language, added_text))
}
