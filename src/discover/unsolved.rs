//! Reports the problems that have cases but no solver.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::conventions::{is_about_case, is_foreign_source};
use super::layout::{Suggestion, other_candidates, suggest_solver};
use super::pairing::role_of_name;
use super::request::Request;
use super::scan::Tree;
use super::select::{Selected, literal_glob};
use crate::formats::{CPH_FOLDER, FileTree};
use crate::fs::{cache_folder, extension, file_stem, shell_path, shell_word, shown};
use crate::model::{Case, Diagnostic, Problem, Program, Sandbox, Solver};
use crate::text::{counted, listed};

/// The most inputs that a suggested command names.
const MOST_INPUTS: usize = 5;

/// Cases without a solver, and the sources that may be tried on them.
pub struct Candidates {
    /// The problem with those sources as its solvers, the likeliest first.
    pub problem: Problem,
    refusal: Refusal,
}

/// The parts of the message for cases without a solver.
struct Refusal {
    /// It starts with "no solver for".
    subject: String,
    /// The arguments that select all the cases.
    all_cases: String,
    /// The flags that every command needs, each after a space.
    flags: String,
    /// The command with the likeliest source.
    command: String,
    /// Whether other sources are just as likely.
    is_example: bool,
}

/// What trying the candidates has shown.
#[derive(Default)]
pub struct Trial<'a> {
    /// How many were tried.
    pub tried: usize,
    /// How many of those did not build.
    pub unbuilt: usize,
    pub passes: Vec<Passed<'a>>,
    /// How many of the cases that were tried none has passed.
    pub failed: usize,
}

/// The cases that a candidate has passed.
pub struct Passed<'a> {
    pub solver: &'a Solver,
    pub cases: Vec<&'a Case>,
    /// The flags that it needed, each after a space.
    pub flags: String,
}

/// Makes a problem with these sources as its solvers.
pub type WithSolvers<'a> = &'a dyn Fn(&Selected, &[PathBuf]) -> Option<Problem>;

impl Refusal {
    fn untried(&self) -> Diagnostic {
        let advice = if self.is_example {
            "it may be any of several sources, so name the right one, for example"
        } else {
            "name one, as in"
        };
        Diagnostic::skipped(format!("{}; {advice} `{}`", self.subject, self.command))
    }
}

impl Candidates {
    /// The message, with the commands that were seen to pass.
    pub fn diagnostic(&self, trial: &Trial) -> Diagnostic {
        let Refusal { subject, all_cases, flags, command, is_example } = &self.refusal;
        let mut commands = Vec::new();
        for Passed { solver, cases, flags: own_flags } in &trial.passes {
            let inputs = cases.iter().take(MOST_INPUTS).map(|case| shell_path(&case.input));
            let cases = if cases.len() == self.problem.cases.len() {
                all_cases.clone()
            } else {
                Vec::from_iter(inputs).join(" ")
            };
            let source = solver.program.path().map(shell_path).unwrap_or_default();
            commands.push(format!("`ojrun {source} {cases}{own_flags}{flags}`"));
        }
        let (tried, all) = (trial.tried, self.problem.solvers.len());
        let advice = if !commands.is_empty() {
            let verb = if commands.len() == 1 { "passes" } else { "pass" };
            let rest = match trial.failed {
                0 => String::new(),
                count => format!("; none that was tried passes {}", counted(count, "other case")),
            };
            format!("{} {verb}{rest}", commands.join(" and "))
        } else if tried == 0 && trial.failed > 0 && *is_example {
            format!(
                "name the right source, or run `ojrun {all_cases}{flags}` to try the {all} possible ones"
            )
        } else if tried == 0 {
            return self.refusal.untried();
        } else if trial.unbuilt == tried {
            format!("no source that was tried could be built, as `{command}` shows")
        } else if !is_example {
            format!("the likeliest source does not pass, as `{command}` shows")
        } else if tried < all {
            format!(
                "{tried} of the {all} possible sources were tried, and none passes; name the right \
                 one, or run `ojrun {all_cases}{flags}` to try more"
            )
        } else if trial.unbuilt > 0 {
            format!(
                "none of the {all} possible sources passes, but {} of them did not build; name the \
                 right one to see why, as in `{command}`",
                trial.unbuilt
            )
        } else {
            format!(
                "none of the {all} possible sources passes, so the files may be left over; name the \
                 right source, or `exclude` them"
            )
        };
        Diagnostic::skipped(format!("{subject}; {advice}"))
    }
}

