//! CMS tasks in the Italian layout, with what task-maker adds to it.

mod checks;
mod files;
mod script;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::shared::format::{Format, PackageFormat, WarnIfUnread};
use super::shared::package_dir::PackageDir;
use super::shared::spec::ProblemSpec;
use super::shared::yaml::Node;
use crate::config::CheckerChoice;
use crate::fs::{file_name, file_stem, is_present, shown};
use crate::limits;
use crate::model::{
    Acceptance, Aggregation, AnswerSource, Case, CaseScore, CaseSettings, Diagnostic, Group,
    InputSource, Match, Member, Protocol, Recipe, Scoring, Solver, Validator,
};
use crate::text::escape;
use crate::units::{parse_duration, parse_file_name, parse_size};
use files::{files_in, find, stored_input};
use script::{Script, Subtask, Test};

pub const FORMAT: Format = Format::Package(PackageFormat {
    name: NAME,
    files: &FILES,
    recognises,
    read,
    is_data_only: false,
    warn_if_unread: WarnIfUnread::Anywhere(&["task.yaml"]),
});
const NAME: &str = "CMS";
/// Where both are there, task-maker has made the second from the first.
const FILES: [&str; 2] = ["task.yaml.orig", "task.yaml"];

/// Those that CMS and task-maker know. Many only concern a contest's site.
const KEYS: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit n_input infile outfile \
    output_only score_type score_type_parameters total_value num_processes user_io task_type score_mode score_precision \
    feedback_level public_testcases risultati primary_language token_mode token_initial token_max token_total \
    token_min_interval token_gen_initial token_gen_number token_gen_interval token_gen_time token_gen_max \
    token_max_number max_submission_number max_user_test_number min_submission_interval min_user_test_interval \
    difficulty syllabuslevel tags version interactive_concurrent";

fn recognises(folder: &Path) -> bool {
    let has = |name: &&str| is_present(&folder.join(name));
    FILES.iter().any(has) && ["gen/GEN", "gen/cases.gen", "input/input0.txt"].iter().any(has)
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let is_original = is_present(&dir.folder.join(FILES[0]));
    let root = Node::read(&dir.folder.join(FILES[usize::from(!is_original)]))?;
    let mut spec = ProblemSpec::new(NAME, root.file());
    refuse_unsupported(dir, &root)?;
    spec.diagnostics.extend(root.keys_without_effect(KEYS)?);
    spec.module = root.at(&["name", "nome_breve"], |it| it.parsed(parse_file_name))?;
    spec.overrides.time_limit =
        root.at(&["time_limit", "timeout"], |it| it.parsed(parse_duration))?;
    spec.overrides.memory_limit =
        root.at(&["memory_limit", "memlimit"], |it| it.parsed(parse_size))?;
    spec.overrides.mode = Some(Match::Lines);

    let stubs = files_in(dir, "sol")?.into_iter().filter(|it| is_stub(dir, it)).collect::<Vec<_>>();
    let judge = |stems| {
        Ok::<_, anyhow::Error>(
            find(dir, &["check", "cor"], stems)?
                .map(|it| CheckerChoice::Packaged(dir.program(&it, None), Protocol::Cms)),
        )
    };
    let manager = judge(&["manager"])?;
    if manager.is_some() {
        let has_stub = stubs.iter().any(|it| file_stem(it) == "stub");
        spec.uses_fifos = root
            .at(&["user_io"], |it| it.one_of(&[("fifo_io", true), ("std_io", false)]))?
            .unwrap_or(has_stub);
    } else {
        let named = |key, usual: &str| {
            let is_stated =
                root.entries()?.iter().any(|(it, _)| it.text().is_ok_and(|it| it == key));
            let stated = root.at(&[key], |it| it.parsed(parse_file_name))?;
            Ok::<_, anyhow::Error>(
                stated
                    .or((!is_stated && !is_original).then(|| usual.into()))
                    .filter(|it| !it.is_empty()),
            )
        };
        (spec.overrides.input_file, spec.overrides.output_file) =
            (named("infile", "input.txt")?, named("outfile", "output.txt")?);
    }
    let checker = if manager.is_some() { None } else { judge(&["checker", "correttore"])? };
    spec.overrides.checker = Some(checker.unwrap_or(CheckerChoice::None));
    spec.overrides.stubs = (!stubs.is_empty()).then_some(stubs);

    let mut script = Script::read(dir, &mut spec)?;
    add_stored_tests(dir, &root, &mut script, &mut spec)?;
    let subtasks = subtasks(&root, &script)?;
    if let Some(kind) =
        root.get("score_type")?.filter(|it| !matches!(it.text(), Ok("Sum" | "GroupMin")))
    {
        spec.diagnostics.push(Diagnostic::warning(
            kind.fault("this `score_type` has no effect without its parameters").to_string(),
        ));
    }
    for (empty, _) in subtasks.iter().filter(|it| it.0.tests.is_empty()) {
        spec.diagnostics.push(Diagnostic::warning(format!(
            "{}: {} has no tests, so nobody can earn it",
            shown(dir.folder),
            escape(&empty.name)
        )));
    }
    add_cases(dir, &script, &subtasks, manager.is_none(), &mut spec);
    spec.overrides.interactor = Some(manager.unwrap_or(CheckerChoice::None));
    spec.validators.extend(script.validator.iter().map(|path| Validator {
        name: file_name(path),
        program: dir.program(path, None),
        accepting_codes: &[0],
        takes_path: true,
    }));
    add_solvers(dir, &mut spec)?;
    Ok(spec)
}

