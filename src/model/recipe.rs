//! Cases that are generated, and the programs that generate them.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Program, Solver, Validator};
use crate::fs::{shell_path, shell_word};

/// How a case's files are made. Until they are, the case's `input` is the file that declares it.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The input's source, unless the input is a stored file.
    pub input: Option<InputSource>,
    pub answer: Option<AnswerSource>,
    /// The SHA-256 that the input and the answer should have, in hexadecimal.
    pub digests: [Option<String>; 2],
}

#[derive(Clone, Debug)]
pub enum InputSource {
    Text(String),
    Call(GeneratorCall),
}

#[derive(Clone, Debug)]
pub enum AnswerSource {
    Text(String),
    /// The output of the reference solution.
    Solved,
}

/// A generator with its arguments.
#[derive(Clone, Debug)]
pub struct GeneratorCall {
    pub generator: Arc<Program>,
    pub arguments: Vec<String>,
    /// The file that it writes, if that is not standard output. Leading zeros do not matter.
    /// It may be in a subfolder, which is then made for it.
    pub file: Option<String>,
    /// The files that its arguments name: each one's path in its working folder, and the original.
    pub data: Vec<(PathBuf, PathBuf)>,
    /// More files in its working folder: each one's name, and its text.
    pub texts: Vec<(&'static str, String)>,
}

impl GeneratorCall {
    pub fn new(generator: Arc<Program>, arguments: Vec<String>) -> Self {
        Self { generator, arguments, file: None, data: Vec::new(), texts: Vec::new() }
    }

    /// The call as a command line, for messages.
    pub fn command(&self) -> String {
        let mut words = Vec::from_iter(self.generator.path().map(shell_path));
        words.extend(self.arguments.iter().map(shell_word));
        words.join(" ")
    }
}

/// The programs that all of a problem's generated cases share.
#[derive(Clone, Debug, Default)]
pub struct GenerationPrograms {
    pub reference: Option<Solver>,
    /// The validators that every generated input must pass.
    pub validators: Vec<Validator>,
}

/// The programs that `ojrun stress` needs besides the solvers.
#[derive(Clone, Debug)]
pub struct StressPrograms {
    pub generator: Program,
    /// The solvers that could be the reference solution, the most trusted first.
    pub references: Vec<(Trust, Solver)>,
    pub validators: Vec<Validator>,
}

/// The reason to believe that a solver is right, the strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// The command line or the settings name it as the reference.
    Declared,
    /// Its name says that it is a brute force.
    Brute,
    /// Its name is `correct` or the like.
    Named,
    /// The settings give each solver's expected verdict, and this one is expected to pass.
    Expected,
    None,
}
