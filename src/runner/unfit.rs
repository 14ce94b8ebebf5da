//! Withdraws the failure of a program that was only found, if its run shows that the case cannot
//! judge it. The run is then incomplete, so this never makes one pass.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::candidates::with_input_argument;
use super::context::RunContext;
use super::programs::{BuiltPrograms, BuiltSolver};
use super::several_problems::SeveralProblems;
use crate::cache::Fingerprint;
use crate::discover::is_named_like_attempt;
use crate::fs::{read_text, shell_path, shown};
use crate::language::{Action, Behaviour};
use crate::model::{Case, Program, SkipCause, TestResult, TestRun, Verdict};
use crate::text::escape;

/// The most other solvers that are tried on the case of a program that reads nothing.
const MOST_OTHERS: usize = 5;
/// In a larger problem, it would take too long to compare each failed case with all the others.
const MOST_CASES_WITH_TWINS: usize = 1000;

/// How Python and Node report a package that they cannot find.
static MISSING_PACKAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?:No module named|Cannot find (?:module|package)) '?([@A-Za-z][@A-Za-z0-9_/-]*)(?:'|$)",
    )
    .expect("the pattern is valid")
});
/// Packages that solvers use without declaring them. Any other missing name may be a typo.
const COMMON_PACKAGES: &str = "numpy scipy sympy pandas networkx numba matplotlib sortedcontainers \
    atcoder more_itertools tqdm z3 gmpy2 mpmath shapely pulp ortools cvxpy igraph bitarray \
    frozendict toolz aocd colorama termcolor lodash";
/// Standard modules that only Python 2 has. Such a failure stands, and its hint names that language.
const PYTHON2_MODULES: [&str; 5] = ["Queue", "StringIO", "cStringIO", "sets", "urllib2"];
/// The files in which a project declares its packages.
const MANIFESTS: [&str; 4] = ["requirements.txt", "pyproject.toml", "Pipfile", "package.json"];

/// How Swing, JavaFX, Tk, Qt and pygame report that there is no screen.
const NO_DISPLAY: [&str; 7] = [
    "java.awt.HeadlessException",
    "Can't connect to X11",
    "Unable to open DISPLAY",
    "no display name and no $DISPLAY",
    "couldn't connect to display",
    "could not connect to display",
    "No available video device",
];

/// The result that replaces a failure, if there is evidence that the failure is not the program's.
pub fn withdrawn(
    context: &RunContext,
    programs: &BuiltPrograms,
    test: TestRun,
    result: &TestResult,
) -> Option<TestResult> {
    let detail = result.detail.as_deref()?;
    let path = test.solver.program.path()?;
    let package =
        missing_package(&detail.stderr).filter(|_| result.verdict == Verdict::RuntimeError);
    if let Some(package) = package.filter(|package| is_known_package(path, package)) {
        let message = format!("it needs the package `{package}`, which is not installed");
        return Some(TestResult::skipped(test, SkipCause::Toolchain, message));
    }
    if result.verdict == Verdict::WrongAnswer
        && let Some(twin) = twin_that_it_passes(context, programs, test)
    {
        let reason =
            format!("it gives the answer to {}, which is the same input", shown(&twin.input));
        return Some(not_judged(result, &reason, hint_for_twin(twin)));
    }
    let (reason, advice) = if let Some(action) = &detail.clues.own_testing {
        (format!("it {action}, so it is no ordinary solver"), "run it yourself".into())
    } else if let Some(package) = package.filter(|name| !PYTHON2_MODULES.contains(name)) {
        let advice = "correct the name, install it, or put it beside the source";
        (format!("it imports `{package}`, which was not found"), advice.into())
    } else if result.verdict == Verdict::RuntimeError && needs_display(&detail.stderr) {
        ("it opens a window".into(), "run it yourself".into())
    } else if let Some(name) = &detail.clues.missing_file
        && detail.clues.is_missing_file_hidden
    {
        let advice =
            "move both to a folder of their own, or give `--sandbox guard` if you trust it";
        (format!("it opens {}, which `strict` hides from it", escape(name)), advice.into())
    } else {
        let behaviour = behaviour_without_input(test, result)?;
        let sign = if !behaviour.does(Action::ReadsArguments) {
            (result.verdict == Verdict::WrongAnswer).then_some("it reads no input")?
        } else {
            fails_with_input_argument(context, programs, test)
                .then_some("it wants arguments, and fails with the input's path too")?
        };
        let other = other_that_passes(context, programs, test)?;
        let advice = format!("`ojrun {}` passes this case", shell_path(other));
        (format!("{sign}, so it may not be a solver"), advice)
    };
    let hint = format!(
        "{advice}; `exclude` leaves this program out, and naming it gives its {}",
        result.verdict
    );
    Some(not_judged(result, &reason, hint))
}

