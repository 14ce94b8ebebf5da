//! LiveCodeBench: public and private cases, for a program or for the function in `metadata`.

use std::io::BufReader;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::pickled;
use super::record::{Record, for_each_item};
use super::shape::{AddCase, CaseText, Shape, Tests};
use crate::model::{Comparison, Match, Tolerance, ToleranceRule};

pub const SHAPE: Shape = Shape {
    name: "LiveCodeBench",
    id_key: "question_id",
    keys: &["public_test_cases"],
    time_limit: Duration::from_secs(6),
    comparison: Comparison {
        mode: Match::Lines,
        ignore_case: false,
        tolerance: Some(Tolerance {
            absolute: 0.0,
            relative: 0.0,
            rule: ToleranceRule::EqualDecimals,
        }),
    },
    read,
};

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

fn read(record: &Record, add_case: AddCase) -> Result<Tests> {
    // The public cases alone would pass many wrong samples.
    ensure!(
        record.has("private_test_cases"),
        "it has no `private_test_cases`; if there are none, give that key the value []"
    );
    for key in ["public_test_cases", "private_test_cases"] {
        read_cases(&record.nested(key)?, add_case)
            .with_context(|| format!("`{key}` is invalid"))?;
    }
    let metadata = record.nested("metadata")?;
    let mut function = None;
    if !metadata.is_empty() {
        function = Record::parse(metadata.as_bytes())
            .and_then(|metadata| metadata.optional("func_name"))
            .context("`metadata` is invalid")?;
    }
    Ok(function.map_or(Tests::Program, Tests::Function))
}

/// Reads a list of cases, which is JSON or a packed form of it.
fn read_cases(text: &str, add_case: AddCase) -> Result<()> {
    let add = |Test { input, output }| {
        add_case(CaseText { input: &input, answer: &output, other_answer: None })
    };
    if text.is_empty() {
        Ok(())
    } else if text.trim_start().starts_with('[') {
        for_each_item(text.as_bytes(), add)
    } else {
        for_each_item(BufReader::new(pickled::unpack(text)?), add)
    }
}
