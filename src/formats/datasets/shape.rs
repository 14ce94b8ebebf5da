//! What is particular to one data set.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::record::Record;
use crate::model::Comparison;

/// The keys and the rules of one data set.
pub struct Shape {
    pub name: &'static str,
    /// The key of a problem's id, in both files.
    pub id_key: &'static str,
    /// The other keys that every problem has. A file is recognised by them.
    pub keys: &'static [&'static str],
    /// The limit of the data set's own grader.
    pub time_limit: Duration,
    /// How a program's output is compared with its answer.
    pub comparison: Comparison,
    /// Reads a problem. Its cases are handed over one at a time, since together they may be huge.
    pub read: fn(&Record, AddCase) -> Result<Tests>,
}

pub type AddCase<'a> = &'a mut dyn FnMut(CaseText) -> Result<()>;

/// One case of a problem.
pub struct CaseText<'a> {
    /// Standard input, or a function's arguments with one on each line.
    pub input: &'a str,
    pub answer: &'a str,
    /// An output that is as right as the answer.
    pub other_answer: Option<&'a str>,
}

/// How the samples of one problem are tested.
pub enum Tests {
    /// A sample is a program, which gets each case on standard input.
    Program,
    /// A sample has a function with this name, which gets each case as its arguments.
    Function(String),
    /// Python code calls the sample, and there are no cases.
    Code(TestCode),
}

/// Tests that are written in Python.
#[derive(Serialize)]
pub struct TestCode {
    /// The code that both the sample and the tests depend on.
    pub prompt: String,
    /// The expression that gives the function to test.
    pub entry_point: String,
    /// The code that defines `check(candidate)`.
    pub test: String,
    /// Whether the prompt ends within the function, so that a sample may be just the rest of it.
    #[serde(skip)]
    pub is_prompt_open: bool,
}

impl TestCode {
    pub fn read(record: &Record, is_prompt_open: bool) -> Result<Self> {
        Ok(Self {
            prompt: record.get("prompt")?,
            entry_point: record.get("entry_point")?,
            test: record.get("test")?,
            is_prompt_open,
        })
    }

    /// A sample's whole source: its code, after the prompt if it only continues that.
    pub fn source(&self, code: &str) -> String {
        let first_line = code.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let definition = format!("def {}(", self.entry_point);
        let is_whole = !first_line.starts_with([' ', '\t'])
            && code.lines().any(|line| line.starts_with(&definition));
        if self.is_prompt_open && !is_whole {
            format!("{}{code}", self.prompt)
        } else {
            code.into()
        }
    }
}

impl Tests {
    /// The name of the function that a sample must define, if there is one.
    pub fn function(&self) -> Option<&str> {
        match self {
            Self::Program => None,
            Self::Function(name) => Some(name),
            Self::Code(code) => code.entry_point.rsplit('.').next(),
        }
    }
}
