//! Other flags and languages for a source that does not compile.

use super::alternative::Alternative::{self, Encoding, Flags, OtherLanguage};
use super::alternative::PYTHON2_IS_MISSING;
use super::arguments::first_case;
use super::{runs, trials};
use crate::build::{BuildError, Runnable, folder_with_missing_header};
use crate::model::{Program, Source, TestRun, Verdict};
use crate::runner::context::RunContext;
use crate::runner::plan::Plan;
use crate::runner::prepare::Prepared;
use crate::runner::programs::BuiltSolver;

/// How a compiler reports a name whose header other compilers include by the way.
#[rustfmt::skip]
const FORGOTTEN_HEADER_SIGNS: [&str; 20] = [
    "did you forget to", "is not a member of 'std'", "numeric_limits", "int64_t'", "int32_t'", "sort'",
    "'reverse'", "'for_each'", "_element'", "_bound'", "'accumulate'", "'unique'", "'sqrt'", "'pow'",
    "'floor'", "'ceil'", "'round'", "'fabs'", "'log2'", "_permutation'",
];

/// A language, words in its compiler's log, and what is then worth trying. Compiling is slow, so an
/// ordinary mistake should match none of them.
#[rustfmt::skip]
const ALTERNATIVES: [(&str, &[&str], &[Alternative]); 17] = [
    (
        "cpp",
        &["is ambiguous", "redeclared as different", "gets", "auto_ptr", "exception specifications", "requires", "concept", "operator>>", "basic_istream"],
        &[Flags("-std=gnu++17"), Flags("-std=gnu++14"), Flags("-std=gnu++11"), Flags("-std=gnu++98")],
    ),
    ("cpp", &["C++23", "c++23", "c++2b", "is not a member of", "has no member named"], &[Flags("-std=gnu++23")]),
    ("cpp", &FORGOTTEN_HEADER_SIGNS, &[Flags("--include=bits/stdc++.h")]),
    ("cpp", &["__gmp"], &[Flags("-lgmpxx -lgmp")]),
    ("c", &["__gmp"], &[Flags("-lgmp")]),
    ("cpp", &["relocation truncated"], &[Flags("-mcmodel=large")]),
    ("c", &["relocation truncated"], &[Flags("-mcmodel=large")]),
    ("cpp", &["-fpermissive"], &[Flags("-fpermissive")]),
    ("cpp", &["-Werror"], &[Flags("-w")]),
    ("c", &["-Werror"], &[Flags("-w")]),
    ("c", &["multiple definition"], &[Flags("-fcommon")]),
    ("c", &["implicit"], &[Flags("-std=gnu89")]),
    ("c", &["No such file", "file not found", "unknown type name", "undeclared", "expected"], &[OtherLanguage("cpp")]),
    (
        "rust",
        &["deprecated `try`", "[E0782]", "[E0783]", "reserved keyword", "found keyword", "format argument must be"],
        &[Flags("--edition=2018"), Flags("--edition=2015")],
    ),
    ("rust", &["Rust 2024"], &[Flags("--edition=2024")]),
    ("java", &["unmappable character"], &[Encoding("ISO-8859-1")]),
    ("python", &["SyntaxError", "TabError"], &[OtherLanguage("python2")]),
];

/// Words in a compiler's log, and the advice for an error that no flag avoids.
#[rustfmt::skip]
const ADVICE: [(&[&str], &str); 11] = [
    (&["main' must return"], "C++ has no `void main`; write `int main`"),
    (
        &["conio.h: No such", "conio.h' file not"],
        "conio.h exists only on Windows and DOS; remove it, with calls such as `getch()` and `clrscr()`",
    ),
    (
        &["indows.h: No such", "indows.h' file not", "tchar.h: No such", "tchar.h' file not"],
        "that header exists only on Windows; remove it, with the calls that need it",
    ),
    (
        &["stdafx.h: No such", "stdafx.h' file not", "pch.h: No such", "pch.h' file not"],
        "that is Visual Studio's precompiled header; include the standard headers in its place",
    ),
    (
        &["stream.h: No such", "stream.h' file not", "iomanip.h: No such", "iomanip.h' file not"],
        "that header is older than standard C++; leave out its `.h`, and add `using namespace std;`",
    ),
    (&["scanf_s'", "printf_s'"], "only Visual C++ has functions such as `scanf_s`; leave out the `_s`"),
    (
        &["undefined: min\n", "undefined: max\n", "undefined: clear\n", "note: module requires Go"],
        "it may need a newer Go than the one that is installed; `min`, `max` and `clear` came with 1.21",
    ),
    (
        &["method getFirst()", "method getLast()", "method addFirst(", "method addLast(", "method removeFirst()", "method removeLast()"],
        "it may need a newer Java than the one that is installed; a `List` has that method since Java 21",
    ),
    (
        &["f-string: unmatched", "f-string: expecting '}'", "cannot include a backslash"],
        "it may need a newer Python than the one that is installed; an f-string may repeat its quotes or have a backslash since 3.12",
    ),
    (&["a preview feature", "'_' used as an identifier"], "it may need a newer Java than the one that is installed"),
    (&["variable IO\n"], "it may need a newer Java than the one that is installed; `IO` came with Java 25"),
];

