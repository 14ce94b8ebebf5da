//! Reads the comments and macros that make a source a test.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::conditions::Macro;
use super::macros::{Compiler, defined_in};
use super::problem_url::ProblemUrl;
use crate::model::{TestRules, Tolerance};
use crate::text::{escape, regex};
use crate::units::{parse_duration, parse_size, parse_tolerance};

/// The markers that say what a test is judged on.
const SUBJECTS: [&str; 3] = ["PROBLEM", "LOCALCASE", "STANDALONE"];

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?mR)(?:verify-helper|verification-helper|competitive-verifier):[ \t]*([A-Z_]+):?(?:[ \t](.*))?$",
    )
});

/// What a test is judged on.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Problem(ProblemUrl),
    /// A folder of cases in the library, as its path is written.
    LocalCases(String),
    /// Nothing: it passes if it exits with code 0.
    Standalone,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ignore {
    #[default]
    No,
    Yes,
    /// It defines `IGNORE` under a condition that only the compiler can decide.
    Undecided,
}

/// What a source says about itself. Without a subject, it is no test.
#[derive(Debug, Default)]
pub struct Markers {
    pub subjects: Vec<Subject>,
    pub rules: TestRules,
    pub ignore: Ignore,
    /// Whether it leaves its result to a unit-test framework that is run separately.
    pub is_unit_tested: bool,
}

type Values = BTreeMap<String, String>;

impl Markers {
    /// A cheap test that most other sources fail.
    pub fn may_be_in(text: &str) -> bool {
        SUBJECTS.iter().chain(&["UNITTEST", "IGNORE"]).any(|key| text.contains(key))
    }

    /// Reads a source's markers. `compiler` is given for C++, which may have macros instead.
    pub fn read(
        text: &str,
        compiler: Option<&Compiler>,
        reads_macros: bool,
    ) -> Result<Self, String> {
        let mut values = Values::new();
        for found in COMMENT.captures_iter(text) {
            let value = found.get(2).map_or("", |value| value.as_str().trim());
            values.insert(found[1].into(), value.into());
        }
        let mut markers = Self::default();
        if let Some(compiler) = compiler
            && reads_macros
            && !SUBJECTS.iter().any(|key| values.contains_key(*key))
        {
            markers.ignore = add_macros(text, compiler, &mut values)?;
        }
        let has = |key: &str| values.contains_key(key);
        if has("IGNORE")
            || (has("IGNORE_IF_GCC") && compiler.is_some_and(Compiler::is_gcc))
            || (has("IGNORE_IF_CLANG") && compiler.is_some_and(Compiler::is_clang))
        {
            markers.ignore = Ignore::Yes;
        }
        if markers.ignore == Ignore::Yes {
            return Ok(markers);
        }
        markers.is_unit_tested = has("UNITTEST");
        markers
            .subjects
            .extend(parse(&values, "PROBLEM", ProblemUrl::parse)?.map(Subject::Problem));
        markers.subjects.extend(values.get("LOCALCASE").cloned().map(Subject::LocalCases));
        if has("STANDALONE") {
            markers.subjects.push(Subject::Standalone);
        }
        if !markers.subjects.is_empty() {
            let error = parse(&values, "ERROR", parse_tolerance)?;
            markers.rules = TestRules {
                time_limit: parse(&values, "TLE", parse_duration)?,
                memory_limit: parse(&values, "MLE", parse_size)?,
                tolerance: error.map(|bound| Tolerance::of_package(bound, bound)),
            };
        }
        Ok(markers)
    }
}

/// Parses the first word of a marker's value, without its quotes. An empty one counts as missing.
fn parse<T>(
    values: &Values,
    key: &str,
    parser: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    let word = values.get(key).and_then(|value| value.split_whitespace().next());
    let word = word.map(|word| word.trim_matches(['"', '\''])).filter(|word| !word.is_empty());
    word.map(parser).transpose().map_err(|error| format!("its {key} is wrong: {error}"))
}

