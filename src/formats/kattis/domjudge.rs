//! What DOMjudge adds to a package: two places for the time limit, and tags in sources.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::config::{error_at_line, read_settings_file};
use crate::formats::shared::spec::ProblemSpec;
use crate::fs::{is_present, read_text, shown};
use crate::model::{Diagnostic, Verdict};
use crate::units::{parse_duration, show_limit};

pub const INI_FILE: &str = "domjudge-problem.ini";
pub const LIMIT_FILE: &str = ".timelimit";

/// As for DOMjudge, the ini file beats `problem.yaml`, which beats `.timelimit`.
pub fn read_time_limit(folder: &Path, spec: &mut ProblemSpec) -> Result<()> {
    let (ini, plain, manifest) =
        (folder.join(INI_FILE), folder.join(LIMIT_FILE), spec.files[0].clone());
    let text = |path: &Path| is_present(path).then(|| read_settings_file(path)).transpose();
    let from_ini =
        text(&ini)?.map(|it| read_ini(&ini, &it, &mut spec.diagnostics)).transpose()?.flatten();
    let from_plain = text(&plain)?
        .map(|it| parse_duration(it.trim()).map_err(|error| error_at_line(&plain, 1, error)))
        .transpose()?;
    let given = [(from_ini, &ini), (spec.overrides.time_limit, &manifest), (from_plain, &plain)];
    let mut given = given.into_iter().filter_map(|(limit, path)| Some((limit?, path)));
    if let Some((limit, path)) = given.next() {
        for (other, other_path) in given.filter(|it| it.0 != limit) {
            let (limit, other) = (show_limit(limit), show_limit(other));
            let text = format!(
                "{} gives a time limit of {limit} and {} one of {other}; the first holds",
                shown(path),
                shown(other_path)
            );
            spec.diagnostics.push(Diagnostic::warning(text));
        }
        spec.overrides.time_limit = Some(limit);
        spec.time_limit_file = Some(path.clone());
    }
    spec.files.extend([ini.clone(), plain.clone()]);
    Ok(())
}

fn read_ini(
    path: &Path,
    text: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Duration>> {
    let mut limit = None;
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with([';', '#', '[']) {
            continue;
        }
        let (key, value) = line
            .split_once('=')
            .ok_or_else(|| error_at_line(path, number, "expected `key = value`"))?;
        let value = value.split(';').next().unwrap_or_default().trim().trim_matches(['"', '\'']);
        match key.trim() {
            _ if value.is_empty() => {}
            "timelimit" => {
                limit = Some(
                    parse_duration(value).map_err(|error| error_at_line(path, number, error))?,
                )
            }
            key @ ("special_run" | "special_compare") => {
                let text = format!(
                    "`{key}` names a program on a DOMjudge server, so only the package's own validator is run"
                );
                diagnostics
                    .push(Diagnostic::warning(error_at_line(path, number, text).to_string()));
            }
            _ => {}
        }
    }
    Ok(limit)
}

#[derive(Debug, PartialEq)]
pub enum Tag {
    /// The solver's first failure is one of these, or `AC` for none.
    Verdicts(Vec<Verdict>),
    Score(f64),
}

pub fn tags_in(path: &Path) -> Result<Vec<Tag>> {
    let text = read_text(path).unwrap_or_default();
    let tag = |(line, number): (&str, usize)| {
        Some(tag(line)?.map_err(|error| error_at_line(path, number, error)))
    };
    text.lines().zip(1..).filter_map(tag).collect()
}

fn tag(line: &str) -> Option<Result<Tag, String>> {
    let line = line.contains('@').then(|| line.to_ascii_uppercase())?;
    let (_, rest) =
        line.split_once("@EXPECTED_RESULTS@:").or_else(|| line.split_once("@EXPECTED_SCORE@:"))?;
    let rest = rest.trim().trim_end_matches("*/").trim();
    if let Some(score) = rest.parse().ok().filter(|it: &f64| it.is_finite()) {
        return Some(Ok(Tag::Score(score)));
    }
    let one = |word: &str| {
        verdicts(word).ok_or(format!("`{}` is no result that DOMjudge knows", word.trim()))
    };
    Some(
        rest.split(',')
            .map(one)
            .collect::<Result<Vec<_>, _>>()
            .map(|it| Tag::Verdicts(it.concat())),
    )
}

/// For a word in a tag, or the name of a folder of submissions.
pub fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    Some(match &*word.trim().to_ascii_lowercase().replace('-', "_") {
        "correct" | "accepted" => &[Verdict::Accepted],
        "wrong_answer" | "no_output" => &[Verdict::WrongAnswer],
        "timelimit" | "time_limit_exceeded" => &[Verdict::TimeLimit],
        "run_error" | "run_time_error" => &[Verdict::RuntimeError, Verdict::MemoryLimit],
        "output_limit" => &[Verdict::OutputLimit],
        "compiler_error" => &[Verdict::CompileError],
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_tag_lists_results_or_gives_a_score() {
        let listed = Tag::Verdicts(vec![Verdict::Accepted, Verdict::TimeLimit]);
        assert_eq!(tag("/* @expected_results@: Correct, TIME-LIMIT-EXCEEDED */"), Some(Ok(listed)));
        assert_eq!(tag("# @EXPECTED_SCORE@: 60"), Some(Ok(Tag::Score(60.0))));
        assert_eq!(tag("of how to use the @EXPECTED_RESULTS@ tag."), None);
        assert!(tag("@EXPECTED_RESULTS@: FINE").unwrap().is_err());
    }

    #[test]
    fn an_ini_value_may_be_quoted_or_commented() {
        for text in ["; c\nname = 'a=b'\ntimelimit='1.5'", "timelimit = \"1.5\" ; s\r\n"] {
            assert_eq!(
                read_ini(Path::new("p"), text, &mut Vec::new()).unwrap(),
                Some(Duration::from_millis(1500))
            );
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn any_line_is_read_or_refused(text in "(timelimit|=|@EXPECTED_SCORE@:|[0-9]{1,30}|e|\\.|-|,|;|'| |\n|ß|inf){0,8}") {
            prop_assert!(!matches!(tag(&text), Some(Ok(Tag::Score(it))) if !it.is_finite()));
            if let Ok(Some(limit)) = read_ini(Path::new("p"), &text, &mut Vec::new()) {
                prop_assert!(!limit.is_zero());
            }
        }
    }
}