/// A hint for each of the plan's solvers that the compiler has rejected, if one is found.
pub fn hints(context: &RunContext, prepared: &Prepared, plan: &Plan) -> Vec<Option<String>> {
    let mut rejected = Vec::new();
    for (index, (problem, solver)) in plan.solvers().enumerate() {
        if let Err(error @ BuildError::Rejected { log, .. }) =
            prepared.programs.get(&solver.program)
            && solver.expectation.is_violated_by(Verdict::CompileError)
        {
            rejected.push((index, problem, solver, error, log));
        }
    }
    let found = context.map(&rejected, |_, (_, problem, solver, error, log)| {
        let Program::Source(source) = &solver.program else { return None };
        match build_with_other_option(context, &solver.program, error) {
            Some((option, runnable)) => {
                let test = TestRun::new(problem, solver, first_case(problem));
                Some(describe(context, prepared, test, &option, &runnable))
            }
            None if context.is_cancelled() => None,
            None => advice(context, source, log),
        }
    });
    let mut hints = vec![None; plan.solver_count()];
    for ((index, ..), hint) in rejected.iter().zip(found) {
        hints[*index] = hint;
    }
    hints
}

/// The option with which a rejected source builds, and the result. It may compile, so no solver may be running.
pub fn build_with_other_option(
    context: &RunContext,
    program: &Program,
    error: &BuildError,
) -> Option<(String, Runnable)> {
    let (Program::Source(source), BuildError::Rejected { log, .. }) = (program, error) else {
        return None;
    };
    let include_flag = include_flag(source, log);
    let mut alternatives = Vec::from_iter(include_flag.as_deref().map(Flags));
    for (language, signs, worth_trying) in ALTERNATIVES {
        if source.language.id == language && mentions(log, signs) {
            alternatives.extend_from_slice(worth_trying);
        }
    }
    for alternative in alternatives {
        if let Ok(runnable) = alternative.build(context, source)? {
            return Some((alternative.option(), runnable));
        }
    }
    None
}

/// The hint for a source that no option builds.
fn advice(context: &RunContext, source: &Source, log: &[String]) -> Option<String> {
    if mentions(log, &["Missing parentheses in call"])
        && let Err(BuildError::Missing(_)) = OtherLanguage("python2").build(context, source)?
    {
        return Some(PYTHON2_IS_MISSING.into());
    }
    if let Some(flag) = include_flag(source, log) {
        let option = Flags(&flag).option();
        return Some(format!("`{option}` finds the header, but then there is another error"));
    }
    let (_, text) = ADVICE.iter().find(|(signs, _)| mentions(log, signs))?;
    Some(text.to_string())
}

fn mentions(log: &[String], signs: &[&str]) -> bool {
    // GCC's quotes depend on the locale.
    let text = log.join("\n").replace(['‘', '’'], "'") + "\n";
    signs.iter().any(|sign| text.contains(sign))
}

/// The flag for a folder near the source that has the header which the compiler did not find.
fn include_flag(source: &Source, log: &[String]) -> Option<String> {
    Some(format!("-I{}", folder_with_missing_header(source, log)?.to_str()?))
}

/// The hint for a source that builds with an option. If it then fails only for lack of other flags,
/// the hint has those too.
fn describe(
    context: &RunContext,
    prepared: &Prepared,
    test: TestRun,
    option: &str,
    runnable: &Runnable,
) -> String {
    let TestRun { problem, solver, case, .. } = test;
    let (Ok(programs), None) =
        (prepared.programs.with_helpers(problem, runnable), prepared.case_error(problem, case))
    else {
        return format!("it builds with `{option}`");
    };
    let result = trials::observed(context, test, programs);
    let hint = format!(
        "it builds with `{option}`, and then gets {} on case {}",
        result.verdict, case.name
    );
    match runs::flags_that_pass(context, BuiltSolver { problem, solver, programs }, test, result) {
        Some(more) => format!(
            "it builds with `{option} {more}`, and then passes case {}, if the problem allows those flags",
            case.name
        ),
        None => hint,
    }
}