fn refuse_unsupported(dir: PackageDir, root: &Node) -> Result<()> {
    if let Some(controller) = find(dir, &["check", "cor"], &["controller"])? {
        bail!(
            "{}: tasks whose controller starts the solvers are not supported",
            shown(&controller)
        );
    }
    if let Some(node) = root.get("output_only")?
        && node.flag()?
    {
        return Err(node.fault("output-only tasks are not supported"));
    }
    if let Some(node) = root.get("num_processes")?
        && node.number()? > 1.0
    {
        return Err(
            node.fault("communication tasks with several solver processes are not supported")
        );
    }
    match root.get("task_type")? {
        Some(node) if !matches!(node.text()?, "Batch" | "Communication") => {
            Err(node.fault(format!("{} tasks are not supported", node.text()?)))
        }
        _ => Ok(()),
    }
}

fn is_stub(dir: PackageDir, path: &Path) -> bool {
    match dir.languages.of_program(path) {
        Some(_) => matches!(&*file_stem(path), "grader" | "stub"),
        None => dir.languages.is_code(path),
    }
}

/// Without a script, the inputs that are there are the tests.
fn add_stored_tests(
    dir: PackageDir,
    root: &Node,
    script: &mut Script,
    spec: &mut ProblemSpec,
) -> Result<()> {
    let stored = (0..).take_while(|&at| is_present(&stored_input(dir, at))).count();
    if script.tests.is_empty() {
        script.tests = (0..stored).map(|at| Test::Copy(stored_input(dir, at))).collect();
        let declared = root.at(&["n_input"], Node::number)?.unwrap_or_default();
        if declared > stored as f64 || is_present(&stored_input(dir, stored + 1)) {
            let missing = shown(&stored_input(dir, stored));
            let text = format!("{missing} is missing, so it and later inputs are not judged");
            spec.diagnostics.push(Diagnostic::skipped(text));
        }
    } else if stored > script.tests.len() {
        let text = format!(
            "{} and later inputs are not judged, as the script in gen has no line for them",
            shown(&stored_input(dir, script.tests.len()))
        );
        spec.diagnostics.push(Diagnostic::warning(text));
    }
    if stored > 0 && script.tests.iter().any(|it| matches!(it, Test::Call(_))) {
        spec.diagnostics.push(Diagnostic::info(format!(
            "the files in {} are judged as they are; to follow the script in gen, remove them and their answers",
            shown(&dir.folder.join("input"))
        )));
    }
    if let Some(count) = root
        .get("n_input")?
        .filter(|it| it.number().is_ok_and(|it| it != script.tests.len() as f64))
    {
        spec.diagnostics.push(Diagnostic::warning(
            count
                .fault(format!("`n_input` is not the {} tests that there are", script.tests.len()))
                .to_string(),
        ));
    }
    Ok(())
}

