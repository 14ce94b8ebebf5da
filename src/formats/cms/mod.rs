//! CMS tasks in the Italian layout, with what task-maker adds to it.
//!
//! ```text
//! task.yaml            limits and scoring; or task.yaml.orig, or task.toml
//! gen/GEN              a line for each case, which is passed to gen/generator.py; or
//!                      gen/cases.gen, or gen/gen.toml
//! input/input0.txt     stored inputs, and their answers in output/output0.txt
//! check/checker.cpp    or check/manager.cpp, which is an interactor
//! sol/solution.cpp     the solvers, and graders such as sol/grader.cpp
//! ```

mod cases;
mod checks;
mod files;
mod gen_lines;
mod gen_toml;
mod gen_toml_keys;
mod script;
mod subtasks;
mod task;
mod task_toml;
mod task_yaml;
mod toml_file;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::shared::file_tree::FileTree;
use super::shared::format::{PackageFormat, ProblemFormat, WarnIfUnread};
use super::shared::package_dir::PackageDir;
use super::shared::spec::ProblemSpec;
use crate::config::CheckerChoice;
use crate::fs::{file_name, file_stem, is_present, shown};
use crate::model::{Diagnostic, Expectation, Match, Protocol, Solver};
use files::{files_in, find_program, judge_flags};
use task::TaskFile;

pub const FORMAT: ProblemFormat = ProblemFormat::Package(PackageFormat {
    name: NAME,
    files: &[TaskFile::Toml.name(), TaskFile::OriginalYaml.name(), TaskFile::Yaml.name()],
    recognises,
    read,
    is_data_only: false,
    warn_if_unread: WarnIfUnread::Anywhere(&[
        TaskFile::Yaml.name(),
        TaskFile::Toml.name(),
        "task.yml",
    ]),
});
const NAME: &str = "CMS";
const CONTEST_FILE: &str = "contest.yaml";
const CHECKER_FOLDERS: &[&str] = &["check", "cor"];

fn recognises(folder: &Path) -> bool {
    let has = |name: &str| is_present(&folder.join(name));
    if has(TaskFile::Toml.name()) && has("gen/gen.toml") {
        return true;
    }
    (has(TaskFile::OriginalYaml.name()) || has(TaskFile::Yaml.name()))
        && (has("gen/GEN") || has("gen/cases.gen") || has("input/input0.txt"))
}

