//! What DOMjudge adds to a package: two places for the time limit, and tags in sources.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::manifest::Manifest;
use crate::config::{error_at_line, read_settings_file};
use crate::formats::shared::key_warnings::KeyWarnings;
use crate::formats::shared::spec::ProblemSpec;
use crate::fs::{is_present, read_text, shown};
use crate::model::{Diagnostic, Verdict};
use crate::units::{parse_duration, show_limit};

pub const INI_FILE: &str = "domjudge-problem.ini";
pub const LIMIT_FILE: &str = ".timelimit";
/// The keys of the ini file. Only older versions of DOMjudge have `probid`.
#[rustfmt::skip]
const INI_KEYS: [&str; 11] = [
    "timelimit", "special_run", "special_compare", "name", "short-name", "externalid", "probid",
    "allow_submit", "allow_judge", "points", "color",
];

/// Reads both files. As in DOMjudge, the time limit of `problem.yaml` overrides that of the ini
/// file, which overrides `.timelimit`.
pub fn read_settings(folder: &Path, manifest: &Manifest, spec: &mut ProblemSpec) -> Result<()> {
    let ini_file = folder.join(INI_FILE);
    let limit_file = folder.join(LIMIT_FILE);
    let mut limits = Vec::new();
    if let Some(limit) = spec.overrides.time_limit {
        limits.push((limit, &spec.files[0]));
    }
    if is_present(&ini_file) {
        let ini = read_ini(&ini_file, &read_settings_file(&ini_file)?)?;
        spec.key_warnings.extend(&ini.key_warnings);
        limits.extend(ini.time_limit.map(|limit| (limit, &ini_file)));
        for (key, line) in ini.server_programs {
            // The package's own output validator replaces the server's.
            if !manifest.has_output_validator || (key == "special_run" && !manifest.is_interactive)
            {
                let text = format!(
                    "`{key}` names a program on a DOMjudge server, which is not supported; \
                     add it to the package as its output validator"
                );
                let error = error_at_line(&ini_file, line, text);
                spec.diagnostics.push(Diagnostic::skipped(error.to_string()));
            }
        }
    }
    if is_present(&limit_file) {
        let limit = parse_duration(read_settings_file(&limit_file)?.trim());
        limits.push((limit.map_err(|error| error_at_line(&limit_file, 1, error))?, &limit_file));
    }
    if let Some(&(limit, path)) = limits.first() {
        for &(other, other_path) in limits.iter().filter(|(other, _)| *other != limit) {
            spec.diagnostics.push(Diagnostic::warning(format!(
                "{} gives a time limit of {} and {} one of {}; the first is used",
                shown(path),
                show_limit(limit),
                shown(other_path),
                show_limit(other)
            )));
        }
        spec.overrides.time_limit = Some(limit);
        spec.time_limit_file = Some(path.clone());
    }
    spec.files.extend([ini_file, limit_file]);
    Ok(())
}

#[derive(Default)]
struct Ini {
    time_limit: Option<Duration>,
    /// The keys that name a program other than DOMjudge's default one, each with its line.
    server_programs: Vec<(String, usize)>,
    key_warnings: KeyWarnings,
}

fn read_ini(path: &Path, text: &str) -> Result<Ini> {
    let mut ini = Ini::default();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with([';', '#', '[']) {
            continue;
        }
        let error = |text: String| error_at_line(path, number, text);
        let Some((key, value)) = line.split_once('=') else {
            return Err(error("expected `key = value`".into()));
        };
        let value = value.split(';').next().unwrap_or_default().trim().trim_matches(['"', '\'']);
        match (key.trim(), value) {
            (key, _) if !INI_KEYS.contains(&key) => {
                ini.key_warnings.add_unknown(path, number, key, &INI_KEYS);
            }
            (_, "") | ("special_run", "run") | ("special_compare", "compare") => {}
            ("timelimit", _) => ini.time_limit = Some(parse_duration(value).map_err(error)?),
            (key @ ("special_run" | "special_compare"), _) => {
                ini.server_programs.push((key.into(), number));
            }
            _ => {}
        }
    }
    Ok(ini)
}

