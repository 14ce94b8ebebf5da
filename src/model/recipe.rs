use std::path::PathBuf;
use std::sync::Arc;

use super::{Program, Solver, Validator};
use crate::fs::{shell_path, shell_word};

/// How the files of a case that is not stored whole come to be. Until then, its `input` is only
/// where it is declared.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// `None` for one that is stored.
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
    /// What the reference solution prints.
    Solved,
}

#[derive(Clone, Debug)]
pub struct GeneratorCall {
    /// Shared by its calls, so that it is built once.
    pub generator: Arc<Program>,
    pub arguments: Vec<String>,
    /// The file that it writes, where that is not standard output. Leading zeros do not matter.
    pub file: Option<String>,
    /// The files that its arguments name: each one's path where it runs, and the original.
    pub data: Vec<(PathBuf, PathBuf)>,
}

impl GeneratorCall {
    pub fn new(generator: Arc<Program>, arguments: Vec<String>) -> Self {
        Self { generator, arguments, file: None, data: Vec::new() }
    }

    pub fn command(&self) -> String {
        let name = self.generator.path().map(shell_path);
        Vec::from_iter(name.into_iter().chain(self.arguments.iter().map(shell_word))).join(" ")
    }
}

/// What all of a problem's recipes need.
#[derive(Clone, Debug, Default)]
pub struct GenerationPrograms {
    pub reference: Option<Program>,
    /// Every input that is generated must pass them.
    pub validators: Vec<Validator>,
}

/// What a search for failing inputs needs.
#[derive(Clone, Debug)]
pub struct StressPrograms {
    pub generator: Program,
    /// The solvers that could say what is right, the most trusted first.
    pub references: Vec<(Trust, Solver)>,
    pub validators: Vec<Validator>,
}

/// Why a solver may be taken to be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// The command line or the settings say so.
    Declared,
    Brute,
    /// It is called `correct` or the like.
    Named,
    /// The problem's settings say what each solver gets, and this one passes.
    Expected,
    None,
}