/// Each with whether its tests' scores are summed. The script's subtasks give way to `score_type`
/// where `n_input` is there too.
fn subtasks(root: &Node, script: &Script) -> Result<Vec<(Subtask, bool)>> {
    let all = |points| {
        vec![(
            Subtask {
                name: "tests".into(),
                points,
                tests: 0..script.tests.len(),
                needs: Vec::new(),
            },
            true,
        )]
    };
    let is_overridden = script.subtasks.is_empty() || root.get("n_input")?.is_some();
    let Some((kind, parameters)) = root
        .get("score_type")?
        .zip(root.get("score_type_parameters")?)
        .filter(|it| is_overridden || !matches!(it.0.text(), Ok("Sum" | "GroupMin")))
    else {
        let total = root.at(&["total_value"], Node::number)?.unwrap_or(100.0);
        return Ok(if script.subtasks.is_empty() {
            all(total)
        } else {
            script.subtasks.iter().map(|it| (it.clone(), false)).collect()
        });
    };
    if kind.one_of(&[("Sum", true), ("GroupMin", false)])? {
        return Ok(all(parameters.number()? * script.tests.len() as f64));
    }
    parameters.check_count(parameters.list().len(), limits::GROUPS, "subtasks")?;
    let mut subtasks: Vec<(Subtask, bool)> = Vec::new();
    for (entry, index) in parameters.list().iter().zip(0..) {
        let [points, count, ..] = entry.list() else {
            bail!(entry.fault("expected [points, number of tests]"))
        };
        // task-maker writes its script's subtasks here as patterns.
        if count.number().is_err() && script.subtasks.len() == parameters.list().len() {
            return Ok(script.subtasks.iter().map(|it| (it.clone(), false)).collect());
        }
        let start = subtasks.last().map_or(0, |it| it.0.tests.end);
        let tests = start..start.saturating_add(count.number()? as usize);
        if tests.end > script.tests.len() {
            bail!(count.fault(format!("there are only {} tests", script.tests.len())));
        }
        let named = script.subtasks.get(index).filter(|it| it.tests == tests).cloned();
        let plain = Subtask {
            name: format!("subtask{}", index + 1),
            points: 0.0,
            tests,
            needs: Vec::new(),
        };
        subtasks.push((Subtask { points: points.number()?, ..named.unwrap_or(plain) }, false));
    }
    Ok(subtasks)
}

fn add_cases(
    dir: PackageDir,
    script: &Script,
    subtasks: &[(Subtask, bool)],
    needs_answers: bool,
    spec: &mut ProblemSpec,
) {
    let name = |index| file_name(&stored_input(dir, index));
    for (index, test) in script.tests.iter().enumerate() {
        let stored = stored_input(dir, index);
        let (input, making) = match test {
            Test::Copy(path) if !stored.exists() => (path.clone(), None),
            Test::Call(call) if !stored.exists() => (stored, Some(InputSource::Call(call.clone()))),
            _ => (stored, None),
        };
        let answer = Some(dir.folder.join(format!("output/output{index}.txt")))
            .filter(|path| is_present(path));
        let solved = (answer.is_none() && needs_answers).then_some(AnswerSource::Solved);
        let is_elsewhere = input != stored_input(dir, index);
        let recipe = (making.is_some() || solved.is_some() || is_elsewhere)
            .then(|| Arc::new(Recipe { input: making, answer: solved, ..Recipe::default() }));
        let home = subtasks.iter().position(|it| it.0.tests.contains(&index));
        let score = home.map(|at| &subtasks[at]).map_or(CaseScore::Nothing, |(it, is_summed)| {
            CaseScore::UpTo(it.points / if *is_summed { it.tests.len() as f64 } else { 1.0 })
        });
        let number =
            script.subtasks.iter().position(|it| it.tests.contains(&index)).map_or(0, |at| at + 1);
        let terms = CaseSettings {
            score: Some(score),
            validator_arguments: [(String::new(), vec![number.to_string()])].into(),
            ..CaseSettings::default()
        };
        spec.cases_mut().push(Case {
            name: name(index),
            input,
            answer,
            settings: Arc::new(terms),
            recipe,
            error: None,
        });
    }
    let group = |(it, is_summed): &(Subtask, bool)| {
        Member::Group(Group {
            name: escape(&it.name),
            members: it.tests.clone().map(name).map(Member::Case).collect(),
            aggregation: if *is_summed { Aggregation::Sum } else { Aggregation::Min },
            needs: it.needs.iter().map(escape).collect(),
            ..Group::default()
        })
    };
    let root = Group {
        members: subtasks.iter().map(group).collect(),
        acceptance: Acceptance::Always,
        ..Group::default()
    };
    spec.scoring = Some(Scoring { root, objective: None, scorer: None });
}

fn add_solvers(dir: PackageDir, spec: &mut ProblemSpec) -> Result<()> {
    let is_solver =
        |path: &PathBuf| dir.languages.of_program(path).is_some() && !is_stub(dir, path);
    for path in files_in(dir, "sol")?.into_iter().filter(is_solver) {
        let mut solver = Solver::new(file_name(&path), dir.program(&path, None));
        let is_reference = matches!(&*file_stem(&path), "solution" | "soluzione");
        if let Err(error) = checks::apply(&path, is_reference, spec, &mut solver) {
            spec.diagnostics.push(Diagnostic::error(&error));
        }
        // Of several, the one in C++ is the usual.
        if is_reference && (spec.reference.is_none() || solver.name.ends_with(".cpp")) {
            spec.reference = Some(solver.name.clone());
        }
        spec.solvers.push(solver);
    }
    Ok(())
}