/// A diagnostic for each problem with a source that may be its solver, and one for all the others.
/// Given `with_solvers`, it returns candidates in place of the first kind.
pub fn no_solvers(
    tree: &Tree,
    selected: &[Selected],
    problems: &[Problem],
    unsolved: &[Problem],
    request: &Request,
    with_solvers: Option<WithSolvers>,
) -> (Vec<Diagnostic>, Vec<Candidates>) {
    if unsolved.is_empty() {
        return (Vec::new(), Vec::new());
    }
    let is_filtered = !request.filters.problems.is_empty();
    let flags = needed_flags(request);
    let by_name: HashMap<&String, &Selected> =
        selected.iter().map(|problem| (&problem.name, problem)).collect();
    let programs = problems.iter().chain(unsolved).flat_map(Problem::programs);
    let used: HashSet<&Path> = programs.filter_map(Program::path).collect();
    let mut diagnostics = Vec::new();
    let mut candidates = Vec::new();
    let mut without_candidate = Vec::new();
    let mut foreign = None;
    let mut case_count = 0;
    for problem in unsolved {
        let folder = folder_of_cases(problem).unwrap_or(&problem.folder);
        let dir = &by_name[&problem.name].spec.dir;
        let Some(suggestion) = suggest_solver(tree, dir, &problem.cases, &used) else {
            without_candidate.push(shown(folder));
            foreign = foreign.or_else(|| source_without_language(tree, &problem.folder));
            case_count += problem.cases.len();
            continue;
        };
        let Suggestion { solver, input, is_example } = suggestion;
        let all_cases = arguments_for_cases(problem, folder, problems, is_filtered);
        let cases = input.map_or_else(|| all_cases.clone(), shell_path);
        let command = format!("ojrun {} {cases}{flags}", shell_path(&solver));
        let count = counted(problem.cases.len(), "case");
        let subject = format!("no solver for the {count} in {}", shown(folder));
        let refusal = Refusal { subject, all_cases, flags: flags.clone(), command, is_example };
        let with_candidates = with_solvers.and_then(|with_solvers| {
            let case = problem.cases.iter().find(|case| case.answer.is_some())?;
            let mut sources = other_candidates(tree, dir, case, &used);
            sources.retain(|other| *other != solver);
            sources.insert(0, solver);
            let mut problem = with_solvers(by_name[&problem.name], &sources)?;
            problem.solvers.sort_by_cached_key(|solver| {
                sources.iter().position(|source| solver.program.path() == Some(source))
            });
            Some(problem)
        });
        match with_candidates {
            Some(with_sources) => {
                let problem = Problem { cases: problem.cases.clone(), ..with_sources };
                candidates.push(Candidates { problem, refusal });
            }
            None => diagnostics.push(refusal.untried()),
        }
    }
    without_candidate.dedup();
    if !without_candidate.is_empty() {
        let advice = match foreign {
            Some(source) => {
                format!("{} is in no known language, but ojrun.toml can add one", shown(&source))
            }
            None => "add one, or name one on the command line".into(),
        };
        diagnostics.push(Diagnostic::skipped(format!(
            "no solver for the {} in {}; {advice}",
            counted(case_count, "case"),
            listed(without_candidate)
        )));
    }
    (diagnostics, candidates)
}

/// A file such as `main.ex` in a folder.
fn source_without_language(tree: &Tree, folder: &Path) -> Option<PathBuf> {
    let languages = &tree.projects.with_settings_for(folder).ok()?.languages;
    let may_be_source = |path: &&PathBuf| {
        let is_other_file = matches!(extension(path), "" | "txt") || role_of_name(path).is_some();
        (file_stem(path) == "main" && !is_other_file && !is_about_case(extension(path)))
            || is_foreign_source(path)
    };
    let listing = tree.list(folder).ok()?;
    let mut sources = listing.data.iter().filter(may_be_source);
    sources.find(|path| languages.of_program(path).is_none()).cloned()
}

/// The flags without which a suggested command would find other cases, or trust the source more.
fn needed_flags(request: &Request) -> String {
    let mut flags = String::new();
    for rule in &request.pair_rules {
        flags += &format!(" --pair {}", shell_word(rule.to_string()));
    }
    if request.sandbox == Sandbox::Strict {
        flags += " --sandbox strict";
    }
    flags
}

/// The arguments that select a problem's cases in `folder`, and none of the `others`. If the
/// problems are filtered, there may be more of those.
fn arguments_for_cases(
    problem: &Problem,
    folder: &Path,
    others: &[Problem],
    is_filtered: bool,
) -> String {
    let shares_folder =
        |other: &&Problem| other.cases.iter().any(|case| case.input.starts_with(folder));
    let others = Vec::from_iter(others.iter().filter(shares_folder));
    if others.is_empty() && !is_filtered {
        return shell_path(folder);
    }
    // `--problem round1` selects `round1/a` too.
    let prefix = format!("{}/", problem.name);
    if others.iter().any(|other| other.name.starts_with(&prefix)) {
        let inputs = problem.cases.iter().take(MOST_INPUTS).map(|case| shell_path(&case.input));
        return Vec::from_iter(inputs).join(" ");
    }
    format!("{} --problem {}", shell_path(folder), shell_word(literal_glob(&problem.name)))
}

/// The innermost folder with all the inputs, unless a tool keeps them where the user would not look.
fn folder_of_cases(problem: &Problem) -> Option<&Path> {
    let first = &problem.cases.first()?.input;
    let is_cached = cache_folder()
        .is_some_and(|cache| first.starts_with(&cache) != problem.folder.starts_with(&cache));
    if is_cached || first.ancestors().any(|folder| folder.ends_with(CPH_FOLDER)) {
        return None;
    }
    let has_all = |folder: &&Path| problem.cases.iter().all(|case| case.input.starts_with(folder));
    first.ancestors().skip(1).find(has_all)
}