/// The message for a task whose settings are where early versions of CMS had them.
pub fn old_settings(tree: &dyn FileTree, folder: &Path) -> Option<Diagnostic> {
    let contest = folder.parent().filter(|contest| tree.may_contain(contest, CONTEST_FILE))?;
    let file = contest.join(file_name(folder) + ".yaml");
    (file.is_file() && contest.join(CONTEST_FILE).is_file()).then(|| {
        let place = folder.join(TaskFile::Yaml.name());
        Diagnostic::skipped(format!("{} is not read; move it to {}", shown(&file), shown(&place)))
    })
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let task_file = TaskFile::of(dir);
    let mut spec = ProblemSpec::new(NAME, &task_file.path(dir));
    let task = match task_file {
        TaskFile::Toml => task_toml::read(dir, &mut spec)?,
        _ => task_yaml::read(dir, task_file, &mut spec)?,
    };
    if let Some(controller) = find_program(dir, CHECKER_FOLDERS, &["controller"])? {
        bail!(
            "{}: tasks whose controller starts the solvers are not supported",
            shown(&controller)
        );
    }
    spec.overrides.mode = Some(Match::Lines);
    spec.graders.flags = judge_flags();

    let (graders, solvers): (Vec<PathBuf>, _) =
        files_in(dir, "sol")?.into_iter().partition(|path| is_grader(dir, path));
    let manager = find_program(dir, CHECKER_FOLDERS, &["manager"])?;
    let mut checker = None;
    if manager.is_some() {
        let has_stub = graders.iter().any(|path| file_stem(path) == "stub");
        spec.uses_fifos = task.uses_fifos.unwrap_or(has_stub && task_file == TaskFile::Yaml);
    } else if task.is_communication {
        bail!("{}: a Communication task needs check/manager", shown(&task_file.path(dir)));
    } else {
        spec.overrides.input_file = task.input_file.clone();
        spec.overrides.output_file = task.output_file.clone();
        checker = find_program(dir, CHECKER_FOLDERS, &["checker", "correttore"])?;
    }
    if checker.is_none() && manager.is_none() {
        let mut files = files_in(dir, "check")?.into_iter();
        if let Some(source) = files.find(|file| dir.languages.of_program(file).is_some()) {
            let text =
                format!("{} is not used; a checker must be called `checker`", shown(&source));
            spec.diagnostics.push(Diagnostic::skipped(text));
        }
    }
    let choice = |path: &Option<PathBuf>| match path {
        Some(path) => CheckerChoice::Packaged(dir.program(path, None), Protocol::Cms),
        None => CheckerChoice::None,
    };
    spec.overrides.checker = Some(choice(&checker));
    spec.overrides.interactor = Some(choice(&manager));
    warn_of_missing_graders(dir, &graders, &solvers, &mut spec);
    spec.overrides.stubs = (!graders.is_empty()).then_some(graders);

    let mut script = match task_file {
        TaskFile::Toml => gen_toml::read(dir, &mut spec)?,
        _ => gen_lines::read(dir, task_file, &mut spec)?,
    };
    cases::add_stored_inputs(dir, &task, &mut script, &mut spec.diagnostics)?;
    spec.cases = cases::cases(dir, &script, manager.is_none()).into();
    cases::add_validators(dir, &script, &mut spec)?;
    let is_task_makers =
        task_file != TaskFile::Yaml || is_present(&dir.folder.join("gen/cases.gen"));
    subtasks::add_scoring(&task, &script, is_task_makers, &mut spec)?;
    for path in solvers.iter().filter(|path| dir.languages.of_program(path).is_some()) {
        add_solver(dir, path, &mut spec);
    }
    if spec.reference.is_none() {
        require_a_solver_to_pass(dir, &mut spec);
    }
    Ok(spec)
}

/// Whether a file in `sol` is a grader or a header, rather than a solver.
fn is_grader(dir: PackageDir, path: &Path) -> bool {
    match dir.languages.of_program(path) {
        Some(_) => matches!(&*file_stem(path), "grader" | "stub"),
        None => dir.languages.is_code(path),
    }
}

/// Warns of each solver whose language has no grader, if others have one.
fn warn_of_missing_graders(
    dir: PackageDir,
    graders: &[PathBuf],
    solvers: &[PathBuf],
    spec: &mut ProblemSpec,
) {
    let language_of = |path| dir.languages.of_program(path).map(|language| language.id.clone());
    let covered = Vec::from_iter(graders.iter().filter_map(|path| language_of(path)));
    for solver in solvers {
        if !covered.is_empty() && language_of(solver).is_some_and(|own| !covered.contains(&own)) {
            let text = format!("{} runs alone: its language has no grader or stub", shown(solver));
            spec.diagnostics.push(Diagnostic::warning(text));
        }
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

/// Without a `solution`, a lone solver must pass. Of several, one may say in a comment what it must do.
fn require_a_solver_to_pass(dir: PackageDir, spec: &mut ProblemSpec) {
    if spec.solvers.iter().any(|solver| !solver.requirements.is_empty()) {
        return;
    }
    match &mut spec.solvers[..] {
        [] => {}
        [only] => only.expectation = Expectation::default(),
        _ => spec.diagnostics.push(Diagnostic::warning(format!(
            "no solver in {} must pass, because none is called `solution`",
            shown(&dir.folder.join("sol"))
        ))),
    }
}