/// The result that replaces a failure, if the solver and the case seem to be for different problems.
pub fn of_other_problem(
    problems: &SeveralProblems,
    test: TestRun,
    result: &TestResult,
) -> Option<TestResult> {
    let command = problems.command_instead_of(test)?;
    let reason = "the solvers here pass different cases, so this one may be for another problem";
    let hint = format!("`{command}` passes; naming this program gives its {}", result.verdict);
    Some(not_judged(result, reason, hint))
}

fn not_judged(result: &TestResult, reason: &str, hint: String) -> TestResult {
    let mut detail = result.detail.clone().unwrap_or_default();
    detail.hint = Some(hint);
    TestResult {
        verdict: Verdict::JudgeError,
        message: format!("not judged: {reason}"),
        score: None,
        detail: Some(detail),
        ..result.clone()
    }
}

/// A case with the same file name and input in another folder, if the solver passes it. A course may
/// have each answer in two languages, of which no program can give both.
fn twin_that_it_passes<'a>(
    context: &RunContext,
    programs: &BuiltPrograms,
    test: TestRun<'a>,
) -> Option<&'a Case> {
    let TestRun { problem, case, .. } = test;
    if problem.has_judge() || problem.cases.len() > MOST_CASES_WITH_TWINS {
        return None;
    }
    let contents = |case: &Case| context.cache().contents_of(&case.input).ok();
    let answer = |case: &Case| context.cache().contents_of(case.answer.as_deref()?).ok();
    let twin = problem.cases.iter().find(|other| {
        other.input != case.input
            && other.input.file_name() == case.input.file_name()
            && Fingerprint::of(&other.settings) == Fingerprint::of(&case.settings)
            && contents(other).is_some_and(|other| Some(other) == contents(case))
            && answer(other) != answer(case)
    })?;
    let built = programs.solver(problem, test.solver).ok()?;
    (built.run(&mut context.worker(), twin).verdict == Verdict::Accepted).then_some(twin)
}

fn hint_for_twin(twin: &Case) -> String {
    let folder = twin.input.parent().unwrap_or(&twin.input);
    format!(
        "only one of the two answers can be right; `exclude` the other cases, or run `ojrun {}`",
        shell_path(folder)
    )
}

fn needs_display(stderr: &[String]) -> bool {
    stderr.iter().any(|line| NO_DISPLAY.iter().any(|sign| line.contains(sign)))
}

/// The package whose absence stopped a program.
pub fn missing_package(stderr: &[String]) -> Option<&str> {
    Some(stderr.iter().find_map(|line| MISSING_PACKAGE.captures(line))?.get(1)?.as_str())
}

/// Whether a package is a common one, or the source's project declares it.
fn is_known_package(source: &Path, name: &str) -> bool {
    let is_in = |text: &str| {
        let is_separator = |letter: char| !letter.is_alphanumeric() && !"@/_-".contains(letter);
        text.split(is_separator).any(|word| word == name)
    };
    let mut is_known = is_in(COMMON_PACKAGES);
    for folder in source.ancestors().skip(1) {
        let mut manifests = MANIFESTS.iter().flat_map(|file| read_text(&folder.join(file)));
        is_known = is_known || manifests.any(|text| is_in(&text));
        if folder.join(".git").exists() {
            break;
        }
    }
    is_known
}

/// What a program does, if it has read nothing, has no code that reads standard input, and is not
/// named like an attempt.
fn behaviour_without_input(test: TestRun, result: &TestResult) -> Option<Behaviour> {
    let Program::Source(source) = &test.solver.program else { return None };
    if !result.detail.as_ref()?.clues.has_read_nothing
        || !matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
        || source.call.is_some()
        || is_named_like_attempt(&test.solver.name, &test.problem.folder)
    {
        return None;
    }
    let mut behaviour = Behaviour::default();
    for text in source.files().flat_map(read_text) {
        behaviour.add_source(&text, &source.language);
    }
    (!behaviour.does(Action::ReadsStdin)).then_some(behaviour)
}

fn fails_with_input_argument(
    context: &RunContext,
    programs: &BuiltPrograms,
    test: TestRun,
) -> bool {
    let Ok(built) = programs.solver(test.problem, test.solver) else { return false };
    let with_path = BuiltSolver { problem: &with_input_argument(test.problem), ..built };
    test.problem.settings.arguments.is_empty()
        && with_path.run(&mut context.worker(), test.case).verdict != Verdict::Accepted
}

/// Another of the problem's solvers that passes the case.
fn other_that_passes<'a>(
    context: &RunContext,
    programs: &BuiltPrograms,
    test: TestRun<'a>,
) -> Option<&'a Path> {
    let mut worker = context.worker();
    let others = test.problem.solvers.iter().filter(|other| other.name != test.solver.name);
    for other in others.take(MOST_OTHERS) {
        if let Ok(built) = programs.solver(test.problem, other)
            && built.run(&mut worker, test.case).verdict == Verdict::Accepted
        {
            return other.program.path();
        }
    }
    None
}
