//! Failures for lack of a package, a screen, or a file that `strict` hides.

use std::path::Path;

use super::cause::Cause;
use crate::fs::{extension, file_name, from_here, read_text, shell_word, slashed};
use crate::judge::missing_package;
use crate::model::{Sandbox, TestResult, TestRun, Verdict};
use crate::runner::context::RunContext;
use crate::runner::hints::flags_for_module;
use crate::text::escape;

/// Packages that solvers use without declaring them. Any other missing name may be a typo.
const COMMON_PACKAGES: &str = "numpy scipy sympy pandas networkx numba matplotlib sortedcontainers \
    atcoder more_itertools tqdm z3 gmpy2 mpmath shapely pulp ortools cvxpy igraph bitarray \
    frozendict toolz aocd colorama termcolor lodash";
/// Standard modules that only Python 2 has. Such a failure stands, and its hint names that language.
const PYTHON2_MODULES: [&str; 5] = ["Queue", "StringIO", "cStringIO", "sets", "urllib2"];
/// The files in which a project declares its packages.
const MANIFESTS: [&str; 4] = ["requirements.txt", "pyproject.toml", "Pipfile", "package.json"];

/// How Swing, JavaFX, Tk, Qt, pygame and a web page's script report that there is no screen.
const NO_DISPLAY: [&str; 8] = [
    "java.awt.HeadlessException",
    "Can't connect to X11",
    "Unable to open DISPLAY",
    "no display name and no $DISPLAY",
    "couldn't connect to display",
    "could not connect to display",
    "No available video device",
    "document is not defined",
];

/// The package whose absence stopped a program, if it is a common one or its project declares it.
pub fn known_package<'a>(test: TestRun, result: &'a TestResult) -> Option<&'a str> {
    let name = missing_package(crash_message(result))?;
    is_known_package(test.solver.program.path()?, name).then_some(name)
}

pub fn cause(context: &RunContext, test: TestRun, result: &TestResult) -> Option<Cause> {
    let stderr = crash_message(result);
    let is_strict = context.host.sandbox == Sandbox::Strict;
    if let Some(name) = missing_package(stderr).filter(|name| !PYTHON2_MODULES.contains(name)) {
        let advice = match flags_for_module(&test.solver.program, name) {
            Some(flags) if is_strict => {
                format!("`strict` hides its folder; `{flags} --sandbox guard` adds that")
            }
            Some(flags) => format!("`{flags}` adds the folder that has it"),
            None => "correct the name, install it, or put it beside the source".into(),
        };
        return Some(Cause::new(format!("it imports `{name}`, which was not found"), advice));
    }
    if stderr.iter().any(|line| line.starts_with("ImportError: attempted relative import")) {
        let module = slashed(from_here(&test.solver.program.path()?.with_extension("")));
        let command = shell_word(format!("python3 -m {}", module.replace('/', ".")));
        let advice = format!("`ojrun -c {command}` runs it as one");
        return Some(Cause::new("it is a module of a package", advice));
    }
    if stderr.iter().any(|line| NO_DISPLAY.iter().any(|sign| line.contains(sign))) {
        return Some(Cause::new("it opens a window", "run it yourself, or `exclude` it"));
    }
    if is_strict && let Some(other) = denied_solver(test, stderr) {
        let advice =
            "move the shared code to a file without an entry point, or give `--sandbox guard`";
        return Some(Cause::new(
            format!("it imports the solver {other}, which `strict` hides"),
            advice,
        ));
    }
    let name = result.detail.as_ref()?.clues.hidden_file.as_ref()?;
    let advice = "move both to a folder of their own, or give `--sandbox guard` if you trust it";
    Some(Cause::new(format!("it opens {}, which `strict` hides from it", escape(name)), advice))
}

/// The name of the source beside a program that Python or Node was not allowed to import.
fn denied_solver(test: TestRun, stderr: &[String]) -> Option<String> {
    let source = test.solver.program.path()?;
    let line =
        stderr.iter().find(|line| line.contains("PermissionError") || line.contains("EACCES"))?;
    let denied = Path::new(line.rsplit('\'').nth(1)?);
    let is_import = |line: &String| line.contains("importlib") || line.contains("internal/modules");
    let is_other_solver = denied.parent() == source.parent()
        && extension(denied) == extension(source)
        && stderr.iter().any(is_import);
    is_other_solver.then(|| escape(file_name(denied)))
}

/// The standard error of a program that got `RE`.
fn crash_message(result: &TestResult) -> &[String] {
    match &result.detail {
        Some(detail) if result.verdict == Verdict::RuntimeError => &detail.stderr,
        _ => &[],
    }
}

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
