//! CMS tasks in the Italian layout, with what task-maker adds to it.
//!
//! ```text
//! task.yaml            limits and scoring
//! gen/GEN              a line for each case, which is passed to gen/generator.py
//! input/input0.txt     stored inputs, and their answers in output/output0.txt
//! check/checker.cpp    or check/manager.cpp, which is an interactor
//! sol/solution.cpp     the solvers, and graders such as sol/grader.cpp
//! ```

mod cases;
mod checks;
mod files;
mod script;
mod task;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::shared::format::{PackageFormat, ProblemFormat, WarnIfUnread};
use super::shared::package_dir::PackageDir;
use super::shared::spec::ProblemSpec;
use super::shared::yaml::{self, Map, Value};
use crate::config::CheckerChoice;
use crate::fs::{file_name, file_stem, is_present, shown};
use crate::model::{Diagnostic, Expectation, Match, Protocol, Solver, Validator};
use crate::units::{parse_duration, parse_file_name, parse_size};
use files::{files_in, find_program};
use script::Script;
use task::TaskKeys;

pub const FORMAT: ProblemFormat = ProblemFormat::Package(PackageFormat {
    name: NAME,
    files: &[ORIGINAL_FILE, FILE],
    recognises,
    read,
    is_data_only: false,
    warn_if_unread: WarnIfUnread::Anywhere(&[FILE]),
});
const NAME: &str = "CMS";
const FILE: &str = "task.yaml";
/// The file from which task-maker generates `task.yaml`. It is preferred if it exists.
const ORIGINAL_FILE: &str = "task.yaml.orig";
const CHECKER_FOLDERS: &[&str] = &["check", "cor"];

fn recognises(folder: &Path) -> bool {
    let has = |name: &str| is_present(&folder.join(name));
    (has(ORIGINAL_FILE) || has(FILE))
        && (has("gen/GEN") || has("gen/cases.gen") || has("input/input0.txt"))
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let has_original = is_present(&dir.folder.join(ORIGINAL_FILE));
    let path = dir.folder.join(if has_original { ORIGINAL_FILE } else { FILE });
    let task: Map<TaskKeys> = yaml::read(&path)?;
    let mut spec = ProblemSpec::new(NAME, &path);
    if let Some(controller) = find_program(dir, CHECKER_FOLDERS, &["controller"])? {
        bail!(
            "{}: tasks whose controller starts the solvers are not supported",
            shown(&controller)
        );
    }
    task.refuse_unsupported()?;
    spec.diagnostics.extend(task.key_warnings(task::IGNORED_KEYS));
    spec.module = or_older(task.name.clone(), &task.nome_breve, parse_file_name)?;
    spec.overrides.time_limit = or_older(task.time_limit, &task.timeout, parse_duration)?;
    spec.overrides.memory_limit = or_older(task.memory_limit, &task.memlimit, parse_size)?;
    spec.overrides.mode = Some(Match::Lines);

    let (graders, solvers): (Vec<PathBuf>, _) =
        files_in(dir, "sol")?.into_iter().partition(|path| is_grader(dir, path));
    let manager = find_program(dir, CHECKER_FOLDERS, &["manager"])?;
    let mut checker = None;
    if manager.is_some() {
        let has_stub = graders.iter().any(|path| file_stem(path) == "stub");
        let uses_fifos = |value: &Value| value.one_of(&[("fifo_io", true), ("std_io", false)]);
        spec.uses_fifos = task.user_io.optional(uses_fifos)?.unwrap_or(has_stub);
    } else {
        // A missing key means a file for CMS, and a standard stream for task-maker.
        let io_file = |key, value: &Value, default: &str| {
            if !has_original && task.find_key(&[key]).is_none() {
                return Ok(Some(default.into()));
            }
            let name = value.optional(|value| value.parse(parse_file_name))?;
            anyhow::Ok(name.filter(|name| !name.is_empty()))
        };
        spec.overrides.input_file = io_file("infile", &task.infile, "input.txt")?;
        spec.overrides.output_file = io_file("outfile", &task.outfile, "output.txt")?;
        checker = find_program(dir, CHECKER_FOLDERS, &["checker", "correttore"])?;
    }
    let choice = |path: &Option<PathBuf>| match path {
        Some(path) => CheckerChoice::Packaged(dir.program(path, None), Protocol::Cms),
        None => CheckerChoice::None,
    };
    spec.overrides.checker = Some(choice(&checker));
    spec.overrides.interactor = Some(choice(&manager));
    spec.overrides.stubs = (!graders.is_empty()).then_some(graders);

    let mut script = Script::read(dir, &mut spec)?;
    cases::add_stored_inputs(dir, &task, &mut script, &mut spec.diagnostics)?;
    let subtasks = cases::subtasks(&task, &script)?;
    if task.has_unsupported_score_type() {
        let text = "this `score_type` has no effect without `score_type_parameters`";
        spec.diagnostics.push(task.score_type.place.warning(text));
    }
    spec.cases = cases::cases(dir, &script, &subtasks, manager.is_none()).into();
    cases::add_scoring(dir, &subtasks, &mut spec);
    if let Some(path) = &script.validator {
        spec.validators.push(Validator {
            name: file_name(path),
            program: dir.program(path, None),
            accepting_codes: &[0],
            takes_path: true,
        });
    }
    for path in solvers.iter().filter(|path| dir.languages.of_program(path).is_some()) {
        add_solver(dir, path, &mut spec);
    }
    Ok(spec)
}

/// A setting, or if it is missing, the value under its older name.
fn or_older<T>(
    setting: Option<T>,
    older: &Value,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>> {
    if setting.is_some() { Ok(setting) } else { older.optional(|value| value.parse(parse)) }
}

/// Whether a file in `sol` is a grader or a header, rather than a solver.
fn is_grader(dir: PackageDir, path: &Path) -> bool {
    match dir.languages.of_program(path) {
        Some(_) => matches!(&*file_stem(path), "grader" | "stub"),
        None => dir.languages.is_code(path),
    }
}

/// The reference solution must pass. Any other solver must only do what its comments say.
fn add_solver(dir: PackageDir, path: &Path, spec: &mut ProblemSpec) {
    let mut solver = Solver::new(file_name(path), dir.program(path, None));
    if !matches!(&*file_stem(path), "solution" | "soluzione") {
        solver.expectation = Expectation::at_run_time();
    } else if spec.reference.is_none() || solver.name.ends_with(".cpp") {
        // Of several reference solutions, the one in C++ is preferred.
        spec.reference = Some(solver.name.clone());
    }
    if let Err(error) = checks::add_requirements(path, spec, &mut solver) {
        spec.diagnostics.push(Diagnostic::error(&error));
    }
    spec.solvers.push(solver);
}