/// Adds the markers that are macros, and returns what they say about ignoring the test.
fn add_macros(text: &str, compiler: &Compiler, values: &mut Values) -> Result<Ignore, String> {
    let mut macros = defined_in(text, compiler).known;
    // A macro with parameters, such as `ERROR(text)`, is no marker.
    macros.retain(|_, known| match known {
        Macro::Defined(body) => !body.starts_with('('),
        Macro::Possibly(bodies) => !bodies.iter().all(|body| body.starts_with('(')),
        Macro::Undefined => true,
    });
    let mut urls = match macros.get("PROBLEM") {
        Some(Macro::Defined(url)) => vec![url],
        Some(Macro::Possibly(urls)) => urls.iter().collect(),
        Some(Macro::Undefined) | None => Vec::new(),
    };
    // Other programs have a macro of this name too.
    urls.retain(|url| url.starts_with('"') && url.contains("://"));
    match urls[..] {
        [] => {}
        // The compiler joins adjacent strings.
        [url] => {
            values.insert("PROBLEM".into(), url.replace(['"', ' '], ""));
        }
        [first, second, ..] => {
            return Err(format!(
                "only the compiler can tell whether its PROBLEM is {} or {}",
                escape(first),
                escape(second)
            ));
        }
    }
    if let Some(Macro::Defined(_) | Macro::Possibly(_)) = macros.get("STANDALONE") {
        values.insert("STANDALONE".into(), String::new());
    }
    if !SUBJECTS.iter().any(|key| values.contains_key(*key)) && !text.contains("PROBLEM") {
        return Ok(Ignore::No);
    }
    match macros.get("ERROR") {
        _ if values.contains_key("ERROR") => {}
        Some(Macro::Defined(bound)) => {
            values.insert("ERROR".into(), bound.clone());
        }
        Some(Macro::Possibly(_)) => {
            return Err("only the compiler can tell whether its ERROR is defined".into());
        }
        Some(Macro::Undefined) | None => {}
    }
    Ok(match macros.get("IGNORE") {
        Some(Macro::Defined(_)) => Ignore::Yes,
        Some(Macro::Possibly(_)) => Ignore::Undecided,
        Some(Macro::Undefined) | None => Ignore::No,
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::units::MIB;

    const PROBLEM: &str = "#define PROBLEM \"https://judge.yosupo.jp/problem/sum\"\n";

    fn read(text: &str, command: &str) -> Result<Markers, String> {
        let mut words = command.split(' ').map(str::to_owned);
        let compiler = Compiler { name: words.next().unwrap(), flags: words.collect() };
        Markers::read(text, Some(&compiler), true)
    }

    fn problem_in(text: &str) -> Option<String> {
        match &read(text, "g++").unwrap().subjects[..] {
            [Subject::Problem(url)] => Some(url.name.clone()),
            _ => None,
        }
    }

    #[test]
    fn a_problem_is_named_by_a_comment_or_by_a_macro_that_is_in_effect() {
        for text in [
            PROBLEM,
            "# define PROBLEM \\\r\n  \"https://judge.yosupo.jp/problem/sum\" // why\r\n",
            "#define PROBLEM \"https://judge.yosupo.jp/\" \"problem/sum\"",
            "#ifndef PROBLEM\n#define PROBLEM \"https://judge.yosupo.jp/problem/sum\"\n#endif",
            "// competitive-verifier: PROBLEM: https://judge.yosupo.jp/problem/sum",
            "/* verify-helper: PROBLEM https://judge.yosupo.jp/problem/sum */\r\n",
            "// competitive-verifier: PROBLEM https://judge.yosupo.jp/problem/sum\n#define IGNORE",
        ] {
            assert_eq!(problem_in(text).as_deref(), Some("yosupo/sum"), "{text}");
        }
        for text in [
            format!("// {PROBLEM}"),
            format!("/*\n{PROBLEM}*/"),
            format!("#if 0\n{PROBLEM}#endif"),
            format!("{PROBLEM}#undef PROBLEM"),
            "#define PROBLEM 3".into(),
            "// verification-helper: PROBLEM".into(),
        ] {
            assert_eq!(problem_in(&text), None, "{text}");
        }
        let either = format!("#if __A\n{PROBLEM}#else\n{}#endif", PROBLEM.replace("sum", "max"));
        assert!(read(&either, "g++").unwrap_err().contains("only the compiler can tell"));
    }

    #[test]
    fn a_test_is_ignored_only_if_that_is_certain() {
        let under = |condition: &str| format!("{PROBLEM}{condition}\n#define IGNORE\n#endif\n");
        for (text, command, expected) in [
            (format!("{PROBLEM}#define IGNORE"), "g++", Ignore::Yes),
            (format!("{PROBLEM}#define IGNORE(x) (void)(x)"), "g++", Ignore::No),
            (under("#ifdef __clang__"), "g++-13", Ignore::No),
            (under("#ifdef __clang__"), "clang++", Ignore::Yes),
            (under("#ifdef __clang__"), "c++", Ignore::Undecided),
            (under("#ifdef __clang__\n#elif 0\n#else"), "g++", Ignore::Yes),
            (under("#if 1\n#elif 1\n#else"), "g++", Ignore::No),
            (under("#if __cplusplus < 202002L"), "g++ --std=c++17", Ignore::Yes),
            (under("#if __cplusplus < 202002L"), "g++ -std=c++17 -std=gnu++20", Ignore::No),
            (under("#ifdef SLOW"), "g++", Ignore::No),
            (under("#include <a>\n#ifdef SLOW"), "g++ -D SLOW", Ignore::Yes),
            (under("#include <a>\n#ifndef FAST"), "g++", Ignore::Undecided),
            (format!("{PROBLEM}// verification-helper: IGNORE_IF_GCC"), "g++", Ignore::Yes),
            (format!("{PROBLEM}// verification-helper: IGNORE_IF_GCC"), "clang++", Ignore::No),
        ] {
            assert_eq!(read(&text, command).unwrap().ignore, expected, "{command}\n{text}");
        }
    }

    #[test]
    fn limits_and_tolerances_are_read_or_refused() {
        let text = format!(
            "{PROBLEM}#define ERROR \"1e-4\"\n\
             // competitive-verifier: TLE 0.5\n// competitive-verifier: MLE 64"
        );
        let rules = read(&text, "g++").unwrap().rules;
        assert_eq!(rules.time_limit, Some(Duration::from_millis(500)));
        assert_eq!(rules.memory_limit, Some(64 * MIB));
        assert_eq!(rules.tolerance.unwrap().absolute, 1e-4);
        assert!(
            read(&text.replace("0.5", "soon"), "g++").unwrap_err().contains("its TLE is wrong")
        );
        let undecided = format!("{PROBLEM}#include <a>\n#ifndef A\n#define ERROR 1e-6\n#endif");
        assert!(read(&undecided, "g++").unwrap_err().contains("its ERROR is defined"));
    }
}
