//! APPS: lists of inputs and outputs, for a program or for the function `fn_name`.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::value::RawValue;

use super::record::{Record, with_finite_numbers};
use super::shape::{AddCase, CaseText, Shape, Tests};
use crate::model::{Comparison, Match, Tolerance, ToleranceRule};

pub const SHAPE: Shape = Shape {
    name: "APPS",
    id_key: "problem_id",
    keys: &["input_output"],
    time_limit: Duration::from_secs(4),
    comparison: Comparison {
        mode: Match::NonblankLines,
        ignore_case: false,
        tolerance: Some(Tolerance {
            rule: ToleranceRule::WrittenIntegers,
            ..Tolerance::either(1e-5)
        }),
    },
    read,
};

fn read(record: &Record, add_case: AddCase) -> Result<Tests> {
    let text = record.nested("input_output")?;
    if text.is_empty() {
        return Ok(Tests::Program);
    }
    read_cases(&with_finite_numbers(text.as_bytes()), add_case).context("`input_output` is invalid")
}

fn read_cases(json: &[u8], add_case: AddCase) -> Result<Tests> {
    let cases = Record::parse(json)?;
    let function: Option<String> = cases.optional("fn_name")?;
    let inputs: Vec<&RawValue> = cases.get("inputs")?;
    let outputs: Vec<&RawValue> = cases.get("outputs")?;
    ensure!(
        inputs.len() == outputs.len(),
        "the lengths of `inputs` and `outputs` are {} and {}",
        inputs.len(),
        outputs.len()
    );
    for (input, output) in inputs.into_iter().zip(outputs) {
        if function.is_some() {
            add_call(input, output, add_case)?;
        } else {
            add_case(CaseText {
                input: &text(input)?,
                answer: &text(output)?,
                other_answer: None,
            })?;
        }
    }
    Ok(function.map_or(Tests::Program, Tests::Function))
}

/// Adds a function's case. Many answers are wrapped in a list, and nothing says which.
fn add_call(input: &RawValue, output: &RawValue, add_case: AddCase) -> Result<()> {
    let mut lines = String::new();
    for argument in items(input).context("an input is not a list of arguments")? {
        lines += &argument.get().replace(['\r', '\n'], " ");
        lines.push('\n');
    }
    let other_answer = match items(output).as_deref() {
        Some([only]) => Some(only.get()),
        _ => None,
    };
    add_case(CaseText { input: &lines, answer: output.get(), other_answer })
}

/// A program's input or answer, which is a string or a list of lines.
fn text(value: &RawValue) -> Result<String> {
    let text = match items(value) {
        Some(_) => serde_json::from_str(value.get()).map(|lines: Vec<String>| lines.join("\n")),
        None => serde_json::from_str(value.get()),
    };
    text.ok().context("there is no `fn_name`, and a case is not a string or a list of strings")
}

fn items(list: &RawValue) -> Option<Vec<&RawValue>> {
    if list.get().starts_with('[') { serde_json::from_str(list.get()).ok() } else { None }
}