/// A comment in a source such as `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`.
#[derive(Debug, PartialEq)]
pub enum Tag {
    /// The solver's first failure is one of these, or `AC` for none.
    Verdicts(Vec<Verdict>),
    Score(f64),
}

pub fn read_tags(path: &Path) -> Result<Vec<Tag>> {
    let mut tags = Vec::new();
    for (line, number) in read_text(path).unwrap_or_default().lines().zip(1..) {
        if let Some(tag) = parse_tag(line).map_err(|error| error_at_line(path, number, error))? {
            tags.push(tag);
        }
    }
    Ok(tags)
}

fn parse_tag(line: &str) -> Result<Option<Tag>, String> {
    if !line.contains('@') {
        return Ok(None);
    }
    let line = line.to_ascii_uppercase();
    let Some((_, rest)) =
        line.split_once("@EXPECTED_RESULTS@:").or_else(|| line.split_once("@EXPECTED_SCORE@:"))
    else {
        return Ok(None);
    };
    let rest = rest.trim().trim_end_matches("*/").trim();
    if let Ok(score) = rest.parse::<f64>()
        && score.is_finite()
    {
        return Ok(Some(Tag::Score(score)));
    }
    let mut expected = Vec::new();
    for word in rest.split(',').map(str::trim) {
        if word.replace('_', "-") == "CHECK-MANUALLY" {
            continue;
        }
        expected
            .extend(verdicts(word).ok_or(format!("`{word}` is not a result that DOMjudge knows"))?);
    }
    Ok((!expected.is_empty()).then_some(Tag::Verdicts(expected)))
}

/// The verdicts that a word in a tag, or the name of a folder of submissions, means.
pub fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    Some(match &*word.trim().to_ascii_lowercase().replace('-', "_") {
        "correct" | "accepted" => &[Verdict::Accepted],
        "wrong_answer" | "no_output" => &[Verdict::WrongAnswer],
        "timelimit" | "time_limit_exceeded" => &[Verdict::TimeLimit],
        "run_error" | "run_time_error" => &[Verdict::RuntimeError, Verdict::MemoryLimit],
        "memory_limit" => &[Verdict::MemoryLimit],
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
        let line = "/* @expected_results@: Correct, TIME-LIMIT-EXCEEDED */";
        assert_eq!(parse_tag(line), Ok(Some(listed)));
        assert_eq!(parse_tag("# @EXPECTED_SCORE@: 60"), Ok(Some(Tag::Score(60.0))));
        assert_eq!(parse_tag("of how to use the @EXPECTED_RESULTS@ tag."), Ok(None));
        assert_eq!(parse_tag("@EXPECTED_RESULTS@: CHECK-MANUALLY"), Ok(None));
        let rest = Tag::Verdicts(vec![Verdict::MemoryLimit]);
        assert_eq!(parse_tag("@EXPECTED_RESULTS@: check_manually, memory-limit"), Ok(Some(rest)));
        assert!(parse_tag("@EXPECTED_RESULTS@: FINE").is_err());
    }

    #[test]
    fn an_ini_value_may_be_quoted_or_commented() {
        for text in ["; c\nname = 'a=b'\ntimelimit='1.5'", "timelimit = \"1.5\" ; s\r\n"] {
            assert_eq!(
                read_ini(Path::new("p"), text).unwrap().time_limit,
                Some(Duration::from_millis(1500))
            );
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn any_line_is_read_or_refused(text in "(timelimit|=|@EXPECTED_SCORE@:|[0-9]{1,30}|e|\\.|-|,|;|'| |\n|ß|inf){0,8}") {
            prop_assert!(!matches!(parse_tag(&text), Ok(Some(Tag::Score(score))) if !score.is_finite()));
            if let Ok(Ini { time_limit: Some(limit), .. }) = read_ini(Path::new("p"), &text) {
                prop_assert!(!limit.is_zero());
            }
        }
    }
}
