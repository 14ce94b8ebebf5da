//! The flags of `ojrun add`.

use std::path::PathBuf;

use clap::Args;

use crate::commands::add::{AddOptions, Answer};

#[derive(Args, Debug)]
pub struct AddArgs {
    /// The problem's folder, its name, or one of its solvers
    #[arg(value_name = "PROBLEM", default_value = ".")]
    problem: PathBuf,
    /// The case's answer [default: what you type next, or none if the input is piped]
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
    /// A file that contains the case's answer
    #[arg(long, value_name = "FILE", conflicts_with = "answer")]
    answer_file: Option<PathBuf>,
}

impl AddArgs {
    pub fn options(self) -> AddOptions {
        let answer = self.answer.map(Answer::Text).or(self.answer_file.map(Answer::File));
        AddOptions { problem: self.problem, answer }
    }
}
