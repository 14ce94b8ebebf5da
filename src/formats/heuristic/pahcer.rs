//! Reads `pahcer_config.toml`. Keys that only concern pahcer's own run and reports are ignored.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use regex::Regex;
use serde::Deserialize;
use toml::Spanned;

use super::tools;
use crate::config::{error_at_span, parse_toml, read_settings_file};
use crate::fs::{absolute, is_present};
use crate::limits::{self, check_count};
use crate::model::Objective;

pub const FILE: &str = "pahcer_config.toml";

pub struct Pahcer {
    pub path: PathBuf,
    pub objective: Objective,
    pub score_pattern: Option<Regex>,
    pub seeds: Range<u64>,
    pub compile_steps: Vec<Step>,
    pub test_steps: Vec<Step>,
}

/// One command. Its paths are absolute, and may have a placeholder for the seed.
pub struct Step {
    /// The program, and then its arguments.
    pub words: Vec<String>,
    pub folder: PathBuf,
    pub stdin: Option<PathBuf>,
    pub stdout: Option<PathBuf>,
    pub is_timed: bool,
    pub line: usize,
}

#[derive(Deserialize)]
struct Keys {
    problem: ProblemKeys,
    test: TestKeys,
}

#[derive(Deserialize)]
struct ProblemKeys {
    objective: Spanned<String>,
    score_regex: Option<Spanned<String>>,
}

#[derive(Deserialize)]
struct TestKeys {
    start_seed: u64,
    end_seed: Spanned<u64>,
    #[serde(default)]
    compile_steps: Vec<StepKeys>,
    #[serde(default)]
    test_steps: Vec<StepKeys>,
}

#[derive(Deserialize)]
struct StepKeys {
    program: Spanned<String>,
    #[serde(default)]
    args: Vec<String>,
    current_dir: Option<String>,
    stdin: Option<String>,
    stdout: Option<String>,
    #[serde(default)]
    measure_time: bool,
}

impl Pahcer {
    /// The file in a folder, if there is one.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        if !is_present(&path) {
            return Ok(None);
        }
        let text = read_settings_file(&path)?;
        let Keys { problem, test } = parse_toml(&path, &text)?;
        let error_at = |span, message: &str| error_at_span(&path, &text, Some(span), message);

        let objective = match &*problem.objective.get_ref().to_lowercase() {
            "max" => Objective::Max,
            "min" => Objective::Min,
            _ => {
                bail!(error_at(problem.objective.span(), "`objective` must be \"Max\" or \"Min\""))
            }
        };
        let mut score_pattern = None;
        if let Some(pattern) = &problem.score_regex {
            let compiled = compile(pattern.get_ref());
            score_pattern = Some(compiled.map_err(|error| error_at(pattern.span(), &error))?);
        }
        let seeds = test.start_seed..*test.end_seed.get_ref();
        check_seeds(&seeds).map_err(|error| error_at(test.end_seed.span(), &error))?;
        let steps = |all: Vec<StepKeys>| -> Result<Vec<Step>> {
            check_count(all.len(), limits::PAHCER_STEPS, "steps")
                .map_err(|error| error_at_span(&path, &text, None, &error))?;
            Ok(all.into_iter().map(|keys| Step::new(keys, folder, &text)).collect())
        };
        let compile_steps = steps(test.compile_steps)?;
        let test_steps = steps(test.test_steps)?;
        Ok(Some(Self { path, objective, score_pattern, seeds, compile_steps, test_steps }))
    }

    /// The path of the inputs: the first that a step reads and none writes, or else AtCoder's.
    pub fn input_pattern(&self) -> PathBuf {
        let is_written =
            |path: &PathBuf| self.test_steps.iter().any(|step| step.stdout.as_ref() == Some(path));
        let mut paths =
            Vec::from_iter(self.test_steps.iter().filter_map(|step| step.stdin.clone()));
        for step in &self.test_steps {
            let arguments =
                step.words.iter().filter(|word| has_seed(word) && word.ends_with(".txt"));
            paths.extend(arguments.map(|word| path_in(&step.folder, word)));
        }
        let default = [tools::FOLDER, tools::INPUTS_FOLDER, "{SEED04}.txt"].join("/");
        let found = paths.into_iter().find(|path| !is_written(path));
        found.unwrap_or_else(|| self.path.with_file_name("").join(default))
    }

    pub fn has_first_input(&self) -> bool {
        is_present(with_seed(&self.input_pattern().to_string_lossy(), self.seeds.start).as_ref())
    }
}

impl Step {
    /// pahcer opens a step's streams from the repository's folder, whatever its `current_dir` is.
    fn new(keys: StepKeys, root: &Path, text: &str) -> Self {
        let line = text[..keys.program.span().start].matches('\n').count() + 1;
        let path = |typed: Option<String>| typed.map(|typed| path_in(root, &typed));
        Self {
            words: [vec![keys.program.into_inner()], keys.args].concat(),
            folder: path(keys.current_dir).unwrap_or(root.into()),
            stdin: path(keys.stdin),
            stdout: path(keys.stdout),
            is_timed: keys.measure_time,
            line,
        }
    }
}

fn compile(pattern: &str) -> Result<Regex, String> {
    let regex = Regex::new(pattern).map_err(|error| {
        let text = error.to_string();
        let cause = text.lines().next_back().unwrap_or_default().trim_start_matches("error: ");
        format!("`score_regex` is not a regular expression: {cause}")
    })?;
    if !regex.capture_names().any(|name| name == Some("score")) {
        return Err("`score_regex` has no group called `score`".into());
    }
    Ok(regex)
}

fn check_seeds(seeds: &Range<u64>) -> Result<(), String> {
    if seeds.is_empty() {
        return Err("`end_seed` must be above `start_seed`".into());
    }
    let count = usize::try_from(seeds.end - seeds.start).unwrap_or(usize::MAX);
    check_count(count, limits::LISTED_CASES, "cases")
}

/// The absolute path that a word of a step means, also if it was written for Windows.
pub fn path_in(folder: &Path, typed: &str) -> PathBuf {
    let path = folder.join(typed.replace('\\', "/"));
    absolute(&path).unwrap_or(path)
}

pub fn has_seed(text: &str) -> bool {
    text.contains("{SEED}") || text.contains("{SEED04}")
}

pub fn with_seed(text: &str, seed: u64) -> String {
    text.replace("{SEED}", &seed.to_string()).replace("{SEED04}", &format!("{seed:04}"))
}
