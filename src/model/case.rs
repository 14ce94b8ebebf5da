//! A test case and its own settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{AnswerSource, CaseScore, Comparison, InputSource, Program, Recipe};

/// One input, and its answer if it has one.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Its own settings. They are shared, since most cases have none or those of their group.
    pub settings: Arc<CaseSettings>,
    /// How its files are made, unless both are stored.
    pub recipe: Option<Arc<Recipe>>,
    /// Why it cannot be judged, such as a generator that failed or an invalid input.
    pub error: Option<String>,
}

impl Case {
    /// Its input, and then its answer if it has one.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [Some(self.input.as_path()), self.answer.as_deref()].into_iter().flatten()
    }

    /// Whether its input is written in a settings file or an editor's file.
    pub fn is_inline(&self) -> bool {
        let input = self.recipe.as_ref().and_then(|recipe| recipe.input.as_ref());
        matches!(input, Some(InputSource::Text(_)))
    }

    /// Whether it has an answer, or will have one once its files are made.
    pub fn has_answer(&self) -> bool {
        self.answer.is_some() || self.recipe.as_ref().is_some_and(|recipe| recipe.answer.is_some())
    }

    /// Whether its input is the output of a generator.
    pub fn has_generated_input(&self) -> bool {
        self.recipe
            .as_ref()
            .is_some_and(|recipe| matches!(recipe.input, Some(InputSource::Call(_))))
    }

    /// Whether its answer is the output of the reference solution.
    pub fn has_generated_answer(&self) -> bool {
        self.recipe
            .as_ref()
            .is_some_and(|recipe| matches!(recipe.answer, Some(AnswerSource::Solved)))
    }
}

/// The settings of one case. Its limits and its comparison replace the problem's.
#[derive(Clone, Debug, Default)]
pub struct CaseSettings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub time_factors: Option<LanguageFactors>,
    pub memory_factors: Option<LanguageFactors>,
    pub comparison: Option<Comparison>,
    /// Outputs that are as right as its answer.
    pub other_answers: Vec<String>,
    /// The SHA-256 of its answer, if that is made only for an output with another hash.
    pub answer_hash: Option<String>,
    pub solver_arguments: Vec<String>,
    /// The exit code that the solver must end with, if that is not 0.
    pub exit_code: Option<i32>,
    /// Whether its input file only lists its arguments, so that standard input is empty.
    pub has_only_arguments: bool,
    /// Arguments for the checker or the interactor, after those of its protocol.
    pub checker_arguments: Vec<String>,
    /// Environment variables for the checker or the interactor.
    pub checker_variables: Vec<(&'static str, String)>,
    /// Arguments by the validator's name. Those under the empty name are for all validators.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// The calls that replace a validator's one usual run, by its name. There may be none.
    pub validator_calls: BTreeMap<String, Vec<ValidatorCall>>,
    /// A folder whose contents are copied to where the solver runs.
    pub attachments: Option<PathBuf>,
    /// How it is scored, in a problem with scores.
    pub score: Option<CaseScore>,
    /// The number of checker points that means the full score, if points are relative.
    pub points_scale: Option<f64>,
    /// Whether a built-in checker gives it no points unless the whole output is right.
    pub is_all_or_nothing: bool,
    /// Whether programs get its files with LF at the end of every line, including the last.
    pub ends_every_line: bool,
    /// Whether these programs need not flush their output in an interaction.
    pub unbuffers_solver: bool,
    pub unbuffers_interactor: bool,
}

/// The numbers by which a limit is multiplied for some languages, by the language's id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LanguageFactors(pub Arc<BTreeMap<String, f64>>);

impl LanguageFactors {
    /// The factor of a program's language, or else of the language that it was derived from.
    pub fn of(&self, program: &Program) -> Option<f64> {
        let language = match program {
            Program::Source(source) => &source.language,
            Program::Cargo(binary) => &binary.language,
            _ => return None,
        };
        self.0.get(&language.id).or_else(|| self.0.get(language.like.as_ref()?)).copied()
    }
}

/// One run of a validator, where the package says exactly how it is called.
#[derive(Clone, Debug)]
pub struct ValidatorCall {
    /// The name of the input's copy in the validator's working folder.
    pub input_name: &'static str,
    pub arguments: Vec<String>,
    pub variables: Vec<(&'static str, String)>,
}
